/* meaning.c: reads RTL, with operands by name or by number, into trees. */
#include "md/grammar/builder.h"

enum { MAX_MEANING_DEPTH = 200 };

typedef VEC(Rtx *) RtxVec;

static Rtx *read_expression(DraftReader *reader, const Sexp *x);

const char *meaning_split_mode(GrammarBuilder *builder, SourceLoc loc, const char *text,
                               Mode *mode) {
    const char *colon = strchr(text, ':');
    *mode = colon ? gen_mode(builder->gen, loc, colon + 1) : MODE_VOID;
    return colon ? arena_strndup(builder->arena, text, (size_t)(colon - text)) : text;
}

const char *reader_key(const DraftReader *reader, const char *name) {
    if (!*reader->scope)
        return name;
    return arena_printf(reader->builder->arena, "%s.%s", reader->scope, name);
}

const Sexp *reader_pinned_case(const DraftReader *reader, const char *name) {
    const char *key = reader_key(reader, name);
    for (unsigned i = 0; i < reader->pin_count; i++)
        if (strcmp(reader->pins[i].key, key) == 0)
            return operand_find(reader->builder, name)->cases.items[reader->pins[i].index];
    return NULL;
}

static Rtx *leaf(DraftReader *reader, const Sexp *x, Op op, Mode mode, uint32_t id) {
    Rtx *result = rtx_leaf(reader->builder->arena, op, mode, id, 0);
    result->loc = x->loc;
    return result;
}

/* What stands for an expression that was reported. */
static Rtx *invalid(DraftReader *reader, const Sexp *x) {
    return leaf(reader, x, OP_UNDEF, MODE_VOID, 0);
}

static Rtx *named_operand(DraftReader *reader, const Sexp *x, DraftOperand operand, Mode mode) {
    int index = draft_find_operand(reader->draft, operand.key);
    if (index < 0)
        index = (int)draft_add_operand(reader->builder, reader->draft, operand);
    return leaf(reader, x, OP_OPERAND, mode, (uint32_t)index);
}

/* A syntax such as "rd" or "{rd:SI}", as opposed to "(rd)": another case can take its place. */
static bool is_bare_case(const Sexp *item) {
    const char *syntax = item->items[0]->text, *value = item->items[1]->text;
    if (item->items[1]->kind != SEXP_NAME)
        return false;
    size_t length = strcspn(value, ":");
    if (*syntax == '{')
        return strncmp(syntax + 1, value, length) == 0 && strcmp(strchrnul(syntax, '}'), "}") == 0;
    return strlen(syntax) == length && strncmp(syntax, value, length) == 0;
}

/* The pinned case's register may be left in memory, if the choice has a way to say so. */
static void note_spill_choice(DraftReader *reader, DraftOperand *operand, const Sexp *item,
                              OperandDecl *choice) {
    if (!is_bare_case(item) || !operand_has_memory_case(reader->builder, choice))
        return;
    bool is_nested = operand_of_case(reader->builder, item) != operand->decl;
    if (!is_nested || operand->spill_choice)
        operand->spill_choice = choice;
}

static Rtx *read_pinned(DraftReader *reader, const Sexp *item, OperandDecl *choice, Mode mode) {
    const char *outer = reader->scope;
    reader->scope = reader_key(reader, choice->name);
    Rtx *value = read_expression(reader, item->items[1]);
    reader->scope = outer;
    if (value->mode == MODE_VOID)
        value->mode = mode;
    if (value->op == OP_OPERAND)
        note_spill_choice(reader, &reader->draft->operands[value->id], item, choice);
    return value;
}

/* A register that the allocator hands out is an operand with no choice. */
static Rtx *read_register(DraftReader *reader, const Sexp *x, HardReg reg, Mode mode) {
    GrammarBuilder *builder = reader->builder;
    const Generator *gen = builder->gen;
    const Register *info = &gen->registers.items[reg];
    Mode whole = gen->banks.items[info->bank].mode;
    if (reg == gen->machine.stack_pointer || reg == gen->machine.link_register ||
        regset_has(gen->machine.reserved, reg) || whole == MODE_I1) {
        Rtx *result = leaf(reader, x, OP_REG, mode != MODE_VOID ? mode : whole, reg);
        result->flags = RTX_HARD;
        return result;
    }
    RegSet only = {0};
    regset_add(&only, reg);
    DraftOperand operand = {.key = arena_printf(builder->arena, "%%%u", reg),
                            .decl = operand_of_bank(builder, info->bank, only),
                            .is_implicit = true};
    return named_operand(reader, x, operand, mode);
}

const char *meaning_name_hint(const GrammarBuilder *builder, const char *wrong) {
    Spelling search = spelling_start(wrong);
    VEC_FOR_EACH (decl, &builder->operands)
        spelling_consider(&search, (*decl)->name);
    gen_consider_registers(builder->gen, &search);
    return strcmp(wrong, "pc") == 0 ? "; did you mean '(pc)'?"
                                    : spelling_hint(builder->arena, &search);
}

static Rtx *read_name(DraftReader *reader, const Sexp *x) {
    GrammarBuilder *builder = reader->builder;
    Mode mode;
    const char *name = meaning_split_mode(builder, x->loc, x->text, &mode);
    OperandDecl *decl = operand_find(builder, name);
    if (decl) {
        reader->has_named_operands = true;
        const Sexp *pinned = reader_pinned_case(reader, name);
        if (pinned)
            return read_pinned(reader, pinned, decl, mode);
        return named_operand(reader, x,
                             (DraftOperand){.key = reader_key(reader, name), .decl = decl}, mode);
    }
    HardReg reg = gen_find_register(builder->gen, name);
    if (reg != NO_REG)
        return read_register(reader, x, reg, mode);
    diag_error(builder->context, x->loc, "'%s' is no operand and no register%s", name,
               meaning_name_hint(builder, name));
    return invalid(reader, x);
}

static Rtx *read_numbered_operand(DraftReader *reader, const Sexp *x) {
    Context *context = reader->builder->context;
    const Sexp *number = sexp_expect(context, x, 1, SEXP_INT, "an operand's number");
    if (!number)
        return invalid(reader, x);
    const Draft *draft = reader->draft;
    if (number->value < 0 || number->value >= draft->operand_count ||
        !draft->operands[number->value].decl) {
        diag_error(context, number->loc, "no match_operand of a define_insn has this number");
        return invalid(reader, x);
    }
    const DraftOperand *operand = &draft->operands[number->value];
    if (!operand->decl->is_memory)
        return leaf(reader, x, OP_OPERAND, operand->mode, (uint32_t)number->value);
    Rtx *address = leaf(reader, x, OP_OPERAND, MODE_VOID, (uint32_t)number->value);
    return rtx_unary(reader->builder->arena, OP_MEM, operand->mode, address);
}

static Rtx *read_reg(DraftReader *reader, const Sexp *x, Mode mode) {
    const Sexp *name = sexp_item(reader->builder->context, x, 1, "a register");
    if (!name)
        return invalid(reader, x);
    Generator *gen = reader->builder->gen;
    bool is_number = name->kind == SEXP_INT && (uint64_t)name->value < gen->registers.count;
    HardReg reg = is_number ? (HardReg)name->value : gen_register(gen, name);
    return reg == NO_REG ? invalid(reader, x) : read_register(reader, x, reg, mode);
}

static Rtx *read_kids(DraftReader *reader, const Sexp *x, Op op, Mode mode, const Sexp *list,
                      uint32_t first) {
    if (list->count - first > MAX_FORM_OPERANDS) {
        diag_error(reader->builder->context, x->loc, "more than %d operands", MAX_FORM_OPERANDS);
        return invalid(reader, x);
    }
    Rtx *result = rtx_new(reader->builder->arena, op, mode, list->count - first);
    result->loc = x->loc;
    for (uint32_t i = first; i < list->count; i++)
        result->kids[i - first] = read_expression(reader, list->items[i]);
    return result;
}

static Rtx *read_unspec(DraftReader *reader, const Sexp *x, Op op, Mode mode) {
    Context *context = reader->builder->context;
    const Sexp *kids = sexp_expect(context, x, 1, SEXP_VECTOR, "a vector of operands");
    const Sexp *number = kids ? sexp_expect(context, x, 2, SEXP_INT, "a number") : NULL;
    if (!number)
        return invalid(reader, x);
    Rtx *result = read_kids(reader, x, op, mode, kids, 0);
    result->id = (uint32_t)number->value;
    return result;
}

/* The low part of a register operand is that operand in the narrower mode. */
static Rtx *read_low_part(DraftReader *reader, const Sexp *x, Mode mode) {
    Rtx *whole = read_expression(reader, x->items[1]);
    if (whole->op == OP_OPERAND && whole->mode == MODE_VOID) {
        whole->mode = mode;
        return whole;
    }
    return whole->mode == mode ? whole
                               : rtx_unary(reader->builder->arena, OP_TRUNCATE, mode, whole);
}

/* Manuals have their own names for these. */
static const char *usual_name(const char *name) {
    static const char *const names[][2] = {
        {"add", "plus"},        {"sub", "minus"},       {"mul", "mult"},
        {"or", "ior"},          {"shl", "ashift"},      {"sll", "ashift"},
        {"lshift", "ashift"},   {"shr", "lshiftrt"},    {"srl", "lshiftrt"},
        {"sra", "ashiftrt"},    {"sar", "ashiftrt"},    {"rem", "mod"},
        {"load", "mem"},        {"if", "if_then_else"}, {"sext", "sign_extend"},
        {"zext", "zero_extend"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(names[i][0], name) == 0)
            return names[i][1];
    return name;
}

static const char *operation_hint(const GrammarBuilder *builder, const char *wrong) {
    if (strncmp(wrong, "pre_", 4) == 0 || strncmp(wrong, "post_", 5) == 0)
        return "; a mode that steps its register is an instruction of its own, such as "
               "[(set rd (mem rs)) (set rs (plus rs 1))]";
    if (usual_name(wrong) != wrong)
        return arena_printf(builder->arena, "; did you mean '%s'?", usual_name(wrong));
    Spelling search = spelling_start(wrong);
    for (unsigned op = 0; op < OP_COUNT; op++)
        spelling_consider(&search, op_info[op].name);
    VEC_FOR_EACH (effect, &builder->effects)
        spelling_consider(&search, sexp_head((*effect)->items[1]));
    return spelling_hint(builder->arena, &search);
}

static bool is_place(Op op) {
    return op == OP_OPERAND || op == OP_REG || op == OP_MEM || op == OP_PC || op == OP_UNDEF ||
           op == OP_TRUNCATE || op == OP_LOW_HALF || op == OP_HIGH_HALF;
}

static Rtx *read_operation(DraftReader *reader, const Sexp *x, const char *name, Mode mode) {
    Context *context = reader->builder->context;
    Op op;
    if (!op_from_name(name, &op)) {
        diag_error(context, x->items[0]->loc, "unknown operation '%s'%s", name,
                   operation_hint(reader->builder, name));
        return invalid(reader, x);
    }
    if (op == OP_UNSPEC || op == OP_UNSPEC_VOLATILE)
        return read_unspec(reader, x, op, mode);
    int arity = op == OP_CALL || op == OP_TAIL_CALL ? 1 : op_info[op].arity;
    if (op == OP_RETURN)
        arity = x->count > 1; /* the stack that it releases */
    if (arity >= 0 && x->count != (uint32_t)arity + 1) {
        diag_error(context, x->loc, "'%s' takes %d operand%s", name, arity, arity == 1 ? "" : "s");
        return invalid(reader, x);
    }
    if (op == OP_TRUNCATE)
        return read_low_part(reader, x, mode);
    Rtx *result = read_kids(reader, x, op, mode, x, 1);
    if ((op == OP_SET || op == OP_CLOBBER) && !reader->pin_count && !is_place(result->kids[0]->op))
        diag_error(context, x->items[1]->loc, "only a register, memory or (pc) can be set");
    /* A text that serves two widths may extend a word to a word. */
    bool extends = op == OP_SIGN_EXTEND || op == OP_ZERO_EXTEND;
    return extends && mode != MODE_VOID && result->kids[0]->mode == mode ? result->kids[0] : result;
}

static bool is_number(const Sexp *x, uint32_t index) {
    return index < x->count && x->items[index]->kind == SEXP_INT;
}

static Rtx *read_list(DraftReader *reader, const Sexp *x) {
    Mode mode;
    const char *name = meaning_split_mode(reader->builder, x->loc, sexp_head(x), &mode);
    if (!strcmp(name, "match_operand") || !strcmp(name, "match_dup") ||
        !strcmp(name, "match_scratch"))
        return read_numbered_operand(reader, x);
    if (!strcmp(name, "reg"))
        return read_reg(reader, x, mode);
    if ((!strcmp(name, "const_int") && is_number(x, 1)) ||
        (!strcmp(name, "label_ref") && x->count == 2))
        return read_expression(reader, x->items[1]);
    if (!strcmp(name, "subreg") && is_number(x, 2) && x->items[2]->value == 0)
        return read_low_part(reader, x, mode);
    if (!*name) {
        diag_error(reader->builder->context, x->loc, "expected an operation");
        return invalid(reader, x);
    }
    return read_operation(reader, x, name, mode);
}

static Rtx *read_expression(DraftReader *reader, const Sexp *x) {
    Context *context = reader->builder->context;
    if (++reader->depth > MAX_MEANING_DEPTH)
        diag_fatal(context, x->loc, "an expression nests more than %d deep", MAX_MEANING_DEPTH);
    Rtx *result;
    if (x->kind == SEXP_INT) {
        result = leaf(reader, x, OP_CONST, MODE_VOID, 0);
        result->value = x->value;
    } else if (x->kind == SEXP_NAME) {
        result = read_name(reader, x);
    } else if (x->kind == SEXP_LIST) {
        result = read_list(reader, x);
    } else {
        diag_error(context, x->loc, "expected an expression");
        result = invalid(reader, x);
    }
    reader->depth--;
    return result;
}

static const Sexp *find_effect(const GrammarBuilder *builder, const Sexp *statement) {
    VEC_FOR_EACH (effect, &builder->effects)
        if (sexp_is(statement, sexp_head((*effect)->items[1])))
            return *effect;
    return NULL;
}

/* What `parameter:MODE` stands for. */
static Sexp *low_part_of(Arena *arena, Sexp *argument, const Sexp *use) {
    const char *head = arena_printf(arena, "truncate%s", strchr(use->text, ':'));
    Sexp *items[] = {sexp_atom(arena, SEXP_NAME, use->loc, head), argument};
    return sexp_group(arena, SEXP_LIST, use->loc, items, COUNT_OF(items));
}

static Sexp *substitute(Arena *arena, Sexp *x, const Sexp *parameters, const Sexp *call) {
    size_t length = strcspn(x->text, ":");
    for (uint32_t i = 1; x->kind == SEXP_NAME && i < parameters->count; i++) {
        const char *parameter = parameters->items[i]->text;
        if (strlen(parameter) == length && strncmp(parameter, x->text, length) == 0)
            return x->text[length] ? low_part_of(arena, call->items[i], x) : call->items[i];
    }
    if (x->count == 0)
        return x;
    Sexp *copy = arena_copy(arena, x, sizeof *x);
    copy->items = ARENA_ARRAY(arena, Sexp *, x->count);
    for (uint32_t i = 0; i < x->count; i++)
        copy->items[i] = substitute(arena, x->items[i], parameters, call);
    return copy;
}

static void read_statements(DraftReader *reader, const Sexp *x, RtxVec *statements) {
    GrammarBuilder *builder = reader->builder;
    if (++reader->depth > MAX_MEANING_DEPTH || statements->count >= UINT8_MAX)
        diag_fatal(builder->context, x->loc, "this effect is too large, or uses itself");
    const Sexp *effect = find_effect(builder, x);
    if (x->kind == SEXP_VECTOR) {
        for (uint32_t i = 0; i < x->count; i++)
            read_statements(reader, x->items[i], statements);
    } else if (sexp_is(x, "parallel") && x->count == 2) {
        read_statements(reader, x->items[1], statements);
    } else if (!effect) {
        VEC_PUSH(builder->arena, statements, read_expression(reader, x));
        if (op_is(VEC_LAST(statements)->op, OPF_PURE) && VEC_LAST(statements)->op != OP_UNSPEC)
            diag_error(builder->context, x->loc,
                       "nothing receives this value; write (set REGISTER ...) around it");
    } else if (effect->items[1]->count != x->count) {
        diag_error(builder->context, x->loc, "effect '%s' takes %u operands", sexp_head(x),
                   effect->items[1]->count - 1);
    } else {
        read_statements(reader, substitute(builder->arena, effect->items[2], effect->items[1], x),
                        statements);
    }
    reader->depth--;
}

Rtx *meaning_read(DraftReader *reader, const Sexp *statements) {
    RtxVec read = {0};
    read_statements(reader, statements, &read);
    Rtx *parallel = rtx_new(reader->builder->arena, OP_PARALLEL, MODE_VOID, read.count);
    for (uint32_t i = 0; i < read.count; i++)
        parallel->kids[i] = read.items[i];
    modes_infer(reader->builder, reader->draft, parallel, MODE_VOID);
    return idioms_reword(reader->builder, reader->draft, parallel);
}

Rtx *meaning_read_value(DraftReader *reader, const Sexp *expression, Mode mode) {
    Rtx *value = read_expression(reader, expression);
    modes_infer(reader->builder, reader->draft, value, mode);
    return idioms_reword(reader->builder, reader->draft, value);
}
