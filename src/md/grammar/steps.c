/* steps.c: finds the loads and stores that also step their pointer.
 *
 * Such a meaning has an access, and a statement that adds a constant to a register. If the access
 * is at that register, its address becomes (post_add REGISTER CONSTANT); if it is at the sum,
 * (pre_add REGISTER CONSTANT). Only the selector builds those, for steps that the optimizer formed.
 */
#include "md/grammar/builder.h"

/* The sum, as (plus OLD CONSTANT), if the statement steps a register; else null. */
static Rtx *step_in(const GrammarBuilder *builder, const Draft *draft, const Rtx *statement) {
    if (statement->op != OP_SET || statement->kids[0]->op != OP_OPERAND)
        return NULL;
    Rtx *sum = statement->kids[1];
    if ((sum->op != OP_PLUS && sum->op != OP_MINUS) || sum->kids[0]->op != OP_OPERAND ||
        sum->kids[0]->id != draft->operands[statement->kids[0]->id].tied ||
        sum->kids[1]->op != OP_CONST)
        return NULL;
    int64_t amount = sum->op == OP_PLUS ? sum->kids[1]->value : -sum->kids[1]->value;
    return rtx_binary(builder->arena, OP_PLUS, sum->mode, sum->kids[0],
                      rtx_int(builder->arena, sum->mode, amount));
}

static Rtx *access_in(const Rtx *statement) {
    for (unsigned side = 0; statement->op == OP_SET && side < 2; side++) {
        Rtx *x = statement->kids[side];
        if (x->op == OP_ZERO_EXTEND || x->op == OP_SIGN_EXTEND)
            x = x->kids[0];
        if (x->op == OP_MEM || x->op == OP_CODE_MEM)
            return x;
    }
    return NULL;
}

/* `pointer` is the operand for the stepped register. */
static void add_rule(GrammarBuilder *builder, Draft *draft, Rtx *statement, unsigned pointer,
                     Rtx *address) {
    bool stores = statement->kids[0]->op == OP_MEM;
    /* Chips leave a store of the pointer itself undefined, so the two are kept apart. */
    draft->operands[pointer].is_early = stores;
    RuleHead head = {draft, store_form(builder, draft), NT_STATEMENT, NO_OPERAND};
    Rtx *tree;
    if (stores) {
        tree = rtx_binary(builder->arena, OP_STORE, statement->kids[0]->mode, address,
                          statement->kids[1]);
    } else {
        tree = rtx_copy(builder->arena, statement->kids[1]);
        (tree->op == OP_MEM || tree->op == OP_CODE_MEM ? tree : tree->kids[0])->kids[0] = address;
        head.result_operand = (uint8_t)statement->kids[0]->id;
        head.result = draft->operands[head.result_operand].decl->bank;
    }
    variants_add(builder, head, (Variant){.tree = tree});
    builder->gen->machine.has_steps = true;
}

bool steps_derive(GrammarBuilder *builder, Draft *draft) {
    const Rtx *meaning = draft->meaning;
    for (unsigned side = 0; meaning->count == 2 && side < 2; side++) {
        Rtx *stepping = meaning->kids[side], *other = meaning->kids[!side];
        Rtx *sum = step_in(builder, draft, stepping), *access = access_in(other);
        if (!sum || !access || (other->kids[0]->op != OP_OPERAND && other->kids[0]->op != OP_MEM))
            continue;
        bool is_post = rtx_equal(access->kids[0], sum->kids[0]);
        if (!is_post && !rtx_equal(access->kids[0], stepping->kids[1]))
            continue;
        sum->op = is_post ? OP_POST_ADD : OP_PRE_ADD;
        add_rule(builder, draft, other, stepping->kids[0]->id, sum);
        return true;
    }
    return false;
}
