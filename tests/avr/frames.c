// Slots beyond the 63-byte displacement, and arguments that are pushed.
// RUN: for level in -O0 -O2 -Os; do \
// RUN:   %mdcc --target=avr -fverify $level %s --run || exit; done
#include <stdarg.h>
#include <stdint.h>

#define OPAQUE __attribute__((noipa))

typedef struct {
    uint8_t bytes[41];
} Block;

static OPAQUE uintptr_t stack_level(void) {
    return (uintptr_t)__builtin_frame_address(0);
}

static OPAQUE long sum(int count, ...) {
    va_list list;
    va_start(list, count);
    long total = 0;
    while (count--)
        total += va_arg(list, long);
    va_end(list);
    return total;
}

static OPAQUE int last_of(char first, Block block, char after) {
    return first + block.bytes[40] + after;
}

// The argument lies above a frame that puts it out of reach.
static OPAQUE long far_argument(long long a, long long b, long c) {
    volatile long near[2] = {1, 2}, far[70];
    far[0] = c;
    far[69] = (long)a;
    far[35] = near[1] + (long)b;
    return far[0] + far[69] + far[35] + near[0] + c;
}

// However the releases are put off, a loop must not let arguments pile up.
static OPAQUE int keeps_level(int turns) {
    uintptr_t level = 0;
    for (int i = 0; i < turns; i++) {
        if (level && level != stack_level())
            return 0;
        level = stack_level();
        sum(1, 1L);
        sum(2, 1L, 2L);
    }
    return 1;
}

static OPAQUE long pushes_beside_array(int count) {
    volatile long values[count];
    for (int i = 0; i < count; i++)
        values[i] = sum(3, (long)i, 10L, 100L);
    return values[0] + values[count - 1];
}

static OPAQUE uint8_t far_asm_operand(void) {
    volatile uint8_t far[200], result;
    far[199] = 3;
    __asm__("ldd %0, %1" : "=r"(result) : "m"(far[199]));
    return result;
}

static OPAQUE uintptr_t way_back(void) {
    return (uintptr_t)__builtin_return_address(0);
}

// Pointers to code count words, and this function has few.
static OPAQUE int returns_here(void) {
    return way_back() - (uintptr_t)returns_here < 20;
}

int main(void) {
    if (far_asm_operand() != 3 || !returns_here())
        return 3;
    Block block = {{[40] = 30}};
    if (last_of(1, block, 2) != 33 || far_argument(100, 20, 3000) != 6123)
        return 1;
    if (!keeps_level(5) || pushes_beside_array(4) != 223)
        return 2;
    return sum(8, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 100000L) != 100028;
}
