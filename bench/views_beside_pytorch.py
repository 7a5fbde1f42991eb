"""Times the Python package beside PyTorch, on the random views of a run of the C benchmark."""

import argparse
import json
import re
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gpuprims
import torch
from framework_timing import Work, sample, save, time_cold, timing_of

SAMPLES, WORST_SHOWN = 7, 8
DTYPES = {
    **{f"i{bits}": getattr(torch, f"int{bits}") for bits in (8, 16, 32, 64)},
    **{f"u{bits}": getattr(torch, f"uint{bits}") for bits in (8, 16, 32, 64)},
    **{"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32, "f64": torch.float64},
}
VIEW = re.compile(r"(\S+) strides (\S+) from (\d+) axes (\S+)")

Entry = dict[str, Any]  # a point of the benchmark's JSON
Call = Callable[[Any, Any, Any], Any]  # takes an array, its axes and the result's dtype

# Each job has our call and PyTorch's. Where PyTorch's takes no dtype, it converts the array first.
CALLS: dict[tuple[str, str], tuple[Call, Call]] = {
    ("reduce", "sum"): (gpuprims.sum, lambda x, a, t: x.sum(a, dtype=t)),
    ("reduce", "prod"): (gpuprims.prod, lambda x, a, t: x.prod(a, dtype=t)),
    ("reduce", "min"): (lambda x, a, _: gpuprims.min(x, a), lambda x, a, _: x.amin(a)),
    ("reduce", "max"): (lambda x, a, _: gpuprims.max(x, a), lambda x, a, _: x.amax(a)),
    ("reduce", "any"): (lambda x, a, _: gpuprims.any(x, a), lambda x, a, _: x.any(a)),
    ("reduce", "count_nonzero"): (
        lambda x, a, _: gpuprims.count_nonzero(x, a),
        lambda x, a, _: x.count_nonzero(a),
    ),
    ("reduce", "mean"): (gpuprims.mean, lambda x, a, t: x.mean(a, dtype=t)),
    ("reduce", "variance"): (gpuprims.var, lambda x, a, t: x.to(t).var(a, correction=0)),
    ("reduce", "norm"): (
        lambda x, a, t: gpuprims.norm(x, axis=a, dtype=t),
        lambda x, a, t: torch.linalg.vector_norm(x, dim=a, dtype=t),
    ),
    ("reduce", "logsumexp"): (
        lambda x, a, t: gpuprims.logsumexp(x, a, dtype=t),
        lambda x, a, t: x.to(t).logsumexp(a),
    ),
    ("arg_reduce", "min"): (lambda x, a, _: gpuprims.argmin(x, a), lambda x, a, _: x.argmin(a)),
    ("arg_reduce", "max"): (lambda x, a, _: gpuprims.argmax(x, a), lambda x, a, _: x.argmax(a)),
    ("scan", "sum"): (gpuprims.cumsum, lambda x, a, t: x.cumsum(a, dtype=t)),
    ("scan", "prod"): (gpuprims.cumprod, lambda x, a, t: x.cumprod(a, dtype=t)),
    ("scan", "min"): (lambda x, a, _: gpuprims.cummin(x, a), lambda x, a, _: x.cummin(a)[0]),
    ("scan", "max"): (lambda x, a, _: gpuprims.cummax(x, a), lambda x, a, _: x.cummax(a)[0]),
    ("scan", "logsumexp"): (gpuprims.logcumsumexp, lambda x, a, t: x.to(t).logcumsumexp(a)),
}


def view_of(entry: Entry) -> tuple[Any, int | tuple[int, ...]]:
    """A view of small random integers, whose sums and products need no rounding; and its axes."""
    found = VIEW.fullmatch(entry["shape"])
    if not found:
        sys.exit(f"{entry['shape']!r} names no view")
    shape, strides, first, axes = map(json.loads, found.groups())
    items = first + 1 + sum((n - 1) * stride for n, stride in zip(shape, strides, strict=True))
    array = torch.randint(-3, 4, (items,), device="cuda", dtype=torch.int8)
    if entry["op"] == "prod":
        array = (array | 1).sign()
    view = array.to(DTYPES[entry["in"]]).as_strided(shape, strides, first)
    return view, axes[0] if len(axes) == 1 else tuple(axes)


def agree(entry: Entry, ours: Any, call: Call, x: Any, axes: Any) -> bool:
    """PyTorch rounds at each step of a scan, so it works out the expected floats in f64."""
    if not ours.is_floating_point():
        return bool(torch.equal(ours, call(x, axes, ours.dtype).to(ours.dtype)))
    expected = call(x.double(), axes, torch.float64).to(ours.dtype)
    tolerance = 1e-2 if entry["out"] in ("f16", "bf16") else 1e-4
    return bool(torch.allclose(ours, expected, rtol=tolerance, atol=tolerance))


def contenders_of(entry: Entry) -> list[Work]:
    """There are none if PyTorch has no call for this type, operator or set of axes."""
    if (entry["primitive"], entry["op"]) not in CALLS:
        return []
    ours, theirs = CALLS[entry["primitive"], entry["op"]]
    x, axes = view_of(entry)
    dtype = DTYPES[entry["out"]]
    try:
        theirs(x, axes, dtype)
    except (NotImplementedError, TypeError):
        return []
    if not agree(entry, ours(x, axes, dtype), theirs, x, axes):
        sys.exit(f"gpuprims and PyTorch disagree on {name_of(entry)}")
    return [lambda: ours(x, axes, dtype), lambda: theirs(x, axes, dtype)]


def name_of(entry: Entry) -> str:
    return "{primitive} {in}>{out} {op} {shape}".format_map(entry)


def over_pytorch(entry: Entry) -> float:
    return float(entry["times"]["default"]["us"] / entry["times"]["torch"]["us"])


def print_spread(points: list[Entry], drawn: int) -> None:
    ratios = [over_pytorch(point) for point in points]
    print(f"PyTorch has {len(points)} of {drawn} calls. Our time over PyTorch's: ", end="")
    ninetieth = statistics.quantiles(ratios, n=10, method="inclusive")[-1]
    print(f"median {statistics.median(ratios):.2f}, 90th percentile {ninetieth:.2f}. The worst:")
    for point in sorted(points, key=over_pytorch, reverse=True)[:WORST_SHOWN]:
        print(f"{over_pytorch(point):8.2f}  {name_of(point)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a file from ./run bench --json=FILE")
    parser.add_argument("--json", type=argparse.FileType("x"), help="also write this new file")
    given = parser.parse_args()
    try:
        drawn = [p for p in json.loads(given.run.read_bytes())["points"] if p["suite"] == "views"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"{given.run} is not a whole file from `bench --json`: {error}")
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU")

    points = []
    for entry in drawn:
        if contenders := contenders_of(entry):
            ours, theirs = map(timing_of, sample(contenders, time_cold, SAMPLES))
            times = {"default": ours, "torch": theirs}
            points.append({**entry, "suite": "python_views", "times": times})
    if len(points) < 2:
        sys.exit(f"{given.run} has too few views; run the benchmark with --suite=views")
    print_spread(points, len(drawn))
    if given.json:
        save(points, given.json)


if __name__ == "__main__":
    main()
