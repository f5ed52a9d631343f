/* asm_stack.c: asm operands on a stack of floating registers, such as the x87's.
 *
 * That stack is empty between instructions. So each such operand is in memory, and lines around the
 * statement's own push the inputs, and pop the outputs and the inputs that are left. */
#include "base/buffer.h"
#include "front/lower/lower.h"

#include <ctype.h>

enum { NONE = -1 };

/* The operand at each depth, from the top. */
typedef struct {
    int at[MAX_ASM_STACK], count;
} Picture;

static const AsmStack *stack_of(const Front *f) {
    return &f->module->target->machine->syntax.asm_stack;
}

static int tied_output(const AsmStatement *statement, uint32_t index) {
    const char *digits = strpbrk(statement->arguments.items[index].constraint, "0123456789");
    return digits ? (int)strtol(digits, NULL, 10) : NONE;
}

/* The place of the operand's constraint among the stack's. */
static int rank_of(const Front *f, const AsmStatement *statement, uint32_t index) {
    int output = tied_output(statement, index);
    const char *letter =
        statement->arguments.items[output == NONE ? (int)index : output].constraint;
    letter += strspn(letter, "=+&%");
    const char *letters = target_text(f->module->target, stack_of(f)->letters);
    const char *found = strlen(letter) == 1 ? strchr(letters, *letter) : NULL;
    return found ? (int)(found - letters) : NONE;
}

bool asm_is_on_stack(const Front *f, const AsmStatement *statement, uint32_t index) {
    return rank_of(f, statement, index) != NONE;
}

int asm_stack_depth(const Front *f, const char *name) {
    for (int depth = 0; depth < stack_of(f)->size; depth++) {
        const char *own = target_text(f->module->target, stack_of(f)->registers[depth]);
        if (strcmp(own + (*own == '%'), name + (*name == '%')) == 0)
            return depth;
    }
    return NONE;
}

static bool is_input(const AsmStatement *statement, uint32_t index) {
    return index >= statement->output_count ||
           strchr(statement->arguments.items[index].constraint, '+');
}

static bool is_popped(const AsmStatement *statement, int input, int depth) {
    return input < (int)statement->output_count || tied_output(statement, input) != NONE ||
           statement->clobbered_depths >> depth & 1;
}

/* Operands go in the order of their letters. Each letter but the last asks for its own depth. */
static Picture arrange(Front *f, const Stmt *stmt, bool are_inputs) {
    const AsmStatement *statement = stmt->assembly;
    Picture picture = {0};
    int last = (int)strlen(target_text(f->module->target, stack_of(f)->letters)) - 1;
    for (int rank = 0; rank <= last; rank++) {
        for (uint32_t i = 0; i < statement->arguments.count; i++) {
            bool belongs = are_inputs ? is_input(statement, i) : i < statement->output_count;
            if (!belongs || rank_of(f, statement, i) != rank)
                continue;
            if (picture.count == stack_of(f)->size ||
                (rank < last ? rank != picture.count : !are_inputs))
                diag_fatal(f->context, stmt->loc,
                           "the asm operand \"%s\" has no place of its own on the register stack, "
                           "which fills from the top",
                           statement->arguments.items[i].constraint);
            picture.at[picture.count++] = (int)i;
        }
    }
    return picture;
}

static int depth_in(const Picture *picture, long operand) {
    for (int depth = 0; depth < picture->count; depth++)
        if (picture->at[depth] == operand)
            return depth;
    return NONE;
}

/* Copies the text, with the names of registers in place of the operands that are in them. */
static void add_body(const Front *f, Buffer *out, const char *text, const Picture *inputs,
                     const Picture *outputs) {
    while (*text) {
        const char *digits = text + 1 + (text[0] == '%' && isalpha((unsigned char)text[1]));
        char *end = NULL;
        long operand =
            *text == '%' && isdigit((unsigned char)*digits) ? strtol(digits, &end, 10) : NONE;
        int depth = depth_in(inputs, operand);
        if (depth == NONE)
            depth = depth_in(outputs, operand);
        if (depth == NONE) {
            if (text[0] == '%' && text[1] == '%')
                buffer_char(out, *text++);
            buffer_char(out, *text++);
            continue;
        }
        const char *name = target_text(f->module->target, stack_of(f)->registers[depth]);
        buffer_printf(out, "%s%s", *name == '%' ? "%" : "", name);
        text = end;
    }
}

const char *asm_stack_text(Front *f, const Stmt *stmt) {
    const AsmStatement *statement = stmt->assembly;
    Picture inputs = arrange(f, stmt, true), outputs = arrange(f, stmt, false);
    if (inputs.count + outputs.count == 0)
        return statement->assembly.text;
    if (statement->is_goto)
        diag_fatal(f->context, stmt->loc, "asm goto can have no operand on the register stack");
    const char *push = target_text(f->module->target, stack_of(f)->push),
               *pop = target_text(f->module->target, stack_of(f)->pop);
    Buffer out = {0};
    for (int depth = inputs.count; depth-- > 0;)
        buffer_printf(&out, "%s %%%d\n\t", push, inputs.at[depth]);
    add_body(f, &out, statement->assembly.text, &inputs, &outputs);
    for (int depth = 0; depth < outputs.count; depth++)
        buffer_printf(&out, "\n\t%s %%%d", pop, outputs.at[depth]);
    for (int depth = 0; depth < inputs.count; depth++)
        if (!is_popped(statement, inputs.at[depth], depth))
            buffer_printf(&out, "\n\t%s %%%d", pop, inputs.at[depth]);
    const char *text = arena_strndup(&f->context->arena, out.data, out.length);
    buffer_free(&out);
    return text;
}
