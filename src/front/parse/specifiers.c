/* specifiers.c: the words that start a declaration: storage class, qualifiers and base type. */
#include "front/parse/parser.h"

/* The type specifiers read so far. */
typedef struct {
    Type *named; /* by a typedef, a tag or typeof */
    const Entity *typedef_name;
    Keyword base; /* void, int, double and the like; or 0 */
    Keyword sign;
    uint8_t long_count;
    bool is_short, is_complex;
    bool has_any, is_invalid;
} TypeWords;

static Entity *typedef_named(Front *f, Lexeme token) {
    Entity *entity = token.kind == TOKEN_NAME ? name_info(f, token.text)->entity : NULL;
    return entity && entity->kind == ENTITY_TYPEDEF ? entity : NULL;
}

bool starts_type(Front *f, Lexeme token) {
    return (token.kind >= KW_CONST && token.kind <= KW_UNSUPPORTED_TYPE) || typedef_named(f, token);
}

bool at_declaration(Front *f) {
    return (f->token.kind >= KW_TYPEDEF && f->token.kind < KW_CONST) || starts_type(f, f->token);
}

static bool at_qualifier(Front *f) {
    return f->token.kind >= KW_CONST && f->token.kind <= KW_CODE_SPACE &&
           !(at(f, KW_ATOMIC) && parser_peek(f).kind == TOKEN_LPAREN);
}

unsigned parse_qualifiers(Front *f, Attributes *attributes) {
    unsigned qualifiers = 0;
    for (parse_attributes(f, attributes); at_qualifier(f); parse_attributes(f, attributes)) {
        qualifiers |= 1 << (f->token.kind - KW_CONST);
        parser_advance(f);
    }
    return qualifiers;
}

/* The keyword, and a type or an expression in parentheses. */
static Type *parse_typeof(Front *f) {
    parser_advance(f);
    expect(f, TOKEN_LPAREN);
    Expr *sizes = NULL;
    Type *type;
    if (starts_type(f, f->token)) {
        type = parse_type_name(f, &sizes);
    } else {
        Expr *operand = parse_expression(f);
        type = operand->type->bit_width ? basic_type(f, operand->type->kind) : operand->type;
        if (type->is_variably_modified && operand->has_effects)
            sizes = operand;
    }
    if (sizes)
        f->at.pending_sizes = expr_then(f, f->at.pending_sizes, sizes);
    expect(f, TOKEN_RPAREN);
    return type;
}

static void parse_alignas(Front *f, Attributes *attributes) {
    parser_advance(f);
    expect(f, TOKEN_LPAREN);
    Expr *sizes;
    uint32_t align =
        starts_type(f, f->token) ? parse_type_name(f, &sizes)->align : parse_alignment(f);
    if (align > attributes->align)
        attributes->align = align;
    expect(f, TOKEN_RPAREN);
}

static Type *parse_named_type(Front *f, TypeWords *words) {
    switch (f->token.kind) {
    case KW_STRUCT:
    case KW_UNION: return parse_record(f);
    case KW_ENUM: return parse_enum(f);
    case KW_TYPEOF: return parse_typeof(f);
    case KW_TYPEOF_UNQUAL: return type_unqualified(&f->types, parse_typeof(f));
    case KW_ATOMIC: return type_add_qualifiers(&f->types, parse_typeof(f), QUAL_ATOMIC);
    case KW_UNSUPPORTED_TYPE:
        FAIL(f, f->token.loc, "type '%s' is not supported", spelled(f, f->token.text));
    default: break;
    }
    Entity *name = words->has_any ? NULL : typedef_named(f, f->token);
    if (!name)
        return NULL;
    parser_advance(f);
    words->typedef_name = name;
    return name->type;
}

static bool parse_type_word(Front *f, TypeWords *words) {
    int kind = f->token.kind;
    if ((kind >= KW_VOID && kind <= KW_FLOAT64X) || kind == KW_AUTO_TYPE) {
        words->is_invalid |= words->base != 0;
        words->base = kind;
    } else if (kind == KW_SIGNED || kind == KW_UNSIGNED) {
        words->is_invalid |= words->sign != 0;
        words->sign = kind;
    } else if (kind == KW_LONG) {
        words->is_invalid |= ++words->long_count > 2;
    } else if (kind == KW_SHORT) {
        words->is_short = true;
    } else if (kind == KW_COMPLEX) {
        words->is_complex = true;
    } else {
        Type *named = parse_named_type(f, words);
        words->is_invalid |= named && words->has_any;
        words->named = named ? named : words->named;
        return named;
    }
    words->is_invalid |= words->named != NULL;
    parser_advance(f);
    return true;
}

/* BASIC_TYPE_COUNT if the words don't go together. */
static TypeKind basic_kind(const TypeWords *words) {
    static const TypeKind kinds[] = {TYPE_VOID,    TYPE_BOOL,     TYPE_CHAR,     TYPE_INT,
                                     TYPE_INT128,  TYPE_FLOAT,    TYPE_DOUBLE,   TYPE_FLOAT32,
                                     TYPE_FLOAT64, TYPE_FLOAT128, TYPE_FLOAT32X, TYPE_FLOAT64X};
    bool is_unsigned = words->sign == KW_UNSIGNED, is_sized = words->is_short || words->long_count;
    if (!words->base && words->is_complex && !is_sized && !words->sign)
        return TYPE_DOUBLE;
    TypeKind kind = words->base ? kinds[words->base - KW_VOID] : TYPE_INT;
    if (words->is_short && words->long_count)
        return BASIC_TYPE_COUNT;
    if (kind == TYPE_INT)
        return (words->is_short ? TYPE_SHORT : TYPE_INT + 2 * words->long_count) + is_unsigned;
    if (kind == TYPE_DOUBLE && words->long_count == 1 && !words->sign)
        return TYPE_LONG_DOUBLE;
    if (is_sized || (words->sign && kind != TYPE_CHAR && kind != TYPE_INT128))
        return BASIC_TYPE_COUNT;
    return words->sign ? (kind == TYPE_CHAR ? TYPE_SIGNED_CHAR : kind) + is_unsigned : kind;
}

static Type *type_of_words(Front *f, const TypeWords *words, SourceLoc loc) {
    if (words->named && !words->is_invalid)
        return words->named;
    TypeKind kind = words->is_invalid ? BASIC_TYPE_COUNT : basic_kind(words);
    if (kind == BASIC_TYPE_COUNT || (words->is_complex && kind <= TYPE_BOOL))
        FAIL(f, loc, "invalid combination of type specifiers");
    Type *type = basic_type(f, kind);
    if (!type)
        FAIL(f, loc, "this type is not supported on this target");
    return words->is_complex ? type_complex(&f->types, type) : type;
}

static void parse_storage_word(Front *f, Specifiers *specifiers) {
    switch (f->token.kind) {
    case KW_CONSTEXPR: specifiers->is_constexpr = true; break;
    case KW_THREAD_LOCAL: specifiers->attributes.traits.flags |= SYMF_THREAD_LOCAL; break;
    case KW_INLINE: specifiers->is_inline = true; break;
    case KW_NORETURN: specifiers->attributes.traits.flags |= SYMF_NO_RETURN; break;
    default:
        if (specifiers->storage)
            FAIL(f, f->token.loc, "a declaration can have only one storage class");
        specifiers->storage = f->token.kind;
    }
    parser_advance(f);
}

/* A second type after the body of a struct, union or enum starts the next declaration. */
static void supply_semicolon(Front *f, TypeWords *words) {
    int kind = f->token.kind;
    bool starts_type = (kind >= KW_VOID && kind <= KW_FLOAT64X) || kind == KW_UNSIGNED ||
                       kind == KW_LONG || kind == KW_STRUCT || kind == KW_UNION || kind == KW_ENUM;
    if (starts_type && words->named && words->named->tag && !words->typedef_name) {
        diag_error(f->context, diag_token_end(f->context, f->previous_loc),
                   "expected ';' after '%s'", described(f, words->named));
        *words = (TypeWords){0};
    }
}

static void read_specifiers(Front *f, Specifiers *specifiers, TypeWords *words) {
    for (;;) {
        supply_semicolon(f, words);
        if (f->token.kind >= KW_TYPEDEF && f->token.kind < KW_CONST)
            parse_storage_word(f, specifiers);
        else if (at_qualifier(f) || at_attributes(f))
            specifiers->qualifiers |= parse_qualifiers(f, &specifiers->attributes);
        else if (at(f, KW_ALIGNAS))
            parse_alignas(f, &specifiers->attributes);
        else if (parse_type_word(f, words))
            words->has_any = true;
        else
            return;
    }
}

static void refuse_unknown_type_name(Front *f) {
    if (at(f, TOKEN_NAME) &&
        (parser_peek(f).kind == TOKEN_NAME || parser_peek(f).kind == TOKEN_STAR))
        FAIL(f, f->token.loc, "unknown type name '%s'%s", spelled(f, f->token.text),
             suggest_entity(f, f->token.text));
}

void parse_more_specifiers(Front *f, Specifiers *specifiers) {
    SourceLoc loc = f->token.loc;
    TypeWords words = {0};
    nest(f);
    read_specifiers(f, specifiers, &words);
    unnest(f);
    if (specifiers->is_constexpr)
        specifiers->qualifiers |= QUAL_CONST;
    if (!words.has_any)
        refuse_unknown_type_name(f);
    bool is_auto =
        !words.has_any && specifiers->storage == KW_AUTO && f->dialect->standard >= STD_C23;
    if (is_auto || words.base == KW_AUTO_TYPE)
        return;
    specifiers->typedef_name = words.typedef_name;
    specifiers->is_implicit_int = !words.has_any;
    specifiers->type =
        type_add_qualifiers(&f->types, type_of_words(f, &words, loc), specifiers->qualifiers);
}

void parse_specifiers(Front *f, Specifiers *specifiers) {
    *specifiers = (Specifiers){0};
    parse_more_specifiers(f, specifiers);
}
