"""Scans, under NumPy's names."""

import numbers
import operator
from typing import Any

import numpy

from ._axes import scan_axis
from ._dtypes import promote
from ._jobs import flags_of, job_for, scan_kind, with_factor
from ._operator import Operator
from ._repeating import repeatable, uncompiled
from ._segments import offsets_of, rows_of, run_segments, second_of
from ._shapes import one_axis
from ._views import Array, borrow


@repeatable
def scan(
    a: Array,
    op: str | Operator,
    axis: int | None = None,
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
    """Scans by an Operator, or by one that is named.

    The names are sum, prod, min, max, logsumexp, count_nonzero, bitwise_and, bitwise_or and
    bitwise_xor.
    """
    x = borrow(a)
    job = job_for(
        scan_kind(exclusive),
        op,
        x.dtype,
        dtype,
        scheme,
        flags_of(skip_nan, wide, reverse),
        initial,
        params,
    )
    return scan_axis(job, x, axis, out)


@repeatable
def cumsum(
    a: Array,
    axis: int | None = None,
    dtype: Any = None,
    out: Array | None = None,
    *,
    initial: Any = None,
    exclusive: bool = False,
    reverse: bool = False,
    wide: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The running sum. Booleans and integers add up in 64 bits, and complex numbers work too."""
    x = borrow(a)
    job = job_for(
        scan_kind(exclusive),
        "sum",
        x.dtype,
        dtype,
        scheme,
        flags_of(skip_nan, wide, reverse),
        initial,
    )
    return scan_axis(job, x, axis, out)


@repeatable
def cumprod(
    a: Array,
    axis: int | None = None,
    dtype: Any = None,
    out: Array | None = None,
    *,
    initial: Any = None,
    exclusive: bool = False,
    reverse: bool = False,
    wide: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The running product. Booleans and integers multiply in 64 bits."""
    x = borrow(a)
    job = job_for(
        scan_kind(exclusive),
        "prod",
        x.dtype,
        dtype,
        scheme,
        flags_of(skip_nan, wide, reverse),
        initial,
    )
    return scan_axis(job, x, axis, out)


@repeatable
def cummin(
    a: Array,
    axis: int | None = None,
    out: Array | None = None,
    *,
    initial: Any = None,
    exclusive: bool = False,
    reverse: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The running minimum, without its indices."""
    x = borrow(a)
    job = job_for(
        scan_kind(exclusive),
        "min",
        x.dtype,
        None,
        scheme,
        flags_of(skip_nan, reverse=reverse),
        initial,
    )
    return scan_axis(job, x, axis, out)


@repeatable
def cummax(
    a: Array,
    axis: int | None = None,
    out: Array | None = None,
    *,
    initial: Any = None,
    exclusive: bool = False,
    reverse: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The running maximum, without its indices."""
    x = borrow(a)
    job = job_for(
        scan_kind(exclusive),
        "max",
        x.dtype,
        None,
        scheme,
        flags_of(skip_nan, reverse=reverse),
        initial,
    )
    return scan_axis(job, x, axis, out)


@repeatable
def logcumsumexp(
    a: Array,
    axis: int | None = None,
    dtype: Any = None,
    out: Array | None = None,
    *,
    initial: Any = None,
    exclusive: bool = False,
    reverse: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """log(cumsum(exp(a))), with no overflow on the way."""
    x = borrow(a)
    job = job_for(
        scan_kind(exclusive),
        "logsumexp",
        x.dtype,
        dtype,
        scheme,
        flags_of(skip_nan, reverse=reverse),
        initial,
    )
    return scan_axis(job, x, axis, out)


@uncompiled
def recurrence(
    a: Array | float,
    b: Array,
    axis: int = -1,
    dtype: Any = None,
    out: Array | None = None,
    *,
    offsets: Array | None = None,
    check: bool = True,
    initial: Any = None,
    exclusive: bool = False,
    reverse: bool = False,
    wide: bool = False,
    scheme: str | None = None,
) -> Array:
    """out[i] = a[i] * out[i - 1] + b[i], from `initial` or 0. `a` and `b` are broadcast.

    With `reverse`, out[i + 1] takes the place of out[i - 1], as in discounted returns. With
    `offsets`, the axis is the first, and each segment starts afresh, as in segment_scan().
    """
    x, axis = borrow(b, "b"), operator.index(axis)
    kind, flags = scan_kind(exclusive), flags_of(False, wide, reverse)
    if isinstance(a, numbers.Real):
        factors = None
        job = with_factor(
            job_for(kind, "recurrence", x.dtype, dtype, scheme, flags, initial), float(a)
        )
    else:
        factors = x.beside(a, "a")
        common = promote(x.dtype, factors.dtype)
        job = job_for(kind, "recurrence", common, dtype, scheme, flags, initial)
    if offsets is None:
        return scan_axis(job, x, axis, out, factors)

    shape = numpy.broadcast_shapes(x.shape, factors.shape) if factors else x.shape
    if one_axis(axis, len(shape)) != 0:
        raise ValueError(f"`axis` is {axis}, but `offsets` cut the first axis; pass axis=0")
    rows = rows_of(job, x if x.shape == shape else x.broadcast(shape))
    second = second_of(job, factors, shape) if factors else None
    return run_segments(job, rows, offsets_of(x, offsets, rows.length, check), out, second=second)
