/* far.c: the template that replaces a branch which can't reach its label.
 *
 *     opposite 1f         branch 1f
 *     jump LABEL     or   jump 2f
 *  1:                  1: jump LABEL
 *                      2:
 *
 * All but the last jump have no-ops in their delay slots. The slots that followed the branch are
 * the last jump's, and the other path falls into them. A branch that annuls must keep its slots:
 *
 *     jump 2f
 *  1: jump LABEL
 *  2: branch 1b */
#include "md/isa/builder.h"

/* A branch, or with no condition a jump. */
typedef struct {
    IsaId id;
    const Rtx *condition;
    unsigned label;
    IsaId label_case; /* if that operand is a choice, its case that is just a number */
    const char *operands[ISA_MAX_ARGS]; /* the text for each */
} Transfer;

static const IsaOperand *operand_at(const IsaBuilder *b, IsaId id, unsigned index) {
    return &b->gen->isa_operands.items[operand_id(b, id, index)];
}

/* The template of its clause (far ...), or null. */
static const Sexp *stated_far_form(const IsaBuilder *b, IsaId id) {
    const Sexp *clause = sexp_find(b->entries.items[id].directive, "far");
    return clause && clause->count > 1 ? clause->items[1] : NULL;
}

/* A jump with a far form beats the rest, since it starts short and then grows. */
static unsigned reach_of(const IsaBuilder *b, const Transfer *transfer) {
    if (stated_far_form(b, transfer->id) && entry_at(b, transfer->id)->operand_count == 1)
        return UINT8_MAX;
    const IsaOperand *label = transfer->label_case ? operand_at(b, transfer->label_case, 0)
                                                   : operand_at(b, transfer->id, transfer->label);
    return label->width + label->shift;
}

static Delay delay_of(IsaBuilder *b, IsaId id) {
    return delay_of_row(isa_view(b), entry_at(b, id)->attribute_row);
}

static bool is_plain_number(const IsaBuilder *b, IsaId id) {
    return entry_at(b, id)->operand_count == 1 && operand_at(b, id, 0)->kind == TYPE_IMMEDIATE &&
           b->entries.items[id].directive->items[1]->kind == SEXP_NAME;
}

static bool read_destination(const IsaBuilder *b, const Rtx *x, Transfer *transfer) {
    if (x->op == OP_IF_THEN_ELSE && x->kids[2]->op == OP_PC) {
        transfer->condition = x->kids[0];
        x = x->kids[1];
    }
    transfer->label = x->id;
    if (x->op != OP_OPERAND)
        return false;
    const IsaOperand *label = operand_at(b, transfer->id, x->id);
    for (uint32_t id = label->cases.first; id < label->cases.first + label->cases.count; id++)
        if (!transfer->condition && is_plain_number(b, (IsaId)id))
            transfer->label_case = (IsaId)id;
    return label->kind == TYPE_IMMEDIATE || transfer->label_case;
}

/* A link is harmless if it can go to the constant register. */
static bool discard_link(const IsaBuilder *b, const Rtx *set, Transfer *transfer) {
    if (set->kids[0]->op != OP_OPERAND || set->kids[1]->op != OP_PC)
        return false;
    const Draft *draft = b->entries.items[transfer->id].draft;
    HardReg zero = draft_zero_register(b->grammar, &draft->operands[set->kids[0]->id]);
    if (zero != NO_REG)
        transfer->operands[set->kids[0]->id] = text_at(b, b->gen->registers.items[zero].name);
    return zero != NO_REG;
}

static bool classify(const IsaBuilder *b, IsaId id, Transfer *transfer) {
    *transfer = (Transfer){.id = id};
    if (entry_at(b, id)->kind != ISA_INSTRUCTION || !entry_at(b, id)->words.count)
        return false;
    const Rtx *meaning = b->entries.items[id].draft->meaning;
    bool transfers = false;
    for (unsigned i = 0; i < meaning->count; i++) {
        const Rtx *set = meaning->kids[i];
        if (set->op == OP_SET && set->kids[0]->op == OP_PC)
            transfers = read_destination(b, set->kids[1], transfer);
        else if (set->op != OP_SET || !discard_link(b, set, transfer))
            return false;
    }
    return transfers && (!transfer->condition || meaning->count == 1);
}

/* Whether `other` can go where the branch is, with all of its operands known. */
static bool can_serve(IsaBuilder *b, const Transfer *branch, const Transfer *other) {
    const IsaEntry *entry = entry_at(b, other->id);
    for (unsigned i = 0; i < entry->operand_count; i++)
        if (i != other->label && !other->operands[i])
            return false;
    Delay delay = delay_of(b, other->id);
    return (!entry->condition || entry->condition == entry_at(b, branch->id)->condition) &&
           delay.slot_count == delay_of(b, branch->id).slot_count && delay.annul == ANNUL_NEVER;
}

static bool find_jump(IsaBuilder *b, const Transfer *branch, Transfer *jump) {
    *jump = *branch;
    for (uint32_t id = 1; id < b->entries.count; id++) {
        Transfer other;
        if (classify(b, (IsaId)id, &other) && !other.condition && can_serve(b, branch, &other) &&
            reach_of(b, &other) > reach_of(b, jump))
            *jump = other;
    }
    return !jump->condition;
}

/* Gives the operands of `y`, in `other`, the texts that make it equal to `x`, in `branch`. */
static bool unify(const IsaBuilder *b, const Transfer *branch, const Rtx *x, Transfer *other,
                  const Rtx *y) {
    if (x->op != y->op || x->mode != y->mode || x->count != y->count || x->value != y->value)
        return false;
    for (unsigned i = 0; i < x->count; i++)
        if (!unify(b, branch, x->kids[i], other, y->kids[i]))
            return false;
    if (x->op != OP_OPERAND)
        return x->id == y->id;
    other->operands[y->id] = branch->operands[x->id];
    const IsaOperand *own = operand_at(b, branch->id, x->id);
    const IsaOperand *theirs = operand_at(b, other->id, y->id);
    return own == theirs || (own->kind == TYPE_REGISTER &&
                             regset_is_empty(regset_minus(own->registers, theirs->registers)));
}

static bool is_opposite(const IsaBuilder *b, const Transfer *branch, Transfer *other) {
    const Rtx *x = branch->condition, *y = other->condition;
    if (x->op == OP_NOT && x->mode == MODE_I1)
        return unify(b, branch, x->kids[0], other, y);
    if (y->op == OP_NOT && y->mode == MODE_I1)
        return unify(b, branch, x, other, y->kids[0]);
    if (!op_is(x->op, OPF_COMPARES))
        return false;
    Op reversed = op_reversed(x->op, x->kids[0]->mode);
    bool swaps = y->op != reversed;
    return y->op == (swaps ? op_swapped(reversed) : reversed) &&
           unify(b, branch, x->kids[0], other, y->kids[swaps]) &&
           unify(b, branch, x->kids[1], other, y->kids[!swaps]);
}

static bool find_opposite(IsaBuilder *b, const Transfer *branch, Transfer *opposite) {
    for (uint32_t id = 1; id < b->entries.count; id++)
        if (classify(b, (IsaId)id, opposite) && opposite->condition &&
            is_opposite(b, branch, opposite) && can_serve(b, branch, opposite))
            return true;
    return false;
}

static const char *append_literal(Buffer *out, const char *at) {
    if (*at == '%')
        buffer_char(out, '%');
    buffer_char(out, *at);
    return at + 1;
}

static void append_line(const IsaBuilder *b, Buffer *out, const Transfer *transfer,
                        const char *label, unsigned nop_count) {
    if (transfer->label_case)
        label = text_replace_operand(
            b->arena, text_at(b, entry_at(b, transfer->label_case)->syntax), 0, label);
    for (const char *at = text_at(b, entry_at(b, transfer->id)->syntax); *at;) {
        unsigned index;
        if (isa_read_operand(&at, &index))
            buffer_text(out, index == transfer->label ? label : transfer->operands[index]);
        else
            at = append_literal(out, at);
    }
    buffer_char(out, '\n');
    for (unsigned i = 0; i < nop_count; i++)
        buffer_text(out, "nop\n");
}

static void write_plain(IsaBuilder *b, Buffer *text, const Transfer *branch, const Transfer *jump) {
    unsigned slots = delay_of(b, branch->id).slot_count;
    Transfer opposite;
    if (find_opposite(b, branch, &opposite)) {
        append_line(b, text, &opposite, "99f", slots);
    } else {
        append_line(b, text, branch, "1f", slots);
        append_line(b, text, jump, "99f", slots);
        buffer_text(text, "1: ");
    }
    append_line(b, text, jump, branch->operands[branch->label], 0);
    buffer_text(text, "99:");
}

static void write_annulling(IsaBuilder *b, Buffer *text, const Transfer *branch,
                            const Transfer *jump) {
    unsigned slots = delay_of(b, branch->id).slot_count;
    append_line(b, text, jump, "2f", slots);
    buffer_text(text, "1: ");
    append_line(b, text, jump, branch->operands[branch->label], slots);
    buffer_text(text, "2: ");
    append_line(b, text, branch, "1b", 0);
}

static bool links(const IsaBuilder *b, IsaId id) {
    return b->entries.items[id].draft->meaning->count > 1;
}

static uint32_t derive(IsaBuilder *b, IsaId id) {
    Transfer branch, jump;
    if (!classify(b, id, &branch))
        return 0;
    for (unsigned i = 0; i < entry_at(b, id)->operand_count; i++)
        branch.operands[i] = arena_printf(b->arena, "%%%u", i);
    if (!find_jump(b, &branch, &jump) || jump.id == id || (!branch.condition && links(b, id)))
        return 0;
    Buffer text = {0};
    if (!branch.condition)
        append_line(b, &text, &jump, branch.operands[branch.label], 0);
    else if (delay_of(b, id).annul == ANNUL_NEVER)
        write_plain(b, &text, &branch, &jump);
    else
        write_annulling(b, &text, &branch, &jump);
    uint32_t template = template_of_entry(b, id, buffer_string(&text), NO_LOC);
    buffer_free(&text);
    return template;
}

void far_branches_derive(IsaBuilder *b) {
    for (uint32_t id = 1; id < b->entries.count; id++) {
        EntryInfo source = b->entries.items[id];
        if (entry_at(b, id)->kind != ISA_INSTRUCTION ||
            unsound_is_aside(b->grammar, source.directive))
            continue;
        const Sexp *clause = sexp_find(source.directive, "far");
        if (!clause)
            entry_at(b, id)->template = derive(b, (IsaId)id);
        else if (sexp_expect(b->context, clause, 1, SEXP_STRING, "a template in quotes"))
            entry_at(b, id)->template = template_of_entry(
                b, (IsaId)id, template_text(b, source.draft, clause->items[1]), clause->loc);
    }
}
