// What the browser page calls, through web/src/core. A function that gives a `char *` gives a text
// that the page frees, or NULL on failure. Such a text is JSON, as in web/src/core/types.ts, unless
// its function says otherwise. Sizes are in pixels, and `em` is that of ordinary text.
#ifndef WEB_EXPORTS_H
#define WEB_EXPORTS_H

#include <carom/scene.h>

#define EXPORTED __attribute__((used, visibility("default")))

EXPORTED carom_error *web_error_create(void);
EXPORTED char *web_examples(carom_error *error);
EXPORTED char *web_draft_text(const carom_draft *draft, carom_error *error); // YAML
EXPORTED char *web_trajectory(const carom_draft *draft, carom_error *error); // CSV

// As `carom run --json` with the options of these names. A run that is cut short has a summary
// too, and the error then says why.
EXPORTED char *web_summary(const carom_draft *draft, bool lyapunov, bool spectrum, int bounces,
                           int collisions, carom_error *error);

// A run that is shown as it goes, and can go back in time. The theme is dark or light unless the
// scene names one.
typedef struct live live;

EXPORTED live *live_open(carom_draft *draft, bool is_dark, carom_error *error);
EXPORTED void live_close(live *run);
EXPORTED char *live_describe(live *run, carom_error *error);

// `way` is one of coloring_names. Where the colours depend on where the balls end, it works on
// that for some seconds. Gives the share done.
EXPORTED double live_color(live *run, const char *way, double seconds);

// Goes towards a time for about that many seconds at most.
EXPORTED bool live_seek(live *run, double time, double seconds, carom_error *error);
EXPORTED char *live_status(live *run, carom_error *error);

// Figures. Their points and images stay in place until the next call.
EXPORTED char *live_room(live *run, double left, double bottom, double right, double top,
                         bool shows_path_ahead, int width, int height, double em,
                         carom_error *error);
EXPORTED char *live_chart(live *run, int number, int width, int height, double em,
                          carom_error *error);
// A still of as much of the run as took a moment. It is all that can then be drawn.
EXPORTED char *live_thumbnail(live *run, int width, int height, double em, carom_error *error);

// The Poincare section of some orbits of a scene.
typedef struct live_section live_section;

EXPORTED live_section *section_open(carom_draft *draft, bool is_dark, carom_error *error);
EXPORTED void section_close(live_section *section);
EXPORTED char *section_draw(live_section *section, int width, int height, double em,
                            carom_error *error);
// The start of the orbit that is drawn nearest to a place of the last figure.
EXPORTED char *section_orbit(live_section *section, double x, double y, carom_error *error);

#endif
