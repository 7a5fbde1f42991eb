// Calls along axes give the right values for any view.
#include <cmath>

#include "tests/support/views/view_problem.h"

namespace {

constexpr Operation kSumF32 = {GPU_F32, GPU_F32, GPU_SUM};
constexpr Operation kSumI32 = {GPU_I32, GPU_I32, GPU_SUM};

// The options are random too.
void check_random_views(gpu_primitive primitive, Operation o, uint64_t seed, size_t count,
                        size_t bytes, decltype(&random_view) draw = random_view) {
  for (size_t i = 0; i < count && !testing::Test::HasFailure(); ++i) {
    const uint64_t choice = next_random(&seed) >> 8;
    const bool scans = primitive == GPU_SCAN_INCLUSIVE;
    const bool skips = choice % 3 == 0;
    ViewProblem problem(scans && choice & 16 ? GPU_SCAN_EXCLUSIVE : primitive, o,
                        draw(&seed, int64_t(bytes / number_types[o.out_type].bytes), scans),
                        skips ? DATA_WITH_NAN : DATA_MIXED);
    problem.rows.with_flags((skips ? GPU_SKIP_NAN : 0) | (scans && choice & 32 ? GPU_REVERSE : 0));
    if (primitive != GPU_ARG_REDUCE && takes_init(o.op) && choice & 64) problem.rows.with_init(3);
    problem.check(scaled(2, 1));
  }
}

void check_operation(gpu_primitive primitive, Operation o) {
  check_random_views(primitive, o, (o.in_type * 16 + o.out_type) * 16 + o.op, scaled(6, 1),
                     scaled(150000, 20000));
}

using Axes = OperationTest;
using AxesArg = OperationTest;
using AxesCases = DeviceTest;

TEST_P(Axes, Reduce) { check_operation(GPU_REDUCE, GetParam()); }
TEST_P(Axes, Scan) { check_operation(GPU_SCAN_INCLUSIVE, GetParam()); }
TEST_P(AxesArg, Reduce) { check_operation(GPU_ARG_REDUCE, GetParam()); }

FOR_ALL_OPERATIONS(Axes, GPU_REDUCE);
FOR_ALL_OPERATIONS(AxesArg, GPU_ARG_REDUCE);

// Each item size, and outputs that take the items' places or are wider.
constexpr Operation kSums[] = {{GPU_U8, GPU_U8, GPU_SUM},
                               {GPU_I8, GPU_I32, GPU_SUM},
                               {GPU_I16, GPU_I16, GPU_SUM},
                               kSumF32,
                               kSumI32,
                               {GPU_F64, GPU_F64, GPU_SUM}};

TEST_F(AxesCases, ManyRandomReductions) {
  for (const Operation o : kSums)
    check_random_views(GPU_REDUCE, o, o.in_type, scaled(60, 8), scaled(400000, 30000));
}

TEST_F(AxesCases, ManyRandomScans) {
  for (const Operation o : kSums)
    check_random_views(GPU_SCAN_INCLUSIVE, o, o.in_type, scaled(60, 8), scaled(400000, 30000));
}

// Bytes have ties, which the first index must win however the view is turned.
TEST_F(AxesCases, ManyRandomArgReductions) {
  for (const gpu_type type : {GPU_U8, GPU_F32})
    check_random_views(GPU_ARG_REDUCE, {type, type, GPU_MAX}, type, scaled(90, 12),
                       scaled(400000, 30000));
}

// Only these have full tiles, several of them in a part, and long chains.
TEST_F(AxesCases, LargeRandomViews) {
  const size_t bytes = scaled(20 << 20, 200000);
  check_random_views(GPU_REDUCE, {GPU_I64, GPU_I64, GPU_SUM}, 1, scaled(12, 1), 2 * bytes);
  check_random_views(GPU_ARG_REDUCE, {GPU_I32, GPU_I32, GPU_MIN}, 2, scaled(6, 1), bytes);
  check_random_views(GPU_SCAN_INCLUSIVE, kSumI32, 3, scaled(12, 1), bytes);
}

TEST_F(AxesCases, TheBenchmarksRandomViews) {
  const size_t count = scaled(10, 6);
  const size_t bytes = scaled(1 << 20, 90000);
  for (const Operation o : kSums) {
    check_random_views(GPU_REDUCE, o, o.in_type, count, bytes, usual_view);
    check_random_views(GPU_SCAN_INCLUSIVE, o, o.in_type, count, bytes, usual_view);
  }
  check_random_views(GPU_ARG_REDUCE, {GPU_U8, GPU_U8, GPU_MAX}, 1, count, bytes, usual_view);
  check_random_views(GPU_REDUCE, {GPU_I8, GPU_F32, GPU_VARIANCE}, 2, count, bytes, usual_view);
  check_random_views(GPU_SCAN_INCLUSIVE, {GPU_F16, GPU_F32, GPU_PROD}, 3, count, bytes, usual_view);
}

// A tile has more of these items than it has room for.
TEST_F(AxesCases, BroadcastAndOverlappingViews) {
  const auto n = int64_t(scaled(6000000, 100000));
  const View views[] = {{{n / 30, 30}, 0b10, {1, 1}},
                        {{7, n / 7}, 0b10, {1, 1}},
                        {{7, n / 7}, 0b11, {-2, 1}},
                        {{3, n / 3}, 0b10, {1, 0}},
                        {{n / 330, 11, 30}, 0b001, {30, 0, 1}},
                        {{5, n / 325, 13, 5}, 0b0011, {0, 5, 5, 1}}};
  for (const View &view : views) {
    for (const Operation o :
         {kSums[0], kSumF32, {GPU_F64, GPU_F64, GPU_MAX}, {GPU_I16, GPU_F32, GPU_VARIANCE}})
      ViewProblem(GPU_REDUCE, o, view).check(1);
    ViewProblem(GPU_ARG_REDUCE, {GPU_I64, GPU_I64, GPU_MIN}, view).check(1);
  }
}

TEST_F(AxesCases, RowsAndColumnsOfEachNarrowWidth) {
  for (int64_t width = 1; width <= 75; width += int64_t(scaled(1, 9))) {
    for (const uint32_t axes : {1, 2}) {
      const View view = {{int64_t(scaled(60000, 9000)) / width, width}, axes};
      const Operation o = kSums[(width + axes) % std::size(kSums)];
      ViewProblem(GPU_REDUCE, o, view).check(1);
      ViewProblem(GPU_SCAN_INCLUSIVE, o, view).check(1);
    }
  }
}

// A thread takes several short lines at once, and its last few may not all exist.
TEST_F(AxesCases, GroupsOfShortLines) {
  const Operation operations[] = {kSums[0],
                                  kSumF32,
                                  {GPU_U8, GPU_U8, GPU_ALL},
                                  {GPU_I8, GPU_I8, GPU_MIN_MAX},
                                  {GPU_BF16, GPU_BF16, GPU_MEAN},
                                  {GPU_F16, GPU_F32, GPU_NORM},
                                  {GPU_F16, GPU_F16, GPU_VARIANCE},
                                  {GPU_I16, GPU_F32, GPU_MEAN_VARIANCE}};
  for (const View &view : {View{{3001, 3}, 0b10}, View{{2, 5003}, 0b1}, View{{611, 5, 3}, 0b10}}) {
    for (const Operation o : operations) ViewProblem(GPU_REDUCE, o, view).check(1);
    ViewProblem(GPU_ARG_REDUCE, {GPU_F16, GPU_F16, GPU_MAX}, view, DATA_WITH_NAN).check(1);
    ViewProblem(GPU_SCAN_EXCLUSIVE, kSums[0], view).check(1);
  }
}

// A thread adds up or multiplies narrow integers in 32 bits, for as long as that is exact.
TEST_F(AxesCases, NarrowIntegersAtTheEndsOfTheirTypes) {
  const View view = {{83, 301}, 1};
  for (const auto &[type, end, other] : {std::tuple{GPU_U8, 255, 1},
                                         {GPU_I8, -127, 127},
                                         {GPU_U16, 65535, 1},
                                         {GPU_I16, -32767, 32767}}) {
    std::vector<long double> items(view.items(), end);
    for (size_t i = 0; i < items.size(); i += 17) items[i] = other;
    for (const Operation o : {Operation{type, GPU_I64, GPU_SUM},
                              {type, GPU_I64, GPU_PROD},
                              {type, GPU_F64, GPU_MEAN},
                              {type, GPU_F64, GPU_VARIANCE}})
      ViewProblem(Problem(GPU_REDUCE, o, items), view).check(0);
  }
}

// Dense rows have a kernel of their own, unless they are misaligned, as some of these are.
TEST_F(AxesCases, DenseRowsOfWholeVectors) {
  for (const int64_t bytes : {16, 208, 4096, 40000}) {
    for (const Operation o : {kSums[0], kSumF32}) {
      const View view = {{int64_t(scaled(5000000, 45000)) / bytes + 1,
                          bytes / int64_t(number_types[o.in_type].bytes)},
                         2};
      ViewProblem(GPU_REDUCE, o, view).check(scaled(4, 1));
      ViewProblem(GPU_ARG_REDUCE, {o.in_type, o.in_type, GPU_MIN}, view).check(scaled(4, 0));
    }
  }
}

// Their strips overlap, and who writes an output then follows from its address.
TEST_F(AxesCases, ScansDownRowsThatSplitSectors) {
  int64_t width = 257;
  for (const Operation o : {kSums[1], kSumF32, kSums[5], {GPU_F32, GPU_F32, GPU_PROD}}) {
    const View view = {{int64_t(scaled(3001, 75)), width += 22}, 1};
    ViewProblem(GPU_SCAN_INCLUSIVE, o, view).check(scaled(14, 4));
    ViewProblem backwards(GPU_SCAN_EXCLUSIVE, o, view);
    backwards.rows.with_flags(GPU_REVERSE);
    backwards.check(scaled(7, 0));
  }
}

// So few columns would be one strip, but for the scratch that these wide values need.
TEST_F(AxesCases, ScansDownFewColumnsInSeveralStrips) {
  const auto check = [](gpu_type type, gpu_op op, const Numbers &shape) {
    ViewProblem(GPU_SCAN_INCLUSIVE, {type, type, op}, {shape, 1}).check(scaled(4, 0));
  };
  check(GPU_F64, GPU_PROD, {3301, 61});
  check(GPU_F64, GPU_RECURRENCE, {int64_t(scaled(3301, 75)), 61});
  check(GPU_F32, GPU_PROD, {int64_t(scaled(8001, 75)), 83});
  check(GPU_F16, GPU_PROD, {int64_t(scaled(16001, 75)), 83});
}

// Some 230 of these sparse items fill a tile. The long parts take one wave, and then several.
TEST_F(AxesCases, ChainsOfLongAndShortParts) {
  ViewProblem(GPU_REDUCE, kSumI32, {{1700 * 230}, 1, {9}}).check(scaled(8, 0));
  ViewProblem(GPU_ARG_REDUCE, {GPU_U8, GPU_U8, GPU_MAX}, {{1100 * 230}, 1, {33}})
      .check(scaled(8, 0));
}

void expect_outputs(const ViewProblem &problem, const std::vector<long double> &values,
                    const Numbers &indices = {}) {
  const Outputs outputs = problem.check();
  EXPECT_TRUE(outputs.values == encode(problem.rows.call.shape.out_type, values));
  EXPECT_EQ(outputs.indices, indices);
}

TEST_F(AxesCases, RowsWithGapsWrittenOut) {
  const DeviceArray in(std::vector<float>{1, 2, 3, NAN, 4, 5, 6, NAN});
  const DeviceArray out(6 * sizeof(float));
  const auto results = [&](gpu_primitive primitive, size_t first, const View &of, size_t count) {
    const gpu_view view = of.get();
    shim_call call = shim_call_of(primitive, GPU_F32, GPU_F32, GPU_SUM, 0);
    call.in = in.get<float>() + first;
    call.out = out.get();
    call.view = &view;
    EXPECT_OK(shim_run(&call));
    std::vector<float> all = out.read<float>();
    all.resize(count);
    return all;
  };
  using Floats = std::vector<float>;
  EXPECT_EQ(results(GPU_REDUCE, 0, {{2, 3}, 2, {4, 1}}, 2), (Floats{6, 15}));
  EXPECT_EQ(results(GPU_REDUCE, 0, {{2, 3}, 1, {4, 1}}, 3), (Floats{5, 7, 9}));
  EXPECT_EQ(results(GPU_REDUCE, 0, {{2, 3}, 3, {4, 1}}, 1), (Floats{21}));
  EXPECT_EQ(results(GPU_REDUCE, 0, {{2, 3}, 0, {4, 1}, {1, 2}}, 6), (Floats{1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(results(GPU_REDUCE, 4, {{}, 0}, 1), (Floats{4}));
  EXPECT_EQ(results(GPU_REDUCE, 1, {{1000, 2}, 1, {0, 1}}, 2), (Floats{2000, 3000}));
  EXPECT_EQ(results(GPU_SCAN_INCLUSIVE, 6, {{2, 3}, 2, {-4, -1}}, 6), (Floats{6, 11, 15, 3, 5, 6}));
}

TEST_F(AxesCases, DownTheColumnsOfATallArray) {
  const auto height = int64_t(scaled(1 << 20, 1 << 13));
  const std::vector<long double> ones(4 * height, 1);
  std::vector<long double> counts;
  for (int64_t i = 0; i < 4 * height; ++i) counts.push_back(i % height + 1);
  const View view = {{height, 4}, 1};
  expect_outputs({Problem(GPU_REDUCE, kSumF32, ones), view}, std::vector<long double>(4, height));
  expect_outputs({Problem(GPU_SCAN_INCLUSIVE, kSumF32, ones), view}, counts);
}

// Of these lengths, 49, 98, 103 and 107 do not give 1 when multiplied by their reciprocals.
TEST_F(AxesCases, MeansAreRoundedAsQuotientsAre) {
  for (const gpu_type type : {GPU_I16, GPU_I64, GPU_F32}) {
    for (const int64_t length : {3, 49, 98, 103, 107}) {
      std::vector<long double> items(2 * length, -1);
      items[length] = 0;
      expect_outputs({Problem(GPU_REDUCE, {type, GPU_F64, GPU_MEAN}, items), {{2, length}, 2}},
                     {-1, double(1 - length) / double(length)});
    }
  }
}

TEST_F(AxesCases, AnItemThatIsTheIdentityIsStillFound) {
  const Numbers shape = {3001, 5};
  const Problem zeros(GPU_ARG_REDUCE, {GPU_U32, GPU_U32, GPU_MAX},
                      std::vector<long double>(shape[0] * shape[1]));
  for (const int axis : {0, 1}) {
    const size_t results = shape[1 - axis];
    expect_outputs({zeros, {shape, 1U << axis}}, std::vector<long double>(results),
                   Numbers(results));
  }
}

TEST_F(AxesCases, AnIndexCountsRowMajorWhateverTheStrides) {
  const Problem items(GPU_ARG_REDUCE, {GPU_F32, GPU_F32, GPU_MAX}, {0, 0, 7, 7, 0, 0});
  for (const Numbers &strides : {Numbers{3, 1}, {1, 2}, {-3, -1}, {-1, 2}})
    expect_outputs({items, {{2, 3}, 3, strides}}, {7}, {2});
}

TEST_F(AxesCases, ExtentsOfZero) {
  const Problem sums(GPU_REDUCE, kSumF32, size_t{0});
  const Problem maxima(GPU_ARG_REDUCE, {GPU_F32, GPU_F32, GPU_MAX}, size_t{0});
  expect_outputs({sums, {{2, 0}, 2}}, {0.0, 0.0});
  expect_outputs({Problem(sums).with_init(5), {{0, 3}, 1}}, {5, 5, 5});
  expect_outputs({maxima, {{0, 2}, 1}}, {-INFINITY, -INFINITY}, {-1, -1});
  expect_outputs({sums, {{0, 3}, 2}}, {});
  expect_outputs({Problem(GPU_SCAN_EXCLUSIVE, kSumF32, size_t{0}), {{3, 0}, 2}}, {});
}

// AddressSanitizer and memcheck judge the reads, so this array has no guard bytes.
TEST_F(AxesCases, NothingPastTheLastItemIsRead) {
  for (const View &of : {View{{7, 1001}, 2}, View{{1001, 7}, 1}, View{{33, 301}, 1}}) {
    const size_t n = of.shape[0] * of.shape[1];
    void *in = nullptr;
    ASSERT_CUDA(cudaMalloc(&in, n));
    ASSERT_CUDA(cudaMemset(in, 1, n));
    const size_t results = of.shape[of.axes % 2];
    const DeviceArray out(results * sizeof(uint32_t));
    const gpu_view view = of.get();
    shim_call call = shim_call_of(GPU_REDUCE, GPU_U8, GPU_U32, GPU_SUM, n);
    call.in = in;
    call.out = out.get();
    call.view = &view;
    EXPECT_OK(shim_run(&call));
    EXPECT_EQ(out.read<uint32_t>(), std::vector<uint32_t>(results, n / results));
    EXPECT_CUDA(cudaFree(in));
  }
}

}  // namespace
