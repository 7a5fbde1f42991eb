"""Whole arrays and axes, against NumPy."""

import functools
import math

import gpuprims
import numpy as np
import pytest
import samples
from samples import COMPLEX, FLOATS, INTEGERS, REALS, pick, tolerance_of, widely

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def real(host):
    return host if host.dtype.kind == "f" else host.astype("f8")


def logsumexp(host, axis, keepdims):
    return np.logaddexp.reduce(real(host), axis, keepdims=keepdims)


def norm(host, axis, keepdims):
    return np.sqrt(np.sum(real(host) ** 2, axis, keepdims=keepdims))


def accumulate(ufunc, host, axis):
    return ufunc.accumulate(host.ravel()) if axis is None else ufunc.accumulate(host, axis)


REDUCTIONS = {
    name: getattr(np, name)
    for name in "sum prod min max argmin argmax any all count_nonzero mean var std".split()
} | {"logsumexp": logsumexp, "norm": norm}
SCANS = {
    "cumsum": np.cumsum,
    "cumprod": np.cumprod,
    "cummin": functools.partial(accumulate, np.minimum),
    "cummax": functools.partial(accumulate, np.maximum),
    "logcumsumexp": lambda host, axis: accumulate(np.logaddexp, real(host), axis),
}


def sample(kit, rng, name):
    dtype = pick(rng, REALS + (2 * COMPLEX if name in ("sum", "mean", "cumsum") else []))
    least = 1 if "min" in name or "max" in name else 0
    host = samples.values(rng, samples.random_shape(rng, kit.longest, least), dtype)
    if "prod" in name and dtype in FLOATS:  # NumPy's own would overflow on the way
        host = np.where(host < 0, -1, np.where(rng.random(host.shape) * host.size < 4, 2, 1))
    return samples.view(kit, rng, host.astype(dtype), may_broadcast="prod" not in name)


def check_with_out(kit, rng, call, expected):
    tolerance = tolerance_of(expected.dtype)
    kit.same(call(), expected, tolerance)
    kit.same(call(), expected, tolerance)  # which repeats the launch
    if kit.is_mutable:
        out, _ = samples.view(kit, rng, np.full(expected.shape, 55).astype(expected.dtype), False)
        assert call(out=out) is out
        kit.same(out, expected, tolerance)


@pytest.mark.parametrize("name", REDUCTIONS)
def test_reductions(kit, rng, name):
    for _ in range(kit.rounds):
        array, host = sample(kit, rng, name)
        axis = (samples.random_axis if "arg" in name else samples.random_axes)(rng, host.ndim)
        keywords = {"axis": axis, "keepdims": bool(rng.integers(2))}
        keywords |= {"ddof": int(rng.integers(2))} if name in ("var", "std") else {}
        call = functools.partial(getattr(gpuprims, name), array, **keywords)
        check_with_out(kit, rng, call, widely(REDUCTIONS[name], host, **keywords))


@pytest.mark.parametrize("name", SCANS)
def test_scans(kit, rng, name):
    for _ in range(kit.rounds):
        array, host = sample(kit, rng, name)
        axis, reverse = samples.random_axis(rng, host.ndim), bool(rng.integers(2))
        flip = functools.partial(np.flip, axis=axis) if reverse else np.asarray
        expected = flip(widely(SCANS[name], np.asarray(flip(host)), axis))
        call = functools.partial(getattr(gpuprims, name), array, axis, reverse=reverse)
        check_with_out(kit, rng, call, expected)


@pytest.mark.parametrize("name", ["sum", "prod", "cumsum"])
def test_every_dtype_into_every_other(kit, rng, name):
    for given in REALS:
        host = samples.values(rng, (2, 3), given)
        for dtype in REALS + (COMPLEX if name != "prod" else []):
            if given in FLOATS and dtype.startswith("u"):
                continue  # C leaves that undefined for negative numbers
            if kit.rounds < 40 and rng.random() < 0.85:
                continue  # the others are slow, or compile each conversion
            expected = getattr(np, name)(host, 1, dtype)
            kit.same(getattr(gpuprims, name)(kit.put(host), 1, np.dtype(dtype)), expected)


@pytest.mark.parametrize("name", ["mean", "var", "std"])
@pytest.mark.parametrize("given, dtype", [("i1", "f4"), ("f2", "f8"), ("f4", float), ("?", "f2")])
def test_a_statistics_dtype(kit, rng, name, given, dtype):
    host = samples.values(rng, 100, given)
    expected = getattr(np, name)(host, dtype="f8").astype(dtype)
    kit.same(getattr(gpuprims, name)(kit.put(host), dtype=dtype), expected, tolerance_of(dtype))


def test_vecdot(kit, rng):
    for _ in range(2 * kit.rounds):
        shape = (*samples.random_shape(rng, 400), int(rng.integers(0, 9)))
        axis = -int(rng.integers(1, len(shape) + 1))
        other = [n if rng.random() < 0.7 else 1 for n in shape]
        other[axis] = shape[axis]
        shapes = [shape, other[rng.integers(len(shape) + axis + 1) :]][:: pick(rng, (1, -1))]
        dtypes = ["bool", "int8", "uint8", "int32", "uint32", "int64", *FLOATS, *FLOATS]
        (x, host_x), (y, host_y) = (
            samples.view(kit, rng, samples.values(rng, each, pick(rng, dtypes))) for each in shapes
        )
        keepdims, common = bool(rng.integers(2)), np.result_type(host_x, host_y)
        products = host_x.astype(common) * host_y.astype(common)
        expected = np.sum(products, axis, "f8" if common.kind == "f" else common, keepdims=keepdims)
        call = functools.partial(gpuprims.vecdot, x, y, axis=axis, keepdims=keepdims)
        check_with_out(kit, rng, call, np.asarray(expected).astype(common))


def test_recurrence(kit, rng):
    for _ in range(kit.rounds):
        shape = (*samples.random_shape(rng, 2000), int(rng.integers(1, 9)))
        axis, reverse = int(rng.integers(len(shape))), bool(rng.integers(2))
        b, host_b = samples.view(kit, rng, samples.values(rng, shape, pick(rng, ["f4", "f8"])))
        host_a = rng.uniform(-0.9, 0.9, shape[rng.integers(len(shape)) :]).astype("f4")
        a, host_a = (0.5, 0.5) if rng.random() < 0.3 else samples.view(kit, rng, host_a)
        factors = np.moveaxis(np.broadcast_to(host_a, shape), axis, 0)
        expected, state = np.moveaxis(host_b, axis, 0).astype("f8"), 2.0
        for i in range(len(expected))[:: -1 if reverse else 1]:
            state = expected[i] = factors[i].astype("f8") * state + expected[i]
        call = functools.partial(gpuprims.recurrence, a, b, axis, initial=2, reverse=reverse)
        check_with_out(kit, rng, call, np.moveaxis(expected, 0, axis).astype(host_b.dtype))


@pytest.mark.parametrize(
    "factor, given, dtype", [(0.999, "f2", "f2"), (0.999, "f2", "f4"), (0.999999, "f4", "f8")]
)
def test_a_scalar_factor_is_not_rounded_to_the_items(kit, factor, given, dtype):
    result = kit.get(gpuprims.recurrence(factor, kit.put(np.ones(8000, given)), dtype=dtype))
    tolerance = 1e-10 if dtype == "f8" else 1e-3
    assert result[-1] == pytest.approx((1 - factor**8000) / (1 - factor), rel=tolerance)


def test_nothing_overflows_on_the_way(kit):
    host = np.array([0] + 199 * [1000], "f4")
    kit.same(gpuprims.prod(kit.put(host)), np.float32(0))
    kit.same(gpuprims.cumprod(kit.put(host)), 0 * host)
    kit.same(gpuprims.recurrence(2, kit.put(0 * host)), 0 * host)
    kit.same(gpuprims.mean(kit.put(np.array([1e308, 1e308]))), 1e308)


def test_a_running_sum_of_probabilities_steps_only_at_those_above_zero(kit, rng):
    host = (rng.random((2, kit.longest)) ** 8 * rng.integers(0, 2, (2, kit.longest))).astype("f4")
    steps = np.diff(kit.get(gpuprims.cumsum(kit.put(host), 1)), prepend=0)
    assert (steps >= 0).all() and not steps[host == 0].any()


def test_vecdot_of_wide_unsigned_integers(kit):
    for dtype in ("u2", "u4", "u8"):
        host = np.array([np.iinfo(dtype).max, 3], dtype)
        kit.same(gpuprims.vecdot(kit.put(host), kit.put(host)), np.array(10, dtype))


def test_axis_zero_of_an_array_of_no_dimensions(kit):
    host = np.array(3, "f4")
    for name in ("sum", "argmax", "cumsum"):
        for axis in (0, -1):
            kit.same(getattr(gpuprims, name)(kit.put(host), axis), getattr(np, name)(host, axis))


@pytest.mark.parametrize("order", [1, 2, math.inf])
def test_norms(kit, rng, order):
    host = samples.values(rng, (5, 40), "f4")
    kit.same(gpuprims.norm(kit.put(host), order, 1), np.linalg.norm(host, order, 1), 1e-6)


def test_named_operators(kit, rng):
    host = samples.values(rng, (7, 30), "f8")
    array = kit.put(host)
    pairs = np.stack([host.mean(0), host.var(0, ddof=1)], -1)
    kit.same(gpuprims.reduce(array, "mean_var", 0, ddof=1), pairs, 1e-12)
    kit.same(gpuprims.reduce(array, "min_max"), [host.min(), host.max()])
    kit.same(gpuprims.reduce(array, "sum_squares", [0, 1]), np.sum(host**2))
    kit.same(gpuprims.scan(array, "count_nonzero", 1), np.cumsum(host != 0, 1))
    for name in ("bitwise_and", "bitwise_or", "bitwise_xor"):
        for dtype in ("bool", pick(rng, INTEGERS)):
            bits = samples.values(rng, (9, 2), dtype)
            kit.same(gpuprims.reduce(kit.put(bits), name, 1), getattr(np, name).reduce(bits, 1))


def test_skip_nan(kit, rng):
    host = samples.values(rng, (6, 50), "f4")
    host[rng.random(host.shape) < 0.2] = np.nan
    array = kit.put(host)
    for name in "sum min max argmin argmax mean var std cumsum".split():
        expected = getattr(np, "nan" + name)(host, axis=1)
        kit.same(getattr(gpuprims, name)(array, axis=1, skip_nan=True), expected, 1e-5)
        kit.same(getattr(gpuprims, name)(array, axis=1), getattr(np, name)(host, axis=1), 1e-5)


def test_exclusive_and_initial(kit):
    array = kit.put(np.array([[3, 1, 2]], "i1"))
    kit.same(gpuprims.cumsum(array, 1, exclusive=True), [[0, 3, 4]])
    kit.same(gpuprims.cumsum(array, exclusive=True, reverse=True, initial=-10), [-7, -8, -10])
    kit.same(gpuprims.cummin(array, initial=2), np.array([2, 1, 1], "i1"))
    kit.same(gpuprims.max(kit.put(np.zeros(0, "f2")), initial=1.5), np.float16(1.5))
    kit.same(gpuprims.sum(kit.put(np.ones(1, "u8")), initial=2**64 - 2), np.uint64(2**64 - 1))


def test_booleans_stay_zero_or_one(kit):
    array = kit.put(np.array([True, True, False]))
    results = [
        (gpuprims.cummin(array, exclusive=True), [1, 1, 1]),
        (gpuprims.scan(array, "bitwise_and", exclusive=True), [1, 1, 1]),
        (gpuprims.cumsum(array, dtype=bool), [1, 1, 1]),
    ]
    for result, expected in results:
        assert kit.get(result).view("u1").tolist() == expected


@pytest.mark.parametrize("name", [*REDUCTIONS, *SCANS])
def test_any_byte_but_zero_is_true(kit, name):
    stored = np.array([[255, 0, 255, 2], [1, 128, 7, 255]], "u1")
    for axis in (None, 1):
        expected = getattr(gpuprims, name)(kit.put(stored != 0), axis=axis)
        result = getattr(gpuprims, name)(kit.put_as_booleans(stored), axis=axis)
        assert kit.get(result).tobytes() == kit.get(expected).tobytes()


def test_exact_and_wide(kit, rng):
    host = np.array([[2.0**100, 1], [3, -(2.0**100)]], "f4")
    kit.same(gpuprims.sum(kit.permute(kit.put(host), (1, 0)), exact=True), np.float32(4))
    kit.same(
        gpuprims.sum(kit.put(host), (0, 1), keepdims=True, exact=True), np.full((1, 1), 4, "f4")
    )
    host = np.array([2**30, 1, 1, -(2**30)], "f4")
    kit.same(gpuprims.cumsum(kit.put(host), wide=True), np.cumsum(host, dtype="f8").astype("f4"))


def test_schemes_give_the_same_bits(kit, rng):
    array = kit.put(rng.random(10 * kit.longest, "f4"))
    assert {"auto", "last_block"} <= set(gpuprims.schemes)
    for function in (gpuprims.sum, gpuprims.cumsum):
        expected = kit.get(function(array))
        for scheme in gpuprims.schemes:
            kit.same(function(array, scheme=scheme), expected)
    gpuprims.release_scratch()
    kit.same(function(array), expected)


def test_a_row_has_the_same_bits_alone_and_in_a_batch(kit, rng):
    host = rng.random((3, kit.longest), "f4")
    for function in (gpuprims.sum, gpuprims.cumsum):
        kit.same(function(kit.put(host[1]), -1), kit.get(function(kit.put(host), -1))[1])


def test_a_repeated_call_reads_its_own_arguments(kit):
    square = np.arange(4, dtype="f4").reshape(2, 2)
    for host in (square, square + 10, square.astype("i4"), square.astype("i4") * 2):
        array = kit.put(host)
        kit.same(gpuprims.sum(array, 0), host.sum(0))
        kit.same(gpuprims.sum(array, axis=1), host.sum(1))
        kit.same(gpuprims.sum(array, axis=0, dtype="f8"), host.sum(0, "f8"))
        kit.same(gpuprims.sum(kit.permute(array, (1, 0)), 0), host.sum(1))
        kit.same(gpuprims.cumsum(kit.permute(array, (1, 0))), host.T.cumsum())
    for out in [kit.put(np.zeros(2, "f4"))] * 2 if kit.is_mutable else []:
        assert gpuprims.sum(kit.put(square), 0, out=out) is out


def test_a_repeated_call_keeps_its_own_initial(kit):
    array = kit.put(np.array([-1, -2], "f4"))
    for start in [0.0, -0.0, np.float32(0), np.float32(-0.0), 0, 3, 4.5, 3, 4.5, np.nan] * 2:
        largest = kit.get(gpuprims.max(array, initial=start))
        assert largest.tobytes() == np.float32(start).tobytes() or np.isnan([largest, start]).all()
    start = np.zeros((), "f4")
    for start[()] in (5, 6):
        assert kit.get(gpuprims.sum(array, initial=start)) == start - 3


def test_a_repeated_call_refuses_what_a_first_one_would(kit):
    array = kit.put(np.ones((2, 3), "f4"))
    for whole, inexact in [(1, 1.0), ((0, 1), (0, 1.0))]:
        gpuprims.sum(array, whole)
        with pytest.raises(TypeError, match="integer"):
            gpuprims.sum(array, inexact)


def test_a_repeated_call_reads_an_axis_that_has_changed(kit):
    class Axis:
        value = 0

        def __index__(self):
            return self.value

    host, axis = np.arange(4, dtype="f4").reshape(2, 2), Axis()
    for axis.value in (0, 1):
        kit.same(gpuprims.sum(kit.put(host), axis), host.sum(axis.value))
        kit.same(gpuprims.cumsum(kit.put(host), axis=axis), host.cumsum(axis.value))
