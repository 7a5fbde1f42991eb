"""What PyTorch's and CuPy's arrays mean beyond their memory. The simulator runs these too."""

import ctypes

import gpuprims
import numpy as np
import pytest
import simulated


def test_torch_lazy_views(any_torch):
    z = any_torch.tensor([1 + 2j, 3 + 4j]).cuda()
    assert gpuprims.sum(z.conj()).item() == 4 - 6j
    assert gpuprims.sum(z.conj().imag).item() == -6
    with pytest.raises(ValueError, match="conjugated"):
        gpuprims.cumsum(z, out=any_torch.empty_like(z).conj())


def test_torch_refusals(any_torch):
    torch = any_torch
    x = torch.ones(3).cuda()
    emptied = x.clone()
    tail = emptied[1:]
    emptied.untyped_storage().resize_(0)
    for error, message, tensor in [
        (RuntimeError, "requires gradients", torch.nn.Parameter(x)),
        (ValueError, "no CUDA GPU", x.to("meta")),
        ((TypeError, BufferError), "float8", x.to(torch.float8_e5m2)),
        ((RuntimeError, BufferError), "storage|strided|[sS]parse", x.to_sparse()),
        (ValueError, "no memory", emptied),
        (ValueError, "memory", tail),
    ]:
        with pytest.raises(error, match=message):
            gpuprims.sum(tensor)


def test_a_parameter_where_no_gradient_is_wanted(any_torch):
    weight = any_torch.nn.Parameter(any_torch.ones(3).cuda())
    with any_torch.no_grad():
        assert gpuprims.sum(weight).item() == 3
    with pytest.raises(RuntimeError, match="requires gradients"):
        gpuprims.sum(weight)


def test_autograd_sees_a_write_to_out(torch):
    weight, x = torch.ones(3).cuda().requires_grad_(), torch.ones(3).cuda()
    loss = (weight * x).sum()
    gpuprims.cumsum(x, out=x)
    with pytest.raises(RuntimeError, match="inplace"):
        loss.backward()
    with torch.inference_mode():
        y = torch.ones(3).cuda()
        assert gpuprims.cumsum(y, out=y).tolist() == [1, 2, 3]


@pytest.mark.filterwarnings("ignore")
def test_nothing_records_a_result_as_a_constant(torch):
    from torch.fx.experimental.proxy_tensor import make_fx

    def normalize(a):
        return a / gpuprims.sum(a)

    x, forward_ad = torch.ones(3).cuda(), torch.autograd.forward_ad
    normalize(x)  # so that the call is prepared
    with pytest.raises(RuntimeError, match="cannot be traced"):
        torch.jit.trace(normalize, x)
    with pytest.raises(RuntimeError, match="cannot be traced"):
        make_fx(normalize)(x)
    with forward_ad.dual_level():
        assert gpuprims.sum(x).item() == 3
        with pytest.raises(RuntimeError, match="forward-mode"):
            normalize(forward_ad.make_dual(x, x))


@pytest.mark.filterwarnings("ignore")
def test_torch_compile_calls_the_package_as_it_is(torch):
    def work(x):
        return gpuprims.recurrence(0.5, x + 1) + gpuprims.sum(x)

    compiled = torch.compile(work, backend="eager")
    assert compiled(torch.ones(2).cuda()).tolist() == [4, 5]
    assert compiled(torch.zeros(2).cuda()).tolist() == [1, 1.5]


def test_an_axis_in_a_tensor_may_change(torch):
    x, axis = torch.tensor([[1.0, 2], [3, 4]]).cuda(), torch.tensor(0)
    assert gpuprims.sum(x, axis).tolist() == [4, 6]
    assert gpuprims.sum(x, axis.add_(1)).tolist() == [3, 7]


def test_torch_bfloat16(torch):
    x = torch.ones(8001, dtype=torch.bfloat16).cuda()
    assert gpuprims.sum(x, dtype=torch.float32).item() == 8001
    assert gpuprims.sum(x).dtype == torch.bfloat16
    assert gpuprims.max(x, initial=1.7).item() == torch.tensor(1.7).bfloat16().item()
    assert gpuprims.vecdot(x, x.half()).dtype == torch.float32
    assert gpuprims.recurrence(0.999, x)[-1].item() == 1000
    assert gpuprims.recurrence(0.999, x, dtype="f4")[-1].item() == pytest.approx(999.7, abs=0.1)


def test_cupy_strides_that_are_no_whole_items(cupy):
    view = cupy.array(np.arange(12, dtype="f4").reshape(4, 3))[:, :2].view("c8")
    with pytest.raises(ValueError, match="no whole items"):
        gpuprims.sum(view)


def test_mixed_frameworks(torch, cupy):
    with pytest.raises(TypeError, match="`x2` is cupy's, but .* torch's"):
        gpuprims.vecdot(torch.ones(3).cuda(), cupy.array(np.ones(3)))


if simulated.IS_PRESENT:  # it can pose as any device

    def test_cupy_works_where_the_array_is(cupy):
        x, rows = cupy.array(np.arange(3)), cupy.array(np.ones((3, 40)))
        with cupy.cuda.Device(1):
            results = [gpuprims.vecdot(x, x), gpuprims.norm(x), gpuprims.select(rows, x)]
        assert [result.device_ordinal for result in results] == [0, 0, 0]
        assert results[0] == 5

    def test_release_scratch_stays_on_the_current_device(monkeypatch):
        released, ordinal = [], ctypes.c_int.in_dll(simulated.library, "sim_ordinal")
        monkeypatch.setattr(gpuprims._binding, "release_scratch", released.append)
        ordinal.value = 3
        gpuprims.release_scratch()
        ordinal.value = 0
        assert released == [3]
