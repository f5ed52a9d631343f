/* options.c: define_option and define_tuning, which the command line chooses among. */
#include "md/generator.h"

enum { DEFAULT_BRANCH_COST = 1, DEFAULT_MEMORY_COST = 4 };

enum { MAX_PART_VARIABLES = 64 };

static void read_values(Generator *gen, const Sexp *values, TargetOption *option) {
    option->first_value = gen->option_values.count;
    bool has_default = false;
    for (uint32_t i = 1; i < values->count; i++) {
        if (!sexp_expect(gen->context, values, i, SEXP_STRING, "a value in quotes"))
            return;
        Text value = gen_text(gen, values->items[i]->text);
        has_default |= value == option->default_text;
        VEC_PUSH(&gen->context->arena, &gen->option_values, value);
        option->value_count++;
    }
    if (option->kind != TARGET_OPTION_STRING || !has_default)
        diag_error(gen->context, values->loc, "the option needs one of these as its default");
}

/* The default tells an integer's option from a string's. */
static void read_default(Generator *gen, const Sexp *clause, TargetOption *option) {
    if (option->kind == TARGET_OPTION_FLAG) {
        option->default_number = gen_keyword(gen, clause, 1, (const char *[]){"off", "on", NULL});
    } else if (clause->count > 1 && clause->items[1]->kind == SEXP_INT) {
        option->kind = TARGET_OPTION_INTEGER;
        option->default_number = clause->items[1]->value;
    } else if (sexp_expect(gen->context, clause, 1, SEXP_STRING, "a string or an integer")) {
        option->default_text = gen_text(gen, clause->items[1]->text);
    }
}

/* The bit of the option's number that a variable stands for. */
static uint64_t part_bit(Generator *gen, SexpVec *variables, Sexp *name) {
    for (uint32_t bit = 0; bit < variables->count; bit++)
        if (strcmp(variables->items[bit]->text, name->text) == 0)
            return (uint64_t)1 << bit;
    if (name->kind != SEXP_NAME || variables->count == MAX_PART_VARIABLES) {
        diag_error(gen->context, name->loc, "expected a C variable; an option has at most %d",
                   MAX_PART_VARIABLES);
        return 0;
    }
    buffer_printf(&gen->declarations, "#define %s (mdcc_call->options[%u].number >> %u & 1)\n",
                  name->text, gen->options.count, variables->count);
    VEC_PUSH(&gen->context->arena, variables, name);
    return (uint64_t)1 << (variables->count - 1);
}

/* (parts "cpu" ("m" HAS_M) ("all" HAS_M HAS_F) "_") */
static void read_parts(Generator *gen, const Sexp *clause, TargetOption *option) {
    SexpVec variables = {0};
    option->first_part = gen->option_parts.count;
    for (uint32_t i = 1; i < clause->count; i++) {
        const Sexp *item = clause->items[i];
        bool has_variables = item->kind == SEXP_LIST;
        const Sexp *text = sexp_expect(gen->context, has_variables ? item : clause,
                                       has_variables ? 0 : i, SEXP_STRING, "a part in quotes");
        OptionPart part = {text ? gen_text(gen, text->text) : 0, 0};
        for (uint32_t j = 1; has_variables && j < item->count; j++)
            part.bits |= part_bit(gen, &variables, item->items[j]);
        VEC_PUSH(&gen->context->arena, &gen->option_parts, part);
        option->part_count++;
    }
    if (option->kind != TARGET_OPTION_STRING || option->value_count)
        diag_error(gen->context, clause->loc, "parts are for a string with no list of values");
}

/* (when "CONDITION" (default VALUE)) */
static void read_other_default(Generator *gen, const Sexp *clause, TargetOption option) {
    const Sexp *value = sexp_find(clause, "default");
    TargetOptionKind kind = option.kind;
    if (value)
        read_default(gen, value, &option);
    if (!value || clause->count != 3 || option.kind != kind)
        diag_error(gen->context, clause->loc, "expected one (default VALUE), of the option's kind");
    VEC_PUSH(&gen->context->arena, &gen->option_defaults,
             (OptionDefault){gen->options.count, gen_condition(gen, clause->items[1]),
                             option.default_number, option.default_text});
}

/* (require "CONDITION" "MESSAGE") */
static void read_rule(Generator *gen, const Sexp *clause) {
    const Sexp *message = sexp_expect(gen->context, clause, 2, SEXP_STRING, "a message in quotes");
    if (message)
        VEC_PUSH(&gen->context->arena, &gen->option_rules,
                 (OptionRule){gen_condition(gen, clause->items[1]), gen_text(gen, message->text)});
}

static uint16_t is_on(Generator *gen, const Sexp *variable) {
    return gen_condition(
        gen, sexp_atom(&gen->context->arena, SEXP_STRING, variable->loc, variable->text));
}

static void read_dependences(Generator *gen, const Sexp *directive, const TargetOption *option) {
    for (uint32_t i = 3; i < directive->count; i++) {
        const Sexp *clause = directive->items[i];
        if (gen_is_case(gen, clause))
            read_other_default(gen, clause, *option);
        else if (sexp_is(clause, "require"))
            read_rule(gen, clause);
        else if (sexp_is(clause, "predefine"))
            gen_read_predefines(gen, clause, is_on(gen, directive->items[2]));
    }
}

/* (define_option "mul" TARGET_MUL (default on))
 * (define_option "abi=" target_abi (default "a") (values "a" "b")) */
static void read_option(Generator *gen, const Sexp *directive) {
    Context *context = gen->context;
    const Sexp *name = sexp_expect(context, directive, 1, SEXP_STRING, "a name in quotes");
    if (!name || !sexp_expect(context, directive, 2, SEXP_NAME, "the name of a C variable"))
        return;
    sexp_check_clauses(
        context, directive, 3,
        (const char *[]){"default", "values", "parts", "when", "require", "predefine", NULL});
    size_t length = strcspn(name->text, "=");
    TargetOption option = {
        .name = gen_text(gen, arena_strndup(&context->arena, name->text, length)),
        .kind = name->text[length] ? TARGET_OPTION_STRING : TARGET_OPTION_FLAG,
    };
    VEC_FOR_EACH (other, &gen->options)
        if (other->name == option.name)
            diag_error(context, name->loc, "option '%s' is defined twice", name->text);
    if (sexp_find(directive, "default"))
        read_default(gen, sexp_find(directive, "default"), &option);
    if (sexp_find(directive, "values"))
        read_values(gen, sexp_find(directive, "values"), &option);
    if (sexp_find(directive, "parts"))
        read_parts(gen, sexp_find(directive, "parts"), &option);
    read_dependences(gen, directive, &option);
    buffer_printf(&gen->declarations, "#define %s (mdcc_call->options[%u].%s)\n",
                  directive->items[2]->text, gen->options.count,
                  option.kind == TARGET_OPTION_STRING ? "text" : "number");
    VEC_PUSH(&context->arena, &gen->options, option);
}

static uint8_t read_amount(Generator *gen, const Sexp *tuning, const char *head, uint8_t least,
                           uint8_t usual) {
    const Sexp *clause = sexp_find(tuning, head);
    return clause ? (uint8_t)gen_integer(gen, clause, 1, least, MAX_TUNING_AMOUNT) : usual;
}

static bool read_switch(Generator *gen, const Sexp *tuning, const char *head, bool usual) {
    const Sexp *clause = sexp_find(tuning, head);
    return clause ? gen_keyword(gen, clause, 1, (const char *[]){"off", "on", NULL}) : usual;
}

static bool read_misaligned(Generator *gen, const Sexp *clause) {
    return clause ? gen_keyword(gen, clause, 1, (const char *[]){"slow", "fast", NULL})
                  : gen->machine.layout.allows_misaligned;
}

static void read_costs(Generator *gen, const Sexp *clause, Tuning *tuning) {
    static const char *const kinds[] = {
        "add", "multiply", "divide", "float_add", "float_multiply", "float_divide", NULL};
    sexp_check_clauses(gen->context, clause, 1, kinds);
    for (unsigned kind = COST_OF_ADD; kind < COST_KIND_COUNT; kind++)
        tuning->costs[kind] = read_amount(gen, clause, kinds[kind - COST_OF_ADD], 1, 0);
}

static Tuning tuning_from_clauses(Generator *gen, const char *name, const Sexp *directive) {
    return (Tuning){
        .name = gen_text(gen, name),
        .other_names = gen_words(gen, directive, "also"),
        .branch_cost = read_amount(gen, directive, "branch_cost", 0, DEFAULT_BRANCH_COST),
        .memory_cost = read_amount(gen, directive, "memory_cost", 1, DEFAULT_MEMORY_COST),
        .allows_misaligned = read_misaligned(gen, sexp_find(directive, "misaligned")),
        .issue_rate = read_amount(gen, directive, "issue_rate", 1, 1),
        .taken_branch_penalty = read_amount(gen, directive, "taken_branch_penalty", 0, 0),
        .lacks_interlocks = !read_switch(gen, directive, "interlocks", true),
        .schedules_early = read_switch(gen, directive, "schedule_early", false),
    };
}

static void read_tuning(Generator *gen, const Sexp *directive) {
    const Sexp *name = sexp_expect(gen->context, directive, 1, SEXP_STRING, "a name in quotes");
    if (!name)
        return;
    sexp_check_clauses(gen->context, directive, 2,
                       (const char *[]){"branch_cost", "costs", "memory_cost", "misaligned",
                                        "issue_rate", "taken_branch_penalty", "interlocks",
                                        "schedule_early", "also", NULL});
    Tuning tuning = tuning_from_clauses(gen, name->text, directive);
    if (sexp_find(directive, "costs"))
        read_costs(gen, sexp_find(directive, "costs"), &tuning);
    VEC_FOR_EACH (other, &gen->tunings)
        if (other->name == tuning.name)
            diag_error(gen->context, name->loc, "tuning '%s' is defined twice", name->text);
    VEC_PUSH(&gen->context->arena, &gen->tunings, tuning);
}

void gen_read_options(Generator *gen) {
    VEC_FOR_EACH (directive, &gen->directives) {
        if (sexp_is(*directive, "define_option"))
            read_option(gen, *directive);
        else if (sexp_is(*directive, "define_tuning"))
            read_tuning(gen, *directive);
    }
    if (gen->tunings.count == 0)
        VEC_PUSH(&gen->context->arena, &gen->tunings,
                 tuning_from_clauses(gen, "generic", &(Sexp){.kind = SEXP_LIST}));
    gen->machine.branch_cost = gen->tunings.items[0].branch_cost;
}
