/* variables.c: SSA construction, after Cytron and others, one variable at a time.
 *
 * The blocks that write a variable, and those where the writes merge, are its definitions.
 * Each covers a stretch of the walk of the dominator tree, so a binary search finds the one that
 * reaches a block. A phi is made only when a read turns out to need it, so none is dead. */
#include "ir/variables.h"
#include "ir/build.h"
#include "ir/merges.h"

enum { MAX_TRIVIAL_PHI_ROUNDS = 4 };

/* What one block does with one variable. */
typedef struct {
    BlockId block;
    Value stand_in; /* for the value on entry: a phi in no block */
    Value last;
    uint32_t next; /* the variable's next site */
} Site;

typedef struct {
    Mode mode;
    bool has_stand_in;
    uint32_t first_site, recent_site;
} Variable;

struct Variables {
    Arena *arena;
    Func *fn;
    VEC(Variable) variables;
    VEC(Site) sites;
    Map site_of;
};

Variables *vars_new(Arena *arena, Func *fn) {
    Variables *vars = ARENA_NEW(arena, Variables);
    vars->arena = arena;
    vars->fn = fn;
    VEC_PUSH(arena, &vars->variables, (Variable){0});
    VEC_PUSH(arena, &vars->sites, (Site){0});
    return vars;
}

Var vars_declare(Variables *vars, Mode mode) {
    VEC_PUSH(vars->arena, &vars->variables, (Variable){.mode = mode});
    return vars->variables.count - 1;
}

static Site *find_site(Variables *vars, Var var, BlockId block) {
    Variable *variable = &vars->variables.items[var];
    if (vars->sites.items[variable->recent_site].block != block)
        variable->recent_site = map_get(&vars->site_of, map_pair(var, block));
    if (!variable->recent_site) {
        VEC_PUSH(vars->arena, &vars->sites, (Site){.block = block, .next = variable->first_site});
        variable->first_site = variable->recent_site = vars->sites.count - 1;
        map_put(vars->arena, &vars->site_of, map_pair(var, block), variable->first_site);
    }
    return &vars->sites.items[variable->recent_site];
}

void vars_write(Variables *vars, Var var, BlockId block, Value value) {
    find_site(vars, var, block)->last = value;
}

Value vars_read(Variables *vars, Var var, BlockId block) {
    Site *site = find_site(vars, var, block);
    if (!site->last) {
        Variable *variable = &vars->variables.items[var];
        site->last = site->stand_in = ir_new(vars->fn, OP_PHI, variable->mode, NULL, 0);
        variable->has_stand_in = true;
    }
    return ir_resolve(vars->fn, site->last);
}

/* What a block holds of the variable at hand. Stale unless `var` is that variable. */
typedef struct {
    Var var;
    bool merges;
    Value phi, written;
} Definition;

/* From this time of the tree's walk on, `block` is the nearest definition, or 0. */
typedef struct {
    uint32_t from;
    BlockId block;
} Stretch;

typedef struct {
    Variables *vars;
    Func *fn;
    Arena *arena;
    const DomTree *dom;
    MergeFinder *merges;
    Definition *definitions; /* by block */
    Var var;
    VEC(Stretch) defining, stretches;
    IndexVec writers, readers, open, phis;
} Placer;

static bool is_reachable(const Placer *p, BlockId block) {
    return p->dom->enter[block] != 0;
}

static Definition *define(Placer *p, BlockId block) {
    Definition *definition = &p->definitions[block];
    if (definition->var != p->var) {
        *definition = (Definition){.var = p->var};
        VEC_PUSH(p->arena, &p->defining, (Stretch){p->dom->enter[block], block});
    }
    return definition;
}

static void find_definitions(Placer *p, const Variable *variable) {
    const Site *sites = p->vars->sites.items;
    p->defining.count = p->writers.count = p->readers.count = 0;
    for (const Site *site = &sites[variable->first_site]; site != sites;
         site = &sites[site->next]) {
        if (site->stand_in)
            VEC_PUSH(p->arena, &p->readers, site->block);
        if (site->last != site->stand_in && is_reachable(p, site->block)) {
            define(p, site->block)->written = site->last;
            VEC_PUSH(p->arena, &p->writers, site->block);
        }
    }
    IndexVec merges = merges_find(p->merges, p->writers, p->readers);
    VEC_FOR_EACH (join, &merges)
        define(p, *join)->merges = true;
}

static int compare_stretches(const void *a, const void *b) {
    return (int)((const Stretch *)a)->from - (int)((const Stretch *)b)->from;
}

static void close_stretches_before(Placer *p, uint32_t time) {
    while (p->open.count && p->dom->leave[VEC_LAST(&p->open)] < time) {
        uint32_t end = p->dom->leave[VEC_POP(&p->open)];
        VEC_PUSH(p->arena, &p->stretches, (Stretch){end, p->open.count ? VEC_LAST(&p->open) : 0});
    }
}

static void find_stretches(Placer *p) {
    if (p->defining.count > 1)
        qsort(p->defining.items, p->defining.count, sizeof(Stretch), compare_stretches);
    p->stretches.count = 0;
    VEC_PUSH(p->arena, &p->stretches, (Stretch){0});
    VEC_FOR_EACH (stretch, &p->defining) {
        close_stretches_before(p, stretch->from);
        VEC_PUSH(p->arena, &p->stretches, *stretch);
        VEC_PUSH(p->arena, &p->open, stretch->block);
    }
    close_stretches_before(p, UINT32_MAX);
}

static BlockId nearest_definition(const Placer *p, BlockId block) {
    uint32_t low = 0, high = p->stretches.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (p->stretches.items[middle].from <= p->dom->enter[block])
            low = middle;
        else
            high = middle;
    }
    return p->stretches.items[low].block;
}

static Value phi_at(Placer *p, BlockId block, Mode mode) {
    Definition *definition = &p->definitions[block];
    if (!definition->phi) {
        definition->phi = build_phi(p->fn, block, mode);
        VEC_PUSH(p->arena, &p->phis, definition->phi);
    }
    return definition->phi;
}

static Value value_on_exit(Placer *p, BlockId block, Mode mode) {
    BlockId source = nearest_definition(p, block);
    if (!source)
        return ir_undef(p->fn, mode);
    Value written = p->definitions[source].written;
    return written ? written : phi_at(p, source, mode);
}

static Value value_on_entry(Placer *p, BlockId block, Mode mode) {
    const Definition *definition = &p->definitions[block];
    if (definition->var == p->var && definition->merges)
        return phi_at(p, block, mode);
    return value_on_exit(p, p->dom->parent[block], mode);
}

/* An edge that never runs brings the phi itself, which adds no new value. */
static void fill_phi(Placer *p, Value phi, Mode mode) {
    VEC_FOR_EACH (pred, &ir_block(p->fn, ir_inst(p->fn, phi)->block)->preds)
        ir_push_arg(p->fn, phi, is_reachable(p, *pred) ? value_on_exit(p, *pred, mode) : phi);
}

static void place_variable(Placer *p, const Variable *variable) {
    const Site *sites = p->vars->sites.items;
    uint32_t first_phi = p->phis.count;
    find_definitions(p, variable);
    find_stretches(p);
    for (const Site *site = &sites[variable->first_site]; site != sites; site = &sites[site->next])
        if (site->stand_in)
            ir_replace(p->fn, site->stand_in, value_on_entry(p, site->block, variable->mode));
    for (uint32_t i = first_phi; i < p->phis.count; i++)
        fill_phi(p, p->phis.items[i], variable->mode);
}

static bool remove_trivial_phis(Placer *p) {
    bool changed = false;
    for (uint32_t i = p->phis.count; i-- > 0;) {
        Value phi = p->phis.items[i];
        Value only = ir_op(p->fn, phi) == OP_PHI ? ir_phi_only_value(p->fn, phi) : 0;
        if (only) {
            ir_replace(p->fn, phi, only);
            changed = true;
        }
    }
    return changed;
}

void vars_finish(Variables *vars) {
    Placer p = {.vars = vars, .fn = vars->fn, .arena = vars->arena};
    for (p.var = 1; p.var < vars->variables.count; p.var++) {
        if (!vars->variables.items[p.var].has_stand_in)
            continue;
        if (!p.dom) {
            p.dom = dom_build(p.arena, p.fn);
            p.merges = merges_new(p.arena, p.fn, p.dom);
            p.definitions = ARENA_ARRAY(p.arena, Definition, p.fn->blocks.count);
        }
        place_variable(&p, &vars->variables.items[p.var]);
    }
    for (unsigned round = 0; round < MAX_TRIVIAL_PHI_ROUNDS && remove_trivial_phis(&p); round++)
        continue;
}
