// One line of numbers, put through each layout.
#ifndef TESTS_SUPPORT_EVERY_LAYOUT_H_
#define TESTS_SUPPORT_EVERY_LAYOUT_H_

#include <cmath>

#include "tests/support/keyed_problem.h"
#include "tests/support/views/view_problem.h"

using Values = std::vector<long double>;

constexpr Operation in_f32(gpu_op op) { return {GPU_F32, GPU_F32, op}; }
constexpr Operation in_f64(gpu_op op) { return {GPU_F64, GPU_F64, op}; }

template <class Item>
Values made_of(size_t n, Item item) {
  Values values(n);
  for (size_t i = 0; i < n; ++i) values[i] = item(i);
  return values;
}

inline Values values_of(const Problem &problem, const Outputs &outputs) {
  const gpu_type type = problem.call.shape.out_type;
  return made_of(outputs.values.size() / number_types[type].bytes,
                 [&](size_t i) { return number_at(type, outputs.values.data(), i); });
}

// The line flat, as a row, by offsets, by key and as a strided axis. Each is held to the reference.
inline std::vector<Values> in_every_layout(const Problem &flat) {
  const auto n = int64_t(flat.call.shape.n);
  const auto solved = [](const Problem &problem) {
    const Outputs outputs = problem.run(GPU_SCHEME_DEFAULT);
    EXPECT_TRUE(problem.is_solved_by(outputs));
    return values_of(problem, outputs);
  };
  return {solved(flat), solved(Problem(flat).with_rows(1)),
          solved(Problem(flat).with_offsets({0, n})),
          values_of(flat, KeyedProblem(flat, {GPU_U8, std::vector<int64_t>{0, n}}).check(0)),
          values_of(flat, ViewProblem(flat, {{n}, 1, {3}}).check(0))};
}

// To within `ulps` of the output's type.
inline void expect_everywhere(const Problem &flat, const Values &expected, int ulps = 0) {
  const gpu_type type = flat.call.shape.out_type;
  int layout = 0;
  for (const Values &got : in_every_layout(flat)) {
    ASSERT_EQ(got.size(), expected.size());
    for (size_t i = 0; i < got.size(); ++i) {
      const long double right = round_to(type, expected[i]);
      const long double slack =
          ulps * std::ldexp(std::fabs(right), 1 - number_types[type].precision);
      ASSERT_TRUE(is_same_number(got[i], right) ||
                  (ulps > 0 && std::isfinite(right) && std::fabs(got[i] - right) <= slack))
          << "layout " << layout << " has " << got[i] << " at " << i << ", not " << right;
    }
    ++layout;
  }
}

#endif  // TESTS_SUPPORT_EVERY_LAYOUT_H_
