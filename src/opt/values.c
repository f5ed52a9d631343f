/* values.c: one walk down the dominator tree that folds each instruction, replaces it by an equal
 * earlier one, and uses what the branches above it tell. Branches that become constant lose their
 * other edges, and the blocks that this cuts off are skipped.
 *
 * Each instruction is folded once. What folding builds is numbered, but not folded again. */
#include "ir/cfg.h"
#include "opt/contents.h"
#include "opt/facts.h"
#include "opt/loads.h"
#include "opt/pass.h"
#include "opt/value_table.h"

enum { MAX_FACTS_CONSULTED = 8 };

/* It holds in the blocks that `block` dominates. */
typedef struct {
    Comparison comparison;
    BlockId block;
    uint32_t next; /* the previous fact about the same value */
} Fact;

typedef struct {
    Func *fn;
    Arena *arena;
    DomTree *dom;
    BlockState *states;
    ValueTable table;
    Loads *loads;
    Value value_limit;     /* later values get no facts */
    uint32_t *latest_fact; /* by value */
    VEC(Fact) facts;
    BlockId block;
    bool changed, removed_edges;
} Walk;

/* Forgets those of blocks that the walk has left for good. */
static uint32_t latest_fact(Walk *w, Value value) {
    if (value >= w->value_limit)
        return 0;
    uint32_t *latest = &w->latest_fact[value];
    while (*latest && !dom_dominates(w->dom, w->facts.items[*latest].block, w->block))
        *latest = w->facts.items[*latest].next;
    return *latest;
}

static void add_facts(Walk *w, BlockId pred) {
    EdgeFacts facts = facts_of_edge(w->fn, pred, w->block);
    for (const Comparison *fact = facts.items; fact != facts.items + facts.count; fact++) {
        if (fact->x >= w->value_limit || ir_op(w->fn, fact->x) == OP_CONST)
            continue;
        VEC_PUSH(w->arena, &w->facts, (Fact){*fact, w->block, latest_fact(w, fact->x)});
        w->latest_fact[fact->x] = w->facts.count - 1;
    }
}

static void learn_from(Walk *w, Question *question, uint32_t fact) {
    for (int i = 0; fact && i < MAX_FACTS_CONSULTED; i++, fact = w->facts.items[fact].next)
        question_learn(question, &w->facts.items[fact].comparison);
}

/* Whether an integer is surely 0 here, or surely not. */
static Answer decide(Walk *w, Value condition) {
    Comparison asked = comparison_of_condition(w->fn, condition);
    uint32_t about_x = latest_fact(w, asked.x), about_y = latest_fact(w, asked.y);
    if (!about_x && !about_y)
        return ANSWER_UNKNOWN;
    Question question = question_new(w->fn, asked);
    learn_from(w, &question, about_x);
    learn_from(w, &question, about_y);
    return question_answer(&question);
}

static void set_arg(Walk *w, Value value, uint32_t index, Value arg) {
    ir_args(ir_inst(w->fn, value))[index] = arg;
    w->changed = true;
}

static void substitute_constants(Walk *w, Value value) {
    for (uint32_t i = 0, count = ir_inst(w->fn, value)->arg_count; i < count; i++) {
        Value arg = ir_arg(w->fn, value, i);
        uint32_t fact = latest_fact(w, arg);
        const Comparison *known = &w->facts.items[fact].comparison;
        if (fact && known->op == OP_EQ && !known->y)
            set_arg(w, value, i, ir_int(w->fn, ir_mode(w->fn, arg), known->constant));
    }
}

static void replace(Walk *w, Value value, Value with) {
    if (with == value)
        return;
    ir_replace(w->fn, value, with);
    w->changed = true;
}

static void remove_inst(Walk *w, Value value) {
    ir_remove(w->fn, value);
    w->changed = true;
}

/* Numbers what was built between `after`, or the start of the block if that is 0, and `before`. */
static void number_new_insts(Walk *w, Value after, Value before) {
    Func *fn = w->fn;
    Value value = after ? ir_inst(fn, after)->next : ir_block(fn, w->block)->first;
    for (Value next; value != before; value = next) {
        next = ir_inst(fn, value)->next;
        if (op_is(ir_op(fn, value), OPF_PURE) && !op_is(ir_op(fn, value), OPF_TUPLE))
            replace(w, value, value_table_intern(&w->table, value));
    }
}

static Value decide_operation(Walk *w, Value value) {
    Func *fn = w->fn;
    Op op = ir_op(fn, value);
    if (op_is(op, OPF_COMPARES)) {
        Answer answer = decide(w, value);
        return answer ? ir_int(fn, ir_mode(fn, value), answer == ANSWER_TRUE) : value;
    }
    if (op == OP_IF_THEN_ELSE) {
        Answer answer = decide(w, ir_arg(fn, value, 0));
        return answer ? ir_arg(fn, value, answer == ANSWER_TRUE ? 1 : 2) : value;
    }
    return value;
}

static void visit_pure(Walk *w, Value value) {
    Func *fn = w->fn;
    Value after = ir_inst(fn, value)->prev;
    Value result = fold_inst(fn, value, FOLD_ALL);
    number_new_insts(w, after, value);
    Value decided = decide_operation(w, result = ir_resolve(fn, result));
    replace(w, value, decided == value ? value_table_intern(&w->table, value) : decided);
}

static void visit_load(Walk *w, Value load) {
    Value after = ir_inst(w->fn, load)->prev;
    Value result = loads_find(w->loads, load);
    if (result == load)
        return;
    number_new_insts(w, after, load);
    replace(w, load, result);
}

static bool is_live_pred(const Walk *w, uint32_t index) {
    return w->states[ir_block(w->fn, w->block)->preds.items[index]] != BLOCK_DEAD;
}

static bool is_defined_above(const Walk *w, Value value) {
    BlockId block = ir_inst(w->fn, value)->block;
    return !block || (block != w->block && dom_dominates(w->dom, block, w->block));
}

/* The one value that a phi has along the live edges, where undefined ones may be anything; or 0. */
static Value only_live_value(Walk *w, Value phi) {
    Value only = 0, undefined = 0;
    for (uint32_t i = 0; i < ir_inst(w->fn, phi)->arg_count; i++) {
        Value arg = ir_arg(w->fn, phi, i);
        if (arg == phi || arg == only || !is_live_pred(w, i))
            continue;
        if (ir_op(w->fn, arg) == OP_UNDEF)
            undefined = arg;
        else if (only)
            return 0;
        else
            only = arg;
    }
    if (!only)
        return undefined;
    return !undefined || is_defined_above(w, only) ? only : 0;
}

/* In `x == y ? x : y`, both ways give y. */
static Value value_on_both_edges(Walk *w, Value phi) {
    Func *fn = w->fn;
    if (ir_inst(fn, phi)->arg_count != 2 || !mode_is_int(ir_mode(fn, phi)))
        return 0;
    for (uint32_t i = 0; i < 2; i++) {
        Value here = ir_arg(fn, phi, i), other = ir_arg(fn, phi, 1 - i);
        BlockId pred = ir_block(fn, w->block)->preds.items[i];
        if (!is_defined_above(w, other) || w->states[pred] != BLOCK_LIVE)
            continue;
        Question question = question_new(fn, comparison_of(fn, OP_EQ, here, other));
        question_learn_edge(&question, fn, pred, w->block);
        if (ir_block(fn, pred)->preds.count == 1)
            question_learn_edge(&question, fn, ir_block(fn, pred)->preds.items[0], pred);
        if (question_answer(&question) == ANSWER_TRUE)
            return other;
    }
    return 0;
}

static void visit_phi(Walk *w, Value phi) {
    Value result = only_live_value(w, phi);
    if (!result)
        result = value_on_both_edges(w, phi);
    replace(w, phi, result ? result : value_table_intern(&w->table, phi));
}

/* The parts of a tuple that has been replaced must follow the one that stands for it. */
static void visit_projection(Walk *w, Value part) {
    Func *fn = w->fn;
    Value tuple = ir_arg(fn, part, 0), before = ir_inst(fn, part)->prev;
    if (ir_op(fn, tuple) != OP_CALL || !(ir_callee_flags(fn, tuple) & SYMF_CONST))
        return;
    if (before != tuple) {
        ir_unlink(fn, part);
        ir_insert(fn, ir_inst(fn, tuple)->block, ir_inst(fn, tuple)->next, part);
    }
    replace(w, part, value_table_intern(&w->table, part));
}

static void end_block_after(Walk *w, Value call) {
    Func *fn = w->fn;
    if (ir_op(fn, ir_inst(fn, call)->next) == OP_UNREACHABLE)
        return;
    cfg_cut_after(fn, call);
    Builder b = {.fn = fn, .block = w->block, .loc = ir_inst(fn, call)->loc};
    build_raw(&b, OP_UNREACHABLE, MODE_VOID, NULL, 0);
    w->changed = w->removed_edges = true;
}

static void visit_call(Walk *w, Value call) {
    if (ir_callee_flags(w->fn, call) & SYMF_CONST && !ir_has_effect(w->fn, call))
        replace(w, call, value_table_intern(&w->table, call));
    if (ir_op(w->fn, call) == OP_CALL)
        loads_pass_effect(w->loads, call);
}

static void visit_store(Walk *w, Value store) {
    bool is_volatile = ir_inst(w->fn, store)->flags & INST_VOLATILE;
    if (!is_volatile && ir_op(w->fn, ir_arg(w->fn, store, 1)) == OP_UNDEF)
        remove_inst(w, store);
    else
        loads_pass_effect(w->loads, store);
}

static bool is_named_object(const Func *fn, Value address) {
    Op op = ir_op(fn, alias_object(fn, address));
    return op == OP_SLOT || op == OP_SYMBOL;
}

/* Whether a copy's value would be put together from pieces, only to be taken apart again. */
static bool goes_in_pieces(const Func *fn, Value copy, Mode mode) {
    const DataLayout *layout = module_layout(fn->module);
    return !layout->allows_misaligned &&
           ir_inst(fn, copy)->access.align < layout->mode_align[mode] &&
           !is_named_object(fn, ir_arg(fn, copy, 0)) && !is_named_object(fn, ir_arg(fn, copy, 1));
}

/* The value that a block operation of a scalar's size writes; or 0. */
static Value scalar_written(Walk *w, Value operation, Bits size) {
    Func *fn = w->fn;
    Mode mode = size <= UINT32_MAX ? contents_int_mode(fn, (uint64_t)size) : MODE_VOID;
    Value source = ir_arg(fn, operation, 1);
    if (!mode || mode > module_layout(fn->module)->word_mode)
        return 0;
    if (ir_op(fn, operation) == OP_SET_MEMORY)
        return ir_op(fn, source) == OP_CONST ? contents_repeat(fn, source, mode) : 0;
    if (goes_in_pieces(fn, operation, mode))
        return 0;
    Builder b = build_before(fn, operation);
    Value load = build_load(&b, mode, source, ir_inst(fn, operation)->access);
    visit_load(w, load);
    return ir_resolve(fn, load);
}

static void visit_block_operation(Walk *w, Value operation) {
    Func *fn = w->fn;
    Value size = ir_arg(fn, operation, 2);
    if (ir_op(fn, size) == OP_CONST && !(ir_inst(fn, operation)->flags & INST_VOLATILE)) {
        if (ir_bits(fn, size) == 0) {
            remove_inst(w, operation);
            return;
        }
        /* It changes in place, since it is already a state of memory. */
        Value value = scalar_written(w, operation, ir_bits(fn, size));
        if (value) {
            ir_inst(fn, operation)->op = OP_STORE;
            ir_inst(fn, operation)->mode = ir_mode(fn, value);
            ir_shorten_args(fn, operation, 2);
            set_arg(w, operation, 1, value);
        }
    }
    loads_pass_effect(w->loads, operation);
}

/* The constant that stands for the operand of a branch or a switch; or 0. */
static Value decide_exit(Walk *w, Value exit) {
    Func *fn = w->fn;
    Value operand = ir_arg(fn, exit, 0);
    Op op = ir_op(fn, operand);
    if (op == OP_CONST || op == OP_UNDEF)
        return op == OP_CONST ? operand : ir_int(fn, ir_mode(fn, operand), 0);
    if (ir_op(fn, exit) != OP_BRANCH)
        return 0;
    if (op == OP_ZERO_EXTEND || op == OP_SIGN_EXTEND)
        set_arg(w, exit, 0, operand = ir_arg(fn, operand, 0));
    Answer answer = alias_is_not_null(fn, operand) ? ANSWER_TRUE : decide(w, operand);
    return answer ? ir_int(fn, ir_mode(fn, operand), answer == ANSWER_TRUE) : 0;
}

static void visit_exit(Walk *w, Value exit) {
    Value constant = decide_exit(w, exit);
    if (!constant)
        return;
    cfg_keep_only_edge(w->fn, w->block, destination_for(w->fn, w->block, constant));
    w->changed = w->removed_edges = true;
}

static void visit_inst(Walk *w, Value value) {
    Op op = ir_op(w->fn, value);
    if (op != OP_PHI && !op_is_asm(op))
        substitute_constants(w, value);
    switch (op) {
    case OP_PHI: visit_phi(w, value); break;
    case OP_PROJECT: visit_projection(w, value); break;
    case OP_CALL: visit_call(w, value); break;
    case OP_STORE: visit_store(w, value); break;
    case OP_COPY_MEMORY:
    case OP_MOVE_MEMORY:
    case OP_SET_MEMORY: visit_block_operation(w, value); break;
    case OP_BRANCH:
    case OP_SWITCH: visit_exit(w, value); break;
    default:
        if (op == OP_MEM && !(ir_inst(w->fn, value)->flags & INST_VOLATILE))
            visit_load(w, value);
        else if (!op_is(op, OPF_PURE) && !ir_reads_code(w->fn, value))
            loads_pass_effect(w->loads, value);
        else if (!op_is(op, OPF_TUPLE))
            visit_pure(w, value);
    }
}

/* Counts the edges that may enter the block from outside the loop that it heads, if any. */
static uint32_t count_entries(const Walk *w, BlockId *last_entry) {
    uint32_t count = 0;
    VEC_FOR_EACH (pred, &ir_block(w->fn, w->block)->preds) {
        if (w->states[*pred] != BLOCK_DEAD && !dom_dominates(w->dom, w->block, *pred)) {
            *last_entry = *pred;
            count++;
        }
    }
    return count;
}

static BlockState visit_block(Walk *w, BlockId block) {
    w->block = block;
    if (block != ENTRY_BLOCK) {
        BlockId entry;
        uint32_t entries = count_entries(w, &entry);
        if (entries == 0 || w->states[w->dom->parent[block]] == BLOCK_DEAD)
            return BLOCK_DEAD;
        if (entries == 1 && w->states[entry] == BLOCK_LIVE)
            add_facts(w, entry);
    }
    loads_enter_block(w->loads, block);
    FOR_EACH_INST (value, w->fn, block) {
        visit_inst(w, value);
        if (ir_op(w->fn, value) == OP_CALL && ir_callee_flags(w->fn, value) & SYMF_NO_RETURN) {
            end_block_after(w, value);
            break;
        }
    }
    return BLOCK_LIVE;
}

static BlockId next_in_preorder(const DomTree *dom, BlockId block) {
    if (dom->first_child[block])
        return dom->first_child[block];
    while (block && !dom->next_sibling[block])
        block = dom->parent[block];
    return dom->next_sibling[block];
}

bool simplify_values(Func *fn, Arena *scratch) {
    Walk w = {.fn = fn, .arena = scratch, .value_limit = fn->insts.count * 5 / 4 + 16};
    w.dom = dom_build(scratch, fn);
    w.states = ARENA_ARRAY(scratch, BlockState, fn->blocks.count);
    w.table = value_table_new(scratch, fn, w.dom);
    w.loads = loads_new(scratch, fn, w.dom, w.states);
    w.latest_fact = ARENA_ARRAY(scratch, uint32_t, w.value_limit);
    VEC_PUSH(scratch, &w.facts, (Fact){0});

    for (BlockId block = ENTRY_BLOCK; block; block = next_in_preorder(w.dom, block))
        w.states[block] = visit_block(&w, block);
    w.changed |= loads_finish(w.loads);
    if (w.removed_edges)
        cfg_remove_unreachable(fn, scratch);
    return w.changed;
}
