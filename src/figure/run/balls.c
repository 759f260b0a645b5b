// Drawing the balls where they stand: discs to scale, points as dots, labels and arrows.
#include "figure/run/drawing_context.h"

#include <stdlib.h>

enum { MOST_LABELS = 200, MOST_OUTLINED = 200, MOST_MARKS = 30000 };

color speed_color(const theme *theme, double speed) {
    return ramp_color(&theme->speed, speed / 2.2);
}

short_text ball_name(const carom_scene *scene, size_t ball) {
    const char *label = scene->balls[ball].label;
    return label ? format_text("%s", label) : format_text("%zu", ball);
}

short_text track_name(const carom_scene *scene, int track) {
    return scene->ball_count <= FEW_BALLS
               ? ball_name(scene, (size_t)track)
               : format_text("%s",
                             track + 1 < track_count(scene) ? scene->labels[track] : "others");
}

typedef struct seen_ball {
    vec2 position; // NAN while it waits to be released
    vec2 arrow;    // its momentum or velocity
    double radius;
    color color;
} seen_ball;

typedef struct shown_balls {
    const drawing_context *context;
    size_t count;
    double time;
    double rms_speed; // only if it sets the colours
    double pixel;     // its size in the scene
} shown_balls;

static seen_ball see_ball(const shown_balls *balls, size_t index) {
    const drawing_context *context = balls->context;
    const camera *camera = &context->recorder->camera;
    carom_ball ball = unfolded_ball(context->recorder->unfolding, context->simulation, index);
    bool waits = !ball.is_in_play && isnan(ball.exit_time);
    vec2 velocity = sub(ball.velocity, camera_drift(camera, balls->time));
    return (seen_ball){
        waits ? (vec2){NAN, NAN} : camera_see(camera, ball.position, balls->time),
        times(ball.is_in_play ? arrow_factor(camera->scene, ball.mass) : 0, velocity), ball.radius,
        context->run_panel->colors_by_speed
            ? speed_color(context->figure->theme, norm(ball.velocity) / balls->rms_speed)
            : context->run_panel->colors[index]};
}

double rms_speed(const drawing_context *context) {
    size_t count = context->run_panel->scene->ball_count;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        vec2 velocity = carom_simulation_ball(context->simulation, i).velocity;
        sum += dot(velocity, velocity);
    }
    return sqrt(sum / (double)count);
}

// Where there are more balls than the picture can show, each patch of it shows only its first.
static void draw_thinned(const shown_balls *balls) {
    figure *figure = balls->context->figure;
    vec2 pixels = box_size(figure->panel.place);
    double patch = sqrt(pixels.x * pixels.y / (3 * MOST_MARKS));
    size_t columns = (size_t)(pixels.x / patch) + 2;
    bool *is_taken = calloc(columns * ((size_t)(pixels.y / patch) + 2), sizeof *is_taken);
    if (!is_taken) {
        figure->ran_out_of_memory = true;
        return;
    }
    figure_layer(figure, (pen){MARK_DISC, .size = 0});
    for (size_t i = 0; i < balls->count; i++) {
        seen_ball ball = see_ball(balls, i);
        if (box_holds(figure->panel.window, ball.position)) {
            vec2 at =
                times(1 / (patch * balls->pixel), sub(ball.position, figure->panel.window.low));
            size_t row = (size_t)lesser(at.y, pixels.y / patch);
            bool *taken = &is_taken[row * columns + (size_t)lesser(at.x, pixels.x / patch)];
            if (!*taken || ball.radius > patch * balls->pixel) {
                figure_disc(figure, ball.position, greater(ball.radius, 0.4 * patch * balls->pixel),
                            ball.color);
            }
            *taken = true;
        }
    }
    free(is_taken);
}

static double dot_radius(const shown_balls *balls) {
    bool is_lone = balls->count == 1 && balls->context->run_panel->is_moving;
    double ems = is_lone ? 0.42 : lesser(greater(0.7 / pow((double)balls->count, 0.27), 0.06), 0.3);
    return ems * balls->context->figure->em * balls->pixel;
}

static void draw_bodies(const shown_balls *balls) {
    figure *figure = balls->context->figure;
    const run_panel *run_panel = balls->context->run_panel;
    double least = greater(balls->count <= FEW_BALLS ? 0.15 * figure->em : 0, 0.7) * balls->pixel;
    figure_layer(figure, (pen){MARK_DISC, .size = 0});
    for (size_t i = 0; i < balls->count; i++) {
        seen_ball ball = see_ball(balls, i);
        double radius = ball.radius > 0 ? greater(ball.radius, least) : dot_radius(balls);
        figure_disc(figure, ball.position, radius,
                    colors_by_time(run_panel) ? ramp_color(&figure->theme->time, 1) : ball.color);
    }
    // An edge keeps a white ball visible on white, and a black one on black.
    figure_layer(figure, (pen){MARK_CIRCLE, .size = 1});
    bool is_dark = color_is_dark(floor_color(figure->theme, run_panel->scene));
    for (size_t i = 0; balls->count <= MOST_OUTLINED && i < balls->count; i++) {
        seen_ball ball = see_ball(balls, i);
        if (ball.radius > 3 * balls->pixel) {
            figure_disc(figure, ball.position, ball.radius,
                        color_between(ball.color, is_dark ? 0xffffff : 0, 0.3));
        }
    }
}

// From the rim, so that the label stays clear; on a line, above and below the balls in turn.
static void draw_arrows(const shown_balls *balls) {
    const drawing_context *context = balls->context;
    color floor = floor_color(context->figure->theme, context->run_panel->scene);
    for (size_t i = 0; i < balls->count; i++) {
        seen_ball ball = see_ball(balls, i);
        vec2 arrow = camera_see_vector(&context->recorder->camera, ball.arrow, balls->time);
        vec2 tail = add_times(ball.position, ball.radius, unit(arrow));
        if (context->run_panel->is_on_a_line) {
            double lift = ball.radius + 0.6 * context->figure->em * balls->pixel;
            tail = add(ball.position, (vec2){0, i % 2 ? lift : -lift});
        }
        figure_arrow(context->figure, tail, add_times(tail, context->run_panel->arrow_scale, arrow),
                     color_between(ball.color, color_is_dark(floor) ? 0xffffff : 0, 0.35), 3);
    }
}

// Inside the ball if it fits, and otherwise on the side away from its arrow.
static void draw_label(const shown_balls *balls, size_t index, const char *label) {
    figure *figure = balls->context->figure;
    seen_ball ball = see_ball(balls, index);
    double radius = ball.radius / balls->pixel;
    double half_diagonal = hypot(figure_text_width(figure, label, 1.13), figure->em) / 2;
    double size = lesser(0.9 * radius / half_diagonal, 1.3);
    if (size >= 0.65) {
        color ink = color_is_dark(ball.color) ? 0xffffff : 0x10141c;
        figure_label(figure, ball.position, (lettering){ink, size, ALIGN_CENTER, .is_bold = true},
                     label);
    } else {
        const run_panel *run_panel = balls->context->run_panel;
        vec2 way = {0, 1};
        if (run_panel->arrow_scale > 0 && run_panel->is_on_a_line) {
            way.y = index % 2 ? -1 : 1;
        } else if (run_panel->arrow_scale > 0 && taxicab(ball.arrow) > 0) {
            way = camera_see_vector(&balls->context->recorder->camera, times(-1, unit(ball.arrow)),
                                    balls->time);
        }
        label_beside(figure, ball.position, way, (radius + 0.3 * figure->em) * balls->pixel,
                     (lettering){figure->theme->ink, 0.85, .is_boxed = true}, label);
    }
}

void draw_balls(const drawing_context *context) {
    const run_panel *run_panel = context->run_panel;
    const carom_scene *scene = run_panel->scene;
    const panel *panel = &context->figure->panel;
    shown_balls balls = {context, scene->ball_count, carom_simulation_time(context->simulation),
                         run_panel->colors_by_speed ? rms_speed(context) : 0, panel_pixel(panel)};
    if (balls.count > MOST_MARKS) {
        draw_thinned(&balls);
    } else {
        draw_bodies(&balls);
    }
    if (run_panel->arrow_scale > 0) {
        draw_arrows(&balls);
    }
    int labels = 0;
    for (size_t i = 0; i < balls.count && labels < MOST_LABELS; i++) {
        // The label of a group is in the key.
        int label = scene_group_of(scene, i)->label;
        bool is_named = label != NO_LABEL && run_panel->labels[label].count == 1;
        bool is_numbered = scene_has_collisions(scene) && balls.count <= FEW_BALLS &&
                           label == NO_LABEL && scene->balls[i].coloring == COLOR_AUTO;
        if (is_named || is_numbered) {
            draw_label(&balls, i, ball_name(scene, i).text);
            labels++;
        }
    }
}
