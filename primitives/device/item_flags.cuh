// Flags: a bit for each item of a worker's share of a staged tile.
#ifndef PRIMITIVES_DEVICE_ITEM_FLAGS_CUH_
#define PRIMITIVES_DEVICE_ITEM_FLAGS_CUH_

#include "primitives/device/block.cuh"
#include "primitives/device/item_flags.h"
#include "primitives/device/tile.cuh"

namespace gpuprims::internal {

template <class Count>
struct counting {
  using value = Count;
  static __device__ Count identity() { return 0; }
  static __device__ Count combine(Count a, Count b) { return a + b; }
};

// Divides numbers below 2^16 by a divisor of up to 256, with a multiplication. Unlike a
// gp_fast_divisor, a small_divisor is cheap enough to make on the device.
struct small_divisor {
  uint32_t reciprocal;

  __device__ explicit small_divisor(uint32_t divisor) : reciprocal((1U << 31) / divisor + 1) {}
  __device__ uint32_t quotient(uint32_t number) const {
    return static_cast<uint32_t>(uint64_t{reciprocal} * (2 * number) >> 32);
  }
};

// An array whose item size only the call knows.
struct raw_array {
  const void *address;  // NULL: there is none
  unsigned item_bytes;

  // Does what start_staging() does for a source, and returns the staged item with the lowest
  // address.
  __device__ const char *start_staging(char *region, const gp_tiles &tiles,
                                       item_range range) const {
    const char *from = static_cast<const char *>(address) + range.lowest_offset(tiles) * item_bytes;
    char *to = staged<char>(region, from, 0, 1).lowest;
    start_load(to, from, range.count * item_bytes);
    return to;
  }

  __device__ void prefetch(const gp_tiles &tiles, uint64_t begin) const {
    if (address)
      prefetch_range(address, tiles.n, item_bytes, begin, tiles.items, is_reverse(tiles));
  }
};

// This type takes the place of a caller's functor, where the kernel's arguments have an array or
// NULL.
struct in_arguments {};

// Stages a range of a caller's `load`, which is a source, or else of the array.
template <class Load>
__device__ const char *start_staging_either(const Load &load, raw_array array, char *region,
                                            const gp_tiles &tiles, item_range range) {
  if constexpr (is_same<Load, in_arguments>) {
    return array.start_staging(region, tiles, range);
  } else {
    return reinterpret_cast<const char *>(start_staging(load, region, tiles, range).lowest);
  }
}

// Returns use(an unsigned integer of the items' size).
template <class Use>
__device__ auto with_word(unsigned bytes, Use use) {
  if (usually(bytes == 4)) return use(uint32_t{});
  if (bytes == 8) return use(uint64_t{});
  return bytes == 1 ? use(uint8_t{}) : use(uint16_t{});
}

// Reads bytes of shared memory four at a time, from any address. It reads up to a word ahead.
class shifted_words {
  const unsigned skew_;
  const uint32_t *word_;
  uint32_t low_;

 public:
  struct bytes {
    uint32_t four, successors;  // Each successor is the byte after one of the four.
  };

  __device__ explicit shifted_words(const void *first)
      : skew_(reinterpret_cast<uintptr_t>(first) % 4),
        word_(reinterpret_cast<const uint32_t *>(static_cast<const char *>(first) - skew_)),
        low_(*word_) {}

  __device__ bytes next() {
    const uint32_t low = low_;
    low_ = *++word_;
    return {__funnelshift_r(low, low_, 8 * skew_), __funnelshift_rc(low, low_, 8 * skew_ + 8)};
  }
};

template <class T, bool saves_scratch = false>
using flags_lookback = lookback<T, GP_ROOMY_SLOT_WORDS(sizeof(T), saves_scratch)>;

// A tile, and this thread's items in it.
struct flagged_tile {
  const gp_tiles &tiles;
  ticket own;
  item_range range;
  int listed;  // are the positions that the tile's list holds: at least half of its items
  int share, begin, end;

  __device__ flagged_tile(const gp_tiles &all, ticket drawn, uint32_t list_room)
      : tiles(all),
        own(drawn),
        range(range_of_tile(all, drawn.tile)),
        listed(static_cast<int>(list_room)) {
    share = static_cast<int>((tiles.items + GP_TILE_WORKERS - 1) / GP_TILE_WORKERS);
    begin = smaller(larger(worker_index(), 0) * share, range.count);
    end = smaller(larger(worker_index() + 1, 0) * share, range.count);
  }

  // Returns the same tile, with this thread's items cut to the stint that has `skipped` before
  // it.
  __device__ flagged_tile stint(int skipped) const {
    flagged_tile cut = *this;
    cut.begin = smaller(begin + skipped, end);
    cut.end = smaller(cut.begin + int{GP_STINT_ITEMS}, end);
    return cut;
  }

  __device__ bool is_last() const { return own.tile == tiles.grid.parts - 1; }
  __device__ uint64_t all_flags() const { return (uint64_t{1} << (end - begin)) - 1; }

  // is_flagged(position) is also asked of up to GP_FLAG_BATCH - 1 positions past the end. Those
  // answers are ignored.
  template <class IsFlagged>
  __device__ uint64_t flags_where(IsFlagged is_flagged) const {
    uint64_t flags = 0;
    GP_NO_UNROLL
    for (int first = begin; first < end; first += GP_FLAG_BATCH) {
      uint32_t of_batch = 0;
      GP_UNROLL
      for (int i = 0; i < GP_FLAG_BATCH; ++i) {
        if (is_flagged(first + i)) of_batch |= 1U << i;
      }
      flags |= uint64_t{of_batch} << (first - begin);
    }
    return flags & all_flags();
  }

  // Returns a flag for each of this worker's bytes, which lie from `lowest` on, in the order of
  // their addresses. mark(shifted_words::bytes) gives a word whose bytes are 1 or 0.
  template <class Mark>
  __device__ uint64_t flags_of_bytes(const void *lowest, Mark mark) const {
    static_assert(GP_FLAG_BATCH == 8);
    shifted_words bytes(lowest);
    uint64_t flags = 0;
    GP_NO_UNROLL
    for (int done = 0; done < end - begin; done += GP_FLAG_BATCH) {
      const uint32_t first = mark(bytes.next());
      // The product's top byte has bit 0 of each byte, and then bit 4 of each.
      flags |= uint64_t{(first + mark(bytes.next()) * 16) * 0x01020408 >> 24} << done;
    }
    return flags & all_flags();
  }

  // Does what flags_where() does, but asks only of the tile's items, and in neighbouring lanes of
  // neighbouring batches. Any array that is_flagged() reads is then read in a few cache lines at a
  // time. Its loads may wait for each other, but only a batch's first has to miss the L1.
  template <class IsFlagged>
  __device__ uint64_t flags_where_across_lanes(IsFlagged is_flagged) const {
    constexpr unsigned lanes_of_word = 32 / GP_FLAG_BATCH,
                       words_of_round = kWarpSize / lanes_of_word;
    const unsigned first = shuffle_from(begin, 0);
    const unsigned count = shuffle_from(end, kWarpSize - 1) - first;
    const unsigned lane = lane_index();
    // The warp's flags are up to 64 words, and lane k keeps words k and k + 32.
    uint32_t kept[2] = {};
    GP_NO_UNROLL
    for (unsigned word = 0; 32 * word < count; word += words_of_round) {
      const unsigned batch = 32 * word + lane * GP_FLAG_BATCH;
      uint32_t flags = 0;
      const auto ask = [&](unsigned i) { flags |= uint32_t{is_flagged(first + batch + i)} << i; };
      if (usually(batch + GP_FLAG_BATCH <= count)) {
        GP_UNROLL
        for (unsigned i = 0; i < GP_FLAG_BATCH; ++i) ask(i);
      } else {
        GP_NO_UNROLL
        for (unsigned i = 0; batch + i < count; ++i) ask(i);
      }
      flags <<= lane % lanes_of_word * GP_FLAG_BATCH;
      GP_UNROLL
      for (unsigned distance = 1; distance < lanes_of_word; distance *= 2)
        flags |= shuffle_across(flags, distance);
      flags = shuffle_from(flags, lane % words_of_round * lanes_of_word);
      if (lane - lane % words_of_round == word) kept[0] = flags;
      if (lane - lane % words_of_round + kWarpSize == word) kept[1] = flags;
    }

    const unsigned bit = begin - first;
    uint32_t words[3];
    GP_UNROLL
    for (unsigned i = 0; i < 3; ++i) {
      const unsigned wanted = bit / kWarpSize + i;
      const uint32_t early = shuffle_from(kept[0], wanted % kWarpSize);
      const uint32_t late = shuffle_from(kept[1], wanted % kWarpSize);
      words[i] = wanted < kWarpSize ? early : late;
    }
    const uint64_t high = __funnelshift_r(words[1], words[2], bit);
    return (high << 32 | __funnelshift_r(words[0], words[1], bit)) & all_flags();
  }

  // Does what lookback::total_before() does, but always includes a __syncthreads().
  template <class Lookback, class Op, class T>
  __device__ T look_back(const Op &op, const T &total) const {
    if (!tiles.grid.scratch) __syncthreads();
    return Lookback::total_before(op, tiles.grid, own, total);
  }
};

// The flags of a worker's whole share.
template <bool has_stints>
struct share_flags {
  uint64_t early, late;  // are the two stints' flags. Without stints, all are early.

  // flags_of(tile) gives a word of flags, for the tile itself or for each stint.
  template <class FlagsOf>
  static __device__ share_flags of(const flagged_tile &tile, FlagsOf flags_of) {
    if constexpr (has_stints) {
      share_flags made = {};
      GP_NO_UNROLL
      for (int skipped = 0; skipped < tile.share; skipped += GP_STINT_ITEMS) {
        made.late = flags_of(tile.stint(skipped));
        if (skipped == 0) made = {made.late, 0};
      }
      return made;
    } else {
      return {flags_of(tile), 0};
    }
  }

  __device__ int count() const { return __popcll(early) + __popcll(late); }

  __device__ share_flags inverted(const flagged_tile &tile) const {
    const share_flags all = of(tile, [](const flagged_tile &cut) { return cut.all_flags(); });
    return {early ^ all.early, late ^ all.late};
  }

  // Calls use(a word of flags, the share's items before that word, the flags before it).
  template <class Use>
  __device__ void for_each_word(Use use) const {
    GP_NO_UNROLL
    for (bool is_late = false;; is_late = true) {
      use(is_late ? late : early, is_late ? GP_STINT_ITEMS : 0, is_late ? __popcll(early) : 0);
      if (!has_stints || is_late || late == 0) return;
    }
  }
};

// Calls work(tile, await_loads) for each of this block's tiles. Even a call of no items has one
// tile. The work starts its loads, and may read them after await_loads(). prefetch(tiles, begin)
// asks for a tile's inputs ahead of time.
template <class Scheme, class Lookback, class Prefetch, class Work>
__device__ void for_each_flagged_tile(const gp_flagged_tiles &given, const gp_carry &carry,
                                      Prefetch prefetch, Work work) {
  follow_previous_kernel();
  gp_tiles tiles = given.tiles;
  // The next line changes no value. It makes the compiler read the mode as the kernel starts, and
  // not on the way to the first ticket, which saves a call of a few waves 2% of its time.
  if (tiles.grid.length_bytes) tiles.grid = known_to_draw(tiles.grid);
  const auto prepare = [&] {
    if (has_length(tiles.grid)) {
      constexpr uint32_t slot_value_bytes = sizeof(typename Lookback::slot_type) / 2;
      cut_tiles(tiles, carry, {GP_TILE_WORKERS, GP_FEWEST_FLAGS, 1, slot_value_bytes});
    }
    prefetch_early<Lookback>(tiles, [&](uint64_t begin) { prefetch(tiles, begin); });
    prepare_loads();
  };
  for_each_tile<Scheme, true>(tiles.grid, prepare, [&](ticket own, unsigned round) {
    if (gp_is_paced(given.pace, tiles.grid.parts)) await_pace(given.pace, own.tile);
    const flagged_tile tile(tiles, own, given.listed);
    work(tile, [&] {
      if (threadIdx.x == GP_TILE_THREADS - kWarpSize)  // the first thread is busy with the loads
        prefetch(tiles, tile.range.begin + tiles.prefetch_distance);
      finish_loads(round);
      __syncthreads();
    });
  });
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_ITEM_FLAGS_CUH_
