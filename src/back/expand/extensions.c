/* extensions.c: moves extensions into loads, and drops those that change nothing.
 *
 * A narrow load becomes truncate(extend(load)), with the extension that most of its users want, so
 * that theirs are seen to be redundant. The extension directly follows the load and is its only
 * user, so the selector covers the two together. Each list is walked once. */
#include "back/expand/recipes.h"
#include "ir/bits.h"

enum { MOST_PHI_OPERANDS = 16, MOST_PHIS = 12 };

/* Phis that pass values to each other. */
typedef struct {
    Value phis[MOST_PHIS];
    uint32_t count;
} PhiWeb;

/* What the users of one load want, by kind of extension. */
typedef struct {
    uint16_t votes;
    uint16_t modes; /* a bit for each */
} Wish;

typedef struct {
    Wish by_sign, by_zeros;
} Wishes;

static void go_after(Expander *e, Value value) {
    e->b = build_after(e->fn, value);
    e->b.fold = FOLD_CONSTANTS;
}

static Value convert(Expander *e, Op op, Mode mode, Value x) {
    return mode_of(e, x) == mode ? x : build_raw(&e->b, op, mode, &x, 1);
}

static uint32_t extension_key(Op extension, unsigned width) {
    return width << 8 | extension;
}

static bool fits(const Expander *e, Op extension, Value x, unsigned width) {
    if (map_get(&e->widened_phis, x) == extension_key(extension, width))
        return true;
    return extension == OP_SIGN_EXTEND ? bits_fit_signed(e->fn, x, width)
                                       : bits_fit_unsigned(e->fn, x, width);
}

static bool extends_freely(Expander *e, Op extension, Mode wide, Value x) {
    switch (ir_op(e->fn, x)) {
    case OP_CONST: return true;
    case OP_MEM: return covers_extending_load(e, extension, wide, mode_of(e, x));
    case OP_TRUNCATE:
        return mode_of(e, ir_arg(e->fn, x, 0)) == wide &&
               fits(e, extension, ir_arg(e->fn, x, 0), width_of(e, x));
    default: return false;
    }
}

static Value extend_at_definition(Expander *e, Op extension, Mode wide, Value x) {
    if (!is_constant(e, x))
        go_after(e, x);
    Value extended = build_unary(&e->b, extension, wide, x);
    if (ir_op(e->fn, extended) == extension)
        VEC_PUSH(e->scratch, &e->extensions, extended);
    return extended;
}

static uint32_t place_in(const PhiWeb *web, Value value) {
    uint32_t place = 0;
    while (place < web->count && web->phis[place] != value)
        place++;
    return place;
}

/* Adds the phis that feed those of the web. False if anything else costs something to extend. */
static bool complete_web(Expander *e, PhiWeb *web, Op extension, Mode wide) {
    for (uint32_t i = 0; i < web->count; i++) {
        uint32_t count = ir_inst(e->fn, web->phis[i])->arg_count;
        if (count > MOST_PHI_OPERANDS)
            return false;
        for (uint32_t k = 0; k < count; k++) {
            Value operand = ir_arg(e->fn, web->phis[i], k);
            if (place_in(web, operand) < web->count || extends_freely(e, extension, wide, operand))
                continue;
            if (ir_op(e->fn, operand) != OP_PHI || web->count == MOST_PHIS)
                return false;
            web->phis[web->count++] = operand;
        }
    }
    return true;
}

/* Gives the extension to the phi's operands, where it costs nothing in any of them. */
static void extend_through_phi(Expander *e, Value extension) {
    Func *fn = e->fn;
    Op op = ir_op(fn, extension);
    Value first = ir_arg(fn, extension, 0);
    Mode wide = mode_of(e, extension), narrow = mode_of(e, first);
    PhiWeb web = {{first}, 1};
    if (ir_op(fn, first) != OP_PHI || is_extended_mode(e, narrow) ||
        !complete_web(e, &web, op, wide))
        return;
    Value wide_phis[MOST_PHIS] = {0};
    for (uint32_t i = 0; i < web.count; i++) {
        wide_phis[i] = build_phi(fn, ir_inst(fn, web.phis[i])->block, wide);
        map_put(e->scratch, &e->widened_phis, wide_phis[i], extension_key(op, mode_bits(narrow)));
    }
    for (uint32_t i = 0; i < web.count; i++) {
        for (uint32_t k = 0; k < ir_inst(fn, web.phis[i])->arg_count; k++) {
            Value operand = ir_arg(fn, web.phis[i], k);
            uint32_t place = place_in(&web, operand);
            ir_push_arg(fn, wide_phis[i],
                        place < web.count ? wide_phis[place]
                                          : extend_at_definition(e, op, wide, operand));
        }
    }
    ir_replace(fn, extension, wide_phis[0]);
    for (uint32_t i = 0; i < web.count; i++) {
        go_after(e, web.phis[i]);
        ir_replace(fn, web.phis[i], convert(e, OP_TRUNCATE, narrow, wide_phis[i]));
    }
    e->has_changed = true;
}

/* By load, and found through `places`. */
static Wishes *collect_wishes(Expander *e, Map *places) {
    Wishes *wishes = ARENA_ARRAY(e->scratch, Wishes, e->extensions.count + 1);
    VEC_FOR_EACH (extension, &e->extensions) {
        if (!is_present(e, *extension) || ir_op(e->fn, ir_arg(e->fn, *extension, 0)) != OP_MEM)
            continue;
        Value load = ir_arg(e->fn, *extension, 0);
        if (!map_get(places, load))
            map_put(e->scratch, places, load, places->count + 1);
        Wishes *of_load = &wishes[map_get(places, load)];
        Wish *wish =
            ir_op(e->fn, *extension) == OP_SIGN_EXTEND ? &of_load->by_sign : &of_load->by_zeros;
        wish->votes += wish->votes < UINT16_MAX;
        wish->modes |= 1u << mode_of(e, *extension);
    }
    return wishes;
}

/* The widest mode wanted serves the others by truncation. But truncating to a bank's extended mode
 * costs an instruction, and widening from it costs none. */
static Mode loading_mode(Expander *e, Op extension, Wish wish, Mode from) {
    Mode best = MODE_VOID;
    for (Mode mode = from + 1; mode <= e->word && !is_extended_mode(e, best); mode++) {
        bool is_wanted = wish.modes >> mode & 1;
        if ((is_wanted || (mode == e->word && !best)) &&
            covers_extending_load(e, extension, mode, from))
            best = mode;
    }
    return best;
}

static bool extend_load(Expander *e, Value load, Op extension, Wish wish) {
    Mode mode = mode_of(e, load), wide = loading_mode(e, extension, wish, mode);
    if (wide == MODE_VOID)
        return false;
    go_after(e, load);
    Value copy = ir_clone(e->fn, e->fn, load);
    ir_insert(e->fn, e->b.block, e->b.before, copy);
    ir_replace(e->fn, load, convert(e, OP_TRUNCATE, mode, convert(e, extension, wide, copy)));
    return e->has_changed = true;
}

static void serve_wishes(Expander *e, Value load, Wishes wishes) {
    bool has_plain_load = covers(e, OP_MEM, mode_of(e, load));
    if (has_plain_load && is_extended_mode(e, mode_of(e, load)) && wishes.by_sign.votes)
        return; /* the load already does that */
    bool prefers_sign = wishes.by_sign.votes > wishes.by_zeros.votes;
    for (int attempt = 0; attempt < 2; attempt++, prefers_sign = !prefers_sign) {
        Wish wish = prefers_sign ? wishes.by_sign : wishes.by_zeros;
        if ((wish.votes || !has_plain_load) &&
            extend_load(e, load, prefers_sign ? OP_SIGN_EXTEND : OP_ZERO_EXTEND, wish))
            return;
    }
}

static void extend_loads(Expander *e) {
    Map places = {0};
    const Wishes *wishes = collect_wishes(e, &places);
    VEC_FOR_EACH (load, &e->narrow_loads)
        if (is_present(e, *load))
            serve_wishes(e, *load, wishes[map_get(&places, *load)]);
}

/* Where the top bit is known to be clear, the two extensions are one. */
static Op best_extension(Expander *e, Op extension, Mode to, Value x) {
    Op cheaper = cheaper_extension(e, to, mode_of(e, x));
    bool either_will_do = cheaper != extension && bits_fit_unsigned(e->fn, x, width_of(e, x) - 1);
    return either_will_do ? cheaper : extension;
}

/* Gives what is left of the extension, or 0. */
static Value simplify_extension(Expander *e, Value extension) {
    Func *fn = e->fn;
    Op op = ir_op(fn, extension);
    Mode to = mode_of(e, extension);
    Value x = ir_arg(fn, extension, 0);
    if (ir_op(fn, x) == OP_TRUNCATE && fits(e, op, ir_arg(fn, x, 0), width_of(e, x)))
        x = ir_arg(fn, x, 0);
    if (mode_of(e, x) < to) {
        set_operand(e, extension, 0, x);
        ir_inst(fn, extension)->op = best_extension(e, op, to, x);
        return extension;
    }
    go_after(e, extension);
    ir_replace(fn, extension, convert(e, OP_TRUNCATE, to, x));
    e->has_changed = true;
    return 0;
}

IndexVec place_extensions(Expander *e) {
    IndexVec remaining = {0};
    for (uint32_t i = 0, count = e->extensions.count; i < count && e->options->level > 0; i++)
        if (is_present(e, e->extensions.items[i]))
            extend_through_phi(e, e->extensions.items[i]);
    extend_loads(e);
    VEC_FOR_EACH (extension, &e->extensions)
        if (is_present(e, *extension) && simplify_extension(e, *extension))
            VEC_PUSH(e->scratch, &remaining, *extension);
    e->has_placed_extensions = true;
    return remaining;
}
