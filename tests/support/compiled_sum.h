// A sum by source_of_sum(), with its memory.
#ifndef TESTS_SUPPORT_COMPILED_SUM_H_
#define TESTS_SUPPORT_COMPILED_SUM_H_

#include "primitives/host/tuning.h"
#include "tests/support/compiled_problem.h"

class CompiledSum {
 public:
  // Short ones take a kernel that is quick to compile.
  explicit CompiledSum(size_t n = 100) : n_(n), in_(std::vector<uint32_t>(n, 1)) {}

  shim_call call(gpu_op op, cudaStream_t stream = nullptr) const {
    shim_call made = shim_call_of(GPU_REDUCE, GPU_CUSTOM, GPU_CUSTOM, op, n_);
    made.in = in_.get();
    made.out = out_.get();
    made.stream = stream;
    return made;
  }

  gpu_status run(gpu_op op, cudaStream_t stream = nullptr) const {
    const shim_call made = call(op, stream);
    return shim_run(&made);
  }

  void expect_extra(uint32_t extra) const { EXPECT_EQ(out_.at<uint32_t>(0), uint32_t(n_ + extra)); }
  void expect_untouched() const { EXPECT_TRUE(out_.read() == Bytes(4, DeviceArray::kPoison)); }

 private:
  size_t n_;
  DeviceArray in_, out_{sizeof(uint32_t)};
};

// Compiles and destroys enough new sources that every older one with no user is unloaded.
inline void crowd_out_idle_sources() {
  static uint32_t extra = 1 << 30;
  for (int i = 0; i <= GP_IDLE_PROGRAMS; ++i) const CompiledOp op(source_of_sum(extra++));
}

#endif  // TESTS_SUPPORT_COMPILED_SUM_H_
