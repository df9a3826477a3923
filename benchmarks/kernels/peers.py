"""Builds a workload in each of the ways that are compared. Every builder returns a function that runs it once."""

from __future__ import annotations

import ctypes
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from workloads import Array, Workload, aligned

Kernel = Callable[[], Array]
LLVM = Path("/usr/lib/llvm-22/bin")

OUT_PARAMETERS = "--buffer-results-to-out-params=hoist-static-allocs modify-public-functions"
LOWERING = [
    OUT_PARAMETERS,
    "--buffer-deallocation-pipeline",
    "--convert-bufferization-to-memref",
    "--convert-linalg-to-loops",
    "--test-math-polynomial-approximation",  # The only vector exp in mlir-opt; without it each lane calls libm.
    "--convert-vector-to-scf=full-unroll",
    "--expand-strided-metadata",
    "--lower-affine",
    "--canonicalize",
    "--cse",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm=reassociate-fp-reductions",
    "--convert-math-to-llvm",
    "--finalize-memref-to-llvm",
    "--convert-func-to-llvm=use-bare-ptr-memref-call-conv",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def pipe(text: str, *commands: list[str | Path]) -> str:
    for command in commands:
        text = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
    return text


def compiled(work: Workload, inputs: list[Array], text: str, command: list[str | Path]) -> Kernel:
    """Runs a command that turns the text into a shared library, and binds the workload's function to the inputs."""
    with tempfile.TemporaryDirectory() as scratch:
        library = Path(scratch, "kernel.so")
        pipe(text, [*command, "-o", library])
        function = ctypes.CDLL(str(library))[work.function]
    result = aligned(work.numpy(*inputs).shape)
    if work.in_place:
        result[...], inputs = inputs[-1], inputs[:-1]
    pointers = [array.ctypes.data_as(ctypes.c_void_p) for array in [*inputs, result]]

    def run() -> Array:
        function(*pointers)
        return result

    return run


def tinytile(work: Workload, inputs: list[Array], tool: str, *flags: str) -> Kernel:
    return compiled(work, inputs, work.source(), [tool, "build", *flags, "-"])


def through_llvm(work: Workload, inputs: list[Array], tool: str) -> Kernel:
    """The cpu schedule and @lower_to_llvm, through clang. As in C, the result is written to the caller's array."""
    ir = pipe(
        work.source(),
        [tool, "--schedule=cpu", "--threads=1", "-"],
        [tool, "opt", OUT_PARAMETERS, "--llvm-request-c-wrappers", "-"],
        [tool, "--schedule=lower_to_llvm", "-"],
        [LLVM / "mlir-translate", "--mlir-to-llvmir"],
    )
    with tempfile.TemporaryDirectory() as scratch:
        library = Path(scratch, "kernel.so")
        flags = ["-O2", "-march=native", "-Wno-override-module", "-shared", "-fPIC"]
        pipe(ir, [LLVM / "clang", *flags, "-x", "ir", "-", "-lm", "-o", library])
        function = ctypes.CDLL(str(library))[f"_mlir_ciface_{work.function}"]
    result = aligned(work.numpy(*inputs).shape)
    if work.in_place:
        result[...], inputs = inputs[-1], inputs[:-1]
    arguments = [descriptor(array) for array in [*inputs, result]]

    def run() -> Array:
        function(*arguments)
        return result

    return run


def descriptor(array: Array) -> ctypes.Array[ctypes.c_int64]:
    """A memref as MLIR passes it: two pointers, the offset, the sizes and the strides."""
    fields = [array.ctypes.data, array.ctypes.data, 0, *array.shape, *(stride // array.itemsize for stride in array.strides)]
    return (ctypes.c_int64 * len(fields))(*fields)


def upstream(work: Workload, inputs: list[Array]) -> Kernel:
    """The hand-written schedule, through mlir-opt and LLVM."""
    target = ["-O3", f"-mtriple={pipe('', [LLVM / 'llvm-config', '--host-target']).strip()}", "-mcpu=native"]
    preload = f"--transform-preload-library=transform-library-paths={work.hand_schedule()}"
    lower: list[str | Path] = [LLVM / "mlir-opt", preload, "--transform-interpreter", *LOWERING]
    ir = pipe(work.source(), lower, [LLVM / "mlir-translate", "--mlir-to-llvmir"])
    # llc ignores -fp-contract on x86, so fused multiply-adds have to be allowed instruction by instruction.
    ir = re.sub(r"= (fadd|fsub|fmul) ", r"= \1 contract ", ir)
    assembly = pipe(ir, [LLVM / "opt", "-S", *target], [LLVM / "llc", *target, "-relocation-model=pic"])
    return compiled(work, inputs, assembly, ["cc", "-shared", "-x", "assembler", "-", "-lm"])


def openblas(threads: int) -> str:
    """Sets the threads of the OpenBLAS behind NumPy, and returns its configuration."""
    mapped = [line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines() if "libopenblas" in line]
    if not mapped:
        raise SystemExit("this NumPy does not use OpenBLAS; on Debian, install libopenblas-dev")
    library = ctypes.CDLL(mapped[0])
    library.openblas_set_num_threads(threads)
    library.openblas_get_config.restype = ctypes.c_char_p
    return str(library.openblas_get_config().decode())


def halide(work: Workload, inputs: list[Array]) -> Kernel:
    import halide as hl

    buffers = [hl.Buffer(array.T) for array in inputs]  # Halide's first dimension is the contiguous one.
    result = aligned(work.numpy(*inputs).shape)
    c, x, y, n, co, xo = (hl.Var(name) for name in "c x y n co xo".split())
    out, stage = hl.Func("out"), hl.Func("stage")
    if work.function == "conv_relu":
        image, weights, bias = buffers
        r = hl.RDom([(0, len(inputs[1])), (0, 3), (0, 3)])
        packed = hl.Func("packed")
        packed[c, n, x, y] = weights[c, x, y, n]
        stage[c, x, y, n] = bias[c]
        stage[c, x, y, n] += packed[c, r.x, r.y, r.z] * image[r.x, x + r.y, y + r.z, n]
        out[c, x, y, n] = hl.max(stage[c, x, y, n], 0.0)
        out.tile(c, x, co, xo, c, x, 16, 5).reorder(c, x, xo, y, n, co)
        out.vectorize(c, 8).unroll(c).unroll(x)
        stage.compute_at(out, xo).vectorize(c, 8).unroll(c).unroll(x)
        stage.update().reorder(c, x, r.x, r.y, r.z).vectorize(c, 8).unroll(c).unroll(x).unroll(r.x, 2)
        packed.compute_at(out, co).bound_extent(c, 16).vectorize(c, 8)
    else:
        (image,) = buffers
        third = hl.f32(1 / 3)
        stage[x, y] = (image[x, y] + image[x + 1, y] + image[x + 2, y]) * third
        out[x, y] = (stage[x, y] + stage[x, y + 1] + stage[x, y + 2]) * third
        out.vectorize(x, 32)
        stage.store_root().compute_at(out, y).vectorize(x, 32)  # A sliding window of rows.
    for variable, extent in zip(out.args(), reversed(result.shape)):
        out.bound(variable, 0, extent)
    out.compile_jit()
    target = hl.Buffer(result.T)

    def run(_alive: object = buffers) -> Array:
        out.realize(target)
        return result

    return run


def numpy(work: Workload, inputs: list[Array]) -> Kernel:
    return lambda: work.numpy(*inputs)


def peers_of(work: Workload, inputs: list[Array]) -> dict[str, Kernel]:
    peers: dict[str, Kernel] = {"NumPy": numpy(work, inputs)}
    if work.hand_schedule():
        peers["MLIR"] = upstream(work, inputs)
    if work.function in ("conv_relu", "blur"):
        peers["Halide"] = halide(work, inputs)
    return peers
