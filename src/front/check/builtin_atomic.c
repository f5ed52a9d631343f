/* builtin_atomic.c: the __atomic and __sync built-ins.
 *
 * Each works on the object as an unsigned integer of its size. Every memory order is given
 * sequential consistency, which is the strongest. Large objects go to libatomic. */
#include "front/check/builtins.h"

typedef struct {
    Front *f;
    const BuiltinCall *call;
    Expr *address;
    Type *type, *cell; /* of the object, and the integer that stands for it */
    bool is_by_pointer;
    Expr *setup;
} Atomic;

bool atomic_needs_library(const Front *f, const Type *type) {
    uint64_t bits = type->size * f->types.layout->unit_bits;
    if (bits > 64 || !bits || bits & (bits - 1))
        return true;
    /* On bare metal the runtime has a compare-and-swap of each size. */
    const Target *target = f->module->target;
    Mode mode = mode_int(bits);
    return target->machine->triple && mode > f->types.layout->word_mode &&
           !target_has_rule(target, OP_ATOMIC_COMPARE_SWAP, mode);
}

/* The arguments after the first `used` are memory orders and the like. */
static Atomic begin(Front *f, const BuiltinCall *call, uint32_t used) {
    Atomic a = {.f = f, .call = call, .is_by_pointer = call->builtin->detail & ATOMIC_BY_POINTER};
    Expr *address = check_value(f, call->args[0]);
    if (address->type->kind != TYPE_POINTER)
        builtin_refuse_argument(f, call, 0);
    a.type = address->type->base->main;
    a.cell = a.type->size <= 16
                 ? type_integer(&f->types, a.type->size * f->types.layout->unit_bits, true)
                 : NULL;
    if (!a.cell || a.cell->size != a.type->size || !a.type->is_complete ||
        !(a.is_by_pointer || mode_is_int(a.type->mode)))
        builtin_refuse_argument(f, call, 0);
    a.setup = builtin_effects(f, call, used);
    a.address = expr_save(f, address, &a.setup);
    return a;
}

/* What argument `index` points to, as a cell. */
static Expr *pointed_cell(Atomic *a, uint32_t index) {
    Front *f = a->f;
    Expr *pointer = check_value(f, a->call->args[index]);
    if (pointer->type->kind != TYPE_POINTER)
        builtin_refuse_argument(f, a->call, index);
    Type *view = type_with_attributes(&f->types, a->cell, pointer->type->base->align, true);
    return expr_node(f, EXPR_DEREFERENCE, view, expr_save(f, pointer, &a->setup), NULL);
}

static Expr *operand(Atomic *a, uint32_t index) {
    Front *f = a->f;
    Expr *value = a->is_by_pointer ? pointed_cell(a, index)
                                   : check_cast(f, a->call->args[index], a->type, a->call->loc);
    return expr_save(f, expr_convert(f, value, a->cell), &a->setup);
}

/* Of the generic routine of libatomic, whose operands after the object are these addresses. */
static Expr *call_library(Front *f, const char *name, Type *result, Expr *object, Expr **others,
                          uint32_t count) {
    Expr *args[6] = {expr_size_of(f, object->type->base, object->loc), object};
    for (uint32_t i = 0; i < 4; i++)
        args[i + 2] = i < count ? check_cast(f, others[i], f->types.void_pointer, object->loc)
                                : expr_int(f, ATOMIC_STRONGEST_ORDER, object->loc);
    return expr_routine_call(f, name, result, args, count + (result->kind == TYPE_BOOL ? 4 : 3));
}

/* Null unless the operands are passed by address, and no integer can stand for the object. */
static Expr *pass_to_library(Front *f, const BuiltinCall *call, uint32_t count) {
    Expr *object = check_value(f, call->args[0]);
    if (!(call->builtin->detail & ATOMIC_BY_POINTER) || object->type->kind != TYPE_POINTER ||
        !object->type->base->is_complete || !atomic_needs_library(f, object->type->base))
        return NULL;
    return expr_then(
        f, builtin_effects(f, call, count + 1),
        call_library(f, call->builtin->name, call->result, object, call->args + 1, count));
}

static Expr *address_of_copy(Atomic *a, Expr *value, Expr **setup) {
    Expr *copy = expr_temporary(a->f, a->cell, a->call->loc);
    if (value)
        *setup = expr_then(a->f, *setup, expr_store(a->f, copy, value));
    return check_address(a->f, copy, copy->loc);
}

static Expr *operate_in_library(Atomic *a, Op op, Expr *first, Expr *second) {
    Front *f = a->f;
    Expr *setup = NULL, *copies[2];
    copies[0] = address_of_copy(a, first, &setup);
    copies[1] = address_of_copy(a, second, &setup);
    bool swaps = op == OP_ATOMIC_COMPARE_SWAP, exchanges = op == OP_ATOMIC_EXCHANGE;
    const char *name = swaps       ? "__atomic_compare_exchange"
                       : exchanges ? "__atomic_exchange"
                       : first     ? "__atomic_store"
                                   : "__atomic_load";
    Expr *call = call_library(f, name, basic_type(f, swaps ? TYPE_BOOL : TYPE_VOID), a->address,
                              copies, 1 + (swaps || exchanges));
    Expr *old = check_cast(f, copies[exchanges]->left, a->cell, call->loc);
    return expr_then(f, expr_then(f, setup, call), old);
}

static Expr *operate(Atomic *a, Op op, Expr *first, Expr *second) {
    if (atomic_needs_library(a->f, a->cell))
        return operate_in_library(a, op, first, second);
    Type *type = op == OP_ATOMIC_STORE ? basic_type(a->f, TYPE_VOID) : a->cell;
    return expr_operation(a->f, op, type, (Expr *[]){a->address, first, second}, op_info[op].arity,
                          a->call->loc);
}

/* Gives the value, or stores it where argument `index` points. */
static Expr *deliver(Atomic *a, Expr *value, uint32_t index) {
    Front *f = a->f;
    value = a->is_by_pointer ? expr_store(f, pointed_cell(a, index), value)
                             : expr_convert(f, value, a->type);
    return expr_then(f, a->setup, value);
}

Expr *expand_atomic_load(Front *f, const BuiltinCall *call) {
    Expr *routine = pass_to_library(f, call, 1);
    if (routine)
        return routine;
    Atomic a = begin(f, call, call->count - 1);
    return deliver(&a, operate(&a, OP_ATOMIC_LOAD, NULL, NULL), 1);
}

Expr *expand_atomic_store(Front *f, const BuiltinCall *call) {
    Expr *routine = pass_to_library(f, call, 1);
    if (routine)
        return routine;
    bool clears = call->builtin->detail & ATOMIC_CLEARS;
    Atomic a = begin(f, call, 2 - clears);
    Expr *value = clears ? expr_constant(f, a.cell, 0, call->loc) : operand(&a, 1);
    return expr_then(f, a.setup, operate(&a, OP_ATOMIC_STORE, value, NULL));
}

Expr *expand_atomic_exchange(Front *f, const BuiltinCall *call) {
    Expr *routine = pass_to_library(f, call, 2);
    if (routine)
        return routine;
    Atomic a = begin(f, call, call->builtin->detail & ATOMIC_BY_POINTER ? 3 : 2);
    return deliver(&a, operate(&a, OP_ATOMIC_EXCHANGE, operand(&a, 1), NULL), 2);
}

static Expr *combine(Atomic *a, Op op, Expr *old, Expr *value) {
    Expr *result = expr_binary(a->f, op == OP_NOT ? OP_AND : op, a->cell, old, value);
    return op == OP_NOT ? expr_unary(a->f, OP_NOT, a->cell, result) : result;
}

static Expr *fetch_and_combine(Atomic *a, Op op, Expr *value) {
    Front *f = a->f;
    if ((op == OP_PLUS || op == OP_MINUS) && !atomic_needs_library(f, a->cell))
        return operate(a, OP_ATOMIC_FETCH_ADD,
                       op == OP_PLUS ? value : expr_unary(f, OP_NEG, a->cell, value), NULL);
    Type *atomic = type_add_qualifiers(&f->types, a->cell, QUAL_ATOMIC);
    return expr_node(f, EXPR_POSTFIX, a->cell,
                     expr_node(f, EXPR_DEREFERENCE, atomic, a->address, NULL),
                     combine(a, op, expr_new(f, EXPR_OLD_VALUE, a->cell, value->loc), value));
}

Expr *expand_atomic_fetch(Front *f, const BuiltinCall *call) {
    Op op = call->builtin->detail & UINT8_MAX;
    Atomic a = begin(f, call, 2);
    Expr *value = operand(&a, 1), *old = fetch_and_combine(&a, op, value);
    return deliver(&a, call->builtin->detail & ATOMIC_GIVES_NEW ? combine(&a, op, old, value) : old,
                   0);
}

Expr *expand_compare_exchange(Front *f, const BuiltinCall *call) {
    Expr *routine = pass_to_library(f, call, 2);
    if (routine)
        return routine;
    Atomic a = begin(f, call, 3);
    Expr *expectation = pointed_cell(&a, 1), *desired = operand(&a, 2);
    Expr *expected = expr_save(f, expr_convert(f, expectation, a.cell), &a.setup);
    Expr *found = expr_save(f, operate(&a, OP_ATOMIC_COMPARE_SWAP, expected, desired), &a.setup);
    Expr *failure = expr_then(f, expr_store(f, expectation, found), expr_int(f, 0, call->loc));
    Expr *succeeds = expr_binary(f, OP_EQ, failure->type, found, expected);
    return expr_then(f, a.setup, expr_choice(f, succeeds, expr_int(f, 1, call->loc), failure));
}

Expr *expand_compare_and_swap(Front *f, const BuiltinCall *call) {
    Atomic a = begin(f, call, 3);
    Expr *expected = operand(&a, 1);
    Expr *found = operate(&a, OP_ATOMIC_COMPARE_SWAP, expected, operand(&a, 2));
    if (!(call->builtin->detail & ATOMIC_GIVES_TRUTH))
        return deliver(&a, found, 0);
    return expr_then(f, a.setup, expr_binary(f, OP_EQ, basic_type(f, TYPE_INT), found, expected));
}

Expr *expand_atomic_flag(Front *f, const BuiltinCall *call) {
    bool sets = call->builtin->detail;
    Type *flag = basic_type(f, TYPE_UNSIGNED_CHAR);
    call->args[0] = check_cast(f, call->args[0], type_pointer(&f->types, flag), call->loc);
    Atomic a = begin(f, call, 1);
    Expr *value = expr_constant(f, a.cell, sets, call->loc);
    return expr_then(f, a.setup,
                     operate(&a, sets ? OP_ATOMIC_EXCHANGE : OP_ATOMIC_STORE, value, NULL));
}

Expr *expand_lock_free(Front *f, const BuiltinCall *call) {
    const DataLayout *layout = f->types.layout;
    if (!expr_is_constant(call->args[0]) && call->builtin->detail) {
        Expr *object = check_cast(f, call->args[1], f->types.void_pointer, call->loc);
        return expr_routine_call(f, call->builtin->name, call->result,
                                 (Expr *[]){call->args[0], object}, 2);
    }
    Bits size = check_integer_constant(f, call->args[0], "the size of an atomic object")->bits;
    return expr_int(f, size && !(size & (size - 1)) && size <= layout->mode_size[layout->word_mode],
                    call->loc);
}

Expr *expand_fence(Front *f, const BuiltinCall *call) {
    return expr_then(f, builtin_effects(f, call, 0),
                     expr_operation(f, OP_FENCE, call->result, NULL, 0, call->loc));
}
