"""Calls libgpuprims.so on PyTorch tensors, in PyTorch's current stream, and times it beside torch.

usage: python examples/torch_ctypes.py PATH/TO/libgpuprims.so
"""

import ctypes
import sys
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_size_t, c_void_p

import torch

GPU_F32, GPU_SUM = 10, 0


class Segments(ctypes.Structure):
    _fields_ = [("count", c_size_t), ("offsets", c_void_p), ("offsets_type", c_int)]


def call(library: ctypes.CDLL, name: str, *arguments: object) -> None:
    stream = c_void_p(torch.cuda.current_stream().cuda_stream)
    if getattr(library, name)(*arguments, stream) != 0:
        raise RuntimeError(library.gpu_last_error().decode())


def microseconds(work: Callable[[], object], calls: int = 20) -> float:
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    work()
    start.record()
    for _ in range(calls):
        work()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) * 1000 / calls


def sum_in_a_graph(library: ctypes.CDLL, x: torch.Tensor) -> None:
    """Tensors made inside the capture serve too, under either of PyTorch's allocators."""
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        doubled, total = 2 * x, x.new_empty(())
        pointers = c_void_p(doubled.data_ptr()), c_void_p(total.data_ptr())
        call(library, "gpu_reduce_f32", *pointers, c_size_t(x.numel()), GPU_SUM)
        del doubled
    x.neg_()
    graph.replay()
    if total != 2 * x.sum():
        sys.exit("the graph's sum is wrong")
    print(f"A captured sum is right with the {torch.cuda.get_allocator_backend()} allocator.")


def main(library: ctypes.CDLL) -> None:
    library.gpu_last_error.restype = c_char_p
    x = torch.randint(-3, 4, (1 << 26,), device="cuda").float()  # sums need no rounding
    ours, theirs = torch.empty_like(x), torch.empty_like(x)
    source, out, n = c_void_p(x.data_ptr()), c_void_p(ours.data_ptr()), c_size_t(x.numel())

    def compare(
        label: str, run_ours: Callable[[], None], run_torch: Callable[[], torch.Tensor]
    ) -> None:
        run_ours()
        expected = run_torch().flatten()
        if not torch.equal(ours[: expected.numel()], expected):
            sys.exit(f"{label}: the results differ")
        print(f"{label:<28}{microseconds(run_ours):10.0f}{microseconds(run_torch):10.0f}")

    def compare_rows(length: int) -> None:
        rows = ctypes.byref(Segments(x.numel() // length, None, 0))
        arguments = (source, GPU_F32, out, GPU_F32, n, rows, GPU_SUM, None)
        compare(
            f"cumsum, rows of {length}",
            lambda: call(library, "gpu_segmented_scan_inclusive", *arguments),
            lambda: torch.cumsum(x.view(-1, length), 1, out=theirs.view(-1, length)),
        )

    print(f"{'2^26 floats, microseconds':<28}{'gpuprims':>10}{'torch':>10}")
    compare("sum", lambda: call(library, "gpu_reduce_f32", source, out, n, GPU_SUM), x.sum)
    compare(
        "cumsum",
        lambda: call(library, "gpu_scan_inclusive_f32", source, out, n, GPU_SUM),
        lambda: torch.cumsum(x, 0, out=theirs),
    )
    for length in (4, 1024, 1 << 20):
        compare_rows(length)
    sum_in_a_graph(library, x)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with torch.cuda.stream(torch.cuda.Stream()):
        main(ctypes.CDLL(sys.argv[1]))
