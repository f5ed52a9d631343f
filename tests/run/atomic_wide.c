// NEEDS: defined __linux__
#include "check.h"

#include <pthread.h>
#include <stdatomic.h>

enum { ROUNDS = 20000 };
#define BOTH_HALVES 0x100000001ULL

static atomic_ullong counter;
static _Atomic double sum;
static unsigned long long plain;

static void *work(void *unused) {
    for (int i = 0; i < ROUNDS; i++) {
        unsigned long long seen = atomic_fetch_add(&counter, BOTH_HALVES);
        CHECK(seen % BOTH_HALVES == 0);
        __sync_fetch_and_add(&plain, BOTH_HALVES);
        sum += 0.5;
    }
    return unused;
}

int main(void) {
    static const atomic_llong read_only = -2;
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    work(NULL);
    pthread_join(thread, NULL);
    CHECK(counter == 2 * ROUNDS * BOTH_HALVES && plain == counter && sum == ROUNDS);
    CHECK(read_only == -2 && atomic_exchange(&counter, 1) == plain && counter == 1);
}
