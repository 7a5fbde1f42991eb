// Reads arrays through DLPack, and makes results for frameworks that lend no allocator.
#include "primitives/python/binding.h"

// Python.h, in the header above, must come before any other.
#include <dlpack/dlpack.h>

#if DLPACK_MAJOR_VERSION != 1 || DLPACK_MINOR_VERSION < 3
#error "the Python package needs DLPack 1.3 or a later 1.x; set DLPACK_ROOT to the prefix of one"
#endif

// DLPack gives these names to capsules of its three structs.
static const char unversioned_name[] = "dltensor";
static const char versioned_name[] = "dltensor_versioned";
static const char exchange_name[] = "dlpack_exchange_api";

// Wrapping at 64 bits mends the negative strides of CuPy 14, which divides them as unsigned bytes.
static int64_t wrapped(int64_t number, int item_bytes) {
  return (int64_t)((uint64_t)number * item_bytes) / item_bytes;
}

static void append(char **end, int64_t number) {
  memcpy(*end, &number, sizeof(number));
  *end += sizeof(number);
}

// Bytes are quicker than tuples to make, to hash and to compare, which is all that a repeated call
// does with its layout.
static PyObject *layout_of(const DLTensor *tensor, bool is_writable) {
  const Py_ssize_t numbers = 4 + (Py_ssize_t)tensor->ndim * (tensor->strides ? 2 : 1);
  PyObject *layout = PyBytes_FromStringAndSize(NULL, numbers * (Py_ssize_t)sizeof(int64_t));
  if (!layout) return NULL;
  char *end = PyBytes_AsString(layout);
  append(&end, tensor->dtype.lanes == 1 ? tensor->dtype.code << 8 | tensor->dtype.bits : -1);
  append(&end, tensor->device.device_type);
  append(&end, is_writable);
  append(&end, tensor->ndim);
  for (int d = 0; d < tensor->ndim; ++d) append(&end, tensor->shape[d]);
  for (int d = 0; tensor->strides && d < tensor->ndim; ++d)
    append(&end, wrapped(tensor->strides[d], tensor->dtype.bits / 8 ?: 1));
  return layout;
}

static PyObject *reading_of(const DLTensor *tensor, bool is_writable, void *stream,
                            PyObject *owner) {
  if (tensor->ndim < 0 || (tensor->ndim > 0 && !tensor->shape))
    return PyErr_Format(PyExc_BufferError, "the array's DLPack tensor has no shape");
  return Py_BuildValue("KKiNO", (unsigned long long)tensor->data + tensor->byte_offset,
                       (unsigned long long)stream, tensor->device.device_id,
                       layout_of(tensor, is_writable), owner);
}

static PyObject *read_capsule(PyObject *Py_UNUSED(module), PyObject *capsule) {
  if (PyCapsule_IsValid(capsule, unversioned_name))
    return reading_of(PyCapsule_GetPointer(capsule, unversioned_name), false, NULL, capsule);
  const DLManagedTensorVersioned *managed = PyCapsule_GetPointer(capsule, versioned_name);
  if (!managed) return NULL;
  if (managed->version.major != DLPACK_MAJOR_VERSION)
    return PyErr_Format(PyExc_BufferError, "DLPack %u is too new", managed->version.major);
  // What is written to a copy would never reach the array.
  const bool is_writable =
      !(managed->flags & (DLPACK_FLAG_BITMASK_READ_ONLY | DLPACK_FLAG_BITMASK_IS_COPIED));
  return reading_of(&managed->dl_tensor, is_writable, NULL, capsule);
}

static PyObject *can_exchange(PyObject *Py_UNUSED(module), PyObject *capsule) {
  if (!PyCapsule_IsValid(capsule, exchange_name)) return Py_NewRef(Py_False);
  const DLPackExchangeAPI *exchange = PyCapsule_GetPointer(capsule, exchange_name);
  return PyBool_FromLong(exchange->header.version.major == DLPACK_MAJOR_VERSION &&
                         exchange->dltensor_from_py_object_no_sync);
}

static PyObject *read_array(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                            Py_ssize_t count) {
  if (count != 2) return PyErr_Format(PyExc_TypeError, "read_array() takes two arguments");
  const DLPackExchangeAPI *exchange = PyCapsule_GetPointer(arguments[0], exchange_name);
  PyObject *array = arguments[1];
  DLTensor tensor;
  void *stream = NULL;
  if (!exchange || exchange->dltensor_from_py_object_no_sync(array, &tensor) != 0) return NULL;
  if (tensor.device.device_type == kDLCUDA &&
      exchange->current_work_stream(kDLCUDA, tensor.device.device_id, &stream) != 0)
    return NULL;
  return reading_of(&tensor, true, stream, array);
}

typedef struct {
  DLManagedTensor managed;
  gp_numbers shape;
} own_array;

// Any thread may call, with or without the GIL. cudaFree() waits for whatever still reads the
// array.
static void release(DLManagedTensor *managed) {
  const gp_visit visit = gp_enter_device(managed->dl_tensor.device.device_id);
  if (visit.status == GPU_OK) (void)cudaFree(managed->dl_tensor.data);
  gp_leave_device(visit);
  free(managed);
}

// Whoever takes the array over renames the capsule.
static void release_if_not_taken(PyObject *capsule) {
  if (PyCapsule_IsValid(capsule, unversioned_name))
    release(PyCapsule_GetPointer(capsule, unversioned_name));
}

static gpu_status allocate_items(DLTensor *tensor) {
  size_t bytes = tensor->dtype.bits / 8;
  for (int d = 0; d < tensor->ndim; ++d) bytes *= tensor->shape[d];
  const cudaError_t error = cudaMalloc(&tensor->data, bytes ?: 1);
  if (error != cudaErrorMemoryAllocation) return gp_cuda(error, "allocating a result");
  return GP_FAIL(GPU_ERROR_OUT_OF_MEMORY,
                 "no room for a result of %zu bytes beside the framework's own memory", bytes);
}

static PyObject *new_array(PyObject *Py_UNUSED(module), PyObject *arguments) {
  int device = 0;
  int type = 0;
  own_array *array = calloc(1, sizeof(*array));
  if (!array) return PyErr_NoMemory();
  if (!PyArg_ParseTuple(arguments, "iO&i", &device, gp_to_numbers, &array->shape, &type)) {
    free(array);
    return NULL;
  }
  array->managed =
      (DLManagedTensor){.dl_tensor = {.device = {.device_type = kDLCUDA, .device_id = device},
                                      .ndim = (int32_t)array->shape.count,
                                      .dtype = {.code = type >> 8, .bits = type & 0xff, .lanes = 1},
                                      .shape = array->shape.room},
                        .deleter = release};
  PyObject *capsule = NULL;
  if (GP_ON_DEVICE(device, allocate_items(&array->managed.dl_tensor)))
    capsule = PyCapsule_New(array, unversioned_name, release_if_not_taken);
  if (!capsule) release(&array->managed);
  return capsule;
}

static PyObject *clear(PyObject *Py_UNUSED(module), PyObject *arguments) {
  int device = 0;
  gpu_stream stream = NULL;
  void *memory = NULL;
  Py_ssize_t bytes = 0;
  if (!PyArg_ParseTuple(arguments, "iO&O&n", &device, gp_to_pointer, &stream, gp_to_pointer,
                        &memory, &bytes) ||
      !GP_ON_DEVICE(device, gp_cuda(cudaMemsetAsync(memory, 0, bytes, stream), "clearing")))
    return NULL;
  return Py_NewRef(Py_None);
}

static PyObject *wait_for_default_stream(PyObject *Py_UNUSED(module), PyObject *arguments) {
  int device = 0;
  if (!PyArg_ParseTuple(arguments, "i", &device) ||
      !GP_ON_DEVICE(device, gp_cuda(cudaStreamSynchronize(NULL), "waiting for a result")))
    return NULL;
  return Py_NewRef(Py_None);
}

PyMethodDef gp_array_functions[] = {
    {"read_capsule", read_capsule, METH_O, NULL},
    {"can_exchange", can_exchange, METH_O, NULL},
    {"read_array", (PyCFunction)(void (*)(void))read_array, METH_FASTCALL, NULL},
    {"new_array", new_array, METH_VARARGS, NULL},
    {"clear", clear, METH_VARARGS, NULL},
    {"wait_for_default_stream", wait_for_default_stream, METH_VARARGS, NULL},
    {0},
};
