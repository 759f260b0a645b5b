#include "loading.h"
#include "scene/table/table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const vec2 triangle[] = {{0, 0}, {2.5, -1}, {1, 1.25}};

static const char *const triangles[] = {
    "0 0\n2.5 -1\n1 1.25",
    "  0   0 \r\n\r\n 2.5\t-1\r\n+1e0  125E-2\r\n",
    "0,0\r2.5,-1\r1,1.25\r",
    "0, 0,\n2.5, -1,\n1, 1.25,\n,,\n",
    "0\t0\n2,5\t-1\n1\t1,25\n",
    "0 0\n2,5 -1\n1 1,25\n",
    "0|0\n2.5|\u22121\n1|1.25\u00a0\n",
    "\xef\xbb\xbfX,Y\n0,0\n2.5,-1\n1,1.25\n",
    "sep=;\nMy room;;\n\nx;y\n0;0\n2,5;-1\n1;1,250\n",
    "\"x\",\"y\"\n\"0\",\"0\"\n\"2,5\",\"-1\"\n\"1\",\"1,25\"\n",
    "y,x\n0,0\n-1,2.5\n1.25,1\n",
    "id,note,Y (m),z,X (m)\n7,\"a, \"\"b\"\"\nc\",0,9,0\n3,,-1,9,2.5\n5,it's,1.25,9,1\n",
    "x (mm)  y (mm)\n------  ------\n0 0\n2.5 -1\n1 1.25\n",
    "PosX,PosY\nm,m\n0,0\n2.5,-1\n1,1.25\n",
    ",x,y\n0,0,0\n1,2.5,-1\n2,1,1.25\n",
    "\"x\" \"y\"\n\"1\" 0 0\n\"2\" 2.5 -1\n\"3\" 1 1.25\n",
    "#,x,y\n1,0,0\n2,2.5,-1\n3,1,1.25\n",
    "1 0 0\n2 2.5 -1\n3 1 1.25\n",
    "A,0,0\nB,2.5,-1\nC,1,1.25\nTotal,3.5,0.25\n",
    "0,0,0\n2.5,-1,0\n1,1.25,0\n",
    "# y x\n0 0\n-1 2.5\n1.25 1\n",
    "# the x and y of my room\n0 0 # origin\n// 5 5\n2.5 -1\n% 6 6\n1 1.25\n",
    "Room 12\neast north\n0 0\n2.5 -1\n1 1.25\nMeasured by hand\n",
    "Room 12 of 2024\nx y\n0 0\n2.5 -1\n1 1.25\n",
    "Date:,2024\nScale,10\nx,y\n0,0\n2.5,-1\n1,1.25\n",
    "QX 34\n0 0\n2.5 -1\n1 1.25\n\nThickness: 10.0 %\n20 nov 2005\n",
    "E 387 (9.1 %)\n-2 3 -2.5 3.5\n0 0\n2.5 -1\n1 1.25\nRe=100000 5\n1 0 -> 1 0.1\n",
    "3 sided room\n3\n0 0\n\n2.5 -1\n1 1.25\n20 nov 2005\n",
    "Section,12\n0,0\n2.5,-1\n1,1.25\n\nArea,2.06\n",
    "(0, 0)\n(2.5, -1)\n(1, 1.25)\n",
    "[0, 0],\n[2.5, -1],\n[1, 1.25],\n",
    "| x | y |\n|---|---|\n| 0 | 0 |\n| 2.5 | -1 |\n| 1 | 1.25 |\n",
    "L\xe4nge;Breite\n0;0\n2,5;-1\n1;1,25\n",
};

static void tables_are_read_however_they_were_saved(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(triangles); i++) {
        vertex_table table;
        carom_error error = {0};
        table_read(triangles[i], strlen(triangles[i]), triangles[i], &table, &error);
        assert_string_equal(error.message, "");
        assert_int_equal(table.count, 3);
        for (size_t j = 0; j < 3; j++) {
            assert_near(table.rows[j].x, triangle[j].x, 0);
            assert_near(table.rows[j].y, triangle[j].y, 0);
            assert_near(table.rows[j].bulge, 0, 0);
        }
        free(table.rows);
    }
}

static void no_faulty_row_is_dropped_or_guessed(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"", "no vertices"},
        {"O,0\n2,0\n2,2\n0,2\n", "t.csv:1: x is 'O'"},
        {"about 0,0\n2,0\n2,2\n0,2\n", "t.csv:1: x is 'about 0'"},
        {"#DIV/0!,0\n2,0\n2,2\n0,2\n", "t.csv:1: x is '#DIV/0!'"},
        {"0 0\n2 0\n2 2\nnan nan\n", "t.csv:4: x is 'nan'"},
        {"0,0\n2,0\n2,2\nmissing,2\n", "t.csv:4: x is 'missing'"},
        {"0,0\n2,0\n2,2\n0m,2m\n", "t.csv:4: x is '0m'"},
        {"x,y\n0,0\n2\n2,2\n0,2\n", "t.csv:3: the row has no y"},
        {"0,0\n2,0\nsecond part\n2,2\n0,2\n", "t.csv:3: 'second part' stands among"},
        {"x,y\n0,0\n2,5,1,5\n2,2\n0,2\n", "t.csv:3: the row has more numbers"},
        {"0 0\n2 0 1\n2 2\n0 2\n", "header x y bulge"},
        {"0 0 0\n1 0 0.5\n0 1 0\n", "add a header"},
        {"0,0\n2,0\n2,2\n0 2\n", "t.csv:4: x is '0 2'"},
        {"5 0 1\n2 0 1\n2 2 0\n", "add a header"},
        {"x1,y1,x2,y2\n0,0,1,0\n1,0,1,1\n", "several columns could be x"},
        {"0\t0\n1,200\t0\n0\t900\n", "t.csv:2: the comma in '1,200'"},
        {"0;0\n1.200,5;0\n0;900\n", "t.csv:2: x is '1.200,5'"},
        {"0;0\n1.200;0\n0,5;900\n", "t.csv:2: the point in '1.200'"},
        {"O 0\n2 0\n2 2\n0 2\n", "t.csv:1: x is 'O'"},
        {"5,\n2,0\n2,2\n0,2\n", "t.csv:1: the row has no y"},
        {"0,5,1,5\n2,0\n2,2\n0,2\n", "t.csv:1: the row has more numbers"},
        {"0 0\n2 0\n2 2\n\n0 2O\n", "t.csv:5: y is '2O'"},
        {"0 0\n2 0\n2 2\noops 2\n", "t.csv:4: x is 'oops'"},
        {"0 0\n4 0\n4 3\n0 3\n\n1 1\n1 2\n2 2\n", "t.csv:6: a second ring"},
        {"1,1\n1,2\n2,2\n,\n0,0\n4,0\n4,3\n0,3\n", "t.csv:1: a second ring"},
        {"0 0\n9 0\n0 9\n0 0\n1 1\n1 2\n2 2\n1 1\n", "t.csv:5: a second ring"},
        {"x y bulge\n-2 0 1\n2 0 1\n\n-1 0 1\n1 0 1\n", "t.csv:5: a second ring"},
        {"ring,x,y\na,0,0\na,4,0\ns,4,3\na,0,3\n", "t.csv:4: this row's ring has no other"},
        {"POLYGON ((0 0, 4 0, 4 3, 0 0))\n", "is WKT"},
        {"id,geometry\n1,\"MULTIPOLYGON Z (((0 0 0, 4 0 0, 4 3 0, 0 0 0)))\"\n", "is WKT"},
        {"{\"type\": \"Polygon\", \"coordinates\": [[[0, 0], [4, 0], [4, 3]]]}", "is GeoJSON"},
        {"# a room\n3 2 0 0\n1 0 0\n2 4 0\n3 4 3\n3 0\n1 1 2\n2 2 3\n3 3 1\n0\n", "is a .poly"},
        {"  0\r\nSECTION\r\n  2\r\nENTITIES\r\n 10\r\n0.0\r\n", "is a DXF"},
        {"W 1\n3. 3.\n\n0 0\n.5 .1\n1 0\n\n0 0\n.5 -.1\n1 0\n", "t.csv:2: this is Lednicer's"},
        {"0,0\n1e400,0\n0,1\n", "beyond the limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("t.csv", cases[i][0]);
        assert_file_refused("t.csv", cases[i][1]);
    }
}

static void other_encodings_and_json_are_named(void **state) {
    (void)state;
    static const char utf16[] = "\xff\xfex\0,\0y\0";
    vertex_table table;
    carom_error error = {0};
    assert_false(table_read(utf16, sizeof utf16 - 1, "t.csv", &table, &error));
    assert_contains(error.message, "is UTF-16");
    assert_refused("{\"type\": \"Polygon\", \"coordinates\": []}", "is GeoJSON");
}

static void blocks_side_by_side_are_one_outline(void **state) {
    (void)state;
    write_file("t.dat", "0 0\n2 -1\n4 0\n\n4 3\n2 4\n0 3\n");
    carom_scene *scene = carom_scene_load("t.dat", NULL);
    assert_non_null(scene);
    assert_int_equal(scene->shapes[0].vertex_count, 6);
    carom_scene_destroy(scene);
}

static void a_bare_table_is_a_scene(void **state) {
    (void)state;
    write_file("stadium.txt", "x y bulge\n-1 -1\n1 -1 1\n1 1\n-1 1 1\n-1 -1\n");
    carom_scene *scene = carom_scene_load("stadium.txt", NULL);
    assert_non_null(scene);
    assert_string_equal(scene->title, "stadium.txt");
    assert_int_equal(scene->shapes[0].vertex_count, 4);
    assert_near(scene->world->perimeter, 4 + 2 * M_PI, 1e-14);
    assert_string_equal(scene->files[0], "stadium.txt");
    carom_scene_destroy(scene);
}

static void a_table_is_found_beside_its_scene(void **state) {
    (void)state;
    assert_int_equal(mkdir("rooms", 0700), 0);
    write_file("rooms/t.csv", triangles[2]);
    write_file("rooms/scene.txt", "Room: {file: t.csv}\n");
    carom_draft *draft = carom_draft_load("rooms/scene.txt", NULL);
    carom_scene *scene = scene_of(draft);
    assert_int_equal(scene->file_count, 2);
    assert_string_equal(scene->files[1], "rooms/t.csv");
    char *text = carom_draft_text(draft, NULL);
    assert_near(facts_of(text).length, 2.5, 0);
    free(text);
    carom_scene_destroy(scene);
    carom_draft_destroy(draft);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(tables_are_read_however_they_were_saved),
                                       folder_test(no_faulty_row_is_dropped_or_guessed),
                                       cmocka_unit_test(other_encodings_and_json_are_named),
                                       folder_test(blocks_side_by_side_are_one_outline),
                                       folder_test(a_bare_table_is_a_scene),
                                       folder_test(a_table_is_found_beside_its_scene)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
