/* tile.c: lists each node's candidate tiles and the instructions of the best cover, or draws it. */
#include "cli/md/tile.h"

#include "back/print/printer.h"
#include "back/select/tiler.h"

typedef struct {
    Context *context;
    const Target *target;
    Tiler *tiler;
    Buffer *out;
    unsigned tile_count;
} Explainer;

static double in_instructions(int cost) {
    return (double)cost / INSTRUCTION_COST;
}

static const char *node_name(const Explainer *explainer, const Rtx *x) {
    Arena *arena = &explainer->context->arena;
    if (x->op == OP_CONST)
        return arena_printf(arena, "const_int %lld", (long long)x->value);
    const char *mode = mode_rtl_name(x->mode, explainer->target->machine->layout.unit_bits);
    if (x->op == OP_REG)
        return arena_printf(arena, "reg:%s %u", mode, x->id);
    return arena_printf(arena, "%s:%s", op_info[x->op].name, mode);
}

static const char *nonterminal_name(const Target *target, Nonterminal nonterminal) {
    if (nonterminal < MAX_BANKS)
        return target_text(target, target->banks[nonterminal].name);
    for (uint32_t i = 0; i < target->operand_types_count; i++) {
        const OperandType *type = &target->operand_types[i];
        if (type->kind == TYPE_CHOICE && type->nonterminal == nonterminal)
            return target_text(target, type->name);
    }
    return "statement";
}

/* Gives the node after the subtree. */
static const PatternNode *append_pattern(const Explainer *explainer, const Rule *rule,
                                         const PatternNode *node) {
    const Target *target = explainer->target;
    if (node->op == OP_CONST) {
        buffer_int(explainer->out, node->value);
    } else if (node->op == OP_OPERAND) {
        const OperandType *type =
            &target->operand_types[form_operands(target, rule->form)[node->id].type];
        buffer_text(explainer->out,
                    type->kind == TYPE_REGISTER
                        ? nonterminal_name(target, target->classes[type->reg_class].bank)
                        : target_text(target, type->name));
    } else {
        buffer_printf(explainer->out, "(%s", op_info[node->op].name);
    }
    const PatternNode *next = node + 1;
    for (unsigned i = 0; i < node->count; i++) {
        buffer_char(explainer->out, ' ');
        next = append_pattern(explainer, rule, next);
    }
    buffer_text(explainer->out, node->op == OP_CONST || node->op == OP_OPERAND ? "" : ")");
    return next;
}

static const char *form_name(const Target *target, const Rule *rule) {
    const Form *form = &target->forms[rule->form];
    return target_text(target, form->name ? form->name : form->source);
}

static void list_candidate(const Explainer *explainer, Rtx *x, uint32_t index, unsigned depth) {
    const Rule *rule = &explainer->target->rules[index];
    Bindings bindings;
    int cost = label_match(explainer->tiler, rule, x, &bindings);
    if (cost < 0)
        return;
    const Cover *best = cover_of(x, rule->result);
    buffer_printf(explainer->out, "%*s%c %g  %s <- ", depth * 2 + 2, "",
                  best && best->rule == index ? '*' : '-', in_instructions(cost),
                  nonterminal_name(explainer->target, rule->result));
    append_pattern(explainer, rule, explainer->target->patterns + rule->pattern);
    buffer_printf(explainer->out, "   %s\n", form_name(explainer->target, rule));
}

/* Of the chain rules, only those that are some nonterminal's best. */
static void list_node(const Explainer *explainer, Rtx *x, unsigned depth) {
    const Grammar *grammar = &explainer->target->machine->grammar;
    buffer_printf(explainer->out, "%*s%s\n", depth * 2, "", node_name(explainer, x));
    RuleRange own = grammar->by_root[x->op][grammar_key_mode(x)];
    for (uint32_t i = own.first; i < own.first + own.count + own.unusual_count; i++)
        list_candidate(explainer, x, i, depth);
    RuleRange chains = grammar->by_root[OP_OPERAND][x->mode];
    for (const Cover *cover = x->covers; cover->nonterminal != NO_NONTERMINAL; cover++)
        if (cover->rule - chains.first < chains.count)
            list_candidate(explainer, x, cover->rule, depth);
    for (unsigned i = 0; i < x->count; i++)
        list_node(explainer, x->kids[i], depth + 1);
}

static VReg typed_register(Reducer *reducer, Rtx *x, unsigned bank) {
    return reduce_value(reducer, x, bank);
}

static void keep_whole(Reducer *reducer, VReg vreg, Mode mode) {
    reducer->mf->vregs.items[vreg].mode = mode;
}

/* The registers of the tree keep their numbers, plus 1; the new ones come after them. */
static void number_registers(MFunc *mf, Rtx *x) {
    for (unsigned i = 0; i < x->count; i++)
        number_registers(mf, x->kids[i]);
    if (x->op != OP_REG)
        return;
    x->id++;
    while (mf->vregs.count <= x->id)
        mir_new_vreg(mf, x->kind, x->mode);
}

/* Stands in for allocation: a two-address result takes its operand's name. */
static void name_registers(const Target *target, MInst *inst, VReg *alias) {
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const MOperand *operand = &inst->operands[i];
        if (operand->kind == MO_REG && operand->tied != NO_OPERAND && operand->role & ROLE_DEF) {
            VReg source = inst->operands[operand->tied].id;
            alias[operand->id] = alias[source] ? alias[source] : source;
        }
    }
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        MOperand *operand = &inst->operands[i];
        if (operand->kind != MO_REG || !operand->id)
            continue;
        operand->id = (alias[operand->id] ? alias[operand->id] : operand->id) - 1;
        if (operand->id < target->registers_count)
            operand->reg = (HardReg)operand->id;
    }
}

static void list_instructions(const Explainer *explainer, Rtx *tree, const Cover *cover) {
    const Target *target = explainer->target;
    Module *module = module_new(explainer->context, target, (CodeOptions){0});
    MFunc mf = {.source = &(Func){0}, .target = target, .arena = &explainer->context->arena};
    while (mf.vregs.count <= target->registers_count)
        mir_new_vreg(&mf, 0, tree->mode);
    number_registers(&mf, tree);
    MInstVec insts = {0};
    Reducer reducer = {.tiler = explainer->tiler,
                       .mf = &mf,
                       .out = &insts,
                       .register_of = typed_register,
                       .keep_whole = keep_whole};
    if (cover->nonterminal == NT_STATEMENT)
        reduce_rule(&reducer, tree, &target->rules[cover->rule], NO_REG);
    else
        reduce_value(&reducer, tree, cover->nonterminal);

    Printer printer = printer_new((CodeOutput){explainer->out, NULL}, module);
    printer.mf = &mf;
    VReg *alias = ARENA_ARRAY(mf.arena, VReg, mf.vregs.count);
    VEC_FOR_EACH (inst, &insts) {
        name_registers(target, *inst, alias);
        print_inst(&printer, *inst);
    }
    module_free(module);
}

static void number_nodes(Rtx *x, uint32_t *count) {
    x->origin = ++*count;
    for (unsigned i = 0; i < x->count; i++)
        number_nodes(x->kids[i], count);
}

static void draw_nodes(const Explainer *explainer, const Rtx *x) {
    buffer_printf(explainer->out, "  n%u [label=\"%s\"];\n", x->origin, node_name(explainer, x));
    for (unsigned i = 0; i < x->count; i++) {
        buffer_printf(explainer->out, "  n%u -> n%u;\n", x->origin, x->kids[i]->origin);
        draw_nodes(explainer, x->kids[i]);
    }
}

typedef struct {
    Rtx *x;
    Nonterminal nonterminal;
} Subtree;

typedef VEC(Subtree) SubtreeVec;

static void draw_members(const Explainer *explainer, const Rtx *x, const Bindings *bindings,
                         const FormOperand *operands) {
    for (unsigned i = 0; i < MAX_FORM_OPERANDS; i++)
        if (bindings->bound >> i & 1 && bindings->subjects[i] == x &&
            explainer->target->operand_types[operands[i].type].kind != TYPE_IMMEDIATE)
            return;
    buffer_printf(explainer->out, " n%u;", x->origin);
    for (unsigned i = 0; i < x->count; i++)
        draw_members(explainer, x->kids[i], bindings, operands);
}

/* Draws the nodes of one tile, its choices' too, and collects the subtrees in registers. */
static void draw_tile(const Explainer *explainer, Subtree top, SubtreeVec *below) {
    const Target *target = explainer->target;
    const Rule *rule = &target->rules[cover_of(top.x, top.nonterminal)->rule];
    const FormOperand *operands = form_operands(target, rule->form);
    Bindings bindings;
    label_match(explainer->tiler, rule, top.x, &bindings);
    draw_members(explainer, top.x, &bindings, operands);
    for (unsigned i = 0; i < MAX_FORM_OPERANDS; i++) {
        if (!(bindings.bound >> i & 1))
            continue;
        const OperandType *type = &target->operand_types[operands[i].type];
        Rtx *subject = bindings.subjects[i];
        if (type->kind == TYPE_CHOICE)
            draw_tile(explainer, (Subtree){subject, type->nonterminal}, below);
        else if (type->kind == TYPE_REGISTER &&
                 label_zero_register(explainer->tiler, &operands[i], subject) == NO_REG)
            VEC_PUSH(&explainer->context->arena, below,
                     (Subtree){subject, target->classes[type->reg_class].bank});
    }
}

static void draw_tiles(Explainer *explainer, Subtree top) {
    const Cover *cover = cover_of(top.x, top.nonterminal);
    if (cover->rule == RULE_FREE)
        draw_tiles(explainer, (Subtree){top.x->kids[0], top.nonterminal});
    if (cover->rule >= RULE_FREE)
        return;
    const char *name = form_name(explainer->target, &explainer->target->rules[cover->rule]);
    buffer_printf(explainer->out, "  subgraph cluster_%u { style=\"rounded,filled\"; label=",
                  ++explainer->tile_count);
    buffer_quoted(explainer->out, name, strlen(name));
    buffer_char(explainer->out, ';');
    SubtreeVec below = {0};
    draw_tile(explainer, top, &below);
    buffer_text(explainer->out, " }\n");
    VEC_FOR_EACH (subtree, &below)
        draw_tiles(explainer, *subtree);
}

static void draw(Explainer *explainer, Rtx *tree, const Cover *cover) {
    uint32_t count = 0;
    number_nodes(tree, &count);
    buffer_text(explainer->out, "digraph tiling {\n  ordering=out; fillcolor=lightyellow;\n"
                                "  node [shape=plaintext]; edge [arrowhead=none];\n");
    draw_nodes(explainer, tree);
    draw_tiles(explainer, (Subtree){tree, cover->nonterminal});
    buffer_printf(explainer->out, "  label=\"cost %g\";\n}\n", in_instructions(cover->cost));
}

bool tile_explain(Context *context, const Target *target, const char *text, TileOptions options,
                  Buffer *out) {
    Rtx *tree = tile_read_tree(context, target, text);
    if (!tree)
        return false;
    Explainer explainer = {
        context, target,
        tiler_new(context, target, &(CodeOptions){.uses_munch = options.uses_munch}), out, 0};
    explainer.tiler->takes_any_order = true;
    explainer.tiler->takes_single_nodes = options.takes_single_nodes;
    label_tree(explainer.tiler, &context->arena, tree);
    const Cover *cover = tree->op == OP_STORE ? cover_of(tree, NT_STATEMENT)
                                              : label_best_value(explainer.tiler, tree);
    if (!options.draws)
        list_node(&explainer, tree, 0);
    if (!cover) {
        diag_error(context, NO_LOC, "no instructions cover this tree as it is written");
    } else if (options.draws) {
        draw(&explainer, tree, cover);
    } else {
        list_instructions(&explainer, tree, cover);
        buffer_printf(out, "cost %g\n", in_instructions(cover->cost));
    }
    return cover != NULL;
}
