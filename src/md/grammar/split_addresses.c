/* split_addresses.c: lets a load or a store hold the low part of a symbol's address.
 *
 *     lui r1, %hi(x)          (high x)
 *     lw  r2, %lo(x)(r1)      (mem (lo_sum r1 x))
 *
 * Each tile that adds an immediate to a register, for an access, gets a twin that adds the low
 * part. So does the plain sum, for the accesses that have no offset. */
#include "md/grammar/builder.h"

static bool is_operand_of(const Draft *draft, const Rtx *x, OperandKind kind) {
    const OperandDecl *decl = x->op == OP_OPERAND ? draft->operands[x->id].decl : NULL;
    return decl && decl->kind == kind;
}

static bool adds_immediate(const Draft *draft, const Rtx *x) {
    return x->op == OP_PLUS && is_operand_of(draft, x->kids[0], TYPE_REGISTER) &&
           is_operand_of(draft, x->kids[1], TYPE_IMMEDIATE);
}

/* Null unless the tree is an access at such a sum, perhaps extended. */
static Rtx *accessed_sum(const Draft *draft, Rtx *x) {
    if (x->op == OP_SIGN_EXTEND || x->op == OP_ZERO_EXTEND)
        x = x->kids[0];
    bool accesses = x->op == OP_MEM || x->op == OP_STORE;
    return accesses && adds_immediate(draft, x->kids[0]) ? x->kids[0] : NULL;
}

static Rtx *offset_sum(RuleHead head, Rtx *tree) {
    bool is_address = head.result >= NT_FIRST_CHOICE && adds_immediate(head.draft, tree);
    return is_address ? tree : accessed_sum(head.draft, tree);
}

void split_addresses_offer(GrammarBuilder *builder, RuleHead head, Rtx *tree) {
    if (offset_sum(head, tree) && !head.draft->output && !head.draft->test)
        VEC_PUSH(builder->arena, &builder->offset_tiles, (OffsetTile){head, tree});
}

/* Makes an immediate stand for a whole address, of which the text takes a part. */
static RuleHead with_part(GrammarBuilder *builder, RuleHead head, unsigned immediate,
                          const char *spelling) {
    Arena *arena = builder->arena;
    Draft *draft = draft_copy(builder, head.draft);
    OperandDecl *address = operand_new(builder, "symbol", draft->loc, TYPE_IMMEDIATE);
    address->immediate.symbols = ANY_PLAIN_SYMBOL;
    address->immediate.takes_offset = true;
    draft->operands[immediate].decl = address;
    spelling = text_replace_operand(arena, spelling, 1, arena_printf(arena, "%%%u", immediate));
    draft->text = text_replace_operand(arena, draft->text, immediate, spelling);
    head.draft = draft;
    head.form = store_form(builder, draft);
    return head;
}

static RuleHead head_of(const Draft *draft) {
    unsigned result = draft->meaning->kids[0]->kids[0]->id;
    return (RuleHead){draft, 0, draft->operands[result].decl->bank, (uint8_t)result};
}

static void add_high(GrammarBuilder *builder, AddressPart high) {
    Arena *arena = builder->arena;
    Mode mode = builder->gen->machine.layout.pointer_mode;
    Draft *draft = draft_copy(builder, high.draft);
    draft->operands[high.immediate].mode = mode;
    Rtx *tree =
        rtx_unary(arena, OP_HIGH, mode, rtx_leaf(arena, OP_OPERAND, mode, high.immediate, 0));
    draft->meaning->kids[0]->kids[1] = tree;
    variants_add(builder, with_part(builder, head_of(draft), high.immediate, high.spelling),
                 (Variant){.tree = tree});
}

static void add_low(GrammarBuilder *builder, RuleHead head, Rtx *tree, Rtx *sum, AddressPart low) {
    unsigned immediate = sum->kids[1]->id;
    if (!constants_relocates(low.relocation, head.draft->operands[immediate].decl))
        return;
    sum->op = OP_LO_SUM;
    variants_add(builder, with_part(builder, head, immediate, low.spelling),
                 (Variant){.tree = tree});
}

void split_addresses_derive(GrammarBuilder *builder, AddressPart high, AddressPart low) {
    Machine *machine = &builder->gen->machine;
    Rtx *sum = rtx_copy(builder->arena, low.draft->meaning->kids[0]->kids[1]);
    if (machine->triple || machine->splits_addresses || !adds_immediate(low.draft, sum) ||
        sum->mode != machine->layout.pointer_mode || !builder->offset_tiles.count ||
        *high.draft->condition || *low.draft->condition)
        return;
    machine->splits_addresses = true;
    add_high(builder, high);
    add_low(builder, head_of(low.draft), sum, sum, low);
    VEC_FOR_EACH (tile, &builder->offset_tiles) {
        Rtx *tree = rtx_copy(builder->arena, tile->tree);
        add_low(builder, tile->head, tree, offset_sum(tile->head, tree), low);
    }
}
