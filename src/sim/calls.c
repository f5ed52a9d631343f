/* calls.c: follows calls and returns. */
#include "sim/calls.h"

static bool has_called(const Simulator *sim, const Calls *calls) {
    const Machine *machine = sim->target->machine;
    if (machine->link_register == NO_REG)
        return calls->has_saved_pc;
    uint64_t link = sim->cpu.registers[machine->link_register] + machine->convention.return_offset;
    return link << machine->isa.code_pointer_shift == calls->next_address;
}

/* The stack pointer tells of a longjmp, and which level of a recursion returns. */
static bool has_ended(const CallFrame *frame, uint64_t stack_pointer, uint64_t address) {
    return stack_pointer > frame->stack_pointer ||
           (stack_pointer == frame->stack_pointer && address == frame->return_address);
}

static void note_transfer(Simulator *sim, Calls *calls, uint64_t address) {
    HardReg reg = sim->target->machine->stack_pointer;
    uint64_t stack_pointer = reg == NO_REG ? 0 : sim->cpu.registers[reg];
    uint32_t depth = calls->frames.count;
    while (calls->frames.count && has_ended(&VEC_LAST(&calls->frames), stack_pointer, address))
        calls->frames.count--;
    if (calls->frames.count == depth && has_called(sim, calls))
        VEC_PUSH(&sim->context->arena, &calls->frames,
                 (CallFrame){calls->last_jump, calls->next_address, stack_pointer});
}

void calls_observe(Simulator *sim, Calls *calls, const Site *site) {
    if (calls->has_jumped && !site->previous)
        note_transfer(sim, calls, site->address);
    calls->next_address = site->address + site->size;
    if (sim->code.shapes[site->entry].target) {
        calls->last_jump = site->address;
        calls->has_jumped = true;
        calls->has_saved_pc = sim->code.shapes[site->entry].saves_pc;
    } else if (!site->is_delayed) {
        calls->has_jumped = false;
    }
}
