/* passing.c: a type as the calling convention sees it: a flat list of scalars. */
#include "front/types/type.h"

typedef struct {
    const DataLayout *layout;
    AbiField fields[ABI_MAX_FIELDS];
    uint32_t count;
    bool has_union;
} Flattening;

static void add_field(Flattening *flat, AbiField field) {
    if (flat->count < ABI_MAX_FIELDS)
        flat->fields[flat->count++] = field;
}

static void flatten_bit_field(Flattening *flat, const Member *member, uint64_t offset) {
    Mode mode = flat->layout->scalar_mode[SCALAR_CHAR];
    unsigned end = member->bit_offset + member->bit_width;
    uint8_t size = (uint8_t)((end + flat->layout->unit_bits - 1) / flat->layout->unit_bits);
    while (mode < MODE_I128 && mode_bits(mode) < end)
        mode++;
    if (member->bit_width)
        add_field(flat, (AbiField){.offset = offset, .mode = mode, .bit_field_size = size});
}

static void add_whole(Flattening *flat, const Type *type, uint64_t offset) {
    bool is_vector = type->kind == TYPE_VECTOR;
    add_field(flat, (AbiField){.offset = offset,
                               .vector_length = is_vector ? type->length : 0,
                               .mode = is_vector ? type->base->mode : type->mode,
                               .is_pointer = type->kind == TYPE_POINTER});
}

static void flatten(Flattening *flat, const Type *type, uint64_t offset) {
    if (!type->size || flat->count == ABI_MAX_FIELDS)
        return;
    if (type_is_record(type)) {
        flat->has_union |= type->kind == TYPE_UNION;
        for (uint32_t i = 0; i < type->tag->member_count; i++) {
            const Member *member = &type->tag->members[i];
            if (member->is_bit_field)
                flatten_bit_field(flat, member, offset + member->offset);
            else
                flatten(flat, member->type, offset + member->offset);
        }
    } else if (type_is_aggregate(type) && type->kind != TYPE_VECTOR) {
        for (uint64_t i = 0; i < type->length && i < ABI_MAX_FIELDS; i++)
            flatten(flat, type->base, offset + i * type->base->size);
    } else {
        add_whole(flat, type, offset);
    }
}

/* An attribute that packs may lower it, but one that aligns does not raise it. */
static uint32_t field_align(const Type *type) {
    if (type->align < 2 || !type->size)
        return 1;
    uint32_t most = 0;
    if (type_is_record(type)) {
        for (uint32_t i = 0; i < type->tag->member_count; i++) {
            uint32_t align = field_align(type->tag->members[i].type);
            most = align > most ? align : most;
        }
    } else {
        most = type->kind == TYPE_ARRAY ? field_align(type->base) : type->main->align;
    }
    return most < type->align ? most : type->align;
}

static const AbiType *describe_aggregate(Types *types, const Type *type) {
    Flattening flat = {.layout = types->layout};
    flatten(&flat, type, 0);
    AbiType *abi = ARENA_NEW(types->arena, AbiType);
    abi->is_aggregate = true;
    abi->is_complex = type->kind == TYPE_COMPLEX;
    abi->is_vector = type->kind == TYPE_VECTOR;
    abi->field_align = field_align(type);
    abi->has_union = flat.has_union;
    abi->align = type->align;
    abi->size = type->size;
    abi->field_count = flat.count;
    abi->fields = arena_copy(types->arena, flat.fields, flat.count * sizeof *flat.fields);
    return abi;
}

AbiType type_abi(Types *types, Type *type) {
    type = type->main;
    if (type->kind == TYPE_VOID)
        return (AbiType){0};
    if (!type_is_aggregate(type))
        return (AbiType){.mode = type->mode,
                         .is_signed = type_is_integer(type) && !type->is_unsigned,
                         .align = type->align,
                         .size = type->size};
    if (!type->cached.abi)
        type->cached.abi = describe_aggregate(types, type);
    return *type->cached.abi;
}
