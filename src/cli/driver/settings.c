/* settings.c: GCC's command line. An option that isn't known here is an error. */
#include "cli/driver/dependencies.h"

enum { DEFAULT_ERROR_LIMIT = 100, DEFAULT_GUARDED_TEXT = 8 };

typedef struct {
    Context *context;
    Arena *arena;
    Settings *settings;
    Words words;
    uint32_t next;
    InputKind language; /* from -x */
} Parser;

typedef struct {
    const char *name;
    int value;
} Keyword;

#define FIELD(name) ((int)offsetof(Settings, name))

static const Keyword *find_keyword(const Keyword *table, const char *name) {
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

static void *field(const Parser *parser, int offset) {
    return (char *)parser->settings + offset;
}

/* Each sets a bool. An option may be listed more than once. */
static const Keyword switches[] = {
    {"--run", FIELD(runs)},
    {"-v", FIELD(is_verbose)},
    {"--verbose", FIELD(is_verbose)},
    {"--help", FIELD(prints_help)},
    {"--version", FIELD(prints_version)},
    {"-w", FIELD(silences_warnings)},
    {"-nostdinc", FIELD(omits_standard_includes)},
    {"-P", FIELD(preprocessing.omits_line_markers)},
    {"-C", FIELD(preprocessing.keeps_comments)},
    {"-CC", FIELD(preprocessing.keeps_comments)},
    {"-dD", FIELD(preprocessing.keeps_definitions)},
    {"-H", FIELD(preprocessing.lists_headers)},
    {"-MG", FIELD(preprocessing.expects_missing_headers)},
    {"-undef", FIELD(preprocessing.omits_own_macros)},
    {"-trigraphs", FIELD(preprocessing.has_trigraphs)},
    {"-save-temps", FIELD(saves_temporaries)},
    {"-save-temps=obj", FIELD(saves_temporaries)},
    {"-dM", FIELD(prints_macros)},
    {"-M", FIELD(dependencies.replaces_output)},
    {"-MM", FIELD(dependencies.replaces_output)},
    {"-MM", FIELD(dependencies.omits_system)},
    {"-MD", FIELD(dependencies.is_wanted)},
    {"-MMD", FIELD(dependencies.is_wanted)},
    {"-MMD", FIELD(dependencies.omits_system)},
    {"-MP", FIELD(dependencies.adds_phony_rules)},
    {"-shared", FIELD(link.is_shared)},
    {"--shared", FIELD(link.is_shared)},
    {"-static", FIELD(link.is_static)},
    {"--static", FIELD(link.is_static)},
    {"-static-pie", FIELD(link.is_static)},
    {"-static-pie", FIELD(link.is_static_pie)},
    {"-static-libgcc", FIELD(link.has_static_libgcc)},
    {"-r", FIELD(link.is_partial)},
    {"-r", FIELD(link.omits_start_files)},
    {"-r", FIELD(link.omits_libraries)},
    {"-nostartfiles", FIELD(link.omits_start_files)},
    {"-nodefaultlibs", FIELD(link.omits_libraries)},
    {"-nostdlib", FIELD(link.omits_start_files)},
    {"-nostdlib", FIELD(link.omits_libraries)},
    {0},
};

static const Keyword goals[] = {
    {"-E", GOAL_PREPROCESS},
    {"-fsyntax-only", GOAL_CHECK},
    {"-S", GOAL_ASSEMBLY},
    {"-c", GOAL_OBJECT},
    {0},
};

static const Keyword levels[] = {
    {"", 1}, {"0", 0}, {"1", 1}, {"g", 1}, {"2", 2}, {"3", 2}, {"s", 2}, {"z", 2}, {"fast", 2}, {0},
};

/* What follows "c", "gnu" or "iso9899:". */
static const Keyword standards[] = {
    {"89", STD_C89},
    {"90", STD_C89},
    {"1990", STD_C89},
    {"199409", STD_C89},
    {"99", STD_C99},
    {"9x", STD_C99},
    {"1999", STD_C99},
    {"11", STD_C11},
    {"1x", STD_C11},
    {"2011", STD_C11},
    {"17", STD_C17},
    {"18", STD_C17},
    {"2017", STD_C17},
    {"2018", STD_C17},
    {"2x", STD_C23},
    {"23", STD_C23},
    {0},
};

static const Keyword languages[] = {
    {"none", KIND_BY_SUFFIX},
    {"c", KIND_C},
    {"c-header", KIND_HEADER},
    {"cpp-output", KIND_PREPROCESSED},
    {"assembler", KIND_ASSEMBLY},
    {"assembler-with-cpp", KIND_ASSEMBLY_WITH_MACROS},
    {0},
};

static const Keyword suffixes[] = {
    {".c", KIND_C},
    {".h", KIND_HEADER},
    {".i", KIND_PREPROCESSED},
    {".s", KIND_ASSEMBLY},
    {".S", KIND_ASSEMBLY_WITH_MACROS},
    {".sx", KIND_ASSEMBLY_WITH_MACROS},
    {0},
};

static const Keyword cplusplus_suffixes[] = {{".cc", 0}, {".cpp", 0}, {".cxx", 0}, {".C", 0}, {0}};

static void add_file(Parser *parser, const char *path) {
    InputKind kind = parser->language;
    const char *dot = strrchr(path, '.');
    if (kind == KIND_BY_SUFFIX && strcmp(path, "-") == 0) {
        kind = KIND_C;
    } else if (kind == KIND_BY_SUFFIX) {
        const Keyword *suffix = dot ? find_keyword(suffixes, dot) : NULL;
        kind = suffix ? (InputKind)suffix->value : KIND_LINKER_FILE;
        if (dot && find_keyword(cplusplus_suffixes, dot))
            diag_error(parser->context, NO_LOC, "'%s' is C++, and mdcc compiles only C", path);
    }
    VEC_PUSH(parser->arena, &parser->settings->inputs, (Input){path, kind});
}

static void add_linker_option(Parser *parser, const char *option) {
    VEC_PUSH(parser->arena, &parser->settings->inputs, (Input){option, KIND_LINKER_OPTION});
}

static void add_linker_options(Parser *parser, const char *list) {
    Words options = {0};
    words_add_split(parser->arena, &options, list, ',');
    VEC_FOR_EACH (option, &options)
        add_linker_option(parser, *option);
}

static void add_library(Parser *parser, const char *name) {
    add_linker_option(parser, arena_printf(parser->arena, "-l%s", name));
}

static void add_undefined_symbol(Parser *parser, const char *name) {
    add_linker_option(parser, arena_printf(parser->arena, "--undefined=%s", name));
}

static void add_linker_script(Parser *parser, const char *path) {
    add_linker_option(parser, arena_printf(parser->arena, "--script=%s", path));
}

static void set_entry(Parser *parser, const char *name) {
    add_linker_option(parser, arena_printf(parser->arena, "--entry=%s", name));
}

static void add_linker_keyword(Parser *parser, const char *keyword) {
    add_linker_option(parser, "-z");
    add_linker_option(parser, keyword);
}

static void add_assembler_options(Parser *parser, const char *list) {
    words_add_split(parser->arena, &parser->settings->assembler_options, list, ',');
}

/* The blank line keeps a final backslash from splicing the next directive on. */
static void define_macro(Parser *parser, const char *definition) {
    int name_length = (int)strcspn(definition, "=\n");
    const char *value = definition[name_length] == '=' ? definition + name_length + 1 : "1";
    VEC_PUSH(parser->arena, &parser->settings->macro_directives,
             arena_printf(parser->arena, "#define %.*s %.*s\n\n", name_length, definition,
                          (int)strcspn(value, "\n"), value));
}

static void undefine_macro(Parser *parser, const char *name) {
    VEC_PUSH(parser->arena, &parser->settings->macro_directives,
             arena_printf(parser->arena, "#undef %s\n", name));
}

static void include_file(Parser *parser, const char *path) {
    VEC_PUSH(parser->arena, &parser->settings->include_directives,
             arena_printf(parser->arena, "#include \"%s\"\n", path));
}

static void include_macros(Parser *parser, const char *path) {
    VEC_PUSH(parser->arena, &parser->settings->macro_file_directives,
             arena_printf(parser->arena, "#" INCLUDE_MACROS_DIRECTIVE " \"%s\"\n##\n", path));
}

static void add_quoted_make_target(Parser *parser, const char *name) {
    VEC_PUSH(parser->arena, &parser->settings->dependencies.targets,
             quote_for_make(parser->arena, name));
}

static void set_language(Parser *parser, const char *name) {
    const Keyword *language = find_keyword(languages, name);
    if (language)
        parser->language = (InputKind)language->value;
    else
        diag_error(parser->context, NO_LOC, "unknown language '%s' after '-x'", name);
}

static void set_standard(Parser *parser, const char *name) {
    const char *gnu = text_after(name, "gnu"), *iso = text_after(name, "iso9899:");
    const char *year = gnu ? gnu : iso ? iso : text_after(name, "c");
    const Keyword *standard = year ? find_keyword(standards, year) : NULL;
    if (!standard) {
        diag_error(parser->context, NO_LOC, "unknown standard in '-std=%s'", name);
        return;
    }
    parser->settings->dialect.standard = (Standard)standard->value;
    parser->settings->dialect.is_gnu = gnu != NULL;
}

static void set_level(Parser *parser, const char *name) {
    const Keyword *level = find_keyword(levels, name);
    if (!level && name[strspn(name, "0123456789")])
        diag_error(parser->context, NO_LOC, "unknown optimization level '-O%s'", name);
    parser->settings->code.level = (uint8_t)(level ? level->value : 2);
    parser->settings->code.for_size = *name == 's' || *name == 'z';
}

/* Options such as -gz and -gno-column-info only say how, and are hints. */
static void set_debug_level(Parser *parser, const char *level) {
    const char *digits = text_after(level, "gdb") ? level + strlen("gdb") : level;
    if (!digits[strspn(digits, "0123")] || text_after(level, "dwarf") || text_after(level, "line-"))
        parser->settings->wants_debug_information = strcmp(digits, "0") != 0;
}

static void add_target_option(Parser *parser, const char *name) {
    VEC_PUSH(parser->arena, &parser->settings->target_options, name - strlen("-m"));
}

static void set_feature(Parser *parser, const char *name) {
    settings_parse_feature(parser->context, parser->settings, name - strlen("-f"));
}

/* GCC's parameters tune its optimizer, but for the one that says which arrays to guard. */
static void set_parameter(Parser *parser, const char *setting) {
    const char *size = text_after(setting + (*setting == '='), "ssp-buffer-size=");
    if (size)
        parser->settings->dialect.least_guarded_text = (uint32_t)strtoul(size, NULL, 10);
}

static void parse_words(Parser *parser);

static void parse_apart(const Parser *parser, Words words) {
    parse_words(
        &(Parser){parser->context, parser->arena, parser->settings, words, 0, parser->language});
}

/* With no separate preprocessor, its options are ours. Only there does -MD take a file. */
static void add_preprocessor_options(Parser *parser, const char *list) {
    Words given = {0}, words = {0};
    words_add_split(parser->arena, &given, list, ',');
    VEC_FOR_EACH (word, &given) {
        VEC_PUSH(parser->arena, &words, *word);
        if (strcmp(*word, "-MD") == 0 || strcmp(*word, "-MMD") == 0)
            VEC_PUSH(parser->arena, &words, "-MF");
    }
    parse_apart(parser, words);
}

typedef enum { VALUE_JOINED, VALUE_JOINED_OR_NEXT } ValuePlace;
typedef enum { STORE_NOTHING, STORE_LAST, STORE_ALL } Storage;

/* An option with a value, which goes to `take` or else into a field. The first match counts. */
static const struct {
    const char *prefix;
    ValuePlace place;
    void (*take)(Parser *parser, const char *value);
    Storage storage;
    int field;
} valued_options[] = {
#define CALLS(function) function, STORE_NOTHING, 0
#define SETS(name) NULL, STORE_LAST, FIELD(name)
#define JOINS(name) NULL, STORE_ALL, FIELD(name)
    {"-o", VALUE_JOINED_OR_NEXT, SETS(output)},
    {"--explain=", VALUE_JOINED, SETS(explanation)},
    {"--target=", VALUE_JOINED, SETS(target)},
    {"--target", VALUE_JOINED_OR_NEXT, SETS(target)},
    {"--sysroot=", VALUE_JOINED, SETS(sysroot)},
    {"--sysroot", VALUE_JOINED_OR_NEXT, SETS(sysroot)},
    {"--param", VALUE_JOINED_OR_NEXT, CALLS(set_parameter)},
    {"-I", VALUE_JOINED_OR_NEXT, JOINS(user_directories)},
    {"-iquote", VALUE_JOINED_OR_NEXT, JOINS(quote_directories)},
    {"-isystem", VALUE_JOINED_OR_NEXT, JOINS(system_directories)},
    {"-idirafter", VALUE_JOINED_OR_NEXT, JOINS(last_directories)},
    {"-include", VALUE_JOINED_OR_NEXT, CALLS(include_file)},
    {"--include=", VALUE_JOINED, CALLS(include_file)},
    {"--include", VALUE_JOINED_OR_NEXT, CALLS(include_file)},
    {"-imacros", VALUE_JOINED_OR_NEXT, CALLS(include_macros)},
    {"-isysroot", VALUE_JOINED_OR_NEXT, SETS(header_root)},
    {"-B", VALUE_JOINED_OR_NEXT, JOINS(tool_directories)},
    {"-D", VALUE_JOINED_OR_NEXT, CALLS(define_macro)},
    {"-U", VALUE_JOINED_OR_NEXT, CALLS(undefine_macro)},
    {"-MF", VALUE_JOINED_OR_NEXT, SETS(dependencies.path)},
    {"-MT", VALUE_JOINED_OR_NEXT, JOINS(dependencies.targets)},
    {"-MQ", VALUE_JOINED_OR_NEXT, CALLS(add_quoted_make_target)},
    {"-x", VALUE_JOINED_OR_NEXT, CALLS(set_language)},
    {"-L", VALUE_JOINED_OR_NEXT, JOINS(link.directories)},
    {"-l", VALUE_JOINED_OR_NEXT, CALLS(add_library)},
    {"-u", VALUE_JOINED_OR_NEXT, CALLS(add_undefined_symbol)},
    {"-T", VALUE_JOINED_OR_NEXT, CALLS(add_linker_script)},
    {"--entry=", VALUE_JOINED, CALLS(set_entry)},
    {"-z", VALUE_JOINED_OR_NEXT, CALLS(add_linker_keyword)},
    {"-Xlinker", VALUE_JOINED_OR_NEXT, CALLS(add_linker_option)},
    {"-Xpreprocessor", VALUE_JOINED_OR_NEXT, JOINS(preprocessor_words)},
    {"-Xassembler", VALUE_JOINED_OR_NEXT, JOINS(assembler_options)},
    {"-Wl,", VALUE_JOINED, CALLS(add_linker_options)},
    {"-Wa,", VALUE_JOINED, CALLS(add_assembler_options)},
    {"-Wp,", VALUE_JOINED, CALLS(add_preprocessor_options)},
    {"-W", VALUE_JOINED, JOINS(warning_options)},
    {"-std=", VALUE_JOINED, CALLS(set_standard)},
    {"--std=", VALUE_JOINED, CALLS(set_standard)},
    {"-O", VALUE_JOINED, CALLS(set_level)},
    {"-g", VALUE_JOINED, CALLS(set_debug_level)},
    {"-m", VALUE_JOINED, CALLS(add_target_option)},
    {"-f", VALUE_JOINED, CALLS(set_feature)},
};

static bool parse_valued_option(Parser *parser, const char *word) {
    size_t i = 0;
    const char *value;
    while (!(value = text_after(word, valued_options[i].prefix)))
        if (++i == COUNT_OF(valued_options))
            return false;
    if (!*value && valued_options[i].place == VALUE_JOINED_OR_NEXT) {
        if (parser->next == parser->words.count)
            diag_fatal(parser->context, NO_LOC, "'%s' needs a value after it", word);
        value = parser->words.items[parser->next++];
    }
    void *destination = field(parser, valued_options[i].field);
    switch (valued_options[i].storage) {
    case STORE_NOTHING: valued_options[i].take(parser, value); break;
    case STORE_LAST: *(const char **)destination = value; break;
    case STORE_ALL: VEC_PUSH(parser->arena, (Words *)destination, value); break;
    }
    return true;
}

static bool parse_switch(Parser *parser, const char *word) {
    const Keyword *goal = find_keyword(goals, word);
    if (goal && (Goal)goal->value < parser->settings->goal)
        parser->settings->goal = (Goal)goal->value;
    const Keyword *first = find_keyword(switches, word);
    for (const Keyword *match = first; match; match = find_keyword(match + 1, word))
        *(bool *)field(parser, match->value) = true;
    return goal || first;
}

/* The options that stand for others, or for nothing. */
static bool parse_shorthand(Parser *parser, const char *word) {
    static const Keyword linker_options[] = {{"-s", 0}, {"-rdynamic", 0}, {0}};
    static const Keyword needless[] = {{"-pipe", 0},
                                       {"-pedantic", 0},
                                       {"--pedantic", 0},
                                       {"-pedantic-errors", 0},

                                       {"-shared-libgcc", 0},
                                       {"-static-libstdc++", 0},
                                       {"-no-canonical-prefixes", 0},
                                       {0}};
    if (strcmp(word, "-ansi") == 0) {
        set_standard(parser, "c89");
    } else if (strcmp(word, "-pthread") == 0) {
        define_macro(parser, "_REENTRANT");
        add_library(parser, "pthread");
    } else if (strcmp(word, "-pie") == 0 || strcmp(word, "-no-pie") == 0) {
        parser->settings->link.is_fixed_address = word[1] == 'n';
    } else if (strcmp(word, "-e") == 0 && parser->next < parser->words.count) {
        set_entry(parser, parser->words.items[parser->next++]);
    } else if (text_after(word, "-dump") || text_after(word + (word[1] == '-'), "-print-")) {
        parser->settings->question = word + (word[1] == '-');
    } else if (find_keyword(linker_options, word)) {
        add_linker_option(parser, word[1] == 's' ? "--strip-all" : "--export-dynamic");
    } else {
        return find_keyword(needless, word);
    }
    return true;
}

static void parse_words(Parser *parser) {
    while (parser->next < parser->words.count) {
        const char *word = parser->words.items[parser->next++];
        if (strcmp(word, "--") == 0)
            break;
        if (word[0] != '-' || word[1] == '\0')
            add_file(parser, word);
        else if (!parse_switch(parser, word) && !parse_shorthand(parser, word) &&
                 !parse_valued_option(parser, word))
            diag_error(parser->context, NO_LOC, "unknown option '%s'", word);
    }
    while (parser->next < parser->words.count)
        VEC_PUSH(parser->arena, &parser->settings->run_arguments,
                 parser->words.items[parser->next++]);
}

static void apply_defaults(Arena *arena, Settings *settings) {
    Dialect *dialect = &settings->dialect;
    dialect->strict_aliasing = choice_or(settings->strict_aliasing, settings->code.level >= 2);
    dialect->gnu89_inline = choice_or(settings->gnu89_inline, dialect->standard == STD_C89);
    dialect->has_strict_floats = settings->heeds_rounding || settings->heeds_signaling_nans ||
                                 settings->trapping_math == CHOICE_YES;
    settings->code.ignores_float_flags = settings->trapping_math == CHOICE_NO;
    if (settings->flow_protection)
        VEC_PUSH(arena, &settings->target_options, settings->flow_protection);
    dialect->no_builtins |= dialect->is_freestanding;
    VEC_PUSH(arena, &settings->disabled_builtins, NULL);
    dialect->disabled_builtins = settings->disabled_builtins.items;
    if (settings->dependencies.replaces_output) {
        settings->dependencies.is_wanted = true;
        settings->goal = GOAL_PREPROCESS;
    }
    if (!settings->header_root)
        settings->header_root = settings->sysroot;
}

Settings settings_parse(Context *context, int argc, char **argv) {
    Settings settings = {.goal = GOAL_PROGRAM,
                         .target = MDCC_HOST_TARGET,
                         .sysroot = "",
                         .dialect = {.standard = STD_C17,
                                     .is_gnu = true,
                                     .least_guarded_text = DEFAULT_GUARDED_TEXT},
                         .error_limit = DEFAULT_ERROR_LIMIT};
    Parser parser = {.context = context,
                     .arena = &context->arena,
                     .settings = &settings,
                     .words = arguments_expand(context, argc, argv)};
    parse_words(&parser);
    parse_apart(&parser, settings.preprocessor_words);
    apply_defaults(&context->arena, &settings);
    return settings;
}
