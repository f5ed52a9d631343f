/* memory.c: reading, writing and copying places. */
#include "front/lower/lower.h"

/* A character may reach anything. The signed and unsigned forms of a type share a set, and so do
 * all pointers, and floating types of one format. */
static AliasSet alias_set(const Lowering *l, Place place) {
    const Type *type = place.type;
    if (place.may_alias || !l->trusts_alias_types)
        return 0;
    if (type->kind >= TYPE_CHAR && type->kind <= TYPE_UNSIGNED_CHAR)
        return 0;
    if (type_is_float(type))
        return TYPE_POINTER + type->mode;
    return type_is_integer(type) && type->kind != TYPE_BOOL ? type->kind - type->is_unsigned
                                                            : type->kind;
}

static void mark_volatile(Lowering *l, Value access, Place place) {
    if (place.type->qualifiers & QUAL_VOLATILE)
        ir_inst(l->fn, access)->flags |= INST_VOLATILE;
}

Value lower_memory_access(Lowering *l, Place place, Mode mode, Value stored) {
    place.align = alignment_check(l, place, stored != 0);
    Op op = stored ? OP_STORE : place.is_in_code_space ? OP_CODE_MEM : OP_MEM;
    Value inst = build_raw(&l->b, op, mode, (Value[]){place.address, stored}, stored ? 2 : 1);
    ir_inst(l->fn, inst)->access = (Access){alias_set(l, place), place.align};
    mark_volatile(l, inst, place);
    return inst;
}

Value lower_reduce(Lowering *l, Value value, unsigned width, bool is_unsigned) {
    Mode mode = ir_mode(l->fn, value);
    unsigned spare = mode_bits(mode) - width;
    if (!spare)
        return value;
    if (is_unsigned)
        return build_binary(&l->b, OP_AND, value, ir_const(l->fn, mode, bits_mask(mode) >> spare));
    return build_binary_int(&l->b, OP_ASHIFTRT, build_binary_int(&l->b, OP_ASHIFT, value, spare),
                            spare);
}

static Value register_access(Lowering *l, Place place, Value stored) {
    Value inst = stored ? build_raw(&l->b, OP_WRITE_REGISTER, MODE_VOID, &stored, 1)
                        : build_raw(&l->b, OP_READ_REGISTER, place.type->mode, NULL, 0);
    ir_inst(l->fn, inst)->index =
        target_find_register(l->f->module->target, spelled(l->f, place.register_name));
    return inst;
}

Value place_load(Lowering *l, Place place) {
    if (place.variable)
        return vars_read(l->variables, place.variable, l->b.block);
    if (place.register_name)
        return register_access(l, place, 0);
    if (place.bit_field)
        return bit_field_load(l, place);
    if (place.type->qualifiers & QUAL_ATOMIC && !place.is_in_code_space)
        return atomic_load_place(l, place);
    return lower_memory_access(l, place, place.type->mode, 0);
}

Value place_store(Lowering *l, Place place, Value value) {
    if (place.variable) {
        vars_write(l->variables, place.variable, l->b.block, value);
    } else if (place.register_name) {
        register_access(l, place, value);
    } else if (place.bit_field) {
        bit_field_store(l, place, value);
        return lower_reduce(l, value, place.bit_field->bit_width, place.type->is_unsigned);
    } else if (place.type->qualifiers & QUAL_ATOMIC) {
        atomic_store_place(l, place, value);
    } else {
        lower_memory_access(l, place, place.type->mode, value);
    }
    return value;
}

static Value block_operation(Lowering *l, Op op, Place to, Value source, uint64_t size) {
    Value args[] = {to.address, source, ir_int(l->fn, l->f->types.layout->pointer_mode, size)};
    Value inst = build_raw(&l->b, op, MODE_VOID, args, 3);
    ir_inst(l->fn, inst)->access = (Access){0, to.align};
    mark_volatile(l, inst, to);
    return inst;
}

static void copy_unit(Lowering *l, Place to, Place from, uint64_t offset) {
    Type *unit = basic_type(l->f, TYPE_UNSIGNED_CHAR);
    Type *read = type_add_qualifiers(&l->f->types, unit, from.type->qualifiers & QUAL_VOLATILE);
    Type *written = type_add_qualifiers(&l->f->types, unit, to.type->qualifiers & QUAL_VOLATILE);
    Value value = place_load(l, place_at(l, from, read, offset));
    place_store(l, place_at(l, to, written, offset), value);
}

/* Makes the address one that starts there, and moves on a unit at each turn of the block. */
static void step_in_loop(Lowering *l, Place *place) {
    Value phi = build_phi(l->fn, l->b.block, ir_mode(l->fn, place->address));
    ir_push_arg(l->fn, phi, place->address);
    place->address = phi;
    place->align = 1;
}

/* A short copy has no loop, so that the optimizer can see through it. */
static void copy_from_code_space(Lowering *l, Place to, Place from, uint64_t size) {
    enum { MOST_UNROLLED = 4 };
    if (size <= MOST_UNROLLED) {
        for (uint64_t i = 0; i < size; i++)
            copy_unit(l, to, from, i);
        return;
    }
    Value end = build_offset(&l->b, from.address, (int64_t)size);
    BlockId body = cfg_new_block(l->fn), done = cfg_new_block(l->fn);
    build_jump(&l->b, body);
    l->b.block = body;
    step_in_loop(l, &to);
    step_in_loop(l, &from);
    copy_unit(l, to, from, 0);
    Value next = build_offset(&l->b, from.address, 1);
    ir_push_arg(l->fn, to.address, build_offset(&l->b, to.address, 1));
    ir_push_arg(l->fn, from.address, next);
    build_branch(&l->b, build_compare(&l->b, OP_NE, next, end), body, done);
    l->b.block = done;
}

void place_copy(Lowering *l, Place to, Place from, uint64_t size) {
    if (from.is_in_code_space) {
        copy_from_code_space(l, to, from, size);
        return;
    }
    from.align = alignment_check(l, from, false);
    to.align = alignment_check(l, to, true);
    if (from.align < to.align)
        to.align = from.align;
    if (size)
        mark_volatile(l, block_operation(l, OP_COPY_MEMORY, to, from.address, size), from);
}

void place_clear(Lowering *l, Place place, uint64_t size) {
    if (size)
        block_operation(l, OP_SET_MEMORY, place,
                        ir_int(l->fn, basic_type(l->f, TYPE_CHAR)->mode, 0), size);
}

Mode integer_mode_of(const Front *f, const Type *type) {
    uint64_t bits = type->size <= 16 ? type->size * f->types.layout->unit_bits : 0;
    return bits >= 8 && bits <= 128 ? mode_int(bits) : MODE_VOID;
}

static bool goes_through_memory(const Type *type, Mode cell) {
    return mode_bits(type->mode) != mode_bits(cell);
}

Value lower_to_integer(Lowering *l, Type *type, Value value) {
    Mode cell = integer_mode_of(l->f, type);
    if (!goes_through_memory(type, cell))
        return type->mode == cell ? value : build_unary(&l->b, OP_BITCAST, cell, value);
    Place copy = {
        .type = type->main, .address = value, .align = type->main->align, .may_alias = true};
    if (type->mode) {
        copy.address = lower_temporary(l, type).address;
        place_store(l, copy, value);
    }
    return lower_memory_access(l, copy, cell, 0);
}

Value lower_from_integer(Lowering *l, Type *type, Value bits) {
    Mode cell = integer_mode_of(l->f, type);
    if (!goes_through_memory(type, cell))
        return type->mode == cell ? bits : build_unary(&l->b, OP_BITCAST, type->mode, bits);
    Place copy = lower_temporary(l, type);
    copy.may_alias = true;
    lower_memory_access(l, copy, cell, bits);
    return type->mode ? place_load(l, copy) : copy.address;
}
