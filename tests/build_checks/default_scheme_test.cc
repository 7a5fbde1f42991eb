// The host side of a build with --default_scheme=cooperative and --auto_table=odd_table.txt.
#include "tests/support/tally.h"

TEST(DefaultScheme, ServesEveryCall) {
  EXPECT_EQ(shim_default_scheme(), GPU_SCHEME_COOPERATIVE);
  for (const Kind kind : kKinds) {
    Tally tally(kind, kSeveralBlocks);
    tally.run_and_check(1);
    gpu_plan plan;
    ASSERT_OK(shim_describe(&tally.call, &plan));
    EXPECT_EQ(plan.scheme, GPU_SCHEME_COOPERATIVE);
  }
}

TEST(DefaultScheme, AutoFollowsTheTableAndThenTheShippedOne) {
  const auto choice = [](gpu_primitive primitive, size_t n,
                         const gpu_segments *segments = nullptr) {
    shim_call call = shim_call_of(primitive, GPU_U32, GPU_U32, GPU_MAX, n);
    call.shape.segments = segments;
    call.options.scheme = GPU_SCHEME_AUTO;
    gpu_plan plan = {};
    EXPECT_OK(shim_describe(&call, &plan));
    return plan.scheme;
  };
  const gpu_segments one_row = {1, nullptr, GPU_I32};
  EXPECT_EQ(choice(GPU_REDUCE, 1 << 30), GPU_SCHEME_LAST_BLOCK);
  EXPECT_EQ(choice(GPU_SCAN_INCLUSIVE, 99999), GPU_SCHEME_COOPERATIVE);
  EXPECT_EQ(choice(GPU_SCAN_EXCLUSIVE, 100000), GPU_SCHEME_SECOND_LAUNCH);
  EXPECT_EQ(choice(GPU_SCAN_INCLUSIVE, size_t{1} << 31), GPU_SCHEME_LAST_BLOCK);
  EXPECT_EQ(choice(GPU_REDUCE, 100000, &one_row), GPU_SCHEME_SECOND_LAUNCH);
  EXPECT_EQ(choice(GPU_ARG_REDUCE, 100000), GPU_SCHEME_MAILBOX);
}
