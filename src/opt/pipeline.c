/* pipeline.c: the table of passes, and the driver that runs it.
 *
 * The early passes take the functions callees first, and leave bodies that are fit to be inlined.
 * The late passes take the functions that survive. A clean-up runs only if a pass that can make
 * work for it has changed the function since it last ran. */
#include "opt/pipeline.h"

#include "ir/cfg.h"
#include "opt/passes_loop.h"
#include "opt/program.h"

typedef enum { BEFORE, EARLY, BETWEEN, LATE, AFTER, EXPANDED } Phase;

/* The clean-ups. */
enum {
    SCALARS = 1 << 0,
    VALUES = 1 << 1,
    DEAD = 1 << 2,
    BLOCKS = 1 << 3,
    TIDY = DEAD | BLOCKS,
    ALL = SCALARS | VALUES | TIDY,
};

enum {
    FOR_SPEED = 1 << 0,  /* not at -Os */
    MOVES_CODE = 1 << 1, /* not where a call returns twice, along edges that the graph lacks */
    IF_NARROW = 1 << 2,  /* only where an int takes several registers */
    IF_STEPS = 1 << 3,   /* only where an access can step its pointer */
    SHRINKS_IF_NARROW = 1 << 4, /* so there, it runs at -Os after all */
    UNLESS_NARROW = 1 << 5,
    SCHEDULES = FOR_SPEED | UNLESS_NARROW,
    GROWS_CODE = FOR_SPEED | MOVES_CODE,
    INDUCTION = GROWS_CODE | SHRINKS_IF_NARROW,
};

typedef struct {
    Phase phase;
    const char *name;
    uint8_t level;
    uint8_t flags;
    uint8_t cleans, dirties;
    /* It has one of these. */
    PassFunction *run;
    CallerPass *on_caller;
    ProgramPass *on_program;
} Pass;

/* clang-format off */
static const Pass passes[] = {
    /* phase  name         level  flags       cleans   dirties */
    {BEFORE,  "symbols",        0, 0,          0,       0,              .on_program = remove_dead_symbols},

    {EARLY,   "unreachable",    0, 0,          0,       0,              .run = cfg_remove_unreachable},
    {EARLY,   "inline",         0, 0,          0,       ALL,            .on_caller = inline_calls},
    {EARLY,   "scalars",        1, 0,          SCALARS, ALL,            .run = replace_scalars},
    {EARLY,   "values",         1, 0,          VALUES,  SCALARS | TIDY, .run = simplify_values},
    {EARLY,   "answers",        1, 0,          0,       VALUES | TIDY,  .run = answer_questions},
    {EARLY,   "inline",         1, 0,          0,       ALL,            .on_caller = inline_revealed_calls},
    {EARLY,   "dead-code",      1, 0,          DEAD,    BLOCKS,         .run = remove_dead_code},
    {EARLY,   "scalars",        1, 0,          SCALARS, ALL,            .run = replace_scalars},
    {EARLY,   "blocks",         1, 0,          BLOCKS,  DEAD,           .run = simplify_blocks},
    {EARLY,   "narrow",         1, IF_NARROW,  0,       VALUES | TIDY,  .run = narrow_by_demand},
    {EARLY,   "thread",         1, MOVES_CODE, 0,       VALUES | TIDY,  .run = thread_jumps},
    {EARLY,   "values",         1, 0,          VALUES,  SCALARS | TIDY, .run = simplify_values},
    {EARLY,   "dead-stores",    1, 0,          0,       SCALARS | DEAD, .run = remove_dead_stores},
    {EARLY,   "dead-code",      1, 0,          DEAD,    BLOCKS,         .run = remove_dead_code},
    {EARLY,   "blocks",         1, 0,          BLOCKS,  DEAD,           .run = simplify_blocks},
    {EARLY,   "tail-recursion", 2, 0,          0,       VALUES | TIDY,  .run = loop_tail_recursion},
    {EARLY,   "attributes",     1, 0,          0,       0,              .run = infer_attributes},

    {BETWEEN, "symbols",        0, 0,          0,       0,              .on_program = remove_dead_symbols},
    {BETWEEN, "arguments",      2, 0,          0,       0,              .on_program = propagate_arguments},
    {BETWEEN, "read-only",      1, 0,          0,       0,              .on_program = find_read_only_data},

    {LATE,    "questions",      0, 0,          0,       ALL,            .run = close_questions},
    {LATE,    "scalars",        1, 0,          SCALARS, ALL,            .run = replace_scalars},
    {LATE,    "lookup",         2, 0,          0,       VALUES | TIDY,  .run = make_lookup_tables},
    {LATE,    "heads",          2, 0,          0,       BLOCKS,         .run = merge_heads},
    {LATE,    "thread",         2, MOVES_CODE, 0,       VALUES | TIDY,  .run = thread_jumps},
    {LATE,    "rotate",         2, MOVES_CODE, 0,       VALUES | TIDY,  .run = rotate_loops},
    {LATE,    "values",         1, 0,          VALUES,  TIDY,           .run = simplify_values},
    {LATE,    "dead-code",      1, 0,          DEAD,    BLOCKS,         .run = remove_dead_code},
    {LATE,    "blocks",         1, 0,          BLOCKS,  DEAD,           .run = simplify_blocks},
    {LATE,    "lags",           2, FOR_SPEED,  0,       VALUES | TIDY,  .run = replace_lagging_phis},
    {LATE,    "if-combine",     1, 0,          0,       TIDY,           .run = combine_ifs},
    {LATE,    "if-convert",     2, 0,          0,       TIDY,           .run = convert_ifs},
    {LATE,    "blocks",         1, 0,          BLOCKS,  DEAD,           .run = simplify_blocks},
    {LATE,    "unroll",         2, GROWS_CODE, 0,       ALL,            .run = unroll_loops},
    {LATE,    "values",         1, 0,          VALUES,  TIDY,           .run = simplify_values},
    {LATE,    "scalars",        1, 0,          SCALARS, ALL,            .run = replace_scalars},
    {LATE,    "bytes",          2, 0,          0,       DEAD,           .run = combine_bytes},
    {LATE,    "float-fields",   2, 0,          0,       DEAD,           .run = load_float_fields},
    {LATE,    "invariants",     1, MOVES_CODE, 0,       TIDY,           .run = hoist_invariants},
    {LATE,    "fill",           2, MOVES_CODE, 0,       VALUES | TIDY,  .run = replace_fill_loops},
    {LATE,    "induction",      2, INDUCTION,  0,       TIDY,           .run = reduce_induction_variables},
    {LATE,    "count-down",     2, IF_NARROW,  0,       TIDY,           .run = count_loops_down},
    {LATE,    "narrow",         1, IF_NARROW,  0,       VALUES | TIDY,  .run = narrow_values},
    {LATE,    "values",         1, 0,          VALUES,  TIDY,           .run = simplify_values},
    {LATE,    "blocks",         1, 0,          BLOCKS,  DEAD,           .run = simplify_blocks},
    {LATE,    "dead-code",      1, 0,          DEAD,    BLOCKS,         .run = remove_dead_code},
    {LATE,    "sink",           2, MOVES_CODE, 0,       0,              .run = sink_instructions},
    {LATE,    "sums",           2, SCHEDULES,  0,       DEAD,           .run = reorder_sums},
    {LATE,    "remainders",     2, IF_NARROW,  0,       VALUES | TIDY,  .run = share_divisions},
    {LATE,    "values",         1, IF_NARROW,  VALUES,  TIDY,           .run = simplify_values},
    {LATE,    "dead-code",      1, 0,          DEAD,    BLOCKS,         .run = remove_dead_code},
    {LATE,    "tail-calls",     2, 0,          0,       0,              .run = make_tail_calls},
    {LATE,    "tails",          2, MOVES_CODE, 0,       BLOCKS,         .run = merge_tails},
    {LATE,    "blocks",         1, 0,          BLOCKS,  0,              .run = simplify_blocks},
    {LATE,    "steps",          1, MOVES_CODE, 0,       0,              .run = delay_steps},
    {LATE,    "edges",          1, 0,          0,       0,              .run = share_edges},

    {AFTER,   "symbols",        0, 0,          0,       0,              .on_program = remove_dead_symbols},

    {EXPANDED, "auto-increment", 1, IF_STEPS,  0,       0,              .run = walk_pointers},
};
/* clang-format on */

typedef struct {
    Program program;
    Monitor *monitor;
    Arena scratch;
    bool is_enabled[COUNT_OF(passes)];
} Pipeline;

static void run_on_program(Pipeline *p, const Pass *pass) {
    monitor_begin(p->monitor, pass->name, NULL);
    pass->on_program(&p->program, &p->scratch);
    monitor_show(p->monitor, NULL);
    monitor_end(p->monitor);
    arena_reset(&p->scratch);
}

static bool run_on_function(Pipeline *p, const Pass *pass, Func *fn) {
    if (pass->flags & MOVES_CODE && fn->flags & FUNC_CALLS_RETURNS_TWICE)
        return false;
    monitor_begin(p->monitor, pass->name, fn);
    bool changed =
        pass->run ? pass->run(fn, &p->scratch) : pass->on_caller(&p->program, fn, &p->scratch);
    monitor_end_ir(p->monitor, fn, &p->scratch);
    arena_reset(&p->scratch);
    return changed;
}

static bool run_if_due(Pipeline *p, const Pass *pass, Func *fn) {
    if (pass->cleans && !(program_summary(&p->program, fn->symbol)->pending & pass->cleans))
        return false;
    bool changed = run_on_function(p, pass, fn);
    Summary *summary = program_summary(&p->program, fn->symbol);
    summary->pending &= ~(uint32_t)pass->cleans;
    if (changed)
        summary->pending |= pass->dirties;
    return changed;
}

/* Brings what is known about a changed function up to date. That may free it. */
static void settle(Pipeline *p, Func *fn) {
    monitor_begin(p->monitor, "compact", fn);
    func_compact(fn, &p->scratch);
    monitor_show(p->monitor, fn);
    program_rescan(&p->program, fn->symbol);
    monitor_end(p->monitor);
    arena_reset(&p->scratch);
}

static void run_function_phase(Pipeline *p, Phase phase, Func *fn) {
    bool changed = false;
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (passes[i].phase == phase && p->is_enabled[i])
            changed |= run_if_due(p, &passes[i], fn);
    program_summary(&p->program, fn->symbol)->is_ready = true;
    if (changed)
        settle(p, fn);
}

static void run_phase(Pipeline *p, Phase phase) {
    if (phase == BEFORE || phase == BETWEEN || phase == AFTER) {
        for (size_t i = 0; i < COUNT_OF(passes); i++)
            if (passes[i].phase == phase && p->is_enabled[i])
                run_on_program(p, &passes[i]);
        return;
    }
    IndexVec order = program_order(&p->program, &p->program.arena);
    VEC_FOR_EACH (id, &order) {
        Func *fn = module_symbol(p->program.module, *id)->func;
        if (fn)
            run_function_phase(p, phase, fn);
    }
}

/* Calls of these that remain go to a definition elsewhere. */
static void drop_inline_bodies(Program *program) {
    for (SymbolId id = 1; id < program->summaries.count; id++) {
        Symbol *symbol = module_symbol(program->module, id);
        if (symbol->linkage != LINKAGE_INLINE || !symbol->func)
            continue;
        func_free(symbol->func);
        symbol->flags &= ~(uint32_t)SYMF_DEFINED;
        program_rescan(program, id);
    }
}

static void start(Pipeline *p, Module *module, Monitor *monitor) {
    *p = (Pipeline){.monitor = monitor};
    monitor_begin(monitor, "symbols", NULL);
    program_init(&p->program, module);
    monitor_end(monitor);
}

static void finish(Pipeline *p) {
    program_free(&p->program);
    arena_free(&p->scratch);
}

static bool is_selected(const Pass *pass, const Module *module, const Monitor *monitor) {
    const CodeOptions *options = &module->options;
    if ((pass->flags & IF_NARROW && !target_is_narrow(module->target)) ||
        (pass->flags & UNLESS_NARROW && target_is_narrow(module->target)) ||
        (pass->flags & IF_STEPS && !module->target->machine->has_steps))
        return false;
    bool may_grow = pass->flags & FOR_SPEED &&
                    !(pass->flags & SHRINKS_IF_NARROW && target_is_narrow(module->target));
    if (pass->level > options->level || (may_grow && options->for_size))
        return false;
    return pass->level == 0 || !monitor_is_disabled(monitor, pass->name);
}

void opt_module(Module *module, Monitor *monitor) {
    if (monitor_is_disabled(monitor, "inline"))
        module->options.no_inline = true;
    Pipeline p;
    start(&p, module, monitor);
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        p.is_enabled[i] = is_selected(&passes[i], module, monitor);
    for (Phase phase = BEFORE; phase <= AFTER; phase++) {
        run_phase(&p, phase);
        if (phase == EARLY)
            drop_inline_bodies(&p.program);
    }
    finish(&p);
}

void opt_expanded_func(Func *fn, Monitor *monitor, Arena *scratch) {
    for (const Pass *pass = passes + COUNT_OF(passes) - 1; pass->phase == EXPANDED; pass--) {
        if (!is_selected(pass, fn->module, monitor))
            continue;
        monitor_begin(monitor, pass->name, fn);
        pass->run(fn, scratch);
        monitor_end_ir(monitor, fn, scratch);
    }
}

/* Its first place in the table; or the table's length. */
static size_t find_pass(const char *name) {
    size_t index = 0;
    while (index < COUNT_OF(passes) && strcmp(passes[index].name, name) != 0)
        index++;
    return index;
}

bool opt_run_pass(Module *module, Monitor *monitor, const char *name) {
    size_t index = find_pass(name);
    if (index == COUNT_OF(passes))
        return false;
    Pipeline p;
    start(&p, module, monitor);
    p.is_enabled[index] = true;
    run_phase(&p, passes[index].phase);
    finish(&p);
    return true;
}

const char *opt_pass_name(uint32_t index) {
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (find_pass(passes[i].name) == i && index-- == 0)
            return passes[i].name;
    return NULL;
}
