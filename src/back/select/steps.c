/* steps.c: an access and the step of its pointer, from one instruction.
 *
 * The optimizer has flagged the step and put it next to the access. The step has no tree: the
 * access's address stands for it, and the register that the instruction moves becomes its value. */
#include "back/select/selector.h"

Value steps_of_access(const Func *fn, Value access) {
    const Inst *inst = ir_inst(fn, access);
    if (!op_is(inst->op, OPF_READS | OPF_WRITES))
        return 0;
    Value after = ir_after_access(fn, access);
    if (steps_is_step(fn, after) && ir_inst(fn, after)->flags & INST_POST_STEP)
        return after;
    return steps_is_step(fn, inst->prev) && ir_inst(fn, inst->prev)->flags & INST_PRE_STEP
               ? inst->prev
               : 0;
}

Rtx *steps_address(Selector *selector, Value step) {
    const Inst *inst = ir_inst(selector->fn, step);
    Rtx *pointer = trees_register(selector, ir_arg(selector->fn, step, 0));
    Rtx *x =
        rtx_binary(selector->arena, inst->flags & INST_POST_STEP ? OP_POST_ADD : OP_PRE_ADD,
                   inst->mode, pointer, trees_constant(selector, ir_arg(selector->fn, step, 1)));
    label_node(selector->tiler, selector->arena, x);
    return x;
}

void steps_note_result(Selector *selector, Value value) {
    const Inst *inst = ir_inst(selector->fn, value);
    Value step = selector->values[value].step;
    if (inst->op != OP_STORE && !selector->values[value].is_needed)
        return;
    if (trees_extends_fixed_load(selector, value) && !selector->values[inst->prev].is_needed)
        step = selector->values[inst->prev].step;
    if (!step)
        return;
    const MInst *access = VEC_LAST(selector->reducer.out);
    for (uint32_t i = 0; i < access->operand_count; i++)
        if (access->operands[i].role & ROLE_DEF && access->operands[i].tied != NO_OPERAND)
            selector->values[step].vreg = access->operands[i].id;
}
