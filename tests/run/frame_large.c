/* Locals, spills and stack arguments beyond the reach of a short offset. */
// NEEDS: !defined __MDCC_SMALL_RUNTIME__
#define NOINLINE __attribute__((noinline))

NOINLINE static void fill(char *bytes, long count, int seed) {
    for (long i = 0; i < count; i += 97)
        bytes[i] = (char)((seed + i) & 63);
}

NOINLINE static int holds(const char *bytes, long count, int seed) {
    for (long i = 0; i < count; i += 97)
        if (bytes[i] != ((seed + i) & 63))
            return 0;
    return 1;
}

/* The sizes lie around the edges of 12-bit and 16-bit offsets. */
#define FRAME_OF(size)                                                                             \
    NOINLINE static long frame_##size(long a, long b, long c, long d, long e, long f, long g,      \
                                      long h, long i, double x, long j) {                          \
        char first[size], second[size + 3];                                                        \
        volatile double far[size / 8];                                                             \
        far[size / 8 - 1] = x;                                                                     \
        fill(first, sizeof first, 1);                                                              \
        fill(second, sizeof second, 2);                                                            \
        if (!holds(first, sizeof first, 1) || !holds(second, sizeof second, 2))                    \
            return -1;                                                                             \
        return a + b + c + d + e + f + g + h + i * j + (long)far[size / 8 - 1];                    \
    }

FRAME_OF(640)
FRAME_OF(672)
FRAME_OF(2040)
FRAME_OF(2048)
#if __SIZE_MAX__ > 0xffff
FRAME_OF(32768)
FRAME_OF(300000)
#define LARGEST_WORK (WORKS(32768) && WORKS(300000))
#else
#define LARGEST_WORK 1
#endif

NOINLINE static int with_variable_length(int count) {
    char fixed[5000], variable[count];
    fill(fixed, sizeof fixed, 3);
    fill(variable, count, 4);
    fixed[1] = 7;
    return frame_640(1, 2, 3, 4, 5, 6, 7, 8, 9, 4.0, 10) == 130 && holds(fixed, sizeof fixed, 3) &&
           holds(variable, count, 4) && fixed[1] == 7;
}

#define WORKS(size) (frame_##size(1, 2, 3, 4, 5, 6, 7, 8, 9, 4.0, 10) == 130)

int main(void) {
    return !(WORKS(640) && WORKS(672) && WORKS(2040) && WORKS(2048) && LARGEST_WORK &&
             with_variable_length(1234));
}
