"""Spares a call its planning, which is most of its time in Python, if one like it came before."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from . import _binding
from ._frameworks import framework_of
from ._views import Launch, View

Function = TypeVar("Function", bound=Callable[..., Any])

_MOST_KNOWN = 4096


def repeatable(function: Function) -> Function:
    """The function gets `a` as a View, and may leave its launch there.

    That launch then serves any array of the same layout, with the same other arguments.
    """
    known: dict[object, Launch] = {}

    @functools.wraps(function)
    def call(a: Any, *arguments: Any, **keywords: Any) -> Any:
        framework = framework_of(a, "a")
        address, stream, layout, _owner = reading = framework.read(a, "a")
        key: object = framework, layout, arguments, tuple(keywords.items()) if keywords else ()
        try:
            launch = known.get(key)
        except TypeError:  # a list of axes, or an array that has no hash
            key = launch = None

        if launch and address:
            allocate, plan = launch
            device = layout[4]
            result, out = allocate()
            _binding.launch(plan, device, stream, address, out)
            return framework.finish(device, result)

        x = View(framework, a, "a", reading)
        result = function(x, *arguments, **keywords)
        if key and x.launch:
            if len(known) >= _MOST_KNOWN:
                known.clear()
            known[key] = x.launch
        return result

    return cast(Function, call)
