// Sharded calls, with threads as ranks and memcpy as the transport.
#include "primitives/nccl/shards.h"

#include <pthread.h>

#include <cstring>
#include <thread>

#include "tests/simulator/simulator.h"
#include "tests/support/compiled_sum.h"
#include "tests/support/sharded.h"
#include "tests/support/tally.h"

namespace {

struct Meeting {
  pthread_barrier_t barrier;
  std::vector<char *> buffers;
};

struct Member {
  Meeting *meeting;
  int rank;
};

const char *copy_between_threads(void *transport, void *all, size_t bytes, gpu_stream) {
  const auto [meeting, rank] = *static_cast<Member *>(transport);
  meeting->buffers[rank] = static_cast<char *>(all);
  pthread_barrier_wait(&meeting->barrier);
  for (size_t other = 0; other < meeting->buffers.size(); ++other) {
    std::memmove(static_cast<char *>(all) + other * bytes, meeting->buffers[other] + other * bytes,
                 other == size_t(rank) ? 0 : bytes);
  }
  pthread_barrier_wait(&meeting->barrier);
  return nullptr;
}

TEST(Shards, OneTwoAndFourRanks) {
  for (const int ranks : {1, 2, 4}) {
    Meeting meeting = {{}, std::vector<char *>(ranks)};
    pthread_barrier_init(&meeting.barrier, nullptr, ranks);
    std::vector<std::thread> threads;
    for (int rank = 0; rank < ranks; ++rank) {
      threads.emplace_back([&meeting, rank, ranks] {
        const Stream stream;
        Member member = {&meeting, rank};
        const gp_shards shards = {rank, ranks, copy_between_threads, &member, nullptr};
        const auto run = [&](const shim_call &call) {
          return gpu_internal_run_sharded(&call.shape, call.in, call.out, &call.options, &shards,
                                          stream);
        };
        check_sharded_calls(rank, ranks, run);
        check_compiled_shards(rank, ranks, run);
      });
    }
    for (std::thread &thread : threads) thread.join();
    pthread_barrier_destroy(&meeting.barrier);
  }
}

// The other ranks are by then waiting on the device, and either could wait for them.
TEST(Shards, NothingIsAllocatedOrLoadedOnceTheExchangeIsQueued) {
  const auto restart_count = [](void *, void *, size_t, gpu_stream) -> const char * {
    sim_count = {};
    return nullptr;
  };
  int transport = 0;
  const gp_shards shards = {0, 1, restart_count, &transport, nullptr};
  for (const Kind kind : {Kind::kReduce, Kind::kScan}) {
    for (const gpu_scheme scheme : built_schemes()) {
      ASSERT_CUDA(cudaDeviceReset());
      Tally tally(kind, kSeveralBlocks);
      tally.fill(1, nullptr);
      shim_call call = tally.call;
      uint32_t on_host = 0;
      if (kind == Kind::kReduce) call.out = &on_host;
      call.options.scheme = scheme;
      ASSERT_OK(gpu_internal_run_sharded(&call.shape, call.in, call.out, &call.options, &shards,
                                         nullptr));
      EXPECT_EQ(sim_count.allocations + sim_count.kernel_loads, 0U);
      if (kind == Kind::kReduce) {
        EXPECT_EQ(on_host, uint32_t(0x01010101U * kSeveralBlocks));
      } else {
        tally.expect_result();
      }
    }
  }
}

TEST(Shards, AFailedExchangeIsReportedAndLeavesNoTrace) {
  Tally tally(Kind::kScan, 20000);
  tally.run_and_check(1);
  int transport = 0;
  const gp_shards shards = {0, 2,
                            [](void *, void *, size_t, gpu_stream) { return "the link is down"; },
                            &transport, nullptr};
  const shim_call &call = tally.call;
  expect_refusal(
      gpu_internal_run_sharded(&call.shape, call.in, call.out, nullptr, &shards, nullptr),
      GPU_ERROR_NCCL, "the link is down");
  tally.expect_result();
  Tally(Kind::kScan, 90000).run_and_check(2);
}

TEST(Shards, ADestroyedOperatorIsUnloadedWhetherItsCallRanOrNot) {
  for (const bool link_is_up : {true, false}) {
    ASSERT_OK(shim_release_scratch());
    sim_count = {};
    {
      const CompiledOp op(source_of_sum());
      const CompiledSum sum;
      const shim_call call = sum.call(op);
      const char *failure = link_is_up ? nullptr : "the link is down";
      const gp_shards shards = {
          0, 2,
          [](void *said, void *, size_t, gpu_stream) { return *static_cast<const char **>(said); },
          static_cast<void *>(&failure), nullptr};
      EXPECT_EQ(
          gpu_internal_run_sharded(&call.shape, call.in, call.out, &call.options, &shards, nullptr),
          link_is_up ? GPU_OK : GPU_ERROR_NCCL);
    }
    ASSERT_OK(shim_release_scratch());
    EXPECT_GT(sim_count.library_loads, 0U);
    EXPECT_EQ(sim_count.library_unloads, sim_count.library_loads);
  }
}

}  // namespace
