// An ordered reduction's portions, at sizes that only a load functor can have.
#include "primitives/families/reduce/layout.h"
#include "tests/build_checks/sizes.h"
#include "tests/support/harness.h"

namespace {

TEST(ReduceLayout, PortionsCoverAnyNumberOfItemsAndLeaveUnderAUnitOver) {
  for (const uint32_t value_bytes : {4, 64}) {
    gp_sizes sizes = sizes_of(value_bytes, value_bytes, value_bytes, true);
    sizes.commutes = false;
    for (uint64_t n = GP_MOST_ITEMS; n > 0; n /= 3) {
      const gp_work work = work_of(kHopper, sizes, GPU_REDUCE, n);
      gp_launch launch = {};
      const gp_reduce_args args = gp_lay_out_reduce(&work, &launch);
      const uint64_t unit_in_each_warp = uint64_t{args.grid.parts} * args.warps << args.unit_shift;
      EXPECT_GE(args.portion_units * unit_in_each_warp, n);
      EXPECT_LT((args.portion_units - 1) * unit_in_each_warp, n);
    }
  }
}

}  // namespace
