"""Reductions and scans of the segments of an array's first axis."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from . import _binding
from ._dtypes import INT32, INT64, promote
from ._jobs import REDUCE, Job, flags_of, input_of, job_for, output_of, scan_kind, with_initial
from ._operator import Operator
from ._repeating import uncompiled
from ._shapes import Shape, pitch_of
from ._views import Array, View, borrow

if TYPE_CHECKING:
    from ._binding import Segments

_MIN_MAX = _binding.CONSTANTS["GPU_MIN_MAX"]
_QUICKLY_CLEARED_BYTES = 32 << 20


class Rows(NamedTuple):
    """An array as the rows of a matrix. An array of one dimension has rows of one item."""

    view: View
    length: int
    row: Shape
    pitch: int


def rows_of(job: Job, x: View) -> Rows:
    if job.is_complex:
        raise TypeError("segments and keys do not take complex items")
    x, shape, strides = input_of(job, x)
    if not shape:
        raise ValueError("`a` has no dimension of items to cut into segments")
    pitch = pitch_of(shape, strides)
    if pitch is None or (len(shape) == 1 and pitch != 1):
        x, pitch = x.copied(), math.prod(shape[1:])
    return Rows(x, shape[0], shape[1:], pitch)


def output_rows(job: Job, rows: Rows, length: int, out: Any) -> tuple[Any, int, Shape | None, int]:
    """The result, its address, its strides if it is `out`, and its pitch."""
    shape = (length, *rows.row)
    result, address, strides, _ = output_of(job, rows.view, shape, out)
    pitch = pitch_of(shape, strides) if strides else math.prod(rows.row)
    if pitch is None or (not rows.row and pitch != 1):
        what = "each row of `out`" if rows.row else "`out`"
        raise ValueError(f"with segments or keys, {what} must be contiguous")
    return result, address, strides, pitch


def _positions(x: View, array: Any, name: str) -> View:
    view = x.beside(array, name)
    if view.dtype not in (INT32, INT64):
        raise TypeError(f"`{name}` is {view.dtype.name}, and must be int32 or int64")
    if len(view.shape) != 1:
        raise ValueError(f"`{name}` has shape {view.shape}, and must have one dimension")
    return view.contiguous()


class Offsets(NamedTuple):
    view: View
    are_sound: bool  # The call has waited to see that, and so may wait again.

    @property
    def segments(self) -> Segments:
        return self.view.shape[0] - 1, self.view.address, self.view.dtype.code


def offsets_of(x: View, offsets: Any, n: int, check: bool) -> Offsets:
    view = _positions(x, offsets, "offsets")
    if view.shape == (0,):
        raise ValueError("`offsets` has shape (0,), and must be (segments + 1,)")
    found, where = Offsets(view, check), (x.device, x.stream, None, None)
    bad = _binding.first_bad_offset(where, n, found.segments) if check else -1
    if bad >= 0:
        raise ValueError(f"offsets[{bad}] is below the one before it, or outside 0 to {n}")
    return found


def _range_of(numbers: View) -> list[int]:
    """Waits for the lowest and the highest."""
    code, ends = numbers.dtype.code, numpy.empty(2, numbers.dtype.name)
    what = (REDUCE, _MIN_MAX, code, code, 0, 0, None, None)
    prepared = _binding.prepare_flat(what, numbers.shape[0])
    _binding.launch(prepared, numbers.device, numbers.stream, numbers.address, ends.ctypes.data)
    return [int(end) for end in ends]


def _check_indices(indices: View, count: int) -> None:
    for end in _range_of(indices) if indices.shape[0] > 0 else ():
        if not 0 <= end < count:
            raise IndexError(f"`indices` has {end}, but `a` has {count} rows")


def _clear_outside(offsets: Offsets, address: int, n: int, row_bytes: int) -> None:
    """Zeroes a scan's result outside its segments, or everywhere if finding those would not pay."""
    x, looks = offsets.view, offsets.are_sound and n * row_bytes > _QUICKLY_CLEARED_BYTES
    first, last = _range_of(x) if looks else (n, n)
    for begin, end in ((0, first), (last, n)):
        if (end - begin) * row_bytes > 0:
            _binding.clear(
                x.device, x.stream, address + begin * row_bytes, (end - begin) * row_bytes
            )


def run_segments(
    job: Job,
    rows: Rows,
    offsets: Offsets,
    out: Any,
    indices: View | None = None,
    second: View | None = None,
) -> Any:
    """`second` is dense, and has an item or a row for each position."""
    x, n = rows.view, indices.shape[0] if indices else rows.length
    segments, width = offsets.segments, math.prod(rows.row)
    result, address, strides, out_pitch = output_rows(
        job, rows, n if job.scans else segments[0], out
    )
    job = with_initial(job, x, (segments[0], *rows.row), strides)
    if job.scans and out is None:
        _clear_outside(offsets, address, n, width * math.prod(job.result_axis) * job.result.size)
    matrix = None
    # Single items have quicker kernels, which gather nothing.
    if rows.row or indices:
        order = (indices.address, indices.dtype.code, rows.length) if indices else (None, 0, 0)
        shares_second = second is not None and math.prod(second.shape[1:]) == 1
        matrix = width, rows.pitch, out_pitch, *order, shares_second
    where = x.device, x.stream, x.address, address
    _binding.by_segments(job.what, where, n, segments, second.address if second else None, matrix)
    return x.finish(result)


def second_of(job: Job, view: View, shape: Shape) -> View:
    """A second input for rows of `shape`, with which its last axes are aligned."""
    view = view.converted(job.item)
    is_shared = all(extent == 1 for extent in view.shape[len(view.shape) == len(shape) :])
    return view.broadcast((shape[0],) + (1,) * len(shape[1:]) if is_shared else shape)


def _weights_of(job: Job, weights: View, shape: Shape) -> View:
    if weights.shape not in (shape[:1], shape, shape[:1] + (1,) * len(shape[1:])):
        raise ValueError(f"`weights` has shape {weights.shape}, and must be {shape[:1]} or {shape}")
    return weights.converted(job.item).contiguous()


@uncompiled
def segment_reduce(
    a: Array,
    offsets: Array,
    op: str | Operator = "sum",
    dtype: Any = None,
    out: Array | None = None,
    *,
    indices: Array | None = None,
    weights: Array | None = None,
    check: bool = True,
    initial: Any = None,
    params: Any = None,
    ddof: int = 0,
    wide: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """reduce() of each a[offsets[s]:offsets[s + 1]] along axis 0.

    An empty segment gives `initial` or the identity. With `indices`, the segments are those of
    a[indices], which is never made. A sum may have `weights`: a number or a row for each position.

    `check` waits to see that the offsets ascend and that the indices name rows, so a graph must
    leave it out. Bad offsets then give unspecified values, and a bad index counts as absent.
    """
    x = borrow(a)
    given, factors = x.dtype, None
    if weights is not None:
        factors = x.beside(weights, "weights")
        given = promote(x.dtype, factors.dtype)
        if op != "sum" or given.kind != "f":
            raise TypeError("`weights` are for a sum, and they or `a` must be floats")
        op = "vecdot"
    flags = flags_of(skip_nan, wide, ddof=ddof)
    job = job_for(REDUCE, op, given, dtype, scheme, flags, initial, params)
    rows = rows_of(job, x)
    order = None if indices is None else _positions(x, indices, "indices")
    n = order.shape[0] if order else rows.length
    second = _weights_of(job, factors, (n, *rows.row)) if factors else None
    bounds = offsets_of(x, offsets, n, check)
    if order and check:
        _check_indices(order, rows.length)
    return run_segments(job, rows, bounds, out, order, second)


@uncompiled
def segment_scan(
    a: Array,
    offsets: Array,
    op: str | Operator = "sum",
    dtype: Any = None,
    out: Array | None = None,
    *,
    check: bool = True,
    initial: Any = None,
    params: Any = None,
    exclusive: bool = False,
    reverse: bool = False,
    wide: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """scan() of each segment, as in segment_reduce().

    Outside all segments `out` is left as it is, and a new result has zeros.
    """
    x = borrow(a)
    flags = flags_of(skip_nan, wide, reverse)
    job = job_for(scan_kind(exclusive), op, x.dtype, dtype, scheme, flags, initial, params)
    rows = rows_of(job, x)
    return run_segments(job, rows, offsets_of(x, offsets, rows.length, check), out)
