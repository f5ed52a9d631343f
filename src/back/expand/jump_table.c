/* jump_table.c: a dense cluster of cases as a jump through a table of labels. */
#include "back/expand/switch.h"
#include "ir/cfg.h"

/* Of a new block that only the current block's indirect jump reaches. */
static SymbolId new_label(Expander *e, BlockId landing) {
    Func *fn = e->fn;
    BlockId block = cfg_new_block(fn);
    SymbolId label = module_private_symbol(fn->module, SYMBOL_LABEL);
    module_symbol(fn->module, label)->flags |= SYMF_DEFINED;
    ir_block(fn, block)->label = label;
    VEC_PUSH(&fn->arena, &fn->labels, label);
    cfg_add_edge(fn, e->b.block, block);
    build_jump(&(Builder){.fn = fn, .block = block, .loc = e->b.loc}, landing);
    return label;
}

static void fill_table(Expander *e, SymbolId table, DataAddress entry, const Entries *entries) {
    Module *module = e->fn->module;
    Map label_of = {0};
    for (uint32_t i = 0; i < entries->count; i++) {
        BlockId landing = entries->landings[i];
        if (!map_get(&label_of, landing))
            map_put(e->scratch, &label_of, landing, new_label(e, landing));
        entry.symbol = map_get(&label_of, landing);
        VEC_PUSH(&module->context->arena, &module_symbol(module, table)->data.addresses, entry);
        entry.offset += e->layout->mode_size[entry.mode];
    }
}

void emit_table_jump(Expander *e, const Entries *entries) {
    Mode pointer = e->layout->pointer_mode;
    bool is_relative = e->options->pic != PIC_NONE;
    Mode mode = is_relative && pointer > MODE_I32 ? MODE_I32 : pointer;
    SymbolId table = module_table_symbol(e->fn->module, mode, entries->count);
    fill_table(e, table, (DataAddress){.base = is_relative ? table : 0, .mode = mode}, entries);

    Value start = ir_symbol(e->fn, table);
    Value offset = emit_int(e, OP_MULT, entries->index, e->layout->mode_size[mode]);
    Value target = build_table_load(&e->b, mode, table, offset);
    if (is_relative)
        target = emit(e, OP_PLUS, emit_convert(e, OP_SIGN_EXTEND, pointer, target), start);
    build_raw(&e->b, OP_INDIRECT_JUMP, MODE_VOID, &target, 1);
}
