/* uses.c: lists, for each web in order, the places where it wants a register.
 *
 * A move that reads in the gap before position p is a use at p - 1, and one that writes is a use
 * at p. A move within a web is no use at all. */
#include "back/alloc/allocator.h"

static void add_use(Allocator *a, VReg vreg, Use use) {
    Web *web = web_of(a, vreg);
    uint32_t at = web->use_count++;
    for (; at && web->uses[at - 1].pos > use.pos; at--)
        web->uses[at] = web->uses[at - 1];
    web->uses[at] = use;
    if (use.flags & USE_WRITES)
        web->write_frequency += use.frequency;
}

/* Memory holds only the bits that were stored, and all of them must be written. */
static bool may_fold(const Allocator *a, const MOperand *operand) {
    if (!operand->may_spill || a->virtuals[operand->id].recipe)
        return false;
    unsigned seen = mode_bits(operand->mode), stored = mode_bits(web_of(a, operand->id)->mode);
    if ((operand->role & ROLE_DEF) || a->machine->layout.is_big_endian)
        return seen == stored;
    return seen <= mode_bits(a->mf->vregs.items[operand->id].mode);
}

static Use operand_use(const Allocator *a, const MOperand *operand, Use use) {
    use.reg_class = operand->reg_class;
    use.flags |= USE_NEEDS_REGISTER | (may_fold(a, operand) ? USE_MAY_FOLD : 0);
    return use;
}

static bool arrives_at(const Virtual *value, Pos gap) {
    return value->arrives && value->def == gap;
}

static void add_tied_def(Allocator *a, const Step *step, const MOperand *def, Use use) {
    const MInst *inst = step->inst;
    const MOperand *source = &inst->operands[def->tied];
    const Virtual *value = &a->virtuals[source->id];
    if (arrives_at(value, use.pos))
        use.hint = value->source;
    else if (value->web == a->virtuals[def->id].web)
        use.flags |= USE_READS;
    else if (!value->recipe)
        use.partner = source->id;
    if (inst->kind == MI_COPY) {
        if (!(use.flags & USE_READS))
            add_use(a, def->id, use);
        return;
    }
    use = operand_use(a, def, use);
    if (!source->may_spill)
        use.flags &= ~USE_MAY_FOLD;
    add_use(a, def->id, use);
}

/* The operand is in the register of a tied definition, whose class must suit it too. */
static void add_tie_sharer(Allocator *a, const Step *step, const MOperand *operand, Use use) {
    const MOperand *operands = step->inst->operands;
    bool is_tied = operand->tied != NO_OPERAND;
    const MOperand *def = &operands[is_tied ? operand->tied : operands[step->tied_use].tied];
    if (step->inst->kind == MI_COPY || (is_tied && operand->reg_class == def->reg_class))
        return;
    use.frequency = 0;
    use.flags = USE_NEEDS_REGISTER | USE_WRITES;
    use.reg_class = operand->reg_class;
    add_use(a, def->id, use);
}

static void add_moved_use(Allocator *a, const Step *step, const MOperand *operand, Use use) {
    const Virtual *value = &a->virtuals[operand->id];
    if (operand->reg == NO_REG)
        add_tie_sharer(a, step, operand, use);
    if (value->recipe || arrives_at(value, use.pos))
        return;
    if (operand->reg != NO_REG) {
        use.hint = operand->reg;
        if (span_of(a, operand->id) == 1 && range_at(value, use.pos))
            use.flags |= USE_SHARES_HINT;
    } else {
        if (operand->tied == NO_OPERAND)
            return;
        use.partner = step->inst->operands[operand->tied].id;
        if (a->virtuals[use.partner].web == value->web)
            return;
    }
    use.pos--;
    use.flags |= USE_READS;
    add_use(a, operand->id, use);
}

static void add_def(Allocator *a, const Step *step, const MOperand *def, Use use) {
    const Virtual *value = &a->virtuals[def->id];
    use.pos = value->def;
    use.flags = USE_WRITES;
    if (value->arrives) {
        use.hint = value->source;
        if (value->range_count && !value->recipe)
            add_use(a, def->id, use);
    } else if (def->tied != NO_OPERAND) {
        add_tied_def(a, step, def, use);
    } else {
        add_use(a, def->id, operand_use(a, def, use));
    }
}

/* A move of half a pair vanishes if its two ends are in the right places. Where pairs are rare,
 * that gains nothing, and scatters the registers that specialized routines are made for. */
static Use with_other_end(const Allocator *a, const MInst *move, uint32_t index, Use use) {
    const MOperand *own = &move->operands[index], *other = &move->operands[!index];
    if (!is_virtual(a, other) || own->tied != NO_OPERAND || !target_is_narrow(a->mf->target))
        return use;
    use.partner = other->id;
    use.shift = (int8_t)((other->part == PART_SECOND) - (own->part == PART_SECOND));
    return use;
}

static void add_step_uses(Allocator *a, const Step *step, Pos pos) {
    const Use plain = {.pos = pos, .frequency = a->frequency[step->block], .hint = NO_REG};
    for (uint32_t i = 0; i < step->inst->operand_count; i++) {
        const MOperand *operand = &step->inst->operands[i];
        if (!is_virtual(a, operand))
            continue;
        Use use =
            step->inst->kind == MI_MOVE && i < 2 ? with_other_end(a, step->inst, i, plain) : plain;
        if (operand->role & ROLE_DEF) {
            add_def(a, step, operand, use);
        } else if (is_moved_in(step, i)) {
            add_moved_use(a, step, operand, use);
        } else {
            Use read = operand_use(a, operand, use);
            read.flags |= USE_READS;
            add_use(a, operand->id, read);
        }
    }
}

/* Whether coalescing has left anything to do on the edge from predecessor `index`. */
static bool has_moves(const Allocator *a, const MBlock *block, uint32_t index) {
    for (uint32_t p = 0; p < block->insts.count && block->insts.items[p]->kind == MI_PHI; p++) {
        const MOperand *operands = block->insts.items[p]->operands;
        if (web_of(a, operands[0].id) != web_of(a, operands[index + 1].id))
            return true;
    }
    return false;
}

/* By block: its place among the predecessors of its successor, from 1, if that edge has moves. */
static uint32_t *find_edges_with_moves(const Allocator *a) {
    uint32_t *places = ARENA_ARRAY(a->arena, uint32_t, a->mf->blocks.count);
    VEC_FOR_EACH (block, &a->mf->blocks)
        for (uint32_t i = 0; i < block->preds.count; i++)
            if (has_moves(a, block, i))
                places[block->preds.items[i]] = i + 1;
    return places;
}

/* Adds one end of the moves on the edge from predecessor `index` of block `b`. */
static void add_edge_uses(Allocator *a, BlockId b, uint32_t index, bool is_source) {
    const MBlock *block = block_of(a, b);
    BlockId pred = block->preds.items[index];
    for (uint32_t p = 0, count = phi_count(block); p < count; p++) {
        const MOperand *operands = block->insts.items[p]->operands;
        VReg phi = operands[0].id, arg = operands[index + 1].id;
        bool has_recipe = a->virtuals[arg].recipe;
        Use use = {.frequency = a->frequency[pred], .hint = NO_REG};
        if (a->virtuals[phi].web == a->virtuals[arg].web || (is_source && has_recipe))
            continue;
        use.pos = is_source ? block_end(a, pred) - 1 : a->block_start[b];
        use.flags = is_source ? USE_READS : 0;
        use.partner = is_source ? phi : has_recipe ? 0 : arg;
        add_use(a, is_source ? arg : phi, use);
        if (!is_source)
            web_of(a, phi)->write_frequency += use.frequency;
    }
}

static void make_room(Allocator *a) {
    /* A definition also gets a use for each operand that shares its register. */
    for (const Step *step = a->steps; step < a->steps + a->step_count; step++) {
        if (step->tied_use == NO_OPERAND)
            continue;
        for (uint32_t i = 0; i < step->inst->operand_count; i++) {
            const MOperand *def = &step->inst->operands[i];
            if (is_virtual(a, def) && (def->role & ROLE_DEF))
                web_of(a, def->id)->use_count += step->inst->operand_count;
        }
    }
    size_t total = 0;
    for (VReg v = 1; v < a->mf->vregs.count; v++)
        total += a->webs[v].use_count;
    Use *room = ARENA_RAW(a->arena, Use, total);
    for (VReg v = 1; v < a->mf->vregs.count; v++) {
        a->webs[v].uses = room;
        room += a->webs[v].use_count;
        a->webs[v].use_count = 0;
    }
}

void uses_collect(Allocator *a) {
    make_room(a);
    const uint32_t *edge_places = find_edges_with_moves(a);
    for (BlockId b = ENTRY_BLOCK; b < a->mf->blocks.count; b++) {
        const MBlock *block = block_of(a, b);
        for (uint32_t i = 0; i < block->preds.count; i++)
            if (edge_places[block->preds.items[i]])
                add_edge_uses(a, b, i, false);
        for (Pos pos = a->block_start[b]; pos < block_end(a, b); pos += 2)
            if (a->steps[pos / 2].inst)
                add_step_uses(a, &a->steps[pos / 2], pos);
        if (edge_places[b])
            add_edge_uses(a, block->succs.items[0], edge_places[b] - 1, true);
    }
}
