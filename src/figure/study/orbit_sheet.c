#include "figure/study/orbit_sheet.h"

#include "base/error.h"
#include "figure/study/sheet.h"
#include "figure/walls.h"

#include <stdlib.h>

enum {
    MOST_SHOWN = 48,
    MOST_SHOWN_VARIED = 16,
    MOST_SHOWN_SINGLY = 24, // of more, one stands for all that have its period and trace
    CHORDS = 24,            // of a flight
};

typedef struct orbit_page {
    const orbit_study *study;
    carom_scene scene; // a view of the study's, from the room's frame
    camera camera;
    return_map map;
    LIST_OF(vec2) path; // of one orbit, with a point that is not finite for a gap
    bool lacks_memory;
    struct {
        size_t orbit, copies;
    } cells[MOST_SHOWN];
    int shown;
    size_t covered; // the orbits that the cells stand for
} orbit_page;

static bool are_alike(const cycle *a, const cycle *b) {
    return a->bounces == b->bounces && same_period(a, b) &&
           fabs(a->trace - b->trace) <= MARGINAL_TRACE * greater(fabs(a->trace), 1);
}

static void choose_cells(orbit_page *self) {
    const carom_orbit_list *list = &self->study->list;
    const cycle *cycles = self->study->cycles;
    bool groups = list->variation || list->count > MOST_SHOWN_SINGLY;
    for (; self->covered < list->count; self->covered++) {
        int cell = 0;
        while (cell < self->shown &&
               !(groups && are_alike(&cycles[self->cells[cell].orbit], &cycles[self->covered]))) {
            cell++;
        }
        if (cell == (list->variation ? MOST_SHOWN_VARIED : MOST_SHOWN)) {
            return;
        }
        if (cell == self->shown) {
            self->cells[self->shown++].orbit = self->covered;
        }
        self->cells[cell].copies++;
    }
}

static void add_flight(void *context, const carom_flight *flight) {
    orbit_page *self = context;
    if (!list_reserve(self->path, CHORDS + 2)) {
        self->lacks_memory = true;
        return;
    }
    for (int i = 0; i <= CHORDS; i++) {
        double time = flight->start_time + (flight->end_time - flight->start_time) * i / CHORDS;
        vec2 seen = camera_see(&self->camera, carom_flight_position(flight, time), time);
        bool has_wrapped = i == 0 && self->path.count > 0 &&
                           norm(sub(seen, self->path.items[self->path.count - 1])) >
                               SAME_ORBIT * self->scene.length;
        if (has_wrapped) {
            self->path.items[self->path.count++] = (vec2){NAN, NAN};
        }
        self->path.items[self->path.count++] = seen;
    }
}

// An arrowhead at the orbit's listed state shows which way it runs.
static void draw_direction(figure *figure, const orbit_page *self, const carom_orbit_point *orbit,
                           color ink) {
    vec2 position = orbit->position;
    vec2 velocity = orbit->velocity;
    camera_see_state(&self->camera, self->scene.start, &position, &velocity);
    vec2 half = times(0.6 * figure->em * panel_pixel(&figure->panel), unit(velocity));
    figure_arrow(figure, sub(position, half), add(position, half), ink, 2.4);
}

static void draw_orbit(figure *figure, orbit_page *self, size_t index, box place) {
    self->path.count = 0;
    cycle_replay(&self->map, &self->study->cycles[index]);
    box bounds = camera_wall_bounds(&self->camera, self->scene.start);
    for (size_t i = 0; i < self->path.count; i++) {
        bounds = isnan(self->path.items[i].x) ? bounds : box_with(bounds, self->path.items[i]);
    }
    box window = window_filling(place, box_padded(bounds, 0.05 * box_longer_side(bounds)));
    figure_panel(figure, &(panel){place, window, .axes = AXES_NONE});
    draw_floor(figure, &self->camera, self->scene.start, false);
    draw_walls(figure, &self->camera, self->scene.start);
    const carom_orbit_point *orbit = &self->study->list.orbits[index].found;
    color ink = stability_color(figure->theme, orbit->kind);
    figure_layer(figure, (pen){MARK_LINE, ink, .size = 2});
    for (size_t i = 0; i < self->path.count; i++) {
        figure_point(figure, self->path.items[i]);
    }
    draw_direction(figure, self, orbit, ink);
}

static void draw_caption(figure *figure, const carom_orbit_list *list, size_t index, size_t copies,
                         box place) {
    const carom_orbit *orbit = &list->orbits[index];
    short_text title = format_text(
        "%zu. %s, %s", index, orbit->is_family ? "family" : carom_stability_name(orbit->found.kind),
        format_count(orbit->bounces, list->counts_swings ? "swing" : "bounce").text);
    if (copies > 1) {
        append_text(&title, " × %zu", copies);
    }
    draw_sheet_caption(figure, place, stability_color(figure->theme, orbit->found.kind), title,
                       format_text("period %.5g · trace %.5g", orbit->found.period,
                                   round(1e6 * orbit->found.trace) / 1e6 + 0.0));
}

static void draw_heading(figure *figure, const orbit_page *self) {
    const carom_orbit_list *list = &self->study->list;
    short_text subtitle = format_text(
        "%s of up to %s", format_count((int64_t)list->count, "periodic orbit").text,
        format_count(self->study->options.bounces, list->counts_swings ? "swing" : "bounce").text);
    if (list->variation) {
        append_text(&subtitle, " at %.100s", list->variation->values[0].name);
    }
    append_text(&subtitle, "%s", self->camera.turns ? ", in the turning frame" : "");
    if (self->covered < list->count) {
        append_text(&subtitle, SEPARATOR "the %zu shortest", self->covered);
    }
    figure_heading(figure, self->scene.title, subtitle.text);
}

static void draw_sheet(figure *figure, orbit_page *self) {
    int shown = self->shown;
    const carom_orbit_list *list = &self->study->list;
    draw_heading(figure, self);
    box grid = canvas_body(figure->canvas);
    grid.low.x += 0.4 * figure->em;
    if (list->variation && shown > 0) {
        box charts = grid;
        charts.low.y = grid.high.y -= 0.56 * box_size(grid).y;
        draw_branches(figure, list, charts);
        grid.high.y -= figure->em;
    }
    figure_set_em(figure, SHEET_TEXT_SIZE * figure->em);
    for (int i = 0; i < shown; i++) {
        box place = sheet_place(figure, grid, shown, i);
        draw_orbit(figure, self, self->cells[i].orbit, place);
        draw_caption(figure, list, self->cells[i].orbit, self->cells[i].copies, place);
    }
}

bool orbit_sheet_figure(figure *figure, const orbit_study *study, carom_error *error) {
    const carom_orbit_list *list = &study->list;
    orbit_page self = {study, .scene = *list->scene};
    self.scene.picture.frame = world_moves(self.scene.world) ? FRAME_ROOM : FRAME_LAB;
    choose_cells(&self);
    bool ok = camera_open(&self.camera, &self.scene, error) &&
              return_map_open(&self.map, &self.scene,
                              &(carom_observer){&self, .on_flight = add_flight}, error);
    if (ok) {
        figure_begin(figure, canvas_for(&self.scene.picture, 1500,
                                        list->variation   ? 1300
                                        : self.shown > 24 ? 1560
                                                          : 1080));
        draw_sheet(figure, &self);
        ok = figure_end(figure, error) && (!self.lacks_memory || out_of_memory(error));
    }
    return_map_close(&self.map);
    camera_close(&self.camera);
    free(self.path.items);
    return ok;
}
