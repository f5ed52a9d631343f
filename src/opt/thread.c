/* thread.c: jump threading. Where the way into a small block decides the way out, that edge gets a
 * copy of the block that ends in a jump.
 *
 * Blocks are taken once each, in reverse postorder, and copies never; the header of a loop is left
 * alone. Until the last step a use of a copied value means whichever copy ran last. That step makes
 * each such value a variable. */
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/dom.h"
#include "ir/variables.h"
#include "opt/alias.h"
#include "opt/cost.h"
#include "opt/facts.h"

enum {
    MAX_COPY_COST = 8,
    MAX_COPY_COST_FOR_SIZE = 2,
    MAX_COPY_LENGTH = 64,
    MAX_EDGES = 512,
    MAX_CLIMB = 10,
    MAX_EVALUATION_DEPTH = 3,
    /* A copied value may need a phi in each block of its life. These bound the sum of the lives. */
    REPAIR_PER_BLOCK = 16,
    REPAIR_FLOOR = 1 << 16,
    FEW_BLOCKS = 1024,
};

typedef struct {
    Value value;
    BlockId block;
    uint32_t next;
} Copy;

typedef struct {
    uint32_t latest_copy; /* 0 if the value was never copied */
    BlockId home;
    Var var;
} Original;

typedef struct {
    Func *fn;
    Arena *arena;
    DomTree *dom;
    uint32_t block_count, value_count; /* before any copy */
    uint32_t *position;                /* by block */
    BlockId *only_pred;                /* by block, as the graph was */
    Original *originals;               /* by value */
    uint32_t *lives; /* by value: blocks until its last use; null if all are few */
    int64_t repair_budget;
    VEC(Copy) copies;
    Variables *vars;
    bool changed;
} Threader;

/* One way into a block. */
typedef struct {
    BlockId from, to;
    uint32_t index;
} Edge;

/* An original that has copies no longer shows all that it may be, except at the end of its block.
 */
static bool stands_for_copies(const Threader *t, const Edge *edge, Value value) {
    return value < t->value_count && t->originals[value].latest_copy &&
           t->originals[value].home != edge->from;
}

/* What a value of the edge's block would be, in terms that hold on the edge; or 0. */
static Value value_on_edge(const Threader *t, const Edge *edge, Value value, int depth) {
    Func *fn = t->fn;
    const Inst *inst = ir_inst(fn, value);
    if (inst->block != edge->to)
        return value;
    if (inst->op == OP_PHI) {
        Value arg = ir_arg(fn, value, edge->index);
        bool is_plain_phi = ir_op(fn, arg) == OP_PHI && !stands_for_copies(t, edge, arg);
        Value only = is_plain_phi ? ir_phi_only_value(fn, arg) : 0;
        return only && op_is(ir_op(fn, only), OPF_LEAF) ? only : arg;
    }
    Op op = inst->op;
    if (!op_is(op, OPF_PURE) || op_is(op, OPF_TUPLE | OPF_TRAPS) || depth == MAX_EVALUATION_DEPTH)
        return 0;
    Bits operands[INLINE_ARGS], result;
    for (uint32_t i = 0; i < ir_inst(fn, value)->arg_count; i++) {
        Value operand = value_on_edge(t, edge, ir_arg(fn, value, i), depth + 1);
        if (!operand || ir_op(fn, operand) != OP_CONST)
            return 0;
        operands[i] = ir_bits(fn, operand);
    }
    Mode mode = ir_mode(fn, value);
    bool is_defined = eval_op(op, mode, ir_mode(fn, ir_arg(fn, value, 0)), operands, &result);
    return is_defined ? ir_const(fn, mode, result) : 0;
}

/* Each path through the graph as it is now stands for one through the graph as it was, so what the
 * old dominators tell still holds. */
static Answer ask_path(const Threader *t, const Edge *edge, Comparison asked) {
    const Func *fn = t->fn;
    Question question = question_new(fn, asked);
    question_learn_edge(&question, fn, edge->from, edge->to);
    BlockId block = edge->from, home = ir_inst(fn, asked.x)->block;
    int steps = 0;
    for (; steps < MAX_CLIMB && block != home && ir_block(fn, block)->preds.count == 1; steps++) {
        BlockId pred = ir_block(fn, block)->preds.items[0];
        question_learn_edge(&question, fn, pred, block);
        block = pred;
    }
    for (; steps < MAX_CLIMB && block && block != home && block < t->block_count; steps++) {
        if (t->only_pred[block])
            question_learn_edge(&question, fn, t->only_pred[block], block);
        block = t->dom->parent[block];
    }
    return question_answer(&question);
}

static Answer decide_branch(const Threader *t, const Edge *edge, Value condition) {
    Func *fn = t->fn;
    Comparison asked = comparison_of_condition(fn, condition);
    Value x = value_on_edge(t, edge, asked.x, 0);
    Value y = asked.y ? value_on_edge(t, edge, asked.y, 0) : 0;
    if (!x || (asked.y && !y))
        return ANSWER_UNKNOWN;
    asked.x = x;
    if (y)
        asked = comparison_of(fn, asked.op, x, y);
    bool tests_zero = !asked.y && asked.constant == 0 && (asked.op == OP_EQ || asked.op == OP_NE);
    if (tests_zero && alias_is_not_null(fn, asked.x))
        return asked.op == OP_NE ? ANSWER_TRUE : ANSWER_FALSE;
    return ask_path(t, edge, asked);
}

/* Where control goes after the edge's block; or 0. */
static BlockId destination_after(const Threader *t, const Edge *edge) {
    Func *fn = t->fn;
    Value exit = ir_block(fn, edge->to)->last, operand = ir_arg(fn, exit, 0);
    Value known = value_on_edge(t, edge, operand, 0);
    if (known && ir_op(fn, known) == OP_CONST)
        return destination_for(fn, edge->to, known);
    Answer answer = ir_op(fn, exit) == OP_BRANCH ? decide_branch(t, edge, operand) : ANSWER_UNKNOWN;
    return answer ? ir_block(fn, edge->to)->succs.items[answer == ANSWER_FALSE] : 0;
}

static bool is_small(const Func *fn, BlockId block) {
    Value exit = ir_block(fn, block)->last, condition = ir_arg(fn, exit, 0);
    uint32_t limit = fn->module->options.for_size ? MAX_COPY_COST_FOR_SIZE : MAX_COPY_COST;
    uint32_t cost = 0, length = 0;
    FOR_EACH_INST (value, fn, block) {
        if (value != exit && (value != condition || !op_is(ir_op(fn, value), OPF_PURE)))
            cost += cost_of_inst(fn, value);
        if (cost > limit || ++length > MAX_COPY_LENGTH || ir_op(fn, value) == OP_ASM)
            return false;
    }
    return true;
}

static bool is_candidate(const Threader *t, BlockId id) {
    const Func *fn = t->fn;
    const Block *block = ir_block(fn, id);
    Op exit = ir_op(fn, block->last);
    if ((exit != OP_BRANCH && exit != OP_SWITCH) || block->preds.count < 2 ||
        block->preds.count > MAX_EDGES || block->succs.count > MAX_EDGES || t->only_pred[id])
        return false;
    VEC_FOR_EACH (pred, &block->preds)
        if (*pred < t->block_count && t->position[*pred] >= t->position[id])
            return false;
    VEC_FOR_EACH (succ, &block->succs)
        if (ir_block(fn, *succ)->preds.count > MAX_EDGES)
            return false;
    return is_small(fn, id);
}

/* A phi reads at the end of a predecessor. */
static BlockId place_of_use(const Func *fn, Value user, uint32_t index) {
    BlockId block = ir_inst(fn, user)->block;
    return ir_op(fn, user) == OP_PHI ? ir_block(fn, block)->preds.items[index] : block;
}

static uint32_t *measure_lives(const Threader *t) {
    Func *fn = t->fn;
    uint32_t *lives = ARENA_ARRAY(t->arena, uint32_t, t->value_count);
    VEC_FOR_EACH (block, &t->dom->order) {
        FOR_EACH_INST (user, fn, *block) {
            for (uint32_t i = 0; i < ir_inst(fn, user)->arg_count; i++) {
                Value arg = ir_arg(fn, user, i);
                BlockId home = ir_inst(fn, arg)->block;
                uint32_t here = t->position[place_of_use(fn, user, i)];
                if (home && here > t->position[home] + lives[arg])
                    lives[arg] = here - t->position[home];
            }
        }
    }
    return lives;
}

/* Takes the price of copying a block's values from the budget, unless it is too much. */
static bool pay_for_repair(Threader *t, BlockId block) {
    if (!t->lives)
        return true;
    int64_t price = 0;
    FOR_EACH_INST (value, t->fn, block)
        price += value < t->value_count ? t->lives[value] : 0;
    if (price > t->repair_budget)
        return false;
    t->repair_budget -= price;
    return true;
}

static void note_copy(Threader *t, Value value, Value copy) {
    Original *original = &t->originals[value];
    original->home = ir_inst(t->fn, value)->block;
    VEC_PUSH(t->arena, &t->copies,
             (Copy){copy, ir_inst(t->fn, copy)->block, original->latest_copy});
    original->latest_copy = t->copies.count - 1;
}

/* What a value is in the latest copy of `block`. */
static Value in_copy(const Threader *t, BlockId block, Value value) {
    if (ir_inst(t->fn, value)->block != block)
        return value;
    return t->copies.items[t->originals[value].latest_copy].value;
}

/* The copy has no predecessor yet. */
static BlockId copy_block(Threader *t, BlockId block, BlockId destination) {
    Func *fn = t->fn;
    Value exit = ir_block(fn, block)->last;
    Builder b = {.fn = fn, .block = cfg_new_block(fn), .loc = ir_inst(fn, exit)->loc};
    for (Value value = ir_block(fn, block)->first; value != exit;
         value = ir_inst(fn, value)->next) {
        bool is_phi = ir_op(fn, value) == OP_PHI;
        Value copy =
            is_phi ? ir_new(fn, OP_PHI, ir_mode(fn, value), NULL, 0) : ir_clone(fn, fn, value);
        for (uint32_t i = 0; i < ir_inst(fn, copy)->arg_count; i++)
            ir_args(ir_inst(fn, copy))[i] = in_copy(t, block, ir_arg(fn, value, i));
        ir_insert(fn, b.block, 0, copy);
        note_copy(t, value, copy);
    }
    uint32_t index = cfg_pred_index(fn, destination, block);
    FOR_EACH_PHI (phi, fn, destination)
        ir_push_arg(fn, phi, in_copy(t, block, ir_arg(fn, phi, index)));
    build_jump(&b, destination);
    return b.block;
}

static void move_edge(Threader *t, BlockId pred, BlockId block, BlockId copy) {
    Func *fn = t->fn;
    uint32_t index = cfg_pred_index(fn, block, pred);
    FOR_EACH_PHI (phi, fn, block)
        ir_push_arg(fn, in_copy(t, block, phi), ir_arg(fn, phi, index));
    cfg_redirect_edge(fn, pred, block, copy);
}

static void thread_block(Threader *t, BlockId block) {
    Func *fn = t->fn;
    uint32_t count = ir_block(fn, block)->preds.count;
    BlockId preds[MAX_EDGES], destinations[MAX_EDGES];
    for (uint32_t i = 0; i < count; i++) {
        preds[i] = ir_block(fn, block)->preds.items[i];
        destinations[i] = destination_after(t, &(Edge){preds[i], block, i});
    }
    for (uint32_t first = 0; first < count; first++) {
        BlockId destination = destinations[first];
        if (!destination)
            continue;
        uint32_t group_size = 0;
        for (uint32_t i = first; i < count; i++)
            group_size += destinations[i] == destination;
        bool takes_all = group_size == ir_block(fn, block)->preds.count;
        if (!takes_all && !pay_for_repair(t, block))
            return;
        t->changed = true;
        if (takes_all) {
            cfg_keep_only_edge(fn, block, destination);
            return;
        }
        BlockId copy = copy_block(t, block, destination);
        for (uint32_t i = first; i < count; i++) {
            if (destinations[i] == destination) {
                move_edge(t, preds[i], block, copy);
                destinations[i] = 0;
            }
        }
    }
}

static Var variable_for(Threader *t, Value value) {
    Original *original = &t->originals[value];
    if (original->var)
        return original->var;
    original->var = vars_declare(t->vars, ir_mode(t->fn, value));
    vars_write(t->vars, original->var, original->home, value);
    for (uint32_t i = original->latest_copy; i; i = t->copies.items[i].next)
        vars_write(t->vars, original->var, t->copies.items[i].block, t->copies.items[i].value);
    return original->var;
}

static void repair_uses(Threader *t, Value user) {
    Func *fn = t->fn;
    for (uint32_t i = 0, count = ir_inst(fn, user)->arg_count; i < count; i++) {
        Value arg = ir_arg(fn, user, i);
        if (arg >= t->value_count || !t->originals[arg].latest_copy)
            continue;
        BlockId where = place_of_use(fn, user, i);
        if (where == t->originals[arg].home)
            continue;
        Value current = vars_read(t->vars, variable_for(t, arg), where);
        ir_args(ir_inst(fn, user))[i] = current;
    }
}

static void repair_ssa(Threader *t) {
    t->vars = vars_new(t->arena, t->fn);
    FOR_EACH_BLOCK (block, t->fn)
        FOR_EACH_INST (value, t->fn, block)
            repair_uses(t, value);
    vars_finish(t->vars);
}

bool thread_jumps(Func *fn, Arena *scratch) {
    if (ir_block(fn, ENTRY_BLOCK)->succs.count == 0)
        return false;
    Threader t = {.fn = fn, .arena = scratch, .dom = dom_build(scratch, fn)};
    t.block_count = fn->blocks.count;
    t.value_count = fn->insts.count;
    t.position = ARENA_ARRAY(scratch, uint32_t, t.block_count);
    t.only_pred = ARENA_RAW(scratch, BlockId, t.block_count);
    t.originals = ARENA_ARRAY(scratch, Original, t.value_count);
    VEC_PUSH(scratch, &t.copies, (Copy){0});
    for (uint32_t i = 0; i < t.dom->order.count; i++) {
        BlockId block = t.dom->order.items[i];
        const IndexVec *preds = &ir_block(fn, block)->preds;
        t.position[block] = i;
        t.only_pred[block] = preds->count == 1 ? preds->items[0] : 0;
    }
    t.lives = t.block_count > FEW_BLOCKS ? measure_lives(&t) : NULL;
    t.repair_budget = (int64_t)REPAIR_PER_BLOCK * t.block_count + REPAIR_FLOOR;

    VEC_FOR_EACH (block, &t.dom->order)
        if (is_candidate(&t, *block))
            thread_block(&t, *block);
    if (!t.changed)
        return false;
    cfg_remove_unreachable(fn, scratch);
    if (t.copies.count > 1)
        repair_ssa(&t);
    return true;
}
