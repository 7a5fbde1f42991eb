// Digests of the result bits of seeded calls.
#ifndef TESTS_SUPPORT_DIGEST_H_
#define TESTS_SUPPORT_DIGEST_H_

#include <map>

#include "tests/support/keyed_problem.h"
#include "tests/support/views/view_problem.h"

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

constexpr uint64_t kEveryReductionLayout = 0xa7a75a9ea9fa0f;
constexpr uint64_t kEveryScanLayout = 0x2a6f5991e7d891cb;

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

constexpr uint64_t kAlongAxes = 0x4ed6b55556b378c9;

// Their tiles depend on how much shared memory an SM has.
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

// The simulator fuses no multiply and add, and a GPU that agrees with it has not either.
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

// These tiles depend on shared memory too: in one tile and in several, with totals that fit in
// their items and that do not.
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

constexpr int kHopperSharedBytes = 228 << 10;

struct TiledDigests {
  uint64_t long_calls, by_key;

  void expect() const {
    digest_of_long_calls().expect(long_calls);
    digest_of_statistics().expect(0x6fbbe6641b63fe96);
    digest_by_key().expect(by_key);
  }
};

// By an SM's shared memory, which is one of these on every GPU that the library runs on. The
// simulator records them all.
inline const std::map<int, TiledDigests> kTiledDigests = {
    {64 << 10, {0xf6bc24834b33804c, 0x7fe341e3843c9f03}},
    {100 << 10, {0xb45640f1b81ddc45, 0x1dd199b23d815c95}},
    {164 << 10, {0x2a0b07ebd226794d, 0x7008c80f0852b132}},
    {kHopperSharedBytes, {0x82c9fd2fba5fe50, 0x7008c80f0852b132}},
};

#endif  // TESTS_SUPPORT_DIGEST_H_
