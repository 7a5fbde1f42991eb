#include <gtest/gtest.h>

// The simulator's fibers have stacks that AddressSanitizer does not know about.
// Up to gcc 13, the leak check can misread a loaded library's thread-local block and crash, unless
// __tls_get_addr() is left alone.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char *__asan_default_options() {
  return "detect_stack_use_after_return=0:intercept_tls_get_addr=0";
}

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
