// Digests of the result bits of seeded calls.
#ifndef TESTS_SUPPORT_DIGEST_H_
#define TESTS_SUPPORT_DIGEST_H_

#include "tests/support/keyed_problem.h"
#include "tests/support/view_problem.h"

class Digest {
 public:
  template <class T>
  void absorb(const std::vector<T> &values) {
    for (const T value : values) digest_ = (digest_ ^ uint64_t(value)) * 0x100000001b3;
  }

  template <class AnyProblem>
  Digest &absorb_results_of(const AnyProblem &problem) {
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

// Rows and columns, short and long.
inline Digest digest_along_axes() {
  Digest digest;
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
    for (const Numbers &shape : {Numbers{2, 30011}, {131, 257}, {9001, 5}}) {
      for (const uint32_t axes : {1, 2})
        digest.absorb_results_of(
            ViewProblem(primitive, {GPU_F32, GPU_F32, GPU_SUM}, {shape, axes}));
    }
  }
  return digest;
}

constexpr uint64_t kAlongAxes = 0xc4fba138708e0d04;

// Their tiles depend on how much shared memory an SM has: here 228 KiB, as from sm_90.
inline Digest digest_of_long_calls() {
  const auto by_offsets = [](gpu_primitive primitive, int64_t n) {
    return Problem(primitive, {GPU_F64, GPU_F64, GPU_SUM}, n)
        .with_offsets(random_offsets(Lengths::kOneGiant, 0, n));
  };
  return Digest()
      .absorb_results_of(Problem(GPU_SCAN_INCLUSIVE, {GPU_F64, GPU_F64, GPU_SUM}, 3200003))
      .absorb_results_of(by_offsets(GPU_REDUCE, 200003))
      .absorb_results_of(by_offsets(GPU_SCAN_INCLUSIVE, 200003));
}

// So do those of most of these scans. The simulator fuses no multiply and add, and a GPU that
// agrees with it has not either.
inline Digest digest_of_statistics() {
  Digest digest;
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
    for (const Operation o : statistics_of(primitive)) {
      const bool is_approximated = o.op == GPU_LOGSUMEXP;
      if (o.out_type >= GPU_F32 && !is_approximated)
        digest.absorb_results_of(Problem(primitive, o, 9001));
    }
  }
  return digest;
}

// So do these: in one tile and in several, with totals that fit in their items and that do not.
inline Digest digest_by_key() {
  Digest digest;
  for (const size_t n : {2003, 4001, 9001, 200003}) {
    const Keys keys(GPU_I32, Lengths::kOneGiant, n);
    for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE})
      digest.absorb_results_of(KeyedProblem({primitive, {GPU_F32, GPU_F32, GPU_SUM}, n}, keys));
    digest.absorb_results_of(KeyedProblem({GPU_REDUCE, {GPU_F64, GPU_F64, GPU_VARIANCE}, n}, keys));
  }
  return digest;
}

constexpr uint64_t kByKey = 0x44030407ed5557af;
constexpr uint64_t kStatistics = 0x6418188031b91417;
constexpr int kLongCallsSharedBytes = 228 << 10;
constexpr uint64_t kLongCalls = 0xf71da6781dcae700;

#endif  // TESTS_SUPPORT_DIGEST_H_
