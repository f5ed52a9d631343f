/* attributes.c: __attribute__((...)) and [[...]].
 *
 * One that only gives a hint is accepted and dropped. One that changes
 * meaning is honoured or refused. An unknown one gets a warning. */
#include "front/parse/parser.h"
#include "front/warn/warn.h"

typedef enum {
    UNKNOWN,
    HINT,
    REFUSED,
    CONVENTION, /* refused unless the target describes it */
    FLAG,
    TARGET_FLAG, /* refused unless the description provides for it */
    PRIORITIZED_FLAG,
    ALIGNED,
    PACKED,
    MODE,
    VECTOR_SIZE,
    MAY_ALIAS,
    TRANSPARENT_UNION,
    CLEANUP,
    SECTION,
    WEAK,
    WEAK_REFERENCE,
    ALIAS,
    RESOLVER,
    VERSION,
    VISIBILITY,
    THREAD_MODEL,
    COMMON,
    NO_COMMON,
    GNU_INLINE,
    MALLOC,
    OPTIMIZE,
    TARGET,
    CLONES, /* the default one serves for all */
    COPY,
    DEPRECATED,
    FORBIDDEN,
    DISCOURAGED,
    FORMAT,
    NONNULL,
    UNUSED,
    RESULT_WANTED,
} Meaning;

typedef struct {
    const char *name;
    Meaning meaning;
    uint32_t flags;
} Known;

static const Known known[] = {
#define ATTRIBUTE(name, meaning, flags) {#name, meaning, flags},
#include "front/parse/attributes.def"
    {NULL, UNKNOWN, 0},
};

/* Whether `spelling` is `word` or __word__. */
static bool spells(const char *spelling, const char *word) {
    size_t length = strlen(word);
    if (strncmp(spelling, "__", 2))
        return !strcmp(spelling, word);
    return !strncmp(spelling + 2, word, length) && !strcmp(spelling + 2 + length, "__");
}

static const Known *find_attribute(const char *spelling) {
    const Known *entry = known;
    while (entry->name && !spells(spelling, entry->name))
        entry++;
    return entry;
}

uint32_t front_target_attributes(const Target *target) {
    const Handler *handlers = target->machine->convention.handlers;
    return (target_code_space(target) ? SYMF_IN_CODE_SPACE : 0) |
           (target->machine->triple ? 0 : SYMF_NAKED) |
           (handlers[HANDLER_SIGNAL].leave ? SYMF_SIGNAL : 0) |
           (handlers[HANDLER_INTERRUPT].leave ? SYMF_INTERRUPT : 0);
}

static bool is_refused(uint32_t target_attributes, const Known *entry) {
    return entry->meaning == REFUSED ||
           (entry->meaning == TARGET_FLAG && !(entry->flags & target_attributes));
}

bool front_has_attribute(uint32_t target_attributes, const char *name) {
    const Known *entry = find_attribute(name);
    Meaning meaning = entry->meaning;
    return meaning != UNKNOWN && !is_refused(target_attributes, entry) && meaning != CONVENTION &&
           meaning != TARGET && meaning != RESOLVER && meaning != CLONES;
}

bool front_has_standard_attribute(const char *name) {
    static const char *const names[] = {"deprecated", "fallthrough",  "maybe_unused", "nodiscard",
                                        "noreturn",   "reproducible", "unsequenced",  "_Noreturn"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (spells(name, names[i]))
            return true;
    return false;
}

bool visibility_from_name(const char *name, Visibility *visibility) {
    static const char *const names[] = {"default", "hidden", "protected", "internal"};
    for (*visibility = 0; *visibility < COUNT_OF(names); ++*visibility)
        if (!strcmp(name, names[*visibility]))
            return true;
    return false;
}

uint32_t parse_alignment(Front *f) {
    enum { MAX_ALIGNMENT = 1 << 28 };
    Expr *align = parse_integer_constant(f, "alignment");
    if (align->bits > MAX_ALIGNMENT || align->bits & (align->bits - 1))
        FAIL(f, align->loc, "alignment must be a power of two, and at most %d", MAX_ALIGNMENT);
    return align->bits;
}

static Mode parse_mode(Front *f) {
    const DataLayout *layout = f->types.layout;
    SourceLoc loc = f->token.loc;
    const char *spelling = spelled(f, parser_expect_name(f));
    if (spells(spelling, "byte"))
        return layout->scalar_mode[SCALAR_CHAR];
    if (spells(spelling, "word") || spells(spelling, "unwind_word"))
        return layout->word_mode;
    if (spells(spelling, "pointer"))
        return layout->pointer_mode;
    for (Mode mode = MODE_I8; mode < MODE_COUNT; mode++) {
        const char *name = mode_rtl_name(mode, layout->unit_bits);
        if (name && spells(spelling, name))
            return mode;
    }
    FAIL(f, loc, "mode '%s' is not supported", spelling);
}

static Entity *parse_cleanup(Front *f) {
    SourceLoc loc = f->token.loc;
    Name name = parser_expect_name(f);
    Entity *function = name_info(f, name)->entity;
    if (!function || function->kind != ENTITY_FUNCTION)
        FAIL(f, loc, "cleanup '%s' is not a function", spelled(f, name));
    if (f->dialect->has_exceptions)
        FAIL(f, loc, "with -fexceptions, 'cleanup' is not supported: unwinding would not run it");
    function->is_read = true;
    return function;
}

static void parse_visibility(Front *f, Attributes *attributes) {
    SourceLoc loc = f->token.loc;
    if (!visibility_from_name(spelled(f, parse_text(f)), &attributes->traits.visibility))
        FAIL(f, loc, "visibility must be default, hidden, protected or internal");
    attributes->traits.has_visibility = true;
}

static void parse_thread_model(Front *f, SymbolTraits *traits) {
    if (strstr(spelled(f, parse_text(f)), "-exec"))
        traits->flags |= SYMF_STATIC_THREAD_DATA;
}

bool read_optimize_option(SymbolTraits *traits, const char *option) {
    traits->wraps |= strstr(option, "wrapv") || strstr(option, "no-strict-overflow");
    traits->ignores_alias_types |= strstr(option, "no-strict-aliasing") != NULL;
    bool rounds = strstr(option, "rounding-math") && !strstr(option, "no-rounding-math");
    return !strstr(option, "trapv") && !rounds;
}

static void parse_optimize(Front *f, SymbolTraits *traits) {
    do {
        SourceLoc loc = f->token.loc;
        if (!at(f, TOKEN_STRING)) {
            parse_integer_constant(f, "optimization level");
            continue;
        }
        const char *option = spelled(f, parse_text(f));
        if (!read_optimize_option(traits, option))
            FAIL(f, loc, "optimize(\"%s\") is not supported", option);
    } while (accept(f, TOKEN_COMMA));
}

/* Leave to use more instructions need not be taken. A ban on some can't be ignored. */
static void parse_target(Front *f) {
    do {
        SourceLoc loc = f->token.loc;
        const char *options = spelled(f, parse_text(f));
        if (strstr(options, "no-") || strstr(options, "-only") || strstr(options, "fpmath="))
            FAIL(f, loc, "target(\"%s\") is not supported", options);
    } while (accept(f, TOKEN_COMMA));
}

static void raise_alignment(Attributes *attributes, uint32_t align) {
    if (align > attributes->align)
        attributes->align = align;
}

static void parse_format(Front *f, SymbolTraits *traits) {
    const char *style = spelled(f, parser_expect_name(f));
    expect(f, TOKEN_COMMA);
    Bits position = parse_integer_constant(f, "the position of a format")->bits;
    expect(f, TOKEN_COMMA);
    bool has_arguments = parse_integer_constant(f, "the position of an argument")->bits;
    traits->has_scan_format = spells(style, "scanf") || spells(style, "gnu_scanf");
    if (has_arguments && position <= UINT8_MAX &&
        (traits->has_scan_format || spells(style, "printf") || spells(style, "gnu_printf")))
        traits->format_position = position;
}

static void parse_nonnull(Front *f, SymbolTraits *traits) {
    do {
        Bits position = parse_integer_constant(f, "the position of a parameter")->bits;
        if (position - 1 < 8 * sizeof traits->nonnull_parameters)
            traits->nonnull_parameters |= 1U << (position - 1);
    } while (accept(f, TOKEN_COMMA));
}

/* All but what bears on linkage and on inlining. */
static void parse_copied(Front *f, Attributes *attributes) {
    const Expr *model = parse_assignment(f);
    while (model->kind == EXPR_ADDRESS)
        model = model->left;
    raise_alignment(attributes, model->kind == EXPR_ENTITY ? model->entity->align : 0);
    if (model->kind != EXPR_ENTITY || model->entity->kind == ENTITY_LOCAL)
        return;
    const SymbolTraits *traits = &model->entity->traits;
    attributes->traits.flags |= traits->flags & ~(SYMF_ALWAYS_INLINE | SYMF_THREAD_LOCAL);
    if (traits->section)
        attributes->traits.section = traits->section;
}

static void parse_argument(Front *f, Meaning meaning, Attributes *attributes) {
    SymbolTraits *traits = &attributes->traits;
    expect(f, TOKEN_LPAREN);
    switch (meaning) {
    case PRIORITIZED_FLAG: traits->priority = parse_integer_constant(f, "priority")->bits; break;
    case ALIGNED: raise_alignment(attributes, parse_alignment(f)); break;
    case MODE: attributes->mode = parse_mode(f); break;
    case VECTOR_SIZE:
        attributes->vector_size = parse_integer_constant(f, "vector size")->bits;
        break;
    case CLEANUP: attributes->cleanup = parse_cleanup(f); break;
    case SECTION: traits->section = parse_text(f); break;
    case FORBIDDEN:
    case DISCOURAGED:
        traits->forbids_calls = meaning == FORBIDDEN;
        traits->complaint = parse_text(f);
        break;
    case RESOLVER: attributes->resolver = parse_text(f); break;
    case VERSION: attributes->version = parse_text(f); break;
    case VISIBILITY: parse_visibility(f, attributes); break;
    case THREAD_MODEL: parse_thread_model(f, traits); break;
    case TARGET: parse_target(f); break;
    case FORMAT: parse_format(f, traits); break;
    case NONNULL: parse_nonnull(f, traits); break;
    case COPY: parse_copied(f, attributes); break;
    case OPTIMIZE: parse_optimize(f, traits); break;
    default: traits->alias = parse_text(f); break;
    }
    expect(f, TOKEN_RPAREN);
}

/* True if it has an argument to be read. */
static bool apply(Front *f, const Known *entry, Attributes *attributes) {
    SymbolTraits *traits = &attributes->traits;
    bool has_argument = at(f, TOKEN_LPAREN) && parser_peek(f).kind != TOKEN_RPAREN;
    traits->flags |= entry->flags;
    switch (entry->meaning) {
    case UNKNOWN:
    case HINT:
    case TARGET_FLAG:
    case CLONES:
    case FLAG: return false;
    case MALLOC: traits->flags |= has_argument ? 0 : SYMF_MALLOC; return false;
    case NONNULL:
        traits->nonnull_parameters |= has_argument ? 0 : UINT16_MAX;
        return has_argument && warns(f, WARN_NONNULL);
    case PACKED: attributes->is_packed = true; return false;
    case MAY_ALIAS: attributes->may_alias = true; return false;
    case TRANSPARENT_UNION: attributes->is_transparent = true; return false;
    case DEPRECATED: traits->is_deprecated = true; return false;
    case UNUSED: attributes->may_be_unused = true; return false;
    case RESULT_WANTED: traits->wants_result_used = true; return false;
    case WEAK: traits->is_weak = true; return false;
    case COMMON: traits->is_common = true; return false;
    case NO_COMMON: traits->is_never_common = true; return false;
    case GNU_INLINE: traits->is_gnu_inline = true; return false;
    case WEAK_REFERENCE: traits->is_weak_reference = true; return has_argument;
    case PRIORITIZED_FLAG: return has_argument;
    case ALIGNED:
        raise_alignment(attributes, has_argument ? 0 : f->types.layout->max_align);
        return has_argument;
    default: return true;
    }
}

static void parse_convention(Front *f, const char *name, SourceLoc loc, Attributes *attributes) {
    if (accept(f, TOKEN_LPAREN)) {
        int count = (int)parse_integer_constant(f, "a number of registers")->bits;
        name = arena_printf(f->at.trees, "%s(%d)", name, count);
        expect(f, TOKEN_RPAREN);
    }
    const Target *target = f->module->target;
    for (uint32_t i = 0; i < target->named_conventions_count && i < UINT8_MAX; i++) {
        const NamedConvention *convention = &target->named_conventions[i];
        if (strcmp(target_text(target, convention->attribute), name) == 0) {
            attributes->convention = convention->is_usual ? attributes->convention : i + 1;
            return;
        }
    }
    FAIL(f, loc, "attribute '%s' is not supported on this target", name);
}

static bool at_word(const Front *f) {
    return at(f, TOKEN_NAME) || f->token.kind >= TOKEN_KIND_COUNT;
}

static void parse_attribute(Front *f, Attributes *attributes) {
    if (!at_word(f))
        parser_expected(f, "an attribute");
    Lexeme word = f->token;
    NameInfo *info = name_info(f, word.text);
    if (!info->attribute)
        info->attribute = find_attribute(spelled(f, word.text)) - known + 1;
    const Known *entry = &known[info->attribute - 1];
    if (is_refused(front_target_attributes(f->module->target), entry))
        FAIL(f, word.loc, "attribute '%s' is not supported", entry->name);
    if (entry->meaning == UNKNOWN)
        WARN(f, word.loc, "attributes", "unknown attribute '%s' is ignored", spelled(f, word.text));
    parser_advance(f);
    if (entry->meaning == CONVENTION)
        parse_convention(f, entry->name, word.loc, attributes);
    else if (apply(f, entry, attributes))
        parse_argument(f, entry->meaning, attributes);
    else if (at(f, TOKEN_LPAREN))
        parser_skip_brackets(f);
}

static void parse_list(Front *f, Attributes *attributes, TokenKind open, TokenKind close) {
    expect(f, open);
    expect(f, open);
    do {
        if (at_word(f) && open == TOKEN_LBRACKET && parser_peek(f).kind == TOKEN_COLON) {
            parser_advance(f);
            expect(f, TOKEN_COLON);
            expect(f, TOKEN_COLON);
        }
        if (!at(f, TOKEN_COMMA) && !at(f, close))
            parse_attribute(f, attributes);
    } while (accept(f, TOKEN_COMMA));
    expect(f, close);
    expect(f, close);
}

bool at_attributes(Front *f) {
    return at(f, KW_ATTRIBUTE) || (at(f, TOKEN_LBRACKET) && parser_peek(f).kind == TOKEN_LBRACKET);
}

void parse_attributes(Front *f, Attributes *attributes) {
    while (at_attributes(f)) {
        if (accept(f, KW_ATTRIBUTE))
            parse_list(f, attributes, TOKEN_LPAREN, TOKEN_RPAREN);
        else
            parse_list(f, attributes, TOKEN_LBRACKET, TOKEN_RBRACKET);
    }
}

void parse_ignored_attributes(Front *f) {
    parse_attributes(f, &(Attributes){0});
}

static Type *type_of_mode(Front *f, Mode mode, Type *type, SourceLoc loc) {
    Type *resized = NULL;
    if (type_is_integer(type) && mode_is_int(mode))
        resized = type_integer(&f->types, mode_bits(mode), type->is_unsigned);
    else if (type_is_float(type) && mode_is_float(mode))
        resized = type_float(&f->types, mode);
    if (!resized || resized->mode != mode)
        FAIL(f, loc, "this mode cannot be given to '%s'", described(f, type));
    return resized;
}

static Type *vector_of_size(Front *f, uint64_t size, Type *element, SourceLoc loc) {
    enum { MAX_VECTOR_LENGTH = 1024 };
    if (!type_is_real(element) || element->kind == TYPE_BOOL || !element->is_complete)
        FAIL(f, loc, "cannot make a vector of '%s'", described(f, element));
    uint64_t length = size / element->size;
    if (size % element->size || length & (length - 1) || length > MAX_VECTOR_LENGTH)
        FAIL(f, loc, "a vector's length must be a power of two, and at most %d", MAX_VECTOR_LENGTH);
    return type_vector(&f->types, element, length);
}

Type *attributes_resize(Front *f, const Attributes *attributes, Type *type, SourceLoc loc) {
    unsigned qualifiers = type->qualifiers;
    if (attributes->mode)
        type = type_of_mode(f, attributes->mode, type, loc);
    if (attributes->vector_size)
        type = vector_of_size(f, attributes->vector_size, type, loc);
    return type_add_qualifiers(&f->types, type, qualifiers);
}
