/* frame.h: what define_frame says of the stack, which grows down. Sizes count units. */
#ifndef TARGET_FRAME_H
#define TARGET_FRAME_H

#include <stdbool.h>
#include <stdint.h>

/* -fstack-clash-protection touches the stack this often. It is half of the smallest guard page,
 * since a caller and its callee may each leave as much untouched. */
enum { STACK_PROBE_INTERVAL = 2048 };

typedef struct {
    uint16_t stack_align;        /* of the stack pointer just before a call */
    uint16_t red_zone;           /* below the stack pointer, where no interrupt writes */
    uint8_t return_address_size; /* what a call pushes below the stack arguments; or 0 */
    bool swaps_return_address;   /* it lies there in the other byte order */
    uint8_t top_offset;          /* from the stack pointer to what was pushed last */
    /* The stack pointer has a bank of its own. Slots are then addressed from the frame pointer, and
     * stack arguments are pushed. */
    bool is_pointer_apart;
    bool has_shadow_stack; /* a function can return only to where it was called from */
} FrameRules;

#endif
