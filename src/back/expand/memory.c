/* memory.c: loads and stores that are misaligned, or narrower than a target can access. */
#include "back/expand/recipes.h"
#include "opt/alias.h"

Access access_at(Access access, uint64_t offset) {
    uint64_t lowest_bit = offset & -offset;
    if (offset && lowest_bit < access.align)
        access.align = (uint32_t)lowest_bit;
    return access;
}

static Value keep_volatile(Expander *e, Value original, Value access) {
    ir_inst(e->fn, access)->flags |= ir_inst(e->fn, original)->flags & INST_VOLATILE;
    return access;
}

Value load_part(Expander *e, Value original, Mode mode, Value address, uint64_t offset) {
    Access access = access_at(ir_inst(e->fn, original)->access, offset);
    address = emit_offset(e, address, (int64_t)offset);
    return keep_volatile(e, original, build_load(&e->b, mode, address, access));
}

void store_part(Expander *e, Value original, Value address, uint64_t offset, Value value) {
    Access access = access_at(ir_inst(e->fn, original)->access, offset);
    address = emit_offset(e, address, (int64_t)offset);
    keep_volatile(e, original, build_store(&e->b, address, value, access));
}

Value new_temporary(Expander *e, Mode first, Mode second, Access *access) {
    const DataLayout *layout = e->layout;
    Slot slot = {
        .kind = SLOT_LOCAL, .size = layout->mode_size[first], .align = layout->mode_align[first]};
    if (slot.size < layout->mode_size[second])
        slot.size = layout->mode_size[second];
    if (slot.align < layout->mode_align[second])
        slot.align = layout->mode_align[second];
    *access = (Access){.align = slot.align};
    return ir_slot(e->fn, ir_new_slot(e->fn, slot));
}

Value bitcast_through_slot(Expander *e, const Operation *o) {
    Access access;
    Value slot = new_temporary(e, o->mode, o->operand_mode, &access);
    build_store(&e->b, slot, o->x, access);
    return build_load(&e->b, o->mode, slot, access);
}

enum { MOST_ALIGN = 256, ALIGNMENT_DEPTH = 4 };

static uint32_t lowest_bit(uint64_t number) {
    return 1U << __builtin_ctzll(number | MOST_ALIGN);
}

/* A power of two that surely divides an address or an offset. */
static uint32_t divisor_of(const Func *fn, Value value, unsigned depth) {
    const Inst *inst = ir_inst(fn, value);
    if (inst->op == OP_CONST)
        return lowest_bit((uint64_t)ir_bits(fn, value));
    if (inst->op == OP_SLOT)
        return fn->slots.items[inst->index].align;
    if (inst->op == OP_SYMBOL && module_symbol_is_final(fn->module, inst->index))
        return module_symbol(fn->module, inst->index)->align;
    if (!depth || (inst->op != OP_PLUS && inst->op != OP_AND && inst->op != OP_ASHIFT))
        return 1;
    Value right = ir_arg(fn, value, 1);
    uint32_t x = divisor_of(fn, ir_arg(fn, value, 0), depth - 1);
    if (inst->op == OP_ASHIFT) {
        bool is_known = x && ir_op(fn, right) == OP_CONST && ir_bits(fn, right) < 8;
        return is_known ? lowest_bit((uint64_t)x << ir_bits(fn, right)) : x;
    }
    uint32_t y = divisor_of(fn, right, depth - 1);
    return (inst->op == OP_AND) == (x > y) ? x : y;
}

uint32_t known_alignment(const Expander *e, Value address, uint32_t stated) {
    uint32_t derived = divisor_of(e->fn, address, ALIGNMENT_DEPTH);
    return derived > stated ? derived : stated ? stated : 1;
}

static Value access_as_integer(Expander *e, const Operation *o) {
    Mode mode = mode_int(mode_bits(o->mode));
    if (mode == MODE_VOID)
        return DECLINED;
    if (o->op == OP_MEM)
        return emit_convert(e, OP_BITCAST, o->mode, load_part(e, o->value, mode, o->x, 0));
    store_part(e, o->value, o->x, 0, emit_convert(e, OP_BITCAST, mode, o->y));
    return DELETED;
}

/* How far above the low end of a value its piece at `offset` lies, in bits. */
static unsigned piece_shift(const Expander *e, Mode whole, unsigned offset, unsigned size) {
    const DataLayout *layout = e->layout;
    return (layout->is_big_endian ? layout->mode_size[whole] - size - offset : offset) *
           layout->unit_bits;
}

static Value access_in_pieces(Expander *e, const Operation *o, unsigned size) {
    Mode piece = mode_int(size * e->layout->unit_bits),
         wide = o->mode < e->word ? e->word : o->mode;
    Value value =
        o->op == OP_MEM ? ir_int(e->fn, wide, 0) : emit_resize(e, OP_ANY_EXTEND, wide, o->y);
    for (unsigned offset = 0; offset < e->layout->mode_size[o->mode]; offset += size) {
        unsigned shift = piece_shift(e, o->mode, offset, size);
        if (o->op == OP_STORE) {
            Value part =
                emit_resize(e, OP_ANY_EXTEND, piece, emit_int(e, OP_LSHIFTRT, value, shift));
            store_part(e, o->value, o->x, offset, part);
        } else {
            Value part =
                build_resize(&e->b, load_part(e, o->value, piece, o->x, offset), wide, false);
            value = emit_union(e, emit_int(e, OP_ASHIFT, part, shift), value);
        }
    }
    return o->op == OP_MEM ? emit_convert(e, OP_TRUNCATE, o->mode, value) : DELETED;
}

/* A local's alignment is ours to choose, as far as the stack has it for free. */
static void raise_local_alignment(Expander *e, Value address, uint32_t wanted) {
    int64_t offset;
    const Inst *base = ir_inst(e->fn, alias_root(e->fn, address, &offset));
    Slot *slot = base->op == OP_SLOT ? &e->fn->slots.items[base->index] : NULL;
    if (slot && slot->kind == SLOT_LOCAL && slot->align < wanted &&
        wanted <= e->target->machine->frame.stack_align)
        slot->align = wanted;
}

bool covers_misaligned_words(Expander *e) {
    return covers(e, OP_MISALIGNED_LOAD, e->word) &&
           covers_conversion(e, OP_MISALIGNED_STORE, MODE_VOID, e->word);
}

static Value access_misaligned_word(Expander *e, const Operation *o) {
    Value operands[] = {o->x, o->y};
    if (o->op == OP_MEM)
        return build_raw(&e->b, OP_MISALIGNED_LOAD, o->mode, operands, 1);
    build_raw(&e->b, OP_MISALIGNED_STORE, MODE_VOID, operands, 2);
    return DELETED;
}

Value split_misaligned(Expander *e, const Operation *o) {
    uint32_t needed = e->layout->mode_align[o->mode];
    Access *access = &ir_inst(e->fn, o->value)->access;
    if (access->align >= needed)
        return DECLINED;
    raise_local_alignment(e, o->x, needed);
    access->align = known_alignment(e, o->x, access->align);
    if (access->align >= needed || !has_bank(e, o->mode))
        return DECLINED;
    bool is_volatile = ir_inst(e->fn, o->value)->flags & INST_VOLATILE;
    if (o->mode == e->word && !is_volatile && covers_misaligned_words(e))
        return access_misaligned_word(e, o);
    return mode_is_float(o->mode) ? access_as_integer(e, o) : access_in_pieces(e, o, access->align);
}

/* Keeps the low bits of an offset in the address. The rest is round, so it is cheap to make, and
 * neighbouring fields share the sum. */
Value split_far_offset(Expander *e, const Operation *o) {
    const Machine *machine = e->target->machine;
    if (ir_op(e->fn, o->x) != OP_PLUS || !is_constant(e, ir_arg(e->fn, o->x, 1)) ||
        reaches_back_too_far(e, o->x))
        return SETTLED;
    Value base = ir_arg(e->fn, o->x, 0);
    int64_t offset = ir_int_value(e->fn, ir_arg(e->fn, o->x, 1)), least = machine->least_offset;
    uint64_t span = (uint64_t)(machine->most_offset - least + 1);
    if ((offset >= least && offset <= machine->most_offset) || span == 1 ||
        !is_power_of_two(span) || op_is(ir_op(e->fn, base), OPF_LEAF))
        return SETTLED;
    int64_t low = least + (int64_t)(((uint64_t)offset - (uint64_t)least) % span);
    Value near = emit_bits(e, OP_PLUS, base, (uint64_t)offset - (uint64_t)low);
    set_operand(e, o->value, 0, emit_int(e, OP_PLUS, near, low));
    return SETTLED;
}

WordPart locate_in_word(Expander *e, Mode mode, Value address, uint32_t align) {
    const DataLayout *layout = e->layout;
    unsigned word_size = layout->mode_size[e->word];
    Value offset = known_alignment(e, address, align) >= word_size
                       ? ir_int(e->fn, layout->pointer_mode, 0)
                       : emit_int(e, OP_AND, address, word_size - 1);
    WordPart part = {.address = emit(e, OP_MINUS, address, offset)};
    offset = build_resize(&e->b, offset, e->word, false);
    if (layout->is_big_endian)
        offset =
            emit(e, OP_MINUS, ir_int(e->fn, e->word, word_size - layout->mode_size[mode]), offset);
    part.shift = emit_int(e, OP_ASHIFT, offset, trailing_zeros(layout->unit_bits));
    return part;
}

Value extract_from_word(Expander *e, WordPart part, Mode mode, Value word) {
    return emit_convert(e, OP_TRUNCATE, mode, emit(e, OP_LSHIFTRT, word, part.shift));
}

/* Adds the change, which needs no bitwise operation. */
Value insert_in_word(Expander *e, WordPart part, Value word, Value value) {
    Value old =
        build_resize(&e->b, extract_from_word(e, part, mode_of(e, value), word), e->word, false);
    Value change = emit(e, OP_MINUS, build_resize(&e->b, value, e->word, false), old);
    return emit(e, OP_PLUS, word, emit(e, OP_ASHIFT, change, part.shift));
}

static Value access_through_word(Expander *e, const Operation *o) {
    WordPart part = locate_in_word(e, o->mode, o->x, ir_inst(e->fn, o->value)->access.align);
    Access access = {.align = e->layout->mode_size[e->word]};
    Value word = keep_volatile(e, o->value, build_load(&e->b, e->word, part.address, access));
    if (o->op == OP_MEM)
        return extract_from_word(e, part, o->mode, word);
    word = insert_in_word(e, part, word, o->y);
    keep_volatile(e, o->value, build_store(&e->b, part.address, word, access));
    return DELETED;
}

Value derive_access(Expander *e, const Operation *o) {
    if (o->op != OP_MEM && o->op != OP_STORE)
        return DECLINED;
    if (mode_is_float(o->mode))
        return access_as_integer(e, o);
    if (o->mode >= e->word)
        return DECLINED;
    /* place_extensions will give such a load its extension. */
    if (o->op == OP_MEM && (covers_extending_load(e, OP_ZERO_EXTEND, e->word, o->mode) ||
                            covers_extending_load(e, OP_SIGN_EXTEND, e->word, o->mode)))
        return SETTLED;
    /* One that is allowed to be misaligned might cross into the next word. */
    uint32_t align = known_alignment(e, o->x, ir_inst(e->fn, o->value)->access.align);
    return align < e->layout->mode_size[o->mode] ? access_in_pieces(e, o, align)
                                                 : access_through_word(e, o);
}
