/* templates.c: an instruction's text, with its operands filled in.
 *
 * A nested form is printed by recursion, as deep as the description nests its choices. */
#include "back/print/printer.h"

#include "back/fragment/fragment.h"

#include <ctype.h>

typedef struct {
    Printer *p;
    const MInst *inst;
    bool wants_address; /* of code, and not a pointer to it */
    uint64_t unique;    /* the value of "%=", or 0 until it is asked for */
} Line;

static void print_form(Line *line, FormId form, uint32_t first);

void print_block_label(Printer *p, BlockId block) {
    print_text(p, p->syntax->label_prefix);
    buffer_int(p->out, p->mf->source->symbol);
    buffer_char(p->out, '_');
    buffer_int(p->out, block);
}

static void print_register(Printer *p, HardReg reg, Mode mode) {
    const Register *info = &p->target->registers[reg];
    print_text(p, info->spelling[mode] ? info->spelling[mode] : info->name);
}

static void print_symbol_operand(Line *line, const MOperand *operand) {
    if (!line->wants_address && is_code_pointer(line->p, line->inst, operand)) {
        print_code_pointer(line->p, operand->id, operand->value);
        return;
    }
    print_symbol(line->p, operand->id);
    print_addend(line->p, operand->value);
}

static void print_half(Printer *p, unsigned reg) {
    if (reg < p->target->registers_count)
        print_register(p, (HardReg)reg, p->target->banks[p->target->registers[reg].bank].mode);
    else
        buffer_char(p->out, '?'); /* only `mdcc-md tile` prints before allocation */
}

static void print_operand(Line *line, const MOperand *operand) {
    Printer *p = line->p;
    switch (operand->kind) {
    case MO_REG:
        if (operand->reg == NO_REG) /* only `mdcc-md tile` prints before allocation */
            buffer_printf(p->out, "t%u", operand->id);
        else
            print_register(p, operand->reg, operand->mode);
        break;
    case MO_INT: buffer_int(p->out, operand->value); break;
    case MO_SYMBOL: print_symbol_operand(line, operand); break;
    case MO_BLOCK: print_block_label(p, operand->id); break;
    case MO_FORM: print_form(line, operand->id, (uint32_t)operand->value); break;
    default: diag_internal(p->module->context, "an operand in the frame was left for the printer");
    }
}

static bool is_constant(const MOperand *operand) {
    return operand->kind == MO_INT || operand->kind == MO_SYMBOL || operand->kind == MO_BLOCK;
}

/* What the modifier prints in place of the operand, or 0. */
static Text replacement(const OperandModifier *modifier, const MOperand *operand) {
    if (operand->kind == MO_INT && operand->value == 0)
        return modifier->if_zero;
    for (uint32_t i = 0; operand->kind == MO_REG && i < modifier->respelling_count; i++)
        if (modifier->respellings[i].reg == operand->reg)
            return modifier->respellings[i].spelling;
    return 0;
}

static void print_modified(Line *line, const OperandModifier *modifier, MOperand operand) {
    Printer *p = line->p;
    if (modifier->tests_constant) {
        print_text(p, is_constant(&operand) ? modifier->if_constant : 0);
        return;
    }
    Text instead = replacement(modifier, &operand);
    if (instead) {
        print_text(p, instead);
        return;
    }
    if (operand.kind == MO_REG) {
        operand.mode = modifier->mode ? modifier->mode : operand.mode;
        operand.reg += modifier->register_step;
    } else if (operand.kind == MO_INT && modifier->negates) {
        operand.value = (int64_t)(0 - (uint64_t)operand.value);
    } else if (operand.kind == MO_INT && modifier->counts_ones) {
        operand.value = __builtin_popcountll((uint64_t)operand.value & bits_mask(operand.mode));
    }
    print_text(p, modifier->before);
    print_operand(line, &operand);
    print_text(p, modifier->after);
}

static const OperandModifier *modifier_of(const Printer *p, char letter) {
    return &p->syntax->modifiers[letter - FIRST_MODIFIER];
}

/* Cantor's pairing of the function and a count within it: unique in the file, and small. */
static void print_unique(Line *line) {
    Printer *p = line->p;
    if (!line->unique) {
        uint64_t count = ++p->unique_count, sum = count + p->mf->source->symbol;
        line->unique = sum * (sum + 1) / 2 + count;
    }
    buffer_int(p->out, (int64_t)line->unique);
}

static uint32_t read_index(const char **text) {
    uint32_t index = 0;
    for (int digits = 0; digits < 3 && **text >= '0' && **text <= '9'; digits++)
        index = index * 10 + (uint32_t)(*(*text)++ - '0');
    return index;
}

/* `text` follows a percent sign in a form, which the generator has checked. Gives the rest. */
static const char *print_escape(Line *line, const char *text, uint32_t first) {
    const MOperand *operands = line->inst->operands + first;
    char c = *text;
    if (c >= '0' && c <= '9') {
        print_operand(line, &operands[read_index(&text)]);
        return text;
    }
    text++;
    if (c == '=')
        print_unique(line);
    else if (c == '<' || c == '>')
        print_half(line->p, operands[read_index(&text)].reg + (c == '>'));
    else if (isalpha((unsigned char)c))
        print_modified(line, modifier_of(line->p, c), operands[read_index(&text)]);
    else
        buffer_char(line->p->out, c);
    return text;
}

/* Prints the operand that `text` numbers, if it is a register that its type has a name for. */
static bool print_by_name(Line *line, FormId form, uint32_t first, const char **text) {
    const Target *target = line->p->target;
    const char *rest = *text;
    if (!target->isa_names_count || !isdigit((unsigned char)*rest))
        return false;
    uint32_t index = read_index(&rest);
    const MOperand *operand = &line->inst->operands[first + index];
    const OperandType *type =
        &target
             ->operand_types[target->form_operands[target->forms[form].first_operand + index].type];
    const IsaName *name =
        operand->kind != MO_REG
            ? NULL
            : isa_register_name(target, (IsaRange){type->first_name, type->name_count},
                                operand->reg);
    if (name) {
        print_text(line->p, name->name);
        *text = rest;
    }
    return name != NULL;
}

static void print_form(Line *line, FormId form, uint32_t first) {
    Printer *p = line->p;
    const char *text = target_text(p->target, p->target->forms[form].text);
    unsigned only = form == line->inst->form ? line->inst->line : 0;
    for (unsigned skipped = 1; skipped < only; skipped++)
        text = strchr(text, '\n') + 1;
    while (*text && !(only && *text == '\n')) {
        char c = *text++;
        if (c == '%') {
            if (!print_by_name(line, form, first, &text))
                text = print_escape(line, text, first);
            continue;
        }
        buffer_char(p->out, c);
        if (c == '\n' && *text != '\t')
            buffer_char(p->out, '\t');
    }
}

static uint32_t second_word_of(const MInst *inst, uint32_t index) {
    return inst->kind == MI_ASM ? inst->assembly->operands[index].second : 0;
}

/* As print_escape, for text that nobody has checked, and whose constants have no prefix yet. */
static const char *print_unchecked_escape(Line *line, const char *text, uint32_t operand_count) {
    Printer *p = line->p;
    if (*text && strchr("%{|}=", *text))
        return print_escape(line, text, 0);
    bool is_label = *text == 'l' && line->inst->kind == MI_ASM && line->inst->flags & MIF_INDIRECT;
    text += is_label;
    const OperandModifier *modifier =
        isalpha((unsigned char)*text) ? modifier_of(p, *text++) : NULL;
    bool has_index = isdigit((unsigned char)*text);
    uint32_t index = read_index(&text);
    if (!has_index || index >= operand_count) {
        diag_error(p->module->context, line->inst->loc,
                   "'%%' in this assembly text is not followed by the number of an operand");
    } else if (modifier && !modifier->is_defined) {
        diag_error(p->module->context, line->inst->loc, "this target has no operand modifier '%c'",
                   (char)(FIRST_MODIFIER + (modifier - p->syntax->modifiers)));
    } else {
        OperandModifier how = modifier ? *modifier : (OperandModifier){0};
        unsigned span = p->target->classes[line->inst->operands[index].reg_class].span;
        if (second_word_of(line->inst, index) && how.register_step >= span) {
            index = second_word_of(line->inst, index);
            how.register_step -= span;
        }
        const MOperand *operand = &line->inst->operands[index];
        if (is_constant(operand) && !is_label && (!modifier || modifier->mode))
            print_text(p, p->syntax->immediate_prefix);
        line->wants_address =
            line->inst->kind == MI_ASM && modifier && !*target_text(p->target, how.before);
        print_modified(line, &how, *operand);
    }
    return text;
}

/* Of "{first|second}", the first is ours. */
static void print_asm(Line *line) {
    Printer *p = line->p;
    const Asm *statement = line->inst->assembly;
    if (statement->is_basic) {
        buffer_text(p->out, statement->text);
        return;
    }
    bool has_choice = false;
    for (const char *text = statement->text; *text;) {
        char c = *text++;
        if (c == '%')
            text = print_unchecked_escape(line, text, statement->operand_count);
        else if (p->syntax->has_dialects && c == (has_choice ? '}' : '{'))
            has_choice = !has_choice;
        else if (has_choice && c == '|')
            text += strcspn(text, "}");
        else
            buffer_char(p->out, c);
    }
}

/* The text is what the description's C makes of the operands. */
static void print_computed_form(Printer *p, MInst inst) {
    Line line = {.p = p, .inst = &inst};
    for (const char *text = run_output_template(p->mf, &inst); *text;) {
        char c = *text++;
        if (c == '%')
            text = print_unchecked_escape(&line, text, p->target->forms[inst.form].operand_count);
        else
            buffer_text(p->out, c == '\n' ? "\n\t" : (char[]){c, '\0'});
    }
}

static void print_note(Line *line) {
    buffer_text(line->p->out, line->inst->text);
    for (uint32_t i = 0; i < line->inst->operand_count; i++) {
        buffer_char(line->p->out, i == 0 ? ' ' : ',');
        print_operand(line, &line->inst->operands[i]);
    }
}

void print_inst(Printer *p, const MInst *inst) {
    Line line = {.p = p, .inst = inst};
    if (inst->kind == MI_ASM)
        print_text(p, p->syntax->before_asm);
    buffer_char(p->out, '\t');
    if (inst->kind == MI_FORM && p->target->forms[inst->form].output)
        print_computed_form(p, *inst);
    else if (inst->kind == MI_FORM)
        print_form(&line, inst->form, 0);
    else if (inst->kind == MI_NOP)
        buffer_text(p->out, "nop");
    else if (inst->kind == MI_ASM)
        print_asm(&line);
    else
        print_note(&line);
    buffer_char(p->out, '\n');
    if (inst->kind == MI_ASM)
        print_text(p, p->syntax->after_asm);
}
