#!/usr/bin/python3
"""Compile time and run time of mdcc, GCC, Clang and tcc at each level, as a table and a plot."""
import argparse
import hashlib
import json
import statistics
import sys
import tempfile
from pathlib import Path

import programs
from compilers_plot import Point, write_plot
from machine import HERE, TARGETS

LEVELS = {"mdcc": ["-O0", "-O1", "-Os", "-O2"], "gcc": ["-O0", "-O1", "-Os", "-O2"],
          "clang": ["-O0", "-O1", "-Os", "-O2"], "tcc": [""]}
# stb's SSE2 code needs intrinsics that tcc lacks.
EXTRA_FLAGS = {"tcc": ["-DSTBI_NO_SIMD"]}
HOST = TARGETS["x86_64"]
RUNS = 3

Measurement = dict  # compile and run, in CPU seconds, and a digest of the output
Rows = dict[str, dict[str, dict[str, Measurement]]]  # by compiler, level and program


def measure(program: programs.Program, command: list[str]) -> Measurement:
    with tempfile.TemporaryDirectory() as scratch:
        built = programs.build(program, [command], HOST, Path(scratch))
        runs = [programs.execute(program, built, HOST) for _ in range(RUNS)]
    return {"compile": round(built.cpu_seconds, 4), "run": round(min(cost for _, cost in runs), 4),
            "output": hashlib.sha256(runs[0][0]).hexdigest()[:16]}


def measure_compiler(compiler: str, path: str, loaded: dict[str, programs.Program]) -> dict:
    rows = {}
    for level in LEVELS[compiler]:
        print(f"Measuring {compiler} {level}", file=sys.stderr)
        command = [path, *level.split(), "-w", *EXTRA_FLAGS.get(compiler, [])]
        rows[level] = {name: measure(program, command) for name, program in loaded.items()}
    return rows


def point_of(compiler: str, level: str, rows: Rows, names: list[str]) -> Point:
    row, reference = rows[compiler][level], rows["gcc"]["-O2"]
    for name in names:
        if row[name]["output"] != reference[name]["output"]:
            raise programs.Failed(f"{name}'s output under {compiler} {level} differs from GCC's")

    def ratio(key: str) -> float:
        return statistics.geometric_mean(row[name][key] / reference[name][key] for name in names)

    return Point(compiler, level, ratio("compile"), ratio("run"))


def print_table(points: list[Point]) -> None:
    print("| Compiler | Compile speed-up over `gcc -O2` | Run time |\n|---|---|---|")
    for point in points:
        name = f"{point.compiler} {point.level}".strip()
        print(f"| `{name}` | {1 / point.compile_time:.1f} | {point.run_time:.2f} |")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="programs to measure (default: all)")
    parser.add_argument("--mdcc", type=Path, default=HERE.parent / "build" / "bin" / "mdcc")
    parser.add_argument("--reuse", type=lambda text: text.split(","), default=[], metavar="COMPILERS",
                        help="take their rows from the last run, as in --reuse gcc,clang,tcc")
    parser.add_argument("--rows", type=Path, default=HERE / "compilers.json", help="where rows are kept")
    parser.add_argument("--plot", type=Path, default=HERE.parent / "docs" / "compilers.svg")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    entries = programs.entries_of("programs.toml")
    names = options.names or list(entries)
    loaded = {name: programs.load(entries[name], HERE) for name in names}
    rows: Rows = json.loads(options.rows.read_text()) if options.rows.exists() else {}
    for compiler in options.reuse:
        if compiler not in rows or any(name not in row for row in rows[compiler].values() for name in names):
            raise programs.Failed(f"{options.rows} lacks rows of {compiler}")
    for compiler in LEVELS:
        if compiler not in options.reuse:
            path = str(options.mdcc.resolve()) if compiler == "mdcc" else compiler
            rows[compiler] = measure_compiler(compiler, path, loaded)
            options.rows.write_text(json.dumps(rows, indent=1) + "\n")
    points = [point_of(compiler, level, rows, names) for compiler in LEVELS for level in LEVELS[compiler]]
    print_table(points)
    write_plot(points, len(names), options.plot)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except programs.Failed as failure:
        sys.exit(f"compilers.py: {failure}")
