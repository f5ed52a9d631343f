/* prologue.c: making and unmaking the frame, with the notes from which the assembler builds unwind
 * tables. They describe the frame by its top, the "canonical frame address". */
#include "back/finish/finish.h"

static const char remember_state[] = ".cfi_remember_state";
static const char restore_state[] = ".cfi_restore_state";

typedef struct {
    Finisher *f;
    MInstVec out;
    int64_t depth;           /* of the stack pointer */
    bool from_frame_pointer; /* the notes give the frame's top from that register */
} Sequence;

static void note(Sequence *s, const char *text, uint32_t count, const int64_t *values) {
    if (!module_has_unwind_notes(s->f->mf->source->module))
        return;
    MInst *inst = mir_new(s->f->mf, MI_NOTE, count);
    inst->text = text;
    for (uint32_t i = 0; i < count; i++)
        inst->operands[i] = (MOperand){.kind = MO_INT, .value = values[i]};
    VEC_PUSH(s->f->mf->arena, &s->out, inst);
}

static int64_t dwarf_number(const Sequence *s, HardReg reg) {
    return s->f->mf->target->registers[reg].dwarf;
}

static void note_top(Sequence *s, HardReg base, int64_t depth) {
    s->from_frame_pointer = base != s->f->machine->stack_pointer;
    note(s, ".cfi_def_cfa", 2, (int64_t[]){dwarf_number(s, base), depth});
}

static void note_depth(Sequence *s, int64_t depth) {
    s->depth = depth;
    if (!s->from_frame_pointer)
        note(s, ".cfi_def_cfa_offset", 1, &depth);
}

static void note_saved(Sequence *s, const SavedRegister *saved) {
    note(s, ".cfi_offset", 2,
         (int64_t[]){dwarf_number(s, saved->reg), s->f->machine->frame.top_offset - saved->depth});
}

static void note_restored(Sequence *s, const SavedRegister *saved) {
    note(s, ".cfi_restore", 1, (int64_t[]){dwarf_number(s, saved->reg)});
}

static void step_stack_pointer(Sequence *s, int64_t depth) {
    HardReg sp = s->f->machine->stack_pointer;
    if (depth == s->depth)
        return;
    emit_address(s->f, &s->out, sp, (FrameAddress){sp, s->depth - depth});
    note_depth(s, depth);
}

static void probe_stack(Sequence *s) {
    HardReg sp = s->f->machine->stack_pointer;
    emit_move(s->f, &s->out, (Move){MOVE_STORE, s->f->machine->layout.pointer_mode, sp, sp, 0});
}

static void move_stack_pointer(Sequence *s, int64_t depth) {
    while (s->f->options->probes_stack && depth - s->depth > STACK_PROBE_INTERVAL) {
        step_stack_pointer(s, s->depth + STACK_PROBE_INTERVAL);
        probe_stack(s);
    }
    step_stack_pointer(s, depth);
}

/* Whether it is set as soon as it is saved. */
static bool is_frame_pointer(const Sequence *s, const SavedRegister *saved) {
    return s->f->frame->has_frame_pointer && saved->reg == s->f->machine->frame_pointer &&
           !s->f->machine->frame.is_pointer_apart;
}

static void set_frame_pointer(Sequence *s) {
    const Machine *machine = s->f->machine;
    int64_t depth = s->f->frame->frame_pointer_depth;
    emit_address(s->f, &s->out, machine->frame_pointer,
                 (FrameAddress){machine->stack_pointer, s->depth - depth});
    note_top(s, machine->frame_pointer, depth);
}

static Move slot_move(const Sequence *s, MoveKind kind, const SavedRegister *saved) {
    return (Move){kind, saved->mode, saved->reg, s->f->machine->stack_pointer,
                  s->depth - saved->depth + s->f->machine->frame.top_offset};
}

/* Where offsets don't span the saved registers, the stack pointer steps from one to the next. A
 * scratch register could not reach them instead, since it may be one of them. */
static bool steps_over_saved(Finisher *f) {
    return f->frame->scratch_count && !frame_spans(f->tiler, f->mf, f->frame->save_depth);
}

static void save_register(Sequence *s, uint32_t index) {
    const Frame *frame = s->f->frame;
    const SavedRegister *saved = &frame->saved.items[index];
    if (index < frame->pushed_count) {
        if (index == 0)
            move_stack_pointer(s, frame->push_start);
        emit_move(s->f, &s->out, (Move){MOVE_PUSH, saved->mode, saved->reg, NO_REG, 0});
        note_depth(s, saved->depth);
    } else {
        move_stack_pointer(s, steps_over_saved(s->f) ? saved->depth : frame->save_depth);
        emit_move(s->f, &s->out, slot_move(s, MOVE_STORE, saved));
    }
    note_saved(s, saved);
    if (is_frame_pointer(s, saved))
        set_frame_pointer(s);
}

static void restore_register(Sequence *s, uint32_t index) {
    const Frame *frame = s->f->frame;
    const Machine *machine = s->f->machine;
    const SavedRegister *saved = &frame->saved.items[index];
    if (index < frame->pushed_count) {
        move_stack_pointer(s, saved->depth);
        emit_move(s->f, &s->out, (Move){MOVE_POP, saved->mode, saved->reg, NO_REG, 0});
        note_depth(s, saved->depth - machine->layout.mode_size[saved->mode]);
    } else {
        if (steps_over_saved(s->f))
            move_stack_pointer(s, saved->depth);
        emit_move(s->f, &s->out, slot_move(s, MOVE_LOAD, saved));
    }
    if (is_frame_pointer(s, saved))
        note_top(s, machine->stack_pointer, s->depth);
    if (machine->frame.red_zone == 0) /* otherwise the saved copy stays good */
        note_restored(s, saved);
}

static void align_stack_pointer(Sequence *s) {
    Finisher *f = s->f;
    HardReg sp = f->machine->stack_pointer;
    emit_tree(f, &s->out, stack_alignment_tree(f->mf, f->frame->align),
              f->frame->scratch_count ? f->frame->scratch[0] : NO_REG);
    if (f->options->probes_stack)
        probe_stack(s);
    if (f->frame->local_base != sp)
        emit_address(f, &s->out, f->frame->local_base, (FrameAddress){sp, 0});
}

static MInst *lines_of_handler(Finisher *f, Text text, uint16_t flags) {
    Asm lines = {.text = target_text(f->mf->target, text), .is_basic = true};
    MInst *inst = mir_new(f->mf, MI_ASM, 0);
    inst->assembly = arena_copy(f->mf->arena, &lines, sizeof lines);
    inst->flags = flags | MIF_READS | MIF_WRITES | MIF_EFFECT;
    return inst;
}

static MInstVec build_prologue(Finisher *f) {
    const Frame *frame = f->frame;
    Sequence s = {.f = f, .depth = f->machine->frame.return_address_size};
    if (handler_of(f->mf)) {
        VEC_PUSH(f->mf->arena, &s.out, lines_of_handler(f, handler_of(f->mf)->enter, 0));
        note_depth(&s, entry_depth(f->mf));
    }
    for (uint32_t i = 0; i < frame->saved.count; i++)
        save_register(&s, i);
    if (f->machine->frame.is_pointer_apart && frame->has_frame_pointer) {
        apart_make_locals(f, &s.out);
        note_top(&s, f->machine->frame_pointer, frame->depth);
        return s.out;
    }
    move_stack_pointer(&s, frame->depth);
    if (frame->align > f->machine->frame.stack_align)
        align_stack_pointer(&s);
    return s.out;
}

/* All but the instruction that leaves. Code that follows that still has the frame. */
static MInstVec build_epilogue(Finisher *f) {
    const Frame *frame = f->frame;
    const Machine *machine = f->machine;
    Sequence s = {.f = f, .depth = frame->depth, .from_frame_pointer = frame->has_frame_pointer};
    note(&s, remember_state, 0, NULL);
    if (machine->frame.is_pointer_apart && frame->has_frame_pointer) {
        apart_drop_locals(f, &s.out);
        s.depth = frame->push_end;
        note_top(&s, machine->stack_pointer, s.depth);
    } else if (frame->moves_stack_pointer) {
        s.depth = frame->save_depth;
        emit_address(f, &s.out, machine->stack_pointer,
                     (FrameAddress){machine->frame_pointer, frame->frame_pointer_depth - s.depth});
    }
    move_stack_pointer(&s, frame->save_depth);
    /* The link register is the first, and is wanted soonest. */
    uint32_t popped = steps_over_saved(f) ? frame->saved.count : frame->pushed_count;
    for (uint32_t i = popped; i < frame->saved.count; i++)
        restore_register(&s, i);
    for (uint32_t i = popped; i-- > 0;)
        restore_register(&s, i);
    move_stack_pointer(&s, entry_depth(f->mf));
    return s.out;
}

static void add_epilogue(Finisher *f, MInstVec *insts, MInstVec epilogue) {
    MInst *leave = VEC_POP(insts);
    if (handler_of(f->mf))
        leave = lines_of_handler(f, handler_of(f->mf)->leave, MIF_RETURN);
    VEC_RESERVE(f->mf->arena, insts, (size_t)insts->count + epilogue.count + 1);
    VEC_FOR_EACH (inst, &epilogue)
        VEC_PUSH(f->mf->arena, insts, mir_clone(f->mf, *inst));
    VEC_PUSH(f->mf->arena, insts, leave);
}

/* Its ends have no successor, so the layout puts nothing after the last. */
static void drop_returns(Finisher *f) {
    VEC_FOR_EACH (block, &f->mf->blocks)
        if (block_ends_in(block, MIF_RETURN))
            block->insts.count--;
}

void insert_prologue_and_epilogues(Finisher *f) {
    if (own_symbol_flags(f->mf) & SYMF_NAKED) {
        drop_returns(f);
        return;
    }
    MInstVec prologue = build_prologue(f);
    if (prologue.count == 0)
        return;
    MInstVec epilogue = {0};
    for (BlockId id = ENTRY_BLOCK; id < f->mf->blocks.count; id++) {
        MBlock *block = block_at(f, id);
        if (f->is_frameless[id] || !block_ends_in(block, MIF_RETURN))
            continue;
        if (!epilogue.count)
            epilogue = build_epilogue(f);
        add_epilogue(f, &block->insts, epilogue);
    }
    const Func *fn = f->mf->source;
    VEC_FOR_EACH (inst, &prologue)
        (*inst)->loc = module_symbol(fn->module, fn->symbol)->loc;
    MBlock *first = block_at(f, f->prologue_block);
    append_insts(f->mf, &prologue, first->insts);
    first->insts = prologue;
}

static bool is_remembering(const MInst *inst) {
    return inst->kind == MI_NOTE && inst->text == remember_state;
}

/* The index of the note that opens the block's epilogue, or the count if it has none. */
static uint32_t find_epilogue(const MBlock *block) {
    if (block_ends_in(block, MIF_RETURN))
        for (uint32_t i = block->insts.count; i-- > 0;)
            if (is_remembering(block->insts.items[i]))
                return i;
    return block->insts.count;
}

static void prepend_notes(Sequence *s, MBlock *block) {
    append_insts(s->f->mf, &s->out, block->insts);
    block->insts = s->out;
}

static void enter_frame(Finisher *f, MBlock *block) {
    Sequence s = {.f = f};
    note(&s, restore_state, 0, NULL);
    prepend_notes(&s, block);
}

static void leave_frame(Finisher *f, MBlock *block) {
    Sequence s = {.f = f};
    note(&s, remember_state, 0, NULL);
    note_top(&s, f->machine->stack_pointer, f->machine->frame.return_address_size);
    VEC_FOR_EACH (saved, &f->frame->saved)
        note_restored(&s, saved);
    prepend_notes(&s, block);
}

void mend_unwind_notes(Finisher *f, IndexVec order) {
    if (!module_has_unwind_notes(f->mf->source->module))
        return;
    bool has_frame = false;       /* as the notes so far have it */
    MBlock *last_epilogue = NULL; /* unless its remembered state has been restored */
    VEC_FOR_EACH (id, &order) {
        MBlock *block = block_at(f, *id);
        bool wants_frame = !f->is_frameless[*id];
        bool has_epilogue = wants_frame && find_epilogue(block) < block->insts.count;
        if (wants_frame && !has_frame && *id != f->prologue_block) {
            enter_frame(f, block);
            last_epilogue = NULL;
        } else if (!wants_frame && has_frame) {
            leave_frame(f, block);
        }
        has_frame = wants_frame && !has_epilogue;
        if (has_epilogue)
            last_epilogue = block;
    }
    if (last_epilogue) {
        MInstVec *insts = &last_epilogue->insts;
        uint32_t index = find_epilogue(last_epilogue);
        insts->count--;
        memmove(&insts->items[index], &insts->items[index + 1],
                (insts->count - index) * sizeof(MInst *));
    }
}
