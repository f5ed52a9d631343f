/* A bytecode interpreter, whose output feeds the state machine of a serial protocol. */
#include "../report.h"

enum { PUSH, LOAD, STORE, ADD, SUB, AND, XOR, HALVE, DUP, LESS, JUMP, IF_ZERO, SEND, STOP };
enum { IDLE, LENGTH, BODY, ESCAPED, CHECK };

typedef struct {
    uint8_t state, length, filled, parity;
    uint8_t body[16];
    uint16_t good, bad, sum;
} Receiver;

/* clang-format off */
/* Sends each term of the Collatz sequences from 1 to 26. */
const uint8_t collatz[] = {
    /*  0 */ PUSH, 1, STORE, 0,
    /*  4 */ LOAD, 0, STORE, 1,
    /*  8 */ LOAD, 1, DUP, SEND, PUSH, 1, XOR, IF_ZERO, 44,
    /* 17 */ LOAD, 1, DUP, PUSH, 1, AND, IF_ZERO, 39,
    /* 25 */ DUP, DUP, ADD, ADD, PUSH, 2, ADD, PUSH, 1, SUB, STORE, 1, JUMP, 8,
    /* 39 */ HALVE, STORE, 1, JUMP, 8,
    /* 44 */ LOAD, 0, PUSH, 1, ADD, DUP, STORE, 0, PUSH, 27, LESS, IF_ZERO, 59, JUMP, 4,
    /* 59 */ STOP,
};
/* clang-format on */
Receiver receiver;

void receive(Receiver *r, uint8_t byte) {
    switch (r->state) {
    case IDLE:
        if ((byte & 7) == 2)
            r->state = LENGTH;
        break;
    case LENGTH:
        r->length = (byte & 7) + 1;
        r->filled = r->parity = 0;
        r->state = BODY;
        break;
    case ESCAPED: byte ^= 0x20; /* fall through */
    case BODY:
        if (byte == 16) {
            r->state = ESCAPED;
            break;
        }
        r->parity ^= r->body[r->filled++] = byte;
        r->state = r->filled == r->length ? CHECK : BODY;
        break;
    case CHECK:
        if ((r->parity ^ byte) & 1) {
            r->bad++;
        } else {
            r->good++;
            for (uint8_t i = 0; i < r->length; i++)
                r->sum += r->body[i];
        }
        r->state = IDLE;
    }
}

int interpret(const uint8_t *code) {
    int16_t stack[8], variables[4], *top = stack;
    for (const uint8_t *at = code;;) {
        switch (*at++) {
        case PUSH: *top++ = *at++; break;
        case LOAD: *top++ = variables[*at++]; break;
        case STORE: variables[*at++] = *--top; break;
        case ADD: top--, top[-1] += *top; break;
        case SUB: top--, top[-1] -= *top; break;
        case AND: top--, top[-1] &= *top; break;
        case XOR: top--, top[-1] ^= *top; break;
        case HALVE: top[-1] >>= 1; break;
        case DUP: *top = top[-1], top++; break;
        case LESS: top--, top[-1] = top[-1] < *top; break;
        case JUMP: at = code + *at; break;
        case IF_ZERO: at = *--top ? at + 1 : code + *at; break;
        case SEND: receive(&receiver, *--top); break;
        default: return variables[0];
        }
    }
}

int main(void) {
    uint16_t last = interpret(collatz);
    report((uint32_t)receiver.sum << 16 ^ receiver.good << 8 ^ receiver.bad ^ last);
    return 0;
}
