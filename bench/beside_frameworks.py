"""Times the Python package beside PyTorch, its compiler and CuPy, and prints a table."""

import argparse
import math
import statistics
import sys
from dataclasses import dataclass
from typing import Any

import cupy
import gpuprims
import torch
from framework_timing import Work, sample, save, time_cold, time_looped, timing_of

COLUMNS = ["call", "shape", "axis", "gpuprims", "PyTorch", "compiled", "gpuprims on CuPy's", "CuPy"]

JSON_NAMES = ["default", "torch", "compiled", "default_on_cupy", "cupy"]
CALLS = {"argmax": ("arg_reduce", "max"), "cumsum": ("scan", "sum")}


@dataclass(frozen=True)
class Case:
    operation: str
    shape: tuple[int, ...]
    axis: int | tuple[int, ...] | None = None


LOOPED = [
    *(Case(operation, (1024,)) for operation in ("sum", "mean", "argmax", "cumsum")),
    Case("sum", (32, 32), 1),
]
COLD = [
    *(Case(operation, (1 << 26,)) for operation in ("sum", "cumsum")),
    *(
        Case(operation, shape, axis)
        for operation in ("sum", "argmax", "cumsum")
        for shape in ((1 << 24, 4), (1 << 20, 64), (8192, 8192), (4, 1 << 24))
        for axis in (0, 1)
    ),
    Case("sum", (64, 256, 64, 64), (0, 2, 3)),
    Case("sum", (64, 64, 64, 256), (0, 1, 2)),
    Case("sum", (4096, 128), 1),
    Case("sum", (32, 4096), 1),
    Case("argmax", (64, 131072), 1),
]


def contenders_of(case: Case) -> list[Work]:
    def call(module: Any, x: Any) -> Work:
        function, axis = getattr(module, case.operation), case.axis
        if axis is None and module is torch and case.operation == "cumsum":
            axis = 0
        return (lambda: function(x)) if axis is None else (lambda: function(x, axis))

    torch.compiler.reset()  # it stops compiling a function after a few shapes
    x = torch.randint(-3, 4, case.shape, device="cuda").float()  # sums need no rounding
    y, eager = cupy.from_dlpack(x), call(torch, x)
    compiled = torch.compile(eager, dynamic=False)
    contenders = [call(gpuprims, x), eager, compiled, call(gpuprims, y), call(cupy, y)]
    expected = eager()
    for name, work in zip(COLUMNS[3:], contenders, strict=True):
        if not torch.equal(torch.from_dlpack(work()), expected):
            sys.exit(f"{name} and PyTorch disagree on {case}")
    return contenders


def row_of(case: Case, style: str, times: list[float]) -> list[str]:
    """A peer that beats gpuprims on the same kind of array is in bold."""
    ours = [times[0]] * 3 + [times[3]] * 2
    pairs = zip(times, ours, strict=True)
    cells = [
        f"**{us:,.1f}**" if round(us, 1) < round(own, 1) else f"{us:,.1f}" for us, own in pairs
    ]
    sides = (f"2^{n.bit_length() - 1}" if n > 1 << 16 else str(n) for n in case.shape)
    axis = "all" if case.axis is None else str(case.axis).strip("()")
    return [case.operation + style, " × ".join(sides), axis, *cells]


def point_of(case: Case, style: str, samples: list[list[float]]) -> dict[str, Any]:
    """The case as a point of the benchmark's JSON."""
    primitive, op = CALLS.get(case.operation, ("reduce", case.operation))
    axis = "" if case.axis is None else f" {case.axis}"
    n = math.prod(case.shape)
    return {
        **{"suite": "python", "primitive": primitive, "style": style, "variant": ""},
        **{"in": "f32", "out": "f32", "op": op, "n": n, "shape": f"{list(case.shape)}{axis}"},
        **{"bytes": 4 * n, "floor_us": 0},
        "times": dict(zip(JSON_NAMES, map(timing_of, samples), strict=True)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true", help="time only the calls in a loop")
    parser.add_argument("--json", type=argparse.FileType("x"), help="also write this new file")
    given = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU")

    peers = f"PyTorch {torch.__version__}, CuPy {cupy.__version__}"
    print(f"{torch.cuda.get_device_name()}, {peers}. Microseconds, f32; results verified.\n")
    print(f"| {' | '.join(COLUMNS)} |\n" + "| --- " * len(COLUMNS) + "|")
    points = []
    for case in LOOPED if given.short else LOOPED + COLD:
        is_looped = case in LOOPED
        samples = sample(contenders_of(case), time_looped if is_looped else time_cold)
        row = row_of(case, ", loop" if is_looped else "", list(map(statistics.median, samples)))
        print(f"| {' | '.join(row)} |", flush=True)
        points.append(point_of(case, "loop" if is_looped else "cold", samples))
    if given.json:
        save(points, given.json)


if __name__ == "__main__":
    main()
