#!/usr/bin/env python3
"""Prints a C program that passes known values through functions of random signatures.

Compile it twice, once with -DCALLER, each time by another compiler, and link the two. It names
each value that arrives changed, and exits with 0 if none does.
"""
import argparse
import random
from dataclasses import dataclass, field

INTEGERS = {"signed char": 7, "unsigned char": 8, "short": 15, "unsigned short": 16, "_Bool": 1,
            "int": 31, "unsigned": 32, "long long": 63, "unsigned long long": 64}
SMALL_INTEGERS = {**INTEGERS, "int": 15, "unsigned": 16, "long": 31, "unsigned long": 32}
FLOATS = ["float", "double"] * 4 + ["long double", "quad"]
COMPLEX = ["_Complex float", "_Complex double", "_Complex long double"]
VECTOR_ELEMENTS = {"signed char": 1, "short": 2, "int": 4, "long long": 8, "float": 4, "double": 8}
PROMOTED = {"float": "double", **{name: "int" for name, bits in INTEGERS.items() if bits < 31}}
SMALL_PROMOTED = {**PROMOTED, "unsigned short": "unsigned"}

PRELUDE = """\
#include <stdarg.h>
int printf(const char *, ...);
#if __SIZEOF_LONG_DOUBLE__ == 16 || defined __SIZEOF_FLOAT128__
typedef _Float128 quad;
#else
typedef long double quad;
#endif
#ifdef __SIZEOF_INT128__
typedef __int128 wide;
#define WIDE(high, low) ((wide)high << 64 | low)
#else
typedef long long wide;
#define WIDE(high, low) ((wide)high)
#endif
typedef char *pointer;
extern int failures;
#if __SIZEOF_POINTER__ == 2
void fail(int line);
#define CHECK(test) if (!(test)) fail(__LINE__)
#ifdef CALLER
void fail(int line) { failures++, printf("line %d\\n", line); }
#endif
#else
#define CHECK(test) if (!(test)) failures++, printf("%s: %s\\n", __func__, #test)
#endif
"""


@dataclass
class Type:
    name: str
    members: list = field(default_factory=list)  # of (access, Type)
    is_aggregate: bool = False
    bits: int = 0  # of a bit-field


class Program:
    def __init__(self, seed, is_small):
        self.random = random.Random(seed)
        self.is_small = is_small
        self.integers = SMALL_INTEGERS if is_small else INTEGERS
        self.promoted = SMALL_PROMOTED if is_small else PROMOTED
        self.shared, self.caller, self.callee = [], [], []

    def scalar(self):
        kinds = [list(self.integers), FLOATS, COMPLEX, ["pointer"], ["wide"]]
        return Type(self.random.choice(self.random.choices(kinds, [9, 10, 1, 1, 1])[0]))

    def vector(self):
        element, size = self.random.choice(list(VECTOR_ELEMENTS.items()))
        length = self.random.choice([n for n in (1, 2, 4, 8, 16) if n * size <= 32])
        name = f"V{len(self.shared)}"
        self.shared.append(
            f"typedef {element} {name} __attribute__((vector_size({length * size})));")
        return Type(name, [(f"[{i}]", Type(element)) for i in range(length)], is_aggregate=True)

    def plain(self):
        return self.vector() if self.random.random() < 0.1 and not self.is_small else self.scalar()

    def member(self, name, depth):
        """Its declaration, and the (access, type) of each value in it."""
        chance = self.random.random()
        if chance < 0.1:
            holder = self.random.choice(["unsigned char", "unsigned", "unsigned long long"])
            bits = self.random.randint(1, self.integers[holder])
            return f"{holder} {name} : {bits};", [(name, Type(holder, bits=bits))]
        element = self.aggregate(depth + 1) if chance < 0.25 and depth < 2 else self.plain()
        if self.random.random() < 0.15:
            length = self.random.choice([1, 2, 3, 5, 7] if "char" in element.name else [1, 2, 3])
            return (f"{element.name} {name}[{length}];",
                    [(f"{name}[{i}]", element) for i in range(length)])
        return f"{element.name} {name};", [(name, element)]

    def aggregate(self, depth=0):
        count = self.random.choices([0, 1, 2, 3, 4], [1, 8, 16, 4, 2])[0]
        members = [self.member(f"m{i}", depth) for i in range(count)]
        keyword = "union" if count and self.random.random() < 0.15 else "struct"
        attribute = self.random.choices(
            ["", "packed", "aligned(8)", "aligned(16)", "aligned(32)"],
            [1, 0, 0, 0, 0] if self.is_small else [40, 4, 2, 2, 1])[0]
        name = f"T{len(self.shared)}"
        body = " ".join(declaration for declaration, _ in members)
        self.shared.append(f"typedef {keyword} __attribute__(({attribute})) {{ {body} }} {name};")
        live = [self.random.choice(members)] if keyword == "union" else members
        return Type(name, [(f".{access}", type_) for _, values in live for access, type_ in values],
                    is_aggregate=True)

    def any_type(self):
        return self.aggregate() if self.random.random() < 0.45 else self.plain()

    def values(self, path, type_):
        """A random (lvalue, constant) for each scalar in an object."""
        if type_.is_aggregate:
            return [value for access, member in type_.members
                    for value in self.values(path + access, member)]
        if type_.name in COMPLEX:
            return [(f"{part} {path}", self.constant(Type("float")))
                    for part in ("__real__", "__imag__")]
        return [(path, self.constant(type_))]

    def constant(self, type_):
        if type_.name in FLOATS:
            return str(self.random.randint(-99999, 99999) / 8)
        if type_.name == "wide":
            return f"WIDE({self.random.getrandbits(62)}, {self.random.getrandbits(64)}u)"
        if type_.name == "pointer":
            return f"(pointer){self.random.getrandbits(15 if self.is_small else 31)}"
        bits = type_.bits or self.integers[type_.name]
        number = self.random.getrandbits(bits)
        if type_.name.startswith(("unsigned", "_Bool")):
            return f"{number}ull"
        return f"{self.random.choice([-1, 1]) * number}ll"

    def add_function(self, name):
        named = [self.any_type() for _ in range(self.random.randint(1, 6 if self.is_small else 12))]
        unnamed_count = self.random.choice([0, 0, 0, 3, 2 if self.is_small else 12])
        unnamed = [self.any_type() for _ in range(unnamed_count)]
        unnamed = [Type(self.promoted[t.name]) if t.name in self.promoted else t for t in unnamed]
        if unnamed:
            named[-1] = Type(self.random.choice(["int", "double", "pointer"]))
        result = self.any_type()
        args = [(f"a{i}", t, self.values(f"a{i}", t)) for i, t in enumerate(named + unnamed)]
        returned = self.values("r", result)

        params = [f"{t.name} {arg}" for arg, t, _ in args[:len(named)]] + ["..."] * bool(unnamed)
        head = f"{result.name} {name}({', '.join(params)})"
        self.shared.append(head + ";")
        body = [line for _, _, values in args[:len(named)] for line in checks(values)]
        if unnamed:
            body += ["va_list list;", f"va_start(list, a{len(named) - 1});",
                     *self.fetches(name, args[len(named):]), "va_end(list);"]
        self.callee.append(function(head, body + defined("r", result, returned) + ["return r;"]))

        body = [line for arg in args for line in defined(*arg)]
        body.append(f"{result.name} r = {name}({', '.join(arg for arg, _, _ in args)});")
        body += checks(returned) + [line for _, _, values in args for line in checks(values)]
        self.caller.append(function(f"static void call_{name}(void)", body))

    def fetches(self, name, args):
        """The callee's code for its unnamed arguments, which may hand the va_list back."""
        body = [line for arg, t, values in args
                for line in [f"{t.name} {arg} = va_arg(list, {t.name});", *checks(values)]]
        if self.random.random() < 0.6:
            return body
        head = f"void rest_of_{name}(va_list list)"
        self.shared.append(head + ";")
        self.caller.append(function(head, body))
        return [f"rest_of_{name}(list);"]


def checks(values):
    return [f"CHECK({lvalue} == {constant});" for lvalue, constant in values]


def defined(name, type_, values):
    return [f"{type_.name} {name};"] + [f"{lvalue} = {constant};" for lvalue, constant in values]


def function(head, body):
    return "\n    ".join([head + " {", *body]) + "\n}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=40, help="how many functions")
    parser.add_argument("--small", action="store_true", help="for a 16-bit int and little memory")
    options = parser.parse_args()
    program = Program(options.seed, options.small)
    names = [f"f{i}" for i in range(options.count)]
    for name in names:
        program.add_function(name)
    calls = [f"call_{name}();" for name in names] + ["return failures != 0;"]
    print(PRELUDE, *program.shared, "#ifdef CALLER", "int failures;", *program.caller,
          function("int main(void)", calls), "#else", *program.callee, "#endif", sep="\n")


if __name__ == "__main__":
    main()
