// The bound that docs/scratch.md gives for scratch, on a GPU that need not be present.
#include <algorithm>

#include "primitives/families/flagged_tiling.h"
#include "primitives/families/keys/layout.h"
#include "primitives/families/select/layout.h"
#include "primitives/host/tuning.h"
#include "tests/build_checks/sizes.h"
#include "tests/support/harness.h"

namespace {

// lay_out(work, launch) is for items of that many bytes.
template <class LayOut>
void expect_within_bound(uint32_t item_bytes, gp_sizes sizes, LayOut lay_out,
                         double share = 0.005) {
  size_t of_less_data = 0;
  for (uint64_t n = 100; n < uint64_t{1} << 34; n += n / 16) {
    gp_work work = work_of(kHopper, sizes, GPU_REDUCE, n);
    work.length_bytes = n % 2 ? sizeof(int64_t) : 0;
    gp_launch launch = {};
    lay_out(&work, &launch);
    ASSERT_LT(launch.scratch_bytes, size_t(double(n * item_bytes) * share) + (64 << 10))
        << n << " x " << item_bytes;
    // What is described serves less data too.
    ASSERT_LE(of_less_data, std::max<size_t>(launch.scratch_bytes, GP_MIN_SCRATCH_BYTES)) << n;
    of_less_data = std::max(of_less_data, launch.scratch_bytes);
  }
}

TEST(KeysScratch, OfSelections) {
  for (uint32_t item = 0; item <= 256; ++item) {
    for (const bool keeps_rest : {false, true}) {
      expect_within_bound(item + 1, {}, [=](const gp_work *work, gp_launch *launch) {
        gp_lay_out_select(work, {item, 1, 1, true, false, keeps_rest}, launch);
      });
    }
  }
}

TEST(KeysScratch, OfSelectionsByAPredicateThatTakesAnIndex) {
  for (uint32_t item = 1; item <= 256; ++item) {
    for (const bool keeps_rest : {false, true}) {
      const auto lay_out = [=](const gp_work *work, gp_launch *launch) {
        gp_lay_out_select(work, {item, 1, 0, false, true, keeps_rest}, launch);
      };
      expect_within_bound(item, {}, lay_out, 0.015);
    }
  }
}

TEST(KeysScratch, OfTheWidestKeysAndItems) {
  for (const gp_sizes sizes : {sizes_of(8, 32, 8), paired(sizes_of(8, 8, 8))}) {
    expect_within_bound(16, sizes, [=](const gp_work *work, gp_launch *launch) {
      gp_lay_out_reduce_by_key(work, gp_format_of(GPU_F64), launch);
    });
  }
}

// The narrowest keys and items, with the widest values that they have.
TEST(KeysScratch, OfRunsAndCallsByKey) {
  const gpu_type key = GPU_U8;
  expect_within_bound(1, {}, [=](const gp_work *work, gp_launch *launch) {
    gp_lay_out_runs(work, gp_format_of(key), launch);
  });
  gp_sizes moments = sizes_of(1, 32, 8);
  gp_sizes shared = sizes_of(8, 8, 8, true);
  gp_sizes wide_recurrence = paired(sizes_of(8, 16, 8, true));
  moments.value_alignment = shared.value_alignment = wide_recurrence.value_alignment = 8;
  for (const gp_sizes sizes : {moments, shared, sizes_of(1, 32, 4), sizes_of(1, 4, 1)}) {
    expect_within_bound(2, sizes, [=](const gp_work *work, gp_launch *launch) {
      gp_lay_out_reduce_by_key(work, gp_format_of(key), launch);
    });
  }
  for (const gp_sizes sizes : {shared, wide_recurrence, sizes_of(1, 8, 8), sizes_of(1, 4, 4)}) {
    expect_within_bound(sizes.second ? 5 : 2, sizes, [=](const gp_work *work, gp_launch *launch) {
      gp_lay_out_scan_by_key(work, gp_format_of(key), launch);
    });
  }
}

}  // namespace
