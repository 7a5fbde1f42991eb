// Runs of equal keys: their number, their first keys and their lengths.
#ifndef PRIMITIVES_KEYS_RUNS_CUH_
#define PRIMITIVES_KEYS_RUNS_CUH_

#include "primitives/keys/ends.cuh"

namespace gpuprims::internal {

// In words, as padding would be shuffled, posted and polled too.
template <class Count>
struct end_count {
  words<Count> bits;

  static __device__ end_count of(Count count) { return {bits_as<words<Count>>(count)}; }
  __device__ Count count() const { return bits_as<Count>(bits); }
  __device__ bool exist() const { return count() != 0; }
  __device__ end_count then(end_count later) const { return of(count() + later.count()); }
};

// What a tile posts.
template <class T>
using counted_runs = open_segment<T, end_count<uint64_t>>;

// The runs that end in a tile. Run i is its items [starts[i], starts[i + 1]), and the first may
// have more in earlier tiles.
template <class T>
struct tile_runs {
  const position *starts;
  int count;
  uint64_t first;  // its number in the call
  T earlier;       // the total of those other items
};

// Scans the block. `open` is the total of this worker's items after its ends.
template <class Op, class T = typename Op::value>
__device__ auto scan_ends(const Op &op, uint64_t ends, const T &open) {
  return block_scan<GP_TILE_THREADS>(open_segment_op<Op, end_count<int>>{op},
                                     {open, end_count<int>::of(__popcll(ends))});
}

// Lists the runs from that scan, and writes their keys and the call's count.
template <class Op, class Scanned, class T = typename Op::value>
__device__ tile_runs<T> list_runs(const gp_key_args &args, const Op &op, const staged_keys &keys,
                                  char *region, uint64_t ends, const Scanned &in_tile) {
  const marked_tile &tile = keys.tile;
  auto *starts = reinterpret_cast<position *>(region);
  if (threadIdx.x == 0) starts[0] = 0;
  list_marks(ends, tile.begin + 1, starts + 1 + in_tile.before.ends.count());

  const int count = in_tile.total.ends.count();
  const auto earlier =
      tile.look_back(open_segment_op<Op, end_count<uint64_t>>{op},
                     counted_runs<T>{T(in_tile.total.total), end_count<uint64_t>::of(count)});
  const tile_runs<T> runs = {starts, count, earlier.ends.count(), earlier.total};

  // A run's key is its first, so it comes from the tile that sees the run start.
  if (args.out_keys) {
    const int skipped = tile.own.tile > 0;
    with_word(args.format.bytes, [&](auto key) {
      using Key = decltype(key);
      const auto *from = reinterpret_cast<const Key *>(keys.lowest);
      write_each(static_cast<Key *>(args.out_keys) + runs.first + skipped,
                 runs.count + !tile.is_last() - skipped,
                 [&](int i) { return from[starts[skipped + i]]; });
    });
  }
  if (tile.is_last() && threadIdx.x == 0)
    *args.out_count = static_cast<int64_t>(runs.first + runs.count);
  return runs;
}

// `op` sums 64-bit integers. Its sink takes the lengths, unless that array is NULL.
template <class Scheme, class Op>
__global__ void __launch_bounds__(GP_TILE_THREADS, GP_TILE_BLOCKS_PER_SM)
    runs_kernel(gp_key_args args, const Op op) {
  args.marked.tiles.direction = 1;  // as it already is, but now the compiler knows
  for_each_marked_tile<Scheme, counted_runs<uint64_t>>(
      args.marked, op.carry,
      [&](const gp_tiles &tiles, uint64_t begin) { keys_of(args).prefetch(tiles, begin); },
      [&](const marked_tile &tile, auto await_loads) {
        const staged_keys keys(args, dynamic_shared(), tile);
        await_loads();
        const uint64_t ends = keys.ends();
        const auto in_tile =
            scan_ends(counting<int>{}, ends, tile.end - after_last_end(tile, ends));
        const auto runs = list_runs(
            args, op, keys, dynamic_shared() + GP_KEY_ROOM(tile.tiles.items, args.format.bytes),
            ends, in_tile);
        if (!op.sink.array()) return;
        write_each(op.sink.array() + runs.first, runs.count, [&](int i) {
          return (i == 0 ? runs.earlier : 0) + (runs.starts[i + 1] - runs.starts[i]);
        });
      });
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_KEYS_RUNS_CUH_
