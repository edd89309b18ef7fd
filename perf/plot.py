#!/usr/bin/env python3
"""Plots throughput against size, from the file that `rill_perf --benchmark_out=FILE` wrote. Needs matplotlib."""

import argparse
import json
import math
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

Run = dict[str, Any]

CASES = "transform,accumulate,exclusive_scan,transform_if,merge,sort"
COLOURS = {"Rill": "#0b6fb8", "Thrust": "#4a9a2a", "par_unseq": "#8a56b0", "Boost.Compute": "#d9822b"}
PANELS_IN_A_ROW = 3


def runs_of(case: str, runs: list[Run]) -> list[Run]:
    own = [run for run in runs if run["name"].split("/")[0] == case and "rows" in run]
    if not own:
        raise ValueError(f"no run of the case '{case}'")
    return sorted(own, key=lambda run: float(run["rows"]))


def draw(panel: Any, case: str, runs: list[Run]) -> None:
    def line(points: list[tuple[Run, float]], **style: Any) -> None:
        if points:
            panel.plot([math.log2(run["rows"]) for run, _ in points],
                       [run["rows"] / seconds / 1e9 for run, seconds in points], **style)

    line([(run, run["bytes"] / run["copy_bandwidth"]) for run in runs if "copy_bandwidth" in run],
         label="The driver's copy of as many bytes", color="grey", linestyle=":")
    for name, colour in reversed(COLOURS.items()):
        line([(run, run[name]) for run in runs if name in run], label=name, color=colour, marker="o", markersize=3)

    powers = [round(math.log2(run["rows"])) for run in runs]
    panel.set_xticks(powers, [f"$2^{{{power}}}$" for power in powers])
    panel.set(title=case, yscale="log")
    panel.yaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_locator=NullLocator(), major_formatter="{x:g}")
    panel.grid(alpha=0.25)


def plot(runs: list[Run], cases: list[str], title: str) -> Figure:
    columns = min(len(cases), PANELS_IN_A_ROW)
    rows = math.ceil(len(cases) / columns)
    figure = Figure(figsize=(3.6 * columns, 2.9 * rows + 0.6), layout="constrained")
    for number, case in enumerate(cases, start=1):
        draw(figure.add_subplot(rows, columns, number), case, runs_of(case, runs))
    lines, labels = figure.axes[0].get_legend_handles_labels()
    figure.axes[0].legend(lines[::-1], labels[::-1], fontsize="x-small")
    figure.suptitle(title)
    figure.supxlabel("Elements", fontsize="medium")
    figure.supylabel("Billions of elements a second", fontsize="medium")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("picture", type=Path, help="its suffix gives the format")
    parser.add_argument("--cases", default=CASES, help="default: %(default)s")
    parser.add_argument("--title", default="")
    chosen = parser.parse_args()
    try:
        runs = json.loads(chosen.results.read_bytes())["benchmarks"]
        plot(runs, chosen.cases.split(","), chosen.title).savefig(chosen.picture, dpi=100)
    except (OSError, ValueError, KeyError) as error:
        parser.exit(1, f"Cannot plot {chosen.results}: {error}\n")


if __name__ == "__main__":
    main()
