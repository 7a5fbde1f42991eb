// Waiting for a result in host memory, behind work that is slow or that fails.
#include <chrono>
#include <thread>

#include "tests/support/children.h"
#include "tests/support/tally.h"

namespace {

using HostResult = DeviceTest;

TEST_F(HostResult, ArrivesAfterWaitsOfAnyLength) {
  const Stream stream;
  Tally tally(Kind::kReduce, kSeveralBlocks);
  uint32_t sum = 0;
  tally.call.out = &sum;
  const auto nap = [](void *time) {
    std::this_thread::sleep_for(*static_cast<std::chrono::microseconds *>(time));
  };
  uint32_t byte = 0;
  for (std::chrono::microseconds time{1}; time.count() < 100000; time *= 3) {
    ASSERT_CUDA(cudaLaunchHostFunc(stream, nap, &time));
    tally.fill(int(++byte), stream);
    ASSERT_OK(tally.queue(stream));
    EXPECT_EQ(sum, uint32_t(0x01010101 * byte * kSeveralBlocks));
  }
}

// A fault ruins its context, so this has a process of its own.
TEST_F(HostResult, DISABLED_ReadFarPastTheInput) {
  Tally tally(Kind::kReduce, kSeveralBlocks);
  uint32_t sum = 7;
  tally.call.out = &sum;
  tally.call.shape.n = size_t{1} << 32;
  alarm(60);
  expect_refusal(tally.queue(nullptr), GPU_ERROR_CUDA, "waiting for the result");
  EXPECT_EQ(sum, 7U);
  _exit(HasFailure());  // nothing can be freed now
}

TEST_F(HostResult, AFailedStreamIsAnError) {
  expect_children_pass("HostResult.DISABLED_ReadFarPastTheInput", {{}});
}

}  // namespace
