/* link.h: the linker, as a library. docs/linker.md gives its defaults and its script language. */
#ifndef BIN_LINK_H
#define BIN_LINK_H

#include "bin/object.h"

/* One of the three. */
typedef struct {
    const Object *object;
    const char *path;    /* of an object, an archive or a script */
    const char *library; /* what follows -l */
    bool is_whole_archive;
} LinkInput;

typedef VEC(const char *) LinkWords;

/* Gives an object that defines `symbol`, or null. It is asked once for each symbol that no input
 * defines and that code which is kept needs, the entry too, but not for a weak reference. The
 * object's own needs are met in the same way. */
typedef const Object *LinkResolver(void *state, const char *symbol);

/* A zeroed one has the defaults. Its vectors grow in the context's arena. */
typedef struct {
    const Target *target; /* if null: `target_name`, else the first object's */
    const char *target_name;
    LinkWords target_options;
    VEC(LinkInput) inputs;
    LinkWords library_directories, scripts;
    LinkWords required;       /* -u */
    LinkWords definitions;    /* --defsym: "NAME=EXPRESSION" */
    LinkWords wrapped;        /* --wrap */
    LinkWords section_starts; /* -Ttext, --section-start: "SECTION=ADDRESS" */
    const char *entry, *output, *map_path;
    bool keeps_unused;
    bool drops_all_unused; /* not only the sections with a compiler's usual names */
    bool strips_symbols, strips_debug, in_whole_archive;
    bool prints_removed, prints_usage, prints_script;
    LinkResolver *resolve;
    void *resolver_state;
    LinkWords foreign_needs; /* asked of the resolver if another toolchain's object is kept */
    /* What else to ask for, given an input: the parts of start-up that its contents call for. */
    LinkWords (*implied_needs)(void *resolver_state, const Object *object);
    bool keeps_long_calls;
    bool adds_start; /* the description's routine _start may be taken */
} LinkRequest;

/* Adds what a command line of binutils' flags and file names says, such as the words of -Wl.
 * The words must outlive the request. False after reporting errors. */
bool link_read_arguments(Context *context, LinkRequest *request, const char *const *words,
                         uint32_t count);

/* The executable, for object_write or image_new; null after reporting errors, or after
 * printing the default script for a request without inputs. It writes the map
 * if one is asked for, but not `output`. The inputs are left unchanged. */
Object *link_run(Context *context, const LinkRequest *request);

#endif
