// Tiles: pieces of an array that a block stages in shared memory, in the order of a ticket.
//
// A tile lies in shared memory at the same offset from a 16-byte boundary as in global memory, so
// all but its ends move as vectors or in one bulk copy, whatever its alignment. Threads then read
// it item by item, so the arithmetic never knows how it got there.
#ifndef PRIMITIVES_DEVICE_TILE_CUH_
#define PRIMITIVES_DEVICE_TILE_CUH_

#include "primitives/device/stream.cuh"
#include "schemes/scheme.cuh"

namespace gpuprims::internal {

// The first warp has no items. It talks to other blocks, off the workers' critical path.
__device__ inline int worker_index() { return static_cast<int>(threadIdx.x - kWarpSize); }

// A byte range as up to 31 loose bytes, whole aligned vectors, and up to 31 loose bytes.
struct byte_split {
  unsigned head, body, tail;

  __device__ byte_split(const void *address, unsigned bytes, unsigned margin = 0)
      : head(smaller(bytes, margin + (16 - misalignment(address)) % 16)),
        body(bytes - head > margin ? (bytes - head - margin) / 16 * 16 : 0),
        tail(bytes - head - body) {}

  // By one warp.
  __device__ void copy_ends(char *to, const char *from) const {
    const unsigned in_tail = head + body + lane_index();
    const char first = lane_index() < head ? from[lane_index()] : '\0';
    const char last = lane_index() < tail ? from[in_tail] : '\0';
    if (lane_index() < head) to[lane_index()] = first;
    if (lane_index() < tail) to[in_tail] = last;
  }
};

struct tile_control {
  uint64_t bulk_barrier;
  uint32_t ticket;
};

// Every thread calls both. The bytes may be read after finish_load() and a __syncthreads().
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
  } else if (threadIdx.x == 0) {
    bulk_load(to + split.head, from + split.head, split.body,
              &block_shared<tile_control>().bulk_barrier);
  }
  if (warp_index() == 1) split.copy_ends(to, from);
}

// `round` counts this block's tiles.
__device__ inline void finish_load(unsigned round) {
  if (has_bulk_copy()) bulk_wait(&block_shared<tile_control>().bulk_barrier, round % 2);
}

// One warp writes out bytes that it has put in shared memory.
__device__ inline void store_from_warp(char *to, const char *from, unsigned bytes) {
  const unsigned shift = (misalignment(from) - misalignment(to)) % 16;
  // A shifted vector is read as two; the margin keeps both within this warp's bytes.
  const byte_split split(to, bytes, shift ? 16 : 0);
  fence_before_bulk_copy();
  __syncwarp();
  split.copy_ends(to, from);
  if (split.body == 0) return;
  if (has_bulk_copy() && shift == 0) {
    if (lane_index() == 0) bulk_store(to + split.head, from + split.head, split.body);
    return;
  }
  auto *to_body = reinterpret_cast<uint4 *>(to + split.head);
  const auto *from_body = reinterpret_cast<const uint4 *>(from + split.head - shift);
  GP_NO_UNROLL
  for (unsigned i = lane_index(); i < split.body / 16; i += kWarpSize) {
    to_body[i] = shift ? shift_bytes(from_body[i], from_body[i + 1], shift) : from_body[i];
  }
}

// Items [begin, begin + count) of an array in the order of the call, which may be its reverse.
struct item_range {
  uint64_t begin;
  int count;

  template <class T>
  __device__ T *lowest_address(T *array, const gp_args &args) const {
    return array + (args.reverse ? args.n - begin - count : begin);
  }
};

// The place in shared memory for a range of an array, indexed in the order of the call.
template <class T>
struct staged {
  T *lowest, *first;
  int step;

  __device__ staged(char *region, const T *in_global, int count, bool reverse)
      : lowest(reinterpret_cast<T *>(region + misalignment(in_global))),
        first(reverse ? lowest + count - 1 : lowest),
        step(reverse ? -1 : 1) {}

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
  const staged<T> items(region, from, range.count, args.reverse);
  start_load(reinterpret_cast<char *>(items.lowest), reinterpret_cast<const char *>(from),
             range.count * sizeof(T));
  return items;
}

// A warp writes out the items [begin, end) of its block's range.
template <class T>
__device__ void store_staged(const gp_args &args, item_range range, const staged<T> &items,
                             int begin, int end) {
  if (end <= begin) return;
  T *to =
      item_range{range.begin + begin, end - begin}.lowest_address(static_cast<T *>(args.out), args);
  store_from_warp(reinterpret_cast<char *>(to),
                  reinterpret_cast<const char *>(&items[args.reverse ? end - 1 : begin]),
                  (end - begin) * sizeof(T));
}

// One thread asks for input to be brought into the L2.
template <class T>
__device__ void prefetch_items(const gp_args &args, uint64_t begin, unsigned count) {
  if (begin >= args.n) return;
  const item_range range = {begin, static_cast<int>(smaller<uint64_t>(count, args.n - begin))};
  const T *from = range.lowest_address(static_cast<const T *>(args.in), args);
  const byte_split split(from, range.count * sizeof(T));
  if (split.body > 0) bulk_prefetch(reinterpret_cast<const char *>(from) + split.head, split.body);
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
