// Tiles: pieces of an array that a block stages in shared memory, in the order of a ticket.
//
// A tile lies in shared memory at the same offset within a cache line as in global memory, so
// all but its ends move as vectors or in one bulk copy, whatever its alignment. Threads then read
// it item by item, so the arithmetic never knows how it got there.
#ifndef PRIMITIVES_DEVICE_TILE_CUH_
#define PRIMITIVES_DEVICE_TILE_CUH_

#include "primitives/device/stream.cuh"
#include "schemes/scheme.cuh"

namespace gpuprims::internal {

// The first warp has no items. It talks to other blocks, off the workers' critical path.
__device__ inline int worker_index() { return static_cast<int>(threadIdx.x - kWarpSize); }

__device__ inline bool is_reverse(const gp_args &args) { return args.direction < 0; }

// A byte range as loose bytes up to a cache line, whole vectors, and a few more loose bytes.
struct byte_split {
  unsigned head, body, tail;

  __device__ byte_split(const void *address, unsigned bytes)
      : head(smaller<unsigned>(bytes, -reinterpret_cast<uintptr_t>(address) % GP_LINE_BYTES)),
        body((bytes - head) / 16 * 16),
        tail(bytes - head - body) {}

  // A byte to a worker.
  __device__ void copy_ends(char *to, const char *from) const {
    static_assert(GP_TILE_WORKERS >= GP_LINE_BYTES + 16);
    const auto worker = static_cast<unsigned>(worker_index());
    const unsigned at = worker < head ? worker : worker + body;
    if (worker < head + tail) to[at] = from[at];
  }
};

struct tile_control {
  uint64_t bulk_barrier;
  uint32_t ticket;
};

// Every thread calls, for one or more ranges. They may be read after finish_loads() and a
// __syncthreads().
__device__ inline void start_load(char *to, const char *from, unsigned bytes) {
  const byte_split split(from, bytes);
  auto *to_body = reinterpret_cast<uint4 *>(to + split.head);
  const auto *from_body = reinterpret_cast<const uint4 *>(from + split.head);
  if (!has_bulk_copy()) {
    constexpr unsigned in_flight = 4;
    GP_NO_UNROLL
    for (unsigned first = threadIdx.x; first < split.body / 16;
         first += in_flight * GP_TILE_THREADS) {
      uint4 loaded[in_flight];
      GP_UNROLL
      for (unsigned i = 0; i < in_flight; ++i) {
        loaded[i] =
            load_streaming(from_body + smaller(first + i * GP_TILE_THREADS, split.body / 16 - 1));
      }
      GP_UNROLL
      for (unsigned i = 0; i < in_flight; ++i) {
        if (first + i * GP_TILE_THREADS < split.body / 16)
          to_body[first + i * GP_TILE_THREADS] = loaded[i];
      }
    }
  } else if (threadIdx.x == 0 && split.body > 0) {
    bulk_load(to + split.head, from + split.head, split.body,
              &block_shared<tile_control>().bulk_barrier);
  }
  split.copy_ends(to, from);
}

// `round` counts this block's calls.
__device__ inline void finish_loads(unsigned round) {
  if (!has_bulk_copy()) return;
  uint64_t *barrier = &block_shared<tile_control>().bulk_barrier;
  if (threadIdx.x == 0) end_bulk_loads(barrier);
  bulk_wait(barrier, round % 2);
}

// The workers write out bytes that they have put in shared memory, which has room for one vector
// more after them.
__device__ inline void store_bytes(char *to, const char *from, unsigned bytes) {
  const byte_split split(to, bytes);
  const unsigned shift = misalignment(from + split.head);
  fence_before_bulk_copy();
  sync_threads_after_first_warp();
  split.copy_ends(to, from);
  if (has_bulk_copy() && shift == 0) {
    if (worker_index() == 0 && split.body > 0)
      bulk_store(to + split.head, from + split.head, split.body);
    return;
  }
  GP_NO_UNROLL
  for (unsigned at = split.head + worker_index() * 16; at < split.head + split.body;
       at += GP_TILE_WORKERS * 16) {
    const auto *source = reinterpret_cast<const uint4 *>(from + at - shift);
    *reinterpret_cast<uint4 *>(to + at) =
        shift ? shift_bytes(source[0], source[1], shift) : source[0];
  }
}

// Items [begin, begin + count) of an array in the order of the call, which may be its reverse.
struct item_range {
  uint64_t begin;
  int count;

  template <class T>
  __device__ T *lowest_address(T *array, const gp_args &args) const {
    return array + (is_reverse(args) ? args.n - begin - count : begin);
  }
};

// The place in shared memory for a range of an array, indexed in the order of the call.
template <class T>
struct staged {
  T *lowest, *first;
  int step;

  __device__ staged(char *region, const T *in_global, int count, int direction)
      : lowest(
            reinterpret_cast<T *>(region + reinterpret_cast<uintptr_t>(in_global) % GP_LINE_BYTES)),
        first(direction < 0 ? lowest + count - 1 : lowest),
        step(direction) {}

  __device__ T &operator[](int index) const { return first[index * step]; }

  // visit(item, index) for each of [begin, end). Reads run ahead, since `visit` may write.
  template <class Visit>
  __device__ void for_each(int begin, int end, Visit visit) const {
    constexpr int batch = sizeof(T) < 4 ? 8 : 4;
    GP_NO_UNROLL
    for (; begin + batch <= end; begin += batch) {
      T items[batch];
      GP_UNROLL
      for (int i = 0; i < batch; ++i) items[i] = (*this)[begin + i];
      GP_UNROLL
      for (int i = 0; i < batch; ++i) visit(items[i], begin + i);
    }
    GP_NO_UNROLL
    for (; begin < end; ++begin) visit(T((*this)[begin]), begin);
  }
};

template <class T>
__device__ staged<T> start_staging(char *region, const gp_args &args, item_range range) {
  const T *from = range.lowest_address(static_cast<const T *>(args.in), args);
  const staged<T> items(region, from, range.count, args.direction);
  start_load(reinterpret_cast<char *>(items.lowest), reinterpret_cast<const char *>(from),
             range.count * sizeof(T));
  return items;
}

// Every worker calls.
template <class T>
__device__ void store_staged(const gp_args &args, item_range range, const staged<T> &items) {
  store_bytes(reinterpret_cast<char *>(range.lowest_address(static_cast<T *>(args.out), args)),
              reinterpret_cast<const char *>(items.lowest), range.count * sizeof(T));
}

// One thread asks for `count` elements from `begin`, in the order of the call, to be brought into
// the L2. Whatever lies past the array's `length` is left out.
__device__ inline void prefetch_range(const void *array, uint64_t length, unsigned element_bytes,
                                      uint64_t begin, unsigned count, bool reverse) {
  if (begin >= length) return;
  count = smaller<uint64_t>(count, length - begin);
  const char *from =
      static_cast<const char *>(array) + (reverse ? length - begin - count : begin) * element_bytes;
  const byte_split split(from, count * element_bytes);
  if (split.body > 0) bulk_prefetch(from + split.head, split.body);
}

template <class T>
__device__ void prefetch_items(const gp_args &args, uint64_t begin, unsigned count) {
  prefetch_range(args.in, args.n, sizeof(T), begin, count, is_reverse(args));
}

// Nobody prefetches the first tiles. Some block will draw this one, so fetch it while the ticket is
// on its way.
template <class T>
__device__ void prefetch_early_tile(const gp_args &args) {
  if (threadIdx.x == kWarpSize && blockIdx.x < args.early_parts)
    prefetch_items<T>(args, uint64_t{blockIdx.x} * args.tiles_per_part * args.tile_items,
                      args.tile_items);
}

// The finishing job of every tiled primitive, for one warp.
__device__ inline void clear_scratch(const gp_args &args) {
  auto *scratch = reinterpret_cast<uint4 *>(args.scratch);
  for (uint64_t i = lane_index(); i < args.scratch_bytes / sizeof(uint4); i += kWarpSize)
    scratch[i] = uint4{};
}

// A template only so that it can live in a header.
template <class = void>
__global__ void second_launch_clear_kernel(const gp_args args) {
  follow_previous_kernel();
  clear_scratch(args);
}

// Calls work(tile, round) for each tile that this block draws. Tiles are handed out in order and
// only to running blocks, so work may wait for any earlier tile. It must hold a __syncthreads()
// after its last use of scratch.
template <class Scheme, class Work>
__device__ void for_each_tile(const gp_args &args, Work work) {
  tile_control &control = block_shared<tile_control>();
  completion block = completion_of(args);
  if (args.scratch) Scheme::begin(block);
  if (threadIdx.x == 0) init_bulk_barrier(&control.bulk_barrier);

  GP_NO_UNROLL
  for (unsigned round = 0;; ++round) {
    // The ticket orders nothing but itself.
    if (threadIdx.x == 0)
      control.ticket = args.scratch ? atomicAdd(&args.scratch->next_tile, 1U) : 0;
    __syncthreads();
    const unsigned tile = control.ticket;
    if (tile >= args.parts) break;
    work(tile, round);
    if (gridDim.x >= args.parts) break;  // the other blocks take the other tiles
    fence_before_bulk_copy();            // the next load overwrites what this thread wrote
  }

  if (args.scratch && Scheme::finishes(block)) clear_scratch(args);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_TILE_CUH_
