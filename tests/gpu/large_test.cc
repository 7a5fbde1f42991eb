// Lengths that only a GPU gets through: past 2^24, where f32 stalls, and past 2^31 and 2^32.
#include <utility>

#include "tests/support/harness.h"

namespace {

using Large = DeviceTest;

constexpr size_t kPast32Bits = (size_t{1} << 32) + 7;

// Runs the call under each scheme, and check() after each.
template <class Check>
void under_every_scheme(shim_call call, Check check) {
  for (const gpu_scheme scheme : schemes_for(call)) {
    SCOPED_TRACE(shim_scheme_name(scheme));
    call.options.scheme = scheme;
    ASSERT_OK(shim_run(&call));
    check();
  }
}

TEST_F(Large, ReductionsPast32Bits) {
  DeviceArray in(kPast32Bits, 1);
  in.repeat("\1", 1);
  for (const size_t n : {(size_t{1} << 31) - 1, kPast32Bits}) {
    uint64_t sum = 0;
    shim_call call = shim_call_of(GPU_REDUCE, GPU_U8, GPU_U64, GPU_SUM, n);
    call.in = in.get();
    call.out = &sum;
    under_every_scheme(call, [&] { EXPECT_EQ(std::exchange(sum, 0), n); });
  }

  int64_t index = 0;
  shim_call call = shim_call_of(GPU_ARG_REDUCE, GPU_U8, GPU_U8, GPU_MAX, kPast32Bits);
  call.in = in.get();
  call.out_index = &index;
  ASSERT_CUDA(cudaMemset(in.get<char>() + kPast32Bits - 3, 9, 2));
  under_every_scheme(call, [&] { EXPECT_EQ(std::exchange(index, 0), int64_t{kPast32Bits - 3}); });
}

TEST_F(Large, AFloatSumDoesNotStall) {
  const float one = 1;
  DeviceArray in(sizeof(one) << 25);
  in.repeat(&one, sizeof(one));
  float sum = 0;
  shim_call call = shim_call_of(GPU_REDUCE, GPU_F32, GPU_F32, GPU_SUM, 1 << 25);
  call.in = in.get();
  call.out = &sum;
  under_every_scheme(call, [&] { EXPECT_EQ(std::exchange(sum, 0), 33554432.0F); });
}

}  // namespace
