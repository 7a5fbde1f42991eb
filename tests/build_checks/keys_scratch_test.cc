// The bound that docs/selecting.md gives for scratch, on a GPU that need not be present.
#include <algorithm>

#include "primitives/host/tuning.h"
#include "primitives/keys/layout.h"
#include "primitives/select/layout.h"
#include "tests/build_checks/sizes.h"
#include "tests/support/harness.h"

namespace {

constexpr gp_device kH100 = {132, 228 << 10};

// lay_out(n, options, launch) is for items of that many bytes.
template <class LayOut>
void expect_within_bound(uint32_t item_bytes, LayOut lay_out) {
  gpu_options options = GPU_OPTIONS_INIT;
  size_t of_less_data = 0;
  for (uint64_t n = 100; n < uint64_t{1} << 34; n += n / 16) {
    options.length = n % 2 ? &n : nullptr;
    gp_launch launch = {};
    lay_out(n, &options, &launch);
    ASSERT_LT(launch.scratch_bytes, n * item_bytes / 200 + (64 << 10)) << n << " x " << item_bytes;
    // What is described serves less data too.
    ASSERT_LE(of_less_data, std::max<size_t>(launch.scratch_bytes, GP_MIN_SCRATCH_BYTES)) << n;
    of_less_data = std::max(of_less_data, launch.scratch_bytes);
  }
}

TEST(KeysScratch, OfSelections) {
  for (uint32_t item = 0; item <= 256; ++item) {
    for (const bool keeps_rest : {false, true}) {
      expect_within_bound(item + 1, [=](uint64_t n, const gpu_options *options, gp_launch *launch) {
        gp_lay_out_select(kH100, {item, 1, 1, keeps_rest}, n, options, launch);
      });
    }
  }
}

TEST(KeysScratch, OfTheWidestKeysAndItems) {
  for (const gp_sizes sizes : {sizes_of(8, 32, 8), paired(sizes_of(8, 8, 8))}) {
    expect_within_bound(16, [=](uint64_t n, const gpu_options *options, gp_launch *launch) {
      gp_lay_out_reduce_by_key(kH100, sizes, gp_format_of(GPU_F64), n, options, launch);
    });
  }
}

// The narrowest keys and items, with the widest values that they have.
TEST(KeysScratch, OfRunsAndCallsByKey) {
  const gp_format key = gp_format_of(GPU_U8);
  expect_within_bound(1, [=](uint64_t n, const gpu_options *options, gp_launch *launch) {
    gp_lay_out_runs(kH100, key, n, options, launch);
  });
  gp_sizes moments = sizes_of(1, 32, 8);
  gp_sizes shared = sizes_of(8, 8, 8, true);
  gp_sizes wide_recurrence = paired(sizes_of(8, 16, 8, true));
  moments.value_alignment = shared.value_alignment = wide_recurrence.value_alignment = 8;
  for (const gp_sizes sizes : {moments, shared, sizes_of(1, 32, 4), sizes_of(1, 4, 1)}) {
    expect_within_bound(2, [=](uint64_t n, const gpu_options *options, gp_launch *launch) {
      gp_lay_out_reduce_by_key(kH100, sizes, key, n, options, launch);
    });
  }
  for (const gp_sizes sizes : {shared, wide_recurrence, sizes_of(1, 8, 8), sizes_of(1, 4, 4)}) {
    expect_within_bound(sizes.second ? 5 : 2,
                        [=](uint64_t n, const gpu_options *options, gp_launch *launch) {
                          gpu_call call = {};
                          call.n = n;
                          gp_lay_out_scan_by_key(kH100, sizes, key, &call, options, launch);
                        });
  }
}

}  // namespace
