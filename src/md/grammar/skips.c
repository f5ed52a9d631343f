/* skips.c: the rules of instructions that skip the next one.
 *
 * Each covers (skip CONDITION), which is asked for after layout. With a jump after it, it is also a
 * branch on the opposite condition, but only if another skip tests that: layout must be able to
 * turn a branch round. */
#include "md/grammar/builder.h"

bool skips_collect(GrammarBuilder *builder, Draft *draft) {
    const Rtx *meaning = draft->meaning;
    if (meaning->count != 1 || meaning->kids[0]->op != OP_SKIP)
        return false;
    if (op_is(meaning->kids[0]->kids[0]->op, OPF_COMPARES))
        VEC_PUSH(builder->arena, &builder->skips, draft);
    return true;
}

static Rtx *condition_of(const Draft *skip) {
    return skip->meaning->kids[0]->kids[0];
}

static Rtx *opposite_of(const GrammarBuilder *builder, const Draft *skip) {
    Rtx *opposite = rtx_copy(builder->arena, condition_of(skip));
    opposite->op = op_reversed(opposite->op, opposite->kids[0]->mode);
    return opposite;
}

static bool has_opposite(const GrammarBuilder *builder, const Draft *skip) {
    const Rtx *opposite = opposite_of(builder, skip);
    VEC_FOR_EACH (other, &builder->skips)
        if (rtx_equal(condition_of(*other), opposite))
            return true;
    return false;
}

static void derive_branch(GrammarBuilder *builder, const Draft *skip, const Draft *jump) {
    Arena *arena = builder->arena;
    Draft *branch = draft_copy(builder, skip);
    unsigned label = draft_add_operand(builder, branch, jump->operands[0]);
    const char *hole = strstr(jump->text, "%0");
    branch->text = arena_printf(arena, "%s\n%.*s%%%u%s", skip->text, (int)(hole - jump->text),
                                jump->text, label, hole + strlen("%0"));
    branch->is_real = false;
    branch->cost +=
        jump->cost + 1; /* a compare and a branch are no slower, and can become a skip */
    Mode mode = jump->operands[0].mode;
    Rtx *pc = rtx_leaf(arena, OP_PC, mode, 0, 0);
    Rtx *choice = rtx_ternary(arena, OP_IF_THEN_ELSE, mode, opposite_of(builder, skip),
                              rtx_leaf(arena, OP_OPERAND, mode, label, 0), pc);
    branch->meaning->kids[0] = rtx_binary(arena, OP_SET, mode, pc, choice);
    control_derive(builder, branch);
}

void skips_derive(GrammarBuilder *builder) {
    VEC_FOR_EACH (each, &builder->skips) {
        const Draft *skip = *each;
        FormId form = store_form(builder, skip);
        variants_add(builder, (RuleHead){skip, form, NT_STATEMENT, NO_OPERAND},
                     (Variant){.tree = skip->meaning->kids[0]});
        if (!builder->jump || !has_opposite(builder, skip))
            continue;
        derive_branch(builder, skip, builder->jump);
        builder->gen->forms.items[VEC_LAST(&builder->branches).form].skip = form;
    }
}
