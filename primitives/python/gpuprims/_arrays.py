"""Borrows each framework's arrays, and makes results of the same kind."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, TypeVar

from . import _binding
from ._dtypes import BY_DLPACK, BY_NAME, DType
from ._shapes import Shape, is_contiguous, row_major

if TYPE_CHECKING:
    from ._binding import Fields

Array = TypeVar("Array")

_CUDA, _CUDA_MANAGED = 2, 13  # DLPack's device types
_NO_SYNCHRONIZING = -1  # as DLPack's `stream`


def _off_the_gpu(name: str) -> ValueError:
    return ValueError(
        f"`{name}` is on the CPU or another device that is no CUDA GPU; move it to one"
    )


class View:
    """An array's memory, which stays valid while this lives, and the stream to use it in."""

    __slots__ = (
        *("framework", "array", "capsule", "stream", "device"),
        *("address", "shape", "strides", "dtype", "is_writable"),
    )

    def __init__(
        self,
        framework: Framework,
        array: Any,
        name: str,
        fields: Fields,
        stream: int,
        capsule: object = None,
    ) -> None:
        self.address, self.shape, strides, code, place, self.device, self.is_writable = fields
        if place != _CUDA and place != _CUDA_MANAGED:
            raise _off_the_gpu(name)
        if code not in BY_DLPACK:
            raise TypeError(f"`{name}` is {array.dtype}, and gpuprims has {', '.join(BY_NAME)}")
        if not self.address and 0 not in self.shape:
            raise ValueError(f"`{name}` has no memory of its own")
        self.strides = row_major(self.shape) if strides is None else strides
        self.dtype = BY_DLPACK[code]
        self.framework, self.array, self.stream, self.capsule = framework, array, stream, capsule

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
        if out.array is not array:
            raise ValueError("`out` is a lazily conjugated or negated view, which is read-only")
        self.framework.before_writing(out)
        return out

    def converted(self, dtype: DType) -> View:
        if dtype is self.dtype:
            return self
        view = borrow(self.framework.convert(self.array, dtype))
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


class _Result:
    """Memory of ours for from_dlpack() to take. It is complete by then, so any stream will do."""

    def __init__(self, capsule: object, device: int) -> None:
        self.capsule, self.device = capsule, device

    def __dlpack__(self, **_: object) -> object:
        return self.capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, self.device


class Framework:
    """JAX, or any other with DLPack and the array API.

    It tells of no stream and lends no allocator, so a call has its own memory, and waits.
    """

    def __init__(self, module: Any) -> None:
        self.module = module
        self.name: str = module.__name__.partition(".")[0]

    def borrow(self, array: Any, name: str) -> View:
        if array.__dlpack_device__()[0] not in (_CUDA, _CUDA_MANAGED):
            raise _off_the_gpu(name)
        try:
            capsule = array.__dlpack__(max_version=(1, 0))
        except TypeError:  # DLPack's way to find a producer from before its version 1
            capsule = array.__dlpack__()
        return View(self, array, name, _binding.read_capsule(capsule), 0, capsule)

    def empty(self, beside: View, shape: Shape, dtype: DType) -> tuple[Any, int]:
        """A row-major result, to go through finish(), and its address."""
        capsule = _binding.new_array(beside.device, shape, dtype.dlpack)
        return _Result(capsule, beside.device), _binding.read_capsule(capsule)[0]

    def finish(self, beside: View, result: Any) -> Any:
        _binding.wait_for_default_stream(beside.device)
        return self.module.from_dlpack(result) if isinstance(result, _Result) else result

    def before_writing(self, out: View) -> None:
        if self.name == "jax" or not out.is_writable:
            raise TypeError(f"this array of {self.name}'s is immutable, so it cannot be `out`")

    def convert(self, array: Any, dtype: DType) -> Any:
        return self.module.astype(array, getattr(self.module, dtype.name))

    def copy(self, array: Any) -> Any:
        return self.module.reshape(self.module.reshape(array, (-1,), copy=True), array.shape)

    def scalar(self, beside: View, value: float, dtype: DType) -> Any:
        kind = getattr(self.module, dtype.name)
        return self.module.full((), value, dtype=kind, device=beside.array.device)


class _Torch(Framework):
    def __init__(self, module: Any) -> None:
        super().__init__(module)
        exchange = getattr(module.Tensor, "__dlpack_c_exchange_api__", None)
        self.exchange = exchange if _binding.can_exchange(exchange) else None

    def borrow(self, array: Any, name: str) -> View:
        if array.requires_grad:
            raise RuntimeError(f"`{name}` requires gradients, which gpuprims has not; detach() it")
        if not array.is_cuda:
            raise _off_the_gpu(name)
        if array.is_neg() or array.is_conj():  # DLPack cannot say either
            array = array.resolve_neg().resolve_conj()
        if self.exchange:
            fields, stream = _binding.read_array(self.exchange, array)
            return View(self, array, name, fields, stream)
        capsule = array.__dlpack__(stream=_NO_SYNCHRONIZING)
        stream = self.module.cuda.current_stream(array.device).cuda_stream
        return View(self, array, name, _binding.read_capsule(capsule), stream, capsule)

    def empty(self, beside: View, shape: Shape, dtype: DType) -> tuple[Any, int]:
        if dtype is beside.dtype:  # PyTorch is slow to read a keyword
            result = beside.array.new_empty(shape)
        else:
            result = beside.array.new_empty(shape, dtype=getattr(self.module, dtype.name))
        return result, result.data_ptr()

    def finish(self, beside: View, result: Any) -> Any:
        return result

    def before_writing(self, out: View) -> None:
        self.module.autograd.graph.increment_version(out.array)  # a backward pass may have saved it

    def convert(self, array: Any, dtype: DType) -> Any:
        return array.to(getattr(self.module, dtype.name))

    def copy(self, array: Any) -> Any:
        return array.clone(memory_format=self.module.contiguous_format)


class _CuPy(Framework):
    def borrow(self, array: Any, name: str) -> View:
        capsule = array.__dlpack__(stream=_NO_SYNCHRONIZING)
        fields = _binding.read_capsule(capsule)
        stream = self.module.cuda.get_current_stream(fields[5]).ptr
        return View(self, array, name, fields, stream, capsule)

    def empty(self, beside: View, shape: Shape, dtype: DType) -> tuple[Any, int]:
        if self.module.cuda.runtime.getDevice() != beside.device:
            with beside.array.device:
                return self.empty(beside, shape, dtype)
        result = self.module.ndarray(shape, dtype.name)
        return result, result.data.ptr

    def finish(self, beside: View, result: Any) -> Any:
        return result

    def before_writing(self, out: View) -> None:
        pass

    def convert(self, array: Any, dtype: DType) -> Any:
        with array.device:
            return array.astype(dtype.name)

    def copy(self, array: Any) -> Any:
        with array.device:
            return array.copy(order="C")

    def scalar(self, beside: View, value: float, dtype: DType) -> Any:
        with beside.array.device:
            return self.module.full((), value, dtype.name)


_by_type: dict[type, Framework] = {}
_by_module: dict[object, Framework] = {}


def _find_framework(array: Any, name: str) -> Framework:
    kind: type[Framework] = Framework
    # Whoever has such an array has imported its module.
    if isinstance(array, getattr(sys.modules.get("torch"), "Tensor", ())):
        kind, module = _Torch, sys.modules["torch"]
    elif isinstance(array, getattr(sys.modules.get("cupy"), "ndarray", ())):
        kind, module = _CuPy, sys.modules["cupy"]
    elif not hasattr(array, "__dlpack_device__"):
        raise TypeError(f"`{name}` must be a CUDA array with DLPack, not {type(array).__name__}")
    elif array.__dlpack_device__()[0] not in (_CUDA, _CUDA_MANAGED):
        raise _off_the_gpu(name)
    elif hasattr(array, "__array_namespace__"):
        module = array.__array_namespace__()
    else:
        raise TypeError(f"`{name}` has no __array_namespace__, which a result of its kind needs")
    return _by_type.setdefault(type(array), _by_module.setdefault(module, kind(module)))


def borrow(array: Any, name: str = "a") -> View:
    return (_by_type.get(type(array)) or _find_framework(array, name)).borrow(array, name)
