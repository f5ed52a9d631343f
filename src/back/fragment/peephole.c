/* peephole.c: define_split and define_peephole2, on allocated code.
 *
 * Splits go first, and what one makes may be split again, though not by the same split and only
 * MAX_SPLIT_DEPTH deep. Peepholes then make one pass, and don't see what they have made.
 * The generator has listed the steps that each form might match, so few instructions become RTL. */
#include "back/fragment/fragment.h"
#include "back/fragment/view.h"

enum { MAX_SPLIT_DEPTH = 8 };

typedef struct {
    Tiler *tiler;
    MFunc *mf;
    const Target *target;
    Arena trees; /* those of one position */
    HardLiveness liveness;
    uint64_t split_starts, peephole_starts; /* the bits of their first steps */
    /* The peephole in hand. */
    BlockId block;
    uint32_t position, length;
} Transformer;

static uint64_t steps_of(const Transformer *r, const MInst *inst) {
    bool is_plain = inst->kind == MI_FORM && !(inst->flags & (MIF_ENDS | MIF_CALL));
    return is_plain ? r->target->form_steps[inst->form] : 0;
}

static uint64_t first_steps(const Transform *transforms, uint32_t count) {
    uint64_t steps = 0;
    for (uint32_t i = 0; i < count; i++)
        steps |= transform_step_bit(&transforms[i], 0);
    return steps;
}

/* Matching */

static bool may_match(const Transformer *r, const Transform *transform, MInst *const *insts) {
    for (unsigned i = 0; i < transform->length; i++)
        if (!(steps_of(r, insts[i]) & transform_step_bit(transform, i)))
            return false;
    return r->target->conditions[transform->condition];
}

static bool match_instructions(Transformer *r, Match *match, MInst *const *insts) {
    for (unsigned i = 0; i < match->transform->length; i++) {
        Rtx *meaning = view_instruction(&r->trees, r->mf, insts[i]);
        if (!meaning || !match_step(match, meaning))
            return false;
    }
    return true;
}

static bool is_dead(FragmentCall *call, unsigned position, const Rtx *reg) {
    Transformer *r = call->owner;
    if (position > r->length)
        fragment_fail(call, "asks peep2_reg_dead_p about a place outside the peephole");
    RegSet live = hard_live_before(&r->liveness, r->block, r->position + position);
    return regset_is_empty(
        regset_and(live, hard_registers_of(r->target, (HardReg)reg->id, reg->mode)));
}

/* A register that a function must save is not saved on every path, so it is never free. */
static RegSet busy_registers(Transformer *r, MInst *const *insts) {
    const Machine *machine = r->target->machine;
    RegSet busy =
        regset_or(machine->callee_saved, hard_live_before(&r->liveness, r->block, r->position));
    if (machine->link_register != NO_REG)
        regset_add(&busy, machine->link_register);
    for (unsigned i = 0; i < r->length; i++)
        busy = regset_or(busy, hard_registers_in(r->target, insts[i], ROLE_DEF));
    return busy;
}

static Rtx *take_free_register(Transformer *r, const TransformOperand *operand, RegSet *busy) {
    const Target *target = r->target;
    uint16_t reg_class = target->operand_types[operand->register_type].reg_class;
    FOR_EACH_REG (reg, target->classes[reg_class].firsts) {
        RegSet taken = hard_registers_of(target, (HardReg)reg, operand->mode);
        if (regset_is_empty(regset_and(taken, *busy))) {
            *busy = regset_or(*busy, taken);
            return rtx_hard_reg(&r->trees, operand->mode, reg);
        }
    }
    return NULL;
}

static bool find_scratches(Transformer *r, Match *match, MInst *const *insts) {
    RegSet busy = {0};
    for (unsigned i = 0; i < MAX_FORM_OPERANDS; i++) {
        if (!match_operand(match, i)->is_scratch)
            continue;
        busy = regset_or(busy, busy_registers(r, insts));
        match->operands[i] = take_free_register(r, match_operand(match, i), &busy);
        if (!match->operands[i])
            return false;
    }
    return true;
}

/* Replacing */

static bool tile_statement(Transformer *r, Rtx *x, MInstVec *out) {
    if (x->op == OP_SET) {
        Rtx *place = x->kids[0];
        if (place->op == OP_MEM)
            x = rtx_binary(&r->trees, OP_STORE, place->mode, place->kids[0], x->kids[1]);
        else if (place->op != OP_REG)
            return false;
    }
    return tile_hard(r->tiler, r->mf, x, NO_REG, out);
}

/* The new instructions stand where `old` stood, and are as volatile. */
static bool tile_emitted(Transformer *r, RtxVec emitted, const MInst *old, MInstVec *out) {
    uint32_t first = out->count;
    VEC_FOR_EACH (statement, &emitted) {
        if (!tile_statement(r, *statement, out)) {
            out->count = first;
            return false;
        }
    }
    for (uint32_t i = first; i < out->count; i++) {
        out->items[i]->loc = old->loc;
        out->items[i]->flags |= old->flags & MIF_EFFECT;
    }
    return true;
}

/* Appends the replacement for the instructions that start at `insts`, or returns false. */
static bool try_transform(Transformer *r, const Transform *transform, bool is_peephole,
                          MInst *const *insts, MInstVec *out) {
    RtxVec emitted = {0};
    Match match = match_start((FragmentCall){.target = r->target,
                                             .arena = &r->trees,
                                             .emitted = &emitted,
                                             .is_dead = is_peephole ? is_dead : NULL,
                                             .owner = r},
                              transform);
    return match_instructions(r, &match, insts) &&
           (!is_peephole || find_scratches(r, &match, insts)) && match_finish(&match) &&
           tile_emitted(r, emitted, insts[0], out);
}

/* Splits */

static void split(Transformer *r, MInst *inst, const Transform *maker, unsigned depth,
                  MInstVec *out) {
    bool may_split = steps_of(r, inst) & r->split_starts && depth < MAX_SPLIT_DEPTH;
    for (uint32_t i = 0; may_split && i < r->target->splits_count; i++) {
        const Transform *transform = &r->target->splits[i];
        MInstVec parts = {0};
        if (transform != maker && may_match(r, transform, &inst) &&
            try_transform(r, transform, false, &inst, &parts)) {
            VEC_FOR_EACH (part, &parts)
                split(r, *part, transform, depth + 1, out);
            return;
        }
    }
    const Form *form = &r->target->forms[inst->kind == MI_FORM ? inst->form : 0];
    if (strcmp(target_text(r->target, form->text), "#") == 0)
        fragment_fail(&(FragmentCall){.target = r->target, .source = form->source},
                      "has the template \"#\" for an instruction that no split replaces");
    VEC_PUSH(r->mf->arena, out, inst);
}

static void split_block(Transformer *r, MBlock *block) {
    uint64_t steps = 0;
    VEC_FOR_EACH (inst, &block->insts)
        steps |= steps_of(r, *inst);
    if (!(steps & r->split_starts))
        return;
    MInstVec out = {0};
    VEC_FOR_EACH (inst, &block->insts)
        split(r, *inst, NULL, 0, &out);
    block->insts = out;
}

/* Peepholes */

static bool touches_volatile_memory(const Transformer *r, MInst *const *insts) {
    for (unsigned i = 0; i < r->length; i++)
        if (insts[i]->flags & MIF_EFFECT && !(r->target->forms[insts[i]->form].flags & FORM_EFFECT))
            return true;
    return false;
}

/* Sets r->length to the number of instructions replaced. */
static bool try_peepholes(Transformer *r, const MBlock *block, MInstVec *replacement) {
    MInst *const *insts = block->insts.items + r->position;
    arena_reset(&r->trees);
    for (uint32_t i = 0; i < r->target->peepholes_count; i++) {
        const Transform *transform = &r->target->peepholes[i];
        r->length = transform->length;
        if (r->length <= block->insts.count - r->position && may_match(r, transform, insts) &&
            !touches_volatile_memory(r, insts) &&
            try_transform(r, transform, true, insts, replacement))
            return true;
    }
    return false;
}

static void append_range(Transformer *r, MInstVec *out, MInstVec from, uint32_t first,
                         uint32_t end) {
    for (uint32_t i = first; i < end; i++)
        VEC_PUSH(r->mf->arena, out, from.items[i]);
}

static void peephole_block(Transformer *r, MBlock *block) {
    MInstVec out = {0}, replacement = {0};
    uint32_t done = 0; /* the instructions that `out` stands for */
    for (r->position = 0; r->position < block->insts.count; r->position++) {
        if (r->position < done ||
            !(steps_of(r, block->insts.items[r->position]) & r->peephole_starts))
            continue;
        replacement.count = 0;
        if (!try_peepholes(r, block, &replacement))
            continue;
        append_range(r, &out, block->insts, done, r->position);
        append_range(r, &out, replacement, 0, replacement.count);
        done = r->position + r->length;
    }
    if (done) {
        append_range(r, &out, block->insts, done, block->insts.count);
        block->insts = out;
    }
}

void transform_blocks(Tiler *tiler, MFunc *mf, Arena *scratch) {
    const Target *target = mf->target;
    Transformer r = {tiler, mf, target, .liveness = {.mf = mf, .arena = scratch}};
    r.split_starts = first_steps(target->splits, target->splits_count);
    if (mf->source->module->options.level > 0)
        r.peephole_starts = first_steps(target->peepholes, target->peepholes_count);
    for (r.block = ENTRY_BLOCK; r.split_starts && r.block < mf->blocks.count; r.block++)
        split_block(&r, &mf->blocks.items[r.block]);
    for (r.block = ENTRY_BLOCK; r.peephole_starts && r.block < mf->blocks.count; r.block++)
        peephole_block(&r, &mf->blocks.items[r.block]);
    arena_free(&r.trees);
}
