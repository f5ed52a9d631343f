#!/usr/bin/env python3
"""mdcc-sim's time beside qemu-riscv32's, on the same files: real programs that GCC built."""
import argparse
import statistics
import sys
import tomllib
from pathlib import Path

import programs
from machine import CACHE, HERE, Finished, run

PICOLIBC = Path("/usr/lib/picolibc/riscv64-unknown-elf")
# Code and data go above the description's memory, which is too small for them.
GCC = ["riscv64-unknown-elf-gcc", "-march=rv32im", "-mabi=ilp32", "-O2", "-w", "-nostdlib",
       f"-isystem{PICOLIBC}/include", f"-L{PICOLIBC}/lib/rv32im/ilp32",
       "-Wl,-Ttext-segment=0x40000000"]
START = HERE / "workloads" / "bare_riscv32.c"
NAMES = ["lua", "duktape", "bzip2", "zlib", "lz4", "stb"]
NEEDS_AN_OPERATING_SYSTEM = {"-DLUA_USE_POSIX", "gzlib.c", "gzread.c", "gzwrite.c", "gzclose.c"}


def build(name: str, program: programs.Program) -> Path:
    executable = CACHE / "simulator" / name
    if not executable.exists():
        executable.parent.mkdir(parents=True, exist_ok=True)
        words = [word for word in [*program.flags, *map(str, program.sources)]
                 if Path(word).name not in NEEDS_AN_OPERATING_SYSTEM]
        command = [*GCC, *words, str(START), "-o", str(executable),
                   "-lc", "-lm", "-lgcc"]
        programs.checked("build", run(command, program.root, 900))
    return executable


def measure(name: str, program: programs.Program, options: argparse.Namespace) -> list[float]:
    """Prints a row, and gives the ratios to QEMU without and with cycles."""
    executable = build(name, program)

    def execute(runner: list[str]) -> Finished:
        command = [*runner, str(executable), *program.arguments]
        return programs.checked(runner[0], run(command, executable.parent, 900, program.stdin))

    simulator = [str(options.simulator.resolve()), "--target=riscv32", "--pairs"]
    runners = [["qemu-riscv32"], simulator, [*simulator, "--stats"]]
    rounds = [[execute(runner) for runner in runners] for _ in range(options.runs)]
    if len({finished.output for row in rounds for finished in row}) != 1:
        raise programs.Failed("the output differs from QEMU's")
    qemu, plain, timed = (min(f.cpu_seconds for f in column) for column in zip(*rounds))
    millions = int(rounds[0][-1].errors.split()[1]) / 1e6
    print(f"{name:10} {millions:12.0f} {qemu:8.2f} {plain:8.2f} {millions / plain:8.0f}"
          f" {plain / qemu:8.2f} {timed / qemu:12.2f}", flush=True)
    return [plain / qemu, timed / qemu]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=NAMES, help=f"some of: {' '.join(NAMES)}")
    parser.add_argument("--simulator", type=Path, default=HERE.parent / "build/bin/mdcc-sim")
    parser.add_argument("--runs", type=int, default=3, help="the least CPU time of these counts")
    options = parser.parse_args()
    entries = tomllib.loads((HERE / "programs.toml").read_text())
    print("program    million_insn   qemu_s    sim_s     MIPS    ratio  with_cycles")
    ratios = []
    for name in options.names:
        try:
            ratios.append(measure(name, programs.load(entries[name], HERE), options))
        except programs.Failed as failure:
            print(f"{name:10} FAILED {failure}")
            return 1
    plain, timed = map(statistics.geometric_mean, zip(*ratios))
    print(f"{'geomean':50} {plain:8.2f} {timed:12.2f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
