// The C API, with a function for each layout.
#include "primitives/python/binding.h"

// A job is read from two tuples: one that says what to do, and one that says where.
typedef struct {
  gpu_primitive primitive;
  gpu_op op;
  gpu_type in_type, out_type;
  gpu_options options;
  int device;
  gpu_stream stream;
  void *in, *out;
} job;

// Converts bytes or None. A format with "#" would do, but then what Python 3.13's headers built
// would not run on 3.12 or earlier.
static int to_bytes(PyObject *bytes, void *pointer) {
  *(void **)pointer = bytes == Py_None ? NULL : PyBytes_AsString(bytes);
  return bytes == Py_None || *(void **)pointer;
}

static int to_init(PyObject *given, void *pointer) {
  return PyLong_Check(given) ? gp_to_pointer(given, pointer) : to_bytes(given, pointer);
}

static int to_params(PyObject *bytes, void *into) {
  gpu_options *options = into;
  if (!to_bytes(bytes, (void *)&options->params)) return false;
  if (options->params) options->params_bytes = Py_MIN(PyBytes_Size(bytes), UINT32_MAX);
  return true;
}

static int to_what(PyObject *tuple, void *into) {
  job *j = into;
  j->options = (gpu_options)GPU_OPTIONS_INIT;
  return PyArg_ParseTuple(tuple, "iiiiIiO&O&", &j->primitive, &j->op, &j->in_type, &j->out_type,
                          &j->options.flags, &j->options.scheme, to_init, &j->options.init,
                          to_params, &j->options);
}

static int to_where(PyObject *tuple, void *into) {
  job *j = into;
  return PyArg_ParseTuple(tuple, "iO&O&O&", &j->device, gp_to_pointer, &j->stream, gp_to_pointer,
                          &j->in, gp_to_pointer, &j->out);
}

#define READ_JOB(arguments, j, format, ...) \
  PyArg_ParseTuple(arguments, "O&O&" format, to_what, j, to_where, j, __VA_ARGS__)

// The one of a layout's functions that the job wants, among those that take the same arguments.
#define OF_SCAN(j, scan) \
  ((j)->primitive == GPU_SCAN_INCLUSIVE ? scan##_inclusive : scan##_exclusive)
#define OF_PRIMITIVE(j, reduce, scan) ((j)->primitive == GPU_REDUCE ? (reduce) : OF_SCAN(j, scan))

// A call on a whole array or along axes, whose arguments are read once, so that the call is quick
// to launch again.
typedef struct {
  job job;              // without its `where`
  PyObject *arguments;  // which own the bytes that the job points at
  Py_ssize_t n;
  gpu_view view;  // of size 0 if the call is flat
  gp_numbers shape, strides, out_strides, second_strides;
} prepared_call;

static const char prepared_name[] = "gpuprims.prepared_call";

static void free_prepared(PyObject *capsule) {
  prepared_call *p = PyCapsule_GetPointer(capsule, prepared_name);
  Py_DECREF(p->arguments);
  free(p);
}

static PyObject *own_prepared(prepared_call *made, PyObject *arguments, bool is_read) {
  PyObject *capsule = is_read ? PyCapsule_New(made, prepared_name, free_prepared) : NULL;
  if (capsule) {
    made->arguments = Py_NewRef(arguments);
  } else {
    free(made);
  }
  return capsule;
}

static PyObject *prepare_flat(PyObject *Py_UNUSED(module), PyObject *arguments) {
  prepared_call *p = calloc(1, sizeof(*p));
  if (!p) return PyErr_NoMemory();
  return own_prepared(p, arguments, PyArg_ParseTuple(arguments, "O&n", to_what, &p->job, &p->n));
}

static PyObject *prepare_along_axes(PyObject *Py_UNUSED(module), PyObject *arguments) {
  prepared_call *p = calloc(1, sizeof(*p));
  if (!p) return PyErr_NoMemory();
  unsigned axes = 0;
  const bool is_read =
      PyArg_ParseTuple(arguments, "O&IO&O&O&O&O&", to_what, &p->job, &axes, gp_to_numbers,
                       &p->shape, gp_to_numbers, &p->strides, gp_to_numbers, &p->out_strides,
                       gp_to_pointer, &p->job.options.second, gp_to_numbers, &p->second_strides);
  p->view = (gpu_view){sizeof(gpu_view),        p->shape.count,    axes,
                       p->shape.values,         p->strides.values, p->out_strides.values,
                       p->second_strides.values};
  return own_prepared(p, arguments, is_read);
}

static gpu_status call_flat(const job *j, size_t n) {
  if (j->primitive == GPU_ARG_REDUCE)
    return gpu_arg_reduce(j->in, j->in_type, NULL, j->out, n, j->op, &j->options, j->stream);
  return OF_PRIMITIVE(j, gpu_reduce, gpu_scan)(j->in, j->in_type, j->out, j->out_type, n, j->op,
                                               &j->options, j->stream);
}

static gpu_status call_along_axes(const job *j, const gpu_view *view) {
  if (j->primitive == GPU_ARG_REDUCE)
    return gpu_axis_arg_reduce(j->in, j->in_type, NULL, j->out, view, j->op, &j->options,
                               j->stream);
  return OF_PRIMITIVE(j, gpu_axis_reduce, gpu_axis_scan)(j->in, j->in_type, j->out, j->out_type,
                                                         view, j->op, &j->options, j->stream);
}

static PyObject *launch(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) {
  if (count != 5)
    return PyErr_Format(PyExc_TypeError, "launch() takes a prepared call and its `where`");
  const prepared_call *p = PyCapsule_GetPointer(arguments[0], prepared_name);
  if (!p) return NULL;
  job j = p->job;
  j.device = (int)PyLong_AsLong(arguments[1]);
  j.stream = PyLong_AsVoidPtr(arguments[2]);
  j.in = PyLong_AsVoidPtr(arguments[3]);
  j.out = PyLong_AsVoidPtr(arguments[4]);
  if (PyErr_Occurred() ||
      !GP_ON_DEVICE(j.device, p->view.size ? call_along_axes(&j, &p->view) : call_flat(&j, p->n)))
    return NULL;
  return Py_NewRef(Py_None);
}

static int to_segments(PyObject *tuple, void *into) {
  gpu_segments *segments = into;
  return PyArg_ParseTuple(tuple, "nO&i", &segments->count, gp_to_pointer, &segments->offsets,
                          &segments->offsets_type);
}

static int to_rows(PyObject *tuple, void *into) {
  gpu_rows *rows = into;
  *rows = (gpu_rows){.size = tuple == Py_None ? 0 : sizeof(*rows)};
  return tuple == Py_None || PyArg_ParseTuple(tuple, "nnnO&inn", &rows->width, &rows->pitch,
                                              &rows->out_pitch, gp_to_pointer, &rows->order,
                                              &rows->order_type, &rows->count, &rows->second_width);
}

static gpu_status call_by_segments(const job *j, size_t n, const gpu_segments *segments) {
  if (j->primitive == GPU_ARG_REDUCE) {
    return gpu_segmented_arg_reduce(j->in, j->in_type, NULL, j->out, n, segments, j->op,
                                    &j->options, j->stream);
  }
  return OF_PRIMITIVE(j, gpu_segmented_reduce, gpu_segmented_scan)(
      j->in, j->in_type, j->out, j->out_type, n, segments, j->op, &j->options, j->stream);
}

static PyObject *by_segments(PyObject *Py_UNUSED(module), PyObject *arguments) {
  job j;
  Py_ssize_t n = 0;
  gpu_segments segments;
  gpu_rows rows;
  if (!READ_JOB(arguments, &j, "nO&O&O&", &n, to_segments, &segments, gp_to_pointer,
                &j.options.second, to_rows, &rows))
    return NULL;
  if (rows.size) j.options.rows = &rows;
  if (!GP_ON_DEVICE(j.device, call_by_segments(&j, n, &segments))) return NULL;
  return Py_NewRef(Py_None);
}

static PyObject *first_bad_offset(PyObject *Py_UNUSED(module), PyObject *arguments) {
  job j;
  Py_ssize_t n = 0;
  gpu_segments segments;
  int64_t first_bad = 0;
  if (!PyArg_ParseTuple(arguments, "O&nO&", to_where, &j, &n, to_segments, &segments) ||
      !GP_ON_DEVICE(j.device, gpu_check_segments(&segments, n, &first_bad, j.stream)))
    return NULL;
  return PyLong_FromLongLong(first_bad);
}

static gpu_status call_by_key(const job *j, size_t n, const void *keys, gpu_type key_type,
                              void *out_keys) {
  int64_t count = 0;
  if (j->primitive == GPU_REDUCE) {
    return gpu_reduce_by_key(keys, key_type, j->in, j->in_type, out_keys, j->out, j->out_type,
                             &count, n, j->op, &j->options, j->stream);
  }
  return OF_SCAN(j, gpu_scan_by_key)(keys, key_type, j->in, j->in_type, j->out, j->out_type, n,
                                     j->op, &j->options, j->stream);
}

static PyObject *by_key(PyObject *Py_UNUSED(module), PyObject *arguments) {
  job j;
  Py_ssize_t n = 0;
  void *keys = NULL;
  gpu_type key_type = 0;
  void *out_keys = NULL;
  if (!READ_JOB(arguments, &j, "nO&iO&", &n, gp_to_pointer, &keys, &key_type, gp_to_pointer,
                &out_keys) ||
      !GP_ON_DEVICE(j.device, call_by_key(&j, n, keys, key_type, out_keys)))
    return NULL;
  return Py_NewRef(Py_None);
}

static PyObject *find_runs(PyObject *Py_UNUSED(module), PyObject *arguments) {
  job j = {.options = GPU_OPTIONS_INIT};
  Py_ssize_t n = 0;
  int64_t *lengths = NULL;
  int64_t count = 0;
  if (!PyArg_ParseTuple(arguments, "O&iniO&", to_where, &j, &j.options.scheme, &n, &j.in_type,
                        gp_to_pointer, &lengths) ||
      !GP_ON_DEVICE(j.device,
                    gpu_runs(j.in, j.in_type, j.out, lengths, &count, n, &j.options, j.stream)))
    return NULL;
  return PyLong_FromLongLong(count);
}

static PyObject *select_items(PyObject *Py_UNUSED(module), PyObject *arguments) {
  job j = {.options = GPU_OPTIONS_INIT};
  Py_ssize_t n = 0;
  gpu_condition condition = {.size = sizeof(condition)};
  Py_ssize_t item_bytes = 0;
  int64_t *indices = NULL;
  int64_t count = 0;
  if (!PyArg_ParseTuple(arguments, "O&in(O&iiO&)nO&", to_where, &j, &j.options.scheme, &n,
                        gp_to_pointer, &condition.tested, &condition.type, &condition.compare,
                        to_bytes, &condition.value, &item_bytes, gp_to_pointer, &indices) ||
      !GP_ON_DEVICE(j.device, gpu_select(j.in, item_bytes, j.out, NULL, indices, &count, n,
                                         &condition, &j.options, j.stream)))
    return NULL;
  return PyLong_FromLongLong(count);
}

static PyObject *compile_operator(PyObject *Py_UNUSED(module), PyObject *arguments) {
  const char *source = NULL;
  gpu_op op = 0;
  if (!PyArg_ParseTuple(arguments, "s", &source)) return NULL;
  PyThreadState *thread = PyEval_SaveThread();
  const gpu_status status = gpu_op_compile(source, &op);
  PyEval_RestoreThread(thread);
  return gp_succeeded(status) ? PyLong_FromLong(op) : NULL;
}

static PyObject *destroy_operator(PyObject *Py_UNUSED(module), PyObject *arguments) {
  gpu_op op = 0;
  if (!PyArg_ParseTuple(arguments, "i", &op)) return NULL;
  gpu_op_destroy(op);
  return Py_NewRef(Py_None);
}

static PyObject *release_scratch(PyObject *Py_UNUSED(module), PyObject *arguments) {
  int device = 0;
  if (!PyArg_ParseTuple(arguments, "i", &device) || !GP_ON_DEVICE(device, gpu_release_scratch()))
    return NULL;
  return Py_NewRef(Py_None);
}

static PyObject *current_device(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
  int device = 0;
  if (!gp_succeeded(gp_cuda(cudaGetDevice(&device), "finding the device"))) return NULL;
  return PyLong_FromLong(device);
}

PyMethodDef gp_call_functions[] = {
    {"prepare_flat", prepare_flat, METH_VARARGS, NULL},
    {"prepare_along_axes", prepare_along_axes, METH_VARARGS, NULL},
    {"launch", (PyCFunction)(void (*)(void))launch, METH_FASTCALL, NULL},
    {"by_segments", by_segments, METH_VARARGS, NULL},
    {"first_bad_offset", first_bad_offset, METH_VARARGS, NULL},
    {"by_key", by_key, METH_VARARGS, NULL},
    {"find_runs", find_runs, METH_VARARGS, NULL},
    {"select_items", select_items, METH_VARARGS, NULL},
    {"compile_operator", compile_operator, METH_VARARGS, NULL},
    {"destroy_operator", destroy_operator, METH_VARARGS, NULL},
    {"release_scratch", release_scratch, METH_VARARGS, NULL},
    {"current_device", current_device, METH_NOARGS, NULL},
    {0},
};
