#include "figure/canvas.h"

#include "scene/caps.h"

canvas canvas_for(const picture_settings *settings, int width, int height) {
    double growth = lesser(greater(settings->font_size * PRINT_EMS / sqrt(width * height), 1),
                           MOST_PIXELS / greater(width, height));
    bool is_set = settings->width > 0 && settings->height > 0;
    return (canvas){is_set ? settings->width : (int)(growth * width),
                    is_set ? settings->height : (int)(growth * height), theme_of(settings->theme),
                    settings->font_size, settings->hides_subtitle};
}

double canvas_em(canvas canvas) {
    double shorter = lesser(canvas.width, canvas.height);
    if (canvas.font_size > 0) {
        return lesser(canvas.font_size, shorter / 12);
    }
    double ems = canvas.theme->is_print ? PRINT_EMS : CANVAS_EMS;
    return lesser(sqrt((double)canvas.width * canvas.height) / ems, shorter / 22);
}

box canvas_body(canvas canvas) {
    double em = canvas_em(canvas);
    return (box){
        {0.8 * em, 0.6 * em},
        {canvas.width - 0.8 * em, canvas.height - (canvas.hides_subtitle ? 3.2 : 4.9) * em}};
}

box grid_cell(box area, int columns, int rows, int index, double gap) {
    vec2 size = box_size(area);
    vec2 pitch = {(size.x + gap) / columns, (size.y + gap) / rows};
    int row = index / columns;
    vec2 corner = {area.low.x + (index % columns) * pitch.x, area.high.y - row * pitch.y};
    return (box){{corner.x, corner.y - pitch.y + gap}, {corner.x + pitch.x - gap, corner.y}};
}

int grid_columns(box area, int count, double caption_height) {
    vec2 size = box_size(area);
    double largest = -INFINITY;
    int best = 1;
    for (int columns = 1; columns <= count; columns++) {
        int rows = (count + columns - 1) / columns;
        double side = lesser(size.x / columns, size.y / rows - caption_height);
        best = side > largest ? columns : best;
        largest = greater(side, largest);
    }
    return best;
}

box fit_window(box area, box window) {
    vec2 room = box_size(area);
    vec2 size = box_size(window);
    return box_around(box_middle(area), times(lesser(room.x / size.x, room.y / size.y), size));
}

box window_filling(box place, box window) {
    double pixel = box_size(window).x / box_size(fit_window(place, window)).x;
    return box_around(box_middle(window), times(pixel, box_size(place)));
}
