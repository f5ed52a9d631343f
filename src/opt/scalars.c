/* scalars.c: scalar replacement. A slot that is only accessed at constant offsets is cut into
 * parts, and each part becomes a variable.
 *
 * The cuts go where writes begin and end, so that a write always replaces whole parts. A read that
 * does not match a part is put together from those that it overlaps. The pass visits each access
 * twice. */
#include "ir/variables.h"
#include "opt/contents.h"
#include "opt/pass.h"

enum { MAX_SLOT_SIZE = 512, MAX_PARTS_WRITTEN = 48, MAX_PARTS_COPIED_OUT = 10 };

typedef enum { USE_LOAD, USE_STORE, USE_BLOCK_READ, USE_BLOCK_WRITE } UseKind;

typedef struct {
    UseKind kind;
    Mode mode; /* of a load or a store */
    uint32_t offset, size;
} Use;

typedef struct {
    uint32_t offset, size;
    Mode mode;
    Var var;
} Part;

typedef struct {
    bool is_used, is_stored, is_cut; /* a cut is just before it */
    Mode mode;                       /* of an access that starts here */
    uint16_t part;
} Unit;

typedef struct {
    bool is_rejected, is_copied_out;
    bool holds_vectors; /* its parts are best as wide as the registers of asm statements */
    VEC(Use) uses;
    Unit *units; /* with one more at the end */
    VEC(Part) parts;
} Candidate;

typedef struct {
    Func *fn;
    Arena *arena;
    const DataLayout *layout;
    Candidate *candidates; /* by slot */
    IndexVec accesses;     /* each block's in the order of its code */
    Variables *vars;
} Replacer;

/* A place in a slot that is still a candidate; or null. */
static Candidate *candidate_at(Replacer *r, Value address, int64_t *offset) {
    const Inst *root = ir_inst(r->fn, alias_root(r->fn, address, offset));
    if (root->op != OP_SLOT || r->candidates[root->index].is_rejected)
        return NULL;
    return &r->candidates[root->index];
}

static bool describe_use(const Func *fn, Value user, uint32_t index, Use *use) {
    const Inst *inst = ir_inst(fn, user);
    use->mode = inst->mode;
    switch (inst->op) {
    case OP_MEM: use->kind = USE_LOAD; return true;
    case OP_STORE: use->kind = USE_STORE; return index == 0;
    case OP_COPY_MEMORY:
    case OP_MOVE_MEMORY: use->kind = index ? USE_BLOCK_READ : USE_BLOCK_WRITE; return index < 2;
    case OP_SET_MEMORY:
        use->kind = USE_BLOCK_WRITE;
        return index == 0 && ir_op(fn, ir_arg(fn, user, 1)) == OP_CONST;
    default: return false;
    }
}

static void note_use(Replacer *r, Value user, uint32_t index) {
    Func *fn = r->fn;
    int64_t offset;
    Candidate *c = candidate_at(r, ir_arg(fn, user, index), &offset);
    if (!c || (ir_op(fn, user) == OP_PLUS && candidate_at(r, user, &offset) == c))
        return;
    Use use;
    c->is_rejected = true;
    if (!describe_use(fn, user, index, &use) || ir_inst(fn, user)->flags & INST_VOLATILE)
        return;
    Area area = use.kind == USE_BLOCK_READ ? alias_source_area(fn, user) : alias_area(fn, user);
    if (!alias_is_in_object(fn, &area))
        return;
    c->is_rejected = false;
    c->is_copied_out |= use.kind == USE_BLOCK_READ;
    use.offset = (uint32_t)area.offset;
    use.size = area.size;
    VEC_PUSH(r->arena, &c->uses, use);
    if (!r->accesses.count || VEC_LAST(&r->accesses) != user)
        VEC_PUSH(r->arena, &r->accesses, user);
}

static void find_uses(Replacer *r) {
    Func *fn = r->fn;
    FOR_EACH_BLOCK (block, fn) {
        FOR_EACH_INST (value, fn, block) {
            for (uint32_t i = 0, count = ir_inst(fn, value)->arg_count; i < count; i++) {
                Op op = ir_op(fn, ir_arg(fn, value, i));
                if (op == OP_SLOT || op == OP_PLUS)
                    note_use(r, value, i);
            }
        }
    }
}

static void mark_cuts(Candidate *c) {
    VEC_FOR_EACH (use, &c->uses) {
        Unit *first = &c->units[use->offset], *end = first + use->size;
        for (Unit *unit = first; unit != end; unit++) {
            unit->is_used = true;
            unit->is_stored |= use->kind == USE_STORE;
        }
        if (use->kind == USE_STORE || (use->kind == USE_LOAD && !first->mode))
            first->mode = use->mode;
        if (use->kind != USE_LOAD)
            first->is_cut = end->is_cut = true;
    }
    /* What only block operations write is cut to suit the loads, unless that would multiply the
     * stores that copy it out. */
    VEC_FOR_EACH (use, &c->uses) {
        if (use->kind != USE_LOAD || (c->is_copied_out && !mode_is_float(use->mode)))
            continue;
        Unit *first = &c->units[use->offset], *end = first + use->size;
        first->is_cut |= !first->is_stored;
        end->is_cut |= !end->is_stored;
    }
}

/* For a part at `offset`, with `room` units before the next cut. */
static Mode choose_mode(const Replacer *r, const Candidate *c, uint32_t offset, uint32_t room) {
    const Unit *unit = &c->units[offset];
    uint32_t vector_size = r->layout->mode_size[MODE_F128];
    if (unit->mode && r->layout->mode_size[unit->mode] == room)
        return unit->mode;
    if (c->holds_vectors && room >= vector_size && offset % vector_size == 0)
        return MODE_F128;
    uint32_t size = r->layout->mode_size[r->layout->word_mode];
    while (size > room || offset % size)
        size /= 2;
    return contents_int_mode(r->fn, size);
}

static void make_parts(Replacer *r, Candidate *c, uint32_t slot_size) {
    for (uint32_t offset = 0, end = 0; offset < slot_size;) {
        if (!c->units[offset].is_used) {
            offset++;
            continue;
        }
        if (end <= offset)
            for (end = offset + 1; c->units[end].is_used && !c->units[end].is_cut;)
                end++;
        Part part = {offset, .mode = choose_mode(r, c, offset, end - offset)};
        part.size = r->layout->mode_size[part.mode];
        while (offset < part.offset + part.size)
            c->units[offset++].part = (uint16_t)c->parts.count;
        VEC_PUSH(r->arena, &c->parts, part);
    }
}

static const Part *part_at(const Candidate *c, int64_t offset) {
    return &c->parts.items[c->units[offset].part];
}

/* Just past the last part that `size` units at `offset` overlap. */
static const Part *parts_end(const Candidate *c, int64_t offset, uint32_t size) {
    return part_at(c, offset + size - 1) + 1;
}

static bool keeps_vectors_whole(const Replacer *r) {
    return r->fn->module->has_vector_operands && r->layout->has_int128;
}

static bool can_cut(const Replacer *r, Mode mode) {
    return contents_are_bits(mode) || (mode == MODE_F128 && keeps_vectors_whole(r));
}

static bool suits_use(const Replacer *r, const Candidate *c, const Use *use) {
    const Part *first = part_at(c, use->offset), *end = parts_end(c, use->offset, use->size);
    bool is_scalar = use->kind == USE_LOAD || use->kind == USE_STORE;
    if (is_scalar && first->offset == use->offset && first->mode == use->mode)
        return true;
    for (const Part *part = first; part != end; part++)
        if (!can_cut(r, part->mode))
            return false;
    if (is_scalar)
        return can_cut(r, use->mode);
    return end - first <= (use->kind == USE_BLOCK_READ ? MAX_PARTS_COPIED_OUT : MAX_PARTS_WRITTEN);
}

static bool plan_slot(Replacer *r, Candidate *c, uint32_t size) {
    c->units = ARENA_ARRAY(r->arena, Unit, size + 1);
    mark_cuts(c);
    make_parts(r, c, size);
    VEC_FOR_EACH (use, &c->uses)
        if (!suits_use(r, c, use))
            return false;
    VEC_FOR_EACH (part, &c->parts)
        part->var = vars_declare(r->vars, part->mode);
    return true;
}

static Value read_value(Replacer *r, Builder *b, const Candidate *c, int64_t offset, Mode mode) {
    const Part *part = part_at(c, offset), *end = parts_end(c, offset, r->layout->mode_size[mode]);
    if (part + 1 == end)
        return contents_extract(b, vars_read(r->vars, part->var, b->block), offset - part->offset,
                                mode);
    Mode whole = mode_int(mode_bits(mode));
    Value result = 0;
    for (; part != end; part++) {
        Value value = vars_read(r->vars, part->var, b->block);
        value = contents_overlap(b, value, offset - part->offset, whole);
        result = result ? build_binary(b, OP_IOR, result, value) : value;
    }
    return contents_cast(b, result, mode);
}

static void write_value(Replacer *r, Builder *b, const Candidate *c, int64_t offset, Value value) {
    const Part *end = parts_end(c, offset, r->layout->mode_size[ir_mode(r->fn, value)]);
    for (const Part *part = part_at(c, offset); part != end; part++)
        vars_write(r->vars, part->var, b->block,
                   contents_extract(b, value, part->offset - offset, part->mode));
}

/* What a block operation puts at `offset` from its start. */
static Value block_source(Replacer *r, Builder *b, Value operation, int64_t offset, Mode mode) {
    Value source = ir_arg(r->fn, operation, 1);
    if (ir_op(r->fn, operation) == OP_SET_MEMORY)
        return contents_repeat(r->fn, source, mode);
    int64_t start;
    const Candidate *c = candidate_at(r, source, &start);
    if (c)
        return read_value(r, b, c, start + offset, mode);
    Access access = contents_access_at(ir_inst(r->fn, operation)->access, (uint64_t)offset);
    return build_load(b, mode, build_offset(b, source, offset), access);
}

/* Goes by the parts of the destination if it has any, and else by those of the source. */
static void replace_block_operation(Replacer *r, Builder *b, Value operation) {
    Func *fn = r->fn;
    int64_t start;
    Value address = ir_arg(fn, operation, 0);
    const Candidate *to = candidate_at(r, address, &start);
    const Candidate *c = to ? to : candidate_at(r, ir_arg(fn, operation, 1), &start);
    if (!c)
        return;
    const Part *first = part_at(c, start),
               *end = parts_end(c, start, alias_area(fn, operation).size);

    /* The areas may overlap, so every read comes before the first write. */
    Value values[MAX_PARTS_WRITTEN];
    for (const Part *part = first; part != end; part++)
        values[part - first] = block_source(r, b, operation, part->offset - start, part->mode);
    for (const Part *part = first; part != end; part++) {
        int64_t offset = part->offset - start;
        Access access = contents_access_at(ir_inst(fn, operation)->access, (uint64_t)offset);
        if (to)
            vars_write(r->vars, part->var, b->block, values[part - first]);
        else
            build_store(b, build_offset(b, address, offset), values[part - first], access);
    }
    ir_remove(fn, operation);
}

static void replace_access(Replacer *r, Value access) {
    Func *fn = r->fn;
    Builder b = build_before(fn, access);
    Op op = ir_op(fn, access);
    if (op != OP_MEM && op != OP_STORE) {
        replace_block_operation(r, &b, access);
        return;
    }
    int64_t offset;
    const Candidate *c = candidate_at(r, ir_arg(fn, access, 0), &offset);
    if (c && op == OP_MEM) {
        ir_replace(fn, access, read_value(r, &b, c, offset, ir_mode(fn, access)));
    } else if (c) {
        write_value(r, &b, c, offset, ir_arg(fn, access, 1));
        ir_remove(fn, access);
    }
}

static bool find_candidates(Replacer *r) {
    bool found = false;
    r->candidates = ARENA_ARRAY(r->arena, Candidate, r->fn->slots.count);
    for (SlotId id = 0; id < r->fn->slots.count; id++) {
        const Slot *slot = &r->fn->slots.items[id];
        bool suits = slot->kind == SLOT_LOCAL && slot->size && slot->size <= MAX_SLOT_SIZE;
        r->candidates[id].is_rejected = !suits;
        r->candidates[id].holds_vectors =
            keeps_vectors_whole(r) && slot->align >= r->layout->mode_size[MODE_F128];
        found |= suits;
    }
    return found;
}

bool replace_scalars(Func *fn, Arena *scratch) {
    Replacer r = {.fn = fn, .arena = scratch, .layout = module_layout(fn->module)};
    if (!find_candidates(&r))
        return false;
    find_uses(&r);
    r.vars = vars_new(scratch, fn);
    bool changed = false;
    for (SlotId id = 0; id < fn->slots.count; id++) {
        Candidate *c = &r.candidates[id];
        c->is_rejected = c->is_rejected || !plan_slot(&r, c, (uint32_t)fn->slots.items[id].size);
        if (!c->is_rejected) {
            fn->slots.items[id].size = 0;
            changed |= c->uses.count != 0;
        }
    }
    if (!changed)
        return false;
    VEC_FOR_EACH (access, &r.accesses)
        replace_access(&r, *access);
    vars_finish(r.vars);
    return true;
}
