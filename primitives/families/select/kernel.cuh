// Selection in a single pass. Workers flag the items that pass, the block and then the lookback
// count those before them, and the block gathers its outputs through a list of the flags.
//
// A selection may run in place: a tile writes nothing past its own end, and only once it has heard
// from every earlier tile, which posts after it has staged its items.
//
// A Test has
//   item                         the type tested
//   takes_index                  whether the test may read arrays of its own
//   carry                        a gp_carry, for the length
//   functors()                   its selection_functors
//   ready(args)                  a functor (tile, its tested items) that gives a worker's flags
#ifndef PRIMITIVES_FAMILIES_SELECT_KERNEL_CUH_
#define PRIMITIVES_FAMILIES_SELECT_KERNEL_CUH_

#include "primitives/device/kernel_set.cuh"
#include "primitives/device/packed_bytes.cuh"
#include "primitives/families/select/args.h"

namespace gpuprims::internal {

using count_lookback = flags_lookback<uint64_t>;

template <class In = in_arguments, class Out = in_arguments, class Rest = in_arguments,
          class Indices = in_arguments>
struct selection_functors {
  In in;
  Out out;
  Rest out_rest;
  Indices out_indices;
};

// Copies the `count` listed items to out[at] and on.
__device__ inline void gather_items(const gp_select_args &args, void *out, uint64_t at,
                                    const char *items, const position *list, int count) {
  with_word(args.word_bytes, [&](auto word) {
    using Word = decltype(word);
    const auto *from = reinterpret_cast<const Word *>(items);
    const unsigned words = args.item_bytes / sizeof(Word);
    Word *to = static_cast<Word *>(out) + at * words;
    if (usually(words == 1)) return write_each(to, count, [=](int i) { return from[list[i]]; });
    const small_divisor in_item(words);
    write_each(to, count * static_cast<int>(words), [=](int i) {
      const unsigned item = in_item.quotient(i);
      return from[i + (list[item] - item) * words];
    });
  });
}

template <class Store>
__device__ bool is_wanted(const Store &, const void *array) {
  return !is_same<Store, in_arguments> || array;
}

template <bool has_stints, class Test, class AwaitLoads>
__device__ void select_tile(const gp_select_args &args, const Test &test, const flagged_tile &tile,
                            AwaitLoads await_loads) {
  using tested_item = typename Test::item;
  const gp_tiles &tiles = tile.tiles;
  char *spare = dynamic_shared() + GP_STAGED_BYTES(tiles.items, args.item_bytes);
  const auto functors = test.functors();
  const char *items = start_staging_either(functors.in, {args.in, args.item_bytes},
                                           dynamic_shared(), tiles, tile.range);
  const char *tested = items;
  if (args.tested)
    tested = raw_array{args.tested, sizeof(tested_item)}.start_staging(spare, tiles, tile.range);
  const auto flags_of = test.ready(args);
  if (has_stints) prepare_to_pack_bytes();
  await_loads();

  const auto passing = share_flags<has_stints>::of(tile, [&](const flagged_tile &cut) {
    return flags_of(cut, reinterpret_cast<const tested_item *>(tested));
  });
  const auto in_tile = block_scan<GP_TILE_THREADS>(counting<int>{}, passing.count());
  const auto count_earlier = [&] {
    return tile.look_back<count_lookback>(counting<uint64_t>{},
                                          static_cast<uint64_t>(in_tile.total));
  };
  if constexpr (has_stints) {
    if (gp_selects_only_bytes(args.item_bytes, args.out_rest, args.out_indices) &&
        is_worth_packing(tile, in_tile.total)) {
      const packed_bytes packed(spare, items + tile.begin, passing, in_tile);
      const uint64_t earlier = count_earlier();
      packed.write(static_cast<char *>(args.out) + earlier, in_tile.total);
      return write_count(args.flagged, tile, args.out_count, earlier + in_tile.total);
    }
  }

  // The first warp has no flags, and goes on to post the count.
  const flag_list list(tile, spare, passing, in_tile, 0);
  position *rest = list.entries + in_tile.total;  // the list then has room for every item
  if (is_wanted(functors.out_rest, args.out_rest)) {
    passing.inverted(tile).for_each_word([&](uint64_t word, int skipped, int before) {
      list_flags(word, tile.begin + skipped, rest + (tile.begin - in_tile.before + before));
    });
  }
  const uint64_t earlier = count_earlier();

  const auto write_items = [&](auto store, void *array, uint64_t at, const position *listed,
                               int count) {
    if constexpr (is_same<decltype(store), in_arguments>) {
      if (array) gather_items(args, array, at, items, listed, count);
    } else {
      const auto *typed = reinterpret_cast<const tested_item *>(items);
      store_each(store, at, count, [=](int i) { return typed[listed[i]]; });
    }
  };
  list.for_each_window([&](int first, int count) {
    write_items(functors.out, args.out, earlier + first, list.entries, count);
    const auto index = [&](int i) { return tile.range.begin + list.entries[i]; };
    if constexpr (is_same<decltype(functors.out_indices), in_arguments>) {
      if (args.out_indices)
        write_indices(args.flagged, args.out_indices, earlier + first, count, index);
    } else {
      store_each(functors.out_indices, earlier + first, count, index);
    }
  });
  write_items(functors.out_rest, args.out_rest, tile.range.begin - earlier, rest,
              tile.range.count - in_tile.total);
  write_count(args.flagged, tile, args.out_count, earlier + in_tile.total);
}

template <class Scheme, class Test, bool has_stints>
__global__ void __launch_bounds__(GP_TILE_THREADS,
                                  blocks_that_fit(Test::takes_index ? int{GP_INDEXING_BLOCKS_PER_SM}
                                                                    : int{GP_TILE_BLOCKS_PER_SM},
                                                  GP_TILE_THREADS))
    select_kernel(gp_select_args args, const Test test) {
  args.flagged.tiles.direction = 1;  // The direction is 1 already, but now the compiler knows.
  for_each_flagged_tile<Scheme, count_lookback>(
      args.flagged, test.carry,
      [&](const gp_tiles &tiles, uint64_t begin) {
        raw_array{args.in, args.item_bytes}.prefetch(tiles, begin);
        raw_array{args.tested, sizeof(typename Test::item)}.prefetch(tiles, begin);
      },
      [&](const flagged_tile &tile, auto await_loads) {
        select_tile<has_stints>(args, test, tile, await_loads);
      });
}

struct select_kernels : kernel_set {
  template <class Scheme, class Op, gp_variant variant>
  static constexpr auto kernel_for() {
    return select_kernel<Scheme, Op, variant == GP_FLAGS_IN_STINTS>;
  }
};

struct byte_select_kernels : select_kernels {
  static constexpr uint32_t variants(gp_sizes, bool) { return GP_BOTH_FLAG_VARIANTS; }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_SELECT_KERNEL_CUH_
