/* inline.c: chooses the calls to replace by their callees' bodies.
 *
 * Callees are optimized first, so their sizes are close to final. A call is inlined if the program
 * shrinks, or if it grows by no more than an allowance that depends on how often the call runs and
 * on what is known of its arguments. Each pass looks at each call once, and never at those in the
 * bodies that it copies, so it ends. */
#include "ir/cfg.h"
#include "ir/loops.h"
#include "opt/cost.h"
#include "opt/splice.h"

/* Sizes are those of cost.h. */
enum {
    FUNCTION_OVERHEAD = 4, /* what a function costs beyond its body */
    TINY_GROWTH = 4,
    PLAIN_GROWTH = 14,
    HINTED_GROWTH = 70,
    LOOP_BONUS = 16,
    CONSTANT_BONUS = 12,
    LARGE_CALLER = 3000, /* beyond this, a caller may at most double */
    HUGE_CALLER = 8000,  /* beyond this, it takes only what is tiny */
    LARGE_FRAME = 256,   /* in units; beyond this, a frame grows by at most the factor below */
    FRAME_GROWTH = 10,
    DEEP_NESTING = 32, /* each level optimizes a body anew, so a longer chain would be quadratic */
};

static const float cold_frequency = 0.02f;

typedef struct {
    Program *program;
    Func *fn;
    Arena *scratch;
    bool is_measured;
    uint32_t size, size_limit;
    uint64_t frame_limit;
    Loops *loops;
    float *frequencies;
} Inliner;

static const BodyCost *callee_cost(Inliner *in, SymbolId callee) {
    Summary *summary = program_summary(in->program, callee);
    if (!summary->is_measured) {
        summary->cost = cost_of_body(module_symbol(in->fn->module, callee)->func, in->scratch);
        summary->is_measured = true;
    }
    return &summary->cost;
}

static bool is_candidate(Inliner *in, SymbolId callee) {
    const Module *module = in->fn->module;
    const Symbol *symbol = module_symbol(module, callee);
    if (callee == in->fn->symbol || !program_summary(in->program, callee)->is_ready)
        return false;
    if (symbol->flags & SYMF_ALWAYS_INLINE)
        return callee_cost(in, callee)->can_inline;
    if (module->options.level == 0 || module->options.no_inline)
        return false;
    if (symbol->flags & (SYMF_NO_INLINE | SYMF_OPAQUE | SYMF_RETURNS_TWICE))
        return false;
    /* Every definition of a function declared inline must mean the same. */
    bool is_known = symbol->linkage == LINKAGE_INLINE || module_symbol_is_final(module, callee) ||
                    (symbol->flags & SYMF_INLINE_HINT && symbol->linkage == LINKAGE_EXTERNAL);
    return is_known && callee_cost(in, callee)->can_inline;
}

static void measure_caller(Inliner *in) {
    if (in->is_measured)
        return;
    BodyCost cost = cost_of_body(in->fn, in->scratch);
    in->is_measured = true;
    in->size = cost.size;
    in->size_limit = cost.size * 2 < LARGE_CALLER ? LARGE_CALLER : cost.size * 2;
    if (in->size_limit > HUGE_CALLER)
        in->size_limit = HUGE_CALLER;
    in->frame_limit = LARGE_FRAME + cost.frame_size * FRAME_GROWTH;
}

static bool has_room(Inliner *in, const BodyCost *cost) {
    measure_caller(in);
    return in->size + cost->size <= in->size_limit && cost->frame_size <= in->frame_limit;
}

/* Whether inlining every call, and dropping the function, makes the program no larger. */
static bool pays_for_itself(const Inliner *in, SymbolId callee, int64_t growth) {
    const Summary *summary = program_summary(in->program, callee);
    const Symbol *symbol = module_symbol(in->fn->module, callee);
    if (summary->address_uses || summary->nesting >= DEEP_NESTING ||
        symbol->linkage == LINKAGE_INLINE || !program_may_drop(in->program, callee))
        return false;
    /* A caller that must be inlined takes its calls along to each of its own callers. */
    int64_t calls = summary->calls, copies = program_summary(in->program, in->fn->symbol)->calls;
    if (module_symbol(in->fn->module, in->fn->symbol)->flags & SYMF_ALWAYS_INLINE && copies > 1)
        calls += copies - 1;
    return growth * calls <= (int64_t)summary->cost.size + FUNCTION_OVERHEAD;
}

static bool has_deciding_constant(const Func *fn, Value call, const BodyCost *cost) {
    for (uint32_t params = cost->deciding_params; params; params &= params - 1) {
        Op op = ir_op(fn, ir_arg(fn, call, (uint32_t)__builtin_ctz(params) + 1));
        if (op == OP_CONST || op == OP_SYMBOL || op == OP_SLOT)
            return true;
    }
    return false;
}

static void estimate_frequencies(Inliner *in) {
    if (in->frequencies)
        return;
    DomTree *dom = dom_build(in->scratch, in->fn);
    in->loops = loops_find(in->scratch, in->fn, dom);
    in->frequencies = loops_estimate_frequencies(in->scratch, in->fn, dom, in->loops);
}

static bool is_worth_growth(Inliner *in, Value call, SymbolId callee, int64_t growth) {
    const Module *module = in->fn->module;
    uint32_t flags = module_symbol(module, callee)->flags;
    if (module->options.for_size || flags & SYMF_NO_RETURN ||
        module_symbol(module, in->fn->symbol)->flags & SYMF_COLD)
        return false;
    int64_t allowance = flags & SYMF_INLINE_HINT    ? HINTED_GROWTH
                        : module->options.level > 1 ? PLAIN_GROWTH
                                                    : TINY_GROWTH;
    if (has_deciding_constant(in->fn, call, callee_cost(in, callee)))
        allowance += flags & SYMF_INLINE_HINT ? HINTED_GROWTH : CONSTANT_BONUS;
    if (growth > allowance + LOOP_BONUS)
        return false;

    estimate_frequencies(in);
    BlockId block = ir_inst(in->fn, call)->block;
    if (in->frequencies[block] < cold_frequency)
        return false;
    bool is_hot = in->loops->loop_of[block] && in->frequencies[block] >= 1;
    return growth <= allowance || is_hot;
}

static bool should_inline(Inliner *in, Value call, SymbolId callee) {
    if (!is_candidate(in, callee))
        return false;
    uint32_t flags = module_symbol(in->fn->module, callee)->flags;
    const BodyCost *cost = callee_cost(in, callee);
    int64_t growth = (int64_t)cost->size - cost_of_inst(in->fn, call);
    if (flags & SYMF_ALWAYS_INLINE || (growth <= 0 && cost->frame_size <= LARGE_FRAME))
        return true;
    if (flags & SYMF_COLD)
        return false;
    if (!pays_for_itself(in, callee, growth) && !is_worth_growth(in, call, callee, growth))
        return false;
    if (!has_room(in, cost) && (growth > TINY_GROWTH || cost->frame_size))
        return false;
    in->size += (uint32_t)(growth > 0 ? growth : 0);
    return true;
}

static bool is_indirect_call(const Func *fn, Value value) {
    return ir_op(fn, value) == OP_CALL && ir_op(fn, ir_arg(fn, value, 0)) != OP_SYMBOL;
}

static uint32_t count_indirect_calls(const Func *fn) {
    uint32_t count = 0;
    FOR_EACH_BLOCK (block, fn)
        FOR_EACH_INST (value, fn, block)
            count += is_indirect_call(fn, value);
    return count;
}

static bool calls_any_candidate(Inliner *in) {
    VEC_FOR_EACH (reference, &program_summary(in->program, in->fn->symbol)->references)
        if (module_symbol(in->fn->module, reference->symbol)->func &&
            is_candidate(in, reference->symbol))
            return true;
    return false;
}

static IndexVec choose_calls(Inliner *in) {
    Func *fn = in->fn;
    IndexVec chosen = {0};
    FOR_EACH_BLOCK (block, fn) {
        FOR_EACH_INST (value, fn, block) {
            SymbolId callee = ir_op(fn, value) == OP_CALL ? program_callee(fn, value) : 0;
            if (callee && should_inline(in, value, callee))
                VEC_PUSH(in->scratch, &chosen, value);
        }
    }
    return chosen;
}

static void count_nesting(Program *program, SymbolId caller, SymbolId callee) {
    uint32_t nesting = program_summary(program, callee)->nesting + 1;
    if (nesting > program_summary(program, caller)->nesting)
        program_summary(program, caller)->nesting = nesting;
}

bool inline_calls(Program *program, Func *fn, Arena *scratch) {
    Inliner in = {.program = program, .fn = fn, .scratch = scratch};
    if (!calls_any_candidate(&in))
        return false;
    IndexVec chosen = choose_calls(&in);
    if (!chosen.count)
        return false;

    /* From the last to the first, so that splitting a block moves each instruction once. */
    SlotPool pool = {0};
    while (chosen.count) {
        Value call = VEC_POP(&chosen);
        const Func *callee = module_symbol(fn->module, program_callee(fn, call))->func;
        count_nesting(program, fn->symbol, callee->symbol);
        splice_call(fn, call, callee, &pool, scratch);
    }
    cfg_remove_unreachable(fn, scratch);
    program_summary(program, fn->symbol)->indirect_calls = count_indirect_calls(fn);
    return true;
}

/* Looks again if folding has made a call direct. */
bool inline_revealed_calls(Program *program, Func *fn, Arena *scratch) {
    uint32_t before = program_summary(program, fn->symbol)->indirect_calls;
    if (!before || count_indirect_calls(fn) >= before)
        return false;
    program_rescan(program, fn->symbol);
    return inline_calls(program, fn, scratch);
}
