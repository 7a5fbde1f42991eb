// Finds where a tile's runs of equal keys end.
//
// A tile looks at the next one's first key, and never at the last one's last. The next tile writes
// only once it has heard from this one, so a scan may overwrite its keys.
#ifndef PRIMITIVES_KEYS_ENDS_CUH_
#define PRIMITIVES_KEYS_ENDS_CUH_

#include "primitives/device/marks.cuh"
#include "primitives/device/open_segment.cuh"
#include "primitives/keys/layout.h"

namespace gpuprims::internal {

__device__ inline raw_array keys_of(const gp_key_args &args) {
  return {args.keys, args.format.bytes};
}

// Of an open run's total and its Ends.
template <class Op, class Ends>
using key_lookback =
    marks_lookback<open_segment<typename Op::value, Ends>, GP_SAVES_SCRATCH(kSizes<Op>)>;

struct staged_keys {
  const gp_format &format;
  const marked_tile &tile;
  int count;
  const char *lowest;

  // Every thread calls; the keys may be read when the tile's other loads may.
  __device__ staged_keys(const gp_key_args &args, char *region, const marked_tile &of_tile)
      : format(args.format),
        tile(of_tile),
        count(tile.range.count + !tile.is_last()),
        lowest(keys_of(args).start_staging(region, tile.tiles, {tile.range.begin, count})) {}

  // Marks the items whose next has another key.
  template <class Key>
  __device__ uint64_t changes(Key) const {
    using word = either<sizeof(Key) == 8, uint64_t, uint32_t>;
    const int step = tile.tiles.direction;
    const Key *keys = reinterpret_cast<const Key *>(lowest) + (step < 0 ? count - 1 : 0);
    word next = keys[tile.begin * step];
    const auto changes_where = [&](auto differ) {
      return tile.marks_where([&](int i) {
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
  __device__ uint64_t changes(uint8_t) const {
    static_assert(GP_MARK_BATCH == 8);
    const bool reverse = is_reverse(tile.tiles);
    const int items = tile.end - tile.begin;
    const char *keys = lowest + (reverse ? count - 1 - tile.end : tile.begin);
    const unsigned skew = reinterpret_cast<uintptr_t>(keys) % 4;
    const auto *word = reinterpret_cast<const uint32_t *>(keys - skew);
    const auto differ = [&](uint32_t low, uint32_t high) {
      return __vsetne4(__funnelshift_r(low, high, 8 * skew),
                       __funnelshift_rc(low, high, 8 * skew + 8));
    };
    uint64_t marks = 0;
    uint32_t first = *word;
    GP_NO_UNROLL
    for (int done = 0; done < items; done += GP_MARK_BATCH, word += 2) {
      const uint32_t flags = differ(first, word[1]) | differ(word[1], word[2]) << 4;
      // The product's top byte has bit 0 of each byte, and then bit 4 of each.
      marks |= uint64_t{flags * 0x01020408 >> 24} << done;
      first = word[2];
    }
    return reverse ? __brevll(marks) >> 1 >> (63 - items) : marks & tile.all_marks();
  }

  // Marks the last item of each run.
  __device__ uint64_t ends() const {
    const uint64_t marks = with_word(format.bytes, [&](auto key) { return changes(key); });
    const bool ends_the_call = tile.is_last() && tile.end == tile.range.count;
    return marks | (ends_the_call ? tile.all_marks() ^ tile.all_marks() >> 1 : 0);
  }
};

// The first of a worker's items that follow all of its ends.
__device__ inline int after_last_end(const marked_tile &tile, uint64_t ends) {
  return tile.begin + 64 - __clzll(static_cast<int64_t>(ends));
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_KEYS_ENDS_CUH_
