// Ends the program with a message.
#ifndef BENCH_HARNESS_FAIL_H_
#define BENCH_HARNESS_FAIL_H_

#include <cuda_runtime_api.h>

__attribute__((noreturn, format(printf, 1, 2))) void die(const char *format, ...);
void check_cuda(cudaError_t error);

// Returns a function that a library from dlopen() must have.
void *function_named(void *library, const char *name);

#endif  // BENCH_HARNESS_FAIL_H_
