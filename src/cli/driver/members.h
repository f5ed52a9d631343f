/* members.h: the runtime's members, each compiled for a target when a program first needs it. */
#ifndef CLI_DRIVER_MEMBERS_H
#define CLI_DRIVER_MEMBERS_H

#include "bin/object.h"
#include "cli/driver/job.h"

typedef struct {
    const char *source; /* under the runtime's directory */
    const char *variant;
} Member;

typedef struct {
    Job *job;
    const char *directory, *cache;
    VEC(Member) members;
    Map member_of_name; /* one more than its index */
} Members;

/* Reads the list of them. They live in the job's context. */
Members members_open(Job *job);
/* The one that defines a symbol, or null. */
const Member *members_find(Members *members, const char *symbol);
/* Its definitions are weak, so that a program's own come first. Null after reporting errors. */
Object *members_load(Members *members, const Member *member);

/* Whether it has routines that the compiler calls, and no part of the C library. */
bool member_is_helper(const Member *member);
/* Whether -nostartfiles leaves it out. */
bool member_is_start(const Member *member);

#endif
