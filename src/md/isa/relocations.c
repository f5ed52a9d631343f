/* relocations.c: define_relocation, define_elf_relocation, and the relocations that are derived. */
#include "md/isa/builder.h"

#include <ctype.h>

/* ELF32 has 8 bits for the number, and ABIs tend to leave the top of that range free. */
enum { FIRST_FREE_NUMBER = 192, LAST_NUMBER = 255 };

static const char *const data_kinds[] = {
    [ISA_RELOCATE_FIELDS] = "",           [ISA_RELOCATE_DATA] = "data",
    [ISA_RELOCATE_RELATIVE] = "relative", [ISA_RELOCATE_SET] = "set",
    [ISA_RELOCATE_ADD] = "add",           [ISA_RELOCATE_SUBTRACT] = "subtract",
    [ISA_RELOCATE_DISTANCE] = "distance", [ISA_RELOCATE_NOTHING] = "ignored"};

static Draft *draft_of_x(IsaBuilder *b, SourceLoc loc) {
    Draft *draft = draft_new(b->grammar, loc);
    formula_add_name(b, draft, "x", loc);
    return draft;
}

static const char *find_x(const char *syntax) {
    for (const char *at = syntax; *at; at++)
        if (*at == 'x' && (at == syntax || !isa_is_word_char(at[-1])) && !isa_is_word_char(at[1]))
            return at;
    return NULL;
}

static IsaSymbolUse read_use(IsaBuilder *b, const Sexp *directive) {
    static const char *const clauses[] = {
        "code_pointer", "paired", "thread_offset", "got", "thread_got", "thread_index", NULL};
    const char *const *uses = clauses + 1;
    sexp_check_clauses(b->context, directive, 4, clauses);
    for (unsigned i = 0; uses[i]; i++)
        if (sexp_find(directive, uses[i]))
            return (IsaSymbolUse)(ISA_SYMBOL_PAIRED + i);
    return ISA_SYMBOL_ADDRESS;
}

static const Sexp *read_filled_operands(IsaBuilder *b, Sexp *names) {
    if (names->kind != SEXP_VECTOR)
        names = sexp_group(b->arena, SEXP_VECTOR, names->loc, &names, 1);
    for (uint32_t i = 0; i < names->count; i++) {
        const OperandDecl *decl = operand_find(b->grammar, names->items[i]->text);
        if (!decl || decl->kind != TYPE_IMMEDIATE)
            diag_error(b->context, names->items[i]->loc, "expected the name of an immediate%s",
                       decl ? "" : meaning_name_hint(b->grammar, names->items[i]->text));
        else
            b->gen->isa_operands.items[operand_id_of(b, decl)].takes_functions = true;
    }
    return names;
}

static void read_code_pointer(IsaBuilder *b, const Sexp *formula) {
    Isa *isa = &b->gen->machine.isa;
    if (!sexp_is(formula, "lshiftrt") || formula->count != 3 ||
        strcmp(formula->items[1]->text, "x") != 0) {
        diag_error(b->context, formula->loc, "a pointer to code is (lshiftrt x BITS)");
        return;
    }
    isa->code_pointer = (uint16_t)b->gen->isa_functions.count;
    isa->code_pointer_shift = (uint8_t)gen_integer(b->gen, formula, 2, 1, 3);
}

static void read_function(IsaBuilder *b, const Sexp *directive) {
    Generator *gen = b->gen;
    const Sexp *syntax = sexp_expect(b->context, directive, 1, SEXP_STRING, "the syntax in quotes");
    if (!syntax || !sexp_item(b->context, directive, 3, "a formula"))
        return;
    const char *x = find_x(syntax->text);
    if (!x || !syntax->text[1]) {
        diag_error(b->context, syntax->loc, "expected a syntax around x, such as \"%%hi(x)\"");
        return;
    }
    IsaFunction function = {
        .before = gen_text(gen, arena_strndup(b->arena, syntax->text, (size_t)(x - syntax->text))),
        .after = gen_text(gen, x + 1),
        .formula = formula_read(b, draft_of_x(b, syntax->loc), directive->items[3],
                                gen->machine.layout.pointer_mode),
        .use = read_use(b, directive)};
    for (uint32_t i = function.formula; i < gen->patterns.count; i++)
        function.is_relative |= gen->patterns.items[i].op == OP_HERE;
    gen->machine.isa.uses_at_sign |= strchr(syntax->text, '@') != NULL;
    if (sexp_find(directive, "code_pointer"))
        read_code_pointer(b, directive->items[3]);
    b->function_operands[gen->isa_functions.count] = read_filled_operands(b, directive->items[2]);
    VEC_PUSH(b->arena, &gen->isa_functions, function);
}

void relocations_read_functions(IsaBuilder *b) {
    b->function_operands = ARENA_ARRAY(b->arena, const Sexp *, b->gen->directives.count + 1);
    VEC_PUSH(b->arena, &b->gen->isa_functions, (IsaFunction){0});
    VEC_FOR_EACH (directive, &b->gen->directives)
        if (sexp_is(*directive, "define_relocation") && !unsound_is_aside(b->grammar, *directive))
            read_function(b, *directive);
}

/* Makes the field the next of the last relocation. */
static void add_field(IsaBuilder *b, IsaField field) {
    Generator *gen = b->gen;
    IsaRelocation *relocation = &VEC_LAST(&gen->isa_relocations);
    field.relocation = (uint16_t)(gen->isa_relocations.count - 1);
    if (relocation->fields.count++ == 0) {
        relocation->fields.first = gen->isa_fields.count;
        relocation->use = gen->isa_functions.items[field.function].use;
    }
    for (unsigned i = 0; i < field.slice_count; i++) {
        unsigned end = field.offset + field.slices[i].offset +
                       field.slices[i].word_width / gen->machine.code_unit_bits;
        relocation->size = (uint8_t)(end > relocation->size ? end : relocation->size);
    }
    VEC_PUSH(b->arena, &gen->isa_fields, field);
}

static IsaValue any_symbol(void *user, const char *name, size_t length) {
    (void)name, (void)length;
    return isa_term_leaf(&((IsaBuilder *)user)->terms, TERM_SYMBOL, 0);
}

static bool bind_example(IsaBuilder *b, IsaRange candidates, IsaInst *inst) {
    IsaInst source = {.arg_count = 1, .args = {any_symbol(b, NULL, 0)}};
    IsaValue labels[ISA_MAX_LABELS] = {0};
    IsaScope scope = {&source, source.args, labels, &b->terms, any_symbol, b};
    const Target *target = isa_view(b);
    for (uint32_t i = candidates.first; i < candidates.first + candidates.count; i++)
        if (entry_at(b, target->isa_candidates[i].entry)->words.count &&
            isa_bind(target, &target->isa_candidates[i], &scope, inst) &&
            isa_fit(target, &b->terms, inst, 0).grade == FIT_GOOD)
            return true;
    for (uint32_t i = candidates.first; i < candidates.first + candidates.count; i++)
        if (entry_at(b, target->isa_candidates[i].entry)->words.count)
            return isa_bind(target, &target->isa_candidates[i], &scope, inst);
    return false;
}

/* Adds the fields that hold x. `start` is the line's offset from the relocation's place, which the
 * first field settles. */
static void add_example_fields(IsaBuilder *b, const IsaInst *inst, int *start) {
    const Target *target = isa_view(b);
    IsaLayout layout;
    IsaCode code;
    uint16_t ids[ISA_MAX_ARGS];
    isa_lay_out(target, inst, &layout);
    isa_encode(target, &layout, inst, (uint64_t[ISA_MAX_ARGS]){0}, &code);
    isa_arg_operands(target, inst, ids);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        if (target->isa_operands[ids[i]].kind != TYPE_IMMEDIATE || !inst->args[i].term)
            continue;
        const IsaTerm *term = &b->terms.terms.items[inst->args[i].term];
        IsaField field = {.function = (uint16_t)(term->kind == TERM_FUNCTION ? term->id : 0),
                          .operand = ids[i]};
        int place = (int)isa_field_shape(&layout, &code, i, &field);
        if (VEC_LAST(&b->gen->isa_relocations).fields.count == 0)
            *start = -place;
        field.offset = (uint8_t)(*start + place);
        add_field(b, field);
    }
    *start += (int)code.size;
}

static void read_example(IsaBuilder *b, const Sexp *example) {
    Generator *gen = b->gen;
    TemplateSource source = {.text = template_text(b, draft_of_x(b, example->loc), example),
                             .loc = example->loc,
                             .holes = {template_hole(b, 0, TYPE_IMMEDIATE, 0, MODE_VOID)},
                             .hole_count = 1,
                             .argument_count = 1};
    uint32_t template = template_build(b, &source);
    IsaRange lines = gen->isa_templates.items[template];
    int start = 0;
    bool is_real = true;
    for (uint32_t i = lines.first; is_real && i < lines.first + lines.count; i++) {
        IsaInst inst;
        is_real = bind_example(b, gen->isa_lines.items[i].candidates, &inst);
        if (is_real)
            add_example_fields(b, &inst, &start);
    }
    if (template && (!is_real || !VEC_LAST(&gen->isa_relocations).fields.count))
        diag_error(b->context, example->loc, "an example is real instructions that use x");
}

static void set_data_shape(IsaBuilder *b, IsaRelocationKind kind, unsigned bits) {
    IsaRelocation *relocation = &VEC_LAST(&b->gen->isa_relocations);
    unsigned unit = b->gen->machine.layout.unit_bits;
    relocation->kind = kind;
    relocation->bits = (uint8_t)bits;
    relocation->size = (uint8_t)((bits + unit - 1) / unit);
}

static uint16_t read_data_function(IsaBuilder *b, const Sexp *syntax) {
    for (uint32_t i = 1; i < b->gen->isa_functions.count; i++) {
        const IsaFunction *function = &b->gen->isa_functions.items[i];
        if (!strcmp(syntax->text, arena_printf(b->arena, "%sx%s", text_at(b, function->before),
                                               text_at(b, function->after))))
            return (uint16_t)i;
    }
    diag_error(b->context, syntax->loc, "expected the syntax of a define_relocation");
    return 0;
}

static void read_shape(IsaBuilder *b, const Sexp *shape) {
    if (shape->kind == SEXP_STRING) {
        read_example(b, shape);
        return;
    }
    for (unsigned kind = ISA_RELOCATE_DATA; kind < COUNT_OF(data_kinds); kind++) {
        if (!sexp_is(shape, data_kinds[kind]))
            continue;
        bool has_bits = kind != ISA_RELOCATE_NOTHING;
        set_data_shape(b, kind, has_bits ? (unsigned)gen_integer(b->gen, shape, 1, 1, 64) : 0);
        if (kind == ISA_RELOCATE_DATA && shape->count > 2)
            VEC_LAST(&b->gen->isa_relocations).function = read_data_function(b, shape->items[2]);
        return;
    }
    diag_error(b->context, shape->loc,
               "expected an example in quotes, (data BITS), (relative BITS), (set BITS), "
               "(add BITS), (subtract BITS), (distance BITS) or (ignored)");
}

static void read_numbered(IsaBuilder *b, const Sexp *directive) {
    if (!sexp_expect(b->context, directive, 1, SEXP_STRING, "the name in quotes") ||
        !sexp_item(b->context, directive, 3, "a shape"))
        return;
    uint16_t number = (uint16_t)gen_integer(b->gen, directive, 2, 0, LAST_NUMBER);
    const IsaRelocation *old = isa_find_relocation(isa_view(b), number);
    if (old && strcmp(text_at(b, old->name), directive->items[1]->text) != 0)
        diag_error(b->context, directive->items[2]->loc, "%s has this number already",
                   text_at(b, old->name));
    VEC_PUSH(
        b->arena, &b->gen->isa_relocations,
        (IsaRelocation){.name = gen_text(b->gen, directive->items[1]->text), .number = number});
    read_shape(b, directive->items[3]);
    sexp_check_clauses(b->context, directive, 4, (const char *[]){"relaxed", "padding", NULL});
    const Sexp *relaxed = sexp_find(directive, "relaxed");
    if (relaxed)
        VEC_LAST(&b->gen->isa_relocations).marker =
            (uint16_t)gen_integer(b->gen, relaxed, 1, 1, LAST_NUMBER);
    if (sexp_find(directive, "padding"))
        b->gen->machine.isa.padding_marker = number;
}

/* R_CPU_HI_UPPER: words in upper case, joined by underscores. */
static Text derived_name(IsaBuilder *b, const char *what) {
    char *name = arena_printf(b->arena, "R %s %s", text_at(b, b->gen->machine.name), what);
    char *end = name;
    for (const char *c = name; *c; c++)
        if (isalnum((unsigned char)*c) || end[-1] != '_')
            *end++ = (char)(isalnum((unsigned char)*c) ? toupper((unsigned char)*c) : '_');
    *end = '\0';
    return gen_text(b->gen, name);
}

static void add_derived(IsaBuilder *b, const char *what) {
    Text name = derived_name(b, what);
    VEC_FOR_EACH (other, &b->gen->isa_relocations)
        if (other->name == name)
            name = derived_name(b, arena_printf(b->arena, "%s %u", what, b->gen->isa_fields.count));
    VEC_PUSH(b->arena, &b->gen->isa_relocations,
             (IsaRelocation){.name = name, .number = ISA_UNNUMBERED});
}

static void derive_data(IsaBuilder *b, IsaRelocationKind kind, unsigned bits, uint16_t function) {
    if (isa_find_data_relocation(isa_view(b), kind, bits, function))
        return;
    add_derived(b, arena_printf(b->arena, "%s%u", function ? "code" : data_kinds[kind], bits));
    set_data_shape(b, kind, bits);
    VEC_LAST(&b->gen->isa_relocations).function = function;
}

static bool fills(const IsaBuilder *b, unsigned function, uint16_t operand) {
    const Sexp *names = b->function_operands[function];
    for (uint32_t i = 0; names && i < names->count; i++)
        if (strcmp(names->items[i]->text, b->operands[operand].decl->name) == 0)
            return true;
    return function == 0;
}

static void derive_field(IsaBuilder *b, IsaField field) {
    for (; field.function < b->gen->isa_functions.count; field.function++) {
        if (!fills(b, field.function, field.operand) || isa_find_field(isa_view(b), &field))
            continue;
        const IsaFunction *function = &b->gen->isa_functions.items[field.function];
        add_derived(b, arena_printf(b->arena, "%s%s %s", text_at(b, function->before),
                                    text_at(b, function->after),
                                    b->operands[field.operand].decl->name));
        add_field(b, field);
    }
}

static bool derive_fields(void *user, IsaInst *inst) {
    IsaBuilder *b = user;
    IsaLayout layout;
    IsaCode code;
    uint16_t ids[ISA_MAX_ARGS];
    isa_lay_out(&b->view, inst, &layout);
    isa_encode(&b->view, &layout, inst, (uint64_t[ISA_MAX_ARGS]){0}, &code);
    isa_arg_operands(&b->view, inst, ids);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        if (b->view.isa_operands[ids[i]].kind != TYPE_IMMEDIATE ||
            !b->view.isa_operands[ids[i]].width)
            continue;
        IsaField field = {.operand = ids[i]};
        isa_field_shape(&layout, &code, i, &field);
        derive_field(b, field);
    }
    return false;
}

static void number_derived(IsaBuilder *b, uint32_t declared_count) {
    const Target *target = isa_view(b);
    unsigned number = declared_count ? FIRST_FREE_NUMBER : 1;
    /* The system's linker knows only those that are declared. */
    for (uint32_t i = declared_count; !target->machine->triple && i < target->isa_relocations_count;
         i++) {
        while (isa_find_relocation(target, number))
            number++;
        if (number <= LAST_NUMBER)
            b->gen->isa_relocations.items[i].number = (uint16_t)number;
    }
    if (isa_find_relocation(target, 0))
        return;
    add_derived(b, "none");
    set_data_shape(b, ISA_RELOCATE_NOTHING, 0);
    VEC_LAST(&b->gen->isa_relocations).number = 0;
}

void relocations_build(IsaBuilder *b) {
    static const IsaRelocationKind needed[] = {ISA_RELOCATE_DATA, ISA_RELOCATE_RELATIVE,
                                               ISA_RELOCATE_ADD, ISA_RELOCATE_SUBTRACT};
    VEC_FOR_EACH (directive, &b->gen->directives)
        if (sexp_is(*directive, "define_elf_relocation"))
            read_numbered(b, *directive);
    uint32_t declared_count = b->gen->isa_relocations.count;
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        for (unsigned bits = b->gen->machine.layout.unit_bits; bits <= 64; bits *= 2)
            derive_data(b, needed[i], bits, 0);
    derive_data(b, ISA_RELOCATE_DATA, mode_bits(b->gen->machine.layout.pointer_mode),
                b->gen->machine.isa.code_pointer);
    for (uint32_t id = 1; id < b->entries.count; id++)
        if (entry_at(b, id)->words.count)
            isa_for_each_case(isa_view(b), &(IsaInst){.entry = (IsaId)id}, derive_fields, b);
    number_derived(b, declared_count);
}
