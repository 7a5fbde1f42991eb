// The checks of a sharded call, whatever carries the exchange.
#ifndef TESTS_SUPPORT_SHARDED_H_
#define TESTS_SUPPORT_SHARDED_H_

#include <functional>

#include "tests/support/harness.h"

// Every rank calls this at once. `run` makes the call, across all of them, on this rank's shard.
void check_sharded_calls(int rank, int ranks,
                         const std::function<gpu_status(const shim_call &)> &run);

// Checks shards for an operator from gpu_op_compile().
void check_compiled_shards(int rank, int ranks,
                           const std::function<gpu_status(const shim_call &)> &run);

#endif  // TESTS_SUPPORT_SHARDED_H_
