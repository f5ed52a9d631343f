/* tagged.c: struct, union and enum specifiers. */
#include "front/parse/parser.h"

typedef VEC(Member) MemberVec;

static bool is_of_kind(const Type *type, TypeKind kind) {
    return kind == TYPE_UNSIGNED ? type_is_integer(type) : type->kind == kind;
}

/* Reads what names the type, up to its body. An enum's kind is TYPE_UNSIGNED. */
static Type *parse_tag(Front *f, TypeKind kind, Attributes *attributes) {
    parser_advance(f);
    parse_attributes(f, attributes);
    if (!at(f, TOKEN_NAME)) {
        if (!at(f, TOKEN_LBRACE) && !at(f, TOKEN_COLON))
            parser_expected(f, "an identifier or '{'");
        return type_tagged(&f->types, kind, NO_NAME);
    }
    SourceLoc loc = f->token.loc;
    Name name = parser_expect_name(f);
    const NameInfo *info = name_info(f, name);
    Type *type = info->tag;
    bool declares = at(f, TOKEN_LBRACE) || at(f, TOKEN_SEMICOLON);
    if (!type || (declares && info->tag_scope != f->at.scope)) {
        type = type_tagged(&f->types, kind, name);
        scope_bind_tag(f, name, type);
    }
    if (!is_of_kind(type, kind))
        FAIL(f, loc, "'%s' was declared as '%s'", spelled(f, name), described(f, type));
    if (at(f, TOKEN_LBRACE) && type->tag->has_body)
        FAIL(f, loc, "redefinition of '%s'", described(f, type));
    return type;
}

static void parse_bit_width(Front *f, Member *member) {
    Expr *width = parse_integer_constant(f, "bit-field width");
    Type *type = member->type;
    if (!type_is_integer(type) || !type->is_complete || type->qualifiers & QUAL_ATOMIC)
        FAIL(f, member->loc, "a bit-field cannot have type '%s'", described(f, type));
    unsigned most = type->kind == TYPE_BOOL ? 1 : type_bits(type);
    if (width->bits > most || (!width->bits && member->name))
        FAIL(f, width->loc, "width of bit-field '%s' must be from 1 to %u",
             spelled(f, member->name), most);
    member->is_bit_field = true;
    member->bit_width = width->bits;
}

static void check_member_type(Front *f, const Member *member) {
    const Type *type = member->type;
    if (!type->is_complete && type->kind != TYPE_ARRAY)
        FAIL(f, member->loc, "member '%s' cannot have %s type '%s'", spelled(f, member->name),
             type->kind == TYPE_FUNCTION ? "function" : "incomplete", described(f, type));
    check_in_data_space(f, type, "a member", member->loc);
    if (type->depth > MAX_NESTING)
        FAIL(f, member->loc, "type is more than %d levels deep", MAX_NESTING);
}

static void parse_member(Front *f, const Specifiers *specifiers, bool is_anonymous,
                         MemberVec *members) {
    Declarator declarator;
    bool is_nameless = is_anonymous || at(f, TOKEN_COLON);
    parse_declarator(f, specifiers, is_nameless ? NAME_FORBIDDEN : NAME_REQUIRED, &declarator);
    Member member = {.name = declarator.name, .loc = declarator.loc, .type = declarator.type};
    if (accept(f, TOKEN_COLON))
        parse_bit_width(f, &member);
    parse_attributes(f, &declarator.attributes);
    member.align = declarator.attributes.align;
    member.is_packed = declarator.attributes.is_packed;
    check_member_type(f, &member);
    VEC_PUSH(f->at.trees, members, member);
}

static void parse_member_declaration(Front *f, void *members) {
    while (accept(f, KW_EXTENSION))
        continue;
    if (accept(f, TOKEN_SEMICOLON))
        return;
    if (at(f, KW_STATIC_ASSERT)) {
        parse_static_assertion(f);
        return;
    }
    SourceLoc loc = f->token.loc;
    Specifiers specifiers;
    parse_specifiers(f, &specifiers);
    const Type *type = specifiers.type;
    if (specifiers.storage || !type)
        FAIL(f, loc, "a member needs a type, and cannot have a storage class");
    bool can_be_anonymous =
        type_is_record(type) &&
        (f->dialect->embeds_named_records || (!type->tag->name && !specifiers.typedef_name));
    bool is_anonymous = at(f, TOKEN_SEMICOLON);
    if (is_anonymous && !can_be_anonymous) {
        WARN(f, loc, "missing-declarations", "declaration does not declare anything");
    } else {
        do
            parse_member(f, &specifiers, is_anonymous, members);
        while (accept(f, TOKEN_COMMA));
    }
    if (!at(f, TOKEN_RBRACE))
        expect(f, TOKEN_SEMICOLON);
}

static void adopt_members(Front *f, Type *record, MemberVec members, bool is_packed) {
    Tag *tag = record->tag;
    tag->member_count = members.count;
    tag->members = ARENA_RAW(f->types.arena, Member, members.count);
    for (uint32_t i = 0; i < members.count; i++) {
        Member *member = &tag->members[i];
        *member = members.items[i];
        member->is_packed |= is_packed;
        if (!member->type->is_complete && (i + 1 < members.count || record->kind == TYPE_UNION))
            diag_error(f->context, member->loc,
                       "a flexible array member must be the last of a struct");
        Name taken = record_index_member(&f->types, tag, i);
        if (taken)
            diag_error(f->context, member->loc, "duplicate member '%s'", spelled(f, taken));
    }
}

static void note_arrays(const Front *f, Tag *tag) {
    for (uint32_t i = 0; i < tag->member_count; i++) {
        SlotContent content =
            type_slot_content(tag->members[i].type, f->dialect->least_guarded_text);
        tag->content = content > tag->content ? content : tag->content;
    }
}

Type *parse_record(Front *f) {
    SourceLoc loc = f->token.loc;
    Attributes attributes = {0};
    Type *record = parse_tag(f, at(f, KW_STRUCT) ? TYPE_STRUCT : TYPE_UNION, &attributes);
    if (!accept(f, TOKEN_LBRACE))
        return record;
    record->tag->has_body = true;
    MemberVec members = {0};
    bool was_in_record = f->at.in_record;
    f->at.in_record = true;
    while (!at(f, TOKEN_RBRACE) && !at(f, TOKEN_END))
        parser_attempt(f, parse_member_declaration, &members);
    f->at.in_record = was_in_record;
    uint32_t pack = f->pack;
    expect(f, TOKEN_RBRACE);
    parse_attributes(f, &attributes);
    adopt_members(f, record, members, attributes.is_packed);
    note_arrays(f, record->tag);
    record->may_alias = attributes.may_alias;
    record->tag->is_transparent = attributes.is_transparent && members.count;
    if (!record_lay_out(&f->types, record, attributes.align, pack))
        FAIL(f, loc, "'%s' is too large", described(f, record));
    lay_out_variable_members(f, record);
    return record;
}

typedef struct {
    EntityVec enumerators;
    __int128 next, least, greatest;
} Enumeration;

static bool fits(const Type *type, __int128 value) {
    if (type->is_unsigned)
        return value >= 0 && (Bits)value <= bits_mask(type->mode);
    return bits_signed(value, type->mode) == value;
}

/* The first type from `kind` up that holds the range, unsigned if it can be; or null. */
static Type *type_for_range(Front *f, TypeKind kind, __int128 least, __int128 greatest) {
    for (kind += least >= 0; kind <= TYPE_UNSIGNED_LONG_LONG; kind += 2)
        if (fits(basic_type(f, kind), least) && fits(basic_type(f, kind), greatest))
            return basic_type(f, kind);
    return NULL;
}

static void parse_enumerator(Front *f, Type *enumeration, Enumeration *state) {
    SourceLoc loc = f->token.loc;
    Name name = parser_expect_name(f);
    Attributes attributes = {0};
    parse_attributes(f, &attributes);
    __int128 value = state->next;
    if (accept(f, TOKEN_ASSIGN))
        value = expr_integer(parse_integer_constant(f, "enumerator value"));
    Type *type = enumeration->is_complete ? enumeration : basic_type(f, TYPE_INT);
    if (!fits(type, value))
        type = enumeration->is_complete ? NULL : type_for_range(f, TYPE_INT, value, value);
    if (!type)
        FAIL(f, loc, "value of enumerator '%s' is out of range", spelled(f, name));
    Entity *entity = declare_unlinked(f, ENTITY_ENUMERATOR, name, type, loc);
    entity->constant = value;
    entity->may_be_unused = attributes.may_be_unused;
    VEC_PUSH(f->at.trees, &state->enumerators, entity);
    state->next = value + 1;
    state->least = value < state->least ? value : state->least;
    state->greatest = value > state->greatest ? value : state->greatest;
}

static void choose_underlying(Front *f, Type *enumeration, const Enumeration *state,
                              const Attributes *attributes, SourceLoc loc) {
    bool is_short = attributes->is_packed || f->dialect->has_short_enums;
    Type *underlying =
        type_for_range(f, is_short ? TYPE_SIGNED_CHAR : TYPE_INT, state->least, state->greatest);
    if (!underlying)
        FAIL(f, loc, "no integer type holds the values of '%s'", described(f, enumeration));
    type_complete_enum(enumeration, attributes_resize(f, attributes, underlying, loc));
    VEC_FOR_EACH (each, &state->enumerators)
        if ((*each)->type != basic_type(f, TYPE_INT))
            (*each)->type = enumeration;
}

static void parse_fixed_underlying(Front *f, Type *enumeration) {
    parser_advance(f);
    SourceLoc loc = f->token.loc;
    Specifiers specifiers;
    parse_specifiers(f, &specifiers);
    if (!specifiers.type || !type_is_integer(specifiers.type) || specifiers.type->tag)
        FAIL(f, loc, "the underlying type of an enum must be an integer type");
    type_complete_enum(enumeration, specifiers.type);
}

Type *parse_enum(Front *f) {
    SourceLoc loc = f->token.loc;
    Attributes attributes = {0};
    Type *enumeration = parse_tag(f, TYPE_UNSIGNED, &attributes);
    if (at(f, TOKEN_COLON) && !enumeration->tag->has_body && starts_type(f, parser_peek(f)))
        parse_fixed_underlying(f, enumeration);
    if (!accept(f, TOKEN_LBRACE))
        return enumeration;
    enumeration->tag->has_body = true;
    Enumeration state = {0};
    do
        parse_enumerator(f, enumeration, &state);
    while (accept(f, TOKEN_COMMA) && !at(f, TOKEN_RBRACE));
    expect(f, TOKEN_RBRACE);
    parse_attributes(f, &attributes);
    enumeration->tag->enumerator_count = state.enumerators.count;
    enumeration->tag->enumerators = arena_copy(f->types.arena, state.enumerators.items,
                                               state.enumerators.count * sizeof(Entity *));
    if (!enumeration->is_complete)
        choose_underlying(f, enumeration, &state, &attributes, loc);
    return enumeration;
}
