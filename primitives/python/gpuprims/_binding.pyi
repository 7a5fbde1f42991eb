# The C API and DLPack, unchecked: addresses are integers, and constants are gpuprims.h's.
from typing import TypeAlias

Numbers: TypeAlias = tuple[int, ...]
# shape, strides, DLPack's kind << 8 | bits, device type, device, whether it is writable
Layout: TypeAlias = tuple[Numbers, Numbers | None, int, int, int, bool]
# address, stream, layout, and what keeps the memory alive
Reading: TypeAlias = tuple[int, int, Layout, object]
# primitive, op, in_type, out_type, flags, scheme, init, params
What: TypeAlias = tuple[int, int, int, int, int, int, bytes | None, bytes | None]
# device, stream, in, out
Where: TypeAlias = tuple[int, int, int | None, int | None]
# count, offsets, their type
Segments: TypeAlias = tuple[int, int, int]
# tested, its type, compare, value
Condition: TypeAlias = tuple[int, int, int, bytes | None]

SCHEMES: tuple[tuple[str, int], ...]
VERSION: int

def read_capsule(capsule: object, /) -> Reading: ...  # in stream 0
def can_exchange(exchange: object, /) -> bool: ...
def read_array(exchange: object, array: object, /) -> Reading: ...
def new_array(device: int, shape: Numbers, dlpack_type: int, /) -> object: ...  # a capsule
def clear(device: int, stream: int, address: int, size: int, /) -> None: ...
def wait_for_default_stream(device: int, /) -> None: ...
def plan_flat(what: What, n: int, /) -> object: ...
def plan_along_axes(
    what: What,
    axes: int,
    shape: Numbers,
    strides: Numbers,
    out_strides: Numbers | None,
    second: int | None,
    second_strides: Numbers | None,
    /,
) -> object: ...
def launch(plan: object, device: int, stream: int, source: int, out: int, /) -> None: ...
def by_segments(what: What, where: Where, n: int, segments: Segments, /) -> None: ...
def first_bad_offset(where: Where, n: int, segments: Segments, /) -> int: ...
def by_key(
    what: What, where: Where, n: int, keys: int, key_type: int, out_keys: int | None, /
) -> None: ...
def find_runs(where: Where, scheme: int, n: int, key_type: int, lengths: int | None, /) -> int: ...
def select_items(
    where: Where, scheme: int, n: int, condition: Condition, item_bytes: int, indices: int | None, /
) -> int: ...
def compile_operator(source: str, /) -> int: ...
def destroy_operator(op: int, /) -> None: ...
def release_scratch(device: int, /) -> None: ...
