// A stranger's text is drawn as typed, and never run.
#include "output/picture/picture.h"
#include "support/program.h"

#include <stdlib.h>
#include <string.h>

typedef struct sample {
    const char *typed, *in_svg;
} sample;

static const sample samples[] = {
    {"a `touch ran` b", "a `touch ran` b"},
    {"'; system('touch ran'); '", "'; system('touch ran'); '"},
    {"\"; system(\"touch ran\") #", "\"; system(\"touch ran\") #"},
    {"'''\"1'2\\", "'''\"1'2\\"},
    {"5'1 \"2\" `3` @4 \\5 it's", "5'1 \"2\" `3` @4 \\5 it's"},
    {"x_1^2 @pixel {/Symbol a} ~a $layer1 %s %n", "x_1^2 @pixel {/Symbol a} ~a $layer1 %s %n"},
    {"\\n \\101 \\U+221E \\\"", "\\n \\101 \\\u2060U+221E \\\""},
    {"one\nEND\n!touch ran", ">one END !touch ran<"},
    {"<script>&amp;]]>", "&lt;script>&amp;amp;]]\u2060>"},
    {"&#x0; &#1;", "&amp;\u2060#x0; &amp;#1;"},
    {"ω = ½ · 日本", "ω = ½ · 日本"},
    {"a\xff\xc0\xaf b\xed\xa0\x80 \xef\xbf\xbf\x1b\xe2\x82", "a??? b??? ? ??"},
};

enum { SAMPLE_COUNT = sizeof samples / sizeof *samples, USES = 6 };

static bool paint_everywhere(void *context, figure *figure, double share, carom_error *error) {
    (void)share;
    (void)error;
    const char *text = context;
    figure_heading(figure, text, NULL);
    figure_panel(figure, &(panel){chart_place(figure, canvas_body(figure->canvas)),
                                  {{0, 0}, {1, 1}},
                                  AXES_CHART,
                                  text,
                                  text,
                                  .y_label = text});
    figure_layer(figure, (pen){MARK_DOT, 0, 5, text});
    figure_point(figure, (vec2){0.5, 0.5});
    figure_label(figure, (vec2){0.2, 0.2}, (lettering){0}, text);
    return true;
}

static void draw_text(const char *path, const char *text) {
    carom_error error = {0};
    output_set files = {0};
    picture_plan plan = {.file = output_set_add(&files, path, STILL_FORMATS, &error),
                         .canvas = canvas_for(&(picture_settings){0}, 400, 300),
                         .paint = paint_everywhere,
                         .context = (void *)text};
    if (!output_set_close(&files, picture_write(&plan, &error), &error)) {
        fail_msg("%s: %s", text, error.message);
    }
}

static int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

static void every_kind_of_text_is_drawn_as_typed(void **state) {
    (void)state;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        draw_text("s.svg", samples[i].typed);
        if (count_of(read_file("s.svg", NULL), samples[i].in_svg) < USES) {
            fail_msg("not drawn %d times: %s", USES, samples[i].in_svg);
        }
        assert_status(shell("xmllint --noout --nonet s.svg"), 0);
        draw_text("s.png", samples[i].typed);
        assert_string_equal(list_folder(), "s.png s.svg");
    }
}

static void a_scenes_title_and_labels_stay_text(void **state) {
    (void)state;
    write_file("s.yaml", "title: \"`touch ran` \\\"q\\\" it's a_b^c@d\"\ntime: 1\nballs:\n"
                         "- {label: '`touch ran`', position: [0, 0], velocity: [1, 0], radius: 1}\n"
                         "- {label: '<b>_2', position: [9, 0], radius: 1}\n");
    assert_status(shell("carom run s.yaml --set picture.length=0.1 -o s.svg -o s.gif -o s.gp && "
                        "gnuplot s.gp"),
                  0);
    assert_string_equal(list_folder(), "s.gif s.gp s.png s.svg s.yaml");
    char *svg = read_file("s.svg", NULL);
    assert_contains(svg, ">`touch ran` \"q\" it's a_b^c@d<");
    assert_contains(svg, ">`touch ran`<");
    assert_contains(svg, ">&lt;b>_2<");
}

static void file_names_stay_names(void **state) {
    (void)state;
    write_file("`touch ran`'.yaml", "room: {regular: 3}\ntime: 1\n");
    assert_status(shell("carom run *.yaml -o '|touch ran;\"`touch ran`.gp' -o s.svg && "
                        "gnuplot < \"$(echo *.gp)\" && rm *.yaml *.gp"),
                  0);
    assert_string_equal(list_folder(), "s.svg |touch ran;\"`touch ran`.png");
    assert_contains(read_file("s.svg", NULL), ">`touch ran`'");
}

// Versions of gnuplot differ on a fourth digit, so the script must not depend on it.
static void no_escape_is_followed_by_a_digit(void **state) {
    (void)state;
    draw_text("s.gp", "5'1 it's \"7");
    assert_contains(read_file("s.gp", NULL), "\\047s");
    assert_status(shell("grep -E '\\\\[0-7]{4}' s.gp"), 1);
}

// U+0378, U+E01F0 and U+10FFFD are unassigned or private, so no font has them.
static void a_character_that_no_font_has_is_a_question_mark(void **state) {
    (void)state;
    static const char odd[] = "Łж \u0378 \U000e01f0 \U0010fffd";
    draw_text("odd.png", odd);
    draw_text("marked.png", "Łж ? ? ?");
    draw_text("all.png", "?? ? ? ?");
    assert_status(shell("cmp odd.png marked.png && ! cmp odd.png all.png"), 0);
    size_t size;
    draw_text("odd.pdf", odd);
    const char *pdf = read_file("odd.pdf", &size);
    assert_contains(pdf + size - 6, "%%EOF");
    draw_text("odd.svg", odd); // its reader may have other fonts
    assert_contains(read_file("odd.svg", NULL), odd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(every_kind_of_text_is_drawn_as_typed),
        folder_test(a_scenes_title_and_labels_stay_text),
        folder_test(file_names_stay_names),
        folder_test(no_escape_is_followed_by_a_digit),
        folder_test(a_character_that_no_font_has_is_a_question_mark),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
