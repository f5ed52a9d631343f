/* jump_doubts.c: warnings of jumps that disagree with the delay slots, the pipeline or the ABI. */
#include "cli/md/check.h"

#include "cli/md/meanings.h"
#include "target/pipeline.h"

static unsigned slots_of(const Target *target, IsaId id) {
    return delay_of_row(target, target->isa_entries[id].attribute_row).slot_count;
}

static bool is_jump(const Port *port, IsaId id) {
    return port_has_instruction(port, id) && meaning_target(meaning_of(port->target, id));
}

/* A CPU with slots has them on all of its jumps, or on a kind of its own. One alone is a slip. */
static void doubt_missing_slots(const Port *port) {
    const Target *target = port->target;
    unsigned with = 0, without = 0;
    IsaId lone = 0;
    for (uint32_t id = 1; id < target->isa_entries_count; id++) {
        if (!is_jump(port, (IsaId)id))
            continue;
        with += slots_of(target, (IsaId)id) > 0;
        if (slots_of(target, (IsaId)id) == 0 && without++ == 0)
            lone = (IsaId)id;
    }
    if (with > 1 && without == 1)
        diag_warning(port->context, port_loc(port, target->isa_entries[lone].source), NULL,
                     "'%s' is the only jump with no delay slot; does it lack the type that "
                     "define_delay tests?",
                     port_syntax(port, lone));
}

/* How far past its own address a jump links, or -1 unless it links by (here). */
static int64_t link_distance(const PatternNode *meaning) {
    FOR_EACH_NODE (node, meaning) {
        const PatternNode *value =
            node->op == OP_SET && node[1].op != OP_PC ? pattern_end(node + 1) : NULL;
        if (value && value->op == OP_HERE)
            return 0;
        if (value && value->op == OP_PLUS && value[1].op == OP_HERE && value[2].op == OP_CONST)
            return value[2].value;
    }
    return -1;
}

static void doubt_link(const Port *port, IsaId id) {
    const Target *target = port->target;
    int64_t offset = target->machine->convention.return_offset;
    int64_t distance = link_distance(meaning_of(target, id));
    int length = target->isa_entries[id].size * (1 + (int)slots_of(target, id));
    if (distance < 0 || distance + offset == 0 || distance + offset == length)
        return;
    diag_warning(port->context,
                 offset ? port_directive_loc(port, "define_abi")
                        : port_loc(port, target->isa_entries[id].source),
                 NULL, "a function would return %d past '%s', which with its slots is %d long",
                 (int)(distance + offset), port_syntax(port, id), length);
}

static void doubt_slow_jump(const Port *port, IsaId id) {
    const Target *target = port->target;
    if (!target->pipeline || !target->tuning->lacks_interlocks)
        return;
    const Reservation *reservation = &target->reservations[pipeline_reservation(
        target->pipeline, target->isa_entries[id].attribute_row, ACCESS_NONE)];
    VEC_FOR_EACH (directive, &port->directives)
        if (reservation->latency > 1 + slots_of(target, id) &&
            sexp_is(*directive, "define_insn_reservation") &&
            !strcmp((*directive)->items[1]->text, target_text(target, reservation->name)))
            diag_warning(port->context, (*directive)->loc, NULL,
                         "with no interlocks, a jump must end by the time its slots do; give jumps "
                         "a reservation of one cycle");
}

void check_jumps(const Port *port) {
    diag_hide_repeats(port->context, true);
    doubt_missing_slots(port);
    for (uint32_t id = 1; id < port->target->isa_entries_count; id++) {
        if (!is_jump(port, (IsaId)id))
            continue;
        doubt_link(port, (IsaId)id);
        doubt_slow_jump(port, (IsaId)id);
    }
    diag_hide_repeats(port->context, false);
}
