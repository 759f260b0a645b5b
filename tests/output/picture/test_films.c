// Films, decoded by ffmpeg.
#include "support/felt.h"
#include "support/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 11 };

static void write_film_scene(const char *settings) {
    char picture[128];
    snprintf(picture, sizeof picture, "size: [641, 401], fps: 11, length: 1, %s", settings);
    write_felt_scene("time: 10\nballs: [{position: [0.1, 0], velocity: [0.83, 0.37], radius: 0.1, "
                     "color: '#ff0000'}]",
                     picture);
}

static table read_frame(int frame) {
    char path[32];
    snprintf(path, sizeof path, "frame%d.png", frame + 1);
    return read_table(path);
}

static void decode(const char *film) {
    assert_status(shell("ffmpeg -v error -i %s -fps_mode passthrough frame%%d.png", film), 0);
}

static void find_the_ball_in(const char *film) {
    write_film_scene("trail: 0");
    assert_status(shell("carom run s.yaml --every 1 -o s.csv -o %s", film), 0);
    decode(film);
    assert_null(strstr(list_folder(), "frame12"));
    const char *row = read_file("s.csv", NULL);
    box first = empty_box();
    for (int frame = 0; frame < FRAMES; frame++) {
        row = strchr(row, '\n') + 1;
        char *end;
        assert_near(strtod(row, &end), frame, 0);
        vec2 ball;
        ball.x = strtod(end + strlen(",0,"), &end);
        ball.y = strtod(end + 1, NULL);
        table table = read_frame(frame);
        blot red = find_color(&table.picture, table.walls, RED, 100);
        assert_near(norm(sub(red.middle, table_pixel(&table, ball))), 0, 2);
        first = frame == 0 ? table.walls : first;
        assert_near(norm(sub(table.walls.low, first.low)), 0, 1);
        assert_near(norm(sub(table.walls.high, first.high)), 0, 1);
        free(table.picture.rgb);
    }
}

static void a_gif_has_the_ball_where_the_csv_says(void **state) {
    (void)state;
    find_the_ball_in("s.gif");
}

static void an_mp4_has_the_ball_where_the_csv_says(void **state) {
    (void)state;
    find_the_ball_in("s.mp4");
    outcome probe = shell("ffprobe -v error -of csv=p=0 -show_entries "
                          "stream=codec_name,width,height,pix_fmt,color_space,color_transfer,"
                          "color_primaries,duration s.mp4");
    assert_contains(probe.out, "h264,642,402,yuv420p,bt709,iec61966-2-1,bt709,1.0");
}

static bool is_bare(const table *table, vec2 point) {
    vec2 pixel = table_pixel(table, point);
    box near = box_about(pixel, 3);
    return find_color(&table->picture, near, FELT, 12).count ==
           find_color(&table->picture, near, FELT, 255).count;
}

static void a_gif_is_smooth_and_its_trail_ends(void **state) {
    (void)state;
    write_film_scene("trail: 0.6");
    assert_status(shell("carom run s.yaml --time 2 -o s.gif"), 0);
    decode("s.gif");
    table table = read_frame(FRAMES - 1);
    assert_false(is_bare(&table, (vec2){0.1 + 1.8 * 0.83, 1.8 * 0.37}));
    assert_true(is_bare(&table, (vec2){0.1 + 1.2 * 0.83, 1.2 * 0.37}));
    free(table.picture.rgb);

    // On the first frame, pixels on the disc's rim are between its colour and the floor's.
    table = read_frame(0);
    assert_true(find_color(&table.picture, table.walls, 0x808626, 25).count > 10);
    free(table.picture.rgb);
}

static void a_gif_needs_no_ffmpeg_and_no_number_of_threads(void **state) {
    (void)state;
    write_film_scene("");
    assert_status(shell("mkdir bin && ln -s \"$(command -v gnuplot)\" bin && c=$(command -v carom) "
                        "&& PATH=$PWD/bin && $c run s.yaml --threads 1 -o a.gif && "
                        "$c run s.yaml --threads 3 -o b.gif"),
                  0);
    assert_status(shell("cmp a.gif b.gif"), 0);
    outcome refused = shell("c=$(command -v carom) && PATH=$PWD/bin $c run s.yaml -o a.mp4");
    assert_status(refused, 1);
    assert_contains(refused.err, "ffmpeg");
}

static void a_film_ends_where_its_run_does(void **state) {
    (void)state;
    write_film_scene("trail: 0");
    assert_status(shell("carom run s.yaml --bounces 1 -o s.gif"), 0);
    decode("s.gif");
    table table = read_frame(FRAMES - 1);
    blot red = find_color(&table.picture, table.walls, RED, 100);
    assert_near(norm(sub(red.middle, table_pixel(&table, (vec2){1.9, 1.8 * 0.37 / 0.83}))), 0, 2);
    free(table.picture.rgb);

    assert_status(shell("carom run s.yaml --set room.shrink=0.2 -o crushed.gif"), 1);
    assert_contains(shell("ffprobe -v error -count_frames -show_entries stream=nb_read_frames "
                          "crushed.gif")
                        .out,
                    "nb_read_frames=11");
}

static void a_dying_helper_program_leaves_the_old_film(void **state) {
    (void)state;
    write_film_scene("");
    static const char *const pairs[][2] = {{"ffmpeg", "s.mp4"}, {"gnuplot", "s.gif"}};
    for (int i = 0; i < 2; i++) {
        write_file(pairs[i][1], "old");
        mock_program(pairs[i][0], "head -c 100 >/dev/null; kill -9 $$");
        outcome result = shell("carom run s.yaml -o %s", pairs[i][1]);
        assert_status(result, 1);
        assert_contains(result.err, pairs[i][0]);
        assert_string_equal(read_file(pairs[i][1], NULL), "old");
    }
    assert_string_equal(list_folder(), "s.gif s.mp4 s.yaml");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_gif_has_the_ball_where_the_csv_says),
        folder_test(an_mp4_has_the_ball_where_the_csv_says),
        folder_test(a_gif_is_smooth_and_its_trail_ends),
        folder_test(a_gif_needs_no_ffmpeg_and_no_number_of_threads),
        folder_test(a_film_ends_where_its_run_does),
        folder_test(a_dying_helper_program_leaves_the_old_film),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
