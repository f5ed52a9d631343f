/* mir_dump.c: machine instructions as text, for people and for tests.
 *
 * A register operand reads "v7.i32", with ":name" once it has a register, "=" before it if it is
 * defined ("=&" if early), and "~2" after it if it is tied to operand 2. "#1" marks the second
 * register of a pair. */
#include "back/back.h"

static const char *register_name(const MFunc *mf, unsigned reg) {
    return target_text(mf->target, mf->target->registers[reg].name);
}

static const char *form_name(const MFunc *mf, FormId form) {
    return target_text(mf->target, mf->target->forms[form].name);
}

static void dump_symbol(Buffer *out, const MFunc *mf, SymbolId id) {
    const Module *module = mf->source->module;
    Name name = module_symbol(module, id)->name;
    if (name)
        buffer_printf(out, "@%s", name_text(&module->context->names, name));
    else
        buffer_printf(out, "@%u", id);
}

static void dump_offset(Buffer *out, int64_t offset) {
    if (offset)
        buffer_printf(out, "%+lld", (long long)offset);
}

static void dump_register(Buffer *out, const MFunc *mf, const MOperand *operand) {
    if (operand->role & ROLE_DEF)
        buffer_text(out, operand->role & ROLE_EARLY ? "=&" : "=");
    if (operand->id)
        buffer_printf(out, "v%u.%s", operand->id, mode_name(operand->mode));
    if (operand->part == PART_FIRST || operand->part == PART_SECOND)
        buffer_printf(out, "#%d", operand->part - PART_FIRST);
    const char *colon = operand->id ? ":" : "";
    if (operand->kind == MO_SPILLED)
        buffer_printf(out, "%s[slot%lld]", colon, (long long)operand->value);
    else if (operand->reg != NO_REG)
        buffer_printf(out, "%s%s", colon, register_name(mf, operand->reg));
    if (operand->id && operand->tied != NO_OPERAND)
        buffer_printf(out, "~%u", operand->tied);
}

static void dump_operand(Buffer *out, const MFunc *mf, const MOperand *operand) {
    switch (operand->kind) {
    case MO_REG:
    case MO_SPILLED: dump_register(out, mf, operand); break;
    case MO_INT: buffer_int(out, operand->value); break;
    case MO_SYMBOL:
        dump_symbol(out, mf, operand->id);
        dump_offset(out, operand->value);
        break;
    case MO_BLOCK: buffer_printf(out, "b%u", operand->id); break;
    case MO_FRAME: buffer_printf(out, "frame(slot%u)", operand->id); break;
    case MO_SLOT_OFFSET:
        buffer_printf(out, "slot%u", operand->id);
        dump_offset(out, operand->value);
        break;
    case MO_FOLLOWER: buffer_printf(out, "as(%lld)", (long long)operand->value); break;
    case MO_FORM:
        buffer_printf(out, "<%s %lld>", form_name(mf, operand->id), (long long)operand->value);
        break;
    }
}

void mir_dump_inst(Buffer *out, const MFunc *mf, const MInst *inst) {
    static const char *const kind_names[] = {
        [MI_COPY] = "copy", [MI_PHI] = "phi",   [MI_ENTRY] = "entry", [MI_UNDEF] = "undef",
        [MI_ASM] = "asm",   [MI_NOTE] = "note", [MI_MOVE] = "move",   [MI_NOP] = "nop",
    };
    buffer_text(out, "    ");
    buffer_text(out, inst->kind == MI_FORM ? form_name(mf, inst->form) : kind_names[inst->kind]);
    if (inst->kind == MI_NOTE || inst->kind == MI_ASM) {
        const char *text = inst->kind == MI_NOTE ? inst->text : inst->assembly->text;
        buffer_char(out, ' ');
        buffer_quoted(out, text, strlen(text));
    }
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        buffer_text(out, i ? ", " : " ");
        dump_operand(out, mf, &inst->operands[i]);
    }
    if (inst->clobbers && !(inst->flags & MIF_CALL)) {
        buffer_text(out, " clobbers");
        FOR_EACH_REG (reg, *inst->clobbers)
            buffer_printf(out, " %s", register_name(mf, reg));
    }
}

static void dump_edges(Buffer *out, const char *title, const IndexVec *blocks) {
    if (blocks->count)
        buffer_text(out, title);
    VEC_FOR_EACH (block, blocks)
        buffer_printf(out, " b%u", *block);
}

void mir_dump(Buffer *out, const MFunc *mf) {
    buffer_text(out, "function ");
    dump_symbol(out, mf, mf->source->symbol);
    buffer_char(out, '\n');
    for (BlockId b = ENTRY_BLOCK; b < mf->blocks.count; b++) {
        const MBlock *block = &mf->blocks.items[b];
        buffer_printf(out, "b%u: ; frequency %.3g", b, block->frequency);
        if (block->loop_depth)
            buffer_printf(out, ", depth %u", block->loop_depth);
        dump_edges(out, ", from", &block->preds);
        dump_edges(out, ", to", &block->succs);
        buffer_char(out, '\n');
        VEC_FOR_EACH (inst, &block->insts) {
            mir_dump_inst(out, mf, *inst);
            buffer_char(out, '\n');
        }
    }
}
