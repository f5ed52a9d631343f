/* linker.h: the state that the linker's steps share. link.c runs them in the order below.
 * Each reports errors and goes on; the next runs only if there were none. */
#ifndef BIN_LD_LINKER_H
#define BIN_LD_LINKER_H

#include "base/map.h"
#include "bin/archive.h"
#include "bin/ld/script.h"

#include <inttypes.h>

typedef struct InputFile InputFile;
typedef struct Global Global;

struct InputSection {
    InputFile *file;
    const ObjectSection *source;
    InputRule *rule; /* null for an orphan, until it is adopted */
    SortOrder order;
    bool is_live, is_discarded;
    uint32_t sequence; /* among its rule's, before they are sorted */
    uint64_t address, size;
    struct Calls *calls; /* that may be shortened, or null */
};

struct InputFile {
    const Object *object;
    uint32_t position, number; /* on the command line, and in loading */
    const Global *reason;      /* why it was taken from an archive or the resolver */
    bool is_live;
    InputSection *sections; /* the object's, then one for each common symbol */
    uint32_t section_count;
    Global **globals; /* by symbol; null for a local one */
};

typedef struct {
    Archive *archive;
    uint32_t position;
    Map is_taken; /* by member */
} Library;

typedef struct {
    uint64_t number;
    bool is_address;              /* a plain number counts from the start of the section it is in */
    const OutputSection *section; /* null if it is absolute */
    const Expr *unknown;          /* the part that has no value, if one has none */
} Value;

/* A stronger definition replaces a weaker one. */
typedef enum { STRENGTH_NONE, STRENGTH_WEAK, STRENGTH_COMMON, STRENGTH_FULL } Strength;

struct Global {
    const char *name;
    Strength strength;
    InputFile *file;
    const ObjectSymbol *symbol;
    InputSection *section; /* null if it is absolute */
    uint64_t offset;

    Library *library; /* the first that offers it */
    uint32_t member;
    Global *stand_in; /* --wrap: what references to it mean */
    bool is_wanted;   /* by a reference that is not weak */
    bool is_used;     /* by a live section or a root */
    bool was_sought, was_reported;

    bool is_assigned, is_provided, is_hidden; /* by the script */
    bool is_implied;                          /* by the layout; see startup.c */
    const char *bounded_section;              /* of __start_NAME or __stop_NAME */
    uint32_t assigned_pass;
    Value value;
};

typedef struct {
    Context *context;
    Arena *arena;
    const LinkRequest *request;
    const Target *target;
    const Object *chooser; /* of the target, if one was; it has been checked */
    Script script;
    bool has_default_script;

    VEC(Library *) libraries;
    VEC(InputFile *) files;
    VEC(Global *) globals, wanted;
    VEC(Global *) global_of_name;
    Map file_of_group;
    Global *entry; /* null if the program starts where its code does */

    Map slot_of_symbol; /* in the global offset table, from 1 */
    InputSection *offset_table;

    uint32_t pass;
    bool is_last_pass, has_changed;
    uint64_t dot;
    const OutputSection *current, *previous;
    uint64_t thread_base;
    Region *stack_region; /* where the layout implies the heap or the stack */

    Object *output;
} Linker;

/* inputs.c: the scripts, the target, the objects and the members that they need. */
void linker_load(Linker *linker);
/* collect.c: which sections are live. Undefined symbols are resolved or reported here. */
void linker_collect(Linker *linker);
/* assign.c: each live section to its place in an output section. */
void linker_assign(Linker *linker);
/* shorten.c: calls and jumps that reach in a shorter form. */
void linker_shorten_calls(Linker *linker);
/* layout.c: the addresses. The first is silent, may be repeated, and is false if they never settle.
 */
bool linker_try_layout(Linker *linker);
void linker_lay_out(Linker *linker);
void linker_set_value(Linker *linker, Global *global, Value value);
/* startup.c: declares start-up's symbols that the script lacks; gives them values after a pass. */
void linker_promise_startup(Linker *linker);
void linker_imply_startup(Linker *linker);
bool linker_implies(Linker *linker, const char *name);
/* fit.c: regions that overflow, and sections that overlap. */
void linker_check_fit(Linker *linker);
/* What the sizes in a region count, for messages. */
const char *linker_unit_name(const Linker *linker, const Region *region);
/* output.c: the executable's sections and symbols; segments.c: its segments. */
void linker_build_output(Linker *linker);
void linker_build_segments(Linker *linker);
/* relocate.c */
void linker_relocate(Linker *linker);
/* segments.c: fills the copies of sections that are mapped at their load addresses. */
void linker_fill_load_copies(Linker *linker);
/* map.c: what the request asks to be told. */
void linker_report(Linker *linker);

/* symbols.c */
Global *linker_global(Linker *linker, const char *text);
void linker_want(Linker *linker, Global *global);
/* Null after reporting that the object can't be linked. */
InputFile *linker_add_file(Linker *linker, const Object *object, uint32_t position);
/* Takes members until no library has anything that is wanted. */
void linker_take_members(Linker *linker);
bool global_is_defined(const Global *global);
/* Null for a symbol that is absolute, undefined or the script's. */
InputSection *symbol_section(const InputFile *file, uint32_t symbol);
uint64_t global_address(const Global *global);
const char *symbol_name(const InputFile *file, uint32_t symbol);
/* "a.o:(.text+0x10), in 'main'" */
const char *linker_describe_place(Linker *linker, const InputSection *section, uint64_t offset);

/* assign.c: finds the section's rule. */
void linker_match(Linker *linker, InputSection *section);
/* The length of ".text" in ".text.main"; 0 if the name is not one of a compiler's. */
size_t usual_stem_length(const char *name);
OutputSection *linker_find_output(const Linker *linker, const char *name);

/* evaluate.c. Errors are reported in the last pass. */
Value linker_evaluate(Linker *linker, const Expr *expression);
/* The same, where it must have a value. */
Value linker_require(Linker *linker, const Expr *expression);
void linker_report_unknown(Linker *linker, const Expr *part);
Region *linker_find_region(const Linker *linker, const char *name);

/* relocate.c: makes room in the global offset table, if the relocation needs any. */
void linker_reserve_slot(Linker *linker, const InputFile *file, const ObjectRelocation *relocation);

static inline uint64_t align_up(uint64_t value, uint64_t align) {
    return align > 1 ? (value + align - 1) / align * align : value;
}

static inline bool has_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* .tbss has addresses, but is usually only the shape of each thread's block. */
static inline bool output_takes_room(const OutputSection *section) {
    return section->flags & SHF_ALLOC && section->size &&
           (section->is_thread_block || !(section->flags & SHF_TLS && section->type == SHT_NOBITS));
}

/* Whether its contents are kept at another address than the one where they are used. */
static inline bool output_is_copied(const OutputSection *section) {
    return output_takes_room(section) && section->load_address != section->address;
}

#endif
