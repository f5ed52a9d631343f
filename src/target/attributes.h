/* attributes.h: what define_attr says of each instruction.
 *
 * Instructions whose attributes are set alike share a row. Lengths, delay slots and reservations
 * are tables by row, so the compiler and the simulator read the same facts. */
#ifndef TARGET_ATTRIBUTES_H
#define TARGET_ATTRIBUTES_H

#include "target/registers.h"

typedef uint16_t AttributeRow; /* in row 0 every attribute has its default */

/* What an instruction does to memory, once the cases of its choices are known. It is the value of
 * the built-in attribute "memory". */
typedef enum { ACCESS_NONE, ACCESS_LOAD, ACCESS_STORE, ACCESS_BOTH, ACCESS_COUNT } MemoryAccess;

/* A value that depends on options is a run of these, of which the first that holds counts.
 * The last has condition 0. */
typedef struct {
    uint16_t condition;
    int32_t value;
} GuardedValue;

static inline int32_t guarded_value(const GuardedValue *run, const bool *conditions) {
    while (!conditions[run->condition])
        run++;
    return run->value;
}

struct Target;

/* The attribute `length`, in units, under the options in force; 0 if the description gives none. */
unsigned target_row_length(const struct Target *target, AttributeRow row);
/* The attributes `cycles`, which is 1 unless given, and `taken_cycles`. */
unsigned target_row_cycles(const struct Target *target, AttributeRow row);
unsigned target_row_taken_cycles(const struct Target *target, AttributeRow row);

#endif
