/* operands.c: between the value of an operand and its field. */
#include "rtl/eval.h"
#include "target/isa/encode.h"

#include <inttypes.h>

const IsaOperand *isa_operand(const Target *target, const IsaEntry *entry, unsigned index) {
    return &target->isa_operands[target->isa_operand_ids[entry->first_operand + index]];
}

uint32_t isa_case_meaning(const Target *target, IsaId id, Mode mode) {
    return target->isa_formulas[target->isa_entries[id].meaning + mode];
}

const IsaName *isa_register_name(const Target *target, IsaRange names, unsigned reg) {
    for (uint32_t i = names.first; i < names.first + names.count; i++)
        if (target->isa_names[i].reg == reg)
            return &target->isa_names[i];
    return NULL;
}

uint64_t isa_register_field(const Target *target, const IsaOperand *operand, unsigned reg) {
    const IsaName *name =
        operand->names.count ? isa_register_name(target, operand->names, reg) : NULL;
    return name ? (uint64_t)name->value : target->registers[reg].number;
}

static void copy_operand_ids(const Target *target, IsaId id, uint16_t *ids) {
    const IsaEntry *entry = &target->isa_entries[id];
    for (unsigned i = 0; i < entry->operand_count; i++)
        ids[i] = target->isa_operand_ids[entry->first_operand + i];
}

void isa_arg_operands(const Target *target, const IsaInst *inst, uint16_t *ids) {
    const IsaEntry *entry = &target->isa_entries[inst->entry];
    /* The generator pads the table, since a copy of one size is much the quicker. */
    memcpy(ids, target->isa_operand_ids + entry->first_operand, ISA_MAX_ARGS * sizeof *ids);
    for (unsigned i = 0; entry->has_choice && i < inst->arg_count; i++)
        if (target->isa_operands[ids[i]].kind == TYPE_CHOICE && inst->args[i].number)
            copy_operand_ids(target, (IsaId)inst->args[i].number, ids + inst->args[i].term);
}

static uint64_t base_of(const IsaOperand *operand, IsaSite site) {
    if (operand->base == ISA_ABSOLUTE)
        return 0;
    return operand->base == ISA_FROM_HERE ? site.here : site.next;
}

static unsigned pointer_bits(const Target *target) {
    return mode_bits(target->machine->layout.pointer_mode);
}

/* Addresses wrap, so a distance is as wide as a pointer. */
static int64_t distance_to(const Target *target, const IsaOperand *operand, int64_t value,
                           IsaSite site) {
    if (operand->base == ISA_ABSOLUTE)
        return value;
    return isa_sign_extend((uint64_t)value - base_of(operand, site), pointer_bits(target));
}

static int64_t scale(const IsaOperand *operand, uint64_t field) {
    uint64_t whole = operand->is_signed ? (uint64_t)isa_sign_extend(field, operand->width) : field;
    return (int64_t)((whole << operand->shift) + (uint64_t)operand->bias);
}

static bool holds(const IsaOperand *operand, int64_t value, uint64_t *field) {
    int64_t unbiased = (int64_t)((uint64_t)value - (uint64_t)operand->bias);
    *field = (uint64_t)(unbiased >> operand->shift) & isa_low_mask(operand->width);
    return scale(operand, *field) == value &&
           !(operand->has_exception && value == operand->exception);
}

/* A word means the same signed as unsigned: with 32 bits, 0xffffffff is -1. */
static bool holds_with_other_sign(const Target *target, const IsaOperand *operand, int64_t value,
                                  uint64_t *field) {
    unsigned bits = operand->wraps ? operand->width : mode_bits(target->machine->layout.word_mode);
    uint64_t as_unsigned = (uint64_t)value & isa_low_mask(bits);
    int64_t as_signed = isa_sign_extend(as_unsigned, bits);
    if (value == as_signed)
        return value < 0 && holds(operand, (int64_t)as_unsigned, field);
    return (uint64_t)value == as_unsigned && holds(operand, as_signed, field);
}

static bool takes_register(const Target *target, const IsaOperand *operand, unsigned reg) {
    return regset_has(operand->registers, reg) && !regset_has(target->machine->absent, reg);
}

bool isa_field_of(const Target *target, const IsaOperand *operand, int64_t value, IsaSite site,
                  uint64_t *field) {
    if (operand->kind == TYPE_REGISTER) {
        *field = isa_register_field(target, operand, (unsigned)value);
        return takes_register(target, operand, (unsigned)value);
    }
    value = distance_to(target, operand, value, site);
    return holds(operand, value, field) || holds_with_other_sign(target, operand, value, field);
}

bool isa_value_of(const Target *target, const IsaOperand *operand, uint64_t field, uint64_t known,
                  IsaSite site, int64_t *value) {
    if (operand->kind == TYPE_REGISTER) {
        FOR_EACH_REG (reg, operand->registers) {
            *value = reg;
            if ((isa_register_field(target, operand, reg) & known) == field)
                return takes_register(target, operand, reg);
        }
        return false;
    }
    *value = scale(operand, field);
    if (operand->has_exception && *value == operand->exception)
        return false;
    if (operand->base != ISA_ABSOLUTE)
        *value = (int64_t)(((uint64_t)*value + base_of(operand, site)) &
                           isa_low_mask(pointer_bits(target)));
    return true;
}

const char *isa_explain_misfit(const Target *target, const IsaOperand *operand, int64_t value,
                               IsaSite site, Arena *arena) {
    const char *name = target_text(target, operand->name);
    if (operand->kind == TYPE_REGISTER)
        return arena_printf(arena, "this register cannot be operand '%s'", name);
    value = distance_to(target, operand, value, site);
    const char *what = arena_printf(arena, "%s%" PRId64,
                                    operand->base == ISA_ABSOLUTE ? "" : "the distance ", value);
    uint64_t highest = isa_low_mask(operand->width - operand->is_signed);
    int64_t low = scale(operand, operand->is_signed ? highest + 1 : 0);
    int64_t high = scale(operand, highest);
    if (value < low || value > high)
        return arena_printf(arena, "%s is out of range: '%s' takes %" PRId64 " to %" PRId64, what,
                            name, low, high);
    if (operand->has_exception && value == operand->exception)
        return arena_printf(arena, "%s is the one value that '%s' doesn't take", what, name);
    return arena_printf(arena, "%s is misaligned: '%s' takes multiples of %" PRIu64, what, name,
                        (uint64_t)1 << operand->shift);
}

typedef struct {
    const PatternNode *next;
    const IsaValue *operands;
    uint64_t here;
    bool is_defined;
} Evaluation;

static Bits evaluate(Evaluation *e) {
    const PatternNode *node = e->next++;
    Bits mask = bits_mask(node->mode);
    if (node->op == OP_CONST)
        return (Bits)(__int128)node->value & mask;
    if (node->op == OP_HERE)
        return e->here & mask;
    if (node->op == OP_OPERAND) {
        e->is_defined &= !e->operands[node->id].term;
        return (Bits)(__int128)e->operands[node->id].number & mask;
    }
    Mode operand_mode = e->next->mode;
    Bits kids[3] = {0}, result = 0;
    for (unsigned i = 0; i < node->count && i < COUNT_OF(kids); i++)
        kids[i] = evaluate(e);
    e->is_defined &=
        eval_op(node->op, node->mode ? node->mode : MODE_I8, operand_mode, kids, &result);
    return result;
}

bool isa_evaluate(const Target *target, uint32_t pattern, const IsaValue *operands, uint64_t here,
                  int64_t *result) {
    const PatternNode *root = &target->patterns[pattern];
    Evaluation e = {root, operands, here, true};
    Bits value = evaluate(&e);
    *result = (int64_t)bits_signed(value, root->mode);
    return e.is_defined;
}
