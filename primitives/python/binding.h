// Shared by the files of gpuprims._binding, whose functions _binding.pyi describes.
#ifndef PRIMITIVES_PYTHON_BINDING_H_
#define PRIMITIVES_PYTHON_BINDING_H_

#define Py_LIMITED_API 0x030a0000  // one build serves Python 3.10 and later
#include <Python.h>
#include <stdbool.h>

#include "primitives/host/cuda/driver.h"

// In the headers of 3.12 these macros take no reference, which an older Python would then lose.
#undef Py_RETURN_NONE
#undef Py_RETURN_TRUE
#undef Py_RETURN_FALSE

extern PyMethodDef gp_array_functions[], gp_call_functions[];

// Converters for "O&". None is NULL.
int gp_to_pointer(PyObject *number, void *pointer);

enum { GP_MOST_NUMBERS = 64 };

typedef struct {
  const int64_t *values;  // NULL, or `room`
  uint32_t count;
  int64_t room[GP_MOST_NUMBERS];
} gp_numbers;

int gp_to_numbers(PyObject *tuple, void *numbers);

// A time during which a device is current. The visit has begun if the status is GPU_OK.
typedef struct {
  gpu_status status;
  bool has_switched;
  CUcontext before;
} gp_visit;

gp_visit gp_enter_device(int device);
void gp_leave_device(gp_visit visit);

// Returns whether the status is GPU_OK, and otherwise raises its exception.
bool gp_succeeded(gpu_status status);

// Evaluates `call` on the device while other Python threads run, and then returns gp_succeeded() of
// the status.
#define GP_ON_DEVICE(device, call)                   \
  ({                                                 \
    PyThreadState *thread = PyEval_SaveThread();     \
    const gp_visit visit = gp_enter_device(device);  \
    const gpu_status ended = visit.status ?: (call); \
    gp_leave_device(visit);                          \
    PyEval_RestoreThread(thread);                    \
    gp_succeeded(ended);                             \
  })

#endif  // PRIMITIVES_PYTHON_BINDING_H_
