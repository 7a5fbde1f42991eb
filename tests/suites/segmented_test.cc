// Segmented calls give the right values for any segments, and stay in bounds for malformed ones.
#include <cmath>

#include "tests/support/problem.h"
#include "tests/support/segmentations.h"

namespace {

constexpr Operation kSumF32 = {GPU_F32, GPU_F32, GPU_SUM};
constexpr Operation kSumI32 = {GPU_I32, GPU_I32, GPU_SUM};

// The six kinds of call: reduce, arg-reduce, and both scans in both directions.
std::vector<Problem> every_call(gpu_type type, size_t n) {
  std::vector<Problem> problems = {Problem(GPU_REDUCE, {type, type, GPU_SUM}, n),
                                   Problem(GPU_ARG_REDUCE, {type, type, GPU_MIN}, n)};
  for (const gpu_primitive scan : {GPU_SCAN_INCLUSIVE, GPU_SCAN_EXCLUSIVE}) {
    for (const uint32_t flags : {0, +GPU_REVERSE})
      problems.push_back(Problem(scan, {type, type, GPU_SUM}, n).with_flags(flags));
  }
  return problems;
}

void check_operation(gpu_primitive primitive, Operation o, uint32_t flags) {
  const auto n =
      int64_t(scaled(200000, 44000) / (number_types[o.in_type].bytes +
                                       (primitive > GPU_ARG_REDUCE && o.in_type != o.out_type
                                            ? number_types[o.out_type].bytes
                                            : 0)));
  const unsigned variant = o.in_type + o.op + primitive;
  for (size_t i = 0; i < scaled(4, 1); ++i) {
    const bool skips = (variant + i) % 3 == 0;
    Problem problem(primitive, o, n, skips ? DATA_WITH_NAN : DATA_MIXED);
    problem.with_flags(flags | (skips ? GPU_SKIP_NAN : 0));
    if (primitive != GPU_ARG_REDUCE && (variant + i / 2) % 2) problem.with_init(3);
    problem
        .with_offsets(random_offsets(kAllLengths[(variant + i) % 4], 5, n - 3),
                      variant / 2 % 2 ? GPU_I64 : GPU_I32)
        .check();
  }
}

using Segmented = OperationTest;
using SegmentedArg = OperationTest;
using SegmentedCases = DeviceTest;

TEST_P(Segmented, Reduce) { check_operation(GPU_REDUCE, GetParam(), 0); }
TEST_P(SegmentedArg, Reduce) { check_operation(GPU_ARG_REDUCE, GetParam(), 0); }

TEST_P(Segmented, Scan) {
  check_operation(GetParam().op % 2 ? GPU_SCAN_EXCLUSIVE : GPU_SCAN_INCLUSIVE, GetParam(),
                  GetParam().in_type % 3 ? 0 : GPU_REVERSE);
}

FOR_ALL_OPERATIONS(Segmented, GPU_REDUCE);
FOR_ALL_OPERATIONS(SegmentedArg, GPU_ARG_REDUCE);

TEST_F(SegmentedCases, EveryCallOnEveryKindOfLengths) {
  const auto n = int64_t(scaled(1500000, 15000));
  for (const Lengths lengths : kAllLengths) {
    for (Problem &problem : every_call(GPU_F32, n))
      problem.with_offsets(random_offsets(lengths, 0, n)).check();
  }
}

TEST_F(SegmentedCases, PartsOfThreeAndFourTiles) {
  const auto half_wave = int64_t(scaled(1750000, 390000));  // of i64 items
  for (const int64_t n : {5 * half_wave, 7 * half_wave}) {
    std::vector<int64_t> offsets = {0};
    for (int64_t length = 1; offsets.back() < n; length = length * 5 % 200003)
      offsets.push_back(std::min(offsets.back() + length, n));
    Problem problem(GPU_REDUCE, {GPU_I64, GPU_I64, GPU_SUM}, n);
    problem.with_offsets(offsets);
    EXPECT_TRUE(problem.is_solved_by(problem.run(GPU_SCHEME_DEFAULT)));
  }
}

TEST_F(SegmentedCases, EqualRows) {
  for (const size_t length : {0, 1, 3, 100, 4096, 20001}) {
    const size_t rows = scaled(300000, 12000) / std::max<size_t>(length, 1) + 1;
    for (Problem &problem : every_call(GPU_F32, rows * length)) problem.with_rows(rows).check();
  }
}

// A run of ends that is longer than a tile, slid along an item at a time, puts one on, before and
// after an edge.
TEST_F(SegmentedCases, EndsOnAndBesideTileEdges) {
  constexpr int64_t n = 12000;
  for (const int64_t gap : {0, 1, 2}) {
    for (int64_t shift = 0; shift < 3; ++shift) {
      std::vector<int64_t> offsets = {0};
      for (int64_t i = 0; i < 2500; ++i) offsets.push_back(2500 + shift + i * gap);
      offsets.push_back(n);
      for (Problem &problem : every_call(GPU_F32, n)) {
        EXPECT_TRUE(problem.with_offsets(offsets).is_solved_by(problem.run(GPU_SCHEME_DEFAULT)));
      }
    }
  }
  // One long segment that ends at each place near the first tile's edge.
  gpu_plan plan;
  Problem long_segments(GPU_REDUCE, kSumF32, n);
  ASSERT_OK(shim_describe(&long_segments.with_offsets({0, 1, n}).call, &plan));
  ASSERT_GT(plan.blocks, 1U);
  for (int64_t end = n / plan.blocks - 4; end <= n / plan.blocks + 4; ++end) {
    for (Problem &problem : every_call(GPU_F32, n)) {
      EXPECT_TRUE(problem.with_offsets({0, end, n}).is_solved_by(problem.run(GPU_SCHEME_DEFAULT)));
    }
  }
}

TEST_F(SegmentedCases, SmallOnesWrittenOut) {
  const std::vector<long double> items = {9, 1, 2, 3, 4, 9};
  const std::vector<int64_t> offsets = {1, 3, 3, 5};
  const long double untouched = int32_t(0xababababU);
  Problem(GPU_REDUCE, kSumF32, items).with_offsets(offsets).expect({3, 0.0, 7});
  Problem(GPU_REDUCE, kSumF32, items).with_offsets(offsets).with_init(10).expect({13, 10, 17});
  Problem(GPU_ARG_REDUCE, {GPU_F32, GPU_F32, GPU_MAX}, items)
      .with_offsets(offsets)
      .expect({2, -INFINITY, 4}, {1, -1, 1});
  Problem(GPU_SCAN_INCLUSIVE, kSumI32, items)
      .with_offsets(offsets)
      .expect({untouched, 1, 3, 3, 7, untouched});
  Problem(GPU_SCAN_EXCLUSIVE, kSumI32, items)
      .with_offsets(offsets)
      .with_init(10)
      .with_flags(GPU_REVERSE)
      .expect({untouched, 12, 10, 14, 10, untouched});
  Problem(GPU_SCAN_EXCLUSIVE, kSumF32, {-0.0, -0.0, -0.0, -0.0})
      .with_rows(2)
      .expect({0.0, -0.0, 0.0, -0.0});
  Problem(GPU_REDUCE, kSumF32, {-0.0, NAN})
      .with_rows(2)
      .with_flags(GPU_SKIP_NAN)
      .expect({-0.0, 0.0});
  Problem(GPU_SCAN_INCLUSIVE, kSumI32, {1, 2}).with_rows(0).expect({untouched, untouched});
  Problem(GPU_REDUCE, kSumI32, {1, 2}).with_offsets({0}).expect({});
}

TEST_F(SegmentedCases, ItemsFarOutsideAreUntouchedInPlaceToo) {
  const Problem ones = Problem(GPU_SCAN_INCLUSIVE, kSumI32, std::vector<long double>(40000, 1))
                           .with_offsets({15000, 15002, 25000});
  std::vector<long double> expected(40000, 1);
  for (int i = 15000; i < 25000; ++i) expected[i] = i < 15002 ? i - 14999 : i - 15001;
  for (const gpu_scheme scheme : built_schemes()) {
    EXPECT_TRUE(ones.run(scheme, {1, 1, false, true}).values == encode(GPU_I32, expected));
  }
}

TEST_F(SegmentedCases, TinySegments) {
  const size_t count = scaled(1 << 20, 1 << 13);
  Problem(GPU_REDUCE, kSumF32, std::vector<long double>(3 * count, 1))
      .with_rows(count)
      .expect(std::vector<long double>(count, 3));
}

TEST_F(SegmentedCases, MillionsOfEmptySegmentsInARow) {
  std::vector<int64_t> offsets(scaled(3000000, 30000), 500);
  offsets.front() = 0;
  offsets.back() = 1000;
  for (Problem &problem : every_call(GPU_I32, 1000)) problem.with_offsets(offsets).check();
}

// The guard bytes, AddressSanitizer and memcheck are the judges of the calls themselves.
TEST_F(SegmentedCases, MalformedOffsetsStayInBoundsAndAreFound) {
  constexpr int64_t n = 20000;
  const int64_t wild[] = {-1, n + 1, INT32_MIN, INT32_MAX, 0, n, INT64_MAX, -(int64_t{1} << 40)};
  for (uint64_t round = 0; round < scaled(48, 12); ++round) {
    uint64_t seed = round;
    const gpu_type type = round % 2 ? GPU_I64 : GPU_I32;
    std::vector<int64_t> offsets = random_offsets(kAllLengths[round / 2 % 4], 0, n);
    if (round % 3 == 0) std::reverse(offsets.begin(), offsets.end());
    for (size_t i = 0; i < (round % 3 == 1 ? offsets.size() : 3); ++i) {
      const uint64_t random = next_random(&seed);
      offsets[random % offsets.size()] =
          random >> 40 & 1 ? wild[(random >> 50) % (round % 2 ? 8 : 6)] : int64_t(random >> 20) % n;
    }
    int64_t expected = 0;
    while (offsets.at(expected) >= (expected ? offsets[expected - 1] : 0) && offsets[expected] <= n)
      ++expected;

    for (Problem &problem : every_call(GPU_F32, n)) {
      problem.with_offsets(offsets, type);
      const std::vector<gpu_scheme> schemes = built_schemes();
      problem.run(schemes[round % schemes.size()]);
    }
    const DeviceArray on_device(encode(type, {offsets.begin(), offsets.end()}));
    const gpu_segments segments = {offsets.size() - 1, on_device.get(), type};
    int64_t first_bad = -2;
    ASSERT_OK(shim_check_segments(&segments, n, &first_bad));
    EXPECT_EQ(first_bad, expected);
  }
  Problem(GPU_SCAN_INCLUSIVE, kSumF32, n).check();  // the scratch was left clean
}

// More data can have fewer parts, as those are then of several tiles.
TEST_F(SegmentedCases, TheScratchThatIsDescribedServesLessData) {
  const DeviceArray unread(sizeof(int64_t));
  const gpu_segments segments = {100000, unread.get(), GPU_I64};
  shim_call call = shim_call_of(GPU_REDUCE, GPU_F32, GPU_F32, GPU_VARIANCE, 0);
  call.shape.segments = &segments;
  size_t of_less_data = 0;
  for (size_t &n = call.shape.n = 1000; n < size_t{1} << 32; n += n / 16) {
    gpu_plan plan;
    ASSERT_OK(shim_describe(&call, &plan));
    ASSERT_GE(plan.scratch_bytes, of_less_data) << n;
    of_less_data = plan.scratch_bytes;
  }
}

// The first 1,024 offsets are read in packs, and the others one by one.
TEST_F(SegmentedCases, TheCheckFindsALoneBadOffset) {
  const int64_t count = 1030, n = 2 * count;
  for (const gpu_type type : {GPU_I32, GPU_I64}) {
    for (const int64_t bad : {0, 1, 2, 3, 4, 8, 255, 256, 511, 512, 1023, 1024, 1029}) {
      for (const int64_t value : {int64_t{-1}, n + 1, 2 * bad - 3}) {
        std::vector<int64_t> offsets(count);
        for (int64_t i = 0; i < count; ++i) offsets[i] = i == bad ? value : 2 * i;
        const DeviceArray on_device(encode(type, {offsets.begin(), offsets.end()}));
        const gpu_segments segments = {offsets.size() - 1, on_device.get(), type};
        int64_t first_bad = -2;
        ASSERT_OK(shim_check_segments(&segments, n, &first_bad));
        EXPECT_EQ(first_bad, bad) << "whose value is " << value;
      }
    }
  }
}

TEST_F(SegmentedCases, SoundOffsetsPassTheCheck) {
  const std::vector<int64_t> offsets = random_offsets(Lengths::kMostlyEmpty, 2, 50000);
  const DeviceArray on_device(offsets);
  for (const gpu_segments segments :
       {gpu_segments{offsets.size() - 1, on_device.get(), GPU_I64}, {50, nullptr, GPU_I32}}) {
    int64_t first_bad = -2;
    ASSERT_OK(shim_check_segments(&segments, 50000, &first_bad));
    EXPECT_EQ(first_bad, -1);
  }
}

}  // namespace
