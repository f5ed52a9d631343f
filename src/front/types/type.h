/* type.h: C's types, sized for the target. Sizes, offsets and alignments count units.
 *
 * Types live as long as the job. Those that differ only in qualifiers, alignment or may_alias are
 * variants of one `main` type, and are completed together with it. */
#ifndef FRONT_TYPES_TYPE_H
#define FRONT_TYPES_TYPE_H

#include "abi/abi.h"
#include "front/dialect.h"

/* Each unsigned kind follows its signed one. An enum has the kind of its underlying type. */
typedef enum __attribute__((packed)) {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_CHAR,
    TYPE_SIGNED_CHAR,
    TYPE_UNSIGNED_CHAR,
    TYPE_SHORT,
    TYPE_UNSIGNED_SHORT,
    TYPE_INT,
    TYPE_UNSIGNED,
    TYPE_LONG,
    TYPE_UNSIGNED_LONG,
    TYPE_LONG_LONG,
    TYPE_UNSIGNED_LONG_LONG,
    TYPE_INT128,
    TYPE_UNSIGNED_INT128,
    /* Of two floating types with one format, the later is their common type. */
    TYPE_FLOAT32X,
    TYPE_FLOAT64X,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_LONG_DOUBLE,
    TYPE_FLOAT32,
    TYPE_FLOAT64,
    TYPE_FLOAT128,
    TYPE_POINTER,
    TYPE_COMPLEX,
    TYPE_VECTOR,
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_ARRAY,
    TYPE_FUNCTION,
    BASIC_TYPE_COUNT = TYPE_POINTER,
} TypeKind;

enum { QUAL_CONST = 1, QUAL_VOLATILE = 2, QUAL_RESTRICT = 4, QUAL_ATOMIC = 8 };
enum { QUAL_CODE_SPACE = 16 }; /* the object is in code memory, so it is read-only too */
enum { QUAL_INHERITED = QUAL_CONST | QUAL_VOLATILE | QUAL_CODE_SPACE }; /* by an object's parts */

typedef struct Type Type;
typedef struct Entity Entity;

typedef struct {
    Name name; /* none for padding bits and for an anonymous struct or union */
    SourceLoc loc;
    Type *type;
    uint64_t offset;
    uint32_t align; /* as declared, or 0; after layout, as placed */
    bool is_packed, is_bit_field;
    uint8_t bit_offset, bit_width; /* in memory order, from `offset` */
    /* The units that an access to a bit-field may touch. */
    uint64_t region_start, region_end;
    Entity *base_variable; /* after a member of variable size: holds what `offset` counts from */
} Member;

/* What stands behind a struct, union or enum. */
typedef struct {
    Name name;
    uint32_t id;
    bool has_body, is_transparent, has_const_member;
    SlotContent content; /* the riskiest among its members */
    uint32_t member_count;
    Member *members;
    uint32_t enumerator_count;
    Entity **enumerators;
} Tag;

struct Type {
    TypeKind kind;
    Mode mode; /* of a scalar */
    uint8_t qualifiers;
    uint8_t bit_width; /* of a bit-field's value that is too wide to promote; else 0 */
    bool is_unsigned, is_complete, may_alias;
    bool is_variably_modified;
    bool has_prototype, is_variadic;
    uint8_t convention; /* of a function: 1 + the index of a NamedConvention, or 0 for the usual */
    uint16_t depth;     /* of derivation */
    uint32_t align;
    uint64_t size;
    uint64_t length; /* elements, or parameters */
    Type *base;      /* what is pointed to, held or returned */
    Type *main, *next_variant;
    Type *pointer; /* to this type, once made */
    Tag *tag;
    Type **params;
    Entity *size_variable; /* holds a size that is known only at run time */
    union {
        const AbiPlan *plan;
        const AbiType *abi;
    } cached;
};

typedef struct {
    Arena *arena;
    const Names *names;
    const DataLayout *layout;
    const char *code_space; /* how QUAL_CODE_SPACE is spelled, or null if the target lacks it */
    Type *basic[BASIC_TYPE_COUNT]; /* null where the target lacks it */
    Type *complex[BASIC_TYPE_COUNT];
    Type *size, *ptrdiff, *wchar, *uintptr, *void_pointer;
    uint32_t tag_count;
    Map member_of_name;
} Types;

static inline bool type_is_integer(const Type *type) {
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_UNSIGNED_INT128;
}

static inline bool type_is_float(const Type *type) {
    return type->kind >= TYPE_FLOAT32X && type->kind <= TYPE_FLOAT128;
}

static inline bool type_is_real(const Type *type) {
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_FLOAT128;
}

static inline bool type_is_arithmetic(const Type *type) {
    return type_is_real(type) || type->kind == TYPE_COMPLEX;
}

/* C's scalars. All but the complex ones have a mode. */
static inline bool type_is_scalar(const Type *type) {
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_COMPLEX;
}

static inline bool type_is_record(const Type *type) {
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

/* Its values are kept in memory. */
static inline bool type_is_aggregate(const Type *type) {
    return type->kind >= TYPE_COMPLEX && type->kind <= TYPE_ARRAY;
}

static inline unsigned type_bits(const Type *type) {
    return type->bit_width ? type->bit_width : mode_bits(type->mode);
}

static inline uint64_t type_round_up(uint64_t size, uint64_t align) {
    return (size + align - 1) & -align;
}

/* type.c */
void types_init(Types *types, Context *context, const DataLayout *layout, const Dialect *dialect);
/* With exactly these qualifiers. Those of an array are its elements'. */
Type *type_with_qualifiers(Types *types, Type *type, unsigned qualifiers);
Type *type_with_attributes(Types *types, Type *type, uint32_t align, bool may_alias);
Type *type_with_bit_width(Types *types, Type *type, unsigned width);
Type *type_pointer(Types *types, Type *base);
Type *type_array(Types *types, Type *element, uint64_t length);
Type *type_unsized_array(Types *types, Type *element);
Type *type_variable_array(Types *types, Type *element, Entity *size_variable);
Type *type_complex(Types *types, Type *part);
Type *type_vector(Types *types, Type *element, uint64_t length);
/* Without a prototype, until the caller gives it one. */
Type *type_function(Types *types, Type *result);
/* Incomplete. An enum starts as TYPE_UNSIGNED. */
Type *type_tagged(Types *types, TypeKind kind, Name name);
void type_complete_record(Type *record, uint64_t size, uint32_t align);
void type_complete_enum(Type *enumeration, const Type *underlying);
/* The narrowest that has so many bits; null if none has. */
Type *type_integer(Types *types, unsigned bits, bool is_unsigned);
Type *type_float(Types *types, Mode mode);
Type *type_unsigned(Types *types, const Type *integer);
uint64_t type_size_limit(const Types *types);

static inline Type *type_unqualified(Types *types, Type *type) {
    return type->qualifiers ? type_with_qualifiers(types, type, 0) : type;
}

static inline Type *type_add_qualifiers(Types *types, Type *type, unsigned qualifiers) {
    return qualifiers ? type_with_qualifiers(types, type, type->qualifiers | qualifiers) : type;
}

/* relations.c */
bool type_compatible(const Type *a, const Type *b);
bool type_compatible_unqualified(const Type *a, const Type *b);
Type *type_composite(Types *types, Type *a, Type *b);
Type *type_promoted(Types *types, Type *type);
Type *type_promoted_argument(Types *types, Type *type);
/* The usual arithmetic conversions, of two real types. */
Type *type_common(Types *types, Type *a, Type *b);
/* Whether every value of the integer type `narrow` is one of `wide`. */
bool type_holds(const Type *wide, const Type *narrow);

/* record.c */
/* Places the tag's members and completes the type. `pack` caps alignments unless it is 0.
 * False if the record is too large. */
bool record_lay_out(Types *types, Type *record, uint32_t align, uint32_t pack);
/* Makes the names of member `index` findable. Gives one that was taken already, or none. */
Name record_index_member(Types *types, const Tag *tag, uint32_t index);
/* The member of that name, or the anonymous one that holds it; null if there is neither. */
const Member *record_find(const Types *types, const Tag *tag, Name name);

/* describe.c */
const char *type_describe(const Types *types, const Type *type);

/* passing.c */
AbiType type_abi(Types *types, Type *type);

/* How likely an object of the type is to be overrun. Text has `least_text` units or more. */
SlotContent type_slot_content(const Type *type, uint32_t least_text);

#endif
