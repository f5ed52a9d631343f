/* eval.h: the value of each pure operation, at any width and free of the host's arithmetic.
 *
 * Values go in and come out zero-extended from their modes. */
#ifndef RTL_EVAL_H
#define RTL_EVAL_H

#include "rtl/ops.h"

static inline Bits bits_mask(Mode mode) {
    return mode == MODE_VOID ? 0 : ~(Bits)0 >> (128 - mode_bits(mode));
}

static inline __int128 bits_signed(Bits value, Mode mode) {
    unsigned spare = 128 - mode_bits(mode);
    return (__int128)(value << spare) >> spare;
}

/* `operand_mode` is the first operand's. False if the result is undefined or the operation
 * would trap. For an overflow tuple it gives part 1. */
bool eval_op(Op op, Mode mode, Mode operand_mode, const Bits *operands, Bits *result);

/* Whether a floating operation with this result signals more than inexactness or underflow. */
bool eval_signals(Op op, Mode mode, Mode operand_mode, const Bits *operands, Bits result);

/* Rounds a decimal or hexadecimal C constant, without its suffix. False if it is malformed. */
bool eval_parse_float(Mode mode, const char *text, Bits *result);
Bits eval_infinity(Mode mode);
Bits eval_nan(Mode mode, Bits payload, bool is_quiet);

#endif
