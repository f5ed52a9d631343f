/* pairs.c: the halves of values in register pairs.
 *
 * An operand with a `part` is a whole pair to the allocator, and one register of it afterwards.
 * So an instruction reads a half where it lies, and a pair is made by instructions that each write
 * a half, tied to the pair as it was before. Where that can't be, an MI_MOVE carries the half. */
#include "back/select/selector.h"

/* How far back the instruction that makes a half is looked for. */
enum { SEARCH_LENGTH = 24 };

static Part part_of(const Selector *selector, bool is_high) {
    return is_high == selector->mf->target->machine->layout.is_big_endian ? PART_FIRST
                                                                          : PART_SECOND;
}

/* The pairs in either half of which the operand could be; 0 if it must have a register of its own.
 */
static uint16_t pair_class_of(const MFunc *mf, const MOperand *operand) {
    if (operand->kind != MO_REG || !operand->id || operand->part || operand->reg != NO_REG ||
        operand->mode != mf->target->banks[mf->vregs.items[operand->id].bank].mode)
        return 0;
    return mf->target->classes[operand->reg_class].pair_class;
}

static void make_part(const MFunc *mf, MOperand *operand, VReg pair, Part part) {
    operand->reg_class = mf->target->classes[operand->reg_class].pair_class;
    operand->mode = mf->vregs.items[pair].mode;
    operand->may_spill = false;
    operand->id = pair;
    operand->part = part;
}

static MInst *new_move(MFunc *mf, VReg to, VReg from) {
    MInst *move = mir_new(mf, MI_MOVE, 2);
    move->operands[0] = mir_vreg_operand(mf, to, ROLE_DEF);
    move->operands[1] = mir_vreg_operand(mf, from, ROLE_USE);
    mf->has_parts = true;
    return move;
}

/* The half of a pair that a register was taken from, or null. */
static const MOperand *source_of(const Selector *selector, VReg vreg) {
    const MInst *move = values_definition(selector, vreg);
    return move && move->kind == MI_MOVE && !move->operands[0].part ? &move->operands[1] : NULL;
}

void pairs_emit_half(Selector *selector, Value half) {
    Value whole = ir_arg(selector->fn, half, 0);
    unsigned bank = selector->mf->target->machine->bank_of_mode[ir_mode(selector->fn, whole)];
    VReg pair =
        selector->reducer.register_of(&selector->reducer, trees_register(selector, whole), bank);
    VReg vreg = values_new_register(selector, bank, ir_mode(selector->fn, half));
    MInst *move = new_move(selector->mf, vreg, pair);
    move->operands[1].part = part_of(selector, ir_op(selector->fn, half) == OP_HIGH_HALF);
    values_append(selector, move);
    values_note_definition(selector, vreg, move);
    selector->values[half].vreg = vreg;
}

/* One half of the pair in hand. */
typedef struct {
    Part part;
    VReg made;
    MInst *maker; /* null unless that can write it in place */
    uint32_t operand, position;
    VReg input;      /* what must be in its place beforehand, or 0 */
    MInst *deadline; /* by when; null for the end */
} Lane;

/* The pair as it is so far. */
typedef struct {
    Selector *selector;
    Mode mode;
    VReg vreg;
} Pair;

static bool mentions(const MInst *inst, VReg vreg, uint32_t *operand) {
    for (*operand = 0; *operand < inst->operand_count; ++*operand)
        if (inst->operands[*operand].kind == MO_REG && inst->operands[*operand].id == vreg)
            return true;
    return false;
}

static void find_maker(const Selector *selector, Lane *lane) {
    const MInstVec *out = selector->reducer.out;
    for (uint32_t at = out->count; at > 0 && at + SEARCH_LENGTH > out->count; at--) {
        MInst *inst = out->items[at - 1];
        if (inst->clobbers || inst->kind == MI_ASM)
            return;
        if (!mentions(inst, lane->made, &lane->operand))
            continue;
        const MOperand *def = &inst->operands[lane->operand];
        const MOperand *use = def->tied != NO_OPERAND ? &inst->operands[def->tied] : NULL;
        if (inst->kind != MI_FORM || !(def->role & ROLE_DEF) || !pair_class_of(selector->mf, def) ||
            (use && !pair_class_of(selector->mf, use)))
            return;
        lane->maker = lane->deadline = inst;
        lane->position = at;
        lane->input = use ? use->id : 0;
        return;
    }
}

/* A free conversion shares its register with its operand. */
static bool has_own_register(const Selector *selector, Value value) {
    return trees_is_constant(selector, value) || (selector->values[value].use_count == 1 &&
                                                  !op_is(ir_op(selector->fn, value), OPF_CONVERTS));
}

static Lane lane_of(Selector *selector, Value join, bool is_high, unsigned bank) {
    Value half = ir_arg(selector->fn, join, is_high);
    Lane lane = {.part = part_of(selector, is_high), .made = values_pass(selector, half, bank)};
    lane.input = lane.made;
    lane.position = UINT32_MAX;
    if (has_own_register(selector, half))
        find_maker(selector, &lane);
    return lane;
}

/* The pair that has the lane's input in the right half, or 0. */
static VReg home_of(const Selector *selector, const Lane *lane) {
    const MOperand *source = lane->input ? source_of(selector, lane->input) : NULL;
    return source && source->part == lane->part ? source->id : 0;
}

/* Makes an operand write a half of the next version of the pair. */
static void write_half(Pair *pair, MInst *inst, uint32_t index, Part part) {
    MFunc *mf = pair->selector->mf;
    VReg old = pair->vreg;
    pair->vreg = mir_new_vreg(mf, mf->target->machine->bank_of_mode[pair->mode], pair->mode);
    inst->flags &= (uint16_t)~MIF_REMATERIALIZABLE;
    make_part(mf, &inst->operands[index], pair->vreg, part);
    mf->has_parts = true;
    if (inst->operands[index].tied != NO_OPERAND) {
        make_part(mf, &inst->operands[inst->operands[index].tied], old, part);
    } else if (old) {
        MOperand *kept = mir_add_operands(mf, inst, 1);
        *kept = mir_vreg_operand(mf, old, ROLE_USE);
        kept->part = PART_KEPT;
        kept->tied = (uint8_t)index;
        inst->operands[index].tied = (uint8_t)(inst->operand_count - 1);
    }
}

static void move_input(Pair *pair, const Lane *lane) {
    Selector *selector = pair->selector;
    const MInst *recipe = values_definition(selector, lane->input);
    bool is_constant = recipe && recipe->kind == MI_FORM && recipe->flags & MIF_REMATERIALIZABLE &&
                       recipe->operands[0].id == lane->input &&
                       pair_class_of(selector->mf, &recipe->operands[0]);
    MInst *move = is_constant ? mir_clone(selector->mf, recipe)
                              : new_move(selector->mf, lane->input, lane->input);
    write_half(pair, move, 0, lane->part);
    values_append(selector, move);
    MInstVec *out = selector->reducer.out;
    uint32_t at = out->count - 1;
    for (const MInst *passed = NULL; passed != lane->deadline; at--)
        passed = out->items[at] = out->items[at - 1];
    out->items[at] = move;
}

/* Of two classes, the one within the other; or 0. */
static uint16_t narrower_class(const MFunc *mf, uint16_t a, uint16_t b) {
    RegSet in_a = mf->target->classes[a].firsts, in_b = mf->target->classes[b].firsts;
    if (regset_is_empty(regset_minus(in_a, in_b)))
        return a;
    return regset_is_empty(regset_minus(in_b, in_a)) ? b : 0;
}

static uint16_t common_class(const MFunc *mf, const Lane *a, const Lane *b) {
    return narrower_class(mf, pair_class_of(mf, &a->maker->operands[a->operand]),
                          pair_class_of(mf, &b->maker->operands[b->operand]));
}

/* The allocator sees only the leader. */
static void write_both_halves(Pair *pair, const Lane *leader, const Lane *other) {
    MFunc *mf = pair->selector->mf;
    uint16_t reg_class = common_class(mf, leader, other);
    write_half(pair, leader->maker, leader->operand, leader->part);
    MOperand *lead = &leader->maker->operands[leader->operand];
    MOperand *def = &leader->maker->operands[other->operand];
    lead->reg_class = reg_class;
    lead->role |= def->role;
    if (def->tied != NO_OPERAND)
        mir_make_follower(mf, &leader->maker->operands[def->tied], leader->operand, other->part);
    mir_make_follower(mf, def, leader->operand, other->part);
}

static void write_lanes(Pair *pair, const Lane *first, const Lane *second) {
    const Selector *selector = pair->selector;
    bool share_maker = first->maker && first->maker == second->maker;
    VReg home = home_of(selector, first);
    /* Registers are numbered in the order of their making. */
    if (!home && (!first->maker || share_maker || home_of(selector, second) < first->made))
        home = home_of(selector, second);
    pair->vreg = home;
    const Lane *lanes[] = {first, second};
    for (size_t i = 0; i < COUNT_OF(lanes); i++) {
        if (lanes[i]->input && (!home || home_of(selector, lanes[i]) != home))
            move_input(pair, lanes[i]);
        if (lanes[i]->maker && !share_maker)
            write_half(pair, lanes[i]->maker, lanes[i]->operand, lanes[i]->part);
    }
    if (share_maker)
        write_both_halves(pair, first->input ? first : second, first->input ? second : first);
}

/* The first half to be written may be in its place already. */
static void place_before_constant(Lane *lane, const Lane *constant) {
    if (!lane->maker && constant->maker && lane->made < constant->made) {
        lane->deadline = constant->maker;
        lane->position = 0;
    }
}

void pairs_emit_join(Selector *selector, Value join) {
    Pair pair = {selector, ir_mode(selector->fn, join), 0};
    unsigned bank = selector->mf->target->machine->bank_of_mode[pair.mode];
    Lane low = lane_of(selector, join, false, bank), high = lane_of(selector, join, true, bank);
    if (low.maker && low.maker == high.maker && !common_class(selector->mf, &low, &high))
        high = (Lane){high.part, high.made, .position = UINT32_MAX, .input = high.made};
    if (trees_is_constant(selector, ir_arg(selector->fn, join, 1)))
        place_before_constant(&low, &high);
    else if (trees_is_constant(selector, ir_arg(selector->fn, join, 0)))
        place_before_constant(&high, &low);
    bool is_low_first = low.position <= high.position;
    write_lanes(&pair, is_low_first ? &low : &high, is_low_first ? &high : &low);
    selector->values[join].vreg = pair.vreg;
}

static bool takes_half_out(const MInst *inst) {
    return inst->kind == MI_MOVE && !inst->operands[0].part;
}

typedef struct {
    Selector *selector;
    bool *is_read; /* by register that was taken from a pair */
    MInstVec insts;
} HalfReader;

/* A two-address instruction gets a copy of its own, which is free if the pair dies there. */
static void copy_half_afresh(HalfReader *reader, MOperand *use, const MOperand *source) {
    MFunc *mf = reader->selector->mf;
    VRegInfo info = mf->vregs.items[use->id];
    use->id = mir_new_vreg(mf, info.bank, info.mode);
    MInst *move = new_move(mf, use->id, source->id);
    move->operands[1].part = source->part;
    VEC_PUSH(mf->arena, &reader->insts, move);
}

/* Each pair that is read may cost a register more than its half would. */
static unsigned most_pairs_read(const MFunc *mf, const MInst *inst, const MOperand *source) {
    unsigned registers =
        regset_count(mf->target->banks[mf->vregs.items[source->id].bank].registers);
    return inst->operand_count <= MAX_FORM_OPERANDS ? MAX_FORM_OPERANDS : registers / 4;
}

static void read_in_place(HalfReader *reader, MInst *inst) {
    MFunc *mf = reader->selector->mf;
    unsigned pair_count = 0;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        MOperand *use = &inst->operands[i];
        bool is_use = use->kind == MO_REG && !(use->role & ROLE_DEF);
        const MOperand *source = is_use ? source_of(reader->selector, use->id) : NULL;
        uint32_t earlier;
        if (!source)
            continue;
        if ((inst->kind != MI_FORM && inst->kind != MI_MOVE) || !pair_class_of(mf, use))
            reader->is_read[use->id] = true;
        else if (use->tied == NO_OPERAND && (mentions(inst, source->id, &earlier) ||
                                             pair_count++ < most_pairs_read(mf, inst, source)))
            make_part(mf, use, source->id, source->part);
        else
            copy_half_afresh(reader, use, source);
    }
}

void pairs_read_in_place(Selector *selector) {
    MFunc *mf = selector->mf;
    uint32_t old_count = mf->vregs.count;
    HalfReader reader = {selector, ARENA_ARRAY(mf->arena, bool, old_count), {0}};
    VEC_FOR_EACH (block, &mf->blocks) {
        reader.insts = (MInstVec){0};
        VEC_FOR_EACH (inst, &block->insts) {
            read_in_place(&reader, *inst);
            VEC_PUSH(mf->arena, &reader.insts, *inst);
        }
        block->insts = reader.insts;
    }
    VEC_FOR_EACH (block, &mf->blocks) {
        uint32_t kept = 0;
        VEC_FOR_EACH (inst, &block->insts) {
            VReg half = takes_half_out(*inst) ? (*inst)->operands[0].id : old_count;
            if (half >= old_count || reader.is_read[half])
                block->insts.items[kept++] = *inst;
        }
        block->insts.count = kept;
    }
}
