// The bounds that docs/api.md gives for a flat scan's scratch, on GPUs that need not be present.
#include "primitives/scan/layout.h"
#include "tests/support/harness.h"

namespace {

// The largest share of a scan's input and output, with 32 KiB to spare.
double worst_share(uint32_t shared_kib) {
  double worst = 0;
  for (const Operation o : operations_of(GPU_SCAN_INCLUSIVE)) {
    const auto in = uint32_t(number_types[o.in_type].bytes);
    const auto out = uint32_t(number_types[o.out_type].bytes);
    for (uint64_t n = 1000; n < uint64_t{1} << 36; n += n / 16) {
      const gpu_call call = shim_call_of(GPU_SCAN_INCLUSIVE, o.in_type, o.out_type, o.op, n).shape;
      gp_launch launch = {};
      const gp_sizes sizes = {in,
                              std::max(out, 4U),
                              out,
                              4,
                              std::max(out, 4U),
                              o.in_type == o.out_type,
                              false,
                              false,
                              false,
                              false,
                              false,
                              0};
      const gpu_options options = GPU_OPTIONS_INIT;
      gp_lay_out_scan({100, shared_kib << 10}, sizes, &call, &options, &launch);
      worst = std::max(worst, (double(launch.scratch_bytes) - (32 << 10)) / double(n * (in + out)));
    }
  }
  return worst;
}

// The pool rounds up to a power of two, which can double it.
TEST(ScanScratch, StaysWithinTheDocumentedShare) {
  EXPECT_LT(2 * worst_share(228), 0.001) << "sm_90 and sm_100";
  EXPECT_LT(2 * worst_share(164), 0.001) << "sm_80";
  EXPECT_LT(2 * worst_share(100), 0.002) << "sm_86, sm_89 and sm_120";
  EXPECT_LT(2 * worst_share(64), 0.0042) << "sm_75";
}

}  // namespace
