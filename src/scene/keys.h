// Every key and named value of a scene file. Each list ends with NULL. The loader accepts these
// and no others, and a test holds the JSON Schema to them.
#ifndef SCENE_KEYS_H
#define SCENE_KEYS_H

extern const char *const scene_keys[];
extern const char *const restitution_keys[];
extern const char *const repeat_keys[];
extern const char *const curve_keys[];
extern const char *const compartment_keys[];
extern const char *const edge_keys[]; // a shape has them too
extern const char *const ball_keys[];
extern const char *const picture_keys[];
extern const char *const note_keys[]; // the first are in the order of note_kind
extern const char *const unit_keys[];
extern const char *const control_keys[];

// The first FORM_COUNT give the shape its form, in this order.
extern const char *const shape_keys[];

typedef enum shape_form {
    FORM_REGULAR,
    FORM_VERTICES,
    FORM_BOX,
    FORM_CIRCLE,
    FORM_RANDOM,
    FORM_FILE,
    FORM_ELLIPSE,
    FORM_POLAR,
    FORM_CURVE,
    FORM_SEGMENT,
    FORM_PATH,
    FORM_COUNT,
} shape_form;

// In the order of their enums in scene.h and picture.h.
extern const char *const solver_names[];
extern const char *const surface_names[];
extern const char *const theme_names[];
extern const char *const frame_names[];
extern const char *const style_names[];
extern const char *const arrow_names[];
extern const char *const law_names[];
extern const char *const chart_names[];

extern const char *const stiffness_names[];
extern const char *const coloring_names[];
extern const char *const control_names[];

// Their sliders move in whole steps.
extern const char *const whole_number_keys[];

#endif
