/* options.c: the command line's -m options, checked against those that a target declares. */
#include "base/diag.h"
#include "target/plugin.h"

#include <errno.h>

/* What follows `prefix` in `text`, or null. */
static const char *after(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return text && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static void set_integer(Context *context, MdccOption *value, const char *word, const char *text) {
    char *end;
    errno = 0;
    value->number = strtoll(text, &end, 0);
    if (end == text || *end || errno)
        diag_error(context, NO_LOC, "'%s' needs an integer", word);
}

static const char *add_to_list(Context *context, const char *list, const char *item) {
    return *list ? arena_printf(&context->arena, "%s, %s", list, item) : item;
}

static void check_string(const Target *target, const TargetOption *option, const char *word,
                         const char *text) {
    Context *context = target->plugin->context;
    const char *known = "";
    for (uint32_t i = 0; i < option->value_count; i++) {
        const char *value = target_text(target, target->option_values[option->first_value + i]);
        if (strcmp(value, text) == 0)
            return;
        known = add_to_list(context, known, value);
    }
    if (option->value_count)
        diag_error(context, NO_LOC, "unknown value in '%s'; the values are: %s", word, known);
}

/* The longest of the parts that `text` starts with, or null. */
static const OptionPart *find_part(const Target *target, const OptionPart *parts, uint32_t count,
                                   const char *text) {
    const OptionPart *best = NULL;
    const char *farthest = text;
    for (const OptionPart *part = parts; part != parts + count; part++) {
        const char *rest = after(text, target_text(target, part->text));
        if (rest && rest > farthest) {
            best = part;
            farthest = rest;
        }
    }
    return best;
}

static void report_parts(const Target *target, const TargetOption *option, const char *text) {
    Context *context = target->plugin->context;
    const OptionPart *parts = &target->option_parts[option->first_part];
    const char *known = "";
    for (uint32_t i = 1; i < option->part_count; i++)
        known = add_to_list(context, known, target_text(target, parts[i].text));
    diag_error(context, NO_LOC, "unknown value in '-m%s=%s'; it is '%s' and then any of: %s",
               target_text(target, option->name), text, target_text(target, parts->text), known);
}

static int64_t read_parts(const Target *target, const TargetOption *option, const char *text) {
    const OptionPart *parts = &target->option_parts[option->first_part];
    uint64_t bits = parts->bits;
    const char *rest = after(text, target_text(target, parts->text));
    while (rest && *rest) {
        const OptionPart *part = find_part(target, parts + 1, option->part_count - 1, rest);
        rest = part ? after(rest, target_text(target, part->text)) : NULL;
        bits |= part ? part->bits : 0;
    }
    if (!rest)
        report_parts(target, option, text);
    return (int64_t)bits;
}

static void set_default(const Target *target, uint32_t index, int64_t number, Text text) {
    const TargetOption *option = &target->options[index];
    MdccOption *value = &target->plugin->options[index];
    *value = (MdccOption){number, target_text(target, text)};
    if (option->part_count)
        value->number = read_parts(target, option, value->text);
}

/* Whether `word` is this option. */
static bool try_option(const Target *target, uint32_t index, const char *word) {
    const TargetOption *option = &target->options[index];
    MdccOption *value = &target->plugin->options[index];
    const char *name = target_text(target, option->name);
    const char *rest = after(after(word, "-m"), name);
    if (option->kind == TARGET_OPTION_FLAG) {
        const char *negated_rest = after(after(word, "-mno-"), name);
        bool is_on = rest && !*rest, is_off = negated_rest && !*negated_rest;
        if (is_on || is_off)
            value->number = is_on;
        return is_on || is_off;
    }
    const char *text = after(rest, "=");
    if (!text)
        return false;
    value->text = arena_strndup(&target->plugin->context->arena, text, strlen(text));
    if (option->kind == TARGET_OPTION_INTEGER)
        set_integer(target->plugin->context, value, word, text);
    else if (option->part_count)
        value->number = read_parts(target, option, text);
    else
        check_string(target, option, word, text);
    return true;
}

bool target_lists(const Target *target, Text words, const char *word) {
    for (const char *at = target_text(target, words); *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        if (length == strlen(word) && strncmp(at, word, length) == 0)
            return true;
        at += length;
    }
    return false;
}

static void select_tuning(Target *target, const char *name) {
    Context *context = target->plugin->context;
    const char *known = "";
    for (uint32_t i = 0; i < target->tunings_count; i++) {
        const Tuning *tuning = &target->tunings[i];
        if (strcmp(target_text(target, tuning->name), name) == 0 ||
            target_lists(target, tuning->other_names, name)) {
            target->tuning = tuning;
            return;
        }
        known = add_to_list(context, known, target_text(target, tuning->name));
    }
    diag_error(context, NO_LOC, "unknown tuning '%s'; the tunings are: %s", name, known);
}

/* What every target takes, besides -mtune. */
typedef struct {
    MdccOption branch_cost; /* given if it has a text */
    bool aligns_strictly;
} Overrides;

static void set_branch_cost(Context *context, MdccOption *cost, const char *word,
                            const char *text) {
    set_integer(context, cost, word, text);
    if (cost->number < 0 || cost->number > MAX_TUNING_AMOUNT)
        diag_error(context, NO_LOC, "'%s' needs a number from 0 to %d", word, MAX_TUNING_AMOUNT);
    cost->text = text;
}

static void apply_option(Target *target, Overrides *overrides, const char *word) {
    for (uint32_t i = 0; i < target->options_count; i++) {
        if (try_option(target, i, word)) {
            target->plugin->is_given[i] = true;
            return;
        }
    }
    const char *tuning = after(word, "-mtune="), *cost = after(word, "-mbranch-cost=");
    if (tuning)
        select_tuning(target, tuning);
    else if (cost)
        set_branch_cost(target->plugin->context, &overrides->branch_cost, word, cost);
    else if (strcmp(word, "-mstrict-align") == 0 || strcmp(word, "-mno-strict-align") == 0)
        overrides->aligns_strictly = !after(word, "-mno-");
    else
        diag_error(target->plugin->context, NO_LOC, "target '%s' has no option '%s'",
                   target_text(target, target->machine->name), word);
}

static void evaluate_conditions(Target *target) {
    Plugin *plugin = target->plugin;
    bool *conditions = ARENA_ARRAY(&plugin->context->arena, bool, plugin->condition_count);
    target_run_fragment(target, CONDITIONS_FRAGMENT, conditions);
    target->conditions = conditions;
}

/* Each may depend on those before it. */
static void apply_defaults(Target *target) {
    for (uint32_t i = 0; i < target->option_defaults_count; i++) {
        const OptionDefault *entry = &target->option_defaults[i];
        bool *is_given = &target->plugin->is_given[entry->option];
        if (*is_given || !target->conditions[entry->condition])
            continue;
        *is_given = true;
        set_default(target, entry->option, entry->number, entry->text);
        evaluate_conditions(target);
    }
}

static void check_rules(const Target *target) {
    for (uint32_t i = 0; i < target->option_rules_count; i++) {
        const OptionRule *rule = &target->option_rules[i];
        if (!target->conditions[rule->condition])
            diag_error(target->plugin->context, NO_LOC, "%s", target_text(target, rule->message));
    }
}

static void change_machine(Target *target) {
    uint8_t *copy = NULL;
    for (uint32_t i = 0; i < target->machine_changes_count; i++) {
        const MachineChange *change = &target->machine_changes[i];
        if (!target->conditions[change->condition])
            continue;
        if (!copy)
            copy = arena_copy(&target->plugin->context->arena, target->machine, sizeof(Machine));
        copy[change->offset] ^= change->bits;
    }
    if (copy)
        target->machine = (const Machine *)copy;
}

/* The machine is copied only if it is to differ from the default. */
static void apply_tuning(Target *target, const Overrides *overrides) {
    const Tuning *tuning = target->tuning;
    uint8_t branch_cost =
        overrides->branch_cost.text ? (uint8_t)overrides->branch_cost.number : tuning->branch_cost;
    bool allows_misaligned = tuning->allows_misaligned && !overrides->aligns_strictly;
    if (branch_cost == target->machine->branch_cost &&
        allows_misaligned == target->machine->layout.allows_misaligned)
        return;
    Machine *machine =
        arena_copy(&target->plugin->context->arena, target->machine, sizeof *machine);
    machine->branch_cost = branch_cost;
    machine->layout.allows_misaligned = allows_misaligned;
    target->machine = machine;
}

bool target_apply_options(Target *target, const char *const *options, uint32_t option_count) {
    Plugin *plugin = target->plugin;
    uint32_t errors = diag_error_count(plugin->context);
    plugin->options = ARENA_ARRAY(&plugin->context->arena, MdccOption, target->options_count);
    plugin->is_given = ARENA_ARRAY(&plugin->context->arena, bool, target->options_count);
    for (uint32_t i = 0; i < target->options_count; i++)
        set_default(target, i, target->options[i].default_number, target->options[i].default_text);
    Overrides overrides = {0};
    for (uint32_t i = 0; i < option_count; i++)
        apply_option(target, &overrides, options[i]);
    if (diag_error_count(plugin->context) != errors)
        return false;
    evaluate_conditions(target);
    apply_defaults(target);
    check_rules(target);
    change_machine(target);
    apply_tuning(target, &overrides);
    return diag_error_count(plugin->context) == errors;
}
