// Message passing between blocks: one writes data and then a flag; another sees the flag and then
// reads the data. How often is the data stale? docs/memory-ordering.md explains the counts.
#include <gpuprims.cuh>

#include "examples/example.h"

enum guard { kNothing, kSyncthreads, kWriterFence, kBothFences, kGuards };

constexpr unsigned kPairs = 16;  // of blocks
constexpr unsigned kLanes = 32;
constexpr unsigned kRounds = 20000;

struct alignas(128) line {
  unsigned value;
};

struct channel {
  line data, flag, ready;
};

// The flags are volatile, so that every poll goes to L2 and no wait is endless.
__device__ void wait_for(const volatile unsigned *flag, unsigned round) {
  while (*flag != round) {
  }
}

// An ordinary load, which may hit the L1, that the compiler cannot hoist.
__device__ unsigned ordinary_read(const unsigned *from) {
  unsigned value = 0;
  asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(value) : "l"(from) : "memory");
  return value;
}

// Persistent, because blocks that wait for each other must all be resident.
__global__ void pass_messages(gpuprims::persistent_grid, channel *channels, guard used,
                              bool volatile_read, unsigned *stale) {
  channel &own = channels[blockIdx.x / 2 * kLanes + threadIdx.x];
  volatile unsigned *flag = &own.flag.value;
  volatile unsigned *ready = &own.ready.value;
  volatile unsigned *data = &own.data.value;
  unsigned count = 0;
  for (unsigned round = 1; round <= kRounds; ++round) {
    if (blockIdx.x % 2 == 0) {
      wait_for(ready, round);
      *data = round;
      if (used == kSyncthreads) __syncthreads();
      if (used >= kWriterFence) __threadfence();  // pairs with the reader's
      *flag = round;
    } else {
      *ready = round;
      wait_for(flag, round);
      if (used == kSyncthreads) __syncthreads();
      if (used == kBothFences) __threadfence();  // pairs with the writer's

      count += (volatile_read ? *data : ordinary_read(&own.data.value)) < round;
    }
  }
  atomicAdd(stale, count);  // read after the kernel
}

int main() {
  const char *const names[] = {"nothing", "__syncthreads() in both", "a fence in the writer",
                               "a fence in both"};
  auto *channels = static_cast<channel *>(allocate_on_device(sizeof(channel) * kPairs * kLanes));
  auto *stale = static_cast<unsigned *>(allocate_managed(2 * sizeof(unsigned)));
  printf("Stale reads in %u messages\n%-24s %14s %14s\n", kPairs * kLanes * kRounds,
         "between data and flag", "ordinary read", "volatile read");
  for (int used = kNothing; used < kGuards; ++used) {
    for (const int volatile_read : {0, 1}) {
      stale[volatile_read] = 0;
      must_cuda(cudaMemset(channels, 0, sizeof(channel) * kPairs * kLanes));
      must(gpuprims::launch_persistent(pass_messages, {2 * kPairs, kLanes}, channels,
                                       static_cast<guard>(used), volatile_read,
                                       &stale[volatile_read]));
      must_cuda(cudaDeviceSynchronize());
    }
    printf("%-24s %14u %14u\n", names[used], stale[0], stale[1]);
  }
  return verdict(stale[0] == 0 && stale[1] == 0);  // only the last row promises anything
}
