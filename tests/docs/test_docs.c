// Runs what the README and the pages in docs/ show, against an installed copy of the library.
// - A fenced block whose first line is a comment holding only a file name is that file.
// - Each `sh` block runs in a folder of its own that holds the page's files, and must succeed.
// - An `output` block is what the `sh` block before it prints.
// The pages in release-1.0.0/ hold the blocks of that release's manual, its names and its results,
// which must keep working. Those that today's manual still shows, with the same files, are not run
// twice. An argument such as docs/c-api.md picks the pages.
#include "support/file_tests.h"
#include "support/program.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MANUAL "{README.md,docs/*.md}"

typedef struct block {
    char language[16];
    char text[16384];
} block;

// Reads the next fenced block, less the fence's indentation, and moves `page` past it.
static bool next_block(const char **page, block *found) {
    size_t size = 0;
    size_t indent = 0;
    bool open = false;
    while (**page) {
        const char *line = *page;
        size_t length = strcspn(line, "\n");
        size_t spaces = strspn(line, " ");
        *page += length + (line[length] != '\0');
        if (strncmp(line + spaces, "```", 3) == 0) {
            if (open) {
                return true;
            }
            open = true;
            indent = spaces;
            found->text[0] = '\0';
            snprintf(found->language, sizeof found->language, "%.*s", (int)(length - spaces - 3),
                     line + spaces + 3);
        } else if (open) {
            size_t skip = spaces < indent ? spaces : indent;
            assert_true(size + length + 2 < sizeof found->text);
            size += sprintf(found->text + size, "%.*s\n", (int)(length - skip), line + skip);
        }
    }
    assert_false(open);
    return false;
}

static bool is_file(const block *code, char name[64]) {
    char end;
    return sscanf(code->text, "%*[#/] %63[A-Za-z0-9._-]%c", name, &end) == 2 && end == '\n' &&
           strchr(name, '.');
}

static void save_if_named(const block *code) {
    char name[64];
    if (is_file(code, name)) {
        char path[80];
        snprintf(path, sizeof path, "files/%s", name);
        write_file(path, code->text);
    }
}

static bool is_in_manual(const block *code) {
    static block other;
    glob_t pages;
    assert_int_equal(glob(CAROM_SOURCE_DIR "/" MANUAL, GLOB_BRACE, NULL, &pages), 0);
    bool is_found = false;
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        const char *rest = read_file(pages.gl_pathv[i], NULL);
        while (!is_found && next_block(&rest, &other)) {
            is_found = strcmp(other.text, code->text) == 0;
        }
    }
    globfree(&pages);
    return is_found;
}

// Whether a command, or a file of its page, is no longer in the manual as it was.
static bool is_outdated(const block *command, const char *page) {
    static block code;
    char name[64];
    bool is_gone = !is_in_manual(command);
    while (!is_gone && next_block(&page, &code)) {
        // Programs read files that no command names, so any change counts for them.
        is_gone = is_file(&code, name) &&
                  (strstr(command->text, name) || strstr(command->text, "cc ") ||
                   strstr(command->text, "cmake ")) &&
                  !is_in_manual(&code);
    }
    return is_gone;
}

static outcome run_block(const block *code) {
    write_file("block.sh", code->text);
    outcome result = shell("rm -rf work && cp -r files work && cd work && "
                           "bash -e -o pipefail ../block.sh");
    if (result.status != 0) {
        print_error("This block failed:\n%s", code->text);
    }
    assert_status(result, 0);
    return result;
}

// The examples are held to the project's warnings, and to its sanitizers when those are on.
static void use_strict_compilers(void) {
#define STRICT " -Wall -Wextra -Werror " CAROM_EXAMPLE_FLAGS " \"$@\"\n"
    mock_program("cc", "exec " CAROM_C_COMPILER " -Wpedantic" STRICT);
    mock_program("c++", "exec g++" STRICT);
}

static void check_page(const char *path) {
    static block code;
    const char *page = read_file(path, NULL);
    use_strict_compilers();
    assert_status(shell("mkdir files"), 0);
    // A file may be shown after its command. Shown again, it changes from there on.
    for (const char *rest = page; next_block(&rest, &code);) {
        save_if_named(&code);
    }
    const char *printed = "(no command comes before this output)";
    for (const char *rest = page; next_block(&rest, &code);) {
        save_if_named(&code);
        if (strcmp(code.language, "sh") == 0) {
            bool is_due = !strstr(path, "/release-1.0.0/") || is_outdated(&code, page);
            printed = is_due ? run_block(&code).out : NULL;
        } else if (strcmp(code.language, "output") == 0 && printed) {
            assert_string_equal(printed, code.text);
        }
    }
}

int main(int argc, char **argv) {
    setenv("PKG_CONFIG_PATH", CAROM_INSTALLED_LIBDIR "/pkgconfig", 1);
    setenv("LD_LIBRARY_PATH", CAROM_INSTALLED_LIBDIR, 1);
    setenv("CMAKE_PREFIX_PATH", CAROM_INSTALLED, 1);
    return run_file_tests(argc > 1 ? argv[1] : "{" MANUAL ",tests/docs/release-1.0.0/*.md}",
                          check_page);
}
