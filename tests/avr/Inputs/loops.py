"""Prints a seeded program of small loops over arrays, with counters and pointers of every kind.

Usage: loops.py SEED. Compile it with -fwrapv; it prints a checksum for each function."""
import random
import sys

TYPES = ["uint8_t", "int8_t", "uint16_t", "int16_t", "uint32_t", "int32_t"]
FUNCTIONS = 12
MOST_TRIPS = 12
rng = random.Random(int(sys.argv[1]))


def expression(depth: int) -> str:
    if depth == 0:
        return rng.choice(["i", "x", "sum", "p[0]", "p[1]", "q[-1]", "q[0]",
                           str(rng.choice([1, 3, 127, 128, 255, 256]))])
    a, b = expression(depth - 1), expression(rng.randrange(depth))
    return rng.choice([
        f"({a} {rng.choice('+-*&|^')} {b})", f"({a} {rng.choice(['<', '<=', '==', '!=', '>'])} {b})",
        f"({a} >> {rng.randrange(16)})", f"((uint32_t){a} >> {rng.randrange(32)})", f"((unsigned){a} << ({b} & 7))",
        f"({a} {rng.choice('/%')} {rng.choice([2, 3, 10, 200])})", f"({a} / (({b} & 15) + 1))",
        f"({rng.choice(TYPES)}){a}", f"({a} & {1 << rng.randrange(8)} ? {b} : x)"])


def statement() -> str:
    value = expression(rng.randrange(3))
    return rng.choice([
        f"sum += {value};", f"x = {value};", f"x = {value}, *p++ = x;", f"x = {value}, *--q = x;",
        "x = *p++;", "sum ^= *--q;",
        f"p[{rng.randrange(-2, 3)}] += {value};", f"b[(uint8_t)i % 64] = {value};", "x += *++p;", "*q-- = x;",
        f"if ({value}) {rng.choice(['p++', 'x++', 'break', 'continue', 'sum = -sum', 'q--'])};",
        f"switch ((uint8_t){value}) {{ case 1: x++; case 128: sum--; break; case 255: p++; }}"])


def header() -> str:
    """The counter ends at the edge of a byte, or starts from a parameter."""
    counter = rng.choice(TYPES + ["int"] * 2)
    top = 127 if counter == "int8_t" else rng.choice([MOST_TRIPS, 127, 128, 255] + [256] * ("8" not in counter))
    low = top - rng.randrange(1, MOST_TRIPS)
    return f"{counter} i; " + rng.choice([
        f"for (i = {low}; i < {top}; i++)", f"for (i = {low}; i != {top}; i++)", f"for (i = {top}; i > {low}; i--)",
        "for (i = 0; i < n; i++)", "for (i = 1; i <= n; i += 2)", "for (i = n; i--;)", "for (i = n; i > 0; i--)",
        "for (i = 0; i < n && (sum += a[i] + a[i + 1], 1); i++)"])


def function(index: int) -> str:
    item = rng.choice(TYPES)
    body = "\n        ".join(statement() for _ in range(rng.randrange(1, 4)))
    return f"""__attribute__((noinline)) uint32_t f{index}(void *area, {rng.choice(TYPES)} n, {rng.choice(TYPES)} x) {{
    {item} *a = area, *b = a + 8, *p = a + 4, *q = a + 70;
    {rng.choice(TYPES)} sum = 0;
    {header()} {{
        {body}
    }}
    return sum + x{rng.choice(['', ' + (p - a)', ' + (q - p)', ' + i'])};
}}
"""


print('#include "report.h"\nunion { uint8_t bytes[320]; uint32_t word; } area;\n')
print("\n".join(function(index) for index in range(FUNCTIONS)))
print("""static void check(uint32_t sum) {
    for (unsigned i = 0; i < sizeof area; i++) {
        sum = (sum << 1 | sum >> 31) + area.bytes[i];
        area.bytes[i] = sum ^ i;
    }
    report(sum);
}

int main(void) {""")
for number in range(FUNCTIONS):
    print(f"    check(f{number}(&area, {rng.randrange(MOST_TRIPS)}, {rng.randrange(-300, 300)}));")
print("    return 0;\n}")
