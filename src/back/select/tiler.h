/* tiler.h: the inside of the tiler: labelling trees with their covers, and reducing them. */
#ifndef BACK_SELECT_TILER_H
#define BACK_SELECT_TILER_H

#include "back/select/tile.h"
#include "base/map.h"

enum {
    RULE_GIVEN = UINT32_MAX,    /* a leaf that is in a register already */
    RULE_FREE = UINT32_MAX - 1, /* a conversion that leaves its operand's register as it is */
};

/* The best way found to make a node a nonterminal. A node's covers end in NO_NONTERMINAL. */
typedef struct Cover {
    int32_t cost;
    uint32_t rule;
    Nonterminal nonterminal;
} Cover;

/* Is told of each instruction that a rule makes. */
typedef struct TileObserver {
    void (*see)(struct TileObserver *observer, Rtx *x, const Rule *rule, const MFunc *mf,
                const MInst *inst);
} TileObserver;

struct Tiler {
    Context *context;
    const Target *target;
    bool uses_munch, for_size;
    bool takes_single_nodes; /* and no larger tile, to show what those gain */
    bool takes_any_order;    /* of operands, for trees that were never folded */
    HardReg *zero_of_class;
    Map shape_of_key;
    VEC(Cover *) covers_of_shape; /* from shape 1 on */
    RegSet call_clobbers;
    Arena scratch;          /* for what only the selection of one function needs */
    TileObserver *observer; /* or null */
};

/* The subtrees that a rule's operands stand for. */
typedef struct {
    Rtx *subjects[MAX_FORM_OPERANDS];
    unsigned bound;     /* a bit for each operand that has one */
    bool looked_closer; /* than the tree's shape: at which value a node is, or with C */
} Bindings;

static inline const Cover *cover_of(const Rtx *x, unsigned nonterminal) {
    for (const Cover *cover = x->covers; cover->nonterminal != NO_NONTERMINAL; cover++)
        if (cover->nonterminal == nonterminal)
            return cover;
    return NULL;
}

static inline const FormOperand *form_operands(const Target *target, FormId form) {
    return target->form_operands + target->forms[form].first_operand;
}

/* label.c */
/* Its kids must be labelled. */
void label_node(Tiler *tiler, Arena *arena, Rtx *x);
void label_tree(Tiler *tiler, Arena *arena, Rtx *x);
/* The rule's cost on a labelled tree, or -1 if it doesn't match. */
int label_match(const Tiler *tiler, const Rule *rule, Rtx *x, Bindings *bindings);
/* The cheapest cover into a bank, the mode's usual bank on a tie; or null. */
const Cover *label_best_value(const Tiler *tiler, const Rtx *x);
/* Whether the register that holds `x` in `bank` has zeros above its mode. */
bool label_is_zeroed(const Tiler *tiler, const Rtx *x, unsigned bank);
/* The constant register that can stand for `x` as this operand, or NO_REG. */
HardReg label_zero_register(const Tiler *tiler, const FormOperand *operand, const Rtx *x);

/* shapes.c: trees of one shape have the same covers. 0 if this one's can't be told so. */
uint64_t shape_key(const Rtx *x);

/* reduce.c */
typedef struct Reducer {
    Tiler *tiler;
    MFunc *mf;
    MInstVec *out;
    SourceLoc loc;
    /* Before allocation: gives the register of a node that has an origin. */
    VReg (*register_of)(struct Reducer *reducer, Rtx *x, unsigned bank);
    /* Before allocation: makes sure that all of a register is kept, whatever its mode was. */
    void (*keep_whole)(struct Reducer *reducer, VReg vreg, Mode mode);
    /* Before allocation: gives the register of the function's global base. */
    VReg (*global_base)(struct Reducer *reducer);
    HardReg scratch; /* after allocation */
    bool failed;     /* likewise: a register didn't suit, or there was none to spare */
} Reducer;

/* Before allocation: the register in which `x` ends up. */
VReg reduce_value(Reducer *reducer, Rtx *x, unsigned bank);
/* After allocation, or with NO_REG before it. The instruction is appended, and given back. */
MInst *reduce_rule(Reducer *reducer, Rtx *x, const Rule *rule, HardReg destination);
/* Makes operand `index` of `inst` the cover of `x` as a choice, and adds its operands. */
void reduce_choice_operand(Reducer *reducer, MInst *inst, uint32_t index, Rtx *x,
                           Nonterminal nonterminal);
/* The mode in which a value is copied and spilled. */
Mode reduce_storage_mode(const Target *target, unsigned bank, Mode mode);

#endif
