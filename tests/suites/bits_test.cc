// Digests of the result bits of a seeded matrix of calls. A change that is meant to leave the order
// of operations alone leaves these alone.
#include "tests/suites/cuda_header/user_kernels.h"
#include "tests/support/digest.h"
#include "tests/support/segmentations.h"

namespace {

// Every operation at every length. The options take turns, and so do the kinds of segments.
void absorb_calls_of(gpu_primitive primitive, bool segmented, const std::vector<size_t> &lengths,
                     Digest *digest) {
  unsigned turn = 0;
  for (const Operation operation : operations_of(primitive)) {
    const bool is_float = number_types[operation.in_type].precision;
    for (const size_t n : lengths) {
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
      digest->absorb_results_of(problem);
    }
  }
}

// Calls this short are cut alike on every device, so one digest serves the simulator and any GPU.
class Bits : public DeviceTest {
 protected:
  const std::vector<size_t> lengths_ = {0, 777, 40003};
  Digest digest_;
};

TEST_F(Bits, OfReductions) {
  absorb_calls_of(GPU_REDUCE, false, lengths_, &digest_);
  digest_.expect(0xdcdecd0a0879b0f1);
  digest_of_every_layout(GPU_REDUCE).expect(kEveryReductionLayout);
}

TEST_F(Bits, OfAReductionInGroupsOfParts) {
  digest_.absorb_results_of(Problem(GPU_REDUCE, {GPU_F64, GPU_F64, GPU_SUM}, 17000003))
      .expect(0x171493cacc960d7e);
}

TEST_F(Bits, OfScans) {
  absorb_calls_of(GPU_SCAN_INCLUSIVE, false, lengths_, &digest_);
  absorb_calls_of(GPU_SCAN_EXCLUSIVE, false, lengths_, &digest_);
  digest_.expect(0xdb58c2927f4ec1c9);
  digest_of_every_layout(GPU_SCAN_INCLUSIVE).expect(kEveryScanLayout);
}

// One instruction makes them from sm_80 on, and portable code before that.
TEST_F(Bits, OfTheNanThatAMinimumGives) {
  for (const gpu_op op : {GPU_MIN, GPU_MAX}) {
    Problem problem(GPU_REDUCE, {GPU_F32, GPU_F32, op}, {1, 2, 3});
    problem.input[6] = problem.input[7] = 0xff;
    EXPECT_EQ(problem.check().values, (Bytes{0xff, 0xff, 0xff, 0x7f}));
  }
}

TEST_F(Bits, OfTheCudaHeadersArrayForms) {
  for (const size_t n : lengths_) {
    const DeviceArray in(Problem(GPU_REDUCE, {GPU_F32, GPU_F32, GPU_SUM}, n).input);
    const DeviceArray out((n + 1) * sizeof(float));
    ASSERT_OK(sum_and_scan_floats(in.get<float>(), out.get<float>(), n));
    digest_.absorb(out.read());
  }
  digest_.expect(0x7d91a07428f5a763);
}

TEST_F(Bits, AlongAxes) { digest_along_axes().expect(kAlongAxes); }

// These two calls have no order of operations, so their digests hold on any device. The simulator
// cannot bear the longer lengths.
const std::vector<size_t> kEveryLength = {0, 1, 777, 40003, 1000003, 9000011};

Digest digest_of_arg_reductions(const std::vector<size_t> &lengths) {
  Digest digest;
  absorb_calls_of(GPU_ARG_REDUCE, false, lengths, &digest);
  absorb_calls_of(GPU_ARG_REDUCE, true, lengths, &digest);
  return digest;
}

Digest digest_of_exact_sums(const std::vector<size_t> &lengths) {
  Digest digest;
  for (const gpu_type type : {GPU_F16, GPU_BF16, GPU_F32, GPU_F64}) {
    for (const size_t n : lengths) {
      Problem problem(GPU_REDUCE, {type, type, GPU_SUM}, n);
      digest.absorb_results_of(problem.with_flags(GPU_EXACT).with_init(0.5));
      const DeviceArray in(problem.input);
      const DeviceArray sum(Bytes(sizeof(gpu_exact_sum)));
      problem.call.in = in.get();
      EXPECT_OK(shim_exact_add(&problem.call, sum.get<gpu_exact_sum>()));
      digest.absorb(sum.read<int64_t>());
    }
  }
  return digest;
}

TEST_F(Bits, OfArgReductions) {
  digest_of_arg_reductions(lengths_).expect(0x9bea0ed0500826d6);
  if (scaled(1, 0)) digest_of_arg_reductions(kEveryLength).expect(0xf636936cab2a93d1);
}

TEST_F(Bits, OfExactSums) {
  digest_of_exact_sums(lengths_).expect(0x568725df1115e0e6);
  if (scaled(1, 0)) digest_of_exact_sums(kEveryLength).expect(0x3d34478313d4f413);
}

// These lengths are beyond the simulator, and their tiles depend on an SM's shared memory.
const std::vector<size_t> kLongLengths = {1000003, 9000011};

TEST_F(Bits, OfSegmentedReductions) {
  absorb_calls_of(GPU_REDUCE, true, lengths_, &digest_);
  digest_.expect(0x12c8b1ce1e314fdc);
  if (shared_bytes_of_a_multiprocessor() != kHopperSharedBytes) return;
  absorb_calls_of(GPU_REDUCE, true, kLongLengths, &digest_);
  digest_.expect(0x389eb49a65a35d9a);
}

TEST_F(Bits, OfSegmentedScans) {
  absorb_calls_of(GPU_SCAN_INCLUSIVE, true, lengths_, &digest_);
  absorb_calls_of(GPU_SCAN_EXCLUSIVE, true, lengths_, &digest_);
  digest_.expect(0x874595dd174af64d);
  if (shared_bytes_of_a_multiprocessor() != kHopperSharedBytes) return;
  absorb_calls_of(GPU_SCAN_INCLUSIVE, true, kLongLengths, &digest_);
  digest_.expect(0x7bf500d398c42d8e);
}

}  // namespace
