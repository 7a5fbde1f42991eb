// Scans give the right values.
#include <algorithm>
#include <cmath>

#include "tests/support/problem.h"

namespace {

constexpr Operation kSumF32 = {GPU_F32, GPU_F32, GPU_SUM};

// The shortest input that the library cuts into this many tiles.
size_t shortest_with_tiles(Operation o, uint32_t tiles) {
  shim_call call = shim_call_of(GPU_SCAN_INCLUSIVE, o.in_type, o.out_type, o.op, 0);
  size_t length = 0;
  for (size_t step = size_t{1} << 24; step > 0; step /= 2) {
    gpu_plan plan;
    call.shape.n = length + step;
    EXPECT_OK(shim_describe(&call, &plan));
    if (plan.blocks < tiles) length += step;
  }
  return length + 1;
}

// Variant 0 is the plain inclusive scan; its bits choose exclusive, reverse and init.
Problem variant_of(Operation operation, size_t n, unsigned variant, data_kind kind = DATA_MIXED) {
  Problem problem(variant & 1 ? GPU_SCAN_EXCLUSIVE : GPU_SCAN_INCLUSIVE, operation, n, kind);
  problem.with_flags(variant & 2 ? GPU_REVERSE : 0);
  if (variant & 4) problem.with_init(3);
  return problem;
}

using Scan = OperationTest;
using ScanCases = DeviceTest;

TEST_P(Scan, MatchesTheReference) {
  const size_t two_tiles = shortest_with_tiles(GetParam(), 2);
  std::vector<size_t> lengths = {0, 1, 47, 1000, two_tiles - 1, two_tiles};
  if (scaled(true, false)) {
    const size_t two_levels = shortest_with_tiles(GetParam(), 33);
    lengths.insert(lengths.end(), {2, 15, 16, 17, 223, 224, 225, two_levels - 1, two_levels + 17});
    // Half of the rows in registers, all of them, and tiles in shared memory.
    const size_t bytes = std::max<size_t>(number_types[GetParam().out_type].bytes, 4);
    for (const size_t kib : {1100, 2300, 24600}) lengths.push_back((kib << 10) / bytes + 5);
  }
  unsigned variant = GetParam().op + GetParam().in_type;
  for (const size_t n : lengths) variant_of(GetParam(), n, variant += 3).check();

  if (!number_types[GetParam().in_type].precision) return;
  for (const uint32_t skip : {0, +GPU_SKIP_NAN}) {
    Problem problem = variant_of(GetParam(), two_tiles + 100, ++variant, DATA_WITH_NAN);
    problem.with_flags(problem.call.options.flags | skip).check();
  }
}

FOR_ALL_OPERATIONS(Scan, GPU_SCAN_INCLUSIVE);

TEST_F(ScanCases, EveryVariantOnAndBesideATileEdge) {
  const size_t edge = shortest_with_tiles(kSumF32, 6) - 1;
  for (unsigned variant = 0; variant < 8; ++variant) {
    for (const size_t n : {edge - 1, edge, edge + 1}) variant_of(kSumF32, n, variant).check();
  }
}

TEST_F(ScanCases, LargeTilesAndUpperLevels) {
  variant_of(kSumF32, scaled(16000003, 270003), 0).check();
  variant_of({GPU_I8, GPU_I8, GPU_SUM}, scaled(16000003, 530003), 7).check();
  variant_of({GPU_I32, GPU_I64, GPU_SUM}, scaled(6000003, 40003), 2).check();
}

TEST_F(ScanCases, EveryPairOfAlignments) {
  for (const unsigned variant : {0, 3}) {
    const Problem problem = variant_of({GPU_U8, GPU_U8, GPU_SUM}, 1500, variant);
    const Outputs expected = problem.check();
    for (size_t i = 0; i < 256; i += scaled(1, 3)) {
      ASSERT_TRUE(problem.run(GPU_SCHEME_DEFAULT, {i / 16, i % 16}) == expected)
          << i / 16 << " " << i % 16;
    }
  }
}

TEST_F(ScanCases, SmallOnesWrittenOut) {
  const Operation sum = {GPU_U32, GPU_U64, GPU_SUM};
  EXPECT_EQ(Problem(GPU_SCAN_INCLUSIVE, sum, {3, 4, 5}).run(GPU_SCHEME_DEFAULT, {0, 1}).values,
            encode(GPU_U64, {3, 7, 12}));
  Problem(GPU_SCAN_EXCLUSIVE, sum, {3, 4, 5}).expect({0, 3, 7});
  Problem(GPU_SCAN_INCLUSIVE, sum, {3, 4, 5}).with_flags(GPU_REVERSE).expect({12, 9, 5});
  Problem(GPU_SCAN_EXCLUSIVE, sum, {3, 4, 5})
      .with_flags(GPU_REVERSE)
      .with_init(10)
      .expect({19, 15, 10});
  Problem(GPU_SCAN_INCLUSIVE, {GPU_I8, GPU_I32, GPU_SUM}, {90, 90, 90}).expect({90, 180, 270});
  Problem(GPU_SCAN_EXCLUSIVE, {GPU_I8, GPU_I8, GPU_MIN}, {5, -7, 1}).expect({127, 5, -7});
}

TEST_F(ScanCases, SpecialValues) {
  for (const gpu_type type : {GPU_F16, GPU_BF16, GPU_F32, GPU_F64}) {
    const Operation sum = {type, type, GPU_SUM};
    Problem(GPU_SCAN_EXCLUSIVE, sum, {-0.0, -0.0, 0.0, 1}).expect({0.0, -0.0, -0.0, 0.0});
    Problem(GPU_SCAN_INCLUSIVE, sum, {NAN, -0.0, NAN, 2})
        .with_flags(GPU_SKIP_NAN)
        .expect({0.0, -0.0, -0.0, 2});
    Problem(GPU_SCAN_INCLUSIVE, {type, type, GPU_MIN}, {0.0, -0.0, NAN, -1})
        .expect({0.0, -0.0, NAN, NAN});
    Problem(GPU_SCAN_EXCLUSIVE, {type, type, GPU_MAX}, {-0.0, 0.0, -0.0})
        .expect({-INFINITY, -0.0, 0.0});
  }
}

TEST_F(ScanCases, HalvesAreRoundedOnce) {
  std::vector<long double> expected(6000);
  for (size_t i = 0; i < expected.size(); ++i) expected[i] = round_to(GPU_F16, i + 1);
  EXPECT_EQ(expected.back(), 6000);
  Problem(GPU_SCAN_INCLUSIVE, {GPU_F16, GPU_F16, GPU_SUM}, std::vector<long double>(6000, 1))
      .expect(expected);
}

TEST_F(ScanCases, SixtyFourBitStatesDoNotTear) {
  std::vector<long double> expected(scaled(2000000, 30000));
  for (size_t i = 0; i < expected.size(); ++i) expected[i] = (i + 1) * 0x100000001;
  Problem(GPU_SCAN_INCLUSIVE, {GPU_U64, GPU_U64, GPU_SUM},
          std::vector<long double>(expected.size(), 0x100000001))
      .expect(expected);
}

TEST_F(ScanCases, ChunksChainOnTheDevice) {
  const Problem whole(GPU_SCAN_INCLUSIVE, {GPU_I32, GPU_I64, GPU_SUM}, 30000);
  const DeviceArray in(whole.input);
  const DeviceArray out(30000 * sizeof(int64_t));
  shim_call call = whole.call;
  for (size_t done = 0; done < 30000; done += call.shape.n) {
    call.shape.n = std::min<size_t>(30000 - done, 7001);
    call.in = in.get<int32_t>() + done;
    call.out = out.get<int64_t>() + done;
    call.options.init = done > 0 ? out.get<int64_t>() + done - 1 : nullptr;
    ASSERT_OK(shim_run(&call));
  }
  EXPECT_TRUE(whole.is_solved_by({out.read(), {}}));
}

TEST_F(ScanCases, AnEmptyScanTakesNullPointers) {
  const shim_call call = shim_call_of(GPU_SCAN_EXCLUSIVE, GPU_F32, GPU_F32, GPU_SUM, 0);
  EXPECT_OK(shim_run(&call));
}

}  // namespace
