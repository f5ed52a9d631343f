/* calls.c: stack arguments and parameters as memory, and the operations on the frame. */
#include "back/expand/recipes.h"
#include "back/fragment/view.h"

static bool is_all_registers(const Signature *signature) {
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (signature->params[i].kind != PIECE_REGISTER)
            return false;
    return true;
}

static const Signature *register_signature(Expander *e, const Signature *whole) {
    Arena *arena = &e->fn->module->context->arena;
    Signature *signature = arena_copy(arena, whole, sizeof *whole);
    Piece *params = ARENA_RAW(arena, Piece, whole->param_count);
    signature->params = params;
    signature->param_count = 0;
    for (uint32_t i = 0; i < whole->param_count; i++)
        if (whole->params[i].kind == PIECE_REGISTER)
            params[signature->param_count++] = whole->params[i];
    return signature;
}

static uint32_t stack_align(const Expander *e) {
    return e->target->machine->frame.stack_align;
}

static Access stack_access(const Expander *e, uint32_t offset) {
    return access_at((Access){.align = stack_align(e)}, offset);
}

static Value incoming_address(Expander *e, uint32_t offset, uint64_t size) {
    Slot slot = {.kind = SLOT_INCOMING,
                 .align = stack_access(e, offset).align,
                 .size = size,
                 .offset = offset};
    return ir_slot(e->fn, ir_new_slot(e->fn, slot));
}

static Value stack_parameter(Expander *e, const Piece *piece) {
    if (piece->kind == PIECE_BLOCK)
        return incoming_address(e, piece->offset, piece->size);
    Value address = incoming_address(e, piece->offset, e->layout->mode_size[piece->mode]);
    return build_load(&e->b, piece->mode, address, stack_access(e, piece->offset));
}

Builder after_parameters(Expander *e) {
    Value first = ir_block(e->fn, ENTRY_BLOCK)->first;
    while (ir_op(e->fn, first) == OP_PARAM)
        first = ir_inst(e->fn, first)->next;
    return (Builder){e->fn, ENTRY_BLOCK, first, ir_inst(e->fn, first)->loc, FOLD_CONSTANTS};
}

void load_stack_parameters(Expander *e) {
    Func *fn = e->fn;
    const Signature *whole = fn->signature;
    if (is_all_registers(whole))
        return;
    uint32_t *new_index = ARENA_RAW(e->scratch, uint32_t, whole->param_count), count = 0;
    for (uint32_t i = 0; i < whole->param_count; i++) {
        new_index[i] = count;
        count += whole->params[i].kind == PIECE_REGISTER;
    }
    e->b = after_parameters(e);
    FOR_EACH_INST (param, fn, ENTRY_BLOCK) {
        if (ir_op(fn, param) != OP_PARAM)
            break;
        uint32_t index = ir_inst(fn, param)->index;
        if (whole->params[index].kind == PIECE_REGISTER)
            ir_inst(fn, param)->index = new_index[index];
        else
            ir_replace(fn, param, stack_parameter(e, &whole->params[index]));
    }
    fn->signature = register_signature(e, whole);
    e->has_changed = true;
}

/* The object moves to the first aligned address of a larger slot. */
static Value align_within(Expander *e, SlotId id) {
    Slot slot = e->fn->slots.items[id];
    int64_t align = slot.align, slack = align - stack_align(e);
    slot.size += (uint64_t)slack;
    slot.align = stack_align(e);
    Value room = ir_slot(e->fn, ir_new_slot(e->fn, slot));
    e->fn->slots.items[id] = (Slot){.kind = SLOT_LOCAL, .align = 1};
    return emit_int(e, OP_AND, emit_offset(e, room, slack), -align);
}

static bool can_align_stack_pointer(Expander *e) {
    return !e->target->machine->frame.is_pointer_apart &&
           covers(e, OP_AND, e->layout->pointer_mode);
}

/* For a machine whose prologue cannot round the stack pointer down. */
void align_locals_by_hand(Expander *e) {
    Func *fn = e->fn;
    Value *aligned = NULL;
    SlotId count = fn->slots.count;
    for (SlotId id = 0; id < count; id++) {
        const Slot *slot = &fn->slots.items[id];
        if (slot->kind != SLOT_LOCAL || slot->align <= stack_align(e) || can_align_stack_pointer(e))
            continue;
        aligned = aligned ? aligned : ARENA_ARRAY(e->scratch, Value, count);
        e->b = after_parameters(e);
        aligned[id] = align_within(e, id);
    }
    for (Value user = 1; aligned && user < fn->insts.count; user++) {
        for (uint32_t i = 0; is_present(e, user) && i < ir_inst(fn, user)->arg_count; i++) {
            const Inst *operand = ir_inst(fn, ir_arg(fn, user, i));
            if (operand->op == OP_SLOT && operand->index < count && aligned[operand->index])
                set_operand(e, user, i, aligned[operand->index]);
        }
    }
}

/* One slot serves every call, and grows to suit the largest. */
static Value outgoing_area(Expander *e, uint32_t size) {
    if (!e->has_outgoing)
        e->outgoing = ir_new_slot(e->fn, (Slot){.kind = SLOT_OUTGOING, .align = stack_align(e)});
    e->has_outgoing = true;
    Slot *slot = &e->fn->slots.items[e->outgoing];
    if (slot->size < size)
        slot->size = size;
    return ir_slot(e->fn, e->outgoing);
}

static void store_argument(Expander *e, Value area, const Piece *piece, Value argument) {
    Value address = emit_offset(e, area, piece->offset);
    Slot *slot = &e->fn->slots.items[e->outgoing];
    if (piece->align > slot->align)
        slot->align = piece->align;
    if (piece->kind == PIECE_BLOCK)
        copy_inline(e, address, argument, piece->size, piece->align);
    else
        build_store(&e->b, address, argument, stack_access(e, piece->offset));
}

static void pass_stack_arguments(Expander *e, Value call) {
    const Signature *whole = ir_inst(e->fn, call)->signature;
    bool pushes = e->target->machine->frame.is_pointer_apart;
    if (pushes)
        push_stack_arguments(e, call);
    Value area = pushes ? 0 : outgoing_area(e, whole->stack_size);
    uint32_t kept = 1;
    for (uint32_t i = 0; i < whole->param_count; i++) {
        Value argument = ir_arg(e->fn, call, 1 + i);
        if (whole->params[i].kind == PIECE_REGISTER)
            set_operand(e, call, kept++, argument);
        else if (!pushes)
            store_argument(e, area, &whole->params[i], argument);
    }
    ir_shorten_args(e->fn, call, kept);
    ir_inst(e->fn, call)->signature = register_signature(e, whole);
}

static Value call_and_return(Expander *e, Value tail_call) {
    Func *fn = e->fn;
    Value call = ir_clone(fn, fn, tail_call);
    ir_inst(fn, call)->op = OP_CALL;
    ir_insert(fn, e->b.block, tail_call, call);
    uint32_t count = fn->signature->result_count;
    uint32_t given = ir_inst(fn, call)->signature->result_count;
    Value *results = ARENA_RAW(e->scratch, Value, count);
    for (uint32_t i = 0; i < count; i++) {
        Mode mode = fn->signature->results[i].mode;
        results[i] = i < given ? build_project(&e->b, call, i, mode) : ir_undef(fn, mode);
    }
    build_raw(&e->b, OP_RETURN, MODE_VOID, results, count);
    return DELETED;
}

static bool jumps_to_symbols(const Target *target) {
    for (uint32_t i = 0; i < target->rules_count; i++) {
        const Rule *rule = &target->rules[i];
        const PatternNode *root = &target->patterns[rule->pattern];
        if (root->op == OP_TAIL_CALL && root[1].op == OP_OPERAND &&
            target
                ->operand_types
                    [target->form_operands[target->forms[rule->form].first_operand + root[1].id]
                         .type]
                .symbols)
            return true;
    }
    return false;
}

/* The epilogue comes first, so no argument may be in a register that it restores, and the address
 * must wait in one that neither it restores nor an argument takes. */
static bool can_jump_to(Expander *e, Value callee, const Signature *signature) {
    const Machine *machine = e->target->machine;
    RegSet spare = e->target->banks[machine->bank_of_mode[e->layout->pointer_mode]].registers;
    spare = regset_minus(spare, regset_or(machine->callee_saved, machine->reserved));
    regset_remove(&spare, machine->stack_pointer);
    if (machine->link_register != NO_REG)
        regset_remove(&spare, machine->link_register);
    for (const Piece *piece = signature->params; piece < signature->params + signature->param_count;
         piece++) {
        if (regset_has(machine->callee_saved, piece->reg))
            return false;
        spare = regset_minus(spare, hard_registers_of(e->target, piece->reg, piece->mode));
    }
    return covers(e, OP_TAIL_CALL, MODE_VOID) &&
           (!regset_is_empty(spare) ||
            (ir_op(e->fn, callee) == OP_SYMBOL && jumps_to_symbols(e->target)));
}

Value expand_call(Expander *e, const Operation *o) {
    const Signature *signature = ir_inst(e->fn, o->value)->signature;
    /* A tail call passes on the room that our own caller reserved. */
    uint32_t given = o->op == OP_TAIL_CALL ? e->target->machine->convention.reserved_stack : 0;
    bool uses_stack = signature->stack_size > given || !is_all_registers(signature);
    bool returns_otherwise =
        module_symbol(e->fn->module, e->fn->symbol)->flags & (SYMF_HANDLER | SYMF_NAKED);
    if (o->op == OP_TAIL_CALL && (uses_stack || returns_otherwise || e->fn->signature->popped ||
                                  !can_jump_to(e, o->x, signature)))
        return call_and_return(e, o->value);
    if (uses_stack)
        pass_stack_arguments(e, o->value);
    return SETTLED;
}

static Value read_register(Expander *e, HardReg reg) {
    Value value = build_raw(&e->b, OP_READ_REGISTER, e->layout->pointer_mode, NULL, 0);
    ir_inst(e->fn, value)->index = reg;
    return value;
}

static void set_stack_pointer(Expander *e, Value value) {
    Value write = build_raw(&e->b, OP_WRITE_REGISTER, MODE_VOID, &value, 1);
    ir_inst(e->fn, write)->index = e->target->machine->stack_pointer;
}

static Value return_address(Expander *e) {
    const Machine *machine = e->target->machine;
    if (machine->link_register != NO_REG) {
        e->b = after_parameters(e);
        return read_register(e, machine->link_register);
    }
    Mode mode = e->layout->pointer_mode;
    Slot slot = {.kind = SLOT_INCOMING,
                 .align = e->layout->mode_align[mode],
                 .size = machine->frame.return_address_size,
                 .offset = -machine->frame.return_address_size};
    Value address = ir_slot(e->fn, ir_new_slot(e->fn, slot));
    Value pushed = build_load(&e->b, mode, address, (Access){.align = e->layout->mode_align[mode]});
    return machine->frame.swaps_return_address ? emit_unary(e, OP_BSWAP, pushed) : pushed;
}

Value expand_frame_operation(Expander *e, const Operation *o) {
    const Machine *machine = e->target->machine;
    switch (o->op) {
    case OP_STACK_SAVE: return read_register(e, machine->stack_pointer);
    case OP_STACK_RESTORE: set_stack_pointer(e, o->x); return DELETED;
    case OP_FRAME_ADDRESS: return read_register(e, machine->frame_pointer);
    case OP_RETURN_ADDRESS: return return_address(e);
    default:
        return covers(e, OP_TRAP, MODE_VOID)
                   ? SETTLED
                   : emit_library_call(e, "abort", MODE_VOID, NULL, 0, false);
    }
}

/* Without an instruction, the runtime may reach a device, or the program may define the routine. */
Value expand_host_operation(Expander *e, const Operation *o) {
    if (shape_cost(e, (Shape){o->op, o->mode, o->operand_mode, OP_NOP}) != NO_COVER)
        return SETTLED;
    const char *routine = arena_printf(e->scratch, "__%s", op_info[o->op].name);
    if (o->mode != MODE_VOID)
        return emit_library_call(e, routine, o->mode, (Value[]){o->x, o->y},
                                 (unsigned)op_info[o->op].arity, false);
    Value argument = emit_resize(e, OP_SIGN_EXTEND, e->layout->scalar_mode[SCALAR_INT], o->x);
    return emit_library_call(e, routine, MODE_VOID, &argument, 1, true);
}

static Value grow_stack(Expander *e, Value size) {
    Value top = emit(e, OP_MINUS, read_register(e, e->target->machine->stack_pointer), size);
    set_stack_pointer(e, top);
    return top;
}

static Value grow_stack_with_probes(Expander *e, Value size) {
    Value interval = ir_int(e->fn, mode_of(e, size), STACK_PROBE_INTERVAL);
    Repeat loop = repeat_begin(e);
    Value left = repeat_variable(e, &loop, size);
    Value step = emit_select(e, emit_test(e, OP_LTU, left, interval), left, interval);
    Value top = grow_stack(e, step);
    Value probe = build_load(&e->b, e->word, top, stack_access(e, 0));
    ir_inst(e->fn, probe)->flags |= INST_VOLATILE;
    Value rest = emit(e, OP_MINUS, left, step);
    repeat_assign(e, left, rest);
    repeat_while(e, &loop, emit_test_int(e, OP_NE, rest, 0));
    return top;
}

/* The outgoing area moves down with the stack pointer, and the new space lies above it. */
Value expand_alloca(Expander *e, const Operation *o) {
    int64_t align = stack_align(e);
    int64_t outgoing = e->has_outgoing ? (int64_t)e->fn->slots.items[e->outgoing].size : 0;
    Value size = emit_int(e, OP_AND, emit_int(e, OP_PLUS, o->x, align - 1), -align);
    Value top = e->options->probes_stack ? grow_stack_with_probes(e, size) : grow_stack(e, size);
    return emit_offset(e, top,
                       ((outgoing + align - 1) & -align) + e->target->machine->frame.top_offset);
}
