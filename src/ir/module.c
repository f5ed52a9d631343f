/* module.c: symbols and the images of their data. */
#include "ir/module.h"
#include "ir/ir.h"

Module *module_new(Context *context, const Target *target, CodeOptions options) {
    Module *module = ARENA_NEW(&context->arena, Module);
    *module = (Module){.context = context, .target = target, .options = options};
    VEC_PUSH(&context->arena, &module->symbols, ARENA_NEW(&context->arena, Symbol));
    return module;
}

/* All but the bodies lives in the context's arena. */
void module_free(Module *module) {
    VEC_FOR_EACH (symbol, &module->symbols)
        if ((*symbol)->func)
            func_free((*symbol)->func);
}

static SymbolId add_symbol(Module *module, Symbol value) {
    Arena *arena = &module->context->arena;
    Symbol *symbol = ARENA_RAW(arena, Symbol, 1);
    *symbol = value;
    VEC_PUSH(arena, &module->symbols, symbol);
    return module->symbols.count - 1;
}

SymbolId module_named_symbol(Module *module, Name name, SymbolKind kind) {
    SymbolId id = map_get(&module->symbol_of_name, name);
    if (!id) {
        id = add_symbol(module, (Symbol){.name = name, .kind = kind, .linkage = LINKAGE_EXTERNAL});
        map_put(&module->context->arena, &module->symbol_of_name, name, id);
    }
    return id;
}

SymbolId module_private_symbol(Module *module, SymbolKind kind) {
    return add_symbol(module,
                      (Symbol){.kind = kind, .linkage = LINKAGE_PRIVATE, .flags = SYMF_DEFINED});
}

static bool holds_constant(const Module *module, const Symbol *symbol, Mode mode, Bits value) {
    const DataLayout *layout = module_layout(module);
    return symbol->size == layout->mode_size[mode] && symbol->align >= layout->mode_align[mode] &&
           !(symbol->flags & SYMF_DEAD) && data_read(module, &symbol->data, 0, mode) == value;
}

SymbolId module_constant_symbol(Module *module, Mode mode, Bits value) {
    value &= bits_mask(mode);
    /* Constants whose hashes collide take the keys that follow. */
    uint64_t key = (uint64_t)value + ((uint64_t)(value >> 64) + mode) * 0xff51afd7ed558ccd;
    for (SymbolId id; (id = map_get(&module->symbol_of_constant, key)); key++) {
        Symbol *known = module_symbol(module, id);
        if (holds_constant(module, known, mode, value) && !(known->flags & SYMF_DEAD))
            return id;
    }

    SymbolId id = module_private_symbol(module, SYMBOL_DATA);
    Symbol *symbol = module_symbol(module, id);
    symbol->flags |= SYMF_READ_ONLY | SYMF_MERGEABLE;
    symbol->size = module_layout(module)->mode_size[mode];
    symbol->align = module_layout(module)->mode_align[mode];
    data_write(module, &symbol->data, 0, mode, value);
    map_put(&module->context->arena, &module->symbol_of_constant, key, id);
    return id;
}

static bool is_defined_here(const Symbol *symbol) {
    return (symbol->flags & SYMF_DEFINED || symbol->alias_of) && symbol->linkage != LINKAGE_INLINE;
}

/* Whether no other shared object can supply it, and its address cannot be null. */
static bool binds_locally(const Module *module, const Symbol *symbol) {
    if (symbol->linkage == LINKAGE_PRIVATE || symbol->linkage == LINKAGE_INTERNAL)
        return true;
    if (symbol->visibility != VISIBILITY_DEFAULT)
        return symbol->linkage != LINKAGE_WEAK || is_defined_here(symbol);
    return is_defined_here(symbol) && module->options.pic != PIC_LIBRARY;
}

static SymbolAccess thread_access(const Module *module, const Symbol *symbol) {
    if (!module->target->machine->triple) /* bare metal has no shared objects */
        return SYMBOL_THREAD_LOCAL;
    if (module->options.pic != PIC_LIBRARY)
        return binds_locally(module, symbol) ? SYMBOL_THREAD_LOCAL : SYMBOL_THREAD_EXTERNAL;
    bool is_static =
        module->options.has_static_thread_data || symbol->flags & SYMF_STATIC_THREAD_DATA;
    return is_static || !target_takes_symbols(module->target, SYMBOL_THREAD_DYNAMIC)
               ? SYMBOL_THREAD_EXTERNAL
               : SYMBOL_THREAD_DYNAMIC;
}

SymbolAccess module_symbol_access(const Module *module, SymbolId id) {
    const Symbol *symbol = module_symbol(module, id);
    PicLevel pic = module->options.pic;
    if (symbol->flags & SYMF_THREAD_LOCAL)
        return thread_access(module, symbol);
    if (binds_locally(module, symbol) || pic == PIC_NONE)
        return SYMBOL_LOCAL;
    bool may_be_copied = symbol->kind == SYMBOL_DATA && symbol->linkage != LINKAGE_WEAK;
    return pic == PIC_EXECUTABLE && may_be_copied ? SYMBOL_EXTERNAL_DATA : SYMBOL_EXTERNAL;
}

bool module_symbol_is_final(const Module *module, SymbolId id) {
    const Symbol *symbol = module_symbol(module, id);
    return is_defined_here(symbol) && binds_locally(module, symbol) &&
           symbol->linkage != LINKAGE_WEAK && symbol->linkage != LINKAGE_COMMON;
}

static void extend_image(Module *module, Data *data, uint64_t length) {
    if (length > data->capacity) {
        data->capacity = length > 2 * data->length ? length : 2 * data->length;
        uint8_t *octets = ARENA_RAW(&module->context->arena, uint8_t, data->capacity);
        data->octets = data->length ? memcpy(octets, data->octets, data->length) : octets;
    }
    memset(data->octets + data->length, 0, length - data->length);
    data->length = length;
}

void data_write(Module *module, Data *data, uint64_t offset, Mode mode, Bits value) {
    const DataLayout *layout = module_layout(module);
    uint64_t start = offset * (layout->unit_bits / 8);
    unsigned count = mode_bits(mode) / 8;
    if (start + count > data->length)
        extend_image(module, data, start + count);
    for (unsigned i = 0; i < count; i++, value >>= 8)
        data->octets[start + (layout->is_big_endian ? count - 1 - i : i)] = (uint8_t)value;
}

Bits data_read(const Module *module, const Data *data, uint64_t offset, Mode mode) {
    const DataLayout *layout = module_layout(module);
    uint64_t start = offset * (layout->unit_bits / 8);
    unsigned count = mode_bits(mode) / 8;
    Bits value = 0;
    for (unsigned i = 0; i < count; i++) {
        uint64_t at = start + (layout->is_big_endian ? i : count - 1 - i);
        value = value << 8 | (at < data->length ? data->octets[at] : 0);
    }
    return value;
}

SymbolId module_table_symbol(Module *module, Mode mode, uint32_t count) {
    SymbolId table = module_private_symbol(module, SYMBOL_DATA);
    Symbol *symbol = module_symbol(module, table);
    symbol->flags |= SYMF_DEFINED | SYMF_READ_ONLY;
    if (target_code_space(module->target))
        symbol->flags |= SYMF_IN_CODE_SPACE;
    symbol->align = module_layout(module)->mode_align[mode];
    symbol->size = (uint64_t)count * module_layout(module)->mode_size[mode];
    return table;
}
