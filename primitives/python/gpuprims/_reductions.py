"""Reductions, under NumPy's names."""

import math
from typing import Any

from ._axes import reduce_axes
from ._dtypes import dtype_of, promote
from ._jobs import REDUCE, flags_of, job_for
from ._operator import Operator
from ._repeating import repeatable, uncompiled
from ._shapes import Axes, one_axis
from ._views import Array, borrow

_NORMS: dict[float | None, str] = {None: "norm", 2: "norm", 1: "sum_abs", math.inf: "max_abs"}


@repeatable
def reduce(
    a: Array,
    op: str | Operator,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    initial: Any = None,
    params: Any = None,
    ddof: int = 0,
    exact: bool = False,
    wide: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """Reduces by an Operator, or by one that is named.

    The names are sum, prod, min, max, argmin, argmax, any, all, count_nonzero, mean, var, std,
    norm, logsumexp, sum_abs, max_abs, sum_squares, bitwise_and, bitwise_or and bitwise_xor; and
    min_max and mean_var, whose results have a last axis of two.
    """
    x = borrow(a)
    job = job_for(
        REDUCE,
        op,
        x.dtype,
        dtype,
        scheme,
        flags_of(skip_nan, wide, exact=exact, ddof=ddof),
        initial,
        params,
    )
    return reduce_axes(job, x, axis, out, keepdims)


@repeatable
def sum(
    a: Array,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    *,
    exact: bool = False,
    wide: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The sum. Booleans and integers add up in 64 bits, and complex numbers work too."""
    x = borrow(a)
    job = job_for(
        REDUCE, "sum", x.dtype, dtype, scheme, flags_of(skip_nan, wide, exact=exact), initial
    )
    return reduce_axes(job, x, axis, out, keepdims)


@repeatable
def prod(
    a: Array,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    *,
    wide: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The product. Booleans and integers multiply in 64 bits."""
    x = borrow(a)
    job = job_for(REDUCE, "prod", x.dtype, dtype, scheme, flags_of(skip_nan, wide), initial)
    return reduce_axes(job, x, axis, out, keepdims)


@repeatable
def min(
    a: Array,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    *,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The least item, or NaN if there is one. -0 is below +0."""
    x = borrow(a)
    job = job_for(REDUCE, "min", x.dtype, None, scheme, flags_of(skip_nan), initial)
    return reduce_axes(job, x, axis, out, keepdims)


@repeatable
def max(
    a: Array,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    *,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The greatest item, or NaN if there is one. +0 is above -0."""
    x = borrow(a)
    job = job_for(REDUCE, "max", x.dtype, None, scheme, flags_of(skip_nan), initial)
    return reduce_axes(job, x, axis, out, keepdims)


@repeatable
def argmin(
    a: Array,
    axis: Axes = None,
    out: Array | None = None,
    *,
    keepdims: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The index of the first NaN, or else of the first least item; -1 if all are skipped."""
    x = borrow(a)
    job = job_for(REDUCE, "argmin", x.dtype, None, scheme, flags_of(skip_nan))
    return reduce_axes(job, x, axis, out, keepdims)


@repeatable
def argmax(
    a: Array,
    axis: Axes = None,
    out: Array | None = None,
    *,
    keepdims: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The index of the first NaN, or else of the first greatest item; -1 if all are skipped."""
    x = borrow(a)
    job = job_for(REDUCE, "argmax", x.dtype, None, scheme, flags_of(skip_nan))
    return reduce_axes(job, x, axis, out, keepdims)


@repeatable
def any(
    a: Array,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """Whether some item is not zero. NaN is not."""
    x = borrow(a)
    job = job_for(REDUCE, "any", x.dtype, None, scheme, flags_of(skip_nan))
    return reduce_axes(job, x, axis, out, keepdims)


@repeatable
def all(
    a: Array,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """Whether no item is zero."""
    x = borrow(a)
    job = job_for(REDUCE, "all", x.dtype, None, scheme, flags_of(skip_nan))
    return reduce_axes(job, x, axis, out, keepdims)


@repeatable
def count_nonzero(
    a: Array,
    axis: Axes = None,
    *,
    out: Array | None = None,
    keepdims: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """How many items are not zero."""
    x = borrow(a)
    job = job_for(REDUCE, "count_nonzero", x.dtype, None, scheme, flags_of(skip_nan))
    return reduce_axes(job, x, axis, out, keepdims)


@repeatable
def mean(
    a: Array,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The mean, which is float64 for booleans and integers. Complex numbers work too."""
    x = borrow(a)
    job = job_for(REDUCE, "mean", x.dtype, dtype, scheme, flags_of(skip_nan))
    return reduce_axes(job, x, axis, out, keepdims)


@repeatable
def var(
    a: Array,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    ddof: int = 0,
    keepdims: bool = False,
    *,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The variance, in one pass that a common offset does not harm. `ddof` is 0 or 1."""
    x = borrow(a)
    job = job_for(REDUCE, "var", x.dtype, dtype, scheme, flags_of(skip_nan, ddof=ddof))
    return reduce_axes(job, x, axis, out, keepdims)


@repeatable
def std(
    a: Array,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    ddof: int = 0,
    keepdims: bool = False,
    *,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The standard deviation: the root of var()."""
    x = borrow(a)
    job = job_for(REDUCE, "std", x.dtype, dtype, scheme, flags_of(skip_nan, ddof=ddof))
    return reduce_axes(job, x, axis, out, keepdims)


@repeatable
def logsumexp(
    a: Array,
    axis: Axes = None,
    *,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """log(sum(exp(a))), with no overflow on the way."""
    x = borrow(a)
    job = job_for(REDUCE, "logsumexp", x.dtype, dtype, scheme, flags_of(skip_nan), initial)
    return reduce_axes(job, x, axis, out, keepdims)


@repeatable
def norm(
    a: Array,
    ord: float | None = None,
    axis: Axes = None,
    keepdims: bool = False,
    *,
    dtype: Any = None,
    out: Array | None = None,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The vector norm of order 2, 1 or inf, which overflows only if the true one does.

    Over two axes NumPy reads `ord` as a matrix norm's, so there it must be None.
    """
    x = borrow(a)
    if ord not in _NORMS:
        raise ValueError(f"`ord` is {ord!r}, and must be None, 1, 2 or inf")
    axes = x.shape if axis is None else axis
    if ord is not None and isinstance(axes, tuple | list) and len(axes) == 2:
        raise ValueError("there are no matrix norms; leave `ord` out, or use reduce() by its name")
    job = job_for(REDUCE, _NORMS[ord], x.dtype, dtype, scheme, flags_of(skip_nan))
    return reduce_axes(job, x, axis, out, keepdims)


@uncompiled
def vecdot(
    x1: Array,
    x2: Array,
    out: Array | None = None,
    *,
    axis: int = -1,
    dtype: Any = None,
    keepdims: bool = False,
    skip_nan: bool = False,
    scheme: str | None = None,
) -> Array:
    """The dot products along an axis. The other axes are broadcast."""
    x = borrow(x1, "x1")
    y = x.beside(x2, "x2")
    lengths = [view.shape[one_axis(axis, len(view.shape))] for view in (x, y)]
    if lengths[0] != lengths[1]:
        raise ValueError(f"along the axis, `x1` has {lengths[0]} items and `x2` has {lengths[1]}")
    if axis >= 0 and len(x.shape) != len(y.shape):
        raise ValueError("`x1` and `x2` differ in dimensions, so `axis` must count from the end")
    common = promote(x.dtype, y.dtype)
    result = common if dtype is None else dtype_of(dtype)
    if common.kind in "biu" and result.kind in "biu":  # the library's dots are of floats
        products = x.framework.multiply(x.converted(result).array, y.converted(result).array)
        return sum(products, axis, result.name, out, keepdims, scheme=scheme)
    job = job_for(REDUCE, "vecdot", common, dtype, scheme, flags_of(skip_nan))
    return reduce_axes(job, x, axis, out, keepdims, y)
