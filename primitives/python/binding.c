// The module, and what its functions share.
#include "primitives/python/binding.h"

int gp_to_pointer(PyObject *number, void *pointer) {
  void *value = number == Py_None ? NULL : PyLong_AsVoidPtr(number);
  *(void **)pointer = value;
  return value || !PyErr_Occurred();
}

int gp_to_numbers(PyObject *tuple, void *numbers) {
  gp_numbers *list = numbers;
  const Py_ssize_t count = tuple == Py_None ? 0 : PyTuple_Size(tuple);
  if (count > GP_MOST_NUMBERS) PyErr_SetString(PyExc_ValueError, "too many dimensions");
  if (PyErr_Occurred()) return false;
  list->values = tuple == Py_None ? NULL : list->room;
  list->count = count;
  for (Py_ssize_t i = 0; i < count; ++i)
    list->room[i] = PyLong_AsLongLong(PyTuple_GetItem(tuple, i));
  return !PyErr_Occurred();
}

// By the context, since to set the earlier device again would start it if it was never used.
gp_visit gp_enter_device(int device) {
  gp_visit visit = {.status = gp_load_driver()};
  if (visit.status != GPU_OK) return visit;
  int current = -1;
  if (gp_driver.get_context(&visit.before) == CUDA_SUCCESS && visit.before)
    (void)cudaGetDevice(&current);
  visit.has_switched = current != device;
  if (visit.has_switched) visit.status = gp_cuda(cudaSetDevice(device), "choosing the device");
  return visit;
}

void gp_leave_device(gp_visit visit) {
  if (visit.has_switched) (void)gp_driver.set_context(visit.before);
}

bool gp_succeeded(gpu_status status) {
  if (status == GPU_OK) return true;
  PyObject *kind = PyExc_RuntimeError;
  if (status == GPU_ERROR_INVALID_ARGUMENT) kind = PyExc_ValueError;
  if (status == GPU_ERROR_OUT_OF_MEMORY) kind = PyExc_MemoryError;
  PyErr_Format(kind, "%s", gpu_last_error());  // which mends a character that was cut in two
  return false;
}

static PyObject *list_schemes(void) {
  gpu_scheme schemes[32] = {GPU_SCHEME_AUTO};
  const size_t count = 1 + gpu_built_schemes(schemes + 1, 31);
  PyObject *pairs = PyTuple_New((Py_ssize_t)count);
  for (size_t i = 0; pairs && i < count; ++i) {
    PyObject *pair = Py_BuildValue("si", gpu_scheme_name(schemes[i]), schemes[i]);
    if (!pair || PyTuple_SetItem(pairs, (Py_ssize_t)i, pair) != 0) Py_CLEAR(pairs);
  }
  return pairs;
}

static int fill_module(PyObject *module) {
  PyObject *schemes = list_schemes();
  const bool has_failed = PyModule_AddObjectRef(module, "SCHEMES", schemes) ||
                          PyModule_AddIntConstant(module, "VERSION", gpu_version()) ||
                          PyModule_AddFunctions(module, gp_array_functions) ||
                          PyModule_AddFunctions(module, gp_call_functions);
  Py_XDECREF(schemes);
  return has_failed ? -1 : 0;
}

PyMODINIT_FUNC PyInit__binding(void) {
  static PyModuleDef_Slot slots[] = {{Py_mod_exec, (void *)fill_module}, {0}};
  static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "gpuprims._binding",
                               .m_slots = slots};
  return PyModuleDef_Init(&module);
}
