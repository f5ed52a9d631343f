/* atomics.c: _Atomic objects. One of up to 64 bits is accessed as an integer of its size, if the
 * target can. The others go to libatomic, by address. */
#include "front/lower/lower.h"

static Value address_of(Lowering *l, Type *type, Value value) {
    if (!type->mode)
        return value;
    Place copy = lower_temporary(l, type);
    place_store(l, copy, value);
    return copy.address;
}

static Value value_in(Lowering *l, Place place) {
    return place.type->mode ? place_load(l, place) : place.address;
}

/* `desired` is 0 unless it is a compare-and-exchange, whose success it then gives. */
static Value call_library(Lowering *l, const char *name, Place place, Value other, Value desired) {
    Value order = ir_int(l->fn, basic_type(l->f, TYPE_INT)->mode, ATOMIC_STRONGEST_ORDER);
    Value size = ir_int(l->fn, l->f->types.size->mode, place.type->size);
    Value args[] = {size, place.address, other, desired ? desired : order, order, order};
    Mode result = desired ? basic_type(l->f, TYPE_BOOL)->mode : MODE_VOID;
    return abi_library_call(&l->b, name, result, args, desired ? 6 : 4, false);
}

static Place library_load(Lowering *l, Place place) {
    Place copy = lower_temporary(l, place.type);
    call_library(l, "__atomic_load", place, copy.address, 0);
    return copy;
}

static Value load_cell(Lowering *l, Place place) {
    return build_raw(&l->b, OP_ATOMIC_LOAD, integer_mode_of(l->f, place.type), &place.address, 1);
}

Value atomic_load_place(Lowering *l, Place place) {
    if (atomic_needs_library(l->f, place.type))
        return value_in(l, library_load(l, place));
    return lower_from_integer(l, place.type, load_cell(l, place));
}

void atomic_store_place(Lowering *l, Place place, Value value) {
    if (atomic_needs_library(l->f, place.type)) {
        call_library(l, "__atomic_store", place, address_of(l, place.type, value), 0);
        return;
    }
    Value args[] = {place.address, lower_to_integer(l, place.type, value)};
    build_raw(&l->b, OP_ATOMIC_STORE, ir_mode(l->fn, args[1]), args, 2);
}

/* These two give whether the object still had its old value, and so has the new one. */
static Value try_in_library(Lowering *l, Place place, const Expr *expr, Value *old, Value *new) {
    Place expected = library_load(l, place);
    *old = l->old_value = value_in(l, expected);
    *new = lower_operand(l, expr->right);
    return call_library(l, "__atomic_compare_exchange", place, expected.address,
                        address_of(l, place.type, *new));
}

static Value try_in_cell(Lowering *l, Place place, const Expr *expr, Value *old, Value *new) {
    Value expected = load_cell(l, place);
    *old = l->old_value = lower_from_integer(l, place.type, expected);
    *new = lower_operand(l, expr->right);
    Value args[] = {place.address, expected, lower_to_integer(l, place.type, *new)};
    Value found = build_raw(&l->b, OP_ATOMIC_COMPARE_SWAP, ir_mode(l->fn, expected), args, 3);
    return build_compare(&l->b, OP_EQ, found, expected);
}

Value atomic_modify(Lowering *l, Place place, const Expr *expr) {
    BlockId retry = cfg_new_block(l->fn), done = cfg_new_block(l->fn);
    lower_fall_into(l, retry);
    Value old, new;
    Value succeeded = atomic_needs_library(l->f, place.type)
                          ? try_in_library(l, place, expr, &old, &new)
                          : try_in_cell(l, place, expr, &old, &new);
    build_branch(&l->b, succeeded, done, retry);
    l->b.block = done;
    return expr->kind == EXPR_POSTFIX ? old : new;
}
