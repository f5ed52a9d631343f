/* relocate.c: puts a value that was not known into code or data. */
#include "target/isa/template.h"

#include <inttypes.h>

static const char no_value[] = "the relocation's formula has no value";

const IsaRelocation *isa_find_relocation(const Target *target, uint32_t number) {
    for (uint32_t i = 0; i < target->isa_relocations_count; i++)
        if (target->isa_relocations[i].number == number)
            return &target->isa_relocations[i];
    return NULL;
}

const IsaRelocation *isa_find_data_relocation(const Target *target, IsaRelocationKind kind,
                                              unsigned bits, unsigned function) {
    for (uint32_t i = 0; i < target->isa_relocations_count; i++) {
        const IsaRelocation *relocation = &target->isa_relocations[i];
        if (relocation->kind == kind && relocation->bits == bits &&
            relocation->function == function)
            return relocation;
    }
    return NULL;
}

static bool are_alike(const IsaOperand *a, const IsaOperand *b) {
    return a->base == b->base && a->width == b->width && a->shift == b->shift &&
           a->is_signed == b->is_signed && a->bias == b->bias && a->wraps == b->wraps;
}

const IsaField *isa_find_field(const Target *target, const IsaField *shape) {
    const IsaField *alike = NULL;
    for (uint32_t i = 0; i < target->isa_fields_count; i++) {
        const IsaField *field = &target->isa_fields[i];
        if (field->function != shape->function || field->slice_count != shape->slice_count ||
            !are_alike(&target->isa_operands[field->operand],
                       &target->isa_operands[shape->operand]) ||
            memcmp(field->slices, shape->slices, shape->slice_count * sizeof *shape->slices) != 0)
            continue;
        if (field->operand == shape->operand)
            return field;
        alike = alike ? alike : field;
    }
    return alike;
}

static void replace_bits(const Target *target, uint8_t *octets, unsigned octet_count, uint64_t mask,
                         uint64_t bits) {
    uint64_t old = isa_load(target, octets, octet_count);
    isa_store(target, octets, octet_count, (old & ~mask) | (bits & mask));
}

const char *isa_fill_field(const Target *target, const IsaField *field, uint8_t *octets,
                           int64_t value, uint64_t place, Arena *arena) {
    if (field->function && !isa_apply_function(target, field->function, value, place, &value))
        return no_value;
    const IsaOperand *operand = &target->isa_operands[field->operand];
    IsaSite site = {place, place}; /* the addend makes up for the difference */
    uint64_t bits;
    if (!isa_field_of(target, operand, value, site, &bits))
        return isa_explain_misfit(target, operand, value, site, arena);
    for (unsigned i = 0; i < field->slice_count; i++) {
        IsaFieldSlice slice = field->slices[i];
        replace_bits(target, octets + (size_t)slice.offset * isa_unit_octets(target),
                     slice.word_width / 8, isa_low_mask(slice.width) << slice.at,
                     bits >> slice.from << slice.at);
    }
    return NULL;
}

const char *isa_check_data(int64_t value, unsigned bits, Arena *arena) {
    if (bits >= 64 || (uint64_t)value >> bits == 0 ||
        isa_sign_extend((uint64_t)value, bits) == value)
        return NULL;
    return arena_printf(arena, "%" PRId64 " is out of range: it doesn't fit in %u bits", value,
                        bits);
}

static const char *fill_fields(const Target *target, const IsaRelocation *relocation,
                               uint8_t *octets, int64_t value, uint64_t place, Arena *arena) {
    const char *error = NULL;
    for (uint32_t i = 0; i < relocation->fields.count && !error; i++) {
        const IsaField *field = &target->isa_fields[relocation->fields.first + i];
        error =
            isa_fill_field(target, field, octets + (size_t)field->offset * isa_unit_octets(target),
                           value, place + field->offset, arena);
    }
    return error;
}

const char *isa_relocate(const Target *target, const IsaRelocation *relocation, uint8_t *octets,
                         int64_t value, uint64_t place, Arena *arena) {
    if (relocation->kind == ISA_RELOCATE_FIELDS)
        return fill_fields(target, relocation, octets, value, place, arena);
    if (relocation->kind == ISA_RELOCATE_DISTANCE)
        return NULL;
    if (relocation->function &&
        !isa_apply_function(target, relocation->function, value, place, &value))
        return no_value;
    unsigned octet_count = relocation->size * target_unit_bits(target, false) / 8;
    uint64_t bits = (uint64_t)value;
    if (relocation->kind == ISA_RELOCATE_RELATIVE)
        bits -= place;
    else if (relocation->kind == ISA_RELOCATE_ADD)
        bits += isa_load(target, octets, octet_count);
    else if (relocation->kind == ISA_RELOCATE_SUBTRACT)
        bits = isa_load(target, octets, octet_count) - bits;
    replace_bits(target, octets, octet_count, isa_low_mask(relocation->bits), bits);
    bool must_fit =
        relocation->kind == ISA_RELOCATE_DATA || relocation->kind == ISA_RELOCATE_RELATIVE;
    return must_fit ? isa_check_data((int64_t)bits, relocation->bits, arena) : NULL;
}
