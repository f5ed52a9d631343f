/* instruction.c: define_instruction, and any other meaning over named operands.
 *
 * A choice stays one nonterminal where it is read. Where it is written, or is a test of flags, its
 * cases have different shapes, so the meaning is read again for each. */
#include "md/grammar/builder.h"

enum { MAX_PINS = 4 };

typedef struct {
    const Draft *start;
    const Sexp *syntax, *meaning;
    PinnedCase pins[MAX_PINS];
    unsigned pin_count;
} Derivation;

static const DraftOperand *choice_to_pin(const Draft *draft, const Rtx *x, bool is_destination) {
    if (x->op == OP_OPERAND) {
        const DraftOperand *operand = &draft->operands[x->id];
        bool differs_by_case = is_destination || x->mode == MODE_I1;
        return operand->decl->kind == TYPE_CHOICE && differs_by_case ? operand : NULL;
    }
    for (unsigned i = 0; i < x->count; i++) {
        const DraftOperand *found = choice_to_pin(draft, x->kids[i], x->op == OP_SET && i == 0);
        if (found)
            return found;
    }
    return NULL;
}

static void derive(GrammarBuilder *builder, Derivation *derivation);

static void derive_case(GrammarBuilder *builder, Derivation derivation, PinnedCase pin,
                        const OperandDecl *choice) {
    Draft *with_case = draft_new(builder, derivation.start->loc);
    draft_read_clauses(builder, with_case, choice->cases.items[pin.index], 2);
    Draft *combined = draft_copy(builder, derivation.start);
    combined->cost += with_case->cost;
    combined->is_unselected |= with_case->is_unselected;
    draft_add_condition(builder, combined, with_case->condition);
    if (*with_case->condition)
        combined->condition_loc = with_case->condition_loc;
    derivation.start = combined;
    derivation.pins[derivation.pin_count++] = pin;
    derive(builder, &derivation);
}

static void derive_each_case(GrammarBuilder *builder, const Derivation *derivation,
                             const DraftOperand *choice) {
    uint32_t errors = diag_error_count(builder->context);
    if (derivation->pin_count == MAX_PINS)
        diag_error(builder->context, derivation->meaning->loc,
                   "more than %d choices are written or test flags", MAX_PINS);
    for (unsigned i = 0;
         i < choice->decl->cases.count && errors == diag_error_count(builder->context); i++)
        derive_case(builder, *derivation, (PinnedCase){choice->key, i}, choice->decl);
}

static bool is_immediate_case(const GrammarBuilder *builder, const Sexp *item) {
    const OperandDecl *decl = operand_find(builder, item->items[1]->text);
    return decl && decl->kind == TYPE_IMMEDIATE;
}

/* Where a source may be a register or a number, the second makes a step towards a constant. */
static void derive_immediate_cases(GrammarBuilder *builder, const Derivation *derivation,
                                   const Draft *draft) {
    Draft *start = draft_copy(builder, derivation->start);
    start->is_only_a_step = true;
    start->builtin = NULL;
    Derivation step = *derivation;
    step.start = start;
    for (unsigned i = 0; i < draft->operand_count; i++) {
        const DraftOperand *operand = &draft->operands[i];
        for (unsigned k = 0; k < operand->decl->cases.count; k++)
            if (is_immediate_case(builder, operand->decl->cases.items[k]))
                derive_case(builder, step, (PinnedCase){operand->key, k}, operand->decl);
    }
}

/* An addressing mode as a jump's target hides a direct jump, a return and a tail call. */
static void derive_target_cases(GrammarBuilder *builder, const Derivation *derivation,
                                const Draft *draft) {
    for (unsigned i = 0; i < draft->meaning->count; i++) {
        const Rtx *set = draft->meaning->kids[i];
        if (set->op != OP_SET || set->kids[0]->op != OP_PC || set->kids[1]->op != OP_OPERAND)
            continue;
        const DraftOperand *target = &draft->operands[set->kids[1]->id];
        for (unsigned k = 0; k < target->decl->cases.count; k++)
            if (!operand_case_is_memory(builder, target->decl->cases.items[k]))
                derive_case(builder, *derivation, (PinnedCase){target->key, k}, target->decl);
    }
}

void instruction_check_shown(GrammarBuilder *builder, const Draft *draft, const Sexp *syntax) {
    for (unsigned i = 0; i < draft->operand_count; i++)
        if (!draft->operands[i].is_implicit &&
            !strstr(draft->text, arena_printf(builder->arena, "%%%u", i)))
            diag_error(builder->context, syntax->loc, "the syntax doesn't show operand '%s'",
                       draft->operands[i].key);
}

/* The compiler can't give an operand that the meaning lacks, nor keep clear of an exception. */
static bool is_selectable(const Draft *draft, unsigned meaning_operand_count) {
    for (unsigned i = 0; i < draft->operand_count; i++) {
        const OperandDecl *decl = draft->operands[i].decl;
        if (decl &&
            (decl->format.has_exception || (i >= meaning_operand_count && !decl->is_global_base)))
            return false;
    }
    return !draft->is_unselected && draft->meaning->count > 0;
}

static void derive_builtin(GrammarBuilder *builder, const Derivation *derivation,
                           const Draft *draft) {
    if (derivation->pin_count)
        diag_error(builder->context, draft->builtin->loc,
                   "a built-in function cannot write a choice, or test flags");
    else
        builtin_derive(builder, draft_copy(builder, draft));
}

static void derive(GrammarBuilder *builder, Derivation *derivation) {
    uint32_t errors = diag_error_count(builder->context);
    Draft *draft = draft_copy(builder, derivation->start);
    DraftReader reader = {.builder = builder,
                          .draft = draft,
                          .pins = derivation->pins,
                          .pin_count = derivation->pin_count,
                          .scope = ""};
    draft->meaning = meaning_read(&reader, derivation->meaning);
    if (errors != diag_error_count(builder->context))
        return;
    const DraftOperand *choice = choice_to_pin(draft, draft->meaning, false);
    if (choice) {
        derive_each_case(builder, derivation, choice);
        return;
    }
    unsigned meaning_operand_count = draft->operand_count;
    reader.adds_shown_operands = draft->is_real;
    draft->text = text_from_syntax(&reader, derivation->syntax);
    draft->finds_early_definitions = !draft->is_real;
    if (draft->is_real)
        instruction_check_shown(builder, draft, derivation->syntax);
    if (errors == diag_error_count(builder->context) && draft->builtin)
        derive_builtin(builder, derivation, draft);
    if (errors != diag_error_count(builder->context) ||
        !is_selectable(draft, meaning_operand_count))
        return;
    if (draft->is_real && !draft->is_only_a_step && derivation->pin_count < MAX_PINS)
        derive_immediate_cases(builder, derivation, draft);
    if (draft->is_real && !derivation->pin_count)
        derive_target_cases(builder, derivation, draft);
    immediates_absorb_offset(builder, draft);
    shapes_derive(builder, draft);
}

void instruction_derive(GrammarBuilder *builder, const Draft *start, const Sexp *syntax,
                        const Sexp *meaning) {
    Derivation derivation = {.start = start, .syntax = syntax, .meaning = meaning};
    derive(builder, &derivation);
}

void instruction_define(GrammarBuilder *builder, const Sexp *directive) {
    Context *context = builder->context;
    const Sexp *syntax = sexp_expect(context, directive, 1, SEXP_STRING, "the syntax in quotes");
    const Sexp *meaning = syntax ? sexp_item(context, directive, 2, "a meaning") : NULL;
    if (!meaning)
        return;
    Draft *draft = draft_new(builder, directive->loc);
    draft->name = syntax->text;
    draft->is_real = true;
    draft->cost = INSTRUCTION_COST;
    draft_read_clauses(builder, draft, directive, 3);
    instruction_derive(builder, draft, syntax, meaning);
}
