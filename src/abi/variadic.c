/* variadic.c: va_start and va_arg, in each VariadicStyle. */
#include "abi/plan.h"
#include "ir/cfg.h"

static const DataLayout *layout_of(const Builder *b) {
    return module_layout(b->fn->module);
}

static bool has_save_area(const Module *module) {
    return abi_convention(module)->variadic == VARIADIC_SAVE_AREA;
}

static unsigned saved_list_count(const Module *module) {
    return has_save_area(module) ? abi_convention(module)->arguments.count : 1;
}

static Mode saved_mode(const Module *module, unsigned list) {
    if (list == INTEGER_LIST)
        return module_layout(module)->word_mode;
    return module->target->banks[abi_convention(module)->arguments.lists[list].bank].mode;
}

static uint32_t saved_size(const Module *module, unsigned list) {
    return module_layout(module)->mode_size[saved_mode(module, list)];
}

/* Where a list starts in the save area; for the one after the last, the area's size. */
static uint32_t list_start(const Module *module, unsigned list) {
    const RegisterLists *lists = &abi_convention(module)->arguments;
    uint32_t start = 0;
    for (unsigned i = 0; i < list; i++)
        start += lists->lists[i].count * saved_size(module, i);
    return start;
}

static Access natural(const Builder *b, Mode mode) {
    return (Access){.align = layout_of(b)->mode_align[mode]};
}

static Value load_at(Builder *b, Mode mode, Value base, uint32_t offset) {
    return build_load(b, mode, build_offset(b, base, offset), natural(b, mode));
}

static void store_at(Builder *b, Value base, uint32_t offset, Value value) {
    build_store(b, build_offset(b, base, offset), value, natural(b, ir_mode(b->fn, value)));
}

/* The members of a va_list. */

static Mode cursor_mode(const Builder *b) {
    return layout_of(b)->scalar_mode[SCALAR_INT];
}

static uint32_t cursor_member(const Builder *b, unsigned list) {
    return list * layout_of(b)->mode_size[cursor_mode(b)];
}

static uint32_t stack_member(const Builder *b) {
    const Module *module = b->fn->module;
    if (!has_save_area(module))
        return 0;
    uint32_t align = layout_of(b)->mode_align[layout_of(b)->pointer_mode];
    return (uint32_t)abi_round_up(cursor_member(b, saved_list_count(module)), align);
}

static uint32_t area_member(const Builder *b) {
    return stack_member(b) + layout_of(b)->mode_size[layout_of(b)->pointer_mode];
}

/* Starting. */

const Signature *abi_variadic_signature(Module *module, const AbiPlan *plan) {
    Arena *arena = &module->context->arena;
    VEC(Piece) params = {0};
    VEC_FOR_EACH (piece, &plan->params.pieces)
        VEC_PUSH(arena, &params, *piece);
    for (unsigned list = 0; list < saved_list_count(module); list++) {
        const RegisterList *all = &abi_convention(module)->arguments.lists[list];
        for (unsigned i = plan->usage.registers[list]; i < all->count; i++)
            VEC_PUSH(arena, &params,
                     (Piece){.mode = saved_mode(module, list), .reg = all->registers[i]});
    }
    Signature *signature = arena_copy(arena, &plan->signature, sizeof *signature);
    signature->params = params.items;
    signature->param_count = params.count;
    return signature;
}

/* The `size` units of saved registers that lie just below the first unnamed stack argument. */
static Value incoming_area(Builder *b, const AbiPlan *plan, uint32_t size) {
    Slot slot = {.kind = SLOT_INCOMING,
                 .align = abi_convention(b->fn->module)->stack_slot,
                 .size = size,
                 .offset = (int64_t)plan->usage.stack - size};
    return ir_slot(b->fn, ir_new_slot(b->fn, slot));
}

static uint32_t next_unnamed(const Module *module, const AbiPlan *plan, unsigned list) {
    return list_start(module, list) + plan->usage.registers[list] * saved_size(module, list);
}

Value abi_save_unnamed(Builder *b, const AbiPlan *plan, const Value *unnamed) {
    const Module *module = b->fn->module;
    unsigned list_count = saved_list_count(module);
    uint32_t size = list_start(module, list_count);
    uint32_t skipped = has_save_area(module) ? 0 : next_unnamed(module, plan, INTEGER_LIST);
    Value area = has_save_area(module) ? abi_temporary(b, size, layout_of(b)->max_align)
                                       : incoming_area(b, plan, size - skipped);
    for (unsigned list = 0; list < list_count; list++) {
        uint32_t end = list_start(module, list + 1), step = saved_size(module, list);
        for (uint32_t offset = next_unnamed(module, plan, list); offset < end; offset += step)
            store_at(b, area, offset - skipped, *unnamed++);
    }
    return area;
}

void abi_va_start(Builder *b, const AbiEntry *entry, Value list) {
    const Module *module = b->fn->module;
    if (!has_save_area(module)) {
        store_at(b, list, stack_member(b), entry->saved_registers);
        return;
    }
    for (unsigned i = 0; i < saved_list_count(module); i++)
        store_at(b, list, cursor_member(b, i),
                 ir_int(b->fn, cursor_mode(b), next_unnamed(module, entry->plan, i)));
    store_at(b, list, stack_member(b), incoming_area(b, entry->plan, 0));
    store_at(b, list, area_member(b), entry->saved_registers);
}

/* Fetching. */

typedef struct {
    Value list;
    PieceList pieces;
    Passed passed;
} Fetch;

/* A narrow scalar lies at the low end of its slot, which may be the high address. */
static uint32_t padding_before(const Builder *b, const Passed *passed) {
    uint32_t slot = abi_convention(b->fn->module)->stack_slot;
    bool is_narrow = mode_is_int(passed->mode) && passed->size < slot;
    return is_narrow && layout_of(b)->is_big_endian ? slot - (uint32_t)passed->size : 0;
}

static Value fetch_from_stack(Builder *b, const Fetch *fetch) {
    const Passed *passed = &fetch->passed;
    Mode pointer = layout_of(b)->pointer_mode;
    uint32_t slot = abi_convention(b->fn->module)->stack_slot;
    uint32_t align = abi_stack_align(b->fn->module, passed);
    uint64_t size = passed->is_indirect ? layout_of(b)->mode_size[pointer] : passed->size;
    Value address = load_at(b, pointer, fetch->list, stack_member(b));
    if (align > slot) {
        address = build_binary_int(b, OP_PLUS, address, align - 1);
        address = build_binary_int(b, OP_AND, address, -(int64_t)align);
    }
    store_at(b, fetch->list, stack_member(b),
             build_binary_int(b, OP_PLUS, address, (int64_t)abi_round_up(size, slot)));
    if (passed->is_indirect || passed->mode || passed->align <= align)
        return build_offset(b, address, padding_before(b, passed));
    Value aligned = abi_temporary(b, size, passed->align);
    abi_copy(b, aligned, address, size, align);
    return aligned;
}

static unsigned list_of_piece(const Builder *b, const Piece *piece) {
    const Module *module = b->fn->module;
    return abi_list_of_mode(module, &abi_convention(module)->arguments, piece->mode);
}

/* Goes on in a new block if every list has the registers, and else jumps to `otherwise`. */
static void check_registers_left(Builder *b, const Fetch *fetch, BlockId otherwise) {
    const Module *module = b->fn->module;
    uint32_t wanted[MAX_REGISTER_LISTS] = {0};
    VEC_FOR_EACH (piece, &fetch->pieces.pieces)
        wanted[list_of_piece(b, piece)]++;
    for (unsigned list = 0; list < MAX_REGISTER_LISTS; list++) {
        if (!wanted[list])
            continue;
        uint32_t last = list_start(module, list + 1) - wanted[list] * saved_size(module, list);
        Value cursor = load_at(b, cursor_mode(b), fetch->list, cursor_member(b, list));
        Value has_room = build_compare(b, OP_LEU, cursor, ir_int(b->fn, cursor_mode(b), last));
        BlockId next = cfg_new_block(b->fn);
        build_branch(b, has_room, next, otherwise);
        b->block = next;
    }
}

/* The address of the next saved register of a list. */
static Value take_saved(Builder *b, const Fetch *fetch, unsigned list) {
    Mode pointer = layout_of(b)->pointer_mode;
    Value area = load_at(b, pointer, fetch->list, area_member(b));
    Value cursor = load_at(b, cursor_mode(b), fetch->list, cursor_member(b, list));
    store_at(b, fetch->list, cursor_member(b, list),
             build_binary_int(b, OP_PLUS, cursor, saved_size(b->fn->module, list)));
    return build_binary(b, OP_PLUS, area, build_resize(b, cursor, pointer, false));
}

static Value fetch_from_area(Builder *b, const Fetch *fetch) {
    const Passed *passed = &fetch->passed;
    const Piece *pieces = fetch->pieces.pieces.items;
    if (passed->count == 1 && (passed->mode || passed->is_indirect)) {
        Value address = take_saved(b, fetch, list_of_piece(b, pieces));
        return build_offset(b, address, padding_before(b, passed));
    }
    Value *values = ARENA_RAW(&b->fn->arena, Value, passed->count);
    for (uint32_t i = 0; i < passed->count; i++)
        values[i] =
            load_at(b, pieces[i].mode, take_saved(b, fetch, list_of_piece(b, &pieces[i])), 0);
    Value gathered = abi_temporary(b, passed->size, passed->align);
    abi_join_aggregate(b, &fetch->pieces, passed, values, gathered);
    return gathered;
}

static Value fetch_from_either(Builder *b, const Fetch *fetch) {
    BlockId on_stack = cfg_new_block(b->fn), done = cfg_new_block(b->fn);
    check_registers_left(b, fetch, on_stack);
    Value saved = fetch_from_area(b, fetch);
    build_jump(b, done);
    b->block = on_stack;
    Value stacked = fetch_from_stack(b, fetch);
    build_jump(b, done);
    b->block = done;
    Value address = build_phi(b->fn, done, layout_of(b)->pointer_mode);
    ir_push_arg(b->fn, address, saved);
    ir_push_arg(b->fn, address, stacked);
    return address;
}

Value abi_va_arg(Builder *b, Value list, const AbiType *type) {
    Fetch fetch = {.list = list};
    fetch.passed = abi_place_unnamed(b->fn->module, type, &fetch.pieces);
    if (fetch.passed.count == 0)
        return abi_temporary(b, type->size, fetch.passed.align);
    bool may_be_saved =
        has_save_area(b->fn->module) && fetch.pieces.pieces.items[0].kind == PIECE_REGISTER;
    Value address = may_be_saved ? fetch_from_either(b, &fetch) : fetch_from_stack(b, &fetch);
    return fetch.passed.is_indirect ? load_at(b, layout_of(b)->pointer_mode, address, 0) : address;
}
