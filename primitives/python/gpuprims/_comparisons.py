"""Turns a comparison with any number into one with a value of the tested array's own type."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any

import numpy

from . import _binding
from ._dtypes import BOOL, DType, decode_float, encode, range_of
from ._views import View

if TYPE_CHECKING:
    from ._binding import Condition

# Each has the name of its gpu_compare.
_COMPARISONS = {
    "!=": operator.ne,
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def _constant(passes: bool, dtype: DType) -> tuple[str, float]:
    """A comparison that every item passes, or none."""
    if dtype.kind == "f":
        return "!=" if passes else "==", math.nan
    return ">=" if passes else "<", range_of(dtype)[0]


def _neighbour(value: float, dtype: DType) -> float:
    """A value of the type, with no other between it and `value`."""
    if dtype.kind == "f":
        return decode_float(encode(value, dtype, "value"), dtype)
    lowest, highest = range_of(dtype)
    return math.floor(min(max(value, lowest), highest))


def _exactly(compare: str, value: float, dtype: DType) -> tuple[str, float]:
    if dtype is BOOL:  # any byte but 0 is true
        if_false, if_true = (_COMPARISONS[compare](truth, value) for truth in (0, 1))
        return _constant(if_true, dtype) if if_false == if_true else ("!=" if if_true else "==", 0)
    if value != value:
        return _constant(compare == "!=", dtype)
    near = _neighbour(value, dtype)
    if near == value:
        return compare, near
    if compare in ("!=", "=="):
        return _constant(compare == "!=", dtype)
    if compare in ("<", "<="):
        return "<=" if near < value else "<", near
    return ">" if near < value else ">=", near


def condition_for(tested: View, compare: str, value: Any) -> Condition:
    dtype = tested.dtype
    if dtype.kind == "c":
        raise TypeError("complex items cannot be tested; test a mask made from them")
    if compare not in _COMPARISONS:
        raise ValueError(f"`compare` is {compare!r}, and must be one of {' '.join(_COMPARISONS)}")
    # As in NumPy, one of Python's own numbers takes a float array's type, so that 0.1 finds 0.1.
    if dtype.kind != "f" or type(value) not in (int, float):
        number = value.item() if hasattr(value, "item") else value
        with numpy.errstate(over="ignore"):
            compare, value = _exactly(compare, number, dtype)
    code = _binding.CONSTANTS[f"GPU_{_COMPARISONS[compare].__name__.upper()}"]
    return tested.address, dtype.code, code, encode(value, dtype, "value")
