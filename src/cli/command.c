#include "command.h"

#include <stdarg.h>
#include <string.h>

bool complain(carom_error *error, carom_status status, const char *format, ...) {
    char message[sizeof error->message]; // an argument may be the old message
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error->status = status;
    memcpy(error->message, message, strlen(message) + 1);
    return false;
}

bool lack_memory(carom_error *error) {
    return complain(error, CAROM_FAILED, "out of memory");
}

bool apply_settings(const request *asked, carom_draft *draft, carom_error *error) {
    for (size_t i = 0; i < asked->setting_count; i++) {
        if (!carom_draft_set(draft, asked->settings[i].key, asked->settings[i].yaml, error)) {
            return false;
        }
    }
    return true;
}

carom_draft *load_draft(const request *asked, const char *name, carom_error *error) {
    carom_draft *draft = carom_draft_load(name, error);
    if (draft && !apply_settings(asked, draft, error)) {
        carom_draft_destroy(draft);
        return NULL;
    }
    return draft;
}

int choose_name(const char *typed, const char *const *names, const char *takes,
                carom_error *error) {
    for (int i = 0; names[i]; i++) {
        if (!typed || strcasecmp(typed, names[i]) == 0) {
            return i;
        }
    }
    complain(error, CAROM_BAD_INPUT, "%s, not '%s'", takes, typed);
    return -1;
}

bool sets_key(const request *asked, const char *key) {
    for (size_t i = 0; i < asked->setting_count; i++) {
        if (strcasecmp(asked->settings[i].key, key) == 0) {
            return true;
        }
    }
    return false;
}
