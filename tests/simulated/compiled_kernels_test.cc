// When a compiled operator's kernels are made, loaded and unloaded.
#include <list>
#include <thread>

#include "tests/simulator/simulator.h"
#include "tests/support/compiled_sum.h"

namespace {

class CompiledKernels : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_OK(shim_release_scratch());
    sim_count = {};
  }

  void TearDown() override { become(0); }

  static void become(int architecture) {
    sim_architecture = architecture;
    ASSERT_CUDA(cudaDeviceReset());
  }
};

TEST_F(CompiledKernels, EachIsMadeOnceForEachArchitecture) {
  const CompiledOp op(source_of_sum(1000));
  EXPECT_EQ(sim_count.library_loads, 0U);
  for (const int architecture : {75, CUDART_VERSION < 12080 ? 80 : 120, 75}) {
    become(architecture);
    std::list<std::thread> threads;
    for (int t = 0; t < 4; ++t) {
      threads.emplace_back([] {
        const CompiledOp again(source_of_sum(1000));
        const shim_call call = shim_call_of(GPU_REDUCE, GPU_CUSTOM, GPU_CUSTOM, again, 5);
        gpu_plan plan;
        EXPECT_OK(shim_describe(&call, &plan));
      });
    }
    for (std::thread &thread : threads) thread.join();
  }
  EXPECT_EQ(sim_count.library_loads, 2 * 3U) << "short, long, and with no input";
}

TEST_F(CompiledKernels, ADescribedCallLoadsNothing) {
  const CompiledOp op(source_of_sum());
  const CompiledSum sum;
  shim_call call = sum.call(op);
  gpu_plan plan;
  ASSERT_OK(shim_describe(&call, &plan));
  sim_count = {};
  ASSERT_OK(shim_run(&call));
  sum.expect_extra(0);
  call.in = nullptr;
  ASSERT_OK(shim_run(&call));
  sum.expect_extra(-call.shape.n);
  EXPECT_EQ(sim_count.library_loads + sim_count.kernel_loads + sim_count.version_queries, 0U);
}

TEST_F(CompiledKernels, ADestroyedOperatorStaysLoadedUntilOthersCrowdItOut) {
  const CompiledSum sum;
  for (int i = 0; i < 100; ++i) ASSERT_OK(sum.run(CompiledOp(source_of_sum(1001))));
  EXPECT_EQ(sim_count.library_loads, 2U);  // the kernels for short calls and for long ones
  EXPECT_EQ(sim_count.library_unloads, 0U);
  crowd_out_idle_sources();
  EXPECT_EQ(sim_count.library_unloads, 2U);
}

TEST_F(CompiledKernels, AGpuTooNewForNvrtcIsRefused) {
  become(990);
  expect_refusal(CompiledSum().run(CompiledOp(source_of_sum())), GPU_ERROR_UNSUPPORTED,
                 "cannot compile for sm_990");
}

}  // namespace
