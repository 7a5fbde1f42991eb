/* gpuprims: GPU reductions and prefix scans for C.
 *
 *   float sum;
 *   if (gpu_reduce_f32(device_values, &sum, n, GPU_SUM, 0) != GPU_OK) puts(gpu_last_error());
 *
 * These hold for every call; docs/api.md has the detail.
 * - A call runs on the current device, in `stream`; 0 is the legacy default stream.
 * - Arrays are device, managed or pinned memory, aligned to their element, of any length.
 * - A call is asynchronous and can be captured, unless its result is in plain host memory.
 *   Two instances of one capture share scratch, and can HANG or go wrong if they run at once.
 * - The first call of each kind loads its kernels, unless gpu_describe() has, and CUDA may then
 *   wait for the whole device. So may the first capture, gpu_op_compile() and
 *   gpu_release_scratch(). Otherwise only GPU_SCHEME_COOPERATIVE waits for other streams' work.
 * - The same values, shape and library version give the same bits on every GPU of one architecture.
 *   A reduction of an array or of rows, other than a logsumexp, gives them on any GPU. In a call
 *   along axes that keeps the outermost dimension, no result's bits depend on that dimension's
 *   extent, or on the place in it. gpu_rows says the like of segments.
 * - Any thread may call at any time, on any stream. The library provides its own scratch.
 * - Bad input returns a status before anything is launched or written. */
#ifndef GPUPRIMS_H_
#define GPUPRIMS_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* major * 10000 + minor * 100 + patch */
#define GPU_VERSION 300

/* A cudaStream_t or CUstream passes without a cast. */
typedef struct CUstream_st *gpu_stream;
typedef struct gpu_workspace gpu_workspace;

/* Each enum ends in a value that only makes it 32 bits wide. */

typedef enum {
  GPU_OK = 0,
  GPU_ERROR_INVALID_ARGUMENT = 1, /* the call is wrong */
  GPU_ERROR_UNSUPPORTED = 2,      /* the call is sound, but this build or device cannot serve it */
  GPU_ERROR_NO_DEVICE = 3,        /* no GPU, or no driver new enough */
  GPU_ERROR_OUT_OF_MEMORY = 4,
  GPU_ERROR_CUDA = 5, /* CUDA failed; gpu_last_error() has its message */
  GPU_ERROR_NCCL = 6, /* likewise NCCL, from the calls of gpuprims_nccl.h */
  GPU_STATUS_32_BITS = 0x7fffffff
} gpu_status;

typedef enum {
  GPU_I8 = 0,
  GPU_U8 = 1,
  GPU_I16 = 2,
  GPU_U16 = 3,
  GPU_I32 = 4,
  GPU_U32 = 5,
  GPU_I64 = 6,
  GPU_U64 = 7,
  GPU_F16 = 8,
  GPU_BF16 = 9,
  GPU_F32 = 10,
  GPU_F64 = 11,
  GPU_CUSTOM = 12, /* both types of an operator from gpu_op_compile() */
  GPU_TYPE_32_BITS = 0x7fffffff
} gpu_type;

/* docs/statistics.md says what the operators from GPU_ANY on take, and their errors. */
typedef enum {
  /* Integers wrap. A running sum of floats falls only at a negative item, and repeats itself at a
   * zero. A float product overflows or underflows only if its result does. Min and max propagate
   * NaN and order -0 below +0. AND, OR and XOR take integers. */
  GPU_SUM = 0,
  GPU_PROD = 1,
  GPU_MIN = 2,
  GPU_MAX = 3,
  GPU_AND = 4,
  GPU_OR = 5,
  GPU_XOR = 6,
  /* Of any type. NaN is not zero. */
  GPU_ANY = 7,           /* into GPU_U8: 1 if some item is not zero */
  GPU_ALL = 8,           /* likewise, if none is zero */
  GPU_COUNT_NONZERO = 9, /* into an integer of 32 or 64 bits; it scans too */
  GPU_MIN_MAX = 10,      /* a pair: two adjacent values, which count as one output item */
  /* Of floats. */
  GPU_SUM_ABS = 11, /* the 1-norm */
  GPU_MAX_ABS = 12, /* the infinity-norm */
  GPU_SUM_SQUARES = 13,
  GPU_NORM = 14, /* the 2-norm, which overflows or underflows only if the true one does */
  GPU_DOT = 15,  /* the sum of in[i] * options.second[i] */
  /* Of any type, and for integers into GPU_F32 or GPU_F64. No items give NaN. */
  GPU_MEAN = 16,
  GPU_VARIANCE = 17, /* see GPU_SAMPLE */
  GPU_STD = 18,
  GPU_MEAN_VARIANCE = 19, /* a pair */
  /* Of floats. */
  GPU_LOGSUMEXP = 20,  /* log(the sum of exp(in[i])), with no overflow on the way; it scans too */
  GPU_RECURRENCE = 21, /* scans only: out[i] = options.second[i] * out[i - 1] + in[i] */
  GPU_OP_32_BITS = 0x7fffffff
} gpu_op;

/* How the blocks of a call finish together. A scheme changes the time, never the result. */
typedef enum {
  GPU_SCHEME_DEFAULT = 0,       /* the build's choice */
  GPU_SCHEME_LAST_BLOCK = 1,    /* the last block to increment a counter finishes */
  GPU_SCHEME_SECOND_LAUNCH = 2, /* a second kernel finishes */
  GPU_SCHEME_COOPERATIVE = 3,   /* one block finishes after a grid-wide barrier */
  GPU_SCHEME_AUTO = 4, /* the fastest built scheme for the call; the default if there are several */
  GPU_SCHEME_MAILBOX = 5, /* one block polls for the partials, and scans clear nothing */
  GPU_SCHEME_32_BITS = 0x7fffffff
} gpu_scheme;

/* gpu_options.flags. A flag that cannot apply to a call is refused. */
enum {
  GPU_SKIP_NAN = 1, /* NaN items count as absent; allowed, and idle, on integers */
  GPU_REVERSE = 2,  /* a scan runs from the last item to the first */
  GPU_EXACT = 4,    /* a flat float GPU_SUM gives the true sum, rounded once to nearest-even */
  GPU_WIDE = 8,     /* a float sum or recurrence works in f64, as products and dots always do */
  GPU_SAMPLE = 16,  /* a variance or deviation divides by one less than the count */
  /* Along axes and by segments, `init` is an array on the device with a value for each line, or for
   * each segment and column. A reduction's is laid out as `out`, and may be `out` itself, which
   * then accumulates. A scan's is dense and row-major. */
  GPU_INIT_EACH = 32
};

/* Makes a segmented call work on the rows of a matrix, on each column by itself. `n` and the
 * offsets then count positions, each of which holds a row, and a reduction gives a row for each
 * segment. A segment's bits depend on its own items, its length and the width, and on nothing
 * around it. */
typedef struct {
  size_t size;      /* sizeof(gpu_rows) */
  size_t width;     /* items in a row */
  size_t pitch;     /* items from one row of `in` to the next; 0: width */
  size_t out_pitch; /* likewise for the outputs */
  /* For reductions, n row numbers on the device: position i holds row order[i]. NULL: row i. */
  const void *order;
  gpu_type order_type; /* GPU_I32 or GPU_I64 */
  size_t count; /* with `order`, the rows that `in` has; a number outside [0, count) is absent */
  /* options.second is never gathered, and has a dense row for each position: of 1 item, which
   * serves every column, or with 0 of `width` items. */
  size_t second_width;
} gpu_rows;

/* A NULL pointer, or zero in any field but `size`, means the default. */
typedef struct {
  size_t size; /* sizeof(gpu_options), which lets the struct grow */
  gpu_scheme scheme;
  uint32_t flags;
  /* The first operand: one value of the output type. Plain host memory is copied before the call
   * returns. Other memory is read in stream order, and may be a flat reduction's own `out`. */
  const void *init;
  gpu_workspace *workspace; /* NULL: the library provides the scratch */
  const void *second;       /* the other input of GPU_DOT and GPU_RECURRENCE, of in's type */
  /* For flat calls, selections and keys: how many of the n items count. The length is on the
   * device, is read in stream order, and is clamped to [0, n]. Outputs past the length are not
   * written, and the call's time follows the length. */
  const void *length;
  gpu_type length_type; /* GPU_I32 or GPU_I64; 0: GPU_I64 */
  /* Host bytes, which are copied before the call returns. For an operator from gpu_op_compile()
   * they are its params, and NULL means zeros. For GPU_RECURRENCE they may be one double, which is
   * then the factor of every step, in place of `second`. */
  uint32_t params_bytes;
  const void *params;
  /* The type of the counts, indices and lengths that gpu_select, gpu_runs and gpu_reduce_by_key
   * write: GPU_I32 or GPU_I64; 0: GPU_I64. With GPU_I32, n is at most 2^31 - 1. */
  gpu_type index_type;
  const gpu_rows *rows; /* for segmented calls; NULL: single items */
} gpu_options;

/* gpu_options options = GPU_OPTIONS_INIT; */
#define GPU_OPTIONS_INIT \
  {sizeof(gpu_options),  \
   GPU_SCHEME_DEFAULT,   \
   0,                    \
   NULL,                 \
   NULL,                 \
   NULL,                 \
   NULL,                 \
   (gpu_type)0,          \
   0,                    \
   NULL,                 \
   (gpu_type)0,          \
   NULL}

/* ---- Reductions ---- */

/* Combines in[0..n) into *out. With n == 0 the result is `init` or the identity, and `in` may be
 * NULL. `out` may be plain host memory: the call then returns when the value is there. The typed
 * calls refuse operators that give pairs. */
gpu_status gpu_reduce_f32(const float *in, float *out, size_t n, gpu_op op, gpu_stream stream);
gpu_status gpu_reduce_f64(const double *in, double *out, size_t n, gpu_op op, gpu_stream stream);
gpu_status gpu_reduce_i32(const int32_t *in, int32_t *out, size_t n, gpu_op op, gpu_stream stream);
gpu_status gpu_reduce_u32(const uint32_t *in, uint32_t *out, size_t n, gpu_op op,
                          gpu_stream stream);
gpu_status gpu_reduce_i64(const int64_t *in, int64_t *out, size_t n, gpu_op op, gpu_stream stream);
gpu_status gpu_reduce_u64(const uint64_t *in, uint64_t *out, size_t n, gpu_op op,
                          gpu_stream stream);

/* The typed reductions, with options. */
gpu_status gpu_reduce_f32_ex(const float *in, float *out, size_t n, gpu_op op,
                             const gpu_options *options, gpu_stream stream);
gpu_status gpu_reduce_f64_ex(const double *in, double *out, size_t n, gpu_op op,
                             const gpu_options *options, gpu_stream stream);
gpu_status gpu_reduce_i32_ex(const int32_t *in, int32_t *out, size_t n, gpu_op op,
                             const gpu_options *options, gpu_stream stream);
gpu_status gpu_reduce_u32_ex(const uint32_t *in, uint32_t *out, size_t n, gpu_op op,
                             const gpu_options *options, gpu_stream stream);
gpu_status gpu_reduce_i64_ex(const int64_t *in, int64_t *out, size_t n, gpu_op op,
                             const gpu_options *options, gpu_stream stream);
gpu_status gpu_reduce_u64_ex(const uint64_t *in, uint64_t *out, size_t n, gpu_op op,
                             const gpu_options *options, gpu_stream stream);

/* Reduces any type. Unless the operator says otherwise, out_type is in_type or a wider one:
 * an integer to 32 or 64 bits, f16 and bf16 to f32, f32 to f64. Minima, maxima and the bitwise
 * operators do not widen. Floats accumulate in at least f32 and are rounded once, on output. */
gpu_status gpu_reduce(const void *in, gpu_type in_type, void *out, gpu_type out_type, size_t n,
                      gpu_op op, const gpu_options *options, gpu_stream stream);

/* Finds the GPU_MIN or GPU_MAX and its index: the lowest among ties, the first NaN if there is one,
 * and -1 with the identity if nothing counts. out_value may be NULL, and either result may be plain
 * host memory. `init` is refused. */
gpu_status gpu_arg_reduce(const void *in, gpu_type type, void *out_value, int64_t *out_index,
                          size_t n, gpu_op op, const gpu_options *options, gpu_stream stream);

/* ---- Scans ---- */

/* out[i] combines `init` and in[0..i]. `out` may be `in` itself, and may not otherwise overlap it.
 * To continue a scan in another call, pass the address of its last output as `init`. */
gpu_status gpu_scan_inclusive_f32(const float *in, float *out, size_t n, gpu_op op,
                                  gpu_stream stream);
gpu_status gpu_scan_inclusive_f64(const double *in, double *out, size_t n, gpu_op op,
                                  gpu_stream stream);
gpu_status gpu_scan_inclusive_i32(const int32_t *in, int32_t *out, size_t n, gpu_op op,
                                  gpu_stream stream);
gpu_status gpu_scan_inclusive_u32(const uint32_t *in, uint32_t *out, size_t n, gpu_op op,
                                  gpu_stream stream);
gpu_status gpu_scan_inclusive_i64(const int64_t *in, int64_t *out, size_t n, gpu_op op,
                                  gpu_stream stream);
gpu_status gpu_scan_inclusive_u64(const uint64_t *in, uint64_t *out, size_t n, gpu_op op,
                                  gpu_stream stream);

/* The typed scans, with options. */
gpu_status gpu_scan_inclusive_f32_ex(const float *in, float *out, size_t n, gpu_op op,
                                     const gpu_options *options, gpu_stream stream);
gpu_status gpu_scan_inclusive_f64_ex(const double *in, double *out, size_t n, gpu_op op,
                                     const gpu_options *options, gpu_stream stream);
gpu_status gpu_scan_inclusive_i32_ex(const int32_t *in, int32_t *out, size_t n, gpu_op op,
                                     const gpu_options *options, gpu_stream stream);
gpu_status gpu_scan_inclusive_u32_ex(const uint32_t *in, uint32_t *out, size_t n, gpu_op op,
                                     const gpu_options *options, gpu_stream stream);
gpu_status gpu_scan_inclusive_i64_ex(const int64_t *in, int64_t *out, size_t n, gpu_op op,
                                     const gpu_options *options, gpu_stream stream);
gpu_status gpu_scan_inclusive_u64_ex(const uint64_t *in, uint64_t *out, size_t n, gpu_op op,
                                     const gpu_options *options, gpu_stream stream);

/* Scans the types that gpu_reduce takes. A widening scan cannot run in place. */
gpu_status gpu_scan_inclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                              size_t n, gpu_op op, const gpu_options *options, gpu_stream stream);

/* As the inclusive scans, but out[i] leaves in[i] out; out[0] is `init` or the identity. */
gpu_status gpu_scan_exclusive_f32(const float *in, float *out, size_t n, gpu_op op,
                                  gpu_stream stream);
gpu_status gpu_scan_exclusive_f64(const double *in, double *out, size_t n, gpu_op op,
                                  gpu_stream stream);
gpu_status gpu_scan_exclusive_i32(const int32_t *in, int32_t *out, size_t n, gpu_op op,
                                  gpu_stream stream);
gpu_status gpu_scan_exclusive_u32(const uint32_t *in, uint32_t *out, size_t n, gpu_op op,
                                  gpu_stream stream);
gpu_status gpu_scan_exclusive_i64(const int64_t *in, int64_t *out, size_t n, gpu_op op,
                                  gpu_stream stream);
gpu_status gpu_scan_exclusive_u64(const uint64_t *in, uint64_t *out, size_t n, gpu_op op,
                                  gpu_stream stream);

gpu_status gpu_scan_exclusive_f32_ex(const float *in, float *out, size_t n, gpu_op op,
                                     const gpu_options *options, gpu_stream stream);
gpu_status gpu_scan_exclusive_f64_ex(const double *in, double *out, size_t n, gpu_op op,
                                     const gpu_options *options, gpu_stream stream);
gpu_status gpu_scan_exclusive_i32_ex(const int32_t *in, int32_t *out, size_t n, gpu_op op,
                                     const gpu_options *options, gpu_stream stream);
gpu_status gpu_scan_exclusive_u32_ex(const uint32_t *in, uint32_t *out, size_t n, gpu_op op,
                                     const gpu_options *options, gpu_stream stream);
gpu_status gpu_scan_exclusive_i64_ex(const int64_t *in, int64_t *out, size_t n, gpu_op op,
                                     const gpu_options *options, gpu_stream stream);
gpu_status gpu_scan_exclusive_u64_ex(const uint64_t *in, uint64_t *out, size_t n, gpu_op op,
                                     const gpu_options *options, gpu_stream stream);

gpu_status gpu_scan_exclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                              size_t n, gpu_op op, const gpu_options *options, gpu_stream stream);

/* ---- Axes ---- */

/* An array of up to 8 dimensions, and the ones to work along. `in` and `out` point at the item
 * whose indices are all zero, and nothing is copied. Extents may be 0 or 1. */
typedef struct {
  size_t size; /* sizeof(gpu_view) */
  uint32_t ndim;
  uint32_t axes;          /* bit d: the call works along dimension d; a scan takes exactly one */
  const int64_t *shape;   /* on the host, like the strides, and read before the call returns */
  const int64_t *strides; /* of `in`, in items; negative and zero too; NULL: row-major */
  /* ndim strides; those of reduced dimensions are unread. NULL: row-major. Outputs must not share
   * addresses: sorted by size, each stride must exceed the span of the smaller dimensions. */
  const int64_t *out_strides;
  const int64_t *second_strides; /* of options.second, so it can be broadcast; NULL: as `in` */
} gpu_view;

/* gpu_reduce over the view's axes, for each place in its other dimensions, with `init` applied to
 * each. Over no axis, each item is reduced by itself. Like every call along axes it does not take
 * plain host memory for its outputs, and the range of addresses that they span may not overlap the
 * input's. */
gpu_status gpu_axis_reduce(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                           const gpu_view *view, gpu_op op, const gpu_options *options,
                           gpu_stream stream);

/* gpu_arg_reduce, likewise. An index counts row-major over the reduced dimensions. out_strides
 * serves both outputs, and out_values may be NULL. */
gpu_status gpu_axis_arg_reduce(const void *in, gpu_type type, void *out_values,
                               int64_t *out_indices, const gpu_view *view, gpu_op op,
                               const gpu_options *options, gpu_stream stream);

/* gpu_scan_inclusive along the view's one axis. `out` has the view's shape, and may be `in` itself
 * if their strides and item sizes agree. */
gpu_status gpu_axis_scan_inclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                                   const gpu_view *view, gpu_op op, const gpu_options *options,
                                   gpu_stream stream);

/* gpu_scan_exclusive, likewise. */
gpu_status gpu_axis_scan_exclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                                   const gpu_view *view, gpu_op op, const gpu_options *options,
                                   gpu_stream stream);

/* ---- Segments ---- */

/* Segment s is in[offsets[s]..offsets[s + 1]), and may be empty. Items outside every segment are
 * ignored, and their outputs untouched. Offsets that descend or leave [0, n] give unspecified
 * values, but never a hang or an access out of bounds. */
typedef struct {
  size_t count;
  const void *offsets;   /* count + 1 values on the device; NULL: equal rows of n / count */
  gpu_type offsets_type; /* GPU_I32 or GPU_I64 */
} gpu_segments;

/* gpu_reduce of each segment into out[s], with `init` applied to each. Like every segmented call it
 * does not take plain host memory for its outputs, and with no segments it writes nothing. */
gpu_status gpu_segmented_reduce(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                                size_t n, const gpu_segments *segments, gpu_op op,
                                const gpu_options *options, gpu_stream stream);

/* gpu_arg_reduce of each segment. Indices count from its start; out_values may be NULL. */
gpu_status gpu_segmented_arg_reduce(const void *in, gpu_type type, void *out_values,
                                    int64_t *out_indices, size_t n, const gpu_segments *segments,
                                    gpu_op op, const gpu_options *options, gpu_stream stream);

/* gpu_scan_inclusive of each segment, with `init` applied to each. `out` has n items. */
gpu_status gpu_segmented_scan_inclusive(const void *in, gpu_type in_type, void *out,
                                        gpu_type out_type, size_t n, const gpu_segments *segments,
                                        gpu_op op, const gpu_options *options, gpu_stream stream);

/* gpu_scan_exclusive of each segment, likewise. */
gpu_status gpu_segmented_scan_exclusive(const void *in, gpu_type in_type, void *out,
                                        gpu_type out_type, size_t n, const gpu_segments *segments,
                                        gpu_op op, const gpu_options *options, gpu_stream stream);

/* Sets *first_bad to the lowest index whose offset is below the one before it or outside [0, n], or
 * to -1 if all are sound; either way the call succeeds. first_bad may be plain host memory. */
gpu_status gpu_check_segments(const gpu_segments *segments, size_t n, int64_t *first_bad,
                              gpu_stream stream);

/* ---- Selecting, and keys ---- */

/* These calls set *out_count to the number of their results, and write nothing past it. So an
 * output needs room only for that many, and only its first item is checked for overlap. out_count
 * can be the next call's options.length. It may also be plain host memory: the call then returns
 * when all its outputs are written. out_count, out_indices and out_lengths point to int64_t, or to
 * int32_t if options.index_type says so. */

typedef enum {
  GPU_NE = 0,
  GPU_EQ = 1,
  GPU_LT = 2,
  GPU_LE = 3,
  GPU_GT = 4,
  GPU_GE = 5,
  GPU_COMPARE_32_BITS = 0x7fffffff
} gpu_compare;

/* Item i passes if tested[i] <compare> *value, as in C. With zeros after `type`, `tested` is
 * a mask. */
typedef struct {
  size_t size;        /* sizeof(gpu_condition) */
  const void *tested; /* a mask, another array, or `in` itself, which is then read once */
  gpu_type type;
  gpu_compare compare;
  const void *value; /* one `type`, on the host or the device, like init; NULL: zero */
} gpu_condition;

/* Writes the items that pass to `out`, the others to out_rest, and the indices of those that pass
 * to out_indices, each in the input's order. Any of the three may be NULL, and `in` too if no items
 * are wanted. An item has 1 to 256 bytes, and is aligned to the largest power of two up to 8 that
 * divides them. `out` may be `in`. Flags and `init` are refused. */
gpu_status gpu_select(const void *in, size_t item_bytes, void *out, void *out_rest,
                      void *out_indices, void *out_count, size_t n, const gpu_condition *condition,
                      const gpu_options *options, gpu_stream stream);

/* A run is consecutive keys that are equal by C's ==, so each NaN is a run. Writes each run's first
 * key and its length; either output may be NULL. Flags and `init` are refused. */
gpu_status gpu_runs(const void *keys, gpu_type key_type, void *out_keys, void *out_lengths,
                    void *out_count, size_t n, const gpu_options *options, gpu_stream stream);

/* gpu_reduce of the items of each run, with `init` applied to each. out_keys may be NULL. */
gpu_status gpu_reduce_by_key(const void *keys, gpu_type key_type, const void *in, gpu_type in_type,
                             void *out_keys, void *out, gpu_type out_type, void *out_count,
                             size_t n, gpu_op op, const gpu_options *options, gpu_stream stream);

/* gpu_scan_inclusive of each run, likewise. `out` has n items, and may be `in` or `keys` if its
 * items have the same size. */
gpu_status gpu_scan_by_key_inclusive(const void *keys, gpu_type key_type, const void *in,
                                     gpu_type in_type, void *out, gpu_type out_type, size_t n,
                                     gpu_op op, const gpu_options *options, gpu_stream stream);

/* gpu_scan_exclusive of each run, likewise. */
gpu_status gpu_scan_by_key_exclusive(const void *keys, gpu_type key_type, const void *in,
                                     gpu_type in_type, void *out, gpu_type out_type, size_t n,
                                     gpu_op op, const gpu_options *options, gpu_stream stream);

/* ---- Exact sums of data that arrives in pieces ---- */

enum { GPU_EXACT_WORDS = 72 };

/* A sum with no rounding, in device, managed or pinned memory. All zeros is the empty sum, and two
 * merge by adding their words, by any means, up to 2^30 at a time. words[i] for i < 67 is worth
 * 2^(32 i - 1074). The last five are non-zero if the sum has met, in turn: NaN, +infinity,
 * -infinity, any item, and any item but -0. */
typedef struct {
  int64_t words[GPU_EXACT_WORDS];
} gpu_exact_sum;

/* Adds in[0..n), of any float type, to *sum. GPU_SKIP_NAN applies, and `init` is refused. Calls on
 * one sum must not run at once. */
gpu_status gpu_exact_add(const void *in, gpu_type type, gpu_exact_sum *sum, size_t n,
                         const gpu_options *options, gpu_stream stream);

/* Adds *other to *sum. */
gpu_status gpu_exact_merge(const gpu_exact_sum *other, gpu_exact_sum *sum, gpu_stream stream);

/* Writes *sum plus `init`, rounded once to nearest-even, as any float type. `out` may be plain host
 * memory. */
gpu_status gpu_exact_round(const gpu_exact_sum *sum, void *out, gpu_type out_type,
                           const gpu_options *options, gpu_stream stream);

/* ---- Your own operator ---- */

/* Compiles up to 64 KiB of device code, in what C and C++ have in common, which defines
 *
 *   the types item, state and result, of up to 64 bytes, and params, of up to 256
 *   state identity(void)
 *   state load(item x, int64_t index, const params *p)  index: x's offset from `in`, in items
 *   state combine(state earlier, state later)           associative
 *   result finish(state s, const params *p)
 *
 * and, if reductions may reorder its operands, `enum { commutes = 1 };`.
 *
 * *op then serves every reduction and scan that takes in_type and out_type, with GPU_CUSTOM for
 * both. `init` is a state, and if `in` is NULL then x is zero. gpu_op_compile needs NVRTC, reports
 * any mistake in the source, and may wait for the device, to unload destroyed operators. Each
 * kernel compiles when it is first used or described; docs/compiled.md has more. */
gpu_status gpu_op_compile(const char *source, gpu_op *op);

/* Later calls refuse `op`; those queued or captured still run. Any other value is ignored. */
void gpu_op_destroy(gpu_op op);

/* ---- Errors and version ---- */

/* A constant string for any value. */
const char *gpu_status_string(gpu_status status);

/* This thread's last failure: the argument, the cause and the remedy; "" before the first. The
 * text lasts until this thread's next failure. */
const char *gpu_last_error(void);

/* The GPU_VERSION that the library was built with. */
int gpu_version(void);

/* ---- Schemes and plans ---- */

/* Writes up to `capacity` of the schemes in this build, and returns how many it has.
 * GPU_SCHEME_AUTO is not among them. */
size_t gpu_built_schemes(gpu_scheme *schemes, size_t capacity);

/* What GPU_SCHEME_DEFAULT stands for in this build. */
gpu_scheme gpu_default_scheme(void);

/* "auto", or a built scheme's name as the build flags spell it ("last_block"); otherwise NULL. */
const char *gpu_scheme_name(gpu_scheme scheme);

typedef enum {
  GPU_REDUCE = 0,
  GPU_ARG_REDUCE = 1,
  GPU_SCAN_INCLUSIVE = 2,
  GPU_SCAN_EXCLUSIVE = 3,
  GPU_PRIMITIVE_32_BITS = 0x7fffffff
} gpu_primitive;

/* A call without its memory. */
typedef struct {
  size_t size; /* sizeof(gpu_call) */
  gpu_primitive primitive;
  gpu_type in_type;
  gpu_type out_type;
  gpu_op op;
  size_t n;
  const gpu_segments *segments; /* NULL: the flat form. The offsets are not read. */
} gpu_call;

/* What a call would do. */
typedef struct {
  size_t size;       /* sizeof(gpu_plan), set by the caller */
  gpu_scheme scheme; /* the scheme chosen; a call of one block has no use for it */
  uint32_t launches;
  uint32_t blocks;  /* of the first launch */
  uint32_t threads; /* in each block */
  /* A workspace of this size serves the call, and the same call on less data, under any scheme. */
  size_t scratch_bytes;
} gpu_plan;

/* Fills in *plan for the current context, or refuses as the call would. Launches and allocates
 * nothing, but loads the call's kernels, for every length and scheme. */
gpu_status gpu_describe(const gpu_call *call, const gpu_options *options, gpu_plan *plan);

/* Describes a call along axes. call->n is not read, and call->segments must be NULL. */
gpu_status gpu_axis_describe(const gpu_call *call, const gpu_view *view, const gpu_options *options,
                             gpu_plan *plan);

/* Describes a reduction or scan by key. call->segments must be NULL. */
gpu_status gpu_by_key_describe(const gpu_call *call, gpu_type key_type, const gpu_options *options,
                               gpu_plan *plan);

/* Describes a call of gpu_runs. */
gpu_status gpu_runs_describe(gpu_type key_type, size_t n, const gpu_options *options,
                             gpu_plan *plan);

/* Describes gpu_select; item_bytes is 0 if no items are wanted. The condition's pointers are not
 * read. The plan is for testing another array than `in`, and its scratch serves either. */
gpu_status gpu_select_describe(size_t item_bytes, size_t n, const gpu_condition *condition,
                               const gpu_options *options, gpu_plan *plan);

/* ---- Scratch: optional, for callers who manage all their memory ---- */

/* Makes a workspace of `bytes` (see gpu_describe) of device memory aligned to 16 bytes, and clears
 * the memory in `stream`. A workspace serves one stream at a time, on its memory's device. Leave
 * the memory alone while the workspace lives. */
gpu_status gpu_workspace_create(void *memory, size_t bytes, gpu_workspace **workspace,
                                gpu_stream stream);

/* Forgets a workspace, or does nothing for NULL. The memory is the caller's again once the calls
 * that used it have run. */
void gpu_workspace_destroy(gpu_workspace *workspace);

/* Sets *bytes to the device memory that the library holds on the current device. */
gpu_status gpu_scratch_bytes(size_t *bytes);

/* Frees the memory that gpu_scratch_bytes() counts, and unloads destroyed operators, which waits
 * for the device. Later calls allocate again. Graphs stay valid: what live ones own is kept, and so
 * are the 24 MiB that the first capture set aside. */
gpu_status gpu_release_scratch(void);

#ifdef __cplusplus
}
#endif

#endif /* GPUPRIMS_H_ */
