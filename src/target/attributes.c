/* attributes.c: an attribute's value under the options in force. */
#include "target/target.h"

static unsigned value_of_run(const Target *target, uint32_t first) {
    int32_t value = guarded_value(&target->guarded_values[first], target->conditions);
    return value > 0 ? (unsigned)value : 0;
}

unsigned target_row_length(const Target *target, AttributeRow row) {
    return value_of_run(target, target->row_lengths[row]);
}

unsigned target_row_cycles(const Target *target, AttributeRow row) {
    return value_of_run(target, target->row_cycles[row]);
}

unsigned target_row_taken_cycles(const Target *target, AttributeRow row) {
    return value_of_run(target, target->row_taken_cycles[row]);
}
