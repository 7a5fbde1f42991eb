// A call along axes. Its lines are gathered into a Problem of equal rows, whose reference judges
// it.
#ifndef TESTS_SUPPORT_VIEWS_VIEW_PROBLEM_H_
#define TESTS_SUPPORT_VIEWS_VIEW_PROBLEM_H_

#include "tests/support/problem.h"
#include "tests/support/views/view.h"

class ViewProblem {
 public:
  // `rows` has the items line after line, and the options. Of items that share an address, the last
  // counts. Whatever lies between them is NaN, or a large integer.
  ViewProblem(Problem rows, View view);
  // With seeded random data.
  ViewProblem(gpu_primitive primitive, Operation operation, const View &view,
              data_kind kind = DATA_MIXED);

  // The outputs, line after line. Expects nothing between them to be written.
  Outputs run(gpu_scheme scheme, Placement placement = {}) const;

  // Expects the reference's answer, and the same bits from `others` more schemes and alignments.
  Outputs check(size_t others = 4) const;

  Problem rows;

 private:
  View view_;
  Lines lines_;
  Numbers seconds_;  // as lines_.items
  Bytes memory_, second_memory_;
};

#endif  // TESTS_SUPPORT_VIEWS_VIEW_PROBLEM_H_
