"""Writes, for line N of tosa_ops.txt, N.mlir, the inputs N.in.I.npy and the expected N.want.npy."""

import re
import sys

import numpy as np

TYPES = {"i1": bool, "i8": np.int8, "ui8": np.uint8, "i16": np.int16, "i32": np.int32, "f16": np.float16, "f32": np.float32}


def windows(x, kernel, pad=None, stride=None, dilation=None, filler=0):
    """Batch, positions, channels, then the window."""
    rank = len(kernel)
    pad, stride, dilation = pad or [0] * 2 * rank, stride or [1] * rank, dilation or [1] * rank
    x = np.pad(x, [(0, 0), *zip(pad[::2], pad[1::2]), (0, 0)], constant_values=filler)
    view = np.lib.stride_tricks.sliding_window_view(x, [(k - 1) * d + 1 for k, d in zip(kernel, dilation)], range(1, 1 + rank))
    return view[tuple(slice(None, None, step) for step in [1, *stride, 1, *dilation])]


def conv(x, w, *steps, **named):
    return np.tensordot(windows(x, w.shape[1:-1], *steps, **named), np.moveaxis(w, [0, -1], [-1, 0]), w.ndim - 1)


def depthwise(x, w, *steps, **named):
    y = np.einsum("nhwcij,ijcm->nhwcm", windows(x, w.shape[:2], *steps, **named), w)
    return y.reshape(*y.shape[:3], -1)


def pool(reduce, x, kernel, *steps, **named):
    return reduce(windows(x.astype(float), kernel, *steps, filler=np.nan, **named), axis=(-2, -1))


def spread(x, w, pad, stride):
    size = [(x.shape[1 + i] - 1) * stride[i] + w.shape[1 + i] + pad[2 * i] + pad[2 * i + 1] for i in (0, 1)]
    y = np.zeros([len(x), *size, len(w)], x.dtype)
    for i, j, p, q in np.ndindex(*x.shape[1:3], *w.shape[1:3]):
        row, column = i * stride[0] + pad[0] + p, j * stride[1] + pad[2] + q
        if 0 <= row < size[0] and 0 <= column < size[1]:
            y[:, row, column] += x[:, i, j] @ w[:, p, q].T
    return y


def resized(x, scale, offset, size, nearest=False):
    for i in (0, 1):
        at = (np.arange(size[i]) * scale[2 * i + 1] + offset[i]) / scale[2 * i]
        at = np.floor(at + 0.5) if nearest else at
        x = np.apply_along_axis(lambda line, at=at: np.interp(at, np.arange(len(line)), line), 1 + i, x)
    return x


def half_away(x):
    return np.sign(x) * np.floor(abs(x) + 0.5)


def tensor(spec):
    """The type in MLIR, the shape and the type of the elements in NumPy."""
    *sizes, elem = spec.split("x")
    return "tensor<" + re.sub(r"\?\d+", "?", spec) + ">", [int(size.lstrip("?")) for size in sizes if size != "*"], TYPES[elem]


def random(rng, shape, elem):
    if elem is bool:
        return rng.integers(0, 2, shape).astype(bool)
    if np.issubdtype(elem, np.floating):
        return np.asarray(2 * rng.standard_normal(shape), elem)
    limits = np.iinfo(elem)
    return rng.integers(*((-1000, 1000) if elem is np.int32 else (limits.min, limits.max)), shape, elem, endpoint=True)


def write_case(line, stem):
    op, _, formula = line.partition(" == ")
    head, _, tail = op.partition(" -> ")
    (name, *operands), (result, _, attrs) = head.split(), tail.partition(" ")
    rng, args, body, types = np.random.default_rng(0), [], [], []
    scope = {**vars(np), **globals()}
    for letter, spec in zip("abcde", operands):
        literal, _, spec = spec.rpartition(":")
        if spec.startswith("["):
            value = eval(spec)
            spelled = f"!tosa.shape<{len(value)}>"
            body.append(f"%{letter} = tosa.const_shape {{values = dense<{value or ''}> : tensor<{len(value)}xindex>}} : () -> {spelled}")
        else:
            spelled, shape, elem = tensor(spec)
            if literal:
                value = np.broadcast_to(eval(literal), shape)
                body.append(f'%{letter} = "tosa.const"() <{{values = dense<{literal}> : {spelled}}}> : () -> {spelled}')
            else:
                value = random(rng, shape, elem)
                np.save(f"{stem}.in.{len(args)}.npy", value)
                args.append(f"%{letter}: {spelled}")
            value = value.astype(float if value.dtype.kind == "f" else np.int64)
        scope[letter] = value
        types.append(spelled)
    spelled, _, elem = tensor(result)
    with np.errstate(all="ignore"):
        want = np.asarray(eval(formula, scope)).astype(elem)
    np.save(f"{stem}.want.npy", want)
    body.append(f"%r = tosa.{name} {', '.join('%' + c for c in 'abcde'[:len(types)])} {attrs} : ({', '.join(types)}) -> {spelled}")
    returned = "tensor<" + result.replace("*", "x".join(map(str, want.shape))) + ">" if "*" in result else spelled
    body += [f"%cast = tensor.cast %r : {spelled} to {returned}", f"return %cast : {returned}"]
    with open(f"{stem}.mlir", "w") as file:
        print(f"func.func @f({', '.join(args)}) -> {returned} {{", *body, "}", sep="\n", file=file)


if __name__ == "__main__":
    table, folder = sys.argv[1:]
    with open(table) as lines:
        for number, line in enumerate(lines, 1):
            if line.strip() and not line.startswith("#"):
                write_case(line.strip(), f"{folder}/{number}")
