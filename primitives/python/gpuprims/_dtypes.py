"""The types of items, under NumPy's names and rules."""

from dataclasses import dataclass
from typing import Any

import numpy

from . import _binding


@dataclass(frozen=True, eq=False, slots=True)
class DType:
    name: str
    kind: str  # NumPy's letter
    size: int
    code: int  # the gpu_type that holds it, or each part of a complex number
    dlpack: int


def _dtype(name: str, constant: str, dlpack_kind: int) -> DType:
    like = numpy.dtype("float16" if name == "bfloat16" else name)
    code = _binding.CONSTANTS[constant]
    return DType(name, like.kind, like.itemsize, code, dlpack_kind << 8 | 8 * like.itemsize)


BY_NAME = {
    dtype.name: dtype
    for dtype in [
        _dtype("bool", "GPU_U8", 6),
        _dtype("int8", "GPU_I8", 0),
        _dtype("uint8", "GPU_U8", 1),
        _dtype("int16", "GPU_I16", 0),
        _dtype("uint16", "GPU_U16", 1),
        _dtype("int32", "GPU_I32", 0),
        _dtype("uint32", "GPU_U32", 1),
        _dtype("int64", "GPU_I64", 0),
        _dtype("uint64", "GPU_U64", 1),
        _dtype("float16", "GPU_F16", 2),
        _dtype("bfloat16", "GPU_BF16", 4),
        _dtype("float32", "GPU_F32", 2),
        _dtype("float64", "GPU_F64", 2),
        _dtype("complex64", "GPU_F32", 5),
        _dtype("complex128", "GPU_F64", 5),
    ]
}
BY_DLPACK = {dtype.dlpack: dtype for dtype in BY_NAME.values()}
BOOL, INT32, INT64, UINT64, BFLOAT16, FLOAT32, FLOAT64 = (
    BY_NAME[name] for name in "bool int32 int64 uint64 bfloat16 float32 float64".split()
)


def dtype_of(spelling: Any) -> DType:
    """The type that NumPy, PyTorch or JAX means by this."""
    name = str(spelling).removeprefix("torch.")
    if name not in BY_NAME and type(spelling).__module__ != "torch":
        name = numpy.dtype(spelling).name
    if name not in BY_NAME:
        raise TypeError(f"gpuprims has no dtype {name}; it has {', '.join(BY_NAME)}")
    return BY_NAME[name]


def promote(first: DType, second: DType) -> DType:
    if first is second:
        return first
    names = ("float32" if dtype is BFLOAT16 else dtype.name for dtype in (first, second))
    return BY_NAME[numpy.result_type(*names).name]


def widens(given: DType, result: DType) -> bool:
    """Whether a sum can read the one and write the other."""
    return (given.kind == "c") == (result.kind == "c") and _binding.widens(given.code, result.code)


def range_of(dtype: DType) -> tuple[int, int]:
    """The lowest and the highest integer or boolean."""
    count = 2 if dtype is BOOL else 256**dtype.size
    lowest = -count // 2 if dtype.kind == "i" else 0
    return lowest, lowest + count - 1


def encode(value: Any, dtype: DType, name: str) -> bytes:
    """One item's bytes. A float is rounded, and an integer must fit."""
    if dtype is BFLOAT16:
        bits = int(numpy.float32(float(value)).view(numpy.uint32))
        return ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).to_bytes(2, "little")
    if dtype.kind == "f":
        return numpy.array(float(value), dtype.name).tobytes()
    if dtype.kind == "c":
        raise TypeError(f"`{name}` cannot be given for complex items")
    lowest, highest = range_of(dtype)
    if not float(value).is_integer() or not lowest <= int(value) <= highest:
        raise ValueError(f"`{name}` is {value}, which {dtype.name} cannot hold")
    return int(value).to_bytes(dtype.size, "little", signed=dtype.kind == "i")


def decode_float(item: bytes, dtype: DType) -> float:
    if dtype is BFLOAT16:
        return decode_float(bytes(2) + item, FLOAT32)
    return float(numpy.frombuffer(item, dtype.name)[0])
