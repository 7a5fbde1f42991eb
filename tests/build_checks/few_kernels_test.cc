// A build with --kernels=reduce.u32.sum,scan.u8.
#include "tests/support/problem.h"

namespace {

TEST(FewKernels, ThoseAskedForRun) {
  Problem(GPU_REDUCE, {GPU_U32, GPU_U32, GPU_SUM}, 20000).check();
  Problem(GPU_REDUCE, {GPU_U32, GPU_U64, GPU_SUM}, 100).check();
  Problem(GPU_SCAN_EXCLUSIVE, {GPU_U8, GPU_U8, GPU_MIN}, 100).check();
}

TEST(FewKernels, TheOthersAreRefusedWithTheRemedy) {
  const gpu_segments rows = {1, nullptr, GPU_I32};
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_ARG_REDUCE, GPU_SCAN_INCLUSIVE}) {
    for (const Operation o : operations_of(primitive)) {
      SCOPED_TRACE(name_of(o));
      shim_call call = shim_call_of(primitive, o.in_type, o.out_type, o.op, 100);
      gpu_plan plan;
      if (is_scan(&call.shape) ? o.in_type == GPU_U8 : o.in_type == GPU_U32 && o.op == GPU_SUM) {
        EXPECT_OK(shim_describe(&call, &plan));
      } else {
        expect_refusal(shim_describe(&call, &plan), GPU_ERROR_UNSUPPORTED, "--kernels");
      }
      call.shape.segments = &rows;
      expect_refusal(shim_describe(&call, &plan), GPU_ERROR_UNSUPPORTED, "--kernels");
    }
  }
}

}  // namespace
