// RUN: %not %mdcc -fmax-errors=0 -S %s -o %t 2>&1 | %python %S/expect.py %s
struct Point { int x, height; };
int twice = 1;       // note: declared here
long twice;          // error: conflicting types for 'twice'
int negative[-1];    // error: cannot be negative
int late = twice;    // error: not constant
struct Missing none; // error: incomplete type 'struct Missing'
unsigned float odd;  // error: invalid combination
struct Bits { int wide : 99; }; // error: must be from 1 to 32
_Static_assert(sizeof(char) == 2, "why"); // error: static assertion failed: why
void takes(int a, char *b);

void expressions(struct Point p, struct Point *q, const int fixed) {
    int counter = p + 1; // error: invalid operands to binary '+': 'struct Point' and 'int'
    conuter++;           // error: 'conuter' is not declared; did you mean 'counter'?
    p.hieght = 1;        // error: no member named 'hieght'; did you mean 'height'?
    q.x = 1;             // error: did you mean '->'?
    fixed = 1;           // error: read-only
    1 = counter;         // error: not an lvalue
    *counter;            // error: not a pointer
    counter();           // error: is not a function
    takes(1);            // error: too few arguments
    takes(p, 0);         // error: incompatible types in argument
    _Generic(p, int: 0); // error: no association for 'struct Point'
    counter = 09;        // error: invalid number
}

void statements(int n) {
    break;        // error: not within a loop or a switch
    goto nowhere; // error: label 'nowhere' is used but not defined
    switch (n) {
    case 0 ... 2: // note: also here
    case 1:;      // error: duplicate case value
    }
}

void unsupported(void) {
    void nested(void) {} // error: nested functions are not supported
    _Decimal32 money;    // error: '_Decimal32' is not supported
    __builtin_apply();   // error: '__builtin_apply' is not supported
}

struct NoSecondName {
    char a, ; // error: expected
};
