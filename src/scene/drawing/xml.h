// An SVG file as a tree of elements. No entity is expanded, and nothing outside the text is read.
#ifndef SCENE_DRAWING_XML_H
#define SCENE_DRAWING_XML_H

#include "base/list.h"

#include <carom/base.h>

// Elements are numbered in the order of the text, so the root is 0, and is nobody's child.
typedef struct xml_element {
    char **attributes;        // name, value, ..., NULL; one block, which holds the texts too
    const char *name;         // without the prefix svg:
    const char *id, *classes; // "" for none
    size_t bytes;             // of all those
    int line;
    int parent;            // -1 for the root
    int first_child, next; // 0 for none
} xml_element;

typedef struct xml_document {
    LIST_OF(xml_element) elements;
    LIST_OF(char) sheet; // the text of all style elements, and a zero byte
} xml_document;

// Release the document either way.
bool xml_read(const char *text, size_t length, const char *origin, xml_document *document,
              carom_error *error);
void xml_release(xml_document *document);

// Without the spaces at its end; NULL if it has none.
const char *xml_attribute(const xml_element *element, const char *name);

#endif
