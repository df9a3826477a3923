"""Calls the kernel of dense.mlir from NumPy, and compares the result with NumPy's own. Usage: call.py LIBRARY"""

import ctypes
import os
import sys

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# The kernel sees only pointers, so let ctypes refuse an array of another type, rank or order.
MATRIX, VECTOR = (np.ctypeslib.ndpointer(np.float32, ndim, flags="C_CONTIGUOUS") for ndim in (2, 1))
library = ctypes.CDLL(os.path.abspath(sys.argv[1]))
library.dense.argtypes = [MATRIX, MATRIX, VECTOR, MATRIX, ctypes.c_int64]
library.dense.restype = None


def dense(x: Floats, w: Floats, b: Floats) -> Floats:
    if (x.shape[1:], w.shape, b.shape) != ((3,), (3, 4), (4,)):
        raise ValueError(f"dense takes the shapes (n, 3), (3, 4) and (4,), not {x.shape}, {w.shape} and {b.shape}")
    y = np.empty((len(x), 4), np.float32)
    library.dense(x, w, b, y, len(x))
    return y


def main() -> None:
    random = np.random.default_rng(0)
    x, w, b = (random.standard_normal(shape, np.float32) for shape in [(1001, 3), (3, 4), (4,)])
    np.testing.assert_allclose(dense(x, w, b), np.maximum(x @ w + b, 0), atol=1e-5)
    print(f"{len(x)} rows agree with NumPy")


if __name__ == "__main__":
    main()
