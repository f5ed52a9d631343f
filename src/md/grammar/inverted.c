/* inverted.c: what logic with a `not` in it is good for, on a machine that has little else.
 *
 * A `nand` or a `nor` with both operands the same is `not`, and followed by that it is `and` or
 * `ior`. An instruction that clears the bits of a number is `and` with the number's complement. */
#include "md/grammar/builder.h"

static bool is_register(const Draft *draft, const Rtx *x) {
    const OperandDecl *decl = x->op == OP_OPERAND ? draft->operands[x->id].decl : NULL;
    return decl && decl->kind == TYPE_REGISTER;
}

static bool inverts_logic(const Draft *draft, const Rtx *value) {
    if (value->op != OP_NOT)
        return false;
    const Rtx *logic = value->kids[0];
    return (logic->op == OP_AND || logic->op == OP_IOR) && is_register(draft, logic->kids[0]) &&
           is_register(draft, logic->kids[1]);
}

static const char *with_operand_as(Arena *arena, const char *text, unsigned from, unsigned to) {
    return text_replace_operand(arena, text, from, arena_printf(arena, "%%%u", to));
}

static void add(GrammarBuilder *builder, Draft *draft, Rtx *value) {
    Rtx *set = draft->meaning->kids[0];
    unsigned result = set->kids[0]->id;
    set->kids[1] = value;
    draft->is_real = false;
    RuleHead head = {draft, store_form(builder, draft), draft->operands[result].decl->bank,
                     (uint8_t)result};
    variants_add(builder, head, (Variant){.tree = value});
}

static void add_complement(GrammarBuilder *builder, Draft *draft) {
    const Rtx *set = draft->meaning->kids[0], *logic = set->kids[1]->kids[0];
    bool keeps_second = draft->operands[logic->kids[1]->id].tied != NO_OPERAND;
    Rtx *kept = logic->kids[keeps_second];
    unsigned dropped = logic->kids[!keeps_second]->id, tied = draft->operands[kept->id].tied;
    draft->text =
        with_operand_as(builder->arena, draft->text, dropped, tied != NO_OPERAND ? tied : kept->id);
    draft->operands[dropped].role = 0;
    add(builder, draft, rtx_unary(builder->arena, OP_NOT, kept->mode, kept));
}

static void add_plain_logic(GrammarBuilder *builder, Draft *draft) {
    const Rtx *set = draft->meaning->kids[0];
    Rtx *logic = set->kids[1]->kids[0];
    const char *second = draft->text;
    for (unsigned i = 0; i < 2; i++)
        second = with_operand_as(builder->arena, second, logic->kids[i]->id, set->kids[0]->id);
    draft->text = arena_printf(builder->arena, "%s\n%s", draft->text, second);
    draft->cost *= 2;
    draft->is_divisible = true;
    add(builder, draft, logic);
}

/* The field must hold the complement of every number. */
static bool clears_any_bits(const Draft *draft, const Rtx *value) {
    if (value->op != OP_AND || !is_register(draft, value->kids[0]) || value->kids[1]->op != OP_NOT)
        return false;
    const Rtx *bits = value->kids[1]->kids[0];
    const OperandDecl *decl = bits->op == OP_OPERAND ? draft->operands[bits->id].decl : NULL;
    return decl && decl->kind == TYPE_IMMEDIATE && decl->width >= mode_bits(value->mode) &&
           decl->immediate.low < 0 && !decl->immediate.zero_bits && !decl->test;
}

static void add_masking(GrammarBuilder *builder, Draft *draft) {
    Rtx *logic = draft->meaning->kids[0]->kids[1];
    Rtx *mask = logic->kids[1] = logic->kids[1]->kids[0];
    DraftOperand *operand = &draft->operands[mask->id];
    operand->decl = arena_copy(builder->arena, operand->decl, sizeof *operand->decl);
    operand->decl->immediate.symbols = 0; /* no relocation complements an address */
    operand->decl->immediate.takes_label = false;
    draft->text = text_replace_operand(builder->arena, draft->text, mask->id,
                                       arena_printf(builder->arena, "~%%%u", mask->id));
    draft->cost += 2; /* a true `and` wins, even with a long immediate */
    add(builder, draft, logic);
}

void inverted_derive(GrammarBuilder *builder) {
    VEC_FOR_EACH (draft, &builder->plain_values) {
        if (clears_any_bits(*draft, (*draft)->meaning->kids[0]->kids[1]))
            add_masking(builder, draft_copy(builder, *draft));
        if (!inverts_logic(*draft, (*draft)->meaning->kids[0]->kids[1]))
            continue;
        add_complement(builder, draft_copy(builder, *draft));
        add_plain_logic(builder, draft_copy(builder, *draft));
    }
}
