// Each example checks its own results.
#include <cstdlib>

#include "tests/support/harness.h"

namespace {

class Example : public DeviceTest, public testing::WithParamInterface<std::string> {};

TEST_P(Example, Succeeds) {
  // NOLINTNEXTLINE(bugprone-command-processor)
  EXPECT_EQ(std::system(("examples/" + GetParam()).c_str()), 0);
}

INSTANTIATE_TEST_SUITE_P(, Example,
                         testing::Values("quickstart", "csr_row_sums", "embedding_bag",
                                         "group_means", "bounding_box", "discounted_returns",
                                         "dot_product", "fused_dot", "mean_variance", "recurrence",
                                         "conjugate_gradient", "conjugate_gradient_graph",
                                         "litmus"),
                         [](const auto &test) { return test.param; });

}  // namespace
