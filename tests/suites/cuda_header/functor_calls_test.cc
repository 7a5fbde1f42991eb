// gpuprims.cuh: reductions and scans over loads and stores, with options.
#include <numeric>

#include "tests/suites/cuda_header/functor_trial.h"
#include "tests/support/keyed_problem.h"

namespace {

constexpr gpu_status kInvalid = GPU_ERROR_INVALID_ARGUMENT;

TYPED_TEST_SUITE(Functors, Forms);

TYPED_TEST(Functors, KeepOrderInFlatCalls) {
  for (const size_t n :
       {size_t{0}, size_t{1}, size_t{225}, size_t{2561}, this->many(), this->many() + 509}) {
    for (const gpu_primitive primitive : kPrimitives) this->check({primitive, n});
  }
}

TYPED_TEST(Functors, KeepOrderInLongFlatCalls) {
  constexpr size_t bytes = sizeof(typename TypeParam::value);
  const size_t n = scaled(bytes <= 4 ? 40000003 : bytes <= 16 ? 7000003 : 2100001, 9001);
  for (const gpu_primitive primitive : kPrimitives) this->check({primitive, n});
}

TYPED_TEST(Functors, TouchNothingPastALengthOnTheDevice) {
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_EXCLUSIVE}) {
    for (const size_t length : {size_t{0}, size_t{300}, this->many() - 1}) {
      Trial<TypeParam> trial(primitive, this->many());
      trial.use_length(int64_t(length));
      this->check(std::move(trial));
    }
  }
}

TYPED_TEST(Functors, KeepOrderInSegments) {
  const size_t n = this->many();
  for (const Lengths lengths : kAllLengths) {
    for (const gpu_primitive primitive : kPrimitives)
      this->check({primitive, n, random_offsets(lengths, 5, int64_t(n) - 7)});
  }
  for (const gpu_primitive primitive : kPrimitives) {
    const auto row = int64_t(n / 3);
    Trial<TypeParam> rows(primitive, 3 * row, {0, row, 2 * row, 3 * row});
    rows.segments.offsets = nullptr;
    this->check(std::move(rows));
  }
}

TYPED_TEST(Functors, KeepOrderByKey) {
  const size_t n = this->many() / scaled(1, 3);
  for (const Lengths lengths : {Lengths::kPowerLaw, Lengths::kOneGiant}) {
    const Keys keys(GPU_I16, lengths, n);
    const DeviceArray in(keys.bytes);
    const DeviceArray out(keys.first_keys().size());
    int64_t count = 0;
    for (const gpu_primitive primitive : kPrimitives) {
      Trial<TypeParam> trial(primitive, n, keys.offsets());
      trial.call.keys = in.get<int16_t>();
      trial.call.out_keys = out.get<int16_t>();
      trial.call.out_count = &count;
      this->check(std::move(trial));
    }
    EXPECT_EQ(count, int64_t(keys.offsets().size()) - 1);
    EXPECT_TRUE(out.read() == keys.first_keys());
  }
}

TYPED_TEST(Functors, APlanSizesAWorkspaceAndRunsNothing) {
  const size_t n = this->many();
  for (const auto &offsets : {std::vector<int64_t>{}, {0, 9, int64_t(n)}}) {
    for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
      Trial<TypeParam> trial(primitive, n, offsets);
      gpu_plan plan = {};
      plan.size = sizeof(plan);
      trial.call.plan = &plan;
      ASSERT_OK(trial.run());
      trial.expect_untouched();
      ASSERT_GT(plan.blocks, 1U);

      const DeviceArray memory(plan.scratch_bytes);
      trial.call.plan = nullptr;
      ASSERT_OK(shim_workspace_create(memory.get(), 64, &trial.call.options.workspace));
      expect_refusal(trial.run(), kInvalid, "has 64 bytes");
      shim_workspace_destroy(trial.call.options.workspace);
      ASSERT_OK(
          shim_workspace_create(memory.get(), plan.scratch_bytes, &trial.call.options.workspace));
      ASSERT_OK(shim_release_scratch());
      const size_t held = shim_scratch_bytes();
      ASSERT_OK(trial.run());
      trial.expect_results();
      EXPECT_EQ(shim_scratch_bytes(), held);
      EXPECT_TRUE(has_clear_front(memory));
      shim_workspace_destroy(trial.call.options.workspace);
    }
  }
}

TYPED_TEST(Functors, APlansWorkspaceServesLessDataToo) {
  const gpu_segments one_row = {1, nullptr, GPU_I32};
  for (const gpu_segments *segments : {static_cast<const gpu_segments *>(nullptr), &one_row}) {
    for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
      gpu_plan plan = {};
      plan.size = sizeof(plan);
      for (size_t n = 1; n < size_t{1} << 32; n += 1 + n / 32) {
        const size_t for_less = plan.scratch_bytes;
        ASSERT_OK(TypeParam::run(
            {primitive, n, segments, nullptr, nullptr, nullptr, nullptr, GPU_OPTIONS_INIT, &plan}));
        ASSERT_GE(plan.scratch_bytes, for_less) << "primitive " << primitive << ", n " << n;
      }
    }
  }
}

using FunctorCases = DeviceTest;

TEST_F(FunctorCases, AResultOf64BytesReachesTheStack) {
  Trial<widest_in_arrays> trial(GPU_REDUCE, 3001);
  std::vector<widest> results(3, widest::identity());
  std::vector<widest> expected = results;
  trial.use_init(false);
  trial.for_each_result([](size_t) {}, [&](size_t, const widest &result) { expected[1] = result; });
  trial.call.out = &results[1];
  ASSERT_OK(trial.run());
  EXPECT_EQ(bytes_of(results), bytes_of(expected));

  const Graph graph([&](cudaStream_t stream) {
    trial.call.stream = stream;
    expect_refusal(trial.run(), kInvalid, "cannot be captured");
  });
}

TEST_F(FunctorCases, AGraphKeepsItsFunctorsAndItsInit) {
  for (const gpu_primitive primitive : kPrimitives) {
    Trial<matrices_by_functors> trial(primitive, 3001);
    trial.use_init(false);
    const Graph graph([&](cudaStream_t stream) {
      trial.call.stream = stream;
      EXPECT_OK(trial.run());
    });
    graph.replay(nullptr);
    graph.replay(nullptr);
    trial.expect_results(2);
  }
}

TEST_F(FunctorCases, TheSchemeLeftOutIsThatOfTheSameCallInC) {
  for (const gpu_primitive primitive : kPrimitives) {
    for (const size_t n : {size_t{1} << 20, size_t{1} << 26}) {
      const shim_call in_c = shim_call_of(primitive, GPU_U32, GPU_U32, GPU_SUM, n);
      gpu_plan expected;
      ASSERT_OK(shim_describe(&in_c, &expected));
      gpu_plan plan = {};
      plan.size = sizeof(plan);
      ASSERT_OK(words_from_load::run(
          {primitive, n, nullptr, nullptr, nullptr, nullptr, nullptr, GPU_OPTIONS_INIT, &plan}));
      EXPECT_EQ(plan.scheme, expected.scheme);
      EXPECT_EQ(plan.launches, expected.launches);
    }
  }
}

TEST_F(FunctorCases, AKernelIsLoadedAgainAfterAReset) {
  for (int round = 0; round < 2; ++round) {
    ASSERT_CUDA(cudaDeviceReset());
    Trial<matrices_by_functors> trial(GPU_SCAN_INCLUSIVE, 3001);
    ASSERT_OK(trial.run());
    trial.expect_results();
  }
}

TEST_F(FunctorCases, IndicesPassTwoToThe32) {
  const size_t n = scaled((size_t{1} << 32) + 100001, 30001);
  uint64_t sum = 0;
  ASSERT_OK(sum_indices(&sum, n, GPU_OPTIONS_INIT));
  EXPECT_EQ(sum, (n - 1) / 2 * n);
  const DeviceArray wrong(std::vector<uint32_t>{0});
  ASSERT_OK(scan_indices(wrong.get<uint32_t>(), n));
  EXPECT_EQ(wrong.at<uint32_t>(0), 1U);
}

TEST_F(FunctorCases, AStoreMayOverwriteWhatItsLoadRead) {
  std::vector<uint32_t> words = random_words(scaled(30000001, 50001));
  const DeviceArray x(words);
  ASSERT_OK(scan_over_itself(x.get<uint32_t>(), words.size()));
  std::partial_sum(words.begin(), words.end(), words.begin());
  EXPECT_TRUE(x.read<uint32_t>() == words);
}

TEST_F(FunctorCases, BytesWidenToLargeValuesAlongAxes) {
  const auto n = int64_t(scaled(3000000, 6000));
  std::vector<uint8_t> bytes(n);
  fill_numbers(GPU_U8, GPU_SUM, DATA_MIXED, n, bytes.data(), n);
  const DeviceArray in(bytes);
  for (const View &of : {View{{2, n / 2}, 2}, View{{n / 2, 2}, 1}, View{{n / 100, 100}, 1}}) {
    const Lines lines = of.lines(true);
    std::vector<uint64_t> expected(4 * n);
    for (size_t i = 0; i < lines.items.size(); ++i) {
      const bool goes_on = i % (n / lines.count) > 0;
      for (uint64_t p = 0, power = 1; p < 4; ++p, power *= bytes[lines.items[i]])
        expected[4 * lines.outputs[i] + p] =
            power + (goes_on ? expected[4 * lines.outputs[i - 1] + p] : 0);
    }
    const DeviceArray out(expected.size() * sizeof(uint64_t));
    ASSERT_OK(scan_powers(in.get<uint8_t>(), out.get<uint64_t>(), of.get()));
    EXPECT_TRUE(out.read<uint64_t>() == expected) << of.describe();
  }
}

TEST_F(FunctorCases, BadCallsAreRefused) {
  const auto refused = [](gpu_primitive primitive, const std::string &words, auto spoil,
                          gpu_status status = kInvalid) {
    Trial<widest_in_arrays> trial(primitive, 3000);
    spoil(trial.call);
    expect_refusal(trial.run(), status, words);
    trial.expect_untouched();
  };
  std::vector<widest> pageable(3000);
  const gpu_segments sevenths = {7, nullptr, GPU_I32};
  const gpu_segments on_host = {1, pageable.data(), GPU_I32};
  const gpu_segments one_row = {1, nullptr, GPU_I32};
  const View negative = {{-1}, 1};
  const gpu_view bad_view = negative.get();
  gpu_plan unsized = {};
  for (const gpu_primitive primitive : kPrimitives) {
    refused(primitive, "GPU_SKIP_NAN", [](auto &c) { c.options.flags = GPU_SKIP_NAN; });
    refused(primitive, "GPU_EXACT", [](auto &c) { c.options.flags = GPU_EXACT; });
    refused(primitive, "options.size", [](auto &c) { c.options.size = 0; });
    refused(primitive, "no gpu_scheme", [](auto &c) { c.options.scheme = gpu_scheme(99); });
    refused(primitive, "overflows", [](auto &c) { c.n = SIZE_MAX; });
    refused(primitive, "plan.size", [&](auto &c) { c.plan = &unsized; });
    refused(primitive, "`in` is plain host memory", [&](auto &c) { c.in = pageable.data(); });
    refused(primitive, "`out` is NULL", [](auto &c) { c.out = nullptr; });
    refused(primitive, "is negative", [&](auto &c) { c.view = &bad_view; });
    refused(primitive, "do not divide", [&](auto &c) { c.segments = &sevenths; });
    refused(primitive, "`segments.offsets` is plain", [&](auto &c) { c.segments = &on_host; });
    refused(primitive, "`out` is plain host memory", [&](auto &c) {
      c.segments = &one_row;
      c.out = pageable.data();
    });
  }
  refused(GPU_REDUCE, "GPU_REVERSE", [](auto &c) { c.options.flags = GPU_REVERSE; });
  refused(GPU_SCAN_INCLUSIVE, "overlaps `options.init`", [](auto &c) { c.options.init = c.out; });

  uint64_t sum = 0;
  gpu_options twice = GPU_OPTIONS_INIT;
  twice.scheme = GPU_SCHEME_LAST_BLOCK;
  expect_refusal(sum_indices(&sum, 9, twice), kInvalid, "leave one out");
}

}  // namespace
