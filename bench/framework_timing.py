"""Times calls from Python, by the methods of docs/performance.md."""

import json
import random
import statistics
import time
from collections.abc import Callable
from typing import IO, Any

import cupy
import torch

FLUSH_L2_MULTIPLE = 5
HOLD_CYCLES = 1_000_000  # longer than Python takes to queue a call
LOOP_CALLS = 500
MOST_SAMPLES, LEAST_SAMPLES, BUDGET_MICROSECONDS = 31, 3, 100_000

Work = Callable[[], Any]


def time_cold(work: Work) -> float:
    before, after = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    l2_bytes = torch.cuda.get_device_properties().L2_cache_size
    torch.ones(FLUSH_L2_MULTIPLE * l2_bytes // 4, device="cuda").sum()  # which evicts dirty lines
    torch.cuda._sleep(HOLD_CYCLES)
    before.record()
    work()
    after.record()
    after.synchronize()
    return float(before.elapsed_time(after)) * 1000


def time_looped(work: Work) -> float:
    start = time.perf_counter()
    for _ in range(LOOP_CALLS):
        work()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1e6 / LOOP_CALLS


def sample(
    contenders: list[Work], timer: Callable[[Work], float], most: int = MOST_SAMPLES
) -> list[list[float]]:
    samples: list[list[float]] = [[] for _ in contenders]
    turns = list(zip(contenders, samples, strict=True))
    for _ in range(most):
        random.shuffle(turns)
        for work, taken in turns:
            if len(taken) < LEAST_SAMPLES or sum(taken) < BUDGET_MICROSECONDS:
                taken.append(timer(work))
    return samples


def timing_of(taken: list[float]) -> dict[str, float]:
    """One contender's samples, as the benchmark's JSON has them."""
    low, median, high = statistics.quantiles(taken, method="inclusive")
    return {"us": round(median, 3), "noise": round((high - low) / median, 4)}


def save(points: list[dict[str, Any]], file: IO[str]) -> None:
    versions = {"torch": torch.__version__, "cupy": cupy.__version__}
    machine = {"gpu": torch.cuda.get_device_name(), **versions}
    with file:
        json.dump({"format": 1, "machine": machine, "points": points}, file)
