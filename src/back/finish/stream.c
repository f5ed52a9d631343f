/* stream.c: the list of a function's instructions, and the registers that are live along it. */
#include "back/finish/stream.h"

static const RegSet ALL_REGISTERS = {{UINT64_MAX, UINT64_MAX}};

static Item *insert_after(Stream *stream, Item *prev, Item contents) {
    Item *item = arena_copy(stream->f->scratch, &contents, sizeof contents);
    item->prev = prev;
    item->position = prev ? prev->position + 1 : 0;
    item->next = prev ? prev->next : NULL;
    *(prev ? &prev->next : &stream->first) = item;
    *(item->next ? &item->next->prev : &stream->last) = item;
    return item;
}

void stream_remove(Stream *stream, Item *item) {
    item->prev->next = item->next;
    *(item->next ? &item->next->prev : &stream->last) = item->prev;
}

void stream_remove_but_notes(Stream *stream, Item *item) {
    RegSet live = item->next ? item->next->live : ALL_REGISTERS;
    for (uint32_t i = item->notes.count; i-- > 0;)
        insert_after(stream, item, (Item){.inst = item->notes.items[i], .live = live});
    stream_remove(stream, item);
}

/* A note with no operands is about the layout, and stays in its place. */
static bool describes(const MInst *note, const Item *item) {
    return note->kind == MI_NOTE && note->operand_count > 0 && item->inst &&
           item->inst->kind != MI_NOTE;
}

/* 0 unless its lines may be parted. */
static unsigned divisible_lines(const Target *target, const MInst *inst) {
    if (inst->kind != MI_FORM || !(target->forms[inst->form].flags & FORM_DIVISIBLE))
        return 0;
    unsigned count = 1;
    for (const char *at = target_text(target, target->forms[inst->form].text); *at; at++)
        count += *at == '\n';
    return count;
}

/* Each line is taken to do all that the whole does, and to read what those before it wrote. */
static void append_lines(Stream *stream, Item item, unsigned count) {
    const MInst *whole = item.inst;
    for (unsigned line = 1; line <= count; line++) {
        item.inst = arena_copy(stream->f->mf->arena, whole, sizeof *whole);
        item.inst->line = (uint8_t)line;
        insert_after(stream, stream->last, item);
        item.effects.reads = regset_or(item.effects.reads, item.effects.writes);
    }
}

static void append_inst(Stream *stream, MInst *inst) {
    Finisher *f = stream->f;
    if (describes(inst, stream->last)) {
        VEC_PUSH(f->scratch, &stream->last->notes, inst);
        return;
    }
    const Target *target = f->mf->target;
    Item item = {.inst = inst, .effects = effects_of(f->mf, inst)};
    if (inst->kind == MI_FORM)
        item.delay = delay_of_row(target, target->forms[inst->form].row);
    if (item.delay.slot_count)
        item.slots = ARENA_RAW(f->scratch, Item *, item.delay.slot_count);
    unsigned lines = item.delay.slot_count ? 0 : divisible_lines(target, inst);
    if (lines > 1)
        append_lines(stream, item, lines);
    else
        insert_after(stream, stream->last, item);
}

static void find_targets(const Stream *stream, Item **labels) {
    for (Item *item = stream->first; item; item = item->next) {
        if (!item->inst)
            continue;
        FOR_EACH_OPERAND (operand, item->inst) {
            if (operand->kind == MO_BLOCK) {
                item->target = labels[operand->id];
                item->target->references++;
            }
        }
    }
}

Stream stream_read(Finisher *f, IndexVec order) {
    Stream stream = {.f = f};
    Item **labels = ARENA_ARRAY(f->scratch, Item *, f->mf->blocks.count);
    VEC_FOR_EACH (id, &order) {
        labels[*id] = insert_after(&stream, stream.last, (Item){.block = *id});
        VEC_FOR_EACH (inst, &block_at(f, *id)->insts)
            append_inst(&stream, *inst);
    }
    find_targets(&stream, labels);
    return stream;
}

static void write_item(MFunc *mf, MInstVec *out, const Item *item) {
    VEC_PUSH(mf->arena, out, item->inst);
    for (uint32_t i = 0; i < item->delay.slot_count; i++)
        VEC_PUSH(mf->arena, out, i < item->filled ? item->slots[i]->inst : mir_new(mf, MI_NOP, 0));
    for (uint32_t i = 0; i < item->filled; i++)
        append_insts(mf, out, item->slots[i]->notes);
    append_insts(mf, out, item->notes);
}

/* Lines that have stayed together are one instruction again, which is quicker to encode. */
static const Item *rejoin_lines(MFunc *mf, const Item *first) {
    unsigned count = first->inst->line == 1 ? divisible_lines(mf->target, first->inst) : 0;
    const Item *last = first;
    for (unsigned line = 2; line <= count; line++) {
        last = last->next;
        if (!last || !last->inst || last->inst->operands != first->inst->operands)
            return first;
    }
    if (last == first)
        return first;
    Item *whole = arena_copy(mf->arena, last, sizeof *last);
    whole->inst = arena_copy(mf->arena, last->inst, sizeof(MInst));
    whole->inst->line = 0;
    return whole;
}

IndexVec stream_write(Stream *stream) {
    MFunc *mf = stream->f->mf;
    IndexVec order = {0};
    for (const Item *item = stream->first; item;) {
        MBlock *block = block_at(stream->f, item->block);
        VEC_PUSH(mf->arena, &order, item->block);
        block->is_jump_target = item->references > 0;
        block->insts.count = 0;
        for (item = item->next; item && item->inst; item = item->next) {
            item = rejoin_lines(mf, item);
            write_item(mf, &block->insts, item);
        }
    }
    return order;
}

Item *stream_label_after(Stream *stream, Item *item) {
    if (item->next && !item->next->inst)
        return item->next;
    MFunc *mf = stream->f->mf;
    VEC_PUSH(mf->arena, &mf->blocks, (MBlock){0});
    RegSet live = item->next ? item->next->live : ALL_REGISTERS;
    return insert_after(stream, item, (Item){.block = mf->blocks.count - 1, .live = live});
}

void stream_retarget(Item *jump, Item *label) {
    jump->target->references--;
    jump->target = label;
    label->references++;
    FOR_EACH_OPERAND (operand, jump->inst)
        if (operand->kind == MO_BLOCK)
            operand->id = label->block;
}

bool stream_is_entered(const Stream *stream, const Item *item) {
    return !item->inst && (item == stream->first || item->references > 0 ||
                           block_at(stream->f, item->block)->labels.count > 0);
}

/* Emptied blocks pile up, so after many of them the label is taken to be fallen into. */
bool stream_is_fallen_into(const Stream *stream, const Item *label) {
    enum { MOST_EMPTY_BLOCKS = 64 };
    const Item *item = label->prev;
    for (int left = MOST_EMPTY_BLOCKS;
         left && item && !item->inst && !stream_is_entered(stream, item); left--)
        item = item->prev;
    return !item || !item->inst || mir_may_go_on(item->inst);
}

static RegSet live_after(const Stream *stream, const Item *item) {
    const MInst *inst = item->inst;
    RegSet live = item->next && (!inst || mir_may_go_on(inst)) ? item->next->live : (RegSet){0};
    if (!inst)
        return live;
    if (inst->flags & MIF_RETURN) {
        const Machine *machine = stream->f->machine;
        live = machine->callee_saved;
        if (machine->link_register != NO_REG)
            regset_add(&live, machine->link_register);
        return live;
    }
    if (inst->kind == MI_ASM)
        return ALL_REGISTERS;
    if (inst->flags & MIF_INDIRECT)
        return stream->live_at_labels;
    if (inst->flags & MIF_ENDS && !item->target)
        return ALL_REGISTERS;
    return item->target ? regset_or(live, item->target->live) : live;
}

static RegSet live_across(const Item *item, RegSet live) {
    return regset_or(regset_minus(live, item->effects.writes), item->effects.reads);
}

/* A call reads its arguments after its slots, and its address before them. */
static RegSet live_before(const Stream *stream, const Item *item) {
    RegSet live = live_across(item, live_after(stream, item));
    for (uint32_t i = item->filled; i-- > 0;)
        live = item->delay.annul == ANNUL_NEVER ? live_across(item->slots[i], live)
                                                : regset_or(live, item->slots[i]->effects.reads);
    return regset_or(live, item->effects.reads);
}

/* Those whose uses no operand need show. */
static RegSet always_live(const Finisher *f) {
    RegSet live = regset_minus(ALL_REGISTERS, f->mf->allocatable);
    for (uint32_t i = 0; i < f->frame->scratch_count; i++)
        regset_remove(&live, f->frame->scratch[i]);
    if (f->machine->link_register != NO_REG)
        regset_remove(&live, f->machine->link_register);
    return live;
}

/* Each round carries the sets over one more backward jump. Where that takes too many rounds,
 * nothing is taken to be dead. */
void stream_find_live(Stream *stream) {
    enum { MAX_ROUNDS = 16 };
    RegSet always = always_live(stream->f);
    bool has_grown = true;
    for (int round = 0; has_grown; round++) {
        has_grown = false;
        for (Item *item = stream->last; item; item = item->prev) {
            RegSet live =
                round < MAX_ROUNDS ? regset_or(live_before(stream, item), always) : ALL_REGISTERS;
            has_grown |=
                stream_is_entered(stream, item) && !regset_is_empty(regset_minus(live, item->live));
            item->live = live;
            if (!item->inst && block_at(stream->f, item->block)->labels.count > 0)
                stream->live_at_labels = regset_or(stream->live_at_labels, live);
        }
    }
}
