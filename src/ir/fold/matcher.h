/* matcher.h: what the C that rulegen writes is made of. */
#ifndef IR_FOLD_MATCHER_H
#define IR_FOLD_MATCHER_H

#include "ir/fold/fold.h"

#define RULE(name)                                                                                 \
    static inline Value name(__attribute__((unused)) Folder *folder,                               \
                             __attribute__((unused)) Func *fn, const Operation *root)

#define TRY(name)                                                                                  \
    do {                                                                                           \
        Value result = name(folder, folder->fn, root);                                             \
        if (result)                                                                                \
            return result;                                                                         \
    } while (0)

/* Of constants; 0 where that is undefined. */
Bits fold_eval(Op op, Mode mode, Mode operand_mode, Bits a, Bits b);
bool fold_zero_in(Folder *folder, Value value, Bits mask);

static inline Mode fold_int_mode(const Func *fn) {
    return module_layout(fn->module)->scalar_mode[SCALAR_INT];
}

/* Whether a truncation moves to the operands. On a narrow target that is left to a pass, which
 * knows if the wide result is needed as well. */
static inline bool fold_narrows_to(const Func *fn, Mode mode) {
    return mode >= fold_int_mode(fn) && !target_is_narrow(fn->module->target);
}

static inline bool fold_is_number(const Func *fn, Value value, int64_t number) {
    const Inst *inst = ir_inst(fn, value);
    if (inst->op != OP_CONST)
        return false;
    if (mode_is_float(inst->mode))
        return ir_bits(fn, value) == fold_eval(OP_FLOAT, inst->mode, MODE_I64, (uint64_t)number, 0);
    return inst->bits.low == (uint64_t)number && inst->bits.high == (uint64_t)(number >> 63);
}

#endif
