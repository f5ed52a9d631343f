/* front.c: the translation unit, from its first declaration to its last symbol. */
#include "front/check/builtins.h"
#include "front/debug/debug.h"
#include "front/lower/lower.h"
#include "front/parse/parser.h"

static void parse_file_asm(Front *f) {
    expect(f, TOKEN_LPAREN);
    VEC_PUSH(&f->context->arena, &f->module->assembly, spelled(f, parse_text(f)));
    expect(f, TOKEN_RPAREN);
    expect(f, TOKEN_SEMICOLON);
}

static void parse_external_declaration(Front *f, void *list) {
    while (accept(f, KW_EXTENSION))
        continue;
    if (at(f, KW_STATIC_ASSERT))
        parse_static_assertion(f);
    else if (accept(f, KW_ASM))
        parse_file_asm(f);
    else
        parse_declaration(f, list);
}

static void predefine_type(Front *f, const char *name, TypeKind kind) {
    if (basic_type(f, kind))
        declare_unlinked(f, ENTITY_TYPEDEF, name_of(&f->context->names, name), basic_type(f, kind),
                         NO_LOC);
}

static void release(Front *f) {
    VEC_FREE(&f->names);
    VEC_FREE(&f->hidden);
    VEC_FREE(&f->pack_stack);
    VEC_FREE(&f->visibility_stack);
    VEC_FREE(&f->diagnostic_stack);
    VEC_FREE(&f->weak_names);
    VEC_FREE(&f->definitions);
    VEC_FREE(&f->dynamic_symbols);
    VEC_FREE(&f->needed_bodies);
    arena_free(&f->declaration_arena);
    arena_free(&f->element_arena);
    arena_free(&f->lowering_arena);
}

void front_compile(Module *module, Preprocessor *pp, const Dialect *dialect) {
    Front front = {.context = module->context, .module = module, .dialect = dialect, .pp = pp};
    Front *f = &front;
    types_init(&f->types, f->context, module_layout(module), dialect);
    builtins_start(f);
    debug_start(f);
    predefine_type(f, "__int128_t", TYPE_INT128);
    predefine_type(f, "__uint128_t", TYPE_UNSIGNED_INT128);
    warnings_update(f);
    diag_set_explainer(f->context, pp_explain_macro, pp);
    parser_start(f);
    while (!at(f, TOKEN_END)) {
        f->at = (Position){.trees = &f->declaration_arena};
        parser_attempt(f, parse_external_declaration, &(StmtList){0});
        arena_reset(&f->declaration_arena);
    }
    dynamic_symbols_finish(f);
    symbols_finish(f);
    warn_of_unused_definitions(f);
    lower_needed_bodies(f);
    if (f->debug)
        debug_finish(f);
    diag_set_explainer(f->context, NULL, NULL);
    release(f);
}

bool front_has_builtin(const char *name) {
    return parser_is_builtin_keyword(name) || builtin_exists(name);
}
