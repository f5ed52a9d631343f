/* label.c: finds each node's cheapest cover for every nonterminal, by dynamic programming from the
 * leaves up (Aho, Ganapathi and Tjiang, 1989).
 *
 * The rules filed under a node's operation and mode are matched, and then chain rules are applied
 * until none improves a cover. That ends, since a cycle of chain rules has a positive cost.
 * Maximal munch is the same walk, with the larger tile preferred to the cheaper one. */
#include "back/select/tiler.h"

enum {
    MAX_COVERS = 64,
    MAX_COST = 1 << 28,
    /* The copy that a two-address instruction needs when its operand lives on. */
    TIE_COST = INSTRUCTION_COST * 3 / 4,
    /* An immediate that takes this much is taken to be an offset. */
    SMALLEST_FRAME_OFFSET = 7,
};

typedef struct {
    const Tiler *tiler;
    const FormOperand *operands;
    const PatternNode *next;
    Bindings *bindings;
    int cost;
} Match;

/* Skips an operation that leaves the low bits of its operand as they are. */
static Rtx *source_of_low_bits(Rtx *x, unsigned bits, unsigned bank) {
    while (x->count && mode_bits(x->kids[0]->mode) >= bits && cover_of(x->kids[0], bank)) {
        bool resizes = x->op >= OP_SIGN_EXTEND && x->op <= OP_TRUNCATE;
        bool masks = x->op == OP_AND && x->kids[1]->op == OP_CONST && bits < 64 &&
                     (~(uint64_t)x->kids[1]->value << (64 - bits)) == 0;
        if (!resizes && !masks)
            break;
        x = x->kids[0];
    }
    return x;
}

HardReg label_zero_register(const Tiler *tiler, const FormOperand *operand, const Rtx *x) {
    if (x->op != OP_CONST || x->value != 0 || operand->tied != NO_OPERAND)
        return NO_REG;
    return tiler->zero_of_class[tiler->target->operand_types[operand->type].reg_class];
}

static bool class_takes(const Target *target, const RegClass *class, const Rtx *x) {
    if (x->op == OP_FRAME)
        return regset_has(class->firsts, target_frame_base(target));
    return !(x->flags & RTX_HARD) || regset_has(class->firsts, x->id);
}

static int register_cost(const Tiler *tiler, const FormOperand *operand, const OperandType *type,
                         Rtx **subject) {
    const RegClass *class = &tiler->target->classes[type->reg_class];
    if (operand->low_bits)
        *subject = source_of_low_bits(*subject, operand->low_bits, class->bank);
    const Rtx *x = *subject;
    if (label_zero_register(tiler, operand, x) != NO_REG)
        return 0;
    const Cover *cover = cover_of(x, class->bank);
    if (!cover || (cover->rule == RULE_GIVEN && !class_takes(tiler->target, class, x)))
        return -1;
    bool needs_copy =
        operand->tied != NO_OPERAND && cover->rule == RULE_GIVEN && !(x->flags & RTX_LAST_USE);
    return cover->cost + (needs_copy ? TIE_COST : 0);
}

static bool takes_symbol(const OperandType *type, const Rtx *x) {
    return x->op == OP_SYMBOL && type->symbols >> x->kind & 1 &&
           !(x->flags & RTX_PRIVATE ? type->refuses_private : type->refuses_public);
}

static bool takes_immediate(const OperandType *type, const Rtx *x) {
    switch (x->op) {
    case OP_CONST: return operand_type_fits(type, x->value);
    case OP_SYMBOL: return takes_symbol(type, x);
    case OP_LABEL: return type->takes_label;
    case OP_SLOT_OFFSET: return type->low <= 0 && type->high >= SMALLEST_FRAME_OFFSET;
    case OP_PLUS:
        /* A far offset could take the sum out of the relocation's reach. */
        return type->takes_offset && takes_symbol(type, x->kids[0]) && x->kids[1]->op == OP_CONST &&
               x->kids[1]->value > -(1 << 24) && x->kids[1]->value < 1 << 24;
    default: return false;
    }
}

static int operand_cost(Match *match, const FormOperand *operand, Rtx **subject) {
    const Tiler *tiler = match->tiler;
    const OperandType *type = &tiler->target->operand_types[operand->type];
    int cost;
    if (type->kind == TYPE_REGISTER) {
        cost = register_cost(tiler, operand, type, subject);
    } else if (type->kind == TYPE_IMMEDIATE) {
        cost = takes_immediate(type, *subject) ? 0 : -1;
    } else {
        const Cover *cover = cover_of(*subject, type->nonterminal);
        cost = cover ? cover->cost : -1;
    }
    if (cost < 0 || !type->test)
        return cost;
    match->bindings->looked_closer = true;
    return target_run_fragment(tiler->target, type->test, subject) ? cost : -1;
}

static bool is_same_value(const Rtx *a, const Rtx *b) {
    return a == b || (a->origin || b->origin ? a->origin == b->origin : rtx_equal(a, b));
}

static bool match_operand(Match *match, unsigned index, Rtx *x) {
    Bindings *bindings = match->bindings;
    int cost = operand_cost(match, &match->operands[index], &x);
    if (cost < 0)
        return false;
    if (bindings->bound >> index & 1) {
        bindings->looked_closer = true;
        return is_same_value(bindings->subjects[index], x);
    }
    bindings->bound |= 1U << index;
    bindings->subjects[index] = x;
    match->cost += cost;
    return true;
}

static bool match_tree(Match *match, Rtx *x) {
    const PatternNode *node = match->next++;
    if (node->mode != x->mode && node->mode != MODE_VOID && x->op != OP_LABEL)
        return false;
    if (node->op == OP_OPERAND)
        return match_operand(match, node->id, x);
    if (node->op != x->op || node->count != x->count || node->value != x->value ||
        node->id != x->id)
        return false;
    for (unsigned i = 0; i < x->count; i++)
        if (!match_tree(match, x->kids[i]))
            return false;
    return true;
}

/* C sees a result that has no register yet as a register of the right mode. */
static bool passes_test(const Tiler *tiler, const Rule *rule, Bindings *bindings) {
    bindings->looked_closer = true;
    const Form *form = &tiler->target->forms[rule->form];
    const FormOperand *declared = form_operands(tiler->target, rule->form);
    _Alignas(Rtx) char unbound[MAX_FORM_OPERANDS][sizeof(Rtx)];
    Rtx *operands[MAX_FORM_OPERANDS];
    for (unsigned i = 0; i < form->operand_count; i++) {
        Rtx placeholder = {.op = OP_REG, .mode = declared[i].mode};
        memcpy(unbound[i], &placeholder, sizeof placeholder);
        operands[i] = bindings->bound >> i & 1 ? bindings->subjects[i] : (Rtx *)unbound[i];
    }
    return target_run_fragment(tiler->target, rule->test, operands) != 0;
}

int label_match(const Tiler *tiler, const Rule *rule, Rtx *x, Bindings *bindings) {
    const Target *target = tiler->target;
    bindings->bound = 0;
    Match match = {tiler, form_operands(target, rule->form), target->patterns + rule->pattern,
                   bindings, tiler->for_size ? rule->cost_for_size : rule->cost};
    if (!target->conditions[rule->condition] || !match_tree(&match, x))
        return -1;
    if ((tiler->takes_single_nodes && rule->size > 1) ||
        (rule->test && !passes_test(tiler, rule, bindings)))
        return -1;
    int tuned = target->tuning->costs[rule->cost_kind];
    if (tuned)
        match.cost += (tuned - rule->cost / INSTRUCTION_COST) * INSTRUCTION_COST;
    return match.cost < MAX_COST ? match.cost : MAX_COST;
}

static unsigned tile_size(const Tiler *tiler, uint32_t rule) {
    return rule >= RULE_FREE ? UINT8_MAX : tiler->target->rules[rule].size;
}

static bool is_better(const Tiler *tiler, Cover new, const Cover *old) {
    if (tiler->uses_munch && tile_size(tiler, new.rule) != tile_size(tiler, old->rule))
        return tile_size(tiler, new.rule) > tile_size(tiler, old->rule);
    return new.cost < old->cost;
}

/* True if it is the best so far. */
static bool offer(const Tiler *tiler, Cover *covers, Cover new) {
    Cover *old = covers;
    while (old->nonterminal != new.nonterminal && old->nonterminal != NO_NONTERMINAL)
        old++;
    if (old->nonterminal == NO_NONTERMINAL) {
        if (old == covers + MAX_COVERS - 1)
            return false;
        old[1].nonterminal = NO_NONTERMINAL;
    } else if (!is_better(tiler, new, old)) {
        return false;
    }
    *old = new;
    return true;
}

static bool kids_may_match(const Rule *rule, const Rtx *x) {
    return (rule->kid_ops[0] == OP_NOP || (x->count > 0 && rule->kid_ops[0] == x->kids[0]->op)) &&
           (rule->kid_ops[1] == OP_NOP || (x->count > 1 && rule->kid_ops[1] == x->kids[1]->op));
}

static bool apply_rules(const Tiler *tiler, RuleRange range, Rtx *x, Bindings *bindings) {
    bool improved = false;
    uint32_t end = range.first + range.count + (tiler->takes_any_order ? range.unusual_count : 0);
    for (uint32_t index = range.first; index < end; index++) {
        const Rule *rule = &tiler->target->rules[index];
        int cost = kids_may_match(rule, x) ? label_match(tiler, rule, x, bindings) : -1;
        if (cost >= 0)
            improved |= offer(tiler, x->covers, (Cover){cost, index, rule->result});
    }
    return improved;
}

bool label_is_zeroed(const Tiler *tiler, const Rtx *x, unsigned bank) {
    const Cover *cover = cover_of(x, bank);
    if (!cover || x->mode != tiler->target->banks[bank].zeroing_mode)
        return false;
    return cover->rule == RULE_GIVEN ? (x->flags & RTX_ZEROED) != 0 : cover->rule != RULE_FREE;
}

static bool is_free_in(const Tiler *tiler, const Rtx *x, unsigned bank_index) {
    const Bank *bank = &tiler->target->banks[bank_index];
    const Rtx *kid = x->kids[0];
    if (!(bank->modes >> x->mode & 1) || mode_bits(x->mode) > mode_bits(bank->mode) ||
        mode_bits(kid->mode) > mode_bits(bank->mode))
        return false;
    switch (x->op) {
    case OP_SIGN_EXTEND: return kid->mode == bank->extended_mode;
    case OP_ZERO_EXTEND: return kid->op != OP_CONST && label_is_zeroed(tiler, kid, bank_index);
    default: return x->mode != bank->extended_mode || x->flags & RTX_EXACT;
    }
}

static void offer_free_conversions(const Tiler *tiler, Rtx *x) {
    for (const Cover *kid = x->kids[0]->covers; kid->nonterminal != NO_NONTERMINAL; kid++)
        if (kid->nonterminal < MAX_BANKS && is_free_in(tiler, x, kid->nonterminal))
            offer(tiler, x->covers, (Cover){kid->cost, RULE_FREE, kid->nonterminal});
}

/* The bank of a leaf that is in a register, or gets there without a tile; or NO_BANK. */
static unsigned given_bank(const Target *target, const Rtx *x) {
    if (x->op == OP_REG)
        return x->flags & RTX_HARD ? target->registers[x->id].bank : x->kind;
    if (x->op == OP_FRAME)
        return target->registers[target_frame_base(target)].bank;
    bool is_copied =
        x->op == OP_UNDEF || (x->op == OP_CONST && target_pairs_mode(target, x->mode) &&
                              !target_has_rule(target, OP_CONST, x->mode));
    return is_copied ? target->machine->bank_of_mode[x->mode] : NO_BANK;
}

/* Fills `x->covers`. False if another tree of its shape might have others. */
static bool find_covers(const Tiler *tiler, Rtx *x) {
    const Grammar *grammar = &tiler->target->machine->grammar;
    Bindings bindings;
    bindings.looked_closer = false;
    x->covers[0].nonterminal = NO_NONTERMINAL;

    unsigned bank = given_bank(tiler->target, x);
    if (bank != NO_BANK)
        offer(tiler, x->covers, (Cover){0, RULE_GIVEN, (Nonterminal)bank});
    if (x->op >= OP_SIGN_EXTEND && x->op <= OP_TRUNCATE)
        offer_free_conversions(tiler, x);
    apply_rules(tiler, grammar->by_root[x->op][grammar_key_mode(x)], x, &bindings);
    if (x->op != OP_STORE)
        while (apply_rules(tiler, grammar->by_root[OP_OPERAND][x->mode], x, &bindings))
            continue;
    return !bindings.looked_closer;
}

static Cover *copy_covers(Arena *arena, const Cover *covers) {
    unsigned count = 1;
    while (covers[count - 1].nonterminal != NO_NONTERMINAL)
        count++;
    return memcpy(ARENA_RAW(arena, Cover, count), covers, count * sizeof(Cover));
}

static __attribute__((noinline)) void label_afresh(Tiler *tiler, Arena *arena, Rtx *x,
                                                   uint64_t key) {
    Cover covers[MAX_COVERS];
    x->covers = covers;
    if (!find_covers(tiler, x) || !key || tiler->covers_of_shape.count == UINT16_MAX) {
        x->covers = copy_covers(arena, covers);
        return;
    }
    Arena *lasting = &tiler->context->arena;
    x->covers = copy_covers(lasting, covers);
    VEC_PUSH(lasting, &tiler->covers_of_shape, x->covers);
    x->shape = (uint16_t)tiler->covers_of_shape.count;
    map_put(lasting, &tiler->shape_of_key, key, x->shape);
}

void label_node(Tiler *tiler, Arena *arena, Rtx *x) {
    uint64_t key = shape_key(x);
    x->shape = (uint16_t)map_get(&tiler->shape_of_key, key);
    if (x->shape)
        x->covers = tiler->covers_of_shape.items[x->shape - 1];
    else
        label_afresh(tiler, arena, x, key);
}

void label_tree(Tiler *tiler, Arena *arena, Rtx *x) {
    for (unsigned i = 0; i < x->count; i++)
        label_tree(tiler, arena, x->kids[i]);
    label_node(tiler, arena, x);
}

const Cover *label_best_value(const Tiler *tiler, const Rtx *x) {
    const Cover *best = cover_of(x, tiler->target->machine->bank_of_mode[x->mode]);
    for (const Cover *cover = x->covers; cover->nonterminal != NO_NONTERMINAL; cover++)
        if (cover->nonterminal < MAX_BANKS &&
            !tiler->target->banks[cover->nonterminal].is_transient &&
            (!best || cover->cost < best->cost))
            best = cover;
    return best;
}
