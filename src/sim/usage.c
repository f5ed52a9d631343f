/* usage.c: the registers and memory that a decoded instruction uses, once its cases are known. */
#include "sim/state.h"
#include "target/pipeline.h"

typedef struct {
    const Target *target;
    const IsaInst *inst;
    const IsaEntry *entry;
    unsigned first_arg;
    Usage *usage;
} Walk;

static bool is_operand_of_kind(Walk walk, const PatternNode *node, OperandKind kind) {
    return node->op == OP_OPERAND && isa_operand(walk.target, walk.entry, node->id)->kind == kind;
}

/* Follows a choice into the case that was decoded. */
static const PatternNode *resolve(Walk *walk, const PatternNode *node) {
    while (is_operand_of_kind(*walk, node, TYPE_CHOICE)) {
        IsaValue arg = walk->inst->args[walk->first_arg + node->id];
        node =
            &walk->target->patterns[isa_case_meaning(walk->target, (IsaId)arg.number, node->mode)];
        walk->entry = &walk->target->isa_entries[arg.number];
        walk->first_arg = arg.term;
    }
    return node;
}

static RegSet registers_of(Walk walk, const PatternNode *node) {
    RegSet set = {0};
    if (node->op != OP_REG && !is_operand_of_kind(walk, node, TYPE_REGISTER))
        return set;
    unsigned first =
        node->op == OP_REG ? node->id : (unsigned)walk.inst->args[walk.first_arg + node->id].number;
    unsigned end = first + bank_span(node_bank(walk.target, walk.entry, node), node->mode);
    for (unsigned reg = first; reg < end && reg < walk.target->registers_count; reg++)
        if (!walk.target->registers[reg].is_wired)
            regset_add(&set, reg);
    return set;
}

static void note_value(Walk walk, const PatternNode *node, unsigned feeds) {
    node = resolve(&walk, node);
    Usage *usage = walk.usage;
    RegSet read = registers_of(walk, node);
    usage->reads = regset_or(usage->reads, read);
    for (unsigned bit = 0; bit < FEEDS_BITS; bit++)
        if (feeds >> bit & 1)
            usage->feeding[bit] = regset_or(usage->feeding[bit], read);
    if (node->op == OP_MEM || node->op == OP_CODE_MEM)
        usage->access |= ACCESS_LOAD;
    unsigned index = 0;
    FOR_EACH_KID(kid, node)
    note_value(walk, kid, pipeline_feeds_below(node->op, index++, feeds));
}

static void note_set(Walk walk, const PatternNode *set) {
    Walk inner = walk;
    const PatternNode *destination = resolve(&inner, set + 1);
    walk.usage->writes = regset_or(walk.usage->writes, registers_of(inner, destination));
    if (destination->op == OP_MEM) {
        walk.usage->access |= ACCESS_STORE;
        note_value(inner, destination + 1, FEEDS_ADDRESS);
    }
    note_value(walk, node_kid(set, 1), destination->op == OP_MEM ? FEEDS_STORED_DATA : 0);
}

/* But for any access to memory: it sets a constant register, or a register to itself. */
static bool does_nothing(Walk walk, const PatternNode *statement) {
    if (statement->op != OP_SET)
        return !op_is(statement->op, OPF_EFFECT | OPF_ENDS) && statement->op != OP_SKIP &&
               statement->op != OP_WAIT;
    Walk from = walk;
    const PatternNode *source = resolve(&from, node_kid(statement, 1));
    const PatternNode *destination = resolve(&walk, statement + 1);
    RegSet changed = regset_minus(registers_of(walk, destination), registers_of(from, source));
    return destination->op != OP_PC && regset_is_empty(changed);
}

Usage usage_of(const Target *target, const IsaInst *inst) {
    Usage usage = {0};
    Walk walk = {target, inst, &target->isa_entries[inst->entry], 0, &usage};
    bool is_idle = true;
    FOR_EACH_KID(statement, &target->patterns[walk.entry->meaning]) {
        is_idle &= does_nothing(walk, statement);
        if (statement->op == OP_SET)
            note_set(walk, statement);
        else if (statement->op != OP_CLOBBER)
            note_value(walk, statement, 0);
    }
    usage.is_no_op = is_idle && usage.access == ACCESS_NONE;
    return usage;
}
