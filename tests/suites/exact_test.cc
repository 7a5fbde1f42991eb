// Exact sums are the true sum rounded once. Problem::check() asks GMP.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "primitives/families/exact/args.h"
#include "tests/support/problem.h"

namespace {

using Values = std::vector<long double>;

Problem exact(Operation operation, const Values &values, uint32_t flags = 0) {
  return Problem(GPU_REDUCE, operation, values).with_flags(GPU_EXACT | flags);
}

struct Limits {
  int precision, max_exponent;
  long double largest, smallest;
};

Limits limits_of(gpu_type type) {
  const int precision = number_types[type].precision;
  const int max_exponent = (1 << (8 * number_types[type].bytes - precision - 1)) - 1;
  return {precision, max_exponent, std::ldexp(2 - std::ldexp(1.0L, 1 - precision), max_exponent),
          std::ldexp(1.0L, 2 - max_exponent - precision)};
}

// Random bit patterns, finite and below 2^ceiling, so subnormals and every exponent come up.
Values random_floats(gpu_type type, size_t n, int ceiling, uint64_t seed) {
  Values values;
  while (values.size() < n) {
    const uint64_t bits = next_random(&seed);
    alignas(8) unsigned char stored[8];
    set_bits(type, stored, 0, bits);
    const long double value = number_at(type, stored, 0);
    if (std::fabs(value) < std::ldexp(1.0L, ceiling)) values.push_back(value);
  }
  return values;
}

void shuffle(Values &values, uint64_t seed) {
  for (size_t i = values.size(); i > 1; --i)
    std::swap(values[i - 1], values[next_random(&seed) % i]);
}

// `kept` hidden among pairs that cancel, of every magnitude.
Values buried(gpu_type type, Values kept, size_t pairs) {
  for (const long double value : random_floats(type, pairs, 2000, pairs))
    kept.insert(kept.end(), {value, -value});
  shuffle(kept, pairs);
  return kept;
}

using Exact = OperationTest;
using ExactCases = DeviceTest;

TEST_P(Exact, RandomBitPatterns) {
  const gpu_type type = GetParam().in_type;
  const int top = limits_of(type).max_exponent;
  for (const size_t n :
       {size_t{1}, size_t{2}, size_t{5}, size_t{100}, size_t{4099}, scaled(1000003, 20003)}) {
    for (const int ceiling : {top + 1, top - 10, 4 - top}) {
      if (ceiling < 0 && n > 5000) continue;  // too slow to draw
      exact(GetParam(), random_floats(type, n, ceiling, n)).check();
    }
    Problem(GPU_REDUCE, GetParam(), n, DATA_WITH_NAN)
        .with_flags(GPU_EXACT | GPU_SKIP_NAN)
        .with_init(0.25)
        .check();
  }
}

TEST_P(Exact, OrderDoesNotMatter) {
  Values values = random_floats(GetParam().in_type, scaled(100000, 9000), 5, 1);
  const Outputs first = exact(GetParam(), values).check();
  shuffle(values, 2);
  EXPECT_TRUE(exact(GetParam(), values).run(GPU_SCHEME_DEFAULT) == first);
  std::sort(values.begin(), values.end());
  EXPECT_TRUE(exact(GetParam(), values).run(GPU_SCHEME_DEFAULT) == first);
}

TEST_P(Exact, TiesAndNearTies) {
  const gpu_type type = GetParam().in_type;
  const long double tiny = limits_of(type).smallest;
  const long double base = 1024;
  const long double half = std::ldexp(base, -limits_of(GetParam().out_type).precision);
  for (const long double sign : {1, -1}) {
    const auto expect = [&](Values kept, long double sum) {
      for (long double &value : kept) value *= sign;
      exact(GetParam(), buried(type, kept, scaled(30000, 2500))).expect({sign * sum});
    };
    expect({base, half}, base);
    expect({base, half, tiny}, base + 2 * half);
    expect({base, 2 * half, half}, base + 4 * half);
    expect({base, 2 * half, half, -tiny}, base + 2 * half);
    expect({tiny, tiny, tiny}, 3 * tiny);
  }
}

TEST_P(Exact, OverflowInfinityNanAndZero) {
  const Operation o = GetParam();
  const Limits limits = limits_of(o.in_type);
  const long double big = limits.largest;
  exact(o, {big, big, -big, big, -big}).expect({big});
  exact(o, {INFINITY, -big, 1}).expect({INFINITY});
  exact(o, buried(o.in_type, {-INFINITY}, 5000)).expect({-INFINITY});
  exact(o, buried(o.in_type, {INFINITY, -INFINITY}, 5000), GPU_SKIP_NAN).expect({NAN});
  exact(o, {1, NAN}).expect({NAN});
  exact(o, {1, NAN}, GPU_SKIP_NAN).expect({1});
  exact(o, {}).expect({0.0});
  exact(o, {}).with_init(-0.0).expect({-0.0});
  exact(o, {NAN}, GPU_SKIP_NAN).expect({0.0});
  exact(o, {NAN, -0.0}, GPU_SKIP_NAN).expect({-0.0});
  exact(o, Values(20000, -0.0)).expect({-0.0});
  exact(o, {-0.0}).with_init(0.0).expect({0.0});
  exact(o, {big, -0.0, -big}).expect({0.0});
  exact(o, {-big, 1}).with_init(big).expect({1});
  if (o.in_type != o.out_type) return;
  const long double half_step = std::ldexp(1.0L, limits.max_exponent - limits.precision);
  exact(o, {big, half_step}).expect({INFINITY});
  exact(o, {-big, -half_step, limits.smallest}).expect({-big});
  exact(o, Values(20000, big)).expect({INFINITY});
}

INSTANTIATE_TEST_SUITE_P(
    , Exact,
    testing::Values(Operation{GPU_F16, GPU_F16, GPU_SUM}, Operation{GPU_F16, GPU_F32, GPU_SUM},
                    Operation{GPU_BF16, GPU_BF16, GPU_SUM}, Operation{GPU_BF16, GPU_F32, GPU_SUM},
                    Operation{GPU_F32, GPU_F32, GPU_SUM}, Operation{GPU_F32, GPU_F64, GPU_SUM},
                    Operation{GPU_F64, GPU_F64, GPU_SUM}),
    [](const auto &test) { return name_of(test.param); });

TEST_F(ExactCases, Cancellation) {
  exact({GPU_F32, GPU_F32, GPU_SUM}, {1e30F, 1, -1e30F}).expect({1});
}

// The largest item of a bin, with now and then its smallest, would round in a double after some
// 2^14 additions. Init takes away all but what that would lose.
TEST_F(ExactCases, OneValueRepeatedPastWhatABinHolds) {
  std::vector<float> period(1023, 0x1.fffffep0F);
  period[0] = 0x1.000002p-15F;
  const size_t resident_threads = multiprocessors() * GP_EXACT_BLOCKS_PER_SM * GP_EXACT_THREADS;
  if (resident_threads > 10000 && scaled(false, true)) GTEST_SKIP() << "too long for a sanitizer";
  const size_t periods = resident_threads * 17;
  DeviceArray in(periods * period.size() * sizeof(float));
  in.repeat(period.data(), period.size() * sizeof(float));
  const long double of_largest = 1022.0L * periods * period[1];
  const double init = -double(of_largest);
  double sum = 0;
  shim_call call = shim_call_of(GPU_REDUCE, GPU_F32, GPU_F64, GPU_SUM, periods * period.size());
  call.in = in.get();
  call.out = &sum;
  call.options.flags = GPU_EXACT;
  call.options.init = &init;
  ASSERT_OK(shim_run(&call));
  EXPECT_EQ(sum, double((of_largest + init) + static_cast<long double>(periods) * period[0]));
}

void add_chunk(const Values &chunk, gpu_type type, const DeviceArray &sum) {
  const DeviceArray in(encode(type, chunk));
  shim_call call = shim_call_of(GPU_REDUCE, type, type, GPU_SUM, chunk.size());
  call.in = in.get();
  ASSERT_OK(shim_exact_add(&call, sum.get<gpu_exact_sum>()));
  ASSERT_CUDA(cudaDeviceSynchronize());
}

long double rounded(const DeviceArray &sum, gpu_type type) {
  double out = 0;
  shim_call call = shim_call_of(GPU_REDUCE, type, type, GPU_SUM, 0);
  call.out = &out;
  EXPECT_OK(shim_exact_round(sum.get<gpu_exact_sum>(), &call));
  return number_at(type, &out, 0);
}

TEST_F(ExactCases, ChunksAddUpAndSumsMergeAsIntegers) {
  const std::vector<int64_t> empty(GPU_EXACT_WORDS);
  const DeviceArray whole(empty);
  const DeviceArray left(empty);
  const DeviceArray right(empty);
  const Values values = buried(GPU_F64, {-1.5, -0x1p-24L, -DBL_TRUE_MIN}, 8000);
  add_chunk(values, GPU_F64, whole);
  add_chunk({values.begin(), values.begin() + 7}, GPU_F64, left);
  add_chunk({}, GPU_F32, left);
  add_chunk({values.begin() + 7, values.begin() + 9000}, GPU_F64, left);
  add_chunk({values.begin() + 9000, values.end()}, GPU_F64, right);

  std::vector<int64_t> added = left.read<int64_t>();
  const std::vector<int64_t> other = right.read<int64_t>();
  for (size_t i = 0; i < added.size(); ++i) added[i] += other[i];
  EXPECT_EQ(rounded(DeviceArray(added), GPU_F64), -1.5 - 0x1p-24L);
  EXPECT_EQ(rounded(DeviceArray(added), GPU_F32), -1.5 - 0x1p-23L);

  ASSERT_OK(shim_exact_merge(right.get<gpu_exact_sum>(), left.get<gpu_exact_sum>()));
  EXPECT_EQ(left.read<int64_t>(), whole.read<int64_t>());
}

// Users may store these, so the layout never changes.
TEST_F(ExactCases, TheAccumulatorsLayout) {
  std::vector<int64_t> words(GPU_EXACT_WORDS);
  const DeviceArray sum(words);
  add_chunk({1, 2}, GPU_F16, sum);
  words[33] = 3 << 18;  // 1074 = 33 * 32 + 18
  words[70] = words[71] = 1;
  EXPECT_EQ(sum.read<int64_t>(), words);
  EXPECT_EQ(rounded(DeviceArray(words), GPU_BF16), 3);
  int index = 67;
  for (const long double special : {NAN, INFINITY, -INFINITY}) {
    add_chunk({special}, GPU_F32, sum);
    words[index++] = 1;
    EXPECT_EQ(sum.read<int64_t>(), words);
  }
}

}  // namespace
