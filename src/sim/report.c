/* report.c: --stats and --profile. */
#include "sim/timing.h"

static const char *const cause_names[STALL_CAUSES] = {"operand",  "unit",       "branch",
                                                      "annulled", "misaligned", "asleep"};

/* Only an interrupt ends a sleep. */
static unsigned cause_count(const Simulator *sim) {
    return sim->options->interrupts.count ? STALL_CAUSES : STALL_ASLEEP;
}

static Tally total_of(const Simulator *sim) {
    Tally total = {0};
    for (uint32_t i = 0; i <= sim->image->functions.count; i++)
        tally_add(&total, &timing_tallies(sim)[i], 1);
    return total;
}

static double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static void print_count(FILE *out, const char *name, uint64_t count) {
    fprintf(out, "%-22s %14" PRIu64 "\n", name, count);
}

void report_stats(const Simulator *sim, FILE *out) {
    Tally total = total_of(sim);
    print_count(out, "instructions", total.instructions);
    print_count(out, "cycles", total.cycles);
    fprintf(out, "%-22s %14.3f\n", "cycles_per_instruction",
            ratio(total.cycles, total.instructions));
    print_count(out, "loads", total.loads);
    print_count(out, "stores", total.stores);
    print_count(out, "taken_jumps", total.taken_jumps);
    for (unsigned i = 0; i < cause_count(sim); i++)
        print_count(out, arena_printf(&sim->context->arena, "stalls_%s", cause_names[i]),
                    total.stalls[i]);
}

static int compare_tallies(const void *left, const void *right) {
    const Tally *a = *(const Tally *const *)left, *b = *(const Tally *const *)right;
    if (a->cycles != b->cycles)
        return a->cycles > b->cycles ? -1 : 1;
    return a < b ? -1 : a > b;
}

static void print_row(const Simulator *sim, FILE *out, const Tally *tally, uint64_t all_cycles,
                      const char *name) {
    fprintf(out, "%6.2f %13" PRIu64 " %13" PRIu64, 100 * ratio(tally->cycles, all_cycles),
            tally->cycles, tally->instructions);
    for (unsigned i = 0; i < cause_count(sim); i++)
        fprintf(out, " %11" PRIu64, tally->stalls[i]);
    fprintf(out, "  %s\n", name);
}

static const char *function_name(const Simulator *sim, uint32_t index) {
    return index < sim->image->functions.count ? sim->image->functions.items[index].name : "(none)";
}

static const char *line_name(const Simulator *sim, uint32_t index) {
    const SourceLine *line = &sim->lines.lines.items[index];
    return arena_printf(&sim->context->arena, "%s:%u", line->path, line->number);
}

typedef struct {
    const char *subject;
    const Tally *tallies;
    uint32_t count;
    const char *(*name)(const Simulator *sim, uint32_t index);
} Table;

static void print_table(const Simulator *sim, FILE *out, Table table) {
    const Tally **order = ARENA_RAW(&sim->context->arena, const Tally *, table.count);
    for (uint32_t i = 0; i < table.count; i++)
        order[i] = &table.tallies[i];
    qsort(order, table.count, sizeof *order, compare_tallies);

    fprintf(out, "%6s %13s %13s", "%", "cycles", "instructions");
    for (unsigned i = 0; i < cause_count(sim); i++)
        fprintf(out, " %11s", cause_names[i]);
    fprintf(out, "  %s\n", table.subject);
    uint64_t all_cycles = total_of(sim).cycles;
    for (uint32_t i = 0; i < table.count; i++)
        if (order[i]->instructions)
            print_row(sim, out, order[i], all_cycles,
                      table.name(sim, (uint32_t)(order[i] - table.tallies)));
}

void report_profile(const Simulator *sim, FILE *out) {
    print_table(
        sim, out,
        (Table){"function", timing_tallies(sim), sim->image->functions.count + 1, function_name});
    if (!timing_line_tallies(sim))
        return;
    fputc('\n', out);
    print_table(sim, out,
                (Table){"line", timing_line_tallies(sim), sim->lines.lines.count, line_name});
}
