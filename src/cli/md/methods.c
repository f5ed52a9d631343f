/* methods.c: tells from a probe's code whether an operation is an instruction, a sequence or a
 * routine. Copies, the frame's traffic and the probe's own calls are left out. */
#include "cli/md/check.h"

#include <ctype.h>

enum { MAX_SHOWN = 8 };

typedef struct {
    const MFunc *mf;
    Buffer mnemonics;
    unsigned count, cost;
    const char *routine;
} Method;

/* Null for a form that only holds others together, as that of a carry chain does. */
static const Rule *first_rule(const Target *target, FormId form) {
    for (uint32_t i = 0; i < target->rules_count; i++)
        if (target->rules[i].form == form)
            return &target->rules[i];
    return NULL;
}

static unsigned cost_of(const Target *target, FormId form) {
    const Rule *rule = first_rule(target, form);
    return rule ? rule->cost : 0;
}

static bool only_moves(const Target *target, FormId form) {
    const Rule *rule = first_rule(target, form);
    Op root = rule ? target->patterns[rule->pattern].op : OP_NOP;
    return root == OP_MEM || root == OP_STORE || root == OP_OPERAND;
}

/* A line that is just an operand is a compare, or a link of a chain. */
static void add_lines(Method *method, const MInst *inst, FormId id, int64_t first_operand) {
    const Target *target = method->mf->target;
    const Form *form = &target->forms[id];
    const char *line = target_text(target, form->output ? form->name : form->text);
    for (; *line; line = strchrnul(line, '\n'), line += *line == '\n') {
        int length = (int)strcspn(line, " \t\n%");
        const MOperand *nested = *line == '%' && isdigit((unsigned char)line[1])
                                     ? &inst->operands[first_operand + strtol(line + 1, NULL, 10)]
                                     : NULL;
        if (nested && nested->kind == MO_FORM)
            add_lines(method, inst, nested->id, nested->value);
        else if (length && ++method->count <= MAX_SHOWN)
            buffer_printf(&method->mnemonics, " %.*s", length, line);
    }
}

static void add_instruction(Method *method, const MInst *inst) {
    const Target *target = method->mf->target;
    add_lines(method, inst, inst->form, 0);
    method->cost += cost_of(target, inst->form);
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (inst->operands[i].kind == MO_FORM)
            method->cost += cost_of(target, inst->operands[i].id);
}

static const MOperand *find_operand(const MInst *inst, MOperandKind kind) {
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (inst->operands[i].kind == kind)
            return &inst->operands[i];
    return NULL;
}

static void note_instruction(Method *method, const MInst *inst) {
    const MOperand *symbol = find_operand(inst, MO_SYMBOL);
    if (symbol) {
        Module *module = method->mf->source->module;
        const char *name =
            name_text(&module->context->names, module_symbol(module, symbol->id)->name);
        if (strncmp(name, "__", 2) == 0)
            method->routine = name;
        if (strcmp(name, "callee") == 0)
            return;
    }
    if (inst->kind == MI_FORM && !(inst->flags & (MIF_RETURN | MIF_CALL)) &&
        !(find_operand(inst, MO_FRAME) && only_moves(method->mf->target, inst->form)))
        add_instruction(method, inst);
}

void check_describe_method(Buffer *out, const char *purpose, const MFunc *mf) {
    Method method = {.mf = mf};
    bool loops = false;
    for (uint32_t block = ENTRY_BLOCK; block < mf->blocks.count; block++) {
        loops |= mf->blocks.items[block].loop_depth > 0;
        VEC_FOR_EACH (inst, &mf->blocks.items[block].insts)
            note_instruction(&method, *inst);
    }
    const char *kind = loops ? "loop" : method.count > 1 ? "sequence" : "instruction";
    if (method.routine)
        buffer_printf(out, "  %-52s %-11s %4s  %s\n", purpose, "routine", "", method.routine);
    else
        buffer_printf(out, "  %-52s %-11s %4u %s%s\n", purpose, method.count ? kind : "free",
                      (method.cost + INSTRUCTION_COST / 2) / INSTRUCTION_COST,
                      buffer_string(&method.mnemonics), method.count > MAX_SHOWN ? " ..." : "");
    buffer_free(&method.mnemonics);
}
