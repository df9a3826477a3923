#!/usr/bin/python3
"""Times the gemm of examples/blas beside OpenBLAS, on one thread, after checking both results.

The two take turns, and each is given its shortest time. Needs a C compiler, and Debian's python3-numpy and libopenblas-dev.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

sys.dont_write_bytecode = True

import compare  # noqa: E402
import peers  # noqa: E402
from workloads import STANDARD  # noqa: E402

LIBRARY = Path(__file__).resolve().parents[2] / "examples" / "blas" / "lib"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default="bin/tinytile-interp")
    parser.add_argument("--flag", action="append", default=[], help="a flag for the tool, such as --flag=--set=kc=384")
    parser.add_argument("--seconds", type=float, default=3, help="how long to time each kernel")
    options = parser.parse_args()

    compare.keep_freed_memory()
    print(peers.openblas(1))
    print("\n| Kernel | examples/blas, ms | OpenBLAS, ms | Speed over OpenBLAS |\n|---|---:|---:|---:|")
    for work in STANDARD:
        if not work.function.startswith("matmul"):
            continue
        inputs = work.inputs()
        ours = peers.tinytile(work, inputs, options.tool, f"--library={LIBRARY}", "--schedule=gemm", "--threads=1", *options.flag)
        kernels = {"ours": ours, "OpenBLAS": peers.numpy(work, inputs)}
        compare.check(work, inputs, kernels)
        times = compare.best_times(kernels, options.seconds)
        print(f"| {work.name} | {times['ours'] * 1e3:.3g} | {times['OpenBLAS'] * 1e3:.3g} | {times['OpenBLAS'] / times['ours']:.2f}x |")


if __name__ == "__main__":
    main()
