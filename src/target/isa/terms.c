/* terms.c: building expressions. Constants fold, and addends move out to the top. */
#include "rtl/eval.h"
#include "target/isa/template.h"

static uint32_t add_term(IsaTerms *terms, IsaTerm term) {
    if (terms->terms.count == 0)
        VEC_PUSH(terms->arena, &terms->terms, (IsaTerm){0});
    VEC_PUSH(terms->arena, &terms->terms, term);
    return terms->terms.count - 1;
}

IsaValue isa_term_leaf(IsaTerms *terms, IsaTermKind kind, uint32_t id) {
    return (IsaValue){0, add_term(terms, (IsaTerm){.kind = kind, .id = id})};
}

bool isa_apply_binary(Op op, int64_t left, int64_t right, int64_t *result) {
    Bits value = 0;
    bool is_defined =
        eval_op(op, MODE_I64, MODE_I64, (Bits[]){(uint64_t)left, (uint64_t)right}, &value);
    *result = (int64_t)value;
    return is_defined;
}

static IsaValue sum_of(IsaTerms *terms, Op op, IsaValue left, IsaValue right) {
    uint64_t a = (uint64_t)left.number, b = (uint64_t)right.number;
    IsaValue sum = {(int64_t)(op == OP_PLUS ? a + b : a - b), left.term};
    if (op == OP_MINUS && left.term == right.term)
        sum.term = 0;
    else if (op == OP_PLUS && !left.term)
        sum.term = right.term;
    else if (right.term)
        sum.term = add_term(terms, (IsaTerm){TERM_BINARY, op, 0, {0, left.term}, {0, right.term}});
    return sum;
}

IsaValue isa_term_binary(IsaTerms *terms, Op op, IsaValue left, IsaValue right) {
    if (op == OP_PLUS || op == OP_MINUS)
        return sum_of(terms, op, left, right);
    int64_t result;
    if (!left.term && !right.term && isa_apply_binary(op, left.number, right.number, &result))
        return (IsaValue){result, 0};
    return (IsaValue){0, add_term(terms, (IsaTerm){TERM_BINARY, op, 0, left, right})};
}

bool isa_apply_function(const Target *target, unsigned function, int64_t argument, uint64_t here,
                        int64_t *result) {
    uint32_t formula = target->isa_functions[function].formula;
    if (!isa_evaluate(target, formula, &(IsaValue){argument, 0}, here, result))
        return false;
    unsigned bits = mode_bits(target->patterns[formula].mode);
    if (bits < mode_bits(target->machine->layout.word_mode))
        *result = (int64_t)((uint64_t)*result & isa_low_mask(bits));
    return true;
}

/* The function that is written as `outer` around `inner`, such as "lo(-(x))" for "-(". Or 0. */
static unsigned find_nested(const Target *target, const IsaFunction *outer, const char *inner) {
    const char *start = target_text(target, outer->before);
    size_t length = strlen(start);
    for (uint32_t i = 1; *inner && i < target->isa_functions_count; i++) {
        const char *text = target_text(target, target->isa_functions[i].before);
        if (strncmp(text, start, length) == 0 && strcmp(text + length, inner) == 0)
            return i;
    }
    return 0;
}

/* Takes a negation or a function off the argument, if some function includes it. Gives that. */
static unsigned absorb(const Target *target, const IsaTerms *terms, const IsaFunction *outer,
                       IsaValue *argument) {
    const IsaTerm *term = &terms->terms.items[argument->term];
    unsigned nested = 0;
    if (term->kind == TERM_FUNCTION && !argument->number) {
        nested =
            find_nested(target, outer, target_text(target, target->isa_functions[term->id].before));
        *argument = nested ? term->left : *argument;
    } else if (term->kind == TERM_BINARY && term->op == OP_MINUS && !term->left.term) {
        nested = find_nested(target, outer, "-(");
        if (nested)
            *argument = (IsaValue){(int64_t)(0 - (uint64_t)argument->number), term->right.term};
    }
    return nested;
}

IsaValue isa_term_function(const Target *target, IsaTerms *terms, unsigned function,
                           IsaValue argument) {
    const IsaFunction *info = &target->isa_functions[function];
    int64_t result;
    if (!argument.term && !info->is_relative && info->use == ISA_SYMBOL_ADDRESS &&
        isa_apply_function(target, function, argument.number, 0, &result))
        return (IsaValue){result, 0};
    unsigned nested = argument.term ? absorb(target, terms, info, &argument) : 0;
    if (nested)
        return isa_term_function(target, terms, nested, argument);
    IsaTerm term = {.kind = TERM_FUNCTION, .id = function, .left = argument};
    return (IsaValue){0, add_term(terms, term)};
}
