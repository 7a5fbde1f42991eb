"""Reductions and scans of the segments of an array, given by offsets or by runs of keys."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from . import _binding
from ._dtypes import INT32, INT64
from ._jobs import REDUCE, Job, flags_of, input_of, job_for, output_of, scan_kind, scheme_of
from ._operator import Operator
from ._repeating import uncompiled
from ._shapes import is_contiguous
from ._views import Array, View, borrow

if TYPE_CHECKING:
    from ._binding import Segments


def _items(job: Job, x: View) -> tuple[View, int]:
    if job.is_complex:
        raise TypeError("segments and keys do not take complex items")
    x, shape, _ = input_of(job, x)
    if len(shape) != 1:
        raise ValueError(f"`a` must have one dimension of items, not {len(shape)}")
    return x.contiguous(), shape[0]


def _output(job: Job, x: View, count: int, out: Any) -> tuple[Any, int]:
    result, address, strides, _ = output_of(job, x, (count,), out)
    if strides and not is_contiguous((count,), strides):
        raise ValueError("with segments or keys, `out` must be contiguous")
    return result, address


def _offsets(x: View, offsets: Any, n: int, check: bool) -> tuple[View, Segments]:
    view = x.beside(offsets, "offsets")
    if view.dtype not in (INT32, INT64):
        raise TypeError(f"`offsets` is {view.dtype.name}, and must be int32 or int64")
    if len(view.shape) != 1 or view.shape == (0,):
        raise ValueError(f"`offsets` has shape {view.shape}, and must be (segments + 1,)")
    view = view.contiguous()
    segments = view.shape[0] - 1, view.address, view.dtype.code
    bad = _binding.first_bad_offset((x.device, x.stream, None, None), n, segments) if check else -1
    if bad >= 0:
        raise ValueError(f"offsets[{bad}] is below the one before it, or outside 0 to {n}")
    return view, segments


@uncompiled
def segment_reduce(
    a: Array,
    offsets: Array,
    op: str | Operator = "sum",
    dtype: Any = None,
    out: Array | None = None,
    *,
    check: bool = True,
    initial: Any = None,
    params: Any = None,
    ddof: int = 0,
    wide: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """reduce() of each a[offsets[s]:offsets[s + 1]]. An empty one gives `initial` or the identity.

    `check` waits to see that the offsets ascend within `a`, so a graph must leave it out. Bad ones
    then give unspecified values, and nothing worse.
    """
    x = borrow(a)
    flags = flags_of(skip_nan, wide, ddof=ddof)
    job = job_for(REDUCE, op, x.dtype, dtype, scheme, flags, initial, params)
    x, n = _items(job, x)
    _held, segments = _offsets(x, offsets, n, check)
    result, address = _output(job, x, segments[0], out)
    _binding.by_segments(job.what, (x.device, x.stream, x.address, address), n, segments)
    return x.finish(result)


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

    Outside all segments `out` is left as it is. Without `out`, a pass is spent on zeros for those.
    """
    x = borrow(a)
    flags = flags_of(skip_nan, wide, reverse)
    job = job_for(scan_kind(exclusive), op, x.dtype, dtype, scheme, flags, initial, params)
    x, n = _items(job, x)
    _held, segments = _offsets(x, offsets, n, check)
    result, address = _output(job, x, n, out)
    if out is None and n > 0:
        _binding.clear(
            x.device, x.stream, address, n * math.prod(job.result_axis) * job.result.size
        )
    _binding.by_segments(job.what, (x.device, x.stream, x.address, address), n, segments)
    return x.finish(result)


def _keys(view: View, n: int | None = None) -> View:
    if view.dtype.kind == "c":
        raise TypeError("`keys` cannot be complex")
    if len(view.shape) != 1:
        raise ValueError(f"`keys` must have one dimension, not {len(view.shape)}")
    if n is not None and view.shape[0] != n:
        raise ValueError(f"there are {view.shape[0]} keys, but {n} items")
    return view.as_numbers().contiguous()


def _find_runs(
    keys: View, scheme: str | None, firsts: int | None = None, lengths: int | None = None
) -> int:
    where = keys.device, keys.stream, keys.address, firsts
    return _binding.find_runs(where, scheme_of(scheme), keys.shape[0], keys.dtype.code, lengths)


@uncompiled
def runs(keys: Array, *, scheme: str | None = None) -> tuple[Array, Array]:
    """The first key and the length of each run of equal keys. It waits for their number."""
    k = _keys(borrow(keys, "keys"))
    shape = (_find_runs(k, scheme),)
    firsts, firsts_address = k.empty(shape, k.dtype)
    lengths, lengths_address = k.empty(shape, INT64)
    _find_runs(k, scheme, firsts_address, lengths_address)
    return k.finish(firsts), k.finish(lengths)


@uncompiled
def reduce_by_key(
    keys: Array,
    a: Array,
    op: str | Operator = "sum",
    dtype: Any = None,
    *,
    initial: Any = None,
    params: Any = None,
    ddof: int = 0,
    wide: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> tuple[Array, Array]:
    """The first key of each run of equal keys, and reduce() of its items. Nothing is sorted.

    It waits for the number of runs. There is no argmin or argmax by key.
    """
    if op in ("argmin", "argmax"):
        raise ValueError(f"there is no {op} by key; give segment_reduce() offsets from runs()")
    x = borrow(a)
    flags = flags_of(skip_nan, wide, ddof=ddof)
    job = job_for(REDUCE, op, x.dtype, dtype, scheme, flags, initial, params)
    x, n = _items(job, x)
    k = _keys(x.beside(keys, "keys"), n)
    count = _find_runs(k, scheme)
    firsts, firsts_address = k.empty((count,), k.dtype)
    result, address = _output(job, x, count, None)
    where = x.device, x.stream, x.address, address
    _binding.by_key(job.what, where, n, k.address, k.dtype.code, firsts_address)
    return x.finish(firsts), x.finish(result)


@uncompiled
def scan_by_key(
    keys: Array,
    a: Array,
    op: str | Operator = "sum",
    dtype: Any = None,
    out: Array | None = None,
    *,
    initial: Any = None,
    params: Any = None,
    exclusive: bool = False,
    reverse: bool = False,
    wide: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """scan() of the items of each run of equal keys."""
    x = borrow(a)
    flags = flags_of(skip_nan, wide, reverse)
    job = job_for(scan_kind(exclusive), op, x.dtype, dtype, scheme, flags, initial, params)
    x, n = _items(job, x)
    k = _keys(x.beside(keys, "keys"), n)
    result, address = _output(job, x, n, out)
    where = x.device, x.stream, x.address, address
    _binding.by_key(job.what, where, n, k.address, k.dtype.code, None)
    return x.finish(result)
