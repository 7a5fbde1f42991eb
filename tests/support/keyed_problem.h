// A call by key with its data on the host. The reference judges it as a call on segments.
#ifndef TESTS_SUPPORT_KEYED_PROBLEM_H_
#define TESTS_SUPPORT_KEYED_PROBLEM_H_

#include <optional>

#include "tests/support/problem.h"
#include "tests/support/segmentations.h"

struct Keys {
  Keys(gpu_type type, const std::vector<long double> &values);
  // With random bits, which change at the offsets.
  Keys(gpu_type type, const std::vector<int64_t> &offsets);
  Keys(gpu_type type, Lengths lengths, size_t n) : Keys(type, random_offsets(lengths, 0, n)) {}

  Keys &with_length(int64_t value);

  size_t size() const;
  // Of the runs, by a plain loop.
  std::vector<int64_t> offsets() const;
  Bytes first_keys() const;

  // Expects the right outputs from gpu_runs, in arrays with room for nothing more.
  void check_runs(gpu_scheme scheme, Placement placement = {}, bool wants_keys = true,
                  bool wants_lengths = true) const;

  gpu_type type;
  Bytes bytes;
  std::optional<int64_t> length;
};

struct KeyedProblem {
  KeyedProblem(Problem of_items, Keys of_keys);

  // Expects the right keys and count. In place, a scan overwrites its keys if `over_keys`.
  Outputs run(gpu_scheme scheme, Placement placement = {}, bool over_keys = false) const;
  testing::AssertionResult is_solved_by(const Outputs &outputs) const;

  // Expects the reference's answer, and the same bits from that many schemes and alignments.
  Outputs check(size_t schemes = SIZE_MAX) const;

  Problem items;  // with the runs as its segments
  Keys keys;
};

#endif  // TESTS_SUPPORT_KEYED_PROBLEM_H_
