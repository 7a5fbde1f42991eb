// Every statistic and promotion in every layout, against the reference and its bounds.
#include <algorithm>

#include "tests/support/keyed_problem.h"
#include "tests/support/views/view_problem.h"

namespace {

struct Use {
  gpu_primitive primitive;
  gpu_op op;
  uint32_t flags;
};

std::vector<Use> all_uses() {
  std::vector<Use> uses;
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
    for (int i = 0; i < OP_COUNT; ++i) {
      const auto op = gpu_op(i);
      const auto offered = statistics_of(primitive);
      if (std::none_of(offered.begin(), offered.end(), [=](Operation o) { return o.op == op; }))
        continue;
      uses.push_back({primitive, op, 0});
      if (op <= GPU_PROD || takes_second(op)) uses.push_back({primitive, op, GPU_WIDE});
    }
  }
  return uses;
}

class Statistics : public DeviceTest, public testing::WithParamInterface<Use> {
 protected:
  std::vector<Operation> operations() const {
    std::vector<Operation> chosen;
    const Use use = GetParam();
    for (int i = 0; i < TYPE_COUNT * TYPE_COUNT; ++i) {
      const Operation o = {gpu_type(i / TYPE_COUNT), gpu_type(i % TYPE_COUNT), use.op};
      const bool is_new = use.flags ? o.in_type >= GPU_F16 : !is_basic(o.in_type, o.out_type, o.op);
      if (is_new && is_offered(use.primitive, o.in_type, o.out_type, o.op)) chosen.push_back(o);
    }
    return chosen;
  }

  // Outputs of other integer types add nothing to a long call but time.
  static size_t long_length(Operation o, size_t full, size_t small) {
    const bool is_twin =
        o.in_type < GPU_F16 &&
        (o.out_type == GPU_U32 || o.out_type == GPU_U64 || o.out_type == GPU_F32) &&
        o.in_type != o.out_type;
    return is_twin ? 300 : scaled(full, small);
  }

  // With random options.
  Problem problem_of(Operation o, size_t n) {
    const uint64_t choice = next_random(&seed_);
    const bool scans = GetParam().primitive != GPU_REDUCE;
    const bool has_nan = choice % 3 == 0 && o.op != GPU_RECURRENCE;
    const bool has_spread = o.op >= GPU_VARIANCE && o.op <= GPU_MEAN_VARIANCE;
    Problem problem(scans && choice & 4 ? GPU_SCAN_EXCLUSIVE : GetParam().primitive, o, n,
                    has_nan ? DATA_WITH_NAN : DATA_MIXED);
    problem.with_flags(GetParam().flags | (has_nan && choice & 24 ? GPU_SKIP_NAN : 0) |
                       (scans && choice & 32 ? GPU_REVERSE : 0) |
                       (has_spread && choice & 64 ? GPU_SAMPLE : 0));
    if (takes_init(o.op) && choice % 5 < 2) problem.with_init(choice & 128 ? 3 : 0);
    return problem;
  }

  // One other scheme and alignment, in turn.
  void check_twice(const Problem &problem) {
    const Outputs first = problem.run(GPU_SCHEME_DEFAULT);
    EXPECT_TRUE(problem.is_solved_by(first));
    const std::vector<gpu_scheme> schemes = built_schemes();
    const uint64_t turn = next_random(&seed_);
    EXPECT_TRUE(problem.run(schemes[turn % schemes.size()], {turn % 13, turn % 7, turn % 5 < 2}) ==
                first)
        << name_of(
               {problem.call.shape.in_type, problem.call.shape.out_type, problem.call.shape.op});
  }

  uint64_t seed_ = GetParam().op * 8 + GetParam().primitive + GetParam().flags * 100;
};

TEST_P(Statistics, Flat) {
  for (const Operation o : operations()) {
    for (const size_t n : {size_t{0}, 1 + next_random(&seed_) % 3, long_length(o, 1003, 333)}) {
      const Problem problem = problem_of(o, n);
      EXPECT_TRUE(problem.is_solved_by(problem.run(GPU_SCHEME_DEFAULT)));
    }
    check_twice(problem_of(o, long_length(o, 300007, 17011)));
  }
}

// Past a wave of a reduction's parts, and the short kernel of a scan.
TEST_P(Statistics, LongUnderEveryScheme) {
  for (const Operation o : operations()) {
    if (o.in_type == GPU_F32 && (o.out_type <= GPU_I32 || o.out_type == GPU_F32))
      return (void)problem_of(o, scaled(7000003, 30011)).check();
  }
  problem_of(operations().back(), scaled(7000003, 30011)).check();
}

TEST_P(Statistics, ByOffsets) {
  for (const Operation o : operations()) {
    const size_t n = long_length(o, 200003, 6007);
    const uint64_t choice = next_random(&seed_);
    check_twice(problem_of(o, n).with_offsets(
        random_offsets(kAllLengths[choice % 4], 0, int64_t(n)), choice & 4 ? GPU_I32 : GPU_I64));
  }
}

TEST_P(Statistics, ByKey) {
  for (const Operation o : operations()) {
    const size_t n = long_length(o, 200003, 5003);
    const uint64_t choice = next_random(&seed_);
    KeyedProblem(problem_of(o, n), {gpu_type(choice / 4 % TYPE_COUNT), kAllLengths[choice % 4], n})
        .check(scaled(2, 0));
  }
}

TEST_P(Statistics, AlongAxes) {
  const size_t views = scaled(300, takes_second(GetParam().op) ? 28 : 7);
  const std::vector<Operation> all = operations();
  for (size_t i = 0; i < std::max(views, all.size()); ++i) {
    View view = random_view(&seed_, int64_t(scaled(60000, i % 3 == 1 ? 5000 : 300)),
                            GetParam().primitive != GPU_REDUCE);
    if (i % 3) view.second_strides = random_second_strides(&seed_, view);
    const size_t n = view.lines(false).items.size();
    ViewProblem(problem_of(all[i % all.size()], n), view).check(1);
  }
}

// Wide values would post too much for strips of the usual width.
TEST_P(Statistics, DownManyLongColumns) {
  for (const Operation o : operations()) {
    if (o.in_type < GPU_F16 || o.in_type != o.out_type) continue;
    const View view = {{int64_t(scaled(2051, 401)), next_random(&seed_) % 2 ? 320 : 323}, 1};
    ViewProblem(problem_of(o, view.items()), view).check(1);
  }
}

// Whatever its place, and however many rows there are.
TEST_P(Statistics, ARowHasItsOwnBits) {
  const Operation o = operations().back();
  for (const size_t length : {size_t{37}, size_t{1024}, size_t{13001}, scaled(40009, 0)}) {
    const Problem one = problem_of(o, length).with_rows(1);
    const size_t rows = scaled(300, length < 100 ? 300 : 2);
    Problem many = one;
    Bytes expected;
    const Bytes of_one = one.run(GPU_SCHEME_DEFAULT).values;
    many.input = many.second = {};
    for (size_t row = 0; row < rows; ++row) {
      many.input.insert(many.input.end(), one.input.begin(), one.input.end());
      many.second.insert(many.second.end(), one.second.begin(), one.second.end());
      expected.insert(expected.end(), of_one.begin(), of_one.end());
    }
    many.call.shape.n *= rows;
    // Misaligned too, which no kernel for dense rows takes.
    EXPECT_TRUE(many.with_rows(rows).run(GPU_SCHEME_DEFAULT, {1, 1}).values == expected) << length;
  }
}

INSTANTIATE_TEST_SUITE_P(, Statistics, testing::ValuesIn(all_uses()), [](const auto &test) {
  return std::string(test.param.primitive == GPU_REDUCE ? "reduce_" : "scan_") +
         number_ops[test.param.op].name + (test.param.flags ? "_wide" : "");
});

}  // namespace
