"""What differs between frameworks: how to read their arrays, and to make results of their kind."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _binding
from ._dtypes import DType
from ._shapes import Shape, row_major

if TYPE_CHECKING:
    from ._binding import Reading

# Gives a new row-major result, to go through finish(), and its address.
Allocator: TypeAlias = Callable[[], tuple[Any, int]]

_CUDA, _CUDA_MANAGED = 2, 13  # DLPack's device types
_NO_SYNCHRONIZING = -1  # as DLPack's `stream`


def check_place(device_type: int | None, name: str) -> None:
    if device_type not in (_CUDA, _CUDA_MANAGED):
        raise ValueError(f"`{name}` is on the CPU or another device that is no CUDA GPU; move it")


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

    def read(self, array: Any, name: str) -> Reading:
        try:
            capsule = array.__dlpack__(max_version=(1, 0))
        except TypeError:  # DLPack's way to find a producer from before its version 1
            capsule = array.__dlpack__()
        return _binding.read_capsule(capsule)

    def allocator(self, device: int, shape: Shape, dtype: DType) -> Allocator:
        def allocate() -> tuple[Any, int]:
            capsule = _binding.new_array(device, shape, dtype.dlpack)
            return _Result(capsule, device), _binding.read_capsule(capsule)[0]

        return allocate

    def finish(self, device: int, result: Any) -> Any:
        _binding.wait_for_default_stream(device)
        return self.module.from_dlpack(result) if isinstance(result, _Result) else result

    def before_writing(self, array: Any, is_exported_as_writable: bool) -> None:
        if self.name == "jax" or not is_exported_as_writable:
            raise TypeError(
                f"this array of {self.name}'s is immutable, or exports only a copy of itself, so "
                "it cannot be `out`"
            )

    def convert(self, array: Any, dtype: DType) -> Any:
        return self.module.astype(array, getattr(self.module, dtype.name))

    def copy(self, array: Any) -> Any:
        return self.module.reshape(self.module.reshape(array, (-1,), copy=True), array.shape)

    def multiply(self, first: Any, second: Any) -> Any:
        return first * second

    def take_rows(self, array: Any, shape: Shape, indices: Any) -> Any:
        """The rows at `indices` of the array, reshaped to `shape`."""
        return self.module.take(self.module.reshape(array, shape), indices, axis=0)


class _Torch(Framework):
    def __init__(self, module: Any) -> None:
        super().__init__(module)
        exchange = getattr(module.Tensor, "__dlpack_c_exchange_api__", None)
        self.exchange = exchange if _binding.can_exchange(exchange) else None
        # What torch.compile's code allocates with, in a third of the time of torch.empty().
        # DLPack's allocator would give tensors on which record_stream() does nothing.
        try:
            self.shortcut = module._C._cuda_getDevice, module._C._dynamo.guards._empty_strided_cuda
        except AttributeError:
            self.shortcut = lambda: None, None
        self.core, self.forward_ad = module._C, module.autograd.forward_ad

    def refuse_if_recorded(self, array: Any, name: str) -> None:
        """These record only PyTorch's own operations, and would take a result for a constant."""
        from torch.fx.experimental.proxy_tensor import get_proxy_mode

        if self.module.jit.is_tracing() or get_proxy_mode():
            raise RuntimeError(
                "gpuprims cannot be traced, as by torch.jit.trace, make_fx or torch.export; the "
                "trace would keep this result as a constant"
            )
        if self.forward_ad.unpack_dual(array).tangent is not None:
            raise RuntimeError(f"`{name}` has a forward-mode gradient, which gpuprims has not")

    def read(self, array: Any, name: str) -> Reading:
        core = self.core
        if (  # in a tenth of the time of the tests themselves
            core._is_tracing()
            or core._len_torch_dispatch_stack()
            or core._len_torch_function_stack()
            or self.forward_ad._current_level >= 0
        ):
            self.refuse_if_recorded(array, name)
        if array.requires_grad and self.module.is_grad_enabled():
            raise RuntimeError(f"`{name}` requires gradients, which gpuprims has not; detach() it")
        if not array.is_cuda:
            check_place(None, name)
        if array.is_neg() or array.is_conj():  # DLPack cannot say either
            array = array.resolve_neg().resolve_conj()
        if self.exchange:
            return _binding.read_array(self.exchange, array)
        # Unlike __dlpack__(), this takes a Parameter, and a tensor that is off the current device.
        address, _, device, layout, owner = _binding.read_capsule(self.module.to_dlpack(array))
        return address, self.module.cuda.current_stream(device).cuda_stream, device, layout, owner

    def allocator(self, device: int, shape: Shape, dtype: DType) -> Allocator:
        strides, kind = row_major(shape), getattr(self.module, dtype.name)

        def allocate() -> tuple[Any, int]:
            current_device, empty_there = self.shortcut
            if current_device() == device:
                result = empty_there(shape, strides, kind)
            else:
                result = self.module.empty(shape, dtype=kind, device=f"cuda:{device}")
            return result, result.data_ptr()

        return allocate

    def finish(self, device: int, result: Any) -> Any:
        return result

    def before_writing(self, array: Any, is_exported_as_writable: bool) -> None:
        if array.is_neg() or array.is_conj():
            raise ValueError("`out` is a lazily conjugated or negated view; resolve it first")
        self.module.autograd.graph.increment_version(array)  # a backward pass may have saved it

    def convert(self, array: Any, dtype: DType) -> Any:
        return array.to(getattr(self.module, dtype.name))

    def copy(self, array: Any) -> Any:
        return array.clone(memory_format=self.module.contiguous_format)

    def as_signed(self, array: Any) -> Any:
        """PyTorch has few operations for unsigned integers wider than a byte."""
        torch = self.module
        if array.dtype.is_signed or array.element_size() == 1:
            return array
        return array.view({2: torch.int16, 4: torch.int32, 8: torch.int64}[array.element_size()])

    def multiply(self, first: Any, second: Any) -> Any:
        return (self.as_signed(first) * self.as_signed(second)).view(first.dtype)

    def take_rows(self, array: Any, shape: Shape, indices: Any) -> Any:
        return self.as_signed(array).reshape(shape).index_select(0, indices).view(array.dtype)


class _CuPy(Framework):
    def read(self, array: Any, name: str) -> Reading:
        address, _, device, layout, owner = _binding.read_capsule(
            array.__dlpack__(stream=_NO_SYNCHRONIZING)
        )
        if array.dtype.kind == "c":  # DLPack counts strides in items, and CuPy rounds them
            steps = zip(array.shape, array.strides, strict=True)
            if any(extent > 1 and stride % array.dtype.itemsize for extent, stride in steps):
                raise ValueError(
                    f"`{name}` has strides of {array.strides} bytes, which are no whole items; "
                    "copy the array that it is a view of"
                )
        return address, self.module.cuda.get_current_stream(device).ptr, device, layout, owner

    def allocator(self, device: int, shape: Shape, dtype: DType) -> Allocator:
        kind, cuda = self.module.dtype(dtype.name), self.module.cuda

        def allocate() -> tuple[Any, int]:
            if cuda.runtime.getDevice() == device:
                result = self.module.ndarray(shape, kind)
            else:
                with cuda.Device(device):
                    result = self.module.ndarray(shape, kind)
            return result, result.data.ptr

        return allocate

    def finish(self, device: int, result: Any) -> Any:
        return result

    def before_writing(self, array: Any, is_exported_as_writable: bool) -> None:
        pass

    def convert(self, array: Any, dtype: DType) -> Any:
        with array.device:
            return array.astype(dtype.name)

    def copy(self, array: Any) -> Any:
        with array.device:
            return array.copy(order="C")

    def multiply(self, first: Any, second: Any) -> Any:
        with first.device:
            return super().multiply(first, second)

    def take_rows(self, array: Any, shape: Shape, indices: Any) -> Any:
        with array.device:
            return super().take_rows(array, shape, indices)


_by_type: dict[type, Framework] = {}
_by_module: dict[object, Framework] = {}


def _find(array: Any, name: str) -> Framework:
    kind: type[Framework] = Framework
    # Whoever has such an array has imported its module.
    if isinstance(array, getattr(sys.modules.get("torch"), "Tensor", ())):
        kind, module = _Torch, sys.modules["torch"]
    elif isinstance(array, getattr(sys.modules.get("cupy"), "ndarray", ())):
        kind, module = _CuPy, sys.modules["cupy"]
    elif not hasattr(array, "__dlpack_device__"):
        raise TypeError(f"`{name}` must be a CUDA array with DLPack, not {type(array).__name__}")
    else:
        check_place(array.__dlpack_device__()[0], name)
        if not hasattr(array, "__array_namespace__"):
            raise TypeError(
                f"`{name}` has no __array_namespace__, which a result of its kind needs"
            )
        module = array.__array_namespace__()
    return _by_type.setdefault(type(array), _by_module.setdefault(module, kind(module)))


def framework_of(array: Any, name: str) -> Framework:
    return _by_type.get(type(array)) or _find(array, name)
