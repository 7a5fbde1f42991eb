// Data on which the obvious way to a statistic fails.
#include "tests/support/every_layout.h"

namespace {

using Accuracy = DeviceTest;

TEST_F(Accuracy, NothingOverflowsOrUnderflowsOnTheWay) {
  const Values large = made_of(1000, [](size_t i) { return i % 2 ? 6e19L : 4e19L; });
  expect_everywhere({GPU_REDUCE, in_f32(GPU_STD), large}, {1e19}, 2);
  expect_everywhere({GPU_REDUCE, in_f32(GPU_MEAN), Values(99, 3e38L)}, {3e38L});
  expect_everywhere({GPU_REDUCE, {GPU_F16, GPU_F16, GPU_MEAN}, Values(99, 60000)}, {60000});
  expect_everywhere({GPU_REDUCE, in_f32(GPU_STD), {-0x1p-140, 0x1p-140}}, {0x1p-140});
  for (const long double scale : {1e30L, 1e-30L}) {
    expect_everywhere({GPU_REDUCE, in_f32(GPU_NORM), {3 * scale, 4 * scale}}, {5 * scale}, 1);
    expect_everywhere({GPU_REDUCE, {GPU_BF16, GPU_F32, GPU_NORM}, {0, round_to(GPU_BF16, scale)}},
                      {round_to(GPU_BF16, scale)});
  }
  expect_everywhere({GPU_REDUCE, in_f64(GPU_NORM), {3e-200L, 4e-200L}}, {5e-200L}, 1);
  for (const int exponent : {-1074, -1030, -1024, -600, 0, 600, 1020, 1021}) {
    const long double unit = std::ldexp(1.0L, exponent);
    expect_everywhere({GPU_REDUCE, in_f64(GPU_NORM), {3 * unit, 0, -4 * unit}}, {5 * unit});
  }
  expect_everywhere({GPU_REDUCE, in_f64(GPU_NORM), {1.5e308L, 1.5e308L}}, {INFINITY});
  expect_everywhere(
      Problem(GPU_REDUCE, in_f32(GPU_DOT), {1e30L, 5, 1e30L}).with_second({1e30L, 0, -1e30L}), {0});
}

TEST_F(Accuracy, AVarianceSurvivesAnOffset) {
  const size_t n = scaled(1000000, 20000);
  for (const auto &[type, offset] :
       {std::pair{GPU_F32, 1e6L}, {GPU_F64, 1e15L}, {GPU_I32, -2e9L}, {GPU_I64, -1e15L}}) {
    const long double lowest = offset;
    const Values items = made_of(n, [=](size_t i) { return lowest + i % 5; });
    const Operation o = {type, type == GPU_F32 ? GPU_F32 : GPU_F64, GPU_MEAN_VARIANCE};
    expect_everywhere({GPU_REDUCE, o, items}, {offset + 2, 2});
  }
  expect_everywhere({GPU_REDUCE, in_f64(GPU_MEAN_VARIANCE), Values(3001, 0.1L)}, {0.1L, 0});
  expect_everywhere({GPU_REDUCE, {GPU_U64, GPU_F64, GPU_MEAN}, {0x1p63, 0x3p62}}, {0x5p61});
}

// Sums about the first item would lose as many bits as the count has.
TEST_F(Accuracy, AVarianceSurvivesAnOutlierWhereverItIs) {
  const size_t n = scaled(1000003, 20011);
  uint64_t seed = 1;
  for (const size_t where : {size_t{0}, n / 2, n - 1}) {
    const Values items = made_of(n, [&](size_t i) {
      return round_to(GPU_F64, i == where ? 1e9L / 7 : 1 + 0x1p-64L * next_random(&seed));
    });
    long double mean = 0;
    long double squares = 0;
    for (const long double x : items) mean += x / n;
    for (size_t i = 0; i < n; ++i)
      squares += i == where ? 0 : (items[i] - mean) * (items[i] - mean);
    squares += (items[where] - mean) * (items[where] - mean);
    expect_everywhere({GPU_REDUCE, in_f64(GPU_VARIANCE), items}, {squares / n}, 64);
  }
}

// Enough of each line's parts for two levels of their chain.
TEST_F(Accuracy, MomentsOfLongColumnsAndChannels) {
  const auto rows = int64_t(scaled(300000, 3000));
  for (const View &view : {View{{rows, 33}, 1}, View{{rows / 50, 3, 500}, 5}})
    ViewProblem(GPU_REDUCE, in_f32(GPU_MEAN_VARIANCE), view).check(1);
}

TEST_F(Accuracy, TheSampleFormsDivideByOneLess) {
  expect_everywhere(Problem(GPU_REDUCE, in_f32(GPU_VARIANCE), {1, 2, 6}).with_flags(GPU_SAMPLE),
                    {7});
  expect_everywhere(
      Problem(GPU_REDUCE, in_f32(GPU_STD), {1, NAN, 3, 5}).with_flags(GPU_SAMPLE | GPU_SKIP_NAN),
      {2});
  expect_everywhere(
      Problem(GPU_REDUCE, in_f32(GPU_MEAN_VARIANCE), Values{4}).with_flags(GPU_SAMPLE), {4, NAN});
}

TEST_F(Accuracy, LogsumexpTakesInfinitiesAndHugeItems) {
  constexpr long double inf = INFINITY;
  for (const Operation o : {in_f32(GPU_LOGSUMEXP), in_f64(GPU_LOGSUMEXP)}) {
    const long double most = o.in_type == GPU_F32 ? 0x1.fffffep127L : 0x1.fffffffffffffp1023L;
    expect_everywhere({GPU_REDUCE, o, {-inf, -inf, -inf}}, {-inf});
    expect_everywhere({GPU_REDUCE, o, {500, 500, -inf}}, {500 + M_LN2l}, 1);
    expect_everywhere({GPU_REDUCE, o, {-most, -inf}}, {-most});
    expect_everywhere({GPU_REDUCE, o, {-most, most, most}}, {most});
    expect_everywhere({GPU_SCAN_INCLUSIVE, o, {-inf, -inf, 0, 0}}, {-inf, -inf, 0, M_LN2l}, 2);
    expect_everywhere({GPU_SCAN_INCLUSIVE, o, {1, inf, inf, -inf, NAN, inf}},
                      {1, inf, inf, inf, NAN, NAN});
    // Each item is a new peak, or none is.
    for (const long double step : {1e-3L, -1e-3L, 30.0L})
      in_every_layout({GPU_SCAN_INCLUSIVE, o, made_of(9001, [=](size_t i) { return i * step; })});
  }
}

// The sums of these exponentials are exact, which leaves only the logarithm to be wrong.
TEST_F(Accuracy, ALogsumexpOfZerosIsTheLogarithmOfTheirCount) {
  const Values logarithms = made_of(3000, [](size_t i) { return std::log(i + 1.0L); });
  expect_everywhere({GPU_SCAN_INCLUSIVE, in_f64(GPU_LOGSUMEXP), Values(logarithms.size(), 0)},
                    logarithms, 2);
}

TEST_F(Accuracy, EveryStatisticOfSpecialValues) {
  const Values special = {INFINITY, -INFINITY, NAN, -0.0, 0};
  size_t turn = 0;
  for (const Operation o : statistics_of(GPU_REDUCE)) {
    if (!is_statistic(o.op) || o.in_type < GPU_F16 || o.out_type == GPU_U32 ||
        o.out_type == GPU_U64)
      continue;
    // A segment for each pair of them, and for each among many plain items.
    Values items;
    std::vector<int64_t> offsets = {0};
    for (const long double a : special) {
      for (const long double b : special) {
        items.insert(items.end(), {a, b});
        offsets.push_back(int64_t(items.size()));
      }
      items.push_back(a);
      items.insert(items.end(), 40, -1.5);
      offsets.push_back(int64_t(items.size()));
    }
    const Values flat = made_of(37, [&](size_t i) { return i % 16 ? 2 : special[turn % 5]; });
    for (const uint32_t flags : {0, int{GPU_SKIP_NAN}}) {
      for (Problem problem :
           {Problem(GPU_REDUCE, o, items).with_offsets(offsets), Problem(GPU_REDUCE, o, flat)}) {
        if (o.op == GPU_DOT)
          problem.with_second(made_of(problem.call.shape.n,
                                      [&](size_t i) { return i % 7 == 3 ? special[i % 5] : 1; }));
        EXPECT_TRUE(problem.with_flags(flags).is_solved_by(problem.run(GPU_SCHEME_DEFAULT)));
      }
    }
    ++turn;
  }
}

TEST_F(Accuracy, InitIsAResultAndNoItem) {
  expect_everywhere(Problem(GPU_REDUCE, in_f32(GPU_SUM_SQUARES), {1, 2}).with_init(-3), {2});
  expect_everywhere(Problem(GPU_REDUCE, in_f32(GPU_MAX_ABS), {1, -2}).with_init(-3), {2});
  expect_everywhere(Problem(GPU_REDUCE, {GPU_F32, GPU_F64, GPU_MAX_ABS}, {0, -0.0}).with_init(0.1L),
                    {0.1L});
  expect_everywhere(
      Problem(GPU_REDUCE, {GPU_F32, GPU_I64, GPU_COUNT_NONZERO}, {1, 0}).with_init(0x1p40),
      {0x1p40 + 1});
}

TEST_F(Accuracy, AWideRunningTotalIsRoundedOnce) {
  uint64_t seed = 1;
  const Values items = made_of(scaled(1000000, 20000), [&](size_t) {
    return next_random(&seed) % 2 * 0x1p-24L * (next_random(&seed) >> 40);
  });
  long double total = 0;
  const Values totals = made_of(items.size(), [&](size_t i) { return total += items[i]; });
  expect_everywhere(Problem(GPU_SCAN_INCLUSIVE, in_f32(GPU_SUM), items).with_flags(GPU_WIDE),
                    totals);
  expect_everywhere(Problem(GPU_REDUCE, in_f32(GPU_SUM), {1e8, 1, -1e8, 1}).with_flags(GPU_WIDE),
                    {2});
}

TEST_F(Accuracy, AWideSumHasTheUsualZeros) {
  const auto wide = [](const Values &items, uint32_t flags) {
    return Problem(GPU_REDUCE, in_f32(GPU_SUM), items).with_flags(GPU_WIDE | flags);
  };
  expect_everywhere(wide({-0.0, -0.0}, 0), {-0.0});
  expect_everywhere(wide({NAN, -0.0}, GPU_SKIP_NAN), {-0.0});
  expect_everywhere(wide({NAN, NAN}, GPU_SKIP_NAN), {0});
}

TEST_F(Accuracy, WideIsIdleOnF64) {
  for (const Problem &plain :
       {Problem(GPU_REDUCE, in_f64(GPU_SUM), 999), Problem(GPU_REDUCE, in_f64(GPU_STD), 999),
        Problem(GPU_ARG_REDUCE, in_f64(GPU_MAX), 999)})
    EXPECT_TRUE(Problem(plain).with_flags(GPU_WIDE).run(GPU_SCHEME_DEFAULT) ==
                plain.run(GPU_SCHEME_DEFAULT));
}

TEST_F(Accuracy, APairReachesPlainHostMemory) {
  const DeviceArray in(std::vector<float>{1, 2, 6});
  float results[] = {0, 0, -1};
  shim_call call = shim_call_of(GPU_REDUCE, GPU_F32, GPU_F32, GPU_MIN_MAX, 3);
  call.in = in.get();
  call.out = results;
  ASSERT_OK(shim_run(&call));
  EXPECT_EQ(Values(results, results + 3), (Values{1, 6, -1}));
}

TEST_F(Accuracy, ARecurrenceGoesEitherWay) {
  const Problem steps =
      Problem(GPU_SCAN_INCLUSIVE, in_f32(GPU_RECURRENCE), {1, 2, 3}).with_second({5, 7, 11});
  expect_everywhere(steps, {1, 9, 102});
  expect_everywhere(Problem(steps).with_init(2), {11, 79, 872});
  expect_everywhere(Problem(steps).with_flags(GPU_REVERSE), {116, 23, 3});
}

TEST_F(Accuracy, OneRowOfARecurrenceDoesNotSpoilTheNext) {
  constexpr int64_t rows = 64;
  constexpr int64_t length = 100;
  Values items(rows * length, 1);
  items[3] = INFINITY;
  const Problem flat = Problem(GPU_SCAN_INCLUSIVE, in_f32(GPU_RECURRENCE), items)
                           .with_second(Values(items.size(), 1));
  const Values expected = made_of(
      items.size(), [](size_t i) { return i >= 3 && i < length ? INFINITY : i % length + 1.0L; });
  std::vector<int64_t> offsets;
  for (int64_t row = 0; row <= rows; ++row) offsets.push_back(row * length);
  Problem(flat).with_rows(rows).expect(expected);
  Problem(flat).with_offsets(offsets).expect(expected);
  EXPECT_EQ(values_of(flat, ViewProblem(flat, {{length, rows}, 1, {}, {}, {0, 0}}).check()),
            expected);
}

TEST_F(Accuracy, IntegersWidenToEitherSignedness) {
  expect_everywhere({GPU_SCAN_INCLUSIVE, {GPU_U32, GPU_I64, GPU_SUM}, {3, 4, 5}}, {3, 7, 12});
  expect_everywhere({GPU_SCAN_INCLUSIVE, {GPU_I8, GPU_I64, GPU_PROD}, {-128, 127, 100}},
                    {-128, -16256, -1625600});
}

}  // namespace
