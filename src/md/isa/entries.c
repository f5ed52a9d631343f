/* entries.c: operands, and the syntax and meaning of each instruction, case and alias. */
#include "md/isa/builder.h"

static void read_choice(IsaBuilder *b, uint16_t choice);

uint16_t operand_id_of(const IsaBuilder *b, const OperandDecl *decl) {
    uint16_t id = 0;
    while (b->grammar->operands.items[id] != decl)
        id++;
    return id;
}

static void add_operand(IsaBuilder *b, const OperandDecl *decl) {
    IsaOperand operand = decl->format;
    operand.name = gen_text(b->gen, decl->name);
    operand.kind = decl->kind;
    operand.registers = decl->registers;
    operand.width = (uint8_t)(decl->width || decl->is_exact ? decl->width : 64);
    operand.is_scaled_label = decl->immediate.takes_label && operand.shift;
    unsigned reach = operand.width + operand.shift;
    operand.takes_symbols = operand.base != ISA_ABSOLUTE || decl->immediate.symbols ||
                            operand.width >= 32 ||
                            (reach >= mode_bits(b->gen->machine.layout.pointer_mode) && reach < 32);
    VEC_PUSH(b->arena, &b->gen->isa_operands, operand);
}

static IsaId add_entry(IsaBuilder *b, const Sexp *directive, IsaKind kind) {
    if (b->entries.count > UINT16_MAX)
        diag_fatal(b->context, directive->loc, "more than %d instructions", UINT16_MAX);
    SourcePlace place = source_place(b->context, directive->loc);
    const char *slash = strrchr(place.path, '/');
    const char *source =
        arena_printf(b->arena, "%s:%u", slash ? slash + 1 : place.path, place.line);
    VEC_PUSH(b->arena, &b->gen->isa_entries,
             (IsaEntry){.kind = kind, .source = gen_text(b->gen, source)});
    VEC_PUSH(b->arena, &b->entries,
             (EntryInfo){.directive = directive, .draft = draft_new(b->grammar, directive->loc)});
    return (IsaId)(b->entries.count - 1);
}

static void read_syntax(IsaBuilder *b, IsaId id, const Sexp *syntax, const OperandDecl *choice) {
    Draft *draft = b->entries.items[id].draft;
    draft->is_real = entry_at(b, id)->kind != ISA_CASE;
    DraftReader reader = {.builder = b->grammar,
                          .draft = draft,
                          .scope = "",
                          .choice = choice,
                          .adds_shown_operands = true};
    const char *text = draft->text = text_from_syntax(&reader, syntax);
    IsaEntry *entry = entry_at(b, id);
    entry->syntax = gen_text(b->gen, text);
    entry->mnemonic =
        gen_text(b->gen, arena_strndup(b->arena, text, (size_t)(isa_skip_mnemonic(text) - text)));
    entry->operand_count = (uint8_t)draft->operand_count;
    entry->first_operand = b->gen->isa_operand_ids.count;
    for (unsigned i = 0; i < draft->operand_count; i++) {
        entry->has_choice |= draft->operands[i].decl->kind == TYPE_CHOICE;
        VEC_PUSH(b->arena, &b->gen->isa_operand_ids, operand_id_of(b, draft->operands[i].decl));
        VEC_PUSH(b->arena, &b->gen->isa_operand_modes, draft->operands[i].text_mode);
    }
    b->gen->machine.isa.uses_at_sign |= strchr(text, '@') != NULL;
    for (unsigned i = 0; i < draft->operand_count; i++)
        if (draft->operands[i].decl->kind == TYPE_CHOICE)
            read_choice(b, operand_id(b, id, i));
}

static void store_condition(IsaBuilder *b, IsaId id) {
    const Draft *draft = b->entries.items[id].draft;
    entry_at(b, id)->condition = gen_condition(
        b->gen, sexp_atom(b->arena, SEXP_STRING, draft->condition_loc, draft->condition));
}

/* A value that the compiler keeps in the frame is printed as one of the other cases. */
static void drop_frame_cases(const IsaBuilder *b, SexpVec *cases) {
    uint32_t kept = 0;
    VEC_FOR_EACH (item, cases) {
        const OperandDecl *decl = operand_find(b->grammar, (*item)->items[1]->text);
        if (!decl || decl->kind != TYPE_REGISTER || !regset_is_empty(decl->registers))
            cases->items[kept++] = *item;
    }
    cases->count = kept;
}

static void read_choice(IsaBuilder *b, uint16_t choice) {
    OperandInfo *info = &b->operands[choice];
    drop_frame_cases(b, &info->decl->cases);
    if (info->is_being_read)
        diag_fatal(b->context, info->decl->loc, "choice '%s' contains itself", info->decl->name);
    if (info->is_read)
        return;
    info->is_being_read = true;
    uint32_t errors = diag_error_count(b->context);
    IsaRange cases = {b->entries.count, info->decl->cases.count};
    b->gen->isa_operands.items[choice].cases = cases;
    VEC_FOR_EACH (item, &info->decl->cases)
        add_entry(b, *item, ISA_CASE);
    for (uint32_t id = cases.first; id < cases.first + cases.count; id++) {
        EntryInfo source = b->entries.items[id];
        read_syntax(b, (IsaId)id, source.directive->items[0], info->decl);
        draft_read_clauses(b->grammar, source.draft, source.directive, 2);
        store_condition(b, (IsaId)id);
        entry_at(b, id)->meaning = b->gen->isa_formulas.count;
        for (unsigned mode = 0; mode < MODE_COUNT; mode++)
            VEC_PUSH(b->arena, &b->gen->isa_formulas, 0);
    }
    words_read_parts(b, choice);
    b->has_unsound_choice |= errors != diag_error_count(b->context);
    info->is_being_read = false;
    info->is_read = true;
}

static void read_case_meanings(IsaBuilder *b, uint16_t choice, Mode mode);

/* Turns the registers that the reader made operands into registers again, and reads the cases of
 * choices in the modes that they are used in. */
static void settle_operands(IsaBuilder *b, const Draft *draft, Rtx *x) {
    for (unsigned i = 0; i < x->count; i++)
        settle_operands(b, draft, x->kids[i]);
    const DraftOperand *operand = x->op == OP_OPERAND ? &draft->operands[x->id] : NULL;
    if (operand && operand->is_implicit) {
        x->op = OP_REG;
        x->id = regset_next(operand->decl->registers, 0);
    } else if (operand && operand->decl->kind == TYPE_CHOICE) {
        read_case_meanings(b, operand_id_of(b, operand->decl), x->mode);
    }
}

static void read_case_meanings(IsaBuilder *b, uint16_t choice, Mode mode) {
    if (b->operands[choice].modes >> mode & 1)
        return;
    b->operands[choice].modes |= (uint16_t)(1U << mode);
    IsaRange cases = b->gen->isa_operands.items[choice].cases;
    for (uint32_t id = cases.first; id < cases.first + cases.count; id++) {
        EntryInfo source = b->entries.items[id];
        DraftReader reader = {.builder = b->grammar, .draft = source.draft, .scope = ""};
        Rtx *value = meaning_read_value(&reader, source.directive->items[1], mode);
        settle_operands(b, source.draft, value);
        b->gen->isa_formulas.items[entry_at(b, id)->meaning + mode] = store_pattern(b->gen, value);
    }
}

static void read_encoding(IsaBuilder *b, IsaId id) {
    const Sexp *encoding = sexp_find(b->entries.items[id].directive, "encoding");
    uint32_t errors = diag_error_count(b->context);
    IsaRange words = encoding ? words_read(b, id, encoding, 1) : (IsaRange){0};
    if (errors == diag_error_count(b->context))
        entry_at(b, id)->words = words;
}

/* Unless the syntax says otherwise, a register is spelled in the widest mode that it is used in. */
static void note_operand_modes(IsaBuilder *b, IsaId id, const Rtx *x) {
    for (unsigned i = 0; i < x->count; i++)
        note_operand_modes(b, id, x->kids[i]);
    const IsaEntry *entry = entry_at(b, id);
    if (x->op != OP_OPERAND || x->id >= entry->operand_count ||
        b->entries.items[id].draft->operands[x->id].text_mode)
        return;
    Mode *mode = &b->gen->isa_operand_modes.items[entry->first_operand + x->id];
    if (!*mode || mode_bits(x->mode) > mode_bits(*mode))
        *mode = x->mode;
}

static void read_instruction(IsaBuilder *b, const Sexp *directive) {
    IsaId id = add_entry(b, directive, ISA_INSTRUCTION);
    Draft *draft = b->entries.items[id].draft;
    read_syntax(b, id, directive->items[1], NULL);
    draft_read_clauses(b->grammar, draft, directive, 3);
    store_condition(b, id);
    DraftReader reader = {.builder = b->grammar, .draft = draft, .scope = ""};
    draft->meaning = meaning_read(&reader, directive->items[2]);
    settle_operands(b, draft, draft->meaning);
    note_operand_modes(b, id, draft->meaning);
    entry_at(b, id)->meaning = store_pattern(b->gen, draft->meaning);
    for (unsigned i = 0; i < draft->meaning->count; i++)
        entry_at(b, id)->skips |= draft->meaning->kids[i]->op == OP_SKIP;
    entry_at(b, id)->attribute_row = draft->row;
    read_encoding(b, id);
}

void formula_add_name(IsaBuilder *b, Draft *draft, const char *name, SourceLoc loc) {
    if (draft_find_operand(draft, name) >= 0)
        diag_error(b->context, loc, "'%s' is already an operand here", name);
    OperandDecl *decl = operand_new(b->grammar, name, loc, TYPE_IMMEDIATE);
    draft_add_operand(b->grammar, draft, (DraftOperand){.key = name, .decl = decl});
}

/* A grammar that knows no operands but the draft's. */
static GrammarBuilder scope_of(IsaBuilder *b, const Draft *draft) {
    GrammarBuilder scope = *b->grammar;
    memset(&scope.operands, 0, sizeof scope.operands);
    for (unsigned i = 0; i < draft->operand_count; i++)
        VEC_PUSH(b->arena, &scope.operands, draft->operands[i].decl);
    return scope;
}

static bool is_computable(const Draft *draft, const Rtx *x) {
    for (unsigned i = 0; i < x->count; i++)
        if (!is_computable(draft, x->kids[i]))
            return false;
    if (x->op == OP_OPERAND)
        return draft->operands[x->id].decl->kind == TYPE_IMMEDIATE;
    return x->op == OP_CONST || x->op == OP_HERE || x->op == OP_UNDEF ||
           (op_is(x->op, OPF_PURE) && x->op != OP_UNSPEC);
}

uint32_t formula_read(IsaBuilder *b, Draft *draft, const Sexp *formula, Mode mode) {
    GrammarBuilder scope = scope_of(b, draft);
    DraftReader reader = {.builder = &scope, .draft = draft, .scope = ""};
    Rtx *value = meaning_read_value(&reader, formula, mode);
    if (!is_computable(draft, value))
        diag_error(b->context, formula->loc, "the assembler can compute only with numbers");
    return store_pattern(b->gen, value);
}

const char *template_text(IsaBuilder *b, const Draft *draft, const Sexp *string) {
    GrammarBuilder scope = scope_of(b, draft);
    Draft *lines = draft_copy(b->grammar, draft);
    lines->is_real = false;
    return text_from_syntax(&(DraftReader){.builder = &scope, .draft = lines, .scope = ""}, string);
}

static void read_computed_values(IsaBuilder *b, IsaId id, const Sexp *clause) {
    Draft *draft = b->entries.items[id].draft;
    entry_at(b, id)->computed.first = b->gen->isa_formulas.count;
    for (uint32_t i = 1; clause && i < clause->count; i++) {
        const Sexp *pair = sexp_expect(b->context, clause, i, SEXP_LIST, "(NAME EXPRESSION)");
        if (!pair || !sexp_item(b->context, pair, 1, "an expression"))
            continue;
        VEC_PUSH(b->arena, &b->gen->isa_formulas,
                 formula_read(b, draft, pair->items[1], b->gen->machine.layout.word_mode));
        formula_add_name(b, draft, pair->items[0]->text, pair->loc);
        entry_at(b, id)->computed.count++;
    }
}

static void read_mnemonics(IsaBuilder *b, IsaEntry *entry, const Sexp *clause) {
    /* With no mnemonics it holds the empty one, which nothing has. */
    entry->only = (IsaRange){b->gen->isa_names.count, clause->count};
    VEC_PUSH(b->arena, &b->gen->isa_names, (IsaName){0});
    for (uint32_t i = 1; i < clause->count; i++)
        VEC_PUSH(b->arena, &b->gen->isa_names,
                 (IsaName){.name = gen_text(b->gen, clause->items[i]->text)});
}

static void read_alias_clause(IsaBuilder *b, IsaId id, const Sexp *clause) {
    Draft *draft = b->entries.items[id].draft;
    IsaEntry *entry = entry_at(b, id);
    entry->is_full_size |= sexp_is(clause, "full_size");
    entry->is_hidden |= sexp_is(clause, "hidden");
    if (sexp_is(clause, "flag"))
        entry->needed_flags |= flag_bit(b, clause);
    else if (sexp_is(clause, "only"))
        read_mnemonics(b, entry, clause);
    else if (sexp_is(clause, "when") && sexp_item(b->context, clause, 1, "an expression"))
        entry->guard = formula_read(b, draft, clause->items[1], b->gen->machine.layout.word_mode);
    else if (sexp_is(clause, "condition") &&
             sexp_expect(b->context, clause, 1, SEXP_STRING, "a C expression"))
        draft_add_condition(b->grammar, draft, clause->items[1]->text);
}

static void read_alias(IsaBuilder *b, const Sexp *directive) {
    static const char *const clauses[] = {"condition", "where", "when", "flag",     "full_size",
                                          "hidden",    "also",  "only", "encoding", NULL};
    if (!sexp_expect(b->context, directive, 1, SEXP_STRING, "the syntax in quotes") ||
        !sexp_expect(b->context, directive, 2, SEXP_STRING, "what it stands for, in quotes"))
        return;
    sexp_check_clauses(b->context, directive, 3, clauses);
    IsaId id = add_entry(b, directive, ISA_ALIAS);
    read_syntax(b, id, directive->items[1], NULL);
    read_encoding(b, id);
    read_computed_values(b, id, sexp_find(directive, "where"));
    for (uint32_t i = 3; i < directive->count; i++)
        read_alias_clause(b, id, directive->items[i]);
    store_condition(b, id);
}

void entries_read(IsaBuilder *b) {
    Generator *gen = b->gen;
    b->operands = ARENA_ARRAY(b->arena, OperandInfo, b->grammar->operands.count);
    VEC_FOR_EACH (decl, &b->grammar->operands) {
        b->operands[gen->isa_operands.count].decl = *decl;
        add_operand(b, *decl);
    }
    VEC_PUSH(b->arena, &gen->isa_entries, (IsaEntry){.kind = ISA_CASE});
    VEC_PUSH(b->arena, &b->entries, (EntryInfo){0});
    VEC_FOR_EACH (item, &gen->directives) {
        uint32_t errors = diag_error_count(b->context);
        if (unsound_is_aside(b->grammar, *item))
            continue;
        if (sexp_is(*item, "define_instruction"))
            read_instruction(b, *item);
        else if (sexp_is(*item, "define_alias"))
            read_alias(b, *item);
        if (errors != diag_error_count(b->context))
            unsound_set_aside(b->grammar, *item);
    }
    for (unsigned i = 0; i < ISA_MAX_ARGS; i++) /* for isa_arg_operands */
        VEC_PUSH(b->arena, &gen->isa_operand_ids, 0);
}
