// Loads are paced by the device that a call has, and not by the one on which they were tuned.
#include "primitives/families/scan/layout.h"
#include "primitives/families/select/layout.h"
#include "tests/build_checks/sizes.h"
#include "tests/support/harness.h"

namespace {

gp_flagged_tiles selection_on(gp_device device) {
  const gp_work work = work_of(device, {}, GPU_REDUCE, 1 << 26);
  gp_select_sizes sizes = {};
  sizes.item = sizes.alignment = 4;
  gp_launch launch = {};
  return gp_lay_out_select(&work, sizes, &launch).flagged;
}

TEST(Pacing, FollowsTheMultiprocessorsAndTheMemory) {
  const gp_flagged_tiles usual = selection_on(kHopper);
  EXPECT_EQ(usual.pace.at_once, kHopper.multiprocessors);
  EXPECT_EQ(selection_on(kTuring).pace.at_once, kTuring.multiprocessors);

  gp_device other = kHopper;
  other.dram_bytes_per_clock *= 2;
  other.l2_bytes = 6 << 20;
  EXPECT_EQ(selection_on(other).pace.clocks, usual.pace.clocks / 2);
  EXPECT_LE(selection_on(other).tiles.prefetch_distance * sizeof(float), other.l2_bytes / 8);
}

TEST(Pacing, IsLeftOutOnAShareOfTheDevice) {
  gp_device share = kHopper;
  share.multiprocessors = 32;
  share.dram_bytes_per_clock = 0;
  EXPECT_EQ(selection_on(share).pace.clocks, 0);
  const gp_work scan = work_of(share, sizes_of(4, 4, 4), GPU_SCAN_INCLUSIVE, 1 << 26);
  gp_launch launch = {};
  EXPECT_EQ(gp_lay_out_scan(&scan, &launch).paced_tiles, 0U);
}

}  // namespace
