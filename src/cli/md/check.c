/* check.c: compiles each probe, and turns what stops the back end into advice for the porter. */
#include "cli/md/check.h"

#include "back/back.h"
#include "back/expand/operations.h"
#include "cli/md/probes.h"
#include "front/pp/pp.h"
#include "opt/pipeline.h"

typedef struct {
    const Port *port;
    Context *context;
    Tiler *tiler;
    Operations *operations;
    Arena machine_code, scratch;
    Buffer assembly, methods;
    Mode listed_mode; /* of the operations in `methods`; void for all */
    Map reported;     /* by the Name of a cause or a mend */
} Checker;

static Module *compile_probes(Context *context, const Target *target, const char *text) {
    static const char *const no_names[] = {NULL};
    static const Dialect dialect = {.standard = STD_C17,
                                    .is_gnu = true,
                                    .is_freestanding = true,
                                    .disabled_builtins = no_names};
    CodeOptions code = {.level = 1, .no_inline = true};
    PpOptions options = {.dialect = &dialect,
                         .layout = &target->machine->layout,
                         .code = code,
                         .triple = "",
                         .prelude = target->predefined,
                         .command_line = ""};
    Preprocessor *pp =
        pp_new(context, source_from_text(context, "<probes>", text, strlen(text)), &options);
    Module *module = module_new(context, target, code);
    front_compile(module, pp, &dialect);
    pp_free(pp);
    if (!diag_error_count(context))
        opt_module(module, &(Monitor){.context = context});
    return module;
}

static void run_back_end(Checker *c, const Probe *probe, Func *fn) {
    expand_func(c->operations, fn, &c->scratch);
    MFunc *mf = select_func(c->tiler, fn, &c->machine_code);
    if (probe->mode && (!c->listed_mode || probe->mode == c->listed_mode))
        check_describe_method(&c->methods, probe->purpose, mf);
    Frame *frame = frame_plan(c->tiler, mf);
    frame_allocate_registers(mf, frame, &c->scratch);
    print_func((CodeOutput){&c->assembly, NULL}, mf, finish_func(c->tiler, mf, frame, &c->scratch));
}

/* Null, or the message that stopped it. */
static const char *try_probe(Checker *c, const Probe *probe, Func *fn) {
    DiagTrap *trap = ARENA_NEW(&c->context->arena, DiagTrap);
    diag_set_trap(c->context, trap);
    if (setjmp(trap->landing) == 0)
        run_back_end(c, probe, fn);
    diag_set_trap(c->context, NULL);
    tiler_forget_function(c->tiler);
    arena_reset(&c->scratch);
    arena_reset(&c->machine_code);
    return trap->message;
}

static bool is_new(Checker *c, const char *text) {
    Name key = name_of(&c->context->names, text);
    bool was_reported = map_get(&c->reported, key);
    map_put(&c->context->arena, &c->reported, key, true);
    return !was_reported;
}

/* Of the probes that fail for one cause, or have one mend, the first is the simplest. */
static void report(Checker *c, const Probe *probe, const char *cause) {
    if (!is_new(c, cause))
        return;
    Advice advice = suspects_advise(c->port, probe, cause);
    if (!is_new(c, advice.mend))
        return;
    if (probe->is_optional)
        diag_warning(c->context, advice.loc, NULL, "the compiler cannot %s: %s", probe->purpose,
                     cause);
    else
        diag_error(c->context, advice.loc, "the compiler cannot %s: %s", probe->purpose, cause);
    diag_note(c->context, NO_LOC, "%s", advice.mend);
}

static void run_probes(Checker *c, Module *module, const Probes *probes) {
    uint32_t failed_basics = 0;
    VEC_FOR_EACH (probe, &probes->probes) {
        if (!probe->is_basic && failed_basics)
            return;
        Name name = name_of(&c->context->names, probe->name);
        Symbol *symbol = module_symbol(module, module_named_symbol(module, name, SYMBOL_FUNCTION));
        const char *cause = try_probe(c, probe, symbol->func);
        failed_basics += cause && probe->is_basic;
        if (cause)
            report(c, probe, cause);
    }
}

static void warn_of_no_way_out(Checker *c, const Target *target) {
    Mode word = target->machine->layout.word_mode;
    Shape host_call = {OP_HOST_CALL, word, word, OP_NOP};
    Shape console_write = {OP_CONSOLE_WRITE, MODE_VOID, word, OP_NOP};
    if (target->machine->triple || strstr(target->predefined, "__MDCC_CONSOLE_ADDRESS__") ||
        operations_cost(c->operations, &c->scratch, host_call) != NO_COVER ||
        operations_cost(c->operations, &c->scratch, console_write) != NO_COVER)
        return;
    diag_warning(c->context, port_directive_loc(c->port, "define_machine"), NULL,
                 "there is no host_call and no console device, so a program that prints must "
                 "define write");
    diag_note(c->context, NO_LOC,
              "an instruction that means (console_write rs) or (set rd (host_call rs rt)) would "
              "mend this");
}

static void warn_of_no_way_to_stop(Checker *c, const Target *target) {
    Mode word = target->machine->layout.word_mode;
    if (target->machine->triple || strstr(target->predefined, "__MDCC_HALT_ADDRESS__") ||
        target->machine->grammar.by_root[OP_HALT][MODE_VOID].count ||
        target->machine->grammar.by_root[OP_HOST_CALL][word].count)
        return;
    IsaId named = suspects_find_by_name(c->port, OP_HALT);
    diag_warning(c->context,
                 named ? port_loc(c->port, target->isa_entries[named].source)
                       : port_directive_loc(c->port, "define_machine"),
                 NULL,
                 "a program cannot stop unless it defines _exit; give an instruction the meaning "
                 "(halt rs), or add (define_device halt ADDRESS)");
}

static void check_completion(const Port *port, bool lists_all, Buffer *out) {
    Context *context = port->context;
    const Target *target = port->target;
    Probes probes = probes_write(&context->arena, target);
    Module *module = compile_probes(context, target, probes.text);
    Checker c = {.port = port, .context = context};
    c.tiler = tiler_new(context, target, &(CodeOptions){0});
    c.listed_mode = lists_all ? MODE_VOID : target->machine->layout.scalar_mode[SCALAR_INT];
    c.operations = operations_new(module, c.tiler);
    if (!diag_error_count(context))
        run_probes(&c, module, &probes);
    if (!diag_error_count(context)) {
        warn_of_no_way_out(&c, target);
        warn_of_no_way_to_stop(&c, target);
        buffer_printf(out, "%-54s %-11s %4s\n%s", "Operation", "Done by", "Cost",
                      buffer_string(&c.methods));
        buffer_printf(out, "%s: all %u probes compile\n",
                      target_text(target, target->machine->name), probes.probes.count);
    }
    buffer_free(&c.assembly);
    buffer_free(&c.methods);
    arena_free(&c.machine_code);
    arena_free(&c.scratch);
    module_free(module);
}

static void list_unused(const Port *port, Buffer *out) {
    IndexVec unused = check_find_unused(port);
    if (unused.count)
        buffer_text(out, "Only the assembler and the simulator use:\n");
    VEC_FOR_EACH (id, &unused)
        buffer_printf(out, "  %-28s %s\n", port_syntax(port, (IsaId)*id),
                      target_text(port->target, port->target->isa_entries[*id].source));
}

bool check_port(const Port *port, bool lists_all, Buffer *out) {
    check_doubts(port);
    check_jumps(port);
    if (port->target->machine->stack_pointer == NO_REG)
        buffer_text(out, "There is no define_frame, so nothing was compiled.\n");
    else
        check_completion(port, lists_all, out);
    if (diag_error_count(port->context))
        suspects_name_unused(port);
    list_unused(port, out);
    return diag_error_count(port->context) == 0;
}
