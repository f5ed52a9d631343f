/* idioms.c: rewrites the ways in which manuals say things into the ways in which the IR does.
 *
 * Each rewrite keeps the meaning to the bit, so the simulator may run the result too. */
#include "md/grammar/builder.h"

typedef struct {
    const GrammarBuilder *builder;
    const Draft *draft;
} Wording;

static bool is_int(const Rtx *x, int64_t value) {
    return x->op == OP_CONST && x->value == value;
}

static bool extends(const Rtx *x) {
    return x->op == OP_SIGN_EXTEND || x->op == OP_ZERO_EXTEND;
}

static Rtx *in_mode(Rtx *x, Mode mode) {
    x->mode = mode;
    return x;
}

static Rtx *opposite(Arena *arena, Rtx *condition) {
    if (!op_is(condition->op, OPF_COMPARES))
        return rtx_binary(arena, OP_EQ, MODE_VOID, condition, rtx_int(arena, condition->mode, 0));
    condition->op = op_reversed(condition->op, condition->kids[0]->mode);
    return condition;
}

/* A branch that names its label last, and "1 if ..., else 0". */
static Rtx *reword_choice(Arena *arena, Rtx *x) {
    Rtx *condition = x->kids[0];
    if (x->kids[1]->op == OP_PC)
        return rtx_ternary(arena, x->op, x->mode, opposite(arena, condition), x->kids[2],
                           x->kids[1]);
    if (op_is(condition->op, OPF_COMPARES) && is_int(x->kids[1], 1) && is_int(x->kids[2], 0))
        return in_mode(condition, x->mode);
    return x;
}

/* An immediate's value is a number, which its field has extended already. */
static Rtx *reword_extended_field(const Wording *w, Rtx *x, const OperandDecl *decl) {
    Rtx *field = x->kids[0];
    bool agrees = decl->format.is_signed == (x->op == OP_SIGN_EXTEND);
    if (agrees && decl->width + decl->format.shift <= mode_bits(field->mode) && !decl->format.bias)
        return in_mode(field, x->mode);
    if (field->mode == x->mode && decl->width < mode_bits(x->mode))
        diag_error(
            w->builder->context, x->loc,
            "'%s' is declared %ssigned, so this does not extend it; declare it (%ssigned %u)",
            decl->name, decl->format.is_signed ? "" : "un", decl->format.is_signed ? "un" : "",
            decl->width);
    return x;
}

static Rtx *reword_extension(const Wording *w, Rtx *x) {
    Rtx *kid = x->kids[0];
    if (x->op == OP_ZERO_EXTEND && op_is(kid->op, OPF_COMPARES))
        return in_mode(kid, x->mode);
    const OperandDecl *decl = kid->op == OP_OPERAND ? w->draft->operands[kid->id].decl : NULL;
    if (w->draft->is_real && decl && decl->kind == TYPE_IMMEDIATE && decl->width)
        return reword_extended_field(w, x, decl);
    return x;
}

/* Either half of a product of twice the width. */
static Rtx *reword_truncation(Arena *arena, Rtx *x) {
    const Rtx *product = x->kids[0];
    bool is_high = (product->op == OP_LSHIFTRT || product->op == OP_ASHIFTRT) &&
                   is_int(product->kids[1], mode_bits(x->mode));
    if (is_high)
        product = product->kids[0];
    if (product->op != OP_MULT || !extends(product->kids[0]) ||
        product->kids[1]->op != product->kids[0]->op)
        return x;
    Rtx *a = product->kids[0]->kids[0], *b = product->kids[1]->kids[0];
    if (a->mode != x->mode || b->mode != x->mode)
        return x;
    Op high = product->kids[0]->op == OP_SIGN_EXTEND ? OP_SMUL_HIGHPART : OP_UMUL_HIGHPART;
    return rtx_binary(arena, is_high ? high : OP_MULT, x->mode, a, b);
}

static Rtx *reword(const Wording *w, Rtx *x) {
    for (unsigned i = 0; i < x->count; i++)
        x->kids[i] = reword(w, x->kids[i]);
    if (x->op == OP_IF_THEN_ELSE)
        return reword_choice(w->builder->arena, x);
    if (x->op == OP_TRUNCATE)
        return reword_truncation(w->builder->arena, x);
    return extends(x) ? reword_extension(w, x) : x;
}

Rtx *idioms_reword(const GrammarBuilder *builder, const Draft *draft, Rtx *x) {
    return reword(&(Wording){builder, draft}, x);
}
