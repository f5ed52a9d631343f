/* frequency.c: how often blocks run, after Wu and Larus.
 *
 * Heuristics weigh each edge against its siblings. Then each loop, innermost first, is walked once
 * to learn how likely it is to come round, which gives its number of trips. A last walk over the
 * whole function gives the frequencies. Edges that close an irreducible cycle carry nothing. */
#include "base/clamp.h"
#include "ir/loops.h"

/* The weight of an edge, where an ordinary one has 1. */
static const float COLD_WEIGHT = 0.002F, EXPECTED_WEIGHT = 20, EXIT_WEIGHT = 0.1F;
static const float CALL_WEIGHT = 0.6F, LOOP_ENTRY_WEIGHT = 2, UNUSUAL_WEIGHT = 0.45F;
static const float MAX_TRIPS = 50, MIN_FREQUENCY = 1e-7F, MAX_FREQUENCY = 1e12F;

typedef struct {
    uint32_t position; /* in reverse postorder */
    bool is_cold, has_call;
    float trips;          /* 1 unless it is a header */
    float *probabilities; /* by successor */
} BlockFacts;

typedef struct {
    const Func *fn;
    const Loops *loops;
    BlockFacts *facts;
    float *frequency;
} Estimator;

/* Needs the same done for the blocks after it. */
static void study_block(Estimator *e, BlockId block) {
    const Func *fn = e->fn;
    BlockFacts *facts = &e->facts[block];
    bool leads_only_to_cold = ir_block(fn, block)->succs.count > 0;
    VEC_FOR_EACH (succ, &ir_block(fn, block)->succs)
        leads_only_to_cold &= e->facts[*succ].is_cold;
    facts->is_cold = leads_only_to_cold;
    FOR_EACH_INST (value, fn, block) {
        Op op = ir_op(fn, value);
        facts->is_cold |= op == OP_UNREACHABLE || op == OP_TRAP;
        if (op == OP_CALL || op == OP_TAIL_CALL) {
            facts->has_call = true;
            facts->is_cold |= (ir_callee_flags(fn, value) & (SYMF_COLD | SYMF_NO_RETURN)) != 0;
        }
    }
}

/* The odds that a condition holds: values are seldom equal, null or negative. */
static float condition_odds(const Func *fn, Value condition) {
    Op op = ir_op(fn, condition);
    if (!op_is(op, OPF_COMPARES))
        return 1;
    Value right = ir_arg(fn, condition, 1);
    Mode mode = ir_mode(fn, right);
    bool is_constant = ir_op(fn, right) == OP_CONST;
    bool is_zero = is_constant && !ir_bits(fn, right);
    bool is_minus_one = is_constant && ir_bits(fn, right) == bits_mask(mode);
    bool tests_a_flag = is_zero && (mode != module_layout(fn->module)->pointer_mode ||
                                    ir_op(fn, ir_arg(fn, condition, 0)) == OP_AND);
    switch (op) {
    case OP_EQ: return tests_a_flag ? 1 : UNUSUAL_WEIGHT;
    case OP_NE: return tests_a_flag ? 1 : 1 / UNUSUAL_WEIGHT;
    case OP_LT:
    case OP_LE: return is_zero || is_minus_one ? UNUSUAL_WEIGHT : 1;
    case OP_GT:
    case OP_GE: return is_zero || is_minus_one ? 1 / UNUSUAL_WEIGHT : 1;
    case OP_UNORDERED: return 1 / EXPECTED_WEIGHT;
    case OP_ORDERED: return EXPECTED_WEIGHT;
    default: return 1;
    }
}

static bool enters_loop(const Estimator *e, BlockId from, BlockId to) {
    const IndexVec *succs = &ir_block(e->fn, to)->succs;
    if (succs->count == 1 && ir_block(e->fn, to)->preds.count == 1)
        to = succs->items[0];
    LoopId loop = e->loops->loop_of[to];
    return e->loops->loops.items[loop].header == to && !loops_contain(e->loops, loop, from);
}

static float destination_weight(const Estimator *e, BlockId from, BlockId to) {
    if (e->facts[to].is_cold)
        return COLD_WEIGHT;
    if (!loops_contain(e->loops, e->loops->loop_of[from], to))
        return EXIT_WEIGHT;
    if (enters_loop(e, from, to))
        return LOOP_ENTRY_WEIGHT;
    return e->facts[to].has_call && ir_block(e->fn, to)->preds.count == 1 ? CALL_WEIGHT : 1;
}

static void weigh_branch(const Func *fn, Value branch, float *weights) {
    uint16_t flags = ir_inst(fn, branch)->flags;
    if (flags & (INST_LIKELY | INST_UNLIKELY)) {
        weights[0] = weights[1] = 1;
        weights[flags & INST_LIKELY ? 0 : 1] = EXPECTED_WEIGHT;
    } else if (weights[0] != EXIT_WEIGHT && weights[1] != EXIT_WEIGHT) {
        weights[0] *= condition_odds(fn, ir_arg(fn, branch, 0));
    }
}

static float *edge_probabilities(Arena *arena, const Estimator *e, BlockId from) {
    const Block *block = ir_block(e->fn, from);
    uint32_t count = block->succs.count;
    float *weights = ARENA_RAW(arena, float, count), total = 0;
    for (uint32_t i = 0; i < count; i++)
        weights[i] = count == 1 ? 1 : destination_weight(e, from, block->succs.items[i]);
    if (ir_op(e->fn, block->last) == OP_BRANCH)
        weigh_branch(e->fn, block->last, weights);
    for (uint32_t i = 0; i < count; i++)
        total += weights[i];
    for (uint32_t i = 0; i < count; i++)
        weights[i] /= total;
    return weights;
}

/* Spreads one run of the header over the loop. Returns how much of it comes back. */
static float propagate(Estimator *e, const Loop *loop) {
    float returning = 0;
    VEC_FOR_EACH (block, &loop->blocks)
        e->frequency[*block] = *block == loop->header ? 1 : 0;
    VEC_FOR_EACH (block, &loop->blocks) {
        const BlockFacts *facts = &e->facts[*block];
        const IndexVec *succs = &ir_block(e->fn, *block)->succs;
        float runs = clamp_float(e->frequency[*block] * facts->trips, MIN_FREQUENCY, MAX_FREQUENCY);
        e->frequency[*block] = runs;
        for (uint32_t i = 0; i < succs->count; i++) {
            BlockId succ = succs->items[i];
            if (succ == loop->header)
                returning += runs * facts->probabilities[i];
            else if (e->facts[succ].position > facts->position)
                e->frequency[succ] += runs * facts->probabilities[i];
        }
    }
    return returning;
}

float *loops_estimate_frequencies(Arena *arena, const Func *fn, const DomTree *dom,
                                  const Loops *loops) {
    Estimator e = {fn, loops, ARENA_ARRAY(arena, BlockFacts, fn->blocks.count),
                   ARENA_RAW(arena, float, fn->blocks.count)};
    for (BlockId block = 0; block < fn->blocks.count; block++)
        e.frequency[block] = MIN_FREQUENCY;
    for (uint32_t i = dom->order.count; i-- > 0;) {
        e.facts[dom->order.items[i]] = (BlockFacts){.position = i, .trips = 1};
        study_block(&e, dom->order.items[i]);
    }
    VEC_FOR_EACH (block, &dom->order)
        e.facts[*block].probabilities = edge_probabilities(arena, &e, *block);
    for (LoopId id = loops->loops.count; id-- > 0;) {
        const Loop *loop = &loops->loops.items[id];
        e.facts[loop->header].trips = 1 / clamp_float(1 - propagate(&e, loop), 1 / MAX_TRIPS, 1);
    }
    return e.frequency;
}
