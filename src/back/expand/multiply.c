/* multiply.c: products by a constant as shifts and sums, and the high halves of products. */
#include "back/expand/recipes.h"

/* Beyond this many terms a routine is the shorter code, and not much slower. */
enum { MOST_TERMS_FOR_SIZE = 3, MOST_TERMS = 12, MOST_CHAIN_STEPS = 4 };

typedef struct {
    uint8_t position;
    bool is_negative;
} Term;

/* A factor as a sum of the fewest signed powers of two, lowest first. */
typedef struct {
    Term terms[128];
    unsigned count;
} Expansion;

static void expand_factor(Expansion *sum, Bits factor, Mode mode) {
    sum->count = 0;
    for (unsigned position = 0; position < mode_bits(mode) && factor; position++, factor >>= 1) {
        if (!(factor & 1))
            continue;
        /* A run of ones is a difference; but 3 is better left a sum. */
        bool is_negative = (factor & 2) && factor != 3;
        sum->terms[sum->count++] = (Term){(uint8_t)position, is_negative};
        factor += is_negative ? 1 : (Bits)-1;
    }
}

static int step_cost(Expander *e, Mode mode, unsigned count, bool is_negative) {
    int apart = cost_with(e, OP_ASHIFT, mode, count);
    Mode sum_mode = working_mode(e, OP_PLUS, mode, 0);
    int sum = sum_mode ? shape_cost(e, (Shape){.op = OP_PLUS, .mode = sum_mode}) : INSTRUCTION_COST;
    apart = (apart == NO_COVER ? (int)count * sum : apart) + sum;
    if (is_negative || sum_mode == MODE_VOID || count >= mode_bits(sum_mode))
        return apart;
    int together = operations_shift_add_cost(e->operations, e->scratch, sum_mode, count);
    return together != NO_COVER && together < apart ? together : apart;
}

static int expansion_cost(Expander *e, const Expansion *sum, Mode mode) {
    const Term *terms = sum->terms;
    int cost = ((terms[0].position > 0) + terms[sum->count - 1].is_negative) * INSTRUCTION_COST;
    for (unsigned i = 1; i < sum->count; i++)
        cost +=
            step_cost(e, mode, terms[i].position - terms[i - 1].position, terms[i - 1].is_negative);
    return cost;
}

/* By Horner's rule, so that each step is a shift and a sum. */
static Value emit_expansion(Expander *e, const Expansion *sum, Value x) {
    const Term *terms = sum->terms;
    Value product = terms[sum->count - 1].is_negative ? emit_unary(e, OP_NEG, x) : x;
    for (unsigned i = sum->count - 1; i > 0; i--) {
        product = emit_int(e, OP_ASHIFT, product, terms[i].position - terms[i - 1].position);
        product = emit(e, terms[i - 1].is_negative ? OP_MINUS : OP_PLUS, product, x);
    }
    return emit_int(e, OP_ASHIFT, product, terms[0].position);
}

/* Where whole registers move for nothing, and other shifts go a bit at a time. */
static unsigned count_chain_steps(const Expander *e, const Expansion *sum) {
    unsigned steps = sum->terms[sum->count - 1].is_negative, reached = 0;
    for (unsigned i = 0; i < sum->count; i++) {
        steps += (sum->terms[i].position - reached) % mode_bits(e->word) + (i > 0);
        reached = sum->terms[i].position;
    }
    return sum->count == 1 ? 0 : steps;
}

static bool expansion_pays(Expander *e, const Operation *o, const Expansion *sum) {
    if (!has(e, OP_MULT, o->mode))
        return sum->count <= (e->options->for_size ? MOST_TERMS_FOR_SIZE : MOST_TERMS);
    if (is_split(e, o->mode) && e->target->machine->grammar.longest_chain &&
        !has_with(e, OP_ASHIFT, o->mode, 2))
        return count_chain_steps(e, sum) <= MOST_CHAIN_STEPS;
    /* Without shifts, it is multiplying that stands in for them. */
    if (!has_with(e, OP_ASHIFT, o->mode, 2))
        return false;
    if (sum->count == 1)
        return true;
    if (!has_bank(e, o->mode) || sum->count > MOST_TERMS)
        return false;
    int cost = expansion_cost(e, sum, o->mode);
    if (e->options->for_size)
        return cost <= INSTRUCTION_COST;
    return cost < cost_with(e, OP_MULT, o->mode, ir_int_value(e->fn, o->y));
}

Value multiply_by_constant(Expander *e, const Operation *o) {
    if (o->op != OP_MULT || !mode_is_int(o->mode) || !is_constant(e, o->y))
        return DECLINED;
    if (is_zero(e, o->y))
        return o->y;
    Expansion sum;
    expand_factor(&sum, ir_bits(e->fn, o->y), o->mode);
    return expansion_pays(e, o, &sum) ? emit_expansion(e, &sum, o->x) : DECLINED;
}

/* The folder turns a floating x * 2 into a sum, which is not the cheaper on every CPU. */
Value double_by_product(Expander *e, const Operation *o) {
    if (!mode_is_float(o->mode) || o->x != o->y || !covers(e, OP_MULT, o->mode))
        return DECLINED;
    int product = shape_cost(e, (Shape){.op = OP_MULT, .mode = o->mode}) + 2 * INSTRUCTION_COST;
    Bits two;
    if (product >= shape_cost(e, (Shape){.op = OP_PLUS, .mode = o->mode}) ||
        !eval_parse_float(o->mode, "2", &two))
        return DECLINED;
    return emit_bits(e, OP_MULT, o->x, two);
}

Mode double_product_mode(Expander *e, Mode mode) {
    FOR_EACH_WIDER_MODE(wide, e, mode)
    if (covers(e, OP_MULT, wide))
        return wide;
    return MODE_VOID;
}

static Value highpart_in_wider_mode(Expander *e, const Operation *o, Mode wide) {
    bool is_signed = o->op == OP_SMUL_HIGHPART;
    Op extension = is_signed ? OP_SIGN_EXTEND : OP_ZERO_EXTEND;
    Value x = emit_resize(e, extension, wide, o->x);
    Value product = emit(e, OP_MULT, x, emit_resize(e, extension, wide, o->y));
    Value high = emit_int(e, is_signed ? OP_ASHIFTRT : OP_LSHIFTRT, product, mode_bits(o->mode));
    return emit_convert(e, OP_TRUNCATE, o->mode, high);
}

/* Read as unsigned, a negative factor adds the other factor to the high half. */
static Value highpart_by_other_sign(Expander *e, const Operation *o) {
    bool is_signed = o->op == OP_SMUL_HIGHPART;
    Op correct = is_signed ? OP_MINUS : OP_PLUS;
    Value high = emit(e, is_signed ? OP_UMUL_HIGHPART : OP_SMUL_HIGHPART, o->x, o->y);
    high = emit(e, correct, high, emit(e, OP_AND, emit_sign_mask(e, o->x), o->y));
    return emit(e, correct, high, emit(e, OP_AND, emit_sign_mask(e, o->y), o->x));
}

static Halves digits_of(Expander *e, Value x) {
    unsigned half = width_of(e, x) / 2;
    Value low = emit_bits(e, OP_AND, x, low_mask(half));
    return (Halves){low, emit_int(e, OP_LSHIFTRT, x, half)};
}

/* A product of two digits, plus a digit, cannot overflow. */
static Halves multiply_add(Expander *e, Value x, Value y, Value carry) {
    return digits_of(e, emit(e, OP_PLUS, emit(e, OP_MULT, x, y), carry));
}

static Value highpart_by_long_multiplication(Expander *e, const Operation *o) {
    Halves x = digits_of(e, o->x), y = digits_of(e, o->y);
    Halves lowest = digits_of(e, emit(e, OP_MULT, x.low, y.low));
    Halves first_cross = multiply_add(e, x.high, y.low, lowest.high);
    Halves second_cross = multiply_add(e, x.low, y.high, first_cross.low);
    Value carries = emit(e, OP_PLUS, first_cross.high, second_cross.high);
    return emit(e, OP_PLUS, emit(e, OP_MULT, x.high, y.high), carries);
}

Value derive_highpart(Expander *e, const Operation *o) {
    if (o->op != OP_SMUL_HIGHPART && o->op != OP_UMUL_HIGHPART)
        return DECLINED;
    Mode wide = double_product_mode(e, o->mode);
    if (wide != MODE_VOID || o->mode < e->word)
        return highpart_in_wider_mode(e, o, wide != MODE_VOID ? wide : e->word);
    if (o->op == OP_SMUL_HIGHPART || covers(e, OP_SMUL_HIGHPART, o->mode))
        return highpart_by_other_sign(e, o);
    return highpart_by_long_multiplication(e, o);
}
