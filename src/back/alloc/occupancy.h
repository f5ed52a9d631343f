/* occupancy.h: which registers are in use at each position, and by whom.
 *
 * Sets are kept by position, not by register, so one query answers for all registers at once. */
#ifndef BACK_ALLOC_OCCUPANCY_H
#define BACK_ALLOC_OCCUPANCY_H

#include "base/vec.h"
#include "target/registers.h"

typedef uint32_t Pos;

/* From `from` up to, but without, `to`. */
typedef struct {
    Pos from, to;
} Range;

enum { MAP_FANOUT = 16, MAX_MAP_LEVELS = 8, OWNER_CHUNK = 32 };

/* Level 0 has a set for each position. A set above is the union of MAP_FANOUT below it. */
typedef struct {
    RegSet *levels[MAX_MAP_LEVELS];
    unsigned level_count;
} RegisterMap;

void register_map_init(RegisterMap *map, Arena *arena, Pos end);
void register_map_add(RegisterMap *map, Range range, RegSet registers);
/* The registers that are in use anywhere in the range. */
RegSet register_map_query(const RegisterMap *map, Range range);

static inline RegSet register_map_at(const RegisterMap *map, Pos pos) {
    return map->levels[0][pos];
}

typedef struct Owner {
    Range range;
    struct Bundle *bundle;
    struct Owner *next;
} Owner;

typedef struct {
    RegisterMap taken;
    Owner **owners; /* by OWNER_CHUNK positions: the ranges that reach into them */
    Owner *spare;
    Arena *arena;
} Occupancy;

void occupancy_init(Occupancy *occupancy, Arena *arena, Pos end);
void occupancy_add(Occupancy *occupancy, Range range, RegSet registers, struct Bundle *bundle);
void occupancy_remove(Occupancy *occupancy, Range range, RegSet registers,
                      const struct Bundle *bundle);

/* The registers of a value that starts at `first`. */
static inline RegSet regset_span(unsigned first, unsigned span) {
    Bits bits = (((Bits)1 << span) - 1) << first;
    return (RegSet){{(uint64_t)bits, (uint64_t)(bits >> 64)}};
}

/* The first registers from which a value of `span` would reach into the set. */
static inline RegSet regset_reaching(RegSet set, unsigned span) {
    for (; span > 1; span--) {
        set.words[0] |= set.words[0] >> 1 | set.words[1] << 63;
        set.words[1] |= set.words[1] >> 1;
    }
    return set;
}

/* Those of `firsts` from which a value of `span` stays clear of `busy`. */
static inline RegSet regset_avoiding(RegSet firsts, RegSet busy, unsigned span) {
    return regset_minus(firsts, regset_reaching(busy, span));
}

static inline RegSet regset_not(RegSet set) {
    return (RegSet){{~set.words[0], ~set.words[1]}};
}

#endif
