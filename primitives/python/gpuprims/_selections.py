"""The items that pass a test, or their indices. They are counted first, to size the result."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from . import _binding
from ._comparisons import condition_for
from ._dtypes import INT64
from ._jobs import scheme_of
from ._repeating import uncompiled
from ._views import Array, View, borrow

if TYPE_CHECKING:
    from ._binding import Condition

_MOST_ITEM_BYTES = 256  # of gpu_select()


def _select(
    tested: View,
    condition: Condition,
    scheme: str | None,
    items: tuple[int | None, int | None, int] = (None, None, 0),
    indices: int | None = None,
) -> int:
    source, target, item_bytes = items
    where, n = (tested.device, tested.stream, source, target), math.prod(tested.shape)
    return _binding.select_items(where, scheme_of(scheme), n, condition, item_bytes, indices)


def _indices(tested: View, compare: str, value: Any, scheme: str | None) -> Any:
    tested = tested.contiguous()
    condition = condition_for(tested, compare, value)
    result, address = tested.empty((_select(tested, condition, scheme),), INT64)
    _select(tested, condition, scheme, indices=address)
    return tested.finish(result)


@uncompiled
def flatnonzero(a: Array, *, scheme: str | None = None) -> Array:
    """The row-major indices of the items that are not zero. It waits for their number."""
    return _indices(borrow(a), "!=", 0, scheme)


@uncompiled
def select(
    a: Array, where: Array, compare: str = "!=", value: Any = 0, *, scheme: str | None = None
) -> Array:
    """a[where != 0], or by another comparison, as in select(x, x, ">", 0.5).

    `where` has the shape of the first axes of `a`. It waits for the number of results.
    """
    x = borrow(a)
    tested = x.beside(where, "where")
    if x.shape[: len(tested.shape)] != tested.shape:
        raise ValueError(f"`where` has shape {tested.shape}, which does not begin {x.shape}")
    item_shape = x.shape[len(tested.shape) :]
    item_bytes = math.prod(item_shape) * x.dtype.size
    if item_bytes > _MOST_ITEM_BYTES:
        shape = (math.prod(tested.shape), *item_shape)
        return x.framework.take_rows(x.array, shape, _indices(tested, compare, value, scheme))

    # The library moves items in words of up to 8 bytes, and reads one array as one type.
    x = x.copied() if x.address % math.gcd(item_bytes, 8) else x.contiguous()
    is_alias = tested.address == x.address and item_bytes != tested.dtype.size
    tested = tested.copied() if is_alias else tested.contiguous()
    condition = condition_for(tested, compare, value)
    count = _select(tested, condition, scheme)
    result, address = x.empty((count, *item_shape), x.dtype)
    if count * item_bytes > 0:
        _select(tested, condition, scheme, (x.address, address, item_bytes))
    return x.finish(result)
