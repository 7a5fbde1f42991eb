// The real library with every GPU hidden.
#include <cstdlib>

#include "tests/support/harness.h"

TEST(NoDevice, EveryCallSaysSoAndWritesNothing) {
  ASSERT_EQ(setenv("CUDA_VISIBLE_DEVICES", "-1", 1), 0);  // before CUDA starts
  const float in[3] = {1, 2, 3};
  float out[3] = {-1, -1, -1};
  int64_t index = -7;
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_ARG_REDUCE, GPU_SCAN_INCLUSIVE}) {
    shim_call call = shim_call_of(primitive, GPU_F32, GPU_F32, GPU_MIN, 3);
    call.in = in;
    call.out = out;
    call.out_index = &index;
    gpu_plan plan;
    expect_refusal(shim_run(&call), GPU_ERROR_NO_DEVICE, "no usable GPU");
    expect_refusal(shim_describe(&call, &plan), GPU_ERROR_NO_DEVICE, "no usable GPU");
  }
  EXPECT_EQ(out[0], -1);
  EXPECT_EQ(index, -7);
  expect_refusal(shim_release_scratch(), GPU_ERROR_NO_DEVICE, "no usable GPU");
}
