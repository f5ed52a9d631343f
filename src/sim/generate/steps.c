/* steps.c: a function for each instruction, and the file that holds them.
 *
 * A function reads everything, then writes everything, and then moves on, since the statements of
 * a meaning happen at once. */
#include "sim/cpu.h"
#include "sim/generate/writer.h"

#include <inttypes.h>

typedef struct {
    Buffer reads, effects, stores, assignments;
} Phases;

static bool does_nothing(const PatternNode *statement) {
    return statement->op == OP_USE || statement->op == OP_CLOBBER || statement->op == OP_FENCE ||
           statement->op == OP_NOP || statement->op == OP_SKIP; /* which its shape sees to */
}

/* Stores come before registers, so an instruction that faults leaves those as they were. */
static void write_set(Scope scope, const PatternNode *set, unsigned index, Phases *phases) {
    const PatternNode *destination = set + 1;
    const char *value = TEXT(scope, "value%u", index), *found = TEXT(scope, "found%u", index);
    buffer_printf(&phases->reads, "    %s %s = %s;\n", value_type(destination->mode), value,
                  write_value(scope, node_kid(set, 1)));
    const char *search = write_find(scope, destination);
    bool may_be_memory = strcmp(search, "0") != 0;
    if (may_be_memory)
        buffer_printf(&phases->reads, "    __auto_type %s = %s;\n", found, search);
    buffer_printf(may_be_memory ? &phases->stores : &phases->assignments, "    %s\n",
                  write_assignment(scope, destination, may_be_memory ? found : "0", value));
}

static void write_jump_reads(Scope scope, const Shape *shape, Buffer *out) {
    buffer_printf(out, "    bool is_taken = %s%s;\n",
                  shape->condition && !shape->taken_if ? "!" : "",
                  shape->condition ? write_value(scope, shape->condition) : "true");
    if (!shape->has_fixed_target)
        buffer_printf(out, "    uint64_t target = is_taken ? %s : 0;\n",
                      write_code_address(scope, shape->target));
}

static void write_transfer(Scope scope, const Shape *shape, Buffer *out) {
    if (shape->target && shape->has_fixed_target)
        buffer_printf(out, "    if (is_taken) return jump_fixed(step, cpu, budget, %s);\n",
                      write_code_address(scope, shape->target));
    else if (shape->target)
        buffer_text(out, "    if (is_taken) return jump_computed(step, cpu, budget, target);\n");
    buffer_printf(out, "    step = (const Step *)(cells + %u);\n", shape->size);
}

static const char *write_address_cell(Scope scope, unsigned cell) {
    unsigned bits = 8 * address_cell_size(scope.body->writer->target);
    return cell ? TEXT(scope, "CELL_%u(%u)", bits, cell) : "0";
}

static const char *write_body(Body *body, const IsaEntry *instruction, const Shape *shape) {
    Scope scope = {body, instruction, shape->first_cell};
    Phases phases = {0};
    unsigned index = 0;
    FOR_EACH_KID(statement, &body->writer->target->patterns[instruction->meaning]) {
        if (statement->op == OP_SET && statement[1].op != OP_PC)
            write_set(scope, statement, index++, &phases);
        else if (statement->op != OP_SET && !does_nothing(statement))
            buffer_printf(&phases.effects, "    %s;\n", write_value(scope, statement));
    }
    if (shape->target)
        write_jump_reads(scope, shape, &phases.reads);
    write_transfer(scope, shape, &phases.assignments);
    const char *text =
        TEXT(scope,
             "    const uint8_t *cells = (const uint8_t *)step;\n"
             "    uint64_t pc = %s, here = %s;\n%s%s%s%s%s",
             write_address_cell(scope, shape->pc_cell), write_address_cell(scope, shape->here_cell),
             body->miss ? "" : "    publish(step, cpu, budget);\n", buffer_string(&phases.reads),
             buffer_string(&phases.effects), buffer_string(&phases.stores),
             buffer_string(&phases.assignments));
    buffer_free(&phases.reads);
    buffer_free(&phases.effects);
    buffer_free(&phases.stores);
    buffer_free(&phases.assignments);
    return text;
}

#define GO "    go(step, cpu, budget);\n"

/* Gives its code if that is quick, or else null. */
static const char *write_instruction(Writer *writer, unsigned id) {
    const IsaEntry *instruction = &writer->target->isa_entries[id];
    Shape shape = shape_of(writer->target, instruction);
    Body careful = {.writer = writer}, quick = {.writer = writer};
    quick.miss = arena_printf(writer->arena, "return careful_%u(step, cpu, budget)", id);
    const char *code = write_body(&quick, instruction, &shape);
    if (quick.has_call)
        code = write_body(&careful, instruction, &shape);
    else if (quick.has_access)
        buffer_printf(writer->out, "__attribute__((noinline)) STEP(careful_%u) {\n%s" GO "}\n\n",
                      id, write_body(&careful, instruction, &shape));
    buffer_printf(writer->out, "STEP(step_%u) {\n%s" GO "}\n\n", id, code);
    return quick.has_call ? NULL : code;
}

/* An instruction's share falls off as 1 / rank, so the product of two ranks tells a pair's. */
static void write_pairs(Writer *writer, const char *const *quick_code) {
    enum { MAX_RANK_PRODUCT = 128 };
    IsaId ranking[PAIRED_COUNT];
    unsigned count = rank_instructions(writer->target, quick_code, ranking);
    Buffer *out = writer->out, table = {0};
    for (unsigned first = 1; first <= count; first++) {
        for (unsigned second = 1; second <= count && first * second <= MAX_RANK_PRODUCT; second++) {
            buffer_printf(out, "STEP(pair_%u_%u) {\n  {\n%s  }\n%s" GO "}\n\n", first, second,
                          quick_code[ranking[first - 1]], quick_code[ranking[second - 1]]);
            buffer_printf(&table, "    [%1$u][%2$u] = pair_%1$u_%2$u,\n", first, second);
        }
    }
    buffer_printf(out, "static const uint8_t ranks[%u] = {", writer->target->isa_entries_count);
    for (unsigned i = 0; i < count; i++)
        buffer_printf(out, "[%u] = %u, ", ranking[i], i + 1);
    buffer_printf(out, "};\nstatic const StepPairs pairs = {ranks, {\n%s}};\n\n",
                  buffer_string(&table));
    buffer_free(&table);
}

static void write_machine(const DataLayout *layout, Buffer *out) {
    buffer_printf(out,
                  "#define UNIT_OCTETS %u\n#define IS_BIG_ENDIAN %d\n#define ALIGN_LOG2(mode) (",
                  layout->unit_bits / 8, layout->is_big_endian);
    for (unsigned mode = MODE_I8; mode <= MODE_I64; mode++)
        if (layout->mode_align[mode])
            buffer_printf(out, "mode == %u ? %d : ", mode, __builtin_ctz(layout->mode_align[mode]));
    buffer_text(out, "0)\n#include \"sim/generate/access.h\"\n"
                     "#include \"sim/generate/arithmetic.h\"\n\n");
}

void write_step_library(Arena *arena, const Target *target, uint64_t key, bool has_pairs,
                        Buffer *out) {
    Writer writer = {.target = target, .arena = arena, .out = out};
    write_machine(&target->machine->layout, out);
    const char **quick_code = ARENA_ARRAY(arena, const char *, target->isa_entries_count);
    for (unsigned id = 1; id < target->isa_entries_count; id++)
        if (target->isa_entries[id].kind == ISA_INSTRUCTION)
            quick_code[id] = write_instruction(&writer, id);
    if (has_pairs)
        write_pairs(&writer, quick_code);
    buffer_text(out, "static StepFunction *const instructions[] = {\n");
    for (unsigned id = 1; id < target->isa_entries_count; id++)
        if (target->isa_entries[id].kind == ISA_INSTRUCTION)
            buffer_printf(out, "    [%u] = step_%u,\n", id, id);
    buffer_printf(out, "};\n\nEXPORT_STEPS(%#" PRIx64 ", instructions, %s);\n", key,
                  has_pairs ? "&pairs" : "0");
}
