/* system.h: where Debian keeps a triple's headers and libraries. */
#ifndef CLI_DRIVER_SYSTEM_H
#define CLI_DRIVER_SYSTEM_H

#include "cli/driver/job.h"

typedef VEC(IncludeDirectory) IncludePath;

bool system_is_native(const Job *job);

/* The user's directories and the system's, in the order of search. */
IncludePath system_include_path(Job *job);

/* Each exits with advice if the files are not installed. */
const char *system_libc_directory(Job *job);
const char *system_libgcc_directory(Job *job);
/* Those two, after the user's directories. */
Words system_library_path(Job *job);

/* The file of that name in a directory of -B; or null. */
const char *system_preferred_file(Job *job, const char *name);

#endif
