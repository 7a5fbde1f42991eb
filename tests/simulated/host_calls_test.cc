// What the library asks of CUDA, which the simulator counts: above all, nothing that could stall.
#include <utility>

#include "primitives/host/tuning.h"
#include "primitives/operators/template/interface.h"
#include "tests/simulator/simulator.h"
#include "tests/suites/cuda_header/user_kernels.h"
#include "tests/support/tally.h"

namespace {

class HostCalls : public testing::Test {
 protected:
  void SetUp() override { ASSERT_CUDA(cudaDeviceReset()); }
  void TearDown() override {
    sim_setup = {};
    sim_architecture = sim_ordinal = 0;
  }

  static unsigned waits() { return sim_count.synchronizations + sim_count.event_waits; }
};

TEST_F(HostCalls, ARepeatedCallNeitherAllocatesNorWaits) {
  for (const Kind kind : kKinds) {
    const Stream stream;
    Tally tally(kind, 40000);
    for (const gpu_scheme scheme : built_schemes()) {
      tally.call.options.scheme = scheme;
      ASSERT_OK(tally.queue(stream));
      tally.call.shape.n -= 4000;
      gpu_plan plan;
      ASSERT_OK(shim_describe(&tally.call, &plan));
      sim_count = {};
      ASSERT_OK(tally.queue(stream));
      EXPECT_EQ(sim_count.allocations + waits(), 0U);
      EXPECT_EQ(sim_count.launches, plan.launches);
    }
  }
}

TEST_F(HostCalls, RunningOutOfMemoryLaunchesNothingAndPasses) {
  Tally tally(Kind::kReduce, 20000);
  ASSERT_OK(shim_release_scratch());
  sim_setup.out_of_memory = true;
  sim_count = {};
  expect_refusal(tally.queue(nullptr), GPU_ERROR_OUT_OF_MEMORY, "scratch");
  EXPECT_EQ(sim_count.launches, 0U);
  sim_setup.out_of_memory = false;
  tally.run_and_check(1);
}

TEST_F(HostCalls, BusyStreamsGetABlockEachAndNoneWaitsOrFrees) {
  constexpr unsigned streams = 140;
  const DeviceArray out(sizeof(summary));
  Tally tally(Kind::kReduce, 17000);
  sim_setup.streams_are_busy = true;
  sim_count = {};
  for (unsigned i = 0; i < streams; ++i) ASSERT_OK(tally.queue(Stream()));
  EXPECT_EQ(sim_count.allocations, streams);
  const unsigned outgrows = GP_MIN_SCRATCH_BYTES / sizeof(summary);
  ASSERT_OK(summarize_thread_indices(user_scheme_count() - 1, outgrows, 32, out.get<summary>()));
  EXPECT_EQ(sim_count.allocations, streams + 1);

  sim_setup.streams_are_busy = false;
  for (unsigned i = 0; i < streams; ++i) ASSERT_OK(tally.queue(Stream()));
  ASSERT_OK(summarize_thread_indices(user_scheme_count() - 1, outgrows, 32, out.get<summary>(),
                                     Stream()));
  EXPECT_EQ(sim_count.allocations, streams + 1);
  EXPECT_EQ(waits(), 0U);
}

TEST_F(HostCalls, AStreamThatKeepsCallingKeepsItsBlockAndRecordsNoEvents) {
  const DeviceArray out(sizeof(summary));
  const auto call_in = [&](cudaStream_t stream) {
    return summarize_thread_indices(0, 1, 32, out.get<summary>(), stream);
  };
  constexpr unsigned of_clearing = 1;  // a new block
  for (unsigned kept = 0; kept <= GP_MAX_KEPT_ALLOCATIONS; ++kept) {
    const Stream stream;
    sim_count = {};
    for (unsigned i = 0; i < GP_USES_TO_KEEP + 2; ++i) ASSERT_OK(call_in(stream));
    EXPECT_EQ(sim_count.allocations, 1U) << "no other stream may have a kept block";
    EXPECT_EQ(sim_count.event_records,
              of_clearing + GP_USES_TO_KEEP + (kept < GP_MAX_KEPT_ALLOCATIONS ? 0U : 2U));
  }
  sim_count = {};
  ASSERT_OK(call_in(Stream()));
  EXPECT_EQ(sim_count.allocations, 0U);

  ASSERT_OK(shim_release_scratch());
  sim_count = {};
  for (unsigned i = 0; i < GP_USES_TO_KEEP + 2; ++i) ASSERT_OK(call_in(nullptr));
  EXPECT_EQ(sim_count.event_records, of_clearing + GP_USES_TO_KEEP);
}

TEST_F(HostCalls, AHostResultIsPolledForUnlessOtherMemoryIsWritten) {
  const DeviceArray in(std::vector<int32_t>{5, 9, 3});
  const DeviceArray on_device(sizeof(int32_t));
  int32_t value = 0;
  int64_t index = 0;
  shim_call call = shim_call_of(GPU_ARG_REDUCE, GPU_I32, GPU_I32, GPU_MAX, 3);
  call.in = in.get();
  call.out_index = &index;
  for (void *out : {static_cast<void *>(&value), on_device.get()}) {
    call.out = out;
    sim_count = {};
    ASSERT_OK(shim_run(&call));
    EXPECT_EQ(sim_count.synchronizations + sim_count.stream_queries, out == &value ? 0U : 1U);
    EXPECT_EQ(std::exchange(index, 0), 1);
  }
}

TEST_F(HostCalls, AHostResultInAFailedStreamIsAnError) {
  Tally tally(Kind::kReduce, 10);
  uint32_t sum = 7;
  tally.call.out = &sum;
  sim_setup.streams_have_failed = true;
  sim_count = {};
  expect_refusal(tally.queue(nullptr), GPU_ERROR_CUDA, "waiting for the result");
  sim_setup = {};
  EXPECT_EQ(sim_count.stream_queries + sim_count.synchronizations, 1U);
  EXPECT_EQ(sum, 7U);
}

TEST_F(HostCalls, DescribingACallLoadsItForEveryLengthAndScheme) {
  for (const Kind kind : kKinds) {
    ASSERT_CUDA(cudaDeviceReset());
    gpu_plan plan;
    Tally tally(kind, kSeveralBlocks);
    shim_call other = tally.call;
    other.shape.n = size_t{1} << 30;
    ASSERT_OK(shim_describe(&other, &plan));
    EXPECT_EQ(shim_scratch_bytes(), 0U);
    sim_count = {};
    ASSERT_OK(Tally(kind, 1).queue(nullptr));
    for (const gpu_scheme scheme : built_schemes()) {
      tally.call.options.scheme = scheme;
      ASSERT_OK(tally.queue(nullptr));
    }
    EXPECT_EQ(sim_count.kernel_loads, 0U);
  }
}

TEST_F(HostCalls, AFirstCallLoadsItsKernelsForEveryLengthAndScheme) {
  for (const Kind kind : kKinds) {
    ASSERT_CUDA(cudaDeviceReset());
    ASSERT_OK(Tally(kind, 1).queue(nullptr));
    Tally longer(kind, kind == Kind::kScan ? 1100000 : 100000);
    sim_count = {};
    for (const gpu_scheme scheme : {GPU_SCHEME_DEFAULT, GPU_SCHEME_SECOND_LAUNCH}) {
      longer.call.options.scheme = scheme;
      ASSERT_OK(longer.queue(nullptr));
    }
    EXPECT_EQ(sim_count.kernel_loads, 0U) << int(kind);
  }
}

TEST_F(HostCalls, AFirstCallByTheCudaHeaderLoadsItsKernelsForEveryLength) {
  constexpr size_t n = 1100000;
  const DeviceArray in(std::vector<float>(n, 1));
  const DeviceArray out((n + 1) * sizeof(float));
  ASSERT_OK(sum_and_scan_floats(in.get<float>(), out.get<float>(), 10));
  sim_count = {};
  ASSERT_OK(sum_and_scan_floats(in.get<float>(), out.get<float>(), n));
  EXPECT_EQ(sim_count.kernel_loads, 0U);
}

TEST_F(HostCalls, AWorkspaceOnAnotherDeviceIsRefused) {
  sim_ordinal = 1;
  Tally tally(Kind::kReduce, kSeveralBlocks);
  const DeviceArray memory(1 << 16);
  ASSERT_OK(shim_workspace_create(memory.get(), 1 << 16, &tally.call.options.workspace));
  expect_refusal(tally.queue(nullptr), GPU_ERROR_INVALID_ARGUMENT,
                 "is on device 0, and the call runs on device 1");
  shim_workspace_destroy(tally.call.options.workspace);
}

TEST_F(HostCalls, AKernelIsLookedUpOnceInEachContext) {
  const auto lookups_for_every_use = [] {
    sim_count = {};
    for_each_use([](Kind kind, gpu_scheme scheme) {
      Tally tally(kind, kSeveralBlocks);
      tally.call.options.scheme = scheme;
      ASSERT_OK(tally.queue(nullptr));
    });
    return sim_count.kernel_lookups;
  };
  for (int round = 0; round < 2; ++round) {
    ASSERT_CUDA(cudaDeviceReset());
    const unsigned at_first = lookups_for_every_use();
    EXPECT_EQ(at_first, sim_count.kernel_loads);
    EXPECT_EQ(lookups_for_every_use(), 0U);
  }
}

// As gpuprims.cuh gives it under CUDA 12.
TEST_F(HostCalls, ACallersKernelMayComeAsItsFunction) {
  const sim_kernel idle = {[] {}, nullptr, {}};
  cudaFunction_t function = nullptr;
  ASSERT_CUDA(cudaGetFuncBySymbol(&function, sim_register_kernel(&idle)));
  gp_own_kernel own = {};
  own.launch.kernel = reinterpret_cast<const char *>(function) + GP_FUNCTION_TAG;
  own.launch.threads = 32;
  uint32_t blocks = 0;
  sim_count = {};
  ASSERT_OK(gpu_internal_count_resident_blocks(&own, nullptr, &blocks));
  EXPECT_GT(blocks, 0U);
  EXPECT_EQ(sim_count.kernel_loads, 0U);
}

TEST_F(HostCalls, WhetherAKernelCanOverlapIsAskedOnceInEachContext) {
  for (const int architecture : {90, 80, 90}) {
    sim_architecture = architecture;
    ASSERT_CUDA(cudaDeviceReset());
    for (const bool is_first : {true, false}) {
      sim_count = {};
      for_each_use([](Kind kind, gpu_scheme scheme) {
        Tally tally(kind, kSeveralBlocks);
        tally.call.options.scheme = scheme;
        ASSERT_OK(tally.queue(nullptr));
      });
      EXPECT_EQ(sim_count.version_queries > 0, is_first);
      EXPECT_EQ(sim_count.overlapping_launches,
                architecture == 90 ? sim_count.launches - sim_count.cooperative_launches : 0);
    }
  }
}

TEST_F(HostCalls, OnlyTheCooperativeSchemeLaunchesCooperativelyAndTilesOnlyIfTheyFit) {
  for_each_use([](Kind kind, gpu_scheme scheme) {
    for (const bool fits : {true, false}) {
      const size_t two_tiles = kind == Kind::kRowSums ? 20000 : 6000;
      Tally tally(kind, !fits ? 40000 : kind == Kind::kReduce ? kSeveralBlocks : two_tiles);
      tally.call.options.scheme = scheme;
      sim_count = {};
      tally.run_and_check(1);
      const bool spares_tickets = kind != Kind::kRowSums;  // Along axes, tiles always draw them.
      const bool is_resident =
          scheme == GPU_SCHEME_COOPERATIVE && ((fits && spares_tickets) || kind == Kind::kReduce);
      EXPECT_EQ(sim_count.cooperative_launches, is_resident ? 1U : 0U) << int(kind);
    }
  });
}

// A user object or another node would slow every replay.
TEST_F(HostCalls, AfterTheFirstACaptureAddsNothingButItsKernels) {
  Tally first(Kind::kReduce, kSeveralBlocks);
  const Graph warm_up([&](cudaStream_t stream) { EXPECT_OK(first.queue(stream)); });
  sim_setup.streams_are_busy = true;
  const auto expect_bare = [](size_t launches, const auto &queue) {
    sim_count = {};
    EXPECT_EQ(Graph([&](cudaStream_t stream) { EXPECT_OK(queue(stream)); }).nodes(), launches);
    EXPECT_EQ(sim_count.allocations + sim_count.user_objects + waits(), 0U);
  };
  for_each_use([&](Kind kind, gpu_scheme scheme) {
    Tally tally(kind, kSeveralBlocks);
    tally.call.options.scheme = scheme;
    expect_bare(scheme == GPU_SCHEME_SECOND_LAUNCH ? 2 : 1,
                [&](cudaStream_t stream) { return tally.queue(stream); });
  });
  const DeviceArray memory(kSeveralBlocks * sizeof(matrix));
  expect_bare(1, [&](cudaStream_t stream) {
    return scan_matrices(memory.get<matrix>(), memory.get<matrix>(), kSeveralBlocks, stream);
  });
}

TEST_F(HostCalls, TheFirstCaptureGivesUpOnABusyDeviceAndLaterOnesRecover) {
  Tally tally(Kind::kReduce, kSeveralBlocks);
  gpu_plan plan;
  ASSERT_OK(shim_describe(&tally.call, &plan));
  for (const bool busy : {true, false}) {
    sim_setup.streams_are_busy = busy;
    sim_count = {};
    const Graph graph([&](cudaStream_t stream) { EXPECT_OK(tally.queue(stream)); });
    EXPECT_EQ(waits(), 0U);
    EXPECT_EQ(graph.nodes(), plan.launches + busy);
    tally.fill(1 + busy, nullptr);
    graph.replay(nullptr);
    tally.expect_result();
  }
}

TEST_F(HostCalls, ACaptureThatRunsOutOfMemoryIsRefusedAndLives) {
  Tally tally(Kind::kReduce, kSeveralBlocks);
  const Graph graph([&](cudaStream_t stream) {
    sim_setup.out_of_memory = true;
    expect_refusal(tally.queue(stream), GPU_ERROR_OUT_OF_MEMORY, "scratch");
    sim_setup.out_of_memory = false;
    EXPECT_OK(tally.queue(stream));
  });
  tally.fill(1, nullptr);
  graph.replay(nullptr);
  tally.expect_result();
}

template <int distinct>
const void *idle_kernel() {
  static int runs = 0;  // keeps the linker from merging them
  const sim_kernel kernel = {[] { ++runs; }, [](void (*function)(), void **) { function(); }, {}};
  return sim_register_kernel(&kernel);
}

TEST_F(HostCalls, EachKernelIsJudgedByItsOwnCodeAsItIsNow) {
  gp_grid grid = {};
  gp_own_kernel own = {};
  gp_launch &launch = own.launch;
  launch.grid = &grid;
  launch.blocks = 1;
  launch.threads = 32;
  launch.kernel = idle_kernel<1>();
  launch.second_kernel = idle_kernel<2>();
  launch.shared_bytes = SIM_SHARED_BYTES;
  launch.flags = GP_LAUNCH_OVERLAPS | GP_LAUNCH_TWICE;
  for (const auto &[first, second] : {std::pair{90, 90}, {80, 90}, {90, 80}, {80, 80}}) {
    sim_replace_kernel(launch.kernel, first);
    sim_replace_kernel(launch.second_kernel, second);
    sim_count = {};
    ASSERT_OK(gpu_internal_launch_own_kernel(&own, nullptr));
    EXPECT_EQ(sim_count.overlapping_launches, unsigned((first == 90) + (second == 90)));
  }
}

}  // namespace
