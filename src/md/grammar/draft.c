/* draft.c: an instruction's operands and clauses, between reading it and storing its rules. */
#include "md/attributes/attributes.h"
#include "md/grammar/builder.h"

enum { MAX_COST = 1000 };

Draft *draft_new(GrammarBuilder *builder, SourceLoc loc) {
    Draft *draft = ARENA_NEW(builder->arena, Draft);
    *draft = (Draft){.loc = loc, .name = "", .text = "", .condition = "", .condition_loc = loc};
    return draft;
}

Draft *draft_copy(GrammarBuilder *builder, const Draft *draft) {
    Draft *copy = arena_copy(builder->arena, draft, sizeof *draft);
    if (draft->meaning)
        copy->meaning = rtx_copy(builder->arena, draft->meaning);
    return copy;
}

unsigned draft_add_operand(GrammarBuilder *builder, Draft *draft, DraftOperand operand) {
    if (draft->operand_count == MAX_FORM_OPERANDS)
        diag_fatal(builder->context, draft->loc, "more than %d operands", MAX_FORM_OPERANDS);
    operand.tied = NO_OPERAND;
    draft->operands[draft->operand_count] = operand;
    return draft->operand_count++;
}

int draft_find_operand(const Draft *draft, const char *key) {
    for (unsigned i = 0; i < draft->operand_count; i++)
        if (draft->operands[i].key && strcmp(draft->operands[i].key, key) == 0)
            return (int)i;
    return -1;
}

void draft_add_condition(GrammarBuilder *builder, Draft *draft, const char *condition) {
    if (*condition && *draft->condition)
        draft->condition =
            arena_printf(builder->arena, "(%s) && (%s)", draft->condition, condition);
    else if (*condition)
        draft->condition = condition;
}

static unsigned read_amount(GrammarBuilder *builder, const Sexp *clause) {
    const Sexp *amount = sexp_expect(builder->context, clause, 1, SEXP_INT, "a number");
    if (amount && amount->value >= 0 && amount->value <= MAX_COST)
        return (unsigned)amount->value;
    if (amount)
        diag_error(builder->context, amount->loc, "expected a number from 0 to %d", MAX_COST);
    return 1;
}

static void check_clauses(GrammarBuilder *builder, const Sexp *list, uint32_t first) {
    static const char *const heads[] = {"cost",     "size",      "bias",          "condition",
                                        "encoding", "part",      "far",           "unselected",
                                        "builtin",  "divisible", "never_skipped", NULL};
    Sexp others = *list;
    others.items = ARENA_RAW(builder->arena, Sexp *, list->count);
    others.count = 0;
    for (uint32_t i = 0; i < list->count; i++)
        if (i < first || !attributes_is_clause(builder->gen, list->items[i]))
            others.items[others.count++] = list->items[i];
    sexp_check_clauses(builder->context, &others, first, heads);
}

static void read_row(GrammarBuilder *builder, Draft *draft, const Sexp *list, uint32_t first) {
    draft->row = attributes_row(builder->gen, list, first, draft->alternative);
    const char *enabled = attributes_enabled(builder->gen, draft->row);
    draft_add_condition(builder, draft, enabled ? enabled : "0");
}

void draft_read_clauses(GrammarBuilder *builder, Draft *draft, const Sexp *list, uint32_t first) {
    check_clauses(builder, list, first);
    read_row(builder, draft, list, first);
    unsigned bias = 0;
    for (uint32_t i = first; i < list->count; i++) {
        const Sexp *clause = list->items[i];
        if (sexp_is(clause, "cost"))
            draft->cost = read_amount(builder, clause) * INSTRUCTION_COST;
        else if (sexp_is(clause, "size"))
            draft->size = read_amount(builder, clause) * INSTRUCTION_COST;
        else if (sexp_is(clause, "bias"))
            bias += read_amount(builder, clause);
        else if (sexp_is(clause, "divisible"))
            draft->is_divisible = true;
        else if (sexp_is(clause, "never_skipped"))
            draft->is_never_skipped = true;
        else if (sexp_is(clause, "unselected"))
            draft->is_unselected = true;
        else if (sexp_is(clause, "builtin"))
            draft->builtin =
                sexp_expect(builder->context, clause, 1, SEXP_STRING, "a name in quotes");
        else if (sexp_is(clause, "condition") &&
                 sexp_expect(builder->context, clause, 1, SEXP_STRING, "a C expression")) {
            draft->condition_loc = clause->items[1]->loc;
            draft_add_condition(builder, draft, clause->items[1]->text);
        }
    }
    draft->cost += bias;
}

bool draft_is_constant(const Draft *draft, const Rtx *x) {
    const OperandDecl *decl = x->op == OP_OPERAND ? draft->operands[x->id].decl : NULL;
    return x->op == OP_CONST || (decl && decl->kind == TYPE_IMMEDIATE);
}

unsigned rtx_count_operand(const Rtx *x, unsigned operand) {
    unsigned count = x->op == OP_OPERAND && x->id == operand;
    for (unsigned i = 0; i < x->count; i++)
        count += rtx_count_operand(x->kids[i], operand);
    return count;
}

HardReg draft_zero_register(const GrammarBuilder *builder, const DraftOperand *operand) {
    if (!operand->decl || operand->decl->kind != TYPE_REGISTER || operand->tied != NO_OPERAND)
        return NO_REG;
    FOR_EACH_REG (reg, operand->decl->registers) {
        const Register *info = &builder->gen->registers.items[reg];
        if (info->is_constant && info->constant == 0)
            return (HardReg)reg;
    }
    return NO_REG;
}

static bool defines_operand(const Rtx *statement) {
    return (statement->op == OP_SET || statement->op == OP_CLOBBER) &&
           statement->kids[0]->op == OP_OPERAND;
}

static void mark_definition(GrammarBuilder *builder, Draft *draft, const Rtx *destination) {
    DraftOperand *operand = &draft->operands[destination->id];
    if (operand->decl->kind != TYPE_REGISTER)
        diag_error(builder->context, destination->loc, "only a register or memory can be set");
    operand->role = ROLE_DEF;
    operand->mode = destination->mode;
}

/* The hidden operand for the old value of one that is written. */
static unsigned old_value(GrammarBuilder *builder, Draft *draft, unsigned definition) {
    if (draft->operands[definition].tied == NO_OPERAND) {
        DraftOperand use = draft->operands[definition];
        use.role = 0;
        use.is_early = false;
        unsigned index = draft_add_operand(builder, draft, use);
        draft->operands[index].tied = (uint8_t)definition;
        draft->operands[definition].tied = (uint8_t)index;
    }
    return draft->operands[definition].tied;
}

static void mark_uses(GrammarBuilder *builder, Draft *draft, Rtx *x) {
    for (unsigned i = defines_operand(x); i < x->count; i++)
        mark_uses(builder, draft, x->kids[i]);
    if (x->op != OP_OPERAND)
        return;
    if (draft->operands[x->id].role == ROLE_DEF)
        x->id = old_value(builder, draft, x->id);
    DraftOperand *operand = &draft->operands[x->id];
    if (!operand->role || mode_bits(x->mode) > mode_bits(operand->mode))
        operand->mode = x->mode;
    operand->role = ROLE_USE;
}

/* A real instruction that reads a part of a register can't tell what the rest holds. */
static void note_low_parts(const GrammarBuilder *builder, Draft *draft) {
    for (unsigned i = 0; draft->is_real && i < draft->operand_count; i++) {
        DraftOperand *operand = &draft->operands[i];
        if (operand->role != ROLE_USE || !operand->decl || operand->decl->kind != TYPE_REGISTER)
            continue;
        Mode whole = builder->gen->banks.items[operand->decl->bank].mode;
        if (mode_is_int(operand->mode) && mode_bits(operand->mode) < mode_bits(whole))
            operand->low_bits = (uint8_t)mode_bits(operand->mode);
    }
}

void draft_assign_roles(GrammarBuilder *builder, Draft *draft) {
    Rtx *meaning = draft->meaning;
    for (unsigned i = 0; meaning->op == OP_PARALLEL && i < meaning->count; i++)
        if (defines_operand(meaning->kids[i]))
            mark_definition(builder, draft, meaning->kids[i]->kids[0]);
    mark_uses(builder, draft, meaning);
    note_low_parts(builder, draft);
}
