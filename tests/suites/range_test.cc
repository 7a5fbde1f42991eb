// Only a result may overflow or underflow, and never a total on the way to it.
#include "tests/support/every_layout.h"

namespace {

using Range = DeviceTest;

constexpr gpu_type kFloats[] = {GPU_F16, GPU_BF16, GPU_F32, GPU_F64};

TEST_F(Range, AProductAfterAZeroIsZero) {
  for (const gpu_type type : kFloats) {
    for (const uint32_t flags : {0, int{GPU_WIDE}, int{GPU_SKIP_NAN}}) {
      const size_t n = flags ? 2000 : scaled(1000003, 9001);
      const Values factors = made_of(n, [](size_t i) { return i ? 1000 : 0; });
      const Operation product = {type, type, GPU_PROD};
      expect_everywhere(Problem(GPU_REDUCE, product, factors).with_flags(flags), {0});
      expect_everywhere(Problem(GPU_SCAN_INCLUSIVE, product, factors).with_flags(flags),
                        Values(n, 0));
    }
  }
}

// A tree that takes every 16th or 32nd item meets only tens, or only tenths.
TEST_F(Range, AProductOfTensAndTenthsIsAboutOne) {
  const Values factors =
      made_of(2400, [](size_t i) { return i / 16 % 2 ? round_to(GPU_F32, 0.1L) : 10; });
  long double product = 1;
  const Values products = made_of(factors.size(), [&](size_t i) { return product *= factors[i]; });
  expect_everywhere({GPU_REDUCE, in_f32(GPU_PROD), factors}, {product}, 1);
  expect_everywhere({GPU_SCAN_INCLUSIVE, in_f32(GPU_PROD), factors}, products, 1);
}

TEST_F(Range, AProductComesBackFromBeyondItsType) {
  expect_everywhere({GPU_SCAN_INCLUSIVE,
                     in_f64(GPU_PROD),
                     {0x1p1000, -0x1p1000, 0x1p-1074, 0x1p-1074, 0x1p-1074, 0x1p1000}},
                    {0x1p1000, -INFINITY, -0x1p926, -0x1p-148, -0.0, -0x1p-222});
  const Values there_and_back = made_of(200, [](size_t i) { return i < 100 ? 0x1p100 : 0x1p-100; });
  expect_everywhere({GPU_REDUCE, in_f32(GPU_PROD), there_and_back}, {1});
  expect_everywhere({GPU_REDUCE, {GPU_F32, GPU_F64, GPU_PROD}, Values(8, 0x1p-130)}, {0x1p-1040});
  expect_everywhere({GPU_SCAN_INCLUSIVE, in_f32(GPU_PROD), {-2, INFINITY, 0x1p-149, 0}},
                    {-2, -INFINITY, -INFINITY, NAN});
}

// Down these columns, each thread has many tiny numbers in a row, or many huge ones.
TEST_F(Range, AProductSurvivesRunsOfExtremeFactors) {
  const View view = {{1, 176, 64}, 0b10};
  const Values factors =
      made_of(view.items(), [](size_t i) { return i % 44 < 20 ? 0x1p-144 : 0x1p120; });
  const Problem product(GPU_REDUCE, in_f32(GPU_PROD), factors);
  EXPECT_EQ(values_of(product, ViewProblem(product, view).check(0)), Values(64, 1));
}

// The product's exponent comes to 2^32, which 32 bits would hold as zero.
TEST_F(Range, AProductStaysOutOfRangeHoweverFarItGoes) {
  for (const auto &[factor, product] : {std::pair{0x1p512, double{INFINITY}}, {0x1p-512, 0.0}}) {
    const Problem problem(GPU_REDUCE, in_f64(GPU_PROD), Values(1 << 23, factor));
    EXPECT_EQ(values_of(problem, problem.run(GPU_SCHEME_DEFAULT)), Values{product});
  }
}

TEST_F(Range, AProductDoesNotDrift) {
  for (const auto &[type, spread] : {std::pair{GPU_F32, 2e-4L}, {GPU_F64, 1e-8L}}) {
    uint64_t seed = 1;
    const Values factors =
        made_of(scaled(500000, 20000), [&, type = type, spread = spread](size_t) {
          return round_to(type, 1 + spread * (0x1p-63L * next_random(&seed) - 1));
        });
    long double product = 1;
    const Values products =
        made_of(factors.size(), [&](size_t i) { return product *= factors[i]; });
    expect_everywhere({GPU_REDUCE, {type, type, GPU_PROD}, factors}, {product}, 1);
    expect_everywhere({GPU_SCAN_INCLUSIVE, {type, type, GPU_PROD}, factors}, products, 2);
  }
}

Problem recurrence(gpu_type type, long double factor, const Values &items) {
  return Problem(GPU_SCAN_INCLUSIVE, {type, type, GPU_RECURRENCE}, items)
      .with_second(Values(items.size(), factor));
}

TEST_F(Range, ARecurrenceOfZerosIsZeroWhateverItsFactorsComeTo) {
  for (const gpu_type type : kFloats) {
    for (const auto &[factor, n] : {std::pair{2.0L, 1200}, {1.05L, 20000}}) {
      for (const uint32_t flags : {0, int{GPU_WIDE}})
        expect_everywhere(recurrence(type, factor, Values(n, 0)).with_flags(flags), Values(n, 0));
    }
  }
}

TEST_F(Range, ARecurrenceKeepsAnInfinity) {
  for (const gpu_type type : kFloats) {
    const Values items = made_of(9001, [](size_t i) { return i ? 0 : -INFINITY; });
    expect_everywhere(recurrence(type, 0.5, items), Values(items.size(), -INFINITY));
  }
}

// Each output is finite where a serial loop's is, and otherwise the same infinity, or NaN.
template <class T>
void expect_range_of_a_loop(gpu_type type, const Values &factors, const Values &items) {
  T y = 0;
  const Values of_loop =
      made_of(items.size(), [&](size_t i) { return y = std::fma(T(factors[i]), y, T(items[i])); });
  const Problem problem =
      Problem(GPU_SCAN_INCLUSIVE, {type, type, GPU_RECURRENCE}, items).with_second(factors);
  int layout = 0;
  for (const Values &got : in_every_layout(problem)) {
    for (size_t i = 0; i < got.size(); ++i) {
      ASSERT_TRUE(std::isfinite(of_loop[i]) ? std::isfinite(got[i])
                                            : is_same_number(got[i], of_loop[i]))
          << "layout " << layout << " has " << got[i] << " at " << i << ", not " << of_loop[i];
    }
    ++layout;
  }
}

void expect_range_of_a_loop(const Values &factors, const Values &items) {
  expect_range_of_a_loop<float>(GPU_F32, factors, items);
  expect_range_of_a_loop<double>(GPU_F64, factors, items);
}

// Later items overflow by themselves too, as often as not to the other infinity.
TEST_F(Range, ARecurrenceThatDivergesKeepsItsSign) {
  uint64_t seed = 1;
  for (const long double factor : {1.125L, -2.0L, 0x1p10L, -0x1p100L}) {
    for (const size_t zeros : {0, 777, 3001}) {
      const Values items = made_of(scaled(100003, 12001), [&](size_t i) {
        return i < zeros ? 0 : round_to(GPU_F32, 0x1p-63L * next_random(&seed) - 1);
      });
      expect_range_of_a_loop(Values(items.size(), factor), items);
    }
  }
}

// The sign is that of the first item, though every item near the infinite factor has the other.
TEST_F(Range, ARecurrenceTakesAnInfiniteFactor) {
  constexpr size_t n = 9001;
  for (const size_t at : {1, 28, 5000}) {
    const Values factors = made_of(n, [=](size_t i) {
      return i == at ? INFINITY : i == 6000 ? -0.5 : i == 7000 ? -INFINITY : i != 8000;
    });
    expect_range_of_a_loop(factors, made_of(n, [](size_t i) { return i ? -1 : 1e6; }));
    expect_range_of_a_loop(factors, made_of(n, [=](size_t i) { return i ? i >= at : -1; }));
    expect_range_of_a_loop(factors, made_of(n, [=](size_t i) { return i >= at; }));
  }
}

// Two items in a row overflow, unless the one before them is added first.
TEST_F(Range, ARecurrenceStaysFiniteAtTheEndOfItsType) {
  for (const auto &[type, huge] : {std::pair{GPU_F32, 0x1.8p127L}, {GPU_F64, 0x1.8p1023L}}) {
    const Values outputs = made_of(9001, [huge = huge](size_t i) {
      return i % 2 ? 0 : i % 4 ? huge : -huge;
    });
    const Values items =
        made_of(outputs.size(), [&](size_t i) { return outputs[i] - (i ? outputs[i - 1] : 0); });
    expect_everywhere(recurrence(type, 1, items), outputs);
  }
}

// The factors of 250 steps are far beyond an f32, though every output is one.
TEST_F(Range, ARecurrenceGrowsAcrossItsWholeType) {
  const Values items = made_of(250, [](size_t i) { return i ? 0 : 0x1p-125; });
  expect_everywhere(recurrence(GPU_F32, 2, items),
                    made_of(250, [](size_t i) { return std::ldexp(0x1p-125L, int(i)); }));
}

TEST_F(Range, ARecurrencesOneFactorIsNotRoundedToTheItemsType) {
  for (const auto &[o, factor] : {std::pair{Operation{GPU_BF16, GPU_F32, GPU_RECURRENCE}, 0.999},
                                  {{GPU_F16, GPU_F16, GPU_RECURRENCE}, 0.999},
                                  {{GPU_F32, GPU_F64, GPU_RECURRENCE}, 0.999999},
                                  {{GPU_F64, GPU_F64, GPU_RECURRENCE}, 0.999999}}) {
    constexpr int64_t n = 8000;
    Problem flat(GPU_SCAN_INCLUSIVE, o, Values(n, 1));
    flat.call.options.params = &factor;
    flat.call.options.params_bytes = sizeof(factor);
    const double last = (1 - std::pow(factor, n)) / (1 - factor);
    for (const Outputs &outputs :
         {flat.run(GPU_SCHEME_DEFAULT), Problem(flat).with_offsets({0, n}).run(GPU_SCHEME_DEFAULT),
          ViewProblem(flat, {{n}, 1, {3}}).run(GPU_SCHEME_DEFAULT),
          KeyedProblem(flat, {GPU_U8, std::vector<int64_t>{0, n}}).run(GPU_SCHEME_DEFAULT)}) {
      EXPECT_NEAR(double(values_of(flat, outputs).back()), last, o.out_type == GPU_F64 ? 1e-5 : 0.5)
          << name_of(o);
    }
  }
}

TEST_F(Range, MomentsOfF64) {
  const auto skipping = [](gpu_op op, const Values &items) {
    return Problem(GPU_REDUCE, in_f64(op), items).with_flags(GPU_SKIP_NAN);
  };
  expect_everywhere({GPU_REDUCE, in_f64(GPU_MEAN), {1e308, 1e308}}, {1e308});
  expect_everywhere(skipping(GPU_MEAN, {1e308, NAN, -1e308}), {0});
  expect_everywhere({GPU_REDUCE, in_f64(GPU_VARIANCE), {9e153, -9e153}}, {8.1e307}, 2);
  expect_everywhere({GPU_REDUCE, in_f64(GPU_VARIANCE), {2e154, -2e154}}, {INFINITY});
  for (const long double size : {0x1p-1070L, 0x1p-565L, 1.0L, 0x1p600L, 0x1p1023L}) {
    for (const size_t n : {size_t{2}, scaled(1000000, 20000)}) {
      const Values items = made_of(n, [=](size_t i) { return i % 2 ? size : -size; });
      expect_everywhere({GPU_REDUCE, in_f64(GPU_STD), items}, {size}, 2);
    }
  }
}

// Threads that meet only ordinary items, only tiny ones or a huge one have to agree in the end.
TEST_F(Range, MomentsOfF64OfEverySizeAtOnce) {
  const size_t n = scaled(1 << 20, 1 << 14);
  for (const size_t where : {size_t{0}, n / 2 + 1, n - 1}) {
    const Values items = made_of(n, [=](size_t i) {
      return i == where ? 0x1p1000L : i < n / 3 ? 0x1p-900L : i % 2;
    });
    expect_everywhere({GPU_REDUCE, in_f64(GPU_STD), items}, {0x1p1000L * std::sqrt(n - 1.0L) / n},
                      64);
  }
}

}  // namespace
