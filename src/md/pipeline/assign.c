/* assign.c: which reservation an instruction has, by tuning, row and access to memory.
 *
 * The first define_insn_reservation whose test passes counts, and every function unit whose test
 * does. Where options decide a test, each outcome gets its own reservation. */
#include "md/attributes/attributes.h"
#include "md/pipeline/function_units.h"
#include "md/pipeline/keys.h"
#include "md/pipeline/pipeline.h"

enum { MAX_OUTCOMES = 256 };

typedef struct {
    Generator *gen;
    GeneratedPipeline *pipeline;
    FunctionUnits units;
    uint32_t declared_count;
    KeyTable combinations;
    IndexVec reservation_of_combination;

    /* Of the subject in hand. */
    AttributeSubject subject;
    uint32_t origin;
    uint8_t *bits; /* by use of a function unit */
    unsigned outcome_count;
    SourceLoc loc;
} Assigner;

static uint32_t add_combined(Assigner *assigner) {
    PipelineModel *model = &assigner->pipeline->model;
    InsnReservation reservation = {0};
    if (assigner->origin)
        reservation = model->reservations.items[assigner->origin - 1];
    reservation.test = NULL;
    function_units_reserve(model, &assigner->units, assigner->bits, &reservation);
    VEC_PUSH(model->arena, &model->reservations, reservation);
    VEC_PUSH(model->arena, &assigner->pipeline->origins, assigner->origin);
    return model->reservations.count;
}

static uint32_t reservation_in_hand(Assigner *assigner) {
    Arena *arena = assigner->pipeline->model.arena;
    uint32_t use_count = assigner->units.uses.count;
    bool uses_any = false;
    for (uint32_t i = 0; i < use_count; i++)
        uses_any |= assigner->bits[i] & PASSES_TEST;
    if (!uses_any)
        return assigner->origin;
    uint32_t word_count = use_count / sizeof(uint64_t) + 2;
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, word_count);
    words[0] = assigner->origin;
    memcpy(words + 1, assigner->bits, use_count);
    uint32_t combination = keys_intern(&assigner->combinations, (Key){words, word_count});
    if (combination == assigner->reservation_of_combination.count)
        VEC_PUSH(arena, &assigner->reservation_of_combination, add_combined(assigner));
    return assigner->reservation_of_combination.items[combination];
}

/* Settles the function units' tests from `step` on: for each use, its test and its conflicts.
 * An outcome where a test passes comes before that where it fails, which needs no condition. */
static void add_outcomes(Assigner *assigner, uint32_t step, const char *condition) {
    Generator *gen = assigner->gen;
    if (step == 2 * assigner->units.uses.count) {
        if (++assigner->outcome_count > MAX_OUTCOMES)
            diag_fatal(gen->context, assigner->loc,
                       "an instruction's units depend on options in more than %d ways",
                       MAX_OUTCOMES);
        attributes_guard_value(gen, assigner->loc, condition,
                               (int32_t)reservation_in_hand(assigner));
        return;
    }
    const UnitUse *use = &assigner->units.uses.items[step / 2];
    const Sexp *test = step % 2 ? use->conflicts : use->test;
    uint8_t bit = step % 2 ? IS_IN_CONFLICTS : PASSES_TEST;
    const char *passes = test ? attributes_test(gen, test, assigner->subject) : NULL;
    if (passes) {
        assigner->loc = *passes ? test->loc : assigner->loc;
        assigner->bits[step / 2] |= bit;
        add_outcomes(assigner, step + 1, condition_and(&gen->context->arena, condition, passes));
        assigner->bits[step / 2] &= (uint8_t)~bit;
    }
    if (!passes || *passes)
        add_outcomes(assigner, step + 1, condition);
}

static void assign(Assigner *assigner, AttributeSubject subject) {
    Generator *gen = assigner->gen;
    VEC_PUSH(&gen->context->arena, &gen->row_reservations, gen->guarded_values.count);
    assigner->subject = subject;
    assigner->outcome_count = 0;
    for (uint32_t i = 0; i < assigner->declared_count; i++) {
        const Sexp *test = assigner->pipeline->model.reservations.items[i].test;
        const char *condition = attributes_test(gen, test, subject);
        if (!condition)
            continue;
        assigner->origin = i + 1;
        assigner->loc = test->loc;
        add_outcomes(assigner, 0, condition);
        if (!*condition)
            return;
    }
    assigner->origin = 0;
    add_outcomes(assigner, 0, "");
}

void pipeline_assign_rows(Generator *gen, GeneratedPipeline *pipeline) {
    PipelineModel *model = &pipeline->model;
    uint32_t errors = diag_error_count(gen->context);
    Assigner assigner = {.gen = gen,
                         .pipeline = pipeline,
                         .units = function_units_read(model, &gen->directives),
                         .declared_count = model->reservations.count};
    if (assigner.declared_count + assigner.units.uses.count == 0 ||
        diag_error_count(gen->context) != errors)
        return;
    assigner.bits = ARENA_ARRAY(model->arena, uint8_t, assigner.units.uses.count);
    for (uint32_t i = 0; i < assigner.declared_count; i++) {
        VEC_PUSH(model->arena, &pipeline->origins, i + 1);
        /* An earlier test may hide this one from every row, and its mistakes with it. */
        attributes_test(gen, model->reservations.items[i].test, (AttributeSubject){0});
    }
    for (uint32_t tuning = 0; tuning < gen->tunings.count; tuning++)
        for (uint32_t row = 0; row < attributes_row_count(gen); row++)
            for (MemoryAccess access = 0; access < ACCESS_COUNT; access++)
                assign(&assigner, (AttributeSubject){(AttributeRow)row, (uint16_t)tuning, access});
    keys_free(&assigner.combinations);
}
