/* perform.c: the operations that steps leave to the core. */
#include "rtl/eval.h"
#include "sim/state.h"
#include "sim/timing.h"

/* There is one processor, and no interrupt within an instruction, so a load and a store are atomic
 * together. */
static Bits update_atomically(Simulator *sim, Op op, Mode mode, const Bits *operands) {
    uint64_t address = (uint64_t)operands[0];
    Bits old = memory_load(sim, address, mode);
    if (op == OP_ATOMIC_EXCHANGE)
        memory_store(sim, address, mode, operands[1]);
    else if (op == OP_ATOMIC_FETCH_ADD)
        memory_store(sim, address, mode, (old + operands[1]) & bits_mask(mode));
    else if (old == operands[1])
        memory_store(sim, address, mode, operands[2]);
    return old;
}

static Bits evaluate(Simulator *sim, Op op, Mode mode, Mode operand_mode, const Bits *operands) {
    if (!op_is(op, OPF_PURE) || op == OP_UNSPEC)
        sim_fault(sim, "this instruction's '%s' cannot be simulated", op_info[op].name);
    Bits result;
    if (eval_op(op, mode, operand_mode, operands, &result))
        return result;
    if (op_overflow_test(op) != OP_NOP)
        sim_fault(sim, "a signed '%s' overflowed", op_info[op].name);
    return 0;
}

static Bits perform(Simulator *sim, Op op, Mode mode, Mode operand_mode, const Bits *operands) {
    uint64_t first = (uint64_t)operands[0];
    if (op == OP_DIV && mode == MODE_VOID) {
        sim_trap_to(sim, "__division_by_zero");
        return 0;
    }
    switch (op) {
    case OP_MEM:
    case OP_ATOMIC_LOAD: return memory_load(sim, first, mode);
    case OP_CODE_MEM: return memory_load_code(sim, first, mode);
    case OP_STORE:
    case OP_ATOMIC_STORE: memory_store(sim, first, mode, operands[1]); return 0;
    case OP_ATOMIC_EXCHANGE:
    case OP_ATOMIC_FETCH_ADD:
    case OP_ATOMIC_COMPARE_SWAP: return update_atomically(sim, op, mode, operands);
    case OP_HALT: sim_halt(sim, first);
    case OP_WAIT: interrupts_wait(sim, first);
    case OP_TRAP: sim_fault(sim, "the program trapped");
    case OP_HOST_CALL: return (Bits)host_call(sim, first, (uint64_t)operands[1]);
    case OP_SYSTEM_CALL: return (Bits)host_system_call(sim, first, operands + 1, mode);
    case OP_CONSOLE_WRITE: host_console_write(first); return 0;
    case OP_CONSOLE_READ: return (Bits)host_console_read();
    case OP_CYCLE_COUNT: return timing_now(sim);
    default: return evaluate(sim, op, mode, operand_mode, operands);
    }
}

Bits sim_perform(Cpu *cpu, Op op, Mode mode, Mode operand_mode) {
    return perform((Simulator *)cpu, op, mode, operand_mode, cpu->operands) & bits_mask(mode);
}
