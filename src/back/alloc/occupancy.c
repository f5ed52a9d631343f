/* occupancy.c: which registers are in use at each position, and by whom. */
#include "back/alloc/occupancy.h"

void register_map_init(RegisterMap *map, Arena *arena, Pos end) {
    map->level_count = 0;
    do {
        end = end / MAP_FANOUT + 1;
        map->levels[map->level_count++] = ARENA_ARRAY(arena, RegSet, (size_t)end * MAP_FANOUT);
    } while (end > 2);
}

void register_map_add(RegisterMap *map, Range range, RegSet registers) {
    Pos first = range.from, last = range.to - 1;
    for (unsigned level = 0; level < map->level_count; level++) {
        RegSet *sets = map->levels[level];
        for (Pos i = first; i <= last; i++)
            sets[i] = regset_or(sets[i], registers);
        first /= MAP_FANOUT;
        last /= MAP_FANOUT;
    }
}

static RegSet union_of(const RegSet *sets, Pos from, Pos to) {
    RegSet all = {0};
    for (Pos i = from; i < to; i++)
        all = regset_or(all, sets[i]);
    return all;
}

static void register_map_remove(RegisterMap *map, Range range, RegSet registers) {
    Pos first = range.from, last = range.to - 1;
    for (unsigned level = 0; level < map->level_count; level++) {
        RegSet *sets = map->levels[level];
        for (Pos i = first; i <= last; i++)
            sets[i] = regset_minus(sets[i], registers);
        if (level > 0) {
            /* The two ends also sum up positions outside the range. */
            const RegSet *below = map->levels[level - 1];
            sets[first] = union_of(below, first * MAP_FANOUT, (first + 1) * MAP_FANOUT);
            sets[last] = union_of(below, last * MAP_FANOUT, (last + 1) * MAP_FANOUT);
        }
        first /= MAP_FANOUT;
        last /= MAP_FANOUT;
    }
}

RegSet register_map_query(const RegisterMap *map, Range range) {
    RegSet all = {0};
    Pos from = range.from, to = range.to;
    unsigned level = 0;
    for (; level + 1 < map->level_count && to - from >= 2 * MAP_FANOUT; level++) {
        Pos inner_from = (from + MAP_FANOUT - 1) / MAP_FANOUT, inner_to = to / MAP_FANOUT;
        all = regset_or(all, union_of(map->levels[level], from, inner_from * MAP_FANOUT));
        all = regset_or(all, union_of(map->levels[level], inner_to * MAP_FANOUT, to));
        from = inner_from;
        to = inner_to;
    }
    return regset_or(all, union_of(map->levels[level], from, to));
}

void occupancy_init(Occupancy *occupancy, Arena *arena, Pos end) {
    *occupancy = (Occupancy){.arena = arena};
    occupancy->owners = ARENA_ARRAY(arena, Owner *, end / OWNER_CHUNK + 1);
    register_map_init(&occupancy->taken, arena, end);
}

void occupancy_add(Occupancy *occupancy, Range range, RegSet registers, struct Bundle *bundle) {
    register_map_add(&occupancy->taken, range, registers);
    for (Pos chunk = range.from / OWNER_CHUNK; chunk * OWNER_CHUNK < range.to; chunk++) {
        Owner *owner = occupancy->spare;
        if (owner)
            occupancy->spare = owner->next;
        else
            owner = ARENA_RAW(occupancy->arena, Owner, 1);
        *owner = (Owner){range, bundle, occupancy->owners[chunk]};
        occupancy->owners[chunk] = owner;
    }
}

void occupancy_remove(Occupancy *occupancy, Range range, RegSet registers,
                      const struct Bundle *bundle) {
    register_map_remove(&occupancy->taken, range, registers);
    for (Pos chunk = range.from / OWNER_CHUNK; chunk * OWNER_CHUNK < range.to; chunk++) {
        Owner **link = &occupancy->owners[chunk];
        while ((*link)->bundle != bundle || (*link)->range.from != range.from)
            link = &(*link)->next;
        Owner *owner = *link;
        *link = owner->next;
        owner->next = occupancy->spare;
        occupancy->spare = owner;
    }
}
