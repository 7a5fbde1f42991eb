// gpuprims.cuh: callers' own types, kernels and schemes.
#include "tests/suites/cuda_header/user_kernels.h"

#include <algorithm>

#include "tests/support/tally.h"
#include "tests/support/views/view.h"

namespace {

using UserKernels = DeviceTest;

void expect_summary(const DeviceArray &out, summary expected) {
  EXPECT_EQ(out.read<uint32_t>(),
            (std::vector<uint32_t>{expected.sum, expected.lowest, expected.highest}));
  EXPECT_CUDA(cudaMemset(out.get(), DeviceArray::kPoison, sizeof(summary)));
}

TEST_F(UserKernels, ScansKeepOperandOrder) {
  for (const size_t n : {size_t{0}, size_t{1}, size_t{777}, scaled(5000003, 30003)}) {
    Bytes bytes(n);
    fill_numbers(GPU_U8, GPU_SUM, DATA_MIXED, n, bytes.data(), n);
    std::vector<matrix> factors;
    std::vector<matrix> products = {{1, 0, 0, 1}};
    for (const uint32_t x : bytes) {
      const matrix m = products.back();
      factors.push_back({x, 1, 1, 0});
      products.push_back({m.a * x + m.b, m.a, m.c * x + m.d, m.c});
    }
    const DeviceArray in(bytes, 3);
    for (int scheme = 0; scheme < user_scheme_count(); ++scheme) {
      const bool exclusive = scheme % 2;
      const DeviceArray out(n * sizeof(matrix), size_t{4} * scheme);
      ASSERT_OK(scan_bytes_to_matrices(scheme, in.get<uint8_t>(), out.get<matrix>(), n, exclusive));
      EXPECT_TRUE(out.read<matrix>() ==
                  std::vector<matrix>(products.begin() + !exclusive, products.end() - exclusive))
          << "scheme " << scheme << ", n " << n;
    }
    const DeviceArray in_place(factors, 4);
    const DeviceArray apart(n * sizeof(matrix));
    ASSERT_OK(scan_matrices_behind_a_barrier(in_place.get<matrix>(), apart.get<matrix>(), n));
    ASSERT_OK(scan_matrices(in_place.get<matrix>(), in_place.get<matrix>(), n));
    EXPECT_TRUE(apart.read() == in_place.read());
    EXPECT_TRUE(in_place.read<matrix>() ==
                std::vector<matrix>(products.begin() + 1, products.end()));
  }
}

TEST_F(UserKernels, ReductionsKeepOperandOrderUnlessTheyCommute) {
  for (const size_t n : {size_t{3}, size_t{5001}, scaled(5000003, 90003)}) {
    for (const size_t bytes : {size_t{1}, size_t{4}, sizeof(summary)}) {
      for (const size_t last : {n / 3, n - 2}) {
        Bytes items(n * bytes);
        for (size_t i = 0; i <= last; ++i) items[i * bytes] = i == last ? 255 : i % 251;
        const DeviceArray in(items, last % 2 * std::min<size_t>(bytes, 4));
        const DeviceArray out(bytes);
        ASSERT_OK(find_last_nonzero(in.get(), out.get(), bytes, n));
        EXPECT_EQ(out.read()[0], 255) << n << " items of " << bytes;
      }
    }
  }
}

TEST_F(UserKernels, MatricesAreMultipliedInOrderByAReductionAndAcrossAGrid) {
  const DeviceArray out(sizeof(matrix));
  const auto factors_to = [](size_t n, matrix &m) {
    std::vector<matrix> factors;
    m = {1, 0, 0, 1};
    for (uint32_t x = 0; x < n; ++x) {
      factors.push_back({x, 1, 1, 0});
      m = {m.a * x + m.b, m.a, m.c * x + m.d, m.c};
    }
    return factors;
  };
  matrix product = {};
  const size_t n = scaled(3000001, 30001);
  const DeviceArray in(factors_to(n, product));
  ASSERT_OK(multiply_matrices(in.get<matrix>(), out.get<matrix>(), n));
  EXPECT_TRUE(out.at<matrix>(0) == product);

  factors_to(64 * multiprocessors(), product);
  ASSERT_OK(multiply_across_a_grid(multiprocessors(), out.get<matrix>()));
  EXPECT_TRUE(out.at<matrix>(0) == product);
}

TEST_F(UserKernels, ACarelessSchemeSpoilsNoCall) {
  const size_t n = scaled(3000001, 60001);
  const DeviceArray in(std::vector<float>(n, 1));
  for (const bool scans : {false, false, true, true}) {
    const DeviceArray out(n * sizeof(float));
    ASSERT_OK(use_a_careless_scheme(in.get<float>(), out.get<float>(), n, scans));
    EXPECT_EQ(out.at<float>(scans ? n - 1 : 0), n);
    for (const gpu_scheme scheme : built_schemes()) {
      Tally next(Kind::kReduce, kSeveralBlocks);
      next.call.options.scheme = scheme;
      next.run_and_check(1);
    }
  }
}

TEST_F(UserKernels, ReductionsOfOddlySizedValues) {
  const DeviceArray out(sizeof(summary));
  for (const size_t n : {size_t{0}, size_t{5}, scaled(3000001, 50001)}) {
    std::vector<uint16_t> items(n);
    fill_numbers(GPU_U16, GPU_MIN, DATA_MIXED, n, items.data(), n);
    std::vector<summary> summaries;
    summary expected = {0, UINT32_MAX, 0};
    for (const uint32_t x : items) {
      summaries.push_back({3 * x, 3 * x, 3 * x});
      expected = {expected.sum + 3 * x, std::min(expected.lowest, 3 * x),
                  std::max(expected.highest, 3 * x)};
    }
    const DeviceArray in(items, 2);
    for (int scheme = 0; scheme < user_scheme_count(); ++scheme) {
      ASSERT_OK(summarize_scaled(scheme, in.get<uint16_t>(), 3, out.get<summary>(), n));
      expect_summary(out, expected);
    }
    const DeviceArray wide(summaries, 4);
    ASSERT_OK(merge_summaries(wide.get<summary>(), out.get<summary>(), n));
    expect_summary(out, expected);
  }
}

TEST_F(UserKernels, AKernelFinishesItsOwnReduction) {
  const DeviceArray out(sizeof(summary));
  for (int scheme = 0; scheme < user_scheme_count(); ++scheme) {
    for (const auto &[blocks, threads] :
         {std::pair{1U, 32U},
          {3U, 1024U},
          {unsigned(scaled(50000, 100 * multiprocessors())), 96U}}) {
      const uint64_t count = uint64_t{blocks} * threads;
      const gpu_status status =
          summarize_thread_indices(scheme, blocks, threads, out.get<summary>());
      if (blocks > 3 && user_schemes()[scheme] == GPU_SCHEME_COOPERATIVE) {
        expect_refusal(status, GPU_ERROR_UNSUPPORTED, "could deadlock");
        continue;
      }
      ASSERT_OK(status);
      expect_summary(out, {uint32_t(count * (count - 1) / 2), 0, uint32_t(count - 1)});
    }
    ASSERT_OK(summarize_thread_indices(scheme, 0, 64, out.get<summary>()));
    EXPECT_EQ((out.at<summary>(0).highest + 1) % (64 * multiprocessors()), 0U);
  }
}

TEST_F(UserKernels, TheBarrierAndTheAllReduceSurviveSkewedBlocks) {
  const DeviceArray slots(size_t{2} * 64 * multiprocessors() * sizeof(uint32_t));
  const DeviceArray wrong(std::vector<uint32_t>{0});
  for (const bool reduces : {false, true}) {
    ASSERT_OK(run_skewed_rounds(multiprocessors(), scaled(1000000, 100), reduces,
                                slots.get<uint32_t>(), wrong.get<uint32_t>()));
    ASSERT_OK(run_skewed_rounds(0, scaled(1000, 3), reduces, slots.get<uint32_t>(),
                                wrong.get<uint32_t>()));
    EXPECT_EQ(wrong.at<uint32_t>(0), 0U);
  }
  Tally(Kind::kScan, 20000).run_and_check(1);  // the scratch was left clean
}

// In the order of its indices, this view would lose both of its ones.
TEST_F(UserKernels, AnOperatorThatCommutesFollowsMemoryAlongAxes) {
  const DeviceArray in(std::vector<float>{1, 1, 0x1p24F, 0});
  const DeviceArray out(sizeof(float));
  const View backwards = {{4}, 1, {-1}};
  const gpu_view view = backwards.get();
  ASSERT_OK(sum_along_axes(in.get<float>() + 3, out.get<float>(), &view));
  EXPECT_EQ(out.at<float>(0), 0x1p24F + 2);
}

TEST_F(UserKernels, BadLaunchesAreRefused) {
  const DeviceArray memory(4096);
  summary pageable = {};
  const auto invalid = GPU_ERROR_INVALID_ARGUMENT;
  expect_refusal(run_skewed_rounds(1000000, 1, false, nullptr, nullptr), GPU_ERROR_UNSUPPORTED,
                 "could deadlock");
  expect_refusal(summarize_thread_indices(0, 1, 100, memory.get<summary>()), invalid,
                 "multiple of 32");
  expect_refusal(summarize_thread_indices(0, 1, 32, &pageable), invalid,
                 "`out` is plain host memory");
  expect_refusal(merge_summaries(nullptr, memory.get<summary>(), 1), invalid, "`in` is NULL");
  expect_refusal(scan_matrices(memory.get<matrix>(), memory.get<matrix>() + 1, 9), invalid,
                 "overlaps");
  EXPECT_TRUE(memory.read() == Bytes(4096, DeviceArray::kPoison));
}

}  // namespace
