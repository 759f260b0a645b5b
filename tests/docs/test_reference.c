// The manual and the schema leave nothing out, and the manual's links lead somewhere.
#include "support/program.h"

// Runs a bash script at the top of the source. It prints whatever is missing.
static void assert_none_missing(const char *script) {
    write_file("check.sh", script);
    outcome result = shell("here=$PWD && cd '" CAROM_SOURCE_DIR "' && bash -e \"$here/check.sh\"");
    assert_string_equal(result.out, "");
    assert_status(result, 0);
}

static void every_key_and_named_value_is_in_the_schema_and_the_manual(void **state) {
    (void)state;
    assert_none_missing(
        "words=$(grep -v '^#include' src/scene/keys.c | grep -oP '\"\\K\\w+(?=\")')\n"
        "for word in $words; do\n"
        "  grep -qw $word schema/carom.schema.json || echo schema: $word\n"
        "  grep -qP \"\\`[^\\`]*\\b$word\\b[^\\`]*\\`\" docs/*.md || echo $word\n"
        "done");
}

static void every_command_and_option_is_in_the_manual(void **state) {
    (void)state;
    assert_none_missing(
        "commands=$(carom --help | grep -oP '^  \\K[a-z]+(?=  )')\n"
        "for command in $commands; do\n"
        "  grep -q \"^| .*carom $command\" docs/commands.md || echo $command\n"
        "  for option in $(carom $command --help | grep -oP '^  \\K--[-a-z]+'); do\n"
        "    grep -qwe $option docs/*.md || echo $command $option\n"
        "  done\n"
        "done");
}

static void the_readme_lists_each_page_once(void **state) {
    (void)state;
    assert_none_missing("grep -oP '^\\| \\[.*?]\\(\\Kdocs/\\S+\\.md' README.md | sort |\n"
                        "  diff - <(ls docs/*.md | sort)");
}

static void every_link_leads_to_a_file_and_a_heading(void **state) {
    (void)state;
    assert_none_missing(
        "for page in *.md docs/*.md; do\n"
        "  for link in $(grep -oP '(]\\(|src=\")\\K[^)\" ]+' $page); do\n"
        "    file=$(dirname $page)/${link%#*}\n"
        "    [[ $link != \\#* ]] || file=$page\n"
        "    test -e $file || echo $page: $link\n"
        "    [[ $link != *#* ]] || sed -n 's/^#\\+ //p' $file | tr 'A-Z ' a-z- | tr -d ',?`' |\n"
        "      grep -qx ${link#*#} || echo $page: $link\n"
        "  done\n"
        "done");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(every_key_and_named_value_is_in_the_schema_and_the_manual),
        folder_test(every_command_and_option_is_in_the_manual),
        folder_test(the_readme_lists_each_page_once),
        folder_test(every_link_leads_to_a_file_and_a_heading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
