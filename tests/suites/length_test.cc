// options.length: a flat call on as many of its items as the device says.
#include <algorithm>

#include "tests/suites/cuda_header/user_kernels.h"
#include "tests/support/problem.h"

namespace {

using Length = DeviceTest;

constexpr Operation kSum = {GPU_F32, GPU_F32, GPU_SUM};

// Some of each kernel, and of each way of reading.
std::vector<Problem> problems_of(size_t capacity) {
  return {Problem(GPU_REDUCE, kSum, capacity).with_init(2),
          Problem(GPU_REDUCE, kSum, capacity).with_flags(GPU_EXACT),
          Problem(GPU_REDUCE, {GPU_F64, GPU_F64, GPU_DOT}, capacity),
          Problem(GPU_REDUCE, {GPU_U8, GPU_F32, GPU_MEAN_VARIANCE}, capacity),
          Problem(GPU_REDUCE, {GPU_I16, GPU_I64, GPU_PROD}, capacity),
          Problem(GPU_ARG_REDUCE, {GPU_F16, GPU_F16, GPU_MAX}, capacity),
          Problem(GPU_SCAN_INCLUSIVE, kSum, capacity),
          Problem(GPU_SCAN_EXCLUSIVE, {GPU_U8, GPU_U64, GPU_SUM}, capacity)
              .with_flags(GPU_REVERSE)
              .with_init(1),
          Problem(GPU_SCAN_INCLUSIVE, {GPU_F32, GPU_F32, GPU_RECURRENCE}, capacity)
              .with_flags(GPU_REVERSE)};
}

void expect_solved(const Problem &problem) {
  EXPECT_TRUE(problem.is_solved_by(problem.run(GPU_SCHEME_DEFAULT)));
}

TEST_F(Length, IsClampedToTheCapacity) {
  for (const int64_t capacity : {0, 1000}) {
    for (Problem problem : problems_of(capacity)) {
      for (const int64_t length : {INT64_MIN, int64_t{0}, int64_t{1}, int64_t{1} << 32})
        expect_solved(problem.with_length(length));
      for (const int64_t length : {-1, 999}) expect_solved(problem.with_length(length, GPU_I32));
    }
  }
}

TEST_F(Length, GivesTheSameBitsUnderEveryScheme) {
  const auto capacity = int64_t(scaled(5000011, 40009));
  for (Problem problem : problems_of(capacity)) {
    for (const int64_t length : {int64_t{0}, int64_t{8192}, capacity - 3})
      problem.with_length(length).check();
  }
}

// The sizes are those at which a part or a tile is added, or the tiles change size.
TEST_F(Length, OfEverySizeInOneCapacity) {
  const auto capacity = int64_t(scaled(3000000, 17000));
  for (Problem problem :
       {Problem(GPU_REDUCE, kSum, capacity), Problem(GPU_SCAN_INCLUSIVE, kSum, capacity)}) {
    for (int64_t edge = 2048; edge < capacity; edge *= 2) {
      for (const int64_t length : {edge - 1, edge, edge + 1})
        expect_solved(problem.with_length(length));
    }
  }
}

// The second call's length is the first's result, and each leaves its scratch to the next replay.
TEST_F(Length, DiffersInEachReplayOfAGraph) {
  const size_t capacity = scaled(9000000, 100000);
  const DeviceArray ones(std::vector<int32_t>(capacity, 1));
  for (const gpu_scheme scheme : built_schemes()) {
    DeviceArray length(sizeof(int64_t));
    const DeviceArray total(sizeof(int32_t));
    const DeviceArray totals(capacity * sizeof(int32_t));
    const Graph graph([&](cudaStream_t stream) {
      shim_call call = shim_call_of(GPU_REDUCE, GPU_I32, GPU_I32, GPU_SUM, capacity);
      call.in = ones.get();
      call.out = total.get();
      call.stream = stream;
      call.options.scheme = scheme;
      call.options.length = length.get();
      EXPECT_OK(shim_run(&call));
      call.shape.primitive = GPU_SCAN_INCLUSIVE;
      call.out = totals.get();
      call.options.length = total.get();
      call.options.length_type = GPU_I32;
      EXPECT_OK(shim_run(&call));
    });
    for (const size_t live : {size_t{5}, capacity, size_t{0}, capacity / 7, capacity - 1}) {
      length.write(&live);
      ASSERT_CUDA(cudaMemset(totals.get(), 0, capacity * sizeof(int32_t)));
      graph.replay(nullptr);
      std::vector<int32_t> expected(capacity);
      for (size_t i = 0; i < live; ++i) expected[i] = int32_t(i + 1);
      EXPECT_EQ(total.at<int32_t>(0), int32_t(live));
      EXPECT_TRUE(totals.read<int32_t>() == expected) << shim_scheme_name(scheme) << ", " << live;
    }
  }
}

// Whether its blocks loop or not, each call moves the number on once.
TEST_F(Length, SurvivesTheEndOfTheNumbers) {
  const auto capacity = int64_t(scaled(9000000, 100000));
  Problem problem(GPU_SCAN_INCLUSIVE, {GPU_I32, GPU_I32, GPU_SUM}, capacity);
  const DeviceArray seen(sizeof(numbered_scratch));
  for (const int64_t length : {int64_t{0}, int64_t{5000}, capacity}) {
    ASSERT_OK(shim_release_scratch());
    expect_solved(problem.with_length(capacity));
    ASSERT_OK(renumber_scratch(UINT32_MAX - 2, seen.get<numbered_scratch>()));
    for (int call = 0; call < 2; ++call) expect_solved(problem.with_length(length));
    ASSERT_OK(renumber_scratch(0, seen.get<numbered_scratch>()));
    EXPECT_EQ(seen.at<numbered_scratch>(0).number, 0U);
    EXPECT_EQ(seen.at<numbered_scratch>(0).written_words, 0U);
  }
}

TEST_F(Length, KeepsTheGridToAWave) {
  const DeviceArray length(sizeof(int64_t));
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
    shim_call call = shim_call_of(primitive, GPU_F32, GPU_F32, GPU_SUM, size_t{1} << 32);
    call.options.length = length.get();
    gpu_plan plan;
    ASSERT_OK(shim_describe(&call, &plan));
    EXPECT_LE(plan.blocks, std::max<size_t>(264, 5 * multiprocessors()));
  }
}

}  // namespace
