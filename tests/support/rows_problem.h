// A call on segments of rows. Its columns are laid end to end in a Problem of single items, whose
// reference judges it.
#ifndef TESTS_SUPPORT_ROWS_PROBLEM_H_
#define TESTS_SUPPORT_ROWS_PROBLEM_H_

#include "tests/support/problem.h"

// How the rows lie in memory. None of this may change a result's bits.
struct RowsPlacement : Placement {
  size_t in_gap = 0, out_gap = 0;  // items after each row
  size_t margin = 0;               // positions before the first segment, and after the last
  bool is_gathered = false;        // from a larger table, in a random order
  bool has_offsets = true;         // Equal segments may do without.
};

class RowsProblem {
 public:
  // With seeded random data. The offsets start at 0.
  RowsProblem(gpu_primitive primitive, Operation operation, size_t width,
              const std::vector<int64_t> &offsets, data_kind kind = DATA_MIXED);

  // Makes the second input one item for each row.
  RowsProblem &with_shared_second();

  // The outputs, column after column. Expects nothing between them to be written.
  Outputs run(gpu_scheme scheme = GPU_SCHEME_DEFAULT, const RowsPlacement &placement = {}) const;

  // Expects the reference's answer, and the same bits from `others` more schemes and placements.
  Outputs check(size_t others = 4) const;

  Problem columns;  // has the options too

 private:
  size_t width_;
  std::vector<int64_t> offsets_;
  bool shares_second_ = false;
};

#endif  // TESTS_SUPPORT_ROWS_PROBLEM_H_
