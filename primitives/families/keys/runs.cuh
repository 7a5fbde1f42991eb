// Runs of equal keys: their number, their first keys and their lengths.
#ifndef PRIMITIVES_FAMILIES_KEYS_RUNS_CUH_
#define PRIMITIVES_FAMILIES_KEYS_RUNS_CUH_

#include "primitives/device/kernel_set.cuh"
#include "primitives/device/packed_bytes.cuh"
#include "primitives/families/keys/ends.cuh"

namespace gpuprims::internal {

// The count is kept in words, as padding would be shuffled, posted and polled too.
template <class Count>
struct end_count {
  words<Count> bits;

  static __device__ end_count of(Count count) { return {bits_as<words<Count>>(count)}; }
  __device__ Count count() const { return bits_as<Count>(bits); }
  __device__ bool exist() const { return count() != 0; }
  __device__ end_count then(end_count later) const { return of(count() + later.count()); }
};

template <class Op>
using runs_lookback = key_lookback<Op, end_count<uint64_t>>;

// Some of the runs that end in a tile. Run i is its items [starts[i], starts[i + 1]).
template <class T>
struct listed_runs {
  const position *starts;
  int count;
  uint64_t first;  // is the number of run 0 in the whole call
  int continued;   // the i of the tile's first run, which may have more items in earlier tiles
  T earlier;       // is the total of that run's items in earlier tiles
};

// Scans the block. `open` is the total of this worker's items after its ends.
template <class Op, class T = typename Op::value>
__device__ auto scan_ends(const Op &op, int ends, const T &open) {
  return block_scan<GP_TILE_THREADS>(open_segment_op<Op, end_count<int>>{op},
                                     {open, end_count<int>::of(ends)});
}

// Writes the keys of `count` listed items to out_keys[at] and on.
template <class Keys>
__device__ void write_keys(const gp_key_args &args, const staged_keys<Keys> &keys, uint64_t at,
                           const position *list, int count) {
  const auto write = [&](auto key) {
    using Key = decltype(key);
    const auto *from = reinterpret_cast<const Key *>(keys.lowest);
    const auto listed = [=](int i) { return from[list[i]]; };
    if constexpr (is_same<decltype(Keys::store), in_arguments>) {
      if (args.out_keys) write_each(static_cast<Key *>(args.out_keys) + at, count, listed);
    } else {
      store_each(keys.own.store, at, count, listed);
    }
  };
  if constexpr (is_same<Keys, number_keys>) {
    if (args.out_keys) with_word(args.format.bytes, write);
  } else {
    write(typename Keys::key{});
  }
}

// Looks back for the earlier tiles' ends and open run. Every thread calls.
template <class Op, class OfTile, class T = typename Op::value>
__device__ auto runs_before(const Op &op, const flagged_tile &tile, const OfTile &of_tile) {
  using ends = end_count<uint64_t>;
  return tile.look_back<runs_lookback<Op>>(
      open_segment_op<Op, ends>{op},
      open_segment<T, ends>{T(of_tile.total), ends::of(of_tile.ends.count())});
}

// Lists the runs from the block's scan, and writes their keys and the call's count. The block calls
// finish(listed_runs) until every run has been listed.
template <class Op, class Keys, class Ends, class Scanned, class Finish,
          class T = typename Op::value>
__device__ void finish_runs(const gp_key_args &args, const Op &op, const staged_keys<Keys> &keys,
                            char *region, const Ends &ends, const Scanned &in_tile, Finish finish) {
  const flagged_tile &tile = keys.tile;
  const int total = in_tile.total.ends.count();
  const flag_list after_ends(tile, region, ends,
                             block_prefix<int>{in_tile.before.ends.count(), total}, 1);
  position *starts = after_ends.entries - 1;
  if (threadIdx.x == 0) starts[0] = 0;
  const auto earlier = runs_before(op, tile, in_tile.total);

  after_ends.for_each_window([&](int first, int count) {
    const listed_runs<T> runs = {starts, count, earlier.ends.count() + first, -first,
                                 earlier.total};
    // A run's key is its first, which follows the end of the run before. So the key is written with
    // that end.
    const int skipped = tile.own.tile > 0 || first > 0;
    const int has_next = !tile.is_last() || first + count < total;
    write_keys(args, keys, runs.first + skipped, starts + skipped, count + has_next - skipped);
    finish(runs);
  });
  write_count(args.flagged, tile, args.out_count, earlier.ends.count() + total);
}

// Does what finish_runs() does, for keys that are bytes, in a call that wants nothing else.
template <class Op, class Scanned>
__device__ void pack_keys(const gp_key_args &args, const Op &op,
                          const staged_keys<number_keys> &keys, char *region,
                          share_flags<true> ends, const Scanned &in_tile) {
  const flagged_tile &tile = keys.tile;
  const int total = in_tile.total.ends.count();
  const packed_bytes next_keys(region, keys.lowest + tile.begin + 1, ends,
                               {in_tile.before.ends.count(), total});
  char *out = static_cast<char *>(args.out_keys);
  const uint64_t earlier = runs_before(op, tile, in_tile.total).ends.count();
  next_keys.write(out + earlier + 1, total - tile.is_last());
  if (tile.own.tile == 0 && worker_index() == 0) *out = *keys.lowest;
  write_count(args.flagged, tile, args.out_count, earlier + total);
}

// `op` sums 64-bit integers. Its sink takes the lengths, unless the sink's array is NULL.
template <class Scheme, class Op, bool has_stints>
__global__ void __launch_bounds__(GP_TILE_THREADS, GP_TILE_BLOCKS_PER_SM)
    runs_kernel(gp_key_args args, const Op op) {
  args.flagged.tiles.direction = 1;  // The direction is 1 already, but now the compiler knows.
  for_each_flagged_tile<Scheme, runs_lookback<Op>>(
      args.flagged, op.carry,
      [&](const gp_tiles &tiles, uint64_t begin) { keys_of(args).prefetch(tiles, begin); },
      [&](const flagged_tile &tile, auto await_loads) {
        const staged_keys keys(number_keys{}, args, dynamic_shared(), tile);
        if (has_stints) prepare_to_pack_bytes();
        await_loads();
        const auto ends = share_flags<has_stints>::of(
            tile, [&](const flagged_tile &cut) { return keys.ends(cut); });
        const int open = ends.late ? after_last_end(tile, ends.late) + GP_STINT_ITEMS
                                   : after_last_end(tile, ends.early);
        const auto in_tile = scan_ends(counting<int>{}, ends.count(), tile.end - open);
        char *list = dynamic_shared() + GP_KEY_ROOM(tile.tiles.items, args.format.bytes);
        if constexpr (has_stints) {
          const bool wants_only_bytes = args.format.bytes == 1 && args.out_keys && !op.sink.array();
          if (wants_only_bytes && is_worth_packing(tile, in_tile.total.ends.count()))
            return pack_keys(args, op, keys, list, ends, in_tile);
        }
        finish_runs(args, op, keys, list, ends, in_tile, [&](const listed_runs<uint64_t> &runs) {
          if (!op.sink.array()) return;
          write_indices(args.flagged, op.sink.array(), runs.first, runs.count, [&](int i) {
            return (i == runs.continued ? runs.earlier : 0) + (runs.starts[i + 1] - runs.starts[i]);
          });
        });
      });
}

struct runs_kernels : kernel_set {
  static constexpr uint32_t variants(gp_sizes, bool) { return GP_BOTH_FLAG_VARIANTS; }

  template <class Scheme, class Op, gp_variant variant>
  static constexpr auto kernel_for() {
    return runs_kernel<Scheme, Op, variant == GP_FLAGS_IN_STINTS>;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_KEYS_RUNS_CUH_
