// A row's bits depend on its own items and length alone, no result's bits depend on its batch, and
// equal lines of one call agree.
#include "tests/support/views/view_problem.h"

namespace {

Bytes repeated(const Bytes &bytes, size_t times) {
  Bytes all;
  for (size_t i = 0; i < times; ++i) all.insert(all.end(), bytes.begin(), bytes.end());
  return all;
}

Problem copies_of(Problem row, size_t count) {
  row.input = repeated(row.input, count);
  row.call.shape.n *= count;
  return row.with_rows(count);
}

void expect_the_same_bits_in_any_batch(const Problem &row) {
  const auto length = int64_t(row.call.shape.n);
  SCOPED_TRACE("primitive " + std::to_string(row.call.shape.primitive) + ", length " +
               std::to_string(length));
  const Outputs alone = ViewProblem(row, {{length}, 1}).check(0);
  const int64_t many = int64_t(scaled(16 << 20, 30000) / row.input.size()) + 2;
  for (const int64_t count : {int64_t{2}, int64_t(scaled(8, 3)), many}) {
    EXPECT_TRUE(copies_of(row, count).run(GPU_SCHEME_DEFAULT).values ==
                repeated(alone.values, count))
        << count << " equal segments";
  }
  const View views[] = {{{4, length}, 2, {length + 1, 1}},
                        {{2, length, 2}, 2, {2 * length + 99, 1, -length}, {length, 1, 2 * length}},
                        {{4, 1, length}, 4, {0, 5, 1}}};
  for (const View &view : views) {
    EXPECT_TRUE(ViewProblem(copies_of(row, 4), view).run(GPU_SCHEME_DEFAULT, {1, 2}).values ==
                repeated(alone.values, 4))
        << view.describe();
  }
}

class BatchInvariance : public OperationTest {};

TEST_P(BatchInvariance, OfRows) {
  const size_t bytes = number_types[GetParam().out_type].bytes;
  std::vector<size_t> lengths = {13, 1024, 50004 / bytes};
  if (scaled(1, 0)) lengths.insert(lengths.end(), {2, 4, 32, 33, 100, 256, 4099, 11000, 400000});
  for (const size_t length : lengths) {
    expect_the_same_bits_in_any_batch(Problem(GPU_REDUCE, GetParam(), length));
    expect_the_same_bits_in_any_batch(
        Problem(GPU_SCAN_INCLUSIVE, GetParam(), length).with_flags(length % 3 ? 0 : GPU_REVERSE));
  }
}

// In a large batch such a row is one part, and alone it is a chain. The simulator cannot bear that.
TEST_P(BatchInvariance, OfRowsOfAFewTiles) {
  const size_t count = scaled(300, 2);
  for (const size_t bytes : {60000, 100000, 170000, 200000}) {
    const Problem row(GPU_REDUCE, GetParam(), bytes / number_types[GetParam().in_type].bytes);
    EXPECT_TRUE(copies_of(row, count).run(GPU_SCHEME_DEFAULT).values ==
                repeated(copies_of(row, 1).run(GPU_SCHEME_DEFAULT).values, count))
        << bytes << " bytes";
  }
}

void expect_the_same_bits_in_any_batch(gpu_primitive primitive, Operation o, const View &view) {
  const bool scans = primitive != GPU_REDUCE;
  const ViewProblem alone(primitive, o, in_batch(view, 1, scans));
  const Bytes expected = alone.check(0).values;
  const int64_t many = int64_t(scaled(32 << 20, 60000) / alone.rows.input.size()) + 3;
  for (const int64_t count : {int64_t{2}, many}) {
    const ViewProblem batch(copies_of(alone.rows, count), in_batch(view, count, scans));
    EXPECT_TRUE(batch.run(GPU_SCHEME_DEFAULT).values == repeated(expected, count))
        << count << " of " << view.describe() << ", primitive " << primitive;
  }
}

// The shapes are [time, features], with short, middling and long lines.
TEST_P(BatchInvariance, AlongTime) {
  std::vector<Numbers> shapes = {{100, 3}, {700, 70}};
  if (scaled(1, 0)) shapes.insert(shapes.end(), {{7, 768}, {128, 64}, {2048, 257}, {40000, 12}});
  for (const Numbers &shape : shapes) {
    for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE})
      expect_the_same_bits_in_any_batch(primitive, GetParam(), {shape, 1});
  }
}

TEST_P(BatchInvariance, OfRandomViews) {
  uint64_t seed = GetParam().in_type;
  for (size_t i = 0; i < scaled(12, 4); ++i) {
    const View view = usual_view(&seed, int64_t(scaled(2000 << i % 9, 30000)), i % 2 == 1);
    expect_the_same_bits_in_any_batch(i % 2 ? GPU_SCAN_INCLUSIVE : GPU_REDUCE, GetParam(), view);
  }
}

INSTANTIATE_TEST_SUITE_P(, BatchInvariance,
                         testing::Values(Operation{GPU_F16, GPU_F32, GPU_SUM},
                                         Operation{GPU_F32, GPU_F32, GPU_SUM},
                                         Operation{GPU_F64, GPU_F64, GPU_PROD}),
                         [](const auto &test) { return name_of(test.param); });

using EqualLines = DeviceTest;

TEST_F(EqualLines, OfTenthsHaveOneSum) {
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_EXCLUSIVE}) {
    expect_the_same_bits_in_any_batch(
        Problem(primitive, {GPU_F32, GPU_F32, GPU_SUM}, {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7}));
  }
}

TEST_F(EqualLines, AgreeAlongOtherAxes) {
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
    for (const Numbers &shape :
         {Numbers{1, int64_t(scaled(300001, 3001)), 5}, {3, int64_t(scaled(5003, 53)), 131}}) {
      const size_t count = shape[0] * shape[2];
      const Problem line(primitive, {GPU_F32, GPU_F32, GPU_SUM}, shape[1]);
      const Bytes all = ViewProblem(copies_of(line, count), {shape, 2}).check(0).values;
      EXPECT_TRUE(all == repeated({all.data(), all.data() + all.size() / count}, count));
    }
  }
}

}  // namespace
