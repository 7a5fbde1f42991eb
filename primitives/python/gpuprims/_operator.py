"""Operators that compile at run time."""

import operator
import weakref
from typing import Any

from . import _binding
from ._dtypes import DType, dtype_of
from ._shapes import Shape


def _read(spelling: Any) -> tuple[DType, Shape]:
    if isinstance(spelling, tuple):
        dtype, count = spelling
        return dtype_of(dtype), (operator.index(count),)
    return dtype_of(spelling), ()


def _size_check(name: str, dtype: DType, shape: Shape) -> str:
    size = dtype.size * (shape[0] if shape else 1)
    return f'\nstatic_assert(sizeof({name}) == {size}, "`{name}` says {size} bytes");'


class Operator:
    """Your own reduction or scan, for any function that takes `op`. This needs NVRTC.

    `source` is C. It defines the types item, state, result and params, and

        state identity(void)
        state load(item x, int64_t index, const params *p)
        state combine(state earlier, state later)
        result finish(state s, const params *p)

    `item` and `result` are those two types as dtypes. A struct of equal fields is a pair, such as
    ("float32", 3), and takes up the last axis of its array. A mistake raises ValueError with the
    compiler's message. A call's `params` is anything with bytes, such as numpy.float32(0.9).
    """

    def __init__(self, source: str, item: Any, result: Any) -> None:
        self._item, self._result = _read(item), _read(result)
        checks = _size_check("item", *self._item) + _size_check("result", *self._result)
        self._code = _binding.compile_operator(source + "\n" + checks)
        weakref.finalize(self, _binding.destroy_operator, self._code)

    def __copy__(self) -> "Operator":
        return self  # a copy would outlive the handle

    def __deepcopy__(self, _: object) -> "Operator":
        return self

    def __reduce__(self) -> str:
        raise TypeError("an Operator belongs to one process; send its source instead")
