/* assembly.c: asm statements. Which letters mean memory and which a constant is GNU C's convention;
 * what the others mean is the target's to say. */
#include "front/lower/lower.h"

#define MODIFIERS "=+&%,?!*#"
#define MEMORY_LETTERS "moV<>"
#define IMMEDIATE_LETTERS "insEFIJKLMNOP"

AsmOperandKind asm_operand_kind(const char *constraint, const Expr *value) {
    bool allows_register =
        constraint[strspn(constraint, MODIFIERS MEMORY_LETTERS IMMEDIATE_LETTERS)];
    bool allows_memory = strpbrk(constraint, MEMORY_LETTERS "gX");
    bool is_scalar = value->type->mode || value->type->kind >= TYPE_ARRAY;
    if (expr_is_constant(value) && type_is_integer(value->type) && strpbrk(constraint, "ingX"))
        return ASM_IMMEDIATE;
    if (allows_register && (is_scalar || !allows_memory))
        return ASM_REGISTER;
    return allows_memory ? ASM_MEMORY : ASM_IMMEDIATE;
}

/* A vector that is wider than any integer register goes as a float, if a bank holds such. */
static bool goes_as_float(const Front *f, const Type *type) {
    return type->kind == TYPE_VECTOR && integer_mode_of(f, type) == MODE_I128 &&
           f->module->target->machine->bank_of_mode[MODE_F128] != NO_BANK;
}

static Place as_float(Lowering *l, Value address, uint32_t align) {
    l->f->module->has_vector_operands = true;
    return (Place){.type = type_float(&l->f->types, MODE_F128),
                   .address = address,
                   .align = align,
                   .may_alias = true};
}

/* The general registers hold the bits of whatever fits in them. */
Mode asm_register_mode(const Front *f, const char *constraint, const Type *type) {
    if (goes_as_float(f, type))
        return MODE_F128;
    bool is_general = strchr(constraint, 'r') && !constraint[strspn(constraint, MODIFIERS "rmi")];
    bool is_paired = target_pairs_mode(f->module->target, type->mode);
    bool needs_integer = !type->mode || (is_general && mode_is_float(type->mode) && !is_paired);
    return needs_integer ? integer_mode_of(f, type) : type->mode;
}

/* `value` is a scalar, or the address of an aggregate. */
static Value in_mode(Lowering *l, Type *type, Value value, Mode mode) {
    if (goes_as_float(l->f, type))
        return place_load(l, as_float(l, value, type->align));
    return type->mode == mode ? value : lower_to_integer(l, type, value);
}

static void store_output(Lowering *l, Place output, Value value) {
    Type *type = output.type;
    if (goes_as_float(l->f, type)) {
        place_store(l, as_float(l, output.address, output.align), value);
        return;
    }
    if (type->mode != ir_mode(l->fn, value))
        value = lower_from_integer(l, type, value);
    if (type->mode)
        place_store(l, output, value);
    else
        place_copy(l, output, (Place){.type = type->main, .address = value, .align = 1},
                   type->size);
}

static const char *letters_of(Lowering *l, const char *constraint) {
    char *letters = ARENA_ARRAY(&l->f->context->arena, char, strlen(constraint) + 1);
    for (char *end = letters; *constraint; constraint++)
        if (!strchr(MODIFIERS, *constraint))
            *end++ = *constraint;
    return letters;
}

static HardReg register_of(Lowering *l, const Expr *value) {
    while (value->kind == EXPR_CONVERT && value->left->type->mode == value->type->mode)
        value = value->left;
    if (value->kind != EXPR_ENTITY || value->entity->kind != ENTITY_LOCAL ||
        !value->entity->register_name)
        return NO_REG;
    const char *name = spelled(l->f, value->entity->register_name);
    HardReg reg = target_find_register(l->f->module->target, name);
    if (reg == NO_REG)
        diag_error(l->f->context, value->entity->loc, "unknown register '%s'", name);
    return reg;
}

static Place memory_operand(Lowering *l, const Expr *value) {
    if (expr_is_lvalue(value) || type_is_aggregate(value->type))
        return lower_place(l, value);
    Place copy = lower_temporary(l, value->type);
    lower_into(l, copy, value);
    return copy;
}

typedef struct {
    Asm *assembly;
    AsmOperand *operands;
    Place *outputs;
    Place *stand_ins; /* in memory, for operands on the register stack */
    Value *results;   /* by operand */
    IndexVec args;
    int32_t result_count;
} AsmBuilder;

static void pass(Lowering *l, AsmBuilder *builder, AsmOperand *operand, Value value) {
    operand->arg = builder->args.count;
    VEC_PUSH(l->arena, &builder->args, value);
}

static Value float_in_mode(Lowering *l, Value value, Mode mode) {
    Mode from = ir_mode(l->fn, value);
    Op op = mode_bits(from) < mode_bits(mode) ? OP_FLOAT_EXTEND : OP_FLOAT_TRUNCATE;
    return from == mode ? value : build_unary(&l->b, op, mode, value);
}

static void add_stack_operand(Lowering *l, AsmBuilder *builder, const AsmStatement *statement,
                              uint32_t index) {
    const AsmArgument *argument = &statement->arguments.items[index];
    Mode mode = l->f->module->target->machine->syntax.asm_stack.mode;
    Place copy = builder->stand_ins[index] = lower_temporary(l, type_float(&l->f->types, mode));
    Value input = 0;
    if (index < statement->output_count)
        builder->outputs[index] = lower_place(l, argument->value);
    else
        input = lower_value(l, argument->value);
    if (strchr(argument->constraint, '+'))
        input = place_load(l, builder->outputs[index]);
    if (input)
        place_store(l, copy, float_in_mode(l, input, mode));
    builder->operands[index] = (AsmOperand){.kind = ASM_MEMORY,
                                            .constraint = "m",
                                            .mode = mode,
                                            .reg = NO_REG,
                                            .result = -1,
                                            .tied = -1};
    builder->assembly->touches_memory = true;
    pass(l, builder, &builder->operands[index], copy.address);
}

static void add_operand(Lowering *l, AsmBuilder *builder, const AsmStatement *statement,
                        uint32_t index) {
    const char *constraint = statement->arguments.items[index].constraint;
    const Expr *value = statement->arguments.items[index].value;
    AsmOperand *operand = &builder->operands[index];
    const char *digits = strpbrk(constraint, "0123456789");
    int32_t tied =
        digits && index >= statement->output_count ? (int32_t)strtol(digits, NULL, 10) : -1;
    const char *holder = tied < 0 ? constraint : statement->arguments.items[tied].constraint;
    *operand = (AsmOperand){.kind = asm_operand_kind(constraint, value),
                            .constraint = letters_of(l, constraint),
                            .mode = asm_register_mode(l->f, holder, value->type),
                            .is_early = strchr(constraint, '&'),
                            .reg = register_of(l, value),
                            .arg = -1,
                            .result = -1,
                            .tied = -1};
    if (operand->kind == ASM_MEMORY) {
        builder->assembly->touches_memory = true;
        pass(l, builder, operand, memory_operand(l, value).address);
    } else if (index >= statement->output_count) {
        operand->tied = tied;
        pass(l, builder, operand, in_mode(l, value->type, lower_operand(l, value), operand->mode));
    } else {
        Place output = builder->outputs[index] = lower_place(l, value);
        operand->result = builder->result_count++;
        if (strchr(constraint, '+')) {
            Value old =
                value->type->mode ? place_load(l, output) : place_aligned_address(l, output);
            pass(l, builder, operand, in_mode(l, value->type, old, operand->mode));
        }
    }
}

static const AsmPair *pair_of(const Lowering *l, const AsmOperand *operand) {
    const Target *target = l->f->module->target;
    const Syntax *syntax = &target->machine->syntax;
    if (operand->kind != ASM_REGISTER || operand->reg != NO_REG || !mode_is_int(operand->mode) ||
        mode_bits(operand->mode) != 2 * mode_bits(l->f->types.layout->word_mode))
        return NULL;
    for (unsigned i = 0; i < syntax->asm_pair_count; i++)
        if (strstr(operand->constraint, target_text(target, syntax->asm_pairs[i].letters)))
            return &syntax->asm_pairs[i];
    return NULL;
}

static Value word_of(Lowering *l, Value whole, bool is_second) {
    const DataLayout *layout = l->f->types.layout;
    if (is_second != layout->is_big_endian)
        whole = build_binary_int(&l->b, OP_LSHIFTRT, whole, mode_bits(layout->word_mode));
    return build_resize(&l->b, whole, layout->word_mode, false);
}

static Value join_words(Lowering *l, Value first, Value second) {
    const DataLayout *layout = l->f->types.layout;
    unsigned bits = mode_bits(layout->word_mode);
    Value low = layout->is_big_endian ? second : first,
          high = layout->is_big_endian ? first : second;
    low = build_resize(&l->b, low, mode_int(2 * bits), false);
    high = build_resize(&l->b, high, mode_int(2 * bits), false);
    return build_binary(&l->b, OP_IOR, low, build_binary_int(&l->b, OP_ASHIFT, high, bits));
}

/* An operand of two words becomes two operands, where the description says how. */
static void split_operand(Lowering *l, AsmBuilder *builder, AsmOperand *first) {
    const AsmPair *pair = pair_of(l, first);
    uint32_t partner = first->tied < 0 ? 0 : builder->operands[first->tied].second;
    if (!pair && !(partner && first->mode > l->f->types.layout->word_mode))
        return;
    first->mode = l->f->types.layout->word_mode;
    AsmOperand *second = &builder->operands[builder->assembly->operand_count];
    *second = *first;
    first->second = builder->assembly->operand_count++;
    second->tied = partner ? (int32_t)partner : -1;
    if (pair) {
        first->constraint = target_text(l->f->module->target, pair->first);
        second->constraint = target_text(l->f->module->target, pair->second);
    }
    if (first->result >= 0)
        second->result = builder->result_count++;
    if (first->arg >= 0) {
        Value whole = builder->args.items[first->arg];
        builder->args.items[first->arg] = word_of(l, whole, false);
        pass(l, builder, second, word_of(l, whole, true));
    }
}

static void add_label(Lowering *l, AsmBuilder *builder, uint32_t index) {
    SymbolId symbol = label_symbol(l->f, &(Label){0});
    VEC_PUSH(&l->fn->arena, &l->fn->labels, symbol);
    builder->operands[index] = (AsmOperand){.kind = ASM_IMMEDIATE,
                                            .constraint = "i",
                                            .mode = l->f->types.layout->pointer_mode,
                                            .reg = NO_REG,
                                            .result = -1,
                                            .tied = -1};
    pass(l, builder, &builder->operands[index], ir_symbol(l->fn, symbol));
}

static void project_results(Lowering *l, AsmBuilder *builder, Value inst) {
    uint32_t count = builder->assembly->operand_count;
    builder->results = ARENA_ARRAY(l->arena, Value, count);
    for (uint32_t i = 0; i < count; i++)
        if (builder->operands[i].result >= 0)
            builder->results[i] =
                build_project(&l->b, inst, builder->operands[i].result, builder->operands[i].mode);
}

static void store_outputs(Lowering *l, const AsmBuilder *builder, uint32_t output_count) {
    const Value *results = builder->results;
    for (uint32_t i = 0; i < output_count; i++) {
        uint32_t second = builder->operands[i].second;
        Place output = builder->outputs[i];
        if (builder->stand_ins[i].type)
            place_store(l, output,
                        float_in_mode(l, place_load(l, builder->stand_ins[i]), output.type->mode));
        else if (results[i])
            store_output(l, output,
                         second ? join_words(l, results[i], results[second]) : results[i]);
    }
}

/* Each label gets a block of its own, which only this statement leads to. */
static void branch_to_labels(Lowering *l, const Stmt *stmt, const AsmBuilder *builder) {
    if (builder->result_count) { /* back/finish/asm_goto.c makes the two one again */
        static const Asm empty = {.text = ""};
        Value branch = build_raw(&l->b, OP_ASM_GOTO, MODE_VOID, NULL, 0);
        ir_inst(l->fn, branch)->assembly = &empty;
    }
    BlockId from = l->b.block, next = cfg_new_block(l->fn);
    cfg_add_edge(l->fn, from, next);
    for (uint32_t i = 0; i < stmt->assembly->arguments.count; i++) {
        Label *label = stmt->assembly->arguments.items[i].label;
        if (!label)
            continue;
        l->b.block = cfg_new_block(l->fn);
        Value address = builder->args.items[builder->operands[i].arg];
        ir_block(l->fn, l->b.block)->label = ir_inst(l->fn, address)->index;
        cfg_add_edge(l->fn, from, l->b.block);
        store_outputs(l, builder, stmt->assembly->output_count);
        lower_goto(l, stmt->cleanups, label);
    }
    l->b.block = next;
}

void lower_asm(Lowering *l, const Stmt *stmt) {
    const AsmStatement *statement = stmt->assembly;
    Arena *lasting = &l->f->context->arena;
    uint32_t count = statement->arguments.count;
    AsmBuilder builder = {.assembly = ARENA_NEW(lasting, Asm),
                          .operands = ARENA_ARRAY(lasting, AsmOperand, (size_t)2 * count),
                          .outputs = ARENA_ARRAY(l->arena, Place, count),
                          .stand_ins = ARENA_ARRAY(l->arena, Place, count)};
    *builder.assembly = statement->assembly;
    builder.assembly->operands = builder.operands;
    builder.assembly->operand_count = count;
    for (uint32_t i = 0; i < count; i++) {
        if (statement->arguments.items[i].label)
            add_label(l, &builder, i);
        else if (asm_is_on_stack(l->f, statement, i))
            add_stack_operand(l, &builder, statement, i);
        else
            add_operand(l, &builder, statement, i);
        split_operand(l, &builder, &builder.operands[i]);
    }

    Op op = statement->is_goto && !builder.result_count ? OP_ASM_GOTO : OP_ASM;
    Value inst = build_raw(&l->b, op, MODE_VOID, builder.args.items, builder.args.count);
    ir_inst(l->fn, inst)->assembly = builder.assembly;
    ir_inst(l->fn, inst)->flags |= statement->is_volatile ? INST_VOLATILE : 0;
    project_results(l, &builder, inst);
    if (statement->is_goto)
        branch_to_labels(l, stmt, &builder);
    store_outputs(l, &builder, statement->output_count);
}
