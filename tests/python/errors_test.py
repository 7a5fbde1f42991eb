"""A bad call raises the usual exception, names the cause and writes nothing."""

import inspect

import gpuprims as g
import numpy as np
import pytest
import simulated
from numpy.exceptions import AxisError

HOSTS = {
    "x": np.ones((2, 3), "f4"),
    "row": np.ones(3, "f4"),
    "ints": np.array([0, 2, 1], "i1"),
    "offsets": np.array([0, 2, 1]),
    "ends": np.array([0, 2]),
    "none": np.zeros((0, 2), "f4"),
    "z": np.ones(3, "c8"),
    "deep": np.ones((1,) * 9, "f4"),
    "wide": np.ones((3, 65), "f4"),
}

CASES = [
    (AxisError, "axis 2 is out of bounds", lambda x: g.sum(x, 2)),
    (AxisError, "axis -3 is out of bounds", lambda x: g.cumsum(x, -3)),
    (AxisError, "axis -2 is out of bounds", lambda x, row: g.vecdot(x, row, axis=-2)),
    (ValueError, "names an axis twice", lambda x: g.sum(x, (1, -1))),
    (TypeError, "integer", lambda x: g.sum(x, 0.5)),
    (TypeError, "integer", lambda x: g.cumsum(x, (0, 1))),
    (ValueError, "reshape it to 8", lambda deep: g.sum(deep, 0)),
    (ValueError, "max of no items", lambda none: g.max(none, 0)),
    (ValueError, "argmin of no items", lambda none: g.argmin(none)),
    (ValueError, "must be 0 or 1", lambda x: g.var(x, ddof=2)),
    (ValueError, "this build has 'auto'", lambda x: g.sum(x, scheme="quick")),
    (ValueError, "whole array", lambda x: g.sum(x, 0, exact=True)),
    (ValueError, "GPU_WIDE", lambda ints: g.sum(ints, wide=True)),
    (ValueError, "one of sum, prod", lambda x: g.reduce(x, "median")),
    (ValueError, "only reduces", lambda x: g.scan(x, "mean")),
    (ValueError, "only reduces", lambda x: g.scan(x, "argmax")),
    (ValueError, "no matrix norms", lambda x: g.norm(x, 2)),
    (ValueError, "`ord` is 3", lambda row: g.norm(row, 3)),
    (TypeError, "no dtype", lambda x: g.sum(x, dtype=str)),
    (TypeError, "cannot give int32", lambda x: g.mean(x, dtype="i4")),
    (TypeError, "cannot give float32", lambda z: g.sum(z, dtype="f4")),
    (TypeError, "takes no `dtype`", lambda x: g.reduce(x, "any", dtype="i4")),
    (TypeError, "does not take complex64", lambda z: g.max(z)),
    (TypeError, "complex", lambda z: g.sum(z, skip_nan=True)),
    (TypeError, "complex", lambda z: g.sum(z, initial=1)),
    (TypeError, "complex", lambda z: g.flatnonzero(z)),
    (TypeError, "complex", lambda z: g.runs(z)),
    (TypeError, "complex", lambda z, ints: g.scan_by_key(ints, z)),
    (TypeError, "for an Operator", lambda x: g.reduce(x, "sum", params=b"")),
    (ValueError, "int8 cannot hold", lambda ints: g.max(ints, initial=128)),
    (ValueError, "`compare` is '='", lambda row: g.select(row, row, "=")),
    (ValueError, "does not begin", lambda x, row: g.select(x, row)),
    (ValueError, "3 items and `x2` has 65", lambda x, wide: g.vecdot(x, wide)),
    (ValueError, "count from the end", lambda wide, row: g.vecdot(wide, row, axis=0)),
    (ValueError, "broadcast", lambda x, wide: g.recurrence(x, wide)),
    (ValueError, r"offsets\[2\]", lambda row, offsets: g.segment_reduce(row, offsets)),
    (TypeError, "int32 or int64", lambda row, ints: g.segment_scan(row, ints)),
    (TypeError, "for a sum", lambda row, ends: g.segment_reduce(row, ends, "max", weights=row)),
    (
        ValueError,
        "`weights` has shape",
        lambda x, row, ends: g.segment_reduce(x, ends, weights=row),
    ),
    (
        TypeError,
        "`indices` is float32",
        lambda x, row, ends: g.segment_reduce(x, ends, indices=row),
    ),
    (ValueError, "pass axis=0", lambda x, ends: g.recurrence(0.5, x, offsets=ends)),
    (ValueError, "`initial` has shape", lambda x, row: g.cumsum(x, 1, initial=row)),
    (TypeError, "`initial` is float32", lambda ints, row: g.sum(ints[None], 0, initial=row)),
    (ValueError, "one dimension", lambda x, offsets: g.segment_reduce(x, offsets[None])),
    (ValueError, "2 keys, but 3 items", lambda row, ints: g.reduce_by_key(ints[:2], row)),
    (ValueError, "no argmax by key", lambda row, ints: g.reduce_by_key(ints, row, "argmax")),
    (ValueError, "`x2` is on the CPU", lambda row: g.vecdot(row, HOSTS["row"])),
    (TypeError, "`out` is int8", lambda x, ints: g.sum(x, 0, out=ints)),
    (ValueError, r"`out` has shape \(3,\)", lambda x, row: g.sum(x, 1, out=row)),
]


@pytest.mark.parametrize("error, message, call", CASES)
def test_bad_calls(kit, error, message, call):
    arrays = {name: kit.put(HOSTS[name]) for name in inspect.signature(call).parameters}
    with pytest.raises(error, match=message):
        call(**arrays)
    for name, array in arrays.items():
        kit.same(array, HOSTS[name])


def test_bad_outs(kit):
    x, row = kit.put(HOSTS["x"]), kit.put(HOSTS["row"])
    if not kit.is_mutable:
        with pytest.raises(TypeError, match="immutable"):
            g.sum(x, 0, out=row)
        return
    with pytest.raises(ValueError, match="overlap"):
        g.sum(x, 0, out=x[0])
    with pytest.raises((ValueError, TypeError), match="overlap|immutable"):
        g.cumsum(x, 0, out=kit.module.broadcast_to(row, (2, 3)))
    with pytest.raises(ValueError, match="contiguous"):
        g.scan_by_key(row[:2], row[:2], out=x[:, 0])
    kit.same(x, HOSTS["x"])


def test_an_out_that_exports_a_copy():
    class Copying(simulated.Array):
        def __dlpack__(self, **keywords):
            return super().__dlpack__(**keywords, copy=True)

    with pytest.raises(TypeError, match="only a copy"):  # before any memory is read
        g.sum(simulated.Array(HOSTS["x"]), 0, out=Copying(HOSTS["row"]))


def test_a_tensor_that_has_no_shape():
    class Shapeless(simulated.Array):
        def __dlpack__(self, **keywords):
            return simulated.without_shape(super().__dlpack__(**keywords))

    with pytest.raises(BufferError, match="no shape"):
        g.sum(Shapeless(HOSTS["x"]))


def test_what_is_no_cuda_array():
    with pytest.raises(ValueError, match="`a` is on the CPU"):
        g.sum(np.ones(3))
    with pytest.raises(TypeError, match="CUDA array with DLPack, not list"):
        g.sum([1, 2])


def test_mixed_devices():
    # Only their labels are read, so these need no device.
    x, y = (simulated.Array(np.ones(3), device) for device in (0, 1))
    with pytest.raises(ValueError, match="`x2` is on device 1, but .* on device 0"):
        g.vecdot(x, y)


def test_everything_public_is_documented():
    assert all(getattr(g, name).__doc__ for name in g.__all__)
