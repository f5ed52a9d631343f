/* finish.c: the steps from allocated code to real instructions in their final order. */
#include "back/finish/finish.h"

#include "back/fragment/fragment.h"
#include "back/schedule/schedule.h"

IndexVec finish_func(Tiler *tiler, MFunc *mf, Frame *frame, Arena *scratch) {
    Finisher f = {.tiler = tiler,
                  .mf = mf,
                  .machine = mf->target->machine,
                  .options = &mf->source->module->options,
                  .frame = frame,
                  .scratch = scratch,
                  .is_frameless = ARENA_ARRAY(scratch, bool, mf->blocks.count),
                  .prologue_block = ENTRY_BLOCK};
    rejoin_asm_gotos(&f);
    lay_out_frame(&f);
    if (optimizes_for_speed(&f) && !frame->has_far_register)
        shrink_wrap(&f);
    if (f.options->for_size)
        rename_saved_registers(&f);
    if (f.options->level >= 2 || mf->has_detours)
        remove_repeats(&f);
    if (mf->has_parts)
        merge_copies(&f);
    lower_blocks(&f);
    transform_blocks(tiler, mf, scratch);
    if (f.options->level > 0)
        share_ends(&f);
    insert_prologue_and_epilogues(&f);

    Flow *flows = simplify_flow(&f);
    IndexVec order = order_blocks(&f, flows);
    link_blocks(&f, flows, &order);
    if (f.options->level > 0 && f.machine->has_flags)
        drop_zero_tests(&f, order);
    mend_unwind_notes(&f, order);
    bool are_notes_extra = mf->source->module->debug && !f.machine->syntax.has_unwind_tables;
    NotesAside aside = are_notes_extra ? notes_set_aside(&f, order) : (NotesAside){0};
    schedule_late(mf, order, scratch);
    order = lengthen_jumps(&f, add_delay_slots(&f, order));
    schedule_no_ops(mf, order);
    if (f.options->level > 0 && (f.machine->has_skips || f.machine->has_predicates))
        skip_single_instructions(&f, order);
    if (aside.notes.count)
        notes_restore(&f, &aside, order);
    return order;
}
