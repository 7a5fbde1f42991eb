// Sharded calls, with threads as ranks and memcpy as the transport.
#include "primitives/nccl/shards.h"

#include <pthread.h>

#include <cstring>
#include <thread>

#include "tests/simulator/simulator.h"
#include "tests/support/compiled_sum.h"
#include "tests/support/in_order.h"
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

// Calls work(rank, run) in a thread for each rank. `run` makes a call across them all.
template <class Work>
void on_each_rank(int ranks, Work work) {
  Meeting meeting = {{}, std::vector<char *>(ranks)};
  pthread_barrier_init(&meeting.barrier, nullptr, ranks);
  std::vector<std::thread> threads;
  for (int rank = 0; rank < ranks; ++rank) {
    threads.emplace_back([&, rank] {
      const Stream stream;
      Member member = {&meeting, rank};
      const gp_shards shards = {rank, ranks, copy_between_threads, &member, nullptr};
      work(rank, [&](const shim_call &call) {
        return gpu_internal_run_sharded(&call.shape, call.in, call.out, &call.options, &shards,
                                        stream);
      });
    });
  }
  for (std::thread &thread : threads) thread.join();
  pthread_barrier_destroy(&meeting.barrier);
}

TEST(Shards, OneTwoAndFourRanks) {
  for (const int ranks : {1, 2, 4}) {
    on_each_rank(ranks, [=](int rank, const auto &run) {
      check_sharded_calls(rank, ranks, run);
      check_compiled_shards(rank, ranks, run);
    });
  }
}

// Each shard begins and ends with a zero, where the sum must not move.
TEST(Shards, ARunningSumFollowsItsItemsFromOneToTheNext) {
  constexpr int ranks = 8;
  constexpr size_t share = 9001;
  Values items = masked_weights(ranks * share, GPU_F32);
  for (size_t i = 0; i < items.size(); i += share) items[i] = items[i + share - 1] = 0;
  const DeviceArray in(encode(GPU_F32, items));
  const DeviceArray out(items.size() * sizeof(float));
  for (const bool reverse : {false, true}) {
    on_each_rank(ranks, [&](int rank, const auto &run) {
      shim_call call = shim_call_of(GPU_SCAN_INCLUSIVE, GPU_F32, GPU_F32, GPU_SUM, share);
      call.in = in.get<float>() + rank * share;
      call.out = out.get<float>() + rank * share;
      call.options.flags = reverse ? GPU_REVERSE : 0;
      EXPECT_OK(run(call));
    });
    const std::vector<float> sums = out.read<float>();
    EXPECT_TRUE(
        follows_its_items(items, {sums.begin(), sums.end()}, 0, items.size(), false, reverse));
  }
}

// As when the communicator is aborted after the exchange was queued.
TEST(Shards, AnExchangeThatNeverCameGivesNoPlausibleValue) {
  int transport = 0;
  const gp_shards shards = {
      1, 2, [](void *, void *, size_t, gpu_stream) -> const char * { return nullptr; }, &transport,
      nullptr};
  const DeviceArray in(std::vector<float>(300, 1));
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
    const shim_call call = shim_call_of(primitive, GPU_F32, GPU_F32, GPU_SUM, 300);
    const DeviceArray out(output_count_of(&call.shape) * sizeof(float));
    ASSERT_OK(
        gpu_internal_run_sharded(&call.shape, in.get(), out.get(), nullptr, &shards, nullptr));
    for (const float result : out.read<float>()) ASSERT_TRUE(std::isnan(result));
  }
  float on_host = 7;
  const shim_call call = shim_call_of(GPU_REDUCE, GPU_F32, GPU_F32, GPU_SUM, 300);
  expect_refusal(
      gpu_internal_run_sharded(&call.shape, in.get(), &on_host, nullptr, &shards, nullptr),
      GPU_ERROR_NCCL, "without every rank's total");
  EXPECT_EQ(on_host, 7);
  Tally(Kind::kScan, 90000).run_and_check(2);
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
