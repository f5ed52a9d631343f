/* main.c: compiles the folder's rules to C, as a step of the build: rulegen RULES.md OUTPUT.c
 *
 * Each rule becomes a function that tests the operation and its operands from the root down, once
 * for each order of the operands that commute. A switch on the operation tries them in turn. */
#include "base/diag.h"
#include "rulegen/rewrite.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

typedef struct {
    Context *context;
    FILE *out;
    const Rewrite *rewrite;
    unsigned
        swaps; /* a bit for each commuting operation yet to come: are its operands exchanged? */
    unsigned value_count;
    bool mode_is_bound[MAX_MODE_CLASSES], variable_is_bound[VARIABLE_COUNT];
} Emitter;

#define FORMAT(e, ...) arena_printf(&(e)->context->arena, __VA_ARGS__)

static const char *op_enumerator(Op op) {
    static const char *const enumerators[] = {
#define OP(id, name, arity, properties) "OP_" #id,
#include "rtl/ops.def"
#undef OP
    };
    return enumerators[op];
}

static void require(Emitter *e, const char *condition) {
    fprintf(e->out, "    if (!(%s))\n        return 0;\n", condition);
}

/* The folder has already put a constant second. */
static bool has_two_orders(const Term *term) {
    return term->kind == TERM_OPERATION && op_is(term->op, OPF_COMMUTES) &&
           !term_is_constant(term->args[1]);
}

static unsigned count_orders(const Term *term) {
    unsigned count = has_two_orders(term) ? 2 : 1;
    for (unsigned i = 0; i < term->count; i++)
        count *= count_orders(term->args[i]);
    return count;
}

static void match_mode(Emitter *e, unsigned mode, const char *source) {
    if (e->mode_is_bound[mode]) {
        require(e, FORMAT(e, "%s == mode%u", source, mode));
        return;
    }
    e->mode_is_bound[mode] = true;
    fprintf(e->out, "    Mode mode%u = %s;\n", mode, source);
    require(e, FORMAT(e, "%smode_is_float(mode%u)", e->rewrite->is_float[mode] ? "" : "!", mode));
}

static void match_variable(Emitter *e, char variable, const char *value) {
    if (e->variable_is_bound[variable - 'a']) {
        require(e, FORMAT(e, "%s == %c", value, variable));
        return;
    }
    e->variable_is_bound[variable - 'a'] = true;
    fprintf(e->out, "    Value %c = %s;\n    (void)%c;\n", variable, value, variable);
    if (variable_is_constant(variable))
        require(e, FORMAT(e, "ir_op(fn, %c) == OP_CONST", variable));
}

static void match_operands(Emitter *e, const Term *term, const char *value);

static void match_term(Emitter *e, const Term *term, const char *source, unsigned user_mode) {
    const char *value = FORMAT(e, "value%u", e->value_count++);
    fprintf(e->out, "    Value %s = %s;\n", value, source);
    if (term->kind == TERM_OPERATION)
        require(e, FORMAT(e, "ir_op(fn, %s) == %s", value, op_enumerator(term->op)));
    if (term->kind == TERM_NUMBER)
        require(e, FORMAT(e, "fold_is_number(fn, %s, %" PRId64 ")", value, term->number));
    if (term->flags)
        require(e, FORMAT(e, "ir_inst(fn, %s)->flags & %u", value, term->flags));
    if (term->variable)
        match_variable(e, term->variable, value);
    if (term->mode != user_mode)
        match_mode(e, term->mode, FORMAT(e, "ir_mode(fn, %s)", value));
    match_operands(e, term, value);
}

/* The root has no value yet. */
static void match_operands(Emitter *e, const Term *term, const char *value) {
    unsigned swap = 0;
    if (has_two_orders(term)) {
        swap = e->swaps & 1;
        e->swaps >>= 1;
    }
    for (unsigned i = 0; i < term->count; i++) {
        bool has_own_mode =
            !i && (op_is(term->op, OPF_CONVERTS | OPF_COMPARES) || term->op == OP_IF_THEN_ELSE);
        unsigned shared = op_is(term->op, OPF_COMPARES) ? term->args[0]->mode : term->mode;
        const char *source = value ? FORMAT(e, "ir_arg(fn, %s, %u)", value, i ^ swap)
                                   : FORMAT(e, "root->args[%u]", i ^ swap);
        match_term(e, term->args[i], source, has_own_mode ? MAX_MODE_CLASSES : shared);
    }
}

/* What the pattern leaves open, such as the mode of a condition, is the mode of int. */
static const char *mode_of(Emitter *e, const Term *term) {
    return e->mode_is_bound[term->mode] ? FORMAT(e, "mode%u", term->mode) : "fold_int_mode(fn)";
}

static const char *cut(Emitter *e, const Term *term, const char *bits) {
    return FORMAT(e, "((Bits)%s & bits_mask(%s))", bits, mode_of(e, term));
}

/* An expression of type Bits. */
static const char *constant_of(Emitter *e, const Term *term) {
    const Term *first = term->count ? term->args[0] : e->rewrite->pattern;
    const char *mode = mode_of(e, first);
    const char *second = term->count > 1 ? constant_of(e, term->args[1]) : "0";
    switch (term->kind) {
    case TERM_VARIABLE: return FORMAT(e, "ir_bits(fn, %c)", term->variable);
    case TERM_NUMBER: return cut(e, term, FORMAT(e, "%" PRId64, term->number));
    case TERM_WIDTH: return cut(e, term, FORMAT(e, "mode_bits(%s)", mode));
    case TERM_MASK: return cut(e, term, FORMAT(e, "bits_mask(%s)", mode));
    case TERM_SIGN_BIT: return cut(e, term, FORMAT(e, "1 << (mode_bits(%s) - 1)", mode));
    case TERM_ZERO_IN: return FORMAT(e, "fold_zero_in(folder, %c, %s)", first->variable, second);
    case TERM_FITS_SIGNED:
        return FORMAT(e, "bits_fit_signed(fn, %c, (unsigned)%s)", first->variable, second);
    case TERM_INT_OR_WIDER: return FORMAT(e, "fold_narrows_to(fn, %s)", mode);
    case TERM_OPERATION: break;
    }
    return FORMAT(e, "fold_eval(%s, %s, %s, %s, %s)", op_enumerator(term->op), mode_of(e, term),
                  mode, constant_of(e, first), second);
}

/* One statement for each new value, so that their order is not left to the host's compiler. */
static const char *build_term(Emitter *e, const Term *term) {
    if (term->kind == TERM_VARIABLE)
        return FORMAT(e, "%c", term->variable);
    const char *expression;
    if (term_is_constant(term)) {
        expression = FORMAT(e, "ir_const(fn, %s, %s)", mode_of(e, term), constant_of(e, term));
    } else {
        const char *args[MAX_TERM_ARGS];
        for (unsigned i = 0; i < MAX_TERM_ARGS; i++)
            args[i] = i < term->count ? build_term(e, term->args[i]) : "0";
        expression = FORMAT(e, "fold_build(folder, (Operation){%s, %s, %u, {%s, %s, %s}})",
                            op_enumerator(term->op), mode_of(e, term), term->flags, args[0],
                            args[1], args[2]);
    }
    fprintf(e->out, "    Value value%u = %s;\n", e->value_count, expression);
    return FORMAT(e, "value%u", e->value_count++);
}

static void emit_rule(Emitter e, uint32_t number) {
    const Rewrite *rewrite = e.rewrite;
    SourcePlace place = source_place(e.context, rewrite->loc);
    fprintf(e.out, "/* %s:%u */\n", basename(place.path), place.line);
    fprintf(e.out, "RULE(rule%u_%u) {\n", number, e.swaps);
    if (rewrite->pattern->flags)
        require(&e, FORMAT(&e, "root->flags & %u", rewrite->pattern->flags));
    match_mode(&e, rewrite->pattern->mode, "root->mode");
    match_operands(&e, rewrite->pattern, NULL);
    if (rewrite->result->kind != TERM_VARIABLE && !term_is_constant(rewrite->result))
        require(&e, "folder->may_build");
    VEC_FOR_EACH (condition, &rewrite->conditions)
        require(&e, constant_of(&e, *condition));
    fprintf(e.out, "    return %s;\n}\n\n", build_term(&e, rewrite->result));
}

static void emit_case(FILE *out, const Rewrites *rewrites, Op op) {
    bool has_rules = false;
    for (uint32_t number = 0; number < rewrites->count; number++) {
        const Term *pattern = rewrites->items[number].pattern;
        if (pattern->op != op)
            continue;
        if (!has_rules)
            fprintf(out, "    case %s:\n", op_enumerator(op));
        has_rules = true;
        for (unsigned order = 0; order < count_orders(pattern); order++)
            fprintf(out, "        TRY(rule%u_%u);\n", number, order);
    }
    if (has_rules)
        fputs("        return 0;\n", out);
}

static void emit_matcher(Context *context, FILE *out, const Rewrites *rewrites) {
    fputs("/* Made by rulegen from src/ir/rules. */\n#include \"ir/fold/matcher.h\"\n\n", out);
    for (uint32_t number = 0; number < rewrites->count; number++) {
        const Rewrite *rewrite = &rewrites->items[number];
        for (unsigned order = 0; order < count_orders(rewrite->pattern); order++)
            emit_rule((Emitter){.context = context, .out = out, .rewrite = rewrite, .swaps = order},
                      number);
    }
    fputs("Value fold_by_rules(Folder *folder, const Operation *root) {\n"
          "    switch (root->op) {\n",
          out);
    for (Op op = 0; op < OP_COUNT; op++)
        emit_case(out, rewrites, op);
    fputs("    default:\n        return 0;\n    }\n}\n", out);
}

int main(int argc, char **argv) {
    Context context;
    context_init(&context, "rulegen");
    if (argc != 3)
        diag_fatal(&context, NO_LOC, "usage: rulegen RULES.md OUTPUT.c");
    Rewrites rewrites = rewrites_read(&context, argv[1]);
    FILE *out = fopen(argv[2], "w");
    if (out)
        emit_matcher(&context, out, &rewrites);
    if (!out || fclose(out))
        diag_fatal(&context, NO_LOC, "cannot write '%s': %s", argv[2], strerror(errno));
    context_free(&context);
    return 0;
}
