"""GPU reductions and scans on the CUDA arrays of PyTorch, CuPy and JAX, with fixed bits.

    total = gpuprims.sum(x, axis=1)

A call reads its arrays where they are, in the framework's current stream, and returns the same kind
of array. Names, types, `axis`, `dtype`, `out`, `keepdims` and `initial` are NumPy's. Besides:

    initial    may be an array of the result's shape, or for a scan of that shape less its axis
    skip_nan   NaN items count as absent
    wide       sums and recurrences accumulate in float64, and are rounded once
    exact      a sum of the whole array is the true one, rounded once
    reverse    a scan runs from the last item to the first
    exclusive  a scan's result leaves its own item out
    scheme     how blocks finish together: one of `schemes`. It never changes a result.
"""

from . import _binding
from ._keys import reduce_by_key, runs, scan_by_key
from ._operator import Operator
from ._reductions import (
    all,
    any,
    argmax,
    argmin,
    count_nonzero,
    logsumexp,
    max,
    mean,
    min,
    norm,
    prod,
    reduce,
    std,
    sum,
    var,
    vecdot,
)
from ._scans import cummax, cummin, cumprod, cumsum, logcumsumexp, recurrence, scan
from ._segments import segment_reduce, segment_scan
from ._selections import flatnonzero, select

__all__ = [
    "Operator",
    "all",
    "any",
    "argmax",
    "argmin",
    "count_nonzero",
    "cummax",
    "cummin",
    "cumprod",
    "cumsum",
    "flatnonzero",
    "logcumsumexp",
    "logsumexp",
    "max",
    "mean",
    "min",
    "norm",
    "prod",
    "recurrence",
    "reduce",
    "reduce_by_key",
    "release_scratch",
    "runs",
    "scan",
    "scan_by_key",
    "schemes",
    "segment_reduce",
    "segment_scan",
    "select",
    "std",
    "sum",
    "var",
    "vecdot",
]
__version__ = (
    f"{_binding.VERSION // 10000}.{_binding.VERSION // 100 % 100}.{_binding.VERSION % 100}"
)

schemes: tuple[str, ...] = tuple(name for name, _ in _binding.SCHEMES)


def release_scratch(device: int | None = None) -> None:
    """Frees the library's scratch memory on a device, or the current one, and waits for that."""
    _binding.release_scratch(_binding.current_device() if device is None else device)
