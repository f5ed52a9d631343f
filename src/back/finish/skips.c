/* skips.c: a branch over one instruction becomes a skip, or a predicate on that instruction.
 *
 * It runs last, since nothing may come between a skip and what it skips. */
#include "back/finish/finish.h"

/* The branch ends `block`, or is last but one. */
typedef struct {
    MBlock *block;
    uint32_t position;
    MBlock *passed_block;
    MInst *passed;
} Hop;

/* An assembler may make two of a conditional branch, but makes only a longer jump of a jump. */
static bool is_one_instruction(const Target *target, const MInst *inst) {
    if (inst->kind != MI_FORM || inst->flags & MIF_BRANCH ||
        !(target->forms[inst->form].flags & FORM_IS_SINGLE))
        return false;
    FOR_EACH_OPERAND (operand, inst)
        if (operand->kind == MO_FORM && !(target->forms[operand->id].flags & FORM_IS_SINGLE))
            return false;
    return true;
}

static BlockId destination_of(const MInst *branch) {
    FOR_EACH_OPERAND (operand, branch)
        if (operand->kind == MO_BLOCK)
            return operand->id;
    return 0;
}

/* Counts what lies in a block from `first` on. False once that is more than one instruction. */
static bool pass_over(Hop *hop, MBlock *block, uint32_t first) {
    for (uint32_t i = first; i < block->insts.count; i++) {
        if (block->insts.items[i]->kind == MI_NOTE)
            continue;
        if (hop->passed)
            return false;
        hop->passed = block->insts.items[i];
        hop->passed_block = block;
    }
    return true;
}

/* `next` and what follows it up to `end` are the blocks after the branch's. */
static bool hops_over_one(const Finisher *f, Hop *hop, const BlockId *next, const BlockId *end) {
    BlockId to = destination_of(hop->block->insts.items[hop->position]);
    if (!pass_over(hop, hop->block, hop->position + 1))
        return false;
    for (; next != end && *next != to; next++)
        if (block_at(f, *next)->is_aligned || !pass_over(hop, block_at(f, *next), 0))
            return false;
    return next != end && hop->passed && is_one_instruction(f->mf->target, hop->passed);
}

/* The comparison that a compare and a test of its flags make together, or null. */
static Rtx *flag_condition(const Finisher *f, const MInst *branch, uint32_t index) {
    const Target *target = f->mf->target;
    const MOperand *compare = &branch->operands[index];
    uint32_t declared = target->forms[branch->form].first_operand + index;
    Nonterminal test = target->operand_types[target->form_operands[declared].type].nonterminal;
    for (Op op = OP_EQ; op <= OP_GEU && compare->kind == MO_FORM; op++) {
        RuleRange range = f->machine->grammar.by_root[op][branch->operands[compare->value].mode];
        for (const Rule *rule = &target->rules[range.first]; range.count-- > 0; rule++)
            if (rule->form == compare->id && rule->result == test && !rule->fixed_count)
                return view_pattern(f->mf->arena, f->mf, branch, compare, rule->pattern);
    }
    return NULL;
}

/* When the branch is taken; null if that is unknown, or if the branch does anything else. */
static Rtx *condition_of(const Finisher *f, const MInst *branch) {
    const Target *target = f->mf->target;
    if (!regset_is_empty(hard_registers_in(target, branch, ROLE_DEF)))
        return NULL;
    /* (parallel (set (pc) (if_then_else CONDITION LABEL (pc)))) */
    const PatternNode *choice = &target->patterns[target->forms[branch->form].meaning + 3];
    if (choice->op != OP_IF_THEN_ELSE)
        return NULL;
    if (choice[1].op == OP_OPERAND)
        return flag_condition(f, branch, choice[1].id);
    Rtx *meaning = view_instruction(f->mf->arena, f->mf, branch);
    Rtx *seen = meaning ? meaning->kids[0]->kids[1] : NULL;
    bool is_plain = seen && op_is(seen->kids[0]->op, OPF_COMPARES) && seen->kids[2]->op == OP_PC;
    return is_plain ? seen->kids[0] : NULL;
}

/* Patterns have the number where an instruction has the register that holds it. */
static Rtx *with_plain_zero(const Finisher *f, Rtx *condition) {
    const Rtx *second = condition->kids[1];
    const Register *reg = second->op == OP_REG ? &f->mf->target->registers[second->id] : NULL;
    if (reg && reg->is_constant && !reg->constant)
        condition->kids[1] = rtx_int(f->mf->arena, second->mode, 0);
    return condition;
}

/* Null unless one instruction covers it. */
static MInst *tile_one(Finisher *f, Rtx *statement) {
    MInstVec made = {0};
    bool is_made = tile_hard(f->tiler, f->mf, statement, NO_REG, &made) && made.count == 1;
    return is_made ? made.items[0] : NULL;
}

static bool make_skip(Finisher *f, const Hop *hop) {
    MInst *branch = hop->block->insts.items[hop->position];
    const Form *forms = f->mf->target->forms;
    FormId own_skip = forms[forms[branch->form].inverse].skip;
    if (own_skip) {
        branch->form = own_skip;
        branch->operand_count = forms[own_skip].operand_count;
        return true;
    }
    Rtx *condition = condition_of(f, branch);
    MInst *skip = condition ? tile_one(f, rtx_unary(f->mf->arena, OP_SKIP, MODE_VOID,
                                                    with_plain_zero(f, condition)))
                            : NULL;
    if (!skip)
        return false;
    skip->loc = branch->loc;
    skip->flags |= MIF_BRANCH;
    *branch = *skip;
    return true;
}

/* (set R X) becomes (set R (if_then_else CONDITION X R)), and stands in for the branch too. */
static bool make_predicate(Finisher *f, const Hop *hop) {
    Arena *arena = f->mf->arena;
    MInst *branch = hop->block->insts.items[hop->position];
    Rtx *condition = condition_of(f, branch),
        *meaning = view_instruction(arena, f->mf, hop->passed);
    if (!condition || !meaning || meaning->count != 1 || meaning->kids[0]->op != OP_SET ||
        meaning->kids[0]->kids[0]->op != OP_REG || hop->passed_block->is_jump_target ||
        hop->passed_block->labels.count || hop->passed_block->insts.count != 1)
        return false;
    Rtx *set = meaning->kids[0];
    condition->op = op_reversed(condition->op, condition->kids[0]->mode);
    set->kids[1] = rtx_ternary(arena, OP_IF_THEN_ELSE, set->kids[0]->mode, condition, set->kids[1],
                               rtx_copy(arena, set->kids[0]));
    MInst *predicated = tile_one(f, set);
    if (!predicated)
        return false;
    predicated->loc = hop->passed->loc;
    *branch = *predicated;
    hop->passed_block->insts.count = 0;
    return true;
}

static bool find_branch(Hop *hop) {
    for (hop->position = hop->block->insts.count; hop->position-- > 0;)
        if (hop->block->insts.items[hop->position]->flags & MIF_BRANCH)
            return true;
    return false;
}

void skip_single_instructions(Finisher *f, IndexVec order) {
    /* Without interlocks, the distances between instructions are already settled. */
    if (f->mf->target->pipeline && f->mf->target->tuning->lacks_interlocks)
        return;
    VEC_FOR_EACH (id, &order) {
        Hop hop = {.block = block_at(f, *id)};
        if (!find_branch(&hop) || !hops_over_one(f, &hop, id + 1, order.items + order.count))
            continue;
        if (!f->machine->has_predicates || !make_predicate(f, &hop))
            make_skip(f, &hop);
    }
}
