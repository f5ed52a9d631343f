/* dependences.c: which instructions of a region must follow which, and by how many cycles. */
#include "back/schedule/region.h"

#include "opt/alias.h"

/* A value may pass the joins in a loop on its way to the loop's own phi. */
enum { MAX_PHI_CHAIN = 4 };

/* What the region has done to a register so far. */
typedef struct {
    uint32_t region; /* the rest is stale unless this is the current one */
    NodeSet writer, readers;
} History;

struct Dependences {
    Arena *arena;
    const MFunc *mf;
    History *histories; /* by place */
    /* By virtual register: the first phi that it flows into, which is its loop's and not one after
     * the loop. Null after allocation. */
    VReg *phi_of;
    const Aliases *aliases; /* null until it is needed */
    uint32_t region_number;
    Region *region;
};

static VReg *find_phis(Arena *arena, const MFunc *mf) {
    VReg *phi_of = ARENA_ARRAY(arena, VReg, mf->vregs.count);
    VEC_FOR_EACH (block, &mf->blocks) {
        for (uint32_t i = 0; i < block->insts.count && block->insts.items[i]->kind == MI_PHI; i++) {
            const MInst *phi = block->insts.items[i];
            for (uint32_t j = 1; j < phi->operand_count; j++)
                if (phi->operands[j].kind == MO_REG && !phi_of[phi->operands[j].id])
                    phi_of[phi->operands[j].id] = phi->operands[0].id;
        }
    }
    return phi_of;
}

Dependences *dependences_new(Arena *arena, const MFunc *mf, bool has_virtual_registers) {
    Dependences *dependences = ARENA_NEW(arena, Dependences);
    uint32_t place_count = MAX_REGISTERS + (has_virtual_registers ? mf->vregs.count : 0);
    *dependences = (Dependences){.arena = arena,
                                 .mf = mf,
                                 .histories = ARENA_ARRAY(arena, History, place_count),
                                 .phi_of = has_virtual_registers ? find_phis(arena, mf) : NULL};
    return dependences;
}

static void add_edge(Region *region, NodeSet from, NodeSet to, unsigned delay) {
    if (!(region->successors[from] & node_bit(to)) || region->delays[from][to] < delay)
        region->delays[from][to] = (uint16_t)delay;
    region->successors[from] |= node_bit(to);
    region->predecessors[to] |= node_bit(from);
}

static void put_after(Region *region, NodeSet earlier, unsigned node) {
    FOR_EACH_NODE (from, earlier & ~region->predecessors[node] & ~node_bit(node))
        add_edge(region, from, node, 0);
}

/* Registers */

static History *history_of(Dependences *dependences, Place place) {
    History *history = &dependences->histories[place];
    if (history->region != dependences->region_number)
        *history = (History){.region = dependences->region_number};
    return history;
}

static void note_read(Dependences *dependences, unsigned node, Place place) {
    Region *region = dependences->region;
    History *history = history_of(dependences, place);
    FOR_EACH_NODE (writer, history->writer) {
        const Timed *producer = &region->nodes[writer];
        add_edge(region, writer, node,
                 producer->lines ? timed_latency(dependences->mf, producer->reservation,
                                                 &region->nodes[node], place)
                                 : 0);
    }
    history->readers |= node_bit(node);
}

static void note_write(Dependences *dependences, unsigned node, Place place) {
    History *history = history_of(dependences, place);
    put_after(dependences->region, history->writer | history->readers, node);
    history->writer = node_bit(node);
    history->readers = 0;
}

/* A value that is to take over another's register would cost a copy if it passed that one's uses.
 */
static void follow_uses(Dependences *dependences, unsigned node, VReg vreg) {
    if (vreg)
        put_after(dependences->region, history_of(dependences, MAX_REGISTERS + vreg)->readers,
                  node);
}

static void note_virtual_registers(Dependences *dependences, unsigned node) {
    const MInst *inst = dependences->region->nodes[node].inst;
    const MOperand *end = inst->operands + inst->operand_count;
    for (const MOperand *use = inst->operands; use != end; use++)
        if (use->kind == MO_REG && use->id && use->role & ROLE_USE)
            note_read(dependences, node, MAX_REGISTERS + use->id);
    for (const MOperand *def = inst->operands; def != end; def++) {
        if (def->kind != MO_REG || !def->id || !(def->role & ROLE_DEF))
            continue;
        note_write(dependences, node, MAX_REGISTERS + def->id);
        VReg phi = def->id;
        for (unsigned i = 0; i < MAX_PHI_CHAIN && (phi = dependences->phi_of[phi]); i++)
            follow_uses(dependences, node, phi);
        if (def->tied != NO_OPERAND && inst->operands[def->tied].kind == MO_REG)
            follow_uses(dependences, node, inst->operands[def->tied].id);
    }
}

/* A value in a transient bank cannot be spilled, so it takes the whole bank while it lives. */
static RegSet transient_registers(const MFunc *mf, const MInst *inst, unsigned role) {
    RegSet registers = {0};
    for (const MOperand *at = inst->operands; at != inst->operands + inst->operand_count; at++) {
        if (at->kind != MO_REG || !at->id || !(at->role & role))
            continue;
        const Bank *bank = &mf->target->banks[mf->vregs.items[at->id].bank];
        registers = bank->is_transient ? regset_or(registers, bank->registers) : registers;
    }
    return registers;
}

static void note_registers(Dependences *dependences, unsigned node) {
    const Timed *timed = &dependences->region->nodes[node];
    RegSet reads = timed->effects.reads, writes = timed->effects.writes;
    if (dependences->phi_of) {
        reads = regset_or(reads, transient_registers(dependences->mf, timed->inst, ROLE_USE));
        writes = regset_or(writes, transient_registers(dependences->mf, timed->inst, ROLE_DEF));
    }
    FOR_EACH_REG (reg, reads)
        note_read(dependences, node, reg);
    FOR_EACH_REG (reg, writes)
        note_write(dependences, node, reg);
    if (dependences->phi_of)
        note_virtual_registers(dependences, node);
}

/* Memory */

/* By what the IR knows of them. A store may give memory a new type, so types tell only that a load
 * doesn't read an earlier store. */
static bool are_known_apart(Dependences *dependences, const Timed *first, const Timed *second) {
    if (!first->inst->access || !second->inst->access)
        return false;
    const Func *fn = dependences->mf->source;
    if (!dependences->aliases)
        dependences->aliases = alias_analyze(dependences->arena, fn);
    Area a = alias_area(fn, first->inst->access), b = alias_area(fn, second->inst->access);
    if (second->effects.stores)
        b.alias_set = 0;
    return !alias_may_overlap(dependences->aliases, &a, &b);
}

static bool must_keep_order(Dependences *dependences, const Timed *first, const Timed *second) {
    const Effects *a = &first->effects, *b = &second->effects;
    return (a->is_ordered && b->is_ordered) ||
           (effects_share_memory(a, b) && !are_known_apart(dependences, first, second));
}

void dependences_find(Dependences *dependences, Region *region) {
    dependences->region = region;
    dependences->region_number++;
    NodeSet accesses = 0, stores = 0;
    for (unsigned node = 0; node < region->count; node++) {
        region->predecessors[node] = region->successors[node] = 0;
        note_registers(dependences, node);
        const Timed *timed = &region->nodes[node];
        bool is_store = timed->effects.stores || timed->effects.is_ordered;
        if (region->is_closed && node == region->count - 1) {
            put_after(region, node_bit(node) - 1, node);
        } else if (is_store || timed->effects.loads) {
            FOR_EACH_NODE (other, (is_store ? accesses : stores) & ~region->predecessors[node])
                if (must_keep_order(dependences, &region->nodes[other], timed))
                    add_edge(region, other, node, 0);
            accesses |= node_bit(node);
            stores |= is_store ? node_bit(node) : 0;
        }
    }
}
