// Scratch is clean, private and bounded, whatever the streams and threads.
#include <atomic>
#include <cstring>
#include <list>
#include <thread>

#include "primitives/host/tuning.h"
#include "tests/support/problem.h"
#include "tests/support/tally.h"

namespace {

using Scratch = DeviceTest;

void alternate_everything(gpu_workspace *workspace) {
  int byte = 0;
  for (const size_t n : {scaled(3000001, 50001), kSeveralBlocks, size_t{5}}) {
    for_each_use([&](Kind kind, gpu_scheme scheme) {
      ++byte;
      Tally tally(kind, n, byte % 2 ? GPU_U32 : GPU_U64);
      tally.call.options.scheme = scheme;
      tally.call.options.workspace = workspace;
      tally.run_and_check(byte);
      tally.run_and_check(byte + 100);
    });
  }
}

TEST_F(Scratch, SizesTypesAndSchemesAlternate) { alternate_everything(nullptr); }

TEST_F(Scratch, ADirtyWorkspaceIsClearedAndItsFrontLeftClear) {
  size_t bytes = 0;
  for (const Kind kind : kKinds) {
    gpu_plan plan;
    const Tally largest(kind, scaled(3000001, 50001), GPU_U64);
    ASSERT_OK(shim_describe(&largest.call, &plan));
    bytes = std::max(bytes, plan.scratch_bytes);
  }
  const DeviceArray memory(Bytes(bytes, 0xff));
  gpu_workspace *workspace = nullptr;
  ASSERT_OK(shim_workspace_create(memory.get(), bytes, &workspace));
  ASSERT_OK(shim_release_scratch());
  const size_t held = shim_scratch_bytes();
  alternate_everything(workspace);
  EXPECT_EQ(shim_scratch_bytes(), held);
  EXPECT_TRUE(has_clear_front(memory));
  shim_workspace_destroy(workspace);
}

// A long scan under the cooperative scheme needs more zeros than the front has. The host does not
// see a graph's replays, which leave the rest of the workspace dirty.
TEST_F(Scratch, GraphsAndCallsOfEverySchemeShareAWorkspace) {
  Tally captured(Kind::kScan, scaled(3000001, 50001), GPU_U64);
  Tally direct(Kind::kScan, scaled(40000001, 50001), GPU_U64);
  gpu_plan plan;
  ASSERT_OK(shim_describe(&direct.call, &plan));
  const DeviceArray memory(plan.scratch_bytes);
  ASSERT_OK(
      shim_workspace_create(memory.get(), plan.scratch_bytes, &direct.call.options.workspace));
  captured.call.options.workspace = direct.call.options.workspace;
  const Graph graph([&](cudaStream_t stream) { EXPECT_OK(captured.queue(stream)); });
  int byte = 0;
  for (const gpu_scheme scheme : built_schemes()) {
    captured.fill(++byte, nullptr);
    graph.replay(nullptr);
    direct.call.options.scheme = scheme;
    direct.run_and_check(++byte);
    captured.expect_result();
    EXPECT_TRUE(has_clear_front(memory));
  }
  shim_workspace_destroy(direct.call.options.workspace);
}

void run_eight_threads(const Stream *common) {
  for_each_use([&](Kind kind, gpu_scheme scheme) {
    std::vector<std::thread> threads;
    for (int t = 0; t < 8; ++t) {
      threads.emplace_back([=] {
        const Stream own;
        const Stream &stream = common ? *common : own;
        Tally tally(kind, kSeveralBlocks + scaled(100003, 1001) * t);
        tally.call.options.scheme = scheme;
        for (size_t round = 0; round < scaled(10, 1); ++round) {
          tally.fill(int(1 + t + round * 8), stream);
          for (size_t i = 0; i < scaled(20, 1); ++i) ASSERT_OK(tally.queue(stream));
          tally.expect_result();
        }
      });
    }
    for (std::thread &thread : threads) thread.join();
  });
}

TEST_F(Scratch, EightThreadsWithAStreamEach) { run_eight_threads(nullptr); }

TEST_F(Scratch, EightThreadsOnOneStream) {
  const Stream common;
  run_eight_threads(&common);
}

TEST_F(Scratch, AReductionNeedsNoMoreThanIsDocumented) {
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_ARG_REDUCE}) {
    for (const Operation o : operations_of(primitive)) {
      gpu_plan plan = {};
      for (int log = 20; log <= 44; ++log) {
        const size_t for_less = plan.scratch_bytes;
        const shim_call call =
            shim_call_of(primitive, o.in_type, o.out_type, o.op, size_t{1} << log);
        ASSERT_OK(shim_describe(&call, &plan));
        ASSERT_GE(plan.scratch_bytes, for_less);
        ASSERT_LE(plan.scratch_bytes, (log <= 24 ? 32U : 512U) << 10)
            << name_of(o) << ", 2^" << log;
      }
    }
  }
}

TEST_F(Scratch, ABlockThatAStreamKeepsIsReleasedOnlyAfterItsCalls) {
  Tally tally(Kind::kScan, scaled(8000000, 5000));
  ASSERT_OK(shim_release_scratch());
  const size_t before = shim_scratch_bytes();
  {
    const Stream stream;
    tally.fill(1, stream);
    for (size_t i = 0; i < scaled(20, 2) * GP_USES_TO_KEEP; ++i) ASSERT_OK(tally.queue(stream));
  }
  ASSERT_OK(shim_release_scratch());
  EXPECT_EQ(shim_scratch_bytes(), before);
  tally.expect_result();
}

TEST_F(Scratch, StreamsThatComeAndGoShareOneBlock) {
  ASSERT_OK(shim_release_scratch());
  const size_t before = shim_scratch_bytes();
  Tally tally(Kind::kReduce, kSeveralBlocks);
  for (size_t i = 0; i < scaled(1000, 20); ++i) tally.run_and_check(int(i), Stream());
  EXPECT_EQ(shim_scratch_bytes() - before, GP_MIN_SCRATCH_BYTES);
  ASSERT_OK(shim_release_scratch());
  EXPECT_LE(shim_scratch_bytes(), before);
  tally.run_and_check(3);
}

TEST_F(Scratch, ManyBusyStreams) {
  std::vector<Stream> streams(scaled(200, 10));
  std::list<Tally> tallies;
  for (const Stream &stream : streams)
    tallies.emplace_back(Kind::kReduce, scaled(2000000, kSeveralBlocks))
        .fill(int(tallies.size()), stream);
  for (size_t round = 0; round < scaled(5, 1); ++round) {
    auto tally = tallies.begin();
    for (const Stream &stream : streams) ASSERT_OK((tally++)->queue(stream));
  }
  for (const Tally &tally : tallies) tally.expect_result();
}

TEST_F(Scratch, MayBeReleasedWhileOtherThreadsCall) {
  std::atomic<bool> done{false};
  std::thread releasing([&] {
    while (!done) {
      EXPECT_OK(shim_release_scratch());
      std::this_thread::sleep_for(std::chrono::microseconds(300));
    }
  });
  run_eight_threads(nullptr);
  done = true;
  releasing.join();
}

TEST_F(Scratch, MayBeReleasedWhileAnotherThreadCaptures) {
  Tally tally(Kind::kReduce, kSeveralBlocks);
  const Graph first([&](cudaStream_t stream) { EXPECT_OK(tally.queue(stream)); });
  ASSERT_OK(shim_release_scratch());
  const size_t before = shim_scratch_bytes();
  const Stream keeper;
  for (int i = 0; i <= GP_USES_TO_KEEP; ++i) ASSERT_OK(tally.queue(keeper));
  const Graph graph([&](cudaStream_t stream) {
    EXPECT_OK(tally.queue(stream));
    std::thread([] { EXPECT_OK(shim_release_scratch()); }).join();
  });
  EXPECT_EQ(shim_scratch_bytes(), before);
  tally.fill(2, nullptr);
  graph.replay(nullptr);
  tally.expect_result();
}

// Captured calls lie side by side with no slack, where gpu_describe() would round up.
TEST_F(Scratch, ACallStaysWithinTheBytesThatItAsksFor) {
  const Operation sum = {GPU_F64, GPU_F64, GPU_SUM};
  const Operation max = {GPU_F32, GPU_F32, GPU_MAX};
  const size_t n = scaled(3000000, 45000);
  const DeviceArray in(Bytes(n * sizeof(double), 0));
  const DeviceArray out(n * sizeof(double));
  const DeviceArray indices(3 * sizeof(int64_t));
  for (const Problem &problem :
       {Problem(GPU_REDUCE, sum, n), Problem(GPU_REDUCE, sum, n).with_flags(GPU_EXACT),
        Problem(GPU_ARG_REDUCE, max, n), Problem(GPU_SCAN_INCLUSIVE, sum, n),
        Problem(GPU_REDUCE, max, n).with_rows(3), Problem(GPU_ARG_REDUCE, max, n).with_rows(3),
        Problem(GPU_SCAN_EXCLUSIVE, sum, n).with_rows(3)}) {
    shim_call call = problem.call;
    call.in = in.get();
    call.out = out.get();
    call.out_index = indices.get<int64_t>();
    const DeviceArray too_small(16);
    ASSERT_OK(shim_workspace_create(too_small.get(), 16, &call.options.workspace));
    expect_refusal(shim_run(&call), GPU_ERROR_INVALID_ARGUMENT, "needs ");
    const size_t bytes = std::stoul(std::strstr(shim_last_error(), "needs ") + 6);
    shim_workspace_destroy(call.options.workspace);

    const DeviceArray memory(bytes);
    ASSERT_OK(shim_workspace_create(memory.get(), bytes, &call.options.workspace));
    for (const gpu_scheme scheme : built_schemes()) {
      call.options.scheme = scheme;
      ASSERT_OK(shim_run(&call));
      EXPECT_TRUE(memory.read() == Bytes(bytes, 0));  // which checks the guards
    }
    shim_workspace_destroy(call.options.workspace);
  }
}

}  // namespace
