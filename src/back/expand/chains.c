/* chains.c: sums, shifts and comparisons of several registers, by the target's carry chains.
 *
 * A limb is what one register holds of a number. Limbs that can't affect a result stay out of its
 * chain. */
#include "back/expand/condition.h"
#include "back/expand/recipes.h"

/* From the lowest. A shift may add one at either end. */
typedef struct {
    Value items[MAX_LINKS + 2];
    unsigned count;
} Limbs;

static unsigned limb_count(const Expander *e, Mode mode) {
    return mode_bits(mode) / mode_bits(e->word);
}

static bool has_link(Expander *e, Op op, LinkPlace place) {
    return operations_has_link(e->operations, e->scratch, e->word, link_id(op, place));
}

static bool has_chain(Expander *e, Op op, unsigned length) {
    return length <= e->target->machine->grammar.longest_chain && has_link(e, op, FIRST_LINK) &&
           (has_link(e, op, MIDDLE_LINK) || (length == 2 && has_link(e, op, LAST_LINK)));
}

static void append_limbs(Expander *e, Limbs *limbs, Value x) {
    if (mode_of(e, x) == e->word) {
        limbs->items[limbs->count++] = x;
        return;
    }
    Halves halves = halves_of(e, x);
    append_limbs(e, limbs, halves.low);
    append_limbs(e, limbs, halves.high);
}

static Limbs limbs_of(Expander *e, Value x) {
    Limbs limbs = {0};
    append_limbs(e, &limbs, x);
    return limbs;
}

static Value join_limbs(Expander *e, const Value *limbs, unsigned count) {
    if (count == 1)
        return limbs[0];
    Halves halves;
    halves.low = join_limbs(e, limbs, count / 2);
    halves.high = join_limbs(e, limbs + count / 2, count / 2);
    return join_halves(e, mode_int(count * mode_bits(e->word)), halves);
}

static Value build_chain(Expander *e, Op kind, Op op, const Value *operands, unsigned count) {
    Value chain = build_raw(&e->b, kind, e->word, operands, count);
    ir_inst(e->fn, chain)->index = op;
    return chain;
}

/* Replaces each of `x` with its sum or difference. */
static void emit_sum(Expander *e, Op op, Value *x, const Value *y, unsigned count) {
    if (count == 1) {
        x[0] = emit(e, op, x[0], y[0]);
        return;
    }
    Value operands[2 * MAX_LINKS] = {0};
    for (size_t i = 0; i < count; i++) {
        operands[2 * i] = x[i];
        operands[2 * i + 1] = y[i];
    }
    Value chain = build_chain(e, OP_CHAIN, op, operands, 2 * count);
    for (unsigned i = 0; i < count; i++)
        x[i] = build_project(&e->b, chain, i, e->word);
}

static unsigned count_constants(const Expander *e, const Limbs *x) {
    unsigned count = 0;
    for (unsigned i = 0; i < x->count; i++)
        count += is_constant(e, x->items[i]);
    return count;
}

static Value sum_by_chain(Expander *e, const Operation *o) {
    Operation ordered = with_dying_operand_first(e, o);
    Limbs x = limbs_of(e, ordered.x), y = limbs_of(e, ordered.y);
    if (o->op == OP_PLUS && count_constants(e, &x) > count_constants(e, &y)) {
        Limbs constant = x;
        x = y;
        y = constant;
    }
    unsigned first = 0;
    for (; first + 1 < x.count; first++) {
        if (o->op == OP_PLUS && is_zero(e, x.items[first]))
            x.items[first] = y.items[first];
        else if (!is_zero(e, y.items[first]))
            break;
    }
    emit_sum(e, o->op, x.items + first, y.items + first, x.count - first);
    return join_limbs(e, x.items, x.count);
}

static bool can_step(Expander *e, Op op, unsigned length) {
    return has_chain(e, op, length) || (op == OP_ASHIFT && has_chain(e, OP_PLUS, length));
}

/* Shifts by one bit. A chain to the right starts at the top. */
static void emit_step(Expander *e, Op op, Value *limbs, unsigned count) {
    if (op == OP_ASHIFT && !has_chain(e, op, count)) {
        emit_sum(e, OP_PLUS, limbs, limbs, count);
        return;
    }
    Value operands[MAX_LINKS];
    for (unsigned i = 0; i < count; i++)
        operands[i] = limbs[op == OP_ASHIFT ? i : count - 1 - i];
    Value chain = build_chain(e, OP_CHAIN, op, operands, count);
    for (unsigned i = 0; i < count; i++)
        limbs[op == OP_ASHIFT ? i : count - 1 - i] = build_project(&e->b, chain, i, e->word);
}

/* A shift of the limbs from `first` up to `end`, by less than one of them. */
typedef struct {
    Op op;
    unsigned bits;
    int first, end;
} Steps;

/* `result` is the limbs in their final places. Between steps they stay in the pairs that will hold
 * them in the end. */
static void emit_steps(Expander *e, Steps steps, Value *result, int result_count) {
    Mode pair = mode_int(2 * mode_bits(e->word));
    if (steps.end - steps.first == 1) {
        result[steps.first] = emit_int(e, steps.op, result[steps.first], steps.bits);
        return;
    }
    for (unsigned done = 1; done <= steps.bits && steps.first < steps.end; done++) {
        emit_step(e, steps.op, result + steps.first, (unsigned)(steps.end - steps.first));
        for (int i = 0; i < result_count && done < steps.bits && is_paired(e, pair); i += 2) {
            if (i < steps.first || i + 2 > steps.end)
                continue;
            Halves halves = halves_of(e, join_halves(e, pair, (Halves){result[i], result[i + 1]}));
            result[i] = halves.low;
            result[i + 1] = halves.high;
        }
    }
}

static unsigned steps_length(Steps steps) {
    return steps.bits * (unsigned)(steps.end - steps.first);
}

/* Moves whole limbs, into `result`, which has room for one more at each end. Gives what is left. */
static Steps move_limbs(Expander *e, Op op, const Limbs *x, unsigned bits, Value *result) {
    unsigned width = mode_bits(e->word);
    int count = (int)x->count, whole = (int)((bits + width - 1) / width);
    Value filler =
        op == OP_ASHIFTRT ? emit_sign_mask(e, x->items[count - 1]) : ir_int(e->fn, e->word, 0);
    int distance = op == OP_ASHIFT ? -(int)(bits / width) : (int)(bits / width);
    Steps steps = {op, bits % width, op == OP_ASHIFT ? -distance : 0,
                   op == OP_ASHIFT ? count : count - distance};
    /* Going a limb too far and coming back may be shorter. */
    Steps back = {op == OP_ASHIFT ? OP_LSHIFTRT : OP_ASHIFT, width - steps.bits,
                  steps.first - (op != OP_ASHIFT), steps.end + (op == OP_ASHIFT)};
    if (steps.end - steps.first > 1 && steps_length(back) + 1 < steps_length(steps) &&
        can_step(e, back.op, (unsigned)(back.end - back.first))) {
        steps = back;
        distance = op == OP_ASHIFT ? -whole : whole;
    }
    for (int i = -1; i <= count; i++)
        result[i] = i + distance >= 0 && i + distance < count ? x->items[i + distance] : filler;
    return steps;
}

/* Zeros need no shifting, but for the one that bits move into. */
static Steps without_zeros(const Expander *e, Steps steps, const Value *result) {
    int spare_below = steps.op != OP_ASHIFT, spare_above = steps.op == OP_ASHIFT;
    while (steps.end - steps.first > 1 && is_zero(e, result[steps.first]) &&
           is_zero(e, result[steps.first + spare_below]))
        steps.first++;
    while (steps.end - steps.first > 1 && is_zero(e, result[steps.end - 1]) &&
           is_zero(e, result[steps.end - 1 - spare_above]) && steps.op != OP_ASHIFTRT)
        steps.end--;
    return steps;
}

static Value shift_by_constant(Expander *e, const Operation *o, unsigned bits) {
    enum { LOOP_LENGTH = 4 };
    unsigned width = mode_bits(e->word);
    Limbs x = limbs_of(e, o->x), room;
    Value *result = room.items + 1;
    if (o->op == OP_ASHIFTRT && bits == mode_bits(o->mode) - 1)
        bits++; /* all is filler */
    Steps steps = without_zeros(e, move_limbs(e, o->op, &x, bits, result), result);
    if (e->options->for_size && steps.end - steps.first > 1 &&
        steps_length(steps) > x.count + LOOP_LENGTH) {
        Value moved = emit_int(e, o->op, o->x, bits - bits % width);
        return repeat_one_bit_shift(e, o->op, moved, ir_int(e->fn, e->word, bits % width));
    }
    emit_steps(e, steps, result, (int)x.count);
    return join_limbs(e, result, x.count);
}

/* Whole limbs change places. For the rest, a copy of the limb at one end supplies the other end. */
static Value rotate_by_chain(Expander *e, const Operation *o) {
    unsigned width = mode_bits(e->word), all = mode_bits(o->mode), length = all / width + 1;
    if (!is_constant(e, o->y) || !can_step(e, OP_ASHIFT, length) ||
        !can_step(e, OP_LSHIFTRT, length) || has_with(e, OP_ASHIFT, e->word, 2))
        return DECLINED;
    Bits count = ir_bits(e->fn, o->y);
    unsigned left = (unsigned)(o->op == OP_ROTATE ? count : -count) % all;
    unsigned whole = (left + width / 2 - 1) / width;
    Limbs x = limbs_of(e, o->x), room;
    Value *result = room.items + 1;
    int end = (int)x.count;
    for (int i = -1; i <= end; i++)
        result[i] = x.items[(unsigned)(i + 2 * end - (int)whole) % x.count];
    Steps steps = left >= whole * width ? (Steps){OP_ASHIFT, left - whole * width, -1, end}
                                        : (Steps){OP_LSHIFTRT, whole * width - left, 0, end + 1};
    emit_steps(e, steps, result, end);
    return join_limbs(e, result, x.count);
}

bool shifts_by_chain(Expander *e, const Operation *o) {
    bool is_one_step = is_constant(e, o->y) && ir_bits(e->fn, o->y) == 1;
    return can_step(e, o->op, limb_count(e, o->mode)) &&
           (is_one_step || !has_with(e, o->op, e->word, 2));
}

static Value shift_by_chain(Expander *e, const Operation *o) {
    if (is_constant(e, o->y))
        return shift_by_constant(e, o, (unsigned)(ir_bits(e->fn, o->y) % mode_bits(o->mode)));
    Value count = limbs_of(e, o->y).items[0];
    /* A wild count, whose result nothing uses, must still end soon. */
    if (mode_bits(e->word) > 8)
        count = emit_int(e, OP_AND, count, mode_bits(o->mode) - 1);
    Fork fork = fork_begin(e, emit_test_int(e, OP_NE, count, 0));
    fork_else(e, &fork, repeat_one_bit_shift(e, o->op, o->x, count));
    return fork_end(e, &fork, o->x);
}

Value split_by_chain(Expander *e, const Operation *o) {
    if (!e->target->machine->grammar.longest_chain)
        return DECLINED;
    if (o->op == OP_PLUS || o->op == OP_MINUS)
        return has_chain(e, o->op, limb_count(e, o->mode)) ? sum_by_chain(e, o) : DECLINED;
    bool shifts = op_is_plain_shift(o->op);
    if (shifts && shifts_by_chain(e, o))
        return shift_by_chain(e, o);
    return o->op == OP_ROTATE || o->op == OP_ROTATERT ? rotate_by_chain(e, o) : DECLINED;
}

static bool ends_chain(Expander *e, Op comparison) {
    return has_link(e, comparison, LAST_LINK) ||
           has_link(e, op_reversed(comparison, e->word), LAST_LINK);
}

bool compares_by_chain(Expander *e, Op comparison, Mode mode) {
    return has_chain(e, OP_CHAIN_TEST, limb_count(e, mode)) &&
           (ends_chain(e, comparison) || ends_chain(e, op_swapped(comparison)));
}

/* The limbs of two numbers in turn, and how they are compared. */
typedef struct {
    Op op;
    Value operands[2 * MAX_LINKS];
    unsigned count;
} LimbTest;

static LimbTest compare_limbs(Expander *e, Condition c) {
    Limbs x = limbs_of(e, c.x), y = limbs_of(e, c.y);
    LimbTest test = {.op = c.op};
    for (unsigned i = 0; i < x.count; i++) {
        bool is_top = i + 1 == x.count;
        bool is_idle = x.items[i] == y.items[i] ||
                       (!test.count && !is_top && high_half_decides(e, c.op, y.items[i]));
        if (is_idle && is_top && !is_equality(c.op) && !is_unsigned_order(c.op))
            test.op = other_signedness(c.op);
        if (is_idle && (test.count || !is_top))
            continue;
        test.operands[test.count++] = x.items[i];
        test.operands[test.count++] = y.items[i];
    }
    return test;
}

Value branch_by_chain(Expander *e, const Operation *o) {
    Condition c = condition_of(e, o->x);
    if (!ends_chain(e, c.op) && !(is_constant(e, c.y) && condition_adjust_constant(e, &c)))
        c = condition_swapped(c);
    if (!ends_chain(e, c.op))
        c = condition_swapped(c);
    LimbTest test = compare_limbs(e, c);
    if (test.count == 2) {
        set_operand(e, o->value, 0, emit_test(e, test.op, test.operands[0], test.operands[1]));
        return o->value;
    }
    if (!has_link(e, test.op, LAST_LINK)) {
        test.op = op_reversed(test.op, e->word);
        exchange_successors(e, o->value);
    }
    set_operand(e, o->value, 0, build_chain(e, OP_CHAIN_TEST, test.op, test.operands, test.count));
    return SETTLED;
}
