// Drawing where the balls have been.
#include "figure/run/drawing_context.h"

enum {
    SHADES = 48, // a straight flight is cut only where its colour moves on by one of these
    MOST_HALVINGS = 12,
    MOST_MARKED_STARTS = 200,
    MOST_ARROWHEADS = 400,
};

typedef struct stroke {
    const drawing_context *context;
    const carom_flight *flight;
    double trail, from, to; // the times that this ball's path shows
    bool is_shaded;         // its colour changes with time
    double tolerance;       // how far a chord may stray
    color floor;
    vec2 last_end; // of the flight before, which a periodic edge may have parted from this one
    int last_ball;
    double unmarked; // the length since the last arrowhead
    int arrowheads;
} stroke;

typedef struct path_point {
    double time;
    vec2 seen;
} path_point;

bool colors_by_time(const run_panel *run_panel) {
    const carom_scene *scene = run_panel->scene;
    return !run_panel->is_moving && run_panel->style == STYLE_PATH && scene->ball_count == 1 &&
           scene->balls[0].coloring == COLOR_AUTO;
}

static path_point path_point_at(const stroke *stroke, double time) {
    const camera *camera = &stroke->context->recorder->camera;
    return (path_point){time,
                        camera_see(camera, carom_flight_position(stroke->flight, time), time)};
}

static color shade_at(const stroke *stroke, double time) {
    const run_panel *run_panel = stroke->context->run_panel;
    if (colors_by_time(run_panel)) {
        return ramp_color(&stroke->context->figure->theme->time,
                          (time - run_panel->scene->start) / run_panel_span(run_panel));
    }
    color own = color_against(run_panel->colors[stroke->flight->ball], stroke->floor);
    double age = stroke->is_shaded ? (stroke->to - time) / stroke->trail : 0;
    return color_between(own, stroke->floor, 0.05 + 0.9 * round(age * SHADES) / SHADES);
}

// The probes are off centre, so that neither an S-bend nor whole turns of the camera hide a curve.
static bool needs_halving(const stroke *stroke, path_point from, path_point to) {
    double duration = to.time - from.time;
    vec2 chord = sub(to.seen, from.seen);
    if (stroke->is_shaded && duration * SHADES > stroke->to - stroke->from &&
        norm(chord) > 20 * stroke->tolerance) {
        return true;
    }
    static const double probes[] = {0.382, 0.707};
    for (int i = 0; i < 2; i++) {
        vec2 off = sub(path_point_at(stroke, from.time + probes[i] * duration).seen, from.seen);
        double along = lesser(greater(dot(off, chord) / dot(chord, chord), 0), 1);
        if (norm(add_times(off, -along, chord)) > stroke->tolerance) {
            return true;
        }
    }
    return false;
}

static void follow(const stroke *stroke, path_point from, path_point to, int halvings) {
    if (halvings < MOST_HALVINGS && needs_halving(stroke, from, to)) {
        path_point middle = path_point_at(stroke, (from.time + to.time) / 2);
        follow(stroke, from, middle, halvings + 1);
        follow(stroke, middle, to, halvings + 1);
    } else {
        figure_colored_point(stroke->context->figure, to.seen,
                             shade_at(stroke, (from.time + to.time) / 2));
    }
}

static void draw_flight(stroke *stroke, double start) {
    const carom_flight *flight = stroke->flight;
    path_point from = path_point_at(stroke, start);
    if (flight->ball != stroke->last_ball ||
        norm(sub(flight->start_position, stroke->last_end)) > stroke->tolerance) {
        figure_gap(stroke->context->figure);
        figure_point(stroke->context->figure, from.seen);
    }
    stroke->last_ball = flight->ball;
    stroke->last_end = flight->end_position;
    follow(stroke, from, path_point_at(stroke, flight->end_time), 0);
}

// In the middle of the part of a flight that is in the window. Short flights share one.
static void draw_arrowhead(stroke *stroke, double start) {
    enum { PROBES = 64 };
    figure *figure = stroke->context->figure;
    double step = (stroke->flight->end_time - start) / PROBES;
    path_point shown[PROBES + 1];
    int count = 0;
    for (int i = 0; i <= PROBES && stroke->arrowheads < MOST_ARROWHEADS; i++) {
        shown[count] = path_point_at(stroke, start + i * step);
        count += box_holds(figure->panel.window, shown[count].seen);
    }
    double em = figure->em * panel_pixel(&figure->panel);
    double length = count > 1 ? norm(sub(shown[count - 1].seen, shown[0].seen)) : 0;
    stroke->unmarked += length;
    if (length > 2.5 * em || (length > 0 && stroke->unmarked > 8 * em)) {
        path_point at = shown[count / 2];
        vec2 along = unit(sub(at.seen, shown[count / 2 - 1].seen));
        figure_layer(figure, (pen){MARK_AREA, .color = shade_at(stroke, at.time)});
        static const vec2 corners[] = {{0.5, 0}, {-0.4, 0.32}, {-0.2, 0}, {-0.4, -0.32}};
        for (int i = 0; i < 4; i++) {
            figure_point(figure, add_times(at.seen, em, rotate(along, corners[i])));
        }
        stroke->unmarked = 0;
        stroke->arrowheads++;
    }
}

// Calls `draw` for each flight within its ball's trail, with the time at which that part starts.
static void each_flight(stroke *stroke, void (*draw)(struct stroke *stroke, double start)) {
    const drawing_context *context = stroke->context;
    const run_panel *run_panel = context->run_panel;
    size_t finished = recorder_flight_count(context->recorder);
    for (size_t i = 0; i < finished + run_panel->scene->ball_count; i++) {
        carom_flight flight = i < finished ? *recorder_flight(context->recorder, i)
                                           : unfolded_flight(context->recorder->unfolding,
                                                             context->simulation, i - finished);
        const scene_group *group = scene_group_of(run_panel->scene, (size_t)flight.ball);
        stroke->flight = &flight;
        stroke->trail = group->has_trail                  ? group->trail
                        : run_panel->style == STYLE_BALLS ? 0
                                                          : run_panel->trail;
        stroke->from = greater(stroke->to - stroke->trail, run_panel->scene->start);
        stroke->is_shaded = colors_by_time(run_panel) || stroke->trail < run_panel_span(run_panel);
        double start = greater(flight.start_time, stroke->from);
        if (flight.end_time > start) {
            draw(stroke, start);
        }
    }
    stroke->flight = NULL;
}

// The more line there is, the thinner it is drawn.
static double path_width(const run_panel *run_panel) {
    double shown = lesser(run_panel->trail / run_panel_span(run_panel), 1);
    double crossings = shown * run_panel->distance / run_panel->extent;
    double width = lesser(greater(9.5 / sqrt(crossings), 0.6), 2.4);
    return run_panel->scene->has_discs ? lesser(width, 1.6) : width;
}

void draw_paths(const drawing_context *context) {
    const run_panel *run_panel = context->run_panel;
    figure *figure = context->figure;
    bool shows_all = run_panel->style != STYLE_BALLS && run_panel->trail > 0;
    if (!shows_all && !has_own_trails(run_panel->scene)) {
        return;
    }
    stroke stroke = {.context = context,
                     .to = carom_simulation_time(context->simulation),
                     .tolerance = 0.15 * panel_pixel(&figure->panel),
                     .floor = floor_color(figure->theme, run_panel->scene),
                     .last_ball = -1};
    figure_layer(figure, (pen){MARK_LINE, .size = shows_all ? path_width(run_panel) : 2});
    each_flight(&stroke, draw_flight);
    if (run_panel->scene->picture.has_arrowheads) {
        each_flight(&stroke, draw_arrowhead);
    }
}

// Not where the paths have faded out before they reach them.
bool marks_starts(const run_panel *run_panel) {
    bool is_whole = run_panel->style == STYLE_DENSITY ||
                    run_panel->trail >= run_panel_span(run_panel) || run_panel->trail == 0;
    return !run_panel->is_moving && run_panel->style != STYLE_BALLS && is_whole;
}

static bool share_a_start(const carom_scene *scene) {
    for (size_t i = 1; i < scene->ball_count; i++) {
        if (!same_point(scene->balls[i].position, scene->balls[0].position)) {
            return false;
        }
    }
    return true;
}

// The word goes behind the ball, or else wherever the window has room for it.
static void name_the_start(figure *figure, const scene_ball *ball) {
    vec2 at = panel_to_canvas(&figure->panel, ball->position);
    double side = ball->velocity.x > 0 ? -1 : 1;
    if (!box_holds(figure->panel.place, (vec2){at.x + side * 3.5 * figure->em, at.y})) {
        side = -side;
    }
    at.x += side * 0.9 * figure->em;
    lettering lettering = {figure->theme->ink, 0.85, side < 0 ? ALIGN_RIGHT : ALIGN_LEFT,
                           .is_boxed = true};
    if (box_holds(figure->panel.window, ball->position)) {
        figure_text(figure, at, lettering, "start");
    }
}

void draw_starts(const drawing_context *context) {
    figure *figure = context->figure;
    const carom_scene *scene = context->run_panel->scene;
    if (scene_has_collisions(scene)) {
        color floor = floor_color(figure->theme, scene);
        figure_layer(figure, (pen){MARK_CIRCLE, .size = 1.2});
        for (size_t i = 0; i < scene->ball_count; i++) {
            figure_disc(
                figure, scene->balls[i].position, scene->balls[i].radius,
                color_between(color_against(context->run_panel->colors[i], floor), floor, 0.45));
        }
    } else if (share_a_start(scene)) {
        figure_dot(figure, (pen){MARK_DOT, figure->theme->ink, .size = 14},
                   scene->balls[0].position);
        figure_dot(figure, (pen){MARK_DOT, figure->theme->floor, .size = 9},
                   scene->balls[0].position);
        if (scene->picture.note_count == 0 &&
            box_size(figure->panel.place).x > 14 * canvas_em(figure->canvas)) {
            name_the_start(figure, &scene->balls[0]);
        }
    } else if (scene->ball_count <= MOST_MARKED_STARTS && context->run_panel->style == STYLE_PATH) {
        figure_layer(figure, (pen){MARK_RING, .size = 8});
        for (size_t i = 0; i < scene->ball_count; i++) {
            figure_colored_point(figure, scene->balls[i].position, context->run_panel->colors[i]);
        }
    }
}
