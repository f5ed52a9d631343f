/* data.c: printing what is not code: the file's opening lines, data, and declarations. */
#include "back/print/printer.h"

enum { LONG_ZERO_RUN = 16 };

typedef struct {
    const char *name, *flags, *type;
    uint32_t entry_size; /* of a section whose equal entries the linker merges */
} Section;

static const Section read_only = {".rodata", "a", "progbits", 0};
static const Section in_code_space = {".progmem.data", "a", "progbits", 0};
static const Section relocated = {".data.rel.ro", "aw", "progbits", 0};
static const Section writable = {".data", "aw", "progbits", 0};
static const Section zeroed = {".bss", "aw", "nobits", 0};
static const Section thread_data = {".tdata", "awT", "progbits", 0};
static const Section thread_zeroed = {".tbss", "awT", "nobits", 0};
static const Section strings = {".rodata.str1.1", "aMS", "progbits", 1};
static const Section constants[] = {{".rodata.cst4", "aM", "progbits", 4},
                                    {".rodata.cst8", "aM", "progbits", 8},
                                    {".rodata.cst16", "aM", "progbits", 16}};

/* The first octet that is not zero, from `from` on; `end` if there is none before it. */
static uint64_t skip_zeros(const Data *data, uint64_t from, uint64_t end) {
    for (uint64_t i = from; i < end && i < data->length; i++)
        if (data->octets[i])
            return i;
    return end;
}

static bool is_all_zero(const Data *data) {
    return data->addresses.count == 0 && skip_zeros(data, 0, data->length) == data->length;
}

static bool needs_relocating(const Printer *p, const Data *data) {
    if (p->module->options.pic != PIC_NONE)
        VEC_FOR_EACH (address, &data->addresses)
            if (!address->base)
                return true;
    return false;
}

static bool is_plain_string(const Symbol *symbol) {
    const Data *data = &symbol->data;
    size_t length = data->length ? strnlen((const char *)data->octets, data->length) : 0;
    return symbol->align <= 1 && length + 1 == symbol->size;
}

static const Section *read_only_section(const Printer *p, const Symbol *symbol) {
    if (symbol->data.addresses.count > 0)
        return needs_relocating(p, &symbol->data) ? &relocated : &read_only;
    if (!(symbol->flags & SYMF_MERGEABLE) || symbol->name || unit_octets(p) != 1)
        return &read_only;
    if (is_plain_string(symbol))
        return &strings;
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        if (symbol->size == constants[i].entry_size && symbol->align == symbol->size)
            return &constants[i];
    return &read_only;
}

static const Section *usual_section(const Printer *p, const Symbol *symbol) {
    if (symbol->flags & SYMF_IN_CODE_SPACE)
        return &in_code_space;
    if (symbol->flags & SYMF_THREAD_LOCAL)
        return is_all_zero(&symbol->data) ? &thread_zeroed : &thread_data;
    if (symbol->flags & SYMF_READ_ONLY)
        return read_only_section(p, symbol);
    return is_all_zero(&symbol->data) ? &zeroed : &writable;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* ELF gives some names a type of their own. */
static const char *type_of_named_section(const char *name) {
    static const char *const types[][2] = {{".bss", "nobits"},
                                           {".sbss", "nobits"},
                                           {".tbss", "nobits"},
                                           {".noinit", "nobits"},
                                           {".note", "note"},
                                           {".init_array", "init_array"},
                                           {".fini_array", "fini_array"},
                                           {".preinit_array", "preinit_array"}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (starts_with(name, types[i][0]))
            return types[i][1];
    return "progbits";
}

/* `current` is the shared section in force, or null. */
static void enter_section(Printer *p, const Symbol *symbol, const Section **current) {
    const Names *names = &p->module->context->names;
    const Section *section = usual_section(p, symbol);
    bool has_own = symbol->section || (p->module->options.data_sections && symbol->name);
    if (symbol->section) {
        const char *name = name_text(names, symbol->section);
        print_section(p, name, NULL, section->flags, type_of_named_section(name), 0);
    } else if (has_own || section != *current) {
        print_section(p, section->name, has_own ? name_text(names, symbol->name) : NULL,
                      section->flags, section->type, section->entry_size);
    }
    *current = has_own ? NULL : section;
}

/* The units from `from` up to `end`, among which there is no address. */
static void print_contents(Printer *p, const Data *data, uint64_t from, uint64_t end) {
    uint32_t octets = unit_octets(p);
    while (from < end) {
        uint64_t next = skip_zeros(data, from * octets, end * octets) / octets;
        if (next == end || next - from >= LONG_ZERO_RUN) {
            p->write->zeros(p, next - from);
            from = next;
        } else {
            from = p->write->units(p, data, from, end);
        }
    }
}

static void print_object(Printer *p, SymbolId id, const Section **current) {
    const Symbol *symbol = module_symbol(p->module, id);
    enter_section(p, symbol, current);
    print_alignment(p, symbol->align, 0);
    if (symbol->name) {
        print_binding(p, id);
        p->write->type(p, id, STT_OBJECT);
        p->write->size(p, id);
    }
    p->write->label(p, id);
    uint64_t done = 0;
    VEC_FOR_EACH (address, &symbol->data.addresses) {
        print_contents(p, &symbol->data, done, address->offset);
        p->write->address(p, address);
        done = address->offset + module_layout(p->module)->mode_size[address->mode];
    }
    print_contents(p, &symbol->data, done, symbol->size);
}

static void print_declaration(Printer *p, SymbolId id, void (*write)(Printer *, SymbolId)) {
    print_binding(p, id);
    write(p, id);
}

/* `array` is "init_array" or "fini_array". The linker sorts them by the number in the name. */
static void print_array_entry(Printer *p, SymbolId id, const char *array) {
    const DataLayout *layout = module_layout(p->module);
    Arena *arena = &p->module->context->arena;
    uint32_t priority = module_symbol(p->module, id)->priority;
    print_section(p, arena_printf(arena, ".%s", array),
                  priority ? arena_printf(arena, "%05u", priority) : NULL, "aw", array, 0);
    print_alignment(p, layout->mode_align[layout->pointer_mode], 0);
    p->write->address(p, &(DataAddress){.symbol = id, .mode = layout->pointer_mode});
}

static void print_function_roles(Printer *p, SymbolId id, const Section **current) {
    uint32_t flags = module_symbol(p->module, id)->flags;
    if (flags & SYMF_CONSTRUCTOR)
        print_array_entry(p, id, "init_array");
    if (flags & SYMF_DESTRUCTOR)
        print_array_entry(p, id, "fini_array");
    if (flags & (SYMF_CONSTRUCTOR | SYMF_DESTRUCTOR))
        *current = NULL;
}

void print_module_start(CodeOutput output, const Module *module) {
    Printer p = printer_new(output, module);
    print_text(&p, p.syntax->header);
    if (module->debug && !p.syntax->has_unwind_tables)
        buffer_text(p.out, "\t.cfi_sections .debug_frame\n");
    VEC_FOR_EACH (text, &module->assembly) {
        print_text(&p, p.syntax->before_asm);
        buffer_printf(p.out, "\t%s\n", *text);
        print_text(&p, p.syntax->after_asm);
    }
    p.write->lines(&p, NO_LOC);
}

/* One section that the linker must keep refers to each, so their own sections can be any. */
static void print_retained(Printer *p) {
    Mode mode = module_layout(p->module)->pointer_mode;
    for (SymbolId id = 1; id < p->module->symbols.count; id++) {
        uint32_t flags = module_symbol(p->module, id)->flags;
        if (!(flags & SYMF_RETAINED) || !(flags & SYMF_DEFINED) ||
            flags & (SYMF_DEAD | SYMF_THREAD_LOCAL))
            continue;
        print_section(p, ".data.retained", NULL, "awR", "progbits", 0);
        print_alignment(p, module_layout(p->module)->mode_align[mode], 0);
        p->write->address(p, &(DataAddress){.symbol = id, .mode = mode});
    }
}

void print_module_end(CodeOutput output, const Module *module) {
    Printer p = printer_new(output, module);
    const Section *current = NULL;
    for (SymbolId id = 1; id < module->symbols.count; id++) {
        const Symbol *symbol = module_symbol(module, id);
        if (symbol->flags & SYMF_DEAD || symbol->kind == SYMBOL_LABEL)
            continue;
        if (symbol->alias_of)
            print_declaration(&p, id, p.write->alias);
        else if (!(symbol->flags & SYMF_DEFINED) || symbol->linkage == LINKAGE_INLINE)
            print_binding(&p, id);
        else if (symbol->kind == SYMBOL_FUNCTION)
            print_function_roles(&p, id, &current);
        else if (symbol->linkage == LINKAGE_COMMON)
            print_declaration(&p, id, p.write->common);
        else
            print_object(&p, id, &current);
    }
    print_retained(&p);
    if (module->target->machine->triple) /* the stack need not be executable */
        print_section(&p, ".note.GNU-stack", NULL, "", "progbits", 0);
}
