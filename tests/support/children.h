// Runs a test of this same program in several processes at once.
#ifndef TESTS_SUPPORT_CHILDREN_H_
#define TESTS_SUPPORT_CHILDREN_H_

#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <string>
#include <vector>

// One child for each list of NAME=VALUE settings. The test is named DISABLED_, to run only so.
inline void expect_children_pass(const std::string &test,
                                 const std::vector<std::vector<std::string>> &settings) {
  const auto pointers_to = [](std::vector<std::string> &strings) {
    std::vector<char *> pointers(strings.size() + 1);
    for (size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
    return pointers;
  };
  std::vector<std::string> arguments = {"/proc/self/exe", "--gtest_filter=" + test,
                                        "--gtest_also_run_disabled_tests", "--gtest_brief=1"};
  std::vector<pid_t> children;
  for (std::vector<std::string> environment : settings) {
    environment.emplace_back("GPUPRIMS_REQUIRE_GPU=1");
    for (char **entry = environ; *entry; ++entry) {
      // A test runner's own variables would shard the children, or have them report.
      const std::string text = *entry;
      if (text.rfind("GTEST_", 0) != 0 && text.rfind("TEST_", 0) != 0 && text.rfind("XML_", 0) != 0)
        environment.push_back(text);
    }
    ASSERT_EQ(posix_spawn(&children.emplace_back(), arguments[0].c_str(), nullptr, nullptr,
                          pointers_to(arguments).data(), pointers_to(environment).data()),
              0);
  }
  for (const pid_t child : children) {
    int status = -1;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
  }
}

#endif  // TESTS_SUPPORT_CHILDREN_H_
