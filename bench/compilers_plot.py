"""The plot of compile time against run time."""
from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, NullLocator


@dataclass(frozen=True)
class Point:
    """Times are ratios to those of gcc -O2."""
    compiler: str
    level: str
    compile_time: float
    run_time: float


NAMES = {"mdcc": "mdcc", "gcc": "GCC", "clang": "Clang", "tcc": "tcc"}
COLOURS = {"mdcc": "#d55e00", "gcc": "#0072b2", "clang": "#009e73", "tcc": "#555555"}
MARKERS = {"-O0": "X", "-O1": "^", "-Os": "s", "-O2": "o"}


def draw_compiler(axes: Axes, compiler: str, points: list[Point]) -> None:
    points = sorted(points, key=lambda point: point.compile_time)
    colour = COLOURS[compiler]
    axes.plot([point.compile_time for point in points], [point.run_time for point in points],
              color=colour, linewidth=1, alpha=0.5)
    for point in points:
        axes.plot(point.compile_time, point.run_time, color=colour, marker=MARKERS[point.level or "-O0"],
                  markersize=9, markeredgecolor="white")
    side = 1 if compiler == "gcc" else -1  # GCC's and Clang's first points nearly meet
    axes.annotate(NAMES[compiler], (points[0].compile_time, points[0].run_time), (10 * side, 0),
                  textcoords="offset points", ha="left" if side > 0 else "right", va="center",
                  color=colour, fontsize=12, fontweight="bold")


def draw_axes(axes: Axes, program_count: int) -> None:
    axes.set(xscale="log", yscale="log", xlabel="Compile time, relative to gcc -O2",
             ylabel="Run time, relative to gcc -O2",
             title=f"Geometric means of {program_count} programs on x86-64; lower left is better")
    axes.set_xticks([1 / 200, 1 / 100, 1 / 50, 1 / 20, 1 / 10, 1 / 5, 1 / 2, 1])
    axes.set_yticks([0.8, 1, 1.25, 1.5, 2, 3, 4])
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: "1" if x == 1 else f"1/{1 / x:.0f}"))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{y:g}"))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_minor_locator(NullLocator())
    axes.margins(0.1)
    axes.grid(color="#e5e5e5")
    axes.legend([Line2D([], [], color="black", marker=marker, linestyle="") for marker in MARKERS.values()],
                MARKERS, loc="upper right")


def write_plot(points: list[Point], program_count: int, path: Path) -> None:
    figure = Figure(figsize=(8, 5), layout="tight")
    axes = figure.subplots()
    for compiler in NAMES:
        draw_compiler(axes, compiler, [point for point in points if point.compiler == compiler])
    draw_axes(axes, program_count)
    with matplotlib.rc_context({"svg.hashsalt": "mdcc"}):
        figure.savefig(path, metadata={"Date": None})
