// Captured calls: their scratch, and memory that is allocated in the capture.
#include <list>
#include <thread>

#include "primitives/device/sizes.h"
#include "primitives/host/tuning.h"
#include "tests/suites/cuda_header/user_kernels.h"
#include "tests/support/tally.h"

namespace {

using Graphs = DeviceTest;

TEST_F(Graphs, TheFirstCallAfterAResetCanBeCaptured) {
  for (const Kind kind : kKinds) {
    Tally(kind, kSeveralBlocks).run_and_check(1);
    ASSERT_CUDA(cudaDeviceReset());
    Tally tally(kind, kSeveralBlocks);
    const Graph graph([&](cudaStream_t stream) { EXPECT_OK(tally.queue(stream)); });
    tally.fill(2, nullptr);
    graph.replay(nullptr);
    tally.expect_result();
    tally.run_and_check(3);
  }
}

TEST_F(Graphs, GraphsReplayBesideOtherCallsAndSurviveARelease) {
  for_each_use([](Kind kind, gpu_scheme scheme) {
    Tally captured(kind, scaled(1000003, kSeveralBlocks));
    Tally direct(kind, scaled(700001, kSeveralBlocks));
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

TEST_F(Graphs, AnotherThreadsCaptureIsUndisturbed) {
  Tally captured(Kind::kReduce, kSeveralBlocks);
  Tally other(Kind::kReduce, kSeveralBlocks);
  const Stream other_stream;
  uint32_t sum = 0;
  other.call.out = &sum;
  other.fill(1, other_stream);
  ASSERT_OK(shim_release_scratch());
  const Graph graph([&](cudaStream_t stream) {
    std::thread([&] { EXPECT_OK(other.queue(other_stream)); }).join();  // allocates, and waits
    EXPECT_OK(captured.queue(stream));
  });
  EXPECT_EQ(sum, uint32_t(0x01010101U * kSeveralBlocks));
  captured.fill(2, nullptr);
  graph.replay(nullptr);
  captured.expect_result();
}

// Even a question about stream 0 would ruin the capture of a stream that blocks on it.
TEST_F(Graphs, SizingAResidentGridLeavesABlockingStreamsCaptureAlone) {
  Tally tally(Kind::kReduce, kSeveralBlocks);
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  ASSERT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
  ASSERT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (const gpu_scheme scheme : built_schemes()) {
    gpu_plan plan;
    tally.call.options.scheme = scheme;
    EXPECT_OK(shim_describe(&tally.call, &plan));
    EXPECT_OK(tally.queue(stream));
  }
  ASSERT_CUDA(cudaStreamEndCapture(stream, &graph));
  EXPECT_CUDA(cudaGraphDestroy(graph));
  EXPECT_CUDA(cudaStreamDestroy(stream));
}

TEST_F(Graphs, TenThousandSumsHoldUnder32MiB) {
  ASSERT_CUDA(cudaDeviceReset());
  Tally tally(Kind::kReduce, 1 << 18);
  std::list<Graph> graphs;
  for (int i = 0; i < 1000; ++i) {
    graphs.emplace_back([&](cudaStream_t stream) {
      for (int call = 0; call < 10; ++call) EXPECT_OK(tally.queue(stream));
    });
  }
  EXPECT_LT(shim_scratch_bytes(), size_t{32} << 20);
  tally.fill(3, nullptr);
  graphs.back().replay(nullptr);
  tally.expect_result();
}

// Starts and ends with a new context, and so with an unused arena.
class PastTheCap : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    ASSERT_CUDA(cudaDeviceReset());
  }

  void TearDown() override {
    if (IsSkipped()) return;
    EXPECT_CUDA(cudaDeviceReset());
  }

  // A graph, never to be run, whose scratch is all but a few of `bytes`.
  static Graph take_up(size_t bytes) {
    const DeviceArray out(sizeof(summary));
    const size_t blocks = (bytes - sizeof(gp_scratch)) / (2 * sizeof(summary)) - 1;
    return Graph([&](cudaStream_t stream) {
      EXPECT_OK(summarize_thread_indices(user_scheme_count() - 1, blocks, 32, out.get<summary>(),
                                         stream));
    });
  }

  // CUDA tells of them a little later, from a thread of its own.
  static void await_ends_of_graphs() { std::this_thread::sleep_for(std::chrono::milliseconds(5)); }

  // Returns how many nodes the graph has.
  static size_t capture_and_check(Tally &tally) {
    const Graph graph([&](cudaStream_t stream) { EXPECT_OK(tally.queue(stream)); });
    EXPECT_OK(shim_release_scratch());
    for (const int byte : {1, 2}) {
      tally.fill(byte, nullptr);
      graph.replay(nullptr);
      tally.expect_result();
    }
    return graph.nodes();
  }

  static void expect_numbered_scratch(size_t nodes) {
    const DeviceArray seen(sizeof(numbered_scratch));
    const Graph graph([&](cudaStream_t stream) {
      EXPECT_OK(renumber_scratch(1, seen.get<numbered_scratch>(), stream));
    });
    graph.replay(nullptr);
    EXPECT_EQ(seen.at<numbered_scratch>(0).scratch_mode, uint32_t{GP_SCRATCH_NUMBERED});
    EXPECT_EQ(graph.nodes(), nodes);
  }
};

// Otherwise cudaGraphExecUpdate() would one day start to fail.
TEST_F(PastTheCap, GraphsThatComeAndGoKeepTheirNodesAndReuseTheirScratch) {
  Tally tally(Kind::kScan, kSeveralBlocks);
  gpu_plan plan;
  ASSERT_OK(shim_describe(&tally.call, &plan));
  take_up(GP_ARENA_KEPT_BYTES);
  const size_t held = shim_scratch_bytes();
  for (int i = 0; i < 40; ++i) {
    EXPECT_EQ(take_up(GP_ARENA_REUSED_BYTES / 16).nodes(), 1U);
    await_ends_of_graphs();
  }
  EXPECT_EQ(capture_and_check(tally), plan.launches);
  EXPECT_EQ(shim_scratch_bytes(), held);
}

TEST_F(PastTheCap, WithTheWholeArenaInUseAGraphClearsItsOwnScratch) {
  take_up(GP_ARENA_KEPT_BYTES);
  const Graph alive = take_up(GP_ARENA_REUSED_BYTES);
  const size_t held = shim_scratch_bytes();
  for_each_use([](Kind kind, gpu_scheme scheme) {
    Tally tally(kind, kSeveralBlocks);
    tally.call.options.scheme = scheme;
    gpu_plan plan;
    ASSERT_OK(shim_describe(&tally.call, &plan));
    EXPECT_EQ(capture_and_check(tally), plan.launches + 1);
  });
  for (int tries = 0; tries < 1000 && shim_scratch_bytes() != held; ++tries) {
    await_ends_of_graphs();
    ASSERT_OK(shim_release_scratch());
  }
  EXPECT_EQ(shim_scratch_bytes(), held);
}

// Otherwise a long scan's graph would end with one warp clearing megabytes.
TEST_F(PastTheCap, ABlockOfTheArenaMayBeNumbered) {
  take_up(GP_ARENA_KEPT_BYTES);
  expect_numbered_scratch(1);
}

TEST_F(PastTheCap, AnAllocatedBlockMayBeNumbered) {
  take_up(GP_ARENA_KEPT_BYTES);
  const Graph alive = take_up(GP_ARENA_REUSED_BYTES);
  expect_numbered_scratch(2);
}

TEST_F(PastTheCap, ANumberedBlockNeverServesACallThatNeedsZeros) {
  take_up(GP_ARENA_KEPT_BYTES);
  expect_numbered_scratch(1);
  await_ends_of_graphs();
  const DeviceArray seen(sizeof(numbered_scratch));
  const Graph graph([&](cudaStream_t stream) {
    EXPECT_OK(renumber_scratch(0, seen.get<numbered_scratch>(), stream, false));
  });
  graph.replay(nullptr);
  EXPECT_EQ(seen.at<numbered_scratch>(0).number, 0U);
}

TEST_F(PastTheCap, EveryKindOfCallFollowsEveryOther) {
  take_up(GP_ARENA_KEPT_BYTES);
  for (int round = 0; round < 2; ++round) {
    for_each_use([](Kind kind, gpu_scheme scheme) {
      Tally tally(kind, kSeveralBlocks);
      tally.call.options.scheme = scheme;
      capture_and_check(tally);
      await_ends_of_graphs();
    });
  }
}

// Memory from cudaMallocAsync() in a stream that is being captured, with every byte 1.
template <class T>
T *ones_in_graph(size_t count, cudaStream_t stream) {
  void *memory = nullptr;
  EXPECT_CUDA(cudaMallocAsync(&memory, count * sizeof(T), stream));
  EXPECT_CUDA(cudaMemsetAsync(memory, 1, count * sizeof(T), stream));
  return static_cast<T *>(memory);
}

constexpr uint32_t kOnes = 0x01010101;

TEST_F(Graphs, MemoryAllocatedInTheCaptureServesAsAnyArgument) {
  const DeviceArray result(sizeof(uint32_t));
  const Graph graph([&](cudaStream_t stream) {
    auto *items = ones_in_graph<uint32_t>(kSeveralBlocks, stream);
    auto *init = ones_in_graph<uint32_t>(1, stream);
    auto *total = ones_in_graph<uint32_t>(1, stream);
    auto *scratch = ones_in_graph<char>(GP_MIN_SCRATCH_BYTES, stream);
    shim_call call = shim_call_of(GPU_SCAN_INCLUSIVE, GPU_U32, GPU_U32, GPU_SUM, kSeveralBlocks);
    call.stream = stream;
    call.in = call.out = items;
    call.options.init = init;
    EXPECT_OK(
        shim_workspace_create_in(stream, scratch, GP_MIN_SCRATCH_BYTES, &call.options.workspace));
    EXPECT_OK(shim_run(&call));
    call.shape.primitive = GPU_REDUCE;
    call.out = total;
    EXPECT_OK(shim_run(&call));
    call.shape.n = 1;
    call.in = total;
    call.out = result.get();
    EXPECT_OK(shim_run(&call));
    shim_workspace_destroy(call.options.workspace);
    for (void *memory : std::initializer_list<void *>{items, init, total, scratch})
      EXPECT_CUDA(cudaFreeAsync(memory, stream));
  });
  for (int round = 0; round < 2; ++round) {
    ASSERT_CUDA(cudaMemset(result.get(), 0, sizeof(uint32_t)));
    graph.replay(nullptr);
    // The scan gives 2 to n + 1, and each of the two sums adds 1.
    EXPECT_EQ(result.at<uint32_t>(0),
              uint32_t(kOnes * (kSeveralBlocks * (kSeveralBlocks + 3) / 2 + 2)));
  }
}

TEST_F(Graphs, TheCudaHeaderTakesMemoryFromThisCaptureAndAnEarlierOne) {
  const DeviceArray result(sizeof(summary));
  summary *items = nullptr;
  const Graph earlier(
      [&](cudaStream_t stream) { items = ones_in_graph<summary>(kSeveralBlocks, stream); });
  const Graph later([&](cudaStream_t stream) {
    auto *total = ones_in_graph<summary>(1, stream);
    EXPECT_OK(merge_summaries(items, total, kSeveralBlocks, stream));
    EXPECT_OK(merge_summaries(total, result.get<summary>(), 1, stream));
    EXPECT_CUDA(cudaFreeAsync(total, stream));
    EXPECT_CUDA(cudaFreeAsync(items, stream));
  });
  earlier.replay(nullptr);
  later.replay(nullptr);
  EXPECT_EQ(result.read<uint32_t>(),
            (std::vector<uint32_t>{uint32_t(kOnes * kSeveralBlocks), kOnes, kOnes}));
}

TEST_F(Graphs, WhatTheDeviceCannotReachIsStillRefused) {
  const std::vector<uint32_t> pageable(10);
  Tally tally(Kind::kReduce, 10);
  const Graph graph([&](cudaStream_t stream) {
    tally.call.in = pageable.data();
    expect_refusal(tally.queue(stream), GPU_ERROR_INVALID_ARGUMENT, "`in` is plain host memory");
    tally.call.options.init = reinterpret_cast<void *>(64);  // NOLINT(performance-no-int-to-ptr)
    expect_refusal(tally.queue(stream), GPU_ERROR_INVALID_ARGUMENT, "no memory at all");
  });
  EXPECT_EQ(graph.nodes(), 0U);
}

}  // namespace
