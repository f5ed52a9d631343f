/* effects.c: finds an instruction's effects in its operands and in the meaning of its form. */
#include "back/effects.h"

#include "back/fragment/view.h"
#include "target/pipeline.h"

/* A walk over the meaning of one form: the instruction's own, or a case of a choice. */
typedef struct {
    const Target *target;
    const MInst *inst;
    FormId form;
    const MOperand *operands;
    Effects *effects;
    unsigned *access_count;
    unsigned feeds; /* what the operands below here do */
} Walk;

static const PatternNode *meaning_of(const Target *target, FormId form) {
    return &target->patterns[target->forms[form].meaning];
}

static Walk walk_into(Walk walk, const MOperand *choice) {
    walk.form = choice->id;
    walk.operands = walk.inst->operands + choice->value;
    return walk;
}

/* Adds the terms of a sum to the range. Gives the next node, or null unless the sum has one hard
 * register at most, and numbers. */
static const PatternNode *add_terms(Walk walk, const PatternNode *node, MemoryRange *range) {
    if (node->op == OP_PLUS) {
        node = add_terms(walk, node + 1, range);
        return node ? add_terms(walk, node, range) : NULL;
    }
    const MOperand *operand = node->op == OP_OPERAND ? &walk.operands[node->id] : NULL;
    if (!operand)
        return NULL;
    if (operand->kind == MO_FORM) {
        const PatternNode *value = meaning_of(walk.target, operand->id);
        return add_terms(walk_into(walk, operand), value, range) ? node + 1 : NULL;
    }
    if (operand->kind == MO_INT)
        range->offset += operand->value;
    else if (operand->kind == MO_REG && operand->reg != NO_REG && range->base == NO_REG)
        range->base = operand->reg;
    else
        return NULL;
    return node + 1;
}

static void note_access(Walk walk, const PatternNode *mem) {
    MemoryRange range = {NO_REG, walk.target->machine->layout.mode_size[mem->mode], 0};
    bool is_known = ++*walk.access_count == 1 && add_terms(walk, mem + 1, &range);
    walk.effects->range = is_known ? range : (MemoryRange){.base = NO_REG};
}

static const PatternNode *note_meaning(Walk walk, const PatternNode *node, bool is_written);

/* A value of a bank without registers is in the frame, and its operand is just the address. */
static bool is_kept_in_frame(Walk walk, const MOperand *operand) {
    const Target *target = walk.target;
    const FormOperand *declared =
        &target->form_operands[target->forms[walk.form].first_operand + (operand - walk.operands)];
    const OperandType *type = &target->operand_types[declared->type];
    return operand->kind == MO_FORM && type->kind == TYPE_REGISTER &&
           type->nonterminal == target->machine->grammar.address;
}

static void note_operand(Walk walk, const MOperand *operand, bool is_written) {
    ptrdiff_t index = operand - walk.inst->operands;
    if (is_kept_in_frame(walk, operand)) {
        ++*walk.access_count;
        walk.effects->range = (MemoryRange){.base = NO_REG};
        walk.effects->access |= is_written ? ACCESS_STORE : ACCESS_LOAD;
        walk.feeds = FEEDS_ADDRESS;
    }
    if (operand->kind == MO_FORM)
        note_meaning(walk_into(walk, operand), meaning_of(walk.target, operand->id), is_written);
    else if (walk.feeds && index < 64)
        for (unsigned bit = 0; bit < FEEDS_BITS; bit++)
            walk.effects->feeding[bit] |= (uint64_t)(walk.feeds >> bit & 1) << index;
}

static const PatternNode *note_set(Walk walk, const PatternNode *set) {
    unsigned earlier_accesses = *walk.access_count;
    const PatternNode *value = note_meaning(walk, set + 1, true);
    if (*walk.access_count > earlier_accesses)
        walk.feeds = FEEDS_STORED_DATA;
    return note_meaning(walk, value, false);
}

/* Gives the node after this one and its kids. */
static bool sets_float_flags(const PatternNode *node) {
    return op_may_signal(node->op) && (mode_is_float(node->mode) || mode_is_float(node[1].mode));
}

static const PatternNode *note_meaning(Walk walk, const PatternNode *node, bool is_written) {
    Effects *effects = walk.effects;
    if (node->op == OP_SET)
        return note_set(walk, node);
    if (node->op == OP_OPERAND) {
        note_operand(walk, &walk.operands[node->id], is_written);
    } else if (node->op == OP_REG && node->mode != MODE_I1) {
        regset_add(is_written ? &effects->writes : &effects->reads, node->id);
    } else if (node->op == OP_MEM) {
        note_access(walk, node);
        effects->access |= is_written ? ACCESS_STORE : ACCESS_LOAD;
    } else if (op_is(node->op, OPF_TRAPS) || sets_float_flags(node)) {
        effects->may_trap = true;
    }
    const PatternNode *kid = node + 1;
    unsigned feeds = walk.feeds;
    for (unsigned i = 0; i < node->count; i++) {
        walk.feeds = pipeline_feeds_below(node->op, i, feeds);
        kid = note_meaning(walk, kid, node->op == OP_CLOBBER);
    }
    return kid;
}

static void note_form(const Target *target, const MInst *inst, Effects *effects) {
    unsigned access_count = 0;
    Walk walk = {target, inst, inst->form, inst->operands, effects, &access_count, 0};
    note_meaning(walk, meaning_of(target, inst->form), false);
    /* An operand that was spilled shows only here. */
    effects->loads |= (effects->access & ACCESS_LOAD) != 0;
    effects->stores |= (effects->access & ACCESS_STORE) != 0;
    HardReg link = target->machine->link_register;
    if (link != NO_REG && target->forms[inst->form].flags & FORM_LINKS)
        regset_add(&effects->writes, link);
    bool is_in_frame = effects->range.size && effects->range.base == target->machine->stack_pointer;
    effects->may_trap |= (effects->loads || effects->stores) && !is_in_frame;
}

Effects effects_of(const MFunc *mf, const MInst *inst) {
    const Target *target = mf->target;
    HardReg stack_pointer = target->machine->stack_pointer;
    Effects effects = {.reads = hard_registers_in(target, inst, ROLE_USE),
                       .writes = hard_registers_in(target, inst, ROLE_DEF),
                       .loads = inst->flags & MIF_READS,
                       .stores = inst->flags & MIF_WRITES,
                       .is_ordered = inst->flags & MIF_EFFECT,
                       .range = {.base = NO_REG}};
    if (inst->kind == MI_FORM)
        note_form(target, inst, &effects);
    if (inst->flags & (MIF_CALL | MIF_RETURN))
        regset_add(&effects.reads, stack_pointer);
    /* Moving the stack pointer makes or unmakes memory that any register may point to. */
    bool moves_stack = regset_has(effects.writes, stack_pointer);
    effects.stores |= moves_stack;
    if (moves_stack || inst->flags & MIF_CALL)
        effects.range.size = 0;
    return effects;
}

static bool names_symbol(const MInst *inst) {
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (inst->operands[i].kind == MO_SYMBOL)
            return true;
    return false;
}

Effects effects_of_transfer(const MFunc *mf, const MInst *inst) {
    MInst bare = *inst;
    while (bare.operand_count > mf->target->forms[inst->form].operand_count &&
           !bare.operands[bare.operand_count - 1].type)
        bare.operand_count--;
    bare.flags = 0;
    bare.clobbers = NULL;
    Effects effects = effects_of(mf, &bare);
    HardReg link = mf->target->machine->link_register;
    bool leaves = inst->flags & MIF_RETURN;
    if (link != NO_REG && !(leaves && names_symbol(&bare)))
        regset_add(leaves ? &effects.reads : &effects.writes, link);
    return effects;
}

static bool are_apart(MemoryRange a, MemoryRange b) {
    return a.size && b.size && a.base == b.base &&
           (a.offset + a.size <= b.offset || b.offset + b.size <= a.offset);
}

bool effects_share_memory(const Effects *a, const Effects *b) {
    bool either_stores = (a->stores && (b->loads || b->stores)) || (b->stores && a->loads);
    return (a->is_ordered && b->is_ordered) || (either_stores && !are_apart(a->range, b->range));
}

bool effects_conflict(const Effects *a, const Effects *b) {
    RegSet shared = regset_or(regset_and(a->writes, regset_or(b->reads, b->writes)),
                              regset_and(b->writes, a->reads));
    return !regset_is_empty(shared) || effects_share_memory(a, b);
}
