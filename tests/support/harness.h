// What the test suites share. They are written against the CUDA runtime, and run unchanged on a GPU
// and on the simulator.
#ifndef TESTS_SUPPORT_HARNESS_H_
#define TESTS_SUPPORT_HARNESS_H_

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/support/reference/reference.h"

#define ASSERT_CUDA(call) ASSERT_EQ((call), cudaSuccess)
#define EXPECT_CUDA(call) EXPECT_EQ((call), cudaSuccess)
#define ASSERT_OK(call) ASSERT_EQ((call), GPU_OK) << shim_last_error()
#define EXPECT_OK(call) EXPECT_EQ((call), GPU_OK) << shim_last_error()

using Bytes = std::vector<unsigned char>;

// Skips without a device, or fails if GPUPRIMS_REQUIRE_GPU is set.
class DeviceTest : public testing::Test {
 protected:
  void SetUp() override;
};

// The full size on a GPU, and a small one on the simulator or under GPUPRIMS_TEST_SMALL, which is
// for compute-sanitizer.
size_t scaled(size_t full, size_t small);

size_t multiprocessors();
int shared_bytes_of_a_multiprocessor();

struct Operation {
  gpu_type in_type, out_type;
  gpu_op op;
};

// Every basic combination that the primitive offers, and all the others: the statistics, with the
// rarer promotions.
std::vector<Operation> operations_of(gpu_primitive primitive);
std::vector<Operation> statistics_of(gpu_primitive primitive);
std::string name_of(const Operation &operation);

// A fixture for TEST_P over operations_of().
class OperationTest : public DeviceTest, public testing::WithParamInterface<Operation> {};
#define FOR_ALL_OPERATIONS(fixture, primitive)                                     \
  INSTANTIATE_TEST_SUITE_P(, fixture, testing::ValuesIn(operations_of(primitive)), \
                           [](const auto &test) { return name_of(test.param); })

std::vector<gpu_scheme> built_schemes();

// Device memory between guard bytes, which are checked when it is read. It starts poisoned.
class DeviceArray {
 public:
  static constexpr unsigned char kPoison = 0xab;

  // `offset` bytes past an aligned address.
  explicit DeviceArray(size_t bytes, size_t offset = 0);
  template <class T>
  explicit DeviceArray(const std::vector<T> &values, size_t offset = 0)
      : DeviceArray(values.size() * sizeof(T), offset) {
    write(values.data());
  }
  DeviceArray(const DeviceArray &) = delete;
  DeviceArray &operator=(const DeviceArray &) = delete;
  ~DeviceArray();

  template <class T = void>
  T *get() const {
    return reinterpret_cast<T *>(allocation_ + start_);
  }

  // These wait for the whole device.
  void write(const void *from);
  void repeat(const void *item, size_t item_bytes);
  void read_bytes(void *to, size_t offset, size_t bytes) const;

  template <class T = unsigned char>
  std::vector<T> read() const {
    std::vector<T> values(bytes_ / sizeof(T));
    read_bytes(values.data(), 0, bytes_);
    return values;
  }

  template <class T>
  T at(size_t index) const {
    T value{};
    read_bytes(&value, index * sizeof(T), sizeof(T));
    return value;
  }

 private:
  unsigned char *allocation_ = nullptr;
  size_t start_, bytes_;
};

class Stream {
 public:
  Stream() { EXPECT_CUDA(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }
  Stream(const Stream &) = delete;
  Stream &operator=(const Stream &) = delete;
  ~Stream() { EXPECT_CUDA(cudaStreamDestroy(stream_)); }
  operator cudaStream_t() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};

// Captures what `queue` puts in a stream of its own, which is gone before the first replay.
class Graph {
 public:
  template <class Queue>
  explicit Graph(Queue queue) {
    const Stream stream;
    cudaGraph_t graph = nullptr;
    EXPECT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    queue(stream);
    EXPECT_CUDA(cudaStreamEndCapture(stream, &graph));
    EXPECT_CUDA(cudaGraphGetNodes(graph, nullptr, &nodes_));
    EXPECT_CUDA(cudaGraphInstantiate(&executable_, graph, 0));
    EXPECT_CUDA(cudaGraphDestroy(graph));
  }
  Graph(const Graph &) = delete;
  Graph &operator=(const Graph &) = delete;
  ~Graph() { EXPECT_CUDA(cudaGraphExecDestroy(executable_)); }
  void replay(cudaStream_t stream) const { EXPECT_CUDA(cudaGraphLaunch(executable_, stream)); }
  size_t nodes() const { return nodes_; }

 private:
  size_t nodes_ = 0;
  cudaGraphExec_t executable_ = nullptr;
};

Bytes encode(gpu_type type, const std::vector<long double> &values);

Bytes encode_integers(gpu_type type, const std::vector<int64_t> &values);

// Whether the front of a workspace is zero, as every call must leave it.
bool has_clear_front(const DeviceArray &workspace);

// Expects a refusal whose message contains `words`.
void expect_refusal(gpu_status got, gpu_status expected, const std::string &words);

#endif  // TESTS_SUPPORT_HARNESS_H_
