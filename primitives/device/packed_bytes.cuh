// Gathers a tile's flagged bytes four at a time. A list of positions would take three trips to
// shared memory for each byte that passes, which is more than DRAM leaves time for.
#ifndef PRIMITIVES_DEVICE_PACKED_BYTES_CUH_
#define PRIMITIVES_DEVICE_PACKED_BYTES_CUH_

#include "primitives/device/flag_list.cuh"

namespace gpuprims::internal {

// For any four flags, the low half is the __byte_perm() selector that moves the flagged bytes to
// the front and leaves zeros behind them. The high half counts the bits of those bytes.
struct byte_packings {
  uint32_t of_flags[16];
};

// Every thread calls, and a __syncthreads() must follow.
__device__ inline void prepare_to_pack_bytes() {
  const unsigned flags = threadIdx.x - kWarpSize;  // The first warp is busy with the loads.
  if (flags >= 16) return;
  uint32_t selector = 0x4444;
  GP_UNROLL
  for (int byte = 3; byte >= 0; --byte) {
    if (flags >> byte & 1) selector = selector << 4 | byte;
  }
  block_shared<byte_packings>().of_flags[flags] = 8 * __popc(flags) << 16 | (selector & 0xffff);
}

// Where fewer bytes are flagged, a list is quicker.
__device__ inline bool is_worth_packing(const flagged_tile &tile, int flagged) {
  return flagged > tile.range.count / 3;
}

// Every thread makes one, and after a __syncthreads() calls write().
class packed_bytes {
  uint32_t *const words_;
  uint32_t *next_;
  uint32_t waiting_ = 0, filled_;  // are this worker's bytes of an unfinished word, and its bits

  // Appends those of four bytes whose flags are set. A worker that finishes a word writes all of
  // it, with zeros for the bytes of earlier workers.
  __device__ void append(uint32_t four, uint32_t flags) {
    const uint32_t packing = block_shared<byte_packings>().of_flags[flags % 16];
    const uint32_t kept = __byte_perm(four, 0, packing);
    const uint32_t overflow = __funnelshift_l(kept, 0, filled_);
    waiting_ |= kept << filled_;
    filled_ += packing >> 16;
    if (filled_ < 32) return;
    *next_++ = waiting_;
    waiting_ = overflow;
    filled_ -= 32;
  }

 public:
  // `own` is the byte of this worker's first flag. `region` has room for all of the tile's bytes.
  __device__ packed_bytes(char *region, const char *own, share_flags<true> flags,
                          block_prefix<int> counts)
      : words_(reinterpret_cast<uint32_t *>(region)),
        next_(words_ + counts.before / 4),
        filled_(counts.before % 4 * 8) {
    flags.for_each_word([&](uint64_t word, int skipped, int) {
      shifted_words bytes(own + skipped);
      GP_NO_UNROLL
      for (; word != 0; word >>= 8) {
        append(bytes.next().four, static_cast<uint32_t>(word));
        append(bytes.next().four, static_cast<uint32_t>(word) >> 4);
      }
    });
    if (threadIdx.x == 0) words_[counts.total / 4] = 0;  // No worker finishes this word.
  }

  // Copies out the first `count` of the bytes.
  __device__ void write(char *to, int count) const {
    // This atomic pairs with nothing, as barriers come before it and after it.
    if (waiting_ != 0) atomicOr(next_, waiting_);
    __syncthreads();
    const int head = smaller(static_cast<int>(-reinterpret_cast<uintptr_t>(to) % 4), count);
    const int whole_words = (count - head) / 4;
    write_each(reinterpret_cast<uint32_t *>(to + head), whole_words,
               [&](int i) { return __funnelshift_r(words_[i], words_[i + 1], 8 * head); });
    const int loose = worker_index() + (worker_index() < head ? 0 : 4 * whole_words);
    if (worker_index() >= 0 && loose < count)
      to[loose] = reinterpret_cast<const char *>(words_)[loose];
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_PACKED_BYTES_CUH_
