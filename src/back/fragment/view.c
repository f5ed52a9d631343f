/* view.c: an allocated instruction's operands as RTL, for matching and for output templates. */
#include "back/fragment/view.h"

#include "back/fragment/fragment.h"

static Rtx *view_form(Arena *arena, const MFunc *mf, const MInst *inst, FormId form,
                      uint32_t first);

static Rtx *view_operand(Arena *arena, const MFunc *mf, const MInst *inst,
                         const MOperand *operand) {
    switch (operand->kind) {
    case MO_REG:
        return operand->reg == NO_REG ? NULL : rtx_hard_reg(arena, operand->mode, operand->reg);
    case MO_INT: return rtx_int(arena, MODE_VOID, operand->value);
    case MO_BLOCK: return rtx_leaf(arena, OP_LABEL, MODE_VOID, operand->id, 0);
    case MO_FORM: return view_form(arena, mf, inst, operand->id, (uint32_t)operand->value);
    case MO_SYMBOL: {
        Mode pointer = mf->target->machine->layout.pointer_mode;
        Rtx *symbol = rtx_leaf(arena, OP_SYMBOL, pointer, operand->id, operand->value);
        symbol->kind = (uint8_t)module_symbol_access(mf->source->module, operand->id);
        return symbol;
    }
    default: return NULL;
    }
}

static void view_operands(Arena *arena, const MFunc *mf, const MInst *inst, FormId form,
                          uint32_t first, Rtx **operands) {
    for (unsigned i = 0; i < mf->target->forms[form].operand_count; i++)
        operands[i] = view_operand(arena, mf, inst, &inst->operands[first + i]);
}

static Rtx *view_as(Arena *arena, const MFunc *mf, const MInst *inst, FormId form, uint32_t first,
                    uint32_t pattern) {
    Rtx *operands[MAX_FORM_OPERANDS] = {0};
    view_operands(arena, mf, inst, form, first, operands);
    /* An operand's own mode is only the one in which it is spelled. */
    for (unsigned i = 0; i < MAX_FORM_OPERANDS; i++)
        if (operands[i] && inst->operands[first + i].kind == MO_REG)
            operands[i]->mode = MODE_VOID;
    const PatternNode *next = &mf->target->patterns[pattern];
    return pattern_instantiate(arena, &next, operands);
}

static Rtx *view_form(Arena *arena, const MFunc *mf, const MInst *inst, FormId form,
                      uint32_t first) {
    return view_as(arena, mf, inst, form, first, mf->target->forms[form].meaning);
}

Rtx *view_pattern(Arena *arena, const MFunc *mf, const MInst *inst, const MOperand *nested,
                  uint32_t pattern) {
    return view_as(arena, mf, inst, nested->id, (uint32_t)nested->value, pattern);
}

Rtx *view_instruction(Arena *arena, const MFunc *mf, const MInst *inst) {
    return view_form(arena, mf, inst, inst->form, 0);
}

/* A form keeps a memory operand as its address, where C expects a MEM. */
static void show_addresses_as_memory(Arena *arena, const Target *target, const MInst *inst,
                                     Rtx **operands) {
    bool is_shown[MAX_FORM_OPERANDS] = {0};
    const PatternNode *node = &target->patterns[target->forms[inst->form].meaning];
    for (unsigned left = 1; left > 0; left += node++->count - 1U) {
        if (node->op != OP_MEM || node[1].op != OP_OPERAND)
            continue;
        uint32_t index = node[1].id;
        if (inst->operands[index].kind == MO_FORM && operands[index] && !is_shown[index])
            operands[index] = rtx_unary(arena, OP_MEM, node->mode, operands[index]);
        is_shown[index] = true;
    }
}

static void replace_operand(const FragmentCall *call, MOperand *operand, const Rtx *x) {
    if (x && x->op == OP_CONST)
        *operand = (MOperand){.kind = MO_INT, .value = x->value};
    else if (x && x->op == OP_REG)
        *operand = (MOperand){.kind = MO_REG, .mode = x->mode, .reg = (HardReg)x->id};
    else
        fragment_fail(call, "sets a template's operand to what is no register or integer");
}

const char *run_output_template(const MFunc *mf, MInst *inst) {
    const Form *form = &mf->target->forms[inst->form];
    Rtx *before[MAX_FORM_OPERANDS] = {0}, *operands[MAX_FORM_OPERANDS];
    view_operands(mf->arena, mf, inst, inst->form, 0, before);
    show_addresses_as_memory(mf->arena, mf->target, inst, before);
    memcpy(operands, before, sizeof operands);

    FragmentCall call = {.target = mf->target, .arena = mf->arena, .source = form->source};
    const char *text = (const char *)fragment_run(&call, form->output, operands);
    if (!text)
        fragment_fail(&call, "has an output template whose C returns no text");
    inst->operands = arena_copy(mf->arena, inst->operands, inst->operand_count * sizeof(MOperand));
    for (unsigned i = 0; i < form->operand_count; i++)
        if (operands[i] != before[i])
            replace_operand(&call, &inst->operands[i], operands[i]);
    return text;
}
