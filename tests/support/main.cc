// GoogleTest's main, except that skipped tests show in Bazel's summary and not only in the log.
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

// The simulator's fibers have stacks that AddressSanitizer does not know about.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char *__asan_default_options() { return "detect_stack_use_after_return=0"; }

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  const int result = RUN_ALL_TESTS();
  const int skipped = testing::UnitTest::GetInstance()->skipped_test_count();
  const char *warnings = std::getenv("TEST_WARNINGS_OUTPUT_FILE");
  if (skipped > 0 && warnings) std::ofstream(warnings) << skipped << " tests SKIPPED\n";
  return result;
}
