// Many calls on changing data while other streams compete: where faults of memory ordering show.

#include <atomic>
#include <thread>

#include "tests/support/children.h"
#include "tests/support/problem.h"
#include "tests/support/tally.h"

namespace {

using Stress = DeviceTest;

// Keeps the device busy with large calls of every kind while it lives.
class Competition {
 public:
  Competition() {
    for (const Kind kind : kKinds) threads_.emplace_back([this, kind] { compete(kind); });
  }
  Competition(const Competition &) = delete;
  Competition &operator=(const Competition &) = delete;
  ~Competition() {
    stop_ = true;
    for (std::thread &thread : threads_) thread.join();
  }

 private:
  void compete(Kind kind) const {
    const Stream stream;
    Tally tally(kind, 3000000);
    tally.fill(5, stream);
    do {
      ASSERT_OK(tally.queue(stream));
      ASSERT_CUDA(cudaStreamSynchronize(stream));
    } while (!stop_);
    tally.expect_result();
  }

  std::atomic<bool> stop_{false};
  std::vector<std::thread> threads_;
};

// Call k sums a window that starts at k in an array that counts up, so no two calls have the same
// partials, and every result is kept and checked.
void slide_reductions(size_t calls, size_t n) {
  std::vector<uint32_t> counting(calls + n);
  for (size_t i = 0; i < counting.size(); ++i) counting[i] = i;
  const DeviceArray in(counting);
  const DeviceArray out(calls * sizeof(uint64_t));
  const Stream stream;
  shim_call call = shim_call_of(GPU_REDUCE, GPU_U32, GPU_U64, GPU_SUM, n);
  call.stream = stream;
  const std::vector<gpu_scheme> schemes = built_schemes();
  for (size_t k = 0; k < calls; ++k) {
    call.in = in.get<uint32_t>() + k;
    call.out = out.get<uint64_t>() + k;
    call.options.scheme = schemes[k / 3 % schemes.size()];
    ASSERT_OK(shim_run(&call));
  }
  const std::vector<uint64_t> sums = out.read<uint64_t>();
  for (size_t k = 0; k < calls; ++k) ASSERT_EQ(sums[k], k * n + n * (n - 1) / 2) << "call " << k;
}

TEST_F(Stress, AMillionReductions) {
  const Competition competition;
  std::vector<std::thread> threads;
  for (const size_t n : {20000, 70001, 300007, 1200000})
    threads.emplace_back(slide_reductions, scaled(250000, 50), n);
  for (std::thread &thread : threads) thread.join();
}

// Each scan reads the one before it, in place, so one wrong output anywhere spoils the last.
void chain_scans(size_t calls, size_t n) {
  std::vector<uint64_t> values(n);
  fill_numbers(GPU_U64, GPU_SUM, DATA_MIXED, n, values.data(), n);
  const DeviceArray array(values);
  const Stream stream;
  shim_call call = shim_call_of(GPU_SCAN_INCLUSIVE, GPU_U64, GPU_U64, GPU_XOR, n);
  call.in = call.out = array.get();
  call.stream = stream;
  const std::vector<gpu_scheme> schemes = built_schemes();
  for (size_t k = 0; k < calls; ++k) {
    call.options.scheme = schemes[k / 3 % schemes.size()];
    ASSERT_OK(shim_run(&call));
  }
  // Scanning with XOR 2^j times is the same as one scan with a stride of 2^j.
  for (size_t i = calls; i < n; ++i) values[i] ^= values[i - calls];
  EXPECT_TRUE(array.read<uint64_t>() == values);
}

TEST_F(Stress, ScansUnderCompetingStreams) {
  const Competition competition;
  std::vector<std::thread> threads;
  for (const size_t n : {20000, 70001, 300007, 2000000})
    threads.emplace_back(chain_scans, scaled(1 << 14, 16), n);
  for (std::thread &thread : threads) thread.join();
}

TEST_F(Stress, DISABLED_OneOfFour) { chain_scans(scaled(1 << 12, 16), 8000000); }

// The driver then swaps whole contexts in and out, in the middle of lookbacks.
TEST_F(Stress, FourProcessesAtOnce) {
  expect_children_pass("Stress.DISABLED_OneOfFour", {{}, {}, {}, {}});
}

TEST_F(Stress, OneBitPatternUnderLoad) {
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
    const Problem problem(primitive, {GPU_F32, GPU_F32, GPU_SUM}, 1 << 22);
    const Bytes expected = problem.check().values;
    const DeviceArray in(problem.input);
    const DeviceArray out(expected.size());
    const Stream stream;
    shim_call call = problem.call;
    call.in = in.get();
    call.out = out.get();
    call.stream = stream;
    const std::vector<gpu_scheme> schemes = built_schemes();
    const Competition competition;
    Bytes seen(expected.size());
    for (size_t i = 0; i < scaled(200, 4); ++i) {
      call.options.scheme = schemes[i % schemes.size()];
      ASSERT_CUDA(cudaMemsetAsync(call.out, 0, seen.size(), stream));
      ASSERT_OK(shim_run(&call));
      ASSERT_CUDA(cudaMemcpyAsync(seen.data(), call.out, seen.size(), cudaMemcpyDefault, stream));
      ASSERT_CUDA(cudaStreamSynchronize(stream));
      ASSERT_TRUE(seen == expected) << "run " << i;
    }
  }
}

// A kernel may start before the one ahead of it ends, and must still see all of its output.
TEST_F(Stress, EachCallSeesThePreviousOnesResult) {
  const DeviceArray ones(std::vector<uint32_t>(50000, 1));
  const DeviceArray total(std::vector<uint32_t>{0});
  shim_call call = shim_call_of(GPU_REDUCE, GPU_U32, GPU_U32, GPU_SUM, 0);
  call.in = ones.get();
  call.options.init = call.out = total.get();
  const std::vector<gpu_scheme> schemes = built_schemes();
  uint32_t expected = 0;
  for (size_t i = 0; i < scaled(30000, 30); ++i) {
    call.shape.n = i % 2 ? 50000 : 3;
    call.options.scheme = schemes[i / 4 % schemes.size()];
    ASSERT_OK(shim_run(&call));
    expected += call.shape.n;
  }
  EXPECT_EQ(total.at<uint32_t>(0), expected);
}

}  // namespace
