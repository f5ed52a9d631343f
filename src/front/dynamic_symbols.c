/* dynamic_symbols.c: the attributes `ifunc` and `symver`, which only the dynamic linker acts on.
 *
 * They become directives for the assembler. To the optimizer an indirect function is thus a
 * function of another file, about which it assumes nothing. */
#include "front/state.h"

#define ADD_DIRECTIVE(f, ...)                                                                      \
    VEC_PUSH(&(f)->context->arena, &(f)->module->assembly,                                         \
             arena_printf(&(f)->context->arena, __VA_ARGS__))

/* Nothing but the directive may refer to it. */
static const char *kept_name(Front *f, Entity *entity) {
    entity->is_read = true;
    entity->traits.flags |= entity->is_defined ? SYMF_USED : 0;
    return spelled(f, module_symbol(f->module, entity_symbol(f, entity))->name);
}

static void define_indirectly(Front *f, Entity *function, Name resolver_name) {
    Entity *resolver = name_info(f, resolver_name)->linked;
    if (!resolver || resolver->kind != ENTITY_FUNCTION || !resolver->is_defined ||
        function->kind != ENTITY_FUNCTION || function->is_defined) {
        diag_error(f->context, function->loc,
                   "'ifunc' needs a function with no body, and a resolver that has one");
        return;
    }
    const char *name = kept_name(f, function);
    if (function->is_external)
        ADD_DIRECTIVE(f, ".globl %s", name);
    if (function->is_external && !function->traits.has_visibility)
        function->traits.visibility = f->dialect->visibility;
    function->is_external = true;
    entity_update_symbol(f, function);
    module_symbol(f->module, function->symbol)->linkage = LINKAGE_EXTERNAL;
    ADD_DIRECTIVE(f, ".type %s, %%gnu_indirect_function", name);
    ADD_DIRECTIVE(f, ".set %s, %s", name, kept_name(f, resolver));
}

void dynamic_symbols_finish(Front *f) {
    VEC_FOR_EACH (symbol, &f->dynamic_symbols) {
        if (!f->module->target->machine->triple)
            diag_error(f->context, symbol->entity->loc,
                       "'ifunc' and 'symver' need a dynamic linker, which this target lacks");
        if (symbol->resolver)
            define_indirectly(f, symbol->entity, symbol->resolver);
        if (symbol->version)
            ADD_DIRECTIVE(f, ".symver %s, %s", kept_name(f, symbol->entity),
                          spelled(f, symbol->version));
    }
}
