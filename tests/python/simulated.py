"""An array library on the simulator: NumPy's arrays in its memory, which say they are CUDA's."""

import ctypes
import os
import sys
import weakref

import numpy as np
from gpuprims import _binding

# Global, as the kernels of compiled operators call back into it.
library = ctypes.CDLL(_binding.__file__, ctypes.RTLD_GLOBAL)
IS_PRESENT = hasattr(library, "sim_setup")
os.environ.pop("LD_PRELOAD", None)  # for the compiler that builds those

CPU, CUDA = 1, 2


def __getattr__(name):
    return getattr(np, name)  # the dtypes


def _tensor_in(capsule):
    api = ctypes.pythonapi
    api.PyCapsule_GetName.restype = ctypes.c_char_p
    api.PyCapsule_GetPointer.restype = ctypes.c_void_p
    name = api.PyCapsule_GetName(ctypes.py_object(capsule))
    tensor = api.PyCapsule_GetPointer(ctypes.py_object(capsule), name)
    return tensor + (32 if name == b"dltensor_versioned" else 0)


def relabel(capsule, device_type, device=0):
    (ctypes.c_int32 * 2).from_address(_tensor_in(capsule) + 8)[:] = device_type, device
    return capsule


def without_shape(capsule):
    ctypes.c_void_p.from_address(_tensor_in(capsule) + 24).value = None
    return capsule


class Array:
    def __init__(self, host, device=0):
        self.host, self.device, self.shape, self.dtype = host, device, host.shape, host.dtype

    def __array_namespace__(self):
        return sys.modules[__name__]

    def __dlpack_device__(self):
        return CUDA, self.device

    def __dlpack__(self, **keywords):
        capsule = relabel(self.host.__dlpack__(**keywords), CUDA, self.device)
        strides = ctypes.POINTER(ctypes.c_uint64).from_address(_tensor_in(capsule) + 32)
        for d in range(self.host.ndim if strides else 0):  # as CuPy 14 spoils the negative ones
            strides[d] = strides[d] * self.dtype.itemsize % 2**64 // self.dtype.itemsize
        return capsule

    def __getitem__(self, index):
        return Array(self.host[index])

    def view(self, dtype):
        return Array(self.host.view(dtype))

    def __mul__(self, other):
        return asarray(self.host * other.host)


def asarray(values):
    values = np.asarray(values)
    memory = ctypes.c_void_p()
    assert library.cudaMalloc(ctypes.byref(memory), ctypes.c_size_t(max(values.nbytes, 1))) == 0
    buffer = (ctypes.c_char * max(values.nbytes, 1)).from_address(memory.value)
    weakref.finalize(buffer, library.cudaFree, memory)
    host = np.ndarray(values.shape, values.dtype, buffer)
    host[...] = values
    return Array(host)


def from_dlpack(array):
    class OnHost:
        def __dlpack__(self, **_):
            return relabel(array.__dlpack__(), CPU)

    return Array(np.from_dlpack(OnHost()))


def astype(array, dtype):
    return asarray(array.host.astype(dtype))


def reshape(array, shape, copy=None):
    return asarray(array.host.reshape(shape))


def take(array, indices, axis):
    return asarray(array.host.take(indices.host, axis))


def permute_dims(array, order):
    return Array(array.host.transpose(order))


def broadcast_to(array, shape):
    return Array(np.broadcast_to(array.host, shape))
