/* modes.c: infers the modes that a description leaves out, and checks those that it gives.
 *
 * A node takes the mode of its operands if one of them has a mode, else the mode that its parent
 * expects, else that of a whole register. */
#include "md/grammar/builder.h"
#include "rtl/eval.h"

typedef struct {
    const GrammarBuilder *builder;
    const Draft *draft;
} Inference;

static void assign(const Inference *inference, Rtx *x, Mode expected);

static bool has_operands_mode(Op op) {
    return op_is(op, OPF_PURE) && !op_is(op, OPF_CONVERTS | OPF_COMPARES) && op != OP_UNSPEC;
}

static Mode natural_mode(const Rtx *x) {
    if (x->mode != MODE_VOID || !has_operands_mode(x->op))
        return x->mode;
    unsigned end = op_is_shift(x->op) ? 1 : x->count;
    for (unsigned i = x->op == OP_IF_THEN_ELSE; i < end; i++) {
        Mode mode = natural_mode(x->kids[i]);
        if (mode != MODE_VOID)
            return mode;
    }
    return MODE_VOID;
}

/* That of the first register or address that `x` computes with; void if it has only numbers. */
static Mode implied_mode(const Inference *inference, const Rtx *x) {
    const Generator *gen = inference->builder->gen;
    if (x->op == OP_OPERAND && inference->draft->operands[x->id].decl->kind == TYPE_REGISTER)
        return gen->banks.items[inference->draft->operands[x->id].decl->bank].mode;
    if (x->op == OP_PC || x->op == OP_HERE)
        return gen->machine.layout.pointer_mode;
    unsigned end = !has_operands_mode(x->op) ? 0 : op_is_shift(x->op) ? 1 : x->count;
    Mode mode = MODE_VOID;
    for (unsigned i = x->op == OP_IF_THEN_ELSE; i < end && mode == MODE_VOID; i++)
        mode = implied_mode(inference, x->kids[i]);
    return mode;
}

static Mode default_mode(const Inference *inference, const Rtx *x) {
    Mode mode = implied_mode(inference, x);
    return mode != MODE_VOID ? mode : inference->builder->gen->machine.layout.word_mode;
}

static void assign_pair(const Inference *inference, Rtx *a, Rtx *b) {
    Mode mode = natural_mode(a);
    if (mode == MODE_VOID)
        mode = natural_mode(b);
    if (mode == MODE_VOID)
        mode = default_mode(inference, a->op == OP_CONST ? b : a);
    assign(inference, a, mode);
    assign(inference, b, mode);
}

static bool is_bare_choice(const Inference *inference, const Rtx *x) {
    return x->op == OP_OPERAND && x->mode == MODE_VOID &&
           inference->draft->operands[x->id].decl->kind == TYPE_CHOICE;
}

/* A comparison that only steers has no mode. */
static void assign_condition(const Inference *inference, Rtx *condition) {
    if (op_is(condition->op, OPF_COMPARES))
        assign_pair(inference, condition->kids[0], condition->kids[1]);
    else
        assign(inference, condition, is_bare_choice(inference, condition) ? MODE_I1 : MODE_VOID);
}

static bool takes_address(Op op) {
    return op == OP_MEM || op == OP_CODE_MEM || op == OP_CALL || op == OP_TAIL_CALL ||
           op == OP_INDIRECT_JUMP || (op >= OP_ATOMIC_LOAD && op <= OP_ATOMIC_COMPARE_SWAP);
}

static Mode kid_mode(const Inference *inference, const Rtx *x, unsigned index) {
    if (takes_address(x->op))
        return index == 0 ? inference->builder->gen->machine.layout.pointer_mode : x->mode;
    if (op_is_shift(x->op) && index == 1 && natural_mode(x->kids[1]) != MODE_VOID)
        return MODE_VOID;
    return has_operands_mode(x->op) ? x->mode : MODE_VOID;
}

static void assign_kids(const Inference *inference, Rtx *x) {
    if (x->op == OP_SET || op_is(x->op, OPF_COMPARES)) {
        assign_pair(inference, x->kids[0], x->kids[1]);
        return;
    }
    for (unsigned i = 0; i < x->count; i++) {
        if ((x->op == OP_IF_THEN_ELSE || x->op == OP_SKIP) && i == 0)
            assign_condition(inference, x->kids[0]);
        else if (x->op == OP_PARALLEL)
            assign_kids(inference, x->kids[i]);
        else
            assign(inference, x->kids[i], kid_mode(inference, x, i));
    }
}

static void check_extension(const Inference *inference, const Rtx *x) {
    bool extends = x->op == OP_SIGN_EXTEND || x->op == OP_ZERO_EXTEND;
    if (!extends || mode_bits(x->kids[0]->mode) <= mode_bits(x->mode))
        return;
    unsigned unit = inference->builder->gen->machine.layout.unit_bits;
    diag_error(inference->builder->context, x->loc,
               "this extends %s to %s, which is narrower; the result's mode comes first",
               mode_rtl_name(x->kids[0]->mode, unit), mode_rtl_name(x->mode, unit));
}

/* Or the flag would give its mode to the whole instruction. */
static void check_sum_of_flag(const Inference *inference, const Rtx *x) {
    for (unsigned i = 0; (x->op == OP_PLUS || x->op == OP_MINUS) && i < x->count; i++)
        if (x->mode == MODE_I1 && x->kids[i]->op == OP_REG)
            diag_error(inference->builder->context, x->kids[i]->loc,
                       "a flag has one bit; to add it, write (zero_extend:%s FLAG)",
                       mode_rtl_name(inference->builder->gen->machine.layout.word_mode,
                                     inference->builder->gen->machine.layout.unit_bits));
}

static void assign(const Inference *inference, Rtx *x, Mode expected) {
    const GrammarBuilder *builder = inference->builder;
    x->mode = natural_mode(x);
    if (x->mode == MODE_VOID)
        x->mode = expected != MODE_VOID ? expected : default_mode(inference, x);
    if (expected != MODE_VOID && x->mode != expected && x->op != OP_UNDEF) {
        unsigned unit = builder->gen->machine.layout.unit_bits;
        diag_error(builder->context, x->loc ? x->loc : inference->draft->loc,
                   "this has mode %s, but %s is needed here", mode_rtl_name(x->mode, unit),
                   mode_rtl_name(expected, unit));
    }
    if (x->op == OP_CONST && mode_is_int(x->mode) && x->mode != MODE_I1)
        x->value = (int64_t)bits_signed((Bits)x->value & bits_mask(x->mode), x->mode);
    assign_kids(inference, x);
    check_extension(inference, x);
    check_sum_of_flag(inference, x);
}

void modes_infer(const GrammarBuilder *builder, const Draft *draft, Rtx *x, Mode expected) {
    Inference inference = {builder, draft};
    if (x->op == OP_PARALLEL)
        assign_kids(&inference, x);
    else
        assign(&inference, x, natural_mode(x) == MODE_VOID ? expected : MODE_VOID);
}
