"""Reductions and scans of the runs of equal keys."""

from typing import Any

from . import _binding
from ._dtypes import INT64
from ._jobs import REDUCE, Job, flags_of, job_for, scan_kind, scheme_of
from ._operator import Operator
from ._repeating import uncompiled
from ._segments import Offsets, Rows, output_rows, rows_of, run_segments
from ._views import Array, View, borrow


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


def _takes_offsets(job: Job, rows: Rows) -> bool:
    """The library's calls by key take single items, and one `init`."""
    return bool(rows.row) or job.initial is not None


def _offsets_of_runs(keys: View, scheme: str | None, count: int, firsts: int | None) -> Offsets:
    offsets, address = keys.empty((count + 1,), INT64)
    _find_runs(keys, scheme, firsts, address)
    job = job_for(scan_kind(exclusive=True), "sum", INT64, None, scheme, 0)
    prepared = _binding.prepare_flat(job.what, count + 1)
    _binding.launch(prepared, keys.device, keys.stream, address, address)
    return Offsets(borrow(keys.finish(offsets)), are_sound=True)


def _run_by_key(job: Job, rows: Rows, keys: View, length: int, out: Any, firsts: int | None) -> Any:
    """`length` is the result's, and `firsts` is where a reduction puts each run's first key."""
    x = rows.view
    result, address, *_ = output_rows(job, rows, length, out)
    where = x.device, x.stream, x.address, address
    _binding.by_key(job.what, where, rows.length, keys.address, keys.dtype.code, firsts)
    return x.finish(result)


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
    """The first key of each run of equal keys, and reduce() of its items along axis 0.

    Nothing is sorted. It waits for the number of runs. There is no argmin or argmax by key.
    """
    if op in ("argmin", "argmax"):
        raise ValueError(f"there is no {op} by key; give segment_reduce() offsets from runs()")
    x = borrow(a)
    flags = flags_of(skip_nan, wide, ddof=ddof)
    job = job_for(REDUCE, op, x.dtype, dtype, scheme, flags, initial, params)
    rows = rows_of(job, x)
    x, n = rows.view, rows.length
    k = _keys(x.beside(keys, "keys"), n)
    count = _find_runs(k, scheme)
    firsts, firsts_address = k.empty((count,), k.dtype)
    if _takes_offsets(job, rows):
        totals = run_segments(job, rows, _offsets_of_runs(k, scheme, count, firsts_address), None)
    else:
        totals = _run_by_key(job, rows, k, count, None, firsts_address)
    return x.finish(firsts), totals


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
    """scan() of the items of each run of equal keys, along axis 0.

    With rows, or an array as `initial`, it waits for the number of runs.
    """
    x = borrow(a)
    flags = flags_of(skip_nan, wide, reverse)
    job = job_for(scan_kind(exclusive), op, x.dtype, dtype, scheme, flags, initial, params)
    rows = rows_of(job, x)
    x, n = rows.view, rows.length
    k = _keys(x.beside(keys, "keys"), n)
    if _takes_offsets(job, rows):
        offsets = _offsets_of_runs(k, scheme, _find_runs(k, scheme), None)
        return run_segments(job, rows, offsets, out)
    return _run_by_key(job, rows, k, n, out, None)
