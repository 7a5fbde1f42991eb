// A call with its data on the host, and the standard check of it.
#ifndef TESTS_SUPPORT_PROBLEM_H_
#define TESTS_SUPPORT_PROBLEM_H_

#include <memory>

#include "tests/support/harness.h"

struct Outputs {
  Bytes values;
  std::vector<int64_t> indices;

  bool operator==(const Outputs &other) const {
    return values == other.values && indices == other.indices;
  }
};

// How the arrays lie in memory. Offsets are in elements.
struct Placement {
  size_t in_offset = 0, out_offset = 0;
  bool init_on_device = false;
  bool in_place = false;

  // Of a call's counts and indices, where it has the choice.
  gpu_type index_type() const { return out_offset % 2 ? GPU_I32 : GPU_I64; }
};

struct Problem {
  // Seeded random data.
  Problem(gpu_primitive primitive, Operation operation, size_t n, data_kind kind = DATA_MIXED);
  Problem(gpu_primitive primitive, Operation operation, const std::vector<long double> &values);

  Problem &with_flags(uint32_t flags);
  Problem &with_init(long double value);
  Problem &with_init_each();  // after the segments and the flags
  Problem &with_offsets(const std::vector<int64_t> &values, gpu_type type = GPU_I32);
  Problem &with_rows(size_t count);
  Problem &with_second(const std::vector<long double> &values);
  Problem &with_length(int64_t value, gpu_type type = GPU_I64);

  size_t output_count() const;  // of values, of which a result may have two
  Outputs run(gpu_scheme scheme, Placement placement = {}) const;
  testing::AssertionResult is_solved_by(const Outputs &outputs) const;
  // With another D for the error bounds of docs/api.md.
  testing::AssertionResult is_solved_by(const Outputs &outputs, double depth) const;

  // Expects the reference's answer, and the same bits from every scheme and at several alignments.
  Outputs check() const;
  // Does what check() does, and expects that the outputs are these to the bit; any NaN stands for
  // every NaN.
  void expect(const std::vector<long double> &values,
              const std::vector<int64_t> &indices = {}) const;

  shim_call call;  // without pointers
  Bytes input, second, init, offsets, length;

 private:
  size_t live_items() const;

  std::shared_ptr<gpu_segments> segments_;  // shared, so that a copy's `call` stays valid
};

#endif  // TESTS_SUPPORT_PROBLEM_H_
