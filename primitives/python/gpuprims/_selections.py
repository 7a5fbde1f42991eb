"""The items that pass a test, or their indices. They are counted first, to size the result."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from . import _binding
from ._dtypes import INT64, encode
from ._jobs import scheme_of
from ._views import Array, View, borrow

if TYPE_CHECKING:
    from ._binding import Condition

_COMPARISONS = ["!=", "==", "<", "<=", ">", ">="]  # in the order of gpu_compare
_MOST_ITEM_BYTES = 256


def _condition(tested: View, compare: str, value: Any) -> Condition:
    if tested.dtype.kind == "c":
        raise TypeError("complex items cannot be tested; test a mask made from them")
    if compare not in _COMPARISONS:
        raise ValueError(f"`compare` is {compare!r}, and must be one of {' '.join(_COMPARISONS)}")
    encoded = encode(value, tested.dtype, "value")
    return tested.address, tested.dtype.code, _COMPARISONS.index(compare), encoded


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


def flatnonzero(a: Array, *, scheme: str | None = None) -> Array:
    """The row-major indices of the items that are not zero. It waits for their number."""
    x = borrow(a).contiguous()
    condition = _condition(x, "!=", 0)
    result, address = x.empty((_select(x, condition, scheme),), INT64)
    _select(x, condition, scheme, indices=address)
    return x.finish(result)


def select(
    a: Array, where: Array, compare: str = "!=", value: Any = 0, *, scheme: str | None = None
) -> Array:
    """a[where != 0], or by another comparison, as in select(x, x, ">", 0.5).

    `where` has the shape of the first axes of `a`, and the rest hold up to 256 bytes. It waits for
    the number of results.
    """
    x = borrow(a)
    tested = x.beside(where, "where")
    if x.shape[: len(tested.shape)] != tested.shape:
        raise ValueError(f"`where` has shape {tested.shape}, which does not begin {x.shape}")
    item_shape = x.shape[len(tested.shape) :]
    item_bytes = math.prod(item_shape) * x.dtype.size
    if item_bytes > _MOST_ITEM_BYTES:
        raise ValueError(
            f"an item has {item_bytes} bytes, over 256; index by flatnonzero() instead"
        )

    # The library moves items in words of up to 8 bytes, and reads one array as one type.
    x = x.copied() if x.address % math.gcd(item_bytes, 8) else x.contiguous()
    is_alias = tested.address == x.address and item_bytes != tested.dtype.size
    tested = tested.copied() if is_alias else tested.contiguous()
    condition = _condition(tested, compare, value)
    count = _select(tested, condition, scheme)
    result, address = x.empty((count, *item_shape), x.dtype)
    if count * item_bytes > 0:
        _select(tested, condition, scheme, (x.address, address, item_bytes))
    return x.finish(result)
