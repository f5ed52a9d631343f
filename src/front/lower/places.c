/* places.c: where objects are, and what is known of their alignment and aliasing. */
#include "front/lower/lower.h"

static Place in_memory(Type *type, Value address, uint32_t align) {
    return (Place){.type = type,
                   .address = address,
                   .align = align,
                   .may_alias = type->may_alias,
                   .is_in_code_space = type->qualifiers & QUAL_CODE_SPACE};
}

static Value new_slot(Lowering *l, const Type *type, uint32_t align) {
    Slot slot = {.kind = SLOT_LOCAL, .size = type->size, .align = align};
    if (l->f->module->options.stack_protection != PROTECT_NONE)
        slot.content = type_slot_content(type, l->f->dialect->least_guarded_text);
    return ir_slot(l->fn, ir_new_slot(l->fn, slot));
}

Place lower_temporary(Lowering *l, Type *type) {
    type = type_unqualified(&l->f->types, type);
    return in_memory(type, new_slot(l, type, type->align), type->align);
}

static bool can_be_variable(const Lowering *l, const Entity *local) {
    return local->type->mode && !local->is_address_taken && !l->body->calls_returns_twice &&
           !(local->type->qualifiers & (QUAL_VOLATILE | QUAL_ATOMIC));
}

Place lower_entity(Lowering *l, Entity *entity) {
    uint32_t align = entity_align(entity);
    if (entity->kind != ENTITY_LOCAL && entity->is_register)
        return (Place){.type = entity->type, .register_name = entity->traits.assembly_name};
    if (entity->kind != ENTITY_LOCAL) {
        SymbolId symbol = entity_symbol(l->f, entity);
        l->calls_own_alias |= symbol == l->fn->symbol && entity != l->body->function;
        return in_memory(entity->type, ir_symbol(l->fn, symbol), align);
    }
    if (!entity->variable && !entity->address) {
        if (l->body->wrapper || l->body->function->wrapper_body)
            VEC_PUSH(l->arena, &l->locals, entity);
        if (can_be_variable(l, entity))
            entity->variable = vars_declare(l->variables, entity->type->mode);
        else
            entity->address = new_slot(l, entity->type, align);
    }
    if (entity->variable)
        return (Place){.type = entity->type, .variable = entity->variable};
    unsigned qualifiers = l->body->keeps_locals_in_memory ? QUAL_VOLATILE : 0;
    return in_memory(type_add_qualifiers(&l->f->types, entity->type, qualifiers), entity->address,
                     align);
}

Place place_at(Lowering *l, Place whole, Type *type, uint64_t offset) {
    Value address = offset ? build_offset(&l->b, whole.address, offset) : whole.address;
    Place part = in_memory(type, address, align_at(whole.align, offset));
    part.reached_at = whole.reached_at;
    part.is_in_code_space |= whole.is_in_code_space;
    part.may_alias |= whole.may_alias || whole.type->kind == TYPE_UNION;
    return part;
}

Place place_of_bit_field(Lowering *l, Place whole, uint64_t record_offset, const Member *field) {
    Place place = place_at(l, whole, field->type, record_offset);
    place.bit_field = field;
    place.may_alias = true;
    return place;
}

Value place_aligned_address(Lowering *l, Place place) {
    if (place.align >= place.type->main->align && !(place.type->qualifiers & QUAL_VOLATILE) &&
        !place.is_in_code_space)
        return place.address;
    Place copy = lower_temporary(l, place.type->main);
    place_copy(l, copy, place, place.type->size);
    return copy.address;
}

static Place member_place(Lowering *l, const Expr *expr) {
    const Member *member = expr->member;
    Place record = lower_place(l, expr->left);
    if (member->base_variable) {
        Value base = place_load(l, lower_entity(l, member->base_variable));
        Mode mode = ir_mode(l->fn, record.address);
        Value args[] = {record.address, build_resize(&l->b, base, mode, false)};
        record.address = build_op(&l->b, OP_PLUS, mode, args, INST_IN_BOUNDS);
        record.align = align_at(record.align, member->align);
    }
    if (!member->is_bit_field)
        return place_at(l, record, expr->type, member->offset);
    Place place = place_of_bit_field(l, record, 0, member);
    place.type = expr->type;
    return place;
}

/* An element keeps what is known of its array, which may be packed or in a union. */
static Place element_place(Lowering *l, const Expr *pointer, Type *type) {
    if (pointer->kind == EXPR_DECAY)
        return place_at(l, lower_place(l, pointer->left), type, 0);
    Mode mode = pointer->type->mode;
    Place element = element_place(l, pointer->left, type);
    Value units = build_resize(&l->b, lower_value(l, pointer->right), mode, true);
    if (ir_op(l->fn, units) == OP_CONST)
        return place_at(l, element, type, ir_int_value(l->fn, units));
    element.address =
        build_op(&l->b, OP_PLUS, mode, (Value[]){element.address, units}, INST_IN_BOUNDS);
    element.align = align_at(element.align, type->size ? type->size : type->align);
    return element;
}

static Place pointed_place(Lowering *l, const Expr *pointer, Type *type, SourceLoc loc) {
    const Expr *start = pointer;
    while (start->kind == EXPR_OFFSET)
        start = start->left;
    if (start->kind == EXPR_DECAY)
        return element_place(l, pointer, type);
    Place place = in_memory(type, lower_value(l, pointer), type->align);
    place.reached_at = loc;
    return place;
}

static Place elements_place(Lowering *l, const Expr *expr) {
    Place place = lower_temporary(l, expr->type);
    Type *element = expr->type->base;
    for (uint32_t i = 0; i < expr->arg_count; i++)
        lower_into(l, place_at(l, place, element, i * element->size), expr->args[i]);
    return place;
}

static Place assigned_place(Lowering *l, const Expr *expr) {
    Place value = lower_place(l, expr->right), object = lower_place(l, expr->left);
    if (!(object.type->qualifiers & QUAL_ATOMIC)) {
        place_copy(l, object, value, object.type->size);
        return object.type->qualifiers & QUAL_VOLATILE ? value : object;
    }
    atomic_store_place(l, object, place_aligned_address(l, value));
    return value;
}

static Place modified_place(Lowering *l, const Expr *expr) {
    Place object = lower_place(l, expr->left);
    if (object.type->qualifiers & QUAL_ATOMIC)
        return in_memory(expr->type, atomic_modify(l, object, expr), expr->type->main->align);
    Place old = lower_temporary(l, expr->type);
    place_copy(l, old, object, old.type->size);
    l->old_value = old.address;
    Place new = lower_place(l, expr->right);
    place_copy(l, object, new, new.type->size);
    return expr->kind == EXPR_POSTFIX ? old : new;
}

static Place converted_place(Lowering *l, const Expr *expr) {
    Place place = lower_place(l, expr->left);
    if (place.type->qualifiers & QUAL_ATOMIC)
        return in_memory(expr->type, atomic_load_place(l, place), expr->type->align);
    return place;
}

static Place computed_place(Lowering *l, const Expr *expr) {
    Place place = lower_temporary(l, expr->type);
    if (expr->kind == EXPR_CALL)
        lower_call(l, expr, place.address);
    else if (expr->kind == EXPR_CHOICE)
        lower_choice(l, expr, &place);
    else
        lower_statement_expression(l, expr, &place);
    return place;
}

static Place initialized_place(Lowering *l, const Expr *expr) {
    Place place = lower_entity(l, expr->entity);
    lower_initializer(l, place, expr->initializer, !expr->entity->is_address_taken);
    return place;
}

Place lower_place(Lowering *l, const Expr *expr) {
    Type *type = expr->type;
    switch (expr->kind) {
    case EXPR_ENTITY: return lower_entity(l, expr->entity);
    case EXPR_STRING:
        return in_memory(type, ir_symbol(l->fn, string_symbol(l->f, expr)), type->align);
    case EXPR_DEREFERENCE: return pointed_place(l, expr->left, type, expr->loc);
    case EXPR_MEMBER: return member_place(l, expr);
    case EXPR_PART: return place_at(l, lower_place(l, expr->left), type, expr->offset);
    case EXPR_INITIALIZED: return initialized_place(l, expr);
    case EXPR_CONVERT: return converted_place(l, expr);
    case EXPR_COMMA: lower_effects(l, expr->left); return lower_place(l, expr->right);
    case EXPR_ASSIGN: return assigned_place(l, expr);
    case EXPR_MODIFY:
    case EXPR_POSTFIX: return modified_place(l, expr);
    case EXPR_OLD_VALUE: return in_memory(type, l->old_value, type->align);
    case EXPR_ELEMENTS: return elements_place(l, expr);
    case EXPR_VA_ARG: return lower_va_arg(l, expr);
    default: return computed_place(l, expr);
    }
}
