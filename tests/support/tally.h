// A sum of n copies of a value that changes between calls, under any primitive. Stale, shared or
// dirty scratch gives a wrong answer at once.
#ifndef TESTS_SUPPORT_TALLY_H_
#define TESTS_SUPPORT_TALLY_H_

#include <optional>

#include "tests/support/harness.h"

// The primitives that use scratch in different ways.
enum class Kind { kReduce, kScan, kRowSums, kSegmentSums };
constexpr Kind kKinds[] = {Kind::kReduce, Kind::kScan, Kind::kRowSums, Kind::kSegmentSums};

class Tally {
 public:
  Tally(Kind kind, size_t n, gpu_type out_type = GPU_U32)
      : call(shim_call_of(kind == Kind::kScan ? GPU_SCAN_INCLUSIVE : GPU_REDUCE, GPU_U32, out_type,
                          GPU_SUM, n)),
        kind_(kind),
        in_(n * sizeof(uint32_t)),
        out_(output_count_of(&call.shape) * number_types[out_type].bytes) {
    if (kind == Kind::kSegmentSums)
      one_segment_.offsets = offsets_.emplace(std::vector<int64_t>{0, int64_t(n)}).get();
    if (kind == Kind::kRowSums || kind == Kind::kSegmentSums) call.shape.segments = &one_segment_;
    call.in = in_.get();
    call.out = out_.get();
  }

  // Every byte of the input becomes `byte`.
  void fill(int byte, cudaStream_t stream) {
    EXPECT_CUDA(cudaMemsetAsync(in_.get(), byte, call.shape.n * sizeof(uint32_t), stream));
    item_ = 0x01010101U * (byte & 0xff);
  }

  gpu_status queue(cudaStream_t stream) {
    call.stream = stream;
    return shim_run(&call);
  }

  void expect_result() const {
    const Bytes out = out_.read();
    const uint64_t mask = call.shape.out_type == GPU_U32 ? UINT32_MAX : UINT64_MAX;
    for (size_t i = 0; i < output_count_of(&call.shape); ++i) {
      const uint64_t items = is_scan(&call.shape) ? i + 1 : call.shape.n;
      const uint64_t got = integer_at(call.shape.out_type, out.data(), i);
      if (got != (item_ * items & mask))
        FAIL() << "kind " << int(kind_) << ": out[" << i << "] is " << got;
    }
  }

  void run_and_check(int byte, cudaStream_t stream = nullptr) {
    fill(byte, stream);
    ASSERT_OK(queue(stream));
    expect_result();
  }

  shim_call call;

 private:
  gpu_segments one_segment_ = {1, nullptr, GPU_I64};
  std::optional<DeviceArray> offsets_;
  Kind kind_;
  DeviceArray in_, out_;
  uint64_t item_ = 0;
};

// Several blocks, under every primitive.
constexpr size_t kSeveralBlocks = 20000;

// Calls visit(kind, scheme) for each scheme of each kind of call.
template <class Visit>
void for_each_use(Visit visit) {
  for (const Kind kind : kKinds) {
    for (const gpu_scheme scheme : built_schemes()) visit(kind, scheme);
  }
}

#endif  // TESTS_SUPPORT_TALLY_H_
