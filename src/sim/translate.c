/* translate.c: decodes a trace into steps.
 *
 * A taken jump that has delay slots, or whose cycles are counted, leads to a tail: a second copy of
 * the slots, and then an Exit. So no step needs to know of either, and neither costs a plain run.
 */
#include "rtl/eval.h"
#include "sim/state.h"
#include "sim/timing.h"

enum { MAX_TRACE_INSTRUCTIONS = 64 };

/* Where the next site goes. */
typedef struct {
    uint64_t address;
    SiteId last;
    uint16_t count;
    bool is_delayed;
} Path;

typedef struct {
    Jump *jump;
    Path path; /* just after the jump */
    Delay delay;
} Tail;

static void *add_step(Code *code, StepFunction *run, size_t size) {
    Step *step = memset(code->steps + code->length, 0, size);
    code->length += size;
    step->run = run;
    return step;
}

static uint64_t advanced(const Simulator *sim, uint64_t address, unsigned size) {
    return (address + size) & (uint64_t)bits_mask(sim->target->machine->layout.pointer_mode);
}

/* `inst` is null if nothing could be decoded. */
static void add_site(Simulator *sim, Path *path, SiteKind kind, const IsaInst *inst) {
    Code *code = &sim->code;
    Site site = {.address = path->address,
                 .step = (Step *)(code->steps + code->length),
                 .previous = path->last,
                 .count = path->count,
                 .entry = inst ? inst->entry : 0,
                 .size = inst ? inst->size : 0,
                 .kind = kind,
                 .is_delayed = path->is_delayed};
    if (site.size)
        memory_watch_code(sim, site.address, site.size, true);
    if (sim->timing || sim_observes(sim))
        VEC_PUSH(&code->arena, &code->usages, inst ? usage_of(sim->target, inst) : (Usage){0});
    path->last = code->sites.count;
    path->address = advanced(sim, path->address, site.size);
    path->count += kind == SITE_INSTRUCTION;
    VEC_PUSH(&code->arena, &code->sites, site);
    if (kind == SITE_INSTRUCTION ? sim_observes(sim) : kind >= SITE_BAD_FETCH)
        add_step(code, sim->library->pause, sizeof(Step));
}

static bool fetch_or_end(Simulator *sim, Path *path, IsaInst *inst) {
    if (code_fetch(sim, path->address, inst))
        return true;
    add_site(sim, path, SITE_BAD_FETCH, NULL);
    return false;
}

static const Shape *shape_for(Simulator *sim, IsaId id) {
    Shape *shape = &sim->code.shapes[id];
    if (!shape->size)
        *shape = shape_of(sim->target, &sim->target->isa_entries[id]);
    return shape;
}

static void put_cell(uint8_t *cell, unsigned size, uint64_t value) {
    const void *narrowed = size == 2   ? (void *)&(uint16_t){(uint16_t)value}
                           : size == 4 ? (void *)&(uint32_t){(uint32_t)value}
                                       : &value;
    memcpy(cell, narrowed, size);
}

static void put_operands(const Target *target, const IsaInst *inst, IsaId id, unsigned first_arg,
                         uint8_t *cell) {
    const IsaEntry *entry = &target->isa_entries[id];
    for (unsigned i = 0; i < entry->operand_count; i++) {
        const IsaOperand *operand = isa_operand(target, entry, i);
        IsaValue arg = inst->args[first_arg + i];
        unsigned size = operand_cell_size(target, operand);
        if (operand->kind == TYPE_REGISTER) {
            cell[0] = (uint8_t)arg.number;
            cell[1] = target->registers[arg.number].is_wired ? DISCARD_SLOT : cell[0];
        } else if (operand->kind == TYPE_IMMEDIATE) {
            put_cell(cell, size, (uint64_t)arg.number);
        } else if (operand->cases.count == 1) {
            put_operands(target, inst, (IsaId)arg.number, arg.term, cell);
        } else {
            put_cell(cell, CASE_CELL_SIZE, (uint64_t)arg.number - operand->cases.first);
            put_operands(target, inst, (IsaId)arg.number, arg.term, cell + CASE_CELL_SIZE);
        }
        cell += size;
    }
}

static Delay delay_of(Simulator *sim, IsaId id) {
    if (!shape_for(sim, id)->target || shape_for(sim, id)->skips)
        return (Delay){0};
    return delay_of_row(sim->target, sim->target->isa_entries[id].attribute_row);
}

static uint64_t address_after_slots(const Simulator *sim, uint64_t address, unsigned slot_count) {
    IsaInst inst;
    for (unsigned i = 0; i < slot_count && code_fetch(sim, address, &inst); i++)
        address = advanced(sim, address, inst.size);
    return address;
}

static void *add_instruction(Simulator *sim, Path *path, const IsaInst *inst) {
    const Shape *shape = shape_for(sim, inst->entry);
    uint64_t here = path->address;
    add_site(sim, path, SITE_INSTRUCTION, inst);
    uint8_t *cells = add_step(&sim->code, sim->library->instructions[inst->entry], shape->size);
    unsigned address_size = address_cell_size(sim->target);
    if (shape->pc_cell)
        put_cell(cells + shape->pc_cell, address_size,
                 address_after_slots(sim, path->address,
                                     delay_of(sim, inst->entry).slot_count + shape->skips));
    if (shape->here_cell)
        put_cell(cells + shape->here_cell, address_size, here);
    put_operands(sim->target, inst, inst->entry, 0, cells + shape->first_cell);
    return cells;
}

/* False if the path ends in them. */
static bool add_slots(Simulator *sim, Path *path, unsigned count, bool are_annulled) {
    for (unsigned i = 0; i < count; i++) {
        IsaInst inst;
        if (!fetch_or_end(sim, path, &inst))
            return false;
        if (are_annulled) {
            add_site(sim, path, SITE_ANNULLED, &inst);
        } else if (shape_for(sim, inst.entry)->target) {
            add_site(sim, path, SITE_JUMP_IN_SLOT, &inst);
            return false;
        } else {
            add_instruction(sim, path, &inst);
        }
    }
    return true;
}

static Exit *add_exit(Simulator *sim, const Path *path, bool is_computed) {
    Exit *exit =
        add_step(&sim->code, sim->library->exits[sim->timing != NULL][is_computed], sizeof *exit);
    exit->jump.count = path->count;
    exit->site = path->last;
    exit->recent = sim->timing ? timing_no_passage(sim) : NULL;
    return exit;
}

/* It is no jump to the pipeline, which only passes over the instruction. */
static void add_skipped(Simulator *sim, Path *path) {
    IsaInst inst;
    if (!fetch_or_end(sim, path, &inst))
        return;
    add_site(sim, path, SITE_SKIPPED, &inst);
    add_exit(sim, path, false)->target = path->address;
}

static void add_tail(Simulator *sim, Tail tail) {
    tail.jump->link = (const Step *)(sim->code.steps + sim->code.length);
    const Shape *shape = shape_for(sim, sim_site(sim, tail.path.last)->entry);
    tail.path.is_delayed = true;
    if (shape->skips)
        add_skipped(sim, &tail.path);
    else if (add_slots(sim, &tail.path, tail.delay.slot_count, tail.delay.annul == ANNUL_TAKEN))
        add_exit(sim, &tail.path, !shape->has_fixed_target)->is_taken = true;
}

/* Small C libraries exit so: they disable interrupts, and jump to that jump. */
static bool is_dead_end(Simulator *sim, const Path *path, const IsaInst *inst) {
    const Interrupts *interrupts = &sim->target->machine->interrupts;
    if (!interrupts->wait || !path->last || sim_site(sim, path->last)->entry != interrupts->disable)
        return false;
    const Shape *shape = shape_for(sim, inst->entry);
    return shape->target && shape->target->op == OP_OPERAND && shape->has_fixed_target &&
           !shape->condition && !shape->saves_pc &&
           (uint64_t)inst->args[shape->target->id].number == path->address;
}

/* False if the trace ends with this instruction. */
static bool add_decoded(Simulator *sim, Path *path, const IsaInst *inst, Tail *tails,
                        unsigned *tail_count) {
    void *step = add_instruction(sim, path, inst);
    const Shape *shape = shape_for(sim, inst->entry);
    if (!shape->target)
        return !shape->ends_run;
    Delay delay = delay_of(sim, inst->entry);
    if (delay.slot_count || sim->timing)
        tails[(*tail_count)++] = (Tail){step, *path, delay};
    else
        ((Jump *)step)->count = path->count;
    return shape->condition &&
           add_slots(sim, path, delay.slot_count, delay.annul == ANNUL_NOT_TAKEN);
}

static bool add_next(Simulator *sim, Path *path, Tail *tails, unsigned *tail_count) {
    IsaInst inst;
    if (!fetch_or_end(sim, path, &inst))
        return false;
    if (!is_dead_end(sim, path, &inst))
        return add_decoded(sim, path, &inst, tails, tail_count);
    /* It waits, but counts as the jump that it is. */
    IsaId jump = inst.entry;
    inst.entry = sim->target->machine->interrupts.wait;
    add_instruction(sim, path, &inst);
    sim->code.sites.items[path->last].entry = jump;
    return false;
}

/* The second step stays as it is, for when the first is run carefully or as the end of a pair. */
static void pair_steps(Simulator *sim, SiteId first) {
    const StepPairs *pairs = sim->library->pairs;
    for (SiteId id = first + 1; id < sim->code.sites.count; id++) {
        const Site *before = sim_site(sim, id - 1), *site = sim_site(sim, id);
        if (site->previous != id - 1 || site->is_delayed != before->is_delayed ||
            site->kind != SITE_INSTRUCTION || before->kind != SITE_INSTRUCTION)
            continue;
        StepFunction *pair =
            pairs->functions[pairs->ranks[before->entry]][pairs->ranks[site->entry]];
        if (pair)
            before->step->run = pair;
    }
}

SiteId translate_trace(Simulator *sim, uint64_t address) {
    SiteId first = sim->code.sites.count;
    Path path = {.address = address};
    Tail tails[MAX_TRACE_INSTRUCTIONS];
    unsigned tail_count = 0;
    while (add_next(sim, &path, tails, &tail_count)) {
        if (path.count >= MAX_TRACE_INSTRUCTIONS) {
            add_exit(sim, &path, false)->target = path.address;
            break;
        }
    }
    for (unsigned i = 0; i < tail_count; i++)
        add_tail(sim, tails[i]);
    if (sim->library->pairs && !sim_observes(sim))
        pair_steps(sim, first);
    return first;
}

SiteId translate_interrupt(Simulator *sim, uint64_t address, uint64_t vector_address) {
    SiteId first = sim->code.sites.count;
    IsaInst inst = {.entry = sim->target->machine->interrupts.entry,
                    .arg_count = 1,
                    .args = {{(int64_t)vector_address, 0}}};
    Path path = {.address = address};
    Tail tail;
    unsigned tail_count = 0;
    add_decoded(sim, &path, &inst, &tail, &tail_count);
    add_exit(sim, &path, false)->target = address; /* should the entry not jump */
    if (tail_count)
        add_tail(sim, tail);
    return first;
}
