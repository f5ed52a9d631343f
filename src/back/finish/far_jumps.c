/* far_jumps.c: for an assembler that leaves a branch out of range as an error.
 *
 * A jump or branch that may not reach goes to a stub just after its block, which holds the pattern
 * called "far_jump". Its delay slots stay as they are; a jump with none just becomes that pattern.
 * Distances count lines of assembly, as if every branch got a stub, so one pass settles them all.
 */
#include "back/finish/finish.h"
#include "target/delay.h"

/* For padding, the jump around stubs, or an instruction whose text is made by C. */
enum { SPARE_LINES = 8 };
/* What one instruction may come to, with its stub or its spills. */
enum { MOST_LINES = 32 };

typedef struct {
    Finisher *f;
    FormId far_jump;
    uint32_t stub_lines;
    IndexVec order;
} Lengthener;

/* Of a block. */
typedef struct {
    int64_t start, lines;
} Extent;

static uint32_t lines_in_text(const char *text) {
    uint32_t count = 1;
    for (; *text; text++)
        count += *text == '\n' || *text == ';';
    return count;
}

static uint32_t form_lines(const Target *target, FormId id) {
    const Form *form = &target->forms[id];
    return form->output ? SPARE_LINES : lines_in_text(target_text(target, form->text));
}

/* Its lines may be the assembler's macros. */
static int64_t asm_lines(const MInst *inst) {
    return (int64_t)SPARE_LINES * lines_in_text(inst->assembly->text);
}

/* An assembler makes many instructions of one that loads such a number. */
static bool has_long_number(const MInst *inst) {
    FOR_EACH_OPERAND (operand, inst)
        if (operand->kind == MO_INT && operand->value != (int32_t)operand->value)
            return true;
    return false;
}

static MOperand *destination(const MInst *inst) {
    if (inst->flags & (MIF_BRANCH | MIF_JUMP))
        FOR_EACH_OPERAND (operand, inst)
            if (operand->kind == MO_BLOCK)
                return operand;
    return NULL;
}

static int64_t block_lines(const Lengthener *l, const MBlock *block) {
    const Target *target = l->f->mf->target;
    int64_t lines = block->is_aligned ? SPARE_LINES : 0;
    VEC_FOR_EACH (each, &block->insts) {
        const MInst *inst = *each;
        if (inst->kind == MI_ASM)
            lines += asm_lines(inst);
        else if (inst->kind == MI_FORM && !inst->line)
            lines += form_lines(target, inst->form) + (has_long_number(inst) ? SPARE_LINES : 0);
        else
            lines += inst->kind != MI_NOTE;
        if (destination(inst))
            lines += l->stub_lines;
    }
    return lines;
}

static int slot_count(const Target *target, FormId form) {
    return delay_of_row(target, target->forms[form].row).slot_count;
}

static bool is_lone_jump(const Lengthener *l, const MInst *inst) {
    const Target *target = l->f->mf->target;
    return inst->flags & MIF_JUMP && inst->operand_count == 1 && !inst->line &&
           !slot_count(target, inst->form) && !slot_count(target, l->far_jump);
}

static BlockId new_target(Finisher *f) {
    VEC_PUSH(f->mf->arena, &f->mf->blocks, (MBlock){.is_jump_target = true});
    return f->mf->blocks.count - 1;
}

/* A new block in the order, that only jumps: by `form`, or in the usual way if that is 0. */
static BlockId add_jump(Lengthener *l, BlockId to, FormId form) {
    MFunc *mf = l->f->mf;
    BlockId id = new_target(l->f);
    MInstVec *insts = &block_at(l->f, id)->insts;
    Rtx *label = rtx_leaf(mf->arena, OP_LABEL, l->f->machine->layout.pointer_mode, to, 0);
    emit_tree(l->f, insts, rtx_unary(mf->arena, OP_JUMP, MODE_VOID, label), NO_REG);
    MInst *jump = VEC_LAST(insts);
    jump->flags |= MIF_JUMP;
    jump->form = form ? form : jump->form;
    for (int i = slot_count(mf->target, jump->form); i > 0; i--)
        VEC_PUSH(mf->arena, insts, mir_new(mf, MI_NOP, 0));
    VEC_PUSH(l->f->scratch, &l->order, id);
    return id;
}

static void add_stubs(Lengthener *l, BlockId id, const Extent *extents) {
    MInstVec insts = block_at(l->f, id)->insts;
    int64_t slack = l->f->machine->syntax.branch_reach - extents[id].lines;
    BlockId after = 0;
    VEC_FOR_EACH (inst, &insts) {
        MOperand *to = destination(*inst);
        if (!to || llabs(extents[to->id].start - extents[id].start) < slack)
            continue;
        if (is_lone_jump(l, *inst)) {
            (*inst)->form = l->far_jump;
            continue;
        }
        if (!after)
            add_jump(l, after = new_target(l->f), 0);
        to->id = add_jump(l, to->id, l->far_jump);
    }
    if (after)
        VEC_PUSH(l->f->scratch, &l->order, after);
}

static FormId find_far_jump(const Finisher *f) {
    const Target *target = f->mf->target;
    for (uint32_t id = 1; id < target->forms_count; id++)
        if (strcmp(target_text(target, target->forms[id].name), "far_jump") == 0)
            return (FormId)id;
    diag_fatal(f->mf->source->module->context, NO_LOC,
               "the description gives a branch_reach, but no pattern called \"far_jump\"");
}

/* Quickly, since few functions come near. */
static bool is_short(const MFunc *mf) {
    int64_t room = mf->target->machine->syntax.branch_reach;
    for (BlockId id = ENTRY_BLOCK; id < mf->blocks.count && room > 0; id++)
        VEC_FOR_EACH (inst, &mf->blocks.items[id].insts)
            room -= (*inst)->kind == MI_ASM ? asm_lines(*inst) + MOST_LINES : MOST_LINES;
    return room > 0;
}

void reserve_far_register(MFunc *mf, Frame *frame) {
    const Syntax *syntax = &mf->target->machine->syntax;
    frame->has_far_register = syntax->has_far_register &&
                              regset_has(mf->allocatable, syntax->far_register) && !is_short(mf);
    if (frame->has_far_register)
        regset_remove(&mf->allocatable, syntax->far_register);
}

static bool may_have_far_jumps(const Finisher *f) {
    const Syntax *syntax = &f->machine->syntax;
    if (syntax->has_far_register)
        return f->frame->has_far_register;
    return syntax->branch_reach && !is_short(f->mf);
}

IndexVec lengthen_jumps(Finisher *f, IndexVec order) {
    if (!may_have_far_jumps(f))
        return order;
    Lengthener l = {.f = f, .far_jump = find_far_jump(f)};
    l.stub_lines = form_lines(f->mf->target, l.far_jump) + SPARE_LINES;
    Extent *extents = ARENA_RAW(f->scratch, Extent, f->mf->blocks.count);
    int64_t start = 0;
    VEC_FOR_EACH (id, &order) {
        extents[*id] = (Extent){start, block_lines(&l, block_at(f, *id))};
        start += extents[*id].lines;
    }
    VEC_FOR_EACH (id, &order) {
        VEC_PUSH(f->scratch, &l.order, *id);
        add_stubs(&l, *id, extents);
    }
    return l.order;
}
