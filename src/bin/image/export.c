/* export.c: cuts each memory of an image into words and lanes, and has a format write them. */
#include "bin/export.h"

#include "base/diag.h"
#include "base/file.h"
#include "bin/image/formats.h"

#include <fnmatch.h>
#include <inttypes.h>

enum { MAX_IMAGE_OCTETS = 1 << 30 };

/* Contents, placed in octets from the start of their memory. */
typedef struct {
    uint64_t offset, size;
    const uint8_t *data;
} Piece;

typedef VEC(Piece) Pieces;

typedef struct {
    const char *path;
    Buffer contents;
} File;

typedef struct {
    Context *context;
    const Image *image;
    const ExportOptions *options;
    const Format *format;
    VEC(File) files;
} Exporter;

static bool matches_any(const SectionPatterns *patterns, const char *name) {
    VEC_FOR_EACH (pattern, patterns)
        if (fnmatch(*pattern, name, 0) == 0)
            return true;
    return false;
}

static bool is_chosen(const ExportOptions *options, const ObjectSection *section) {
    return section->flags & SHF_ALLOC && !matches_any(&options->removed, section->name) &&
           (!options->only.count || matches_any(&options->only, section->name));
}

static int compare_pieces(const void *left, const void *right) {
    const Piece *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Sections leave out the headers that a segment may include. */
static Pieces pieces_of(const Exporter *exporter, const ImageMemory *home) {
    const Object *object = exporter->image->object;
    Arena *arena = &exporter->context->arena;
    Pieces pieces = {0};
    VEC_FOR_EACH (segment, &object->segments) {
        if (image_memory_loading(exporter->image, segment) != home)
            continue;
        uint64_t offset = (target_cpu_address(exporter->image->target, segment->load_address) -
                           home->memory.origin) *
                          (home->memory.unit_bits / 8);
        if (object->sections.count == 1)
            VEC_PUSH(arena, &pieces, (Piece){offset, segment->file_size, segment->data});
        VEC_FOR_EACH (section, &object->sections) {
            uint64_t distance = (uintptr_t)section->data - (uintptr_t)segment->data;
            if (distance < segment->file_size && section->size <= segment->file_size - distance &&
                is_chosen(exporter->options, section))
                VEC_PUSH(arena, &pieces, (Piece){offset + distance, section->size, section->data});
        }
    }
    if (pieces.count)
        qsort(pieces.items, pieces.count, sizeof *pieces.items, compare_pieces);
    return pieces;
}

static uint64_t divide_up(uint64_t value, uint64_t divisor) {
    return value / divisor + (value % divisor != 0);
}

/* A word is an equal share of a unit, or else takes the fewest whole units. */
static Words shape_words(const Exporter *exporter, const Memory *memory) {
    const DataLayout *layout = &exporter->image->target->machine->layout;
    unsigned bits = exporter->options->width, unit = memory->unit_bits;
    if (!bits)
        bits = exporter->format->is_stream || memory->is_separate ? unit
                                                                  : mode_bits(layout->word_mode);
    bool is_share = bits % 8 == 0 && unit % bits == 0;
    unsigned octets = (is_share ? bits : (unsigned)divide_up(bits, unit) * unit) / 8;
    return (Words){.bits = bits,
                   .octets = octets,
                   .is_big_endian = layout->is_big_endian,
                   .depth = divide_up(memory->size * (unit / 8), octets),
                   .origin = memory->origin * (unit / 8) / octets,
                   .has_entry = exporter->image->entry && octets * 8 == unit &&
                                (memory->holds & HOLDS_CODE || !memory->holds) &&
                                exporter->image->entry - memory->origin < memory->size,
                   .entry = exporter->image->entry};
}

static void find_extent(const Exporter *exporter, const Memory *memory, const Pieces *pieces,
                        Words *words) {
    const ExportOptions *options = exporter->options;
    Arena *arena = &exporter->context->arena;
    VEC_FOR_EACH (piece, pieces) {
        WordRange range = {piece->offset / words->octets,
                           divide_up(piece->offset + piece->size, words->octets)};
        words->end = range.end > words->end ? range.end : words->end;
        if (words->loaded.count && range.start <= VEC_LAST(&words->loaded).end)
            VEC_LAST(&words->loaded).end = words->end;
        else
            VEC_PUSH(arena, &words->loaded, range);
    }
    words->start = pieces->count && !options->pads_memory ? words->loaded.items[0].start : 0;
    uint64_t units = options->pads_memory ? memory->size : options->pad_to - memory->origin;
    uint64_t padded =
        units <= memory->size ? divide_up(units * (memory->unit_bits / 8), words->octets) : 0;
    if (options->fills_gaps || padded > words->end || options->pads_memory) {
        words->end = padded > words->end ? padded : words->end;
        words->loaded.count = 0;
        VEC_PUSH(arena, &words->loaded, (WordRange){words->start, words->end});
    }
}

static void reverse_words(uint8_t *data, uint64_t count, unsigned octets) {
    for (uint8_t *word = data; count--; word += octets) {
        for (unsigned low = 0, high = octets - 1; low < high; low++, high--) {
            uint8_t octet = word[low];
            word[low] = word[high];
            word[high] = octet;
        }
    }
}

/* One word more follows the contents: the filler. */
static void gather(const Exporter *exporter, const Pieces *pieces, Words *words) {
    uint64_t count = words->end - words->start, size = (count + 1) * words->octets;
    uint8_t *data = memset(ARENA_RAW(&exporter->context->arena, uint8_t, size),
                           exporter->options->gap_fill, size);
    VEC_FOR_EACH (piece, pieces)
        memcpy(data + (piece->offset - words->start * words->octets), piece->data, piece->size);
    if (exporter->options->order == (words->is_big_endian ? ORDER_LITTLE : ORDER_BIG))
        reverse_words(data, count, words->octets);
    words->data = data;
    words->filler = data + count * words->octets;
}

static uint8_t *octet_of(const Words *words, uint64_t word, unsigned bit) {
    unsigned octet = words->is_big_endian ? words->octets - 1 - bit / 8 : bit / 8;
    return (uint8_t *)words->data + word * words->octets + octet;
}

/* Those bits of each word, as words of their own. */
static Words slice(Arena *arena, const Words *words, unsigned first_bit, unsigned bits) {
    Words lane = *words;
    uint64_t count = words->end - words->start;
    lane.bits = bits;
    lane.octets = (bits + 7) / 8;
    lane.data = ARENA_ARRAY(arena, uint8_t, (count + 1) * lane.octets);
    lane.filler = lane.data + count * lane.octets;
    unsigned step = (first_bit | bits) % 8 ? 1 : 8, mask = (1u << step) - 1;
    for (uint64_t word = 0; word <= count; word++)
        for (unsigned to = 0, from = first_bit; to < bits; to += step, from += step)
            *octet_of(&lane, word, to) |= (*octet_of(words, word, from) >> from % 8 & mask)
                                          << to % 8;
    return lane;
}

static void check_width(const Exporter *exporter, const ImageMemory *home, const Pieces *pieces,
                        const Words *words) {
    VEC_FOR_EACH (piece, pieces) {
        uint64_t end = (piece->offset + piece->size) / words->octets;
        for (uint64_t word = divide_up(piece->offset, words->octets); word < end; word++) {
            for (unsigned bit = words->bits; bit < words->octets * 8; bit++) {
                if (*octet_of(words, word - words->start, bit) >> bit % 8 & 1) {
                    diag_error(exporter->context, NO_LOC,
                               "word 0x%" PRIx64 " of '%s' doesn't fit in %u bits", word,
                               home->name, words->bits);
                    return;
                }
            }
        }
    }
}

static const char *with_infix(Arena *arena, const char *path, const char *infix) {
    const char *name = basename(path), *dot = strrchr(name, '.');
    dot = dot && dot != name ? dot : name + strlen(name);
    return arena_printf(arena, "%.*s.%s%s", (int)(dot - path), path, infix, dot);
}

static void add_file(Exporter *exporter, const Words *words, const char *path) {
    File file = {.path = path};
    const char *fault = exporter->format->write(&file.contents, words);
    if (fault)
        diag_error(exporter->context, NO_LOC, "cannot write '%s': %s", path, fault);
    if (file_is_same(path, exporter->image->object->path))
        diag_error(exporter->context, NO_LOC, "the output '%s' would overwrite the input", path);
    VEC_PUSH(&exporter->context->arena, &exporter->files, file);
}

static void add_lanes(Exporter *exporter, const Words *words, const char *path) {
    Arena *arena = &exporter->context->arena;
    unsigned bits = exporter->options->lane_width ? exporter->options->lane_width : words->bits;
    if (words->bits % bits) {
        diag_error(exporter->context, NO_LOC, "a word of %u bits has no lanes of %u; see --width",
                   words->bits, bits);
        return;
    }
    for (unsigned i = 0; i < words->bits / bits; i++) {
        Words lane = bits == words->octets * 8 ? *words : slice(arena, words, i * bits, bits);
        add_file(exporter, &lane,
                 bits == words->bits ? path
                                     : with_infix(arena, path, arena_printf(arena, "%u", i)));
    }
}

static void add_memory(Exporter *exporter, const ImageMemory *home, const char *path) {
    Pieces pieces = pieces_of(exporter, home);
    Words words = shape_words(exporter, &home->memory);
    find_extent(exporter, &home->memory, &pieces, &words);
    if (words.end - words.start > MAX_IMAGE_OCTETS / words.octets) {
        diag_error(exporter->context, NO_LOC, "the image of '%s' would have more than %d bytes",
                   home->name, MAX_IMAGE_OCTETS);
        return;
    }
    gather(exporter, &pieces, &words);
    if (words.bits < words.octets * 8)
        check_width(exporter, home, &pieces, &words);
    add_lanes(exporter, &words, path);
}

static void add_memories(Exporter *exporter, const char *path) {
    Context *context = exporter->context;
    const char *wanted = exporter->options->memory, *known = "";
    VEC(const ImageMemory *) chosen = {0};
    VEC_FOR_EACH (home, &exporter->image->memories) {
        known = arena_printf(&context->arena, "%s %s", known, home->name);
        if (wanted ? strcmp(home->name, wanted) == 0 : pieces_of(exporter, home).count != 0)
            VEC_PUSH(&context->arena, &chosen, home);
    }
    if (!chosen.count && wanted)
        diag_error(context, NO_LOC, "unknown memory '%s'; the memories are:%s", wanted, known);
    else if (!chosen.count)
        diag_error(context, NO_LOC, "'%s' has nothing to load", exporter->image->object->path);
    VEC_FOR_EACH (home, &chosen)
        add_memory(exporter, *home,
                   chosen.count == 1 ? path : with_infix(&context->arena, path, (*home)->name));
    if (exporter->files.count > 1 && strcmp(path, "-") == 0)
        diag_error(context, NO_LOC, "standard output takes one image, and there are %u",
                   exporter->files.count);
}

static const Format *find_format(Context *context, const char *name) {
    const char *known = "";
    for (const Format *format = image_formats; format->name; format++) {
        if (strcmp(format->name, name) == 0)
            return format;
        known = arena_printf(&context->arena, "%s %s", known, format->name);
    }
    diag_error(context, NO_LOC, "unknown format '%s'; the formats are:%s", name, known);
    return NULL;
}

bool image_export(Context *context, const Image *image, const ExportOptions *options,
                  const char *path) {
    uint32_t errors = diag_error_count(context);
    Exporter exporter = {context, image, options, find_format(context, options->format), {0}};
    if (exporter.format)
        add_memories(&exporter, path);
    VEC_FOR_EACH (file, &exporter.files) {
        if (diag_error_count(context) == errors)
            file_write(context, file->path, file->contents.data, file->contents.length,
                       DATA_PERMISSIONS);
        buffer_free(&file->contents);
    }
    return diag_error_count(context) == errors;
}
