/* pushes.c: stack arguments as pushes, last first, for a stack pointer that is no base of
 * addresses. Finishing takes them off again after the call. */
#include "back/expand/recipes.h"

enum { MOST_UNROLLED = 16, MOST_UNROLLED_FOR_SIZE = 4 };

static void push(Expander *e, Value x) {
    Mode mode = mode_of(e, x);
    if (covers(e, OP_PUSH, mode) || !is_paired(e, mode)) {
        build_raw(&e->b, OP_PUSH, mode, &x, 1);
        return;
    }
    Halves halves = halves_of_pair(e, x);
    push(e, e->layout->is_big_endian ? halves.low : halves.high);
    push(e, e->layout->is_big_endian ? halves.high : halves.low);
}

/* The narrowest value that one instruction pushes. Padding and blocks go in such parts. */
static Mode narrowest_push(Expander *e) {
    Mode mode = mode_int(e->layout->unit_bits);
    while (mode < e->word && !covers(e, OP_PUSH, mode))
        mode++;
    return mode;
}

static void push_loaded(Expander *e, Mode mode, Value address) {
    push(e, build_load(&e->b, mode, address, (Access){.align = 1}));
}

static void push_memory(Expander *e, Mode mode, Value start, int64_t size) {
    int64_t step = e->layout->mode_size[mode];
    if (size <= step * (e->options->for_size ? MOST_UNROLLED_FOR_SIZE : MOST_UNROLLED)) {
        for (int64_t offset = size - step; offset >= 0; offset -= step)
            push_loaded(e, mode, emit_offset(e, start, offset));
        return;
    }
    Value end = emit_offset(e, start, size);
    Repeat loop = repeat_begin(e);
    Value above = repeat_variable(e, &loop, end);
    Value next = emit_int(e, OP_PLUS, above, -step);
    push_loaded(e, mode, next);
    repeat_assign(e, above, next);
    repeat_while(e, &loop, emit_test(e, OP_NE, next, start));
}

/* No load may pass the end of the block, so an odd end is copied first. */
static void push_block(Expander *e, Value start, uint32_t size) {
    Mode mode = narrowest_push(e);
    uint32_t step = e->layout->mode_size[mode], bulk = size - size % step;
    if (bulk < size) {
        Value last = ir_slot(e->fn, ir_new_slot(e->fn, (Slot){.align = step, .size = step}));
        copy_inline(e, last, emit_offset(e, start, bulk), size - bulk, 1);
        push_loaded(e, mode, last);
    }
    push_memory(e, mode, start, bulk);
}

static void push_padding(Expander *e, int64_t size) {
    Mode mode = narrowest_push(e);
    for (; size >= e->layout->mode_size[mode]; size -= e->layout->mode_size[mode])
        push(e, ir_int(e->fn, mode, 0));
}

void push_stack_arguments(Expander *e, Value call) {
    const Signature *signature = ir_inst(e->fn, call)->signature;
    int64_t done = signature->stack_size;
    for (uint32_t i = signature->param_count; i-- > 0;) {
        const Piece *piece = &signature->params[i];
        if (piece->kind == PIECE_REGISTER)
            continue;
        Value argument = ir_arg(e->fn, call, 1 + i);
        bool is_block = piece->kind == PIECE_BLOCK;
        uint32_t size = is_block ? piece->size : e->layout->mode_size[piece->mode];
        push_padding(e, done - piece->offset - size);
        if (is_block)
            push_block(e, argument, size);
        else
            push(e, argument);
        done = piece->offset;
    }
    push_padding(e, done);
}
