/* flags.c: derives which compare and which test of its flags make up each comparison.
 *
 * Each function of the flags that an instruction tests is a nonterminal, and a compare is a rule
 * for it wherever the two together agree with a comparison. That is decided by running the formulas
 * on the values at the edges of the mode, where signs, carries and overflows change. */
#include "md/grammar/builder.h"
#include "rtl/eval.h"

bool flags_is_flag(const GrammarBuilder *builder, const Rtx *x) {
    const Generator *gen = builder->gen;
    return x->op == OP_REG && gen->banks.items[gen->registers.items[x->id].bank].mode == MODE_I1 &&
           gen->registers.items[x->id].number < MAX_FLAG_REGISTERS;
}

unsigned flags_bit(const GrammarBuilder *builder, const Rtx *flag) {
    return 1U << builder->gen->registers.items[flag->id].number;
}

bool meaning_evaluate(const GrammarBuilder *builder, const Rtx *x, const State *state,
                      Bits *value) {
    if (x->op == OP_CONST || x->op == OP_OPERAND) {
        *value = (x->op == OP_CONST ? (Bits)x->value : state->operands[x->id]) & bits_mask(x->mode);
        return true;
    }
    if (flags_is_flag(builder, x)) {
        *value = (state->flags & flags_bit(builder, x)) != 0;
        return true;
    }
    Bits operands[3];
    if (!op_is(x->op, OPF_PURE) || op_info[x->op].arity < 1)
        return false;
    for (unsigned i = 0; i < x->count; i++)
        if (!meaning_evaluate(builder, x->kids[i], state, &operands[i]))
            return false;
    return eval_op(x->op, x->mode == MODE_VOID ? MODE_I1 : x->mode, x->kids[0]->mode, operands,
                   value);
}

bool flags_hold(const GrammarBuilder *builder, const Rtx *formula, unsigned flags) {
    Bits value = 0;
    return meaning_evaluate(builder, formula, &(State){.flags = flags}, &value) && value != 0;
}

unsigned flags_read(const GrammarBuilder *builder, const Rtx *x) {
    if (x->count == 0)
        return flags_is_flag(builder, x) ? flags_bit(builder, x) : 0;
    unsigned flags = 0;
    for (unsigned i = 0; i < x->count; i++) {
        unsigned here = flags_read(builder, x->kids[i]);
        if (!here && x->kids[i]->op != OP_CONST)
            return 0;
        flags |= here;
    }
    return flags;
}

static bool always_agree(const GrammarBuilder *builder, const Rtx *a, const Rtx *b, bool same) {
    unsigned read = flags_read(builder, a) | flags_read(builder, b);
    for (unsigned flags = read;; flags = (flags - 1) & read) {
        if ((flags_hold(builder, a, flags) == flags_hold(builder, b, flags)) != same)
            return false;
        if (flags == 0)
            return true;
    }
}

static const Rtx *formula_of(const GrammarBuilder *builder, Nonterminal nonterminal) {
    VEC_FOR_EACH (test, &builder->flag_tests)
        if (test->nonterminal == nonterminal)
            return test->formula;
    return NULL;
}

bool flags_are_opposite(const GrammarBuilder *builder, Nonterminal a, Nonterminal b) {
    return a && b && always_agree(builder, formula_of(builder, a), formula_of(builder, b), false);
}

static Nonterminal nonterminal_of(GrammarBuilder *builder, Rtx *formula) {
    VEC_FOR_EACH (test, &builder->flag_tests)
        if (always_agree(builder, test->formula, formula, true))
            return test->nonterminal;
    FlagTest test = {formula, builder->gen->machine.grammar.nonterminal_count++};
    VEC_PUSH(builder->arena, &builder->flag_tests, test);
    return test.nonterminal;
}

static bool is_truth_value(const Rtx *x) {
    return x->mode == MODE_I1 || op_is(x->op, OPF_COMPARES) ||
           (x->op == OP_ZERO_EXTEND && x->kids[0]->mode == MODE_I1);
}

/* The compare runs first, as a line of its own, and only one test can follow it. */
static bool replace_first_test(GrammarBuilder *builder, Draft *draft, Rtx **place) {
    Rtx *x = *place;
    if (is_truth_value(x) && flags_read(builder, x)) {
        DraftOperand operand = {.flag_test = nonterminal_of(builder, x)};
        unsigned index = draft_add_operand(builder, draft, operand);
        *place = rtx_leaf(builder->arena, OP_OPERAND, x->mode == MODE_I1 ? MODE_VOID : x->mode,
                          index, 0);
        draft->text = arena_printf(builder->arena, "%%%u\n%s", index, draft->text);
        return true;
    }
    for (unsigned i = 0; i < x->count; i++)
        if (replace_first_test(builder, draft, &x->kids[i]))
            return true;
    return false;
}

void flags_replace_tests(GrammarBuilder *builder, Draft *draft) {
    if (!draft->output)
        replace_first_test(builder, draft, &draft->meaning);
}

Samples flags_samples(Mode mode) {
    Samples samples = {0};
    if (mode_is_float(mode)) {
        static const char *const numbers[] = {"0", "1", "2.5"};
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            eval_parse_float(mode, numbers[i], &samples.values[samples.count++]);
        samples.values[samples.count++] = eval_infinity(mode);
        samples.values[samples.count++] = eval_nan(mode, 0, true);
        for (unsigned i = 0, positive = samples.count; i < positive; i++)
            eval_op(OP_NEG, mode, mode, &samples.values[i], &samples.values[samples.count++]);
        return samples;
    }
    Bits sign = (Bits)1 << (mode_bits(mode) - 1);
    const Bits centres[] = {
        0, sign, sign >> 1, sign | sign >> 1, (Bits)1 << mode_bits(mode) / 2, bits_mask(mode) / 3};
    for (size_t i = 0; i < COUNT_OF(centres); i++)
        for (int step = -1; step <= 1; step++)
            samples.values[samples.count++] = (centres[i] + (Bits)step) & bits_mask(mode);
    return samples;
}

/* What a compare does on one pair of samples. */
typedef struct {
    Bits compared[2];
    unsigned flags;
} Outcome;

typedef struct {
    const Draft *draft;
    FormId form;
    Variant variant; /* with no tree yet */
    Rtx *sides[2];
    unsigned known; /* the flags that it sets by formula */
    VEC(Outcome) outcomes;
} Experiment;

static bool run_once(GrammarBuilder *builder, Experiment *experiment, const State *state) {
    const Rtx *meaning = experiment->draft->meaning;
    Outcome outcome = {0};
    for (unsigned i = 0; i < meaning->count; i++) {
        const Rtx *set = meaning->kids[i];
        Bits value;
        if (set->op != OP_SET || flags_read(builder, set->kids[1]))
            continue;
        if (!meaning_evaluate(builder, set->kids[1], state, &value))
            return false;
        experiment->known |= flags_bit(builder, set->kids[0]);
        outcome.flags |= value ? flags_bit(builder, set->kids[0]) : 0;
    }
    for (unsigned side = 0; side < 2; side++)
        if (!meaning_evaluate(builder, experiment->sides[side], state, &outcome.compared[side]))
            return false;
    VEC_PUSH(builder->arena, &experiment->outcomes, outcome);
    return true;
}

static bool run(GrammarBuilder *builder, Experiment *experiment, Rtx *const inputs[2]) {
    Samples samples = flags_samples(inputs[0]->mode);
    for (unsigned i = 0; i < samples.count; i++) {
        for (unsigned j = 0; j < (inputs[1] ? samples.count : 1); j++) {
            State state = {0};
            state.operands[inputs[0]->id] = samples.values[i];
            if (inputs[1])
                state.operands[inputs[1]->id] = samples.values[j];
            if (!run_once(builder, experiment, &state))
                return false;
        }
    }
    return true;
}

static bool implements(const GrammarBuilder *builder, const Experiment *experiment,
                       const Rtx *formula, Op comparison) {
    VEC_FOR_EACH (outcome, &experiment->outcomes) {
        Bits truth;
        if (!eval_op(comparison, MODE_I8, experiment->sides[0]->mode, outcome->compared, &truth) ||
            flags_hold(builder, formula, outcome->flags) != (truth != 0))
            return false;
    }
    return true;
}

static bool applies_to(Op comparison, Mode mode) {
    bool is_unsigned = comparison >= OP_LTU && comparison <= OP_GEU;
    return mode_is_float(mode) ? !is_unsigned : comparison <= OP_GEU;
}

/* Whether some test of the flags then tells the order of the sides. */
static bool try_sides(GrammarBuilder *builder, Experiment experiment, Rtx *const inputs[2]) {
    if (!run(builder, &experiment, inputs))
        return false;
    bool tells_order = false;
    VEC_FOR_EACH (test, &builder->flag_tests) {
        if (flags_read(builder, test->formula) & ~experiment.known)
            continue;
        for (Op op = OP_EQ; op <= OP_UNGE; op++) {
            if (!applies_to(op, experiment.sides[0]->mode) ||
                !implements(builder, &experiment, test->formula, op))
                continue;
            experiment.variant.tree =
                rtx_binary(builder->arena, op, MODE_VOID, experiment.sides[0], experiment.sides[1]);
            RuleHead head = {experiment.draft, experiment.form, test->nonterminal, NO_OPERAND};
            variants_add(builder, head, experiment.variant);
            tells_order |= op >= OP_LT;
        }
    }
    return tells_order;
}

/* The values that a compare reads: at most two operands, or the memory at them. */
static bool find_inputs(Rtx *x, Rtx *inputs[2]) {
    if (x->op == OP_OPERAND) {
        unsigned slot = inputs[0] && inputs[0]->id != x->id;
        if (inputs[slot] && !rtx_equal(inputs[slot], x))
            return false;
        inputs[slot] = x;
    }
    for (unsigned i = 0; i < x->count; i++)
        if (!find_inputs(x->kids[i], inputs))
            return false;
    return true;
}

/* The first operation on just the two inputs, such as their `and`. */
static Rtx *find_combination(Rtx *x) {
    if (x->count == 2 && !op_is(x->op, OPF_COMPARES) && x->op != OP_SET &&
        x->kids[0]->op == OP_OPERAND && x->kids[1]->op == OP_OPERAND)
        return x;
    for (unsigned i = 0; i < x->count; i++) {
        Rtx *found = find_combination(x->kids[i]);
        if (found)
            return found;
    }
    return NULL;
}

/* Tries its inputs against each other, and `result`, which may be null, against 0. True if it can
 * order two values. */
static bool derive_compare(GrammarBuilder *builder, const Draft *draft, Variant variant,
                           Rtx *result) {
    Rtx *inputs[2] = {0};
    if (!find_inputs(draft->meaning, inputs) || !inputs[0] ||
        (inputs[1] && inputs[1]->mode != inputs[0]->mode))
        return false;
    Rtx *zero = rtx_int(builder->arena, inputs[0]->mode, 0);
    Experiment experiment = {
        .draft = draft, .form = store_form(builder, draft), .variant = variant};
    experiment.sides[0] = inputs[0];
    experiment.sides[1] = inputs[1] ? inputs[1] : zero;
    bool orders = try_sides(builder, experiment, inputs) && inputs[1];

    experiment.sides[0] = result;
    experiment.sides[1] = zero;
    if (result && result->mode == zero->mode)
        try_sides(builder, experiment, inputs);
    return orders;
}

/* The statement that sets a register, if all the others write flags; else -1. */
static int find_lone_result(const GrammarBuilder *builder, const Rtx *meaning) {
    int found = -1;
    for (unsigned i = 0; i < meaning->count; i++) {
        const Rtx *statement = meaning->kids[i];
        bool writes = statement->op == OP_SET || statement->op == OP_CLOBBER;
        if (writes && flags_is_flag(builder, statement->kids[0]))
            continue;
        if (found >= 0 || statement->op != OP_SET || statement->kids[0]->op != OP_OPERAND)
            return -1;
        found = (int)i;
    }
    return found;
}

/* Its result goes to the zero register. Without one it takes a register, and that is worth it only
 * on a machine that has no compare. */
static void derive_from_arithmetic(GrammarBuilder *builder, Draft *draft, bool has_compare) {
    Rtx *meaning = draft->meaning;
    int at = find_lone_result(builder, meaning);
    if (at < 0)
        return;
    draft_assign_roles(builder, draft);
    const Rtx *set = meaning->kids[at];
    meaning->kids[at] = meaning->kids[--meaning->count];

    DraftOperand *result = &draft->operands[set->kids[0]->id];
    HardReg zero = draft_zero_register(builder, result);
    if (zero == NO_REG && has_compare)
        return;
    result->is_early = zero == NO_REG; /* the instruction that tests the flags reads after it */
    Variant variant = {.fixed_count = zero != NO_REG,
                       .fixed = {{(uint8_t)set->kids[0]->id, zero, 0}}};
    derive_compare(builder, draft, variant, set->kids[1]);
}

static bool tells_zero(const GrammarBuilder *builder, Rtx *formula, Rtx *result) {
    Rtx *inputs[2] = {0};
    if (!mode_is_int(result->mode) || !find_inputs(result, inputs) ||
        !find_inputs(formula, inputs) || !inputs[0])
        return false;
    Samples samples = flags_samples(result->mode);
    for (unsigned i = 0; i < 2 * samples.count * samples.count; i++) {
        State state = {.flags = i % 2 ? ~0U : 0};
        state.operands[inputs[0]->id] = samples.values[i / 2 % samples.count];
        if (inputs[1])
            state.operands[inputs[1]->id] = samples.values[i / 2 / samples.count];
        Bits flag, value;
        if (!meaning_evaluate(builder, formula, &state, &flag) ||
            !meaning_evaluate(builder, result, &state, &value) || (flag != 0) != (value == 0))
            return false;
    }
    return true;
}

uint16_t flags_telling_zero(const GrammarBuilder *builder, const Draft *draft) {
    const Rtx *meaning = draft->meaning;
    Rtx *result = NULL;
    for (unsigned i = 0; i < meaning->count; i++) {
        const Rtx *set = meaning->kids[i];
        if (set->op == OP_SET && set->kids[0]->op == OP_OPERAND && !result)
            result = set->kids[1];
        else if (!set->count || !flags_is_flag(builder, set->kids[0]))
            return 0;
    }
    uint16_t flags = 0;
    for (unsigned i = 0; result && i < meaning->count; i++) {
        const Rtx *set = meaning->kids[i];
        if (set->op == OP_SET && set->kids[1] != result &&
            tells_zero(builder, set->kids[1], result))
            flags |= (uint16_t)flags_bit(builder, set->kids[0]);
    }
    return flags;
}

static void note_tested_flag(GrammarBuilder *builder, const BranchForm *branch) {
    if (branch->condition->op != OP_OPERAND)
        return;
    const Rtx *formula =
        formula_of(builder, branch->draft->operands[branch->condition->id].flag_test);
    unsigned read = formula ? flags_read(builder, formula) : 0;
    Form *form = &builder->gen->forms.items[branch->form];
    if (__builtin_popcount(read) == 1) {
        form->tested_flag = (uint16_t)read;
        form->is_taken_if_set = flags_hold(builder, formula, read);
    }
}

void flags_derive_compares(GrammarBuilder *builder) {
    VEC_FOR_EACH (branch, &builder->branches)
        note_tested_flag(builder, branch);
    bool has_compare = false;
    VEC_FOR_EACH (draft, &builder->compares) {
        Rtx *both = find_combination((*draft)->meaning);
        has_compare |=
            derive_compare(builder, *draft, (Variant){0}, both && both->op == OP_AND ? both : NULL);
    }
    VEC_FOR_EACH (draft, &builder->flag_users)
        derive_from_arithmetic(builder, draft_copy(builder, *draft), has_compare);
}
