/* features.c: the -f options. One that changes what a program means, or hardens it, is honoured or
 * refused; only hints and permissions are accepted without effect. */
#include "cli/driver/compile.h"
#include "opt/pipeline.h"

#include <fnmatch.h>

#define FIELD(name) offsetof(Settings, name)

typedef struct {
    const char *name;
    size_t field;
    bool is_inverse;
} Feature;

/* -fNAME sets a bool, and -fno-NAME clears it. */
static const Feature switches[] = {
    {"wrapv", FIELD(dialect.wraps), false},
    {"strict-overflow", FIELD(dialect.wraps), true},
    {"trapv", FIELD(dialect.traps_on_overflow), false},
    {"rounding-math", FIELD(heeds_rounding), false},
    {"signaling-nans", FIELD(heeds_signaling_nans), false},
    {"delete-null-pointer-checks", FIELD(code.keeps_null_checks), true},
    {"sanitize=alignment", FIELD(dialect.checks_alignment), false},
    {"ms-extensions", FIELD(dialect.embeds_named_records), false},
    {"short-enums", FIELD(dialect.has_short_enums), false},
    {"stack-clash-protection", FIELD(code.probes_stack), false},
    {"exceptions", FIELD(dialect.has_exceptions), false},
    {"common", FIELD(dialect.uses_common), false},
    {"freestanding", FIELD(dialect.is_freestanding), false},
    {"hosted", FIELD(dialect.is_freestanding), true},
    {"builtin", FIELD(dialect.no_builtins), true},
    {"inline", FIELD(code.no_inline), true},
    {"omit-frame-pointer", FIELD(code.keeps_frame_pointer), true},
    {"function-sections", FIELD(code.function_sections), false},
    {"data-sections", FIELD(code.data_sections), false},
    {"isel=munch", FIELD(code.uses_munch), false},
    {"isel=optimal", FIELD(code.uses_munch), true},
    {"delayed-branch", FIELD(code.leaves_slots_empty), true},
    {"schedule", FIELD(code.skips_scheduling), true},
    {"schedule-insns", FIELD(code.skips_early_scheduling), true},
    {"schedule-insns2", FIELD(code.skips_late_scheduling), true},
    {"verbose-asm", FIELD(code.explains_cycles), false},
    {"integrated-as", FIELD(uses_system_assembler), true},
    {"verify", FIELD(code.verifies), false},
    {"time-report", FIELD(monitor.reports_time), false},
    {0},
};

/* Likewise for a Choice. */
static const Feature choices[] = {
    {"signed-char", FIELD(signed_char), false},
    {"unsigned-char", FIELD(signed_char), true},
    {"strict-aliasing", FIELD(strict_aliasing), false},
    {"trapping-math", FIELD(trapping_math), false},
    {"gnu89-inline", FIELD(gnu89_inline), false},
    {"color-diagnostics", FIELD(colour), false},
    {"diagnostics-color", FIELD(colour), false},
    {"diagnostics-color=always", FIELD(colour), false},
    {"diagnostics-color=never", FIELD(colour), true},
    {0},
};

/* Patterns for what follows "-f", where either form only tunes or permits optimization, changes
 * how messages look, or is for C++. mdcc never contracts floating-point operations, and has no
 * excess precision. */
static const char *const hints[] = {
    /* clang-format off */
    "*-math-only", "*vectorize", "aggressive-loop-optimizations", "align-*",
    "allow-store-data-races", "associative-math", "branch-count-reg", "caller-saves",
    "conserve-stack", "crossjumping", "cse-*", "cx-limited-range", "debug-types-section",
    "defer-pop", "devirtualize*", "diagnostics-*", "dwarf2-cfi-asm", "eliminate-unused-debug-*",
    "expensive-optimizations", "fast-math", "fat-lto-objects", "float-store", "force-addr",
    "fp-contract=*", "function-cse", "gcse*", "graphite*", "guess-branch-probability", "ident",
    "if-conversion*", "inline-*", "ipa-*", "isolate-erroneous-paths-*", "ivopts", "lifetime-dse*",
    "loop-*", "lto*", "math-errno", "merge-*constants", "message-length=*", "modulo-sched*",
    "move-loop-*", "openmp-simd", "optimize-sibling-calls", "optimize-strlen", "partial-inlining",
    "peel-loops", "peephole*", "permissive", "plt", "predictive-commoning", "prefetch-loop-arrays",
    "printf-return-value", "random-seed=*", "reciprocal-math", "record-gcc-switches",
    "rename-registers", "reorder-*", "rerun-*", "rtti", "sched-*", "schedule-*",
    "semantic-interposition", "show-column", "shrink-wrap*", "signed-zeros", "split-loops",
    "split-paths", "split-wide-types", "store-merging", "strength-reduce", "strict-flex-arrays*",
    "tabstop=*", "thread-jumps", "tracer", "track-macro-expansion*", "tree-*", "unit-at-a-time",
    "unroll-*", "unsafe-math-optimizations", "unswitch-loops", "use-linker-plugin", "var-tracking*",
    "vect-cost-model*", "visibility-inlines-hidden", "web", "whole-program", "working-directory",
    NULL,
    /* clang-format on */
};

/* Patterns for whole options that ask for what mdcc does anyway. */
static const char *const defaults[] = {
    /* clang-format off */
    "-f*-charset=[uU][tT][fF]-8", "-f*unwind-tables", "-fasm", "-fdollars-in-identifiers",
    "-fexcess-precision=*", "-fextended-identifiers", "-fjump-tables",
    "-fno-non-call-exceptions", "-fno-openmp", "-fno-pack-struct", "-fno-profile-*",
    "-fno-sanitize*", "-fno-short-wchar", "-fno-split-stack", "-fno-stack-check",
    "-fno-stack-limit", "-fsigned-bitfields", "-ftoplevel-reorder",
    "-ftrivial-auto-var-init=uninitialized", "-fzero-initialized-in-bss", NULL,
    /* clang-format on */
};

static bool matches_any(const char *const *patterns, const char *text) {
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, text, 0) == 0)
            return true;
    return false;
}

static const Feature *find_feature(const Feature *table, const char *name) {
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

static bool is_listed(const char *(*name_at)(uint32_t), const char *name) {
    for (uint32_t i = 0; name_at(i); i++)
        if (strcmp(name_at(i), name) == 0)
            return true;
    return false;
}

static void request_dumps(Context *context, Settings *settings, const char *list) {
    Words names = {0};
    words_add_split(&context->arena, &names, list, ',');
    VEC_FOR_EACH (name, &names) {
        if (strcmp(*name, "all") != 0 && !is_listed(opt_pass_name, *name) &&
            !is_listed(compile_stage_name, *name))
            diag_error(context, NO_LOC, "no pass is called '%s'; --help lists them", *name);
        VEC_PUSH(&context->arena, &settings->monitor.dumped, *name);
    }
}

static void set_error_limit(Context *context, Settings *settings, const char *digits) {
    char *end;
    settings->error_limit = (uint32_t)strtoul(digits, &end, 10);
    if (end == digits || *end)
        diag_error(context, NO_LOC, "'-fmax-errors=' needs a number");
}

static bool parse_stack_protection(Settings *settings, const char *option) {
    static const char *const options[] = {[PROTECT_NONE] = "-fno-stack-protector",
                                          [PROTECT_TEXT] = "-fstack-protector",
                                          [PROTECT_ALL] = "-fstack-protector-all",
                                          [PROTECT_STRONG] = "-fstack-protector-strong",
                                          [PROTECT_EXPLICIT] = "-fstack-protector-explicit"};
    for (StackProtection level = 0; level < COUNT_OF(options); level++) {
        if (strcmp(option, options[level]) == 0) {
            settings->code.stack_protection = level;
            return true;
        }
    }
    return false;
}

static bool parse_prefix_map(Arena *arena, CodeOptions *code, const char *option) {
    const char *both = text_after(option, "-ffile-prefix-map=");
    const char *macro = both ? both : text_after(option, "-fmacro-prefix-map=");
    const char *debug = both ? both : text_after(option, "-fdebug-prefix-map=");
    if ((!macro && !debug) || !strchr(macro ? macro : debug, '='))
        return false;
    if (macro)
        VEC_PUSH(arena, &code->macro_prefixes, macro);
    if (debug)
        VEC_PUSH(arena, &code->debug_prefixes, debug);
    return true;
}

/* The options that say how symbols are bound and linked. */
static bool parse_binding(Settings *settings, const char *option) {
    const char *value;
    if ((value = text_after(option, "-fvisibility=")))
        return visibility_from_name(value, &settings->dialect.visibility);
    if ((value = text_after(option, "-fuse-ld=")))
        return *(settings->link.linker = value) != '\0';
    static const char *const models[] = {"*=global-dynamic", "*=local-dynamic", "*=initial-exec",
                                         "*=local-exec", NULL};
    if (!text_after(option, "-ftls-model=") || !matches_any(models, option))
        return false;
    settings->code.has_static_thread_data = strstr(option, "-exec");
    return true;
}

/* The target says what it takes, as an option of its own. */
static bool parse_flow_protection(Arena *arena, Settings *settings, const char *option) {
    const char *kind = text_after(option, "-fcf-protection");
    if (!kind || (*kind && *kind != '='))
        return false;
    settings->flow_protection =
        strcmp(kind, "=none") ? arena_printf(arena, "-mcf-protection%s", *kind ? kind : "=full")
                              : NULL;
    return true;
}

static bool parse_two_way(Settings *settings, const char *name, bool is_on) {
    const Feature *feature;
    if ((feature = find_feature(switches, name))) {
        *(bool *)((char *)settings + feature->field) = is_on != feature->is_inverse;
    } else if ((feature = find_feature(choices, name))) {
        bool is_chosen = is_on != feature->is_inverse;
        *(Choice *)((char *)settings + feature->field) = is_chosen ? CHOICE_YES : CHOICE_NO;
    } else if (strcasecmp(name, "pic") == 0 || strcasecmp(name, "pie") == 0) {
        PicLevel level = strcasecmp(name, "pic") == 0 ? PIC_LIBRARY : PIC_EXECUTABLE;
        settings->code.pic = is_on ? level : PIC_NONE;
        settings->has_pic_option = true;
    } else {
        return false;
    }
    return true;
}

void settings_parse_feature(Context *context, Settings *settings, const char *option) {
    const char *negated = text_after(option, "-fno-"), *name = negated ? negated : option + 2;
    const char *value;
    if (parse_two_way(settings, name, !negated) || parse_stack_protection(settings, option) ||
        parse_binding(settings, option) ||
        parse_flow_protection(&context->arena, settings, option) ||
        parse_prefix_map(&context->arena, &settings->code, option))
        return;
    if (strcmp(option, "-fno-optimize-sibling-calls") == 0) {
        VEC_PUSH(&context->arena, &settings->monitor.disabled, "tail-recursion");
        name = "tail-calls";
    }
    if (negated && is_listed(opt_pass_name, name))
        VEC_PUSH(&context->arena, &settings->monitor.disabled, name);
    else if ((value = text_after(option, "-fno-builtin-")))
        VEC_PUSH(&context->arena, &settings->disabled_builtins, value);
    else if ((value = text_after(option, "-fdump=")))
        request_dumps(context, settings, value);
    else if ((value = text_after(option, "-fmax-errors=")))
        set_error_limit(context, settings, value);
    else if (!matches_any(hints, name) && !matches_any(defaults, option))
        diag_error(context, NO_LOC, "unsupported option '%s'", option);
}
