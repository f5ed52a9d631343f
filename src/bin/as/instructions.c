/* instructions.c: from a statement or a template to code.
 *
 * Of the entries that a line matches, the first that its arguments fit is taken. An alias then
 * expands its template, and an instruction is encoded in its shortest form. One with a relative
 * operand becomes a tail, whose form the layout picks. */
#include "bin/as/assembler.h"

enum { MAX_ALIAS_DEPTH = 64 };

/* The best reading of a line so far. */
typedef struct {
    Assembler *as;
    IsaFit fit;
    IsaInst *inst;
    const char *places[ISA_MAX_ARGS];
} Selection;

static void assemble(Assembler *as, const IsaInst *inst, Text outer, const char *const *places);

static const IsaEntry *entry_of(const Assembler *as, const IsaInst *inst) {
    return &as->target->isa_entries[inst->entry];
}

static void copy_inst(IsaInst *to, const IsaInst *from) {
    to->entry = from->entry;
    to->arg_count = from->arg_count;
    for (unsigned i = 0; i < from->arg_count; i++)
        to->args[i] = from->args[i];
}

static IsaFit fit_of(const Assembler *as, const IsaInst *inst) {
    return isa_fit(as->target, &as->terms, inst, as->flags);
}

/* Of two misfits, the later or wider operand makes the better message. */
static bool is_better(const Assembler *as, IsaFit a, IsaFit b) {
    if (a.grade != FIT_BAD || b.grade != FIT_BAD)
        return a.grade > b.grade;
    const IsaOperand *operands = as->target->isa_operands;
    return operands[a.operand].width > operands[b.operand].width;
}

/* Differences of labels may be known by now. */
static void reduce_args(Assembler *as, IsaInst *inst) {
    uint16_t ids[ISA_MAX_ARGS];
    isa_arg_operands(as->target, inst, ids);
    for (unsigned i = 0; i < inst->arg_count; i++)
        if (as->target->isa_operands[ids[i]].kind == TYPE_IMMEDIATE)
            inst->args[i] = value_reduce(as, inst->args[i]);
}

static bool consider_match(void *user, const IsaMatch *match) {
    Selection *s = user;
    IsaInst inst;
    copy_inst(&inst, &match->inst);
    reduce_args(s->as, &inst);
    IsaFit fit = fit_of(s->as, &inst);
    if (match->has_register_as_symbol && fit.grade == FIT_GOOD)
        fit.grade = FIT_DOUBTFUL;
    if (!s->inst->entry || is_better(s->as, fit, s->fit)) {
        s->fit = fit;
        copy_inst(s->inst, &inst);
        memcpy(s->places, match->arg_places, inst.arg_count * sizeof *s->places);
    }
    return fit.grade == FIT_GOOD;
}

static void report_misfit(Assembler *as, const IsaInst *inst, IsaFit fit, SourceLoc loc) {
    const Target *target = as->target;
    if (fit.grade == FIT_BAD)
        as_error(as, loc, "%s",
                 isa_explain_misfit(target, &target->isa_operands[fit.operand],
                                    inst->args[fit.arg].number, (IsaSite){0}, as->arena));
    else
        as_error(as, loc,
                 target->conditions[entry_of(as, inst)->condition]
                     ? "no form of '%s' takes these operands"
                     : "'%s' is not available under the -m options in force",
                 target_text(target, entry_of(as, inst)->mnemonic));
}

static void report_no_match(Assembler *as) {
    const char *end = isa_skip_mnemonic(as->at);
    const IsaWordSlot *word = isa_find_word(as->target, as->at, (size_t)(end - as->at));
    if ((word && word->entries.count) || (as->reader.failure && as->reader.failure > end))
        report_expected(as);
    else if (end == as->at)
        as_error(as, as->loc, "expected an instruction, a label or a directive");
    else
        as_error(as, as->loc, "unknown instruction '%.*s'", (int)(end - as->at), as->at);
}

void instruction_read(Assembler *as) {
    IsaInst inst;
    Selection s;
    inst.entry = 0;
    s.as = as;
    s.inst = &inst;
    as->reader.failure = NULL;
    as->is_dot_ahead = as->target->machine->syntax.is_dot_ahead;
    isa_match(&as->reader, as->at, consider_match, &s);
    as->is_dot_ahead = false;
    if (!inst.entry)
        report_no_match(as);
    else if (s.fit.grade > FIT_BAD)
        assemble(as, &inst, 0, s.places);
    else
        report_misfit(as, &inst, s.fit,
                      s.fit.grade == FIT_BAD ? loc_of(as, s.places[s.fit.arg]) : as->loc);
    if (as->next_dot)
        as_label(as, as->next_dot);
    as->next_dot = 0;
}

static IsaFit choose(Assembler *as, const IsaLine *line, const IsaScope *scope, IsaInst *inst) {
    const IsaCandidate *candidates = as->target->isa_candidates + line->candidates.first;
    IsaFit best = {.grade = FIT_ABSENT};
    uint32_t best_index = 0;
    for (uint32_t i = 0; i < line->candidates.count; i++) {
        if (!isa_bind(as->target, &candidates[i], scope, inst))
            continue;
        IsaFit fit = fit_of(as, inst);
        if (fit.grade == FIT_GOOD)
            return fit;
        if (is_better(as, fit, best)) {
            best = fit;
            best_index = i;
        }
    }
    isa_bind(as->target, &candidates[best_index], scope, inst);
    return best;
}

bool as_add_case(Assembler *as, uint32_t template, const IsaInst *source, IsaInst *inst,
                 unsigned index) {
    const Target *target = as->target;
    const IsaLine *line = &target->isa_lines[target->isa_templates[template].first];
    IsaScope scope = {source, source->args, NULL, &as->terms, symbols_read, as};
    IsaInst chosen;
    if (line->label != ISA_NO_LABEL || choose(as, line, &scope, &chosen).grade <= FIT_BAD ||
        inst->arg_count + chosen.arg_count > ISA_MAX_ARGS)
        return false;
    uint16_t ids[ISA_MAX_ARGS];
    isa_arg_operands(target, &chosen, ids);
    unsigned first = inst->arg_count;
    inst->args[index] = (IsaValue){chosen.entry, first};
    for (unsigned i = 0; i < chosen.arg_count; i++) {
        chosen.args[i].term += target->isa_operands[ids[i]].kind == TYPE_CHOICE ? first : 0;
        inst->args[inst->arg_count++] = chosen.args[i];
    }
    return true;
}

/* `mnemonic` is that of the alias, if the template is one's. */
static void expand(Assembler *as, uint32_t template, const IsaInst *source, const IsaValue *values,
                   Text mnemonic) {
    IsaRange range = as->target->isa_templates[template];
    const IsaLine *lines = as->target->isa_lines + range.first;
    AsSymbolId symbols[ISA_MAX_LABELS];
    IsaValue labels[ISA_MAX_LABELS];
    for (const IsaLine *line = lines; line != lines + range.count; line++) {
        if (line->label != ISA_NO_LABEL) {
            symbols[line->label] = as_symbol(as, NO_NAME);
            labels[line->label] = as_value(as, symbols[line->label], 0);
        }
    }
    IsaScope scope = {source, values, labels, &as->terms, symbols_read, as};
    uint32_t errors = as->error_count;
    for (const IsaLine *line = lines; line != lines + range.count; line++) {
        if (line->label != ISA_NO_LABEL) {
            as_label(as, symbols[line->label]);
        } else if (errors == as->error_count) {
            IsaInst inst;
            IsaFit fit = choose(as, line, &scope, &inst);
            if (fit.grade > FIT_BAD)
                assemble(as, &inst, mnemonic, NULL);
            else
                report_misfit(as, &inst, fit, as->loc);
        }
    }
}

void as_template(Assembler *as, uint32_t template, const IsaInst *source) {
    expand(as, template, source, source->args, 0);
}

static void expand_alias(Assembler *as, const IsaInst *inst) {
    const IsaEntry *entry = entry_of(as, inst);
    if (as->alias_depth == MAX_ALIAS_DEPTH) {
        as_error(as, as->loc, "the alias '%s' of %s expands without end",
                 target_text(as->target, entry->mnemonic), target_text(as->target, entry->source));
        return;
    }
    IsaValue values[ISA_MAX_ARGS];
    isa_alias_values(as->target, inst, values);
    uint16_t flags = as->flags;
    as->flags |= entry->is_full_size ? ISA_FLAG_FULL_SIZE : 0;
    as->alias_depth++;
    expand(as, entry->template, inst, values, entry->mnemonic);
    as->alias_depth--;
    as->flags = flags;
}

/* The arguments that are not known, and the last of them. */
typedef struct {
    unsigned count, arg;
    uint16_t operand;
    bool is_distance; /* there is just one, and it is a plain relative address */
} Unknowns;

static Unknowns find_unknowns(const Assembler *as, const IsaInst *inst) {
    uint16_t ids[ISA_MAX_ARGS];
    Unknowns found = {0};
    isa_arg_operands(as->target, inst, ids);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const IsaOperand *operand = &as->target->isa_operands[ids[i]];
        uint32_t term = inst->args[i].term;
        if (is_unknown(operand, inst->args[i]))
            found = (Unknowns){found.count + 1, i, ids[i],
                               found.count == 0 && term &&
                                   as->terms.terms.items[term].kind != TERM_FUNCTION};
    }
    return found;
}

static bool may_shorten(const Assembler *as, const IsaEntry *form, Text own, Text outer) {
    const IsaName *names = as->target->isa_names + form->only.first;
    for (uint32_t i = 1; i < form->only.count; i++)
        if (names[i].name == own || names[i].name == outer)
            return true;
    return form->only.count == 0;
}

/* Steps `next` past the next short form that the instruction fits. False if there is none. */
static bool next_short_form(const Assembler *as, const IsaInst *inst, Text outer, uint32_t *next,
                            IsaInst *spelled) {
    const Target *target = as->target;
    const IsaEntry *entry = entry_of(as, inst);
    uint32_t end = entry->spellings.first + entry->spellings.count;
    while (*next < end && !(as->flags & ISA_FLAG_FULL_SIZE)) {
        IsaSpelling spelling = target->isa_spellings[(*next)++];
        const IsaEntry *form = &target->isa_entries[spelling.entry];
        if (!form->words.count)
            break;
        if (target->conditions[form->condition] && may_shorten(as, form, entry->mnemonic, outer) &&
            isa_respell(target, inst, spelling, spelled) && fit_of(as, spelled).grade > FIT_BAD)
            return true;
    }
    return false;
}

/* False if the instruction has only one form. */
static bool add_branch(Assembler *as, const IsaInst *inst, Unknowns label, Text outer,
                       SourceLoc loc) {
    const IsaOperand *operands = as->target->isa_operands;
    BranchCode forms[MAX_BRANCH_FORMS];
    uint8_t count = 0;
    uint32_t next = entry_of(as, inst)->spellings.first;
    IsaInst spelled;
    while (count + 1 < MAX_BRANCH_FORMS && next_short_form(as, inst, outer, &next, &spelled)) {
        Unknowns own = find_unknowns(as, &spelled);
        if (own.is_distance && own.operand != label.operand &&
            operands[own.operand].base != ISA_ABSOLUTE)
            forms[count++] = code_of_branch(as, &spelled);
    }
    bool may_go_far = entry_of(as, inst)->template && operands[label.operand].base != ISA_ABSOLUTE;
    if (!count && !may_go_far)
        return false;
    forms[count++] = code_of_branch(as, inst);
    Branch *branch =
        arena_alloc_raw(as->arena, sizeof *branch + count * sizeof *forms, _Alignof(Branch));
    *branch =
        (Branch){.form_count = count,
                 .far_depth = (uint8_t)as->far_depth,
                 .flags = as->flags,
                 .entry = inst->entry,
                 .arg_count = inst->arg_count,
                 .label_arg = (uint8_t)label.arg,
                 .args = arena_copy(as->arena, inst->args, inst->arg_count * sizeof *inst->args)};
    memcpy(branch->forms, forms, count * sizeof *forms);
    section_add_tail(
        as,
        &(Tail){.kind = TAIL_BRANCH, .loc = loc, .value = inst->args[label.arg], .branch = branch});
    return true;
}

static void assemble(Assembler *as, const IsaInst *inst, Text outer, const char *const *places) {
    const IsaEntry *entry = entry_of(as, inst);
    if (!entry->words.count) {
        expand_alias(as, inst);
        return;
    }
    if (current_unit(as) != isa_unit_octets(as->target)) {
        as_error(as, as->loc, "code has its own unit, so it needs a section with the flag 'x'");
        return;
    }
    Unknowns unknowns = find_unknowns(as, inst);
    if (unknowns.is_distance && entry->kind == ISA_INSTRUCTION &&
        add_branch(as, inst, unknowns, outer, places ? loc_of(as, places[unknowns.arg]) : as->loc))
        return;
    IsaInst spelled;
    uint32_t next = entry->spellings.first;
    while (unknowns.count <= entry->has_choice && inst != &spelled &&
           next_short_form(as, inst, outer, &next, &spelled)) {
        /* What is not known, as in an address, must keep its field. */
        Unknowns own = find_unknowns(as, &spelled);
        if (own.count == unknowns.count && own.operand == unknowns.operand)
            inst = &spelled;
    }
    code_write(as, inst, inst == &spelled ? NULL : places);
}
