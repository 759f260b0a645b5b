// As much of CSS as tells whether an element shows. Selectors may name elements, classes and ids,
// and nest; a rule with any other is passed over, and so is an at-rule.
#ifndef SCENE_DRAWING_STYLE_H
#define SCENE_DRAWING_STYLE_H

#include "scene/drawing/xml.h"

// A property is off if it is none, hidden, transparent or 0.
enum {
    CSS_DISPLAY = 1,
    CSS_OPACITY = 2,
    CSS_VISIBILITY = 4,
    CSS_FILL = 8,
    CSS_FILL_OPACITY = 16,
    CSS_STROKE = 32,
    CSS_STROKE_OPACITY = 64,
    CSS_STROKE_WIDTH = 128,
    CSS_TRANSFORM_ORIGIN = 256,
    CSS_TRANSFORM = 512, // in a style, not the attribute
};

typedef struct css_style {
    unsigned given, off, important; // a bit for each property
} css_style;

typedef struct css_rule {
    const char *selector, *end;
    size_t specificity;
    css_style style;
} css_rule;

typedef struct style_sheet {
    const xml_document *document;
    LIST_OF(css_rule) rules; // the weakest first
    size_t tests;            // of selectors so far
} style_sheet;

// Blanks the comments of the document's sheet. The caller frees the rules. False if memory ran out.
bool sheet_read(xml_document *document, style_sheet *sheet);

// From its attributes, the sheet and its own style. Nothing is inherited. It gives up once the
// sheet's tests pass their limit. Needs the C locale.
css_style style_of(style_sheet *sheet, const xml_element *element);

#endif
