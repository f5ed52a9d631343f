/* Start-up, the heap, sorting, setjmp and the way out. */
// FLAGS: -fno-builtin
#include <assert.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int stage;
static jmp_buf escape;
static volatile int seven = 7;

__attribute__((constructor)) static void construct(void) {
    stage = 1;
}

static void handle_exit(void) {
    stage++;
}

/* The program's status is 0 only if this runs, after the handler. */
__attribute__((destructor)) static void destruct(void) {
    _Exit(stage != 2);
}

__attribute__((noinline)) static int descend(int depth, int a, int b, int c) {
    if (depth == 0)
        longjmp(escape, 0);
    return descend(depth - 1, b + seven, c + seven, a + seven) + a * b + c;
}

__attribute__((noinline)) static int jump(void) {
    if (setjmp(escape) == 1)
        return 1;
    return descend(3, 1, 2, 3) + 2;
}

static void registers_survive_a_jump(void) {
    int a = seven, b = seven + 1, c = seven + 2, d = seven + 3, e = seven + 4, f = seven + 5;
    assert(jump() == 1);
    assert(a == 7 && b == 8 && c == 9 && d == 10 && e == 11 && f == 12);
}

static int compare(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static void sorting(void) {
    int *items = calloc(20, sizeof *items), key = 36;
    assert(items[19] == 0);
    items = realloc(items, 37 * sizeof *items);
    for (int i = 0; i < 37; i++)
        items[i] = i * 11 % 37;
    qsort(items, 37, sizeof *items, compare);
    for (int i = 0; i < 37; i++)
        assert(items[i] == i);
    assert(bsearch(&key, items, 37, sizeof *items, compare) == items + 36);
    free(items);
}

static void heap(void) {
    char *aligned = aligned_alloc(64, 64);
    assert(aligned && (uintptr_t)aligned % 64 == 0);
    free(aligned);
    volatile size_t most = SIZE_MAX;
    assert(!malloc(most) && !calloc(most / 2, 4));
}

int main(int argc, char **argv) {
    assert(stage == 1 && !argv[argc]);
#ifndef __MDCC_SMALL_RUNTIME__ /* which has no command line */
    assert(argc == 1 && argv[0]);
#endif
    atexit(handle_exit);
    registers_survive_a_jump();
    sorting();
    heap();
    atomic_int shared = 5;
    assert(atomic_fetch_add(&shared, 2) == 5 && shared == 7);
    return 3;
}
