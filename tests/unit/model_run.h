/* model_run.h: runs a function's IR, with junk for whatever the IR leaves undefined. */
#ifndef MODEL_RUN_H
#define MODEL_RUN_H

#include "back/expand/operations.h"
#include "ir/cfg.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The test's own data lies below SLOTS_START. Tables come last. */
enum { SLOTS_START = 96, SLOT_ROOM = 16, TABLES_START = 256, MEMORY_UNITS = 16384 };
enum { MOST_STEPS = 1000000 };

typedef struct {
    Func *fn;
    const DataLayout *layout;
    Arena *arena;
    Bits *values;
    uint32_t *table_address; /* by symbol */
    Shape routines[256];     /* by Name */
    uint32_t memory[MEMORY_UNITS];
} Run;

static const Bits JUNK = (Bits)0xd1b54a32d192ed03u << 64 | 0xaef17502108ef2d9u;

static uint32_t *unit_of(Run *run, Bits address, Mode mode, unsigned significance) {
    unsigned size = run->layout->mode_size[mode];
    assert_true(address + size <= MEMORY_UNITS);
    return &run->memory[address +
                        (run->layout->is_big_endian ? size - 1 - significance : significance)];
}

static Bits run_load(Run *run, Bits address, Mode mode) {
    Bits value = 0;
    for (unsigned i = 0; i < run->layout->mode_size[mode]; i++)
        value |= (Bits)*unit_of(run, address, mode, i) << i * run->layout->unit_bits;
    return value;
}

static void run_store(Run *run, Bits address, Mode mode, Bits value) {
    unsigned unit_bits = run->layout->unit_bits;
    for (unsigned i = 0; i < run->layout->mode_size[mode]; i++)
        *unit_of(run, address, mode, i) =
            (uint32_t)(value >> i * unit_bits & bits_mask(mode_int(unit_bits)));
}

/* A label's address is its symbol's number. */
static void place_tables(Run *run) {
    const Module *module = run->fn->module;
    uint32_t next = TABLES_START;
    run->table_address = ARENA_ARRAY(run->arena, uint32_t, module->symbols.count);
    for (SymbolId id = run->fn->symbol; id < module->symbols.count; id++) {
        const Symbol *symbol = module_symbol(module, id);
        run->table_address[id] = next;
        VEC_FOR_EACH (entry, &symbol->data.addresses)
            run_store(run, next + entry->offset, entry->mode,
                      (Bits)entry->symbol - (entry->base ? next : 0));
        next += (uint32_t)(symbol->size + SLOT_ROOM - 1) / SLOT_ROOM * SLOT_ROOM;
    }
}

static void run_start(Run *run, Func *fn, Arena *arena) {
    run->fn = fn;
    run->layout = module_layout(fn->module);
    run->arena = arena;
    run->values = ARENA_ARRAY(arena, Bits, fn->insts.count);
    place_tables(run);
}

static Bits run_operand(Run *run, Value user, uint32_t index) {
    Value value = ir_arg(run->fn, user, index);
    const Inst *inst = ir_inst(run->fn, value);
    switch (inst->op) {
    case OP_CONST: return ir_bits(run->fn, value);
    case OP_UNDEF: return JUNK & bits_mask(inst->mode);
    case OP_SLOT: return SLOTS_START + inst->index * SLOT_ROOM;
    case OP_SYMBOL: return run->table_address[inst->index];
    default: return run->values[value];
    }
}

static unsigned words_of(const Run *run, Mode mode) {
    unsigned word_bits = mode_bits(run->layout->word_mode);
    return (mode_bits(mode) + word_bits - 1) / word_bits;
}

static unsigned word_shift(const Run *run, unsigned index, unsigned count) {
    return (run->layout->is_big_endian ? count - 1 - index : index) *
           mode_bits(run->layout->word_mode);
}

static Bits take_argument(Run *run, Value call, uint32_t *next, Mode mode) {
    Bits value = 0;
    for (unsigned i = 0, count = words_of(run, mode); i < count; i++)
        value |= run_operand(run, call, (*next)++) << word_shift(run, i, count);
    return value & bits_mask(mode);
}

static Shape find_routine(Run *run, const char *name) {
    static const Op of_bits[] = {OP_CLZ, OP_CTZ, OP_POPCOUNT, OP_BSWAP};
    for (size_t i = 0; i < COUNT_OF(of_bits); i++) {
        const char *stem = op_info[of_bits[i]].name;
        Mode mode = strstr(name, "si2") ? MODE_I32 : MODE_I64;
        if (strncmp(name + 2, stem, strlen(stem)) == 0)
            return (Shape){of_bits[i],
                           of_bits[i] == OP_BSWAP ? mode : run->layout->scalar_mode[SCALAR_INT],
                           mode, OP_NOP};
    }
    for (Op op = OP_PLUS; op <= OP_UNORDERED; op++) {
        bool has_two_modes = op_is(op, OPF_CONVERTS | OPF_COMPARES);
        for (Mode from = MODE_I8; from < MODE_COUNT; from++) {
            for (Mode to = MODE_I8; to < MODE_COUNT; to++) {
                Shape shape = {op, to, from, OP_NOP};
                bool is_possible = op_is(op, OPF_COMPARES)
                                       ? to == run->layout->scalar_mode[SCALAR_INT]
                                       : has_two_modes || to == from;
                const char *own = is_possible ? shape_routine_name(run->arena, shape) : NULL;
                if (own && strcmp(own, name) == 0)
                    return shape;
            }
        }
    }
    fail_msg("there is no routine %s", name);
    return (Shape){0};
}

static Shape routine_shape(Run *run, Name name) {
    assert_true(name < COUNT_OF(run->routines));
    if (run->routines[name].op == OP_NOP)
        run->routines[name] = find_routine(run, name_text(&run->fn->module->context->names, name));
    return run->routines[name];
}

/* As libgcc documents: below, at or above 0; and for a NaN, whichever makes the test fail. */
static Bits compare_as_routine(Shape shape, const Bits *operands) {
    Bits is_unordered, is_less, is_greater;
    eval_op(OP_UNORDERED, shape.mode, shape.operand_mode, operands, &is_unordered);
    eval_op(OP_LT, shape.mode, shape.operand_mode, operands, &is_less);
    eval_op(OP_GT, shape.mode, shape.operand_mode, operands, &is_greater);
    if (shape.op == OP_UNORDERED)
        return is_unordered;
    if (is_unordered)
        return shape.op == OP_GT || shape.op == OP_GE ? (Bits)-1 : 1;
    return is_greater - is_less;
}

/* Gives the result's words, the first one lowest. */
static Bits run_routine(Run *run, Value call) {
    const Module *module = run->fn->module;
    Name name = module_symbol(module, ir_inst(run->fn, ir_arg(run->fn, call, 0))->index)->name;
    Shape shape = routine_shape(run, name);
    bool is_shift = shape.op >= OP_ASHIFT && shape.op <= OP_ASHIFTRT;
    uint32_t next = 1;
    Bits operands[2] = {take_argument(run, call, &next, shape.operand_mode)}, result = JUNK,
         words = 0;
    if (op_info[shape.op].arity == 2)
        operands[1] = take_argument(
            run, call, &next, is_shift ? run->layout->scalar_mode[SCALAR_INT] : shape.operand_mode);
    if (op_is(shape.op, OPF_COMPARES))
        result = compare_as_routine(shape, operands);
    else
        eval_op(shape.op, shape.mode, shape.operand_mode, operands, &result);
    for (unsigned i = 0, count = words_of(run, shape.mode); i < count; i++)
        words |= (result >> word_shift(run, i, count) & bits_mask(run->layout->word_mode))
                 << i * mode_bits(run->layout->word_mode);
    return words;
}

static Bits run_pure(Run *run, Value value) {
    const Inst *inst = ir_inst(run->fn, value);
    Mode from = ir_mode(run->fn, ir_arg(run->fn, value, 0));
    Bits operands[3], result;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        operands[i] = run_operand(run, value, i);
    if (inst->op == OP_ANY_EXTEND)
        return operands[0] | (JUNK & ~bits_mask(from));
    if (eval_op(inst->op, inst->mode, from, operands, &result))
        return result;
    assert_false(op_is(inst->op, OPF_TRAPS));
    return JUNK;
}

static Bits run_access(Run *run, Value value) {
    const Inst *inst = ir_inst(run->fn, value);
    Bits address = run_operand(run, value, 0), old = run_load(run, address, inst->mode);
    assert_int_equal(address % run->layout->mode_align[inst->mode], 0);
    if (inst->op == OP_STORE ||
        (inst->op == OP_ATOMIC_COMPARE_SWAP && old == run_operand(run, value, 1)))
        run_store(run, address, inst->mode, run_operand(run, value, inst->arg_count - 1));
    return old;
}

static Bits run_instruction(Run *run, Value value) {
    const Inst *inst = ir_inst(run->fn, value);
    switch (inst->op) {
    case OP_MEM:
    case OP_STORE:
    case OP_ATOMIC_COMPARE_SWAP: return run_access(run, value);
    case OP_FENCE: return 0;
    case OP_CALL: return run_routine(run, value);
    case OP_PROJECT:
        return run_operand(run, value, 0) >> inst->index * mode_bits(run->layout->word_mode);
    default: assert_true(op_is(inst->op, OPF_PURE)); return run_pure(run, value);
    }
}

/* 0 after a return. */
static BlockId run_terminator(Run *run, BlockId block) {
    const Block *from = ir_block(run->fn, block);
    switch (ir_op(run->fn, from->last)) {
    case OP_JUMP: return from->succs.items[0];
    case OP_BRANCH: return from->succs.items[run_operand(run, from->last, 0) == 0];
    case OP_INDIRECT_JUMP:
        VEC_FOR_EACH (successor, &from->succs)
            if (ir_block(run->fn, *successor)->label == run_operand(run, from->last, 0))
                return *successor;
        fail_msg("a jump to no label");
        return 0;
    default: assert_int_equal(ir_op(run->fn, from->last), OP_RETURN); return 0;
    }
}

static void run_phis(Run *run, BlockId block, BlockId pred) {
    Bits incoming[256];
    unsigned count = 0, index = cfg_pred_index(run->fn, block, pred);
    FOR_EACH_PHI (phi, run->fn, block) {
        assert_true(count < COUNT_OF(incoming));
        incoming[count++] = run_operand(run, phi, index);
    }
    count = 0;
    FOR_EACH_PHI (phi, run->fn, block)
        run->values[phi] = incoming[count++];
}

static void run_func(Run *run) {
    unsigned steps = 0;
    for (BlockId block = ENTRY_BLOCK, pred = 0; block;
         pred = block, block = run_terminator(run, block)) {
        assert_true(++steps < MOST_STEPS);
        run_phis(run, block, pred);
        FOR_EACH_INST (value, run->fn, block) {
            const Inst *inst = ir_inst(run->fn, value);
            if (inst->op != OP_PHI && inst->next)
                run->values[value] =
                    run_instruction(run, value) & (inst->mode ? bits_mask(inst->mode) : ~(Bits)0);
        }
    }
}

#endif
