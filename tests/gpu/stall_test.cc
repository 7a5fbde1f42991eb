// Calls made while other streams wait for this very thread. One that waited for them would hang.
#include <atomic>
#include <future>
#include <list>
#include <thread>

#include "primitives/host/tuning.h"
#include "tests/support/tally.h"

namespace {

using Stall = DeviceTest;

// Holds up streams while it lives. It gives in after a long time, and the test then fails.
class Blockade {
 public:
  // With eight of its own, every hardware queue is likely to be held up too.
  Blockade() : own_(8) {
    for (const Stream &stream : own_) hold_up(stream);
  }
  explicit Blockade(cudaStream_t stream) { hold_up(stream); }
  Blockade(const Blockade &) = delete;
  Blockade &operator=(const Blockade &) = delete;
  ~Blockade() {
    lift_.set_value();
    EXPECT_CUDA(cudaDeviceSynchronize());
    EXPECT_FALSE(gave_in_) << "a call waited for unrelated work";
  }

 private:
  void hold_up(cudaStream_t stream) {
    EXPECT_CUDA(cudaLaunchHostFunc(stream, wait, this));
    EXPECT_CUDA(cudaMemsetAsync(target_.get(), 0, 4, stream));
  }

  static void wait(void *self) {
    auto *blockade = static_cast<Blockade *>(self);
    if (blockade->lifted_.wait_until(blockade->deadline_) != std::future_status::ready)
      blockade->gave_in_ = true;
  }

  const DeviceArray target_{4};
  const std::vector<Stream> own_;
  std::promise<void> lift_;
  const std::shared_future<void> lifted_ = lift_.get_future();
  const std::chrono::steady_clock::time_point deadline_ =
      std::chrono::steady_clock::now() + std::chrono::seconds(5);
  std::atomic<bool> gave_in_{false};
};

void reduce_once_in_many_threads() {
  Tally tally(Kind::kReduce, kSeveralBlocks);
  for (int i = 0; i < 128; ++i)
    std::thread([&] { tally.run_and_check(i, cudaStreamPerThread); }).join();
}

void warm_up(const Tally &tally) {
  gpu_plan plan;
  EXPECT_OK(shim_describe(&tally.call, &plan));
}

TEST_F(Stall, ALargeScanAfterManyThreadsHaveComeAndGone) {
  ASSERT_OK(shim_release_scratch());
  reduce_once_in_many_threads();
  const Stream stream;
  Tally scan(Kind::kScan, 1 << 26);
  warm_up(scan);
  scan.fill(1, stream);
  {
    const Blockade blockade;
    EXPECT_OK(scan.queue(stream));
  }
  scan.expect_result();
}

TEST_F(Stall, AStreamIsNeverQueuedBehindAnother) {
  ASSERT_CUDA(cudaDeviceReset());  // so that the two get different hardware queues
  const Stream running;
  const Stream waiting;
  Tally held(Kind::kScan, 1 << 26);
  Tally free(Kind::kScan, 1 << 26);
  reduce_once_in_many_threads();
  held.fill(1, running);
  free.fill(2, running);
  ASSERT_OK(free.queue(running));
  ASSERT_CUDA(cudaDeviceSynchronize());
  {
    const Blockade blockade(waiting);
    EXPECT_OK(held.queue(waiting));
    EXPECT_OK(free.queue(running));
    EXPECT_CUDA(cudaStreamSynchronize(running));
  }
  held.expect_result();
  free.expect_result();
}

// A call that loads a kernel may return at once, but its stream then waits for all of the others.
// So the calls have to finish, and not only return, while another stream is held up.
// Cooperative launches may wait for it, so they come last and need only return.
void expect_to_finish_beside(cudaStream_t other, std::list<Tally> &tallies, cudaStream_t stream) {
  const auto may_wait = [](const Tally &tally) {
    return tally.call.options.scheme == GPU_SCHEME_COOPERATIVE;
  };
  tallies.sort([&](const Tally &a, const Tally &b) { return may_wait(a) < may_wait(b); });
  const Blockade blockade(other);
  for (Tally &tally : tallies) {
    EXPECT_OK(tally.queue(stream));
    if (may_wait(tally)) continue;
    EXPECT_CUDA(cudaStreamSynchronize(stream));
  }
}

// prepare(stream, tallies) warms up a new context, and adds the calls to make. Those must also
// return while every hardware queue is held up, when none can finish.
template <class Prepare>
void expect_warm_up_to_suffice(Prepare prepare) {
  for (const bool holds_up_every_queue : {true, false}) {
    ASSERT_CUDA(cudaDeviceReset());
    const Stream stream;
    const Stream other;
    std::list<Tally> tallies;
    prepare(stream, tallies);
    if (holds_up_every_queue) {
      const Blockade blockade;
      for (Tally &tally : tallies) EXPECT_OK(tally.queue(stream));
    } else {
      expect_to_finish_beside(other, tallies, stream);
    }
    for (const Tally &tally : tallies) tally.expect_result();
  }
}

TEST_F(Stall, DescribingIsWarmUpEnoughForEveryScheme) {
  expect_warm_up_to_suffice([](cudaStream_t stream, std::list<Tally> &tallies) {
    for_each_use([&](Kind kind, gpu_scheme scheme) {
      warm_up(Tally(kind, 1));
      tallies.emplace_back(kind, 1000003).fill(scheme, stream);
      tallies.back().call.options.scheme = scheme;
    });
  });
}

TEST_F(Stall, AShortCallIsWarmUpEnoughForALongOne) {
  expect_warm_up_to_suffice([](cudaStream_t stream, std::list<Tally> &tallies) {
    for (const Kind kind : kKinds) {
      Tally(kind, 1 << 12).run_and_check(1, stream);
      tallies.emplace_back(kind, 1 << 26).fill(2, stream);
    }
  });
}

// More than the arena holds, and with or without a capture beforehand.
TEST_F(Stall, Captures) {
  for (const bool captured_before : {true, false}) {
    ASSERT_CUDA(cudaDeviceReset());
    Tally tally(Kind::kReduce, 1 << 23, GPU_U64);
    warm_up(tally);
    if (captured_before) {
      const Graph first([&](cudaStream_t stream) { EXPECT_OK(tally.queue(stream)); });
    }
    const Stream stream;
    cudaGraph_t graph = nullptr;
    {
      const Blockade blockade;
      ASSERT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
      while (shim_scratch_bytes() < GP_ARENA_KEPT_BYTES + GP_ARENA_REUSED_BYTES + (1 << 20))
        ASSERT_OK(tally.queue(stream));
      ASSERT_CUDA(cudaStreamEndCapture(stream, &graph));
    }
    cudaGraphExec_t executable = nullptr;
    ASSERT_CUDA(cudaGraphInstantiate(&executable, graph, 0));
    tally.fill(3, stream);
    ASSERT_CUDA(cudaGraphLaunch(executable, stream));
    tally.expect_result();
    ASSERT_CUDA(cudaGraphExecDestroy(executable));
    ASSERT_CUDA(cudaGraphDestroy(graph));
  }
  ASSERT_CUDA(cudaDeviceReset());
}

}  // namespace
