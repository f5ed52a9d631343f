/* initializers.c: braced lists, with designators and elided braces.
 *
 * A stack of levels tracks the current object. Each value becomes an item: an offset, a type and an
 * expression. The items of a static object go straight into its image, and their trees are dropped.
 */
#include "front/parse/parser.h"

/* An aggregate, and which of its parts comes next. */
typedef struct {
    Type *type;
    uint64_t offset;
    uint64_t index;
    uint64_t repeats; /* how many elements after this one a range designator also names */
} Level;

typedef struct {
    Front *f;
    Arena *arena;
    Image *image;       /* where items go, or else */
    Initializer *items; /* here */
    bool drops_trees;
    uint64_t extent; /* the end of the furthest item */
    uint64_t length; /* of the outermost array, so far */
    VEC(Level) levels;
    Map active_members; /* of each union that a designator has named: 1 + the index */
} Filler;

enum { MAX_INITIALIZED_SIZE = 1 << 30, MAX_REPEATS = 1 << 24 };

static void emit(Filler *filler, InitItem item) {
    Front *f = filler->f;
    if (!item.value && item.offset >= filler->extent)
        return;
    if (!filler->image) {
        filler->items->overlaps |= item.offset < filler->extent && !item.bit_field;
        VEC_PUSH(f->at.trees, &filler->items->items, item);
    } else if (item.offset >= MAX_INITIALIZED_SIZE) {
        FAIL(f, f->previous_loc, "this initializes more than the limit of %d units",
             MAX_INITIALIZED_SIZE);
    } else {
        image_write(f, filler->image, &item);
    }
    uint64_t end = item.offset + init_item_size(f, &item);
    if (end > filler->extent)
        filler->extent = end;
}

static bool is_braced_type(const Type *type) {
    return type_is_aggregate(type) && type->kind != TYPE_COMPLEX;
}

static void skip_padding(Level *level) {
    const Tag *tag = level->type->tag;
    while (tag && level->index < tag->member_count && tag->members[level->index].is_bit_field &&
           !tag->members[level->index].name)
        level->index++;
}

static bool is_full(const Level *level) {
    const Type *type = level->type;
    return type->tag ? level->index >= type->tag->member_count
                     : type->is_complete && level->index >= type->length;
}

static void step(Level *level) {
    level->index =
        level->type->kind == TYPE_UNION ? level->type->tag->member_count : level->index + 1;
    skip_padding(level);
}

static InitItem current_part(Filler *filler) {
    const Level *level = &VEC_LAST(&filler->levels);
    Type *type = level->type;
    if (!type->tag)
        return (InitItem){.offset = level->offset + level->index * type->base->size,
                          .type = type->base};
    const Member *member = &type->tag->members[level->index];
    if (!member->type->is_complete && !filler->image)
        FAIL(filler->f, filler->f->token.loc,
             "only a static object can initialize a flexible array member");
    return (InitItem){level->offset + member->offset, member->type,
                      member->is_bit_field ? member : NULL, NULL};
}

static void descend(Filler *filler, InitItem part) {
    Level level = {.type = part.type, .offset = part.offset};
    skip_padding(&level);
    VEC_PUSH(filler->arena, &filler->levels, level);
}

/* Moves to the next part that has room. False if the braces that `base` stands for are full. */
static bool find_room(Filler *filler, uint32_t base) {
    while (is_full(&VEC_LAST(&filler->levels))) {
        if (filler->levels.count == base + 1)
            return false;
        filler->levels.count--;
        step(&VEC_LAST(&filler->levels));
    }
    return true;
}

/* Naming another member of a union discards what the last one was given. */
static void select_member(Filler *filler, Level *level, uint64_t index) {
    uint64_t key = level->offset << 20 ^ level->type->tag->id;
    level->index = index;
    if (level->type->kind != TYPE_UNION)
        return;
    uint32_t active = map_get(&filler->active_members, key);
    if ((active ? active - 1 : 0) != index)
        emit(filler, (InitItem){.offset = level->offset, .type = level->type});
    map_put(filler->arena, &filler->active_members, key, index + 1);
}

static void designate_member(Filler *filler, Name name, SourceLoc loc) {
    Front *f = filler->f;
    for (;;) {
        Level *level = &VEC_LAST(&filler->levels);
        const Tag *tag = type_is_record(level->type) ? level->type->tag : NULL;
        const Member *member = tag ? record_find(&f->types, tag, name) : NULL;
        if (!member)
            FAIL(f, loc, "'%s' has no member named '%s'", described(f, level->type),
                 spelled(f, name));
        select_member(filler, level, member - tag->members);
        if (member->name)
            return;
        descend(filler, current_part(filler));
    }
}

static void designate_elements(Filler *filler, SourceLoc loc) {
    Front *f = filler->f;
    Level *level = &VEC_LAST(&filler->levels);
    const Type *type = level->type;
    if (type->kind != TYPE_ARRAY)
        FAIL(f, loc, "an index cannot designate a part of '%s'", described(f, type));
    __int128 first = expr_integer(parse_integer_constant(f, "array designator")), last = first;
    if (accept(f, TOKEN_ELLIPSIS))
        last = expr_integer(parse_integer_constant(f, "array designator"));
    expect(f, TOKEN_RBRACKET);
    uint64_t limit = type_size_limit(&f->types) / (type->base->size ? type->base->size : 1);
    if (first < 0 || last < first || last >= (type->is_complete ? type->length : limit))
        FAIL(f, loc, "array designator is outside the array");
    level->index = first;
    level->repeats = last - first;
}

static bool at_old_designator(Front *f) {
    return at(f, TOKEN_NAME) && parser_peek(f).kind == TOKEN_COLON;
}

static void parse_designation(Filler *filler, uint32_t base) {
    Front *f = filler->f;
    filler->levels.count = base + 1;
    if (at_old_designator(f)) {
        designate_member(filler, f->token.text, f->token.loc);
        parser_advance(f);
        parser_advance(f);
        return;
    }
    for (bool is_first = true; at(f, TOKEN_DOT) || at(f, TOKEN_LBRACKET); is_first = false) {
        SourceLoc loc = f->token.loc;
        if (!is_first)
            descend(filler, current_part(filler));
        if (accept(f, TOKEN_DOT))
            designate_member(filler, parser_expect_name(f), loc);
        else if (accept(f, TOKEN_LBRACKET))
            designate_elements(filler, loc);
    }
    accept(f, TOKEN_ASSIGN);
}

static bool is_string_for(const Type *type, const Expr *value) {
    return type->kind == TYPE_ARRAY && value->kind == EXPR_STRING && type_is_integer(type->base) &&
           type->base->mode == value->type->base->mode;
}

static bool is_array_literal_for(const Type *type, const Expr *value) {
    return type->kind == TYPE_ARRAY && value->kind == EXPR_ENTITY && !value->entity->name &&
           type_compatible_unqualified(type, value->type);
}

static void store(Filler *filler, InitItem part, Expr *value) {
    Front *f = filler->f;
    if (is_array_literal_for(part.type, value) && filler->image && !filler->levels.count) {
        part.type = value->type;
        filler->length = value->type->length;
    } else if (!is_string_for(part.type, value)) {
        value = check_assignable(f, value, part.type, "initialization");
    } else if (!part.type->is_complete) {
        part.type = value->type;
        if (!filler->levels.count)
            filler->length = value->type->length;
    } else if (value->type->length - 1 > part.type->length) {
        WARN(f, value->loc, "excess-initializers", "string is too long for '%s'",
             described(f, part.type));
    }
    part.value = value;
    emit(filler, part);
}

static bool takes_whole(const Type *type, const Expr *value) {
    if (!is_braced_type(type) || is_string_for(type, value))
        return true;
    return type->kind != TYPE_ARRAY &&
           (type->main == value->type->main ||
            (type->kind == TYPE_VECTOR && value->type->kind == TYPE_VECTOR));
}

static void warn_of_excess(Front *f, SourceLoc loc) {
    WARN(f, loc, "excess-initializers", "excess element in initializer");
}

static void skip_excess(Front *f) {
    warn_of_excess(f, f->token.loc);
    if (at(f, TOKEN_LBRACE))
        parser_skip_brackets(f);
    else
        parse_assignment(f);
}

static void close_braces(Front *f) {
    while (accept(f, TOKEN_COMMA) && !at(f, TOKEN_RBRACE))
        skip_excess(f);
    expect(f, TOKEN_RBRACE);
}

Expr *parse_scalar_initializer(Front *f, Type *type) {
    SourceLoc loc = f->token.loc;
    if (!accept(f, TOKEN_LBRACE))
        return check_assignable(f, parse_assignment(f), type, "initialization");
    nest(f);
    Expr *value = at(f, TOKEN_RBRACE) ? expr_convert(f, expr_int(f, 0, loc), type->main)
                                      : parse_scalar_initializer(f, type);
    unnest(f);
    close_braces(f);
    return value;
}

static void parse_braced(Filler *filler, InitItem part);

/* A value without braces goes to the first scalar that it cannot fill whole. */
static void store_elided(Filler *filler, uint32_t base, Expr *value) {
    InitItem part = current_part(filler);
    while (!takes_whole(part.type, value)) {
        descend(filler, part);
        if (is_full(&VEC_LAST(&filler->levels))) {
            warn_of_excess(filler->f, value->loc);
            filler->levels.count--;
            return;
        }
        find_room(filler, base);
        part = current_part(filler);
    }
    store(filler, part, value);
}

static void parse_value(Filler *filler, uint32_t base) {
    if (at(filler->f, TOKEN_LBRACE))
        parse_braced(filler, current_part(filler));
    else
        store_elided(filler, base, parse_assignment(filler->f));
}

/* Emits the items once for each element that the ranges from level `first` down name. */
static void repeat(Filler *filler, const Initializer *pattern, uint32_t first, uint64_t shift) {
    if (first == filler->levels.count) {
        VEC_FOR_EACH (item, &pattern->items) {
            InitItem moved = *item;
            moved.offset += shift;
            emit(filler, moved);
        }
        return;
    }
    const Level *level = &filler->levels.items[first];
    repeat(filler, pattern, first + 1, shift);
    for (uint64_t i = 1; i <= level->repeats; i++)
        repeat(filler, pattern, first + 1, shift + i * level->type->base->size);
}

static void check_repeats(const Filler *filler, uint32_t base) {
    Front *f = filler->f;
    unsigned __int128 count = 1;
    for (uint32_t i = base; i < filler->levels.count; i++)
        if ((count *= filler->levels.items[i].repeats + 1) > MAX_REPEATS)
            FAIL(f, f->previous_loc, "a range names more than the limit of %d elements",
                 MAX_REPEATS);
}

/* The value for a range is parsed, and evaluated, once. */
static void parse_repeated_value(Filler *filler, uint32_t base) {
    Front *f = filler->f;
    check_repeats(filler, base);
    Initializer pattern = {0};
    Filler recorder = *filler;
    recorder.image = NULL;
    recorder.items = &pattern;
    recorder.drops_trees = false;
    recorder.extent = UINT64_MAX;
    parse_value(&recorder, base);
    filler->levels = recorder.levels;
    filler->active_members = recorder.active_members;
    VEC_FOR_EACH (item, &pattern.items) {
        Expr *setup = NULL;
        if (filler->image || !item->value || !item->value->has_effects)
            continue;
        Expr *saved = expr_save(f, item->value, &setup);
        item->value = expr_then(f, setup, saved);
        emit(filler, *item);
        item->value = saved;
    }
    repeat(filler, &pattern, base, 0);
    uint64_t shift = 0;
    for (Level *level = filler->levels.items + base; level <= &VEC_LAST(&filler->levels); level++) {
        level->offset += shift;
        shift += level->repeats ? level->repeats * level->type->base->size : 0;
        level->index += level->repeats;
        level->repeats = 0;
    }
}

static bool has_range(const Filler *filler, uint32_t base) {
    for (uint32_t i = base; i < filler->levels.count; i++)
        if (filler->levels.items[i].repeats)
            return true;
    return false;
}

static void parse_element(Filler *filler, uint32_t base) {
    Front *f = filler->f;
    bool is_designated = at(f, TOKEN_DOT) || at(f, TOKEN_LBRACKET) || at_old_designator(f);
    if (is_designated) {
        parse_designation(filler, base);
    } else if (!find_room(filler, base)) {
        skip_excess(f);
        return;
    }
    if (is_designated && has_range(filler, base))
        parse_repeated_value(filler, base);
    else
        parse_value(filler, base);
    if (filler->levels.items[0].index >= filler->length)
        filler->length = filler->levels.items[0].index + 1;
    step(&VEC_LAST(&filler->levels));
    if (filler->drops_trees)
        arena_reset(&f->element_arena);
}

/* An array of characters may have its string in braces. True if that was all. */
static bool parse_leading_string(Filler *filler, InitItem part) {
    Front *f = filler->f;
    Expr *value = parse_assignment(f);
    if (is_string_for(part.type, value)) {
        store(filler, part, value);
        return true;
    }
    descend(filler, part);
    store_elided(filler, filler->levels.count - 1, value);
    step(&VEC_LAST(&filler->levels));
    filler->length += !filler->length;
    return false;
}

static void parse_braced(Filler *filler, InitItem part) {
    Front *f = filler->f;
    if (!is_braced_type(part.type)) {
        store(filler, part, parse_scalar_initializer(f, part.type));
        return;
    }
    nest(f);
    expect(f, TOKEN_LBRACE);
    emit(filler, part);
    uint32_t base = filler->levels.count;
    bool goes_on = true;
    if (at(f, TOKEN_STRING) && part.type->kind == TYPE_ARRAY && type_is_integer(part.type->base))
        goes_on = !parse_leading_string(filler, part) && accept(f, TOKEN_COMMA);
    else
        descend(filler, part);
    for (; goes_on && !at(f, TOKEN_RBRACE); goes_on = accept(f, TOKEN_COMMA))
        parse_element(filler, base);
    close_braces(f);
    filler->levels.count = base;
    unnest(f);
}

static void fill(Filler *filler, Type **type) {
    Front *f = filler->f;
    InitItem whole = {.type = *type};
    if (at(f, TOKEN_LBRACE))
        parse_braced(filler, whole);
    else
        store(filler, whole, parse_assignment(f));
    if (!whole.type->is_complete)
        *type = type_array(&f->types, whole.type->base, filler->length);
}

Initializer *parse_initializer(Front *f, Type **type) {
    Filler filler = {.f = f, .arena = f->at.trees, .items = ARENA_NEW(f->at.trees, Initializer)};
    fill(&filler, type);
    return filler.items;
}

static void define_from_image(Front *f, Entity *entity, Image *image) {
    entity->is_defined = true;
    Symbol *symbol = module_symbol(f->module, entity_symbol(f, entity));
    entity_update_symbol(f, entity);
    symbol->data = image_finish(image);
    if (image->extent > symbol->size)
        symbol->size = image->extent;
}

void parse_static_initializer(Front *f, Entity *entity) {
    Position outer = f->at;
    Image image = {0};
    Filler filler = {.f = f, .arena = f->at.trees, .image = &image};
    filler.drops_trees = !outer.in_static_initializer;
    f->at.in_static_initializer = true;
    f->at.trees = &f->element_arena;
    fill(&filler, &entity->type);
    f->at = outer;
    if (filler.drops_trees)
        arena_reset(&f->element_arena);
    define_from_image(f, entity, &image);
}

void define_static_value(Front *f, Entity *entity, Expr *value) {
    Image image = {0};
    image_write(f, &image, &(InitItem){.type = entity->type, .value = value});
    define_from_image(f, entity, &image);
}
