// gpu_select gives what a plain loop does, for any condition, item and outputs.
#include <cmath>

#include "tests/support/selection.h"

namespace {

using Select = DeviceTest;

// Returns the numbers beside zero, the ends of the range, infinity and NaN.
Bytes edge_numbers(gpu_type type) {
  const size_t bytes = number_types[type].bytes;
  const uint64_t sign = uint64_t{1} << (8 * bytes - 1);
  uint64_t infinity = sign / 2;
  if (number_types[type].precision) set_number(type, &infinity, 0, INFINITY);
  Bytes numbers;
  for (const uint64_t edge : {uint64_t{0}, sign, infinity, sign | infinity}) {
    for (uint64_t bits = edge - 1; bits != edge + 2; ++bits) {
      const auto *first = reinterpret_cast<const unsigned char *>(&bits);
      numbers.insert(numbers.end(), first, first + bytes);
    }
  }
  return numbers;
}

TEST_F(Select, ComparesEveryTypeAsC) {
  for (int t = 0; t < TYPE_COUNT; ++t) {
    const auto type = gpu_type(t);
    const size_t bytes = number_types[type].bytes;
    const Bytes numbers = edge_numbers(type);
    Selection selection(type, numbers);
    for (int compare = GPU_NE; compare <= GPU_GE; ++compare) {
      selection.where(gpu_compare(compare), {}).check(GPU_SCHEME_DEFAULT);
      for (size_t at = 0; at < numbers.size(); at += bytes) {
        selection.where(gpu_compare(compare), Bytes(&numbers[at], &numbers[at] + bytes))
            .check(GPU_SCHEME_DEFAULT, {0, 0, at / bytes % 2 == 0});
      }
    }
  }
}

TEST_F(Select, ManyTilesOfEveryType) {
  for (int t = 0; t < TYPE_COUNT; ++t) {
    const auto type = gpu_type(t);
    const size_t bytes = number_types[type].bytes;
    const size_t n = scaled(1000003, 45001 / (bytes + 2));
    const Bytes numbers = Problem(GPU_REDUCE, {type, type, GPU_MAX}, n, DATA_WITH_NAN).input;
    Selection(type, numbers, t % 3 ? 0 : 6)
        .where(gpu_compare(2 + t % 4), Bytes(&numbers[bytes], &numbers[2 * bytes]))
        .check();
  }
}

TEST_F(Select, FromNothingToEverythingIntoAnyOutputs) {
  unsigned outputs = 0;
  for (const double chance : {0.0, 0.001, 0.5, 0.999, 1.0}) {
    for (const size_t n : {size_t{0}, size_t{1}, size_t{224}, size_t{700}, scaled(9000001, 9001)})
      Selection(GPU_U8, random_mask(n, chance), 4).wanting(outputs++ % 8).check();
  }
}

TEST_F(Select, ItemsOfEverySize) {
  for (size_t bytes = 1; bytes <= 256; bytes += bytes < 17 ? 1 : scaled(1, 239)) {
    const size_t n = scaled(3000000, 50000) / (bytes + 2);
    Selection(GPU_U8, random_mask(n, 0.4), bytes)
        .check(GPU_SCHEME_DEFAULT, {bytes % 7, bytes % 3, false, bytes % 2 == 0});
  }
  for (const size_t bytes : {24, 100, 255})
    Selection(GPU_U8, random_mask(1001, 0.7), bytes).check();
}

Selection random_bytes(size_t n) {
  return {GPU_U8, Problem(GPU_REDUCE, {GPU_U8, GPU_U8, GPU_MAX}, n).input};
}

// Each of 16 cases has its own alignments, and its own share of bytes that pass.
void check_bytes_alone(Selection bytes, size_t i) {
  bytes.where(GPU_LE, {static_cast<unsigned char>(90 + 11 * i)})
      .wanting(kPassing)
      .check(GPU_SCHEME_DEFAULT, {i % 4, i / 4, false, i % 3 == 0});
}

TEST_F(Select, BytesAloneAtEveryAlignment) {
  for (size_t i = 0; i < 16; ++i) {
    for (const size_t n : {i + 1, scaled(300000, 5000) + i}) check_bytes_alone(random_bytes(n), i);
  }
}

// Only a long call packs bytes, but a length on the device can make its work short.
TEST_F(Select, BytesPackedAtEveryAlignment) {
  Selection bytes = random_bytes(5000011);
  for (size_t i = 0; i < 16; ++i) {
    for (const size_t n : {i + 1, scaled(1000000, 5000) + i})
      check_bytes_alone(bytes.with_length(int64_t(n)), i);
  }
}

TEST_F(Select, EveryLengthAroundAWorkersShareAndATile) {
  for (size_t edge = 224; edge < scaled(3000000, 16000); edge += edge / 448 * 448 + 224) {
    for (const size_t n : {edge - 1, edge, edge + 1})
      Selection(GPU_U8, random_mask(n, 0.9)).check(GPU_SCHEME_DEFAULT, {n % 16});
  }
}

TEST_F(Select, OnlyAsManyAsALengthOnTheDevice) {
  const auto capacity = int64_t(scaled(9000011, 20011));
  Selection selection(GPU_U8, random_mask(capacity, 0.5), 2);
  for (const int64_t length : {int64_t{-1}, int64_t{1}, capacity / 3, capacity + 1})
    selection.with_length(length).check();
  Selection(GPU_U8, random_mask(100, 0.5)).with_length(50).check();
}

TEST_F(Select, AMasksIndicesAndCountInAGraph) {
  DeviceArray mask(Bytes{0, 1, 0, 0, 1, 1});
  const DeviceArray indices(3 * sizeof(int64_t));
  const DeviceArray count(sizeof(int64_t));
  const Graph graph([&](cudaStream_t stream) {
    shim_selection call = shim_selection_of(GPU_U8, 0, 6);
    call.condition.tested = mask.get();
    call.out_indices = indices.get<int64_t>();
    call.out_count = count.get<int64_t>();
    call.stream = stream;
    EXPECT_OK(shim_select(&call));
  });
  graph.replay(nullptr);
  EXPECT_EQ(indices.read<int64_t>(), (std::vector<int64_t>{1, 4, 5}));
  EXPECT_EQ(count.at<int64_t>(0), 3);

  mask.write("\0\0\7\0\0");
  graph.replay(nullptr);
  EXPECT_EQ(indices.read<int64_t>(), (std::vector<int64_t>{2, 4, 5}));
  EXPECT_EQ(count.at<int64_t>(0), 1);
}

TEST_F(Select, ACountOnTheHostComesWithAllTheOutputs) {
  const Selection selection(GPU_U8, random_mask(scaled(50000000, 20000), 0.1));
  const std::vector<int64_t> expected = selection.passing();
  const DeviceArray mask(selection.tested);
  int64_t *indices = nullptr;
  ASSERT_CUDA(cudaHostAlloc(reinterpret_cast<void **>(&indices), expected.size() * 8, 0));
  for (int64_t *out : {indices, static_cast<int64_t *>(nullptr)}) {
    int64_t count = -1;
    shim_selection call = shim_selection_of(GPU_U8, 0, selection.size());
    call.condition.tested = mask.get();
    call.out_indices = out;
    call.out_count = &count;
    ASSERT_OK(shim_select(&call));
    EXPECT_TRUE(std::equal(expected.rbegin(), expected.rend(),
                           std::make_reverse_iterator(indices + expected.size())));
    EXPECT_EQ(count, int64_t(expected.size()));
  }
  EXPECT_CUDA(cudaFreeHost(indices));
}

TEST_F(Select, ADescribedWorkspaceServesLessDataUnderEveryScheme) {
  const size_t most = scaled(40000000, 30000);
  const DeviceArray in(std::vector<int32_t>(most, 1));
  const DeviceArray out(most * sizeof(int32_t));
  shim_selection call = shim_selection_of(GPU_I32, sizeof(int32_t), most);
  gpu_plan plan;
  ASSERT_OK(shim_describe_selection(&call, &plan));
  EXPECT_GT(plan.blocks, 1U);
  const DeviceArray memory(plan.scratch_bytes);
  ASSERT_OK(shim_workspace_create(memory.get(), plan.scratch_bytes, &call.options.workspace));
  int64_t count = 0;
  call.condition.tested = call.in = in.get();
  call.out = out.get();
  call.out_count = &count;
  for (; call.n > 1000; call.n -= call.n / 3) {
    call.options.scheme = built_schemes()[call.n % built_schemes().size()];
    ASSERT_OK(shim_select(&call));
    EXPECT_EQ(count, int64_t(call.n));
    EXPECT_TRUE(has_clear_front(memory));
  }
  shim_workspace_destroy(call.options.workspace);
}

}  // namespace
