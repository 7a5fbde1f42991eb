"""Scans, under NumPy's names."""

import numbers
import operator
from typing import Any

from ._axes import scan_axis
from ._dtypes import promote
from ._jobs import flags_of, job_for, scan_kind, with_factor
from ._operator import Operator
from ._repeating import repeatable, uncompiled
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
    initial: Any = None,
    exclusive: bool = False,
    reverse: bool = False,
    wide: bool = False,
    scheme: str | None = None,
) -> Array:
    """out[i] = a[i] * out[i - 1] + b[i], from `initial` or 0. `a` and `b` are broadcast.

    With `reverse`, out[i + 1] takes the place of out[i - 1], as in discounted returns.
    """
    x = borrow(b, "b")
    kind, flags = scan_kind(exclusive), flags_of(False, wide, reverse)
    if isinstance(a, numbers.Real):
        job = job_for(kind, "recurrence", x.dtype, dtype, scheme, flags, initial)
        return scan_axis(with_factor(job, float(a)), x, operator.index(axis), out)
    factors = x.beside(a, "a")
    common = promote(x.dtype, factors.dtype)
    job = job_for(kind, "recurrence", common, dtype, scheme, flags, initial)
    return scan_axis(job, x, operator.index(axis), out, factors)
