/* shape.c: reads an instruction's shape from its meaning. */
#include "sim/shape.h"

#include "sim/cpu.h"

enum { READS_PC = 1 << 0, READS_HERE = 1 << 1, READS_STATE = 1 << 2 };

const PatternNode *node_end(const PatternNode *node) {
    for (unsigned left = 1; left; node++)
        left = left + node->count - 1;
    return node;
}

const PatternNode *node_kid(const PatternNode *node, unsigned index) {
    const PatternNode *kid = node + 1;
    while (index--)
        kid = node_end(kid);
    return kid;
}

const PatternNode *case_meaning(const Target *target, const IsaOperand *choice, unsigned index,
                                Mode mode) {
    return &target->patterns[isa_case_meaning(target, (IsaId)(choice->cases.first + index), mode)];
}

const Bank *node_bank(const Target *target, const IsaEntry *entry, const PatternNode *node) {
    unsigned reg = node->op == OP_REG
                       ? node->id
                       : regset_next(isa_operand(target, entry, node->id)->registers, 0);
    return &target->banks[target->registers[reg].bank];
}

unsigned bank_span(const Bank *bank, Mode mode) {
    return (mode_bits(mode) + mode_bits(bank->mode) - 1) / mode_bits(bank->mode);
}

unsigned address_cell_size(const Target *target) {
    return mode_bits(target->machine->layout.pointer_mode) <= 32 ? 4 : 8;
}

unsigned operand_cell_size(const Target *target, const IsaOperand *operand) {
    if (operand->kind == TYPE_REGISTER)
        return REGISTER_CELL_SIZE;
    if (operand->kind == TYPE_IMMEDIATE && operand->base != ISA_ABSOLUTE)
        return address_cell_size(target);
    if (operand->kind == TYPE_IMMEDIATE)
        return operand->width + operand->shift <= 30 && operand->bias == (int16_t)operand->bias ? 4
                                                                                                : 8;
    unsigned largest = 0;
    for (unsigned i = 0; i < operand->cases.count; i++) {
        const IsaEntry *entry = case_entry(target, operand, i);
        unsigned size = operand_cell_offset(target, entry, entry->operand_count);
        largest = size > largest ? size : largest;
    }
    return largest + (operand->cases.count > 1 ? CASE_CELL_SIZE : 0);
}

unsigned operand_cell_offset(const Target *target, const IsaEntry *entry, unsigned index) {
    unsigned offset = 0;
    for (unsigned i = 0; i < index; i++)
        offset += operand_cell_size(target, isa_operand(target, entry, i));
    return offset;
}

static unsigned inputs_of(const Target *target, const IsaEntry *entry, const PatternNode *root);

static unsigned inputs_of_operand(const Target *target, const IsaOperand *operand, Mode mode) {
    unsigned inputs = operand->kind == TYPE_REGISTER ? READS_STATE : 0;
    for (unsigned i = 0; operand->kind == TYPE_CHOICE && i < operand->cases.count; i++)
        inputs |= inputs_of(target, case_entry(target, operand, i),
                            case_meaning(target, operand, i, mode));
    return inputs;
}

static unsigned inputs_of(const Target *target, const IsaEntry *entry, const PatternNode *root) {
    unsigned inputs = 0;
    for (const PatternNode *node = root, *end = root ? node_end(root) : NULL; node != end; node++) {
        if (node->op == OP_OPERAND)
            inputs |= inputs_of_operand(target, isa_operand(target, entry, node->id), node->mode);
        else if (node->op == OP_PC)
            inputs |= READS_PC;
        else if (node->op == OP_HERE)
            inputs |= READS_HERE;
        else if (node->op != OP_CONST && !op_is(node->op, OPF_PURE))
            inputs |= READS_STATE;
    }
    return inputs;
}

static void read_jump(Shape *shape, const PatternNode *source) {
    shape->target = source;
    if (source->op != OP_IF_THEN_ELSE)
        return;
    const PatternNode *if_true = node_kid(source, 1), *if_false = node_kid(source, 2);
    if (if_true->op == OP_PC || if_false->op == OP_PC) {
        shape->condition = node_kid(source, 0);
        shape->taken_if = if_false->op == OP_PC;
        shape->target = shape->taken_if ? if_true : if_false;
    }
}

static void read_skip(Shape *shape, const PatternNode *skip) {
    static const PatternNode next = {.op = OP_PC, .mode = MODE_I64};
    shape->target = &next;
    shape->condition = skip + 1;
    shape->skips = shape->taken_if = true;
}

static uint16_t add_cell(Shape *shape, unsigned size) {
    shape->size += size;
    return (uint16_t)(shape->size - size);
}

Shape shape_of(const Target *target, const IsaEntry *instruction) {
    Shape shape = {0};
    unsigned inputs = 0;
    FOR_EACH_KID(statement, &target->patterns[instruction->meaning]) {
        shape.ends_run |= statement->op == OP_HALT || statement->op == OP_TRAP;
        if (statement->op == OP_SET && statement[1].op == OP_PC)
            read_jump(&shape, node_kid(statement, 1));
        else if (statement->op == OP_SKIP)
            read_skip(&shape, statement);
        else
            inputs |= inputs_of(target, instruction, statement);
    }
    shape.saves_pc = inputs & READS_PC;
    unsigned target_inputs = inputs_of(target, instruction, shape.target);
    inputs |= target_inputs | inputs_of(target, instruction, shape.condition);
    shape.has_fixed_target = !(target_inputs & READS_STATE);

    add_cell(&shape, shape.target ? offsetof(Jump, count) + sizeof(uint32_t) : sizeof(Step));
    if (inputs & READS_PC)
        shape.pc_cell = add_cell(&shape, address_cell_size(target));
    if (inputs & READS_HERE)
        shape.here_cell = add_cell(&shape, address_cell_size(target));
    shape.first_cell =
        add_cell(&shape, operand_cell_offset(target, instruction, instruction->operand_count));
    add_cell(&shape, -shape.size & (_Alignof(Step) - 1));
    return shape;
}
