// Where inputs, results and init may live, and the typed functions.
#include <cstring>

#include "tests/support/problem.h"

namespace {

class Memory : public DeviceTest {
 protected:
  static constexpr size_t kLength = 30000;

  static shim_call sum_of(const void *in, void *out) {
    shim_call call = shim_call_of(GPU_REDUCE, GPU_I32, GPU_I32, GPU_SUM, kLength);
    call.in = in;
    call.out = out;
    return call;
  }

  const std::vector<int32_t> twos_ = std::vector<int32_t>(kLength, 2);
};

TEST_F(Memory, PlainHostResultIsThereOnReturn) {
  const DeviceArray in(twos_);
  const Stream stream;
  int32_t around[3] = {7, 7, 7};
  shim_call call = sum_of(in.get(), &around[1]);
  call.stream = stream;
  for (const gpu_scheme scheme : built_schemes()) {
    around[1] = 0;
    call.options.scheme = scheme;
    ASSERT_OK(shim_run(&call));
    EXPECT_EQ(std::vector<int32_t>(around, around + 3), (std::vector<int32_t>{7, 60000, 7}));
  }
}

// The library polls for a result to overwrite a pattern, which the result may equal.
TEST_F(Memory, APlainHostResultMayHaveAnyBytes) {
  DeviceArray in(sizeof(uint64_t));
  uint64_t result = 0;
  shim_call call = shim_call_of(GPU_REDUCE, GPU_U64, GPU_U64, GPU_MAX, 1);
  call.in = in.get();
  call.out = &result;
  for (uint64_t byte = 0; byte < 256; ++byte) {
    for (const uint64_t value : {byte * 0x0101010101010101, byte << 56 | 0x01020304050607}) {
      in.write(&value);
      ASSERT_OK(shim_run(&call));
      ASSERT_EQ(result, value);
    }
  }
}

TEST_F(Memory, ArgResultsGoAnywhereAndTheValueIsOptional) {
  const DeviceArray in(std::vector<int16_t>{5, 9, -3, 9});
  const DeviceArray device_value(sizeof(int16_t));
  const DeviceArray device_index(sizeof(int64_t));
  int16_t value = 0;
  int64_t index = 0;
  shim_call call = shim_call_of(GPU_ARG_REDUCE, GPU_I16, GPU_I16, GPU_MAX, 4);
  call.in = in.get();
  call.out_index = &index;
  ASSERT_OK(shim_run(&call));
  EXPECT_EQ(index, 1);

  call.out = device_value.get();
  call.shape.op = GPU_MIN;
  ASSERT_OK(shim_run(&call));
  EXPECT_EQ(index, 2);
  EXPECT_EQ(device_value.at<int16_t>(0), -3);

  call.out = &value;
  call.out_index = device_index.get<int64_t>();
  ASSERT_OK(shim_run(&call));
  EXPECT_EQ(value, -3);
  EXPECT_EQ(device_index.at<int64_t>(0), 2);
}

TEST_F(Memory, ManagedAndPinned) {
  for (const bool managed : {true, false}) {
    void *memory = nullptr;
    const size_t bytes = (kLength + 2) * sizeof(int32_t);
    ASSERT_CUDA(managed ? cudaMallocManaged(&memory, bytes) : cudaHostAlloc(&memory, bytes, 0));
    auto *numbers = static_cast<int32_t *>(memory);
    std::memcpy(numbers + 2, twos_.data(), kLength * sizeof(int32_t));
    numbers[1] = 5;
    shim_call call = sum_of(numbers + 2, numbers);
    call.options.init = numbers + 1;
    ASSERT_OK(shim_run(&call));
    ASSERT_CUDA(cudaDeviceSynchronize());
    EXPECT_EQ(numbers[0], 60005);
    ASSERT_CUDA(managed ? cudaFree(memory) : cudaFreeHost(memory));
  }
}

TEST_F(Memory, InitMayBeTheOutput) {
  const DeviceArray in(twos_);
  const DeviceArray total(std::vector<int32_t>{1});
  shim_call call = sum_of(in.get(), total.get());
  call.options.init = call.out;
  int32_t expected = 1;
  for (const gpu_scheme scheme : built_schemes()) {
    call.options.scheme = scheme;
    ASSERT_OK(shim_run(&call));
    expected += 60000;
  }
  EXPECT_EQ(total.at<int32_t>(0), expected);

  int32_t on_host = 4;
  call.options.init = call.out = &on_host;
  ASSERT_OK(shim_run(&call));
  EXPECT_EQ(on_host, 60004);
}

TEST_F(Memory, PlainInitIsCopiedBeforeTheCallReturns) {
  const DeviceArray in(twos_);
  const DeviceArray out(sizeof(int32_t));
  int32_t init = 11;
  shim_call call = sum_of(in.get(), out.get());
  call.options.init = &init;
  const Graph graph([&](cudaStream_t stream) {
    call.stream = stream;
    EXPECT_OK(shim_run(&call));
  });
  init = -1;
  graph.replay(nullptr);
  EXPECT_EQ(out.at<int32_t>(0), 60011);
}

TEST_F(Memory, EmptyInputMayBeNull) {
  int32_t sum = 9;
  shim_call call = sum_of(nullptr, &sum);
  call.shape.n = 0;
  ASSERT_OK(shim_run_with(&call, nullptr));
  EXPECT_EQ(sum, 0);
}

TEST_F(Memory, TypedFunctionsMatchTheGeneralOne) {
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE, GPU_SCAN_EXCLUSIVE}) {
    for (const gpu_type type : {GPU_I32, GPU_U32, GPU_I64, GPU_U64, GPU_F32, GPU_F64}) {
      for (const bool with_options : {false, true}) {
        Problem problem(primitive, {type, type, GPU_MAX}, 300);  // max tells signed from unsigned
        const DeviceArray in(problem.input);
        const DeviceArray out(problem.output_count() * number_types[type].bytes);
        shim_call call = problem.call;
        call.in = in.get();
        call.out = out.get();
        if (with_options) call.options.init = problem.with_init(100).init.data();
        ASSERT_OK(shim_run_typed(&call, with_options));
        EXPECT_TRUE(problem.is_solved_by({out.read(), {}}));
      }
    }
  }
}

}  // namespace
