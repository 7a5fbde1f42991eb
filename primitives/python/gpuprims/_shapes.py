"""Arithmetic on shapes, strides and axes. Strides count items."""

import functools
import math
import operator
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from numpy.exceptions import AxisError

Shape: TypeAlias = tuple[int, ...]
Axes: TypeAlias = int | Sequence[int] | None

MOST_DIMENSIONS = 8  # of a gpu_view


@functools.lru_cache(maxsize=1024)
def row_major(shape: Shape) -> Shape:
    return tuple(math.prod(shape[d + 1 :]) for d in range(len(shape)))


@functools.lru_cache(maxsize=1024)
def is_contiguous(shape: Shape, strides: Shape) -> bool:
    triples = zip(shape, strides, row_major(shape), strict=True)
    return 0 in shape or all(extent == 1 or given == dense for extent, given, dense in triples)


@functools.lru_cache(maxsize=1024)
def pitch_of(shape: Shape, strides: Shape) -> int | None:
    """The stride of the first axis, if the other axes make contiguous rows that do not overlap."""
    width = math.prod(shape[1:])
    if is_contiguous(shape, strides):
        return width
    return strides[0] if is_contiguous(shape[1:], strides[1:]) and strides[0] >= width else None


def one_axis(axis: int, ndim: int) -> int:
    index = operator.index(axis)
    if not -ndim <= index < ndim:
        raise AxisError(index, ndim)
    return index % ndim


class Reduction(NamedTuple):
    axes: int  # a bit for each
    result: Shape
    length: int  # of the items behind each result
    is_whole: bool


def names_a_lone_item(axis: int, ndim: int) -> bool:
    """NumPy lets an array of no dimensions pass for one of a single item."""
    return ndim == 0 and operator.index(axis) in (0, -1)


def reduction_of(shape: Shape, axis: Axes, keepdims: bool) -> Reduction:
    if axis is None:
        named = tuple(range(len(shape)))
    elif isinstance(axis, Sequence):
        named = tuple(map(operator.index, axis))
    else:
        named = () if names_a_lone_item(axis, len(shape)) else (operator.index(axis),)
    return _reduction_of(shape, named, bool(keepdims))


@functools.lru_cache(maxsize=1024)
def _reduction_of(shape: Shape, named: Shape, keepdims: bool) -> Reduction:
    axes = {one_axis(each, len(shape)) for each in named}
    if len(axes) < len(named):
        raise ValueError(f"`axis` is {named}, which names an axis twice")
    result = (1 if d in axes else n for d, n in enumerate(shape) if keepdims or d not in axes)
    length = math.prod(shape[d] for d in axes)
    return Reduction(sum(1 << d for d in axes), tuple(result), length, len(axes) == len(shape))


def with_reduced_axes(strides: Shape, axes: int) -> Shape:
    """A result's strides, with a zero put in for each axis that it lacks."""
    kept = iter(strides)
    return tuple(0 if axes >> d & 1 else next(kept) for d in range(len(strides) + axes.bit_count()))


def broadcast_strides(shape: Shape, strides: Shape, to: Shape) -> Shape:
    own = (0 if extent == 1 else stride for extent, stride in zip(shape, strides, strict=True))
    return (0,) * (len(to) - len(shape)) + tuple(own)
