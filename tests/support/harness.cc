#include "tests/support/harness.h"

#include <algorithm>
#include <cstdlib>

namespace {

constexpr size_t kGuardBytes = 256;

bool has_device() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

}  // namespace

void DeviceTest::SetUp() {
  if (has_device()) return;
  if (std::getenv("GPUPRIMS_REQUIRE_GPU")) FAIL() << "no GPU, and GPUPRIMS_REQUIRE_GPU is set";
  GTEST_SKIP() << "no GPU";
}

size_t scaled(size_t full, size_t small) {
  return std::getenv("GPUPRIMS_TEST_SMALL") ? small : full;
}

size_t multiprocessors() {
  int count = 0;
  EXPECT_CUDA(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
  return count;
}

int shared_bytes_of_a_multiprocessor() {
  int bytes = 0;
  EXPECT_CUDA(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor, 0));
  return bytes;
}

static std::vector<Operation> offered(gpu_primitive primitive, bool basic) {
  std::vector<Operation> operations;
  for (int i = 0; i < TYPE_COUNT * TYPE_COUNT * OP_COUNT; ++i) {
    const Operation o = {gpu_type(i / OP_COUNT / TYPE_COUNT), gpu_type(i / OP_COUNT % TYPE_COUNT),
                         gpu_op(i % OP_COUNT)};
    if (is_offered(primitive, o.in_type, o.out_type, o.op) &&
        is_basic(o.in_type, o.out_type, o.op) == basic)
      operations.push_back(o);
  }
  return operations;
}

std::vector<Operation> operations_of(gpu_primitive primitive) { return offered(primitive, true); }
std::vector<Operation> statistics_of(gpu_primitive primitive) { return offered(primitive, false); }

std::string name_of(const Operation &operation) {
  return std::string(number_ops[operation.op].name) + "_" + number_types[operation.in_type].name +
         "_" + number_types[operation.out_type].name;
}

std::vector<gpu_scheme> built_schemes() {
  std::vector<gpu_scheme> schemes(shim_built_schemes(nullptr, 0));
  shim_built_schemes(schemes.data(), schemes.size());
  EXPECT_FALSE(schemes.empty());
  return schemes;
}

DeviceArray::DeviceArray(size_t bytes, size_t offset)
    : start_(kGuardBytes + offset), bytes_(bytes) {
  EXPECT_CUDA(cudaMalloc(reinterpret_cast<void **>(&allocation_), start_ + bytes + kGuardBytes));
  EXPECT_CUDA(cudaMemset(allocation_, kPoison, start_ + bytes + kGuardBytes));
  EXPECT_CUDA(cudaDeviceSynchronize());
}

DeviceArray::~DeviceArray() { EXPECT_CUDA(cudaFree(allocation_)); }

void DeviceArray::write(const void *from) {
  EXPECT_CUDA(cudaMemcpy(get(), from, bytes_, cudaMemcpyDefault));
  EXPECT_CUDA(cudaDeviceSynchronize());
}

void DeviceArray::repeat(const void *item, size_t item_bytes) {
  EXPECT_CUDA(cudaDeviceSynchronize());
  EXPECT_CUDA(cudaMemcpy(get(), item, item_bytes, cudaMemcpyDefault));
  for (size_t done = item_bytes; done < bytes_; done *= 2) {
    EXPECT_CUDA(
        cudaMemcpy(get<char>() + done, get(), std::min(done, bytes_ - done), cudaMemcpyDefault));
  }
  EXPECT_CUDA(cudaDeviceSynchronize());
}

void DeviceArray::read_bytes(void *to, size_t offset, size_t bytes) const {
  EXPECT_CUDA(cudaDeviceSynchronize());
  EXPECT_CUDA(cudaMemcpy(to, get<char>() + offset, bytes, cudaMemcpyDefault));
  for (const unsigned char *guard :
       {get<unsigned char>() - kGuardBytes, get<unsigned char>() + bytes_}) {
    Bytes seen(kGuardBytes);
    EXPECT_CUDA(cudaMemcpy(seen.data(), guard, kGuardBytes, cudaMemcpyDefault));
    EXPECT_TRUE(seen == Bytes(kGuardBytes, kPoison)) << "a write outside the array";
  }
}

Bytes encode(gpu_type type, const std::vector<long double> &values) {
  Bytes bytes(values.size() * number_types[type].bytes);
  for (size_t i = 0; i < values.size(); ++i) set_number(type, bytes.data(), i, values[i]);
  return bytes;
}

Bytes encode_integers(gpu_type type, const std::vector<int64_t> &values) {
  Bytes bytes(values.size() * number_types[type].bytes);
  for (size_t i = 0; i < values.size(); ++i) set_bits(type, bytes.data(), i, values[i]);
  return bytes;
}

bool has_clear_front(const DeviceArray &workspace) {
  Bytes front = workspace.read();
  const size_t eighth = front.size() / 8;
  front.resize(std::max<size_t>(32 << 10, eighth - eighth % 256));
  return front == Bytes(front.size(), 0);
}

void expect_refusal(gpu_status got, gpu_status expected, const std::string &words) {
  EXPECT_EQ(got, expected) << "expected to hear of " << words;
  EXPECT_PRED_FORMAT2(testing::IsSubstring, words, std::string(shim_last_error()));
}
