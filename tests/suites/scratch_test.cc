// Scratch is clean, private and bounded, whatever the streams, threads and graphs.
#include <list>
#include <thread>

#include "primitives/tuning.h"
#include "tests/support/tally.h"

namespace {

constexpr size_t kLength = 20000;  // several blocks, under every primitive

using Scratch = DeviceTest;

// Calls visit(kind, scheme) for each scheme of each kind of call.
template <class Visit>
void for_each_use(Visit visit) {
  for (const Kind kind : kKinds) {
    for (const gpu_scheme scheme : schemes_for(Tally(kind, kLength).call)) visit(kind, scheme);
  }
}

void alternate_everything(gpu_workspace *workspace) {
  int byte = 0;
  for (const size_t n : {scaled(3000001, 50001), kLength, size_t{5}}) {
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

TEST_F(Scratch, ADirtyWorkspaceIsClearedAndLeftClear) {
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
  EXPECT_TRUE(memory.read() == Bytes(bytes, 0));
  shim_workspace_destroy(workspace);
}

void run_eight_threads(const Stream *common) {
  for_each_use([&](Kind kind, gpu_scheme scheme) {
    std::vector<std::thread> threads;
    for (int t = 0; t < 8; ++t) {
      threads.emplace_back([=] {
        const Stream own;
        const Stream &stream = common ? *common : own;
        Tally tally(kind, kLength + scaled(100003, 1001) * t);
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

TEST_F(Scratch, AReductionOfAnyLengthFitsInWhatAStreamFirstGets) {
  gpu_plan plan;
  const shim_call huge = shim_call_of(GPU_ARG_REDUCE, GPU_F64, GPU_F64, GPU_MIN, size_t{1} << 40);
  ASSERT_OK(shim_describe(&huge, &plan));
  ASSERT_OK(shim_release_scratch());
  const size_t before = shim_scratch_bytes();
  Tally(Kind::kReduce, kLength).run_and_check(1);
  EXPECT_EQ(shim_scratch_bytes() - before, plan.scratch_bytes);
  EXPECT_LE(plan.scratch_bytes, 64U << 10);
}

TEST_F(Scratch, IsBoundedHoweverManyStreamsComeAndGo) {
  ASSERT_OK(shim_release_scratch());
  const size_t before = shim_scratch_bytes();
  Tally tally(Kind::kReduce, kLength);
  for (size_t i = 0; i < scaled(1000, GP_POOL_BLOCKS + 10); ++i)
    tally.run_and_check(int(i), Stream());
  EXPECT_LE(shim_scratch_bytes() - before, size_t{GP_POOL_BLOCKS} * GP_MIN_SCRATCH_BYTES);
  ASSERT_OK(shim_release_scratch());
  EXPECT_LE(shim_scratch_bytes(), before);
  tally.run_and_check(3);
}

TEST_F(Scratch, MoreBusyStreamsThanThePoolHasBlocks) {
  std::vector<Stream> streams(GP_POOL_BLOCKS + scaled(70, 3));
  std::list<Tally> tallies;
  for (const Stream &stream : streams)
    tallies.emplace_back(Kind::kReduce, scaled(2000000, kLength)).fill(int(tallies.size()), stream);
  for (size_t round = 0; round < scaled(5, 1); ++round) {
    auto tally = tallies.begin();
    for (const Stream &stream : streams) ASSERT_OK((tally++)->queue(stream));
  }
  for (const Tally &tally : tallies) tally.expect_result();
}

TEST_F(Scratch, TheFirstCallAfterAResetCanBeCaptured) {
  for_each_use([](Kind kind, gpu_scheme scheme) {
    if (scheme != schemes_for(Tally(kind, kLength).call).back()) return;  // a reset is slow
    Tally(kind, kLength).run_and_check(1);
    ASSERT_CUDA(cudaDeviceReset());
    Tally tally(kind, kLength);
    tally.call.options.scheme = scheme;
    const Graph graph([&](cudaStream_t stream) { EXPECT_OK(tally.queue(stream)); });
    tally.fill(2, nullptr);
    graph.replay(nullptr);
    tally.expect_result();
    tally.run_and_check(3);
  });
}

TEST_F(Scratch, GraphsReplayBesideOtherCallsAndSurviveARelease) {
  for_each_use([](Kind kind, gpu_scheme scheme) {
    Tally captured(kind, scaled(1000003, kLength));
    Tally direct(kind, scaled(700001, kLength));
    captured.call.options.scheme = direct.call.options.scheme = scheme;
    const Graph graph([&](cudaStream_t stream) {
      EXPECT_OK(captured.queue(stream));
      EXPECT_OK(captured.queue(stream));
    });
    ASSERT_OK(shim_release_scratch());
    const Stream replaying;
    const Stream calling;
    for (size_t round = 1; round <= scaled(200, 2); ++round) {
      captured.fill(int(round), replaying);
      direct.fill(int(round + 7), calling);
      graph.replay(replaying);
      ASSERT_OK(direct.queue(calling));
    }
    captured.expect_result();
    direct.expect_result();
  });
}

TEST_F(Scratch, DestroyedGraphsGiveTheirsBack) {
  Tally tally(Kind::kReduce, kLength);
  const size_t before = shim_scratch_bytes();
  const size_t graphs = scaled(300, 20);
  for (size_t i = 0; i < graphs; ++i) {
    const Graph graph([&](cudaStream_t stream) { EXPECT_OK(tally.queue(stream)); });
    tally.fill(int(i), nullptr);
    graph.replay(nullptr);
    tally.expect_result();
  }
  // CUDA tells of a graph's end a little later, from a thread of its own.
  EXPECT_LE(shim_scratch_bytes() - before, graphs / 2 * GP_MIN_SCRATCH_BYTES);
}

TEST_F(Scratch, AnotherThreadsCaptureIsUndisturbed) {
  Tally captured(Kind::kReduce, kLength);
  Tally other(Kind::kReduce, kLength);
  const Stream other_stream;
  uint32_t sum = 0;
  other.call.out = &sum;
  other.fill(1, other_stream);
  ASSERT_OK(shim_release_scratch());
  const Graph graph([&](cudaStream_t stream) {
    std::thread([&] { EXPECT_OK(other.queue(other_stream)); }).join();  // allocates, and waits
    EXPECT_OK(captured.queue(stream));
  });
  EXPECT_EQ(sum, uint32_t(0x01010101U * kLength));
  captured.fill(2, nullptr);
  graph.replay(nullptr);
  captured.expect_result();
}

}  // namespace
