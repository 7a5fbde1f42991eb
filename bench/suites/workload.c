#include "bench/suites/workload.h"

#include <stdlib.h>
#include <string.h>

#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"
#include "bench/harness/memory.h"

static void *items(size_t count, gpu_type type, size_t misalignment) {
  char *memory = point_memory((count + misalignment) * number_types[type].bytes);
  return memory ? memory + misalignment * number_types[type].bytes : NULL;
}

// `index` segments, of `done` items, precede this one.
static size_t next_length(const segment_shape *shape, size_t index, size_t done, size_t n,
                          uint64_t *seed) {
  enum { TINY_SEGMENTS = 100000, EMPTY_SEGMENTS = 4000000 };
  const uint64_t random = next_random(seed);
  switch (shape->kind) {
    case POWER_LAW:
      return (size_t)(1 / ((double)(random >> 11) * 0x1p-53 + 0x1p-24));  // P(length >= x) = 1 / x
    case MOSTLY_EMPTY: return random % 10 ? 0 : 1 + random / 10 % (2 * shape->length - 1);
    case HALF_ARRAY: return done >= n / 4 && done < n / 2 ? n / 2 : shape->length;
    case ONE_GIANT:
      return index == TINY_SEGMENTS / 2 && 2 * done < n ? n - 2 * done : shape->length;
    case EMPTY_FIRST: return index < EMPTY_SEGMENTS ? 0 : shape->length;
    default: return shape->length;
  }
}

int32_t *draw_offsets(const segment_shape *shape, size_t n, size_t *count) {
  int32_t *offsets = NULL;
  size_t capacity = 0;
  uint64_t seed = 1;
  for (size_t done = 0, i = 0;; ++i) {
    if (i == capacity) {
      capacity = 2 * capacity + 1024;
      int32_t *grown = realloc(offsets, capacity * sizeof(*offsets));
      if (!grown) die("out of memory");
      offsets = grown;
    }
    offsets[i] = (int32_t)(done < n ? done : n);
    *count = i;
    if (done >= n) return offsets;
    done += next_length(shape, i, done, n, &seed);
  }
}

// CUB always gets offsets, and keys for its calls by key; neither is made in the timing.
static bool set_up_segments(const point *at, workload *work, const int32_t *offsets) {
  const size_t count = work->segments.count;
  int32_t *on_device = items(count + 1, GPU_I32, 0);
  int32_t *keys = items(at->call.n, GPU_I32, 0);
  if (!on_device || !keys) return false;
  check_cuda(
      cudaMemcpy(on_device, offsets, (count + 1) * sizeof(*offsets), cudaMemcpyHostToDevice));
  fill_keys(keys, at->call.n, on_device, count);
  work->peer.segments = (int)count;
  work->peer.offsets = on_device;
  work->peer.keys = keys;
  work->segments.offsets = at->as_rows ? NULL : on_device;
  work->moved_bytes += at->as_rows ? 0 : (count + 1) * sizeof(*offsets);
  work->ours.shape.segments = &work->segments;
  return true;
}

const gpu_view *describe_view(const dense_view *v, int64_t extents[4], gpu_view *view) {
  const int64_t given[] = {(int64_t)v->pieces, (int64_t)v->outer, (int64_t)v->length,
                           (int64_t)v->inner};
  memcpy(extents, given, sizeof(given));
  // The view has the dimensions that its name shows. One more of extent 1 would make it a batch.
  const uint32_t first = v->pieces > 1 ? 0 : v->outer > 1 ? 1 : 2;
  *view = (gpu_view){.size = sizeof(gpu_view),
                     .ndim = (v->inner > 1 ? 4 : 3) - first,
                     .axes = 0x5 >> first,
                     .shape = extents + first};
  return view;
}

// CUB gets rows as equal segments.
static bool set_up_view(const point *at, workload *work) {
  const dense_view *v = &at->view;
  work->ours.view = describe_view(v, work->extents, &work->view);
  work->peer.segments = (int)v->outer;
  if (at->call.primitive != GPU_ARG_REDUCE) return true;
  // To place its results, they need only show that no row is empty.
  int32_t *offsets = items(v->outer + 1, GPU_I32, 0);
  if (offsets) fill_rising(offsets, v->outer + 1);
  work->peer.offsets = offsets;
  return offsets;
}

static bool set_up_arrays(const point *at, workload *work, size_t segment_count) {
  const gpu_call *call = &at->call;
  const size_t out_count =
      segment_count > 0 && !is_scan(call) ? segment_count : output_count_of(call);
  const size_t index_count = call->primitive == GPU_ARG_REDUCE ? out_count : 0;
  reuse_point_memory();
  void *in = items(call->n, call->in_type, at->misalignment);
  *work = (workload){
      .ours = {.shape = *call, .in = in, .options = GPU_OPTIONS_INIT},
      .peer = {.in_type = (int)call->in_type,
               .out_type = (int)call->out_type,
               .op = (int)call->op,
               .exclusive = call->primitive == GPU_SCAN_EXCLUSIVE,
               .in = in,
               .n = (int)call->n},
      .out_count = out_count,
      .segments = {segment_count, NULL, GPU_I32},
  };
  work->ours.options.flags = at->flags;
  work->ours.out = items(out_count, call->out_type, at->misalignment);
  work->peer.out = work->ours.out;
  work->expected = items(out_count, call->out_type, at->misalignment);
  work->ours.out_index = items(index_count, GPU_I64, 0);
  work->peer.out_index = work->ours.out_index;
  work->expected_index = items(index_count, GPU_I64, 0);
  // From an aligned address, whatever the point.
  work->yardstick =
      (copy){items(call->n, call->in_type, 0), in ? (char *)in - (uintptr_t)in % 256 : NULL,
             call->n * number_types[call->in_type].bytes};
  work->moved_bytes = work->yardstick.bytes + out_count * number_types[call->out_type].bytes +
                      index_count * sizeof(int64_t);
  return in && work->ours.out && work->expected && work->ours.out_index && work->expected_index &&
         work->yardstick.to;
}

bool set_up_workload(const point *at, workload *work) {
  size_t segment_count = at->view.outer * at->view.inner;
  int32_t *offsets = at->shape ? draw_offsets(at->shape, at->call.n, &segment_count) : NULL;
  const bool ready =
      set_up_arrays(at, work, segment_count) && (!offsets || set_up_segments(at, work, offsets));
  free(offsets);
  return ready && (!has_view(at) || set_up_view(at, work));
}
