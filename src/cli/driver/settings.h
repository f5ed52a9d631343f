/* settings.h: what the command line asks of mdcc. */
#ifndef CLI_DRIVER_SETTINGS_H
#define CLI_DRIVER_SETTINGS_H

#include "front/pp/pp.h"
#include "opt/monitor.h"

typedef VEC(const char *) Words;

/* How far to go. Of several, the earliest wins. */
typedef enum { GOAL_PREPROCESS, GOAL_CHECK, GOAL_ASSEMBLY, GOAL_OBJECT, GOAL_PROGRAM } Goal;

typedef enum {
    KIND_BY_SUFFIX, /* only while parsing */
    KIND_C,
    KIND_HEADER,
    KIND_PREPROCESSED,
    KIND_ASSEMBLY_WITH_MACROS,
    KIND_ASSEMBLY,
    KIND_LINKER_FILE,
    KIND_LINKER_OPTION, /* kept among the files, since its place matters */
} InputKind;

typedef struct {
    const char *text; /* "-" is standard input */
    InputKind kind;
} Input;

/* The -M family. */
typedef struct {
    bool is_wanted, replaces_output, omits_system, adds_phony_rules;
    const char *path;
    Words targets; /* already quoted for make */
} DependencySettings;

typedef struct {
    bool is_shared, is_static, is_fixed_address;
    bool has_static_libgcc;
    bool is_static_pie, is_partial; /* -static-pie, -r */
    const char *linker;             /* -fuse-ld= */
    bool omits_start_files, omits_libraries;
    Words directories;
} LinkSettings;

typedef enum { CHOICE_DEFAULT, CHOICE_NO, CHOICE_YES } Choice;

static inline bool choice_or(Choice choice, bool fallback) {
    return choice == CHOICE_DEFAULT ? fallback : choice == CHOICE_YES;
}

typedef struct {
    Goal goal;
    VEC(Input) inputs;
    const char *output;
    const char *explanation; /* the page of --explain, or null */
    bool runs, saves_temporaries;
    Words run_arguments;
    bool is_verbose, prints_help, prints_version;
    const char *question; /* the last -dump... or -print-... option */

    const char *target, *sysroot, *header_root;
    Words target_options, assembler_options;
    Words tool_directories; /* -B */
    bool uses_system_assembler;

    Words macro_directives, macro_file_directives, include_directives;
    Words preprocessor_words; /* of -Xpreprocessor */
    Words quote_directories, user_directories, system_directories, last_directories;
    bool omits_standard_includes, prints_macros;
    PpSwitches preprocessing;
    bool ignores_environment; /* CPATH and C_INCLUDE_PATH */
    DependencySettings dependencies;

    /* The choices have defaults that depend on other options or on the target. */
    Dialect dialect;
    CodeOptions code;
    Choice signed_char, strict_aliasing, gnu89_inline, trapping_math, colour;
    bool heeds_rounding, heeds_signaling_nans;
    const char *flow_protection; /* the target option for -fcf-protection, or null */
    bool has_pic_option;
    Words disabled_builtins;

    Words warning_options;
    bool silences_warnings, wants_debug_information;
    uint32_t error_limit;
    Monitor monitor; /* without a context */
    LinkSettings link;
} Settings;

/* Mistakes are reported and counted. The settings live in the context's arena. */
Settings settings_parse(Context *context, int argc, char **argv);

/* Takes one whole -f option. */
void settings_parse_feature(Context *context, Settings *settings, const char *option);

/* The arguments after the program's name, with each @file replaced by the words in it. */
Words arguments_expand(Context *context, int argc, char **argv);

/* What follows `prefix` in `text`, or null. */
static inline const char *text_after(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* Appends each part of `list` that is not empty. */
void words_add_split(Arena *arena, Words *words, const char *list, char separator);

#endif
