"""Turns an operator, a type and keywords into what the C API is to do."""

from __future__ import annotations

import functools
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _binding
from ._dtypes import BOOL, FLOAT64, INT64, UINT64, DType, dtype_of, encode, promote, widens
from ._frameworks import Allocator
from ._operator import Operator
from ._shapes import Shape, broadcast_strides, is_contiguous
from ._views import View

if TYPE_CHECKING:
    from ._binding import What

REDUCE, _ARG_REDUCE, _SCAN_INCLUSIVE, _SCAN_EXCLUSIVE = (
    _binding.CONSTANTS[f"GPU_{name}"]
    for name in "REDUCE ARG_REDUCE SCAN_INCLUSIVE SCAN_EXCLUSIVE".split()
)
_SKIP_NAN, _REVERSE, EXACT, _WIDE, _SAMPLE = (
    _binding.CONSTANTS[f"GPU_{name}"] for name in "SKIP_NAN REVERSE EXACT WIDE SAMPLE".split()
)
_INIT_EACH = _binding.CONSTANTS["GPU_INIT_EACH"]
_CUSTOM = _binding.CONSTANTS["GPU_CUSTOM"]
_SCHEMES: dict[str | None, int] = dict(_binding.SCHEMES)


def scan_kind(exclusive: bool) -> int:
    return _SCAN_EXCLUSIVE if exclusive else _SCAN_INCLUSIVE


def flags_of(
    skip_nan: bool, wide: bool = False, reverse: bool = False, exact: bool = False, ddof: int = 0
) -> int:
    if ddof not in (0, 1):
        raise ValueError(f"`ddof` is {ddof}, and must be 0 or 1")
    return (
        (_SKIP_NAN if skip_nan else 0)
        | (_WIDE if wide else 0)
        | (_REVERSE if reverse else 0)
        | (EXACT if exact else 0)
        | (_SAMPLE if ddof else 0)
    )


def scheme_of(name: str | None) -> int:
    if name is not None and name not in _SCHEMES:
        raise ValueError(f"`scheme` is {name!r}; this build has {', '.join(map(repr, _SCHEMES))}")
    return _SCHEMES.get(name, 0)


def _summed(given: DType) -> DType:
    return given if given.kind in "fc" else UINT64 if given.kind == "u" else INT64


def _real(given: DType) -> DType:
    return given if given.kind in "fc" else FLOAT64


def _averages(given: DType, result: DType) -> bool:
    return widens(given, result) if given.kind in "fc" else result.size >= 4 and result.kind == "f"


@dataclass(frozen=True)
class _Rule:
    constant: str  # of its gpu_op
    default: Callable[[DType], DType]  # the result for an input
    kinds: str  # that a result may have
    reads: Callable[[DType, DType], bool]  # an input of another type than the result, as it is


def _keeping(constant: str, kinds: str = "biuf") -> _Rule:
    return _Rule(constant, lambda given: given, kinds, lambda *_: False)


def _fixed(constant: str, result: DType) -> _Rule:
    return _Rule(constant, lambda _: result, "", lambda *_: True)


def _of_floats(constant: str) -> _Rule:
    return _Rule(constant, _real, "f", widens)


_RULES = {
    "sum": _Rule("GPU_SUM", _summed, "biufc", widens),
    "prod": _Rule("GPU_PROD", _summed, "biuf", widens),
    "min": _keeping("GPU_MIN"),
    "max": _keeping("GPU_MAX"),
    "argmin": _fixed("GPU_MIN", INT64),
    "argmax": _fixed("GPU_MAX", INT64),
    "bitwise_and": _keeping("GPU_AND", "biu"),
    "bitwise_or": _keeping("GPU_OR", "biu"),
    "bitwise_xor": _keeping("GPU_XOR", "biu"),
    "any": _fixed("GPU_ANY", BOOL),
    "all": _fixed("GPU_ALL", BOOL),
    "count_nonzero": _fixed("GPU_COUNT_NONZERO", INT64),
    "min_max": _keeping("GPU_MIN_MAX", "iuf"),
    "sum_abs": _of_floats("GPU_SUM_ABS"),
    "max_abs": _of_floats("GPU_MAX_ABS"),
    "sum_squares": _of_floats("GPU_SUM_SQUARES"),
    "norm": _of_floats("GPU_NORM"),
    "vecdot": _of_floats("GPU_DOT"),
    "mean": _Rule("GPU_MEAN", _real, "fc", _averages),
    "var": _Rule("GPU_VARIANCE", _real, "f", _averages),
    "std": _Rule("GPU_STD", _real, "f", _averages),
    "mean_var": _Rule("GPU_MEAN_VARIANCE", _real, "f", _averages),
    "logsumexp": _of_floats("GPU_LOGSUMEXP"),
    "recurrence": _of_floats("GPU_RECURRENCE"),
}

# Booleans are bytes to the library. These keep them 0 or 1, and so do their identities.
_FOR_BOOLEANS = {"sum": "max", "min": "prod", "bitwise_and": "prod"}

# These ask of an item only whether it is zero, so they read a boolean whatever its byte is.
_TESTS_FOR_ZERO = ("any", "all", "count_nonzero")
_AS_TESTS = dict.fromkeys(("sum", "max", "bitwise_or"), "any") | dict.fromkeys(
    ("prod", "min", "bitwise_and"), "all"
)


def _operation(primitive: int, name: str, item: DType, result: DType) -> str:
    """The name of what the library is to do."""
    if result is BOOL:
        return (_AS_TESTS if primitive == REDUCE else _FOR_BOOLEANS).get(name, name)
    return "count_nonzero" if item is BOOL and name == "sum" else name


class Job(NamedTuple):
    name: str
    what: What
    item: DType  # to which the input must first be converted
    result: DType
    item_axis: Shape = ()  # the last one, if an item takes it up
    result_axis: Shape = ()
    is_complex: bool = False  # so each part is worked on by itself
    needs_items: bool = False  # as NumPy has no result for none
    tests_for_zero: bool = False
    initial: Any = None  # if it is an array, for with_initial()

    @property
    def scans(self) -> bool:
        return self.what[0] in (_SCAN_INCLUSIVE, _SCAN_EXCLUSIVE)


def _types(name: str, given: DType, dtype: Any) -> tuple[DType, DType]:
    rule = _RULES[name]
    if given.kind == "c" and "c" not in rule.kinds:
        raise TypeError(f"{name} does not take {given.name}; only sums and means are complex")
    result = rule.default(given)
    if dtype is not None and not rule.kinds:
        raise TypeError(f"{name} takes no `dtype`")
    if dtype is not None:
        result = dtype_of(dtype)
    loses_a_part = given.kind == "c" and result.kind != "c"
    if loses_a_part or (rule.kinds and result.kind not in rule.kinds):
        raise TypeError(f"{name} of {given.name} cannot give {result.name}")
    return (given if rule.reads(given, result) else result), result


@functools.lru_cache(maxsize=1024)
def _built_in(
    primitive: int, name: str, given: DType, dtype: Any, scheme: str | None, flags: int
) -> Job:
    if name not in _RULES:
        raise ValueError(f"`op` is {name!r}; it must be an Operator, or one of {', '.join(_RULES)}")
    item, result = _types(name, given, dtype)
    if item.kind == "c" and flags & (_SKIP_NAN | EXACT):
        raise TypeError("`skip_nan` and `exact` do not apply to complex items")
    finds_index = name in ("argmin", "argmax")
    if finds_index and primitive != REDUCE:
        raise ValueError(f"{name} only reduces")
    operation = _operation(primitive, name, item, result)
    code = _binding.CONSTANTS[_RULES[operation].constant]
    result_axis = (2,) if _binding.gives_pairs(code) else ()
    primitive = _ARG_REDUCE if finds_index else primitive
    what = (primitive, code, item.code, result.code, flags, scheme_of(scheme), None, None)
    needs_items = finds_index or name in ("min", "max", "min_max")
    is_complex, tests = item.kind == "c", operation in _TESTS_FOR_ZERO
    return Job(name, what, item, result, (), result_axis, is_complex, needs_items, tests)


def _compiled(
    primitive: int, op: Operator, given: DType, scheme: str | None, flags: int, params: Any
) -> Job:
    (item, item_axis), (result, result_axis) = op._item, op._result
    if given is not item:
        raise TypeError(f"`a` is {given.name}, but the operator's item is {item.name}")
    try:
        packed = None if params is None else memoryview(params).tobytes()
    except TypeError:
        raise TypeError("`params` must have bytes, as numpy.float32(0.9) has") from None
    what = (primitive, op._code, _CUSTOM, _CUSTOM, flags, scheme_of(scheme), None, packed)
    return Job("an Operator", what, item, result, item_axis, result_axis)


def job_for(
    primitive: int,
    op: str | Operator,
    given: DType,
    dtype: Any,
    scheme: str | None,
    flags: int,
    initial: Any = None,
    params: Any = None,
) -> Job:
    if isinstance(op, Operator):
        if dtype is not None or initial is not None:
            raise TypeError("an Operator takes neither `dtype` nor `initial`")
        return _compiled(primitive, op, given, scheme, flags, params)
    if params is not None:
        raise TypeError("`params` is for an Operator")
    job = _built_in(primitive, op, given, dtype, scheme, flags)
    if initial is None:
        return job
    if len(getattr(initial, "shape", ())) > 0:
        return job._replace(initial=initial, needs_items=False)
    init = encode(initial, job.result, "initial")
    return job._replace(what=(*job.what[:6], init, None), needs_items=False)


def with_initial(job: Job, x: View, shape: Shape, out_strides: Shape | None) -> Job:
    """Puts an array of initial values where the library is to find it.

    `shape` has an item for each line or segment, and `out_strides` are those of the caller's `out`.
    """
    if job.initial is None:
        return job
    view = x.beside(job.initial, "initial")
    if view.shape != shape:
        raise ValueError(f"`initial` has shape {view.shape}, and must be a number or have {shape}")
    are_floats = view.dtype.kind == job.result.kind == "f"
    if not are_floats and promote(view.dtype, job.result) is not job.result:
        raise TypeError(f"`initial` is {view.dtype.name}, which {job.result.name} cannot hold")
    if 0 in shape:
        return job._replace(initial=None)
    view = view.converted(job.result)
    if out_strides is not None and job.scans:
        view = view.copied()  # It may be the end of the last scan into this `out`.
    elif out_strides is None or is_contiguous(shape, out_strides):
        view = view.contiguous()
    elif broadcast_strides(shape, view.strides, shape) != broadcast_strides(
        shape, out_strides, shape
    ):
        raise ValueError("`out` is not contiguous, so `initial` must have the strides of `out`")
    primitive, op, item, result, flags, scheme, _, params = job.what
    what = primitive, op, item, result, flags | _INIT_EACH, scheme, view.address, params
    return job._replace(what=what, initial=view)


def with_factor(job: Job, factor: float) -> Job:
    """A recurrence that has this factor at every step, and does not round it to the items' type."""
    return job._replace(what=(*job.what[:7], struct.pack("d", factor)))


def _as_items(view: View, axis: Shape) -> tuple[Shape, Shape] | None:
    """The shape and strides with that last axis as one item, unless its strides forbid."""
    *outer, last = view.strides
    shape, size = view.shape[:-1], axis[0]
    is_apart = any(n > 1 and stride % size for n, stride in zip(shape, outer, strict=True))
    if 0 not in shape and (is_apart or (size > 1 and last != 1)):
        return None
    return shape, tuple(stride // size for stride in outer)


def input_of(job: Job, x: View) -> tuple[View, Shape, Shape]:
    """The array to read, with its shape and strides in the job's items."""
    if x.dtype is not job.item or not job.tests_for_zero:
        x = x.converted(job.item)
    if not job.item_axis:
        return x, x.shape, x.strides
    if x.shape[-1:] != job.item_axis:
        raise ValueError(
            f"`a` has shape {x.shape}, but an item is a last axis of {job.item_axis[0]}"
        )
    items = _as_items(x, job.item_axis)
    return (x, *items) if items else input_of(job, x.copied())


class Output(NamedTuple):
    result: Any  # for finish()
    address: int
    strides: Shape | None  # in the job's items, if it is the caller's `out`
    allocator: Allocator | None  # otherwise


def output_of(job: Job, x: View, shape: Shape, out: Any) -> Output:
    if out is None:
        allocate = x.framework.allocator(x.device, shape + job.result_axis, job.result)
        return Output(*allocate(), None, allocate)
    view = x.output(out, shape + job.result_axis, job.result)
    items = _as_items(view, job.result_axis) if job.result_axis else (shape, view.strides)
    if not items:
        raise ValueError("the last axis of `out` is one result, and must be contiguous and aligned")
    return Output(out, view.address, items[1], None)
