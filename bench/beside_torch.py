"""Times the calls along axes beside PyTorch and its compiler, cold, and prints a table."""

import argparse
import ctypes
import functools
import random
import statistics
import sys
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_int64, c_size_t, c_uint32, c_void_p
from dataclasses import dataclass

import torch

GPU_F32, GPU_SUM, GPU_MAX = 10, 0, 3
FLUSH_L2_MULTIPLE = 5
HOLD_CYCLES = 1_000_000  # longer than Python takes to queue a call
MOST_SAMPLES, LEAST_SAMPLES, BUDGET_MICROSECONDS = 31, 3, 100_000

FUNCTIONS = {
    "sum": "gpu_axis_reduce",
    "argmax": "gpu_axis_arg_reduce",
    "cumsum": "gpu_axis_scan_inclusive",
}

Work = Callable[[], torch.Tensor]


@dataclass(frozen=True)
class Case:
    operation: str  # torch's name for it
    shape: tuple[int, ...]
    axes: tuple[int, ...]


CASES = [
    Case(operation, shape, (axis,))
    for operation in FUNCTIONS
    for shape in ((1 << 24, 4), (1 << 20, 64), (8192, 8192), (4, 1 << 24))
    for axis in (0, 1)
] + [
    Case("sum", (64, 256, 64, 64), (0, 2, 3)),
    Case("sum", (64, 64, 64, 256), (0, 1, 2)),
    Case("sum", (4096, 128), (1,)),
    Case("sum", (32, 4096), (1,)),
    Case("argmax", (64, 131072), (1,)),
]


class View(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("ndim", c_uint32),
        ("axes", c_uint32),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("out_strides", POINTER(c_int64)),
        ("second_strides", POINTER(c_int64)),
    ]


def with_gpuprims(library: ctypes.CDLL, case: Case, x: torch.Tensor, out: torch.Tensor) -> Work:
    axes = sum(1 << axis for axis in case.axes)
    view = View(ctypes.sizeof(View), x.dim(), axes, (c_int64 * x.dim())(*case.shape))
    source, target = c_void_p(x.data_ptr()), c_void_p(out.data_ptr())
    function = getattr(library, FUNCTIONS[case.operation])
    outputs, op = (
        ((None, target), GPU_MAX) if case.operation == "argmax" else ((target, GPU_F32), GPU_SUM)
    )
    stream = c_void_p(torch.cuda.current_stream().cuda_stream)

    def work() -> torch.Tensor:
        if function(source, GPU_F32, *outputs, ctypes.byref(view), op, None, stream) != 0:
            sys.exit(library.gpu_last_error().decode())
        return out

    return work


def time_cold(work: Work, flush: torch.Tensor) -> float:
    before, after = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    flush.fill_(1)
    flush.sum()  # evicts the dirty lines
    torch.cuda._sleep(HOLD_CYCLES)
    before.record()
    work()
    after.record()
    after.synchronize()
    return float(before.elapsed_time(after)) * 1000


def median_times(contenders: list[Work], flush: torch.Tensor) -> list[float]:
    samples: list[list[float]] = [[] for _ in contenders]
    turns = list(zip(contenders, samples, strict=True))
    for _ in range(MOST_SAMPLES):
        random.shuffle(turns)
        for work, taken in turns:
            if len(taken) < LEAST_SAMPLES or sum(taken) < BUDGET_MICROSECONDS:
                taken.append(time_cold(work, flush))
    return [statistics.median(taken) for taken in samples]


def measure(library: ctypes.CDLL, case: Case, flush: torch.Tensor) -> list[float]:
    def in_torch(x: torch.Tensor) -> torch.Tensor:
        return getattr(torch, case.operation)(x, case.axes if len(case.axes) > 1 else case.axes[0])

    torch.compiler.reset()  # it stops compiling a function after a few shapes
    x = torch.randint(-3, 4, case.shape, device="cuda").float()  # sums need no rounding
    expected = in_torch(x)
    ours = with_gpuprims(library, case, x, torch.empty_like(expected))
    compiled = functools.partial(torch.compile(in_torch, dynamic=False), x)
    for name, work in (("gpuprims", ours), ("the compiler", compiled)):
        if not torch.equal(work(), expected):
            sys.exit(f"{name} and PyTorch disagree on {case}")
    return median_times([ours, functools.partial(in_torch, x), compiled], flush)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libgpuprims.so")
    try:
        library = ctypes.CDLL(parser.parse_args().library)
    except OSError as error:
        parser.error(str(error))
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU")
    library.gpu_last_error.restype = c_char_p
    device = torch.cuda.get_device_properties()
    flush = torch.empty(FLUSH_L2_MULTIPLE * device.L2_cache_size // 4, device="cuda")

    print(f"{device.name}, PyTorch {torch.__version__}. Microseconds, f32; results verified.\n")
    print("| call | shape | axes | gpuprims | PyTorch | compiled |\n" + "| --- " * 6 + "|")
    for case in CASES:
        times = " | ".join(f"{us:,.1f}" for us in measure(library, case, flush))
        axes = ", ".join(map(str, case.axes))
        print(f"| {case.operation} | {list(case.shape)} | {axes} | {times} |", flush=True)


if __name__ == "__main__":
    main()
