/* Checks dominators, loops and phis against their definitions, on random graphs. Some are ladders,
 * whose frontiers are quadratic, and some nest loops without bound. */
#include "bare_function.h"
#include "ir/cfg.h"
#include "ir/loops.h"
#include "ir/variables.h"
#include "random_values.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { TRIALS = 60, MOST_BLOCKS = 700, VARIABLES = 8, WALKS = 40 };

typedef enum { SCATTERED, LOCAL, LADDER, NEST, SHAPE_COUNT } Shape;

static BlockId side_way(uint64_t *seed, Shape shape, BlockId from, uint32_t count) {
    switch (shape) {
    case SCATTERED: return random_below(seed, count);
    case LOCAL: return from + random_below(seed, 9) - 3;
    case LADDER: return from < count / 2 ? count / 2 + from : from - random_below(seed, 4);
    default: return from > count / 2 ? count - from : 0;
    }
}

/* A path through all blocks, some of which have a second way out. */
static Func *random_graph(Context *context, uint64_t *seed, Shape shape) {
    Func *fn = bare_function(context);
    uint32_t count = 3 + random_below(seed, MOST_BLOCKS - 3);
    while (fn->blocks.count < count)
        cfg_new_block(fn);
    for (BlockId from = ENTRY_BLOCK; from + 1 < count; from++) {
        cfg_add_edge(fn, from, from + 1);
        BlockId to = side_way(seed, shape, from, count);
        if (to > ENTRY_BLOCK && to < count && to != from + 1 && random_below(seed, 8))
            cfg_add_edge(fn, from, to);
    }
    return fn;
}

static void mark_reached(const Func *fn, BlockId block, BlockId avoided, bool *is_reached) {
    if (block == avoided || is_reached[block])
        return;
    is_reached[block] = true;
    VEC_FOR_EACH (succ, &ir_block(fn, block)->succs)
        mark_reached(fn, *succ, avoided, is_reached);
}

static void check_dominators(const Func *fn, const DomTree *dom) {
    FOR_EACH_BLOCK (above, fn) {
        bool is_reached[MOST_BLOCKS] = {0};
        mark_reached(fn, ENTRY_BLOCK, above, is_reached);
        FOR_EACH_BLOCK (below, fn)
            assert_int_equal(dom_dominates(dom, above, below), !is_reached[below]);
        if (above != ENTRY_BLOCK)
            assert_int_equal(dom->depth[above], dom->depth[dom->parent[above]] + 1);
    }
}

static void check_loops(const Func *fn, const DomTree *dom, const Loops *loops) {
    for (LoopId id = 1; id < loops->loops.count; id++) {
        const Loop *loop = &loops->loops.items[id];
        assert_in_range(loop->depth, 1, 24);
        assert_int_equal(loop->blocks.items[0], loop->header);
        VEC_FOR_EACH (block, &loop->blocks) {
            assert_true(dom_dominates(dom, loop->header, *block));
            VEC_FOR_EACH (pred, &ir_block(fn, *block)->preds)
                if (*block != loop->header || dom_dominates(dom, *block, *pred))
                    assert_true(loops_contain(loops, id, *pred));
        }
    }
}

/* What a block does with one variable: it reads first, and writes a constant after. */
typedef struct {
    Value read, written;
} Accesses;

/* Half of the variables keep to a few neighbouring blocks, and a quarter are set only early. */
static Accesses *use_variable(Arena *arena, uint64_t *seed, Func *fn, Variables *vars) {
    Accesses *accesses = ARENA_ARRAY(arena, Accesses, fn->blocks.count);
    Var var = vars_declare(vars, MODE_I32);
    BlockId first = var % 2 ? ENTRY_BLOCK : 1 + random_below(seed, fn->blocks.count - 1);
    uint32_t span = var % 2 ? MOST_BLOCKS : 6, rarity = var % 2 ? 1 + random_below(seed, 60) : 2;
    BlockId last_writer = var % 4 == 1 ? random_below(seed, 40) : MOST_BLOCKS;
    for (BlockId block = first; block < first + span && block < fn->blocks.count; block++) {
        if (block != first && !random_below(seed, rarity))
            accesses[block].read = vars_read(vars, var, block);
        if (block == first || (block <= last_writer && !random_below(seed, rarity)))
            vars_write(vars, var, block, accesses[block].written = ir_int(fn, MODE_I32, block));
    }
    return accesses;
}

static Value current_value(const Func *fn, const Value *held, Value value) {
    value = ir_resolve(fn, value);
    return ir_op(fn, value) == OP_PHI ? held[value] : value;
}

static void cross_edge(Func *fn, Value *held, BlockId from, BlockId to) {
    Value arriving[VARIABLES] = {0};
    uint32_t index = cfg_pred_index(fn, to, from), count = 0;
    FOR_EACH_PHI (phi, fn, to)
        arriving[count++] = current_value(fn, held, ir_arg(fn, phi, index));
    count = 0;
    FOR_EACH_PHI (phi, fn, to)
        held[phi] = arriving[count++];
}

/* Gives how many reads it checked. */
static unsigned walk(Arena *arena, uint64_t *seed, Func *fn, const Accesses *accesses) {
    Value *held = ARENA_ARRAY(arena, Value, fn->insts.count), latest = 0;
    unsigned checked = 0;
    BlockId block = ENTRY_BLOCK;
    for (int step = 0; step < 2 * MOST_BLOCKS; step++) {
        if (accesses[block].read && latest) {
            assert_int_equal(current_value(fn, held, accesses[block].read), latest);
            checked++;
        }
        latest = accesses[block].written ? accesses[block].written : latest;
        IndexVec succs = ir_block(fn, block)->succs;
        if (!succs.count)
            break;
        BlockId next = succs.items[random_below(seed, 16) ? 0 : succs.count - 1];
        cross_edge(fn, held, block, next);
        block = next;
    }
    return checked;
}

static unsigned check_variables(Arena *arena, uint64_t *seed, Func *fn) {
    Variables *vars = vars_new(arena, fn);
    const Accesses *accesses[VARIABLES];
    for (int i = 0; i < VARIABLES; i++)
        accesses[i] = use_variable(arena, seed, fn, vars);
    vars_finish(vars);
    unsigned checked = 0;
    for (int i = 0; i < VARIABLES * WALKS; i++)
        checked += walk(arena, seed, fn, accesses[i % VARIABLES]);
    return checked;
}

static void analyses_agree_with_their_definitions(void **state) {
    (void)state;
    uint64_t seed = 1;
    unsigned reads = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Context context;
        context_init(&context, "graph_test");
        Func *fn = random_graph(&context, &seed, (Shape)(trial % SHAPE_COUNT));
        const DomTree *dom = dom_build(&context.arena, fn);
        check_dominators(fn, dom);
        check_loops(fn, dom, loops_find(&context.arena, fn, dom));
        reads += check_variables(&context.arena, &seed, fn);
        module_free(fn->module);
        context_free(&context);
    }
    assert_true(reads > 1000 * TRIALS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(analyses_agree_with_their_definitions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
