// Digests of the result bits of a seeded matrix of calls. A change that is meant to leave the order
// of operations alone leaves these alone. Bits depend on the device, so each has its own row.
#include <map>

#include "tests/suites/user_kernels.h"
#include "tests/support/problem.h"
#include "tests/support/segmentations.h"

namespace {

enum Group {
  kReduce,
  kArgReduce,
  kScan,
  kSegmentedReduce,
  kSegmentedScan,
  kExact,
  kHeader,
  kGroups
};

struct Device {
  std::vector<size_t> lengths;
  uint64_t digests[kGroups];
};

// By the number of multiprocessors: the simulator, and an H100 SXM.
const std::map<size_t, Device> kDevices = {
    {3,
     {{0, 777, 40003},
      {0xc159276f2fe92de1, 0x9bea0ed0500826d6, 0x58b43f3c7253a687, 0x22cc506c71475128,
       0xfbe8f2fc2c68d475, 0x568725df1115e0e6, 0xa9552c8bd0bd75cf}}},
    {132,
     {{0, 1, 777, 40003, 1000003, 9000011},
      {0x2a8aa4592de35c1c, 0xf636936cab2a93d1, 0x5f0974da47f2830d, 0xc925da7076c5cbdb,
       0xb4b25526e5f7867e, 0x3d34478313d4f413, 0xc9b3c78bdf050f10}}},
};

class Bits : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    if (!kDevices.count(multiprocessors())) GTEST_SKIP() << "no bits are recorded for this GPU";
  }

  static const Device &device() { return kDevices.at(multiprocessors()); }

  template <class T>
  void absorb(const std::vector<T> &values) {
    for (const T value : values) digest_ = (digest_ ^ uint64_t(value)) * 0x100000001b3;
  }

  void absorb_results_of(const Problem &problem) {
    const Outputs outputs = problem.run(GPU_SCHEME_DEFAULT);
    absorb(outputs.values);
    absorb(outputs.indices);
  }

  // Every operation at every length. The options take turns, and so do the kinds of segments.
  void absorb_calls_of(gpu_primitive primitive, bool segmented) {
    unsigned turn = 0;
    for (const Operation operation : operations_of(primitive)) {
      const bool is_float = number_types[operation.in_type].precision;
      for (const size_t n : device().lengths) {
        if (!is_float && n > 1000003) continue;  // no order of operations shows in an integer
        const uint64_t choice = (++turn * 0x9e3779b97f4a7c15) >> 40;
        const bool skips = choice & 1;
        Problem problem(primitive, operation, n, skips ? DATA_WITH_NAN : DATA_MIXED);
        const bool reversed = choice & 2 && is_scan(&problem.call.shape);
        problem.with_flags((skips ? GPU_SKIP_NAN : 0) | (reversed ? GPU_REVERSE : 0));
        if (choice & 4 && primitive != GPU_ARG_REDUCE) problem.with_init(3);
        if (segmented && n == 777) {
          problem.with_rows(37);
        } else if (segmented) {
          problem.with_offsets(random_offsets(kAllLengths[choice / 8 % 4], 0, int64_t(n)),
                               choice & 32 ? GPU_I32 : GPU_I64);
        }
        absorb_results_of(problem);
      }
    }
  }

  void expect_digest_of(Group group) const {
    EXPECT_EQ(digest_, device().digests[group]) << "it is now 0x" << std::hex << digest_;
  }

 private:
  uint64_t digest_ = 1;
};

TEST_F(Bits, OfReductions) {
  absorb_calls_of(GPU_REDUCE, false);
  expect_digest_of(kReduce);
}

TEST_F(Bits, OfArgReductions) {
  absorb_calls_of(GPU_ARG_REDUCE, false);
  absorb_calls_of(GPU_ARG_REDUCE, true);
  expect_digest_of(kArgReduce);
}

TEST_F(Bits, OfScans) {
  absorb_calls_of(GPU_SCAN_INCLUSIVE, false);
  absorb_calls_of(GPU_SCAN_EXCLUSIVE, false);
  expect_digest_of(kScan);
}

TEST_F(Bits, OfSegmentedReductions) {
  absorb_calls_of(GPU_REDUCE, true);
  expect_digest_of(kSegmentedReduce);
}

TEST_F(Bits, OfSegmentedScans) {
  absorb_calls_of(GPU_SCAN_INCLUSIVE, true);
  absorb_calls_of(GPU_SCAN_EXCLUSIVE, true);
  expect_digest_of(kSegmentedScan);
}

TEST_F(Bits, OfExactSums) {
  for (const gpu_type type : {GPU_F16, GPU_BF16, GPU_F32, GPU_F64}) {
    for (const size_t n : device().lengths) {
      Problem problem(GPU_REDUCE, {type, type, GPU_SUM}, n);
      absorb_results_of(problem.with_flags(GPU_EXACT).with_init(0.5));
      const DeviceArray in(problem.input);
      const DeviceArray sum(Bytes(sizeof(gpu_exact_sum)));
      problem.call.in = in.get();
      ASSERT_OK(shim_exact_add(&problem.call, sum.get<gpu_exact_sum>()));
      absorb(sum.read<int64_t>());
    }
  }
  expect_digest_of(kExact);
}

TEST_F(Bits, OfTheCudaHeadersArrayForms) {
  for (const size_t n : device().lengths) {
    const DeviceArray in(Problem(GPU_REDUCE, {GPU_F32, GPU_F32, GPU_SUM}, n).input);
    const DeviceArray out((n + 1) * sizeof(float));
    ASSERT_OK(sum_and_scan_floats(in.get<float>(), out.get<float>(), n));
    absorb(out.read());
  }
  expect_digest_of(kHeader);
}

}  // namespace
