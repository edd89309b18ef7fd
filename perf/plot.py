#!/usr/bin/env python3
"""Draws Rill's speed over its rival's for every case, from files that `rill_perf --benchmark_out=FILE` wrote.

Each file is one device. A case is drawn at its largest size, against the rival's fastest way. Needs matplotlib.
"""

import argparse
import json
import math
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

Ratios = dict[str, float]

RIVALS = ("Thrust", "par_unseq")
STYLES = (("#0b6fb8", "o"), ("#d9822b", "D"), ("#4a9a2a", "s"), ("#8a56b0", "^"))
CASES_IN_A_PANEL = 64
LOWEST, HIGHEST = 0.2, 10.0


def ratios_in(results: Path) -> Ratios:
    ratios = {}
    runs = [run for run in json.loads(results.read_bytes())["benchmarks"] if "Rill" in run]
    for run in sorted(runs, key=lambda run: float(run["rows"])):
        if times := [time for column, time in run.items() if column.startswith(RIVALS)]:
            ratios[run["name"].split("/")[0]] = min(times) / run["Rill"]
    if not ratios:
        raise ValueError(f"{results} has no race against {' or '.join(RIVALS)}")
    return ratios


def draw(panel: Any, cases: list[str], devices: dict[str, Ratios], rows: int) -> None:
    panel.axvspan(LOWEST / 2, 1, color="#c0392b", alpha=0.08, linewidth=0)
    panel.axvline(1, color="black", linewidth=0.8)
    for number, (device, ratios) in enumerate(devices.items()):
        colour, marker = STYLES[number % len(STYLES)]
        own = [(ratios[case], row) for row, case in enumerate(cases) if case in ratios]
        panel.scatter([min(max(ratio, LOWEST), HIGHEST) for ratio, _ in own], [row for _, row in own],
                      label=device, color=colour, marker=marker, s=18, alpha=0.8, linewidths=0, zorder=3)
    panel.set(xscale="log", xlim=(LOWEST / 1.15, HIGHEST * 1.15), ylim=(rows, -1))
    panel.set_xticks([LOWEST, 0.5, 1, 2, 4, HIGHEST], [f"≤{LOWEST:g}", "0.5", "1", "2", "4", f"≥{HIGHEST:g}"])
    panel.set_yticks(range(len(cases)), cases, fontsize=8)
    panel.xaxis.set_minor_locator(NullLocator())
    panel.grid(alpha=0.25)


def plot(devices: dict[str, Ratios]) -> Figure:
    """The cases are ranked by the first device that ran them."""
    ranks = {case: ratio for ratios in reversed(devices.values()) for case, ratio in ratios.items()}
    cases = sorted(ranks, key=ranks.__getitem__, reverse=True)
    panels = math.ceil(len(cases) / CASES_IN_A_PANEL)
    rows = math.ceil(len(cases) / panels)
    figure = Figure(figsize=(4.8 * panels, 0.17 * rows + 1.2), layout="constrained")
    for number in range(panels):
        draw(figure.add_subplot(1, panels, number + 1), cases[number * rows:(number + 1) * rows], devices, rows)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(devices))
    figure.supxlabel("Rill's speed over its rival's. In the red part, Rill is slower", fontsize="medium")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="its suffix gives the format")
    parser.add_argument("results", nargs="+", metavar="LABEL=FILE")
    chosen = parser.parse_args()
    try:
        named = (each.rpartition("=") for each in chosen.results)
        plot({label or file: ratios_in(Path(file)) for label, _, file in named}).savefig(chosen.picture, dpi=100)
    except (OSError, ValueError, KeyError) as error:
        parser.exit(1, f"Cannot draw the chart: {error}\n")


if __name__ == "__main__":
    main()
