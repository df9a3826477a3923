#!/usr/bin/python3
"""Times tinytile-interp's kernels beside their peers, in one process, after checking every result.

Prints Markdown tables. Needs Debian's mlir-22-tools, llvm-22, clang, clang-22, python3-numpy, libopenblas-dev and python3-halide.
"""

from __future__ import annotations

import argparse
import ctypes
import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

# OpenBLAS reads these as it loads, and they could hold it to the kernels of an older processor.
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(variable, None)
sys.dont_write_bytecode = True

import chart  # noqa: E402
import numpy as np  # noqa: E402
import peers  # noqa: E402
from workloads import OTHER_SHAPES, STANDARD, Array, Workload  # noqa: E402

TOLERANCE = 1e-4  # The largest error allowed, relative to the largest expected value.
OURS, PEERS = ["cpu", "hand"], ["MLIR", "NumPy", "Halide"]


def check(work: Workload, inputs: list[Array], kernels: dict[str, peers.Kernel]) -> None:
    expected = work.numpy(*(array.astype(np.float64) for array in inputs))
    for who, kernel in kernels.items():
        for _ in range(1 if work.in_place else 2):  # Twice, to catch a kernel that overwrites an input.
            error = np.abs(kernel() - expected).max() / np.abs(expected).max()
            if not error <= TOLERANCE:
                sys.exit(f"{who} gets {work.name} wrong: relative error {error:.1e}")


def best_times(kernels: dict[str, peers.Kernel], seconds: float, clock: Callable[[], float] = time.perf_counter) -> dict[str, float]:
    """The kernels take turns, so that a slow spell of the machine falls on all of them."""
    best, end = dict.fromkeys(kernels, float("inf")), time.perf_counter() + seconds * len(kernels)
    while time.perf_counter() < end:
        for who, kernel in kernels.items():
            for _ in range(3):
                start = clock()
                kernel()
                best[who] = min(best[who], clock() - start)
    return best


def compare(works: list[Workload], options: argparse.Namespace, peak: float) -> dict[str, dict[str, float]]:
    print(f"\n| Kernel | {' | '.join(f'{who}, ms' for who in OURS + PEERS)} | cpu, of peak | cpu over best peer |")
    print("|---|" + "---:|" * (len(OURS + PEERS) + 2))
    seconds, ratios = {}, []
    for work in works:
        inputs = work.inputs()
        kernels = {"cpu": peers.tinytile(work, inputs, options.tool, "--schedule=cpu", "--threads=1", *options.flag)}
        if work.hand_schedule() and not work.in_place:  # The one for loops needs upstream's affine vectorizer.
            kernels["hand"] = peers.tinytile(work, inputs, options.tool, f"--schedule={work.hand_schedule()}", "--threads=1")
        kernels |= peers.peers_of(work, inputs)
        check(work, inputs, kernels)
        times = seconds[work.name] = best_times(kernels, options.seconds)
        ratios.append(min(times[who] for who in PEERS if who in times) / times["cpu"])
        cells = " | ".join(f"{times[who] * 1e3:.3g}" if who in times else "" for who in OURS + PEERS)
        print(f"| {work.name} | {cells} | {work.flops() / times['cpu'] / 1e9 / peak:.0%} | {ratios[-1]:.2f}x |", flush=True)
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.2f}x, lowest {min(ratios):.2f}x.")
    return seconds


def beside_llvm(works: list[Workload], options: argparse.Namespace) -> None:
    """The cpu schedule through C, and through @lower_to_llvm, in CPU time."""
    print("\n| Kernel | C, ms | LLVM, ms | LLVM's time over C's |\n|---|---:|---:|---:|")
    for work in works:
        inputs = work.inputs()
        kernels = {
            "C": peers.tinytile(work, inputs, options.tool, "--schedule=cpu", "--threads=1"),
            "LLVM": peers.through_llvm(work, inputs, options.tool),
        }
        check(work, inputs, kernels)
        times = best_times(kernels, options.seconds, time.thread_time)
        print(f"| {work.name} | {times['C'] * 1e3:.3g} | {times['LLVM'] * 1e3:.3g} | {times['LLVM'] / times['C']:.2f} |", flush=True)


def scaling(options: argparse.Namespace) -> None:
    """What a second thread gains."""
    kernels: dict[str, peers.Kernel] = {}
    conv, matmul = STANDARD[:2]
    inputs = {work.name: work.inputs() for work in (conv, matmul)}
    for threads in (1, 2):
        for work in (conv, matmul):
            flags = ["--schedule=cpu", f"--threads={threads}"]
            kernels[f"{work.name}/{threads}"] = peers.tinytile(work, inputs[work.name], options.tool, *flags)
    times = best_times(kernels, options.seconds)
    for threads in (1, 2):  # Apart from ours, since its idle threads spin.
        peers.openblas(threads)
        times |= best_times({f"OpenBLAS matmul/{threads}": lambda: matmul.numpy(*inputs[matmul.name])}, options.seconds)
    print("\n| Kernel | 1 thread, ms | 2 threads, ms | Gain |\n|---|---:|---:|---:|")
    for name in (conv.name, matmul.name, "OpenBLAS matmul"):
        one, two = times[f"{name}/1"], times[f"{name}/2"]
        print(f"| {name} | {one * 1e3:.3g} | {two * 1e3:.3g} | {one / two:.2f}x |")


def keep_freed_memory() -> None:
    """Freed memory stays mapped, so that page faults are not timed."""
    libc, trim_threshold, mmap_max = ctypes.CDLL(None), -1, -4
    libc.mallopt(trim_threshold, 1 << 30)
    libc.mallopt(mmap_max, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="*", metavar="TEXT", help="time only the kernels whose names hold one of these")
    parser.add_argument("--tables", default="standard,shapes,llvm,threads", help="which tables to print (default: %(default)s)")
    parser.add_argument("--tool", default="bin/tinytile-interp")
    parser.add_argument("--flag", action="append", default=[], help="a flag for the tool, such as --flag=--set=most_rows=4")
    parser.add_argument("--seconds", type=float, default=1, help="how long to time each kernel")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="draw the standard table")
    options = parser.parse_args()

    keep_freed_memory()
    report = peers.pipe(STANDARD[1].source(), [options.tool, "bench", "--schedule=cpu", "--threads=1", "--json", "-"])
    peak = json.loads(report)["core_peak_gflops"]
    print(f"One core's peak: {peak:.0f} GFLOP/s. {peers.openblas(1)}")

    for table, works in {"standard": STANDARD, "shapes": OTHER_SHAPES}.items():
        works = [work for work in works if any(text in work.name for text in options.only or [""])]
        if works and table in options.tables:
            seconds = compare(works, options, peak)
            if options.chart and table == "standard":
                options.chart.write_text(chart.svg(seconds))
    if "llvm" in options.tables:
        beside_llvm([work for work in STANDARD if any(text in work.name for text in options.only or [""])], options)
    if "threads" in options.tables and not options.only:
        scaling(options)


if __name__ == "__main__":
    main()
