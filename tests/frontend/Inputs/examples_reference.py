"""Writes the inputs STEM.in.I.npy of an example, and its result STEM.want.npy."""

import sys

import numpy as np
from tosa_reference import conv, pool


def convnet(images, w1, b1, w2, b2, w3):
    x = pool(np.max, np.clip(conv(images, w1, [1, 1, 1, 1]) + b1, 0, 6), [2, 2], stride=[2, 2])
    return np.clip(conv(x, w2) + b2, 0, 6).mean((1, 2)) @ w3[0]


def classifier_head(features, weights, bias):
    powers = np.exp(features @ weights + bias)
    return powers / powers.sum(2, keepdims=True)


def gemm_loops(a, b, c):
    return 0.5 * c + a @ b


name, stem = sys.argv[1:]
shapes = {
    "convnet": [(2, 16, 16, 3), (16, 3, 3, 3), (16,), (32, 3, 3, 16), (32,), (1, 32, 10)],
    "classifier_head": [(1, 48, 64), (1, 64, 40), (1, 1, 40)],
    "gemm_loops": [(192, 128), (128, 256), (192, 256)],
}[name]
rng = np.random.default_rng(0)
inputs = [rng.standard_normal(shape, np.float32) / 2 for shape in shapes]
for i, value in enumerate(inputs):
    np.save(f"{stem}.in.{i}.npy", value)
np.save(f"{stem}.want.npy", globals()[name](*(value.astype(float) for value in inputs)).astype(np.float32))
if name == "convnet":  # What its @main prints.
    np.save(f"{stem}.waves.npy", convnet(*(np.sin(np.arange(np.prod(shape))).reshape(shape) / 4 for shape in shapes)))
