/* control.c: finds the branches, jumps, calls, returns, pushes and pops among meanings. */
#include "md/grammar/builder.h"

/* The statements of a meaning, by what they set. */
typedef struct {
    Rtx *target;      /* the new pc */
    Rtx *link;        /* where the old pc goes */
    int64_t movement; /* of the stack pointer */
    Rtx *other;       /* one more set */
    bool is_odd;
} Transfer;

static bool is_register(const Rtx *x, HardReg reg) {
    return x->op == OP_REG && x->id == reg;
}

/* False unless `x` is the stack pointer plus a constant. */
static bool stack_offset(const GrammarBuilder *builder, const Rtx *x, int64_t *offset) {
    HardReg stack_pointer = builder->gen->machine.stack_pointer;
    *offset = 0;
    if ((x->op == OP_PLUS || x->op == OP_MINUS) && x->kids[1]->op == OP_CONST) {
        *offset = x->op == OP_PLUS ? x->kids[1]->value : -x->kids[1]->value;
        x = x->kids[0];
    }
    return is_register(x, stack_pointer);
}

/* `expected` counts from what was pushed last. */
static bool is_stack_slot(const GrammarBuilder *builder, const Rtx *x, int64_t expected) {
    int64_t offset;
    return x->op == OP_MEM && stack_offset(builder, x->kids[0], &offset) &&
           offset == expected + builder->gen->machine.frame.top_offset;
}

/* A return address may lie on the stack in either byte order. */
static Rtx *unswapped(Rtx *x) {
    return x->op == OP_BSWAP ? x->kids[0] : x;
}

/* The jump's own address serves if returns make up for it. */
static bool is_link_value(const GrammarBuilder *builder, const Rtx *x) {
    if (x->op == OP_PLUS && x->kids[1]->op == OP_CONST)
        return x->kids[0]->op == OP_HERE;
    return x->op == (builder->gen->machine.convention.return_offset ? OP_HERE : OP_PC);
}

static Transfer classify(const GrammarBuilder *builder, const Rtx *meaning) {
    Transfer transfer = {0};
    for (unsigned i = 0; i < meaning->count; i++) {
        Rtx *statement = meaning->kids[i];
        if (statement->op != OP_SET) {
            transfer.is_odd |= statement->op != OP_CLOBBER && statement->op != OP_USE;
        } else if (statement->kids[0]->op == OP_PC) {
            transfer.target = statement->kids[1];
        } else if (is_link_value(builder, unswapped(statement->kids[1]))) {
            transfer.link = statement->kids[0];
        } else if (is_register(statement->kids[0], builder->gen->machine.stack_pointer)) {
            transfer.is_odd |= !stack_offset(builder, statement->kids[1], &transfer.movement);
        } else {
            transfer.is_odd |= transfer.other != NULL;
            transfer.other = statement;
        }
    }
    return transfer;
}

static void add(GrammarBuilder *builder, const Draft *draft, FormId form, Variant variant, Op op,
                Rtx *operand) {
    Arena *arena = builder->arena;
    Mode mode = op == OP_PUSH || op == OP_POP ? operand->mode : MODE_VOID;
    variant.tree = operand ? rtx_unary(arena, op, mode, operand) : rtx_new(arena, op, mode, 0);
    variants_add(builder, (RuleHead){draft, form, NT_STATEMENT, NO_OPERAND}, variant);
}

static Variant with_register(Variant variant, unsigned operand, HardReg reg) {
    variant.fixed[variant.fixed_count++] = (FixedOperand){.operand = (uint8_t)operand, .reg = reg};
    return variant;
}

static bool may_be(const Draft *draft, const Rtx *x, HardReg reg) {
    if (x->op != OP_OPERAND || reg == NO_REG)
        return false;
    const OperandDecl *decl = draft->operands[x->id].decl;
    return decl && decl->kind == TYPE_REGISTER && regset_has(decl->registers, reg);
}

/* The epilogue runs first, so the address can't be in a register that it restores. */
static void add_tail_call_through(GrammarBuilder *builder, const Draft *draft, Variant variant,
                                  Rtx *address) {
    const Machine *machine = &builder->gen->machine;
    Draft *narrowed = draft_copy(builder, draft);
    DraftOperand *operand = &narrowed->operands[address->id];
    RegSet registers = regset_minus(operand->decl->registers, machine->callee_saved);
    if (machine->link_register != NO_REG)
        regset_remove(&registers, machine->link_register);
    if (regset_is_empty(regset_minus(registers, machine->reserved)))
        return;
    operand->decl = operand_of_bank(builder, operand->decl->bank, registers);
    add(builder, narrowed, store_form(builder, narrowed), variant, OP_TAIL_CALL, address);
}

/* Sees through an offset that may be `wanted` and a mask that clears the bits which no address has.
 */
static Rtx *plain_target(const Draft *draft, Rtx *target, int64_t wanted, Variant *variant) {
    if (target->op == OP_AND && target->kids[1]->op == OP_CONST && target->kids[1]->value == -2)
        target = target->kids[0];
    if (target->op == OP_PLUS && target->kids[1]->op == OP_CONST &&
        target->kids[1]->value == wanted)
        return target->kids[0];
    if (target->op != OP_PLUS || target->kids[1]->op != OP_OPERAND)
        return target;
    unsigned offset = target->kids[1]->id;
    const OperandDecl *decl = draft->operands[offset].decl;
    if (decl->kind != TYPE_IMMEDIATE || !operand_type_fits(&decl->immediate, wanted))
        return target;
    variant->fixed[variant->fixed_count++] = (FixedOperand){(uint8_t)offset, NO_REG, wanted};
    return target->kids[0];
}

static void derive_return(GrammarBuilder *builder, const Draft *draft, FormId form, Variant variant,
                          Rtx *target) {
    const Machine *machine = &builder->gen->machine;
    const Rtx *base = plain_target(draft, target, machine->convention.return_offset, &variant);
    if (base == target && machine->convention.return_offset)
        return;
    if (is_register(base, machine->link_register))
        add(builder, draft, form, variant, OP_RETURN, NULL);
    else if (may_be(draft, base, machine->link_register))
        add(builder, draft, form, with_register(variant, base->id, machine->link_register),
            OP_RETURN, NULL);
}

static void derive_jump(GrammarBuilder *builder, const Draft *draft, FormId form, Variant variant,
                        Rtx *target) {
    derive_return(builder, draft, form, variant, target);
    target = plain_target(draft, target, 0, &variant);
    const OperandDecl *decl = target->op == OP_OPERAND ? draft->operands[target->id].decl : NULL;
    if (decl && decl->kind == TYPE_IMMEDIATE) {
        if (!builder->jump && draft->is_real && draft->operand_count == 1 && !*draft->condition)
            builder->jump = draft;
        add(builder, draft, form, variant, OP_JUMP, target);
        add(builder, draft, form, variant, OP_TAIL_CALL, target);
        return;
    }
    add(builder, draft, form, variant, OP_INDIRECT_JUMP, target);
    if (decl && decl->kind == TYPE_REGISTER)
        add_tail_call_through(builder, draft, variant, target);
}

static void derive_link(GrammarBuilder *builder, const Draft *draft, FormId form, Variant variant,
                        const Transfer *transfer) {
    HardReg link_register = builder->gen->machine.link_register;
    Rtx *link = transfer->link;
    Variant call = variant;
    Rtx *callee = plain_target(draft, transfer->target, 0, &call);
    if (transfer->movement ? is_stack_slot(builder, link, transfer->movement)
                           : is_register(link, link_register))
        add(builder, draft, form, call, OP_CALL, callee);
    if (transfer->movement || link->op != OP_OPERAND)
        return;
    if (may_be(draft, link, link_register))
        add(builder, draft, form, with_register(call, link->id, link_register), OP_CALL, callee);
    HardReg zero = draft_zero_register(builder, &draft->operands[link->id]);
    if (zero != NO_REG && builder->gen->registers.items[zero].is_wired)
        derive_jump(builder, draft, form, with_register(variant, link->id, zero), transfer->target);
}

static void derive_branch(GrammarBuilder *builder, Draft *draft, FormId form, Rtx *choice) {
    Rtx *condition = choice->kids[0];
    Rtx *label = choice->kids[1];
    if (choice->kids[2]->op != OP_PC)
        return;
    Rtx *branch = rtx_binary(builder->arena, OP_BRANCH, MODE_VOID, condition, label);
    VEC_PUSH(builder->arena, &builder->branches, (BranchForm){draft, form, condition});
    variants_add(builder, (RuleHead){draft, form, NT_STATEMENT, NO_OPERAND},
                 (Variant){.tree = branch});
}

static void derive_push_or_pop(GrammarBuilder *builder, const Draft *draft, FormId form,
                               const Transfer *transfer) {
    Rtx *to = transfer->other->kids[0];
    Rtx *from = transfer->other->kids[1];
    int64_t size = builder->gen->machine.layout.mode_size[to->mode];
    if (transfer->movement == -size && is_stack_slot(builder, to, -size))
        add(builder, draft, form, (Variant){0}, OP_PUSH, from);
    else if (transfer->movement == size && is_stack_slot(builder, from, 0))
        add(builder, draft, form, (Variant){0}, OP_POP, to);
}

/* define_insn may say (tail_call address) outright. */
static bool derive_stated_tail_call(GrammarBuilder *builder, const Draft *draft) {
    const Rtx *meaning = draft->meaning;
    if (meaning->count == 0 || meaning->kids[0]->op != OP_TAIL_CALL)
        return false;
    Rtx *address = meaning->kids[0]->kids[0];
    if (address->op != OP_OPERAND || draft->operands[address->id].decl->kind != TYPE_REGISTER)
        return false;
    add_tail_call_through(builder, draft, (Variant){0}, address);
    return true;
}

/* With a zero register as its base, a jump through a register and an offset is a direct one. */
static void derive_absolute(GrammarBuilder *builder, const Draft *draft, FormId form,
                            Transfer transfer) {
    const Rtx *sum = transfer.target;
    if (sum->op != OP_PLUS || sum->kids[0]->op != OP_OPERAND || sum->kids[1]->op != OP_OPERAND)
        return;
    const OperandDecl *offset = draft->operands[sum->kids[1]->id].decl;
    HardReg zero = draft_zero_register(builder, &draft->operands[sum->kids[0]->id]);
    if (zero == NO_REG || offset->kind != TYPE_IMMEDIATE || !offset->immediate.symbols)
        return;
    Variant variant = with_register((Variant){0}, sum->kids[0]->id, zero);
    transfer.target = sum->kids[1];
    if (transfer.link)
        derive_link(builder, draft, form, variant, &transfer);
    else if (!transfer.movement)
        derive_jump(builder, draft, form, variant, transfer.target);
}

bool control_derive(GrammarBuilder *builder, Draft *draft) {
    if (derive_stated_tail_call(builder, draft))
        return true;
    Transfer transfer = classify(builder, draft->meaning);
    if (!transfer.target && !transfer.movement)
        return false;
    if (transfer.is_odd || (transfer.target != NULL) == (transfer.other != NULL))
        return true;

    if (transfer.target)
        operand_admit_code(builder, draft, transfer.target);
    FormId form = store_form(builder, draft);
    Variant variant = {0};
    if (!transfer.target) {
        derive_push_or_pop(builder, draft, form, &transfer);
        return true;
    }
    derive_absolute(builder, draft, form, transfer);
    if (transfer.movement > 0 && transfer.target->op == OP_BSWAP)
        builder->gen->machine.frame.swaps_return_address = true;
    if (transfer.link)
        derive_link(builder, draft, form, variant, &transfer);
    else if (transfer.movement > 0 && is_stack_slot(builder, unswapped(transfer.target), 0))
        add(builder, draft, form, variant, OP_RETURN, NULL);
    else if (!transfer.movement && transfer.target->op == OP_IF_THEN_ELSE)
        derive_branch(builder, draft, form, transfer.target);
    else if (!transfer.movement)
        derive_jump(builder, draft, form, variant, transfer.target);
    return true;
}

/* Each instruction has its own copy of an operand that has absorbed an offset. */
static bool is_same_decl(const OperandDecl *a, const OperandDecl *b) {
    return a == b || (a && b && a->kind == TYPE_IMMEDIATE && a->name && a->name == b->name &&
                      a->immediate.low == b->immediate.low);
}

static bool have_same_operands(const Draft *a, const Draft *b) {
    if (a->operand_count != b->operand_count)
        return false;
    for (unsigned i = 0; i < a->operand_count; i++) {
        const DraftOperand *x = &a->operands[i];
        const DraftOperand *y = &b->operands[i];
        if (!is_same_decl(x->decl, y->decl) || x->mode != y->mode || x->role != y->role)
            return false;
    }
    return true;
}

static bool are_opposite(const GrammarBuilder *builder, const BranchForm *a, const BranchForm *b) {
    const Rtx *x = a->condition;
    const Rtx *y = b->condition;
    if (x->op == OP_OPERAND && y->op == OP_OPERAND)
        return flags_are_opposite(builder, a->draft->operands[x->id].flag_test,
                                  b->draft->operands[y->id].flag_test);
    return op_is(x->op, OPF_COMPARES) && y->op == op_reversed(x->op, x->kids[0]->mode) &&
           rtx_equal(x->kids[0], y->kids[0]) && rtx_equal(x->kids[1], y->kids[1]);
}

bool control_are_alike(const BranchForm *a, const BranchForm *b) {
    const Rtx *x = a->condition;
    return have_same_operands(a->draft, b->draft) && rtx_equal(x, b->condition) &&
           (x->op != OP_OPERAND ||
            a->draft->operands[x->id].flag_test == b->draft->operands[x->id].flag_test);
}

void control_link_inverses(GrammarBuilder *builder) {
    VEC_FOR_EACH (branch, &builder->branches)
        VEC_FOR_EACH (other, &builder->branches)
            if (!builder->gen->forms.items[branch->form].inverse && !other->draft->test &&
                strcmp(branch->draft->condition, other->draft->condition) == 0 &&
                have_same_operands(branch->draft, other->draft) &&
                are_opposite(builder, branch, other))
                builder->gen->forms.items[branch->form].inverse = other->form;
}
