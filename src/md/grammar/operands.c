/* operands.c: define_operand, and the types and nonterminals that operands have in each mode. */
#include "md/grammar/builder.h"

static const char *const access_names[SYMBOL_ACCESS_COUNT] = {
    "local", "external_data", "external", "thread_local", "thread_external", "thread_dynamic"};

OperandDecl *operand_find(const GrammarBuilder *builder, const char *name) {
    VEC_FOR_EACH (decl, &builder->operands)
        if (strcmp((*decl)->name, name) == 0)
            return *decl;
    return NULL;
}

OperandDecl *operand_new(GrammarBuilder *builder, const char *name, SourceLoc loc,
                         OperandKind kind) {
    OperandDecl *decl = ARENA_NEW(builder->arena, OperandDecl);
    *decl = (OperandDecl){.name = name, .loc = loc, .kind = kind};
    decl->immediate = (OperandType){.kind = TYPE_IMMEDIATE, .low = 0, .high = -1};
    return decl;
}

OperandDecl *operand_of_bank(GrammarBuilder *builder, unsigned bank, RegSet registers) {
    OperandDecl *decl = operand_new(builder, "register", NO_LOC, TYPE_REGISTER);
    decl->bank = (uint8_t)bank;
    decl->registers = registers;
    return decl;
}

OperandDecl *operand_of_registers(GrammarBuilder *builder, const Sexp *names) {
    Generator *gen = builder->gen;
    for (unsigned bank = 0; bank < gen->banks.count; bank++)
        if (strcmp(gen->strings.items + gen->banks.items[bank].name, names->text) == 0)
            return operand_of_bank(builder, bank, gen->banks.items[bank].registers);

    uint32_t errors = diag_error_count(builder->context);
    RegSet registers = gen_register_set(gen, names);
    if (regset_is_empty(registers)) {
        if (errors == diag_error_count(builder->context))
            diag_error(builder->context, names->loc, "an operand needs at least one register");
        return NULL;
    }
    unsigned bank = gen->registers.items[regset_next(registers, 0)].bank;
    if (!regset_is_empty(regset_minus(registers, gen->banks.items[bank].registers)))
        diag_error(builder->context, names->loc, "an operand's registers must be of one bank");
    return operand_of_bank(builder, bank, registers);
}

static unsigned read_width(GrammarBuilder *builder, const Sexp *field, uint32_t index) {
    const Sexp *width = sexp_expect(builder->context, field, index, SEXP_INT, "a width in bits");
    if (width && width->value >= 1 && width->value <= 64)
        return (unsigned)width->value;
    if (width)
        diag_error(builder->context, width->loc, "a field has 1 to 64 bits");
    return 1;
}

static void read_range(GrammarBuilder *builder, OperandDecl *decl, const Sexp *field) {
    decl->width = read_width(builder, field, 1);
    decl->format.is_signed = sexp_is(field, "signed");
    OperandType *type = &decl->immediate;
    if (decl->format.is_signed || decl->width == 64) {
        type->high = (int64_t)(((uint64_t)1 << (decl->width - 1)) - 1);
        type->low = -type->high - 1;
    } else {
        type->high = (int64_t)(((uint64_t)1 << decl->width) - 1);
    }
}

static void read_exact(GrammarBuilder *builder, OperandDecl *decl, const Sexp *field) {
    decl->is_exact = true;
    decl->format.bias = gen_integer(builder->gen, field, 1, INT64_MIN, INT64_MAX);
    decl->immediate.low = decl->immediate.high = decl->format.bias;
}

static void read_symbols(GrammarBuilder *builder, OperandDecl *decl, const Sexp *clause) {
    for (uint32_t i = 1; i < clause->count; i++) {
        unsigned access = 0;
        while (access < SYMBOL_ACCESS_COUNT &&
               strcmp(access_names[access], clause->items[i]->text) != 0)
            access++;
        if (access < SYMBOL_ACCESS_COUNT)
            decl->immediate.symbols |= (uint8_t)(1U << access);
        else if (strcmp(clause->items[i]->text, "offset") == 0)
            decl->immediate.takes_offset = true;
        else if (strcmp(clause->items[i]->text, "label") == 0)
            decl->immediate.takes_label = true;
        else if (strcmp(clause->items[i]->text, "public") == 0)
            decl->immediate.refuses_private = true;
        else if (strcmp(clause->items[i]->text, "private") == 0)
            decl->immediate.refuses_public = true;
        else
            diag_error(builder->context, clause->items[i]->loc,
                       "expected local, external_data, external, thread_local, thread_external, "
                       "thread_dynamic, offset, label, public or private");
    }
}

static bool mentions(const Sexp *x, const char *head) {
    for (uint32_t i = 0; i < x->count; i++)
        if (mentions(x->items[i], head))
            return true;
    return sexp_is(x, head);
}

static bool scale_format(IsaOperand *format, int64_t shift) {
    if (shift < 0 || shift + format->shift >= 63 || format->base != ISA_ABSOLUTE)
        return false;
    format->shift += (uint8_t)shift;
    return !__builtin_mul_overflow(format->bias, (int64_t)1 << shift, &format->bias);
}

static bool add_to_format(IsaOperand *format, const Sexp *addend) {
    if (addend->kind == SEXP_INT)
        return !__builtin_add_overflow(format->bias, addend->value, &format->bias);
    if (sexp_is(addend, "plus") && addend->count == 3)
        return add_to_format(format, addend->items[1]) && add_to_format(format, addend->items[2]);
    if (format->base != ISA_ABSOLUTE)
        return false;
    format->base = sexp_is(addend, "pc") ? ISA_FROM_NEXT : ISA_FROM_HERE;
    return sexp_is(addend, "pc") || sexp_is(addend, "here");
}

/* Reads the expression for an operand's value as a shift, a bias and a base. */
static bool read_format(GrammarBuilder *builder, IsaOperand *format, const Sexp *value) {
    if (sexp_is(value, "field"))
        return true;
    if (value->kind != SEXP_LIST || value->count != 3)
        return false;
    Mode mode;
    const char *op = meaning_split_mode(builder, value->loc, sexp_head(value), &mode);
    bool is_field_last = strcmp(op, "plus") == 0 && mentions(value->items[2], "field");
    const Sexp *other = value->items[is_field_last ? 1 : 2];
    if (!read_format(builder, format, value->items[is_field_last ? 2 : 1]))
        return false;
    if (strcmp(op, "plus") == 0)
        return add_to_format(format, other);
    int64_t constant = other->kind == SEXP_INT ? other->value : -1;
    if (strcmp(op, "mult") == 0)
        return constant > 0 && (constant & (constant - 1)) == 0 &&
               scale_format(format, __builtin_ctzll((uint64_t)constant));
    return strcmp(op, "ashift") == 0 && scale_format(format, constant);
}

static bool carry_bound(const IsaOperand *format, int64_t *bound) {
    return !__builtin_mul_overflow(*bound, (int64_t)1 << format->shift, bound) &&
           !__builtin_add_overflow(*bound, format->bias, bound);
}

/* In the whole memory of code, or in more code than a small machine's programs have. */
static bool reaches_any_function(const Generator *gen, const OperandDecl *decl) {
    enum { AMPLE_REACH_BITS = 17 };
    unsigned bits = decl->width + decl->format.shift - decl->format.is_signed;
    bool reaches = bits >= AMPLE_REACH_BITS ||
                   decl->width + decl->format.shift >= mode_bits(gen->machine.layout.pointer_mode);
    VEC_FOR_EACH (memory, &gen->memories)
        reaches = reaches || (memory->holds & HOLDS_CODE && memory->size <= UINT64_C(1) << bits);
    return reaches;
}

static void read_value(GrammarBuilder *builder, OperandDecl *decl, const Sexp *value) {
    OperandType *type = &decl->immediate;
    IsaOperand *format = &decl->format;
    decl->is_irregular = !read_format(builder, format, value);
    if (mentions(value, "pc") || mentions(value, "here")) {
        /* No number is known to be in reach of the program counter. */
        *type = (OperandType){.kind = TYPE_IMMEDIATE, .low = 0, .high = -1, .takes_label = true};
        if (!builder->gen->machine.triple && reaches_any_function(builder->gen, decl))
            type->symbols = ANY_PLAIN_SYMBOL;
        return;
    }
    type->zero_bits = format->shift;
    if (decl->is_irregular || format->bias % ((int64_t)1 << format->shift) != 0 ||
        !carry_bound(format, &type->low) || !carry_bound(format, &type->high))
        diag_error(builder->context, value->loc,
                   "an operand's value is its (field), plus a number, times a power of two, or "
                   "added to (pc)");
}

static void read_cases(GrammarBuilder *builder, OperandDecl *decl, const Sexp *cases) {
    sexp_item(builder->context, cases, 1, "a case");
    for (uint32_t i = 1; i < cases->count; i++) {
        const Sexp *item = sexp_expect(builder->context, cases, i, SEXP_LIST, "a case");
        if (item && sexp_expect(builder->context, item, 0, SEXP_STRING, "the case's syntax") &&
            sexp_item(builder->context, item, 1, "the case's value"))
            VEC_PUSH(builder->arena, &decl->cases, cases->items[i]);
    }
}

static void read_register_width(GrammarBuilder *builder, OperandDecl *decl, const Sexp *name,
                                const Sexp *field) {
    uint32_t errors = diag_error_count(builder->context);
    decl->width = read_width(builder, field, 2);
    unsigned count = regset_count(decl->registers);
    if (errors == diag_error_count(builder->context) && decl->width < 8 &&
        count > 1U << decl->width)
        diag_error(builder->context, field->items[2]->loc,
                   "'%s' has %u registers, but %u bits tell only %u apart", name->text, count,
                   decl->width, 1U << decl->width);
}

static OperandDecl *read_field(GrammarBuilder *builder, const Sexp *name, const Sexp *field) {
    if (sexp_is(field, "register")) {
        const Sexp *names = sexp_item(builder->context, field, 1, "a bank, a class or registers");
        OperandDecl *decl = names ? operand_of_registers(builder, names) : NULL;
        if (decl && field->count > 2)
            read_register_width(builder, decl, name, field);
        return decl;
    }
    bool is_choice = sexp_is(field, "cases");
    OperandDecl *decl =
        operand_new(builder, name->text, name->loc, is_choice ? TYPE_CHOICE : TYPE_IMMEDIATE);
    if (is_choice)
        read_cases(builder, decl, field);
    else if (sexp_is(field, "signed") || sexp_is(field, "unsigned"))
        read_range(builder, decl, field);
    else if (sexp_is(field, "exactly"))
        read_exact(builder, decl, field);
    else if (sexp_is(field, "symbol"))
        read_symbols(builder, decl, field);
    else
        diag_error(builder->context, field->loc,
                   "expected (register ...), (signed N), (unsigned N), (symbol ...), "
                   "(exactly N) or (cases ...)");
    return decl;
}

static void read_names(GrammarBuilder *builder, OperandDecl *decl, const Sexp *clause) {
    Generator *gen = builder->gen;
    decl->format.names = (IsaRange){gen->isa_names.count, 0};
    for (uint32_t i = 1; i < clause->count; i++) {
        const Sexp *pair = sexp_expect(builder->context, clause, i, SEXP_LIST, "(NAME VALUE)");
        if (!pair || !sexp_item(builder->context, pair, 0, "a name"))
            continue;
        VEC_PUSH(builder->arena, &gen->isa_names,
                 (IsaName){.name = gen_text(gen, pair->items[0]->text),
                           .value = gen_integer(gen, pair, 1, INT64_MIN, INT64_MAX)});
        decl->format.names.count++;
    }
}

/* They go with the operand's registers in order. */
static void read_register_names(GrammarBuilder *builder, OperandDecl *decl, const Sexp *clause) {
    read_names(builder, decl, clause);
    if (decl->format.names.count != regset_count(decl->registers)) {
        diag_error(builder->context, clause->loc, "expected (NAME FIELD) for each of %u registers",
                   regset_count(decl->registers));
        return;
    }
    IsaName *name = &builder->gen->isa_names.items[decl->format.names.first];
    FOR_EACH_REG (reg, decl->registers) {
        name->is_register = true;
        name++->reg = (HardReg)reg;
    }
}

static void read_clause(GrammarBuilder *builder, OperandDecl *decl, const Sexp *clause) {
    if (sexp_is(clause, "constraint")) {
        const Sexp *letters = sexp_expect(builder->context, clause, 1, SEXP_STRING, "its letters");
        if (letters)
            constraint_add(builder, letters, decl);
    } else if (decl->kind == TYPE_REGISTER && sexp_is(clause, "global_base")) {
        decl->is_global_base = true;
    } else if (decl->kind == TYPE_REGISTER && sexp_is(clause, "names")) {
        read_register_names(builder, decl, clause);
    } else if (decl->kind != TYPE_IMMEDIATE) {
        diag_error(builder->context, clause->loc, "expected (constraint \"letters\")");
    } else if (sexp_is(clause, "symbol")) {
        read_symbols(builder, decl, clause);
    } else if (sexp_is(clause, "names")) {
        read_names(builder, decl, clause);
    } else if (sexp_is(clause, "wrapping")) {
        decl->format.wraps = true;
    } else if (sexp_is(clause, "except")) {
        decl->format.has_exception = true;
        decl->format.exception = gen_integer(builder->gen, clause, 1, INT64_MIN, INT64_MAX);
    } else {
        read_value(builder, decl, clause);
    }
}

/* With no loader, any address is a number that the linker knows. */
static void admit_addresses(const Machine *machine, OperandDecl *decl) {
    const IsaOperand *format = &decl->format;
    OperandType *type = &decl->immediate;
    if (machine->triple || decl->kind != TYPE_IMMEDIATE || type->symbols || format->names.count ||
        decl->width != mode_bits(machine->layout.pointer_mode) || format->shift || format->bias ||
        format->has_exception)
        return;
    type->symbols = ANY_PLAIN_SYMBOL;
    type->takes_offset = type->takes_label = true;
}

void operand_admit_code(GrammarBuilder *builder, Draft *draft, const Rtx *target) {
    OperandDecl *decl = target->op == OP_OPERAND ? draft->operands[target->id].decl : NULL;
    if (!decl || decl->kind != TYPE_IMMEDIATE || decl->immediate.symbols)
        return;
    VEC_FOR_EACH (memory, &builder->gen->memories) {
        int64_t end = decl->immediate.high + (((int64_t)1 << decl->format.shift) - 1);
        if (!(memory->holds & HOLDS_CODE) || decl->immediate.low > (int64_t)memory->origin ||
            end < (int64_t)(memory->origin + memory->size - 1))
            continue;
        decl = draft->operands[target->id].decl = arena_copy(builder->arena, decl, sizeof *decl);
        decl->immediate.symbols = ANY_PLAIN_SYMBOL;
        decl->immediate.takes_label = true;
    }
}

static void declare_one(GrammarBuilder *builder, const Sexp *directive, const Sexp *name) {
    const Sexp *field = directive->items[2];
    OperandDecl *old = operand_find(builder, name->text);
    if (old && old->kind == TYPE_CHOICE && sexp_is(field, "cases")) {
        read_cases(builder, old, field);
        return;
    }
    if (name->kind != SEXP_NAME) {
        diag_error(builder->context, name->loc, "expected an operand's name");
    } else if (old) {
        diag_error(builder->context, name->loc, "operand '%s' is defined twice", name->text);
        diag_note(builder->context, old->loc, "first here");
    } else if (gen_find_register(builder->gen, name->text) != NO_REG) {
        diag_error(builder->context, name->loc, "'%s' is already a register's name", name->text);
    }
    OperandDecl *decl = read_field(builder, name, field);
    if (!decl)
        return;
    decl->name = name->text;
    decl->loc = name->loc;
    for (uint32_t i = 3; i < directive->count; i++)
        read_clause(builder, decl, directive->items[i]);
    admit_addresses(&builder->gen->machine, decl);
    VEC_PUSH(builder->arena, &builder->operands, decl);
}

void operands_declare(GrammarBuilder *builder, const Sexp *directive) {
    const Sexp *names = sexp_item(builder->context, directive, 1, "an operand's name");
    if (!names || !sexp_expect(builder->context, directive, 2, SEXP_LIST, "the operand's field"))
        return;
    if (names->kind != SEXP_VECTOR)
        declare_one(builder, directive, names);
    for (uint32_t i = 0; names->kind == SEXP_VECTOR && i < names->count; i++)
        declare_one(builder, directive, names->items[i]);
}

static void derive_case(GrammarBuilder *builder, const Sexp *item, Nonterminal result, Mode mode) {
    uint32_t errors = diag_error_count(builder->context);
    Draft *draft = draft_new(builder, item->loc);
    DraftReader reader = {.builder = builder, .draft = draft, .scope = ""};
    draft->meaning = meaning_read_value(&reader, item->items[1], mode);
    draft->text = text_from_syntax(&reader, item->items[0]);
    instruction_check_shown(builder, draft, item->items[0]);
    draft_read_clauses(builder, draft, item, 2);
    if (errors != diag_error_count(builder->context) || draft->meaning->mode != mode)
        return;
    draft_assign_roles(builder, draft);
    RuleHead head = {draft, store_form(builder, draft), result, NO_OPERAND};
    variants_add(builder, head, (Variant){.tree = draft->meaning});
}

Nonterminal operand_nonterminal(GrammarBuilder *builder, OperandDecl *choice, Mode mode) {
    if (!choice->nonterminal_of_mode[mode]) {
        Nonterminal result = builder->gen->machine.grammar.nonterminal_count++;
        choice->nonterminal_of_mode[mode] = result;
        VEC_FOR_EACH (item, &choice->cases)
            if (!sexp_find(*item, "unselected"))
                derive_case(builder, *item, result, mode);
    }
    return choice->nonterminal_of_mode[mode];
}

static OperandType register_type(GrammarBuilder *builder, const DraftOperand *operand) {
    const OperandDecl *decl = operand->decl;
    OperandType type = {.kind = TYPE_REGISTER, .nonterminal = NO_NONTERMINAL};
    Mode spelled = operand->text_mode > operand->mode ? operand->text_mode : operand->mode;
    type.reg_class = gen_class(builder->gen, decl->bank, decl->registers, spelled);
    type.is_global_base = decl->is_global_base;
    type.first_name = (uint16_t)decl->format.names.first;
    type.name_count = (uint8_t)decl->format.names.count;
    type.test = decl->immediate.test;
    if (operand->spill_choice)
        type.nonterminal = operand_nonterminal(builder, operand->spill_choice, operand->mode);
    else if (regset_is_empty(decl->registers))
        type.nonterminal = builder->gen->machine.grammar.address;
    return type;
}

static OperandType immediate_type(const DraftOperand *operand) {
    OperandType type = operand->decl->immediate;
    type.nonterminal = NO_NONTERMINAL;
    /* A field as wide as the mode holds every value, whatever its sign. */
    if (operand->decl->width >= mode_bits(operand->mode) && type.low <= type.high) {
        type.low = INT64_MIN;
        type.high = INT64_MAX;
    }
    return type;
}

bool operand_case_is_memory(GrammarBuilder *builder, const Sexp *item) {
    const Sexp *value = item->items[1];
    Mode mode;
    return value->kind == SEXP_LIST &&
           strcmp(meaning_split_mode(builder, value->loc, sexp_head(value), &mode), "mem") == 0;
}

const OperandDecl *operand_of_case(GrammarBuilder *builder, const Sexp *item) {
    const Sexp *value = item->items[1];
    Mode mode;
    return value->kind == SEXP_NAME
               ? operand_find(builder, meaning_split_mode(builder, value->loc, value->text, &mode))
               : NULL;
}

/* The choices that lead to one, kept since a faulty description may have a cycle. */
typedef struct ChoicePath {
    const OperandDecl *choice;
    const struct ChoicePath *outer;
} ChoicePath;

static bool leads_to_memory(GrammarBuilder *builder, const ChoicePath *path) {
    for (const ChoicePath *outer = path->outer; outer; outer = outer->outer)
        if (outer->choice == path->choice)
            return false;
    VEC_FOR_EACH (item, &path->choice->cases) {
        const OperandDecl *inner = operand_of_case(builder, *item);
        if (inner ? leads_to_memory(builder, &(ChoicePath){inner, path})
                  : operand_case_is_memory(builder, *item))
            return true;
    }
    return false;
}

bool operand_has_memory_case(GrammarBuilder *builder, const OperandDecl *choice) {
    return leads_to_memory(builder, &(ChoicePath){choice, NULL});
}

static OperandType describe(GrammarBuilder *builder, const DraftOperand *operand) {
    if (operand->flag_test)
        return (OperandType){.kind = TYPE_CHOICE, .nonterminal = operand->flag_test};
    OperandDecl *decl = operand->decl;
    if (!decl)
        return (OperandType){.nonterminal = NO_NONTERMINAL};
    if (decl->kind == TYPE_REGISTER)
        return register_type(builder, operand);
    if (decl->kind == TYPE_IMMEDIATE)
        return immediate_type(operand);
    return (OperandType){.kind = TYPE_CHOICE,
                         .nonterminal = operand_nonterminal(builder, decl, operand->mode),
                         .has_memory_case = operand_has_memory_case(builder, decl),
                         .test = decl->immediate.test};
}

static bool same_type(const OperandType *a, const OperandType *b) {
    return a->name == b->name && a->kind == b->kind && a->reg_class == b->reg_class &&
           a->nonterminal == b->nonterminal && a->low == b->low && a->high == b->high &&
           a->zero_bits == b->zero_bits && a->symbols == b->symbols &&
           a->takes_offset == b->takes_offset && a->takes_label == b->takes_label &&
           a->refuses_private == b->refuses_private && a->refuses_public == b->refuses_public &&
           a->first_name == b->first_name && a->name_count == b->name_count && a->test == b->test &&
           a->is_global_base == b->is_global_base;
}

uint16_t operand_type(GrammarBuilder *builder, const DraftOperand *operand) {
    Generator *gen = builder->gen;
    OperandType type = describe(builder, operand);
    if (type.kind != TYPE_REGISTER)
        type.name = gen_text(gen, operand->decl ? operand->decl->name : "flags");
    for (uint32_t i = 0; i < gen->operand_types.count; i++)
        if (same_type(&gen->operand_types.items[i], &type))
            return (uint16_t)i;
    VEC_PUSH(builder->arena, &gen->operand_types, type);
    return (uint16_t)(gen->operand_types.count - 1);
}
