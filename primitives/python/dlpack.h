// What is used of DLPack's ABI, version 1, so that the package builds with nothing but Python.
#ifndef PRIMITIVES_PYTHON_DLPACK_H_
#define PRIMITIVES_PYTHON_DLPACK_H_

#include <stdint.h>

enum { DL_MAJOR = 1, DL_CUDA = 2, DL_READ_ONLY = 1, DL_IS_COPIED = 2 };

typedef struct {
  void *data;
  int32_t device_type, device;
  int32_t ndim;
  uint8_t kind, bits;
  uint16_t lanes;
  int64_t *shape;
  int64_t *strides;  // in items; NULL: row-major
  uint64_t byte_offset;
} dl_tensor;

#define DL_UNVERSIONED "dltensor"
typedef struct dl_unversioned {
  dl_tensor tensor;
  void *owner;
  void (*release)(struct dl_unversioned *self);
} dl_unversioned;

#define DL_VERSIONED "dltensor_versioned"
typedef struct {
  uint32_t major, minor;
  void *owner, *release;
  uint64_t flags;
  dl_tensor tensor;
} dl_versioned;

// An array type's __dlpack_c_exchange_api__. The functions return 0, or set an exception.
#define DL_EXCHANGE "dlpack_exchange_api"
typedef struct {
  uint32_t major, minor;
  void *older, *allocate, *export_owned, *import_owned;
  int (*describe)(void *array, dl_tensor *tensor);  // may be NULL
  int (*current_stream)(int32_t device_type, int32_t device, void **stream);
} dl_exchange;

#endif  // PRIMITIVES_PYTHON_DLPACK_H_
