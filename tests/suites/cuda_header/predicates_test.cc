// gpuprims.cuh: selection by a predicate, and float keys.
#include "tests/suites/cuda_header/predicates.h"

#include <algorithm>
#include <cmath>

#include "tests/support/selection.h"

namespace {

using Predicates = DeviceTest;

TEST_F(Predicates, RunOnceForEachLiveItem) {
  const size_t n = scaled(3000001, 5001);
  std::vector<float> points(4 * n);
  fill_numbers(GPU_F32, GPU_MAX, DATA_MIXED, n, points.data(), points.size());
  const DeviceArray in(points, sizeof(float));
  for (const gpu_scheme scheme : built_schemes()) {
    const size_t live = scheme % 2 ? n : n / 2;
    std::vector<float> sorted[2];
    std::vector<int64_t> indices;
    std::vector<uint32_t> calls(n);
    for (size_t i = 0; i < live; ++i) {
      const bool passes = points[4 * i] < points[4 * i + 1];
      sorted[passes].insert(sorted[passes].end(), &points[4 * i], &points[4 * i] + 4);
      if (passes) indices.push_back(int64_t(i));
      calls[i] = 1;
    }

    const DeviceArray out(sorted[1].size() * sizeof(float), sizeof(float));
    const DeviceArray rest(sorted[0].size() * sizeof(float));
    const DeviceArray out_indices(indices.size() * sizeof(int64_t));
    const DeviceArray counted(std::vector<uint32_t>(n, 0));
    const DeviceArray length(std::vector<size_t>{live});
    int64_t count = 0;
    point_selection call = {in.get<point>(),
                            out.get<point>(),
                            rest.get<point>(),
                            out_indices.get<int64_t>(),
                            &count,
                            n,
                            counted.get<uint32_t>()};
    call.options.scheme = scheme;
    if (live < n) call.options.length = length.get();
    ASSERT_OK(select_points(call));
    EXPECT_EQ(count, int64_t(indices.size()));
    EXPECT_TRUE(out.read<float>() == sorted[1] && rest.read<float>() == sorted[0]);
    EXPECT_TRUE(out_indices.read<int64_t>() == indices);
    EXPECT_TRUE(counted.read<uint32_t>() == calls);

    call.out_rest = in.get<point>();
    expect_refusal(select_points(call), GPU_ERROR_INVALID_ARGUMENT, "`out_rest` overlaps `in`");
    call.out_rest = nullptr;
    call.options.flags = GPU_REVERSE;
    expect_refusal(select_points(call), GPU_ERROR_INVALID_ARGUMENT, "options.flags");
  }
}

TEST_F(Predicates, SelectInPlace) {
  for (const size_t n : {size_t{0}, scaled(9000001, 40001)}) {
    Bytes expected = random_mask(n, 1);
    const DeviceArray bytes(expected, 3);
    int64_t count = -1;
    ASSERT_OK(keep_odd(bytes.get<uint8_t>(), &count, n));
    expected.erase(
        std::remove_if(expected.begin(), expected.end(), [](int x) { return x % 2 == 0; }),
        expected.end());
    ASSERT_EQ(count, int64_t(expected.size()));
    EXPECT_TRUE(std::equal(expected.begin(), expected.end(), bytes.read().begin()));
  }
}

TEST_F(Predicates, FloatKeysCompareAsFloats) {
  const DeviceArray keys(std::vector<float>{0.0F, -0.0F, NAN, NAN, 5, 5, 5});
  ASSERT_OK(count_along_runs(keys.get<float>(), 7));
  EXPECT_EQ(keys.read<float>(), (std::vector<float>{1, 2, 1, 1, 1, 2, 3}));
}

}  // namespace
