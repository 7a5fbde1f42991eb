// How `bench --tune` turns times into rows.
#include "bench/ranking.h"

#include <gtest/gtest.h>

#include <array>

namespace {

using Times = std::array<double, 3>;  // of last_block, cooperative and mailbox

// For each size, the times in each style. The sizes are 1000 bytes, 2000, and so on.
std::string rows_for(const std::vector<std::vector<Times>> &measured) {
  std::vector<standing> sizes(measured.size());
  for (size_t i = 0; i < sizes.size(); ++i) {
    sizes[i].bytes = 1000 * (i + 1);
    for (const Times &us : measured[i]) {
      const timing schemes[] = {
          {"last_block", us[0], 0}, {"cooperative", us[1], 0}, {"mailbox", us[2], 0}};
      add_times(&sizes[i], schemes, 3);
    }
  }
  char text[400] = "";
  FILE *table = fmemopen(text, sizeof(text), "w");
  write_rows(table, "scan", sizes.data(), int(sizes.size()));
  EXPECT_EQ(fclose(table), 0);
  return text;
}

TEST(Ranking, ANewRowTakesMoreThanNoise) {
  EXPECT_EQ(rows_for({{{12, 20, 10}}, {{10, 20, 10.2}}, {{10, 20, 11}}}),
            "scan                0  mailbox last_block cooperative\n"
            "scan             2500  last_block mailbox cooperative\n");
}

TEST(Ranking, TheWorstStyleCountsAndCooperativeComesLast) {
  EXPECT_EQ(rows_for({{{11, 9, 10}, {10, 9, 15}}}),
            "scan                0  last_block mailbox cooperative\n");
}

}  // namespace

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
