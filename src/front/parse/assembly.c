/* assembly.c: asm statements, basic and extended. */
#include "front/lower/lower.h"
#include "front/parse/parser.h"

#include <ctype.h>
#include <stdio.h>

static void parse_asm_qualifiers(Front *f, AsmStatement *statement) {
    for (;;) {
        if (accept(f, KW_GOTO))
            statement->is_goto = true;
        else if (accept(f, KW_VOLATILE))
            statement->is_volatile = true;
        else if (!accept(f, KW_INLINE))
            return;
    }
}

static AsmArgument parse_argument(Front *f, bool is_output) {
    AsmArgument argument = {0};
    if (accept(f, TOKEN_LBRACKET)) {
        argument.name = parser_expect_name(f);
        expect(f, TOKEN_RBRACKET);
    }
    SourceLoc loc = f->token.loc;
    const char *constraint = argument.constraint = spelled(f, parse_text(f));
    if (is_output != (strpbrk(constraint, "=+") != NULL))
        FAIL(f, loc, "the constraint of an output, and no other, must have '=' or '+'");
    if (strchr(constraint, '@'))
        FAIL(f, loc, "flag outputs are not supported");
    expect(f, TOKEN_LPAREN);
    Expr *value = parse_expression(f);
    expect(f, TOKEN_RPAREN);
    bool is_memory = asm_operand_kind(constraint, value) == ASM_MEMORY;
    if (is_output && !is_memory)
        check_modifiable(f, value, loc);
    bool is_global_register = value->kind == EXPR_ENTITY && value->entity->is_register &&
                              value->entity->kind == ENTITY_STATIC;
    if (is_memory &&
        (expr_bit_field(value) || is_global_register || (is_output && !expr_is_lvalue(value))))
        FAIL(f, loc, "a memory operand must have an address");
    if (is_memory)
        expr_take_address(value);
    argument.value = is_output || is_memory ? value : check_value(f, value);
    if (!is_memory && !asm_register_mode(f, "", argument.value->type))
        FAIL(f, loc, "an asm operand of type '%s' in a register is not supported",
             described(f, value->type));
    return argument;
}

static void parse_arguments_of(Front *f, AsmStatement *statement, bool are_outputs) {
    if (!accept(f, TOKEN_COLON) || at(f, TOKEN_COLON) || at(f, TOKEN_RPAREN))
        return;
    do
        VEC_PUSH(f->at.trees, &statement->arguments, parse_argument(f, are_outputs));
    while (accept(f, TOKEN_COMMA));
}

static bool is_idle(const Target *target, const char *name) {
    return target_lists(target, target->machine->syntax.idle_registers, name + (*name == '%'));
}

static void parse_clobbers(Front *f, AsmStatement *statement) {
    Asm *assembly = &statement->assembly;
    if (!accept(f, TOKEN_COLON) || at(f, TOKEN_COLON) || at(f, TOKEN_RPAREN))
        return;
    do {
        SourceLoc loc = f->token.loc;
        const char *name = spelled(f, parse_text(f));
        HardReg reg = target_find_register(f->module->target, name);
        int depth = asm_stack_depth(f, name);
        if (depth >= 0)
            statement->clobbered_depths |= 1 << depth;
        else if (reg != NO_REG)
            regset_add(&assembly->clobbers, reg);
        else if (!strcmp(name, "memory"))
            assembly->touches_memory = true;
        else if (strcmp(name, "cc") && !is_idle(f->module->target, name))
            FAIL(f, loc, "unknown register '%s' in asm", name);
    } while (accept(f, TOKEN_COMMA));
}

static void parse_labels(Front *f, AsmStatement *statement) {
    expect(f, TOKEN_COLON);
    do {
        Label *label = parse_label_use(f);
        VEC_PUSH(f->at.trees, &statement->arguments,
                 (AsmArgument){.name = label->name, .constraint = "i", .label = label});
    } while (accept(f, TOKEN_COMMA));
}

/* `name` is in brackets, and the rest of the text follows it. */
static uint32_t operand_named(Front *f, const AsmStatement *statement, const char *name,
                              SourceLoc loc) {
    Name wanted = name_intern(&f->context->names, name + 1, strcspn(name + 1, "]"));
    for (uint32_t i = 0; i < statement->arguments.count; i++)
        if (statement->arguments.items[i].name == wanted && strchr(name, ']'))
            return i;
    FAIL(f, loc, "asm has no operand named '%s'", spelled(f, wanted));
}

/* In the number of a label, an output with '+' counts twice. */
static unsigned long label_operand(const AsmStatement *statement, unsigned long number) {
    for (uint32_t i = 0; i < statement->output_count; i++)
        number -= strchr(statement->arguments.items[i].constraint, '+') != NULL;
    return number < statement->arguments.count ? number : statement->arguments.count;
}

/* Turns %[name], %c[name] and %lN into operand numbers. */
static const char *number_operands(Front *f, const AsmStatement *statement, const char *text,
                                   SourceLoc loc) {
    char *numbered = ARENA_ARRAY(&f->context->arena, char, 2 * strlen(text) + 1), *end = numbered;
    while (*text) {
        if ((*end++ = *text++) != '%' || !*text)
            continue;
        bool is_percent = *text == '%';
        if (*text != '[')
            *end++ = *text++;
        if (*text == '[' && !is_percent && (end[-1] == '%' || end[-1] > '9')) {
            end += sprintf(end, "%u", operand_named(f, statement, text, loc));
            text = strchr(text, ']') + 1;
        } else if (statement->is_goto && end[-1] == 'l' && isdigit((unsigned char)*text)) {
            end += sprintf(end, "%lu", label_operand(statement, strtoul(text, (char **)&text, 10)));
        }
    }
    return numbered;
}

static void resolve_ties(Front *f, AsmStatement *statement, SourceLoc loc) {
    VEC_FOR_EACH (argument, &statement->arguments) {
        if (*argument->constraint == '[')
            argument->constraint = arena_printf(
                &f->context->arena, "%u", operand_named(f, statement, argument->constraint, loc));
        const char *digits = strpbrk(argument->constraint, "0123456789");
        if (digits && strtoul(digits, NULL, 10) >= statement->output_count)
            FAIL(f, loc, "constraint '%s' matches no output", argument->constraint);
    }
}

static void check_stack_operands(Front *f, const AsmStatement *statement) {
    for (uint32_t i = 0; i < statement->arguments.count; i++) {
        const Expr *value = statement->arguments.items[i].value;
        if (asm_is_on_stack(f, statement, i) && !mode_is_float(value->type->mode))
            FAIL(f, value->loc, "an operand on the register stack must be floating, not '%s'",
                 described(f, value->type));
    }
}

void parse_asm_statement(Front *f, Stmt *stmt) {
    enum { MAX_ASM_OPERANDS = 30 };
    AsmStatement *statement = stmt->assembly = ARENA_NEW(f->at.trees, AsmStatement);
    parse_asm_qualifiers(f, statement);
    expect(f, TOKEN_LPAREN);
    const char *text = spelled(f, parse_text(f));
    bool is_basic = statement->assembly.is_basic = at(f, TOKEN_RPAREN);
    parse_arguments_of(f, statement, true);
    statement->output_count = statement->arguments.count;
    parse_arguments_of(f, statement, false);
    parse_clobbers(f, statement);
    if (statement->is_goto)
        parse_labels(f, statement);
    expect(f, TOKEN_RPAREN);
    if (statement->arguments.count > MAX_ASM_OPERANDS)
        FAIL(f, stmt->loc, "asm has more than %d operands", MAX_ASM_OPERANDS);
    resolve_ties(f, statement, stmt->loc);
    statement->assembly.text = is_basic ? text : number_operands(f, statement, text, stmt->loc);
    check_stack_operands(f, statement);
    statement->assembly.text = asm_stack_text(f, stmt);
    statement->assembly.touches_memory |= is_basic;
    statement->is_volatile |= !statement->output_count || statement->is_goto;
    expect(f, TOKEN_SEMICOLON);
}
