/* symbols.c: the table of symbols, and the ways to define one. */
#include "bin/as/assembler.h"

static AsSymbolId add_symbol(Assembler *as, Name name) {
    VEC_PUSH(as->arena, &as->symbols, (AsSymbol){.name = name, .loc = as->loc});
    return as->symbols.count - 1;
}

static AsSymbolId *slot_of(Assembler *as, Name name) {
    while (as->symbol_of_name.count <= name)
        VEC_PUSH(as->arena, &as->symbol_of_name, 0);
    return &as->symbol_of_name.items[name];
}

AsSymbolId as_symbol(Assembler *as, Name name) {
    if (name == NO_NAME)
        return add_symbol(as, NO_NAME);
    AsSymbolId *slot = slot_of(as, name);
    return *slot ? *slot : (*slot = add_symbol(as, name));
}

void as_name_symbol(Assembler *as, AsSymbolId symbol, Name name) {
    *slot_of(as, name) = symbol;
}

const char *name_of_symbol(const Assembler *as, AsSymbolId id) {
    Name name = symbol_at(as, id)->name;
    return name ? name_text(&as->context->names, name) : "";
}

IsaValue as_value(Assembler *as, AsSymbolId id, int64_t addend) {
    AsSymbol *symbol = symbol_at(as, id);
    if (!symbol->term)
        symbol->term = isa_term_leaf(&as->terms, TERM_SYMBOL, id).term;
    return (IsaValue){addend, symbol->term};
}

IsaValue as_difference(Assembler *as, IsaValue left, IsaValue right) {
    return isa_term_binary(&as->terms, OP_MINUS, left, right);
}

IsaValue as_code_distance(Assembler *as, IsaValue left, IsaValue right) {
    IsaValue step = {1 << as->target->machine->isa.code_pointer_shift, 0};
    return isa_term_binary(&as->terms, OP_DIV, as_difference(as, left, right), step);
}

static bool begin_definition(Assembler *as, AsSymbolId id, SymbolState state) {
    AsSymbol *symbol = symbol_at(as, id);
    if (symbol->state != SYMBOL_IS_UNDEFINED) {
        as_error(as, as->loc, "'%s' is defined twice", name_of_symbol(as, id));
        if (!as->options.is_trial && symbol->loc)
            diag_note(as->context, symbol->loc, "first here");
        return false;
    }
    symbol->state = state;
    symbol->loc = as->loc;
    return true;
}

void as_label(Assembler *as, AsSymbolId symbol) {
    if (begin_definition(as, symbol, SYMBOL_IS_LABEL))
        symbol_at(as, symbol)->position = section_position(as);
}

IsaValue as_here(Assembler *as) {
    AsSymbolId id = add_symbol(as, NO_NAME);
    as_label(as, id);
    return as_value(as, id, 0);
}

/* What was written with an earlier value keeps it, so the name moves on to a new symbol. */
static AsSymbolId supersede(Assembler *as, AsSymbolId id) {
    AsSymbol successor = *symbol_at(as, id);
    successor.state = SYMBOL_IS_UNDEFINED;
    successor.term = 0;
    symbol_at(as, id)->is_superseded = true;
    symbol_at(as, id)->binding = STB_LOCAL;
    VEC_PUSH(as->arena, &as->symbols, successor);
    return as->symbol_of_name.items[successor.name] = as->symbols.count - 1;
}

void as_equate(Assembler *as, AsSymbolId id, IsaValue value) {
    AsSymbol *symbol = symbol_at(as, id);
    if (symbol->state == SYMBOL_IS_EQUATED && symbol->term)
        id = supersede(as, id);
    else if (symbol->state == SYMBOL_IS_EQUATED)
        symbol->state = SYMBOL_IS_UNDEFINED;
    if (begin_definition(as, id, SYMBOL_IS_EQUATED))
        symbol_at(as, id)->value = value;
}

void as_common(Assembler *as, AsSymbolId id, uint64_t size, uint64_t align) {
    AsSymbol *symbol = symbol_at(as, id);
    symbol->size = (IsaValue){(int64_t)size, 0};
    symbol->type = STT_OBJECT;
    if (symbol->is_declared_local) {
        SectionPair outer = as->section;
        as_section(as, (AsSection){.name = ".bss"});
        as_align(as, align, 0);
        as_label(as, id);
        as_zeros(as, size);
        as->section = outer;
    } else if (begin_definition(as, id, SYMBOL_IS_COMMON)) {
        symbol->binding = STB_GLOBAL;
        symbol->value = (IsaValue){(int64_t)align, 0};
    }
}

void as_set_binding(Assembler *as, AsSymbolId id, uint8_t binding) {
    AsSymbol *symbol = symbol_at(as, id);
    if (symbol->binding != STB_WEAK || binding != STB_GLOBAL)
        symbol->binding = binding;
    symbol->is_declared_local = binding == STB_LOCAL;
}

void as_set_visibility(Assembler *as, AsSymbolId symbol, uint8_t visibility) {
    symbol_at(as, symbol)->visibility = visibility;
}

void as_set_type(Assembler *as, AsSymbolId symbol, uint8_t type) {
    symbol_at(as, symbol)->type = type;
}

void as_set_size(Assembler *as, AsSymbolId symbol, IsaValue size) {
    symbol_at(as, symbol)->size = size;
}

/* The symbol that the next definition of the numbered label will have. */
static AsSymbolId next_numbered(Assembler *as, uint64_t number) {
    AsSymbolId id = map_get(&as->labels_after, number);
    if (!id || symbol_at(as, id)->state != SYMBOL_IS_UNDEFINED) {
        id = add_symbol(as, NO_NAME);
        map_put(as->arena, &as->labels_after, number, id);
    }
    return id;
}

void symbols_define_numbered(Assembler *as, uint64_t number) {
    AsSymbolId id = next_numbered(as, number);
    as_label(as, id);
    map_put(as->arena, &as->labels_before, number, id);
}

/* A label that is missing stays undefined, and is reported where it is used. */
static AsSymbolId numbered_label(Assembler *as, const char *name, size_t length) {
    uint64_t number = strtoull(name, NULL, 10);
    if (name[length - 1] == 'f')
        return next_numbered(as, number);
    AsSymbolId id = map_get(&as->labels_before, number);
    return id ? id : add_symbol(as, NO_NAME);
}

static IsaValue read_dot(Assembler *as) {
    if (!as->is_dot_ahead)
        return as_here(as);
    if (!as->next_dot)
        as->next_dot = add_symbol(as, NO_NAME);
    return as_value(as, as->next_dot, 0);
}

IsaValue symbols_read(void *assembler, const char *name, size_t length) {
    Assembler *as = assembler;
    as->names_read++;
    if (length == 1 && *name == '.')
        return read_dot(as);
    if (isa_is_digit(*name) && name[length] != '"')
        return as_value(as, numbered_label(as, name, length), 0);
    AsSymbolId id = as_symbol(as, name_intern(&as->context->names, name, length));
    AsSymbol *symbol = symbol_at(as, id);
    symbol->is_named_by_text = true;
    if (symbol->state == SYMBOL_IS_EQUATED && !symbol->value.term && symbol->binding != STB_WEAK)
        return symbol->value;
    return as_value(as, id, 0);
}

uint64_t position_address(const Assembler *as, Position position) {
    return as->pieces.items[position.piece].address + position.offset;
}

uint32_t section_of_label(const Assembler *as, AsSymbolId id) {
    return as->pieces.items[symbol_at(as, id)->position.piece].section;
}

bool symbol_is_replaceable(const Assembler *as, AsSymbolId id) {
    const AsSymbol *symbol = symbol_at(as, id);
    bool may_be_shared = as->target->machine->triple && symbol->visibility == STV_DEFAULT;
    return symbol->binding == STB_WEAK || (symbol->binding == STB_GLOBAL && may_be_shared);
}
