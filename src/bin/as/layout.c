/* layout.c: sizes the tails, and then writes each section out.
 *
 * Every branch starts in its shortest form. Each round gives addresses to the pieces, and moves the
 * branches that don't reach to a longer form, and at last to their far template. Branches only
 * grow, so the rounds end, unless some padding depends on its own size. Where each growth causes
 * the next, a round now and then also takes the branches that only just reach. */
#include "bin/as/assembler.h"

enum { MAX_IDLE_ROUNDS = 100, MAX_FAR_DEPTH = 2, EXACT_ROUNDS = 24, FIRST_MARGIN = 16 };

static const uint64_t max_size = (uint64_t)1 << 48;

static uint64_t tail_address(const Assembler *as, const Piece *piece) {
    return piece->address + piece->length / piece_unit(as, piece);
}

/* The size of a fill, or the distance to an origin. Gives what is wrong with it, or null. */
static const char *measure_gap(Assembler *as, const Piece *piece, uint64_t *size) {
    const Tail *tail = piece->tail;
    Resolved value = value_resolve(as, tail->value);
    if (tail->kind == TAIL_ORIGIN && section_of_label(as, value.plus) == piece->section) {
        value.number += (int64_t)position_address(as, symbol_at(as, value.plus)->position);
        value.plus = 0;
    }
    uint64_t count =
        (uint64_t)value.number - (tail->kind == TAIL_ORIGIN ? tail_address(as, piece) : 0);
    *size = 0;
    if (!is_number(value))
        return value.problem ? value.problem : "expected a number that the assembler can know";
    if (count > max_size)
        return (int64_t)count > 0          ? "this is too large"
               : tail->kind == TAIL_ORIGIN ? "the section is already past this origin"
                                           : "a size cannot be negative";
    *size = count * tail->pattern.size;
    return NULL;
}

bool is_trimmed_padding(const Assembler *as, const Piece *piece) {
    const Machine *machine = as->target->machine;
    return piece->tail && piece->tail->kind == TAIL_ALIGN && machine->isa.padding_marker &&
           as->sections.items[piece->section].may_shrink &&
           piece->tail->value.number > machine->syntax.code_align;
}

static uint64_t measure_tail(Assembler *as, const Piece *piece) {
    const Tail *tail = piece->tail;
    uint64_t size = 0;
    if (tail->kind == TAIL_BRANCH) {
        size = tail->branch->forms[tail->form].size;
    } else if (is_trimmed_padding(as, piece)) {
        size = (uint64_t)tail->value.number - as->target->machine->syntax.code_align;
    } else if (tail->kind == TAIL_ALIGN) {
        size = (0 - tail_address(as, piece)) & ((uint64_t)tail->value.number - 1);
        size = tail->max_padding && size > tail->max_padding ? 0 : size;
    } else if (tail->kind == TAIL_ULEB || tail->kind == TAIL_SLEB) {
        uint8_t octets[MAX_LEB_OCTETS];
        int64_t value = piece->tail_size ? value_resolve(as, tail->value).number : 0;
        size = leb_encode(octets, value, tail->kind == TAIL_SLEB, (unsigned)piece->tail_size);
    } else {
        measure_gap(as, piece, &size);
    }
    return size;
}

/* Gives a tail whose size changed and depends on an expression, or null. */
static const Tail *place_pieces(Assembler *as, Section *section, bool is_first_round) {
    const Tail *unsettled = NULL;
    uint64_t address = 0;
    for (uint32_t id = section->first_piece; id; id = as->pieces.items[id].next) {
        Piece *piece = &as->pieces.items[id];
        bool has_moved = piece->address != address;
        piece->address = address;
        uint64_t size = piece->tail ? measure_tail(as, piece) : 0;
        if (piece->tail && piece->tail->kind != TAIL_BRANCH && piece->tail->value.term &&
            (is_first_round || has_moved || size != piece->tail_size))
            unsettled = piece->tail;
        piece->tail_size = size;
        address = tail_address(as, piece) + size;
    }
    section->size = address;
    return unsettled;
}

/* A relative operand is never known to reach another section. */
static bool reaches(Assembler *as, const Piece *piece, Resolved label, uint64_t margin) {
    const BranchCode *form = &piece->tail->branch->forms[piece->tail->form];
    const IsaOperand *operand = &as->target->isa_operands[form->operand];
    if (label.minus || section_of_label(as, label.plus) != piece->section ||
        symbol_at(as, label.plus)->binding == STB_WEAK)
        return as->target->machine->syntax.trusts_branches &&
               piece->tail->form + 1 == piece->tail->branch->form_count;
    uint64_t here = tail_address(as, piece), field;
    uint64_t goal =
        position_address(as, symbol_at(as, label.plus)->position) + (uint64_t)label.number;
    if (operand->base != ISA_ABSOLUTE)
        goal += goal > here ? margin : 0 - margin;
    return isa_field_of(as->target, operand, (int64_t)goal, (IsaSite){here, here + form->size},
                        &field);
}

/* Assembles the far template into new pieces that follow this one. */
static void make_far(Assembler *as, uint32_t id) {
    Piece *piece = &as->pieces.items[id];
    const Tail *tail = piece->tail;
    IsaInst inst = {.entry = tail->branch->entry, .arg_count = tail->branch->arg_count};
    memcpy(inst.args, tail->branch->args, inst.arg_count * sizeof *inst.args);
    inst.args[tail->branch->label_arg] = tail->value;
    as->section.current = piece->section;
    current_section(as)->last_piece = id;
    section_add_tail(as, NULL);
    as->loc = tail->loc;
    as->flags = tail->branch->flags;
    as->far_depth = tail->branch->far_depth + 1U;
    as_template(as, as->target->isa_entries[inst.entry].template, &inst);
}

static bool grow_branch(Assembler *as, uint32_t id, uint64_t margin) {
    const Piece *piece = &as->pieces.items[id];
    Tail *tail = piece->tail;
    const Branch *branch = tail->branch;
    Resolved label = value_resolve(as, tail->value);
    unsigned old_form = tail->form;
    for (; !reaches(as, piece, label, margin); tail->form++) {
        if (tail->form + 1 < branch->form_count)
            continue;
        if (tail->form != old_form)
            return true; /* the layout must catch up before this form is given up too */
        const IsaOperand *operand = &as->target->isa_operands[branch->forms[tail->form].operand];
        uint32_t template = as->target->isa_entries[branch->entry].template;
        bool must_stay_one = ends_in_skip(piece) && as->target->isa_templates[template].count > 1;
        if (!template || must_stay_one || operand->base == ISA_ABSOLUTE ||
            branch->far_depth == MAX_FAR_DEPTH)
            break;
        make_far(as, id);
        return true;
    }
    return tail->form != old_form;
}

static bool grow_branches(Assembler *as, uint64_t margin) {
    bool has_grown = false;
    /* The pieces that are added meanwhile have no addresses yet. */
    for (uint32_t id = 1, count = as->pieces.count; id < count; id++)
        if (as->pieces.items[id].tail && as->pieces.items[id].tail->kind == TAIL_BRANCH)
            has_grown |= grow_branch(as, id, margin);
    return has_grown;
}

static const Tail *place_sections(Assembler *as, bool is_first_round) {
    const Tail *unsettled = NULL;
    VEC_FOR_EACH (section, &as->sections) {
        const Tail *tail = place_pieces(as, section, is_first_round);
        unsettled = tail ? tail : unsettled;
    }
    return unsettled;
}

static bool settle_gaps(Assembler *as) {
    const Tail *unsettled;
    for (unsigned round = 0; (unsettled = place_sections(as, round == 0)); round++) {
        if (round == MAX_IDLE_ROUNDS) {
            as_error(as, unsettled->loc, "this size depends on itself");
            return false;
        }
    }
    return true;
}

void layout_settle(Assembler *as) {
    as->is_laid_out = true;
    uint64_t margin = FIRST_MARGIN;
    for (unsigned round = 1; settle_gaps(as); round++) {
        if (round % EXACT_ROUNDS == 0) {
            grow_branches(as, margin);
            margin *= 2;
        } else if (!grow_branches(as, 0) || as->error_count) {
            return;
        }
    }
}

/* The code of a no-op, with or without shortening. */
static IsaCode encode_no_op(const Assembler *as, uint16_t flags) {
    Assembler *scratch = as_new(as->context, as->target, (AsOptions){.is_trial = true});
    scratch->flags = flags;
    as_template(scratch, as->target->machine->isa.padding, &(IsaInst){0});
    const Section *text = current_section(scratch);
    IsaCode code = {0};
    if (text->octets.count && text->octets.count <= sizeof code.octets) {
        code.size = text->octets.count / text->unit;
        memcpy(code.octets, text->octets.items, text->octets.count);
    }
    return code;
}

typedef struct {
    bool is_known;
    IsaCode codes[2]; /* the long one, then the short one */
} NoOps;

/* With those of define_padding, the longest first. */
static void pad_with_long_no_ops(const Target *target, uint8_t *octets, uint64_t size) {
    while (size) {
        uint64_t step = size < target->isa_no_ops_count ? size : target->isa_no_ops_count;
        const IsaNoOp *no_op = &target->isa_no_ops[step - 1];
        octets = mempcpy(octets, no_op->octets, no_op->length);
        size -= step;
    }
}

/* From the end backward, so that the long no-ops are aligned. What is left stays zero. */
static void pad_code(const Assembler *as, NoOps *no_ops, uint8_t *octets, uint64_t size) {
    if (as->target->isa_no_ops_count) {
        pad_with_long_no_ops(as->target, octets, size);
        return;
    }
    unsigned unit = isa_unit_octets(as->target);
    if (!no_ops->is_known)
        *no_ops = (NoOps){true, {encode_no_op(as, ISA_FLAG_FULL_SIZE), encode_no_op(as, 0)}};
    for (const IsaCode *code = no_ops->codes; code != no_ops->codes + 2; code++) {
        while (code->size && size >= code->size) {
            size -= code->size;
            memcpy(octets + size * unit, code->octets, (size_t)code->size * unit);
        }
    }
}

static void write_branch(Assembler *as, uint32_t id, uint8_t *octets) {
    const Piece *piece = &as->pieces.items[id];
    const BranchCode *form = &piece->tail->branch->forms[piece->tail->form];
    Fixup fixup = form->fixup;
    fixup.position = (Position){id, piece->length / piece_unit(as, piece) + fixup.position.offset};
    fixup.loc = piece->tail->loc;
    fixup.value = piece->tail->value;
    VEC_PUSH(as->arena, &as->fixups, fixup);
    memcpy(octets, form->octets, (size_t)form->size * piece_unit(as, piece));
}

static void write_leb(Assembler *as, const Piece *piece, uint8_t *octets) {
    Resolved value = value_resolve(as, piece->tail->value);
    if (!is_number(value))
        as_error(as, as->loc, "expected a number that the assembler can know");
    uint8_t digits[MAX_LEB_OCTETS];
    leb_encode(digits, value.number, piece->tail->kind == TAIL_SLEB, (unsigned)piece->tail_size);
    for (uint64_t i = 0; i < piece->tail_size; i++)
        isa_store(as->target, octets + i * piece_unit(as, piece), piece_unit(as, piece), digits[i]);
}

static void write_tail(Assembler *as, NoOps *no_ops, uint32_t id, uint8_t *octets) {
    const Piece *piece = &as->pieces.items[id];
    const Tail *tail = piece->tail;
    as->loc = tail->loc;
    if (tail->kind == TAIL_BRANCH)
        write_branch(as, id, octets);
    else if (tail->kind == TAIL_ULEB || tail->kind == TAIL_SLEB)
        write_leb(as, piece, octets);
    else if (tail->pattern.size)
        pattern_repeat(as, octets, piece->tail_size, piece_unit(as, piece), tail->pattern);
    else if (piece->tail_size && as->sections.items[piece->section].header.flags & SHF_EXECINSTR)
        pad_code(as, no_ops, octets, piece->tail_size);
}

static void check_gap(Assembler *as, const Piece *piece) {
    uint64_t size;
    bool is_gap =
        piece->tail && (piece->tail->kind == TAIL_FILL || piece->tail->kind == TAIL_ORIGIN);
    const char *problem = is_gap ? measure_gap(as, piece, &size) : NULL;
    if (problem)
        as_error(as, piece->tail->loc, "%s", problem);
}

static bool has_contents(const Section *section, const Piece *piece) {
    for (uint32_t i = 0; i < piece->length; i++)
        if (section->octets.items[piece->start + i])
            return true;
    return piece->tail && (piece->tail->pattern.bits || piece->tail->kind >= TAIL_ULEB);
}

static void fill_image(Assembler *as, NoOps *no_ops, Section *section) {
    bool is_stored = section->header.type != SHT_NOBITS;
    if (is_stored && section->size * section->unit > MAX_SECTION_OCTETS) {
        as_error(as, NO_LOC, "section '%s' is larger than 1 GiB", section->header.name);
        return;
    }
    section->image =
        is_stored ? arena_alloc(as->arena, section->size * section->unit + 1, 1) : NULL;
    for (uint32_t id = section->first_piece; id; id = as->pieces.items[id].next) {
        const Piece *piece = &as->pieces.items[id];
        check_gap(as, piece);
        if (!is_stored && has_contents(section, piece)) {
            as_error(as, NO_LOC, "section '%s' can hold only zeros", section->header.name);
            return;
        }
        if (is_stored && piece->length)
            memcpy(section->image + piece->address * section->unit,
                   section->octets.items + piece->start, piece->length);
        if (is_stored && piece->tail)
            write_tail(as, no_ops, id, section->image + tail_address(as, piece) * section->unit);
    }
}

void layout_fill_images(Assembler *as) {
    NoOps no_ops = {0};
    place_sections(as, false);
    for (uint32_t i = 1; i < as->sections.count; i++)
        fill_image(as, &no_ops, &as->sections.items[i]);
}
