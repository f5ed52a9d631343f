/* code_loads.c: loads from the address space of code, in the parts that the target reads. */
#include "back/expand/recipes.h"

static Value load_from_code(Expander *e, const Operation *o, Mode mode, int64_t offset) {
    Value address = emit_offset(e, o->x, offset);
    Value load = build_raw(&e->b, OP_CODE_MEM, mode, &address, 1);
    ir_inst(e->fn, load)->access = (Access){.align = 1};
    ir_inst(e->fn, load)->flags |= ir_inst(e->fn, o->value)->flags & INST_VOLATILE;
    return load;
}

Value expand_code_load(Expander *e, const Operation *o) {
    if (covers(e, OP_CODE_MEM, o->mode))
        return SETTLED;
    unsigned bits = mode_bits(o->mode);
    if (mode_is_float(o->mode))
        return emit_convert(e, OP_BITCAST, o->mode, load_from_code(e, o, mode_int(bits), 0));
    if (bits <= e->layout->unit_bits)
        return DECLINED;
    Mode half = mode_int(bits / 2);
    Value first = load_from_code(e, o, half, 0);
    Value second = load_from_code(e, o, half, e->layout->mode_size[half]);
    Halves x = e->layout->is_big_endian ? (Halves){second, first} : (Halves){first, second};
    if (!has_bank(e, o->mode) || is_paired(e, o->mode))
        return set_halves(e, o->value, x.low, x.high);
    Value high = emit_int(e, OP_ASHIFT, emit_resize(e, OP_ANY_EXTEND, o->mode, x.high), bits / 2);
    return emit_union(e, high, emit_resize(e, OP_ZERO_EXTEND, o->mode, x.low));
}
