"""Calls each intrinsic that mdcc's headers define, under mdcc and under GCC, and compares what comes out.

The programs run on QEMU's most able processor, so the host's doesn't matter."""
import re
import subprocess
import sys
from pathlib import Path

EXTENSIONS = "avx2 fma f16c aes pclmul bmi bmi2 lzcnt adx".split()
# These give nothing to compare, or what differs from run to run. QEMU 7.2 has no SHA.
UNCHECKED = re.compile("undefined|cast..128_|rdrand|rdseed|rdtscp|xgetbv|csr|malloc|free|empty|_mm_sha|_mm256_pick")
# Macros, with a signature like that of a function.
MACROS = [("__m256", "_mm256_blend_ps", "__m256 a, __m256 b, int __n"),
          ("__m256d", "_mm256_blend_pd", "__m256d a, __m256d b, int __n"),
          ("__m256d", "_mm256_shuffle_pd", "__m256d a, __m256d b, int __n"),
          ("__m256d", "_mm256_permute_pd", "__m256d a, int __n"),
          ("__m256i", "_mm256_blend_epi32", "__m256i a, __m256i b, int __n"),
          ("__m256i", "_mm256_mpsadbw_epu8", "__m256i a, __m256i b, int __n"),
          ("__m256i", "_mm256_broadcastsi128_si256", "__m128i a")]
# The greatest constant that an intrinsic takes, by the first of these that its name matches.
LIMITS = [("(ex|in).*(f128|epi64)", 1), ("_mm_(shuffle|blend|permute)_pd", 3),
          ("extract_ps|(extract|insert)_pi16|(extract|insert)_epi32|round|_ph|_sh$", 3), ("(extract|insert)_epi16", 7),
          ("(extract|insert)_epi8|(shuffle|blend|permute)_pd|_mm_blend_(ps|epi32)", 15),
          ("_cmp_|alignr|s[lr][la]i_", 31), ("str", 127), ("", 255)]

PREAMBLE = """
#include <stdio.h>
#include <string.h>
#include <x86intrin.h>
static union { __m256i align; unsigned char bytes[2048]; float f[512]; double d[256]; int i[512]; } in, small, out;
static unsigned seed;
#define AT(type, from, index) (*(type *)(from.bytes + 32 * (index)))
static void fill(int kind) {
    memset(&out, 0, sizeof out);
    for (int k = 0; k < 512; k++) {
        seed = seed * 1664525 + 1013904223;
        small.i[k] = k % 2 ? 0 : seed >> 28;
        if (kind == 'f') in.f[k] = (int)seed / 2e7f;
        else if (kind == 'd') in.d[k / 2] = (int)seed / 2e7;
        else in.i[k] = seed ^ seed >> 13;
    }
}
static void show(const char *name) {
    unsigned hash = 0;
    for (int k = 0; k < 32; k++) hash = hash * 31 + out.i[k];
    printf("%s %x\\n", name, hash);
}
#pragma GCC diagnostic ignored "-Wpsabi"
"""


def constant(name: str, turn: int) -> str:
    limit = next(limit for pattern, limit in LIMITS if re.search(pattern, name))
    return str((0x9c, 0x63, 0x2d)[turn] & limit)


def argument(name: str, parameter: str, index: int, turn: int) -> str:
    kind, variable = re.fullmatch(r"\s*(.*?)\s*(\w+)\s*", parameter).groups()  # type: ignore[union-attr]
    if "*" in kind:
        return f"(void *)({'in' if 'const' in kind else 'out'}.bytes + {32 * (index + 1)})"
    if variable == "__scale":
        return "4"
    if variable == "__n" and kind == "int" and index > 0 and not re.search("cvtsi|stream|rot|__ro", name):
        return constant(name, turn)
    is_count = variable == "__b" and turn and re.search("_s[lr][la]v?_|bzhi", name)
    is_small = is_count or variable in ("__where", "__la", "__lb", "__start", "__length")
    return f"AT({kind}, {'small' if is_small else 'in'}, {index})"


def check_of(result: str, name: str, parameters: str) -> str:
    kind = "d" if re.search("double|__m\\d+d", parameters) else "f" if re.search(r"float|__m\d+\b", parameters) else "i"
    listed = [] if parameters.strip() == "void" else parameters.split(",")
    target = "" if result == "void" else f"AT({result}, out, 0) = "
    calls = (f"fill('{kind}'); {target}{name}({', '.join(argument(name, p, i, turn) for i, p in enumerate(listed))});"
             f'show("{name}");' for turn in range(3 if "int __n" in parameters or "_s" in name else 1))
    return f"static __attribute__((noinline)) void check{name}(void) {{ {' '.join(calls)} }}\n"


def output_of(compiler: list[str], emulator: str) -> list[str]:
    subprocess.run([*compiler, "-w", "-static", "-fno-strict-aliasing", "all.c", "-o", "all"], check=True)
    return subprocess.check_output([emulator, "-cpu", "max", "./all"], text=True).splitlines()


def main() -> int:
    mdcc = [*sys.argv[1:], "--target=x86_64"]
    text = subprocess.check_output([*mdcc, "-E", "-P", "-"], input="#include <x86intrin.h>", text=True)
    found = re.findall(r"always_inline__\)\)\s*([\w ]+?)\s+(\w+)\s*\(([^)]*)\)", text)
    functions = [function for function in found + MACROS if not UNCHECKED.search(function[1])]
    assert len(functions) > 800
    Path("all.c").write_text(PREAMBLE + "".join(check_of(*function) for function in functions) +
                             f"int main(void) {{ {''.join(f'check{name}();' for _, name, _ in functions)} }}")
    expected = output_of(["gcc", "-O0", *(f"-m{name}" for name in EXTENSIONS)], "qemu-x86_64")
    wrong = {f"{level} {ours.split()[0]}" for level in ("-O0", "-O2")
             for ours, theirs in zip(output_of([*mdcc, level], "qemu-x86_64"), expected, strict=True) if ours != theirs}
    print(len(functions), "intrinsics; wrong:", sorted(wrong))
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
