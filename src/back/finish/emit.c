/* emit.c: asking the tiler for instructions over hard registers.
 *
 * Copies, spills and reloads are many and alike. The first of each kind that takes one instruction
 * becomes the model of the rest, which only change its registers and its offset. */
#include "back/finish/finish.h"

#include "rtl/eval.h"

typedef struct MoveModel {
    Move move;
    const MInst *inst;
} MoveModel;

void append_insts(MFunc *mf, MInstVec *out, MInstVec insts) {
    VEC_FOR_EACH (inst, &insts)
        VEC_PUSH(mf->arena, out, *inst);
}

Rtx *address_tree(const MFunc *mf, FrameAddress address) {
    Mode pointer = mf->target->machine->layout.pointer_mode;
    Rtx *base = rtx_hard_reg(mf->arena, pointer, address.base);
    if (address.offset == 0)
        return base;
    return rtx_binary(mf->arena, OP_PLUS, pointer, base,
                      rtx_int(mf->arena, pointer, address.offset));
}

static const char *tree_text(const MFunc *mf, const Rtx *x) {
    if (x->op == OP_REG)
        return target_text(mf->target, mf->target->registers[x->id].name);
    if (x->op == OP_CONST)
        return arena_printf(mf->arena, "%lld", (long long)x->value);
    const char *text = op_info[x->op].name;
    for (unsigned i = 0; i < x->count; i++)
        text = arena_printf(mf->arena, "%s %s", text, tree_text(mf, x->kids[i]));
    return arena_printf(mf->arena, "(%s)", text);
}

static _Noreturn void report_missing(const Finisher *f, const Rtx *statement) {
    const Target *target = f->mf->target;
    const Module *module = f->mf->source->module;
    diag_fatal(module->context, module_symbol(module, f->mf->source->symbol)->loc,
               "target '%s' has no instruction for %s", target_text(target, target->machine->name),
               tree_text(f->mf, statement));
}

void emit_tree(Finisher *f, MInstVec *out, Rtx *statement, HardReg scratch) {
    if (!tile_hard(f->tiler, f->mf, statement, scratch, out))
        report_missing(f, statement);
}

static Rtx *move_tree(const MFunc *mf, Move move) {
    Arena *arena = mf->arena;
    Rtx *reg = rtx_hard_reg(arena, move.mode, move.reg);
    if (move.kind == MOVE_PUSH || move.kind == MOVE_POP)
        return rtx_unary(arena, move.kind == MOVE_PUSH ? OP_PUSH : OP_POP, move.mode, reg);
    if (move.kind == MOVE_COPY)
        return rtx_binary(arena, OP_SET, move.mode, reg,
                          rtx_hard_reg(arena, move.mode, move.other));
    Rtx *address = address_tree(mf, (FrameAddress){move.other, move.offset});
    if (move.kind == MOVE_STORE)
        return rtx_binary(arena, OP_STORE, move.mode, address, reg);
    return rtx_binary(arena, OP_SET, move.mode, reg, rtx_unary(arena, OP_MEM, move.mode, address));
}

/* Whether its registers and its offset can be told from whatever else the instruction holds. */
static bool can_be_model(const Finisher *f, Move move) {
    const Register *registers = f->mf->target->registers;
    bool has_offset = move.kind == MOVE_LOAD || move.kind == MOVE_STORE;
    if (move.reg == move.other || registers[move.reg].is_constant)
        return false;
    return has_offset ? move.offset > 1 || move.offset < 0
                      : move.kind != MOVE_COPY || !registers[move.other].is_constant;
}

static bool adapt_operand(const Target *target, MOperand *operand, Move model, Move move) {
    if (operand->kind == MO_REG && (operand->reg == model.reg || operand->reg == model.other)) {
        operand->reg = operand->reg == model.reg ? move.reg : move.other;
        return operand_accepts(target, operand, operand->reg);
    }
    if (operand->kind == MO_INT && model.offset != 0 && operand->value == model.offset) {
        const OperandType *type = &target->operand_types[operand->type];
        operand->value = move.offset;
        return !type->test && operand_type_fits(type, move.offset);
    }
    return true;
}

static bool follow_model(Finisher *f, MInstVec *out, const MoveModel *model, Move move) {
    MInst *inst = mir_clone(f->mf, model->inst);
    FOR_EACH_OPERAND (operand, inst)
        if (!adapt_operand(f->mf->target, operand, model->move, move))
            return false;
    VEC_PUSH(f->mf->arena, out, inst);
    return true;
}

bool try_move(Finisher *f, MInstVec *out, Move move) {
    unsigned bank = f->mf->target->registers[move.reg].bank;
    const MoveModel **model = &f->models[move.kind][bank][move.mode];
    if (*model && follow_model(f, out, *model, move))
        return true;
    uint32_t first = out->count;
    if (!tile_hard(f->tiler, f->mf, move_tree(f->mf, move), NO_REG, out))
        return false;
    if (!*model && out->count == first + 1 && can_be_model(f, move))
        *model = arena_copy(f->scratch, &(MoveModel){move, out->items[first]}, sizeof(MoveModel));
    return true;
}

/* The half that the other still needs is written last. */
static void move_halves(Finisher *f, MInstVec *out, Move move) {
    Mode mode = mode_int(mode_bits(move.mode) / 2);
    bool is_copy = move.kind == MOVE_COPY;
    bool goes_backward = move.reg == (is_copy ? move.other + 1 : move.other);
    for (unsigned step = 0; step < 2; step++) {
        unsigned half = goes_backward ? 1 - step : step;
        int64_t offset = is_copy ? 0 : move.offset + half * f->machine->layout.mode_size[mode];
        emit_move(f, out,
                  (Move){move.kind, mode, (HardReg)(move.reg + half),
                         (HardReg)(move.other + (is_copy ? half : 0)), offset});
    }
}

static bool moves_by_halves(Finisher *f, Move move) {
    if (!target_pairs_mode(f->mf->target, move.mode))
        return false;
    int64_t half = f->machine->layout.mode_size[move.mode] / 2;
    return move.kind == MOVE_COPY || frame_reaches(f->tiler, f->mf, move.offset + half);
}

void emit_pair_constant(Finisher *f, MInstVec *out, const MOperand *pair, int64_t value) {
    Arena *arena = f->mf->arena;
    Mode mode = mode_int(mode_bits(pair->mode) / 2);
    for (unsigned half = 0; half < 2; half++) {
        bool is_high = (half == 1) != f->machine->layout.is_big_endian;
        Bits bits = (Bits)value >> (is_high ? mode_bits(mode) : 0);
        Rtx *set = rtx_binary(arena, OP_SET, mode, rtx_hard_reg(arena, mode, pair->reg + half),
                              rtx_int(arena, mode, (int64_t)bits_signed(bits, mode)));
        emit_tree(f, out, set, (HardReg)(pair->reg + half));
    }
}

void emit_move(Finisher *f, MInstVec *out, Move move) {
    if (try_move(f, out, move))
        return;
    if (!moves_by_halves(f, move) && (move.kind == MOVE_LOAD || move.kind == MOVE_STORE)) {
        Move nearest = {move.kind, move.mode, move.reg, move.other, 0};
        if (f->frame->scratch_count == 0 && !try_move(f, out, nearest))
            report_missing(f, move_tree(f->mf, nearest));
        move.other = emit_far_address(f, out, 0, (FrameAddress){move.other, move.offset}).base;
        move.offset = 0;
    }
    if (!target_pairs_mode(f->mf->target, move.mode))
        emit_tree(f, out, move_tree(f->mf, move), NO_REG);
    else if (!try_move(f, out, move))
        move_halves(f, out, move);
}

void emit_address(Finisher *f, MInstVec *out, HardReg reg, FrameAddress address) {
    if (reg == address.base && address.offset == 0)
        return;
    Arena *arena = f->mf->arena;
    Mode pointer = f->machine->layout.pointer_mode;
    Rtx *set = rtx_binary(arena, OP_SET, pointer, rtx_hard_reg(arena, pointer, reg),
                          address_tree(f->mf, address));
    HardReg scratch = f->frame->scratch_count ? f->frame->scratch[0] : NO_REG;
    /* An interrupt may use the stack at any time, so its pointer never holds anything else. */
    if (reg != address.base && reg != f->machine->stack_pointer)
        scratch = reg;
    if (reg != f->machine->stack_pointer || reg == address.base || address.offset == 0) {
        emit_tree(f, out, set, scratch);
    } else if (!tile_hard(f->tiler, f->mf, set, scratch, out)) {
        /* A two-address machine with no register to spare sums in the base, and takes that back. */
        emit_address(f, out, address.base, address);
        emit_address(f, out, reg, (FrameAddress){address.base, 0});
        emit_address(f, out, address.base, (FrameAddress){address.base, -address.offset});
    }
}

FrameAddress emit_far_address(Finisher *f, MInstVec *out, uint32_t index, FrameAddress address) {
    const Module *module = f->mf->source->module;
    if (index >= f->frame->scratch_count)
        diag_fatal(module->context, module_symbol(module, f->mf->source->symbol)->loc,
                   "no register is left to reach offset %lld of the frame",
                   (long long)address.offset);
    emit_address(f, out, f->frame->scratch[index], address);
    return (FrameAddress){f->frame->scratch[index], 0};
}

uint32_t count_lines(const Finisher *f, MInstVec insts) {
    const Target *target = f->mf->target;
    uint32_t count = insts.count;
    VEC_FOR_EACH (inst, &insts)
        for (const char *c = target_text(target, target->forms[(*inst)->form].text); *c; c++)
            count += *c == '\n';
    return count;
}
