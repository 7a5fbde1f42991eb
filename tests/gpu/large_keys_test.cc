// Selections and runs in the largest tiles, and whose counts, indices and lengths pass 2^32.
#include <utility>

#include "tests/support/densities.h"

namespace {

using LargeKeys = DeviceTest;

constexpr int64_t kItems = (int64_t{1} << 32) + 20001;

TEST_F(LargeKeys, WorkersWithTheMostMarks) { check_every_density(GPU_U8, 1800001); }

TEST_F(LargeKeys, WorkersWithTwoWholeStints) { check_every_density(GPU_U8, kBytesInStints); }

TEST_F(LargeKeys, TilesThatListTwice) { check_every_density(GPU_U32, 9000001); }

TEST_F(LargeKeys, SelectionsPast32Bits) {
  DeviceArray in(kItems);
  const DeviceArray index(sizeof(int64_t));
  for (const gpu_scheme scheme : built_schemes()) {
    in.repeat("\1", 1);
    ASSERT_CUDA(cudaMemset(in.get<char>() + 5, 0, 1));
    ASSERT_CUDA(cudaMemset(in.get<char>() + kItems - 2, 9, 1));
    int64_t count = 0;
    shim_selection call = shim_selection_of(GPU_U8, 1, kItems);
    call.condition.tested = call.in = call.out = in.get();
    call.out_count = &count;
    call.options.scheme = scheme;
    ASSERT_OK(shim_select(&call));
    EXPECT_EQ(count, kItems - 1);

    const uint8_t nine = 9;
    call.condition.compare = GPU_EQ;
    call.condition.value = &nine;
    call.out = nullptr;
    call.out_indices = index.get<int64_t>();
    ASSERT_OK(shim_select(&call));
    EXPECT_EQ(count, 1);
    EXPECT_EQ(index.at<int64_t>(0), kItems - 3);
  }
}

TEST_F(LargeKeys, MoreRunsThan32BitsCount) {
  DeviceArray keys(kItems);
  keys.repeat("\1\2\3", 3);
  ASSERT_EQ(keys.at<uint8_t>(kItems - 1), 1 + (kItems - 1) % 3);
  const DeviceArray out_keys(kItems);
  const DeviceArray out(kItems);
  int64_t count = 0;
  shim_call call = shim_call_of(GPU_REDUCE, GPU_U8, GPU_U8, GPU_MAX, kItems);
  call.by_key = {true, keys.get(), GPU_U8, out_keys.get(), &count};
  call.in = keys.get();
  call.out = out.get();
  ASSERT_OK(shim_runs(&call));
  EXPECT_EQ(std::exchange(count, 0), kItems);
  call.by_key.out_keys = nullptr;
  ASSERT_OK(shim_run(&call));
  EXPECT_EQ(count, kItems);
  for (const int64_t i : {int64_t{7}, (int64_t{1} << 31) + 1, int64_t{1} << 32, kItems - 1}) {
    EXPECT_EQ(out_keys.at<uint8_t>(i), 1 + i % 3);
    EXPECT_EQ(out.at<uint8_t>(i), 1 + i % 3);
  }
}

TEST_F(LargeKeys, ARunLongerThan32BitsCount) {
  DeviceArray keys(kItems);
  keys.repeat("\1", 1);
  ASSERT_CUDA(cudaMemset(keys.get<char>() + kItems - 3, 2, 3));
  const DeviceArray lengths(2 * sizeof(int64_t));
  const DeviceArray sums(2 * sizeof(int64_t));
  const DeviceArray running(kItems);
  int64_t count = 0;
  shim_call call = shim_call_of(GPU_REDUCE, GPU_U8, GPU_I64, GPU_SUM, kItems);
  call.by_key = {true, keys.get(), GPU_U8, nullptr, &count};
  call.in = keys.get();
  call.out = sums.get();
  call.out_index = lengths.get<int64_t>();
  ASSERT_OK(shim_runs(&call));
  ASSERT_OK(shim_run(&call));
  EXPECT_EQ(lengths.read<int64_t>(), (std::vector<int64_t>{kItems - 3, 3}));
  EXPECT_EQ(sums.read<int64_t>(), (std::vector<int64_t>{kItems - 3, 6}));

  call.shape = shim_call_of(GPU_SCAN_INCLUSIVE, GPU_U8, GPU_U8, GPU_SUM, kItems).shape;
  call.out = running.get();
  ASSERT_OK(shim_run(&call));
  EXPECT_EQ(running.at<uint8_t>(kItems - 4), uint8_t(kItems - 3));
  EXPECT_EQ(running.at<uint8_t>(kItems - 1), 6);
}

}  // namespace
