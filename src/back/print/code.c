/* code.c: printing a function. */
#include "back/debug/dwarf.h"
#include "back/print/printer.h"
#include "back/schedule/clock.h"

static void print_code_section(Printer *p, const Symbol *symbol) {
    const Names *names = &p->module->context->names;
    if (symbol->section)
        print_section(p, name_text(names, symbol->section), NULL, "ax", "progbits", 0);
    else if (p->module->options.function_sections)
        print_section(p, ".text", name_text(names, symbol->name), "ax", "progbits", 0);
    else
        p->write->section(p, (AsSection){.name = ".text"});
}

static uint32_t function_alignment(const Printer *p, const Symbol *symbol) {
    const CodeOptions *options = &p->module->options;
    bool wants_speed = options->level >= 2 && !options->for_size && !(symbol->flags & SYMF_COLD);
    uint32_t align = p->syntax->code_align;
    if (wants_speed && p->syntax->function_align > align)
        align = p->syntax->function_align;
    return symbol->align > align ? symbol->align : align;
}

/* Ends the line that was just printed with a comment. */
static void explain_cycle(Printer *p, MInst *inst) {
    Timed timed = timed_of(p->mf, inst);
    if (timed.lines) {
        Buffer reasons = {0};
        uint32_t cycle = clock_run(p->clock, &timed, &reasons);
        unsigned length = inst->kind == MI_FORM
                              ? target_row_length(p->target, p->target->forms[inst->form].row)
                              : 0;
        if (length)
            buffer_printf(&reasons, ", length %u", length);
        p->out->length--;
        buffer_printf(p->out, "\t%s cycle %u%s\n", target_text(p->target, p->syntax->comment),
                      cycle, buffer_string(&reasons));
        buffer_free(&reasons);
    }
    clock_follow_jump(p->clock, inst);
}

static void print_landing_pad(Printer *p) {
    if (!p->syntax->landing_pad)
        return;
    print_text(p, p->syntax->landing_pad);
    p->write->lines(p, NO_LOC);
}

static void print_block(Printer *p, BlockId id) {
    const MBlock *block = &p->mf->blocks.items[id];
    if (block->is_aligned)
        print_alignment(p, p->syntax->loop_align, p->syntax->max_loop_padding);
    if (block->is_jump_target)
        p->write->block_label(p, id);
    VEC_FOR_EACH (label, &block->labels)
        p->write->label(p, *label);
    if (block->labels.count)
        print_landing_pad(p);
    if (p->clock && (block->is_jump_target || block->labels.count))
        clock_reset(p->clock, p->mf);
    if (p->marks)
        marks_spread_places(block);
    VEC_FOR_EACH (inst, &block->insts) {
        SymbolId mark = p->marks ? marks_advance(p->marks, *inst) : 0;
        if (mark)
            p->write->label(p, mark);
        p->write->inst(p, *inst);
        if (p->clock)
            explain_cycle(p, *inst);
        if ((*inst)->flags & MIF_RETURNS_TWICE)
            print_landing_pad(p);
    }
}

static void print_unwind_note(Printer *p, const char *directive) {
    if (module_has_unwind_notes(p->module))
        p->write->inst(p, &(MInst){.kind = MI_NOTE, .text = directive});
}

static void print_body(Printer *p, IndexVec order) {
    const Func *fn = p->mf->source;
    DebugFunction *described = debug_function_of(fn->module, fn->symbol);
    if (described) {
        p->marks = ARENA_RAW(p->mf->arena, Marks, 1);
        p->write->label(p, marks_begin(p->marks, fn->module, described));
    }
    print_unwind_note(p, ".cfi_startproc");
    print_landing_pad(p);
    VEC_FOR_EACH (block, &order)
        print_block(p, *block);
    print_unwind_note(p, ".cfi_endproc");
    if (described)
        p->write->label(p, marks_end(p->marks));
}

void print_func(CodeOutput output, const MFunc *mf, IndexVec order) {
    Printer p = printer_new(output, mf->source->module);
    p.mf = mf;
    if (p.as) {
        p.block_labels = ARENA_ARRAY(mf->arena, AsSymbolId, mf->blocks.count);
    } else if (p.module->options.explains_cycles && p.target->pipeline) {
        p.clock = ARENA_RAW(mf->arena, Clock, 1);
        clock_reset(p.clock, mf);
    }
    SymbolId id = mf->source->symbol;
    const Symbol *symbol = module_symbol(p.module, id);
    print_code_section(&p, symbol);
    print_alignment(&p, function_alignment(&p, symbol), 0);
    print_binding(&p, id);
    p.write->type(&p, id, STT_FUNC);
    p.write->label(&p, id);
    print_body(&p, order);
    p.write->size(&p, id);
}
