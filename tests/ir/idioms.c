// Branches and runs of byte operations that become single operations.
// RUN: %mdcc --target=x86_64 -O2 -fverify -S %s -o - | %FileCheck %s

void act(void);

// CHECK-LABEL: digit:
// CHECK: cmpl $9,
// CHECK-NOT: cmp
// CHECK: .size
void digit(int c) {
    if (c >= '0' && c <= '9')
        act();
}

// CHECK-LABEL: chosen:
// CHECK: cmov
int chosen(int a, int b, int c) {
    if (a > 3)
        b += c;
    return b;
}

// CHECK-LABEL: swapped:
// CHECK: bswapl
unsigned swapped(unsigned x) {
    return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}

// CHECK-LABEL: little:
// CHECK-NOT: movzb
// CHECK: movl {{0?}}(%rdi), %eax
unsigned little(const unsigned char *p) {
    return p[0] | p[1] << 8 | p[2] << 16 | (unsigned)p[3] << 24;
}

// CHECK-LABEL: cleared:
// CHECK: memset
void cleared(long *items, int count) {
    for (int i = 0; i < count; i++)
        items[i] = 0;
}

// CHECK-LABEL: divided:
// CHECK: idivl
// CHECK-NOT: idivl
// CHECK: .size
int divided(int a, int b) {
    return a / b + a % b;
}

// CHECK-LABEL: accumulated:
// CHECK-NOT: imul
// CHECK: mulq
// CHECK: adcq
unsigned __int128 accumulated(unsigned __int128 sum, unsigned long a, unsigned long b) {
    return sum + (unsigned __int128)a * b;
}

// The term that comes last is added last.
// CHECK-LABEL: round_of_hash:
// CHECK: imul
// CHECK: imul
// CHECK: imull {{.*}}, %e[[SLOW:[a-z]+]]
// CHECK: {{(add|lea).*}}[[SLOW]]
// CHECK-NEXT: ret
unsigned round_of_hash(unsigned a, unsigned b, unsigned c, unsigned d, unsigned e) {
    unsigned early = (b | c) ^ d, slow = ((a * a >> 3) * b >> 5) * c;
    return slow + early + e + d;
}
