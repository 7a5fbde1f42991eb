"""Segments, keys and selections, against NumPy."""

import itertools
import operator

import gpuprims
import numpy as np
import pytest
import samples
from samples import COMPLEX, REALS, pick, tolerance_of, widely

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
SCANS = {"sum": np.cumsum, "max": np.maximum.accumulate}
COMPARISONS = {"!=": "ne", "==": "eq", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def grouped(kit, rng, may_be_empty):
    n = int(rng.integers(1, kit.longest))
    array, host = samples.view(kit, rng, samples.values(rng, n, pick(rng, REALS)))
    cuts = np.sort(rng.integers(0, n + 1, rng.integers(0, 20)))
    offsets = np.concatenate([[0], cuts, cuts[-1:], [n]])
    offsets = offsets if may_be_empty else np.unique(offsets)
    return array, [host[a:b] for a, b in itertools.pairwise(offsets)], offsets


@pytest.mark.parametrize("op", ["sum", "max", "argmin", "mean", "var", "any"])
def test_reductions_of_groups(kit, rng, op):
    for _ in range(kit.rounds // 4):
        array, parts, offsets = grouped(kit, rng, op in ("sum", "mean", "any"))
        expected = np.array([widely(getattr(np, op), part) for part in parts])
        given, _ = samples.view(kit, rng, offsets.astype(pick(rng, ["i4", "i8"])), False)
        kit.same(gpuprims.segment_reduce(array, given, op), expected, tolerance_of(expected.dtype))
        if op != "argmin":
            lengths = np.diff(offsets)
            firsts = (np.arange(np.count_nonzero(lengths)) % 2).astype(pick(rng, REALS))
            keys, _ = samples.view(kit, rng, np.repeat(firsts, lengths[lengths > 0]), False)
            found, totals = gpuprims.reduce_by_key(keys, array, op)
            kit.same(found, firsts)
            kit.same(totals, expected[lengths > 0], tolerance_of(expected.dtype))


@pytest.mark.parametrize("op", SCANS)
def test_scans_of_groups(kit, rng, op):
    for _ in range(kit.rounds // 2):
        array, parts, offsets = grouped(kit, rng, True)
        step = pick(rng, (1, -1))
        expected = np.concatenate([widely(SCANS[op], part[::step])[::step] for part in parts])
        keys = np.repeat(np.arange(len(parts)), np.diff(offsets))
        kit.same(gpuprims.segment_scan(array, kit.put(offsets), op, reverse=step < 0), expected)
        kit.same(gpuprims.scan_by_key(kit.put(keys), array, op, reverse=step < 0), expected)


def test_items_outside_the_segments(kit):
    array, offsets = kit.put(np.arange(1, 7)), kit.put(np.array([1, 3, 5]))
    kit.same(gpuprims.segment_reduce(array, offsets, initial=100), [105, 109])
    kit.same(gpuprims.segment_scan(array, offsets, check=False), [0, 2, 5, 4, 9, 0])
    if kit.is_mutable:
        gpuprims.segment_scan(array, offsets, out=array, exclusive=True)
        kit.same(array, [1, 0, 2, 0, 4, 6])


def test_runs(kit):
    keys = kit.put(np.array([2, 2, np.nan, np.nan, 0.0, -0.0, 2], "f4"))
    firsts, lengths = gpuprims.runs(keys)
    kit.same(firsts, np.array([2, np.nan, np.nan, 0, 2], "f4"))
    kit.same(lengths, [2, 1, 1, 2, 1])
    items = kit.put(np.ones(7, "i4"))
    kit.same(gpuprims.scan_by_key(keys, items, exclusive=True), [0, 1, 0, 0, 0, 1, 0])


def test_nothing_at_all(kit):
    none = np.zeros(0, "i8")
    empty, no_segments = kit.put(none), kit.put(np.array([0]))
    for result in [
        *gpuprims.runs(empty),
        *gpuprims.reduce_by_key(empty, empty),
        gpuprims.scan_by_key(empty, empty),
        gpuprims.segment_reduce(empty, no_segments),
        gpuprims.segment_scan(empty, no_segments),
        gpuprims.select(empty, empty),
        gpuprims.flatnonzero(empty),
    ]:
        kit.same(result, none)


def test_flatnonzero(kit, rng):
    for _ in range(kit.rounds):
        host = samples.values(rng, samples.random_shape(rng, kit.longest, 0), pick(rng, REALS))
        array, host = samples.view(kit, rng, host)
        kit.same(gpuprims.flatnonzero(array), np.flatnonzero(host))


def test_select(kit, rng):
    for _ in range(kit.rounds):
        shape, item = (
            samples.random_shape(rng, kit.longest // 8, 0),
            pick(rng, [(), (), (3,), (2, 4)]),
        )
        array, host = samples.view(
            kit, rng, samples.values(rng, shape + item, pick(rng, REALS + COMPLEX))
        )
        where, tested = samples.view(kit, rng, samples.values(rng, shape, pick(rng, REALS)))
        sign = pick(rng, list(COMPARISONS))
        kit.same(gpuprims.select(array, where), host[tested != 0])
        kit.same(
            gpuprims.select(array, where, sign, 1),
            host[getattr(operator, COMPARISONS[sign])(tested, 1)],
        )


def test_select_by_the_array_itself(kit):
    host = np.array([[1, -2, 3]], "f4")
    array = kit.put(host)
    kit.same(gpuprims.select(array, array, ">", 0.5), host[host > 0.5])
    kit.same(gpuprims.select(array, array[:, 0]), host)
    kit.same(gpuprims.select(array[:, 1:], array[:, 0]), host[:, 1:])  # a pair, off its alignment


@pytest.mark.parametrize("sign", COMPARISONS)
def test_select_by_a_value_that_the_items_cannot_hold(kit, sign):
    for host, values in [
        (np.array([0, 1, 254, 255], "u1"), (-1, 0.5, 256, -np.inf, np.nan)),
        (np.array([-(2**63), -1, 0, 2**63 - 1]), (-0.5, 2**63, 1e30)),
        (np.array([False, True]), (-1, 0.5, 2)),
        (np.array([0.1, 65504, np.inf, np.nan], "f2"), (np.float64(0.1), np.float64(1e5))),
    ]:
        array, compare = kit.put(host), getattr(operator, COMPARISONS[sign])
        for value in values:
            passes = [compare(item, np.asarray(value).item()) for item in host.tolist()]
            kit.same(gpuprims.select(array, array, sign, value), host[passes])


def test_select_long_rows(kit, rng):
    for dtype in ("f4", "u4"):
        host, where = samples.values(rng, (3, 2, 5, 20), dtype), samples.values(rng, (3, 2), "?")
        kit.same(gpuprims.select(kit.put(host), kit.put(where)), host[where])


def test_any_byte_but_zero_is_true(kit):
    mask = kit.put_as_booleans(np.array([255, 1, 0, 2, 255], "u1"))
    offsets = kit.put(np.array([0, 2, 5]))
    kit.same(gpuprims.runs(mask)[1], [2, 1, 2])
    kit.same(gpuprims.segment_reduce(mask, offsets), [2, 2])
    kit.same(gpuprims.segment_reduce(mask, offsets, "mean"), [1, 2 / 3], 1e-12)
    kit.same(gpuprims.scan_by_key(mask, mask), [1, 2, 0, 1, 2])
    kit.same(gpuprims.select(kit.put(np.arange(5)), mask, "==", True), [0, 1, 3, 4])
    kit.same(gpuprims.vecdot(mask, mask, dtype="i4"), np.int32(4))
