/* pp.h: setting up the preprocessor, and running it alone. The parser reads it with pp_next. */
#ifndef FRONT_PP_PP_H
#define FRONT_PP_PP_H

#include "base/buffer.h"
#include "front/front.h"

/* Input beyond these is refused. */
enum {
    MAX_INCLUDE_DEPTH = 200,
    MAX_MACRO_CALL_DEPTH = 1024, /* of calls in the arguments of calls */
    MAX_CONDITION_DEPTH = 1024,  /* of operands in an #if expression */
    MAX_MACRO_TOKENS = 1 << 23,  /* in one replacement, or in a call's expanded arguments */
};

typedef enum { DIRECTORY_QUOTE, DIRECTORY_USER, DIRECTORY_SYSTEM } DirectoryKind;

typedef struct {
    const char *path;
    DirectoryKind kind;
} IncludeDirectory;

typedef enum { INPUT_C, INPUT_PREPROCESSED, INPUT_ASSEMBLY } InputLanguage;

/* What the command line asks of the preprocessor alone. */
typedef struct {
    bool omits_line_markers;      /* -P */
    bool keeps_comments;          /* -C */
    bool keeps_definitions;       /* -dD */
    bool lists_headers;           /* -H */
    bool expects_missing_headers; /* -MG */
    bool omits_own_macros;        /* -undef */
    bool has_trigraphs;
} PpSwitches;

/* A directive for -imacros. A line with only ## follows it. */
#define INCLUDE_MACROS_DIRECTIVE "__include_macros"

/* All that it points to must outlive the preprocessor. */
typedef struct {
    const Dialect *dialect;
    const DataLayout *layout;
    CodeOptions code;
    PpSwitches switches;
    InputLanguage language;
    uint32_t target_attributes;          /* from front_target_attributes */
    const char *triple;                  /* empty on bare metal */
    const char *prelude;                 /* the target's macros and declarations, as C */
    const char *command_line;            /* -D, -U and -include, as directives */
    const IncludeDirectory *directories; /* in order of search, the quote ones first */
    uint32_t directory_count;
} PpOptions;

Preprocessor *pp_new(Context *context, const SourceFile *file, const PpOptions *options);
void pp_free(Preprocessor *pp);

/* -E: appends the whole file as text that compiles again. */
void pp_print(Preprocessor *pp, Buffer *out);
/* -dM: reads the whole file, and appends the macros that are defined at its end. */
void pp_print_macros(Preprocessor *pp, Buffer *out);

typedef struct {
    const char *path;
    bool is_system;
} Dependency;

typedef VEC(Dependency) Dependencies;

/* The headers included so far, each once. The items live in the context's arena. */
Dependencies pp_dependencies(const Preprocessor *pp);

#endif
