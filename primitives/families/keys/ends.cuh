// Finds where a tile's runs of equal keys end.
//
// A tile looks at the next tile's first key, and never at the previous tile's last. The next tile
// writes only once it has heard from this one, so a scan may overwrite its keys.
#ifndef PRIMITIVES_FAMILIES_KEYS_ENDS_CUH_
#define PRIMITIVES_FAMILIES_KEYS_ENDS_CUH_

#include "primitives/device/item_flags.cuh"
#include "primitives/device/open_segment.cuh"
#include "primitives/families/keys/args.h"

namespace gpuprims::internal {

__device__ inline raw_array keys_of(const gp_key_args &args) {
  return {args.keys, args.format.bytes};
}

// The lookback of an open run's total and its Ends.
template <class Op, class Ends>
using key_lookback =
    flags_lookback<open_segment<typename Op::value, Ends>, GP_SAVES_SCRATCH(kSizes<Op>)>;

// Keys that are numbers in an array. Other keys are the CUDA header's, and have a Key, which is
// compared by ==, a `load` and a `store`; see template_api.cuh.
struct number_keys {
  in_arguments load, store;
};

template <class Source>
__device__ number_keys keys_with(const Source &) {
  return {};
}

template <class Keys>
struct staged_keys {
  const Keys own;
  const gp_format &format;
  const flagged_tile &tile;
  int count;
  const char *lowest;

  // Every thread calls; the keys may be read when the tile's other loads may.
  __device__ staged_keys(const Keys &keys, const gp_key_args &args, char *region,
                         const flagged_tile &of_tile)
      : own(keys),
        format(args.format),
        tile(of_tile),
        count(tile.range.count + !tile.is_last()),
        lowest(start_staging_either(keys.load, keys_of(args), region, tile.tiles,
                                    {tile.range.begin, count})) {}

  // Flags each item whose successor has another key.
  template <class Key>
  __device__ uint64_t changes(const flagged_tile &cut, Key) const {
    using word = either<sizeof(Key) == 8, uint64_t, uint32_t>;
    const int step = tile.tiles.direction;
    const Key *keys = reinterpret_cast<const Key *>(lowest) + (step < 0 ? count - 1 : 0);
    word next = keys[cut.begin * step];
    const auto changes_where = [&](auto differ) {
      return cut.flags_where([&](int i) {
        const word own = next;
        next = keys[(i + 1) * step];
        return differ(own, next);
      });
    };
    if (usually(!format.infinity)) return changes_where([](word a, word b) { return a != b; });
    return changes_where([&](word a, word b) {
      constexpr word magnitude = static_cast<Key>(~Key{0}) >> 1;
      const bool are_zeros = ((a | b) & magnitude) == 0;
      const bool is_nan = (a & magnitude) > static_cast<word>(format.infinity);
      return ((a != b) & !are_zeros) | is_nan;
    });
  }

  // Bytes are compared four at a time, in the order of their addresses.
  __device__ uint64_t changes(const flagged_tile &cut, uint8_t) const {
    const bool reverse = is_reverse(tile.tiles);
    const uint64_t flags =
        cut.flags_of_bytes(lowest + (reverse ? count - 1 - cut.end : cut.begin),
                           [](auto keys) { return __vsetne4(keys.four, keys.successors); });
    return reverse ? __brevll(flags) >> 1 >> (63 - (cut.end - cut.begin)) : flags;
  }

  __device__ uint64_t changes(const flagged_tile &cut) const {
    if constexpr (is_same<Keys, number_keys>) {
      return with_word(format.bytes, [&](auto key) { return changes(cut, key); });
    } else {
      const int step = tile.tiles.direction;
      const auto *keys =
          reinterpret_cast<const typename Keys::key *>(lowest) + (step < 0 ? count - 1 : 0);
      // A caller's == may follow pointers, so it never sees what lies past the keys.
      const int end = smaller(cut.end, count - 1);
      return cut.flags_where(
          [&](int i) { return i < end && !Keys::are_equal(keys[i * step], keys[(i + 1) * step]); });
    }
  }

  // Flags the last item of each run. `cut` is the tile, or a stint of it.
  __device__ uint64_t ends(const flagged_tile &cut) const {
    const uint64_t flags = changes(cut);
    const bool ends_the_call = tile.is_last() && cut.end == tile.range.count;
    return flags | (ends_the_call ? cut.all_flags() ^ cut.all_flags() >> 1 : 0);
  }
};

// Returns the first of a worker's items that follow all of the worker's ends.
__device__ inline int after_last_end(const flagged_tile &tile, uint64_t ends) {
  return tile.begin + 64 - __clzll(static_cast<int64_t>(ends));
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_KEYS_ENDS_CUH_
