/* debugger.c: the commands of --debug. */
#include "sim/calls.h"

#include <errno.h>
#include <unistd.h>

enum { MAX_LINE = 1024, WORDS_PER_LINE = 4, USUAL_COUNT = 8 };

typedef struct Debugger {
    Calls calls;
    AddressVec breakpoints;
    uint64_t address;    /* of the instruction that is about to run */
    uint64_t steps_left; /* until a stop; 0 is no limit */
    uint32_t stop_depth; /* it stops when fewer calls than this are in progress */
    bool is_running, has_failed, is_detached;
} Debugger;

typedef struct {
    Simulator *sim;
    Debugger *debugger;
    const char *first, *second; /* the words after the command's name, or null */
    Buffer *out;
} Request;

void debugger_init(Simulator *sim) {
    sim->debugger = ARENA_NEW(&sim->context->arena, Debugger);
    sim->debugger->steps_left = 1;
}

static bool read_number(const char *word, uint64_t *value) {
    char *end;
    errno = 0;
    *value = strtoull(word, &end, 0);
    return !*end && !errno && *word != '-';
}

static bool read_address(const Request *request, uint64_t *address) {
    const char *word = request->first;
    if (!word) {
        buffer_text(request->out, "expected a symbol, a register or an address\n");
        return false;
    }
    const ObjectSymbol *symbol = object_find_symbol(request->sim->image->object, word);
    HardReg reg = target_find_register(request->sim->target, word);
    if (read_number(word, address))
        return true;
    if (symbol || reg != NO_REG)
        *address = symbol ? target_cpu_address(request->sim->target, symbol->value)
                          : request->sim->cpu.registers[reg];
    else
        buffer_printf(request->out, "'%s' is no symbol, register or address\n", word);
    return symbol || reg != NO_REG;
}

/* A source line may have code in several functions. None after saying why. */
static AddressVec read_code_addresses(const Request *request) {
    const Simulator *sim = request->sim;
    Arena *arena = &sim->context->arena;
    const char *word = request->first, *colon = word ? strrchr(word, ':') : NULL;
    AddressVec found = {0};
    uint64_t number;
    if (!colon && read_address(request, &number))
        VEC_PUSH(arena, &found, number);
    if (colon && read_number(colon + 1, &number))
        found = lines_find(arena, &sim->lines, sim->image,
                           arena_strndup(arena, word, (size_t)(colon - word)), number);
    if (colon && !found.count)
        buffer_printf(request->out, "there is no code at '%s'%s\n", word,
                      sim->lines.spans.count ? "" : "; compile with -g");
    return found;
}

static bool holds(const AddressVec *addresses, uint64_t address) {
    VEC_FOR_EACH (each, addresses)
        if (*each == address)
            return true;
    return false;
}

/* Leaves `count` as it is if there is no word. */
static bool read_count(const Request *request, const char *word, uint64_t *count) {
    if (!word || (read_number(word, count) && *count))
        return true;
    buffer_printf(request->out, "'%s' is no count\n", word);
    return false;
}

static void show_place(const Request *request, const char *prefix, uint64_t address) {
    buffer_printf(request->out, "%s%s\n", prefix, describe_place(request->sim, address));
}

static void add_breakpoint(const Request *request) {
    AddressVec addresses = read_code_addresses(request);
    VEC_FOR_EACH (address, &addresses) {
        VEC_PUSH(&request->sim->context->arena, &request->debugger->breakpoints, *address);
        show_place(request, "breakpoint at ", *address);
    }
}

static void delete_breakpoints(const Request *request) {
    Debugger *debugger = request->debugger;
    AddressVec addresses = request->first ? read_code_addresses(request) : (AddressVec){0};
    uint32_t kept = 0;
    VEC_FOR_EACH (breakpoint, &debugger->breakpoints)
        if (request->first && !holds(&addresses, *breakpoint))
            debugger->breakpoints.items[kept++] = *breakpoint;
    debugger->breakpoints.count = kept;
}

static void resume(Debugger *debugger, uint64_t steps, uint32_t stop_depth) {
    debugger->steps_left = steps;
    debugger->stop_depth = stop_depth;
    debugger->is_running = true;
}

static void continue_run(const Request *request) {
    resume(request->debugger, 0, 0);
}

static void step(const Request *request) {
    uint64_t count = 1;
    if (read_count(request, request->first, &count))
        resume(request->debugger, count, 0);
}

static void finish(const Request *request) {
    resume(request->debugger, 0, request->debugger->calls.frames.count);
}

static void quit(const Request *request) {
    if (!request->debugger->has_failed)
        sim_end(request->sim, EXIT_SUCCESS);
    request->debugger->is_running = true;
}

static void show_registers(const Request *request) {
    const Target *target = request->sim->target;
    unsigned shown = 0;
    for (uint32_t reg = 0; reg < target->registers_count; reg++) {
        if (regset_has(target->machine->absent, reg) ||
            (request->first && target_find_register(target, request->first) != reg))
            continue;
        buffer_text(request->out, !shown ? "" : shown % WORDS_PER_LINE ? "  " : "\n");
        describe_register(request->sim, request->out, (HardReg)reg);
        shown++;
    }
    buffer_text(request->out, shown ? "\n" : "there is no such register\n");
}

static bool names_constant_among_code(const Request *request) {
    const ObjectSymbol *symbol = object_find_symbol(request->sim->image->object, request->first);
    return symbol && symbol->value < request->sim->target->machine->elf.data_base;
}

static void show_memory(const Request *request) {
    const DataLayout *layout = &request->sim->target->machine->layout;
    unsigned size = layout->mode_size[layout->word_mode], bits = mode_bits(layout->word_mode);
    uint64_t address, count = USUAL_COUNT;
    if (!read_address(request, &address) || !read_count(request, request->second, &count))
        return;
    bool is_in_code = names_constant_among_code(request);
    for (uint64_t i = 0; i < count; i++, address += size) {
        if (i % WORDS_PER_LINE == 0) {
            buffer_text(request->out, i ? "\n0x" : "0x");
            describe_address(request->sim, request->out, address);
            buffer_char(request->out, ':');
        }
        const Region *region = memory_find(request->sim, address, size, is_in_code);
        const uint8_t *octets = region ? region_octets(region, address) : NULL;
        buffer_text(request->out, octets ? " " : " outside every memory");
        if (!octets)
            break;
        describe_hex(request->out, isa_load(request->sim->target, octets, bits / 8), bits);
    }
    buffer_char(request->out, '\n');
}

static void disassemble(const Request *request) {
    uint64_t address = request->debugger->address, count = USUAL_COUNT;
    if ((request->first && !read_address(request, &address)) ||
        !read_count(request, request->second, &count))
        return;
    for (IsaInst inst; count--; address += inst.size) {
        show_place(request, "", address);
        if (!code_decode(request->sim, address, &inst))
            break;
    }
}

static void show_backtrace(const Request *request) {
    const Calls *calls = &request->debugger->calls;
    show_place(request, "#0 ", request->debugger->address);
    for (uint32_t i = 1; i <= calls->frames.count; i++) {
        buffer_printf(request->out, "#%u ", i);
        show_place(request, "", calls->frames.items[calls->frames.count - i].call);
    }
}

static void show_help(const Request *request);

/* A prefix means the first command that has it. */
static const struct {
    const char *name, *arguments, *help;
    void (*run)(const Request *request);
} commands[] = {
    {"break", "PLACE", "stop at a function, an address or FILE:LINE", add_breakpoint},
    {"delete", "[PLACE]", "remove that breakpoint, or all", delete_breakpoints},
    {"continue", "", "run to a breakpoint or the end", continue_run},
    {"step", "[COUNT]", "run one instruction, or so many", step},
    {"finish", "", "run until this function returns", finish},
    {"registers", "[NAME]", "show them all, or one", show_registers},
    {"memory", "PLACE [COUNT]", "show words at a symbol, an address or a register's value",
     show_memory},
    {"disassemble", "[PLACE [COUNT]]", "show instructions", disassemble},
    {"backtrace", "", "show the calls in progress", show_backtrace},
    {"bt", "", "the same", show_backtrace},
    {"help", "", "show this list", show_help},
    {"quit", "", "end the run", quit},
};

static void show_help(const Request *request) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        buffer_printf(request->out, "%-11s %-15s  %s\n", commands[i].name, commands[i].arguments,
                      commands[i].help);
}

static void run_line(Simulator *sim, char *line) {
    const char *spaces = " \t\r\n";
    const char *name = strtok_r(line, spaces, &line);
    if (!name)
        return;
    Buffer out = {0};
    Request request = {sim, sim->debugger, .first = strtok_r(NULL, spaces, &line), .out = &out};
    request.second = strtok_r(NULL, spaces, &line);
    size_t i = 0;
    while (i < COUNT_OF(commands) && strncmp(commands[i].name, name, strlen(name)) != 0)
        i++;
    if (i < COUNT_OF(commands))
        commands[i].run(&request);
    else
        buffer_printf(&out, "unknown command '%s'; try 'help'\n", name);
    fputs(buffer_string(&out), stderr);
    buffer_free(&out);
}

/* When the commands run out, the program goes on alone. */
static void converse(Simulator *sim, uint64_t address) {
    Debugger *debugger = sim->debugger;
    debugger->address = address;
    debugger->is_running = false;
    char line[MAX_LINE];
    while (!debugger->is_running && !debugger->is_detached) {
        if (isatty(fileno(sim->options->commands)))
            fputs("(sim) ", stderr);
        if (fgets(line, sizeof line, sim->options->commands))
            run_line(sim, line);
        else
            debugger->is_detached = true;
    }
}

static bool should_stop(Debugger *debugger, uint64_t address) {
    return holds(&debugger->breakpoints, address) ||
           (debugger->steps_left && --debugger->steps_left == 0) ||
           debugger->calls.frames.count < debugger->stop_depth;
}

void debugger_observe(Simulator *sim, SiteId id) {
    Debugger *debugger = sim->debugger;
    const Site *site = sim_site(sim, id);
    if (debugger->is_detached)
        return;
    calls_observe(sim, &debugger->calls, site);
    if (!should_stop(debugger, site->address))
        return;
    fflush(NULL);
    fprintf(stderr, "stopped at %s\n", describe_place(sim, site->address));
    converse(sim, site->address);
}

void debugger_examine(Simulator *sim, uint64_t address) {
    sim->debugger->has_failed = true;
    converse(sim, address);
}
