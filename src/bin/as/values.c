/* values.c: reduces an expression to a number, plus a symbol, minus another. */
#include "bin/as/assembler.h"

enum { MAX_DEPTH = 2000 };

static const char too_hard[] = "this expression is no number, and no symbol plus a number";

static Resolved resolve(Assembler *as, IsaValue value, unsigned depth);

static int64_t wrapping_sum(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

/* Before layout, only the labels of one piece are a known distance apart. */
static bool cancel(const Assembler *as, AsSymbolId *plus, AsSymbolId *minus, int64_t *number) {
    if (!*plus || !*minus)
        return false;
    Position a = symbol_at(as, *plus)->position, b = symbol_at(as, *minus)->position;
    bool are_together = as->is_laid_out
                            ? section_of_label(as, *plus) == section_of_label(as, *minus)
                            : a.piece == b.piece;
    bool may_change =
        as->sections.items[section_of_label(as, *plus)].may_shrink && !as->is_measuring;
    if (*plus != *minus && (!a.piece || !are_together || may_change))
        return false;
    *number = wrapping_sum(*number, (int64_t)(position_address(as, a) - position_address(as, b)));
    *plus = *minus = 0;
    return true;
}

static Resolved add(const Assembler *as, Resolved a, Resolved b) {
    int64_t number = wrapping_sum(a.number, b.number);
    cancel(as, &a.plus, &b.minus, &number);
    cancel(as, &b.plus, &a.minus, &number);
    bool is_too_hard = (a.plus && b.plus) || (a.minus && b.minus);
    return (Resolved){number, a.plus | b.plus, a.minus | b.minus, is_too_hard ? too_hard : NULL};
}

static Resolved negate(Resolved value) {
    return (Resolved){(int64_t)(0 - (uint64_t)value.number), value.minus, value.plus, NULL};
}

static Resolved resolve_binary(Assembler *as, IsaTerm term, unsigned depth) {
    Resolved left = resolve(as, term.left, depth);
    Resolved right = left.problem ? left : resolve(as, term.right, depth);
    if (right.problem)
        return right;
    if (term.op == OP_PLUS || term.op == OP_MINUS)
        return add(as, left, term.op == OP_PLUS ? right : negate(right));
    if (op_is(term.op, OPF_COMPARES) && left.plus && right.plus) {
        left = add(as, left, negate(right));
        right = (Resolved){0};
    }
    Resolved result = {0};
    if (!is_number(left) || !is_number(right))
        result.problem = too_hard;
    else if (!isa_apply_binary(term.op, left.number, right.number, &result.number))
        result.problem = op_is_shift(term.op) ? "a shift by 64 bits or more" : "division by zero";
    return result;
}

static Resolved resolve_function(Assembler *as, IsaTerm term, unsigned depth) {
    Resolved argument = resolve(as, term.left, depth);
    if (argument.problem)
        return argument;
    IsaValue value = {0, 1};
    if (is_number(argument))
        value = isa_term_function(as->target, &as->terms, term.id, (IsaValue){argument.number, 0});
    if (value.term)
        return (Resolved){.problem = "a relocation must be the whole operand of an instruction"};
    return (Resolved){.number = value.number};
}

static Resolved resolve_symbol(Assembler *as, AsSymbolId id, unsigned depth) {
    AsSymbol *symbol = symbol_at(as, id);
    if (symbol->state != SYMBOL_IS_EQUATED)
        return (Resolved){.plus = id};
    if (symbol->is_being_resolved)
        return (Resolved){.problem = "a symbol is defined in terms of itself"};
    symbol->is_being_resolved = true;
    Resolved value = resolve(as, symbol->value, depth);
    symbol->is_being_resolved = false;
    if (is_number(value) && !as->is_laid_out)
        symbol->value = (IsaValue){value.number, 0};
    bool keeps_name = symbol->binding == STB_WEAK || (value.plus && symbol_is_replaceable(as, id));
    return keeps_name && !value.problem ? (Resolved){.plus = id} : value;
}

static Resolved resolve(Assembler *as, IsaValue value, unsigned depth) {
    if (!value.term)
        return (Resolved){.number = value.number};
    if (depth == MAX_DEPTH)
        return (Resolved){.problem = "this expression nests too deeply"};
    IsaTerm term = as->terms.terms.items[value.term];
    Resolved result = term.kind == TERM_SYMBOL     ? resolve_symbol(as, term.id, depth + 1)
                      : term.kind == TERM_FUNCTION ? resolve_function(as, term, depth + 1)
                                                   : resolve_binary(as, term, depth + 1);
    result.number = wrapping_sum(result.number, value.number);
    return result;
}

Resolved value_resolve(Assembler *as, IsaValue value) {
    return resolve(as, value, 0);
}

Resolved value_measure(Assembler *as, IsaValue value) {
    as->is_measuring = true;
    Resolved resolved = resolve(as, value, 0);
    as->is_measuring = false;
    return resolved;
}

IsaValue value_reduce(Assembler *as, IsaValue value) {
    Resolved resolved = resolve(as, value, 0);
    return is_number(resolved) ? (IsaValue){resolved.number, 0} : value;
}

/* An addend may follow a suffix, as in "x@plt+4", but not "%lo(x)". */
unsigned value_take_function(const Assembler *as, IsaValue *value) {
    const IsaTerm *term = value->term ? &as->terms.terms.items[value->term] : NULL;
    if (!term || term->kind != TERM_FUNCTION ||
        (value->number && as->target->isa_functions[term->id].before))
        return 0;
    *value = (IsaValue){(int64_t)((uint64_t)term->left.number + (uint64_t)value->number),
                        term->left.term};
    return term->id;
}

IsaValue as_code_pointer(Assembler *as, IsaValue address) {
    return isa_term_function(as->target, &as->terms, as->target->machine->isa.code_pointer,
                             address);
}
