// The host side of a build with --default_scheme=mailbox.
#include "tests/support/tally.h"

TEST(DefaultScheme, GivesWayWhereItCannotServeUnlessAskedForByName) {
  EXPECT_EQ(shim_default_scheme(), GPU_SCHEME_MAILBOX);
  for (const Kind kind : kKinds) {
    Tally tally(kind, kSeveralBlocks);
    tally.run_and_check(1);
    gpu_plan plan;
    ASSERT_OK(shim_describe(&tally.call, &plan));
    EXPECT_EQ(plan.scheme, kind == Kind::kReduce ? GPU_SCHEME_MAILBOX : GPU_SCHEME_LAST_BLOCK);
    tally.call.options.scheme = GPU_SCHEME_MAILBOX;
    EXPECT_EQ(tally.queue(nullptr), kind == Kind::kReduce ? GPU_OK : GPU_ERROR_UNSUPPORTED);
  }
}

TEST(DefaultScheme, LetsExactSumsMerge) {
  const DeviceArray sum(std::vector<int64_t>(GPU_EXACT_WORDS, 0));
  const DeviceArray other(std::vector<int64_t>(GPU_EXACT_WORDS, 1));
  ASSERT_OK(shim_exact_merge(other.get<gpu_exact_sum>(), sum.get<gpu_exact_sum>()));
  EXPECT_EQ(sum.read<int64_t>(), other.read<int64_t>());
}
