// Digests of the result bits of seeded calls.
#ifndef TESTS_SUPPORT_DIGEST_H_
#define TESTS_SUPPORT_DIGEST_H_

#include "tests/support/problem.h"

class Digest {
 public:
  template <class T>
  void absorb(const std::vector<T> &values) {
    for (const T value : values) digest_ = (digest_ ^ uint64_t(value)) * 0x100000001b3;
  }

  Digest &absorb_results_of(const Problem &problem) {
    const Outputs outputs = problem.run(GPU_SCHEME_DEFAULT);
    absorb(outputs.values);
    absorb(outputs.indices);
    return *this;
  }

  void expect(uint64_t recorded) const {
    EXPECT_EQ(digest_, recorded) << "it is now 0x" << std::hex << digest_;
  }

 private:
  uint64_t digest_ = 1;
};

// An f32 sum in each layout that its primitive has, up to a length that the simulator can bear.
inline Digest digest_of_every_layout(gpu_primitive primitive) {
  Digest digest;
  for (const size_t n : {2003, 4001, 8009, 16001, 270001, 600001})
    digest.absorb_results_of(Problem(primitive, {GPU_F32, GPU_F32, GPU_SUM}, n));
  return digest;
}

constexpr uint64_t kEveryReductionLayout = 0xa31b9e0da2b80749;
constexpr uint64_t kEveryScanLayout = 0x9db4c24a26d45365;

// Tiles in shared memory depend on how much of it an SM has: here 228 KiB, as from sm_90.
inline Digest digest_of_a_long_scan() {
  return Digest().absorb_results_of(
      Problem(GPU_SCAN_INCLUSIVE, {GPU_F64, GPU_F64, GPU_SUM}, 3200003));
}

constexpr int kLongScanSharedBytes = 228 << 10;
constexpr uint64_t kLongScan = 0xf95069f3bb1a6780;

#endif  // TESTS_SUPPORT_DIGEST_H_
