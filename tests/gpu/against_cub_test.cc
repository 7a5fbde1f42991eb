// A second opinion. The float data needs no rounding, so CUB and gpuprims must agree to the bit.
#include <algorithm>

#include "bench/peers/cub.h"
#include "tests/support/problem.h"
#include "tests/support/segmentations.h"

namespace {

Outputs run_cub(peer_function function, const Problem &problem) {
  const gpu_call &shape = problem.call.shape;
  const DeviceArray in(problem.input);
  const DeviceArray out(problem.output_count() * number_types[shape.out_type].bytes);
  const DeviceArray indices(
      shape.primitive == GPU_ARG_REDUCE ? problem.output_count() * sizeof(int64_t) : 0);
  peer_call call = {};
  call.in_type = shape.in_type;
  call.out_type = shape.out_type;
  call.op = shape.op;
  call.in = in.get();
  call.out = out.get();
  call.out_index = indices.get<int64_t>();
  call.n = int(shape.n);
  std::vector<int32_t> keys(shape.segments ? shape.n : 0);
  const auto *starts = reinterpret_cast<const int32_t *>(problem.offsets.data());
  call.segments = shape.segments ? int(shape.segments->count) : 0;
  for (int s = 0; s < call.segments; ++s)
    std::fill(keys.begin() + starts[s], keys.begin() + starts[s + 1], s);
  const DeviceArray offsets(problem.offsets);
  const DeviceArray device_keys(keys);
  call.offsets = offsets.get<int32_t>();
  call.keys = device_keys.get<int32_t>();
  EXPECT_CUDA(function(&call));
  const DeviceArray scratch(call.scratch_bytes);
  call.scratch = scratch.get();
  EXPECT_CUDA(function(&call));
  EXPECT_CUDA(call.convert ? call.convert(&call) : cudaSuccess);
  return {out.read(), indices.read<int64_t>()};
}

void expect_agreement(peer_function function, const Problem &problem) {
  const Outputs expected = run_cub(function, problem);
  for (const gpu_scheme scheme : built_schemes()) {
    EXPECT_TRUE(problem.run(scheme, {problem.call.shape.n % 4}) == expected)
        << shim_scheme_name(scheme) << ", n " << problem.call.shape.n;
  }
}

constexpr size_t kLengths[] = {1, 1000, 65537, 1000003};

using Cub = OperationTest;
using CubArg = OperationTest;

TEST_P(Cub, Reduce) {
  for (const size_t n : kLengths)
    expect_agreement(cub_reduce, Problem(GPU_REDUCE, GetParam(), n, DATA_EXACT));
}

TEST_P(Cub, Scan) {
  for (const size_t n : {1000, 300007})
    expect_agreement(cub_scan, Problem(GPU_SCAN_INCLUSIVE, GetParam(), n, DATA_EXACT));
}

TEST_P(CubArg, Reduce) {
  for (const size_t n : kLengths)
    expect_agreement(cub_arg_reduce, Problem(GPU_ARG_REDUCE, GetParam(), n, DATA_EXACT));
}

TEST_P(Cub, SegmentedReduce) {
  constexpr size_t n = 100003;
  for (const Lengths lengths : {Lengths::kPowerLaw, Lengths::kMostlyEmpty}) {
    expect_agreement(
        cub_segmented_reduce,
        Problem(GPU_REDUCE, GetParam(), n, DATA_EXACT).with_offsets(random_offsets(lengths, 0, n)));
  }
}

using CubSegments = DeviceTest;

TEST_F(CubSegments, ByKeyAndArgReductions) {
  constexpr size_t n = 1000003;
  for (const gpu_type type : {GPU_F32, GPU_I32}) {
    for (const Lengths lengths : kAllLengths) {
      const std::vector<int64_t> offsets = random_offsets(lengths, 0, n);
      const auto agree = [&](peer_function function, gpu_primitive primitive, gpu_op op) {
        expect_agreement(function,
                         Problem(primitive, {type, type, op}, n, DATA_EXACT).with_offsets(offsets));
      };
      agree(cub_scan_by_key, GPU_SCAN_INCLUSIVE, GPU_SUM);
      agree(cub_reduce_by_key, GPU_REDUCE, GPU_SUM);
      agree(cub_segmented_arg_reduce, GPU_ARG_REDUCE, GPU_MAX);
      agree(cub_arg_reduce_by_key, GPU_ARG_REDUCE, GPU_MIN);
    }
  }
}

FOR_ALL_OPERATIONS(Cub, GPU_REDUCE);
FOR_ALL_OPERATIONS(CubArg, GPU_ARG_REDUCE);

}  // namespace
