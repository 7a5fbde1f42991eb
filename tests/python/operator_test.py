"""Operators that compile at run time."""

import copy
import gc
import pickle

import gpuprims
import numpy as np
import pytest
import samples

# The sum of each coordinate, scaled.
POINTS = """
typedef struct { float x, y; } item, state, result;
typedef struct { float scale; } params;
state identity(void) { state s = {0, 0}; return s; }
state load(item p, int64_t index, const params *given) { return p; }
state combine(state a, state b) { a.x += b.x; a.y += b.y; return a; }
result finish(state s, const params *p) { s.x *= p->scale; s.y *= p->scale; return s; } // end"""
PAIR = ("float32", 2)
TWICE = np.float32(2)


def test_along_axes(kit, rng):
    op = copy.deepcopy(gpuprims.Operator(POINTS, PAIR, PAIR))
    gc.collect()
    for _ in range(kit.rounds // 2):
        array, host = samples.view(kit, rng, samples.values(rng, (4, 50, 2), "f4"))
        kit.same(gpuprims.reduce(array, op, -1, params=TWICE), 2 * host.sum(1))
    kit.same(gpuprims.scan(array, op, params=TWICE), 2 * host.reshape(-1, 2).cumsum(0))
    if kit.is_mutable:
        out = kit.put(np.zeros((4, 4), "f4"))
        gpuprims.reduce(array, op, 1, out=out[:, 2:], params=TWICE)
        kit.same(out, np.pad(2 * host.sum(1), [(0, 0), (2, 0)]))
        with pytest.raises(ValueError, match="last axis of `out`"):
            gpuprims.reduce(array, op, 1, out=out[:, ::2])


def test_by_segments(kit, rng):
    host = samples.values(rng, (30, 2), "f4")
    op, offsets = gpuprims.Operator(POINTS, PAIR, PAIR), kit.put(np.array([0, 10, 30]))
    expected = 2 * np.add.reduceat(host, [0, 10])
    kit.same(gpuprims.segment_reduce(kit.put(host), offsets, op, params=TWICE), expected)


def test_mistakes_in_a_call(kit):
    op, points = gpuprims.Operator(POINTS, PAIR, PAIR), kit.put(np.zeros((5, 2), "f4"))
    for error, message, array, keywords in [
        (TypeError, "item is float32", kit.put(np.zeros((5, 2))), {}),
        (ValueError, "last axis of 2", kit.put(np.zeros(6, "f4")), {}),
        (TypeError, "`params` must have bytes", points, {"params": 2.0}),
        (ValueError, "params_bytes", points, {"params": np.float64(2)}),
        (TypeError, "neither `dtype` nor `initial`", points, {"initial": 0}),
    ]:
        with pytest.raises(error, match=message):
            gpuprims.reduce(array, op, **keywords)


def test_mistakes_in_the_source():
    with pytest.raises(ValueError, match=r'source\(6\).*"c" is undefined'):
        gpuprims.Operator(POINTS.replace("b.x", "c.x"), PAIR, PAIR)
    with pytest.raises(ValueError, match="`item` says 4 bytes"):
        gpuprims.Operator(POINTS, "float32", PAIR)
    with pytest.raises(ValueError, match="`result` says 16 bytes"):
        gpuprims.Operator(POINTS, PAIR, (float, 2))
    with pytest.raises(TypeError, match="one process"):
        pickle.dumps(gpuprims.Operator(POINTS, PAIR, PAIR))
