// Objects in code memory are read from there, by every kind of access, and take no RAM.
// RUN: for level in -O0 -O2 -Os; do \
// RUN:   %mdcc --target=avr -fverify $level %s -o %t && %mdcc-sim %t || exit; done
// RUN: avr-nm %t | %FileCheck %s
// CHECK-DAG: 0000{{....}} {{[TR]}} greeting
// CHECK-DAG: 0000{{....}} {{[TR]}} records
#include <stdint.h>
#include <string.h>

typedef struct {
    uint8_t tag;
    unsigned low : 3, high : 11;
    float weight;
    int64_t total;
    const __flash char *name;
} Record;

typedef struct {
    char first, second;
} Pair;

static int twice(int x) {
    return 2 * x;
}

const __flash char greeting[] = "hello";
const __flash Record records[] = {{1, 5, 1234, 1.5F, -0x123456789a, greeting},
                                  {2, 2, 77, -8.25F, 42, (const __flash char[]){"other"}}};
const __flash Pair pairs[] = {{1, 2}, {3, 4}};
const __flash uint32_t large[700] = {[699] = 0xdeadbeef}; // more than all the RAM
int (*const __flash actions[])(int) = {0, twice};
volatile int one = 1;

static __attribute__((noinline)) int length(const __flash char *text) {
    const __flash char *end = text;
    while (*end)
        end++;
    return end - text;
}

static __attribute__((noinline)) int64_t total_of(Record record) {
    return record.total;
}

int main(void) {
    const __flash Record *first = &records[one - 1];
    if (length(greeting) != 5 || length(records[one].name) != 5 || first->name[one] != 'e')
        return 1;
    if (first->low != 5 || first->high != 1234 || first->weight != 1.5F)
        return 2;
    if (first->total != -0x123456789a || large[698 + one] != 0xdeadbeef)
        return 3;
    Record copy = records[one];
    Pair pair = pairs[one];
    if (copy.high != 77 || copy.weight != -8.25F || pair.first != 3 || pair.second != 4)
        return 4;
    if (total_of(*first) != -0x123456789a || (one ? *first : copy).tag != 1 || (0, *first).low != 5)
        return 5;
    return actions[one](21) != 42;
}
