// Calls give the right results, and the recorded bits, on devices of any size.
#include "tests/simulator/simulator.h"
#include "tests/support/children.h"
#include "tests/support/densities.h"
#include "tests/support/digest.h"
#include "tests/support/tally.h"

namespace {

class DeviceShapes : public testing::Test {
 protected:
  static void become(sim_shape shape) {
    sim_device = shape;
    ASSERT_CUDA(cudaDeviceReset());
  }

  void TearDown() override {
    sim_l2_bytes = 0;
    become({SIM_MULTIPROCESSORS, SIM_SHARED_BYTES});
  }
};

TEST_F(DeviceShapes, ALargeSmPacksUniqueBytes) {
  become({SIM_MULTIPROCESSORS, 228 << 10});
  check_unique_bytes_at_every_alignment(5000);
}

TEST_F(DeviceShapes, DoNotChangeReductionsShortScansOrAxes) {
  for (const sim_shape shape : {sim_shape{1, 100 << 10}, {14, 164 << 10}, {148, 228 << 10}}) {
    become(shape);
    digest_of_every_layout(GPU_REDUCE).expect(kEveryReductionLayout);
    digest_of_every_layout(GPU_SCAN_INCLUSIVE).expect(kEveryScanLayout);
    digest_along_axes().expect(kAlongAxes);
  }
}

TEST_F(DeviceShapes, ViewsThatExceedTheL2GoBackwardsToTheSameBits) {
  sim_l2_bytes = 1 << 10;
  become({SIM_MULTIPROCESSORS, kHopperSharedBytes});
  digest_along_axes().expect(kAlongAxes);
}

class SharedMemory : public DeviceShapes, public testing::WithParamInterface<int> {};

TEST_P(SharedMemory, AloneSettlesTheBitsOfLongScansSegmentsAndKeys) {
  const auto &[shared_bytes, digests] = *std::next(kTiledDigests.begin(), GetParam());
  become({2, shared_bytes});
  digests.expect();
  if (shared_bytes != kHopperSharedBytes) return;
  become({132, shared_bytes});
  digests.expect();
}

INSTANTIATE_TEST_SUITE_P(, SharedMemory, testing::Range(0, int(kTiledDigests.size())));

TEST_F(DeviceShapes, CallsByKeyDoNotDependOnTheNumberOfMultiprocessors) {
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
    const KeyedProblem problem({primitive, {GPU_F32, GPU_F32, GPU_SUM}, 40001},
                               {GPU_I32, Lengths::kOneGiant, 40001});
    become({2, kHopperSharedBytes});
    const Outputs on_two = problem.check(0);
    become({132, kHopperSharedBytes});
    EXPECT_TRUE(problem.run(GPU_SCHEME_DEFAULT) == on_two);
  }
}

TEST_F(DeviceShapes, WorkersWithTheMostMarks) {
  become({2, kHopperSharedBytes});
  check_every_density(GPU_U8, 1800001);
}

// With this much shared memory, even so short a call has half lists in each kind of tile.
TEST_F(DeviceShapes, TilesThatListTwice) {
  become({2, 63 << 10});
  check_every_density(GPU_U32, 1610001);
}

// In a process of its own, as the driver's functions are found once.
TEST(OldDriver, DISABLED_Child) {
  sim_driver_version = 12000;
  const Stream stream;
  Problem problem(GPU_REDUCE, {GPU_I32, GPU_I32, GPU_SUM}, 100000);
  problem.call.stream = stream;
  problem.check();

  Tally tally(Kind::kReduce, kSeveralBlocks);
  sim_count = {};
  const Graph graph([&](cudaStream_t captured) { EXPECT_OK(tally.queue(captured)); });
  EXPECT_EQ(sim_count.overlapping_launches, 0U);
  ASSERT_OK(tally.queue(stream));
  EXPECT_EQ(sim_count.overlapping_launches, 1U);
}

TEST(OldDriver, NeedNotKnowGreenContextsOrCaptureKernelsThatOverlap) {
  expect_children_pass("OldDriver.DISABLED_Child", {{}});
}

}  // namespace
