/* objects.c: the operators that find an object, take its address or change it. */
#include "front/check/check.h"
#include "front/warn/warn.h"

void expr_take_address(Expr *object) {
    if (object->kind == EXPR_ENTITY || object->kind == EXPR_INITIALIZED)
        object->entity->is_address_taken = true;
}

uint32_t expr_align(const Expr *expr) {
    if (expr->kind == EXPR_ENTITY)
        return entity_align(expr->entity);
    return expr->kind == EXPR_MEMBER ? expr->member->align : expr->type->align;
}

/* An object at a constant address has a constant one itself: the old way to write offsetof. */
static Expr *address_of(Front *f, ExprKind kind, Expr *object, Type *pointer) {
    uint64_t offset = 0;
    const Expr *whole = object;
    for (; whole->kind == EXPR_MEMBER && !whole->member->base_variable; whole = whole->left)
        offset += whole->member->offset;
    if (whole->kind == EXPR_DEREFERENCE && expr_is_constant(whole->left))
        return expr_constant(f, pointer, whole->left->bits + offset, object->loc);
    expr_take_address(object);
    return expr_node(f, kind, pointer, object, NULL);
}

Expr *check_address(Front *f, Expr *object, SourceLoc loc) {
    if (!expr_is_lvalue(object))
        FAIL(f, loc, "cannot take the address of something that is not an lvalue");
    if (expr_bit_field(object))
        FAIL(f, loc, "cannot take the address of bit-field '%s'", spelled(f, object->member->name));
    if (object->kind == EXPR_ENTITY && object->entity->is_register)
        FAIL(f, loc, "cannot take the address of register variable '%s'",
             spelled(f, object->entity->name));
    return address_of(f, EXPR_ADDRESS, object, type_pointer(&f->types, object->type));
}

Expr *check_decay(Front *f, Expr *array) {
    Type *element = type_add_qualifiers(&f->types, array->type->base, array->type->qualifiers);
    return address_of(f, EXPR_DECAY, array, type_pointer(&f->types, element));
}

Expr *check_dereference(Front *f, Expr *pointer, SourceLoc loc) {
    pointer = check_value(f, pointer);
    if (pointer->type->kind != TYPE_POINTER)
        FAIL(f, loc, "cannot dereference '%s', which is not a pointer",
             described(f, pointer->type));
    return expr_node(f, EXPR_DEREFERENCE, pointer->type->base, pointer, NULL);
}

Expr *check_member(Front *f, Expr *record, Name name, SourceLoc loc) {
    Type *type = record->type;
    if (type->kind == TYPE_POINTER && type_is_record(type->base))
        FAIL(f, loc, "'%s' is a pointer; did you mean '->'?", described(f, type));
    if (!type_is_record(type))
        FAIL(f, loc, "request for member '%s' in '%s', which is not a struct or union",
             spelled(f, name), described(f, type));
    if (!type->is_complete)
        FAIL(f, loc, "request for member '%s' in incomplete type '%s'", spelled(f, name),
             described(f, type));
    const Member *member = record_find(&f->types, type->tag, name);
    if (!member && name_info(f, name)->is_spoiled)
        front_abandon(f);
    if (!member)
        FAIL(f, f->previous_loc, "'%s' has no member named '%s'%s", described(f, type),
             spelled(f, name), suggest_member(f, type->tag, name));
    unsigned inherited = type->qualifiers & QUAL_INHERITED;
    Expr *expr = expr_node(f, EXPR_MEMBER, type_add_qualifiers(&f->types, member->type, inherited),
                           record, NULL);
    expr->member = member;
    return member->name ? expr : check_member(f, expr, name, loc);
}

Expr *check_index(Front *f, Expr *base, Expr *index, SourceLoc loc) {
    if (base->type->kind == TYPE_VECTOR)
        base = check_decay(f, base);
    base = check_value(f, base);
    index = check_value(f, index);
    if (base->type->kind != TYPE_POINTER && index->type->kind != TYPE_POINTER)
        FAIL(f, loc, "subscripted value of type '%s' is not an array, a pointer or a vector",
             described(f, base->type));
    if (!type_is_integer(base->type) && !type_is_integer(index->type))
        FAIL(f, loc, "array subscript is not an integer");
    return check_dereference(f, check_binary(f, TOKEN_PLUS, base, index, loc), loc);
}

void check_modifiable(Front *f, const Expr *object, SourceLoc loc) {
    const Type *type = object->type;
    if (object->kind == EXPR_ENTITY)
        object->entity->is_written = true;
    if (!expr_is_lvalue(object) || type->kind == TYPE_FUNCTION)
        FAIL(f, loc, "cannot assign to something that is not an lvalue");
    if (type->kind == TYPE_ARRAY || !type->is_complete)
        FAIL(f, loc, "cannot assign to an object of type '%s'", described(f, type));
    if (type->qualifiers & (QUAL_CONST | QUAL_CODE_SPACE) ||
        (type->tag && type->tag->has_const_member))
        FAIL(f, loc, "cannot assign to a read-only object of type '%s'", described(f, type));
}

/* A record of variable size is never a value, so it is copied from object to object. */
static Expr *copy_variable_record(Front *f, Expr *object, Expr *source, SourceLoc loc) {
    if (source->type->main != object->type->main)
        FAIL(f, loc, "incompatible types in assignment of '%s' from '%s'",
             described(f, object->type), described(f, source->type));
    Expr *args[] = {check_address(f, object, loc), check_address(f, source, loc),
                    expr_size_of(f, object->type, loc)};
    return check_dereference(f, expr_operation(f, OP_COPY_MEMORY, args[0]->type, args, 3, loc),
                             loc);
}

Expr *check_assignment(Front *f, Expr *object, Expr *value, SourceLoc loc) {
    check_modifiable(f, object, loc);
    if (object->type->size_variable)
        return copy_variable_record(f, object, value, loc);
    return expr_store(f, object, check_assignable(f, value, object->type, "assignment"));
}

Expr *check_modification(Front *f, ExprKind kind, TokenKind operator, Expr * object, Expr *operand,
                         SourceLoc loc) {
    check_modifiable(f, object, loc);
    Type *type = type_unqualified(&f->types, object->type);
    /* Nothing may come between reading the object and writing it. */
    Expr *setup = NULL;
    operand = check_value(f, operand);
    if (operand->has_effects && operand->type->kind != TYPE_VOID)
        operand = expr_save(f, operand, &setup);

    Expr *old = expr_new(f, EXPR_OLD_VALUE, type, loc);
    if (expr_bit_field(object))
        old = expr_convert(f, old, check_value(f, object)->type);
    Expr *result =
        check_assignable(f, check_binary(f, operator, old, operand, loc), type, "assignment");
    Expr *expr = expr_node(f, kind, type, object, result);
    expr->has_effects = true;
    return setup ? expr_then(f, setup, check_value(f, expr)) : expr;
}
