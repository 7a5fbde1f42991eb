"""PyTorch and CuPy without a GPU, so that the package's adapters for them run on the simulator.

PyTorch is its real build for the CPU, whose tensors are made to say that they are on a GPU. CuPy
has no such build, so a few of its names are put around NumPy.
"""

import ctypes
import sys
import types

import numpy as np
import simulated

PINNED = 1  # cudaMemoryTypeHost


def let_kernels_read_all_memory():
    lowest_mapped = ctypes.c_void_p(1 << 16)
    simulated.library.sim_register_memory(lowest_mapped, ctypes.c_size_t(1 << 62), PINNED)


def adapt_torch(torch):
    let_kernels_read_all_memory()
    to_dlpack, empty = torch.to_dlpack, torch.empty
    torch.Tensor.is_cuda = property(lambda tensor: tensor.is_cpu)
    torch.Tensor.cuda = lambda tensor: tensor
    torch.Tensor.__dlpack_c_exchange_api__ = None
    torch.to_dlpack = lambda tensor: simulated.relabel(to_dlpack(tensor), simulated.CUDA)
    torch.empty = lambda *shape, device=None, **keywords: empty(*shape, **keywords)
    torch.cuda.current_stream = lambda device: types.SimpleNamespace(cuda_stream=0)
    return torch


class Device:
    current = 0

    def __init__(self, ordinal):
        self.ordinal = ordinal

    def __enter__(self):
        self.previous, Device.current = Device.current, self.ordinal

    def __exit__(self, *_):
        Device.current = self.previous


class CuPyArray(np.ndarray):
    """As in CuPy, an operation's result is on the current device, which must be its operands'."""

    def __array_finalize__(self, source):
        self.device_ordinal = getattr(source, "device_ordinal", Device.current)
        assert not self.flags.owndata or self.device_ordinal == Device.current

    @property
    def device(self):
        return Device(self.device_ordinal)

    @property
    def data(self):
        return types.SimpleNamespace(ptr=self.ctypes.data)

    def __getitem__(self, index):
        return super().__getitem__((*np.index_exp[index], ...))

    def __mul__(self, other):
        assert self.device_ordinal == Device.current
        return super().__mul__(other)

    def __dlpack__(self, stream):
        strides = [stride // self.itemsize * self.itemsize for stride in self.strides]
        host = np.lib.stride_tricks.as_strided(np.asarray(self), strides=strides)
        return simulated.Array(host, self.device_ordinal).__dlpack__()


def stand_in_for_cupy():
    let_kernels_read_all_memory()
    cupy = sys.modules["cupy"] = types.ModuleType("cupy")
    cupy.__dict__.update(
        ndarray=CuPyArray,
        array=lambda values: np.array(values).view(CuPyArray),
        asnumpy=np.asarray,
        broadcast_to=lambda array, shape: np.lib.stride_tricks.as_strided(
            array, shape, np.broadcast_to(array, shape).strides, subok=True
        ),
        cuda=types.SimpleNamespace(
            Device=Device,
            get_current_stream=lambda device: types.SimpleNamespace(ptr=0),
            runtime=types.SimpleNamespace(getDevice=lambda: Device.current),
        ),
        **{name: getattr(np, name) for name in ("dtype", "reshape", "take", "transpose")},
    )
    return cupy
