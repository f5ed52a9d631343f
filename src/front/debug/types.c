/* types.c: C's types as entries. Only those that a described declaration reaches get one. */
#include "front/debug/debug.h"

static DebugEntry *describe(Front *f, const Type *type, const Entity *written);

void debug_note_typedef(Front *f, Name declared, SourceLoc loc, const Entity *definition) {
    Describer *d = f->debug;
    /* One that is repeated, as in `typedef T T`, would be its own type. */
    if (declared == definition->name)
        return;
    VEC_PUSH(&f->context->arena, &d->typedefs, definition);
    map_put(&f->context->arena, &d->typedef_of_declaration, map_pair(declared, loc),
            d->typedefs.count);
}

static const Entity *typedef_of(const Front *f, Name name, SourceLoc loc) {
    uint32_t number = map_get(&f->debug->typedef_of_declaration, map_pair(name, loc));
    return number ? f->debug->typedefs.items[number - 1] : NULL;
}

DebugEntry *debug_declared_type(Front *f, const Type *type, Name name, SourceLoc loc) {
    return describe(f, type, typedef_of(f, name, loc));
}

static DebugEntry *derived(Front *f, uint16_t tag, DebugEntry *base) {
    DebugEntry *entry = debug_entry_new(f->module, NULL, tag, NO_NAME);
    entry->type = base;
    return entry;
}

static DebugEntry *qualified(Front *f, DebugEntry *entry, unsigned qualifiers) {
    if (qualifiers & QUAL_RESTRICT)
        entry = derived(f, DW_TAG_restrict_type, entry);
    if (qualifiers & QUAL_VOLATILE)
        entry = derived(f, DW_TAG_volatile_type, entry);
    return qualifiers & QUAL_CONST ? derived(f, DW_TAG_const_type, entry) : entry;
}

static uint8_t encoding_of(const Type *type) {
    if (type->kind == TYPE_COMPLEX)
        return type_is_float(type->base) ? DW_ATE_complex_float : DW_ATE_lo_user;
    if (type->kind == TYPE_BOOL)
        return DW_ATE_boolean;
    if (type_is_float(type))
        return DW_ATE_float;
    if (type->kind <= TYPE_UNSIGNED_CHAR)
        return type->is_unsigned ? DW_ATE_unsigned_char : DW_ATE_signed_char;
    return type->is_unsigned ? DW_ATE_unsigned : DW_ATE_signed;
}

static DebugEntry *describe_arithmetic(Front *f, const Type *type) {
    DebugEntry *entry = debug_entry_new(f->module, NULL, DW_TAG_base_type,
                                        name_of(&f->context->names, described(f, type)));
    debug_add_number(f->module, entry, DW_AT_byte_size, type->size);
    debug_add_number(f->module, entry, DW_AT_encoding, encoding_of(type));
    return entry;
}

static DebugEntry *describe_pointer(Front *f, const Type *type, const Entity *written) {
    DebugEntry *entry = derived(f, DW_TAG_pointer_type, describe(f, type->base, written));
    debug_add_number(f->module, entry, DW_AT_byte_size, type->size);
    if (type->base->qualifiers & QUAL_CODE_SPACE)
        debug_add_number(f->module, entry, DW_AT_address_class, 1);
    return entry;
}

static DebugEntry *describe_array(Front *f, const Type *type, const Entity *written) {
    DebugEntry *entry = derived(f, DW_TAG_array_type, describe(f, type->base, written));
    debug_add_flag(f->module, entry, DW_AT_GNU_vector, type->kind == TYPE_VECTOR);
    DebugEntry *range = debug_entry_new(f->module, entry, DW_TAG_subrange_type, NO_NAME);
    if (type->is_complete && !type->size_variable)
        debug_add_number(f->module, range, DW_AT_count, type->length);
    return entry;
}

static DebugEntry *describe_function(Front *f, const Type *type, const Entity *written) {
    DebugEntry *entry = derived(f, DW_TAG_subroutine_type, describe(f, type->base, written));
    debug_add_flag(f->module, entry, DW_AT_prototyped, type->has_prototype);
    for (uint64_t i = 0; type->has_prototype && i < type->length; i++)
        debug_entry_new(f->module, entry, DW_TAG_formal_parameter, NO_NAME)->type =
            describe(f, type->params[i], NULL);
    if (type->is_variadic)
        debug_entry_new(f->module, entry, DW_TAG_unspecified_parameters, NO_NAME);
    return entry;
}

static DebugEntry *describe_tagged(Front *f, const Type *type) {
    uint16_t tag = type->kind == TYPE_STRUCT  ? DW_TAG_structure_type
                   : type->kind == TYPE_UNION ? DW_TAG_union_type
                                              : DW_TAG_enumeration_type;
    DebugEntry *entry = debug_entry_new(f->module, NULL, tag, type->tag->name);
    VEC_PUSH(&f->context->arena, &f->debug->unfinished, (DescribedType){type, entry});
    return entry;
}

static DebugEntry *describe_typedef(Front *f, const Entity *definition) {
    DebugEntry *entry = debug_entry_new(f->module, NULL, DW_TAG_typedef, definition->name);
    entry->loc = definition->loc;
    /* A chain of typedefs may be of any length, so this link is followed later. */
    VEC_PUSH(&f->context->arena, &f->debug->unfinished, (DescribedType){definition->type, entry});
    return entry;
}

static bool is_named_by(const Type *type, const Entity *written) {
    return written && type->main == written->type->main &&
           !(written->type->qualifiers & ~type->qualifiers);
}

static DebugEntry *describe_anew(Front *f, const Type *type, const Entity *written) {
    if (is_named_by(type, written))
        return type == written->type ? describe_typedef(f, written)
                                     : qualified(f, describe(f, written->type, written),
                                                 type->qualifiers & ~written->type->qualifiers);
    if (type->kind == TYPE_ARRAY) /* its qualifiers are those of its elements */
        return describe_array(f, type, written);
    if (type != type->main)
        return qualified(f, describe(f, type->main, written), type->qualifiers);
    switch (type->kind) {
    case TYPE_VOID: return NULL;
    case TYPE_POINTER: return describe_pointer(f, type, written);
    case TYPE_VECTOR: return describe_array(f, type, written);
    case TYPE_FUNCTION: return describe_function(f, type, written);
    default: return type->tag ? describe_tagged(f, type) : describe_arithmetic(f, type);
    }
}

static uint32_t number_of(Front *f, const void *object) {
    Map *numbers = &f->debug->number_of_address;
    if (object && !map_get(numbers, (uintptr_t)object))
        map_put(&f->context->arena, numbers, (uintptr_t)object, numbers->count + 1);
    return object ? map_get(numbers, (uintptr_t)object) : 0;
}

/* `written` is the typedef that the type may be derived from, or null. */
static DebugEntry *describe(Front *f, const Type *type, const Entity *written) {
    Describer *d = f->debug;
    if (!type->base && !is_named_by(type, written))
        written = NULL;
    uint64_t key = map_pair(number_of(f, type), number_of(f, written));
    if (!map_get(&d->entry_of_type, key)) {
        VEC_PUSH(&f->context->arena, &d->entries, describe_anew(f, type, written));
        map_put(&f->context->arena, &d->entry_of_type, key, d->entries.count);
    }
    return d->entries.items[map_get(&d->entry_of_type, key) - 1];
}

static void describe_member(Front *f, DebugEntry *record, const Member *member) {
    if (member->is_bit_field && !member->name)
        return;
    DebugEntry *entry = debug_entry_new(f->module, record, DW_TAG_member, member->name);
    entry->type = debug_declared_type(f, member->type, member->name, member->loc);
    if (member->is_bit_field) {
        debug_add_number(f->module, entry, DW_AT_bit_size, member->bit_width);
        debug_add_number(f->module, entry, DW_AT_data_bit_offset,
                         member->offset * f->types.layout->unit_bits + member->bit_offset);
    } else {
        debug_add_number(f->module, entry, DW_AT_data_member_location, member->offset);
    }
}

static void describe_enumerators(Front *f, DebugEntry *parent, const Type *type) {
    parent->type = describe(f, basic_type(f, type->kind), NULL);
    for (uint32_t i = 0; i < type->tag->enumerator_count; i++) {
        const Entity *constant = type->tag->enumerators[i];
        DebugEntry *entry = debug_entry_new(f->module, parent, DW_TAG_enumerator, constant->name);
        if (type->is_unsigned)
            debug_add_number(f->module, entry, DW_AT_const_value, (uint64_t)constant->constant);
        else
            debug_add_signed(f->module, entry, DW_AT_const_value, (int64_t)constant->constant);
    }
}

static void complete_tagged(Front *f, DebugEntry *entry, const Type *type) {
    debug_add_flag(f->module, entry, DW_AT_declaration, !type->is_complete);
    if (!type->is_complete)
        return;
    debug_add_number(f->module, entry, DW_AT_byte_size, type->size);
    for (uint32_t i = 0; i < type->tag->member_count; i++)
        describe_member(f, entry, &type->tag->members[i]);
    if (!type_is_record(type))
        describe_enumerators(f, entry, type);
}

void debug_complete_types(Front *f) {
    while (f->debug->unfinished.count) {
        DescribedType next = VEC_POP(&f->debug->unfinished);
        DebugEntry *entry = next.entry;
        if (entry->tag == DW_TAG_typedef)
            entry->type = debug_declared_type(f, next.type, entry->name, entry->loc);
        else
            complete_tagged(f, entry, next.type);
    }
}
