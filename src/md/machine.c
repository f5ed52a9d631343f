/* machine.c: define_machine, which gives the data layout and what C sees before each file. */
#include "md/generator.h"

static const char *const scalar_names[SCALAR_COUNT + 1] = {
    "bool",      "char",    "short", "int",    "long",
    "long_long", "pointer", "float", "double", "long_double",
};

static unsigned larger(unsigned a, unsigned b) {
    return a > b ? a : b;
}

static unsigned smaller(unsigned a, unsigned b) {
    return a < b ? a : b;
}

/* The choice that a clause such as (endian big) makes, where the first is the default. */
static unsigned read_choice(Generator *gen, const Sexp *directive, const char *head,
                            const char *first, const char *second) {
    const Sexp *clause = sexp_find(directive, head);
    return clause ? gen_keyword(gen, clause, 1, (const char *[]){first, second, NULL}) : 0;
}

static void read_unit_and_word(Generator *gen, const Sexp *directive) {
    DataLayout *layout = &gen->machine.layout;
    const Sexp *unit = sexp_find(directive, "unit");
    layout->unit_bits = 8;
    if (unit)
        layout->unit_bits <<= gen_keyword(gen, unit, 1, (const char *[]){"8", "16", "32", NULL});
    const Sexp *word = sexp_find(directive, "word");
    layout->word_mode = word ? gen_mode_item(gen, word, 1) : MODE_I32;
    if (layout->word_mode < MODE_I8 || layout->word_mode > MODE_I64) {
        if (layout->word_mode != MODE_VOID)
            diag_error(gen->context, word->loc, "a word is an integer of 8 to 64 bits");
        layout->word_mode = MODE_I32;
    }
}

static void set_default_types(DataLayout *layout) {
    unsigned unit = layout->unit_bits, word = mode_bits(layout->word_mode);
    Mode *modes = layout->scalar_mode;
    modes[SCALAR_BOOL] = modes[SCALAR_CHAR] = mode_int(unit);
    modes[SCALAR_SHORT] = mode_int(larger(unit, 16));
    modes[SCALAR_INT] = mode_int(larger(16, smaller(word, 32)));
    modes[SCALAR_LONG] = mode_int(larger(32, word));
    modes[SCALAR_LONG_LONG] = MODE_I64;
    modes[SCALAR_POINTER] = mode_int(larger(16, word));
    modes[SCALAR_FLOAT] = MODE_F32;
    modes[SCALAR_DOUBLE] = MODE_F64;
}

/* (long 64) */
static void read_type(Generator *gen, const Sexp *type) {
    if (type->kind != SEXP_LIST) {
        diag_error(gen->context, type->loc, "expected (type bits)");
        return;
    }
    DataLayout *layout = &gen->machine.layout;
    Scalar scalar = SCALAR_SHORT + gen_keyword(gen, type, 0, scalar_names + SCALAR_SHORT);
    bool is_float = scalar >= SCALAR_FLOAT;
    unsigned bits = (unsigned)gen_integer(gen, type, 1, larger(layout->unit_bits, is_float * 16),
                                          is_float ? 128 : 64);
    Mode mode = is_float ? mode_float(bits) : mode_int(bits);
    if (mode == MODE_VOID)
        diag_error(gen->context, type->loc, "no %s mode has %u bits",
                   is_float ? "floating" : "integer", bits);
    else
        layout->scalar_mode[scalar] = mode;
}

static void check_ranks(Generator *gen, const Sexp *types) {
    const Mode *modes = gen->machine.layout.scalar_mode;
    for (Scalar scalar = SCALAR_INT; scalar < SCALAR_COUNT; scalar++) {
        bool has_lower_rank = scalar != SCALAR_POINTER && scalar != SCALAR_FLOAT;
        if (has_lower_rank && modes[scalar] < modes[scalar - 1])
            diag_error(gen->context, types->loc, "'%s' cannot be narrower than '%s'",
                       scalar_names[scalar], scalar_names[scalar - 1]);
    }
}

static void read_types(Generator *gen, const Sexp *directive) {
    DataLayout *layout = &gen->machine.layout;
    set_default_types(layout);
    const Sexp *types = sexp_find(directive, "types");
    for (uint32_t i = 1; types && i < types->count; i++)
        read_type(gen, types->items[i]);
    if (layout->scalar_mode[SCALAR_LONG_DOUBLE] == MODE_VOID)
        layout->scalar_mode[SCALAR_LONG_DOUBLE] = layout->scalar_mode[SCALAR_DOUBLE];
    if (types)
        check_ranks(gen, types);
    layout->pointer_mode = layout->scalar_mode[SCALAR_POINTER];

    const Sexp *extras = sexp_find(directive, "extra_types");
    for (uint32_t i = 1; extras && i < extras->count; i++) {
        if (gen_keyword(gen, extras, i, (const char *[]){"int128", "float128", NULL}) == 0)
            layout->has_int128 = true;
        else
            layout->has_float128 = true;
    }
}

static Scalar read_integer_type(Generator *gen, const Sexp *clause, uint32_t index) {
    static const char *const names[] = {"char", "short", "int", "long", "long_long", NULL};
    return SCALAR_CHAR + gen_keyword(gen, clause, index, names);
}

/* (size_t long) and (wchar_t unsigned short) */
static void read_typedefs(Generator *gen, const Sexp *directive) {
    DataLayout *layout = &gen->machine.layout;
    layout->size_type = SCALAR_INT;
    while (layout->scalar_mode[layout->size_type] < layout->pointer_mode &&
           layout->size_type < SCALAR_LONG_LONG)
        layout->size_type++;
    const Sexp *size = sexp_find(directive, "size_t");
    if (size)
        layout->size_type = (uint8_t)read_integer_type(gen, size, 1);

    const Sexp *wchar = sexp_find(directive, "wchar_t");
    layout->wchar_is_signed = !read_choice(gen, directive, "wchar_t", "signed", "unsigned");
    layout->wchar_type = (uint8_t)(wchar ? read_integer_type(gen, wchar, 2) : SCALAR_INT);
}

static uint8_t read_alignment(Generator *gen, const Sexp *clause) {
    uint8_t units = (uint8_t)gen_integer(gen, clause, 1, 1, 128);
    if (units & (units - 1))
        diag_error(gen->context, clause->loc, "an alignment is a power of two");
    return units;
}

static unsigned units_of(const DataLayout *layout, Mode mode) {
    return (mode_bits(mode) + layout->unit_bits - 1) / layout->unit_bits;
}

/* A mode is aligned to its size, up to max_align, and then padded to its alignment. */
static void read_alignments(Generator *gen, const Sexp *directive) {
    DataLayout *layout = &gen->machine.layout;
    const Sexp *max = sexp_find(directive, "max_align");
    layout->max_align = max ? read_alignment(gen, max) : units_of(layout, layout->word_mode);
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        unsigned natural = 1;
        while (natural < units_of(layout, mode))
            natural *= 2;
        layout->mode_align[mode] = (uint8_t)smaller(natural, layout->max_align);
    }
    const Sexp *object = sexp_find(directive, "object_align");
    layout->object_align = object ? read_alignment(gen, object) : 1;
    const Sexp *exceptions = sexp_find(directive, "align");
    for (uint32_t i = 1; exceptions && i < exceptions->count; i++) {
        const Sexp *pair = sexp_expect(gen->context, exceptions, i, SEXP_LIST, "(mode units)");
        if (pair)
            layout->mode_align[gen_mode_item(gen, pair, 0)] = read_alignment(gen, pair);
    }
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        unsigned align = layout->mode_align[mode];
        layout->mode_size[mode] = (uint8_t)((units_of(layout, mode) + align - 1) / align * align);
    }
}

/* (predefine "NAME" "NAME=value" ... (condition "C")) */
void gen_read_predefines(Generator *gen, const Sexp *clause, uint16_t usual_condition) {
    Context *context = gen->context;
    const Sexp *guard = sexp_find(clause, "condition");
    const Sexp *test = guard ? sexp_item(context, guard, 1, "a C condition") : NULL;
    uint16_t condition = test ? gen_condition(gen, test) : usual_condition;
    for (uint32_t i = 1; i < clause->count; i++) {
        if (clause->items[i] == guard || !sexp_expect(context, clause, i, SEXP_STRING, "a macro"))
            continue;
        const char *macro = clause->items[i]->text, *equals = strchrnul(macro, '=');
        const char *definition = arena_printf(&context->arena, "%.*s %s", (int)(equals - macro),
                                              macro, *equals ? equals + 1 : "1");
        VEC_PUSH(&context->arena, &gen->predefines,
                 (Predefine){gen_text(gen, definition), condition});
    }
}

static void add_to_prelude(Generator *gen, const Sexp *list) {
    if (!sexp_expect(gen->context, list, 1, SEXP_CODE, "C in braces"))
        return;
    const char *earlier = gen->strings.items + gen->machine.prelude, *block = list->items[1]->text;
    gen->machine.prelude = gen_text(gen, arena_printf(&gen->context->arena, "%s%.*s\n", earlier,
                                                      (int)strlen(block) - 2, block + 1));
}

static void read_environment(Generator *gen, const Sexp *directive) {
    Context *context = gen->context;
    const Sexp *triple = sexp_find(directive, "triple");
    if (triple && sexp_expect(context, triple, 1, SEXP_STRING, "a triple in quotes"))
        gen->machine.triple = gen_text(gen, triple->items[1]->text);
    const Sexp *prelude = sexp_find(directive, "prelude");
    if (prelude)
        add_to_prelude(gen, prelude);
    VEC_FOR_EACH (other, &gen->directives)
        if (sexp_is(*other, "define_prelude"))
            add_to_prelude(gen, *other);
    for (uint32_t i = 2; i < directive->count; i++) {
        const Sexp *clause = directive->items[i];
        if (sexp_is(clause, "predefine"))
            gen_read_predefines(gen, clause, 0);
        else if (*sexp_head(clause) && sexp_find(directive, sexp_head(clause)) != clause)
            diag_error(context, clause->loc, "'%s' is given twice", sexp_head(clause));
    }
}

void gen_read_machine(Generator *gen) {
    static const char *const clauses[] = {
        "unit",        "word",      "endian",       "types",
        "extra_types", "char",      "size_t",       "wchar_t",
        "align",       "max_align", "object_align", "misaligned",
        "triple",      "predefine", "prelude",      "division_by_zero",
        "bit_fields",  NULL,
    };
    const Sexp *directive = gen_find_directive(gen, "define_machine");
    Machine *machine = &gen->machine;
    const Sexp *name = sexp_expect(gen->context, directive, 1, SEXP_STRING, "a name in quotes");
    machine->name = name ? gen_text(gen, name->text) : 0;
    machine->stack_pointer = machine->frame_pointer = machine->link_register = NO_REG;
    sexp_check_clauses(gen->context, directive, 2, clauses);

    uint32_t errors = diag_error_count(gen->context);
    read_unit_and_word(gen, directive);
    gen->lacks_foundation = diag_error_count(gen->context) != errors;
    machine->layout.is_big_endian = read_choice(gen, directive, "endian", "little", "big");
    machine->layout.char_is_signed = !read_choice(gen, directive, "char", "signed", "unsigned");
    machine->layout.allows_misaligned = read_choice(gen, directive, "misaligned", "slow", "fast");
    machine->layout.packs_bit_fields =
        read_choice(gen, directive, "bit_fields", "aligned", "packed");
    machine->traps_division = read_choice(gen, directive, "division_by_zero", "quiet", "trap");
    read_types(gen, directive);
    read_typedefs(gen, directive);
    read_alignments(gen, directive);
    read_environment(gen, directive);
}
