/* emit.c: small sequences that several recipes need. */
#include "abi/abi.h"
#include "back/expand/expander.h"

Value emit_resize(Expander *e, Op extension, Mode mode, Value x) {
    bool keeps_only_low_bits = extension == OP_ANY_EXTEND || mode <= mode_of(e, x);
    if (keeps_only_low_bits && ir_op(e->fn, x) == OP_TRUNCATE &&
        mode_of(e, ir_arg(e->fn, x, 0)) == mode)
        return ir_arg(e->fn, x, 0);
    if (mode <= mode_of(e, x))
        return emit_convert(e, OP_TRUNCATE, mode, x);
    /* Small negative immediates are commoner than large positive ones. */
    if (extension == OP_ANY_EXTEND && is_constant(e, x))
        extension = OP_SIGN_EXTEND;
    return emit_convert(e, extension, mode, x);
}

Op cheaper_extension(Expander *e, Mode to, Mode from) {
    int by_sign = conversion_cost(e, OP_SIGN_EXTEND, to, from);
    int by_zeros = conversion_cost(e, OP_ZERO_EXTEND, to, from);
    bool prefers_sign = by_sign != NO_COVER && (by_zeros == NO_COVER || by_sign < by_zeros);
    return prefers_sign ? OP_SIGN_EXTEND : OP_ZERO_EXTEND;
}

Value emit_sign_mask(Expander *e, Value x) {
    return emit_int(e, OP_ASHIFTRT, x, width_of(e, x) - 1);
}

Value emit_sign_flip(Expander *e, Value x) {
    return emit_bits(e, OP_PLUS, x, sign_bit(mode_of(e, x)));
}

Value emit_union(Expander *e, Value x, Value y) {
    return emit(e, has(e, OP_IOR, mode_of(e, x)) ? OP_IOR : OP_PLUS, x, y);
}

Value emit_library_call(Expander *e, const char *routine, Mode result, const Value *args,
                        uint32_t count, bool is_signed) {
    if (!routine || is_compiling(e, routine))
        return DECLINED;
    Value value = abi_library_call(&e->b, routine, result, args, count, is_signed);
    return result == MODE_VOID ? DELETED : value;
}

/* The routine returns a struct of the quotient and the remainder, and serves both in a block. */
static Value emit_divmod(Expander *e, const Operation *o) {
    bool is_signed = o->op == OP_DIV || o->op == OP_MOD;
    unsigned bits = mode_bits(o->mode);
    Map *calls = &e->divisions[is_signed];
    Value both = map_get(calls, map_pair(o->x, o->y));
    if (!both || !is_present(e, both) || ir_inst(e->fn, both)->block != e->b.block) {
        const char *routine = arena_printf(e->scratch, "__%sdivmod%s4", is_signed ? "" : "u",
                                           bits == 16   ? "hi"
                                           : bits == 32 ? "si"
                                                        : "di");
        both =
            emit_library_call(e, routine, mode_int(2 * bits), (Value[]){o->x, o->y}, 2, is_signed);
        if (both == DECLINED)
            return DECLINED;
        map_put(e->scratch, calls, map_pair(o->x, o->y), both);
    }
    if ((o->op == OP_MOD || o->op == OP_UMOD) != e->layout->is_big_endian)
        both = emit_int(e, OP_LSHIFTRT, both, bits);
    return emit_convert(e, OP_TRUNCATE, o->mode, both);
}

Value emit_routine(Expander *e, const Operation *o) {
    if (op_is(o->op, OPF_COMPARES))
        return DECLINED;
    if (o->op >= OP_DIV && o->op <= OP_UMOD &&
        o->mode == e->target->machine->convention.divmod_mode)
        return emit_divmod(e, o);
    Shape shape = {.op = o->op, .mode = o->mode, .operand_mode = o->operand_mode};
    const char *routine = shape_routine_name(e->scratch, shape);
    if (!routine || is_compiling(e, routine))
        return DECLINED;
    Value args[] = {o->x, o->y};
    if (op_is_plain_shift(o->op))
        args[1] = emit_resize(e, OP_ZERO_EXTEND, e->layout->scalar_mode[SCALAR_INT], o->y);
    bool is_unsigned = o->op == OP_UDIV || o->op == OP_UMOD || o->op == OP_UNSIGNED_FLOAT ||
                       o->op == OP_UNSIGNED_FIX;
    return emit_library_call(e, routine, o->mode, args, o->y ? 2 : 1, !is_unsigned);
}

bool reaches_back_too_far(const Expander *e, Value sum) {
    const Machine *machine = e->target->machine;
    return machine->least_offset == 0 && machine->most_offset > 0 &&
           ir_int_value(e->fn, ir_arg(e->fn, sum, 1)) < 0 &&
           !op_is(ir_op(e->fn, ir_arg(e->fn, sum, 0)), OPF_LEAF);
}

Value emit_offset(Expander *e, Value address, int64_t units) {
    Func *fn = e->fn;
    if (units != 0 && ir_op(fn, address) == OP_PLUS && is_constant(e, ir_arg(fn, address, 1)) &&
        !reaches_back_too_far(e, address)) {
        units = (int64_t)((uint64_t)units + (uint64_t)ir_int_value(fn, ir_arg(fn, address, 1)));
        address = ir_arg(fn, address, 0);
    }
    return emit_int(e, OP_PLUS, address, units);
}
