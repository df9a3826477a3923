"""The kernels that are timed: their MLIR, their inputs, and the same computation in NumPy."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.floating]
Shape = tuple[int, ...]
FOLDER = Path(__file__).resolve().parent / "workloads"


def aligned(shape: Shape) -> Array:
    """A zeroed array that starts on a cache line."""
    size = 4 * math.prod(shape)
    raw = np.zeros(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(np.float32).reshape(shape)


def conv_relu(image: Array, weights: Array, bias: Array) -> Array:
    windows = np.lib.stride_tricks.sliding_window_view(image, weights.shape[1:3], (1, 2)).transpose(0, 1, 2, 4, 5, 3)
    matrix = weights.transpose(1, 2, 0, 3).reshape(-1, len(bias))
    out = np.empty((*windows.shape[:3], len(bias)), image.dtype)
    for n in range(len(out)):
        for h in range(0, out.shape[1], 8):  # im2col, in strips that stay in cache
            strip = out[n, h : h + 8].reshape(-1, len(bias))
            np.matmul(windows[n, h : h + 8].reshape(len(strip), -1), matrix, out=strip)
            strip += bias
            np.maximum(strip, 0, out=strip)
    return out


def mlp(h: Array, *layers: Array) -> Array:
    for weights, bias in zip(layers[::2], layers[1::2]):
        h = h @ weights
        h += bias
        np.maximum(h, 0, out=h)
    return h


def softmax(x: Array) -> Array:
    y: Array = x - x.max(axis=1, keepdims=True)
    np.exp(y, out=y)
    y /= y.sum(axis=1, keepdims=True)
    return y


def blur(image: Array) -> Array:
    def mean(a: Array, b: Array, c: Array) -> Array:
        out = a + b
        out += c
        out *= 1 / 3
        return out

    x = mean(image[:, :-2], image[:, 1:-1], image[:, 2:])
    return mean(x[:-2], x[1:-1], x[2:])


def product_flops(a: Shape, b: Shape, *_: Shape) -> int:
    return 2 * math.prod(a) * b[1]


# For each file: the computation, and its floating-point operations given the shapes of its arguments.
# A kernel that is built on contractions counts only those; max and exp count as one each.
KERNELS: dict[str, tuple[Callable[..., Array], Callable[..., int]]] = {
    "conv_relu": (conv_relu, lambda x, w, _: 2 * x[0] * (x[1] - 2) * (x[2] - 2) * math.prod(w)),
    "matmul": (np.matmul, product_flops),
    "matmul_odd": (np.matmul, product_flops),
    "mlp": (mlp, lambda x, w, *_: 3 * product_flops(x, w)),
    "softmax": (softmax, lambda x: 5 * math.prod(x)),
    "attention": (lambda q, k, v: softmax((q * 0.125) @ k.T) @ v, lambda q, k, _: 4 * math.prod(q) * k[0]),
    "blur": (blur, lambda x: 6 * (x[0] - 1) * (x[1] - 2)),
    "row_sum": (lambda x: x.sum(axis=1), math.prod),
    "gemm_loops": (lambda a, b, c: c + a @ b, product_flops),
}


@dataclass(frozen=True)
class Workload:
    """One of the files, with some of its sizes replaced."""

    function: str
    label: str = ""
    sizes: dict[str, object] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.label or self.function

    @property
    def in_place(self) -> bool:
        """Whether it adds to its last argument instead of returning a result."""
        return "memref<" in self.source()

    def source(self) -> str:
        text = (FOLDER / f"{self.function}.mlir").read_text()
        if not self.sizes:
            return text
        return re.sub(rf"(?<![\d.f])({'|'.join(self.sizes)})(?!\d)", lambda old: str(self.sizes[old[0]]), text)

    def hand_schedule(self) -> Path | None:
        """The schedule for upstream's tools, which is written for the file's own sizes."""
        return None if self.sizes else FOLDER / f"{self.function}.schedule.mlir"

    def shapes(self) -> list[Shape]:
        arguments = self.source().split("func.func")[1].split(")")[0]
        return [tuple(map(int, sizes.split("x"))) for sizes in re.findall(r"<([\dx]+)xf32>", arguments)]

    def inputs(self) -> list[Array]:
        random = np.random.default_rng(0)
        return [random.standard_normal(dtype=np.float32, out=aligned(shape)) for shape in self.shapes()]

    def numpy(self, *inputs: Array) -> Array:
        return KERNELS[self.function][0](*inputs)

    def flops(self) -> int:
        return KERNELS[self.function][1](*self.shapes())


def matmul_of(m: int, k: int, n: int) -> Workload:
    return Workload("matmul_odd", f"matmul {m}x{k}x{n}", {"509": m, "767": k, "1021": n})


def conv_of(n: int, h: int, w: int, c: int, f: int) -> Workload:
    sizes: dict[str, object] = {
        "5x82x102x128": f"{n}x{h + 2}x{w + 2}x{c}", "5x80x100x128": f"{n}x{h}x{w}x{f}", "128x3x3x128": f"{c}x3x3x{f}", "128": f,
    }
    return Workload("conv_relu", f"conv_relu {n}x{h}x{w}x{c} to {f}", sizes)


def resized(function: str, **sizes: tuple[int, int]) -> Workload:
    """Each size is given as (the file's, the new one)."""
    label = f"{function} {'x'.join(str(new) for _, new in sizes.values())}"
    return Workload(function, label, {str(old): new for old, new in sizes.values()})


def blur_of(h: int, w: int) -> Workload:
    return Workload("blur", f"blur {h}x{w}", {"1536": h, "1538": h + 2, "2560": w, "2562": w + 2})


STANDARD = [Workload(function) for function in KERNELS]

OTHER_SHAPES = [
    *(conv_of(*s) for s in [(1, 56, 56, 64, 64), (4, 14, 14, 256, 256), (2, 7, 7, 512, 512), (1, 112, 112, 3, 32), (3, 37, 53, 40, 72)]),
    *(matmul_of(*s) for s in [(128, 128, 128), (384, 640, 896), (2048, 2048, 2048), (333, 1555, 277)]),
    *(matmul_of(*s) for s in [(64, 4096, 1024), (4096, 64, 512), (4096, 1024, 24)]),
    *(resized("mlp", batch=(256, b), width=(1024, w)) for b, w in [(8, 1024), (64, 2048), (500, 600)]),
    *(resized("softmax", rows=(4096, r), columns=(1024, c)) for r, c in [(64, 50257), (1000, 3001), (30000, 77)]),
    *(resized("attention", tokens=(2048, n), depth=(64, d)) for n, d in [(512, 32), (1500, 80), (4096, 128)]),
    *(blur_of(*s) for s in [(480, 640), (1079, 1917), (600, 8000)]),
    *(resized("row_sum", rows=(8, r), columns=(1048576, c)) for r, c in [(1, 4000003), (3, 3000000), (4096, 1000), (100000, 30)]),
    *(resized("gemm_loops", size=(512, n)) for n in [300, 1024]),
]
