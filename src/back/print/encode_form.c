/* encode_form.c: puts an instruction's operands straight into the template that the generator
 * matched to its form. Most instructions have been seen before, and their code is copied. */
#include "back/print/printer.h"

/* A form, with its operands in those of an instruction. */
typedef struct {
    const MInst *inst;
    FormId form;
    const MOperand *operands;
} FormUse;

static FormUse nested(FormUse use, const MOperand *operand) {
    return (FormUse){use.inst, operand->id, use.inst->operands + operand->value};
}

static bool gather_args(Printer *p, FormUse use, IsaInst *args);

static bool gather_choice(Printer *p, FormUse use, unsigned index, IsaId register_case,
                          IsaInst *args) {
    const MOperand *operand = &use.operands[index];
    if (operand->kind == MO_REG && register_case && args->arg_count < ISA_MAX_ARGS) {
        args->args[index] = (IsaValue){register_case, args->arg_count};
        args->args[args->arg_count++] = (IsaValue){operand->reg, 0};
        return true;
    }
    IsaInst inner;
    return operand->kind == MO_FORM && gather_args(p, nested(use, operand), &inner) &&
           as_add_case(p->as, p->target->isa_form_templates[operand->id], &inner, args, index);
}

static bool gather_value(Printer *p, const MOperand *operand, OperandKind kind, IsaValue *arg) {
    switch (operand->kind) {
    case MO_REG: *arg = (IsaValue){operand->reg, 0}; return kind == TYPE_REGISTER;
    case MO_INT: *arg = (IsaValue){operand->value, 0}; break;
    case MO_SYMBOL: *arg = object_address_of(p, operand->id, operand->value); break;
    case MO_BLOCK: *arg = as_value(p->as, object_label_of(p, operand->id), 0); break;
    default: return false;
    }
    return kind == TYPE_IMMEDIATE;
}

/* False if the form has no template, or an operand is not of the kind that the template expects. */
static bool gather_args(Printer *p, FormUse use, IsaInst *args) {
    const Target *target = p->target;
    const Form *info = &target->forms[use.form];
    args->arg_count = info->operand_count;
    bool is_sound = target->isa_form_templates[use.form] != 0;
    for (unsigned i = 0; is_sound && i < info->operand_count; i++) {
        uint16_t type = target->form_operands[info->first_operand + i].type;
        IsaTypeUse type_use = target->isa_type_uses[type];
        if (!type || type_use.is_compare)
            args->args[i] = (IsaValue){0};
        else if (type_use.is_choice)
            is_sound = gather_choice(p, use, i, type_use.register_case, args);
        else if (is_code_pointer(p, use.inst, &use.operands[i]))
            args->args[i] = object_code_pointer(p, use.operands[i].id, use.operands[i].value);
        else
            is_sound =
                gather_value(p, &use.operands[i], target->operand_types[type].kind, &args->args[i]);
    }
    return is_sound;
}

typedef enum { KEY_FORM, KEY_REGISTER, KEY_NUMBER, KEY_ADDRESS } KeyTag;

static void extend_key(AsKey *key, KeyTag tag, uint32_t value) {
    key->words[key->count++ % AS_KEY_WORDS] = value << 2 | tag;
}

/* False if it is no address, or not the first. */
static bool pack_address(Printer *p, const MOperand *operand, AsKey *key) {
    IsaValue address, earlier = key->address;
    if (operand->kind == MO_INT || !gather_value(p, operand, TYPE_IMMEDIATE, &address))
        return false;
    key->address = address;
    extend_key(key, KEY_ADDRESS, 0);
    return !earlier.term;
}

/* Describes a form and its operands as no others are. False if they don't fit in a key. */
static bool pack_form(Printer *p, FormUse use, AsKey *key, const MOperand **compare) {
    const Form *info = &p->target->forms[use.form];
    const FormOperand *declared = &p->target->form_operands[info->first_operand];
    bool fits = true;
    extend_key(key, KEY_FORM, use.form);
    for (unsigned i = 0; i < info->operand_count; i++) {
        const MOperand *operand = &use.operands[i];
        if (!declared[i].type)
            continue;
        if (operand->kind == MO_REG)
            extend_key(key, KEY_REGISTER, operand->reg);
        else if (operand->kind == MO_INT && (uint64_t)operand->value + (1 << 29) < 1 << 30)
            extend_key(key, KEY_NUMBER, (uint32_t)operand->value);
        else if (operand->kind != MO_FORM)
            fits &= !is_code_pointer(p, use.inst, operand) && pack_address(p, operand, key);
        else if (p->target->isa_type_uses[declared[i].type].is_compare)
            *compare = operand;
        else
            fits &= pack_form(p, nested(use, operand), key, compare);
    }
    return fits && key->count <= AS_KEY_WORDS;
}

/* All that it takes to write a form, which then can't fail. */
typedef struct {
    uint32_t template;
    bool has_key;
    AsKey key;
    uint32_t kept; /* its code from before; if 0, `args` is filled in */
    const MOperand *compare;
    IsaInst args;
} Prepared;

static bool prepare(Printer *p, FormUse use, Prepared *form) {
    form->template = p->target->isa_form_templates[use.form];
    form->key.count = 0;
    form->key.address = (IsaValue){0};
    form->compare = NULL;
    form->has_key = pack_form(p, use, &form->key, &form->compare);
    form->kept = form->has_key ? as_find_kept(p->as, &form->key) : 0;
    return form->kept || gather_args(p, use, &form->args);
}

static void write_prepared(Printer *p, const Prepared *form) {
    if (form->kept)
        as_repeat_kept(p->as, form->kept, form->key.address);
    else if (form->has_key)
        as_keep_template(p->as, form->template, &form->args, &form->key);
    else
        as_template(p->as, form->template, &form->args);
}

static bool encode_use(Printer *p, FormUse use) {
    Prepared form;
    if (!prepare(p, use, &form) || (form.compare && !encode_use(p, nested(use, form.compare))))
        return false;
    write_prepared(p, &form);
    return true;
}

bool encode_form(Printer *p, const MInst *inst) {
    return encode_use(p, (FormUse){inst, inst->form, inst->operands});
}
