// The layouts of views and of equal rows, for tests that run no kernel.
#ifndef TESTS_BUILD_CHECKS_ROWS_H_
#define TESTS_BUILD_CHECKS_ROWS_H_

#include "primitives/families/axes/layout/layout.h"
#include "tests/support/views/view.h"

inline gp_axes_args lay_out(gp_work work, const View &of, gp_launch *launch) {
  const gpu_view view = of.get();
  work.n = of.items();
  gp_axes_args args;
  gp_lay_out_axes(&work, &view, 0, &args, launch);
  return args;
}

inline gp_axes_args lay_out_rows(const gp_work &work, uint64_t count, gp_launch *launch) {
  return lay_out(work, {{int64_t(count), int64_t(work.n / count)}, 1 << 1}, launch);
}

#endif  // TESTS_BUILD_CHECKS_ROWS_H_
