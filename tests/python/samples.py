"""Random arrays, views and axes, each beside its like in NumPy."""

import numpy as np

INTEGERS = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
FLOATS = ["float16", "float32", "float64"]
REALS = ["bool", *INTEGERS, *FLOATS]
COMPLEX = ["complex64", "complex128"]


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def values(rng, shape, dtype):
    """Small whole numbers, whose sums need no rounding."""
    whole = rng.integers(-3, 4, shape)
    kind = np.dtype(dtype).kind
    if kind == "c":
        return np.asarray(whole + 1j * rng.integers(-3, 4, shape), dtype)
    return np.asarray({"u": abs(whole), "b": whole > 0}.get(kind, whole), dtype)


def random_shape(rng, longest, least=1):
    shape = [int(rng.integers(least, 6)) for _ in range(rng.integers(0, 5))]
    if shape and rng.random() < 0.4:
        shape[rng.integers(len(shape))] = int(rng.integers(1, longest / max(np.prod(shape), 1) + 2))
    return tuple(shape)


def view(kit, rng, host, may_broadcast=True):
    """An array with those values, or some of them repeated, whose strides are random."""
    if host.ndim == 0 or not kit.is_mutable or rng.random() < 0.25:
        return kit.put(host), host
    shape = host.shape
    if may_broadcast and host.size and rng.random() < 0.2:
        host = host.take([0], rng.integers(host.ndim))
    order = [int(d) for d in rng.permutation(host.ndim)]
    stored = host.transpose(order)
    steps = [pick(rng, kit.steps) for _ in order]
    spans = [n * abs(step) for n, step in zip(stored.shape, steps, strict=True)]
    base = np.full([span + 1 for span in spans], 77).astype(host.dtype)
    index = tuple(slice(1, None, step) if step > 0 else slice(None, 0, step) for step in steps)
    base[index] = stored
    array = kit.permute(kit.put(base)[index], tuple(int(d) for d in np.argsort(order)))
    if host.shape == shape:
        return array, host
    return kit.module.broadcast_to(array, shape), np.broadcast_to(host, shape)


def random_axis(rng, ndim):
    return None if ndim == 0 or rng.random() < 0.25 else int(rng.integers(-ndim, ndim))


def random_axes(rng, ndim):
    if rng.random() < 0.5:
        return random_axis(rng, ndim)
    return tuple(int(d) for d in rng.permutation(ndim)[: rng.integers(ndim + 1)])


def tolerance_of(dtype):
    return {"e": 2e-3, "f": 1e-5, "F": 1e-5, "d": 1e-12, "D": 1e-12}.get(np.dtype(dtype).char, 0)


def widely(function, host, *arguments, **keywords):
    """NumPy's result in NumPy's type, but worked out in double precision."""
    with np.errstate(all="ignore"):
        result = np.asarray(function(host, *arguments, **keywords))
        if host.dtype.kind not in "fc":
            return result
        wide = host.astype(np.result_type(host.dtype, "f8"))
        return np.asarray(function(wide, *arguments, **keywords)).astype(result.dtype)
