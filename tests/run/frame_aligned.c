/* Locals aligned beyond the stack, alone and with alloca and stack arguments. */
#define NOINLINE __attribute__((noinline))

#ifdef __MDCC_SMALL_RUNTIME__
#define PAGE 512
#else
#define PAGE 4096
#endif

static void *volatile seen;

NOINLINE static int is_aligned(void *address, unsigned long align) {
    seen = address;
    return (unsigned long)seen % align == 0;
}

NOINLINE static long tenth(long a, long b, long c, long d, long e, long f, long g, long h, long i,
                           long j) {
    _Alignas(64) char line[64];
    return is_aligned(line, 64) && a + b + c + d + e + f + g + h + i == 45 ? j : 0;
}

NOINLINE static int page(void) {
    _Alignas(PAGE) char bytes[10];
    return is_aligned(bytes, PAGE);
}

NOINLINE static int with_alloca(int size) {
    _Alignas(128) int numbers[4] = {1, 2, 3, 4};
    char *bytes = __builtin_alloca(size);
    for (int i = 0; i < size; i++)
        bytes[i] = 9;
    return is_aligned(numbers, 128) && is_aligned(bytes, 1) &&
           tenth(1, 2, 3, 4, 5, 6, 7, 8, 9, size) == size && numbers[0] + numbers[3] == 5 &&
           bytes[0] + bytes[size - 1] == 18;
}

int main(void) {
    for (int size = 1; size < 200; size += 13)
        if (!with_alloca(size))
            return 1;
    return !page();
}
