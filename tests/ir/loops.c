// Each loop pass does its job, and doesn't where that would be wrong.
// RUN: %mdcc --target=riscv64 -O2 -fverify -S %s -o - | %FileCheck %s

// A trip ends in its one branch, and a pointer has taken over from the counter.
// CHECK-LABEL: sum:
// CHECK: [[LOOP:.L[0-9_]+]]:
// CHECK-NEXT: lw
// CHECK-NEXT: add
// CHECK-NEXT: add
// CHECK-NEXT: bne {{.*}}, [[LOOP]]
int sum(const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += items[i];
    return total;
}

// CHECK-LABEL: invariant:
// CHECK: mul
// CHECK: [[LOOP:.L[0-9_]+]]:
// CHECK-NOT: mul
// CHECK: bne {{.*}}, [[LOOP]]
void invariant(long *items, int count, long a, long b) {
    for (int i = 0; i < count; i++)
        items[i] = a * b;
}

// A division that may not run must not be moved before its test.
// CHECK-LABEL: guarded:
// CHECK-NOT: div
// CHECK: ld
// CHECK: div
void guarded(long *items, int count, long a, long b) {
    for (int i = 0; i < count; i++)
        if (items[i])
            items[i] = a / b;
}

// The store waits for the end of the loop, since an int is no long.
// CHECK-LABEL: promoted:
// CHECK: [[LOOP:.L[0-9_]+]]:
// CHECK-NOT: sd
// CHECK: bne {{.*}}, [[LOOP]]
// CHECK: sd
void promoted(long *total, const int *items, int count) {
    for (int i = 0; i < count; i++)
        *total += items[i];
}

// CHECK-LABEL: aliased:
// CHECK: [[LOOP:.L[0-9_]+]]:
// CHECK: sd
// CHECK: bne {{.*}}, [[LOOP]]
void aliased(long *total, const long *items, int count) {
    for (int i = 0; i < count; i++)
        *total += items[i];
}

// CHECK-LABEL: unrolled:
// CHECK-NOT: .L
// CHECK: ret
int unrolled(const int *items) {
    int total = 0;
    for (int i = 0; i < 4; i++)
        total += items[i];
    return total;
}

// A column is walked by a pointer, though the length of a row is not known.
// CHECK-LABEL: column:
// CHECK: [[LOOP:.L[0-9_]+]]:
// CHECK-NOT: mul
// CHECK: blt {{.*}}, [[LOOP]]
long column(const long *matrix, int size, int x) {
    long total = 0;
    for (int y = 0; y < size; y++)
        total += matrix[y * size + x];
    return total;
}

// A counter that rises from 0 needs no correction for its sign.
// CHECK-LABEL: eighths:
// CHECK-NOT: sra
// CHECK: ret
void eighths(int *items, int count) {
    for (int i = 0; i < count; i++)
        items[i] = i / 8;
}

// The library's table is asked for once.
// CHECK-LABEL: classes:
// CHECK: call __table
// CHECK: [[LOOP:.L[0-9_]+]]:
// CHECK-NOT: call
// CHECK: bne {{.*}}, [[LOOP]]
const short **__table(void) __attribute__((const));
int classes(const unsigned char *text, int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += (*__table())[text[i]];
    return total;
}

// Indices that count down from different constants share one pointer.
// CHECK-LABEL: correlate:
// CHECK: [[LOOP:.L[0-9_]+]]:
// CHECK-DAG: lh {{.*}}, 0([[POINTER:[a-z0-9]+]])
// CHECK-DAG: lh {{.*}}, 2([[POINTER]])
// CHECK-DAG: lh {{.*}}, 4([[POINTER]])
// CHECK: bne {{.*}}, [[LOOP]]
int correlate(const short *samples, int lags) {
    int total = 0;
    for (int lag = 0; lag < lags; lag += 1)
        total ^= samples[0 - lag] * samples[1 - lag] * samples[2 - lag];
    return total;
}

// The program's own pointer takes over the test.
// CHECK-LABEL: walked:
// CHECK: [[LOOP:.L[0-9_]+]]:
// CHECK-NEXT: ld
// CHECK-NEXT: {{addi|xor}}
// CHECK-NEXT: {{addi|xor}}
// CHECK-NEXT: bne {{.*}}, [[LOOP]]
long walked(const long *at, int count) {
    long total = 0;
    while (count--)
        total ^= *at++;
    return total;
}

// The counter's old value is not kept, for the index or for the test.
// CHECK-LABEL: backward:
// CHECK: [[LOOP:.L[0-9_]+]]:
// CHECK-NOT: mv
// CHECK: bge {{.*}}, [[LOOP]]
long backward(const long *items, int count) {
    long total = 0;
    while (count-- > 0)
        total ^= items[count];
    return total;
}
