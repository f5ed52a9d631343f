"""Real programs: compile time, run cost and code size, each as a ratio to GCC at the same level."""
import argparse
import json
import shlex
import statistics
import subprocess
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

import debian
from machine import HERE, TARGETS, Finished, Target, counting_plugin, run

NATIVE_RUNS = 7
TEXT = Path("/usr/share/duktape/duktape.c")


class Failed(Exception):
    pass


@dataclass(frozen=True)
class Program:
    root: Path
    sources: list[Path]
    flags: list[str]
    arguments: list[str]
    stdin: Path | None


@dataclass(frozen=True)
class Build:
    executable: Path
    cpu_seconds: float
    peak_kib: int
    text_bytes: int


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", help="programs to measure (default: all)")
    parser.add_argument("--list", type=Path, default=HERE / "programs.toml", help="the programs' definitions")
    parser.add_argument("--mix", action="store_true", help="GCC compiles every second file: an ABI test")
    parser.add_argument("--keep", type=Path, help="build in this folder and leave the files there")
    parser.add_argument("--json", type=Path, help="also write the figures here")


def entries_of(*lists: str) -> dict[str, dict]:
    """The definitions in some of the lists beside this file, by name."""
    return {name: entry for file in lists for name, entry in tomllib.loads((HERE / file).read_text()).items()}


def load(entry: dict, folder: Path) -> Program:
    def words(key: str) -> list[str]:
        return [w.format(workloads=folder / "workloads", text=TEXT) for w in shlex.split(entry.get(key, ""))]

    root = debian.source_package(entry["package"], entry.get("prepare", "")) if "package" in entry else folder
    sources = [path for word in words("sources")
               for path in ([Path(word)] if word.startswith("/") else sorted(root.glob(word)))
               if path.name not in words("without")]
    stdin = next((root / word for word in words("stdin")), None)
    return Program(root, sources, words("flags"), words("arguments"), stdin)


def checked(step: str, finished: Finished) -> Finished:
    if finished.status != 0:
        raise Failed(f"{step}: {finished.reason}")
    return finished


def build(program: Program, compilers: list[list[str]], target: Target, folder: Path) -> Build:
    """Compile the files with `compilers` in turn; the first one links."""
    folder.mkdir(parents=True, exist_ok=True)
    objects = [str(folder / f"{n}-{source.stem}.o") for n, source in enumerate(program.sources)]
    steps = [checked(source.name, run([*compilers[n % len(compilers)], *program.flags, "-c", str(source),
                                       "-o", objects[n]], program.root, 900))
             for n, source in enumerate(program.sources)]
    executable = folder / "program"
    checked("link", run([*compilers[0], *objects, "-o", str(executable), "-lm"], folder, 300))
    sections = subprocess.check_output([target.tool("size"), "-A", *objects], text=True)
    text_bytes = sum(int(line.split()[1]) for line in sections.splitlines() if line.startswith(".text"))
    return Build(executable, sum(s.cpu_seconds for s in steps), max(s.peak_kib for s in steps), text_bytes)


def execute(program: Program, built: Build, target: Target) -> tuple[bytes, float]:
    """The output and the cost: CPU seconds on the host, instructions under QEMU."""
    folder = built.executable.parent
    counter = ["-plugin", str(counting_plugin()), "-d", "plugin", "-D", "count"] if target.qemu else []
    finished = checked("run", run([*target.runner, *counter, "./program", *program.arguments],
                                  folder, 600, program.stdin))
    return finished.output, int((folder / "count").read_text()) if target.qemu else finished.cpu_seconds


def measure(program: Program, options: argparse.Namespace, folder: Path) -> dict[str, float]:
    target = TARGETS[options.target]
    tested_cc = [*options.cc, f"-O{options.level}", "-w"]
    reference_cc = [*target.gcc, f"-O{options.level}", "-w"]
    tested = build(program, [tested_cc, reference_cc] if options.mix else [tested_cc], target, folder / "tested")
    reference = build(program, [reference_cc], target, folder / "gcc")
    costs, reference_costs = [], []
    for _ in range(1 if target.qemu else NATIVE_RUNS):
        output, cost = execute(program, tested, target)
        expected, reference_cost = execute(program, reference, target)
        if output != expected:
            raise Failed("output differs from GCC's")
        costs.append(cost)
        reference_costs.append(reference_cost)
    return {"compile_speedup": reference.cpu_seconds / tested.cpu_seconds,
            "compile_memory": tested.peak_kib / reference.peak_kib,
            "run_cost": min(costs) / min(reference_costs),
            "code_size": tested.text_bytes / reference.text_bytes}


def print_row(name: str, figures: dict[str, float]) -> None:
    print(f"{name:10}" + "".join(f"  {key} {value:6.2f}" for key, value in figures.items()), flush=True)


def main(options: argparse.Namespace) -> int:
    entries = tomllib.loads(options.list.read_text())
    names = options.names or list(entries)
    rows = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            try:
                program = load(entries[name], options.list.resolve().parent)
                rows[name] = measure(program, options, (options.keep or Path(scratch)).resolve() / name)
                print_row(name, rows[name])
            except Failed as failure:
                print(f"{name:10}  FAILED {failure}", flush=True)
    keys: dict[str, float] = next(iter(rows.values()), {})
    means = {key: statistics.geometric_mean(row[key] for row in rows.values()) for key in keys}
    print_row("geomean", means)
    failed = len(names) - len(rows)
    if options.json:
        options.json.write_text(json.dumps({"programs": rows, "geomean": means, "failed": failed}, indent=1))
    print(f"{len(rows)} passed, {failed} failed")
    return 1 if failed else 0
