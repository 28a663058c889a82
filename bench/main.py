"""Times libsimgraph beside its peers, checks that they agree, and prints a Markdown table."""

import argparse
import dataclasses
import importlib
import json
import math
import statistics
import sys
from pathlib import Path

import simgraph

from chart import draw
from harness import THREADS, Result, Workload

ROWS = sorted(path.stem for path in (Path(__file__).parent / "rows").glob("[!_]*.py"))


def describe(result: Result) -> str:
    peers = ", ".join(f"{name} {seconds:.3g} s" for name, seconds in result.peers.items())
    return (
        f"{result.workload.name} | {result.graph} | ours {result.ours:.3g} s | {peers} | "
        f"{result.ratio:.2f}x"
    )


def summary_row(workload: Workload, results: list[Result]) -> str:
    ranked = sorted((r for r in results if math.isfinite(r.ratio)), key=lambda r: r.ratio)
    mean = statistics.geometric_mean(r.ratio for r in ranked)
    least, most = ranked[0], ranked[-1]
    target = f"{workload.mean:.3g}×" + (f", each {workload.each:.3g}×" if workload.each else "")
    cells = (
        workload.name,
        statistics.mode(r.fastest_peer for r in ranked),
        f"**{mean:.3g}×**",
        f"{least.ratio:.3g}× {least.graph}",
        f"{most.ratio:.3g}× {most.graph}",
        target,
        "met" if mean >= workload.mean and least.ratio >= workload.each else "missed",
    )
    return f"| {' | '.join(cells)} |"


def print_table(results: list[Result]) -> None:
    print("| workload | usual fastest peer | mean | least | most | target | |")
    print("|---|---|---|---|---|---|---|")
    for workload in dict.fromkeys(result.workload for result in results):
        print(summary_row(workload, [r for r in results if r.workload == workload]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    parser.add_argument("--instructions", choices=["portable", "avx2", "avx512"])
    parser.add_argument("--json", type=Path, help="also write every timing to this file")
    parser.add_argument("--chart", type=Path, help="also draw the speed-ups in this SVG file")
    options = parser.parse_args()
    if options.instructions:
        simgraph.configure(instructions=options.instructions)
    simgraph.configure(threads=THREADS)

    results = []
    for row in options.rows or ROWS:
        for result in importlib.import_module(f"rows.{row}").run():
            print(describe(result), file=sys.stderr, flush=True)
            results.append(result)
            if options.json:
                options.json.write_text(json.dumps([dataclasses.asdict(r) for r in results]))
    print_table(results)
    if options.chart:
        draw(results, options.chart)


if __name__ == "__main__":
    main()
