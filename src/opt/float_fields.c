/* float_fields.c: loads a floating field by itself, where it was cut out of a wider load.
 *
 * A struct that is passed by value is loaded in the convention's pieces. Once the call is inlined,
 * a field would reach its floating register by way of a shift and an integer register. */
#include "ir/build.h"
#include "opt/contents.h"
#include "opt/pass.h"

/* The load whose bits, from `*shift` up, are the operand of this bitcast; or 0. */
static Value source_load(const Func *fn, Value bitcast, uint64_t *shift) {
    Value x = ir_arg(fn, bitcast, 0);
    if (ir_op(fn, x) == OP_TRUNCATE)
        x = ir_arg(fn, x, 0);
    *shift = 0;
    if (ir_op(fn, x) == OP_LSHIFTRT && ir_op(fn, ir_arg(fn, x, 1)) == OP_CONST) {
        *shift = (uint64_t)ir_bits(fn, ir_arg(fn, x, 1));
        x = ir_arg(fn, x, 0);
    }
    if (ir_op(fn, x) == OP_BITCAST)
        x = ir_arg(fn, x, 0);
    bool is_plain = ir_op(fn, x) == OP_MEM && !(ir_inst(fn, x)->flags & INST_VOLATILE);
    return is_plain && contents_are_bits(ir_mode(fn, x)) ? x : 0;
}

static bool load_alone(Func *fn, Value field) {
    uint64_t shift;
    Value whole = source_load(fn, field, &shift);
    Mode mode = ir_mode(fn, field);
    if (!whole || !contents_are_bits(mode) || shift % mode_bits(mode) ||
        shift >= mode_bits(ir_mode(fn, whole)))
        return false;
    const DataLayout *layout = module_layout(fn->module);
    uint64_t offset = shift / layout->unit_bits;
    if (layout->is_big_endian)
        offset = layout->mode_size[ir_mode(fn, whole)] - layout->mode_size[mode] - offset;
    Access access = contents_access_at(ir_inst(fn, whole)->access, offset);
    Builder b = build_before(fn, whole);
    Value address = ir_arg(fn, whole, 0);
    Mode pointer = ir_mode(fn, address);
    address = build_op(&b, OP_PLUS, pointer, (Value[]){address, ir_const(fn, pointer, offset)},
                       INST_IN_BOUNDS);
    ir_replace(fn, field, build_load(&b, mode, address, access));
    return true;
}

bool load_float_fields(Func *fn, Arena *scratch) {
    (void)scratch;
    bool changed = false;
    FOR_EACH_BLOCK (block, fn)
        FOR_EACH_INST (value, fn, block)
            if (ir_op(fn, value) == OP_BITCAST && mode_is_float(ir_mode(fn, value)))
                changed |= load_alone(fn, value);
    return changed;
}
