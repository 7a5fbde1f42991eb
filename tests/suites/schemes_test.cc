// Which scheme serves which call, and on how much of the device.
#include <algorithm>

#include "tests/suites/user_kernels.h"
#include "tests/support/green_stream.h"
#include "tests/support/problem.h"
#include "tests/support/tally.h"

namespace {

using Schemes = DeviceTest;

std::vector<gpu_scheme> built_schemes() {
  return {user_schemes().begin(), user_schemes().end() - 1};
}

bool has(const std::vector<gpu_scheme> &schemes, gpu_scheme scheme) {
  return std::count(schemes.begin(), schemes.end(), scheme) > 0;
}

TEST_F(Schemes, TheLibraryListsThoseItWasBuiltWith) {
  std::vector<gpu_scheme> listed(shim_built_schemes(nullptr, 0));
  shim_built_schemes(listed.data(), listed.size());
  EXPECT_EQ(listed, built_schemes());
}

TEST_F(Schemes, EachServesExactlyTheCallsThatItShould) {
  const gpu_segments rows = {4, nullptr, GPU_I32};
  const struct {
    gpu_primitive primitive;
    const gpu_segments *segments;
    uint32_t flags;
    bool mailbox_serves;
  } families[] = {{GPU_REDUCE, nullptr, 0, true},          {GPU_ARG_REDUCE, nullptr, 0, true},
                  {GPU_REDUCE, nullptr, GPU_EXACT, false}, {GPU_SCAN_INCLUSIVE, nullptr, 0, false},
                  {GPU_SCAN_EXCLUSIVE, nullptr, 0, false}, {GPU_REDUCE, &rows, 0, false},
                  {GPU_ARG_REDUCE, &rows, 0, false},       {GPU_SCAN_INCLUSIVE, &rows, 0, false},
                  {GPU_SCAN_EXCLUSIVE, &rows, 0, false}};
  for (const auto &family : families) {
    const gpu_op op = family.primitive == GPU_ARG_REDUCE ? GPU_MAX : GPU_SUM;
    shim_call call = shim_call_of(family.primitive, GPU_F32, GPU_F32, op, 1 << 20);
    call.shape.segments = family.segments;
    call.options.flags = family.flags;
    gpu_plan plan;
    for (const gpu_scheme scheme : built_schemes()) {
      const bool serves = scheme != GPU_SCHEME_MAILBOX || family.mailbox_serves;
      EXPECT_EQ(has(schemes_for(call), scheme), serves);
      call.options.scheme = scheme;
      if (serves) {
        ASSERT_OK(shim_describe(&call, &plan));
        EXPECT_EQ(plan.scheme, scheme);
        EXPECT_EQ(plan.launches, scheme == GPU_SCHEME_SECOND_LAUNCH ? 2U : 1U);
      } else {
        expect_refusal(shim_describe(&call, &plan), GPU_ERROR_UNSUPPORTED, "plain reductions");
      }
    }
    const gpu_scheme best = family.mailbox_serves ? GPU_SCHEME_MAILBOX : GPU_SCHEME_LAST_BLOCK;
    call.options.scheme = GPU_SCHEME_AUTO;
    ASSERT_OK(shim_describe(&call, &plan));
    EXPECT_EQ(plan.scheme == best, has(built_schemes(), best));
  }
}

TEST_F(Schemes, EachRunsInAGreenContextWithTheSameBits) {
  const Operation sum = {GPU_F32, GPU_F32, GPU_SUM};
  const size_t n = scaled(6000000, 60000);
  for (Problem problem : {Problem(GPU_REDUCE, sum, n), Problem(GPU_SCAN_INCLUSIVE, sum, n),
                          Problem(GPU_REDUCE, sum, n).with_rows(3),
                          Problem(GPU_REDUCE, sum, n).with_flags(GPU_EXACT)}) {
    const Outputs expected = problem.run(GPU_SCHEME_DEFAULT);
    with_green_streams([&](cudaStream_t stream, unsigned) {
      problem.call.stream = stream;
      for (const gpu_scheme scheme : schemes_for(problem.call))
        EXPECT_TRUE(problem.run(scheme) == expected) << shim_scheme_name(scheme);
    });
  }
}

TEST_F(Schemes, ResidentGridsAreSizedByTheStreamsContext) {
  const DeviceArray out(sizeof(summary));
  const DeviceArray slots(size_t{2} * 64 * multiprocessors() * sizeof(uint32_t));
  const DeviceArray wrong(std::vector<uint32_t>{0});
  const auto threads_in = [&](int scheme, cudaStream_t stream) {
    EXPECT_OK(summarize_thread_indices(scheme, 0, 64, out.get<summary>(), stream));
    return out.at<summary>(0).highest + 1;
  };
  for (int scheme = 0; scheme < user_scheme_count(); ++scheme) {
    const size_t on_each = threads_in(scheme, nullptr) / multiprocessors();
    with_green_streams([&](cudaStream_t stream, unsigned count) {
      EXPECT_EQ(threads_in(scheme, stream), on_each * count);
    });
  }
  with_green_streams([&](cudaStream_t stream, unsigned) {
    const auto run_rounds = [&](unsigned blocks) {
      return run_skewed_rounds(blocks, 3, true, slots.get<uint32_t>(), wrong.get<uint32_t>(),
                               stream);
    };
    EXPECT_OK(run_rounds(0));
    expect_refusal(run_rounds(threads_in(0, stream) / 32 + 1), GPU_ERROR_UNSUPPORTED,
                   "could deadlock");
    EXPECT_EQ(wrong.at<uint32_t>(0), 0U);
  });
}

}  // namespace
