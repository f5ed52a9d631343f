/* lookup.c: a switch that only chooses constants becomes a check of its range and loads from
 * tables.
 *
 * Every case must lead, at most through an empty block, to one join. Each phi there that differs
 * among them gets a table. Each switch is looked at once. */
#include "ir/build.h"
#include "ir/cfg.h"
#include "opt/pass.h"

enum { MIN_CASES = 4, MAX_ENTRIES_PER_CASE = 8, MAX_ENTRIES = 1024, MAX_TABLES = 3 };

typedef struct {
    Func *fn;
    BlockId block, join;
    const SwitchTable *table;
    uint32_t entry_count;
    uint32_t *edge_of_entry; /* the index among the join's predecessors */
} Lookup;

/* The block from which a successor of the switch enters the join; or 0 if it does something else.
 */
static BlockId way_to_join(const Lookup *l, uint32_t successor) {
    BlockId id = ir_block(l->fn, l->block)->succs.items[successor];
    const Block *block = ir_block(l->fn, id);
    if (id == l->join)
        return l->block;
    bool is_empty = ir_op(l->fn, block->first) == OP_JUMP;
    return is_empty && block->succs.items[0] == l->join ? id : 0;
}

static bool find_entries(Lookup *l, Arena *arena) {
    const SwitchCase *c = l->table->cases;
    uint64_t span = (uint64_t)c[l->table->count - 1].high - (uint64_t)c->low;
    if (span >= MAX_ENTRIES || span >= (uint64_t)l->table->count * MAX_ENTRIES_PER_CASE ||
        ir_block(l->fn, l->join)->preds.count > MAX_ENTRIES)
        return false;
    l->entry_count = (uint32_t)span + 1;
    l->edge_of_entry = ARENA_RAW(arena, uint32_t, l->entry_count);
    for (uint32_t entry = 0; entry < l->entry_count; entry++) {
        int64_t value = l->table->cases[0].low + entry;
        c += value > c->high;
        BlockId way = way_to_join(l, value >= c->low ? c->successor : 0);
        if (!way)
            return false;
        l->edge_of_entry[entry] = cfg_pred_index(l->fn, l->join, way);
    }
    return true;
}

static Value entry_value(const Lookup *l, Value phi, uint32_t entry) {
    return ir_arg(l->fn, phi, l->edge_of_entry[entry]);
}

static bool varies(const Lookup *l, Value phi) {
    for (uint32_t entry = 1; entry < l->entry_count; entry++)
        if (entry_value(l, phi, entry) != entry_value(l, phi, 0))
            return true;
    return false;
}

static bool is_data(const Func *fn, Value value) {
    const Inst *inst = ir_inst(fn, value);
    if (inst->op != OP_SYMBOL)
        return inst->op == OP_CONST;
    const Symbol *symbol = module_symbol(fn->module, inst->index);
    return symbol->kind != SYMBOL_LABEL && !(symbol->flags & SYMF_THREAD_LOCAL);
}

static bool phis_suit_tables(const Lookup *l) {
    uint32_t tables = 0;
    FOR_EACH_PHI (phi, l->fn, l->join) {
        if (!varies(l, phi))
            continue;
        for (uint32_t entry = 0; entry < l->entry_count; entry++)
            if (!is_data(l->fn, entry_value(l, phi, entry)))
                return false;
        tables++;
    }
    return tables > 0 && tables <= MAX_TABLES;
}

/* The narrowest from which every entry can be zero-extended. */
static Mode entry_mode(const Lookup *l, Value phi) {
    Mode mode = mode_int(module_layout(l->fn->module)->unit_bits), full = ir_mode(l->fn, phi);
    for (uint32_t entry = 0; entry < l->entry_count; entry++) {
        Value value = entry_value(l, phi, entry);
        if (mode_is_float(full) || ir_op(l->fn, value) != OP_CONST)
            return full;
        while (ir_bits(l->fn, value) > bits_mask(mode))
            mode++;
    }
    return mode;
}

static SymbolId make_table(const Lookup *l, Value phi, Mode mode) {
    Module *module = l->fn->module;
    uint32_t size = module_layout(module)->mode_size[mode];
    SymbolId id = module_table_symbol(module, mode, l->entry_count);
    Symbol *table = module_symbol(module, id);
    for (uint32_t entry = 0; entry < l->entry_count; entry++) {
        Value value = entry_value(l, phi, entry);
        uint64_t offset = (uint64_t)entry * size;
        if (ir_op(l->fn, value) == OP_CONST)
            data_write(module, &table->data, offset, mode, ir_bits(l->fn, value));
        else
            VEC_PUSH(&module->context->arena, &table->data.addresses,
                     (DataAddress){offset, ir_inst(l->fn, value)->index, .mode = mode});
    }
    return id;
}

static Value load_entry(const Lookup *l, Builder *b, Value phi, Value index) {
    const DataLayout *layout = module_layout(l->fn->module);
    Mode mode = entry_mode(l, phi);
    Value offset = build_resize(b, index, layout->pointer_mode, false);
    SymbolId table = make_table(l, phi, mode);
    Value entry = build_table_load(b, mode, table,
                                   build_binary_int(b, OP_MULT, offset, layout->mode_size[mode]));
    return build_resize(b, entry, ir_mode(l->fn, phi), false);
}

static void replace_switch(const Lookup *l) {
    Func *fn = l->fn;
    Value exit = ir_block(fn, l->block)->last;
    Builder check = build_before(fn, exit), load = check;
    Value operand = ir_arg(fn, exit, 0);
    Value index = build_binary_int(&check, OP_MINUS, operand, l->table->cases[0].low);
    Value last = ir_int(fn, ir_mode(fn, index), l->entry_count - 1);
    Value is_outside = build_compare(&check, OP_GTU, index, last);

    load.block = cfg_new_block(fn);
    load.before = 0;
    FOR_EACH_PHI (phi, fn, l->join)
        ir_push_arg(fn, phi,
                    varies(l, phi) ? load_entry(l, &load, phi, index) : entry_value(l, phi, 0));
    build_jump(&load, l->join);

    while (ir_block(fn, l->block)->succs.count > 1)
        cfg_remove_edge(fn, l->block, VEC_LAST(&ir_block(fn, l->block)->succs));
    cfg_add_edge(fn, l->block, load.block);
    build_raw(&check, OP_BRANCH, MODE_VOID, &is_outside, 1);
    ir_remove(fn, exit);
}

static bool try_switch(Func *fn, BlockId block, Arena *scratch) {
    Lookup l = {.fn = fn, .block = block, .table = ir_inst(fn, ir_block(fn, block)->last)->table};
    if (l.table->count < MIN_CASES)
        return false;
    l.join = ir_block(fn, block)->succs.items[l.table->cases[0].successor];
    if (ir_op(fn, ir_block(fn, l.join)->first) == OP_JUMP)
        l.join = ir_block(fn, l.join)->succs.items[0];
    if (!find_entries(&l, scratch) || !phis_suit_tables(&l))
        return false;
    replace_switch(&l);
    return true;
}

bool make_lookup_tables(Func *fn, Arena *scratch) {
    bool changed = false;
    FOR_EACH_BLOCK (block, fn)
        if (ir_op(fn, ir_block(fn, block)->last) == OP_SWITCH)
            changed |= try_switch(fn, block, scratch);
    if (changed)
        cfg_remove_unreachable(fn, scratch);
    return changed;
}
