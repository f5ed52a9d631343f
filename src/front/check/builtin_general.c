/* builtin_general.c: built-ins for hints, questions to the compiler, memory and variable arguments.
 */
#include "front/check/builtins.h"
#include "front/parse/parser.h"

Expr *expand_operation(Front *f, const BuiltinCall *call) {
    return expr_operation(f, call->builtin->detail, call->result, call->args, call->count,
                          call->loc);
}

/* The memory lasts until the function returns, so the arrays in scope cannot be freed before. */
Expr *expand_allocation(Front *f, const BuiltinCall *call) {
    for (const Cleanup *cleanup = f->at.cleanups; cleanup; cleanup = cleanup->outer)
        if (cleanup->frees_array)
            ((Cleanup *)cleanup)->action = NULL;
    return expr_operation(f, OP_ALLOCA, call->result, call->args, 1, call->loc);
}

Expr *expand_frame_query(Front *f, const BuiltinCall *call) {
    if (check_integer_constant(f, call->args[0], "the level of a frame")->bits) {
        WARN(f, call->loc, "frame-address", "built-in '%s' gives null for a caller's frame",
             call->builtin->name);
        return expr_constant(f, call->result, 0, call->loc);
    }
    return expr_operation(f, call->builtin->detail, call->result, NULL, 0, call->loc);
}

Expr *expand_word_effect(Front *f, const BuiltinCall *call) {
    Type *word = type_integer(&f->types, mode_bits(f->types.layout->word_mode), false);
    call->args[0] = expr_convert(f, call->args[0], word);
    return expr_operation(f, call->builtin->detail, call->result, call->args, 1, call->loc);
}

/* What a description's built-in functions are macros for. The first argument points to the type of
 * the result, and the second is the number of the instruction's pattern. */
Expr *expand_instruction(Front *f, const BuiltinCall *call) {
    Type *carrier = call->args[0]->type;
    if (carrier->kind != TYPE_POINTER || type_is_aggregate(carrier->base))
        builtin_refuse_argument(f, call, 0);
    call->args[1] = check_integer_constant(f, call->args[1], "the number of an instruction");
    for (uint32_t i = 2; i < call->count; i++)
        if (i > MAX_FORM_OPERANDS || type_is_aggregate(call->args[i]->type))
            builtin_refuse_argument(f, call, i);
    return expr_operation(f, call->builtin->detail, carrier->base, call->args + 1, call->count - 1,
                          call->loc);
}

Expr *expand_context_size(Front *f, const BuiltinCall *call) {
    return expr_constant(f, call->result, abi_context_size(f->module->target), call->loc);
}

Expr *expand_first_argument(Front *f, const BuiltinCall *call) {
    return expr_then(f, builtin_effects(f, call, 1), call->args[0]);
}

Expr *expand_expect(Front *f, const BuiltinCall *call) {
    if (expr_is_constant(call->args[0]) || !expr_is_constant(call->args[1]))
        return expand_first_argument(f, call);
    return expr_node(f, EXPR_EXPECT, call->result, call->args[0], call->args[1]);
}

Expr *expand_nothing(Front *f, const BuiltinCall *call) {
    return expr_then(f, builtin_effects(f, call, 0), expr_int(f, 0, call->loc));
}

const Expr *builtin_pointed_string(const Expr *pointer, Bits *offset) {
    *offset = 0;
    for (;; pointer = pointer->left) {
        if (pointer->kind == EXPR_OFFSET && expr_is_constant(pointer->right))
            *offset += expr_integer(pointer->right);
        else if (pointer->kind != EXPR_CONVERT || pointer->left->type->kind != TYPE_POINTER)
            break;
    }
    return pointer->kind == EXPR_DECAY && pointer->left->kind == EXPR_STRING ? pointer->left : NULL;
}

const char *builtin_literal_text(const Front *f, const Expr *pointer) {
    Bits offset;
    const Expr *string = builtin_pointed_string(pointer, &offset);
    const DataLayout *layout = f->types.layout;
    if (!string || type_bits(string->type->base) != layout->unit_bits ||
        offset >= string->type->length)
        return NULL;
    const char *octets = spelled(f, string->octets);
    size_t width = layout->unit_bits / 8, length = string->type->length - 1;
    if (width == 1)
        return octets + offset;
    char *text = ARENA_ARRAY(f->at.trees, char, length + 1);
    for (size_t i = 0; i < length * width; i++) {
        if (i % width == (layout->is_big_endian ? width - 1 : 0))
            text[i / width] = octets[i];
        else if (octets[i])
            return NULL;
    }
    return text + offset;
}

/* Gives `fallback` if the optimizer cannot be asked. The subject must not seem to be evaluated. */
static Expr *ask_optimizer(Front *f, Op op, Expr *subject, Expr *fallback) {
    bool is_in_code = f->at.body && !f->at.in_static_initializer;
    if (!is_in_code || !f->module->options.level || subject->has_effects || !subject->type->mode)
        return fallback;
    Expr *question = expr_node(f, EXPR_QUESTION, fallback->type, subject, fallback);
    question->op = op;
    return question;
}

Expr *expand_constant_p(Front *f, const BuiltinCall *call) {
    Expr *subject = check_value(f, call->args[0]), *value = subject;
    while (value->kind == EXPR_CONVERT && value->left->kind == EXPR_DEREFERENCE)
        value = value->left;
    Bits offset;
    if (expr_is_constant(value) ||
        builtin_pointed_string(value->kind == EXPR_DEREFERENCE ? value->left : value, &offset))
        return expr_int(f, 1, call->loc);
    return ask_optimizer(f, OP_IS_CONSTANT, subject, expr_int(f, 0, call->loc));
}

Expr *expand_classify_type(Front *f, const BuiltinCall *call) {
    enum { VOID, INTEGER, POINTER = 5, REAL = 8, COMPLEX = 9, STRUCT = 12, UNION = 13, OTHER = -1 };
    const Type *type = check_value(f, call->args[0])->type;
    switch (type->kind) {
    case TYPE_VOID: return expr_int(f, VOID, call->loc);
    case TYPE_POINTER: return expr_int(f, POINTER, call->loc);
    case TYPE_COMPLEX: return expr_int(f, COMPLEX, call->loc);
    case TYPE_STRUCT: return expr_int(f, STRUCT, call->loc);
    case TYPE_UNION: return expr_int(f, UNION, call->loc);
    case TYPE_VECTOR: return expr_int(f, OTHER, call->loc);
    default: return expr_int(f, type_is_float(type) ? REAL : INTEGER, call->loc);
    }
}

/* The variable or, if `wants_member`, the member that a pointer plainly points to; or null. An
 * array at the end of a struct may stand for a longer one. */
static const Expr *bounded_object(const Expr *pointer, bool wants_member) {
    while (pointer->kind == EXPR_CONVERT && pointer->left->type->kind == TYPE_POINTER)
        pointer = pointer->left;
    if (pointer->kind != EXPR_ADDRESS && pointer->kind != EXPR_DECAY)
        return NULL;
    const Expr *object = pointer->left;
    if (!object->type->is_complete || object->type->size_variable || object->type->tag)
        return NULL;
    if (object->kind != EXPR_MEMBER)
        return object->kind <= EXPR_STRING ? object : NULL;
    const Type *record = object->left->type;
    bool is_last = object->member == &record->tag->members[record->tag->member_count - 1];
    return wants_member && record->kind == TYPE_STRUCT && !is_last ? object : NULL;
}

/* A pointer may lead to less than its type says. */
static bool is_in_variable(const Expr *object) {
    while (object->kind == EXPR_MEMBER)
        object = object->left;
    return object->kind <= EXPR_STRING;
}

Expr *expand_object_size(Front *f, const BuiltinCall *call) {
    enum { WANTS_MEMBER = 1, WANTS_LEAST = 2 };
    Bits kind = check_integer_constant(f, call->args[1], "the kind of object size")->bits;
    Expr *pointer = check_cast(f, call->args[0], f->types.void_pointer, call->loc);
    const Expr *object = bounded_object(pointer, kind & WANTS_MEMBER);
    if (object && (!(kind & WANTS_LEAST) || is_in_variable(object)))
        return expr_size_of(f, object->type, call->loc);
    if (kind & WANTS_LEAST)
        return expr_constant(f, call->result, 0, call->loc);
    return ask_optimizer(f, OP_OBJECT_SIZE, pointer,
                         expr_constant(f, call->result, ~(Bits)0, call->loc));
}

/* The check is left out where it cannot fail, or where the size of the object is unknown. */
Expr *expand_checked(Front *f, const BuiltinCall *call) {
    const char *name = call->builtin->name;
    Expr *setup = NULL, **args = call->args;
    uint32_t count = call->count - 1;
    for (uint32_t i = 0; i <= count; i++)
        args[i] = expr_save(f, args[i], &setup);
    Expr *room = args[count], *unknown = expr_constant(f, room->type, ~(Bits)0, call->loc);
    Expr *is_safe = check_binary(f, TOKEN_EQUAL, room, unknown, call->loc);
    if (call->builtin->detail) {
        Expr *fits = check_binary(f, TOKEN_LESS_EQUAL, args[count - 1], room, call->loc);
        Expr *is_known = ask_optimizer(f, OP_IS_CONSTANT, fits, expr_int(f, 0, call->loc));
        is_safe =
            check_binary(f, TOKEN_OR_OR, is_safe,
                         check_binary(f, TOKEN_AND_AND, is_known, fits, call->loc), call->loc);
    }
    Expr *checked = builtin_plain_call(f, call->builtin, args, count + 1, call->loc);
    const char *plain = arena_strndup(f->at.trees, name + 2, strlen(name) - strlen("___chk"));
    Expr *unchecked = builtin_call_named(f, plain, args, count, call->loc);
    return expr_then(f, setup, expr_choice(f, is_safe, unchecked, checked));
}

Expr *expand_place(Front *f, const BuiltinCall *call) {
    SourcePlace place = source_place(f->context, call->loc);
    if (call->builtin->detail == PLACE_LINE)
        return expr_int(f, place.line, call->loc);
    const char *function = f->at.body ? spelled(f, f->at.body->function->name) : "";
    const char *text = call->builtin->detail == PLACE_FILE ? place.path : function;
    return check_value(f, string_of_text(f, text, basic_type(f, TYPE_CHAR), call->loc));
}

Expr *expand_strlen(Front *f, const BuiltinCall *call) {
    Bits offset;
    const Expr *string = builtin_pointed_string(call->args[0], &offset);
    if (!string || string->type->base->size != 1 || offset >= string->type->length)
        return NULL;
    size_t width = f->types.layout->unit_bits / 8, length = 0;
    const char *text = name_text(&f->context->names, string->octets) + offset * width;
    while (offset + length + 1 < string->type->length &&
           memcmp(text + length * width, "\0\0\0", width))
        length++;
    return expr_constant(f, call->result, length, call->loc);
}

Expr *expand_strcmp(Front *f, const BuiltinCall *call) {
    const char *left = builtin_literal_text(f, call->args[0]);
    const char *right = left ? builtin_literal_text(f, call->args[1]) : NULL;
    if (!right)
        return NULL;
    int order = strcmp(left, right);
    return expr_int(f, (order > 0) - (order < 0), call->loc);
}

Expr *expand_memset(Front *f, const BuiltinCall *call) {
    Expr *unit = expr_convert(f, call->args[1], basic_type(f, TYPE_UNSIGNED_CHAR));
    return expr_operation(f, OP_SET_MEMORY, call->result,
                          (Expr *[]){call->args[0], unit, call->args[2]}, 3, call->loc);
}

static Type *va_list_type(Front *f, SourceLoc loc) {
    const Entity *name = name_info(f, name_of(&f->context->names, "__builtin_va_list"))->entity;
    if (!name)
        FAIL(f, loc, "this target has no variable arguments");
    return name->type;
}

Expr *builtin_va_list_address(Front *f, Expr *list) {
    Type *type = va_list_type(f, list->loc);
    Expr *address =
        type->kind == TYPE_ARRAY ? check_value(f, list) : check_address(f, list, list->loc);
    if (address->type->kind != TYPE_POINTER ||
        !type_compatible_unqualified(address->type->base,
                                     type->kind == TYPE_ARRAY ? type->base : type))
        FAIL(f, list->loc, "expected a va_list, not '%s'", described(f, list->type));
    return address;
}

Expr *expand_va_start(Front *f, const BuiltinCall *call) {
    if (!f->at.body || !f->at.body->function->type->is_variadic)
        FAIL(f, call->loc, "va_start is used in a function without variable arguments");
    f->at.body->uses_va_start = true;
    Expr *start =
        expr_node(f, EXPR_VA_START, call->result, builtin_va_list_address(f, call->args[0]), NULL);
    start->has_effects = true;
    return start;
}

Expr *expand_argument_pack(Front *f, const BuiltinCall *call) {
    if (!f->at.body || !f->at.body->function->type->is_variadic)
        FAIL(f, call->loc, "built-in '%s' is used in a function without variable arguments",
             call->builtin->name);
    f->at.body->passes_on_arguments = true;
    return expr_new(f, call->builtin->detail, call->result, call->loc);
}

Expr *expand_va_copy(Front *f, const BuiltinCall *call) {
    Type *type = va_list_type(f, call->loc);
    Expr *to = builtin_va_list_address(f, call->args[0]);
    Expr *from = builtin_va_list_address(f, call->args[1]);
    return expr_operation(f, OP_COPY_MEMORY, to->type,
                          (Expr *[]){to, from, expr_size_of(f, type, call->loc)}, 3, call->loc);
}

Expr *expand_shuffle(Front *f, const BuiltinCall *call) {
    if (call->count > 3)
        FAIL(f, call->loc, "too many arguments to built-in 'shuffle'");
    return vector_shuffle(f, check_value(f, call->args[0]),
                          call->count == 3 ? check_value(f, call->args[1]) : NULL,
                          check_value(f, call->args[call->count - 1]));
}

Expr *expand_shuffle_by_constants(Front *f, const BuiltinCall *call) {
    return vector_pick(f, check_value(f, call->args[0]), check_value(f, call->args[1]),
                       call->args + 2, call->count - 2);
}
