// Flat calls give the recorded bits on devices of any size.
#include "tests/simulator/simulator.h"
#include "tests/support/digest.h"

namespace {

class DeviceShapes : public testing::Test {
 protected:
  static void become(sim_shape shape) {
    sim_device = shape;
    ASSERT_CUDA(cudaDeviceReset());
  }

  void TearDown() override { become({SIM_MULTIPROCESSORS, SIM_SHARED_BYTES}); }
};

TEST_F(DeviceShapes, DoNotChangeReductionsOrShortScans) {
  for (const sim_shape shape : {sim_shape{1, 100 << 10}, {14, 164 << 10}, {148, 228 << 10}}) {
    become(shape);
    digest_of_every_layout(GPU_REDUCE).expect(kEveryReductionLayout);
    digest_of_every_layout(GPU_SCAN_INCLUSIVE).expect(kEveryScanLayout);
  }
}

TEST_F(DeviceShapes, ALongScanDoesNotDependOnTheNumberOfMultiprocessors) {
  for (const int multiprocessors : {2, 132}) {
    become({multiprocessors, kLongScanSharedBytes});
    digest_of_a_long_scan().expect(kLongScan);
  }
}

}  // namespace
