/* slots.c: where the saved registers and the slots lie in the frame. */
#include "back/finish/finish.h"
#include "ir/debug.h"

static const float LEAST_WEIGHT = 0.01F;

typedef struct {
    int rank;      /* goes first */
    float density; /* of uses in a unit of it, which goes before the size; or 0 */
    uint64_t size;
    SlotId id;
} SlotKey;

typedef VEC(SlotKey) SlotKeyVec;

/* A handler returns to code that expects every register to be as it was. */
static RegSet saved_by_handler(const Finisher *f, RegSet written) {
    VEC_FOR_EACH (block, &f->mf->blocks)
        VEC_FOR_EACH (inst, &block->insts)
            if ((*inst)->clobbers)
                written = regset_or(written, *(*inst)->clobbers);
    if (f->mf->has_transit)
        regset_add(&written, f->mf->transit);
    return regset_minus(written, f->machine->reserved);
}

static RegSet registers_to_save(const Finisher *f) {
    const Machine *machine = f->machine;
    const Frame *frame = f->frame;
    if (has_no_frame(f->mf))
        return (RegSet){0};
    RegSet written = f->mf->written;
    if (frame->local_base != machine->frame_pointer)
        regset_add(&written, frame->local_base);
    for (uint32_t i = 0; i < frame->scratch_count; i++)
        regset_add(&written, frame->scratch[i]);
    if (frame->has_far_register)
        regset_add(&written, machine->syntax.far_register);
    RegSet saved = handler_of(f->mf) ? saved_by_handler(f, written)
                                     : regset_and(written, machine->callee_saved);
    saved = regset_minus(saved, f->mf->source->module->global_registers);
    regset_remove(&saved, machine->stack_pointer);
    if (frame->has_frame_pointer)
        saved = regset_or(saved, frame_pointer_registers(f->mf->target));
    HardReg link = machine->link_register;
    if (link != NO_REG &&
        (f->mf->has_calls || regset_has(written, link) || frame->has_frame_pointer))
        regset_add(&saved, link);
    return saved;
}

/* The link register and the frame pointer come first, where a walk of the frames expects them. */
static uint32_t list_saved(const Finisher *f, HardReg *list) {
    RegSet rest = f->frame->saved_set;
    HardReg firsts[] = {f->machine->link_register,
                        f->machine->frame.is_pointer_apart ? NO_REG : f->machine->frame_pointer};
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(firsts); i++) {
        if (firsts[i] != NO_REG && regset_has(rest, firsts[i])) {
            list[count++] = firsts[i];
            regset_remove(&rest, firsts[i]);
        }
    }
    FOR_EACH_REG (reg, rest)
        list[count++] = (HardReg)reg;
    return count;
}

static Mode whole_mode(const Target *target, HardReg reg) {
    return target->banks[target->registers[reg].bank].mode;
}

static bool can_push(Finisher *f, HardReg reg) {
    MInstVec unused = {0};
    Mode mode = whole_mode(f->mf->target, reg);
    return try_move(f, &unused, (Move){MOVE_PUSH, mode, reg, NO_REG, 0}) &&
           try_move(f, &unused, (Move){MOVE_POP, mode, reg, NO_REG, 0});
}

/* Gives the depth of the last one. */
static int64_t place_saved_registers(Finisher *f) {
    Frame *frame = f->frame;
    const DataLayout *layout = &f->machine->layout;
    HardReg list[MAX_REGISTERS];
    uint32_t count = list_saved(f, list);
    while (frame->pushed_count < count && can_push(f, list[frame->pushed_count]))
        frame->pushed_count++;

    int64_t depth = frame->push_start;
    frame->push_end = entry_depth(f->mf);
    frame->frame_pointer_depth = depth;
    for (uint32_t i = 0; i < count; i++) {
        Mode mode = whole_mode(f->mf->target, list[i]);
        depth += layout->mode_size[mode];
        if (i >= frame->pushed_count) {
            depth = round_up(depth, layout->mode_align[mode]);
        } else {
            frame->push_end = depth;
            if (list[i] == f->machine->frame_pointer)
                frame->frame_pointer_depth = depth;
        }
        VEC_PUSH(f->scratch, &frame->saved, (SavedRegister){list[i], mode, depth});
    }
    return depth;
}

/* By slot: its uses, which for speed count as often as they run. Only an unused one has 0. */
static float *weigh_slots(const Finisher *f) {
    float *weights = ARENA_ARRAY(f->scratch, float, f->mf->source->slots.count);
    VEC_FOR_EACH (block, &f->mf->blocks) {
        float weight = optimizes_for_speed(f) ? block->frequency + LEAST_WEIGHT : 1;
        VEC_FOR_EACH (inst, &block->insts) {
            FOR_EACH_OPERAND (operand, *inst) {
                if (operand->kind == MO_FRAME || operand->kind == MO_SLOT_OFFSET)
                    weights[operand->id] += weight;
                else if (operand->kind == MO_SPILLED)
                    weights[operand->value] += weight;
            }
        }
    }
    return weights;
}

static bool are_locals_below_base(const Finisher *f) {
    return f->frame->local_base == f->machine->frame_pointer && !f->machine->frame.is_pointer_apart;
}

static int compare_slots(const void *left, const void *right) {
    const SlotKey *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank - b->rank;
    if (a->density != b->density)
        return a->density > b->density ? -1 : 1;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return a->id < b->id ? 1 : -1; /* spills are the latest */
}

/* The locals and spills in use, smallest first, but with arrays and the guard at the highest
 * addresses. Where far ones cost moves of the frame pointer, the busiest come first. Notes the room
 * that the other kinds need. */
static SlotKeyVec sort_slots(Finisher *f, int64_t *outgoing) {
    const Func *fn = f->mf->source;
    const float *weights = weigh_slots(f);
    int direction = are_locals_below_base(f) ? -1 : 1;
    SlotKeyVec keys = {0};
    for (SlotId id = 0; id < fn->slots.count; id++) {
        const Slot *slot = &fn->slots.items[id];
        if (slot->kind == SLOT_OUTGOING) {
            if (slot->offset + (int64_t)slot->size > *outgoing)
                *outgoing = slot->offset + (int64_t)slot->size;
        } else if (weights[id] > 0 && slot->kind == SLOT_INCOMING) {
            if (-slot->offset > f->frame->push_start)
                f->frame->push_start = -slot->offset;
        } else if (weights[id] > 0) {
            float density =
                f->machine->frame.is_pointer_apart ? weights[id] / (float)(slot->size + 1) : 0;
            VEC_PUSH(f->scratch, &keys,
                     (SlotKey){direction * slot->content, density, slot->size, id});
        } else {
            f->frame->slots[id] = (FrameAddress){NO_REG, 0};
        }
    }
    if (keys.count > 1)
        qsort(keys.items, keys.count, sizeof *keys.items, compare_slots);
    return keys;
}

static uint32_t slot_alignment(const Finisher *f, SlotId id) {
    const Slot *slot = &f->mf->source->slots.items[id];
    uint32_t preferred = f->machine->layout.object_align;
    uint32_t align = slot->size >= preferred && slot->align < preferred ? preferred : slot->align;
    return align == 0 ? 1 : align < f->frame->align ? align : f->frame->align;
}

/* Each of these two gives the frame's depth. */

static int64_t place_below_frame_pointer(Finisher *f, SlotKeyVec keys, int64_t depth,
                                         int64_t outgoing) {
    Frame *frame = f->frame;
    VEC_FOR_EACH (key, &keys) {
        depth = round_up(depth + (int64_t)key->size, slot_alignment(f, key->id));
        frame->slots[key->id] =
            (FrameAddress){frame->local_base, frame->frame_pointer_depth - depth};
    }
    return round_up(depth, frame->align) + outgoing;
}

static int64_t place_above_outgoing(Finisher *f, SlotKeyVec keys, int64_t depth, int64_t outgoing) {
    Frame *frame = f->frame;
    const FrameRules *rules = &f->machine->frame;
    /* A pushed return address leaves the stack misaligned, so a leaf may as well. */
    bool may_misalign = rules->return_address_size && !f->mf->has_calls;
    uint32_t align = may_misalign ? rules->return_address_size : rules->stack_align;
    int64_t offset = outgoing;
    VEC_FOR_EACH (key, &keys) {
        uint32_t own = slot_alignment(f, key->id);
        offset = round_up(offset, own);
        frame->slots[key->id] = (FrameAddress){frame->local_base, offset + rules->top_offset};
        offset += (int64_t)key->size;
        align = own > align ? own : align;
    }
    return round_up(depth + offset, align < rules->stack_align ? align : rules->stack_align);
}

/* A leaf leaves a small frame below the stack pointer. */
static void use_red_zone(Finisher *f, SlotKeyVec keys) {
    Frame *frame = f->frame;
    int64_t size = frame->depth - frame->push_end;
    if (f->mf->has_calls || frame->moves_stack_pointer || size > f->machine->frame.red_zone ||
        frame->pushed_count < frame->saved.count || frame->push_start > frame->push_end)
        return;
    frame->depth = frame->push_end;
    VEC_FOR_EACH (key, &keys)
        frame->slots[key->id].offset -= size;
}

/* A large frame is made in two steps, so that the saves are within reach. */
static int64_t choose_save_depth(Finisher *f, int64_t last_saved) {
    const Frame *frame = f->frame;
    if (frame->pushed_count == frame->saved.count)
        return frame->push_end;
    if (frame->scratch_count == 0 || frame_spans(f->tiler, f->mf, frame->depth))
        return frame->depth;
    return round_up(last_saved, f->machine->frame.stack_align);
}

static void place_arguments(Finisher *f) {
    Frame *frame = f->frame;
    int64_t top = f->machine->frame.top_offset;
    if (f->machine->frame.is_pointer_apart)
        frame->frame_pointer_depth = frame->depth;
    FrameAddress incoming = {f->machine->stack_pointer, frame->depth + top};
    if (frame->has_frame_pointer)
        incoming = (FrameAddress){f->machine->frame_pointer, frame->frame_pointer_depth + top};
    for (SlotId id = 0; id < f->mf->source->slots.count; id++) {
        const Slot *slot = &f->mf->source->slots.items[id];
        if (slot->kind == SLOT_INCOMING)
            frame->slots[id] = (FrameAddress){incoming.base, incoming.offset + slot->offset};
        else if (slot->kind == SLOT_OUTGOING)
            frame->slots[id] = (FrameAddress){f->machine->stack_pointer, slot->offset + top};
    }
}

static void tell_debugger(const Finisher *f) {
    const DebugFunction *described =
        debug_function_of(f->mf->source->module, f->mf->source->symbol);
    if (!described)
        return;
    VEC_FOR_EACH (local, &described->locals) {
        (*local)->base = f->frame->slots[(*local)->slot].base;
        (*local)->offset = f->frame->slots[(*local)->slot].offset;
    }
}

/* Larger machines are often given more memory than their description has, by a linker script. */
static void check_frame_fits(const Finisher *f) {
    const Target *target = f->mf->target;
    const Module *module = f->mf->source->module;
    if (mode_bits(f->machine->layout.pointer_mode) > 16)
        return;
    for (const Memory *memory = target->memories;
         memory < target->memories + target->memories_count; memory++)
        if (memory->holds & HOLDS_STACK && (uint64_t)f->frame->depth > memory->size)
            diag_error(module->context, module_symbol(module, f->mf->source->symbol)->loc,
                       "this function's frame takes %lld units, but '%s' has %llu",
                       (long long)f->frame->depth, target_text(target, memory->name),
                       (unsigned long long)memory->size);
}

/* Start-up code reads the stack pointer as it was given, and calls only once it has set it. So it
 * makes no room to align those calls, nor the room that callers reserve. */
static bool keeps_stack_pointer(const Finisher *f, int64_t outgoing) {
    const Machine *machine = f->machine;
    return f->mf->source->flags & FUNC_SWITCHES_CONTEXT &&
           outgoing <= round_up(machine->convention.reserved_stack, machine->frame.stack_align);
}

void lay_out_frame(Finisher *f) {
    Frame *frame = f->frame;
    frame->slots = ARENA_RAW(f->scratch, FrameAddress, f->mf->source->slots.count);
    frame->push_start = entry_depth(f->mf);
    frame->saved_set = registers_to_save(f);
    int64_t outgoing = 0;
    SlotKeyVec keys = sort_slots(f, &outgoing);
    const Func *fn = f->mf->source;
    if (has_no_frame(f->mf) && (keys.count || (outgoing && !(fn->flags & FUNC_SWITCHES_CONTEXT))))
        diag_error(fn->module->context, module_symbol(fn->module, fn->symbol)->loc,
                   "this function %s, so its values must all fit in the registers "
                   "that calls may destroy",
                   fn->flags & FUNC_SWITCHES_CONTEXT ? "switches context" : "is naked");
    int64_t last_saved = place_saved_registers(f);
    if (frame->moves_stack_pointer)
        outgoing = round_up(outgoing, f->machine->frame.stack_align);
    frame->depth = are_locals_below_base(f)
                       ? place_below_frame_pointer(f, keys, last_saved, outgoing)
                       : place_above_outgoing(f, keys, last_saved, outgoing);
    if (keeps_stack_pointer(f, outgoing))
        frame->depth = last_saved;
    use_red_zone(f, keys);
    frame->save_depth = choose_save_depth(f, last_saved);
    place_arguments(f);
    check_frame_fits(f);
    tell_debugger(f);
}
