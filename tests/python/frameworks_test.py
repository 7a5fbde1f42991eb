"""What is particular to each framework: streams, graphs and allocators."""

import gc
import re
import threading
from pathlib import Path

import gpuprims
import numpy as np
import pytest

N = 1 << 22
A_WHILE = 200_000_000  # clocks


def test_torch_stream(any_torch):
    torch = any_torch
    x = torch.zeros(N, device="cuda")
    gpuprims.sum(x.fill_(0))  # loading a kernel may wait
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(A_WHILE)
        total = gpuprims.sum(x.fill_(1))
        assert not torch.cuda.current_stream().query()
        assert total.item() == N


def test_torch_graph(any_torch):
    torch = any_torch
    x, offsets = torch.ones(2048, 2048, device="cuda"), torch.tensor([0, 5, N], device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results = [
            gpuprims.sum(2 * x),
            gpuprims.cumsum(x.T, 1, initial=3)[0, -1],
            gpuprims.norm(x.int()),
            gpuprims.recurrence(1.0, x)[0, -1],
            gpuprims.segment_scan(x.view(-1), offsets, check=False)[-1],
        ]
    for value in (1, 2):
        x.fill_(value)
        graph.replay()
        expected = [2 * N * value, 2048 * value + 3, 2048 * value, 2048 * value, (N - 5) * value]
        assert [result.item() for result in results] == expected


def test_a_call_that_waits_leaves_a_capture_whole(torch):
    x, graph = torch.ones(N, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        with pytest.raises((ValueError, RuntimeError), match="captur"):
            gpuprims.flatnonzero(x)
        total = gpuprims.sum(x)
    graph.replay()
    assert total.item() == N


def test_torch_allocates_the_result_and_nothing_is_copied(torch):
    x = torch.ones(2048, 2048, device="cuda").T[::2]
    gc.collect()
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    result = gpuprims.sum(x, 0)
    assert torch.cuda.max_memory_allocated() - before == result.nbytes


def test_record_stream_protects_a_result(torch):
    x, side = torch.ones(N, device="cuda"), torch.cuda.Stream()
    result = gpuprims.cumsum(x)
    address = result.data_ptr()
    with torch.cuda.stream(side):
        torch.cuda._sleep(A_WHILE)
    result.record_stream(side)
    del result
    assert gpuprims.cumsum(x).data_ptr() != address


def test_a_tensor_on_the_cpu(any_torch):
    with pytest.raises(ValueError, match="on the CPU"):
        gpuprims.sum(any_torch.ones(3))


def test_jax_bfloat16(jax):
    y = jax.numpy.ones(1001, jax.numpy.bfloat16)
    assert gpuprims.sum(y, dtype=jax.numpy.bfloat16).dtype == jax.numpy.bfloat16
    assert gpuprims.sum(y, dtype=jax.numpy.float32) == 1001


def test_threads(torch):
    x, totals = torch.ones(N, device="cuda"), []
    torch.cuda.synchronize()

    def work():
        totals.extend(gpuprims.sum(x).item() for _ in range(50))

    threads = [threading.Thread(target=work) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert totals == [N] * 400


def test_cupy_stream_and_pool(cupy):
    spin = "for (long long start = clock64(); clock64() - start < clocks;) {} y = 1"
    fill_late = cupy.ElementwiseKernel("int64 clocks", "float32 y", spin)
    x = cupy.zeros(32, "f4")
    gpuprims.sum(fill_late(0, x))
    x.fill(0)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        gc.collect()
        before = cupy.get_default_memory_pool().used_bytes()
        total = gpuprims.sum(fill_late(A_WHILE, x))
        assert not stream.done and cupy.get_default_memory_pool().used_bytes() > before
        assert total.item() == 32


def test_cupy_managed_memory(cupy):
    with cupy.cuda.using_allocator(cupy.cuda.malloc_managed):
        assert gpuprims.cumsum(cupy.ones(3)).tolist() == [1, 2, 3]


def test_jax_waits_for_its_input_and_frees_its_results(jax, cupy):
    jnp = jax.numpy
    slow = jax.jit(lambda x: jax.lax.fori_loop(0, 1000, lambda _, y: y + 1, x))
    assert gpuprims.min(slow(jnp.zeros(N, "f4"))) == 1000
    x = jnp.ones(1 << 26, "f4")
    free = cupy.cuda.runtime.memGetInfo()[0]
    for _ in range(40):
        assert gpuprims.cummax(x)[-1] == 1
    assert free - cupy.cuda.runtime.memGetInfo()[0] < 10 * x.nbytes


def test_jax_refusals(jax):
    with pytest.raises(ValueError, match="on the CPU"):
        gpuprims.sum(jax.device_put(np.ones(3), jax.devices("cpu")[0]))
    with pytest.raises(TypeError, match="[Tt]race"):
        jax.jit(gpuprims.sum)(np.ones(3))


@pytest.mark.filterwarnings("ignore:Explicitly requested dtype")
def test_jax_without_64_bit_types(jax):
    with jax.enable_x64(False):
        x = jax.numpy.arange(5)
        assert (gpuprims.sum(x).dtype, gpuprims.sum(x), gpuprims.mean(x)) == ("int32", 10, 2)
        assert gpuprims.flatnonzero(x).tolist() == [1, 2, 3, 4]
        with pytest.raises(TypeError, match="64-bit types"):
            gpuprims.norm(x)


def test_the_manuals_examples(torch):
    text = (Path(__file__).parents[2] / "docs/python.md").read_text()
    names = {}
    for example in re.findall(r"```py\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    assert names["spread"].shape == (64,) and abs(names["pi"] - np.pi) < 0.01


@pytest.mark.parametrize("mode", ["sum", "mean", "max"])
@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_rows_agree_with_pytorch(torch, mode, dtype):
    dtype = getattr(torch, dtype)
    torch.manual_seed(0)
    for width in (8, 51, 256):
        table = torch.randn(5000, width, device="cuda").to(dtype)
        lengths = (0.9 / (torch.rand(2000, device="cuda") + 1e-4)).long()
        offsets = torch.cat([lengths.new_zeros(1), lengths.cumsum(0)])
        indices = torch.randint(len(table), (int(offsets[-1]),), device="cuda")
        weights = torch.rand(len(indices), device="cuda").to(dtype) if mode == "sum" else None
        bags = torch.nn.functional.embedding_bag(
            indices,
            table.double(),
            offsets,
            mode=mode,
            per_sample_weights=None if weights is None else weights.double(),
            include_last_offset=True,
        )
        result = gpuprims.segment_reduce(table, offsets, mode, indices=indices, weights=weights)
        # An empty bag has zeros, whereas an empty segment has the identity, as in segment_reduce.
        torch.testing.assert_close(result[lengths > 0], bags[lengths > 0].to(dtype))
        expected = torch.segment_reduce(table[indices].double(), mode, offsets=offsets).to(dtype)
        result = gpuprims.segment_reduce(table[indices], offsets, mode)
        torch.testing.assert_close(result, expected, rtol=1e-2, atol=1e-3, equal_nan=True)
