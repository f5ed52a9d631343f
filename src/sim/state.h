/* state.h: one run of the simulator, and what its files share.
 *
 * Code is translated a trace at a time: from where a jump lands, past conditional branches, to the
 * next unconditional jump. Instructions and cycles are charged when control leaves a trace. */
#ifndef SIM_STATE_H
#define SIM_STATE_H

#include "base/diag.h"
#include "base/map.h"
#include "sim/cpu.h"
#include "sim/lines.h"
#include "sim/shape.h"
#include "sim/simulator.h"

#include <inttypes.h>
#include <setjmp.h>

/* A memory. Addresses and sizes count its units. */
typedef struct {
    const char *name;
    Memory memory;
    unsigned unit_octets;
    uint8_t *octets;
    bool *is_code;               /* for each unit: has it been translated? */
    uint64_t code_from, code_to; /* offsets that enclose all of those */
} Region;

static inline uint8_t *region_octets(const Region *region, uint64_t address) {
    return region->octets + (address - region->memory.origin) * region->unit_octets;
}

static inline bool region_is_read_only(const Region *region) {
    return region->memory.holds && !(region->memory.holds & (HOLDS_DATA | HOLDS_STACK));
}

/* The registers that a decoded instruction uses, but for constant ones. */
typedef struct {
    RegSet reads, writes;
    RegSet feeding[FEEDS_BITS]; /* among the reads, for each of the FEEDS_ bits */
    MemoryAccess access;
    bool is_no_op;
} Usage;

typedef enum __attribute__((packed)) {
    SITE_INSTRUCTION,
    SITE_ANNULLED, /* a delay slot that is skipped */
    SITE_SKIPPED,  /* by a (skip ...) */
    SITE_BAD_FETCH,
    SITE_JUMP_IN_SLOT,
} SiteKind;

typedef uint32_t SiteId; /* 0 is none */

/* An instruction's place in a trace. */
typedef struct {
    uint64_t address;
    Step *step;      /* its first; a pause comes before the instruction's own if it is observed */
    SiteId previous; /* on the way from the start of the trace */
    uint16_t count;  /* of the instructions that run on that way before this one */
    IsaId entry;
    uint8_t size;
    SiteKind kind;
    bool is_delayed; /* a slot of a jump that has been taken */
    /* The cycles on that way, when it was last timed from this state of the pipeline. */
    uint32_t timed_state, cycles_before;
} Site;

/* What has been translated. */
typedef struct {
    uint8_t *steps;
    size_t length;
    VEC(Site) sites;    /* in the order of their steps */
    VEC(Usage) usages;  /* by site, if instructions are timed or observed */
    Arena arena;        /* for these two and the maps */
    Map traces;         /* by address: the first site */
    Map interrupts;     /* likewise for the ways into one, by address and vector */
    Shape *shapes;      /* by IsaId; the size is 0 until it is needed */
    unsigned alignment; /* of every instruction */
    bool is_stale;      /* the program has stored into it */
} Code;

typedef struct Simulator {
    Cpu cpu; /* first, so that callbacks find the rest */
    Context *context;
    const Target *target;
    const Image *image;
    const SimOptions *options;
    const StepLibrary *library;
    VEC(Region) regions;
    Code code;
    Lines lines;           /* empty until something may show them */
    VEC(int) files;        /* the host's descriptor for each of the program's, or -1 */
    uint64_t granted;      /* instructions: those run so far, plus the Cpu's budget */
    uint64_t last_jump;    /* the address of the last one that led to a new trace */
    bool is_near_limit;    /* or an interrupt, so that each instruction is checked */
    struct Timing *timing; /* these three are null unless asked for */
    struct Tracer *tracer;
    struct Debugger *debugger;
    SimInterrupt *raised; /* the options', each with the cycle at which it is next due */
    unsigned enabled_for; /* the instructions since interrupts were enabled, up to the delay */
    jmp_buf end;
    int status;
} Simulator;

static inline bool sim_observes(const Simulator *sim) {
    return sim->tracer || sim->debugger || sim->is_near_limit;
}

static inline const Site *sim_site(const Simulator *sim, SiteId id) {
    return &sim->code.sites.items[id];
}

/* The instructions that ran before this one, which is in the trace at work. */
static inline uint64_t sim_instructions_before(const Simulator *sim, SiteId id) {
    return sim->granted - (uint64_t)sim->cpu.budget + sim_site(sim, id)->count;
}

/* run.c: each ends the run. The first two are for an instruction that is at work. */
_Noreturn void sim_halt(Simulator *sim, uint64_t status);
_Noreturn void sim_fault(Simulator *sim, const char *format, ...) DIAG_FORMAT(2);
_Noreturn void sim_end(Simulator *sim, int status);
/* Reports `reason` for the instruction at `address`. */
_Noreturn void sim_stop(Simulator *sim, int status, uint64_t address, const char *reason);
/* Leaves the instruction at work for that function. Returns only if the program lacks it. */
void sim_trap_to(Simulator *sim, const char *function);

/* Ends the instruction at work, and goes on with the next one at that cycle. */
_Noreturn void sim_resume_at(Simulator *sim, uint64_t cycle);

/* interrupts.c */
/* False after reporting that the machine lacks one of those asked for. */
bool interrupts_init(Simulator *sim);
/* The cycle at which the next is due, or UINT64_MAX. */
uint64_t interrupts_next_cycle(const Simulator *sim);
/* Before each instruction. True if the CPU takes one instead, through the vector at `address`. */
bool interrupts_take(Simulator *sim, uint64_t *address);
_Noreturn void interrupts_wait(Simulator *sim, uint64_t status);

/* devices.c */
/* Null if there is none at the address. */
const Device *device_at(const Target *target, uint64_t address);
Bits device_load(Simulator *sim, const Device *device, uint64_t address, Mode mode);
void device_store(Simulator *sim, const Device *device, uint64_t address, Mode mode, Bits value);

/* memory.c */
/* Zeroed, and costs nothing until it is touched. Null if there is no room. */
void *sim_reserve(size_t size);
/* False after reporting errors. */
bool memory_load_image(Simulator *sim);
void memory_free(Simulator *sim);
/* The region that holds all of the units, in the data's address space or the code's; or null. */
Region *memory_find(const Simulator *sim, uint64_t address, uint64_t count, bool is_fetch);
/* As the program sees memory, with its devices and faults. */
Bits memory_load(Simulator *sim, uint64_t address, Mode mode);
Bits memory_load_code(Simulator *sim, uint64_t address, Mode mode);
void memory_store(Simulator *sim, uint64_t address, Mode mode, Bits value);
/* Data for the simulator's own use. Null if the program could not read or write it all. */
const uint8_t *memory_to_read(const Simulator *sim, uint64_t address, uint64_t count);
uint8_t *memory_to_write(Simulator *sim, uint64_t address, uint64_t count);
/* Makes a store into these units reach code_invalidate. */
void memory_watch_code(Simulator *sim, uint64_t address, unsigned count, bool is_watched);

/* windows.c: to be called when the regions, or the code in them, change. */
void windows_update(Simulator *sim);

/* code.c */
bool code_init(Simulator *sim);
void code_free(Simulator *sim);
/* Translates it if need be, and then may forget all other code. */
const Step *code_find_trace(Simulator *sim, uint64_t address);
/* The same for the way into an interrupt, before the instruction at `address`. */
const Step *code_enter_interrupt(Simulator *sim, uint64_t address, uint64_t vector_address);
/* Makes the next instruction that is no delayed one pause. */
void code_invalidate(Simulator *sim);
/* The site that a step belongs to. */
SiteId code_site_of(const Simulator *sim, const Step *step);
bool code_decode(const Simulator *sim, uint64_t address, IsaInst *inst);
/* Decodes as the machine does, which may refuse an address. */
bool code_fetch(const Simulator *sim, uint64_t address, IsaInst *inst);
/* Whether a fetch from there traps for that reason. */
bool code_is_misaligned(const Simulator *sim, uint64_t address);

/* translate.c: gives the first site. It needs MAX_TRACE_OCTETS of room. */
enum { MAX_TRACE_OCTETS = 8 << 20 };
SiteId translate_trace(Simulator *sim, uint64_t address);
/* Its one site has no size. */
SiteId translate_interrupt(Simulator *sim, uint64_t address, uint64_t vector_address);

/* usage.c */
Usage usage_of(const Target *target, const IsaInst *inst);

/* perform.c */
Bits sim_perform(Cpu *cpu, Op op, Mode mode, Mode operand_mode);

/* host.c */
void host_init(Simulator *sim);
void host_free(Simulator *sim);
/* With the arguments in an array, or as values of `mode`. */
int64_t host_call(Simulator *sim, uint64_t number, uint64_t address);
int64_t host_system_call(Simulator *sim, uint64_t number, const Bits *arguments, Mode mode);
void host_console_write(uint64_t character);
int host_console_read(void);

/* start.c: sets the registers and the arguments. False after reporting errors. */
bool start_program(Simulator *sim);
bool stack_has_overflowed(const Simulator *sim);

/* limits.c: sets the Cpu's budget for a turn. */
void limits_grant_budget(Simulator *sim);
/* Ends the run if the instruction that is about to run is past a limit. */
void limits_check(Simulator *sim, SiteId id);

/* describe.c */
/* In hexadecimal, as wide as a pointer. */
void describe_address(const Simulator *sim, Buffer *out, uint64_t address);
/* " <main+8>", or nothing outside functions. */
void describe_function(const Simulator *sim, Buffer *out, uint64_t address);
/* " at main.c:7", or nothing without -g. */
void describe_line(const Simulator *sim, Buffer *out, uint64_t address);
void describe_instruction(const Simulator *sim, Buffer *out, uint64_t address);
/* The four of them. The text lives as long as the context. */
const char *describe_place(const Simulator *sim, uint64_t address);
void describe_register(const Simulator *sim, Buffer *out, HardReg reg);
void describe_hex(Buffer *out, Bits value, unsigned bits);

/* trace.c */
void tracer_init(Simulator *sim);
/* Ends the line of the instruction before, and begins this one's unless it is 0. */
void tracer_observe(Simulator *sim, SiteId id);
void tracer_note_store(Simulator *sim, uint64_t address, Mode mode, Bits value);
/* Ends the line of an instruction that ends the run, and so writes no register. */
void tracer_abandon(Simulator *sim);
void tracer_free(Simulator *sim);

/* debugger.c */
void debugger_init(Simulator *sim);
/* Before each instruction. */
void debugger_observe(Simulator *sim, SiteId id);
/* Lets the user look at a program that can't go on. */
void debugger_examine(Simulator *sim, uint64_t address);

#endif
