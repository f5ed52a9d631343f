/* verify.c: checks what ir.h and ops.def promise. */
#include "ir/verify.h"
#include "ir/dom.h"
#include "ir/text.h"

#include <stdio.h>

typedef struct {
    Func *fn;
    Arena *arena;
    Mode pointer_mode;
    const DomTree *dom;
    uint32_t *position; /* by value: its place in its block, from 1; 0 if it is in none */
    BlockId block;      /* where a fault is reported */
    Value value;
} Verifier;

static void require(const Verifier *v, bool holds, const char *fault) {
    if (holds)
        return;
    Buffer text = {0};
    ir_print_func(&text, v->fn);
    fputs(buffer_string(&text), stderr);
    buffer_free(&text);
    const Context *context = v->fn->module->context;
    if (!v->value)
        diag_internal(context, "invalid IR at b%u: %s", v->block, fault);
    diag_internal(context, "invalid IR at %%%u (%s) in b%u: %s", v->value,
                  op_info[ir_op(v->fn, v->value)].name, v->block, fault);
}

static bool is_block(const Func *fn, BlockId block) {
    return block < fn->blocks.count && !ir_block(fn, block)->is_removed;
}

static void check_edges(Verifier *v) {
    enum { IN_SUCCS = 1, IN_BOTH };
    Map edges = {0};
    uint32_t *unmatched = ARENA_ARRAY(v->arena, uint32_t, v->fn->blocks.count);
    FOR_EACH_BLOCK (block, v->fn) {
        v->block = block;
        VEC_FOR_EACH (succ, &ir_block(v->fn, block)->succs) {
            require(v, is_block(v->fn, *succ), "a successor was removed");
            require(v, *succ != ENTRY_BLOCK, "the entry is a successor");
            require(v, !map_get(&edges, map_pair(block, *succ)), "a successor is there twice");
            map_put(v->arena, &edges, map_pair(block, *succ), IN_SUCCS);
            unmatched[*succ]++;
        }
    }
    FOR_EACH_BLOCK (block, v->fn) {
        v->block = block;
        const IndexVec *preds = &ir_block(v->fn, block)->preds;
        require(v, preds->count == unmatched[block], "predecessors and edges differ in number");
        VEC_FOR_EACH (pred, preds) {
            require(v, map_get(&edges, map_pair(*pred, block)) == IN_SUCCS,
                    "a predecessor has no edge here");
            map_put(v->arena, &edges, map_pair(*pred, block), IN_BOTH);
        }
    }
}

static void check_place(Verifier *v, const Inst *inst, Value prev) {
    Op prev_op = ir_op(v->fn, prev);
    require(v, inst->block == v->block && inst->prev == prev, "its links are wrong");
    require(v, !op_is(inst->op, OPF_LEAF) && inst->op != OP_NOP && inst->op != OP_FORWARD,
            "it belongs in no block");
    require(v, inst->op <= OP_UNREACHABLE, "it is not an operation of the IR");
    require(v, op_is(inst->op, OPF_ENDS) == !inst->next,
            "a block must have one terminator, at its end");
    if (inst->op == OP_PHI)
        require(v, !prev || prev_op == OP_PHI, "it is not at the start of its block");
    if (inst->op == OP_PARAM)
        require(v, v->block == ENTRY_BLOCK && (!prev || prev_op == OP_PARAM),
                "it is not at the start of the entry");
    if (inst->op == OP_PROJECT) {
        Value tuple = prev_op == OP_PROJECT ? ir_arg(v->fn, prev, 0) : prev;
        require(v, op_is(ir_op(v->fn, tuple), OPF_TUPLE) && ir_arg(v->fn, v->value, 0) == tuple,
                "it does not follow its tuple");
    }
}

static bool goes_to_labels(Op op) {
    return op == OP_INDIRECT_JUMP || op == OP_ASM_GOTO;
}

static void check_list(Verifier *v) {
    const Block *block = ir_block(v->fn, v->block);
    require(v, v->dom->enter[v->block], "it is unreachable");
    require(v, block->first, "it is empty");
    if (block->label)
        require(v,
                block->preds.count == 1 &&
                    goes_to_labels(ir_op(v->fn, ir_block(v->fn, block->preds.items[0])->last)),
                "a label's only predecessor must be an indirect jump or an asm goto");
    Value prev = 0;
    FOR_EACH_INST (value, v->fn, v->block) {
        v->value = value;
        check_place(v, ir_inst(v->fn, value), prev);
        v->position[value] = v->position[prev] + 1;
        prev = value;
    }
    v->value = 0;
    require(v, block->last == prev, "its last instruction is wrong");
}

static void check_leaf(const Verifier *v, const Inst *leaf) {
    if (leaf->op == OP_SLOT)
        require(v, leaf->index < v->fn->slots.count, "there is no such slot");
    if (leaf->op == OP_SYMBOL)
        require(v, leaf->index && leaf->index < v->fn->module->symbols.count,
                "there is no such symbol");
}

static void check_use(const Verifier *v, const Inst *user, uint32_t index) {
    Value arg = ir_arg(v->fn, v->value, index);
    const Inst *definition = ir_inst(v->fn, arg);
    if (op_is(definition->op, OPF_LEAF)) {
        check_leaf(v, definition);
        return;
    }
    require(v, v->position[arg], "an operand is in no block");
    require(v, op_is(definition->op, OPF_TUPLE) == (user->op == OP_PROJECT),
            "only a projection takes a tuple");
    BlockId at = user->op == OP_PHI ? ir_block(v->fn, v->block)->preds.items[index] : v->block;
    bool comes_first = user->op != OP_PHI && definition->block == at
                           ? v->position[arg] < v->position[v->value]
                           : dom_dominates(v->dom, definition->block, at);
    require(v, comes_first, "an operand's definition does not dominate it");
}

static Mode arg_mode(const Verifier *v, uint32_t index) {
    return ir_mode(v->fn, ir_arg(v->fn, v->value, index));
}

static void require_mode(const Verifier *v, uint32_t index, Mode mode) {
    require(v, arg_mode(v, index) == mode, "an operand has the wrong mode");
}

static void require_modes_from(const Verifier *v, uint32_t first, Mode mode) {
    for (uint32_t i = first; i < ir_inst(v->fn, v->value)->arg_count; i++)
        require_mode(v, i, mode);
}

static void require_integer(const Verifier *v, uint32_t index) {
    require(v, mode_is_int(arg_mode(v, index)), "an operand is not an integer");
}

static void require_pieces(const Verifier *v, uint32_t first, const Piece *pieces, uint32_t count) {
    require(v, ir_inst(v->fn, v->value)->arg_count == first + count,
            "its operands and the signature's pieces differ in number");
    for (uint32_t i = 0; i < count; i++)
        require_mode(v, first + i,
                     pieces[i].kind == PIECE_BLOCK ? v->pointer_mode : pieces[i].mode);
}

static bool conversion_is_valid(Op op, Mode to, Mode from) {
    switch (op) {
    case OP_TRUNCATE: return mode_is_int(to) && mode_is_int(from) && to < from;
    case OP_FLOAT_EXTEND: return mode_is_float(from) && to > from;
    case OP_FLOAT_TRUNCATE: return mode_is_float(to) && to < from;
    case OP_FLOAT:
    case OP_UNSIGNED_FLOAT: return mode_is_float(to) && mode_is_int(from);
    case OP_FIX:
    case OP_UNSIGNED_FIX: return mode_is_int(to) && mode_is_float(from);
    case OP_BITCAST: return to != from && mode_bits(to) == mode_bits(from);
    default: return mode_is_int(to) && mode_is_int(from) && to > from;
    }
}

static void check_pure_modes(const Verifier *v, const Inst *inst) {
    require(v, inst->mode != MODE_VOID, "it has no mode");
    if (op_is(inst->op, OPF_CONVERTS)) {
        require(v, conversion_is_valid(inst->op, inst->mode, arg_mode(v, 0)),
                "it cannot convert between these modes");
    } else if (op_is(inst->op, OPF_COMPARES)) {
        require(v, mode_is_int(inst->mode), "its result is not an integer");
        require_mode(v, 1, arg_mode(v, 0));
    } else if (inst->op == OP_LOW_HALF || inst->op == OP_HIGH_HALF) {
        require(v, inst->mode == mode_int(mode_bits(arg_mode(v, 0)) / 2), "it is not a half");
    } else if (inst->op == OP_JOIN) {
        require_modes_from(v, 0, mode_int(mode_bits(inst->mode) / 2));
    } else if (inst->op == OP_IF_THEN_ELSE) {
        require_integer(v, 0);
        require_modes_from(v, 1, inst->mode);
    } else {
        require_modes_from(v, 0, inst->mode);
    }
}

static void require_piece(const Verifier *v, const Piece *pieces, uint32_t count) {
    const Inst *inst = ir_inst(v->fn, v->value);
    require(v, inst->index < count, "the signature has no such piece");
    const Piece *piece = &pieces[inst->index];
    require(v, inst->mode == (piece->kind == PIECE_BLOCK ? v->pointer_mode : piece->mode),
            "its mode is not that of its piece");
}

static void check_projection(const Verifier *v, const Inst *inst) {
    const Inst *tuple = ir_inst(v->fn, ir_arg(v->fn, v->value, 0));
    if (tuple->op == OP_CALL)
        require_piece(v, tuple->signature->results, tuple->signature->result_count);
    else if (tuple->op == OP_CHAIN)
        require(v, inst->index < tuple->arg_count && inst->mode == tuple->mode,
                "the chain has no such link");
    else if (tuple->op != OP_ASM)
        require(v,
                inst->index ? inst->index == 1 && mode_is_int(inst->mode)
                            : inst->mode == tuple->mode,
                "the tuple has no such part");
}

static void check_modes(const Verifier *v, const Inst *inst) {
    const Signature *own = v->fn->signature;
    switch (inst->op) {
    case OP_PHI: require_modes_from(v, 0, inst->mode); break;
    case OP_PARAM: require_piece(v, own->params, own->param_count); break;
    case OP_PROJECT: check_projection(v, inst); break;
    case OP_RETURN: require_pieces(v, 0, own->results, own->result_count); break;
    case OP_CALL:
    case OP_TAIL_CALL:
        require_pieces(v, 1, inst->signature->params, inst->signature->param_count);
        break;
    case OP_MEM:
    case OP_CODE_MEM:
    case OP_STORE:
    case OP_ATOMIC_LOAD:
    case OP_ATOMIC_STORE:
    case OP_ATOMIC_EXCHANGE:
    case OP_ATOMIC_FETCH_ADD:
    case OP_ATOMIC_COMPARE_SWAP:
        require_mode(v, 0, v->pointer_mode);
        require_modes_from(v, 1, inst->mode);
        break;
    case OP_COPY_MEMORY:
    case OP_MOVE_MEMORY:
    case OP_ALLOCA:
    case OP_INDIRECT_JUMP: require_modes_from(v, 0, v->pointer_mode); break;
    case OP_SET_MEMORY:
        require_mode(v, 0, v->pointer_mode);
        require_integer(v, 1);
        require_mode(v, 2, v->pointer_mode);
        break;
    case OP_BRANCH:
    case OP_SWITCH: require_integer(v, 0); break;
    default:
        if (op_is(inst->op, OPF_PURE) && inst->op != OP_UNSPEC)
            check_pure_modes(v, inst);
    }
}

static void check_switch(const Verifier *v, const SwitchTable *table, uint32_t succ_count) {
    require(v, succ_count, "it has no default");
    for (uint32_t i = 0; i < table->count; i++) {
        const SwitchCase *entry = &table->cases[i];
        require(v, entry->successor < succ_count, "a case has no successor");
        require(v, entry->low <= entry->high && (!i || entry[-1].high < entry->low),
                "its cases are not sorted and apart");
    }
}

static void check_successors(const Verifier *v, const Inst *inst) {
    uint32_t count = ir_block(v->fn, v->block)->succs.count;
    uint32_t expected = inst->op == OP_BRANCH ? 2 : inst->op == OP_JUMP ? 1 : 0;
    if (inst->op == OP_SWITCH)
        check_switch(v, inst->table, count);
    else if (!goes_to_labels(inst->op))
        require(v, count == expected, "it has the wrong number of successors");
}

static void check_inst(const Verifier *v) {
    const Inst *inst = ir_inst(v->fn, v->value);
    int64_t arity = inst->op == OP_PHI ? (int64_t)ir_block(v->fn, v->block)->preds.count
                                       : op_info[inst->op].arity;
    require(v, arity < 0 || inst->arg_count == arity, "it has the wrong number of operands");
    for (uint32_t i = 0; i < inst->arg_count; i++)
        check_use(v, inst, i);
    check_modes(v, inst);
    if (op_is(inst->op, OPF_ENDS))
        check_successors(v, inst);
}

void ir_verify(Func *fn, Arena *scratch) {
    Verifier v = {.fn = fn,
                  .arena = scratch,
                  .pointer_mode = module_layout(fn->module)->pointer_mode,
                  .position = ARENA_ARRAY(scratch, uint32_t, fn->insts.count)};
    check_edges(&v);
    v.dom = dom_build(scratch, fn);
    FOR_EACH_BLOCK (block, fn) {
        v.block = block;
        check_list(&v);
    }
    FOR_EACH_BLOCK (block, fn) {
        v.block = block;
        FOR_EACH_INST (value, fn, block) {
            v.value = value;
            check_inst(&v);
        }
    }
}
