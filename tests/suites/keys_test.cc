// Runs, and reductions and scans by key, give the right values for any keys.
#include <cmath>
#include <numeric>
#include <utility>

#include "tests/support/densities.h"
#include "tests/support/selection.h"

namespace {

using Numbers = std::vector<long double>;

constexpr gpu_primitive kPrimitives[] = {GPU_REDUCE, GPU_SCAN_INCLUSIVE, GPU_SCAN_EXCLUSIVE};
constexpr Operation kSumF32 = {GPU_F32, GPU_F32, GPU_SUM};
constexpr Operation kSumI32 = {GPU_I32, GPU_I32, GPU_SUM};

std::vector<int64_t> equal_runs(size_t length, size_t n) {
  std::vector<int64_t> offsets = {0};
  while (offsets.back() < int64_t(n)) offsets.push_back(std::min(offsets.back() + length, n));
  return offsets;
}

// Each kind of call, scans in both directions.
void check_every_call(const Keys &keys, size_t schemes = SIZE_MAX) {
  for (size_t i = 0; i < std::min(schemes, built_schemes().size()); ++i)
    keys.check_runs(built_schemes()[i], {i * 3, i}, i != 1, i != 2);
  for (size_t i = 0; i < 3; ++i) {
    Problem problem(kPrimitives[i], kSumF32, keys.size());
    if (i == 1 + keys.size() % 2) problem.with_flags(GPU_REVERSE);
    KeyedProblem(problem, keys).check(schemes);
  }
}

class ByKey : public OperationTest {
 protected:
  static void check(gpu_primitive primitive) {
    const Operation o = GetParam();
    uint64_t seed = (o.in_type * TYPE_COUNT + o.out_type) * OP_COUNT + o.op + primitive;
    for (size_t i = 0; i < scaled(4, 1); ++i) {
      const uint64_t choice = next_random(&seed);
      const size_t n = scaled(200000, 7000) + choice % 500;
      const bool skips = choice % 3 == 0;
      Problem problem(primitive, o, n, skips ? DATA_WITH_NAN : DATA_MIXED);
      problem.with_flags((skips ? GPU_SKIP_NAN : 0) |
                         (choice & 8 && primitive != GPU_REDUCE ? GPU_REVERSE : 0));
      if (choice & 16) problem.with_init(3);
      KeyedProblem(problem, {gpu_type(choice / 32 % TYPE_COUNT), kAllLengths[(choice + i) % 4], n})
          .check(scaled(4, 1));
    }
  }
};

TEST_P(ByKey, Reduce) { check(GPU_REDUCE); }
TEST_P(ByKey, Scan) { check(GetParam().op % 2 ? GPU_SCAN_EXCLUSIVE : GPU_SCAN_INCLUSIVE); }

FOR_ALL_OPERATIONS(ByKey, GPU_REDUCE);

using KeyCases = DeviceTest;

TEST_F(KeyCases, KeysOfEveryType) {
  for (int type = 0; type < TYPE_COUNT; ++type) {
    const size_t n = scaled(1000000, 30000 / (number_types[type].bytes + 2)) + type;
    check_every_call({gpu_type(type), kAllLengths[type % 4], n}, scaled(4, 1));
  }
}

TEST_F(KeyCases, FromRunsOfOneToOneRun) {
  const size_t n = scaled(9000000, 12000);
  for (const size_t length : {size_t{1}, size_t{2}, n / 3, n})
    check_every_call({GPU_I32, equal_runs(length, n + length % 2)});
}

TEST_F(KeyCases, UniqueBytesAloneAtEveryAlignment) {
  for (size_t i = 0; i < 16; ++i) {
    for (const size_t n : {i, scaled(300000, 5000) + i}) {
      Keys keys(GPU_U8, Numbers(n));
      keys.bytes = random_mask(n, 0.5);
      keys.check_runs(GPU_SCHEME_DEFAULT, {i % 4, i / 4}, true, false);
    }
  }
}

TEST_F(KeyCases, UniqueBytesPackedAtEveryAlignment) {
  check_unique_bytes_at_every_alignment(scaled(300000, 5000));
}

TEST_F(KeyCases, NoKeysAndAFew) {
  for (const size_t n : {0, 1, 2, 224, 225}) check_every_call({GPU_U16, equal_runs(3, n)}, 1);
}

// A tile is a multiple of 224 items, and so of 7 and of 32.
TEST_F(KeyCases, EndsOnAndBesideTileEdges) {
  const size_t n = scaled(500000, 8064);
  for (const int64_t shift : {-1, 0, 1}) {
    std::vector<int64_t> offsets = equal_runs(224, n);
    for (size_t i = 1; i < offsets.size(); ++i) offsets[i] += shift;
    check_every_call({GPU_U32, offsets}, 2);
  }
}

// Of the tiles that have an end, some follow one that has too and some do not. Over 32 need a
// relay.
TEST_F(KeyCases, RunsSomewhatLongerThanATile) {
  for (const size_t n : {scaled(140000, 45000), scaled(140001, 45001)})
    check_every_call({GPU_U8, equal_runs(1501, n)}, scaled(4, 1));
}

TEST_F(KeyCases, EachNanIsARunAndZerosAreOne) {
  const Numbers pattern = {-0.0, 0.0, -0.0, NAN, NAN, INFINITY, INFINITY, 0.0, -0.0, -INFINITY, 1};
  for (const gpu_type type : {GPU_F16, GPU_BF16, GPU_F32, GPU_F64}) {
    const Keys once(type, pattern);
    EXPECT_EQ(once.offsets(), (std::vector<int64_t>{0, 3, 4, 5, 7, 9, 10, 11}));
    check_every_call(once, 1);
    Numbers repeated(scaled(300000, 9000));
    for (size_t i = 0; i < repeated.size(); ++i) repeated[i] = pattern[i % pattern.size()];
    check_every_call({type, repeated}, 1);
  }
  Numbers zeros(scaled(300000, 9000), 0.0);
  zeros[0] = -0.0;
  check_every_call({GPU_F32, zeros}, 1);
}

TEST_F(KeyCases, SmallOnesWrittenOut) {
  const auto results = [](Problem problem, const Numbers &keys) {
    return KeyedProblem(std::move(problem), {GPU_F32, keys}).check().values;
  };
  const Numbers keys = {7, 7, 2, 7, 7};
  const Numbers items = {1, 2, 3, 4, 5};
  EXPECT_EQ(results({GPU_REDUCE, kSumI32, items}, keys), encode(GPU_I32, {3, 3, 9}));
  EXPECT_EQ(results(Problem(GPU_REDUCE, kSumI32, items).with_init(10), keys),
            encode(GPU_I32, {13, 13, 19}));
  EXPECT_EQ(results({GPU_REDUCE, {GPU_F32, GPU_F32, GPU_MEAN}, items}, keys),
            encode(GPU_F32, {1.5, 3, 4.5}));
  EXPECT_EQ(results({GPU_SCAN_INCLUSIVE, kSumI32, items}, keys), encode(GPU_I32, {1, 3, 3, 4, 9}));
  EXPECT_EQ(results(Problem(GPU_SCAN_EXCLUSIVE, kSumI32, items).with_flags(GPU_REVERSE), keys),
            encode(GPU_I32, {2, 0, 0, 5, 0}));
  // The flag skips items, and never keys.
  EXPECT_EQ(
      results(Problem(GPU_REDUCE, kSumF32, {1, NAN, 3}).with_flags(GPU_SKIP_NAN), {NAN, 0, 1}),
      encode(GPU_F32, {1, 0, 3}));
}

// A sum of nothing is +0, and of only -0 is -0, wherever a run starts.
TEST_F(KeyCases, ExclusiveScansKeepTheSignOfZero) {
  const size_t n = scaled(300000, 9000);
  for (const size_t length : {3, 224}) {
    Numbers expected(n);
    for (size_t i = 0; i < n; ++i) expected[i] = i % length ? -0.0 : 0.0;
    const KeyedProblem problem({GPU_SCAN_EXCLUSIVE, kSumF32, Numbers(n, -0.0)},
                               {GPU_U8, equal_runs(length, n)});
    EXPECT_TRUE(problem.run(GPU_SCHEME_DEFAULT).values == encode(GPU_F32, expected));
  }
}

TEST_F(KeyCases, AnInfinityDoesNotSpoilLaterRuns) {
  const size_t length = scaled(5001, 151);
  Numbers items(64 * length, 1);
  items[length - 1] = INFINITY;
  Numbers expected(items.size());
  for (size_t i = 0; i < items.size(); ++i) expected[i] = items[i] + i % length;
  Problem problem(GPU_SCAN_INCLUSIVE, {GPU_F32, GPU_F32, GPU_RECURRENCE}, items);
  problem.with_second(Numbers(items.size(), 1));
  EXPECT_TRUE(KeyedProblem(problem, {GPU_U8, equal_runs(length, items.size())})
                  .run(GPU_SCHEME_DEFAULT)
                  .values == encode(GPU_F32, expected));
}

TEST_F(KeyCases, AScanOverItsKeys) {
  const size_t n = scaled(1 << 25, 1 << 14);
  std::vector<int32_t> expected(n);
  std::iota(expected.begin(), expected.end(), 0);
  for (const gpu_scheme scheme : built_schemes()) {
    const DeviceArray keys(std::vector<int32_t>(n, 1));
    const DeviceArray ones(std::vector<int32_t>(n, 1));
    shim_call call = shim_call_of(GPU_SCAN_EXCLUSIVE, GPU_I32, GPU_I32, GPU_SUM, n);
    call.by_key = {true, keys.get(), GPU_I32, nullptr, nullptr};
    call.in = scheme % 2 ? ones.get() : keys.get();
    call.out = keys.get();
    call.options.scheme = scheme;
    ASSERT_OK(shim_run(&call));
    EXPECT_TRUE(keys.read<int32_t>() == expected) << shim_scheme_name(scheme);
  }
}

TEST_F(KeyCases, OnlyAsManyAsALengthOnTheDevice) {
  const auto capacity = int64_t(scaled(5000011, 12011));
  Keys keys(GPU_I32, Lengths::kPowerLaw, capacity);
  for (const int64_t length : {int64_t{-1}, int64_t{1}, capacity / 2, capacity + 1})
    check_every_call(keys.with_length(length));
}

TEST_F(KeyCases, ADescribedWorkspaceServesLessData) {
  const size_t most = scaled(20000000, 9000);
  const DeviceArray zeros(Bytes(most, 0));
  const DeviceArray out(most * sizeof(double));
  int64_t count = 0;
  for (const gpu_op op : {GPU_MEAN_VARIANCE, GPU_COUNT_NONZERO, GPU_SUM}) {
    const bool is_runs = op == GPU_SUM;
    shim_call call = shim_call_of(op == GPU_COUNT_NONZERO ? GPU_SCAN_INCLUSIVE : GPU_REDUCE, GPU_U8,
                                  op == GPU_COUNT_NONZERO ? GPU_I64 : GPU_F64, op, most);
    call.by_key = {true, zeros.get(), GPU_U8, nullptr, &count};
    call.in = zeros.get();
    call.out = out.get();
    gpu_plan plan;
    ASSERT_OK((is_runs ? shim_describe_runs : shim_describe)(&call, &plan));
    const DeviceArray memory(plan.scratch_bytes);
    ASSERT_OK(shim_workspace_create(memory.get(), plan.scratch_bytes, &call.options.workspace));
    for (size_t &n = call.shape.n; n > 3000; n -= n / 3) {
      call.options.scheme = built_schemes()[n % built_schemes().size()];
      ASSERT_OK((is_runs ? shim_runs : shim_run)(&call));
      EXPECT_TRUE(has_clear_front(memory));
    }
    EXPECT_EQ(std::exchange(count, 0), !is_scan(&call.shape));
    shim_workspace_destroy(call.options.workspace);
  }
}

}  // namespace
