#!/usr/bin/env python3
"""Checks that ten times the input costs at most fifteen times the time and memory."""
import argparse
import shlex
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from machine import Finished, run

MOST_GROWTH = 15
PRELUDE = "extern unsigned data[64]; unsigned call(unsigned);\n"


def function(body: str) -> str:
    return f"unsigned f(unsigned x, unsigned y) {{\n{body}\nreturn x + y; }}\n"


def repeat(count: int, line: Callable[[int], str]) -> str:
    return "\n".join(map(line, range(count)))


def statements(count: int) -> str:
    forms = ["x = x * {i} + y;", "y ^= x >> {shift};", "data[{slot}] += y;", "x += data[y & 63];"]
    return function(repeat(count, lambda i: forms[i % 4].format(i=i | 1, shift=i % 31 + 1, slot=i % 61)))


def calls(count: int) -> str:
    return function(repeat(count, lambda i: f"x = call(x + {i}) ^ y;"))


def variables(count: int) -> str:
    return function(repeat(count // 2, lambda i: f"unsigned v{i} = call({i});")
                    + repeat(count // 2, lambda i: f"x = x * 3 + v{i};"))


def branches(count: int) -> str:
    return function(repeat(count, lambda i: f"if (data[{i % 61}] > x) x = call(y + {i}); else y += {i};"))


def ladder(count: int) -> str:
    """Each test decides the next, so jumps are threaded all the way down."""
    return function(repeat(count, lambda i: f"if (x > {i}) y = call(y);"))


def repeated_tests(count: int) -> str:
    """The same comparisons come round again, far apart."""
    return function(repeat(count, lambda i: f"if (x == {i % 1009}) call(y); else if (y > data[x]) y *= y;"))


def short_loops(count: int) -> str:
    """With alignment between them, one branch's growth puts another out of reach."""
    return function(repeat(count // 2, lambda i: f"data[y++] += x; if (x >= {i}) while (x & {i}) y = call(y);"))


def backward_jumps(count: int) -> str:
    return repeat(count, lambda i: f"l{i}: x = call(x);") + repeat(count, lambda i: f"if (call(y)) goto l{i};")


def back_gotos(size: int) -> str:
    return function(backward_jumps(size // 2))


def live_in_gotos(size: int) -> str:
    """Many variables are set before a deep nest of backward jumps, and read after it."""
    count = size // 50
    return function(repeat(count, lambda i: f"unsigned v{i} = call({i});")
                    + backward_jumps(size // 2) + repeat(count, lambda i: f"call(v{i});"))


def exits(count: int) -> str:
    return function(repeat(count, lambda i: f"if (call({i}) == x) return y + {i};"))


def chain(count: int) -> str:
    return function(repeat(count, lambda i: f"if (x == {i * 7}) y = call({i}); else") + " y = 0;")


def gotos(count: int) -> str:
    return function(repeat(count, lambda i: f"l{i}: if (call(x++)) goto l{(i * 7919 + 1) % count};"))


def loops(count: int) -> str:
    return function(repeat(count // 5, lambda i: f"for (unsigned i = 0; i < y; i++) x += data[i] ^ {i};"))


def cases(count: int, step: int = 1) -> str:
    body = repeat(count, lambda i: f"case {i * step}: y = call(y + {i}); break;")
    return function(f"switch (x) {{\n{body}\n}}")


def interpreter(count: int) -> str:
    body = repeat(count, lambda i: f"case {i}: {'xy'[i % 2]} += data[{i % 61}] ^ {i}; break;")
    return function(f"while (y) switch (call(x)) {{\n{body}\n}}")


def sparse(count: int) -> str:
    return cases(count, step=1009)


def locals_in_memory(count: int) -> str:
    return function(repeat(count // 5, lambda i: f"{{ unsigned a[4] = {{x, {i}}}; x = call(a[y & 3]); }}"))


def table(count: int) -> str:
    return "int table[] = {\n" + repeat(count * 40, lambda i: f"{i * 7919 % 1000003},") + "};\n"


def records(count: int) -> str:
    rows = repeat(count * 4, lambda i: f'{{"name{i}", data + {i % 61}, {i}}},')
    return f"struct {{ const char *name; unsigned *at; int n; }} records[] = {{\n{rows}}};\n"


def functions(count: int) -> str:
    return repeat(count, lambda i: f"unsigned f{i}(unsigned x) {{ return x > {i} ? call(x) + 1 : data[x]; }}")


def callers(size: int) -> str:
    """Each is called once, by the next, so all of them are candidates for inlining."""
    count = size // 5
    return ("#define f0 call\n"
            + repeat(count, lambda i: f"static unsigned f{i + 1}(unsigned x) {{ return f{i}(x + {i}) ^ x; }}")
            + function(f"x = f{count}(x);"))


def live_in_branches(size: int) -> str:
    """Each of many variables is live across each of many blocks."""
    count = size // 10
    return function(repeat(count, lambda i: f"unsigned v{i} = call({i});")
                    + repeat(count, lambda i: f"if (call(x)) v{i} += data[{i % 61}];")
                    + repeat(count, lambda i: f"x = x * 3 + v{i};"))


def live_in_loop(size: int) -> str:
    count = size // 10
    return function(repeat(count, lambda i: f"unsigned v{i} = {i};") + "while (call(x)) {"
                    + repeat(count, lambda i: f"v{i} += v{(i + 1) % count} ^ data[{i % 61}];") + "} x = v0;")


def nested_lives(size: int) -> str:
    count = size // 5
    return function(repeat(count, lambda i: f"unsigned v{i} = data[x++ & 63];")
                    + repeat(count, lambda i: f"data[y & 63] = y ^= v{count - 1 - i};"))


def members(size: int) -> str:
    count = size // 2
    return ("struct big {" + repeat(count, lambda i: f"unsigned m{i};") + "} big = {"
            + repeat(count, lambda i: f".m{count - 1 - i} = {i},") + "}; void take(struct big *);\n"
            + function("struct big b;" + repeat(count, lambda i: f"b.m{i} = big.m{i} + x;") + "take(&b);"))


def strings(count: int) -> str:
    return "void put(const char *);\n" + function(repeat(count, lambda i: f'put("line {i}");'))


def macros(count: int) -> str:
    return (repeat(count, lambda i: f"#define M{i}(a) ((a) + {i})\n#if M{i}(1)\nenum {{ e{i} = M{i}(2) }};\n#endif")
            + "\n" + function(f"x = e{count - 1};"))


def long_sum(count: int) -> str:
    return function("x = y" + repeat(count // 3, lambda i: f"{'+^-'[i % 3]} data[{i % 61}] * {i}") + ";")


def long_condition(count: int) -> str:
    return function("if (y" + repeat(count // 8, lambda i: f"|| (x != {i * 3} && call({i}))") + ") x = call(y);")


def globals_in_use(size: int) -> str:
    count = size // 2
    return (repeat(count, lambda i: f"unsigned g{i};")
            + function(repeat(count, lambda i: f"g{i} = g{i * 7919 % count} + x;")))


def arguments(size: int) -> str:
    count = size // 10
    return "unsigned many(int, ...);\n" + function("x = many(0" + repeat(count, lambda i: f", call({i})") + ");")


def helpers(size: int) -> str:
    """One function calls each of many small ones."""
    count = size // 5
    return (repeat(count, lambda i: f"static unsigned h{i}(unsigned x) {{ return x > {i} ? x : data[x]; }}")
            + function(repeat(count, lambda i: f"x += h{i}(y++);")))


def threaded(size: int) -> str:
    count = size // 10
    return function("static void *const next[] = {" + repeat(count, lambda i: f"&&l{i},") + "};"
                    + repeat(count, lambda i: f"l{i}: x += {i}; goto *next[call(x)];"))


WRITERS: list[Callable[[int], str]] = [
    statements, calls, variables, branches, ladder, repeated_tests, exits, chain, gotos, back_gotos, loops, short_loops,
    cases, sparse, interpreter, locals_in_memory, table, records, functions, callers, live_in_branches, live_in_loop,
    live_in_gotos, nested_lives, members, strings, macros, long_sum, long_condition, globals_in_use, arguments, helpers,
    threaded]
SHAPES = {writer.__name__: writer for writer in WRITERS}


def measure(compiler: list[str], shape: str, count: int, tries: int) -> Finished:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input.c").write_text(PRELUDE + SHAPES[shape](count))
        # A child of ours would start with our own peak of memory, so GNU time measures that.
        command = ["time", "--format=%M", *compiler, "-c", "input.c"]
        runs = [run(command, Path(folder), limit=120) for _ in range(tries)]
    best = min(runs, key=lambda finished: finished.cpu_seconds)
    return best if best.status else replace(best, peak_kib=int(best.errors.split()[-1]))


def scales(compiler: list[str], shape: str, options: argparse.Namespace) -> bool:
    small, large = (measure(compiler, shape, count, options.tries) for count in (options.size // 10, options.size))
    if small.status or large.status:
        print(f"{shape:16} {compiler[-1]} {(small if small.status else large).reason}", flush=True)
        return False
    time, memory = large.cpu_seconds / small.cpu_seconds, large.peak_kib / small.peak_kib
    is_within = max(time, memory) <= MOST_GROWTH
    print(f"{shape:16} {compiler[-1]} {large.cpu_seconds:6.2f} s  x{time:4.1f} {large.peak_kib // 1024:5} MiB"
          f"  x{memory:4.1f}{'' if is_within else '  too steep'}", flush=True)
    return is_within


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--cc", default=str(Path("build/bin/mdcc").resolve()))
    parser.add_argument("--levels", default="0,2")
    parser.add_argument("--size", type=int, default=50000)
    parser.add_argument("--tries", type=int, default=3, help="the quickest counts")
    options = parser.parse_args()
    results = [scales([*shlex.split(options.cc), f"-O{level}"], shape, options)
               for shape in options.shapes or SHAPES for level in options.levels.split(",")]
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
