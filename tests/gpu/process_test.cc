// What the library leaves to the rest of its process.
#include "tests/support/children.h"
#include "tests/support/compiled_sum.h"
#include "tests/support/green_stream.h"
#include "tests/support/tally.h"

namespace {

using Process = DeviceTest;

TEST_F(Process, GreenContextsThatCaptureLeaveNoMemoryBehind) {
  Tally tally(Kind::kReduce, kSeveralBlocks);
  const auto capture_in_a_green_context = [&] {
    with_green_streams([&](cudaStream_t, unsigned) {
      const Graph graph([&](cudaStream_t stream) { EXPECT_OK(tally.queue(stream)); });
    });
  };
  capture_in_a_green_context();
  const size_t held = shim_scratch_bytes();
  size_t before = 0;
  size_t after = 0;
  size_t total = 0;
  ASSERT_CUDA(cudaMemGetInfo(&before, &total));
  for (int i = 0; i < 10; ++i) capture_in_a_green_context();
  ASSERT_CUDA(cudaMemGetInfo(&after, &total));
  EXPECT_EQ(shim_scratch_bytes(), held);
  EXPECT_GT(after + (100 << 20), before) << "each would lose 24 MiB";
}

TEST_F(Process, AFreedResultIsRefused) {
  Tally tally(Kind::kReduce, 10);
  ASSERT_CUDA(cudaMalloc(&tally.call.out, 64 << 20));
  ASSERT_CUDA(cudaFree(tally.call.out));
  expect_refusal(tally.queue(nullptr), GPU_ERROR_INVALID_ARGUMENT, "may have been freed");
}

// In a process of its own, where nothing has started the driver.
TEST(Fork, DISABLED_Child) {
  const CompiledOp op(source_of_sum());
  const pid_t child = fork();
  if (child == 0) {
    const CompiledSum sum;
    EXPECT_OK(sum.run(op));
    sum.expect_extra(0);
    _exit(HasFailure());
  }
  int status = -1;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

TEST_F(Process, MayForkAfterCompilingAnOperator) {
  expect_children_pass("Fork.DISABLED_Child", {{}});
}

}  // namespace
