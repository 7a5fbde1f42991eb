// Segments of rows give the right values, with each segment's bits its own.
#include <cmath>

#include "tests/support/every_layout.h"
#include "tests/support/rows_problem.h"
#include "tests/support/segmentations.h"

namespace {

constexpr Operation kSumF32 = in_f32(GPU_SUM);
constexpr gpu_status kInvalid = GPU_ERROR_INVALID_ARGUMENT;

size_t random_width(uint64_t *seed) {
  const int64_t kind = random_below(seed, 4);
  const int64_t width = 1 + random_below(seed, kind == 0 ? 300 : 20);
  return kind == 1 ? width : kind == 2 ? 8 * width : (width + 3) / 4 * (kind == 0 ? 3 : 4);
}

void check_operation(gpu_primitive primitive, Operation o) {
  uint64_t seed = (o.in_type * 16 + o.out_type) * 32 + o.op + 10000 * primitive;
  for (size_t round = 0; round < scaled(4, 1); ++round) {
    const size_t width = random_width(&seed);
    const auto n = int64_t(scaled(150000, 4000) / width + random_below(&seed, 50));
    const bool skips = o.op != GPU_RECURRENCE && random_below(&seed, 3) == 0;
    RowsProblem problem(primitive, o, width,
                        random_offsets(kAllLengths[random_below(&seed, 4)], 0, n),
                        skips ? DATA_WITH_NAN : DATA_MIXED);
    const bool reverses = primitive > GPU_ARG_REDUCE && random_below(&seed, 2);
    problem.columns.with_flags((skips ? GPU_SKIP_NAN : 0) | (reverses ? GPU_REVERSE : 0));
    if (takes_second(o.op) && random_below(&seed, 2)) problem.with_shared_second();
    const int64_t init =
        primitive != GPU_ARG_REDUCE && takes_init(o.op) ? random_below(&seed, 3) : 0;
    if (init == 1) problem.columns.with_init(1);
    if (init == 2) problem.columns.with_init_each();
    problem.check(scaled(4, 1));
  }
}

std::vector<Operation> every_operation_of(gpu_primitive primitive) {
  std::vector<Operation> all = operations_of(primitive);
  for (const Operation &o : statistics_of(primitive)) all.push_back(o);
  return all;
}

using RowsReduce = OperationTest;
using RowsArg = OperationTest;
using RowsScan = OperationTest;
using Rows = DeviceTest;

TEST_P(RowsReduce, IsRight) { check_operation(GPU_REDUCE, GetParam()); }
TEST_P(RowsArg, IsRight) { check_operation(GPU_ARG_REDUCE, GetParam()); }
TEST_P(RowsScan, IsRight) {
  check_operation(
      (GetParam().op + GetParam().in_type) % 2 ? GPU_SCAN_EXCLUSIVE : GPU_SCAN_INCLUSIVE,
      GetParam());
}

const auto kNamed = [](const auto &test) { return name_of(test.param); };
INSTANTIATE_TEST_SUITE_P(, RowsReduce, testing::ValuesIn(every_operation_of(GPU_REDUCE)), kNamed);
INSTANTIATE_TEST_SUITE_P(, RowsScan, testing::ValuesIn(every_operation_of(GPU_SCAN_INCLUSIVE)),
                         kNamed);
FOR_ALL_OPERATIONS(RowsArg, GPU_ARG_REDUCE);

// A sum, an arg-reduction, and both scans.
std::vector<RowsProblem> every_call(size_t width, const std::vector<int64_t> &offsets) {
  std::vector<RowsProblem> problems = {
      {GPU_REDUCE, kSumF32, width, offsets},
      {GPU_ARG_REDUCE, in_f32(GPU_MAX), width, offsets},
      {GPU_SCAN_INCLUSIVE, kSumF32, width, offsets},
      {GPU_SCAN_EXCLUSIVE, in_f32(GPU_RECURRENCE), width, offsets}};
  problems.back().columns.with_flags(GPU_REVERSE).with_init_each();
  return problems;
}

TEST_F(Rows, EveryCallOnEveryKindOfLengths) {
  uint64_t seed = 5;
  for (const Lengths lengths : kAllLengths) {
    for (size_t round = 0; round < scaled(4, 1); ++round) {
      const size_t width = random_width(&seed);
      const auto n = int64_t(scaled(1000000, 16000) / width);
      for (const RowsProblem &problem : every_call(width, random_offsets(lengths, 0, n)))
        problem.check(scaled(4, 1));
    }
  }
}

// The lengths lie on and beside those of slices and spans, in every order.
TEST_F(Rows, LengthsAroundPowersOfTwo) {
  uint64_t seed = 3;
  for (const size_t width : {4, 33, 64}) {
    std::vector<int64_t> offsets = {0};
    while (offsets.back() * width < scaled(2000000, 150000)) {
      const int64_t near = int64_t{1 + random_below(&seed, 3)}
                           << random_below(&seed, width > 4 ? 10 : 13);
      offsets.push_back(offsets.back() + near + random_below(&seed, 3) - 1);
    }
    for (const RowsProblem &problem : every_call(width, offsets)) problem.check(scaled(2, 0));
  }
}

// The longest segment has over 512 spans, and so reaches the top of the lookback twice.
TEST_F(Rows, ALongRunningSumNeverFalls) {
  constexpr int64_t n = 140000;
  constexpr size_t width = 64;
  RowsProblem problem(GPU_SCAN_INCLUSIVE, kSumF32, width, {0, 3, n});
  auto *items = reinterpret_cast<float *>(problem.columns.input.data());
  for (size_t i = 0; i < n * width; ++i) items[i] = i % 3 ? 0 : std::fabs(items[i]);
  const Outputs outputs = problem.check(scaled(4, 0));
  const auto *sums = reinterpret_cast<const float *>(outputs.values.data());
  size_t misplaced = 0;
  for (size_t i = 0; i < n * width; ++i) {
    if (i % n > 3) misplaced += items[i] == 0 ? sums[i] != sums[i - 1] : sums[i] < sums[i - 1];
  }
  EXPECT_EQ(misplaced, 0U);
}

TEST_F(Rows, ALongReductionReachesTheTopOfTheLookback) {
  RowsProblem(GPU_REDUCE, kSumF32, 64, {0, 3, int64_t(scaled(600000, 140000))}).check(scaled(4, 0));
}

// One segment's items, or its outputs, from among all the columns'.
Bytes of_segment(const Bytes &all, size_t width, size_t begin, size_t end, size_t height) {
  const size_t item_bytes = all.size() / width / height;
  Bytes own;
  for (size_t column = 0; column < width; ++column) {
    own.insert(own.end(), &all[(column * height + begin) * item_bytes],
               &all[(column * height + end - 1) * item_bytes] + item_bytes);
  }
  return own;
}

TEST_F(Rows, ASegmentHasTheSameBitsAlone) {
  const std::vector<int64_t> offsets = {0, 5, 42, 42 + 700, 743, 743 + 5000, 5800, 5801};
  const size_t n = offsets.back();
  for (const size_t width : {3, 12, 72}) {
    std::vector<RowsProblem> problems = every_call(width, offsets);
    problems[1] = {GPU_REDUCE, {GPU_BF16, GPU_F32, GPU_VARIANCE}, width, offsets};
    // An infinity sends its own slice down a slower path, which rounds otherwise.
    problems[3] = {GPU_SCAN_INCLUSIVE, in_f32(GPU_RECURRENCE), width, offsets};
    auto *factors = reinterpret_cast<float *>(problems[3].columns.second.data());
    for (size_t i = 0; i < n * width; ++i) factors[i] *= i == 7 ? INFINITY : 0.999F;
    for (const RowsProblem &packed : problems) {
      const gpu_call &shape = packed.columns.call.shape;
      const Bytes all = packed.run(GPU_SCHEME_DEFAULT, {{1}}).values;
      for (size_t s = 0; s + 1 < offsets.size(); ++s) {
        const auto own = [&](const Bytes &array) {
          return array.empty() ? array : of_segment(array, width, offsets[s], offsets[s + 1], n);
        };
        RowsProblem alone(shape.primitive, {shape.in_type, shape.out_type, shape.op}, width,
                          {0, offsets[s + 1] - offsets[s]});
        alone.columns.input = own(packed.columns.input);
        alone.columns.second = own(packed.columns.second);
        EXPECT_TRUE(
            alone.run().values ==
            (is_scan(&shape) ? own(all) : of_segment(all, width, s, s + 1, offsets.size() - 1)))
            << "operator " << shape.op << ", width " << width << ", segment " << s;
      }
    }
  }
}

TEST_F(Rows, EqualSegmentsNeedNoOffsets) {
  for (const int64_t length : {0, 3, 700}) {
    for (const RowsProblem &problem : every_call(8, {0, length, 2 * length, 3 * length})) {
      RowsPlacement without;
      without.has_offsets = false;
      if (length > 0 || !is_scan(&problem.columns.call.shape)) {
        EXPECT_TRUE(problem.run(GPU_SCHEME_DEFAULT, without) == problem.check(0));
      }
    }
  }
}

TEST_F(Rows, ManyEmptySegmentsInARow) {
  std::vector<int64_t> offsets(scaled(300000, 5000), 500);
  offsets.front() = 0;
  offsets.back() = 1000;
  for (const RowsProblem &problem : every_call(4, offsets)) problem.check(1);
}

// A call on a table of three rows of two, with memory for every argument.
struct Bag {
  DeviceArray table{std::vector<float>{1, 10, 2, 20, 4, -40}};
  DeviceArray order{std::vector<int64_t>{2, -1, 0, 3, int64_t{1} << 32, 1, 1}};
  DeviceArray weights{std::vector<float>{1, NAN, 2, NAN, NAN, 3, 4}};
  DeviceArray offsets{std::vector<int32_t>{0, 3, 5, 7}};
  DeviceArray out{6 * sizeof(float)}, indices{6 * sizeof(int64_t)};
  gpu_segments segments = {3, offsets.get(), GPU_I32};
  gpu_rows rows = {sizeof(rows), 2, 0, 0, order.get(), GPU_I64, 3, 1};
  shim_call call;

  explicit Bag(gpu_op op = GPU_SUM, gpu_primitive primitive = GPU_REDUCE)
      : call(shim_call_of(primitive, GPU_F32, GPU_F32, op, 7)) {
    call.in = table.get();
    call.out = out.get();
    call.out_index = indices.get<int64_t>();
    call.shape.segments = &segments;
    call.options.rows = &rows;
    if (takes_second(op)) call.options.second = weights.get();
  }

  void expect(const Values &right) const {
    ASSERT_OK(shim_run(&call));
    for (size_t i = 0; i < right.size(); ++i)
      EXPECT_TRUE(is_same_number(out.at<float>(i), right[i])) << i << ": " << out.at<float>(i);
  }
};

TEST_F(Rows, ARowOutsideTheTableIsAbsent) {
  Bag(GPU_SUM).expect({5, -30, 0.0, 0.0, 4, 40});
  Bag(GPU_MEAN).expect({2.5, -15, NAN, NAN, 2, 20});
  Bag(GPU_DOT).expect({6, -20, 0.0, 0.0, 14, 140});
  const Bag highest(GPU_MAX, GPU_ARG_REDUCE);
  highest.expect({4, 10, -INFINITY, -INFINITY, 2, 20});
  EXPECT_EQ(highest.indices.read<int64_t>(), (std::vector<int64_t>{0, 2, -1, -1, 0, 0}));

  Bag of_no_table;
  of_no_table.rows.count = 0;
  of_no_table.call.in = nullptr;
  of_no_table.expect(Values(6, 0.0));
}

TEST_F(Rows, OneFactorServesEveryStep) {
  Bag steps(GPU_RECURRENCE, GPU_SCAN_INCLUSIVE);
  const double factor = 0.5;
  steps.rows.order = steps.call.options.second = nullptr;
  steps.call.options.params = &factor;
  steps.call.options.params_bytes = sizeof(factor);
  steps.call.shape.n = 3;
  steps.segments.count = 1;
  steps.expect({1, 10, 2.5, 25, 5.25, -27.5});
}

TEST_F(Rows, BadCallsAreRefusedAndWriteNothing) {
  const auto refused = [](const std::string &words, auto spoil) {
    Bag bag(GPU_DOT);
    spoil(bag);
    expect_refusal(shim_run(&bag.call), kInvalid, words);
    EXPECT_TRUE(bag.out.read() == Bytes(6 * sizeof(float), DeviceArray::kPoison)) << words;
  };
  refused("rows.size", [](Bag &b) { b.rows.size = 0; });
  refused("rows.pitch is 1, less than", [](Bag &b) { b.rows.pitch = 1; });
  refused("rows.out_pitch is 1, less than", [](Bag &b) { b.rows.out_pitch = 1; });
  refused("2 GiB", [](Bag &b) { b.rows.pitch = size_t{1} << 29; });
  refused("2 GiB", [](Bag &b) { b.rows.width = SIZE_MAX; });
  refused("rows.count", [](Bag &b) { b.rows.count = size_t{1} << 31; });
  refused("rows.order_type", [](Bag &b) { b.rows.order_type = GPU_U32; });
  refused("rows.second_width", [](Bag &b) { b.rows.second_width = 3; });
  refused("`rows.order` is plain host", [](Bag &b) { b.rows.order = &b; });
  refused("overlaps `rows.order`", [](Bag &b) { b.call.out = b.order.get(); });
  refused("overlaps `in`", [](Bag &b) { b.call.out = b.table.get<float>() + 5; });
  refused("only to the segmented", [](Bag &b) { b.call.shape.segments = nullptr; });
  refused("options.length", [](Bag &b) { b.call.options.length = b.order.get(); });
  refused("only reductions gather", [](Bag &b) {
    b.call.shape.primitive = GPU_SCAN_INCLUSIVE;
    b.call.shape.op = GPU_RECURRENCE;
  });
}

TEST_F(Rows, RowsOfNoItemsWriteNothing) {
  Bag bag;
  bag.rows.width = 0;
  ASSERT_OK(shim_run(&bag.call));
  EXPECT_TRUE(bag.out.read() == Bytes(6 * sizeof(float), DeviceArray::kPoison));
}

// The guard bytes, AddressSanitizer and memcheck are the judges, and so is the call's coming to an
// end.
TEST_F(Rows, MalformedOffsetsStayInBoundsAndNeverHang) {
  constexpr int64_t n = 3000;
  constexpr size_t width = 64;
  const int64_t wild[] = {-1, n + 1, INT32_MIN, INT32_MAX, 0, n};
  const DeviceArray in(std::vector<float>(n * width, 1));
  const gpu_rows rows = {sizeof(rows), width, 0, 0, nullptr, GPU_I32, 0, 0};
  const std::vector<gpu_scheme> schemes = built_schemes();
  for (uint64_t round = 0; round < scaled(400, 40); ++round) {
    uint64_t seed = round;
    std::vector<int64_t> offsets(2 + random_below(&seed, round % 2 ? 6 : 1500));
    const int64_t giant = random_below(&seed, int64_t(offsets.size()));
    for (int64_t s = 0; s < int64_t(offsets.size()); ++s) offsets[s] = s / 2 + (s > giant) * 2000;
    for (size_t i = 0; i < (round % 3 ? 2 : offsets.size()); ++i) {
      const int64_t near =
          std::clamp<int64_t>(giant + random_below(&seed, 80) - 40, 0, int64_t(offsets.size()) - 1);
      offsets[round % 3 ? near : i] =
          random_below(&seed, 4) ? random_below(&seed, n) : wild[random_below(&seed, 6)];
    }
    const bool scans = round % 4 < 2;
    const DeviceArray on_device(encode_integers(GPU_I32, offsets));
    const gpu_segments segments = {offsets.size() - 1, on_device.get(), GPU_I32};
    const DeviceArray out((scans ? n : segments.count) * width * sizeof(float));
    shim_call call =
        shim_call_of(scans ? GPU_SCAN_INCLUSIVE : GPU_REDUCE, GPU_F32, GPU_F32, GPU_SUM, n);
    call.in = in.get();
    call.out = out.get();
    call.shape.segments = &segments;
    call.options.rows = &rows;
    call.options.flags = scans && round % 5 == 0 ? GPU_REVERSE : 0;
    call.options.scheme = schemes[random_below(&seed, int64_t(schemes.size()))];
    ASSERT_OK(shim_run(&call));
    (void)out.read();
  }
  RowsProblem(GPU_REDUCE, kSumF32, width, {0, n}).check();  // the scratch was left clean
}

TEST_F(Rows, ScratchStaysUnderTwoHundredthsOfTheInput) {
  const gpu_segments segments = {1, nullptr, GPU_I32};
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
    for (const Operation &o : every_operation_of(primitive)) {
      for (const size_t width : {1, 4, 33, 128, 5000}) {
        const gpu_rows rows = {sizeof(rows), width, 0, 0, nullptr, GPU_I32, 0, 0};
        shim_call call = shim_call_of(primitive, o.in_type, o.out_type, o.op, (1 << 30) / width);
        call.shape.segments = &segments;
        call.options.rows = &rows;
        gpu_plan plan;
        ASSERT_OK(shim_describe(&call, &plan));
        EXPECT_LE(plan.scratch_bytes, (number_types[o.in_type].bytes << 30) / 50 + (1 << 20))
            << name_of(o) << ", width " << width;
      }
    }
  }
}

}  // namespace
