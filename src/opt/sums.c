/* sums.c: adds the terms of a long sum in the order in which they are ready.
 *
 * In a hash's round, the term from the last round is often written first, and then every addition
 * waits for it. A value's time is the longest chain of operations to it within its block. Exclusive
 * ors are treated alike. */
#include "ir/build.h"
#include "opt/pass.h"

enum { MOST_TERMS = 8, LEAST_GAIN = 2 };

typedef struct {
    uint32_t time, position;
    uint32_t use_count;
    bool feeds_same_op; /* of its block */
} Facts;

typedef struct {
    Func *fn;
    Facts *facts;
    BlockId block;
} Summer;

typedef struct {
    Value terms[MOST_TERMS], partials[MOST_TERMS];
    uint32_t term_count, partial_count;
} Sum;

static bool is_sum(const Inst *inst) {
    return (inst->op == OP_PLUS || inst->op == OP_XOR) && mode_is_int(inst->mode) &&
           !(inst->flags & INST_IN_BOUNDS);
}

static bool is_partial(const Summer *s, Value value) {
    return s->facts[value].feeds_same_op && s->facts[value].use_count == 1 &&
           is_sum(ir_inst(s->fn, value));
}

static Facts facts_of(const Summer *s, Value value) {
    return ir_inst(s->fn, value)->block == s->block ? s->facts[value] : (Facts){0};
}

static void add_term(const Summer *s, Sum *sum, Value term) {
    uint32_t at = sum->term_count++;
    for (; at > 0 && facts_of(s, sum->terms[at - 1]).time > facts_of(s, term).time; at--)
        sum->terms[at] = sum->terms[at - 1];
    sum->terms[at] = term;
}

static void gather(const Summer *s, Sum *sum, Value value) {
    for (uint32_t i = 0; i < 2; i++) {
        Value arg = ir_arg(s->fn, value, i);
        if (is_partial(s, arg) && sum->partial_count + 2 < MOST_TERMS) {
            sum->partials[sum->partial_count++] = arg;
            gather(s, sum, arg);
        } else {
            add_term(s, sum, arg);
        }
    }
}

static uint32_t time_in_order(const Summer *s, const Sum *sum) {
    uint32_t time = facts_of(s, sum->terms[0]).time;
    for (uint32_t i = 1; i < sum->term_count; i++) {
        uint32_t ready = facts_of(s, sum->terms[i]).time;
        time = (ready > time ? ready : time) + 1;
    }
    return time;
}

static Value later_of(const Summer *s, Value x, Value y) {
    return facts_of(s, y).position > facts_of(s, x).position ? y : x;
}

/* Each partial sum goes as early as its terms allow, so that few of them wait in registers. */
static void reorder(const Summer *s, const Sum *sum, Value root) {
    Func *fn = s->fn;
    Value anchor = root, total = sum->terms[0];
    for (uint32_t i = 0; i < sum->partial_count; i++)
        if (later_of(s, sum->partials[i], anchor) == anchor)
            anchor = sum->partials[i];
    anchor = later_of(s, anchor, total);
    Builder b = build_after(fn, anchor);
    for (uint32_t i = 1; i + 1 < sum->term_count; i++) {
        if (later_of(s, anchor, sum->terms[i]) != anchor)
            b = build_after(fn, anchor = sum->terms[i]);
        b.loc = ir_inst(fn, root)->loc;
        total = build_binary(&b, ir_op(fn, root), total, sum->terms[i]);
    }
    ir_args(ir_inst(fn, root))[0] = sum->terms[sum->term_count - 1];
    ir_args(ir_inst(fn, root))[1] = total;
    ir_inst(fn, root)->flags &= (uint16_t)~INST_NO_SIGNED_WRAP;
}

/* Then the chain that matters goes round the loop, which times within a block don't show. */
static bool accumulates(const Func *fn, const Sum *sum, Value root) {
    for (uint32_t i = 0; i < sum->term_count; i++) {
        const Inst *term = ir_inst(fn, sum->terms[i]);
        if (term->op == OP_PHI && term->arg_count == 2 &&
            (ir_arg(fn, sum->terms[i], 0) == root || ir_arg(fn, sum->terms[i], 1) == root))
            return true;
    }
    return false;
}

static bool try_reordering(const Summer *s, Value root) {
    Sum sum = {0};
    gather(s, &sum, root);
    uint32_t time = time_in_order(s, &sum);
    if (time + LEAST_GAIN > s->facts[root].time || accumulates(s->fn, &sum, root))
        return false;
    reorder(s, &sum, root);
    s->facts[root].time = time;
    return true;
}

static bool reorder_in_block(const Summer *s) {
    bool changed = false;
    uint32_t position = 0;
    FOR_EACH_INST (value, s->fn, s->block) {
        const Inst *inst = ir_inst(s->fn, value);
        Facts *facts = &s->facts[value];
        /* Nothing may come between a tuple and its projections, so they share a position. */
        facts->position = inst->op == OP_PROJECT ? position : ++position;
        for (uint32_t i = 0; inst->op != OP_PHI && i < inst->arg_count; i++) {
            uint32_t ready = facts_of(s, ir_arg(s->fn, value, i)).time + 1;
            facts->time = ready > facts->time ? ready : facts->time;
        }
        if (is_sum(inst) && !is_partial(s, value))
            changed |= try_reordering(s, value);
    }
    return changed;
}

/* Gives how many sums of the block feed another. */
static uint32_t count_chained_sums(const Func *fn, BlockId block) {
    uint32_t count = 0;
    FOR_EACH_INST (value, fn, block) {
        const Inst *inst = ir_inst(fn, value);
        count += is_sum(inst) && (ir_op(fn, ir_arg(fn, value, 0)) == inst->op ||
                                  ir_op(fn, ir_arg(fn, value, 1)) == inst->op);
    }
    return count;
}

static Facts *find_uses(const Func *fn, Arena *arena) {
    Facts *facts = ARENA_ARRAY(arena, Facts, fn->insts.count);
    FOR_EACH_BLOCK (block, fn) {
        FOR_EACH_INST (value, fn, block) {
            const Inst *user = ir_inst(fn, value);
            for (uint32_t i = 0; i < user->arg_count; i++) {
                Value arg = ir_arg(fn, value, i);
                facts[arg].use_count++;
                facts[arg].feeds_same_op =
                    is_sum(user) && ir_op(fn, arg) == user->op && ir_inst(fn, arg)->block == block;
            }
        }
    }
    return facts;
}

bool reorder_sums(Func *fn, Arena *scratch) {
    Summer s = {.fn = fn};
    bool changed = false;
    FOR_EACH_BLOCK (block, fn) {
        if (count_chained_sums(fn, block) < LEAST_GAIN)
            continue;
        s.facts = s.facts ? s.facts : find_uses(fn, scratch);
        s.block = block;
        changed |= reorder_in_block(&s);
    }
    return changed;
}
