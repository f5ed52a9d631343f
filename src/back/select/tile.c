/* tile.c: what the other stages ask of the tiler: costs, and instructions over real registers. */
#include "back/select/tiler.h"

static HardReg zero_register(const Target *target, const RegClass *class) {
    if (class->span != 1)
        return NO_REG;
    FOR_EACH_REG (reg, class->firsts)
        if (target->registers[reg].is_constant && target->registers[reg].constant == 0)
            return (HardReg)reg;
    return NO_REG;
}

Tiler *tiler_new(Context *context, const Target *target, const CodeOptions *options) {
    Tiler *tiler = ARENA_NEW(&context->arena, Tiler);
    tiler->context = context;
    tiler->target = target;
    tiler->uses_munch = options->uses_munch;
    tiler->for_size = options->for_size;
    tiler->zero_of_class = ARENA_RAW(&context->arena, HardReg, target->classes_count);
    for (uint32_t i = 0; i < target->classes_count; i++)
        tiler->zero_of_class[i] = zero_register(target, &target->classes[i]);

    const Machine *machine = target->machine;
    for (unsigned reg = 0; reg < target->registers_count; reg++)
        if (!regset_has(machine->callee_saved, reg) && !regset_has(machine->reserved, reg) &&
            reg != machine->stack_pointer)
            regset_add(&tiler->call_clobbers, reg);
    return tiler;
}

void tiler_forget_function(Tiler *tiler) {
    arena_free(&tiler->scratch);
}

Rtx *tile_any_register(const Tiler *tiler, Arena *arena, Mode mode) {
    Rtx *x = rtx_leaf(arena, OP_REG, mode, 0, 0);
    x->kind = tiler->target->machine->bank_of_mode[mode];
    x->flags = RTX_LAST_USE;
    return x;
}

int tile_cost(Tiler *tiler, Arena *arena, Rtx *tree) {
    label_tree(tiler, arena, tree);
    const Cover *cover = cover_of(tree, NT_STATEMENT);
    if (!cover)
        cover = label_best_value(tiler, tree);
    return cover ? cover->cost : -1;
}

static void mark_overwritten(Rtx *x, unsigned reg) {
    if (x->op == OP_REG)
        x->flags = RTX_HARD | (x->id == reg ? RTX_LAST_USE : 0);
    for (unsigned i = 0; i < x->count; i++)
        mark_overwritten(x->kids[i], reg);
}

static bool try_rule(Reducer *reducer, Rtx *x, const Rule *rule, HardReg destination) {
    uint32_t count = reducer->out->count;
    reducer->failed = false;
    reduce_rule(reducer, x, rule, destination);
    if (reducer->failed)
        reducer->out->count = count;
    return !reducer->failed;
}

/* The cheapest rule may want other registers, so each rule for the root is tried, by cost. */
static bool try_rules(Reducer *reducer, Rtx *x, unsigned result, HardReg destination) {
    const Target *target = reducer->tiler->target;
    const Grammar *grammar = &target->machine->grammar;
    const RuleRange ranges[] = {grammar->by_root[x->op][grammar_key_mode(x)],
                                grammar->by_root[OP_OPERAND][x->mode]};
    for (uint64_t tried = 0;;) {
        uint64_t next = UINT64_MAX;
        for (size_t r = 0; r < COUNT_OF(ranges); r++) {
            for (uint32_t i = ranges[r].first; i < ranges[r].first + ranges[r].count; i++) {
                Bindings bindings;
                const Rule *rule = &target->rules[i];
                int cost =
                    rule->result == result ? label_match(reducer->tiler, rule, x, &bindings) : -1;
                uint64_t rank = map_pair((uint32_t)cost + 1, i);
                if (cost >= 0 && rank > tried && rank < next)
                    next = rank;
            }
        }
        if (next == UINT64_MAX)
            return false;
        if (try_rule(reducer, x, &target->rules[(uint32_t)next], destination))
            return true;
        tried = next;
    }
}

static bool tile_root(Reducer *reducer, Rtx *x, unsigned result, HardReg destination) {
    label_tree(reducer->tiler, reducer->mf->arena, x);
    const Cover *best = cover_of(x, result);
    if (!best)
        return false;
    if (best->rule == RULE_FREE) {
        Rtx *whole = rtx_shallow_copy(reducer->mf->arena, x->kids[0]);
        return tile_root(reducer, whole, result, destination);
    }
    return (best->rule != RULE_GIVEN &&
            try_rule(reducer, x, &reducer->tiler->target->rules[best->rule], destination)) ||
           try_rules(reducer, x, result, destination);
}

bool tile_hard(Tiler *tiler, MFunc *mf, Rtx *statement, HardReg scratch, MInstVec *out) {
    Reducer reducer = {.tiler = tiler, .mf = mf, .out = out, .scratch = scratch};
    if (statement->op != OP_SET)
        return tile_root(&reducer, statement, NT_STATEMENT, NO_REG);
    HardReg destination = (HardReg)statement->kids[0]->id;
    mark_overwritten(statement->kids[1], destination);
    return tile_root(&reducer, statement->kids[1], tiler->target->registers[destination].bank,
                     destination);
}

bool tile_spilled_operand(Tiler *tiler, MFunc *mf, MInst *inst, uint32_t index, Rtx *address) {
    const Target *target = tiler->target;
    const MOperand *operand = &inst->operands[index];
    Nonterminal choice = target->operand_types[operand->type].nonterminal;
    if (inst->kind == MI_ASM)
        choice = target->machine->grammar.address;
    Rtx *x = address;
    if (choice != target->machine->grammar.address)
        x = rtx_unary(mf->arena, OP_MEM, operand->mode, address);
    label_tree(tiler, mf->arena, x);
    if (!cover_of(x, choice))
        return false;

    MInstVec unwanted = {0};
    Reducer reducer = {.tiler = tiler, .mf = mf, .out = &unwanted, .scratch = NO_REG};
    MInst changed = *inst;
    changed.access = 0;
    reduce_choice_operand(&reducer, &changed, index, x, choice);
    if (!reducer.failed)
        *inst = changed;
    return !reducer.failed;
}
