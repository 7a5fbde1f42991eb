"""Spares a call its preparation, most of its time in Python, if a call like it came before."""

import functools
import math
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy

from . import _binding
from ._frameworks import framework_of
from ._views import Launch, View

Function = TypeVar("Function", bound=Callable[..., Any])

_MOST_KNOWN = 4096
_CONSTANTS = (type(None), int, float, str, type, numpy.generic, numpy.dtype)


def _is_constant(value: object) -> bool:
    """Whether it cannot change, as an array of no dimensions can."""
    if isinstance(value, tuple):
        return all(type(each) is int for each in value)
    return isinstance(value, _CONSTANTS) or type(value).__qualname__ == "dtype"  # as PyTorch's


def _nuance_of(value: object) -> object:
    """What equality overlooks: an axis of 1.0 is refused, and an `initial` of -0.0 has a sign."""
    if type(value) is tuple:
        return tuple(map(_nuance_of, value))
    is_float = isinstance(value, (float, numpy.floating))
    return type(value), is_float and math.copysign(1, cast(float, value))


def uncompiled(function: Function) -> Function:
    """Makes torch.compile call the function as it is. It cannot follow one to the binding."""

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        torch = sys.modules.get("torch")
        if torch and torch.compiler.is_dynamo_compiling():
            return torch.compiler.disable(function)(*arguments, **keywords)
        return function(*arguments, **keywords)

    return cast(Function, call)


def repeatable(function: Function) -> Function:
    """The function gets `a` as a View, and may leave its launch there.

    That launch then serves any array of the same layout, with the same other arguments.
    """
    known: dict[object, tuple[Launch, tuple[Any, ...]]] = {}

    @functools.wraps(function)
    def call(a: Any, *arguments: Any, **keywords: Any) -> Any:
        torch = sys.modules.get("torch")
        if torch and torch.compiler.is_dynamo_compiling():  # as uncompiled(), without its call
            return torch.compiler.disable(call)(a, *arguments, **keywords)
        framework = framework_of(a, "a")
        address, stream, device, layout, _owner = reading = framework.read(a, "a")
        values = (*arguments, *keywords.values()) if keywords else arguments
        key = framework, device, layout, values, tuple(keywords) if keywords else None
        try:
            launch, earlier = known.get(key) or (None, ())
        except TypeError:  # for a list of axes, or an array with no hash
            launch = None
        if launch and values and not _binding.are_identical(values, earlier):  # they usually are
            launch = launch if _nuance_of(values) == _nuance_of(earlier) else None

        if launch and address:
            allocate, prepared = launch
            result, out = allocate()
            _binding.launch(prepared, device, stream, address, out)
            return framework.finish(device, result)

        x = View(framework, a, "a", reading)
        result = function(x, *arguments, **keywords)
        if x.launch and all(map(_is_constant, values)):
            if len(known) >= _MOST_KNOWN:
                known.clear()
            known[key] = x.launch, values
        return result

    return cast(Function, call)
