/* chains.c: derives the links of carry chains, which add, subtract, shift and compare numbers that
 * are wider than a register.
 *
 * A first link works on one register and leaves a carry in some flag. A later link takes that carry
 * too. Which instructions are links, through which flag and with which polarity, is decided by
 * running their formulas on edge values. */
#include "md/grammar/builder.h"

/* An instruction that sets flags, with its inputs in one of their orders. */
typedef struct {
    const Draft *draft;
    Mode mode;
    unsigned input_count;
    unsigned inputs[2];
    unsigned result; /* or NO_OPERAND */
} Link;

typedef VEC(Link) LinkVec;

typedef struct {
    unsigned flag; /* its bit */
    bool is_inverted;
} Carry;

typedef struct {
    Bits value;
    unsigned flags, known;
} Outcome;

typedef struct {
    Op op;
    Carry carry;
    LinkVec links[LINK_PLACES];
} Family;

/* A chain needs several such operands at once. */
static bool suits_chains(const GrammarBuilder *builder, const DraftOperand *operand) {
    if (operand->decl->kind != TYPE_REGISTER)
        return true;
    const Bank *bank = &builder->gen->banks.items[operand->decl->bank];
    return operand->mode == bank->mode &&
           2 * regset_count(operand->decl->registers) >= regset_count(bank->registers);
}

static bool read_link(const GrammarBuilder *builder, const Draft *draft, Link *link) {
    *link = (Link){.draft = draft, .result = NO_OPERAND};
    for (unsigned i = 0; i < draft->operand_count; i++) {
        const DraftOperand *operand = &draft->operands[i];
        if (!operand->role || !suits_chains(builder, operand) || !mode_is_int(operand->mode) ||
            (link->mode && operand->mode != link->mode))
            return false;
        link->mode = operand->mode;
        if (operand->role == ROLE_DEF && link->result == NO_OPERAND)
            link->result = i;
        else if (operand->role == ROLE_USE && link->input_count < 2)
            link->inputs[link->input_count++] = i;
        else
            return false;
    }
    for (unsigned i = 0; i < draft->meaning->count; i++) {
        const Rtx *statement = draft->meaning->kids[i];
        if ((statement->op != OP_SET && statement->op != OP_CLOBBER) ||
            (statement->kids[0]->op != OP_OPERAND && !flags_is_flag(builder, statement->kids[0])))
            return false;
    }
    return true;
}

static LinkVec find_candidates(GrammarBuilder *builder) {
    LinkVec links = {0};
    VEC_FOR_EACH (draft, &builder->flag_users) {
        Link link;
        draft_assign_roles(builder, *draft);
        if (!read_link(builder, *draft, &link))
            continue;
        Link exchanged = link;
        exchanged.inputs[0] = link.inputs[1];
        exchanged.inputs[1] = link.inputs[0];
        /* Of equal rules the first wins, and that one overwrites the first operand. */
        bool ties_second =
            link.input_count == 2 && (*draft)->operands[link.inputs[1]].tied != NO_OPERAND;
        VEC_PUSH(builder->arena, &links, ties_second ? exchanged : link);
        if (link.input_count == 2)
            VEC_PUSH(builder->arena, &links, ties_second ? link : exchanged);
    }
    return links;
}

static Outcome run(const GrammarBuilder *builder, const Link *link, Bits a, Bits b, Outcome old) {
    State state = {.flags = old.flags};
    for (unsigned i = 0; i < link->input_count; i++)
        state.operands[link->inputs[i]] = i ? b : a;
    Outcome new = {.value = ~(Bits)0, .flags = old.flags, .known = old.known};
    for (unsigned i = 0; i < link->draft->meaning->count; i++) {
        const Rtx *set = link->draft->meaning->kids[i];
        Bits value = ~(Bits)0;
        bool is_known =
            set->op == OP_SET && meaning_evaluate(builder, set->kids[1], &state, &value);
        if (set->kids[0]->op == OP_OPERAND) {
            new.value = value;
            continue;
        }
        unsigned bit = flags_bit(builder, set->kids[0]);
        new.flags = value ? new.flags | bit : new.flags & ~bit;
        new.known = is_known ? new.known | bit : new.known & ~bit;
    }
    return new;
}

/* The result of one link, with its carry above it. */
static Bits ideal(Op op, Mode mode, Bits a, Bits b, bool carry) {
    unsigned width = mode_bits(mode);
    switch (op) {
    case OP_PLUS: return a + b + carry;
    case OP_ASHIFT: return a << 1 | carry;
    case OP_LSHIFTRT: return (a & 1) << width | (Bits)carry << (width - 1) | a >> 1;
    case OP_ASHIFTRT: return ideal(OP_LSHIFTRT, mode, a, b, a >> (width - 1));
    default: return (a - b - carry) & (bits_mask(mode) << 1 | 1);
    }
}

static bool agrees_on(const GrammarBuilder *builder, const Family *family, const Link *link,
                      LinkPlace place, const Bits inputs[2]) {
    bool is_later = place != FIRST_LINK;
    Carry carry = family->carry;
    const unsigned settings[] = {0, carry.flag, ~carry.flag, ~0U};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        Outcome got = run(builder, link, inputs[0], inputs[1], (Outcome){.flags = settings[i]});
        bool carry_in = is_later && ((settings[i] & carry.flag) != 0) != carry.is_inverted;
        Op op = is_later && family->op == OP_ASHIFTRT ? OP_LSHIFTRT : family->op;
        Bits wanted = ideal(op, link->mode, inputs[0], inputs[1], carry_in);
        bool carry_out = ((got.flags & carry.flag) != 0) != carry.is_inverted;
        bool gives_carry = got.known & carry.flag && carry_out == wanted >> mode_bits(link->mode);
        if ((place != LAST_LINK && !gives_carry) ||
            (op != OP_CHAIN_TEST && got.value != (wanted & bits_mask(link->mode))))
            return false;
    }
    return true;
}

static bool is_link(const GrammarBuilder *builder, const Family *family, const Link *link,
                    LinkPlace place) {
    if (link->input_count != link_arity(family->op))
        return false;
    Samples samples = flags_samples(link->mode);
    for (unsigned i = 0; i < samples.count; i++)
        for (unsigned j = 0; j < (link->input_count == 2 ? samples.count : 1); j++)
            if (!agrees_on(builder, family, link, place,
                           (Bits[]){samples.values[i], samples.values[j]}))
                return false;
    return true;
}

/* Where there are only later links, one of them after an instruction that clears the carry. */
static void start_by_clearing(GrammarBuilder *builder, Family *family, const Link *clear) {
    Carry carry = family->carry;
    Outcome got = run(builder, clear, 0, 0, (Outcome){.flags = carry.is_inverted ? 0 : ~0U});
    if (!(got.known & carry.flag) || ((got.flags & carry.flag) != 0) != carry.is_inverted)
        return;
    VEC_FOR_EACH (later, &family->links[MIDDLE_LINK]) {
        Draft *both = draft_copy(builder, later->draft);
        both->text = arena_printf(builder->arena, "%s\n%s", clear->draft->text, both->text);
        both->cost += clear->draft->cost;
        draft_add_condition(builder, both, clear->draft->condition);
        VEC_PUSH(builder->arena, &family->links[FIRST_LINK], *later);
        VEC_LAST(&family->links[FIRST_LINK]).draft = both;
    }
}

static bool gather(GrammarBuilder *builder, Family *family, const LinkVec *candidates,
                   LinkPlace place) {
    family->links[place].count = 0;
    VEC_FOR_EACH (link, candidates)
        if (is_link(builder, family, link, place))
            VEC_PUSH(builder->arena, &family->links[place], *link);
    return family->links[place].count > 0;
}

static bool gather_links(GrammarBuilder *builder, Family *family, const LinkVec *candidates) {
    bool has_middle = gather(builder, family, candidates, MIDDLE_LINK);
    if (family->op == OP_CHAIN_TEST ? !has_middle : !gather(builder, family, candidates, LAST_LINK))
        return false;
    gather(builder, family, candidates, FIRST_LINK);
    bool may_clear = family->op != OP_ASHIFTRT && family->op != OP_CHAIN_TEST;
    VEC_FOR_EACH (link, candidates)
        if (may_clear && !family->links[FIRST_LINK].count && !link->draft->operand_count)
            start_by_clearing(builder, family, link);
    return family->links[FIRST_LINK].count > 0;
}

static bool find_family(GrammarBuilder *builder, Family *family, const LinkVec *candidates) {
    for (unsigned choice = 0; choice < 2 * MAX_FLAG_REGISTERS; choice++) {
        family->carry = (Carry){1U << choice / 2, choice % 2};
        if (gather_links(builder, family, candidates))
            return true;
    }
    return false;
}

static void add_rule(GrammarBuilder *builder, const Link *link, uint32_t id, Nonterminal result) {
    Rtx *tree = rtx_new(builder->arena, OP_LINK, link->mode, link->input_count);
    tree->id = id;
    for (unsigned i = 0; i < link->input_count; i++)
        tree->kids[i] = rtx_leaf(builder->arena, OP_OPERAND, link->mode, link->inputs[i], 0);
    RuleHead head = {link->draft, store_form(builder, link->draft), result,
                     result < MAX_BANKS ? (uint8_t)link->result : NO_OPERAND};
    store_rule(builder, head, &(Variant){.tree = tree});
}

static void add_rules(GrammarBuilder *builder, Op op, const LinkVec *links, LinkPlace place) {
    VEC_FOR_EACH (link, links)
        add_rule(builder, link, link_id(op, place),
                 op == OP_CHAIN_TEST ? NT_STATEMENT
                                     : link->draft->operands[link->result].decl->bank);
}

static bool set_same_flags(const GrammarBuilder *builder, const Link *a, const Link *b) {
    static const unsigned settings[] = {0, ~0U, 0x555, 0xaaa, 0x333};
    Samples samples = flags_samples(a->mode);
    for (unsigned i = 0; i < samples.count * samples.count; i++) {
        Bits x = samples.values[i / samples.count], y = samples.values[i % samples.count];
        Outcome old = {.flags = settings[i % COUNT_OF(settings)]};
        Outcome by_a = run(builder, a, x, y, old), by_b = run(builder, b, x, y, old);
        if (by_a.known != by_b.known || (by_a.flags ^ by_b.flags) & by_a.known)
            return false;
    }
    return true;
}

/* Any of those kept may stand for another. A subtraction serves only where no compare does. */
static void keep_alike_compares(const GrammarBuilder *builder, LinkVec *links) {
    Link model = links->items[0];
    VEC_FOR_EACH (link, links)
        if (link->result == NO_OPERAND && model.result != NO_OPERAND)
            model = *link;
    uint32_t kept = 0;
    VEC_FOR_EACH (link, links)
        if ((link->result == NO_OPERAND) == (model.result == NO_OPERAND) &&
            link->mode == model.mode && set_same_flags(builder, link, &model))
            links->items[kept++] = *link;
    links->count = kept;
}

/* Two numbers, and the flags that a chain of compares leaves for them. */
typedef struct {
    int by_sign, by_size; /* below 0 if the first is less, and 0 if they are equal */
    Outcome outcome;
} Trial;

typedef VEC(Trial) TrialVec;

static int order_of(Bits a, Bits b, int of_lower_parts) {
    return a == b ? of_lower_parts : a < b ? -1 : 1;
}

/* Each trial with one more part on top. */
static TrialVec lengthen(GrammarBuilder *builder, const Link *link, const Trial *trials,
                         uint32_t count) {
    Bits sign = (Bits)1 << (mode_bits(link->mode) - 1);
    const Bits parts[] = {0, 1, sign - 1, sign, bits_mask(link->mode)};
    TrialVec longer = {0};
    for (const Trial *old = trials; old < trials + count; old++) {
        for (size_t i = 0; i < COUNT_OF(parts) * COUNT_OF(parts); i++) {
            Bits a = parts[i / COUNT_OF(parts)], b = parts[i % COUNT_OF(parts)];
            Trial new = {order_of(a ^ sign, b ^ sign, old->by_size), order_of(a, b, old->by_size),
                         run(builder, link, a, b, old->outcome)};
            new.outcome.value = 0;
            bool is_new = true;
            VEC_FOR_EACH (seen, &longer)
                is_new &= seen->by_sign != new.by_sign || seen->by_size != new.by_size ||
                          seen->outcome.flags != new.outcome.flags;
            if (is_new)
                VEC_PUSH(builder->arena, &longer, new);
        }
    }
    return longer;
}

static bool decides(const GrammarBuilder *builder, const FlagTest *test, Op comparison,
                    const TrialVec *trials) {
    VEC_FOR_EACH (trial, trials) {
        int order = comparison >= OP_LTU ? trial->by_size : trial->by_sign;
        Bits truth = 0;
        eval_op(comparison, MODE_I8, MODE_I8, (Bits[]){(Bits)(order + 1), 1}, &truth);
        if (flags_read(builder, test->formula) & ~trial->outcome.known ||
            flags_hold(builder, test->formula, trial->outcome.flags) != (truth != 0))
            return false;
    }
    return true;
}

/* The last link of a chain of compares is a rule for each test that then tells their order. */
static void add_last_compares(GrammarBuilder *builder, const Family *family) {
    const Link *later = &family->links[MIDDLE_LINK].items[0];
    TrialVec one = lengthen(builder, &family->links[FIRST_LINK].items[0], &(Trial){0}, 1);
    TrialVec two = lengthen(builder, later, one.items, one.count);
    TrialVec three = lengthen(builder, later, two.items, two.count);
    VEC_FOR_EACH (test, &builder->flag_tests)
        for (Op op = OP_EQ; op <= OP_GEU; op++)
            if (decides(builder, test, op, &two) && decides(builder, test, op, &three))
                VEC_FOR_EACH (link, &family->links[MIDDLE_LINK])
                    add_rule(builder, link, link_id(op, LAST_LINK), test->nonterminal);
}

/* A whole chain is one form, whose operands are its links, so that nothing comes between them. */
static FormId store_chain_form(GrammarBuilder *builder, SourceLoc loc, unsigned length) {
    Draft *draft = draft_new(builder, loc);
    draft->name = "carry chain";
    draft->meaning = rtx_new(builder->arena, OP_PARALLEL, MODE_VOID, length);
    for (unsigned i = 0; i < length; i++) {
        draft_add_operand(builder, draft, (DraftOperand){0});
        draft->meaning->kids[i] = rtx_leaf(builder->arena, OP_OPERAND, MODE_VOID, i, 0);
        draft->text = arena_printf(builder->arena, "%s%s%%%u", draft->text, i ? "\n" : "", i);
    }
    return store_form(builder, draft);
}

/* Two registers a link, and room for a frame pointer, a scratch and what pairs waste. */
static void store_chain_forms(GrammarBuilder *builder, const Link *link) {
    Machine *machine = &builder->gen->machine;
    unsigned bank = machine->bank_of_mode[link->mode];
    RegSet usable = regset_minus(builder->gen->banks.items[bank].registers, machine->reserved);
    regset_remove(&usable, machine->stack_pointer % MAX_REGISTERS);
    for (unsigned length = 2; length <= MAX_LINKS && 2 * length + 2 <= regset_count(usable);
         length++) {
        machine->grammar.chain_forms[length] = store_chain_form(builder, link->draft->loc, length);
        machine->grammar.longest_chain = (uint8_t)length;
    }
}

void chains_derive(GrammarBuilder *builder) {
    static const Op operations[] = {OP_PLUS,     OP_MINUS,    OP_ASHIFT,
                                    OP_LSHIFTRT, OP_ASHIFTRT, OP_CHAIN_TEST};
    LinkVec candidates = find_candidates(builder);
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        Family family = {.op = operations[i]};
        if (!find_family(builder, &family, &candidates))
            continue;
        if (family.op == OP_CHAIN_TEST) {
            keep_alike_compares(builder, &family.links[FIRST_LINK]);
            keep_alike_compares(builder, &family.links[MIDDLE_LINK]);
            add_last_compares(builder, &family);
        }
        for (LinkPlace place = FIRST_LINK; place < LINK_PLACES; place++)
            add_rules(builder, family.op, &family.links[place], place);
        if (!builder->gen->machine.grammar.longest_chain)
            store_chain_forms(builder, &family.links[FIRST_LINK].items[0]);
    }
}
