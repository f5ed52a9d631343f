/* arguments.c: binutils' command line. A long option takes one dash or two, and its value follows
 * an equals sign or is the next word; that of a letter is joined to it or is the next word. */
#include "base/diag.h"
#include "bin/link.h"

#include <stddef.h>

typedef enum {
    ACTION_SET,
    ACTION_CLEAR,
    ACTION_NONE, /* these take a value: */
    ACTION_TEXT,
    ACTION_LIST,
    ACTION_START,
    ACTION_LIBRARY,
    ACTION_SKIP
} Action;

typedef struct {
    const char *name;
    Action action;
    size_t field;
} Option;

#define FIELD(name) offsetof(LinkRequest, name)

/* Letters come last, so that they don't take a long option for their value. A name that is listed
 * twice does both things. */
static const Option options[] = {
    {"output", ACTION_TEXT, FIELD(output)},
    {"entry", ACTION_TEXT, FIELD(entry)},
    {"target", ACTION_TEXT, FIELD(target_name)},
    {"Map", ACTION_TEXT, FIELD(map_path)},
    {"script", ACTION_LIST, FIELD(scripts)},
    {"library-path", ACTION_LIST, FIELD(library_directories)},
    {"library", ACTION_LIBRARY, 0},
    {"undefined", ACTION_LIST, FIELD(required)},
    {"defsym", ACTION_LIST, FIELD(definitions)},
    {"wrap", ACTION_LIST, FIELD(wrapped)},
    {"section-start", ACTION_LIST, FIELD(section_starts)},
    {"Ttext", ACTION_START, 0},
    {"Tdata", ACTION_START, 0},
    {"Tbss", ACTION_START, 0},
    {"gc-sections", ACTION_SET, FIELD(drops_all_unused)},
    {"gc-sections", ACTION_CLEAR, FIELD(keeps_unused)},
    {"no-gc-sections", ACTION_SET, FIELD(keeps_unused)},
    {"whole-archive", ACTION_SET, FIELD(in_whole_archive)},
    {"no-whole-archive", ACTION_CLEAR, FIELD(in_whole_archive)},
    {"strip-all", ACTION_SET, FIELD(strips_symbols)},
    {"strip-debug", ACTION_SET, FIELD(strips_debug)},
    {"print-gc-sections", ACTION_SET, FIELD(prints_removed)},
    {"print-memory-usage", ACTION_SET, FIELD(prints_usage)},
    {"verbose", ACTION_SET, FIELD(prints_script)},
    {"start-group", ACTION_NONE, 0},
    {"end-group", ACTION_NONE, 0},
    {"static", ACTION_NONE, 0},
    {"Bstatic", ACTION_NONE, 0},
    {"nostdlib", ACTION_NONE, 0},
    {"no-pie", ACTION_NONE, 0},
    {"relax", ACTION_CLEAR, FIELD(keeps_long_calls)},
    {"no-relax", ACTION_SET, FIELD(keeps_long_calls)},
    {"as-needed", ACTION_NONE, 0},
    {"no-as-needed", ACTION_NONE, 0},
    {"no-undefined", ACTION_NONE, 0},
    {"no-warn-rwx-segments", ACTION_NONE, 0},
    {"plugin", ACTION_SKIP, 0},
    {"plugin-opt", ACTION_SKIP, 0},
    {"sysroot", ACTION_SKIP, 0},
    {"o", ACTION_TEXT, FIELD(output)},
    {"e", ACTION_TEXT, FIELD(entry)},
    {"T", ACTION_LIST, FIELD(scripts)},
    {"L", ACTION_LIST, FIELD(library_directories)},
    {"l", ACTION_LIBRARY, 0},
    {"u", ACTION_LIST, FIELD(required)},
    {"s", ACTION_SET, FIELD(strips_symbols)},
    {"S", ACTION_SET, FIELD(strips_debug)},
    {"(", ACTION_NONE, 0},
    {")", ACTION_NONE, 0},
    {"X", ACTION_NONE, 0},
    {"z", ACTION_SKIP, 0},
    {"O", ACTION_SKIP, 0},
};

/* What follows the option's name in `word`, or null if it is another option. */
static const char *after_name(const Option *option, const char *word) {
    size_t length = strlen(option->name);
    word += length > 1 && word[1] == '-' ? 2 : 1;
    if (strncmp(word, option->name, length) != 0)
        return NULL;
    bool may_go_on = option->action >= ACTION_TEXT && (length == 1 || word[length] == '=');
    return !word[length] || may_go_on ? word + length : NULL;
}

static void apply(Arena *arena, LinkRequest *request, const Option *option, const char *value) {
    void *field = (char *)request + option->field;
    switch (option->action) {
    case ACTION_SET:
    case ACTION_CLEAR: *(bool *)field = option->action == ACTION_SET; break;
    case ACTION_TEXT: *(const char **)field = value; break;
    case ACTION_LIST: VEC_PUSH(arena, (LinkWords *)field, value); break;
    case ACTION_START:
        VEC_PUSH(arena, &request->section_starts,
                 arena_printf(arena, ".%s=%s", option->name + 1, value));
        break;
    case ACTION_LIBRARY:
        VEC_PUSH(arena, &request->inputs,
                 (LinkInput){.library = value, .is_whole_archive = request->in_whole_archive});
        break;
    case ACTION_NONE:
    case ACTION_SKIP: break;
    }
}

/* Gives the number of words that it took. */
static uint32_t read_option(Context *context, LinkRequest *request, const char *word,
                            const char *next) {
    bool is_known = false;
    for (const Option *option = options; option < options + COUNT_OF(options); option++) {
        const char *rest = after_name(option, word);
        if (rest && option->action < ACTION_TEXT) {
            apply(&context->arena, request, option, NULL);
            is_known = true;
        } else if (rest && !is_known) {
            if (*rest || next)
                apply(&context->arena, request, option,
                      *rest ? rest + (option->name[1] != 0) : next);
            else
                diag_error(context, NO_LOC, "'%s' needs a value", word);
            return *rest ? 1 : 2;
        }
    }
    if (!is_known)
        diag_error(context, NO_LOC, "unknown linker option '%s'", word);
    return 1;
}

/* -m names one of binutils' emulations, which the objects make needless, or a target's option. */
bool link_read_arguments(Context *context, LinkRequest *request, const char *const *words,
                         uint32_t count) {
    uint32_t errors = diag_error_count(context);
    for (uint32_t i = 0; i < count;) {
        const char *word = words[i++];
        if (*word != '-')
            VEC_PUSH(&context->arena, &request->inputs,
                     (LinkInput){.path = word, .is_whole_archive = request->in_whole_archive});
        else if (strcmp(word, "-M") == 0 || strcmp(word, "--print-map") == 0)
            request->map_path = "-";
        else if (strcmp(word, "-m") == 0 || strncmp(word, "-melf", strlen("-melf")) == 0)
            i += !word[2];
        else if (word[1] == 'm')
            VEC_PUSH(&context->arena, &request->target_options, word);
        else
            i += read_option(context, request, word, i < count ? words[i] : NULL) - 1;
    }
    return diag_error_count(context) == errors;
}
