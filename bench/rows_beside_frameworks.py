"""Times segments of rows from Python, beside PyTorch, cuSPARSE and JAX, and prints each point."""

import argparse
import functools
import itertools
import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

import gpuprims
import jax
import torch
from framework_timing import Work, sample, save, time_cold, timing_of

SAMPLES, JAX_CALLS = 5, 3
DTYPES = {"f32": torch.float32, "bf16": torch.bfloat16}
LENGTHS = ("even", "power-law", "mostly-empty", "giants")
PLAIN, GATHERED = ("sum", "mean", "max"), ("gather", "weigh")
SCANS = ("cumsum", "recurrence")
JOBS = (*PLAIN, *GATHERED, "var", "logsumexp", "argmax", *SCANS)
# The benchmark's JSON has these names for a job's primitive, operator and variant.
NAMES = {
    "gather": ("reduce", "sum", "gathered"),
    "weigh": ("reduce", "dot", "gathered"),
    "var": ("reduce", "variance", ""),
    "argmax": ("arg_reduce", "max", ""),
    "cumsum": ("scan", "sum", ""),
    "recurrence": ("scan", "recurrence", ""),
}
# A peer that walks a segment in one thread would take seconds over a longer one.
LONGEST_FOR_SERIAL_PEERS = 1 << 19


@dataclass(frozen=True)
class Case:
    job: str
    dtype: str
    width: int
    lengths: str
    rows: int


def offsets_of(lengths: str, rows: int) -> Any:
    chance = torch.rand(rows, device="cuda", dtype=torch.float64)
    drawn = {
        "even": lambda: torch.full_like(chance, 24),
        "power-law": lambda: 1 / (chance + 20 / rows),  # P(length >= x) is about 1 / x.
        "mostly-empty": lambda: (chance < 0.1) * (1 + chance * 400),
        "giants": lambda: rows * (0.1 + chance[:10] / 3),
    }[lengths]()
    ends = drawn.long().cumsum(0)
    return torch.cat([ends.new_zeros(1), ends[ends < rows], ends.new_full((1,), rows)]).int()


class Data:
    """Small whole numbers, whose sums need no rounding in f32."""

    def __init__(self, case: Case) -> None:
        self.case, shape, dtype = case, (case.rows, case.width), DTYPES[case.dtype]
        self.items = torch.randint(-3, 4, shape, device="cuda", dtype=dtype)
        self.offsets = offsets_of(case.lengths, case.rows)
        self.lengths = self.offsets.diff().long()
        self.segment_of = torch.repeat_interleave(self.lengths, output_size=case.rows)
        # Each row is gathered once, so that none comes from the L2.
        self.order = torch.randperm(case.rows, device="cuda", dtype=torch.int32)
        self.weights = torch.randint(1, 3, (case.rows,), device="cuda", dtype=dtype)
        self.factors = torch.ones_like(self.items) if case.job == "recurrence" else None
        self.out = torch.empty_like(self.items) if case.job in SCANS else None

    def gathering(self) -> dict[str, Any]:
        weights = self.weights if self.case.job == "weigh" else None
        return {"indices": self.order, "weights": weights} if self.case.job in GATHERED else {}

    def ours(self) -> Work:
        x, offsets, job = self.items, self.offsets, self.case.job
        if job == "cumsum":
            return lambda: gpuprims.segment_scan(x, offsets, out=self.out, check=False)
        if job == "recurrence":
            given = {"out": self.out, "offsets": offsets, "check": False}
            return lambda: gpuprims.recurrence(self.factors, x, 0, **given)
        op, given = "sum" if job in GATHERED else job, self.gathering()
        return lambda: gpuprims.segment_reduce(x, offsets, op, check=False, **given)

    def moved_bytes(self, result: Any) -> int:
        arrays = [self.items, self.offsets, self.factors, result, *self.gathering().values()]
        return sum(array.nbytes for array in arrays if array is not None)

    def expected(self, column: int) -> Any:
        """One column's results, from running sums in f64."""
        job, x = self.case.job, self.items[:, column].double()
        if job in GATHERED:
            x = x[self.order] * (self.weights if job == "weigh" else 1)

        def running(terms: Any) -> Any:
            return torch.cat([terms.new_zeros(1), terms.cumsum(0)])

        def total(terms: Any) -> Any:
            return running(terms)[self.offsets].diff()

        if job in SCANS:
            return running(x)[1:] - running(x)[self.offsets][self.segment_of]
        if job in ("max", "argmax"):
            highest = torch.full_like(total(x), -torch.inf)
            for level in range(-3, 4):
                highest[total((x == level).double()) > 0] = level
            if job == "max":
                return highest
            found = running((x == highest[self.segment_of]).double())
            first = torch.searchsorted(found, found[self.offsets[:-1]] + 1) - 1
            return torch.where(self.lengths > 0, first - self.offsets[:-1], -1).double()
        mean = total(x) / self.lengths
        return {
            "mean": lambda: mean,
            "var": lambda: total(x * x) / self.lengths - mean * mean,
            "logsumexp": lambda: total(x.exp()).log(),
        }.get(job, lambda: total(x))()

    def is_right(self, result: Any) -> bool:
        return all(
            torch.allclose(result[:, column].double(), self.expected(column), 1e-2, 1e-3, True)
            for column in (0, self.case.width - 1)
        )

    def peers(self) -> dict[str, Work]:
        """What PyTorch has for the job. A sparse matrix is made outside the timing."""
        job, x, offsets = self.case.job, self.items, self.offsets
        found: dict[str, Work] = {}
        if job not in PLAIN + GATHERED:
            return found
        order = self.order if job in GATHERED else torch.arange(len(x), device="cuda").int()
        weights = self.gathering().get("weights")
        if self.lengths.max() <= LONGEST_FOR_SERIAL_PEERS:
            if job in PLAIN:
                found["torch"] = lambda: torch.segment_reduce(x, job, offsets=offsets, unsafe=True)
            found["embedding_bag"] = lambda: torch.nn.functional.embedding_bag(
                order,
                x,
                offsets,
                mode=job if job in PLAIN else "sum",
                per_sample_weights=weights,
                include_last_offset=True,
            )
        if job not in ("mean", "max"):
            entries = torch.ones_like(self.weights) if weights is None else weights
            matrix = torch.sparse_csr_tensor(offsets, order, entries, (len(offsets) - 1, len(x)))
            found["cusparse"] = lambda: matrix @ x
        return found

    def time_jax(self) -> list[float]:
        """JAX has a stream of its own, so the host's clock times a few calls in a row."""
        arrays = jax.dlpack.from_dlpack(self.items), jax.dlpack.from_dlpack(self.segment_of.int())
        work = jitted_sum(len(self.lengths))
        work(*arrays).block_until_ready()
        samples = []
        for _ in range(2):
            start = time.perf_counter()
            for result in [work(*arrays) for _ in range(JAX_CALLS)]:
                result.block_until_ready()
            samples.append((time.perf_counter() - start) * 1e6 / JAX_CALLS)
        return samples


def jitted_sum(segments: int) -> Callable[..., Any]:
    return jax.jit(  # type: ignore[no-any-return]
        functools.partial(jax.ops.segment_sum, num_segments=segments, indices_are_sorted=True)
    )


def measure(case: Case) -> dict[str, Any]:
    """The case as a point of the benchmark's JSON."""
    data = Data(case)
    result = data.ours()()
    if not data.is_right(result):
        sys.exit(f"gpuprims is wrong on {case}")
    copy = torch.empty_like(data.items)
    contenders: dict[str, Work] = {"default": data.ours(), **data.peers()}
    contenders["memcpy"] = lambda: copy.copy_(data.items)
    for work in contenders.values():
        work()
    samples = dict(zip(contenders, sample([*contenders.values()], time_cold, SAMPLES), strict=True))
    is_long = data.items.nbytes >= 1 << 26
    if case.job == "sum" and is_long and data.lengths.max() <= LONGEST_FOR_SERIAL_PEERS:
        samples["jax"] = data.time_jax()
    times = {name: timing_of(taken) for name, taken in samples.items()}
    primitive, op, variant = NAMES.get(case.job, ("reduce", case.job, ""))
    moved = data.moved_bytes(result)
    return {
        **{"suite": "python_rows", "primitive": primitive, "style": "cold", "variant": variant},
        **{"in": case.dtype, "out": case.dtype, "op": op, "n": data.items.numel()},
        **{"shape": f"{case.width * data.items.itemsize} bytes {case.lengths}", "bytes": moved},
        "floor_us": round(times["memcpy"]["us"] * moved / (2 * data.items.nbytes), 3),
        "times": times,
    }


def usual_cases() -> Iterator[Case]:
    for dtype, lengths in itertools.product(DTYPES, LENGTHS):
        size = DTYPES[dtype].itemsize
        for job, row_bytes in itertools.product(JOBS, (16, 64, 128, 256, 2048)):
            is_shown = (
                row_bytes in (64, 256) or job == "sum" or (row_bytes > 256 and job in GATHERED)
            )
            if is_shown:
                yield Case(job, dtype, row_bytes // size, lengths, (512 << 20) // row_bytes)
        for job, width in itertools.product(("sum", "weigh", "cumsum"), (37, 301)):
            yield Case(job, dtype, width, lengths, (512 << 20) // size // width)
        for job, power in itertools.product(("sum", "weigh"), (12, 16, 20, 23)):
            yield Case(job, dtype, 64, lengths, (1 << power) // 64)


def random_cases(count: int, seed: int) -> Iterator[Case]:
    draw = random.Random(seed)
    for _ in range(count):
        dtype = draw.choice(list(DTYPES))
        width = int(2 ** draw.uniform(3, 11)) // (unit := draw.choice((1, 8, 8))) * unit
        items = int(2 ** draw.choice((draw.uniform(12, 24), draw.uniform(26.5, 28))))
        yield Case(draw.choice(JOBS), dtype, width, draw.choice(LENGTHS), max(items // width, 30))


def line_of(point: dict[str, Any]) -> str:
    times = {name: timing["us"] for name, timing in point["times"].items() if name != "memcpy"}
    name = "{primitive} {in} {op} {variant} {shape}, {n} items".format_map(point)
    listed = ", ".join(f"{contender} {us:.1f}" for contender, us in times.items())
    return f"{times['default'] / point['floor_us']:5.2f} x floor  {name}: {listed}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--random", type=int, metavar="COUNT", help="time random cases instead")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--json", type=argparse.FileType("x"), help="also write this new file")
    given = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU")

    torch.manual_seed(given.seed)
    print(f"{torch.cuda.get_device_name()}. Microseconds; gpuprims's results are verified.")
    points = []
    for case in random_cases(given.random, given.seed) if given.random else usual_cases():
        points.append(measure(case))
        print(line_of(points[-1]), flush=True)
    if given.json:
        save(points, given.json)


if __name__ == "__main__":
    main()
