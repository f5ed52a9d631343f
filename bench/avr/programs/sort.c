/* Four sorts and a binary search. */
#include "../report.h"

enum { COUNT = 150 };

int16_t numbers[COUNT];
uint8_t bytes[60];
static uint16_t seed = 7;

uint16_t next_random(void) {
    seed = seed * 25173u + 13849u;
    return seed ^ seed >> 8;
}

void insertion_sort(int16_t *a, int count) {
    for (int i = 1; i < count; i++) {
        int16_t item = a[i];
        int j = i;
        for (; j > 0 && a[j - 1] > item; j--)
            a[j] = a[j - 1];
        a[j] = item;
    }
}

void quick_sort(int16_t *low, int16_t *high) {
    while (low < high) {
        int16_t pivot = low[(high - low) / 2], *left = low, *right = high;
        while (left <= right) {
            while (*left < pivot)
                left++;
            while (*right > pivot)
                right--;
            if (left <= right) {
                int16_t item = *left;
                *left++ = *right;
                *right-- = item;
            }
        }
        quick_sort(low, right);
        low = left;
    }
}

static void sift(int16_t *a, unsigned root, unsigned count) {
    int16_t item = a[root];
    for (unsigned child; (child = 2 * root + 1) < count; root = child) {
        if (child + 1 < count && a[child + 1] > a[child])
            child++;
        if (a[child] <= item)
            break;
        a[root] = a[child];
    }
    a[root] = item;
}

void heap_sort(int16_t *a, unsigned count) {
    for (unsigned root = count / 2; root--;)
        sift(a, root, count);
    while (--count) {
        int16_t top = a[0];
        a[0] = a[count];
        a[count] = top;
        sift(a, 0, count);
    }
}

void bubble_sort(uint8_t *a, uint8_t count) {
    for (; count > 1; count--) {
        for (uint8_t i = 1; i < count; i++) {
            if (a[i - 1] > a[i]) {
                uint8_t item = a[i];
                a[i] = a[i - 1];
                a[i - 1] = item;
            }
        }
    }
}

int search(const int16_t *a, int count, int16_t key) {
    int low = 0;
    while (low < count) {
        int middle = (low + count) >> 1;
        if (a[middle] < key)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

int main(void) {
    uint32_t sum = 0;
    for (uint8_t method = 0; method < 3; method++) {
        for (int i = 0; i < COUNT; i++)
            numbers[i] = next_random();
        if (method == 0)
            insertion_sort(numbers, COUNT);
        else if (method == 1)
            quick_sort(numbers, numbers + COUNT - 1);
        else
            heap_sort(numbers, COUNT);
        for (int i = 0; i < 50; i++)
            sum += sum + search(numbers, COUNT, next_random());
    }
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = next_random();
    bubble_sort(bytes, sizeof bytes);
    for (unsigned i = 0; i < sizeof bytes; i++)
        sum += bytes[i] * i;
    report(sum);
    return 0;
}
