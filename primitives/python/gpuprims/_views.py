"""An array as one call sees it."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from . import _binding
from ._dtypes import BOOL, BY_DLPACK, BY_NAME, DType
from ._frameworks import Allocator, Framework, check_place, framework_of
from ._shapes import MOST_DIMENSIONS, Shape, broadcast_strides, is_contiguous, row_major

if TYPE_CHECKING:
    from ._binding import Reading

Array = TypeVar("Array")

Launch: TypeAlias = tuple[Allocator, object]  # the second is the binding's prepared call

_REDUCE, _ANY = _binding.CONSTANTS["GPU_REDUCE"], _binding.CONSTANTS["GPU_ANY"]
_MAX = _binding.CONSTANTS["GPU_MAX"]


@functools.lru_cache(maxsize=1024)
def _unpack(layout: bytes) -> tuple[int, int, bool, Shape, Shape]:
    code, place, is_writable, dimensions, *sides = memoryview(layout).cast("q").tolist()
    shape = tuple(sides[:dimensions])
    return code, place, bool(is_writable), shape, tuple(sides[dimensions:]) or row_major(shape)


class View:
    """An array's memory, which stays valid while this lives, and the stream to use it in."""

    def __init__(self, framework: Framework, array: Any, name: str, reading: Reading) -> None:
        self.address, self.stream, self.device, layout, self.owner = reading
        code, place, self.is_writable, self.shape, self.strides = _unpack(layout)
        check_place(place, name)
        if code not in BY_DLPACK:
            raise TypeError(f"`{name}` is {array.dtype}, and gpuprims has {', '.join(BY_NAME)}")
        if not self.address and 0 not in self.shape:
            raise ValueError(f"`{name}` has no memory of its own")
        self.dtype = BY_DLPACK[code]
        self.framework, self.array = framework, array
        self.launch: Launch | None = None  # left for repeatable()

    def beside(self, array: Any, name: str) -> View:
        """Borrows another array of the same call."""
        other = borrow(array, name)
        if other.framework is not self.framework:
            kinds = f"{other.framework.name}'s, but the call's others are {self.framework.name}'s"
            raise TypeError(f"`{name}` is {kinds}; convert one with from_dlpack()")
        if other.device != self.device:
            places = f"device {other.device}, but the call's others are on device {self.device}"
            raise ValueError(f"`{name}` is on {places}")
        return other

    def output(self, array: Any, shape: Shape, dtype: DType) -> View:
        """Borrows the call's `out`."""
        out = self.beside(array, "out")
        if out.dtype is not dtype:
            raise TypeError(f"`out` is {out.dtype.name}, but the result is {dtype.name}")
        if out.shape != shape:
            raise ValueError(f"`out` has shape {out.shape}, but the result has {shape}")
        self.framework.before_writing(array, out.is_writable)
        return out

    def empty(self, shape: Shape, dtype: DType) -> tuple[Any, int]:
        """A new result for finish(), and its address."""
        return self.framework.allocator(self.device, shape, dtype)()

    def finish(self, result: Any) -> Any:
        return self.framework.finish(self.device, result)

    def as_numbers(self) -> View:
        """A boolean is true if its byte is not zero, so booleans are copied, as 0 and 1."""
        if self.dtype is not BOOL:
            return self
        if len(self.shape) <= MOST_DIMENSIONS:
            return self._item_by_item(_ANY, self.shape, self.strides, self.shape)
        return self.contiguous()._item_by_item(_ANY, (math.prod(self.shape),), (1,), self.shape)

    def broadcast(self, shape: Shape) -> View:
        """The items in a contiguous array of a shape that they broadcast to."""
        if shape == self.shape:
            return self.contiguous()
        strides = broadcast_strides(self.shape, self.strides, shape)
        return self._item_by_item(_MAX, shape, strides, shape)

    def _item_by_item(self, op: int, shape: Shape, strides: Shape, result_shape: Shape) -> View:
        """A new array, in which each item is reduced by itself."""
        result, address = self.empty(result_shape, self.dtype)
        what = (_REDUCE, op, self.dtype.code, self.dtype.code, 0, 0, None, None)
        prepared = _binding.prepare_along_axes(what, 0, shape, strides, None, None, None)
        _binding.launch(prepared, self.device, self.stream, self.address, address)
        return borrow(self.finish(result))

    def converted(self, dtype: DType) -> View:
        view = self.as_numbers()
        if dtype is self.dtype:
            return view
        view = borrow(self.framework.convert(view.array, dtype))
        if view.dtype is not dtype:
            raise TypeError(
                f"this call needs {dtype.name} items, but {self.framework.name} gives "
                f"{view.dtype.name}; convert the array yourself, or turn on 64-bit types"
            )
        return view

    def copied(self) -> View:
        view = borrow(self.framework.copy(self.array))
        if not is_contiguous(view.shape, view.strides):
            raise ValueError("this call needs an array that is contiguous in row-major order")
        return view

    def contiguous(self) -> View:
        return self if is_contiguous(self.shape, self.strides) else self.copied()


def borrow(array: Any, name: str = "a") -> View:
    if isinstance(array, View):
        return array
    framework = framework_of(array, name)
    return View(framework, array, name, framework.read(array, name))
