/* syntax.c: define_assembler and define_operand_modifier. */
#include "md/generator.h"

#include <ctype.h>

static const char *read_string(Generator *gen, const Sexp *list, uint32_t index) {
    const Sexp *item = sexp_expect(gen->context, list, index, SEXP_STRING, "text in quotes");
    return item ? item->text : "";
}

static Text read_text(Generator *gen, const Sexp *directive, const char *head, const char *usual) {
    const Sexp *clause = sexp_find(directive, head);
    return gen_text(gen, clause ? read_string(gen, clause, 1) : usual);
}

Text gen_lines(Generator *gen, const Sexp *clause) {
    const char *lines = "";
    for (uint32_t i = 1; clause && i < clause->count; i++)
        lines = arena_printf(&gen->context->arena, "%s\t%s\n", lines, read_string(gen, clause, i));
    return gen_text(gen, lines);
}

static void read_data_directives(Generator *gen, const Sexp *clause) {
    static const char *const usual[MODE_COUNT] = {[MODE_I8] = ".byte",
                                                  [MODE_I16] = ".2byte",
                                                  [MODE_I32] = ".4byte",
                                                  [MODE_I64] = ".8byte",
                                                  [MODE_I128] = ".octa"};
    Text *data = gen->machine.syntax.data;
    for (Mode mode = MODE_I8; mode <= MODE_I128; mode++)
        data[mode] = gen_text(gen, usual[mode]);
    for (uint32_t i = 1; clause && i < clause->count; i++) {
        const Sexp *pair = sexp_expect(gen->context, clause, i, SEXP_LIST, "(MODE \"directive\")");
        if (pair)
            data[gen_mode_item(gen, pair, 0)] = gen_text(gen, read_string(gen, pair, 1));
    }
}

static void read_alignments(Generator *gen, const Sexp *directive) {
    Syntax *syntax = &gen->machine.syntax;
    const DataLayout *layout = &gen->machine.layout;
    syntax->code_align =
        gen_alignment(gen, directive, "code_align", layout->mode_align[layout->word_mode]);
    syntax->function_align = gen_alignment(gen, directive, "function_align", 1);
    syntax->loop_align = gen_alignment(gen, directive, "loop_align", 1);
    const Sexp *loops = sexp_find(directive, "loop_align");
    if (loops && loops->count > 2)
        syntax->max_loop_padding = (uint16_t)gen_integer(gen, loops, 2, 1, syntax->loop_align);
}

static void read_asm_pairs(Generator *gen, const Sexp *clause) {
    Syntax *syntax = &gen->machine.syntax;
    if (clause && clause->count - 1 > MAX_ASM_PAIRS) {
        diag_error(gen->context, clause->loc, "asm_pairs takes at most %d lists", MAX_ASM_PAIRS);
        return;
    }
    for (uint32_t i = 1; clause && i < clause->count; i++) {
        const Sexp *list = sexp_expect(gen->context, clause, i, SEXP_LIST, "three constraints");
        if (!list)
            return;
        AsmPair *pair = &syntax->asm_pairs[syntax->asm_pair_count++];
        pair->letters = gen_text(gen, read_string(gen, list, 0));
        pair->first = gen_text(gen, read_string(gen, list, 1));
        pair->second = gen_text(gen, read_string(gen, list, 2));
    }
}

static void read_asm_stack(Generator *gen, const Sexp *clause) {
    enum { FIRST_REGISTER = 5 };
    AsmStack *stack = &gen->machine.syntax.asm_stack;
    stack->letters = gen_text(gen, clause ? read_string(gen, clause, 2) : "");
    if (!clause)
        return;
    stack->mode = gen_mode_item(gen, clause, 1);
    stack->push = gen_text(gen, read_string(gen, clause, 3));
    stack->pop = gen_text(gen, read_string(gen, clause, 4));
    if (!mode_is_float(stack->mode) || clause->count > FIRST_REGISTER + MAX_ASM_STACK)
        diag_error(gen->context, clause->loc,
                   "asm_stack takes a floating mode, and at most %d registers", MAX_ASM_STACK);
    for (uint32_t i = FIRST_REGISTER; i < clause->count && stack->size < MAX_ASM_STACK; i++)
        stack->registers[stack->size++] = gen_text(gen, read_string(gen, clause, i));
}

static void read_branch_reach(Generator *gen, const Sexp *clause) {
    Syntax *syntax = &gen->machine.syntax;
    syntax->branch_reach = clause ? (uint32_t)gen_integer(gen, clause, 1, 64, INT32_MAX) : 0;
    syntax->has_far_register = clause && clause->count > 2;
    if (syntax->has_far_register)
        syntax->far_register = gen_register(gen, clause->items[2]);
}

static void read_assembler(Generator *gen, const Sexp *directive) {
    static const char *const clauses[] = {"header",
                                          "comment",
                                          "label_prefix",
                                          "immediate_prefix",
                                          "data",
                                          "dialects",
                                          "unwind_tables",
                                          "code_align",
                                          "function_align",
                                          "loop_align",
                                          "before_asm",
                                          "after_asm",
                                          "branch_reach",
                                          "asm_pairs",
                                          "asm_stack",
                                          "dot_ahead",
                                          "trusted_branches",
                                          "numbered_registers",
                                          "landing_pad",
                                          "idle_registers",
                                          NULL};
    Syntax *syntax = &gen->machine.syntax;
    sexp_check_clauses(gen->context, directive, 1, clauses);
    syntax->header = gen_lines(gen, sexp_find(directive, "header"));
    syntax->before_asm = gen_lines(gen, sexp_find(directive, "before_asm"));
    syntax->after_asm = gen_lines(gen, sexp_find(directive, "after_asm"));
    syntax->landing_pad = gen_lines(gen, sexp_find(directive, "landing_pad"));
    syntax->idle_registers = gen_words(gen, directive, "idle_registers");
    read_data_directives(gen, sexp_find(directive, "data"));
    read_alignments(gen, directive);
    read_asm_pairs(gen, sexp_find(directive, "asm_pairs"));
    read_asm_stack(gen, sexp_find(directive, "asm_stack"));
    syntax->comment = read_text(gen, directive, "comment", "#");
    syntax->label_prefix = read_text(gen, directive, "label_prefix", ".L");
    syntax->immediate_prefix = read_text(gen, directive, "immediate_prefix", "");
    syntax->type_prefix = gen->strings.items[syntax->comment] == '@' ? '%' : '@';
    syntax->has_dialects = sexp_find(directive, "dialects") != NULL;
    syntax->has_unwind_tables = sexp_find(directive, "unwind_tables") != NULL;
    syntax->numbers_registers = sexp_find(directive, "numbered_registers") != NULL;
    syntax->is_dot_ahead = sexp_find(directive, "dot_ahead") != NULL;
    syntax->trusts_branches = sexp_find(directive, "trusted_branches") != NULL;
    read_branch_reach(gen, sexp_find(directive, "branch_reach"));
}

static void read_respellings(Generator *gen, const Sexp *clause, OperandModifier *modifier) {
    for (uint32_t i = 1; clause && i < clause->count; i++) {
        const Sexp *pair = sexp_expect(gen->context, clause, i, SEXP_LIST, "(REGISTER \"text\")");
        if (!pair || !sexp_item(gen->context, pair, 0, "a register"))
            return;
        if (modifier->respelling_count == MAX_RESPELLINGS) {
            diag_error(gen->context, pair->loc, "a modifier respells at most %d registers",
                       MAX_RESPELLINGS);
            return;
        }
        modifier->respellings[modifier->respelling_count++] = (Respelling){
            gen_register(gen, pair->items[0]), gen_text(gen, read_string(gen, pair, 1))};
    }
}

static void read_modifier(Generator *gen, const Sexp *directive) {
    static const char *const clauses[] = {
        "mode",        "next_register", "spelling", "negated",    "if_zero",
        "if_constant", "before",        "after",    "count_ones", NULL};
    const char *letter = read_string(gen, directive, 1);
    if (strlen(letter) != 1 || !isalpha((unsigned char)*letter)) {
        diag_error(gen->context, directive->loc, "a modifier's name is one letter");
        return;
    }
    sexp_check_clauses(gen->context, directive, 2, clauses);
    OperandModifier *modifier = &gen->machine.syntax.modifiers[*letter - FIRST_MODIFIER];
    if (modifier->is_defined)
        diag_error(gen->context, directive->loc, "the modifier '%s' is defined twice", letter);
    modifier->is_defined = true;
    modifier->negates = sexp_find(directive, "negated") != NULL;
    modifier->counts_ones = sexp_find(directive, "count_ones") != NULL;
    modifier->tests_constant = sexp_find(directive, "if_constant") != NULL;
    modifier->if_constant = read_text(gen, directive, "if_constant", "");
    modifier->if_zero = read_text(gen, directive, "if_zero", "");
    modifier->before = read_text(gen, directive, "before", "");
    modifier->after = read_text(gen, directive, "after", "");
    const Sexp *step = sexp_find(directive, "next_register");
    if (step)
        modifier->register_step = step->count > 1 ? (uint8_t)gen_integer(gen, step, 1, 0, 7) : 1;
    if (sexp_find(directive, "mode"))
        modifier->mode = gen_mode_item(gen, sexp_find(directive, "mode"), 1);
    read_respellings(gen, sexp_find(directive, "spelling"), modifier);
}

/* Those that every target has, unless it gives their letters another meaning. */
static void add_usual_modifiers(Syntax *syntax) {
    for (const char *letter = "cln"; *letter; letter++) {
        OperandModifier *modifier = &syntax->modifiers[*letter - FIRST_MODIFIER];
        modifier->negates |= !modifier->is_defined && *letter == 'n';
        modifier->is_defined = true;
    }
}

void gen_read_syntax(Generator *gen) {
    const Sexp *assembler = gen_find_directive(gen, "define_assembler");
    read_assembler(gen, assembler ? assembler : &(Sexp){.kind = SEXP_LIST, .text = ""});
    VEC_FOR_EACH (directive, &gen->directives)
        if (sexp_is(*directive, "define_operand_modifier"))
            read_modifier(gen, *directive);
    add_usual_modifiers(&gen->machine.syntax);
}
