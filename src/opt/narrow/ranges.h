/* ranges.h: the values that each integer of a function can have. A snapshot. */
#ifndef OPT_NARROW_RANGES_H
#define OPT_NARROW_RANGES_H

#include "ir/dom.h"
#include "opt/narrow/interval.h"

typedef struct Ranges Ranges;

static inline bool ranges_cover(Mode mode) {
    return mode_is_int(mode) && mode <= MODE_I64;
}

/* Unless it `follows_loops`, their phis may be anything, and it takes only one walk. */
Ranges *ranges_find(Arena *arena, const Func *fn, const DomTree *dom, bool follows_loops);
/* Of a value in a mode that they cover, given the branches that lead to `block`. */
Interval ranges_at(const Ranges *ranges, Value value, BlockId block);

#endif
