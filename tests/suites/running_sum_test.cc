// A running sum of floats never falls at an item that is not negative, and repeats itself at a
// zero.
#include "tests/suites/cuda_header/user_kernels.h"
#include "tests/support/compiled_problem.h"
#include "tests/support/in_order.h"

namespace {

struct Form {
  gpu_type in_type, out_type;
  uint32_t flags;
  gpu_primitive primitive;
  bool has_init;
};

constexpr Form kForms[] = {{GPU_F32, GPU_F32, 0, GPU_SCAN_INCLUSIVE, false},
                           {GPU_F32, GPU_F32, GPU_REVERSE, GPU_SCAN_EXCLUSIVE, true},
                           {GPU_F32, GPU_F32, GPU_SKIP_NAN, GPU_SCAN_EXCLUSIVE, false},
                           {GPU_F64, GPU_F64, 0, GPU_SCAN_INCLUSIVE, true},
                           {GPU_BF16, GPU_F32, GPU_REVERSE, GPU_SCAN_INCLUSIVE, true},
                           {GPU_F32, GPU_F64, 0, GPU_SCAN_EXCLUSIVE, true},
                           {GPU_BF16, GPU_BF16, 0, GPU_SCAN_INCLUSIVE, false},
                           {GPU_F32, GPU_F32, GPU_WIDE, GPU_SCAN_EXCLUSIVE, false}};

// An output of `type` that is narrower than the `arithmetic` hides the last bits of its sum, unless
// the sum is halfway between two outputs. Wherever a line of these items begins, its sum spends
// half of its time within a few such bits of that point.
Values items_near_a_tie(size_t n, gpu_type type, gpu_type arithmetic) {
  constexpr size_t kStretch = 331;
  uint64_t seed = n + 1;
  long double drift = 0;
  return made_of(n, [&](size_t i) {
    const long double sign = i / kStretch % 2 ? -1 : 1;
    if (i % kStretch == 0) return sign;
    if (i % kStretch == 1) return std::ldexp(sign, -number_types[type].precision);
    const uint64_t random = next_random(&seed) >> 8;
    if (random % 2) return 0.0L;
    const long double size =
        std::ldexp(0x1p-6L * (random >> 8 & 255), -number_types[arithmetic].precision);
    const long double item = drift > 0 ? -size : size;
    drift += item;
    return item;
  });
}

class RunningSum : public DeviceTest, public testing::WithParamInterface<Form> {
 protected:
  Problem problem(size_t n) {
    const Form form = GetParam();
    const gpu_type arithmetic =
        form.out_type == GPU_F64 || form.flags & GPU_WIDE ? GPU_F64 : GPU_F32;
    items_ = form.out_type == arithmetic ? masked_weights(n, form.in_type)
                                         : items_near_a_tie(n, form.out_type, arithmetic);
    for (size_t i = 0; i < n && form.flags & GPU_SKIP_NAN; i += 1 + i % 13) items_[i] = NAN;
    Problem made(form.primitive, {form.in_type, form.out_type, GPU_SUM}, items_);
    if (form.has_init) made.with_init(0.3L);
    return made.with_flags(form.flags);
  }

  void expect_in_order(const Problem &of, const Outputs &outputs, const Numbers &offsets) const {
    const Values sums = values_of(of, outputs);
    for (size_t line = 0; line + 1 < offsets.size(); ++line) {
      ASSERT_TRUE(follows_its_items(items_, sums, offsets[line], offsets[line + 1],
                                    GetParam().primitive == GPU_SCAN_EXCLUSIVE,
                                    GetParam().flags & GPU_REVERSE))
          << "in line " << line << " of " << offsets.size() - 1;
    }
  }

 private:
  Values items_;
};

INSTANTIATE_TEST_SUITE_P(, RunningSum, testing::ValuesIn(kForms),
                         [](const auto &test) { return std::to_string(test.index); });

TEST_P(RunningSum, Flat) {
  for (const size_t n :
       {size_t{100}, size_t{2003}, size_t{16001}, scaled(600001, 128256), scaled(20000003, 1)}) {
    const Problem flat = problem(n);
    expect_in_order(flat, flat.run(GPU_SCHEME_DEFAULT), {0, int64_t(n)});
    const Problem cut = Problem(flat).with_length(int64_t(n - 1));
    expect_in_order(cut, cut.run(GPU_SCHEME_DEFAULT), {0, int64_t(n - 1)});
  }
}

TEST_P(RunningSum, BySegmentsAndKeys) {
  const auto n = int64_t(scaled(3000001, 40001));
  for (const Lengths lengths : {Lengths::kUniform, Lengths::kPowerLaw, Lengths::kOneGiant}) {
    const Numbers offsets = random_offsets(lengths, 0, n);
    const Problem segments = problem(n).with_offsets(offsets);
    expect_in_order(segments, segments.run(GPU_SCHEME_DEFAULT), offsets);
    const KeyedProblem keyed(problem(n), {GPU_I32, offsets});
    expect_in_order(keyed.items, keyed.run(GPU_SCHEME_DEFAULT), keyed.keys.offsets());
  }
}

TEST_P(RunningSum, AlongRowsAndColumns) {
  const auto n = int64_t(scaled(3000000, 40000));
  for (const int64_t width : {int64_t{3}, int64_t{40}, int64_t{1001}, n / 2}) {
    for (const uint32_t axes : {1, 2}) {
      const View view = {{n / width, width}, axes};
      const ViewProblem along(problem(view.items()), view);
      Numbers offsets = {0};
      while (offsets.back() < int64_t(view.items()))
        offsets.push_back(offsets.back() + view.shape[axes - 1]);
      SCOPED_TRACE(view.describe());
      expect_in_order(along.rows, along.run(GPU_SCHEME_DEFAULT), offsets);
    }
  }
}

using OwnRunningSum = DeviceTest;

TEST_F(OwnRunningSum, ByTheHeaderAndByACompiledOperator) {
  const CompiledOp add(R"(
    typedef float item, state, result, params;
    state identity(void) { return 0; }
    state load(item x, int64_t index, const params *p) { return x; }
    state combine(state earlier, state later) { return earlier + later; }
    result finish(state s, const params *p) { return s; })");
  for (const size_t n : {size_t{16001}, scaled(5000003, 128256)}) {
    const Values items = masked_weights(n, GPU_F32);
    const DeviceArray in(encode(GPU_F32, items));
    const DeviceArray out((n + 1) * sizeof(float));
    const auto expect_in_order = [&] {
      const std::vector<float> sums = out.read<float>();
      EXPECT_TRUE(follows_its_items(items, {sums.begin() + 1, sums.end()}, 0, n));
      EXPECT_NEAR(sums[n], sums[0], sums[0] / 1e4);
      EXPECT_CUDA(cudaMemset(out.get<float>() + 1, 0, n * sizeof(float)));
    };
    ASSERT_OK(sum_and_scan_floats(in.get<float>(), out.get<float>(), n));
    expect_in_order();
    shim_call call = shim_call_of(GPU_SCAN_INCLUSIVE, GPU_CUSTOM, GPU_CUSTOM, add, n);
    call.in = in.get();
    call.out = out.get<float>() + 1;
    ASSERT_OK(shim_run(&call));
    expect_in_order();
  }
}

}  // namespace
