// A second opinion on selections and calls by key. The sums need no rounding.
#include <algorithm>

#include "bench/suites/jobs/keys.h"
#include "tests/support/keyed_problem.h"
#include "tests/support/selection.h"

namespace {

using CubKeys = DeviceTest;

// Returns the call's outputs, poisoned where the call wrote nothing.
std::vector<Bytes> outputs_of(peer_call call, bool by_cub) {
  const size_t bytes = size_t(call.n) * call.item_bytes;
  const DeviceArray out(bytes);
  const DeviceArray out_keys(bytes);
  const DeviceArray positions(call.n * sizeof(int64_t));
  const DeviceArray count(sizeof(int64_t));
  call.out = out.get();
  call.out_keys = out_keys.get();
  call.out_index = positions.get<int64_t>();
  call.out_count = count.get<int64_t>();
  EXPECT_CUDA(cub_keys_job(&call));
  const DeviceArray scratch(call.scratch_bytes);
  call.scratch = scratch.get();
  if (by_cub) {
    EXPECT_CUDA(cub_keys_job(&call));
  } else {
    EXPECT_OK(run_keys_job(&call, nullptr, nullptr));
  }

  std::vector<Bytes> all = {out.read(), out_keys.read(), positions.read(), count.read()};
  if (!by_cub && call.job == PARTITION_BELOW) {
    const int64_t rest = call.n - count.at<int64_t>(0);
    for (int64_t i = 0; i < rest; ++i) {
      std::swap_ranges(&all[1][i * call.item_bytes], &all[1][i * call.item_bytes] + call.item_bytes,
                       &all[0][bytes - (i + 1) * call.item_bytes]);
    }
  }
  return all;
}

TEST_F(CubKeys, AgreeOnEveryJob) {
  const int cuts[] = {0, 1, 50, 127};
  for (const int item_bytes : {1, 4, 8}) {
    for (int kind = 0; kind < 4; ++kind) {
      const size_t n = 1000003 + kind;
      std::vector<long double> items(n);
      for (size_t i = 0; i < n; ++i) items[i] = i * i % 100003 % (kind == 3 ? 9 : 100);
      const DeviceArray in(encode(item_type_of(item_bytes), items));
      const DeviceArray mask(random_mask(n, cuts[kind] / 100.0));
      const DeviceArray keys(Keys(key_type_of(item_bytes), kAllLengths[kind], n).bytes);
      for (int job = 0; job < KEYS_JOBS; ++job) {
        peer_call call = {};
        call.job = job;
        call.item_bytes = item_bytes;
        call.n = int(n);
        call.cut = cuts[kind];
        call.in = in.get();
        call.keys = job < UNIQUE ? mask.get() : keys.get();
        EXPECT_TRUE(outputs_of(call, false) == outputs_of(call, true))
            << "job " << job << ", " << item_bytes << " bytes, data " << kind;
      }
    }
  }
}

}  // namespace
