/* traces.c: finds the first instruction where another trace leaves the simulator's.
 *
 * A test bench may print less than the simulator does. Whatever it prints must agree. */
#include "cli/md/test/bench.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

enum { MAX_ITEMS = MAX_REGISTERS + 32, MAX_COMPARED = 10000000 };

typedef enum { ITEM_ADDRESS, ITEM_BITS, ITEM_REGISTER, ITEM_STORE, ITEM_UNKNOWN } ItemKind;

typedef struct {
    ItemKind kind;
    uint64_t place; /* a register, or a store's address */
    const char *value;
} Item;

typedef struct {
    FILE *file;
    char *line, *words; /* as it was read, and cut up for `items` */
    size_t capacity;
    uint64_t line_number;
    unsigned item_count;
    Item items[MAX_ITEMS];
} Trace;

static const char *significant(const char *digits) {
    digits += strncasecmp(digits, "0x", 2) == 0 ? 2 : 0;
    return digits + strspn(digits, "0");
}

static Item read_item(const Target *target, char *word, unsigned index) {
    const char *name = strsep(&word, "=");
    if (!word)
        return (Item){index < 2 ? (ItemKind)index : ITEM_UNKNOWN, 0, significant(name)};
    if (*name == '[')
        return (Item){ITEM_STORE, strtoull(name + 1, NULL, 16), significant(word)};
    HardReg reg = target_find_register(target, name);
    return (Item){reg == NO_REG ? ITEM_UNKNOWN : ITEM_REGISTER, reg, significant(word)};
}

/* Skips blank lines and comments. False at the end. */
static bool advance(const Target *target, Trace *trace) {
    trace->item_count = 0;
    while (!trace->item_count && getline(&trace->line, &trace->capacity, trace->file) > 0) {
        trace->line_number++;
        trace->line[strcspn(trace->line, "\r\n")] = '\0';
        free(trace->words);
        char *rest = trace->words = strndup(trace->line, strcspn(trace->line, ";"));
        for (char *word; (word = strsep(&rest, " \t")) && trace->item_count < MAX_ITEMS;) {
            if (!*word)
                continue;
            trace->items[trace->item_count] = read_item(target, word, trace->item_count);
            trace->item_count++;
        }
    }
    return trace->item_count > 0;
}

static bool has_item(const Target *target, const Trace *trace, Item item) {
    if (item.kind == ITEM_REGISTER && target->registers[item.place].is_wired)
        return true;
    for (const Item *own = trace->items; own != trace->items + trace->item_count; own++)
        if (own->kind == item.kind && own->place == item.place &&
            strcasecmp(own->value, item.value) == 0)
            return true;
    return false;
}

/* The first of their items that ours lacks, or null. */
static const Item *find_difference(const Target *target, const Trace *ours, const Trace *theirs) {
    for (unsigned i = 0; i < theirs->item_count; i++)
        if (!has_item(target, ours, theirs->items[i]))
            return &theirs->items[i];
    return NULL;
}

static SourceLoc instruction_loc(const Port *port, const char *program, uint64_t address) {
    const Object *object = object_read(port->context, program);
    const Image *image = object ? image_new(port->context, port->target, object) : NULL;
    IsaId id = image ? image_instruction_at(image, address, &(unsigned){0}) : 0;
    return id ? port_loc(port, port->target->isa_entries[id].source) : NO_LOC;
}

static const char *describe_difference(const Item *item) {
    static const char *const descriptions[] = {
        [ITEM_ADDRESS] = "it goes on to another address",
        [ITEM_BITS] = "it has other bits",
        [ITEM_REGISTER] = "it writes a register differently",
        [ITEM_STORE] = "it stores differently",
        [ITEM_UNKNOWN] = "the other's line is not ADDRESS BITS REGISTER=VALUE [ADDRESS]=VALUE"};
    return item ? descriptions[item->kind] : "the other trace ends after it";
}

/* The last instruction may stop a test bench before it prints, and what follows doesn't count. */
static bool compare(const Port *port, const char *program, Trace *ours, Trace *theirs) {
    const Target *target = port->target;
    uint64_t previous = UINT64_MAX;
    while (advance(target, ours)) {
        uint64_t address = strtoull(ours->line, NULL, 16);
        bool has_ended = !advance(target, theirs);
        const Item *item = has_ended ? NULL : find_difference(target, ours, theirs);
        if (has_ended ? ungetc(getc(ours->file), ours->file) == EOF : !item) {
            previous = address;
            continue;
        }
        bool blames_previous = !item || item->kind == ITEM_ADDRESS;
        diag_error(port->context,
                   instruction_loc(port, program, blames_previous ? previous : address),
                   "the traces part at step %" PRIu64 ", by this instruction: %s",
                   ours->line_number, describe_difference(item));
        diag_note(port->context, NO_LOC, "simulator: %s", ours->line);
        diag_note(port->context, NO_LOC, "    other: %s", has_ended ? "(nothing)" : theirs->line);
        return false;
    }
    return true;
}

static Trace trace_open(Context *context, const char *path) {
    Trace trace = {.file = fopen(path, "r")};
    if (!trace.file)
        diag_error(context, NO_LOC, "cannot read the trace '%s': %s", path, strerror(errno));
    return trace;
}

static void trace_close(Trace *trace) {
    if (trace->file)
        fclose(trace->file);
    free(trace->line);
    free(trace->words);
}

bool traces_agree(const Bench *bench, const char *program, const char *other_trace) {
    Context *context = bench->port->context;
    Trace ours = trace_open(context, bench->trace), theirs = trace_open(context, other_trace);
    bool agree = ours.file && theirs.file && compare(bench->port, program, &ours, &theirs);
    trace_close(&ours);
    trace_close(&theirs);
    return agree;
}

bool test_compare(const Port *port, const char *program, const char *trace) {
    Bench bench = bench_open(port);
    bench_simulate(&bench, program, MAX_COMPARED);
    const char *errors = bench_read(&bench, bench.errors);
    fputs(errors, stderr);
    bool agree = traces_agree(&bench, program, trace) && !strstr(errors, "mdcc-sim: ");
    bench_close(&bench);
    if (agree)
        puts("The traces agree.");
    return agree;
}
