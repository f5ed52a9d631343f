/* layout.c: runs the script, giving addresses to sections and values to symbols.
 *
 * An expression may look ahead, so passes repeat until nothing changes. One more reports errors. */
#include "bin/ld/linker.h"

#include <ctype.h>

enum { MAX_PASSES = 32 };

static void update(Linker *linker, uint64_t *field, uint64_t value) {
    linker->has_changed |= *field != value;
    *field = value;
}

static uint64_t value_or(Linker *linker, const Expr *formula, uint64_t usual) {
    return formula ? linker_require(linker, formula).number : usual;
}

static Value in_current_section(const Linker *linker, Value value) {
    if (value.is_address || !linker->current || value.unknown)
        return value;
    return (Value){linker->current->address + value.number, true, linker->current, NULL};
}

void linker_set_value(Linker *linker, Global *global, Value value) {
    global->value = value;
    global->assigned_pass = linker->pass;
}

static void assign(Linker *linker, Statement *statement) {
    Global *global = linker_global(linker, statement->symbol);
    if (statement->is_provided &&
        (global->strength || global->is_assigned || global->assigned_pass == linker->pass))
        return;
    bool is_needed = !statement->is_provided || global->is_used;
    Value value = in_current_section(linker, linker_evaluate(linker, statement->value));
    if (value.unknown && is_needed && linker->is_last_pass)
        linker_report_unknown(linker, value.unknown);
    update(linker, &statement->result, value.number);
    linker->has_changed |= statement->is_in_force == (value.unknown != NULL);
    statement->is_in_force = !value.unknown;
    global->is_hidden = statement->is_hidden;
    linker_set_value(linker, global, value);
}

static void move_dot(Linker *linker, const Statement *statement) {
    uint64_t to = in_current_section(linker, linker_require(linker, statement->value)).number;
    if (!linker->current || to >= linker->dot)
        linker->dot = to;
    else if (linker->is_last_pass)
        diag_error(linker->context, statement->loc,
                   "'.' cannot move backward, from %#" PRIx64 " to %#" PRIx64, linker->dot, to);
}

static void place_inputs(Linker *linker, const InputRule *rule) {
    uint64_t forced_align = value_or(linker, rule->output->subalign_formula, 0);
    VEC_FOR_EACH (item, &rule->sections) {
        InputSection *section = *item;
        update(linker, &section->address,
               align_up(linker->dot, forced_align ? forced_align : section->source->align));
        linker->dot = section->address + section->size;
    }
}

static void place_data(Linker *linker, Statement *statement) {
    unsigned unit = linker->current->unit_octets;
    statement->address = linker->dot;
    statement->result = linker_require(linker, statement->value).number;
    if (statement->kind == STATEMENT_DATA)
        linker->dot += (statement->octets + unit - 1) / unit;
}

static void open_region(Linker *linker, Region *region) {
    update(linker, &region->origin, linker_require(linker, region->origin_formula).number);
    update(linker, &region->length, linker_require(linker, region->length_formula).number);
    region->next = region->end = region->origin;
}

static void lay_out_section(Linker *linker, OutputSection *section);

static void run(Linker *linker, const Statements *statements) {
    VEC_FOR_EACH (statement, statements) {
        switch (statement->kind) {
        case STATEMENT_ASSIGN: assign(linker, statement); break;
        case STATEMENT_MOVE_DOT: move_dot(linker, statement); break;
        case STATEMENT_CHECK: linker_require(linker, statement->value); break;
        case STATEMENT_REGION: open_region(linker, statement->region); break;
        case STATEMENT_SECTION: lay_out_section(linker, statement->section); break;
        case STATEMENT_INPUTS: place_inputs(linker, statement->rule); break;
        case STATEMENT_DATA:
        case STATEMENT_FILL: place_data(linker, statement); break;
        }
    }
}

static bool has_attribute(const OutputSection *section, char letter) {
    switch (tolower((unsigned char)letter)) {
    case 'r': return !(section->flags & SHF_WRITE);
    case 'w': return section->flags & SHF_WRITE;
    case 'x': return section->flags & SHF_EXECINSTR;
    case 'a': return true;
    default: return section->type != SHT_NOBITS;
    }
}

static bool accepts(const Region *region, const OutputSection *section) {
    bool is_negated = false, is_accepted = false;
    for (const char *letter = region->attributes; *letter; letter++) {
        if (*letter == '!')
            is_negated = !is_negated;
        else if (has_attribute(section, *letter) && is_negated)
            return false;
        else
            is_accepted |= has_attribute(section, *letter);
    }
    return is_accepted;
}

static Region *named_region(Linker *linker, const OutputSection *section, const char *name) {
    Region *region = name ? linker_find_region(linker, name) : NULL;
    if (name && !region && linker->is_last_pass)
        diag_error(linker->context, section->loc, "there is no region '%s'", name);
    return region;
}

static Region *choose_region(Linker *linker, const OutputSection *section) {
    if (!(section->flags & SHF_ALLOC))
        return NULL;
    if (section->region_name || section->address_formula || !section->has_inputs)
        return named_region(linker, section, section->region_name);
    VEC_FOR_EACH (region, &linker->script.regions)
        if (accepts(*region, section))
            return *region;
    return linker->previous ? linker->previous->region : NULL;
}

/* Without a word on it, a section is loaded beside the one before it in its region. */
static uint64_t choose_load_address(Linker *linker, OutputSection *section, uint64_t padding,
                                    uint64_t explicit_align) {
    const OutputSection *before = section->region ? section->region->last : linker->previous;
    bool follows = before && !section->address_formula && !section->load_formula &&
                   !section->load_region_name && before->region == section->region;
    Region *region =
        follows ? before->load_region : named_region(linker, section, section->load_region_name);
    section->load_region = region == section->region ? NULL : region;
    if (section->type == SHT_NOBITS && section->size)
        return section->address;
    if (section->load_formula)
        return linker_require(linker, section->load_formula).number;
    if (section->load_region && section->aligns_with_input)
        return region->next + padding;
    if (section->load_region)
        return align_up(region->next, explicit_align);
    return section->address + (follows ? before->load_address - before->address : 0);
}

static void advance(Region *region, uint64_t to) {
    region->next = to;
    if (to > region->end)
        region->end = to;
}

static void take_room(Linker *linker, OutputSection *section) {
    uint64_t size = output_takes_room(section) ? section->size : 0;
    linker->dot = section->address + size;
    linker->previous = section;
    if (section->region) {
        advance(section->region, linker->dot);
        section->region->last = section;
    }
    if (section->load_region && (section->type != SHT_NOBITS || !section->size))
        advance(section->load_region, section->load_address + size);
}

static void lay_out_section(Linker *linker, OutputSection *section) {
    uint64_t outer_dot = linker->dot, explicit_align = value_or(linker, section->align_formula, 1);
    uint64_t input_align = value_or(linker, section->subalign_formula, section->input_align);
    update(linker, &section->align, explicit_align > input_align ? explicit_align : input_align);
    Region *region = section->region = choose_region(linker, section);
    bool is_allocated = section->flags & SHF_ALLOC;
    uint64_t start = region                                      ? region->next
                     : is_allocated || section->is_not_allocated ? outer_dot
                                                                 : 0;
    uint64_t address = section->address_formula
                           ? align_up(value_or(linker, section->address_formula, 0), explicit_align)
                           : align_up(start, section->align);
    update(linker, &section->address, address);
    update(linker, &section->load_address,
           choose_load_address(linker, section, address - start, explicit_align));
    linker->dot = address;
    linker->current = section;
    run(linker, &section->body);
    linker->current = NULL;
    update(linker, &section->size, linker->dot - address);
    /* An empty section matters only for the symbols that mark it. */
    if (is_allocated && (section->size || region || !section->address_formula))
        take_room(linker, section);
    else
        linker->dot = outer_dot;
}

static void set_bounds(Linker *linker) {
    VEC_FOR_EACH (item, &linker->globals) {
        const char *name = (*item)->bounded_section;
        const OutputSection *section = name ? linker_find_output(linker, name) : NULL;
        if (section) {
            uint64_t offset = has_prefix((*item)->name, "__stop_") ? section->size : 0;
            linker_set_value(linker, *item,
                             (Value){section->address + offset, true, section, NULL});
        } else if (name && linker->is_last_pass) {
            diag_error(linker->context, NO_LOC, "'%s' needs an output section called '%s'",
                       (*item)->name, name);
        }
    }
}

static void run_pass(Linker *linker) {
    linker->pass++;
    linker->has_changed = false;
    linker->dot = 0;
    linker->previous = NULL;
    VEC_FOR_EACH (region, &linker->script.regions) {
        (*region)->next = (*region)->end = (*region)->origin;
        (*region)->last = NULL;
    }
    set_bounds(linker);
    run(linker, &linker->script.statements);
    linker_imply_startup(linker);
}

static void apply_section_start(Linker *linker, const char *setting) {
    const char *equals = strchrnul(setting, '=');
    char *end = NULL;
    Expr start = {.kind = EXPR_NUMBER, .number = *equals ? strtoull(equals + 1, &end, 16) : 0};
    OutputSection *section = linker_find_output(
        linker, arena_strndup(linker->arena, setting, (size_t)(equals - setting)));
    if (!end || *end || end == equals + 1)
        diag_error(linker->context, NO_LOC, "expected SECTION=HEXADECIMAL, not '%s'", setting);
    else if (section)
        section->address_formula = arena_copy(linker->arena, &start, sizeof start);
}

bool linker_try_layout(Linker *linker) {
    if (!linker->pass)
        VEC_FOR_EACH (setting, &linker->request->section_starts)
            apply_section_start(linker, *setting);
    unsigned left = MAX_PASSES;
    do
        run_pass(linker);
    while (linker->has_changed && --left);
    return !linker->has_changed;
}

void linker_lay_out(Linker *linker) {
    if (!linker_try_layout(linker)) {
        diag_error(
            linker->context, NO_LOC,
            "the layout never settles: an address or symbol of the script depends on itself");
        return;
    }
    linker->is_last_pass = true;
    run_pass(linker);
}
