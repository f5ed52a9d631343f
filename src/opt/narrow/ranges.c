/* ranges.c: abstract interpretation over intervals (Cousot and Cousot, 1977).
 *
 * Each round computes every value's interval from its operands', cut down by the branches above it.
 * The phi of a loop starts from what enters it, and grows in leaps: to a constant that it is
 * compared with, or to the limit of a narrower mode. Once none grows the intervals are true, and
 * one more round takes back what the leaps overshot. After MAX_ROUNDS such phis may be anything. */
#include "opt/narrow/ranges.h"

#include "opt/facts.h"

enum { MAX_ROUNDS = 24, MAX_FACTS_OF_VALUE = 16 };

/* A comparison of a value, its x, that holds in `block` and in what that dominates. */
typedef struct Fact {
    Comparison comparison;
    BlockId block;
    unsigned count; /* of the list from here on */
    const struct Fact *next;
} Fact;

struct Ranges {
    const Func *fn;
    const DomTree *dom;
    Arena *arena;
    Interval *of; /* these three by value */
    bool *is_seen;
    const Fact **facts;
};

typedef enum { GROW, GIVE_UP, TIGHTEN } Round;

static Comparison mirrored(Comparison fact) {
    return (Comparison){op_swapped(fact.op), fact.y, fact.x, 0};
}

static void add_fact(Ranges *r, Comparison comparison, BlockId block) {
    const Fact *next = r->facts[comparison.x];
    if (next && next->count == MAX_FACTS_OF_VALUE)
        return;
    Fact *fact = ARENA_NEW(r->arena, Fact);
    *fact = (Fact){comparison, block, next ? next->count + 1 : 1, next};
    r->facts[comparison.x] = fact;
}

/* A fact of an edge to a join holds in no block, but still suggests where a phi may stop. */
static void collect_facts(Ranges *r, BlockId from, BlockId to) {
    BlockId block = ir_block(r->fn, to)->preds.count == 1 ? to : 0;
    EdgeFacts facts = facts_of_edge(r->fn, from, to);
    for (const Comparison *fact = facts.items; fact != facts.items + facts.count; fact++) {
        add_fact(r, *fact, block);
        if (fact->y)
            add_fact(r, mirrored(*fact), block);
    }
}

static Interval single(Bound number) {
    return (Interval){number, number};
}

static Interval defined_range(const Ranges *r, Value value) {
    if (ir_op(r->fn, value) == OP_CONST)
        return single(ir_int_value(r->fn, value));
    return r->is_seen[value] ? r->of[value] : interval_all(ir_mode(r->fn, value));
}

static Interval other_side(const Ranges *r, const Comparison *fact) {
    return fact->y ? defined_range(r, fact->y) : single(fact->constant);
}

static Interval learn(const Ranges *r, Interval range, const Comparison *fact) {
    return interval_restrict(range, fact->op, other_side(r, fact), ir_mode(r->fn, fact->x));
}

static bool is_exact_extension(Op op) {
    return op == OP_ZERO_EXTEND || op == OP_SIGN_EXTEND;
}

static Interval extended(const Ranges *r, Value extension, BlockId block) {
    Value source = ir_arg(r->fn, extension, 0);
    return interval_view(ranges_at(r, source, block), ir_mode(r->fn, source),
                         ir_op(r->fn, extension) == OP_SIGN_EXTEND);
}

Interval ranges_at(const Ranges *r, Value value, BlockId block) {
    /* The folder moves comparisons to the extension's operand, so the facts are there. */
    Interval range = is_exact_extension(ir_op(r->fn, value)) ? extended(r, value, block)
                                                             : defined_range(r, value);
    for (const Fact *fact = r->facts[value]; fact; fact = fact->next)
        if (fact->block && dom_dominates(r->dom, fact->block, block))
            range = learn(r, range, &fact->comparison);
    return range;
}

static Interval range_on_edge(const Ranges *r, Value value, BlockId from, BlockId to) {
    Interval range = ranges_at(r, value, from);
    if (!r->facts[value])
        return range;
    EdgeFacts facts = facts_of_edge(r->fn, from, to);
    for (uint32_t i = 0; i < facts.count; i++) {
        Comparison fact = facts.items[i].y == value ? mirrored(facts.items[i]) : facts.items[i];
        if (fact.x == value)
            range = learn(r, range, &fact);
    }
    return range;
}

static Interval operand(const Ranges *r, Value value, uint32_t index) {
    return ranges_at(r, ir_arg(r->fn, value, index), ir_inst(r->fn, value)->block);
}

static Interval magnitude(Interval x) {
    return (Interval){0, x.high > -x.low ? x.high : -x.low};
}

static Interval range_of_operation(const Ranges *r, Value value) {
    const Inst *inst = ir_inst(r->fn, value);
    Mode mode = inst->mode;
    if (op_is(inst->op, OPF_COMPARES))
        return (Interval){0, 1};
    if (inst->op >= OP_SIGN_EXTEND && inst->op <= OP_TRUNCATE &&
        !ranges_cover(ir_mode(r->fn, ir_arg(r->fn, value, 0))))
        return interval_all(mode);
    switch (inst->op) {
    case OP_ZERO_EXTEND:
    case OP_SIGN_EXTEND: return extended(r, value, inst->block);
    case OP_TRUNCATE: return operand(r, value, 0);
    case OP_NEG: return interval_apply(OP_MINUS, single(0), operand(r, value, 0), mode, false);
    case OP_NOT: return interval_apply(OP_MINUS, single(-1), operand(r, value, 0), mode, false);
    case OP_ABS: return magnitude(interval_view(operand(r, value, 0), mode, true));
    case OP_CLZ:
    case OP_CTZ:
    case OP_POPCOUNT: return (Interval){0, mode_bits(mode)};
    case OP_IF_THEN_ELSE: return interval_join(operand(r, value, 1), operand(r, value, 2), mode);
    default:
        if (inst->op < OP_PLUS || inst->op > OP_ASHIFTRT || inst->arg_count != 2)
            return interval_all(mode);
        return interval_apply(inst->op, operand(r, value, 0), operand(r, value, 1), mode,
                              inst->flags & INST_NO_SIGNED_WRAP);
    }
}

static bool closes_cycle(const Ranges *r, BlockId block, const uint32_t *position) {
    VEC_FOR_EACH (pred, &ir_block(r->fn, block)->preds)
        if (position[*pred] >= position[block])
            return true;
    return false;
}

/* Operands that no round has reached yet are left out. */
static Interval incoming(const Ranges *r, Value phi) {
    const Inst *inst = ir_inst(r->fn, phi);
    Interval all = interval_all(inst->mode);
    bool is_first = true;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Value arg = ir_arg(r->fn, phi, i);
        if (ir_op(r->fn, arg) == OP_UNDEF || (ir_inst(r->fn, arg)->block && !r->is_seen[arg]))
            continue;
        Interval range =
            range_on_edge(r, arg, ir_block(r->fn, inst->block)->preds.items[i], inst->block);
        all = is_first ? range : interval_join(all, range, inst->mode);
        is_first = false;
    }
    return all;
}

/* The nearest stops so far around the interval that a phi needs. */
typedef struct {
    Interval needed, stops;
} Leap;

static void offer_stops(Leap *leap, Bound low, Bound high) {
    if (low <= leap->needed.low && low > leap->stops.low)
        leap->stops.low = low;
    if (high >= leap->needed.high && high < leap->stops.high)
        leap->stops.high = high;
}

static void offer_compared_constants(const Ranges *r, Leap *leap, Value value) {
    for (const Fact *fact = r->facts[value]; fact; fact = fact->next) {
        Bound constant = fact->comparison.constant;
        offer_stops(leap, constant + 1, constant - 1);
        offer_stops(leap, constant, constant);
    }
}

static Interval grow(const Ranges *r, Value phi, Interval arriving) {
    Mode mode = ir_mode(r->fn, phi);
    Interval old = r->of[phi], needed = interval_join(old, arriving, mode);
    Bound mask = (Bound)bits_mask(mode);
    Leap leap = {needed, {-mask, mask}};
    offer_stops(&leap, 0, 0);
    for (Mode part = MODE_I8; part <= mode; part++) {
        Bound top = (Bound)bits_mask(part);
        offer_stops(&leap, -top / 2 - 1, top / 2);
        offer_stops(&leap, 0, top);
    }
    offer_compared_constants(r, &leap, phi);
    for (uint32_t i = 0; i < ir_inst(r->fn, phi)->arg_count; i++)
        offer_compared_constants(r, &leap, ir_arg(r->fn, phi, i));
    return (Interval){(needed.low - old.low) & mask ? leap.stops.low : needed.low,
                      (needed.high - old.high) & mask ? leap.stops.high : needed.high};
}

/* Of a phi that a cycle leads to. Gives whether it grew. */
static bool update_loop_phi(Ranges *r, Value phi, Round round) {
    Mode mode = ir_mode(r->fn, phi);
    Interval range = round == GIVE_UP ? interval_all(mode) : incoming(r, phi);
    bool is_held = r->is_seen[phi] && interval_holds(r->of[phi], range, mode);
    if (round == TIGHTEN ? is_held : !is_held)
        r->of[phi] = interval_wrap(r->is_seen[phi] && !is_held ? grow(r, phi, range) : range, mode);
    return !is_held;
}

static bool run_round(Ranges *r, const bool *heads_cycle, Round round) {
    bool has_grown = false;
    VEC_FOR_EACH (block, &r->dom->order) {
        FOR_EACH_INST (value, r->fn, *block) {
            const Inst *inst = ir_inst(r->fn, value);
            if (!ranges_cover(inst->mode))
                continue;
            if (inst->op == OP_PHI && heads_cycle[*block])
                has_grown |= update_loop_phi(r, value, round);
            else
                r->of[value] = interval_wrap(inst->op == OP_PHI ? incoming(r, value)
                                                                : range_of_operation(r, value),
                                             inst->mode);
            r->is_seen[value] = true;
        }
    }
    return has_grown;
}

static bool *find_cycle_heads(const Ranges *r) {
    uint32_t *position = ARENA_ARRAY(r->arena, uint32_t, r->fn->blocks.count);
    bool *heads_cycle = ARENA_ARRAY(r->arena, bool, r->fn->blocks.count);
    for (uint32_t i = 0; i < r->dom->order.count; i++)
        position[r->dom->order.items[i]] = i;
    VEC_FOR_EACH (block, &r->dom->order)
        heads_cycle[*block] = closes_cycle(r, *block, position);
    return heads_cycle;
}

Ranges *ranges_find(Arena *arena, const Func *fn, const DomTree *dom, bool follows_loops) {
    Ranges *r = ARENA_NEW(arena, Ranges);
    *r = (Ranges){.fn = fn,
                  .dom = dom,
                  .arena = arena,
                  .of = ARENA_ARRAY(arena, Interval, fn->insts.count),
                  .is_seen = ARENA_ARRAY(arena, bool, fn->insts.count),
                  .facts = ARENA_ARRAY(arena, const Fact *, fn->insts.count)};
    VEC_FOR_EACH (block, &dom->order)
        VEC_FOR_EACH (succ, &ir_block(fn, *block)->succs)
            collect_facts(r, *block, *succ);
    const bool *heads_cycle = find_cycle_heads(r);
    if (!follows_loops) {
        run_round(r, heads_cycle, GIVE_UP);
        return r;
    }
    unsigned rounds = 0;
    while (run_round(r, heads_cycle, rounds < MAX_ROUNDS ? GROW : GIVE_UP))
        rounds++;
    if (rounds)
        run_round(r, heads_cycle, TIGHTEN);
    return r;
}
