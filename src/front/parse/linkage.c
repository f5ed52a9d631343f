/* linkage.c: entering declarations in their scopes, and merging those of one object or function. */
#include "front/check/builtins.h"
#include "front/parse/parser.h"

static _Noreturn void refuse_redeclaration(Front *f, const char *problem, const Entity *previous,
                                           SourceLoc loc) {
    diag_error(f->context, loc, "%s '%s'", problem, spelled(f, previous->name));
    diag_note(f->context, previous->loc, "it was declared here");
    front_abandon(f);
}

static Entity *in_this_scope(Front *f, Name name) {
    const NameInfo *info = name_info(f, name);
    return info->entity_scope == f->at.scope ? info->entity : NULL;
}

static void warn_of_hiding(Front *f, const Entity *hidden, SourceLoc loc) {
    if (!hidden || hidden->kind == ENTITY_FUNCTION || pp_macro_at(f->pp, loc) ||
        source_place(f->context, hidden->loc).is_system)
        return;
    WARN_OF(f, WARN_SHADOW, loc, "'%s' hides another declaration", spelled(f, hidden->name));
    diag_note(f->context, hidden->loc, "it was declared here");
}

Entity *declare_unlinked(Front *f, EntityKind kind, Name name, Type *type, SourceLoc loc) {
    if (kind == ENTITY_LOCAL)
        check_in_data_space(f, type, "a local variable or a parameter", loc);
    Entity *previous = name ? in_this_scope(f, name) : NULL;
    if (previous && kind == ENTITY_TYPEDEF && previous->kind == kind) {
        if (!type_compatible(previous->type, type))
            refuse_redeclaration(f, "conflicting types for", previous, loc);
    } else if (previous) {
        refuse_redeclaration(f, "redeclaration of", previous, loc);
    }
    if (kind == ENTITY_LOCAL && name && warns(f, WARN_SHADOW) && !f->at.in_prototype)
        warn_of_hiding(f, name_info(f, name)->entity, loc);
    Entity *entity = entity_new(f, kind, name, type, loc);
    if (name)
        scope_bind_entity(f, name, entity);
    return entity;
}

void declare_traits(Front *f, Entity *entity, const Declarator *declarator) {
    const SymbolTraits *given = &declarator->attributes.traits;
    SymbolTraits *traits = &entity->traits;
    uint32_t object_flags = SYMF_USED | SYMF_RETAINED | SYMF_THREAD_LOCAL |
                            SYMF_STATIC_THREAD_DATA | SYMF_IN_CODE_SPACE;
    traits->flags |= given->flags & (entity->kind == ENTITY_FUNCTION ? ~(uint32_t)SYMF_THREAD_LOCAL
                                                                     : object_flags);
    traits->is_weak |= given->is_weak;
    traits->is_weak_reference |= given->is_weak_reference;
    traits->is_common |= given->is_common;
    traits->is_never_common |= given->is_never_common;
    traits->is_gnu_inline |= given->is_gnu_inline;
    warn_of_declaration(f, entity,
                        declarator->attributes.may_be_unused || given->flags & SYMF_USED);
    traits->is_deprecated |= given->is_deprecated;
    traits->wants_result_used |= given->wants_result_used;
    if (given->format_position)
        traits->format_position = given->format_position;
    traits->nonnull_parameters |= given->nonnull_parameters;
    traits->has_scan_format |= given->has_scan_format;
    traits->forbids_calls |= given->forbids_calls;
    if (given->complaint)
        traits->complaint = given->complaint;
    traits->wraps |= given->wraps;
    traits->ignores_alias_types |= given->ignores_alias_types;
    if (given->priority)
        traits->priority = given->priority;
    if (given->section)
        traits->section = given->section;
    if (given->alias)
        *(traits->is_weak_reference ? &traits->assembly_name : &traits->alias) = given->alias;
    if (given->has_visibility)
        traits->visibility = given->visibility;
    traits->has_visibility |= given->has_visibility;
    if (declarator->assembly_name)
        traits->assembly_name = declarator->assembly_name;
    if (declarator->attributes.align > entity->align)
        entity->align = declarator->attributes.align;
}

static Entity *new_linked(Front *f, Name name, Type *type, bool is_external, SourceLoc loc) {
    EntityKind kind = type->kind == TYPE_FUNCTION ? ENTITY_FUNCTION : ENTITY_STATIC;
    Entity *entity = entity_new(f, kind, name, type, loc);
    entity->is_external = is_external;
    entity->traits.has_visibility = f->visibility_stack.count;
    if (f->visibility_stack.count)
        entity->traits.visibility = VEC_LAST(&f->visibility_stack);
    return name_info(f, name)->linked = entity;
}

static void merge_type(Front *f, Entity *entity, Type *type, SourceLoc loc) {
    if ((entity->kind == ENTITY_FUNCTION) != (type->kind == TYPE_FUNCTION))
        refuse_redeclaration(f, "conflicting kinds of declaration for", entity, loc);
    /* A guessed type gives way, unless calls made with it would get a wrong result. */
    bool gives_way = entity->is_implicit && (entity->builtin || type->base->kind == TYPE_VOID);
    if (gives_way)
        entity->type = type;
    else if (type_compatible(entity->type, type))
        entity->type = type_composite(&f->types, entity->type, type);
    else if (entity->is_old_style && type_compatible(entity->type->base, type->base))
        entity->type = type;
    else
        refuse_redeclaration(f, "conflicting types for", entity, loc);
    entity->is_implicit = false;
}

static void merge_linkage(Front *f, Entity *entity, Keyword storage, SourceLoc loc) {
    if (storage == KW_STATIC && entity->is_external) {
        if (!entity_is_inline_only(f, entity))
            refuse_redeclaration(f, "static declaration follows an external one of", entity, loc);
        entity->is_external = entity->is_defined = entity->is_inline = false;
    }
    if (!storage && !entity->is_external && entity->kind == ENTITY_STATIC)
        refuse_redeclaration(f, "external declaration follows a static one of", entity, loc);
}

static void note_inline(Front *f, Entity *entity, const Specifiers *specifiers) {
    bool is_extern = specifiers->storage == KW_EXTERN;
    entity->is_inline |= specifiers->is_inline;
    entity->has_extern_inline |= specifiers->is_inline && is_extern;
    entity->has_bare_inline |= specifiers->is_inline && !is_extern;
    entity->has_plain_declaration |= !specifiers->is_inline && !f->at.scope;
}

Entity *declare_linked(Front *f, const Specifiers *specifiers, const Declarator *declarator) {
    Name name = declarator->name;
    Keyword storage = specifiers->is_constexpr ? KW_STATIC : specifiers->storage;
    Entity *entity = name_info(f, name)->linked, *previous = in_this_scope(f, name);
    if (previous && previous != entity)
        refuse_redeclaration(f, "conflicting kinds of declaration for", previous, declarator->loc);
    if (entity) {
        merge_type(f, entity, declarator->type, declarator->loc);
        merge_linkage(f, entity, storage, declarator->loc);
    } else {
        entity = new_linked(f, name, declarator->type, storage != KW_STATIC, declarator->loc);
    }
    if (!previous)
        scope_bind_entity(f, name, entity);
    if (entity->kind == ENTITY_FUNCTION) {
        note_inline(f, entity, specifiers);
        builtin_recognize(f, entity);
    }
    if (declarator->assembly_name && entity->symbol &&
        module_symbol(f->module, entity->symbol)->name != declarator->assembly_name)
        refuse_redeclaration(f, "asm label comes after a use of", entity, declarator->loc);
    bool had_alias = entity->traits.alias;
    declare_traits(f, entity, declarator);
    if (declarator->attributes.resolver || declarator->attributes.version)
        VEC_PUSH(NULL, &f->dynamic_symbols,
                 (DynamicSymbol){entity, declarator->attributes.resolver,
                                 declarator->attributes.version});
    if (entity->traits.alias && !had_alias)
        VEC_PUSH(NULL, &f->definitions, entity);
    entity_update_symbol(f, entity);
    return entity;
}

Entity *declare_implicitly(Front *f, Name name, SourceLoc loc) {
    Entity *entity = name_info(f, name)->linked;
    if (entity && entity->kind != ENTITY_FUNCTION)
        refuse_redeclaration(f, "conflicting kinds of declaration for", entity, loc);
    if (!entity) {
        if (f->dialect->standard >= STD_C99 && !name_info(f, name)->is_spoiled)
            WARN(f, loc, "implicit-function-declaration", "implicit declaration of function '%s'",
                 spelled(f, name));
        entity = new_linked(f, name, type_function(&f->types, basic_type(f, TYPE_INT)), true, loc);
        entity->is_implicit = true;
        builtin_recognize(f, entity);
    }
    return entity;
}
