/* suspects.c: where an operation can't be derived, finds the instruction that was meant for it, and
 * why that doesn't serve. */
#include "cli/md/check.h"

#include "cli/md/meanings.h"
#include "target/isa/encode.h"

#include <strings.h>

enum { MAX_SUSPECTS = 10 };

/* The operation that a probe's mend is about, or OP_NOP if it names none. */
static Op key_of(Arena *arena, const Probe *probe) {
    if (strstr(probe->mend, "if_then_else"))
        return OP_BRANCH;
    if (strstr(probe->mend, "(set (mem"))
        return OP_STORE;
    if (strstr(probe->purpose, "return"))
        return OP_RETURN;
    if (strstr(probe->mend, "(pc)"))
        return strstr(probe->mend, "link")    ? OP_CALL
               : strstr(probe->mend, "label") ? OP_JUMP
                                              : OP_INDIRECT_JUMP;
    const char *name = strchrnul(probe->mend + 1, '(');
    Op op = OP_NOP;
    if (*name)
        op_from_name(arena_strndup(arena, name + 1, strcspn(name + 1, ": ")), &op);
    return op;
}

static bool goes_to_number(const Target *target, IsaId id, const PatternNode *to) {
    const PatternNode *operand = pattern_find(to, OP_OPERAND);
    return operand &&
           isa_operand(target, &target->isa_entries[id], operand->id)->kind == TYPE_IMMEDIATE;
}

static bool jumps_as(const Target *target, IsaId id, Op key) {
    const PatternNode *meaning = meaning_of(target, id), *to = meaning_target(meaning);
    if (to->op == OP_IF_THEN_ELSE)
        return key == OP_BRANCH;
    if (key == OP_CALL)
        return meaning->count > 1 && to->op != OP_MEM;
    return goes_to_number(target, id, to) ? key == OP_JUMP
                                          : key == OP_INDIRECT_JUMP || key == OP_RETURN;
}

static bool is_flag(const Target *target, const PatternNode *node) {
    return node->op == OP_REG && target->banks[target->registers[node->id].bank].mode == MODE_I1;
}

static bool computes(const Target *target, IsaId id, Op key) {
    const PatternNode *meaning = meaning_of(target, id);
    if (meaning_target(meaning))
        return jumps_as(target, id, key);
    for (const PatternNode *set = meaning + 1, *end = pattern_end(meaning); set != end;
         set = pattern_end(set))
        if (set->op == OP_SET && !is_flag(target, set + 1) &&
            (set[1].op == OP_MEM ? key == OP_STORE : pattern_end(set + 1)->op == key))
            return true;
    return false;
}

static bool adds_to_pc(const PatternNode *target) {
    const PatternNode *sum = pattern_find(target, OP_PLUS);
    return sum && (pattern_find(sum, OP_PC) || pattern_find(sum, OP_HERE));
}

static bool moves_stack_pointer(const Target *target, const PatternNode *meaning) {
    FOR_EACH_NODE (node, meaning)
        if (node->op == OP_SET && node[1].op == OP_REG &&
            node[1].id == target->machine->stack_pointer)
            return true;
    return false;
}

static const char *reason_for_no_use(const Target *target, IsaId id) {
    const PatternNode *meaning = meaning_of(target, id), *to = meaning_target(meaning);
    if (to && adds_to_pc(to))
        return "a jump goes to a label operand, and define_operand has the sum, as in (plus (pc) "
               "(mult (field) 2))";
    if (to && pattern_find(meaning, OP_HERE) && !target->machine->convention.return_offset)
        return "it links to (here); write (pc), or say how far past that a return goes, as in "
               "(return_address lr 8)";
    if (pattern_find(meaning, OP_MEM) && meaning->count > 1 && moves_stack_pointer(target, meaning))
        return "a push or a pop must move the stack pointer by the size of what it stores or loads";
    if (to && to->op == OP_IF_THEN_ELSE && target->machine->has_flags)
        return "no compare's formulas make its test a comparison";
    return "is its meaning right?";
}

/* One that only sets flags to constants, or does nothing, was meant for no operation of C. */
static bool is_of_interest(const Target *target, IsaId id) {
    const PatternNode *meaning = meaning_of(target, id);
    return pattern_find(meaning, OP_OPERAND) || meaning_target(meaning);
}

static const Sexp *directive_of(const Port *port, IsaId id) {
    SourceLoc loc = port_loc(port, port->target->isa_entries[id].source);
    VEC_FOR_EACH (directive, &port->directives)
        if ((*directive)->loc == loc)
            return *directive;
    return NULL;
}

static bool gives_rules(const Target *target, IsaId id) {
    for (uint32_t i = 0; i < target->rules_count; i++)
        if (target->forms[target->rules[i].form].source == target->isa_entries[id].source)
            return true;
    return delay_of_row(target, target->isa_entries[id].attribute_row).annul != ANNUL_NEVER;
}

/* Those that were meant for the compiler, and that it has no tile for. */
static IndexVec find_idle(const Port *port) {
    IndexVec idle = {0};
    for (uint32_t id = 1; id < port->target->isa_entries_count; id++) {
        const Sexp *directive =
            port_has_instruction(port, (IsaId)id) ? directive_of(port, (IsaId)id) : NULL;
        if (directive && !sexp_find(directive, "unselected") && !sexp_find(directive, "builtin") &&
            is_of_interest(port->target, (IsaId)id) && !gives_rules(port->target, (IsaId)id))
            VEC_PUSH(&port->context->arena, &idle, id);
    }
    return idle;
}

static bool calls_effect(const Sexp *x, const char *name) {
    for (uint32_t i = 0; i < x->count; i++)
        if (calls_effect(x->items[i], name))
            return true;
    return sexp_is(x, name);
}

static void name_effects(const Port *port, IsaId id) {
    VEC_FOR_EACH (effect, &port->directives)
        if (sexp_is(*effect, "define_effect") &&
            calls_effect(directive_of(port, id)->items[2], sexp_head((*effect)->items[1])))
            diag_note(port->context, (*effect)->loc, "its meaning includes this");
}

void suspects_name_unused(const Port *port) {
    const Target *target = port->target;
    IndexVec idle = find_idle(port);
    for (uint32_t i = 0; i < idle.count && i < MAX_SUSPECTS; i++) {
        IsaId id = (IsaId)idle.items[i];
        diag_note(port->context, port_loc(port, target->isa_entries[id].source),
                  "the compiler finds no use for '%s'; %s", port_syntax(port, id),
                  reason_for_no_use(target, id));
        name_effects(port, id);
    }
}

IsaId suspects_find_by_name(const Port *port, Op op) {
    static const struct {
        Op op;
        const char *mnemonic;
    } usual[] = {{OP_PLUS, "add"},  {OP_MINUS, "sub"}, {OP_MEM, "ld"},     {OP_MEM, "lw"},
                 {OP_MEM, "load"},  {OP_STORE, "st"},  {OP_STORE, "sw"},   {OP_STORE, "store"},
                 {OP_CALL, "call"}, {OP_CALL, "jsr"},  {OP_RETURN, "ret"}, {OP_RETURN, "rts"},
                 {OP_HALT, "halt"}, {OP_HALT, "hlt"},  {OP_HALT, "stop"}};
    const Target *target = port->target;
    for (uint32_t id = 1; id < target->isa_entries_count; id++)
        for (size_t i = 0; i < COUNT_OF(usual); i++)
            if (usual[i].op == op && port_has_instruction(port, (IsaId)id) &&
                !strcasecmp(usual[i].mnemonic,
                            target_text(target, target->isa_entries[id].mnemonic)))
                return (IsaId)id;
    return 0;
}

/* By its name, else one that the compiler has no use for, else one that serves other trees. */
static IsaId find_nearest(const Port *port, Op key) {
    IsaId named = suspects_find_by_name(port, key);
    if (named)
        return named;
    IndexVec idle = find_idle(port);
    VEC_FOR_EACH (id, &idle)
        if (computes(port->target, (IsaId)*id, key))
            return (IsaId)*id;
    for (uint32_t id = 1; id < port->target->isa_entries_count; id++)
        if (port_has_instruction(port, (IsaId)id) && computes(port->target, (IsaId)id, key))
            return (IsaId)id;
    return 0;
}

static SourceLoc last_instruction_loc(const Port *port) {
    SourceLoc loc = port_directive_loc(port, "define_machine");
    VEC_FOR_EACH (directive, &port->directives)
        if (sexp_is(*directive, "define_instruction") || sexp_is(*directive, "define_insn"))
            loc = (*directive)->loc;
    return loc;
}

static bool has_load(const Target *target, unsigned bank) {
    RuleRange loads = target->machine->grammar.by_root[OP_MEM][target->banks[bank].mode];
    for (uint32_t i = loads.first; i < loads.first + loads.count; i++)
        if (target->rules[i].result == bank)
            return true;
    return false;
}

/* Of a bank that a failed copy or spill names, and that has no loads; or NO_LOC. */
static SourceLoc passing_bank_loc(const Port *port, const char *cause) {
    const Target *target = port->target;
    for (uint32_t reg = 0; reg < target->registers_count; reg++) {
        unsigned bank = target->registers[reg].bank;
        const char *name = target_text(target, target->registers[reg].name);
        if (bank != target->machine->bank_of_mode[target->banks[bank].mode] &&
            !has_load(target, bank) &&
            strstr(cause, arena_printf(&port->context->arena, " %s)", name)))
            return port_bank_loc(port, &target->banks[bank]);
    }
    return NO_LOC;
}

static bool takes_memory_only(const Target *target, IsaId id) {
    const IsaEntry *entry = &target->isa_entries[id];
    const PatternNode *sum = pattern_find(meaning_of(target, id), OP_PLUS);
    return sum && (entry->has_choice || pattern_end(sum + 1)->op == OP_MEM);
}

Advice suspects_advise(const Port *port, const Probe *probe, const char *cause) {
    Arena *arena = &port->context->arena;
    SourceLoc bank = passing_bank_loc(port, cause);
    if (bank)
        return (Advice){bank, "if results only pass through this bank, give it (transient)"};
    Op key = key_of(arena, probe);
    IsaId nearest = find_nearest(port, key);
    if (!nearest)
        return (Advice){last_instruction_loc(port),
                        arena_printf(arena,
                                     "nothing up to this last one comes near; "
                                     "an instruction that means %s would mend this",
                                     probe->mend)};
    bool is_accumulator = key == OP_PLUS && takes_memory_only(port->target, nearest);
    return (Advice){
        port_loc(port, port->target->isa_entries[nearest].source),
        arena_printf(arena, "'%s' comes nearest; an instruction that means %s would mend this%s",
                     port_syntax(port, nearest), probe->mend,
                     is_accumulator ? ", or see Accumulators in instructions.md" : "")};
}
