/* operations.c: fills the operation table, by giving the tiler a small tree for each shape. */
#include "back/expand/operations.h"

typedef struct {
    const Operations *operations;
    Arena *arena;
    const int64_t *constant; /* the second operand, if it is no register */
} Probe;

Operations *operations_new(Module *module, Tiler *tiler) {
    Operations *operations = ARENA_NEW(&module->context->arena, Operations);
    operations->module = module;
    operations->tiler = tiler;
    return operations;
}

static Rtx *any_register(const Probe *probe, Mode mode) {
    return tile_any_register(probe->operations->tiler, probe->arena, mode);
}

static Rtx *operation_tree(const Probe *probe, Op op, Mode mode, Mode operand_mode) {
    bool takes_address =
        op_is(op, OPF_READS | OPF_WRITES) || op == OP_INDIRECT_JUMP || op == OP_TAIL_CALL;
    Mode pointer_mode = module_layout(probe->operations->module)->pointer_mode;
    unsigned count = op_info[op].arity < 0 ? 1 : (unsigned)op_info[op].arity;
    Rtx *tree = rtx_new(probe->arena, op, mode, count);
    for (unsigned i = 0; i < count; i++) {
        if (i == 1 && probe->constant)
            tree->kids[i] = rtx_int(probe->arena, operand_mode, *probe->constant);
        else
            tree->kids[i] =
                any_register(probe, i == 0 && takes_address ? pointer_mode : operand_mode);
    }
    return tree;
}

static Rtx *branch_tree(const Probe *probe, Rtx *condition) {
    return rtx_binary(probe->arena, OP_BRANCH, MODE_VOID, condition,
                      rtx_leaf(probe->arena, OP_LABEL, MODE_VOID, ENTRY_BLOCK, 0));
}

static Rtx *shape_tree(const Probe *probe, Shape shape) {
    if (shape.inner == OP_NOP)
        return operation_tree(probe, shape.op, shape.mode,
                              shape.operand_mode ? shape.operand_mode : shape.mode);
    if (shape.inner == OP_MEM)
        return rtx_unary(probe->arena, shape.op, shape.mode,
                         operation_tree(probe, OP_MEM, shape.operand_mode, shape.operand_mode));
    Mode int_mode = module_layout(probe->operations->module)->scalar_mode[SCALAR_INT];
    Rtx *condition = operation_tree(probe, shape.inner, int_mode, shape.operand_mode);
    if (shape.op == OP_BRANCH)
        return branch_tree(probe, condition);
    return rtx_ternary(probe->arena, OP_IF_THEN_ELSE, shape.mode, condition,
                       any_register(probe, shape.mode), any_register(probe, shape.mode));
}

static bool lacks_bank(const Operations *operations, Mode mode) {
    return mode != MODE_VOID && operations->module->target->machine->bank_of_mode[mode] == NO_BANK;
}

static uint16_t biased_cost(Operations *operations, Arena *arena, Rtx *tree) {
    int biased = tile_cost(operations->tiler, arena, tree) + COST_BIAS;
    return biased < UINT16_MAX ? (uint16_t)biased : UINT16_MAX;
}

static uint16_t biased_shape_cost(Operations *operations, Arena *arena, Shape shape,
                                  const int64_t *constant) {
    if (lacks_bank(operations, shape.mode) || lacks_bank(operations, shape.operand_mode))
        return NO_COVER + COST_BIAS;
    return biased_cost(operations, arena, shape_tree(&(Probe){operations, arena, constant}, shape));
}

int operations_find_cost(Operations *operations, Arena *scratch, Shape shape) {
    uint16_t biased = biased_shape_cost(operations, scratch, shape, NULL);
    operations->biased_costs[shape_row(shape)][shape.mode][shape.operand_mode] = biased;
    return biased - COST_BIAS;
}

int operations_cost_with(Operations *operations, Arena *scratch, Shape shape, int64_t constant) {
    uint32_t entry = (shape_row(shape) * MODE_COUNT + shape.mode) * MODE_COUNT + shape.operand_mode;
    bool fits_key = constant >> 32 == 0 || constant >> 32 == -1;
    uint64_t key = map_pair(2 * entry + (constant < 0), (uint32_t)constant);
    uint32_t biased = fits_key ? map_get(&operations->biased_constant_costs, key) : 0;
    if (!biased) {
        biased = biased_shape_cost(operations, scratch, shape, &constant);
        if (fits_key)
            map_put(&operations->module->context->arena, &operations->biased_constant_costs, key,
                    biased);
    }
    return (int)biased - COST_BIAS;
}

int operations_shift_add_cost(Operations *operations, Arena *scratch, Mode mode, unsigned count) {
    uint16_t *biased = &operations->biased_shift_add_costs[mode][count];
    if (!*biased) {
        Probe probe = {operations, scratch, &(int64_t){count}};
        Rtx *shifted = operation_tree(&probe, OP_ASHIFT, mode, mode);
        *biased =
            biased_cost(operations, scratch,
                        rtx_binary(scratch, OP_PLUS, mode, shifted, any_register(&probe, mode)));
    }
    return *biased - COST_BIAS;
}

bool operations_has_link(Operations *operations, Arena *scratch, Mode mode, uint32_t id) {
    uint16_t *biased = &operations->biased_link_costs[id];
    if (!*biased) {
        Probe probe = {operations, scratch, NULL};
        Op op = (Op)(id / LINK_PLACES);
        Rtx *tree = rtx_new(scratch, OP_LINK, mode, link_arity(op));
        tree->id = id;
        for (unsigned i = 0; i < tree->count; i++)
            tree->kids[i] = any_register(&probe, mode);
        *biased = biased_cost(operations, scratch,
                              op_is(op, OPF_COMPARES) ? branch_tree(&probe, tree) : tree);
    }
    return *biased != NO_COVER + COST_BIAS;
}
