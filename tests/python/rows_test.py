"""Segments of rows, and an `initial` for each line or segment, against NumPy."""

import itertools

import gpuprims
import numpy as np
import pytest
import samples
from samples import FLOATS, REALS, pick, tolerance_of, widely

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def random_offsets(rng, n, may_be_empty=True):
    offsets = np.concatenate([[0], np.sort(rng.integers(0, n + 1, rng.integers(0, 12))), [n]])
    return offsets if may_be_empty else np.unique(offsets)


def random_rows(kit, rng, dtypes=REALS):
    row = pick(rng, [(1,), (8,), (37,), (3, 4), ()])
    n = int(rng.integers(1, kit.longest // 30))
    return samples.view(kit, rng, samples.values(rng, (n, *row), pick(rng, dtypes)))


def parts_of(host, offsets):
    return [host[a:b] for a, b in itertools.pairwise(offsets)]


@pytest.mark.parametrize("op", ["sum", "max", "argmin", "mean", "var"])
def test_reductions(kit, rng, op):
    for _ in range(kit.rounds // 3):
        array, host = random_rows(kit, rng)
        keywords = {}
        if rng.random() < 0.5:
            indices = rng.integers(0, len(host), rng.integers(1, 99)).astype(
                pick(rng, ["i4", "i8"])
            )
            host, keywords = host[indices], {"indices": kit.put(indices)}
        offsets = random_offsets(rng, len(host), op in ("sum", "mean"))
        expected = np.array([widely(getattr(np, op), p, axis=0) for p in parts_of(host, offsets)])
        result = gpuprims.segment_reduce(array, kit.put(offsets), op, **keywords)
        kit.same(result, expected, tolerance_of(expected.dtype))


def test_weights(kit, rng):
    for _ in range(kit.rounds // 2):
        array, host = random_rows(kit, rng, FLOATS)
        indices = rng.integers(0, len(host), 40)
        shape = (40, *host.shape[1:]) if rng.random() < 0.3 else (40,)
        weights = samples.values(rng, shape, host.dtype)
        offsets = random_offsets(rng, 40)
        terms = (host[indices].T * weights.T).T
        result = gpuprims.segment_reduce(
            array, kit.put(offsets), indices=kit.put(indices), weights=kit.put(weights)
        )
        kit.same(result, np.array([part.sum(0) for part in parts_of(terms, offsets)]))


def test_scans_and_keys(kit, rng):
    for _ in range(kit.rounds // 3):
        array, host = random_rows(kit, rng, ["i8", "f8"])
        offsets = random_offsets(rng, len(host), may_be_empty=False)
        initial = samples.values(rng, (len(offsets) - 1, *host.shape[1:]), host.dtype)
        given = {"initial": samples.view(kit, rng, initial, False)[0]}
        sums = [
            first + p.cumsum(0) for first, p in zip(initial, parts_of(host, offsets), strict=True)
        ]
        keys = kit.put(np.repeat(np.arange(len(sums)) % 2, np.diff(offsets)))
        kit.same(gpuprims.segment_scan(array, kit.put(offsets), **given), np.concatenate(sums))
        kit.same(gpuprims.scan_by_key(keys, array, **given), np.concatenate(sums))
        totals = np.array([part[-1] for part in sums])
        kit.same(gpuprims.segment_reduce(array, kit.put(offsets), **given), totals)
        firsts, found = gpuprims.reduce_by_key(keys, array)
        kit.same(firsts, np.arange(len(sums)) % 2)
        kit.same(found, totals - initial)


@pytest.mark.parametrize("factors", [(), (30, 1), (30, 4), (4,)])
def test_recurrences_by_offsets(kit, rng, factors):
    a, b = rng.integers(-1, 2, factors).astype("f4"), samples.values(rng, (30, 4), "f4")
    offsets, initial = np.array([0, 7, 7, 30]), samples.values(rng, (3, 4), "f4")
    expected = np.empty_like(b)
    for y, (begin, end) in zip(initial, itertools.pairwise(offsets), strict=True):
        for i in range(begin, end):
            expected[i] = y = np.broadcast_to(a, b.shape)[i] * y + b[i]
    given = {"offsets": kit.put(offsets), "initial": kit.put(initial)}
    kit.same(
        gpuprims.recurrence(kit.put(a) if factors else float(a), kit.put(b), 0, **given), expected
    )


def test_a_recurrence_goes_on_from_its_last_state(kit, rng):
    a, b = rng.integers(-1, 2, (3, 20, 5)).astype("f4"), samples.values(rng, (3, 20, 5), "f4")
    whole = gpuprims.recurrence(kit.put(a), kit.put(b), 1)
    rest = gpuprims.recurrence(kit.put(a[:, 8:]), kit.put(b[:, 8:]), 1, initial=whole[:, 7])
    kit.same(rest, kit.get(whole)[:, 8:])


def test_an_initial_for_each_line(kit, rng):
    for _ in range(kit.rounds // 2):
        shape = (3, *samples.random_shape(rng, 500))
        array, host = samples.view(kit, rng, samples.values(rng, (*shape, 2), "f8"))
        axis = int(rng.integers(host.ndim))
        initial, firsts = samples.view(kit, rng, samples.values(rng, host.sum(axis).shape, "f4"))
        kit.same(gpuprims.sum(array, axis, initial=initial), firsts + host.sum(axis))
        expected = np.expand_dims(firsts, axis) + host.cumsum(axis)
        kit.same(gpuprims.cumsum(array, axis, initial=initial), expected)


def test_accumulating_and_gaps(kit):
    if not kit.is_mutable:
        return
    table, offsets = kit.put(np.arange(12.0).reshape(4, 3)), kit.put(np.array([1, 2, 3]))
    out = kit.put(np.ones((2, 4)))
    totals = out[:, 1:3]
    gpuprims.segment_reduce(table[:, :2], offsets, out=totals, initial=totals)
    gpuprims.sum(table[:2, :2], (), out=totals, initial=totals)
    kit.same(out, np.array([[1.0, 4, 6, 1], [1, 10, 12, 1]]))


def test_what_is_outside_the_segments(kit, monkeypatch):
    monkeypatch.setattr(gpuprims._segments, "_QUICKLY_CLEARED_BYTES", 0)
    ones, offsets = kit.put(np.ones((5, 2))), kit.put(np.array([1, 3, 4]))
    for check in (True, False):
        expected = np.repeat([[0.0], [1], [2], [1], [0]], 2, 1)
        kit.same(gpuprims.segment_scan(ones, offsets, check=check), expected)


def test_bad_indices_raise_unless_unchecked(kit):
    table, offsets = kit.put(np.array([[1.0, 2], [3, 4]])), kit.put(np.array([0, 3]))
    for bad in (-1, 2):
        indices = kit.put(np.array([1, bad, 1]))
        with pytest.raises(IndexError, match=f"`indices` has {bad}, but `a` has 2 rows"):
            gpuprims.segment_reduce(table, offsets, indices=indices)
        kit.same(
            gpuprims.segment_reduce(table, offsets, "mean", indices=indices, check=False),
            [[3.0, 4]],
        )


@pytest.mark.parametrize("shape", [(0, 3), (4, 0)])
def test_no_items(kit, shape):
    none, offsets = kit.put(np.zeros(shape)), kit.put(np.array([0, 0, shape[0]]))
    kit.same(gpuprims.segment_reduce(none, offsets), np.zeros((2, shape[1])))
    kit.same(gpuprims.segment_scan(none, offsets), np.zeros(shape))
