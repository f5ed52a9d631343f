/* context.c: saving and restoring what a caller needs to go on, which is all that setjmp, longjmp
 * and start-up need to know of a machine. */
#include "abi/abi.h"

typedef struct {
    HardReg reg; /* NO_REG for a return address that the call pushed */
    Mode mode;
    uint32_t offset;
} Part;

typedef struct {
    Part parts[MAX_REGISTERS + 1];
    uint32_t count, size;
} ContextLayout;

static void add_part(ContextLayout *context, const Target *target, HardReg reg) {
    const DataLayout *layout = &target->machine->layout;
    Mode mode =
        reg == NO_REG ? layout->pointer_mode : target->banks[target->registers[reg].bank].mode;
    uint32_t align = layout->mode_align[mode];
    uint32_t offset = (context->size + align - 1) / align * align;
    context->parts[context->count++] = (Part){reg, mode, offset};
    context->size = offset + layout->mode_size[mode];
}

/* The stack pointer comes before the return address, which may have to be stored through it. */
static ContextLayout lay_out_context(const Target *target) {
    const Machine *machine = target->machine;
    ContextLayout context = {0};
    if (machine->stack_pointer == NO_REG)
        return context;
    FOR_EACH_REG (reg, regset_minus(machine->callee_saved, machine->reserved))
        if (reg != machine->stack_pointer && reg != machine->link_register)
            add_part(&context, target, (HardReg)reg);
    add_part(&context, target, machine->stack_pointer);
    add_part(&context, target, machine->link_register);
    return context;
}

uint32_t abi_context_size(const Target *target) {
    return lay_out_context(target).size;
}

static Value read_register(Builder *b, HardReg reg, Mode mode) {
    Value value = build_raw(b, OP_READ_REGISTER, mode, NULL, 0);
    ir_inst(b->fn, value)->index = reg;
    return value;
}

static void write_register(Builder *b, HardReg reg, Value value) {
    Value write = build_raw(b, OP_WRITE_REGISTER, MODE_VOID, &value, 1);
    ir_inst(b->fn, write)->index = reg;
}

/* Volatile accesses keep their order, so that one scratch register serves them all. */
static Value load(Builder *b, Mode mode, Value address) {
    Access access = {.align = module_layout(b->fn->module)->mode_align[mode]};
    Value value = build_load(b, mode, address, access);
    ir_inst(b->fn, value)->flags |= INST_VOLATILE;
    return value;
}

static void store(Builder *b, Value address, Value value) {
    Access access = {.align = module_layout(b->fn->module)->mode_align[ir_mode(b->fn, value)]};
    Value inst = build_store(b, address, value, access);
    ir_inst(b->fn, inst)->flags |= INST_VOLATILE;
}

static Value stack_top(Builder *b) {
    const Machine *machine = b->fn->module->target->machine;
    Value pointer = read_register(b, machine->stack_pointer, machine->layout.pointer_mode);
    return build_offset(b, pointer, machine->frame.top_offset);
}

static void give_up_frame(Builder *b) {
    b->fn->flags |= FUNC_SWITCHES_CONTEXT | FUNC_USES_FRAME;
}

/* As a part of the frame it needs no register to point at it, and a small machine has none. */
static Value pushed_return_address(Builder *b, Mode mode) {
    if (b->fn->module->target->machine->frame.is_pointer_apart)
        return load(b, mode, stack_top(b));
    return build_raw(b, OP_RETURN_ADDRESS, mode, NULL, 0);
}

void abi_save_context(Builder *b, Value address) {
    give_up_frame(b);
    ContextLayout context = lay_out_context(b->fn->module->target);
    for (const Part *part = context.parts; part < context.parts + context.count; part++) {
        Value value = part->reg == NO_REG ? pushed_return_address(b, part->mode)
                                          : read_register(b, part->reg, part->mode);
        store(b, build_offset(b, address, part->offset), value);
    }
}

void abi_restore_context(Builder *b, Value address) {
    give_up_frame(b);
    ContextLayout context = lay_out_context(b->fn->module->target);
    for (const Part *part = context.parts; part < context.parts + context.count; part++) {
        Value value = load(b, part->mode, build_offset(b, address, part->offset));
        if (part->reg == NO_REG)
            store(b, stack_top(b), value);
        else
            write_register(b, part->reg, value);
    }
}

void abi_set_stack_pointer(Builder *b, Value value) {
    give_up_frame(b);
    const Machine *machine = b->fn->module->target->machine;
    write_register(b, machine->stack_pointer, build_offset(b, value, -machine->frame.top_offset));
}
