// The host side of a build with --schemes=second_launch.
#include "tests/support/tally.h"

TEST(OneScheme, IsTheDefaultAndTheOthersAreRefused) {
  gpu_scheme built[4] = {};
  ASSERT_EQ(shim_built_schemes(built, 4), 1U);
  EXPECT_EQ(built[0], GPU_SCHEME_SECOND_LAUNCH);
  EXPECT_EQ(shim_default_scheme(), GPU_SCHEME_SECOND_LAUNCH);
  EXPECT_STREQ(shim_scheme_name(GPU_SCHEME_SECOND_LAUNCH), "second_launch");
  EXPECT_EQ(shim_scheme_name(GPU_SCHEME_LAST_BLOCK), nullptr);

  for (const Kind kind : kKinds) {
    Tally tally(kind, 20000);
    tally.run_and_check(1);
    tally.call.options.scheme = GPU_SCHEME_AUTO;  // whose first choices are not built
    tally.run_and_check(2);
    tally.call.options.scheme = GPU_SCHEME_LAST_BLOCK;
    expect_refusal(tally.queue(nullptr), GPU_ERROR_UNSUPPORTED, "--schemes");
  }
}
