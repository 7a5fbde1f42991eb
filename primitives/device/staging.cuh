// Brings a range of items from a source into shared memory, and outputs from there to a sink.
// Threads read and write them one by one, so the arithmetic never knows how they travel.
#ifndef PRIMITIVES_DEVICE_STAGING_CUH_
#define PRIMITIVES_DEVICE_STAGING_CUH_

#include "primitives/device/copy.cuh"
#include "primitives/device/operator.cuh"

namespace gpuprims::internal {

__device__ inline bool is_reverse(const gp_tiles &tiles) { return tiles.direction < 0; }

// Items [begin, begin + count) in the order of the call, which may be the reverse of their array's.
struct item_range {
  uint64_t begin;
  int count;

  __device__ uint64_t lowest_offset(const gp_tiles &tiles) const {
    return is_reverse(tiles) ? tiles.n - begin - count : begin;
  }

  __device__ place place_of(int item, const gp_tiles &tiles) const {
    return {is_reverse(tiles) ? tiles.n - 1 - begin - item : begin + item, begin + item};
  }
};

__device__ inline item_range range_of_tile(const gp_tiles &tiles, uint32_t tile) {
  const uint64_t begin = uint64_t{tile} * tiles.items;
  return {begin, static_cast<int>(smaller<uint64_t>(tiles.items, tiles.n - begin))};
}

// The place in shared memory for a range of an array, indexed in the order of the call.
template <class T>
struct staged {
  T *lowest, *first;
  int step;

  __device__ staged(char *region, const T *in_global, int count, int direction)
      : lowest(reinterpret_cast<T *>(region +
                                     reinterpret_cast<uintptr_t>(in_global) % GP_CACHE_LINE_BYTES)),
        first(direction < 0 ? lowest + count - 1 : lowest),
        step(direction) {}

  __device__ T &operator[](int index) const { return first[index * step]; }

  // Calls visit(item, index) for each of [begin, end). Reads run ahead, since `visit` may write.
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

// The total of items [begin, end). Whole warps call.
template <class Op, class Where>
__device__ typename Op::value fold_items(const Op &op, const staged<typename Op::item> &items,
                                         int begin, int end, Where where) {
  return Op::source_type::in_haste(op, [&](const Op &known, auto) {
    auto total = op.identity();
    items.for_each(begin, end, [&](const typename Op::item &one, int i) {
      total = Op::source_type::fold_item(known, total, one, where(i));
    });
    return total;
  });
}

// Room in `region` for a range of a source's or a sink's items.
template <class T, class End>
__device__ staged<T> room_for(const End &end, char *region, const gp_tiles &tiles,
                              item_range range) {
  const T *in_global = nullptr;
  if constexpr (End::is_array) in_global = end.array() + range.lowest_offset(tiles);
  return {region, in_global, range.count, tiles.direction};
}

// Fetches each item once. Neighbouring threads take neighbouring items, so that whatever arrays the
// source reads are read in whole cache lines.
template <class Source, class T>
__device__ void fetch_items(const Source &source, uint64_t first, int count, T *to) {
  constexpr int batch = GP_FETCH_BATCH(sizeof(T));
  const auto fetch_batch = [&](int at, int found, auto exists) {
    T items[batch] = {};
    GP_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (exists(at + i * GP_TILE_THREADS))
        items[i] = source.fetch(first + at + i * GP_TILE_THREADS);
    }
    // Were exists() asked again, its answers would be kept in a thread's seven predicate registers,
    // and later loads would wait for earlier stores to free them.
    GP_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (i < found) to[at + i * GP_TILE_THREADS] = items[i];
    }
  };
  // Whole batches have no branches, which could make one load wait for the last.
  int at = static_cast<int>(threadIdx.x);
  GP_NO_UNROLL
  for (int left = count / (batch * GP_TILE_THREADS); left > 0;
       --left, at += batch * GP_TILE_THREADS)
    fetch_batch(at, batch, [](int) { return true; });
  const int found = (count - at + GP_TILE_THREADS - 1) / GP_TILE_THREADS;
  fetch_batch(at, found, [=](int index) { return index < count; });
}

// Every thread calls. The items may be read after finish_loads() and a __syncthreads().
template <class Source, class T = typename Source::item>
__device__ staged<T> start_staging(const Source &source, char *region, const gp_tiles &tiles,
                                   item_range range) {
  const staged<T> items = room_for<T>(source, region, tiles, range);
  const uint64_t first = range.lowest_offset(tiles);
  if constexpr (Source::is_array) {
    start_load(reinterpret_cast<char *>(items.lowest),
               reinterpret_cast<const char *>(source.array() + first), range.count * sizeof(T));
  } else {
    fetch_items(source, first, range.count, items.lowest);
  }
  return items;
}

// The bytes in each item of the second input, if there is one.
template <class Source>
constexpr unsigned kSecondBytes = Source::is_paired ? sizeof(typename Source::item) : 0;

// Shared memory for a range of the inputs.
template <class Source>
__device__ unsigned input_room(unsigned count) {
  return GP_INPUT_ROOM(count, sizeof(typename Source::item), Source::is_paired);
}

// Follows start_staging() of the same range, and stages any second input after the first. Returns
// where(index), the place of each item.
template <class Source>
__device__ auto start_placing([[maybe_unused]] const Source &source, [[maybe_unused]] char *region,
                              const gp_tiles &tiles, item_range range) {
  if constexpr (Source::is_paired) {
    const auto seconds =
        start_staging(source.other(), region + input_room<Source>(range.count) / 2, tiles, range);
    return [=, &tiles](int i) {
      return paired_place<typename Source::item>{range.place_of(i, tiles), seconds[i]};
    };
  } else {
    return [=, &tiles](int i) { return range.place_of(i, tiles); };
  }
}

// Every worker calls.
template <class Sink, class T>
__device__ void store_staged(const Sink &sink, const gp_tiles &tiles, item_range range,
                             const staged<T> &outputs) {
  const uint64_t first = range.lowest_offset(tiles);
  if constexpr (Sink::is_array) {
    store_bytes(reinterpret_cast<char *>(sink.array() + first),
                reinterpret_cast<const char *>(outputs.lowest), range.count * sizeof(T));
  } else {
    sync_threads_after_first_warp();
    GP_NO_UNROLL
    for (int i = worker_index(); i < range.count; i += GP_TILE_WORKERS)
      store_output(sink, first + i, T(outputs.lowest[i]));
  }
}

// One thread calls. Only an array's items can be asked for ahead.
template <class Source>
__device__ void prefetch_items(const Source &source, const gp_tiles &tiles, uint64_t begin,
                               unsigned count) {
  if constexpr (Source::is_array)
    prefetch_range(source.array(), tiles.n, sizeof(typename Source::item), begin, count,
                   is_reverse(tiles));
  if constexpr (Source::is_paired) prefetch_items(source.other(), tiles, begin, count);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_STAGING_CUH_
