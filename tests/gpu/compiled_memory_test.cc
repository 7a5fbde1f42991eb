// What compiled operators leave behind, and what unloading them waits for.
#include <malloc.h>

#include "tests/support/compiled_sum.h"

namespace {

using LargeCompiled = DeviceTest;

struct Held {
  size_t on_host = mallinfo2().uordblks + mallinfo2().hblkhd;
  size_t free_on_device = 0;

  Held() {
    size_t total = 0;
    EXPECT_CUDA(cudaDeviceSynchronize());
    EXPECT_CUDA(cudaMemGetInfo(&free_on_device, &total));
  }
};

// Every other new source is captured too, and so a graph has it for a while.
TEST_F(LargeCompiled, TenThousandOperatorsLeaveLittleBehind) {
  const CompiledSum sum;
  const auto cycle = [&](uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; ++i) {
      const CompiledOp op(source_of_sum(i / 100));
      ASSERT_OK(sum.run(op));
      if (i % 200 == 0)
        Graph([&](cudaStream_t stream) { EXPECT_OK(sum.run(op, stream)); }).replay(nullptr);
      if (i % 100 == 99) sum.expect_extra(i / 100);
    }
  };
  cycle(0, 4000);
  const Held before;
  cycle(4000, 14000);
  const Held after;
  EXPECT_LT(after.on_host, before.on_host + (512 << 10));
  EXPECT_GT(after.free_on_device + (4 << 20), before.free_on_device);
}

// The second call has not even started when its code is to go.
TEST_F(LargeCompiled, CallsThatAreQueuedOutliveTheirOperator) {
  const CompiledOp dawdler(R"(
    typedef uint32_t item, state, result, params;
    state identity(void) { return 0; }
    state load(item x, int64_t index, const params *p) { return x; }
    state combine(state earlier, state later) { return earlier + later; }
    result finish(state s, const params *p) {
      for (int i = 0; i < 4000; ++i) __nanosleep(1000000);
      return s;
    })");
  const CompiledSum slow;
  const CompiledSum queued;
  const Stream stream;
  {
    const CompiledOp op(source_of_sum(77777));
    ASSERT_OK(slow.run(op, stream));
    ASSERT_OK(slow.run(dawdler, stream));
    ASSERT_OK(queued.run(op, stream));
  }
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorNotReady) << "destroying does not wait";
  crowd_out_idle_sources();
  EXPECT_CUDA(cudaStreamQuery(stream)) << "unloading does";
  slow.expect_extra(0);
  queued.expect_extra(77777);
}

}  // namespace
