#!/usr/bin/env python3
"""Times each thing that a user waits for, on a small and a large input, beside GCC and binutils."""
import argparse
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import programs
import simulator
from machine import HERE, run

ROOT = HERE.parent
MOST_RUNS, SECONDS_A_CASE = 40, 1.5
LINKER_SCRIPT = """MEMORY { ram : ORIGIN = 0x40000000, LENGTH = 512M }
SECTIONS {
  .text : { *(.text* .rodata* .srodata*) } > ram
  .data : { __global_pointer$ = .; *(.data* .sdata*) } > ram
  .tdata : { *(.tdata* .tbss*) } > ram
  .bss : { *(.sbss* .bss*) } > ram
}
"""


@dataclass(frozen=True)
class Case:
    task: str
    subject: str
    ours: list[str]
    theirs: list[str] | None
    stdin: Path | None = None


@dataclass(frozen=True)
class Bench:
    binaries: Path
    scratch: Path

    def tool(self, name: str) -> str:
        return str(self.binaries / name)

    def prepare(self, command: list[str], output: str) -> str:
        programs.checked(output, run([*command, "-o", output], self.scratch, 300))
        return output


def load(name: str) -> programs.Program:
    return programs.load(programs.entries_of("programs.toml")[name], HERE)


def small_and_large() -> list[Path]:
    return [load("zlib").root / "adler32.c", load("sqlite").root / "sqlite3.c"]


def compiling(bench: Bench) -> Iterator[Case]:
    empty = bench.scratch / "empty.c"
    empty.touch()
    tasks = [("-O2 -c", empty), *((flags, source) for flags in ["-E", "-O0 -c", "-O0 -g -c", "-O2 -g -c"]
                                  for source in small_and_large())]
    for flags, source in tasks:
        words = [*flags.split(), "-w", str(source), "-o", "out"]
        yield Case(f"`{flags}`", source.name, [bench.tool("mdcc"), *words], ["gcc", *words])


def generating(bench: Bench) -> Iterator[Case]:
    for description in ["examples/wren.md", "targets/x86_64.md"]:
        command = [bench.tool("mdcc-md"), "build", str(ROOT / description), "-o", "out.so"]
        yield Case("Generate a plug-in", Path(description).name, command, None)


def assembling(bench: Bench) -> Iterator[Case]:
    for target, gnu in [("x86_64", ["as"]), ("riscv64", ["riscv64-linux-gnu-as", "-march=rv64gc"])]:
        for source in small_and_large():
            text = bench.prepare([bench.tool("mdcc"), f"--target={target}", "-O2", "-w", "-S", str(source)],
                                 f"{source.stem}.s")
            yield Case(f"Assemble for `{target}`", text,
                       [bench.tool("mdcc-as"), f"--target={target}", text, "-o", "out"], [*gnu, text, "-o", "out"])


def bare_programs() -> dict[str, programs.Program]:
    mandelbrot = programs.Program(ROOT, [ROOT / "examples" / "mandelbrot.c"], [], [], None)
    return {"mandelbrot": mandelbrot, "lua": load("lua")}


def linking(bench: Bench) -> Iterator[Case]:
    (bench.scratch / "link.ld").write_text(LINKER_SCRIPT)
    libgcc = subprocess.check_output([*simulator.GCC, "-print-libgcc-file-name"], text=True).strip()
    libraries = [flag for flag in simulator.GCC if flag.startswith("-L")] + ["-lc", "-lm", libgcc]
    for name, program in bare_programs().items():
        objects = [bench.prepare([*simulator.GCC, "-O0", "-c", str(source)], f"{source.stem}.o")
                   for source in [*program.sources, simulator.START]]
        words = [*objects, *libraries, "-T", "link.ld", "-o", "out"]
        yield Case("Link for `riscv32`", name, [bench.tool("mdcc-ld"), "--target=riscv32", *words],
                   ["riscv64-unknown-elf-ld", "-melf32lriscv", "--gc-sections", "--no-relax", *words])


def simulating(bench: Bench) -> Iterator[Case]:
    for name, program in bare_programs().items():
        words = [str(simulator.build(name, program)), *program.arguments]
        yield Case("Simulate `riscv32`", name, [bench.tool("mdcc-sim"), "--target=riscv32", *words],
                   ["qemu-riscv32", *words], program.stdin)


GROUPS = {"compile": compiling, "generate": generating, "assemble": assembling, "link": linking,
          "simulate": simulating}


def least_milliseconds(bench: Bench, command: list[str], stdin: Path | None, budget: float) -> float:
    times: list[float] = []
    while not times or (len(times) < MOST_RUNS and sum(times) < budget):
        times.append(programs.checked(command[0], run(command, bench.scratch, 600, stdin)).cpu_seconds)
    return 1000 * min(times)


def rounded(number: float) -> str:
    return f"{number:,.{max(0, 1 - math.floor(math.log10(number)))}f}"


def print_row(bench: Bench, case: Case, budget: float) -> None:
    ours = least_milliseconds(bench, case.ours, case.stdin, budget)
    cells = [case.task, case.subject, rounded(ours), "", ""]
    if case.theirs:
        theirs = least_milliseconds(bench, case.theirs, case.stdin, budget)
        cells[3:] = [rounded(theirs), rounded(theirs / ours)]
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=GROUPS)
    parser.add_argument("--bin", type=Path, default=ROOT / "build" / "bin", help="mdcc's directory")
    parser.add_argument("--seconds", type=float, default=SECONDS_A_CASE, help="repeat each command this long")
    options = parser.parse_args()
    print("| Task | Input | mdcc, CPU ms | GCC, binutils or QEMU | Speed-up |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.bin.resolve(), Path(scratch))
        for group in options.only or GROUPS:
            for case in GROUPS[group](bench):
                print_row(bench, case, options.seconds)
    return 0


if __name__ == "__main__":
    sys.exit(main())
