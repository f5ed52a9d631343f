/* csmith.h: stands in for Csmith's own header, whose table and strings would fill 2 KB of RAM. */
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>

#include "report.h"

#define STATIC static
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define FUNC_NAME(name) (safe_##name)
#include "safe_math.h"

static uint32_t checksum = 1;

__attribute__((noinline)) static void add_to_checksum(uint64_t value) {
    for (uint8_t i = 0; i < 8; i++, value >>= 8)
        checksum = checksum * 33 + (uint8_t)value;
}

#define transparent_crc(value, name, is_verbose) add_to_checksum(value)
#define platform_main_begin()
#define platform_main_end(crc, is_verbose) report(checksum)
#define crc32_gentab()
#define printf(...)
