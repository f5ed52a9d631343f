/* support.c: what the target can do, as the recipes ask it. */
#include "back/expand/expander.h"

static bool is_small_constant(const Expander *e, Value x) {
    return x && is_constant(e, x) && mode_is_int(mode_of(e, x)) && width_of(e, x) <= 64;
}

bool covers_shape(Expander *e, Shape shape, Value second) {
    if (shape_cost(e, shape) != NO_COVER)
        return true;
    /* An instruction that adds any number to a pair takes an address as well. */
    bool adds_symbol = second && shape.op == OP_PLUS && ir_op(e->fn, second) == OP_SYMBOL;
    if (!adds_symbol && !is_small_constant(e, second))
        return false;
    int64_t constant =
        adds_symbol ? (int64_t)(sign_bit(shape.mode) - 1) : ir_int_value(e->fn, second);
    return operations_cost_with(e->operations, e->scratch, shape, constant) != NO_COVER;
}

bool is_extended_mode(const Expander *e, Mode mode) {
    return has_bank(e, mode) &&
           e->target->banks[e->target->machine->bank_of_mode[mode]].extended_mode == mode;
}

Mode wider_mode(const Expander *e, Mode mode) {
    if (!mode_is_int(mode))
        return MODE_VOID;
    for (Mode wide = mode + 1; wide <= MODE_I128; wide++)
        if (has_bank(e, wide) && !is_extended_mode(e, wide) && !is_paired(e, wide))
            return wide;
    return MODE_VOID;
}

static Mode first_working_mode(const Expander *e, Mode mode) {
    return mode_is_int(mode) && (!has_bank(e, mode) || is_paired(e, mode)) ? e->word : mode;
}

Mode working_mode(Expander *e, Op op, Mode mode, Value second) {
    if (is_paired(e, mode) && covers_shape(e, (Shape){.op = op, .mode = mode}, second))
        return mode;
    for (mode = first_working_mode(e, mode); mode != MODE_VOID; mode = wider_mode(e, mode))
        if (covers_shape(e, (Shape){.op = op, .mode = mode}, second))
            break;
    return mode;
}

int cost_with(Expander *e, Op op, Mode mode, int64_t constant) {
    for (mode = first_working_mode(e, mode); mode != MODE_VOID; mode = wider_mode(e, mode)) {
        int cost = operations_cost_with(e->operations, e->scratch, (Shape){.op = op, .mode = mode},
                                        (int64_t)bits_signed((Bits)constant, mode));
        if (cost != NO_COVER)
            return cost;
    }
    return NO_COVER;
}

bool is_compiling(const Expander *e, const char *routine) {
    const Module *module = e->fn->module;
    Name name = module_symbol(module, e->fn->symbol)->name;
    return name != NO_NAME && strcmp(name_text(&module->context->names, name), routine) == 0;
}
