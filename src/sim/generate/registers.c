/* registers.c: reading and writing registers, their low parts and their pairs, as C. */
#include "rtl/eval.h"
#include "sim/cpu.h"
#include "sim/generate/writer.h"

#include <inttypes.h>

static const Target *target_of(Scope scope) {
    return scope.body->writer->target;
}

static const char *write_slot(Scope scope, const PatternNode *node, bool discards_constant) {
    if (node->op == OP_OPERAND)
        return TEXT(scope, "CELL_8(%u)", scope_cell(scope, node) + discards_constant);
    bool is_discarded = discards_constant && target_of(scope)->registers[node->id].is_wired;
    return TEXT(scope, "%u", is_discarded ? DISCARD_SLOT : node->id);
}

/* Registers in a row are in the order of words in memory. */
static unsigned part_shift(Scope scope, const Bank *bank, unsigned span, unsigned part) {
    bool is_high_first = target_of(scope)->machine->layout.is_big_endian;
    return (is_high_first ? span - 1 - part : part) * mode_bits(bank->mode);
}

const char *write_register_value(Scope scope, const PatternNode *node) {
    const Bank *bank = node_bank(target_of(scope), scope.entry, node);
    const char *slot = write_slot(scope, node, false);
    const char *value = TEXT(scope, "cpu->registers[%s]", slot);
    unsigned span = bank_span(bank, node->mode);
    for (unsigned part = 0; span > 1 && part < span; part++)
        value = TEXT(scope, "%s | (%s)cpu->registers[%s + %u] << %u", part ? value : "0",
                     value_type(node->mode), slot, part, part_shift(scope, bank, span, part));
    return write_cut(scope, value, mode_bits(node->mode));
}

static const char *write_row_assignment(Scope scope, const PatternNode *node, const Bank *bank,
                                        const char *value) {
    const char *code = "", *slot = write_slot(scope, node, false);
    unsigned span = bank_span(bank, node->mode);
    for (unsigned part = 0; part < span; part++) {
        const char *bits = TEXT(scope, "%s >> %u", value, part_shift(scope, bank, span, part));
        code = TEXT(scope, "%scpu->registers[%s + %u] = %s; ", code, slot, part,
                    write_cut(scope, bits, mode_bits(bank->mode)));
    }
    FOR_EACH_REG (reg, bank->registers) {
        const Register *info = &target_of(scope)->registers[reg];
        if (info->is_wired)
            code = TEXT(scope, "%scpu->registers[%u] = %#" PRIx64 "; ", code, reg,
                        (uint64_t)(info->constant & bits_mask(bank->mode)));
    }
    return code;
}

const char *write_register_assignment(Scope scope, const PatternNode *node, const char *value) {
    const Bank *bank = node_bank(target_of(scope), scope.entry, node);
    unsigned bits = mode_bits(node->mode), whole = mode_bits(bank->mode);
    if (bits > whole)
        return write_row_assignment(scope, node, bank, value);
    const char *place = TEXT(scope, "cpu->registers[%s]", write_slot(scope, node, true));
    if (bits < whole && node->mode == bank->extended_mode)
        value = TEXT(scope, "int_sign_extend(%u, %u, %s)", whole, bits, value);
    else if (bits < whole && node->mode != bank->zeroing_mode)
        value = TEXT(scope, "(%s & ~ONES(%u)) | %s", place, bits, value);
    return TEXT(scope, "%s = %s;", place, value);
}
