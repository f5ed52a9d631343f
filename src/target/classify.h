/* classify.h: a C type as an ABI sees it, and the question that define_abi's C answers. */
#ifndef TARGET_CLASSIFY_H
#define TARGET_CLASSIFY_H

#include "rtl/mode.h"

/* A scalar or a vector inside an aggregate. A bit-field is the integer that holds it. */
typedef struct {
    uint32_t offset;
    uint16_t vector_length; /* 0 for a scalar */
    Mode mode;              /* of a vector, that of its elements */
    uint8_t bit_field_size; /* the units that its bits touch; 0 if it is no bit-field */
    bool is_pointer;
} AbiField;

enum { ABI_MAX_FIELDS = 64 };

/* Void if it is no aggregate and has no mode. */
typedef struct {
    bool is_aggregate; /* a struct, a union, a complex number or a vector */
    bool is_complex, is_vector, has_union;
    bool is_signed;
    Mode mode; /* of a scalar */
    uint32_t align;
    uint32_t field_align; /* the most that one of its fields has by nature */
    uint64_t size;
    /* Its scalars, nested ones and array elements too, cut off at ABI_MAX_FIELDS. */
    uint32_t field_count;
    const AbiField *fields;
} AbiType;

/* The `size` units at `offset`, which go in one register. */
typedef struct {
    uint32_t offset, size;
    Mode mode; /* a floating mode, or MODE_VOID for an integer register */
} AbiPart;

enum { ABI_MAX_PARTS = 8 };

/* A classifier returns true to send an aggregate in the parts that it has added, if there are
 * registers for them all. Otherwise the description's policy for aggregates holds. */
typedef struct {
    const AbiType *type;
    bool is_result;
    uint32_t part_count;
    AbiPart parts[ABI_MAX_PARTS];
} AbiQuery;

static inline void abi_add_part(AbiQuery *query, uint32_t offset, uint32_t size, Mode mode) {
    if (query->part_count < ABI_MAX_PARTS)
        query->parts[query->part_count++] = (AbiPart){offset, size, mode};
}

#endif
