/* chains.c: selects carry chains. Each link is tiled alone, and then all become one instruction,
 * since the carry must not be lost to a move or a spill between them. */
#include "back/select/selector.h"

#include "rtl/eval.h"

typedef struct {
    Rtx *trees[MAX_LINKS];
    unsigned count;
} Links;

static Rtx *link_node(Selector *selector, uint32_t id, Rtx *first, Rtx *second) {
    Rtx *x = rtx_new(selector->arena, OP_LINK, first->mode, second ? 2 : 1);
    x->id = id;
    x->kids[0] = first;
    if (second)
        x->kids[1] = second;
    label_node(selector->tiler, selector->arena, x);
    return x;
}

static Rtx *limb_node(Selector *selector, Value chain, uint32_t index) {
    Rtx *x = trees_register(selector, ir_arg(selector->fn, chain, index));
    if (x->op == OP_REG)
        x->flags |= RTX_LAST_USE;
    return x;
}

/* The last link of a compare is its branch's. */
static LinkPlace place_of(Op op, unsigned index, unsigned count) {
    if (index == 0)
        return FIRST_LINK;
    return index + 1 < count || op == OP_CHAIN_TEST ? MIDDLE_LINK : LAST_LINK;
}

static Links links_of(Selector *selector, Value chain, Op op, unsigned count) {
    unsigned arity = link_arity(op);
    Links links = {.count = count};
    for (unsigned i = 0; i < count; i++) {
        Rtx *first = limb_node(selector, chain, arity * i);
        Rtx *second = arity == 2 ? limb_node(selector, chain, 2 * i + 1) : NULL;
        links.trees[i] = link_node(selector, link_id(op, place_of(op, i, count)), first, second);
    }
    return links;
}

static int cost_of(const Selector *selector, const Links *links) {
    int cost = 0;
    for (unsigned i = 0; i < links->count; i++) {
        const Cover *cover = label_best_value(selector->tiler, links->trees[i]);
        if (!cover)
            return INT32_MAX;
        cost += cover->cost;
    }
    return cost;
}

/* A machine may take a constant only to add, or only to subtract. */
static Links cheaper_with_opposite(Selector *selector, Links links, Op op) {
    Links opposite = links;
    bool has_borrowed = false;
    for (unsigned i = 0; i < links.count; i++) {
        const Rtx *limb = links.trees[i]->kids[1];
        if (limb->op != OP_CONST)
            return links;
        Bits negated = (Bits)0 - (Bits)limb->value - has_borrowed;
        has_borrowed |= limb->value != 0;
        Rtx *other =
            rtx_int(selector->arena, limb->mode, (int64_t)bits_signed(negated, limb->mode));
        label_node(selector->tiler, selector->arena, other);
        opposite.trees[i] = link_node(
            selector, link_id(op == OP_PLUS ? OP_MINUS : OP_PLUS, place_of(op, i, links.count)),
            links.trees[i]->kids[0], other);
    }
    return cost_of(selector, &opposite) < cost_of(selector, &links) ? opposite : links;
}

/* The instructions that make its operands stay behind. */
static MInst *take_link(Selector *selector, Rtx *x, const Cover *cover) {
    reduce_rule(&selector->reducer, x, &selector->tiler->target->rules[cover->rule], NO_REG);
    return VEC_POP(selector->reducer.out);
}

/* Adding a register to itself reads it where the result is written. */
static void follow_tied_twins(MFunc *mf, MOperand *operands, uint32_t first, uint32_t end) {
    for (uint32_t tied = first; tied < end; tied++) {
        if (operands[tied].role != ROLE_USE || operands[tied].tied == NO_OPERAND)
            continue;
        for (uint32_t twin = first; twin < end; twin++)
            if (twin != tied && operands[twin].kind == MO_REG &&
                operands[twin].id == operands[tied].id)
                mir_make_follower(mf, &operands[twin], tied, PART_WHOLE);
    }
}

static void attach_link(MFunc *mf, MInst *whole, uint32_t place, const MInst *link, bool is_last) {
    uint32_t first = mir_nest(mf, whole, place, link);
    for (uint32_t i = first; i < whole->operand_count; i++) {
        MOperand *operand = &whole->operands[i];
        operand->may_spill = false;
        if (operand->role & ROLE_DEF && (!is_last || operand->tied != NO_OPERAND))
            operand->role |= ROLE_EARLY;
    }
    follow_tied_twins(mf, whole->operands, first, whole->operand_count);
}

unsigned chains_needed_links(const Selector *selector, Value chain) {
    unsigned count = 0;
    FOR_EACH_PROJECTION (part, selector->fn, chain)
        if (selector->values[part].is_needed)
            count = ir_inst(selector->fn, part)->index + 1;
    return count;
}

void chains_emit(Selector *selector, Value chain) {
    MFunc *mf = selector->mf;
    Op op = (Op)ir_inst(selector->fn, chain)->index;
    Links links = links_of(selector, chain, op, chains_needed_links(selector, chain));
    if (!links.count)
        return;
    if (link_arity(op) == 2)
        links = cheaper_with_opposite(selector, links, op);
    MInst *whole = mir_new(mf, MI_FORM, links.count);
    whole->form = mf->target->machine->grammar.chain_forms[links.count];
    VReg results[MAX_LINKS];
    for (unsigned i = 0; i < links.count; i++) {
        const Cover *cover = label_best_value(selector->tiler, links.trees[i]);
        MInst *link = take_link(selector, links.trees[i], cover);
        results[i] = link->operands[mf->target->rules[cover->rule].result_operand].id;
        if (links.count > 1)
            attach_link(mf, whole, i, link, i + 1 == links.count);
        else
            whole = link;
    }
    values_append(selector, whole);
    FOR_EACH_PROJECTION (part, selector->fn, chain)
        if (selector->values[part].is_needed)
            selector->values[part].vreg = results[ir_inst(selector->fn, part)->index];
}

Rtx *chains_last_compare(Selector *selector, Value test) {
    const Inst *inst = ir_inst(selector->fn, test);
    uint32_t id = link_id((Op)inst->index, LAST_LINK), last = inst->arg_count - 1;
    Rtx *first = limb_node(selector, test, last - 1);
    return link_node(selector, id, first, limb_node(selector, test, last));
}

/* The branch is tiled with the last link as its compare, and the chain then takes that place. */
MInst *chains_emit_branch(Selector *selector, Value branch) {
    MFunc *mf = selector->mf;
    Value test = ir_arg(selector->fn, branch, 0);
    unsigned earlier = ir_inst(selector->fn, test)->arg_count / 2 - 1;
    Links links = links_of(selector, test, OP_CHAIN_TEST, earlier);
    MInst *made[MAX_LINKS];
    for (unsigned i = 0; i < earlier; i++)
        made[i] = take_link(selector, links.trees[i], cover_of(links.trees[i], NT_STATEMENT));
    MInst *inst = values_emit_statement(selector, branch);
    uint32_t compare = 0, first = inst->operand_count;
    while (inst->operands[compare].kind != MO_FORM)
        compare++;
    for (uint32_t i = 0; i < first; i++)
        inst->operands[i].may_spill = false;
    mir_add_operands(mf, inst, earlier + 1);
    inst->operands[first + earlier] = inst->operands[compare];
    inst->operands[compare].id = mf->target->machine->grammar.chain_forms[earlier + 1];
    inst->operands[compare].value = first;
    for (unsigned i = 0; i < earlier; i++)
        attach_link(mf, inst, first + i, made[i], false);
    return inst;
}
