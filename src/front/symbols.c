/* symbols.c: the module's symbols for entities, strings and labels.
 *
 * Headers declare thousands of things that a file never uses, so a symbol is made only when code or
 * data refers to it, or when the file must export it. */
#include "front/state.h"

Entity *entity_new(Front *f, EntityKind kind, Name name, Type *type, SourceLoc loc) {
    Entity *entity = ARENA_NEW(kind == ENTITY_LOCAL ? f->at.trees : &f->context->arena, Entity);
    entity->kind = kind;
    entity->name = name;
    entity->type = type;
    entity->loc = loc;
    return entity;
}

uint32_t entity_align(const Entity *entity) {
    return entity->align > entity->type->align ? entity->align : entity->type->align;
}

bool entity_is_inline_only(const Front *f, const Entity *entity) {
    if (!entity->is_external || !entity->is_inline)
        return false;
    if (entity->traits.is_gnu_inline || f->dialect->gnu89_inline)
        return !entity->has_bare_inline;
    return !entity->has_plain_declaration && !entity->has_extern_inline;
}

static Linkage linkage_of(const Front *f, const Entity *entity) {
    const SymbolTraits *traits = &entity->traits;
    if (traits->is_weak || traits->is_weak_reference)
        return LINKAGE_WEAK;
    if (!entity->is_external)
        return entity->name ? LINKAGE_INTERNAL : LINKAGE_PRIVATE;
    if (entity->is_defined && entity_is_inline_only(f, entity))
        return LINKAGE_INLINE;
    bool wants_common = traits->is_common || (f->dialect->uses_common && !traits->is_never_common);
    bool can_be_common = entity->is_tentative && !traits->section &&
                         !(traits->flags & (SYMF_THREAD_LOCAL | SYMF_IN_CODE_SPACE)) &&
                         !(entity->type->qualifiers & QUAL_CODE_SPACE);
    return wants_common && can_be_common ? LINKAGE_COMMON : LINKAGE_EXTERNAL;
}

static void describe_object(Symbol *symbol, const Entity *entity, uint32_t preferred_align) {
    if (entity->type->size > symbol->size)
        symbol->size = entity->type->size;
    if (entity_align(entity) > symbol->align)
        symbol->align = entity_align(entity);
    /* Objects in a named section may be meant to make up an array. */
    if (entity->is_defined && !symbol->section && symbol->size >= preferred_align &&
        symbol->align < preferred_align)
        symbol->align = preferred_align;
    unsigned qualifiers = entity->type->qualifiers;
    if (qualifiers & QUAL_CODE_SPACE)
        symbol->flags |= SYMF_IN_CODE_SPACE;
    if (qualifiers & (QUAL_CONST | QUAL_CODE_SPACE) && !(qualifiers & QUAL_VOLATILE))
        symbol->flags |= SYMF_READ_ONLY;
    if (entity->is_defined)
        symbol->flags |= SYMF_DEFINED;
}

static void describe_function(Symbol *symbol, const Entity *entity) {
    if (entity->align)
        symbol->align = entity->align;
    if (entity->is_inline)
        symbol->flags |= SYMF_INLINE_HINT;
    if (symbol->flags & SYMF_NO_INLINE)
        symbol->flags &= ~(SYMF_INLINE_HINT | SYMF_ALWAYS_INLINE);
}

/* A bare machine that cannot address a thread's own data has one thread. */
static bool has_threads(const Target *target) {
    return target->machine->triple || target_takes_symbols(target, SYMBOL_THREAD_LOCAL);
}

/* Several entities may share a symbol, through asm labels. One that only refers to it adds what it
 * knows, and takes nothing away. */
void entity_update_symbol(Front *f, Entity *entity) {
    if (!entity->symbol)
        return;
    Symbol *symbol = module_symbol(f->module, entity->symbol);
    const SymbolTraits *traits = &entity->traits;
    Linkage linkage = linkage_of(f, entity);
    if (linkage == LINKAGE_INLINE && !symbol->func)
        linkage = LINKAGE_EXTERNAL;
    if (entity->is_defined || (linkage != LINKAGE_EXTERNAL && !(symbol->flags & SYMF_DEFINED))) {
        symbol->linkage = linkage;
        symbol->loc = entity->loc;
        symbol->section = traits->section;
        symbol->priority = traits->priority;
    }
    if (traits->visibility && entity->is_external)
        symbol->visibility = traits->visibility;
    else if (!traits->has_visibility && entity->is_external && entity->is_defined &&
             !entity_is_inline_only(f, entity))
        symbol->visibility = f->dialect->visibility;
    symbol->flags |= traits->flags;
    if (symbol->flags & SYMF_THREAD_LOCAL && !has_threads(f->module->target))
        symbol->flags &= ~SYMF_THREAD_LOCAL;
    /* With an asm label it shares its symbol with a function that may be called. */
    if (entity->kind == ENTITY_FUNCTION && traits->complaint && !traits->assembly_name)
        map_put(&f->context->arena,
                traits->forbids_calls ? &f->module->forbidden_calls : &f->module->discouraged_calls,
                entity->symbol, traits->complaint);
    if (entity->kind == ENTITY_FUNCTION)
        describe_function(symbol, entity);
    else
        describe_object(symbol, entity, module_layout(f->module)->object_align);
}

SymbolId entity_symbol(Front *f, Entity *entity) {
    if (entity->waiting_body) {
        VEC_PUSH(NULL, &f->needed_bodies, entity->waiting_body);
        entity->waiting_body = NULL;
    }
    if (!entity->symbol) {
        SymbolKind kind = entity->kind == ENTITY_FUNCTION ? SYMBOL_FUNCTION : SYMBOL_DATA;
        Name name = entity->traits.assembly_name ? entity->traits.assembly_name : entity->name;
        entity->symbol = name ? module_named_symbol(f->module, name, kind)
                              : module_private_symbol(f->module, kind);
        entity_update_symbol(f, entity);
    }
    return entity->symbol;
}

Data string_data(const Front *f, const Expr *string) {
    return (Data){.octets = (uint8_t *)spelled(f, string->octets),
                  .length = name_length(&f->context->names, string->octets)};
}

SymbolId string_symbol(Front *f, const Expr *string) {
    uint64_t key =
        map_pair(string->octets, string->is_function_name ? 0 : string->type->base->size);
    SymbolId id = map_get(&f->string_symbols, key);
    if (id)
        return id;
    id = module_private_symbol(f->module, SYMBOL_DATA);
    map_put(&f->context->arena, &f->string_symbols, key, id);
    Symbol *symbol = module_symbol(f->module, id);
    symbol->flags = SYMF_DEFINED | SYMF_READ_ONLY | (string->is_function_name ? 0 : SYMF_MERGEABLE);
    symbol->loc = string->loc;
    symbol->size = string->type->size;
    symbol->align = string->type->align;
    symbol->data = string_data(f, string);
    return id;
}

SymbolId label_symbol(Front *f, Label *label) {
    if (!label->symbol) {
        label->symbol = module_private_symbol(f->module, SYMBOL_LABEL);
        module_symbol(f->module, label->symbol)->flags |= SYMF_DEFINED;
    }
    return label->symbol;
}

static void settle_alias(Front *f, Entity *entity) {
    Name name = entity->traits.alias;
    Entity *target = name_info(f, name)->linked;
    if (target)
        target->is_read = true;
    SymbolId target_id =
        target ? entity_symbol(f, target) : map_get(&f->module->symbol_of_name, name);
    bool is_defined = target
                          ? target->is_defined || target->traits.alias
                          : target_id && module_symbol(f->module, target_id)->flags & SYMF_DEFINED;
    if (!is_defined || target == entity) {
        diag_error(f->context, entity->loc, "'%s' is an alias of '%s', which is not defined",
                   spelled(f, entity->name), spelled(f, name));
        return;
    }
    entity->is_defined = true;
    Symbol *symbol = module_symbol(f->module, entity_symbol(f, entity));
    entity_update_symbol(f, entity);
    symbol->alias_of = target_id;
    symbol->flags |= SYMF_DEFINED;
}

static void settle_tentative(Front *f, Entity *entity) {
    Type *type = entity->type;
    if (type->kind == TYPE_ARRAY && !type->is_complete) {
        WARN(f, entity->loc, NULL, "array '%s' is assumed to have one element",
             spelled(f, entity->name));
        entity->type = type_array(&f->types, type->base, 1);
    } else if (!type->is_complete) {
        diag_error(f->context, entity->loc, "'%s' has incomplete type '%s'",
                   spelled(f, entity->name), described(f, type));
    }
    entity->is_defined = true;
}

static void settle_weak_pragmas(Front *f) {
    for (uint32_t i = 0; i < f->weak_names.count; i += 2) {
        Name name = f->weak_names.items[i], target = f->weak_names.items[i + 1];
        Entity *entity = name_info(f, name)->linked;
        const Entity *model = target ? name_info(f, target)->linked : NULL;
        if (!entity && model) {
            entity = entity_new(f, model->kind, name, model->type, model->loc);
            entity->is_external = true;
        }
        if (!entity)
            continue;
        entity->traits.is_weak = true;
        if (target)
            entity->traits.alias = target;
        VEC_PUSH(NULL, &f->definitions, entity);
    }
}

static bool must_be_emitted(const Front *f, const Entity *entity) {
    bool is_exported = entity->is_external && !entity_is_inline_only(f, entity);
    bool is_kept = entity->traits.flags & (SYMF_USED | SYMF_CONSTRUCTOR | SYMF_DESTRUCTOR);
    return entity->is_defined && (is_exported || is_kept);
}

void symbols_finish(Front *f) {
    settle_weak_pragmas(f);
    VEC_FOR_EACH (each, &f->definitions) {
        Entity *entity = *each;
        if (entity->is_tentative && !entity->is_defined)
            settle_tentative(f, entity);
        if (must_be_emitted(f, entity))
            entity_symbol(f, entity);
        entity_update_symbol(f, entity);
    }
    VEC_FOR_EACH (each, &f->definitions)
        if ((*each)->traits.alias)
            settle_alias(f, *each);
}
