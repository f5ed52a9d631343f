/* random_mir.h: random functions in SSA form for a made-up machine that is short of registers.
 *
 * Its words have 32 bits. r0 to r7 hold integers, in pairs for 64 bits; f0 to f2 hold floats; the
 * long floats have no registers at all. Calls destroy r0 to r3, f0 and f1. */
#ifndef TESTS_RANDOM_MIR_H
#define TESTS_RANDOM_MIR_H

#include "back/mir.h"

enum { INTEGERS, FLOATS, MEMORY };
enum { ANY = 1, LOW, HIGH, ONLY_R2, PAIR, FLOAT };
enum { PLAIN = 1, COMMUTING };
enum { F0 = 8, TOY_REGISTERS = 11, MAX_NODES = 24, MAX_OPERANDS = 8 };

static const RegSet call_clobbers = {{0x30f}}, r3_clobbers = {{0x8}};

static const Machine toy_machine = {
    .layout =
        {.unit_bits = 8,
         .word_mode = MODE_I32,
         .mode_size =
             {[MODE_I16] = 2, [MODE_I32] = 4, [MODE_I64] = 8, [MODE_F64] = 8, [MODE_F80] = 12}},
    .class_of_mode = {[INTEGERS] = {[MODE_I16] = ANY, [MODE_I32] = ANY, [MODE_I64] = PAIR},
                      [FLOATS] = {[MODE_F64] = FLOAT}},
    .allocation_order = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
    .callee_saved = {{0x4f0}},
};

static const Target toy_target = {
    .machine = &toy_machine,
    .strings = "",
    .registers = (const Register[TOY_REGISTERS]){[F0... F0 + 2] = {.bank = FLOATS}},
    .banks = (const Bank[]){{.registers = {{0xff}}, .mode = MODE_I32},
                            {.registers = {{0x700}}, .mode = MODE_F64},
                            {.mode = MODE_F80}},
    .banks_count = 3,
    .classes = (const RegClass[]){[ANY] = {{{0xff}}, INTEGERS, 1, 0},
                                  [LOW] = {{{0x0f}}, INTEGERS, 1, 0},
                                  [HIGH] = {{{0xf0}}, INTEGERS, 1, 0},
                                  [ONLY_R2] = {{{0x04}}, INTEGERS, 1, 0},
                                  [PAIR] = {{{0x55}}, INTEGERS, 2, 0},
                                  [FLOAT] = {{{0x700}}, FLOATS, 1, 0}},
    .forms = (const Form[]){[COMMUTING] = {.flags = FORM_COMMUTES, .commutes_with = 2}},
};

typedef struct {
    uint64_t state;
    MFunc *mf;
    BlockId block;
    uint64_t *dominators; /* by block: a bit for each */
    IndexVec *defined;    /* by block */
    IndexVec available;
    MOperand operands[MAX_OPERANDS];
    uint32_t operand_count;
} Generator;

static uint32_t below(Generator *g, uint32_t limit) {
    g->state = g->state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(g->state >> 33) % limit;
}

static MBlock *block_in(Generator *g, BlockId b) {
    return &g->mf->blocks.items[b];
}

static Mode random_mode(Generator *g) {
    static const Mode modes[] = {MODE_I16, MODE_I32, MODE_I32, MODE_I32,
                                 MODE_I32, MODE_I64, MODE_F64, MODE_F80};
    return modes[below(g, COUNT_OF(modes))];
}

static MOperand *add_operand(Generator *g, VReg vreg, uint8_t role) {
    g->operands[g->operand_count] = mir_vreg_operand(g->mf, vreg, role);
    return &g->operands[g->operand_count++];
}

static MOperand *add_def(Generator *g, Mode mode) {
    unsigned bank = mode == MODE_F80 ? MEMORY : mode == MODE_F64 ? FLOATS : INTEGERS;
    return add_operand(g, mir_new_vreg(g->mf, bank, mode), ROLE_DEF);
}

/* Recent values are the likeliest. One of 32 bits may serve for 16. */
static MOperand *add_use(Generator *g, Mode mode) {
    uint32_t count = g->available.count;
    uint32_t at = count - 1 - below(g, below(g, 2) || count < 6 ? count : 6);
    for (;; at = (at ? at : count) - 1) {
        Mode found = g->mf->vregs.items[g->available.items[at]].mode;
        if (found == mode || (found == MODE_I32 && mode == MODE_I16))
            break;
    }
    MOperand *use = add_operand(g, g->available.items[at], ROLE_USE);
    use->mode = mode;
    return use;
}

static MInst *finish_inst(Generator *g, MInstKind kind, uint16_t flags) {
    MInst *inst = mir_new(g->mf, kind, g->operand_count);
    inst->form = kind == MI_FORM ? PLAIN : 0;
    inst->flags = flags;
    for (uint32_t i = 0; i < g->operand_count; i++) {
        inst->operands[i] = g->operands[i];
        if ((g->operands[i].role & ROLE_DEF) && !(flags & MIF_ENDS)) {
            VEC_PUSH(g->mf->arena, &g->available, g->operands[i].id);
            VEC_PUSH(g->mf->arena, &g->defined[g->block], g->operands[i].id);
        }
    }
    g->operand_count = 0;
    VEC_PUSH(g->mf->arena, &block_in(g, g->block)->insts, inst);
    return inst;
}

static void constrain(Generator *g, MOperand *operand) {
    static const uint16_t classes[] = {ANY, ANY, ANY, ANY, LOW, HIGH};
    operand->may_spill = below(g, 2);
    if (operand->reg_class == ANY)
        operand->reg_class = classes[below(g, COUNT_OF(classes))];
}

static void add_plain(Generator *g) {
    Mode mode = random_mode(g);
    MOperand *def = add_def(g, mode);
    def->role |= below(g, 5) || mode == MODE_F80 ? 0 : ROLE_EARLY;
    constrain(g, def);
    for (unsigned i = below(g, 3); i > 0; i--)
        constrain(g, add_use(g, mode));
    finish_inst(g, MI_FORM, 0);
}

static void add_tied(Generator *g) {
    Mode mode = random_mode(g);
    MOperand *def = add_def(g, mode), *tied = add_use(g, mode), *other = add_use(g, mode);
    constrain(g, def);
    def->tied = 1;
    tied->tied = 0;
    tied->reg_class = def->reg_class;
    tied->may_spill = def->may_spill;
    other->may_spill = below(g, 2);
    bool is_shift = mode == MODE_I32 && !below(g, 3);
    if (is_shift)
        other->reg_class = ONLY_R2;
    else if (mode != MODE_F80 && !below(g, 6))
        def->role |= ROLE_EARLY;
    finish_inst(g, MI_FORM, 0)->form = is_shift ? PLAIN : COMMUTING;
}

static void add_divide(Generator *g) {
    MOperand *quotient = add_def(g, MODE_I32), *dividend = add_use(g, MODE_I32);
    quotient->reg = 0;
    quotient->tied = 1;
    dividend->tied = 0;
    MOperand *remainder = add_def(g, MODE_I32);
    remainder->reg = 1;
    remainder->role |= ROLE_EARLY;
    constrain(g, add_use(g, MODE_I32));
    finish_inst(g, MI_FORM, 0)->clobbers = below(g, 2) ? &r3_clobbers : NULL;
}

static void add_call(Generator *g) {
    if (below(g, 3))
        add_def(g, MODE_I32)->reg = below(g, 2) ? 0 : NO_REG;
    if (below(g, 2))
        add_use(g, MODE_F64)->reg = F0;
    unsigned next = below(g, 4) ? 0 : 2;
    if (next)
        add_use(g, MODE_I64)->reg = 0;
    for (unsigned end = below(g, 5); next < end; next++)
        add_use(g, MODE_I32)->reg = (HardReg)next;
    if (!below(g, 4))
        add_use(g, MODE_I32);
    bool returns_twice = (g->mf->source->flags & FUNC_CALLS_RETURNS_TWICE) && !below(g, 4);
    finish_inst(g, MI_FORM, MIF_CALL | (returns_twice ? MIF_RETURNS_TWICE : 0))->clobbers =
        &call_clobbers;
}

static void add_constant(Generator *g) {
    constrain(g, add_def(g, random_mode(g)));
    g->operands[g->operand_count++] = (MOperand){.kind = MO_INT, .value = below(g, 100)};
    finish_inst(g, MI_FORM, MIF_REMATERIALIZABLE);
}

static void add_copy(Generator *g) {
    Mode mode = random_mode(g);
    add_def(g, mode);
    add_use(g, mode);
    finish_inst(g, MI_COPY, 0);
}

static void add_undef(Generator *g) {
    add_def(g, random_mode(g));
    finish_inst(g, MI_UNDEF, 0);
}

static void add_entry(Generator *g) {
    add_def(g, MODE_I32)->reg = 0;
    add_def(g, MODE_I32)->reg = 1;
    add_def(g, MODE_I64)->reg = 2;
    add_def(g, MODE_F64)->reg = F0;
    finish_inst(g, MI_ENTRY, 0);
    add_def(g, MODE_F80);
    finish_inst(g, MI_FORM, 0);
}

static void add_ending(Generator *g) {
    uint32_t succ_count = block_in(g, g->block)->succs.count;
    if (succ_count == 1)
        return;
    add_use(g, MODE_I32)->reg = succ_count ? NO_REG : 0;
    if (succ_count > 2)
        add_def(g, MODE_I32)->role |= ROLE_EARLY;
    finish_inst(g, MI_FORM, succ_count > 2 ? MIF_INDIRECT : succ_count ? MIF_BRANCH : MIF_RETURN);
}

static void enter_block(Generator *g, BlockId b) {
    g->block = b;
    g->available.count = 0;
    for (BlockId above = ENTRY_BLOCK; above <= b; above++)
        if (g->dominators[b] >> above & 1)
            VEC_FOR_EACH (vreg, &g->defined[above])
                VEC_PUSH(g->mf->arena, &g->available, *vreg);
}

static void fill_block(Generator *g, BlockId b, unsigned most_insts) {
    static void (*const makers[])(Generator *) = {add_plain, add_plain,    add_plain,    add_tied,
                                                  add_tied,  add_tied,     add_divide,   add_call,
                                                  add_copy,  add_constant, add_constant, add_undef};
    enter_block(g, b);
    if (b == ENTRY_BLOCK)
        add_entry(g);
    uint32_t pred_count = block_in(g, b)->preds.count;
    for (unsigned i = pred_count ? below(g, pred_count > 1 ? 10 : 2) : 0; i > 0; i--) {
        add_def(g, random_mode(g));
        MInst *phi = finish_inst(g, MI_PHI, 0);
        MOperand *operands = ARENA_ARRAY(g->mf->arena, MOperand, pred_count + 1);
        operands[0] = phi->operands[0];
        phi->operands = operands;
        phi->operand_count = pred_count + 1;
    }
    for (unsigned i = below(g, most_insts); i > 0; i--)
        makers[below(g, COUNT_OF(makers))](g);
    add_ending(g);
}

static void fill_phis(Generator *g, BlockId b) {
    const MBlock *block = block_in(g, b);
    for (uint32_t i = 0; i < block->preds.count; i++) {
        enter_block(g, block->preds.items[i]);
        VEC_FOR_EACH (inst, &block->insts) {
            if ((*inst)->kind == MI_PHI)
                (*inst)->operands[i + 1] = *add_use(g, (*inst)->operands[0].mode);
            g->operand_count = 0;
        }
    }
}

static BlockId add_block(Generator *g, uint32_t depth) {
    static const float frequencies[] = {0.01f, 0.5f, 1, 1};
    float frequency = frequencies[below(g, COUNT_OF(frequencies))] * (float)(1 << 3 * depth);
    VEC_PUSH(g->mf->arena, &g->mf->blocks, (MBlock){.frequency = frequency, .loop_depth = depth});
    return g->mf->blocks.count - 1;
}

static void add_edge(Generator *g, BlockId from, BlockId to) {
    VEC_PUSH(g->mf->arena, &block_in(g, from)->succs, to);
    VEC_PUSH(g->mf->arena, &block_in(g, to)->preds, from);
}

/* Each node leads on to the next, and some to any others as well, through a block for each edge. */
static void build_graph(Generator *g, unsigned node_count) {
    BlockId nodes[MAX_NODES + 1];
    unsigned count = 0;
    for (uint32_t depth = 0; count < node_count && g->mf->blocks.count < 58; count++) {
        nodes[count] = add_block(g, depth);
        for (unsigned exits = below(g, 2) ? 0 : 2 + below(g, 2); exits > 0; exits--)
            add_edge(g, nodes[count], add_block(g, depth));
        depth = below(g, 3) ? depth : below(g, 3);
    }
    nodes[count] = add_block(g, 0);
    for (unsigned n = 0; n < count; n++) {
        add_edge(g, nodes[n + 1] - 1, nodes[n + 1]);
        for (BlockId exit = nodes[n] + 1; exit + 1 < nodes[n + 1]; exit++)
            add_edge(g, exit, nodes[1 + below(g, count)]);
    }
}

static void find_dominators(Generator *g) {
    uint32_t count = g->mf->blocks.count;
    g->dominators = ARENA_RAW(g->mf->arena, uint64_t, count);
    memset(g->dominators, 0xff, count * sizeof(uint64_t));
    for (unsigned round = 0; round < count; round++)
        for (BlockId b = ENTRY_BLOCK; b < count; b++) {
            uint64_t common = b == ENTRY_BLOCK ? 0 : UINT64_MAX;
            VEC_FOR_EACH (pred, &block_in(g, b)->preds)
                common &= g->dominators[*pred];
            g->dominators[b] = common | (uint64_t)1 << b;
        }
}

static MFunc *random_mir(Arena *arena, Func *source, uint64_t seed) {
    MFunc *mf = ARENA_NEW(arena, MFunc);
    *mf = (MFunc){.source = source, .target = &toy_target, .arena = arena};
    Generator g = {.state = seed * 0x9e3779b97f4a7c15u, .mf = mf};
    mf->allocatable.words[0] = below(&g, 2) ? 0x7ff : 0x77f;
    source->flags = below(&g, 16) ? 0 : FUNC_CALLS_RETURNS_TWICE;
    mir_new_vreg(mf, 0, MODE_VOID);
    add_block(&g, 0);
    build_graph(&g, 1 + below(&g, MAX_NODES));
    find_dominators(&g);
    g.defined = ARENA_ARRAY(arena, IndexVec, mf->blocks.count);
    unsigned most_insts = 2 + below(&g, 12);
    for (BlockId b = ENTRY_BLOCK; b < mf->blocks.count; b++)
        fill_block(&g, b, most_insts);
    for (BlockId b = ENTRY_BLOCK; b < mf->blocks.count; b++)
        fill_phis(&g, b);
    return mf;
}

#endif
