/* function.c: a function's entry, its exit and its computed gotos, around its statements. */
#include "front/debug/debug.h"
#include "front/lower/lower.h"

static const AbiPlan *own_plan(Lowering *l) {
    const EntityVec *params = &l->body->params;
    Type **types = ARENA_RAW(l->arena, Type *, params->count);
    for (uint32_t i = 0; i < params->count; i++)
        types[i] = params->items[i]->type;
    return lower_plan(l, l->body->function->type, types, params->count, true);
}

static void receive(Lowering *l, Entity *param, Value value) {
    Type *type = param->type;
    bool can_stay = !debug_shows_locals(l->f, l->body) || ir_op(l->fn, value) == OP_SLOT;
    if (!type_is_aggregate(type))
        place_store(l, lower_entity(l, param), value);
    else if (can_stay && type->align <= type->main->align &&
             type->align <= l->f->types.layout->max_align)
        param->address = value;
    else
        place_copy(l, lower_entity(l, param), (Place){.type = type, .address = value, .align = 1},
                   type->size);
}

static void enter(Lowering *l, const AbiPlan *plan) {
    const Body *body = l->body;
    Value *values = ARENA_RAW(l->arena, Value, body->params.count);
    l->entry = abi_enter(&l->b, l->arena, plan, body->uses_va_start, values);
    for (uint32_t i = 0; i < body->params.count; i++)
        receive(l, body->params.items[i], values[i]);
}

static void warn_of_missing_return(Lowering *l) {
    if (l->body->warnings >> WARN_RETURN_TYPE & 1 && cfg_search(l->fn, l->arena).number[l->b.block])
        WARN(l->f, l->b.loc, warning_flag(WARN_RETURN_TYPE),
             "control reaches the end of '%s', which should return a value",
             spelled(l->f, l->body->function->name));
}

/* Running off the end of main returns 0. */
static void leave(Lowering *l) {
    const Entity *function = l->body->function;
    const Type *result = function->type->base;
    bool is_main = result->kind == TYPE_INT && !strcmp(spelled(l->f, function->name), "main");
    l->b.loc = l->body->block->loc;
    if (l->b.block && !is_main && result->kind != TYPE_VOID)
        warn_of_missing_return(l);
    if (l->b.block)
        abi_return(&l->b, l->entry, is_main ? ir_int(l->fn, result->mode, 0) : 0);
}

/* Each label whose address is taken gets a block of its own that only the dispatch leads to. */
static void add_landing(Lowering *l, Label *label) {
    l->b.block = cfg_new_block(l->fn);
    ir_block(l->fn, l->b.block)->label = label->symbol;
    cfg_add_edge(l->fn, l->dispatch, l->b.block);
    lower_jump(l, &label->block);
}

static void finish_labels(Lowering *l) {
    for (Label *label = l->body->labels; label; label = label->next) {
        if (!label->symbol)
            continue;
        if (l->dispatch || l->body->has_labels_in_data)
            l->fn->flags |= FUNC_TAKES_LABELS;
        VEC_PUSH(&l->fn->arena, &l->fn->labels, label->symbol);
        if (l->dispatch && label->block)
            add_landing(l, label);
    }
    l->b.block = l->dispatch;
    if (!l->dispatch)
        return;
    Value target = vars_read(l->variables, l->dispatch_target, l->dispatch);
    bool can_land = ir_block(l->fn, l->dispatch)->succs.count;
    build_raw(&l->b, can_land ? OP_INDIRECT_JUMP : OP_UNREACHABLE, MODE_VOID, &target, can_land);
}

static void build_body(Lowering *l, SymbolId symbol) {
    const AbiPlan *plan = own_plan(l);
    l->fn = func_new(l->f->module, symbol, abi_signature(plan));
    l->fn->flags |= l->body->calls_returns_twice ? FUNC_CALLS_RETURNS_TWICE : 0;
    l->b = (Builder){.fn = l->fn, .block = ENTRY_BLOCK, .loc = l->body->function->loc};
    l->variables = vars_new(l->arena, l->fn);
    enter(l, plan);
    lower_note_main(l);
    lower_statement(l, l->body->block);
    leave(l);
    finish_labels(l);
    vars_finish(l->variables);
    unset_report_reads(l);
    if (l->f->debug)
        debug_describe_function(l->f, l->body, l->fn);
    func_compact(l->fn, l->arena);
}

static void lower_function(Front *f, Body *body) {
    Entity *function = body->function;
    Symbol *symbol = module_symbol(f->module, function->symbol);
    bool is_inline_only = entity_is_inline_only(f, function);
    bool is_inlined = f->module->options.level || symbol->flags & SYMF_ALWAYS_INLINE;
    if (is_inline_only && !is_inlined && body->can_wait) {
        function->waiting_body = body;
        return;
    }
    if (body->passes_on_arguments && !body->wrapper) {
        if (!is_inline_only)
            diag_error(f->context, function->loc,
                       "'%s' passes on its variable arguments, so it can only be inlined",
                       spelled(f, function->name));
        return;
    }
    if (symbol->func)
        func_free(symbol->func);
    Lowering lowering = {.f = f, .arena = &f->lowering_arena, .body = body};
    lowering.wraps = f->dialect->wraps || function->traits.wraps;
    lowering.trusts_alias_types =
        f->dialect->strict_aliasing && !function->traits.ignores_alias_types;
    f->context->function = spelled(f, function->name);
    build_body(&lowering, function->symbol);
    if (body->wrapper || function->wrapper_body)
        instance_forget_lowering(&lowering);
    f->context->function = NULL;
    arena_reset(&f->lowering_arena);
    /* Such a body calls the library's function of the same name, and is not recursive. */
    if (is_inline_only && lowering.calls_own_alias)
        func_free(lowering.fn);
    else
        symbol->flags |= SYMF_DEFINED;
    entity_update_symbol(f, function);
}

void lower_needed_bodies(Front *f) {
    while (f->needed_bodies.count) {
        Body *body = VEC_POP(&f->needed_bodies);
        if (!diag_has_true_errors(f->context))
            lower_function(f, body);
    }
}
