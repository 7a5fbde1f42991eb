// The bounds that docs/scratch.md gives for a flat scan's scratch, on GPUs that need not be
// present.
#include "primitives/families/scan/layout.h"
#include "tests/build_checks/sizes.h"
#include "tests/support/harness.h"

namespace {

// For a shared kernel, whose items travel as words.
gp_sizes of_any_type(uint32_t value) {
  gp_sizes sizes = sizes_of(8, value, 8, true);
  sizes.converts = true;
  return sizes;
}

// The largest share of a scan's input and output, with 32 KiB to spare.
double worst_share(uint32_t shared_kib, gp_sizes sizes, uint32_t item_bytes) {
  const gp_device device = {100, shared_kib << 10, kHopper.l2_bytes, kHopper.dram_bytes_per_clock};
  double worst = 0;
  for (uint64_t n = 1000; n < uint64_t{1} << 36; n += n / 16) {
    const gp_work work = work_of(device, sizes, GPU_SCAN_INCLUSIVE, n);
    gp_launch launch = {};
    gp_lay_out_scan(&work, &launch);
    worst = std::max(worst, (double(launch.scratch_bytes) - (32 << 10)) / double(n * item_bytes));
  }
  return worst;
}

// The pool rounds up to a power of two, which can double it.
void expect_within(double shares, gp_sizes sizes, uint32_t item_bytes) {
  SCOPED_TRACE(testing::Message() << item_bytes << " bytes an item, " << sizes.value << " a value");
  EXPECT_LT(2 * worst_share(228, sizes, item_bytes), shares * 0.001) << "sm_90 and sm_100";
  EXPECT_LT(2 * worst_share(164, sizes, item_bytes), shares * 0.001) << "sm_80";
  EXPECT_LT(2 * worst_share(100, sizes, item_bytes), shares * 0.002) << "sm_86, sm_89 and sm_120";
  EXPECT_LT(2 * worst_share(64, sizes, item_bytes), shares * 0.0042) << "sm_75";
}

TEST(ScanScratch, StaysWithinTheDocumentedShare) {
  for (const Operation o : operations_of(GPU_SCAN_INCLUSIVE)) {
    const auto in = uint32_t(number_types[o.in_type].bytes);
    const auto out = uint32_t(number_types[o.out_type].bytes);
    expect_within(1, sizes_of(in, std::max(out, 4U), out), in + out);
  }
}

// Kernels whose values are wide for the narrowest items that they serve.
TEST(ScanScratch, OfAStatisticStaysWithinTenShares) {
  expect_within(10, sizes_of(2, 8, 2), 2 + 2);               // logsumexp
  expect_within(10, paired(sizes_of(2, 12, 2)), 2 + 2 + 2);  // recurrence
  expect_within(10, sizes_of(2, 16, 2), 2 + 2);              // product
  expect_within(10, of_any_type(8), 1 + 4);                  // widening product of integers
  expect_within(10, of_any_type(16), 2 + 2);                 // widening product of floats
  expect_within(10, paired(of_any_type(24)), 2 + 2 + 2);     // wide recurrence
}

}  // namespace
