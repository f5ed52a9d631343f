/* memory.c: define_memory, define_linker and define_elf.
 *
 *   (define_memory "NAME" (origin N) (size N) (unit BITS) (holds WHAT...) (misaligned trap|CYCLES)
 *     (address_space "QUALIFIER"))
 *   (define_linker (before_code "TEXT"...) (after_code "TEXT"...) (after_data "TEXT"...)
 *     (shorten_calls))
 *   (define_elf (machine N) (flags BITS "CONDITION")... (abi_flags MASK) (page_size N)
 *     (data_base N)) */
#include "md/generator.h"

/* In the order of the HOLDS_ bits. */
static const char *const contents[] = {"code", "constants", "data", "stack", "initial_data", NULL};

static const char *name_of_memory(const Generator *gen, const Memory *memory) {
    return gen->strings.items + memory->name;
}

static Memory *holder_of(Generator *gen, unsigned what) {
    VEC_FOR_EACH (memory, &gen->memories)
        if (memory->holds & what)
            return memory;
    return NULL;
}

static uint8_t read_contents(Generator *gen, const Sexp *clause) {
    unsigned holds = 0;
    for (uint32_t i = 1; clause && i < clause->count; i++) {
        uint32_t errors = diag_error_count(gen->context);
        unsigned what = 1u << gen_keyword(gen, clause, i, contents);
        const Memory *other = holder_of(gen, what);
        if (other && diag_error_count(gen->context) == errors)
            diag_error(gen->context, clause->items[i]->loc, "memory '%s' already holds the %s",
                       name_of_memory(gen, other), clause->items[i]->text);
        holds |= what;
    }
    return (uint8_t)holds;
}

static void read_range(Generator *gen, const Sexp *directive, Memory *memory) {
    const Sexp *origin = sexp_find(directive, "origin"), *size = sexp_find(directive, "size");
    if (!size) {
        diag_error(gen->context, directive->loc, "define_memory needs (size UNITS)");
        return;
    }
    memory->origin = origin ? (uint64_t)gen_integer(gen, origin, 1, 0, INT64_MAX) : 0;
    memory->size = (uint64_t)gen_integer(gen, size, 1, 1, INT64_MAX);
    unsigned bits = mode_bits(gen->machine.layout.pointer_mode);
    if (bits < 64 && memory->origin + memory->size > UINT64_C(1) << bits)
        diag_error(gen->context, size->loc, "a pointer of %u bits cannot reach the end of '%s'",
                   bits, name_of_memory(gen, memory));
}

static Text read_lines(Generator *gen, const Sexp *clause) {
    const char *text = "";
    for (uint32_t i = 1; clause && i < clause->count; i++)
        if (sexp_expect(gen->context, clause, i, SEXP_STRING, "text in quotes"))
            text = arena_printf(&gen->context->arena, "%s%s%s", text, i > 1 ? "\n    " : "",
                                clause->items[i]->text);
    return gen_text(gen, text);
}

static void read_memory(Generator *gen, const Sexp *directive) {
    static const char *const clauses[] = {"origin",     "size",          "unit", "holds",
                                          "misaligned", "address_space", NULL};
    const Sexp *name = sexp_expect(gen->context, directive, 1, SEXP_STRING, "a name in quotes");
    sexp_check_clauses(gen->context, directive, 2, clauses);
    Memory memory = {.name = name ? gen_text(gen, name->text) : 0,
                     .unit_bits = gen->machine.layout.unit_bits,
                     .holds = read_contents(gen, sexp_find(directive, "holds"))};
    VEC_FOR_EACH (other, &gen->memories)
        if (name && other->name == memory.name)
            diag_error(gen->context, name->loc, "there is already a memory '%s'", name->text);
    read_range(gen, directive, &memory);
    const Sexp *unit = sexp_find(directive, "unit");
    if (unit)
        memory.unit_bits = 8 << gen_keyword(gen, unit, 1, (const char *[]){"8", "16", "32", NULL});
    const Sexp *misaligned = sexp_find(directive, "misaligned");
    if (misaligned && misaligned->count > 1 && misaligned->items[1]->kind == SEXP_INT)
        memory.misaligned_cycles = (uint16_t)gen_integer(gen, misaligned, 1, 0, UINT16_MAX);
    else if (misaligned)
        memory.traps_misaligned = !gen_keyword(gen, misaligned, 1, (const char *[]){"trap", NULL});
    const Sexp *space = sexp_find(directive, "address_space");
    if (space && !(memory.holds & HOLDS_CODE))
        diag_error(gen->context, space->loc, "only the memory of code can have an address space");
    if (space && sexp_expect(gen->context, space, 1, SEXP_STRING, "a qualifier in quotes")) {
        memory.address_space = gen_text(gen, space->items[1]->text);
        gen_predefine(gen, arena_printf(&gen->context->arena, "__MDCC_CODE_SPACE__ %s",
                                        space->items[1]->text));
    }
    VEC_PUSH(&gen->context->arena, &gen->memories, memory);
}

static bool overlaps(const Memory *a, const Memory *b) {
    return a != b && a->origin < b->origin + b->size && b->origin < a->origin + a->size;
}

/* What no memory claims goes with the data. */
static void assign_the_rest(Generator *gen, SourceLoc loc) {
    if (gen->memories.count == 1)
        gen->memories.items[0].holds |= HOLDS_CODE | HOLDS_DATA;
    Memory *data = holder_of(gen, HOLDS_DATA);
    if (!data || !holder_of(gen, HOLDS_CODE))
        diag_error(gen->context, loc, "no memory holds the %s", data ? "code" : "data");
    for (unsigned i = 0; data && contents[i]; i++)
        if (!holder_of(gen, 1u << i))
            data->holds |= 1u << i;
}

/* Files have no room for data among code unless data's addresses are moved out of its way. */
static void separate_by_base(Generator *gen, Memory *code, SourceLoc loc) {
    code->is_separate = true;
    if (code->holds & ~(HOLDS_CODE | HOLDS_INITIAL_DATA) ||
        code->unit_bits != gen->machine.layout.unit_bits ||
        code->origin + code->size > gen->machine.elf.data_base)
        diag_error(gen->context, loc,
                   "with a data_base, '%s' lies below it, has the machine's unit, and holds only "
                   "code and initial_data",
                   name_of_memory(gen, code));
}

static void separate_code(Generator *gen, SourceLoc loc) {
    Memory *code = holder_of(gen, HOLDS_CODE);
    if (code && gen->machine.elf.data_base) {
        separate_by_base(gen, code, loc);
        return;
    }
    if (!code || code->holds != HOLDS_CODE)
        return;
    gen->machine.code_unit_bits = code->unit_bits;
    code->is_separate = code->unit_bits != gen->machine.layout.unit_bits;
    VEC_FOR_EACH (other, &gen->memories)
        code->is_separate |= overlaps(code, other);
}

static void check_shared_space(Generator *gen, const Memory *memory, SourceLoc loc) {
    if (memory->unit_bits != gen->machine.layout.unit_bits)
        diag_error(gen->context, loc, "only a memory that holds just code may have its own unit");
    for (const Memory *other = gen->memories.items; other < memory; other++)
        if (!other->is_separate && overlaps(memory, other))
            diag_error(gen->context, loc,
                       "'%s' overlaps '%s', which only a memory that holds just code may do",
                       name_of_memory(gen, memory), name_of_memory(gen, other));
}

static void read_elf(Generator *gen, const Sexp *directive) {
    static const char *const clauses[] = {"machine",   "flags",     "abi_flags",
                                          "page_size", "data_base", NULL};
    sexp_check_clauses(gen->context, directive, 1, clauses);
    gen->machine.elf.page_size = gen_alignment(gen, directive, "page_size", 4096);
    for (uint32_t i = 1; i < directive->count; i++) {
        const Sexp *clause = directive->items[i];
        if (sexp_is(clause, "machine"))
            gen->machine.elf.machine = (uint16_t)gen_integer(gen, clause, 1, 1, UINT16_MAX);
        else if (sexp_is(clause, "abi_flags"))
            gen->machine.elf.abi_flags = (uint32_t)gen_integer(gen, clause, 1, 0, UINT32_MAX);
        else if (sexp_is(clause, "data_base"))
            gen->machine.elf.data_base = (uint32_t)gen_integer(gen, clause, 1, 1, INT32_MAX);
        else if (sexp_is(clause, "flags"))
            VEC_PUSH(&gen->context->arena, &gen->elf_flags,
                     (ElfFlag){(uint32_t)gen_integer(gen, clause, 1, 0, UINT32_MAX),
                               clause->count > 2 ? gen_condition(gen, clause->items[2]) : 0});
    }
}

static void read_script_parts(Generator *gen, const Sexp *directive) {
    static const char *const clauses[] = {"before_code", "after_code", "after_data",
                                          "shorten_calls", NULL};
    sexp_check_clauses(gen->context, directive, 1, clauses);
    gen->machine.script = (ScriptParts){read_lines(gen, sexp_find(directive, "before_code")),
                                        read_lines(gen, sexp_find(directive, "after_code")),
                                        read_lines(gen, sexp_find(directive, "after_data"))};
}

void gen_read_memories(Generator *gen) {
    const Sexp *linker = gen_find_directive(gen, "define_linker");
    if (linker)
        read_script_parts(gen, linker);
    const Sexp *elf = gen_find_directive(gen, "define_elf");
    gen->machine.elf.page_size = 1;
    gen->machine.code_unit_bits = gen->machine.layout.unit_bits;
    if (elf)
        read_elf(gen, elf);
    uint32_t errors = diag_error_count(gen->context);
    IndexVec places = {0};
    VEC_FOR_EACH (directive, &gen->directives) {
        if (sexp_is(*directive, "define_memory")) {
            VEC_PUSH(&gen->context->arena, &places, (*directive)->loc);
            read_memory(gen, *directive);
        }
    }
    if (places.count == 0 || diag_error_count(gen->context) != errors)
        return;
    assign_the_rest(gen, places.items[0]);
    separate_code(gen, places.items[0]);
    for (uint32_t i = 0; i < places.count; i++)
        if (!gen->memories.items[i].is_separate)
            check_shared_space(gen, &gen->memories.items[i], places.items[i]);
}
