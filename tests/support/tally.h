// A sum of n copies of a value that changes between calls, under any primitive. Stale, shared or
// dirty scratch gives a wrong answer at once.
#ifndef TESTS_SUPPORT_TALLY_H_
#define TESTS_SUPPORT_TALLY_H_

#include "tests/support/harness.h"

// The primitives that use scratch in different ways.
enum class Kind { kReduce };
constexpr Kind kKinds[] = {Kind::kReduce};

class Tally {
 public:
  Tally(Kind kind, size_t n, gpu_type out_type = GPU_U32)
      : call(shim_call_of(GPU_REDUCE, GPU_U32, out_type, GPU_SUM, n)),
        kind_(kind),
        in_(n * sizeof(uint32_t)),
        out_(number_types[out_type].bytes) {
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
    ASSERT_EQ(integer_at(call.shape.out_type, out.data(), 0), item_ * call.shape.n & mask)
        << "kind " << int(kind_);
  }

  void run_and_check(int byte, cudaStream_t stream = nullptr) {
    fill(byte, stream);
    ASSERT_OK(queue(stream));
    expect_result();
  }

  shim_call call;

 private:
  Kind kind_;
  DeviceArray in_, out_;
  uint64_t item_ = 0;
};

#endif  // TESTS_SUPPORT_TALLY_H_
