/* store.c: puts reservations, bypasses and automata into the plug-in's tables. */
#include "md/attributes/attributes.h"
#include "md/pipeline/pipeline.h"
#include "target/pipeline.h"

#include <fnmatch.h>

/* Bypasses */

typedef struct {
    Bypass bypass;
    bool *is_producer, *is_consumer; /* by origin */
    bool has_guard;
} BypassRule;

typedef VEC(BypassRule) BypassRules;

/* Names may have the shell's wildcards. */
static bool *reservations_named(const PipelineModel *model, const Sexp *list) {
    bool *is_named = ARENA_ARRAY(model->arena, bool, model->reservations.count + 1);
    SexpVec patterns = sexp_split(model->arena, list, ',');
    VEC_FOR_EACH (pattern, &patterns) {
        bool has_match = false;
        for (uint32_t i = 0; i < model->reservations.count; i++) {
            const InsnReservation *reservation = &model->reservations.items[i];
            if (reservation->test && fnmatch((*pattern)->text, reservation->name->text, 0) == 0)
                is_named[i + 1] = has_match = true;
        }
        if (!has_match)
            diag_error(model->context, list->loc, "no define_insn_reservation matches '%s'",
                       (*pattern)->text);
    }
    return is_named;
}

/* GCC calls the function that a guard names. Here that name would just be true. */
static const char *refusal_of_function(Arena *arena, const char *guard) {
    return arena_printf(
        arena,
        "_Static_assert(__builtin_classify_type(%s) != __builtin_classify_type(&\"\"), "
        "\"a guard is an expression over feeds_address and its kin, not a function\");",
        guard + strspn(guard, "! "));
}

/* A guard is C over the options and the kind of use. Those are few, so each becomes a condition,
 * and the simulator needs no instructions in RTL to ask it. */
static uint16_t guard_condition(Generator *gen, const Sexp *guard, unsigned feeds) {
    Arena *arena = &gen->context->arena;
    const char *text = arena_printf(
        arena,
        "({ enum { feeds_address = %d, feeds_stored_data = %d, feeds_shift = %d, "
        "feeds_multiply = %d, store_data_bypass_p = feeds_stored_data && !feeds_address }; "
        "%s %s; })",
        (feeds & FEEDS_ADDRESS) != 0, (feeds & FEEDS_STORED_DATA) != 0, (feeds & FEEDS_SHIFT) != 0,
        (feeds & FEEDS_MULTIPLY) != 0, feeds ? "" : refusal_of_function(arena, guard->text),
        guard->text);
    return gen_condition(gen, sexp_atom(arena, SEXP_STRING, guard->loc, text));
}

static BypassRules read_bypasses(Generator *gen, const PipelineModel *model) {
    BypassRules rules = {0};
    VEC_FOR_EACH (item, &model->bypasses) {
        const Sexp *directive = *item;
        BypassRule rule = {.bypass.latency = (uint16_t)directive->items[1]->value,
                           .is_producer = reservations_named(model, directive->items[2]),
                           .is_consumer = reservations_named(model, directive->items[3]),
                           .has_guard = directive->count > 4 && *directive->items[4]->text};
        for (unsigned feeds = 0; rule.has_guard && feeds < FEEDS_COUNT; feeds++)
            rule.bypass.guards[feeds] = guard_condition(gen, directive->items[4], feeds);
        VEC_PUSH(model->arena, &rules, rule);
    }
    return rules;
}

static void store_bypasses(Generator *gen, const GeneratedPipeline *pipeline,
                           const BypassRules *rules, uint32_t producer, bool guarded) {
    const IndexVec *origins = &pipeline->origins;
    VEC_FOR_EACH (rule, rules) {
        if (rule->has_guard != guarded || !rule->is_producer[origins->items[producer]])
            continue;
        for (uint32_t consumer = 0; consumer < origins->count; consumer++) {
            rule->bypass.consumer = (ReservationId)(consumer + 1);
            if (rule->is_consumer[origins->items[consumer]])
                VEC_PUSH(&gen->context->arena, &gen->bypasses, rule->bypass);
        }
    }
}

static void store_reservations(Generator *gen, const GeneratedPipeline *pipeline) {
    Arena *arena = &gen->context->arena;
    BypassRules rules = read_bypasses(gen, &pipeline->model);
    VEC_PUSH(arena, &gen->reservations, (Reservation){.latency = 1});
    for (uint32_t i = 0; i < pipeline->automata.count; i++)
        VEC_PUSH(arena, &gen->reservation_columns, NO_COLUMN);
    for (uint32_t i = 0; i < pipeline->model.reservations.count; i++) {
        const InsnReservation *declared = &pipeline->model.reservations.items[i];
        Reservation reservation = {.name = gen_text(gen, declared->name->text),
                                   .latency = (uint16_t)declared->latency,
                                   .first_bypass = gen->bypasses.count,
                                   .first_column = gen->reservation_columns.count};
        /* The first that applies counts, and one with a guard is the more specific. */
        store_bypasses(gen, pipeline, &rules, i, true);
        store_bypasses(gen, pipeline, &rules, i, false);
        reservation.bypass_count = (uint16_t)(gen->bypasses.count - reservation.first_bypass);
        VEC_FOR_EACH (automaton, &pipeline->automata)
            VEC_PUSH(arena, &gen->reservation_columns, automaton->column_of[i]);
        VEC_PUSH(arena, &gen->reservations, reservation);
    }
}

/* Automata */

static void store_queries(Generator *gen, const PipelineModel *model, const BuiltAutomaton *built) {
    Arena *arena = &gen->context->arena;
    uint8_t bit = 0;
    VEC_FOR_EACH (index, &built->group->units) {
        const Unit *unit = &model->units.items[*index];
        if (unit->is_query)
            VEC_PUSH(arena, &gen->query_units,
                     (QueryUnit){gen_text(gen, unit->name->text),
                                 (uint16_t)(gen->automata.count - 1), bit++});
    }
    for (uint32_t state = 0; built->query_masks && state < built->state_count; state++)
        VEC_PUSH(arena, &gen->query_masks, built->query_masks[state]);
}

static void store_automaton(Generator *gen, const PipelineModel *model,
                            const BuiltAutomaton *built) {
    Arena *arena = &gen->context->arena;
    const Sexp *name = built->group->name;
    if (built->state_count > UINT16_MAX)
        diag_error(gen->context, name->loc,
                   "automaton '%s' has %u states, and a plug-in holds %d; split its units",
                   name->text, built->state_count, UINT16_MAX);
    VEC_PUSH(arena, &gen->automata,
             (Automaton){gen_text(gen, name->text), gen->transition_groups.count,
                         built->group_count, gen->query_masks.count});
    VEC_FOR_EACH (group, &built->groups)
        VEC_PUSH(
            arena, &gen->transition_groups,
            (TransitionGroup){group->accepted, gen->transitions.count + group->first_transition});
    VEC_FOR_EACH (state, &built->transitions)
        VEC_PUSH(arena, &gen->transitions, (AutomatonState)*state);
    store_queries(gen, model, built);
}

static bool tuning_uses(const Generator *gen, uint32_t tuning, const BuiltAutomaton *automaton) {
    uint32_t entry_count = gen->row_reservations.count / gen->tunings.count;
    for (uint32_t i = tuning * entry_count; i < (tuning + 1) * entry_count; i++) {
        const GuardedValue *run = &gen->guarded_values.items[gen->row_reservations.items[i]];
        do {
            if (run->value && automaton->column_of[run->value - 1] != NO_COLUMN)
                return true;
        } while (run++->condition);
    }
    return false;
}

static void check_tunings(Generator *gen, const GeneratedPipeline *pipeline) {
    for (uint32_t tuning = 0; tuning < gen->tunings.count; tuning++) {
        unsigned count = 0;
        VEC_FOR_EACH (automaton, &pipeline->automata)
            if (tuning_uses(gen, tuning, automaton) && ++count == MAX_TUNING_AUTOMATA + 1)
                diag_error(gen->context, automaton->group->name->loc,
                           "tuning '%s' uses more than %d automata and function units",
                           gen->strings.items + gen->tunings.items[tuning].name,
                           MAX_TUNING_AUTOMATA);
    }
}

static GeneratedPipeline *read_model(Context *context, const SexpVec *directives) {
    GeneratedPipeline *pipeline = ARENA_NEW(&context->arena, GeneratedPipeline);
    model_read(&pipeline->model, context, directives);
    return pipeline;
}

void gen_read_pipeline(Generator *gen) {
    uint32_t errors = diag_error_count(gen->context);
    GeneratedPipeline *pipeline = gen->pipeline = read_model(gen->context, &gen->directives);
    if (diag_error_count(gen->context) == errors)
        pipeline_assign_rows(gen, pipeline);
    if (diag_error_count(gen->context) != errors)
        return;
    pipeline->automata = automata_build(&pipeline->model);
    store_reservations(gen, pipeline);
    VEC_FOR_EACH (automaton, &pipeline->automata)
        store_automaton(gen, &pipeline->model, automaton);
    check_tunings(gen, pipeline);
}

/* Any file */

static bool has_directive(const SexpVec *directives, const char *head) {
    VEC_FOR_EACH (directive, directives)
        if (sexp_is(*directive, head))
            return true;
    return false;
}

/* Function units are lowered for the rows that exist. Where the instructions cannot be read, each
 * value of each attribute stands for one. */
static const GeneratedPipeline *with_function_units(Context *context,
                                                    const Description *description) {
    Generator gen;
    if (has_directive(&description->directives, "define_machine")) {
        gen_read_all(&gen, context, description);
    } else {
        gen = (Generator){.context = context,
                          .directives = md_expand(context, description->directives)};
        VEC_PUSH(&context->arena, &gen.strings, '\0');
        gen_read_options(&gen);
        gen_read_attributes(&gen);
        attributes_add_row_for_each_value(&gen);
        gen_read_pipeline(&gen);
    }
    gen_free(&gen);
    return gen.pipeline;
}

static const GeneratedPipeline *without_rows(Context *context, const Description *description) {
    SexpVec directives = md_expand(context, description->directives);
    GeneratedPipeline *pipeline = read_model(context, &directives);
    if (diag_error_count(context) == 0)
        pipeline->automata = automata_build(&pipeline->model);
    return pipeline;
}

const GeneratedPipeline *pipeline_of_description(Context *context, const Description *description) {
    const GeneratedPipeline *pipeline =
        has_directive(&description->directives, "define_function_unit")
            ? with_function_units(context, description)
            : without_rows(context, description);
    return diag_error_count(context) ? NULL : pipeline;
}
