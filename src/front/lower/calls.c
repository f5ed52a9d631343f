/* calls.c: calls, variable arguments, and the built-in operations that have effects. */
#include "front/lower/lower.h"

static bool fits_a_word(const Lowering *l, const AbiType *type) {
    return !type->is_aggregate && !mode_is_float(type->mode) &&
           type->mode <= l->f->types.layout->word_mode;
}

static const AbiPlan *named_plan(Lowering *l, const Type *function, const AbiType *result,
                                 const AbiType *params, uint32_t count) {
    Module *module = l->f->module;
    const NamedConvention *convention =
        &module->target->named_conventions[function->convention - 1];
    bool is_simple = !function->is_variadic && fits_a_word(l, result);
    for (uint32_t i = 0; i < count; i++)
        is_simple &= fits_a_word(l, &params[i]);
    if (!is_simple)
        diag_fatal(l->f->context, l->b.loc ? l->b.loc : l->body->function->loc,
                   "attribute '%s' is supported only for a fixed list of integers and pointers",
                   target_text(module->target, convention->attribute));
    return abi_named_plan(module, convention, result, params, count);
}

const AbiPlan *lower_plan(Lowering *l, Type *function, Type *const *args, uint32_t count,
                          bool is_definition) {
    bool is_fixed = function->has_prototype && count == function->length;
    if (is_fixed && function->cached.plan)
        return function->cached.plan;
    Types *types = &l->f->types;
    AbiType result = type_abi(types, function->base), *params = ARENA_RAW(l->arena, AbiType, count);
    for (uint32_t i = 0; i < count; i++)
        params[i] = type_abi(types, args[i]);
    uint32_t named_count = function->has_prototype ? function->length : ABI_NO_PROTOTYPE;
    bool is_variadic = function->has_prototype ? function->is_variadic : !is_definition;
    const AbiPlan *plan = function->convention ? named_plan(l, function, &result, params, count)
                                               : abi_plan(l->f->module, &result, params, count,
                                                          named_count, is_variadic);
    if (is_fixed)
        function->cached.plan = plan;
    return plan;
}

typedef struct {
    Value *values;
    Type **types;
    uint32_t count;
} Arguments;

static void add_argument(Lowering *l, Arguments *args, const Expr *arg) {
    args->values[args->count] = lower_operand(l, arg);
    args->types[args->count++] = arg->type;
}

static Arguments lower_arguments(Lowering *l, const Expr *call) {
    bool has_pack = call->args[call->arg_count - 1]->kind == EXPR_ARGUMENT_PACK;
    EntityVec pack = has_pack ? instance_extra_params(l) : (EntityVec){0};
    uint32_t most = call->arg_count + pack.count;
    Arguments args = {ARENA_RAW(l->arena, Value, most), ARENA_RAW(l->arena, Type *, most), 0};
    for (uint32_t i = 1; i < call->arg_count - has_pack; i++)
        add_argument(l, &args, call->args[i]);
    VEC_FOR_EACH (param, &pack)
        add_argument(l, &args,
                     &(Expr){.kind = EXPR_ENTITY, .type = (*param)->type, .entity = *param});
    return args;
}

Value lower_call(Lowering *l, const Expr *call, Value result) {
    Arguments args = lower_arguments(l, call);
    Entity *instance = instance_for_call(l, call_target(call), args.types, args.count);
    Value callee = instance ? lower_entity(l, instance).address : lower_value(l, call->args[0]);
    Type *type = instance ? instance->type : call->args[0]->type->base;
    const AbiPlan *plan = lower_plan(l, type, args.types, args.count, false);
    lower_note_unnamed_arguments(l, type, args.types, args.count);
    l->b.loc = call->loc;
    Value value = abi_call(&l->b, plan, callee, args.values, result);
    const Entity *target = call_target(call);
    if (target && target->traits.flags & SYMF_NO_RETURN)
        lower_dead_end(l);
    return call->type->mode ? value : 0;
}

Place lower_va_arg(Lowering *l, const Expr *expr) {
    AbiType abi = type_abi(&l->f->types, expr->type);
    Place argument = {.type = expr->type, .may_alias = true};
    argument.address = abi_va_arg(&l->b, lower_value(l, expr->left), &abi);
    /* Arguments are laid out in words, whatever their types would like. */
    const DataLayout *layout = l->f->types.layout;
    argument.align = align_at(abi.align, layout->mode_align[layout->word_mode]);
    return argument;
}

static Value lower_block_operation(Lowering *l, Op op, Value *args) {
    args[2] = build_resize(&l->b, args[2], l->f->types.layout->pointer_mode, false);
    Value inst = build_raw(&l->b, op, MODE_VOID, args, 3);
    ir_inst(l->fn, inst)->access = (Access){.align = 1};
    return args[0];
}

/* The first argument is its number. */
static Value lower_unspec(Lowering *l, const Expr *expr) {
    Value args[MAX_FORM_OPERANDS];
    for (uint32_t i = 1; i < expr->arg_count; i++)
        args[i - 1] = lower_value(l, expr->args[i]);
    Value value = build_raw(&l->b, expr->op, expr->type->mode, args, expr->arg_count - 1);
    ir_inst(l->fn, value)->index = (uint32_t)expr->args[0]->bits;
    return expr->type->mode ? value : 0;
}

Value lower_operation(Lowering *l, const Expr *expr) {
    Op op = expr->op;
    if (op == OP_UNSPEC || op == OP_UNSPEC_VOLATILE)
        return lower_unspec(l, expr);
    Value args[3] = {0};
    for (uint32_t i = 0; i < expr->arg_count; i++)
        args[i] = lower_value(l, expr->args[i]);
    switch (op) {
    case OP_COPY_MEMORY:
    case OP_MOVE_MEMORY:
    case OP_SET_MEMORY: return lower_block_operation(l, op, args);
    case OP_TRAP:
        build_raw(&l->b, op, MODE_VOID, NULL, 0);
        lower_dead_end(l);
        return 0;
    case OP_SET: abi_set_stack_pointer(&l->b, args[0]); return 0;
    case OP_READ_REGISTER: abi_save_context(&l->b, args[0]); return 0;
    case OP_WRITE_REGISTER: abi_restore_context(&l->b, args[0]); return 0;
    case OP_UNREACHABLE: lower_dead_end(l); return 0;
    case OP_ATOMIC_STORE: build_raw(&l->b, op, ir_mode(l->fn, args[1]), args, 2); return 0;
    case OP_ALLOCA:
        args[0] = build_resize(&l->b, args[0], expr->type->mode, false);
        l->fn->flags |= FUNC_HAS_ALLOCA;
        break;
    case OP_FRAME_ADDRESS:
    case OP_RETURN_ADDRESS: l->fn->flags |= FUNC_USES_FRAME; break;
    default: break;
    }
    Value value = build_raw(&l->b, op, expr->type->mode, args, expr->arg_count);
    return expr->type->mode ? value : 0;
}
