/* plan.c: two things let an operation be narrow.
 *
 * The low bits of a sum, a product or a choice depend only on the low bits of its operands, so it
 * need be no wider than what is read of it, or than its range. A comparison, a quotient or a shift
 * to the right needs the whole of its operands, so their ranges decide. */
#include "opt/narrow/plan.h"

enum { ALL_BITS = 128 };

/* A value that is being planned. */
typedef struct {
    const Planner *planner;
    const Func *fn;
    Value value;
    Op op;
    Mode mode;
    unsigned demand;
} Subject;

static unsigned least(unsigned a, unsigned b) {
    return a < b ? a : b;
}

static Plan plan_of(Op op, Mode mode, Op extension, unsigned bits) {
    return (Plan){op, mode, extension, (uint8_t)bits, (uint8_t)bits, 0};
}

static Plan unchanged(const Subject *s) {
    return plan_of(s->op, s->mode, OP_NOP, ALL_BITS);
}

static Interval range_of(const Subject *s, Value value) {
    return ranges_at(s->planner->ranges, value, ir_inst(s->fn, s->value)->block);
}

static Interval operand_range(const Subject *s, uint32_t index) {
    return range_of(s, ir_arg(s->fn, s->value, index));
}

static Mode mode_for_bits(const Subject *s, unsigned bits) {
    Mode mode = s->planner->least;
    while (mode < s->mode && mode_bits(mode) < bits)
        mode++;
    return mode;
}

static Mode mode_for_range(const Subject *s, Interval range, bool is_signed) {
    Mode mode = s->planner->least;
    while (mode < s->mode && !interval_fits(range, s->mode, mode, is_signed))
        mode++;
    return mode;
}

/* A shift is defined only for counts below its width. */
static Mode mode_for_count(const Subject *s) {
    Bound most = interval_view(operand_range(s, 1), s->mode, false).high;
    return most < ALL_BITS ? mode_for_bits(s, (unsigned)most + 1) : s->mode;
}

static Mode wider(Mode a, Mode b) {
    return a > b ? a : b;
}

/* How many low bits of the first operand reach the low `bits` of the result. */
static unsigned bits_that_matter(const Subject *s, unsigned bits) {
    if (s->op != OP_AND && s->op != OP_ASHIFT)
        return bits;
    Value second = ir_arg(s->fn, s->value, 1);
    if (ir_op(s->fn, second) != OP_CONST)
        return bits;
    uint64_t constant = (uint64_t)ir_bits(s->fn, second);
    if (s->op == OP_ASHIFT)
        return constant < bits ? bits - (unsigned)constant : 1;
    return least(bits, 64 - (unsigned)__builtin_clzll(constant | 1));
}

static Plan plan_low_bits(const Subject *s) {
    Interval range = range_of(s, s->value);
    Mode floor = s->op == OP_ASHIFT ? mode_for_count(s) : s->planner->least;
    Plan plan = {s->op, wider(floor, mode_for_bits(s, s->demand)), OP_ANY_EXTEND, 0, 0, 0};
    /* Spreading a sign costs more than a narrower sum saves. */
    int tries = s->planner->spares_counters ? 0 : 1 + (s->op == OP_MULT);
    for (int is_signed = 0; is_signed < tries; is_signed++) {
        Mode mode = wider(floor, mode_for_range(s, range, is_signed));
        if (mode < plan.mode) {
            plan.mode = mode;
            plan.extension = is_signed ? OP_SIGN_EXTEND : OP_ZERO_EXTEND;
        }
    }
    unsigned bits = least(s->demand, mode_bits(plan.mode));
    plan.first_bits = (uint8_t)bits_that_matter(s, bits);
    plan.other_bits = (uint8_t)(s->op == OP_ASHIFT ? mode_bits(plan.mode) : bits);
    return plan;
}

static Op unsigned_twin(Op op) {
    switch (op) {
    case OP_DIV: return OP_UDIV;
    case OP_MOD: return OP_UMOD;
    case OP_SMIN: return OP_UMIN;
    case OP_SMAX: return OP_UMAX;
    case OP_ASHIFTRT: return OP_LSHIFTRT;
    default: return op >= OP_LT && op <= OP_GE ? (Op)(op - OP_LT + OP_LTU) : op;
    }
}

/* A shift to the right of which nothing reads the bits that come in. `reach` bits are shifted. */
static Plan plan_field(const Subject *s, Mode floor, unsigned reach) {
    Mode mode = wider(floor, mode_for_bits(s, reach));
    unsigned skipped = 0;
    if (ir_op(s->fn, ir_arg(s->fn, s->value, 1)) == OP_CONST) {
        unsigned count = reach - s->demand, rest = count % mode_bits(s->planner->least);
        Mode window = mode_for_bits(s, s->demand + rest);
        skipped = rest && window < mode ? count - rest : 0;
        mode = skipped ? window : mode;
    }
    return (Plan){OP_LSHIFTRT,     mode, OP_ANY_EXTEND, (uint8_t)reach, (uint8_t)mode_bits(mode),
                  (uint8_t)skipped};
}

static Plan plan_right_shift(const Subject *s) {
    Interval range = operand_range(s, 0);
    Op op = interval_is_natural(range, s->mode) ? OP_LSHIFTRT : s->op;
    Mode floor = mode_for_count(s),
         mode = wider(floor, mode_for_range(s, range, op != OP_LSHIFTRT));
    Bound reach = interval_view(operand_range(s, 1), s->mode, false).high + s->demand;
    if (reach > mode_bits(mode))
        return plan_of(op, mode, op == OP_LSHIFTRT ? OP_ZERO_EXTEND : OP_SIGN_EXTEND,
                       mode_bits(mode));
    return plan_field(s, floor, (unsigned)reach);
}

static bool is_division(Op op) {
    return op >= OP_DIV && op <= OP_UMOD;
}

/* Even a case that cannot happen stays, since its successor may have no other. */
static Interval with_cases(Interval range, const SwitchTable *table, Mode mode) {
    if (!table->count)
        return range;
    Interval cases = {table->cases[0].low, table->cases[table->count - 1].high};
    return interval_join(range, cases, mode);
}

/* Of an operation that reads its operands whole, which have the subject's mode. */
static Plan plan_whole(const Subject *s) {
    Interval range = operand_range(s, 0);
    if (ir_inst(s->fn, s->value)->arg_count == 2)
        range = interval_join(range, operand_range(s, 1), s->mode);
    if (s->op == OP_SWITCH)
        range = with_cases(range, ir_inst(s->fn, s->value)->table, s->mode);
    Mode as_unsigned = mode_for_range(s, range, false);
    /* The most negative number over -1 must not overflow. */
    range.low -= is_division(s->op);
    Mode as_signed = mode_for_range(s, range, true);
    range.low += is_division(s->op);
    bool keeps_signs = !is_division(s->op) || s->op != unsigned_twin(s->op);
    if (as_signed < as_unsigned && keeps_signs)
        return plan_of(s->op, as_signed, OP_SIGN_EXTEND, mode_bits(as_signed));
    bool drops_sign =
        as_unsigned < s->mode || (is_division(s->op) && interval_is_natural(range, s->mode));
    return plan_of(drops_sign ? unsigned_twin(s->op) : s->op, as_unsigned, OP_ZERO_EXTEND,
                   mode_bits(as_unsigned));
}

/* A limit that is the last value within reach is only ever met, and never passed. */
static Op as_equality(const Subject *s) {
    if (s->op == OP_EQ || s->op == OP_NE)
        return s->op;
    Op op = unsigned_twin(s->op);
    Interval x = interval_view(operand_range(s, 0), s->mode, op != s->op);
    Interval limit = interval_view(operand_range(s, 1), s->mode, op != s->op);
    bool is_met = (op == OP_LTU || op == OP_GEU) ? x.high == limit.low : x.low == limit.high;
    return !is_met ? OP_NOP : op == OP_LTU || op == OP_GTU ? OP_NE : OP_EQ;
}

/* Values that lie close together differ in their low bits, so counting to 256 takes one byte. */
static Plan plan_comparison(const Subject *s) {
    Plan whole = plan_whole(s);
    Interval both = interval_join(operand_range(s, 0), operand_range(s, 1), s->mode);
    Mode mode = mode_for_range(s, (Interval){0, both.high - both.low}, false);
    Op op = mode < whole.mode ? as_equality(s) : OP_NOP;
    return op ? plan_of(op, mode, OP_NOP, mode_bits(mode)) : whole;
}

static Plan plan_test(Subject s) {
    Value tested = ir_arg(s.fn, s.value, 0);
    s.mode = ir_mode(s.fn, tested);
    bool is_absorbed = s.op == OP_BRANCH && op_is(ir_op(s.fn, tested), OPF_COMPARES);
    bool is_spared = s.planner->spares_counters && s.op != OP_SWITCH;
    if (!ranges_cover(s.mode) || is_absorbed || is_spared)
        return unchanged(&s);
    return op_is(s.op, OPF_COMPARES) ? plan_comparison(&s) : plan_whole(&s);
}

static Plan plan_conversion(const Subject *s) {
    Mode from = ir_mode(s->fn, ir_arg(s->fn, s->value, 0));
    bool drops_sign = s->op == OP_SIGN_EXTEND && interval_is_natural(operand_range(s, 0), from);
    return plan_of(drops_sign ? OP_ZERO_EXTEND : s->op, s->mode, OP_NOP, s->demand);
}

static Plan plan_load(const Subject *s) {
    if (ir_inst(s->fn, s->value)->flags & INST_VOLATILE)
        return unchanged(s);
    return plan_of(OP_MEM, mode_for_bits(s, s->demand), OP_ANY_EXTEND, ALL_BITS);
}

Plan plan_value(const Planner *planner, Value value, unsigned demand) {
    const Inst *inst = ir_inst(planner->fn, value);
    Subject s = {planner, planner->fn, value, inst->op, inst->mode, demand};
    if (op_is(s.op, OPF_COMPARES) || s.op == OP_BRANCH || s.op == OP_SWITCH)
        return plan_test(s);
    if (!ranges_cover(s.mode))
        return unchanged(&s);
    switch (s.op) {
    case OP_PLUS:
    case OP_MINUS:
    case OP_MULT:
    case OP_NEG:
    case OP_NOT:
    case OP_AND:
    case OP_IOR:
    case OP_XOR:
    case OP_ASHIFT:
    case OP_PHI: return plan_low_bits(&s);
    case OP_IF_THEN_ELSE: {
        Plan plan = plan_low_bits(&s);
        plan.first_bits = ALL_BITS;
        return plan;
    }
    case OP_LSHIFTRT:
    case OP_ASHIFTRT: return plan_right_shift(&s);
    case OP_DIV:
    case OP_UDIV:
    case OP_MOD:
    case OP_UMOD:
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX: return plan_whole(&s);
    case OP_SIGN_EXTEND:
    case OP_ZERO_EXTEND:
    case OP_ANY_EXTEND:
    case OP_TRUNCATE: return plan_conversion(&s);
    case OP_MEM: return plan_load(&s);
    default: return unchanged(&s);
    }
}
