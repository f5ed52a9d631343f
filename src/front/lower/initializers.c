/* initializers.c: giving a local aggregate its first value.
 *
 * The object starts as a copy of constant data if most of it is constant, or else as zeros if its
 * items leave any gap. The other items are then stored one by one. */
#include "front/lower/lower.h"

typedef enum { START_BARE, START_ZEROED, START_FROM_IMAGE } Start;

static bool is_constant_item(const InitItem *item) {
    return item->value && !item->bit_field && expr_is_constant(item->value);
}

static Start choose_start(Place object, const Initializer *initializer) {
    enum { LEAST_COPIED_ITEMS = 12, SPARSEST_IMAGE = 4 };
    if (initializer->overlaps)
        return START_ZEROED;
    uint64_t covered = 0, constant_size = 0, constant_count = 0;
    VEC_FOR_EACH (item, &initializer->items) {
        covered += item->bit_field ? 0 : item->type->size;
        if (is_constant_item(item) && item->value->bits) {
            constant_size += item->type->size;
            constant_count++;
        }
    }
    if (constant_count >= LEAST_COPIED_ITEMS && constant_size * SPARSEST_IMAGE >= object.type->size)
        return START_FROM_IMAGE;
    return covered == object.type->size ? START_BARE : START_ZEROED;
}

static void copy_constants(Lowering *l, Place object, const Initializer *initializer) {
    Image image = {0};
    VEC_FOR_EACH (item, &initializer->items)
        if (is_constant_item(item))
            image_write(l->f, &image, item);
    SymbolId id = module_private_symbol(l->f->module, SYMBOL_DATA);
    Symbol *symbol = module_symbol(l->f->module, id);
    symbol->flags = SYMF_DEFINED | SYMF_READ_ONLY | SYMF_MERGEABLE;
    if (l->f->types.code_space)
        symbol->flags |= SYMF_IN_CODE_SPACE;
    symbol->size = object.type->size;
    symbol->align = object.align;
    symbol->data = image_finish(&image);
    Place source = {.type = object.type->main,
                    .address = ir_symbol(l->fn, id),
                    .align = object.align,
                    .is_in_code_space = symbol->flags & SYMF_IN_CODE_SPACE};
    place_copy(l, object, source, symbol->size);
}

static void store_string(Lowering *l, Place array, const Expr *string, bool is_zeroed) {
    uint64_t size = array.type->size,
             copied = string->type->size < size ? string->type->size : size;
    place_copy(l, array, lower_place(l, string), copied);
    if (!is_zeroed)
        place_clear(l, place_at(l, array, array.type, copied), size - copied);
}

static void store_item(Lowering *l, Place object, const InitItem *item, bool is_zeroed) {
    const Member *field = item->bit_field;
    Place place = field ? place_of_bit_field(l, object, item->offset - field->offset, field)
                        : place_at(l, object, item->type, item->offset);
    if (!item->value)
        place_clear(l, place, item->type->size);
    else if (item->value->kind == EXPR_STRING)
        store_string(l, place, item->value, is_zeroed);
    else
        lower_into(l, place, item->value);
}

static bool is_one_call(Place object, const Initializer *initializer) {
    const InitItem *item = initializer->items.items;
    return initializer->items.count == 1 && item->type == object.type && item->value &&
           item->value->kind == EXPR_CALL && !(object.type->qualifiers & QUAL_VOLATILE);
}

void lower_initializer(Lowering *l, Place object, const Initializer *initializer, bool is_private) {
    if (is_private && is_one_call(object, initializer)) {
        lower_call(l, initializer->items.items->value, object.address);
        return;
    }
    /* Items don't tell whether they lie in a union. */
    object.may_alias = true;
    Start start = choose_start(object, initializer);
    if (start == START_FROM_IMAGE)
        copy_constants(l, object, initializer);
    else if (start == START_ZEROED)
        place_clear(l, object, object.type->size);
    bool is_zeroed = start != START_BARE && !initializer->overlaps;
    VEC_FOR_EACH (item, &initializer->items) {
        bool is_there = is_zeroed && is_constant_item(item) &&
                        (start == START_FROM_IMAGE || !item->value->bits);
        if (!is_there)
            store_item(l, object, item, is_zeroed);
    }
}
