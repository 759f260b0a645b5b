#include "scene/drawing/xml.h"

#include "base/error.h"
#include "scene/caps.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

typedef struct xml_reader {
    XML_Parser parser;
    xml_document *document;
    const char *origin;
    carom_error *error;
    bool has_failed;
    int open, closed;   // the innermost element that is open, and the last that was closed
    size_t cut, resume; // the DOCTYPE's declarations lie between these
    int cut_lines;
} xml_reader;

static int line_of(const xml_reader *in) {
    int line = (int)XML_GetCurrentLineNumber(in->parser);
    return line + ((size_t)XML_GetCurrentByteIndex(in->parser) >= in->cut ? in->cut_lines : 0);
}

// Takes the false of a report.
static void stop_unless(xml_reader *in, bool ok) {
    if (!ok) {
        in->has_failed = true;
        XML_StopParser(in->parser, XML_FALSE);
    }
}

const char *xml_attribute(const xml_element *element, const char *name) {
    for (char **pair = element->attributes; *pair; pair += 2) {
        if (**pair == *name && strcmp(*pair, name) == 0) {
            return pair[1];
        }
    }
    return NULL;
}

static bool copy_texts(xml_element *element, const char *name, const char **attributes) {
    size_t count = 0;
    element->bytes = strlen(name) + 1;
    for (; attributes[count]; count++) {
        element->bytes += strlen(attributes[count]) + 1;
    }
    element->attributes = calloc(1, (count + 1) * sizeof(char *) + element->bytes);
    if (!element->attributes) {
        return false;
    }
    char *next = (char *)(element->attributes + count + 1);
    element->name = next + (strncmp(name, "svg:", 4) == 0 ? 4 : 0);
    next = stpcpy(next, name) + 1;
    for (size_t i = 0; i < count; i++) {
        element->attributes[i] = next;
        next = stpcpy(next, attributes[i]) + 1;
        for (char *end = next - 1; end > element->attributes[i] && end[-1] == ' ';) {
            *--end = 0;
        }
    }
    const char *id = xml_attribute(element, "id"), *classes = xml_attribute(element, "class");
    element->id = id ? id : "";
    element->classes = classes ? classes : "";
    return true;
}

static bool add_element(xml_reader *in, const char *name, const char **attributes) {
    xml_document *document = in->document;
    int number = (int)document->elements.count;
    xml_element added = {.line = line_of(in), .parent = in->open};
    if (number == MOST_DRAWN_ELEMENTS) {
        return report(in->error, CAROM_BAD_INPUT,
                      "%s:%d: the drawing has more than the limit of %d elements", in->origin,
                      added.line, MOST_DRAWN_ELEMENTS);
    }
    if (!list_reserve(document->elements, 1) || !copy_texts(&added, name, attributes)) {
        return out_of_memory(in->error);
    }
    xml_element *elements = document->elements.items;
    elements[document->elements.count++] = added;
    if (number > 0) {
        xml_element *parent = &elements[in->open];
        *(parent->first_child ? &elements[in->closed].next : &parent->first_child) = number;
    }
    in->open = number;
    return true;
}

static void open_element(void *context, const char *name, const char **attributes) {
    stop_unless(context, add_element(context, name, attributes));
}

static void close_element(void *context, const char *name) {
    xml_reader *in = context;
    (void)name;
    if (!in->has_failed) {
        in->closed = in->open;
        in->open = in->document->elements.items[in->open].parent;
    }
}

static bool add_to_sheet(xml_document *document, const char *text, size_t length) {
    if (!list_reserve(document->sheet, length + 1)) {
        return false;
    }
    memcpy(document->sheet.items + document->sheet.count, text, length);
    document->sheet.count += length;
    document->sheet.items[document->sheet.count] = 0;
    return true;
}

static void take_text(void *context, const char *text, int length) {
    xml_reader *in = context;
    if (!in->has_failed && strcmp(in->document->elements.items[in->open].name, "style") == 0) {
        stop_unless(in, add_to_sheet(in->document, text, length) || out_of_memory(in->error));
    }
}

static void open_doctype(void *context, const char *name, const char *system, const char *public,
                         int has_declarations) {
    xml_reader *in = context;
    (void)name, (void)system, (void)public, (void)has_declarations;
    in->cut = (size_t)XML_GetCurrentByteIndex(in->parser);
    in->resume = (size_t)XML_GetCurrentLineNumber(in->parser);
}

static void close_doctype(void *context) {
    xml_reader *in = context;
    in->cut_lines = (int)(XML_GetCurrentLineNumber(in->parser) - in->resume);
    in->resume = (size_t)XML_GetCurrentByteIndex(in->parser);
    XML_StopParser(in->parser, XML_FALSE);
}

static void end_prolog(void *context, const char *name, const char **attributes) {
    (void)name, (void)attributes;
    XML_StopParser(((xml_reader *)context)->parser, XML_FALSE);
}

// Illustrator names its namespaces by entities, and the walls do not depend on those.
static void check_entity(void *context, const char *name, int is_parameter, const char *value,
                         int length, const char *base, const char *system, const char *public,
                         const char *notation) {
    xml_reader *in = context;
    (void)base, (void)system, (void)public, (void)notation;
    bool is_namespace = !is_parameter && value && length > 4 && memcmp(value, "http", 4) == 0 &&
                        !memchr(value, '&', length);
    stop_unless(in, is_namespace ||
                        report(in->error, CAROM_BAD_INPUT,
                               "%s:%d: declares the entity '%.40s', and Carom expands none; save "
                               "it as plain SVG, with styles as attributes or a style sheet",
                               in->origin, line_of(in), name));
}

static bool parse(xml_reader *in, const char *text, size_t length, bool is_last) {
    XML_SetUserData(in->parser, in);
    XML_Parse(in->parser, text, (int)length, is_last);
    enum XML_Error cause = XML_GetErrorCode(in->parser);
    if (cause == XML_ERROR_NONE || cause == XML_ERROR_ABORTED) {
        return !in->has_failed;
    }
    return cause == XML_ERROR_NO_MEMORY
               ? out_of_memory(in->error)
               : report(in->error, CAROM_BAD_INPUT, "%s:%d: this is not sound XML: %s", in->origin,
                        line_of(in), XML_ErrorString(cause));
}

// Expat expands whatever entities it has seen declared. So a first pass finds the declarations, and
// the second goes without them. Told that a DTD may exist unread, it passes over their uses.
bool xml_read(const char *text, size_t length, const char *origin, xml_document *document,
              carom_error *error) {
    *document = (xml_document){0};
    xml_reader in = {XML_ParserCreate(NULL), document, origin, error, .open = -1};
    bool ok = (in.parser && add_to_sheet(document, "", 0)) || out_of_memory(error);
    if (ok) {
        XML_SetDoctypeDeclHandler(in.parser, open_doctype, close_doctype);
        XML_SetEntityDeclHandler(in.parser, check_entity);
        XML_SetStartElementHandler(in.parser, end_prolog);
        ok = parse(&in, text, length, true);
    }
    if (ok) {
        XML_ParserReset(in.parser, NULL);
        XML_UseForeignDTD(in.parser, in.cut < in.resume);
        XML_SetElementHandler(in.parser, open_element, close_element);
        XML_SetCharacterDataHandler(in.parser, take_text);
        ok = parse(&in, text, in.cut, false) &&
             parse(&in, text + in.resume, length - in.resume, true);
    }
    XML_ParserFree(in.parser);
    return ok;
}

void xml_release(xml_document *document) {
    for (size_t i = 0; i < document->elements.count; i++) {
        free(document->elements.items[i].attributes);
    }
    free(document->elements.items);
    free(document->sheet.items);
}
