// Kernels with known faults, to show that the simulator catches them.
#ifndef TESTS_SIMULATED_PLANTED_FAULTS_H_
#define TESTS_SIMULATED_PLANTED_FAULTS_H_

#include <cuda_runtime_api.h>

#include <cstdint>

// Each thread reads the item after its own.
cudaError_t read_one_too_far(const uint32_t *in, uint32_t *out, unsigned n);
// Each block waits for the one with the index before its own. `flags` start as zeros.
cudaError_t wait_by_block_index(uint64_t *flags, unsigned blocks);
// Half of the block skips a __syncthreads().
cudaError_t diverge_at_a_barrier();

#endif  // TESTS_SIMULATED_PLANTED_FAULTS_H_
