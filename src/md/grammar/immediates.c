/* immediates.c: lets constants match what an instruction computes from an immediate. The optimizer
 * has folded such expressions, so the trees would never have them. */
#include "md/grammar/builder.h"
#include "rtl/eval.h"

#include <ctype.h>
#include <inttypes.h>

static const OperandDecl *number_of(const Draft *draft, const Rtx *x) {
    const OperandDecl *decl = x->op == OP_OPERAND ? draft->operands[x->id].decl : NULL;
    bool is_number = decl && decl->kind == TYPE_IMMEDIATE && !decl->immediate.symbols &&
                     !decl->immediate.takes_label && !decl->immediate.zero_bits && !decl->test;
    return is_number && decl->width < 32 ? decl : NULL;
}

static const Rtx *find_offset_address(const Draft *draft, const Rtx *x) {
    const Rtx *sum = x->op == OP_MEM ? x->kids[0] : NULL;
    if (sum && sum->op == OP_PLUS && number_of(draft, sum->kids[0]) && sum->kids[1]->op == OP_CONST)
        return sum;
    for (unsigned i = 0; i < x->count; i++)
        if ((sum = find_offset_address(draft, x->kids[i])))
            return sum;
    return NULL;
}

/* A copy with `to` for each `from`, which are counted. */
static Rtx *replaced(Arena *arena, const Rtx *x, const Rtx *from, Rtx *to, unsigned *count) {
    if (rtx_equal(x, from)) {
        ++*count;
        return to;
    }
    Rtx *copy = rtx_shallow_copy(arena, x);
    for (unsigned i = 0; i < x->count; i++)
        copy->kids[i] = replaced(arena, x->kids[i], from, to, count);
    return copy;
}

static const char *with_addend(Arena *arena, const char *text, unsigned operand, int64_t addend) {
    const char *hole = arena_printf(arena, "%%%u", operand), *end = text;
    do
        end = strstr(end, hole) + strlen(hole);
    while (isdigit((unsigned char)*end));
    return arena_printf(arena, "%.*s%+" PRId64 "%s", (int)(end - text), text, addend, end);
}

void immediates_absorb_offset(GrammarBuilder *builder, Draft *draft) {
    const Rtx *sum = draft->is_real ? find_offset_address(draft, draft->meaning) : NULL;
    if (!sum)
        return;
    unsigned index = sum->kids[0]->id, count = 0;
    int64_t offset = sum->kids[1]->value;
    Rtx *meaning = replaced(builder->arena, draft->meaning, sum, sum->kids[0], &count);
    if (count != rtx_count_operand(meaning, index) || offset != (int32_t)offset)
        return;
    OperandDecl *moved = arena_copy(builder->arena, draft->operands[index].decl, sizeof *moved);
    moved->immediate.low += offset;
    moved->immediate.high += offset;
    draft->operands[index].decl = moved;
    draft->meaning = meaning;
    draft->text = with_addend(builder->arena, draft->text, index, -offset);
}

/* The tree for one bit, or for all the others. */
static const Rtx *find_mask(const Draft *draft, const Rtx *x) {
    const Rtx *shift = x->op == OP_NOT ? x->kids[0] : x;
    if (shift->op == OP_ASHIFT && shift->kids[0]->op == OP_CONST && shift->kids[0]->value == 1 &&
        number_of(draft, shift->kids[1]))
        return x;
    for (unsigned i = 0; i < x->count; i++)
        if ((shift = find_mask(draft, x->kids[i])))
            return shift;
    return NULL;
}

/* The optimizer writes a test of the top bit as one of the sign. */
static void add_sign_test(GrammarBuilder *builder, RuleHead head, Variant variant, const Rtx *top) {
    const Rtx *test = variant.tree->count ? variant.tree->kids[0] : variant.tree;
    if ((test->op != OP_EQ && test->op != OP_NE) || test->kids[0]->op != OP_AND ||
        test->kids[0]->kids[1] != top || test->kids[1]->op != OP_CONST || test->kids[1]->value)
        return;
    variant.tree = rtx_shallow_copy(builder->arena, variant.tree);
    variant.tree->kids[0] = rtx_binary(builder->arena, test->op == OP_NE ? OP_LT : OP_GE,
                                       test->mode, test->kids[0]->kids[0], test->kids[1]);
    variants_add(builder, head, variant);
}

bool immediates_add_masks(GrammarBuilder *builder, RuleHead head, Variant variant) {
    const Rtx *mask = head.draft->test ? NULL : find_mask(head.draft, variant.tree);
    const Rtx *bit = mask ? (mask->op == OP_NOT ? mask->kids[0] : mask)->kids[1] : NULL;
    if (!bit || rtx_count_operand(variant.tree, bit->id) != 1 || mode_bits(mask->mode) > 64)
        return false;
    for (unsigned i = 0, count = 0; i < mode_bits(mask->mode); i++) {
        if (!operand_type_fits(&number_of(head.draft, bit)->immediate, i))
            continue;
        Bits bits = (mask->op == OP_NOT ? bits_mask(mask->mode) : 0) ^ (Bits)1 << i;
        Rtx *constant = rtx_int(builder->arena, mask->mode, (int64_t)bits_signed(bits, mask->mode));
        Variant one = variant;
        one.tree = replaced(builder->arena, variant.tree, mask, constant, &count);
        one.fixed[one.fixed_count++] = (FixedOperand){(uint8_t)bit->id, NO_REG, i};
        variants_add(builder, head, one);
        if (mask->op != OP_NOT && i + 1 == mode_bits(mask->mode))
            add_sign_test(builder, head, one, constant);
    }
    return true;
}
