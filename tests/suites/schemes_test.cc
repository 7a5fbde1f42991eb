// Every scheme serves every call, on any share of the device, for any number of calls.
#include "tests/suites/cuda_header/user_kernels.h"
#include "tests/support/green_stream.h"
#include "tests/support/problem.h"
#include "tests/support/tally.h"

namespace {

using Schemes = DeviceTest;

TEST_F(Schemes, TheLibraryListsThoseItWasBuiltWith) {
  EXPECT_EQ(built_schemes(),
            std::vector<gpu_scheme>(user_schemes().begin(), user_schemes().end() - 1));
}

TEST_F(Schemes, EachServesEveryCall) {
  const gpu_segments rows = {4, nullptr, GPU_I32};
  std::vector<shim_call> calls;
  for (const gpu_primitive primitive :
       {GPU_ARG_REDUCE, GPU_SCAN_INCLUSIVE, GPU_SCAN_EXCLUSIVE, GPU_REDUCE}) {
    const gpu_op op = primitive == GPU_ARG_REDUCE ? GPU_MAX : GPU_SUM;
    calls.insert(calls.end(), 2, shim_call_of(primitive, GPU_F32, GPU_F32, op, 1 << 20));
    calls.back().shape.segments = &rows;
  }
  calls.push_back(shim_call_of(GPU_REDUCE, GPU_F32, GPU_F32, GPU_SUM, 1 << 20));
  calls.back().options.flags = GPU_EXACT;
  for (shim_call call : calls) {
    for (const gpu_scheme scheme : built_schemes()) {
      gpu_plan plan;
      call.options.scheme = scheme;
      ASSERT_OK(shim_describe(&call, &plan));
      EXPECT_EQ(plan.scheme, scheme);
      EXPECT_EQ(plan.launches, scheme == GPU_SCHEME_SECOND_LAUNCH ? 2U : 1U);
    }
  }
}

// The long call leaves the first tag in slots that the short ones never touch.
TEST_F(Schemes, NumberedStatesSurviveTheWrapAround) {
  const DeviceArray seen(sizeof(numbered_scratch));
  const auto renumber = [&](uint32_t number) {
    EXPECT_OK(renumber_scratch(number, seen.get<numbered_scratch>()));
    return seen.at<numbered_scratch>(0);
  };
  for_each_use([&](Kind kind, gpu_scheme scheme) {
    if (kind == Kind::kReduce || (scheme != GPU_SCHEME_MAILBOX && scheme != GPU_SCHEME_COOPERATIVE))
      return;
    ASSERT_OK(shim_release_scratch());
    Tally long_call(kind, scaled(1000000, 70000));
    Tally short_call(kind, kind == Kind::kScan ? 5000 : kSeveralBlocks);
    long_call.call.options.scheme = short_call.call.options.scheme = scheme;
    long_call.run_and_check(1);
    const numbered_scratch used = renumber(UINT32_MAX - 3);
    EXPECT_EQ(used.number, 1U);
    EXPECT_GT(used.written_words, 0U);

    for (int call = 2; call < 5; ++call) short_call.run_and_check(call);
    const numbered_scratch wrapped = renumber(0);
    EXPECT_EQ(wrapped.number, 0U);
    EXPECT_EQ(wrapped.written_words, 0U);
    long_call.run_and_check(5);
  });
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
      for (const gpu_scheme scheme : built_schemes())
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
