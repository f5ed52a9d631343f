/* builtins.c: finding built-in functions, and checking calls of them against their prototypes. */
#include "front/check/builtins.h"

static const char prefix[] = "__builtin_";

static const Builtin builtins[] = {
#define LIBRARY(name, prototype, flags) {name, prototype, NULL, 0, flags, true},
#define EXPANDED(name, prototype, expand, detail) {name, prototype, expand, detail, 0, true},
#define EXPANDED_PURE(name, prototype, expand) {name, prototype, expand, 0, SYMF_PURE, true},
#define INTRINSIC(name, prototype, expand, detail) {name, prototype, expand, detail, 0, false},
#include "front/check/builtins.def"
};

static bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

bool builtin_has_prefix(const char *name) {
    return starts_with(name, prefix) || starts_with(name, "__atomic_") ||
           starts_with(name, "__sync_");
}

static const Builtin *search(const char *name) {
    if (!builtin_has_prefix(name))
        return NULL;
    if (starts_with(name, prefix))
        name += strlen(prefix);
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (*name == *builtins[i].name && !strcmp(name, builtins[i].name))
            return &builtins[i];
    return NULL;
}

bool builtin_exists(const char *name) {
    return search(name);
}

static NameInfo *info_of(Front *f, const char *name) {
    return name_info(f, name_of(&f->context->names, name));
}

void builtins_start(Front *f) {
    const Dialect *dialect = f->dialect;
    if (dialect->no_builtins || dialect->is_freestanding)
        return;
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (builtins[i].is_library)
            info_of(f, builtins[i].name)->builtin = i + 1;
    for (const char *const *name = dialect->disabled_builtins; name && *name; name++)
        info_of(f, *name)->builtin = 0;
}

const Builtin *builtin_find(Front *f, Name name) {
    NameInfo *info = name_info(f, name);
    if (info->builtin)
        return builtin_has_prefix(spelled(f, name)) ? &builtins[info->builtin - 1] : NULL;
    const Builtin *builtin = search(spelled(f, name));
    info->builtin = builtin ? builtin - builtins + 1 : 0;
    return builtin;
}

static Type *pointer_to(Front *f, TypeKind kind, unsigned qualifiers) {
    return type_pointer(&f->types, type_add_qualifiers(&f->types, basic_type(f, kind), qualifiers));
}

static Type *va_list_parameter(Front *f) {
    const Entity *list = info_of(f, "__builtin_va_list")->entity;
    if (!list)
        return f->types.void_pointer;
    return list->type->kind == TYPE_ARRAY ? type_pointer(&f->types, list->type->base) : list->type;
}

/* Null for '?', and for a type that the target lacks. */
static Type *type_of_letter(Front *f, char letter) {
    static const char letters[] = "vbiIlLqQfdewxytu";
    static const TypeKind kinds[] = {
        TYPE_VOID,    TYPE_BOOL,          TYPE_INT,         TYPE_UNSIGNED,
        TYPE_LONG,    TYPE_UNSIGNED_LONG, TYPE_LONG_LONG,   TYPE_UNSIGNED_LONG_LONG,
        TYPE_FLOAT,   TYPE_DOUBLE,        TYPE_LONG_DOUBLE, TYPE_FLOAT32,
        TYPE_FLOAT64, TYPE_FLOAT128,      TYPE_FLOAT32X,    TYPE_FLOAT64X};
    switch (letter) {
    case '?': return NULL;
    case 'z': return f->types.size;
    case 'a': return va_list_parameter(f);
    case 'p': return f->types.void_pointer;
    case 'P': return pointer_to(f, TYPE_VOID, QUAL_CONST);
    case 's': return pointer_to(f, TYPE_CHAR, 0);
    case 'S': return pointer_to(f, TYPE_CHAR, QUAL_CONST);
    case 'F': return type_complex(&f->types, basic_type(f, TYPE_FLOAT));
    case 'D': return type_complex(&f->types, basic_type(f, TYPE_DOUBLE));
    case 'E': return type_complex(&f->types, basic_type(f, TYPE_LONG_DOUBLE));
    case '2':
    case '4':
    case '8': return type_integer(&f->types, 8 * (letter - '0'), true);
    case '6': return basic_type(f, TYPE_UNSIGNED_INT128);
    default: return basic_type(f, kinds[strchr(letters, letter) - letters]);
    }
}

static uint32_t parameter_count(const Builtin *builtin) {
    return strcspn(builtin->prototype, ".") - 1;
}

static bool is_variadic(const Builtin *builtin) {
    return strchr(builtin->prototype, '.');
}

static Type *prototype_of(Front *f, const Builtin *builtin, Type *result) {
    Type *type = type_function(&f->types, result ? result : type_of_letter(f, *builtin->prototype));
    type->has_prototype = true;
    type->is_variadic = is_variadic(builtin);
    type->length = parameter_count(builtin);
    type->params = ARENA_RAW(f->types.arena, Type *, type->length);
    for (uint64_t i = 0; i < type->length; i++)
        type->params[i] = type_of_letter(f, builtin->prototype[i + 1]);
    return type;
}

Entity *builtin_entity(Front *f, const Builtin *builtin, Name name) {
    if (!name_info(f, name)->linked) {
        Entity *function =
            entity_new(f, ENTITY_FUNCTION, name, prototype_of(f, builtin, NULL), NO_LOC);
        function->is_external = true;
        function->builtin = builtin - builtins + 1;
        function->traits.flags = builtin->flags;
        function->traits.assembly_name = name_of(&f->context->names, builtin->name);
        name_info(f, name)->linked = function;
    }
    return name_info(f, name)->linked;
}

const Builtin *builtin_of(const Entity *function) {
    return &builtins[function->builtin - 1];
}

static Expr *prefixed_function(Front *f, const char *name, SourceLoc loc) {
    Name prefixed = name_of(&f->context->names, arena_printf(f->at.trees, "%s%s", prefix, name));
    return check_value(f,
                       expr_entity(f, builtin_entity(f, builtin_find(f, prefixed), prefixed), loc));
}

Expr *builtin_call_named(Front *f, const char *name, Expr **args, uint32_t count, SourceLoc loc) {
    return check_call(f, prefixed_function(f, name, loc), args, count, loc);
}

Expr *builtin_plain_call(Front *f, const Builtin *builtin, Expr **args, uint32_t count,
                         SourceLoc loc) {
    return expr_call(f, prefixed_function(f, builtin->name, loc), args, count);
}

Expr *builtin_call_library(Front *f, const char *name, Expr **args, uint32_t count, SourceLoc loc) {
    const Entity *declared = info_of(f, name)->linked;
    bool is_own = declared && (!declared->builtin ||
                               (declared->is_defined && !entity_is_inline_only(f, declared)));
    return is_own ? NULL : builtin_call_named(f, name, args, count, loc);
}

static bool is_alike(const Type *a, const Type *b) {
    return a->mode == b->mode && a->size == b->size &&
           (a->kind == TYPE_POINTER) == (b->kind == TYPE_POINTER) && !type_is_record(a);
}

/* A program may declare a function of its own by a library function's name. */
static bool matches(Front *f, const Builtin *builtin, const Type *type) {
    if (!is_alike(type->base, type_of_letter(f, *builtin->prototype)))
        return false;
    if (type->has_prototype &&
        (type->length != parameter_count(builtin) || type->is_variadic != is_variadic(builtin)))
        return false;
    for (uint64_t i = 0; i < type->length; i++)
        if (!is_alike(type->params[i], type_of_letter(f, builtin->prototype[i + 1])))
            return false;
    return true;
}

static bool returns_twice(const char *name) {
    static const char *const names[] = {"setjmp", "sigsetjmp", "savectx", "vfork", "getcontext"};
    name += strspn(name, "_");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (*name == *names[i] && !strcmp(name, names[i]))
            return true;
    return false;
}

void builtin_recognize(Front *f, Entity *function) {
    uint16_t index = name_info(f, function->name)->builtin;
    if (function->is_external && returns_twice(spelled(f, function->name)))
        function->traits.flags |= SYMF_RETURNS_TWICE;
    if (!index || !builtins[index - 1].is_library)
        return;
    const Builtin *builtin = &builtins[index - 1];
    if (function->is_implicit)
        function->type = prototype_of(f, builtin, NULL);
    bool is_builtin = function->is_external && matches(f, builtin, function->type);
    function->builtin = is_builtin ? index : 0;
    if (is_builtin)
        function->traits.flags |= builtin->flags;
    if (is_builtin && !function->type->has_prototype && !function->is_defined)
        function->type = prototype_of(f, builtin, function->type->base);
}

static Expr *expand(Front *f, const Builtin *builtin, Expr **args, uint32_t count, SourceLoc loc) {
    BuiltinCall call = {builtin, args, count, type_of_letter(f, *builtin->prototype), loc};
    if (!call.result && *builtin->prototype != '?')
        FAIL(f, loc, "built-in '%s' is not supported on this target", builtin->name);
    for (uint32_t i = 0; i < parameter_count(builtin); i++) {
        Type *param = type_of_letter(f, builtin->prototype[i + 1]);
        args[i] = param ? check_assignable(f, args[i], param, "argument") : args[i];
    }
    Expr *result = builtin->expand(f, &call);
    return result && call.result ? expr_convert(f, result, call.result) : result;
}

Expr *builtin_call(Front *f, const Builtin *builtin, Expr **args, uint32_t count, SourceLoc loc) {
    uint32_t wanted = parameter_count(builtin);
    if (count < wanted || (count > wanted && !is_variadic(builtin)))
        FAIL(f, loc, "too %s arguments to built-in '%s'", count < wanted ? "few" : "many",
             builtin->name);
    Expr *result = expand(f, builtin, args, count, loc);
    if (!result)
        FAIL(f, loc, "built-in '%s' needs a constant argument", builtin->name);
    return result;
}

Expr *builtin_expand_library(Front *f, const Entity *function, Expr **args, uint32_t count,
                             SourceLoc loc) {
    const Builtin *builtin = builtin_of(function);
    if (!builtin->expand || count != parameter_count(builtin))
        return NULL;
    Expr *result = expand(f, builtin, args, count, loc);
    return result ? expr_convert(f, result, function->type->base) : NULL;
}

Expr *builtin_effects(Front *f, const BuiltinCall *call, uint32_t first) {
    Expr *effects = NULL;
    for (uint32_t i = first; i < call->count; i++)
        if (call->args[i]->has_effects)
            effects = expr_then(f, effects, call->args[i]);
    return effects;
}

void builtin_refuse_argument(Front *f, const BuiltinCall *call, uint32_t index) {
    FAIL(f, call->args[index]->loc, "argument %u of built-in '%s' cannot have type '%s'", index + 1,
         call->builtin->name, described(f, call->args[index]->type));
}
