/* cfg.c: editing and searching the graph of blocks. */
#include "ir/cfg.h"

BlockId cfg_new_block(Func *fn) {
    VEC_PUSH(NULL, &fn->blocks, (Block){0});
    return fn->blocks.count - 1;
}

static uint32_t index_of(const IndexVec *blocks, BlockId block) {
    uint32_t index = 0;
    while (index < blocks->count && blocks->items[index] != block)
        index++;
    return index;
}

static void substitute(IndexVec *blocks, BlockId old, BlockId with) {
    blocks->items[index_of(blocks, old)] = with;
}

uint32_t cfg_pred_index(const Func *fn, BlockId block, BlockId pred) {
    return index_of(&ir_block(fn, block)->preds, pred);
}

void cfg_add_edge(Func *fn, BlockId from, BlockId to) {
    VEC_PUSH(&fn->arena, &ir_block(fn, from)->succs, to);
    VEC_PUSH(&fn->arena, &ir_block(fn, to)->preds, from);
}

/* The last predecessor takes its place. */
static void remove_pred_at(Func *fn, BlockId block, uint32_t index) {
    IndexVec *preds = &ir_block(fn, block)->preds;
    uint32_t last = --preds->count;
    preds->items[index] = preds->items[last];
    FOR_EACH_PHI (phi, fn, block) {
        Value *args = ir_args(ir_inst(fn, phi));
        args[index] = args[last];
        ir_shorten_args(fn, phi, last);
    }
}

static void remove_pred(Func *fn, BlockId block, BlockId pred) {
    remove_pred_at(fn, block, cfg_pred_index(fn, block, pred));
}

void cfg_remove_edge(Func *fn, BlockId from, BlockId to) {
    IndexVec *succs = &ir_block(fn, from)->succs;
    uint32_t index = index_of(succs, to);
    succs->count--;
    memmove(&succs->items[index], &succs->items[index + 1], (succs->count - index) * sizeof to);
    remove_pred(fn, to, from);
}

void cfg_redirect_edge(Func *fn, BlockId from, BlockId old_to, BlockId new_to) {
    substitute(&ir_block(fn, from)->succs, old_to, new_to);
    remove_pred(fn, old_to, from);
    VEC_PUSH(&fn->arena, &ir_block(fn, new_to)->preds, from);
}

static void append_jump(Func *fn, BlockId block, SourceLoc loc) {
    Value jump = ir_new(fn, OP_JUMP, MODE_VOID, NULL, 0);
    ir_inst(fn, jump)->loc = loc;
    ir_insert(fn, block, 0, jump);
}

void cfg_keep_only_edge(Func *fn, BlockId from, BlockId to) {
    Block *block = ir_block(fn, from);
    VEC_FOR_EACH (succ, &block->succs)
        if (*succ != to)
            remove_pred(fn, *succ, from);
    block->succs.items[0] = to;
    block->succs.count = 1;
    SourceLoc loc = ir_inst(fn, block->last)->loc;
    ir_remove(fn, block->last);
    append_jump(fn, from, loc);
}

void cfg_cut_after(Func *fn, Value last) {
    BlockId id = ir_inst(fn, last)->block;
    Block *block = ir_block(fn, id);
    while (block->last != last)
        ir_remove(fn, block->last);
    while (block->succs.count)
        remove_pred(fn, VEC_POP(&block->succs), id);
}

static BlockId split_edge_at(Func *fn, BlockId *succ, BlockId *pred) {
    BlockId middle = cfg_new_block(fn), from = *pred;
    VEC_PUSH(&fn->arena, &ir_block(fn, middle)->preds, from);
    VEC_PUSH(&fn->arena, &ir_block(fn, middle)->succs, *succ);
    append_jump(fn, middle, ir_inst(fn, ir_block(fn, from)->last)->loc);
    return *succ = *pred = middle;
}

BlockId cfg_split_edge(Func *fn, BlockId from, BlockId to) {
    IndexVec succs = ir_block(fn, from)->succs, preds = ir_block(fn, to)->preds;
    return split_edge_at(fn, &succs.items[index_of(&succs, to)],
                         &preds.items[index_of(&preds, from)]);
}

/* An edge into a join, in a list of those from one block. */
typedef struct Arrival {
    BlockId to;
    BlockId *pred;
    struct Arrival *next;
} Arrival;

static Arrival **find_critical_edges(const Func *fn, Arena *scratch) {
    Arrival **arrivals = ARENA_ARRAY(scratch, Arrival *, fn->blocks.count);
    FOR_EACH_BLOCK (block, fn) {
        if (ir_block(fn, block)->preds.count < 2)
            continue;
        VEC_FOR_EACH (pred, &ir_block(fn, block)->preds) {
            if (ir_block(fn, *pred)->succs.count < 2)
                continue;
            Arrival *arrival = ARENA_RAW(scratch, Arrival, 1);
            *arrival = (Arrival){block, pred, arrivals[*pred]};
            arrivals[*pred] = arrival;
        }
    }
    return arrivals;
}

/* The new blocks are made in the order of the branches, which is how later walks meet them. */
void cfg_split_critical_edges(Func *fn, Arena *scratch) {
    uint32_t count = fn->blocks.count;
    Arrival **arrivals = find_critical_edges(fn, scratch);
    BlockId **succ_to = ARENA_RAW(scratch, BlockId *, count);
    for (BlockId from = ENTRY_BLOCK; from < count; from++) {
        if (!arrivals[from])
            continue;
        VEC_FOR_EACH (succ, &ir_block(fn, from)->succs)
            succ_to[*succ] = succ;
        for (const Arrival *arrival = arrivals[from]; arrival; arrival = arrival->next)
            split_edge_at(fn, succ_to[arrival->to], arrival->pred);
    }
}

BlockId cfg_split_block(Func *fn, Value first) {
    BlockId head_id = ir_inst(fn, first)->block, tail_id = cfg_new_block(fn);
    Block *head = ir_block(fn, head_id), *tail = ir_block(fn, tail_id);
    *tail = (Block){.first = first, .last = head->last, .succs = head->succs};
    head->succs = (IndexVec){0};
    head->last = ir_inst(fn, first)->prev;
    *(head->last ? &ir_inst(fn, head->last)->next : &head->first) = 0;
    ir_inst(fn, first)->prev = 0;
    FOR_EACH_INST (value, fn, tail_id)
        ir_inst(fn, value)->block = tail_id;
    VEC_FOR_EACH (succ, &tail->succs)
        substitute(&ir_block(fn, *succ)->preds, head_id, tail_id);
    return tail_id;
}

void cfg_merge_blocks(Func *fn, BlockId head, BlockId tail) {
    FOR_EACH_PHI (phi, fn, tail)
        ir_replace(fn, phi, ir_arg(fn, phi, 0));
    ir_remove(fn, ir_block(fn, head)->last);
    FOR_EACH_INST (value, fn, tail) {
        ir_unlink(fn, value);
        ir_insert(fn, head, 0, value);
    }
    ir_block(fn, head)->succs = ir_block(fn, tail)->succs;
    VEC_FOR_EACH (succ, &ir_block(fn, head)->succs)
        substitute(&ir_block(fn, *succ)->preds, tail, head);
    *ir_block(fn, tail) = (Block){.is_removed = true};
}

static void visit(CfgSearch *search, BlockId block, BlockId parent) {
    search->preorder[++search->count] = block;
    search->number[block] = search->count;
    search->parent[search->count] = search->number[parent];
}

/* Successors are taken last first, so that successor 0 tends to follow its block in the order. */
CfgSearch cfg_search(const Func *fn, Arena *arena) {
    uint32_t size = fn->blocks.count, finished = 0;
    CfgSearch search = {.number = ARENA_ARRAY(arena, uint32_t, size),
                        .preorder = ARENA_RAW(arena, BlockId, size),
                        .parent = ARENA_RAW(arena, uint32_t, size)};
    uint32_t *taken = ARENA_ARRAY(arena, uint32_t, size);
    BlockId *order_end = ARENA_RAW(arena, BlockId, size) + size;
    search.preorder[0] = 0;
    visit(&search, ENTRY_BLOCK, 0);
    for (BlockId block = ENTRY_BLOCK; block;) {
        const IndexVec *succs = &ir_block(fn, block)->succs;
        if (taken[block] == succs->count) {
            *(order_end - ++finished) = block;
            block = search.preorder[search.parent[search.number[block]]];
            continue;
        }
        BlockId succ = succs->items[succs->count - ++taken[block]];
        if (!search.number[succ]) {
            visit(&search, succ, block);
            block = succ;
        }
    }
    search.order = (IndexVec){order_end - finished, finished, finished};
    return search;
}

IndexVec cfg_order(const Func *fn, Arena *arena) {
    return cfg_search(fn, arena).order;
}

bool cfg_remove_unreachable(Func *fn, Arena *scratch) {
    CfgSearch search = cfg_search(fn, scratch);
    bool found = false;
    FOR_EACH_BLOCK (block, fn) {
        if (search.number[block])
            continue;
        FOR_EACH_INST (value, fn, block)
            ir_remove(fn, value);
        *ir_block(fn, block) = (Block){.is_removed = true};
        found = true;
    }
    if (!found)
        return false;
    VEC_FOR_EACH (block, &search.order) {
        const IndexVec *preds = &ir_block(fn, *block)->preds;
        for (uint32_t i = preds->count; i-- > 0;)
            if (!search.number[preds->items[i]])
                remove_pred_at(fn, *block, i);
    }
    return true;
}
