// The NCCL layer on real NCCL. Each rank is a process. NCCL refuses two ranks on one GPU of one
// host, so each claims a host of its own, and they meet over loopback.
#include <nccl.h>

#include <cstdlib>
#include <sstream>

#include "tests/nccl/shim.h"
#include "tests/support/children.h"
#include "tests/support/sharded.h"
#include "tests/support/tally.h"

namespace {

class Nccl : public DeviceTest {
 protected:
  static void SetUpTestSuite() {
    setenv("NCCL_SOCKET_IFNAME", "lo", 1);
    setenv("NCCL_IB_DISABLE", "1", 1);
  }

  static void run_ranks(int ranks) {
    ncclUniqueId id;
    ASSERT_EQ(ncclGetUniqueId(&id), ncclSuccess);
    std::string text;
    for (const char byte : id.internal) text += std::to_string(byte) + " ";
    std::vector<std::vector<std::string>> settings(ranks);
    for (int rank = 0; rank < ranks; ++rank) {
      settings[rank] = {
          "NCCL_HOSTID=rank" + std::to_string(rank),
          "GPUPRIMS_RANK=" + std::to_string(rank) + " " + std::to_string(ranks) + " " + text};
    }
    expect_children_pass("Nccl.DISABLED_OneRank", settings);
  }
};

TEST_F(Nccl, DISABLED_OneRank) {
  const char *setting = std::getenv("GPUPRIMS_RANK");
  ASSERT_NE(setting, nullptr);
  std::istringstream fields(setting);
  int rank = 0;
  int ranks = 0;
  ncclUniqueId id;
  fields >> rank >> ranks;
  for (char &byte : id.internal) {
    int value = 0;
    fields >> value;
    byte = char(value);
  }
  int devices = 1;
  ASSERT_CUDA(cudaGetDeviceCount(&devices));
  ASSERT_CUDA(cudaSetDevice(rank % devices));
  ncclComm_t comm = nullptr;
  ASSERT_EQ(ncclCommInitRank(&comm, ranks, id, rank), ncclSuccess);
  const Stream stream;
  const auto run = [&](shim_call call) {
    call.stream = stream;
    return shim_run_over_nccl(&call, comm);
  };
  check_sharded_calls(rank, ranks, run);
  check_compiled_shards(rank, ranks, run);
  EXPECT_EQ(ncclCommDestroy(comm), ncclSuccess);
}

TEST_F(Nccl, ASingleRank) { run_ranks(1); }
TEST_F(Nccl, TwoRanks) { run_ranks(2); }
TEST_F(Nccl, FourRanks) { run_ranks(4); }

TEST_F(Nccl, FailuresComeBackWithTheirMessage) {
  Tally tally(Kind::kReduce, 1000);
  expect_refusal(shim_run_over_nccl(&tally.call, nullptr), GPU_ERROR_INVALID_ARGUMENT,
                 "`comm` is NULL");
  // NCCL recognizes its communicators by marks at their ends, and finds none in zeros.
  std::vector<uint64_t> zeros(1 << 20);
  expect_refusal(shim_run_over_nccl(&tally.call, reinterpret_cast<ncclComm_t>(zeros.data())),
                 GPU_ERROR_NCCL, "invalid argument");
  tally.run_and_check(1);
}

}  // namespace
