/* values.c: the expressions and destinations of a meaning, as C. */
#include "sim/cpu.h"
#include "sim/generate/writer.h"

#include <inttypes.h>

enum { FOR_INTEGERS = 1 << 0, FOR_FLOATS = 1 << 1 };

static unsigned inline_forms(Op wanted) {
    unsigned forms = 0;
#define INT(id, name, operands) forms |= wanted == OP_##id ? FOR_INTEGERS : 0;
#define FLOAT(id, name, operands) forms |= wanted == OP_##id ? FOR_FLOATS : 0;
#include "sim/generate/arithmetic.def"
#undef INT
#undef FLOAT
    return forms;
}

static bool is_common(Mode mode) {
    return mode != MODE_VOID && mode != MODE_F16 && mode_bits(mode) <= 64;
}

/* A comparison that only steers has no mode. */
static Mode result_mode(const PatternNode *node) {
    return node->mode == MODE_VOID && op_is(node->op, OPF_COMPARES) ? MODE_I1 : node->mode;
}

const char *write_cut(Scope scope, const char *value, unsigned bits) {
    if (bits > 64)
        return TEXT(scope, "((Bits)(%s) << %u >> %u)", value, 128 - bits, 128 - bits);
    if (bits == 1)
        return TEXT(scope, "(%s & 1)", value);
    return TEXT(scope, "(uint64_t)(uint%u_t)(%s)", bits, value);
}

static const char *write_number(Scope scope, const char *sign_extended, Mode mode) {
    if (mode_bits(mode) > 64)
        sign_extended = TEXT(scope, "(int64_t)%s", sign_extended);
    return write_cut(scope, sign_extended, mode_bits(mode));
}

static const char *write_operands(Scope scope, const PatternNode *node) {
    const char *list = "";
    FOR_EACH_KID(kid, node)
    list = TEXT(scope, "%s, %s", list, write_value(scope, kid));
    return list;
}

static const char *write_call_to_core(Scope scope, Op op, Mode mode, Mode operand_mode,
                                      const char *operands, unsigned count) {
    scope.body->has_call = true;
    for (; count < MAX_PERFORMED_OPERANDS; count++)
        operands = TEXT(scope, "%s, 0", operands);
    return TEXT(scope, "(%s)perform(cpu, %u /* %s */, %u, %u%s)", value_type(mode), op,
                op_info[op].name, mode, operand_mode, operands);
}

/* A division with no mode tells the core of a zero. */
static const char *write_divisor_check(Scope scope, const PatternNode *node) {
    Body *body = scope.body;
    body->has_access = true;
    const char *trap =
        body->miss ? body->miss : write_call_to_core(scope, OP_DIV, MODE_VOID, MODE_VOID, "", 0);
    return TEXT(scope, "if (__builtin_expect(!(%s), 0)) %s;", write_value(scope, node_kid(node, 1)),
                trap);
}

static const char *write_operation(Scope scope, const PatternNode *node) {
    if (op_info[node->op].arity != (int)node->count || node->count > MAX_PERFORMED_OPERANDS)
        return write_call_to_core(scope, node->op, node->mode, MODE_VOID, "", 0);
    Mode mode = result_mode(node), operand_mode = node->count ? node[1].mode : MODE_VOID;
    bool is_float = mode_is_float(mode) || mode_is_float(operand_mode);
    const char *operands = write_operands(scope, node);
    if (is_common(mode) && is_common(operand_mode) &&
        inline_forms(node->op) & (is_float ? FOR_FLOATS : FOR_INTEGERS))
        return TEXT(scope, "%s_%s(%u, %u%s)", is_float ? "float" : "int", op_info[node->op].name,
                    mode_bits(mode), mode_bits(operand_mode), operands);
    if (node->op == OP_STORE || node->op == OP_ATOMIC_STORE)
        mode = node_kid(node, 1)->mode;
    return write_call_to_core(scope, node->op, mode, operand_mode, operands, node->count);
}

static bool fits_windows(Mode mode) {
    return mode_bits(mode) >= 8 && mode_bits(mode) <= 64;
}

static const char *write_window_search(Scope scope, const char *windows, const PatternNode *place) {
    scope.body->has_access = true;
    return TEXT(scope, "FIND(%s, MODE_I%u, %s, %s)", windows, mode_bits(place->mode),
                write_value(scope, place + 1), scope.body->miss);
}

static const char *write_load(Scope scope, const PatternNode *place) {
    unsigned bits = mode_bits(place->mode);
    if (!fits_windows(place->mode))
        return write_operation(scope, place);
    if (!scope.body->miss)
        return TEXT(scope, "load_%u(cpu, %u, %s)", bits, place->mode,
                    write_value(scope, place + 1));
    return TEXT(scope, "(uint64_t)GET_%u(%s)", bits, write_window_search(scope, "readable", place));
}

static const char *write_store(Scope scope, Mode mode, const char *found, const char *value) {
    if (!fits_windows(mode)) {
        const char *operands = TEXT(scope, ", %s, %s", found, value);
        return TEXT(scope, "%s;", write_call_to_core(scope, OP_STORE, mode, mode, operands, 2));
    }
    if (!scope.body->miss)
        return TEXT(scope, "store_%u(cpu, %u, %s, %s);", mode_bits(mode), mode, found, value);
    return TEXT(scope, "PUT_%u(%s, %s);", mode_bits(mode), found, value);
}

static const char *write_shifted(Scope scope, const char *value, const char *direction) {
    unsigned shift = scope.body->writer->target->machine->isa.code_pointer_shift;
    return shift ? TEXT(scope, "(%s %s %u)", value, direction, shift) : value;
}

static const char *write_cell(Scope scope, const PatternNode *node) {
    unsigned bits = 8 * operand_cell_size(scope.body->writer->target, scope_operand(scope, node));
    return TEXT(scope, "CELL_%u(%u)", bits, scope_cell(scope, node));
}

static const char *write_operand(Scope scope, const PatternNode *node) {
    const IsaOperand *operand = scope_operand(scope, node);
    if (operand->kind == TYPE_REGISTER)
        return write_register_value(scope, node);
    if (operand->kind == TYPE_CHOICE)
        return write_choice(scope, node, CHOICE_VALUE, NULL, NULL);
    const char *cell = write_cell(scope, node);
    return write_number(
        scope, operand->base == ISA_ABSOLUTE ? cell : write_shifted(scope, cell, ">>"), node->mode);
}

const char *write_value(Scope scope, const PatternNode *node) {
    switch (node->op) {
    case OP_CONST:
        return write_number(scope, TEXT(scope, "%#" PRIx64 "ull", (uint64_t)node->value),
                            node->mode);
    case OP_UNDEF: return "0";
    case OP_PC: return write_number(scope, write_shifted(scope, "pc", ">>"), node->mode);
    case OP_HERE: return write_number(scope, write_shifted(scope, "here", ">>"), node->mode);
    case OP_REG: return write_register_value(scope, node);
    case OP_OPERAND: return write_operand(scope, node);
    case OP_MEM: return write_load(scope, node);
    case OP_BITCAST: return write_value(scope, node + 1);
    case OP_IF_THEN_ELSE:
        return TEXT(scope, "(%s ? %s : %s)", write_value(scope, node + 1),
                    write_value(scope, node_kid(node, 1)), write_value(scope, node_kid(node, 2)));
    case OP_DIV:
    case OP_UDIV:
    case OP_MOD:
    case OP_UMOD:
        if (mode_is_float(node->mode) || !scope.body->writer->target->machine->traps_division)
            return write_operation(scope, node);
        return TEXT(scope, "({ %s %s; })", write_divisor_check(scope, node),
                    write_operation(scope, node));
    default: return write_operation(scope, node);
    }
}

static bool is_operand_of_kind(Scope scope, const PatternNode *node, OperandKind kind) {
    return node->op == OP_OPERAND && scope_operand(scope, node)->kind == kind;
}

const char *write_code_address(Scope scope, const PatternNode *node) {
    Mode pointer = scope.body->writer->target->machine->layout.pointer_mode;
    if (node->op == OP_PC)
        return write_number(scope, "pc", pointer);
    if (is_operand_of_kind(scope, node, TYPE_IMMEDIATE))
        return write_number(scope, write_cell(scope, node), node->mode);
    return write_shifted(scope, write_value(scope, node), "<<");
}

const char *write_find(Scope scope, const PatternNode *destination) {
    if (is_operand_of_kind(scope, destination, TYPE_CHOICE))
        return write_choice(scope, destination, CHOICE_FIND, NULL, NULL);
    if (destination->op != OP_MEM)
        return "0";
    if (scope.body->miss && fits_windows(destination->mode))
        return write_window_search(scope, "writable", destination);
    return write_value(scope, destination + 1);
}

const char *write_assignment(Scope scope, const PatternNode *destination, const char *found,
                             const char *value) {
    if (destination->op == OP_MEM)
        return write_store(scope, destination->mode, found, value);
    if (destination->op == OP_REG || is_operand_of_kind(scope, destination, TYPE_REGISTER))
        return write_register_assignment(scope, destination, value);
    if (is_operand_of_kind(scope, destination, TYPE_CHOICE))
        return write_choice(scope, destination, CHOICE_ASSIGN, found, value);
    return TEXT(scope, "%s;", write_call_to_core(scope, OP_SET, MODE_VOID, MODE_VOID, "", 0));
}
