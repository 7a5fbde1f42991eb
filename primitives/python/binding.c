// The module, and what its functions share.
#include "primitives/python/binding.h"

#include "primitives/operators/built_in/types.h"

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

// The earlier device is remembered by its context, since setting that device again would start it
// if it was never used.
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
  PyErr_Format(kind, "%s", gpu_last_error());  // Formatting mends a character that was cut in two.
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

static bool add_constant(PyObject *constants, const char *name, long value) {
  PyObject *number = PyLong_FromLong(value);
  const bool has_succeeded = number && PyDict_SetItemString(constants, name, number) == 0;
  Py_XDECREF(number);
  return has_succeeded;
}

// The package looks gpuprims.h's constants up by name, so that it repeats none of their numbers.
static PyObject *list_constants(void) {
#define NAMED(constant) \
  {                     \
    #constant, constant \
  }
  static const struct {
    const char *name;
    long value;
  } others[] = {NAMED(GPU_REDUCE),
                NAMED(GPU_ARG_REDUCE),
                NAMED(GPU_SCAN_INCLUSIVE),
                NAMED(GPU_SCAN_EXCLUSIVE),
                NAMED(GPU_SKIP_NAN),
                NAMED(GPU_REVERSE),
                NAMED(GPU_EXACT),
                NAMED(GPU_WIDE),
                NAMED(GPU_SAMPLE),
                NAMED(GPU_INIT_EACH),
                NAMED(GPU_NE),
                NAMED(GPU_EQ),
                NAMED(GPU_LT),
                NAMED(GPU_LE),
                NAMED(GPU_GT),
                NAMED(GPU_GE),
                NAMED(GPU_CUSTOM)};
  PyObject *constants = PyDict_New();
  bool is_sound = constants;
  for (size_t i = 0; is_sound && i < gp_type_count; ++i)
    is_sound = add_constant(constants, gp_types[i].name, (long)i);
  for (size_t i = 0; is_sound && i < gp_operator_count; ++i)
    is_sound = add_constant(constants, gp_operators[i].name, (long)i);
  for (size_t i = 0; is_sound && i < sizeof(others) / sizeof(others[0]); ++i)
    is_sound = add_constant(constants, others[i].name, others[i].value);
  if (!is_sound) Py_CLEAR(constants);
  return constants;
}

static PyObject *gives_pairs(PyObject *Py_UNUSED(module), PyObject *arguments) {
  gpu_op op = 0;
  if (!PyArg_ParseTuple(arguments, "i", &op)) return NULL;
  return PyBool_FromLong(gp_operator_has(op, GP_GIVES_PAIRS));
}

static PyObject *widens(PyObject *Py_UNUSED(module), PyObject *arguments) {
  unsigned from = 0;
  unsigned to = 0;
  if (!PyArg_ParseTuple(arguments, "II", &from, &to)) return NULL;
  return PyBool_FromLong(from < gp_type_count && to < gp_type_count && gp_widens(from, to));
}

// Every repeated call asks this, and Python would take 0.3 microseconds to answer.
static PyObject *are_identical(PyObject *Py_UNUSED(module), PyObject *const *tuples,
                               Py_ssize_t count) {
  if (count != 2 || !PyTuple_Check(tuples[0]) || !PyTuple_Check(tuples[1]))
    return PyErr_Format(PyExc_TypeError, "are_identical() takes two tuples");
  const Py_ssize_t size = PyTuple_Size(tuples[0]);
  bool are_same = size == PyTuple_Size(tuples[1]);
  for (Py_ssize_t i = 0; are_same && i < size; ++i)
    are_same = PyTuple_GetItem(tuples[0], i) == PyTuple_GetItem(tuples[1], i);
  return PyBool_FromLong(are_same);
}

static int fill_module(PyObject *module) {
  static PyMethodDef questions[] = {
      {"gives_pairs", gives_pairs, METH_VARARGS, NULL},
      {"widens", widens, METH_VARARGS, NULL},
      {"are_identical", (PyCFunction)(void (*)(void))are_identical, METH_FASTCALL, NULL},
      {0}};
  PyObject *schemes = list_schemes();
  PyObject *constants = schemes ? list_constants() : NULL;
  const bool has_failed = PyModule_AddObjectRef(module, "SCHEMES", schemes) ||
                          PyModule_AddObjectRef(module, "CONSTANTS", constants) ||
                          PyModule_AddFunctions(module, questions) ||
                          PyModule_AddIntConstant(module, "VERSION", gpu_version()) ||
                          PyModule_AddFunctions(module, gp_array_functions) ||
                          PyModule_AddFunctions(module, gp_call_functions);
  Py_XDECREF(schemes);
  Py_XDECREF(constants);
  return has_failed ? -1 : 0;
}

PyMODINIT_FUNC PyInit__binding(void) {
  static PyModuleDef_Slot slots[] = {{Py_mod_exec, (void *)fill_module}, {0}};
  static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "gpuprims._binding",
                               .m_slots = slots};
  return PyModuleDef_Init(&module);
}
