// gpuprims.cuh: iterators and functors as inputs, keys and outputs, with 32-bit counts.
#include "tests/suites/cuda_header/iterators.h"

#include <array>
#include <list>
#include <numeric>

#include "tests/support/harness.h"
#include "tests/support/segmentations.h"

namespace {

using Integers = std::vector<int32_t>;

struct Inputs {
  explicit Inputs(size_t n) : offsets(random_offsets(Lengths::kOneGiant, 0, int64_t(n))) {
    uint64_t seed = n;
    for (size_t i = 0; i < n; ++i) {
      items.push_back(int32_t(random_below(&seed, 100)));
      order.push_back(int32_t(random_below(&seed, int64_t(n))));
      // The middle third of the cells is one run.
      const bool may_change = 3 * i / n != 1;
      rows.push_back(may_change && random_below(&seed, 5) == 0);
      columns.push_back(may_change && random_below(&seed, 5) == 0);
      cells.insert(cells.end(), {rows[i], columns[i]});
    }
  }

  Integers items, order, rows, columns, cells;
  std::vector<int64_t> offsets;
};

struct Results {
  std::array<Integers, kIteratedOutputs> of;
  std::vector<size_t> run_starts;
};

Results by_plain_loops(const Inputs &given) {
  Integers in;
  for (const int32_t at : given.order) in.push_back(given.items[at]);
  const auto sum = [&](size_t begin, size_t end) {
    return std::accumulate(in.data() + begin, in.data() + end, 0);
  };
  Results right;
  auto &of = right.of;
  of[kTotal] = {sum(0, in.size())};
  std::partial_sum(in.begin(), in.end(), std::back_inserter(of[kRunningTotals]));
  for (size_t i = 1; i < given.offsets.size(); ++i)
    of[kSegmentTotals].push_back(sum(given.offsets[i - 1], given.offsets[i]));
  const auto starts_a_run = [&](size_t i) {
    return i == 0 || given.rows[i] != given.rows[i - 1] || given.columns[i] != given.columns[i - 1];
  };
  for (size_t i = 0; i < in.size(); ++i) {
    if (i % kRowLength == 0) of[kRowTotals].push_back(sum(i, i + kRowLength));
    if (starts_a_run(i)) {
      right.run_starts.push_back(i);
      of[kRunTotals].push_back(0);
    }
    of[kRunTotals].back() += in[i];
    of[in[i] % 2 ? kOddItems : kEvenItems].push_back(in[i]);
    if (in[i] % 2) of[kOddIndices].push_back(int32_t(i));
  }
  of[kTotalsLeftInRuns] = in;
  for (size_t i = in.size() - 1; i > 0; --i) {
    if (!starts_a_run(i)) of[kTotalsLeftInRuns][i - 1] += of[kTotalsLeftInRuns][i];
  }
  return right;
}

// Returns n integers that end with the results, backwards, and are otherwise poison.
Integers as_written(Integers results, size_t n) {
  results.resize(n, int32_t(0x01010101U * DeviceArray::kPoison));
  return {results.rbegin(), results.rend()};
}

void check(int kind, size_t n) {
  SCOPED_TRACE(testing::Message() << "kind " << kind << ", n " << n);
  const Inputs given(n);
  const Results right = by_plain_loops(given);
  const DeviceArray items(given.items), order(given.order), rows(given.rows),
      columns(given.columns);
  const DeviceArray cells(given.cells, sizeof(int32_t)), offsets(given.offsets);
  const DeviceArray out_cells(n * sizeof(grid_cell)), run_count(sizeof(int32_t));
  int32_t odd_count[2] = {-1, -1};
  iterated_job job = {n,
                      items.get<int32_t>(),
                      order.get<int32_t>(),
                      rows.get<int32_t>(),
                      columns.get<int32_t>(),
                      cells.get<grid_cell>(),
                      {given.offsets.size() - 1, offsets.get(), GPU_I64},
                      {},
                      out_cells.get<grid_cell>(),
                      run_count.get<int32_t>(),
                      odd_count};
  std::list<DeviceArray> outputs;
  for (int32_t *&out : job.out) out = outputs.emplace_back(n * sizeof(int32_t)).get<int32_t>();
  ASSERT_OK(call_every_family(kind, job));

  int which = 0;
  for (const DeviceArray &out : outputs) {
    EXPECT_TRUE(out.read<int32_t>() == as_written(right.of[which], n)) << "output " << which;
    ++which;
  }
  Integers keys;
  for (const size_t i : right.run_starts)
    keys.insert(keys.end(), {given.columns[i], given.rows[i]});
  EXPECT_TRUE(out_cells.read<int32_t>() == as_written(keys, 2 * n));
  EXPECT_EQ(run_count.at<int32_t>(0), int32_t(right.run_starts.size()));
  EXPECT_EQ(odd_count[0], int32_t(right.of[kOddItems].size()));
  EXPECT_EQ(odd_count[1], -1);
}

using Iterators = DeviceTest;

TEST_F(Iterators, ServeEveryFamily) {
  for (int kind = 0; kind < count_kinds_of_iterator(); ++kind) {
    for (const size_t rows : {size_t{101}, scaled(1000003, 2003)}) check(kind, rows * kRowLength);
  }
}

}  // namespace
