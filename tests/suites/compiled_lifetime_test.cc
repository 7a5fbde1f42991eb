// Compiled operators beside threads, graphs and their own destruction.
#include <list>
#include <set>
#include <thread>

#include "tests/support/compiled_sum.h"

namespace {

using CompiledLifetime = DeviceTest;

TEST_F(CompiledLifetime, HandlesAreNeverReusedAndDieAlone) {
  const CompiledSum sum;
  const CompiledOp survivor(source_of_sum());
  std::set<int> seen = {survivor};
  for (int i = 0; i < 5; ++i) {
    const gpu_op destroyed = CompiledOp(source_of_sum());
    EXPECT_GE(destroyed, 65536);
    EXPECT_TRUE(seen.insert(destroyed).second);
    shim_op_destroy(destroyed);
    expect_refusal(sum.run(destroyed), GPU_ERROR_INVALID_ARGUMENT, "has been destroyed");
  }
  shim_op_destroy(GPU_SUM);
  sum.expect_untouched();
  ASSERT_OK(shim_release_scratch());
  ASSERT_OK(sum.run(survivor));
  sum.expect_extra(0);
}

TEST_F(CompiledLifetime, ManyThreadsCompileRunAndDestroyAtOnce) {
  const CompiledOp shared(source_of_sum());
  std::list<std::thread> threads;
  for (uint32_t t = 0; t < 8; ++t) {
    threads.emplace_back([&, t] {
      const Stream stream;
      const CompiledSum sum;
      for (size_t round = 0; round < scaled(50, 5); ++round) {
        const uint32_t extra = t % scaled(4, 1);
        EXPECT_OK(sum.run(CompiledOp(source_of_sum(extra)), stream));
        sum.expect_extra(extra);
        EXPECT_OK(sum.run(shared, stream));
        sum.expect_extra(0);
      }
    });
  }
  for (std::thread &thread : threads) thread.join();
}

// The first few sources are kept for good, and graphs hold on to the others.
TEST_F(CompiledLifetime, AGraphOutlivesItsOperatorAndItsParams) {
  std::list<CompiledSum> sums;
  std::list<Graph> graphs;
  for (uint32_t i = 0; i <= GP_KEPT_PROGRAMS; ++i) {
    const CompiledOp op(source_of_sum(100 + i));
    const CompiledSum &sum = sums.emplace_back();
    graphs.emplace_back([&](cudaStream_t stream) {
      const uint32_t more = 2;
      shim_call call = sum.call(op, stream);
      call.options.params = &more;
      call.options.params_bytes = sizeof(more);
      EXPECT_OK(shim_run(&call));
    });
    sum.expect_untouched();
  }
  ASSERT_OK(shim_release_scratch());
  for (const Graph &graph : graphs) graph.replay(nullptr);
  uint32_t extra = 300;
  for (const CompiledSum &sum : sums) sum.expect_extra(extra++);
}

TEST_F(CompiledLifetime, ADescribedCallIsCapturedUnderEveryScheme) {
  const CompiledOp op(source_of_sum());
  const CompiledSum sum(scaled(3000000, 40000));
  gpu_plan plan;
  shim_call call = sum.call(op);
  ASSERT_OK(shim_describe(&call, &plan));
  ASSERT_GT(plan.blocks, 1U);
  uint32_t more = 0;
  for (const gpu_scheme scheme : built_schemes()) {
    const Graph graph([&](cudaStream_t stream) {
      call = sum.call(op, stream);
      call.options.scheme = scheme;
      call.options.params = &++more;
      call.options.params_bytes = sizeof(more);
      EXPECT_OK(shim_run(&call));
    });
    for (int replay = 0; replay < 3; ++replay) graph.replay(nullptr);
    sum.expect_extra(more * call.shape.n);
  }
}

TEST_F(CompiledLifetime, UnloadingSparesACaptureThatIsUnderWay) {
  const CompiledSum sum;
  ASSERT_OK(sum.run(CompiledOp(source_of_sum(200))));
  const CompiledOp op(source_of_sum());
  const Graph graph([&](cudaStream_t stream) {
    EXPECT_OK(sum.run(op, stream));
    std::thread(crowd_out_idle_sources).join();
  });
  graph.replay(nullptr);
  sum.expect_extra(0);
}

TEST_F(CompiledLifetime, AnOperatorOutlivesAReset) {
  const CompiledOp op(source_of_sum());
  for (int round = 0; round < 2; ++round) {
    ASSERT_CUDA(cudaDeviceReset());
    const CompiledSum sum;
    ASSERT_OK(sum.run(op));
    sum.expect_extra(0);
  }
}

}  // namespace
