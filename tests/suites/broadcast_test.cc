// Dots and recurrences along axes, where either input is broadcast.
#include "tests/support/views/view_problem.h"

namespace {

class Broadcast : public OperationTest {
 protected:
  static gpu_primitive primitive() {
    return GetParam().op == GPU_DOT ? GPU_REDUCE : GPU_SCAN_INCLUSIVE;
  }
};

// Row-major strides for the dimensions that have a bit in `varying`, and 0 for the others.
Numbers strides_over(const Numbers &shape, unsigned varying) {
  Numbers strides(shape.size());
  int64_t items = 1;
  for (size_t d = shape.size(); d-- > 0;) {
    if (!(varying >> d & 1)) continue;
    strides[d] = items;
    items *= shape[d];
  }
  return strides;
}

// The extents are whole packs in some shapes and odd in others, and lines are short and long.
TEST_P(Broadcast, OfEitherInputOverAnyDimensions) {
  std::vector<Numbers> shapes = {{2, 5, 48}, {3, 40, 13}, {2, 3, 771}, {1, 2, 19000}};
  if (scaled(1, 0))
    shapes.insert(shapes.end(), {{3, 700, 264}, {2, 5003, 67}, {2, 3, 70001}, {40, 9, 4096}});
  uint64_t seed = GetParam().in_type;
  for (const Numbers &shape : shapes) {
    const bool is_long = shape[2] > 1000;
    for (unsigned varying = is_long ? scaled(0, 3) : 0; varying < 8;
         varying += is_long ? scaled(1, 2) : 1) {
      for (const uint32_t axes : {0b010, 0b100}) {
        const uint64_t choice = next_random(&seed) >> 8;
        View view = {shape, axes, strides_over(shape, 0b111), {}, strides_over(shape, varying)};
        if (choice & 1) std::swap(view.strides, view.second_strides);
        if (choice % 7 == 0) view.second_strides[2] *= -1;
        const bool scans = primitive() != GPU_REDUCE;
        Problem rows(scans && choice & 2 ? GPU_SCAN_EXCLUSIVE : primitive(), GetParam(),
                     view.items());
        if (scans && choice & 4) rows.with_flags(GPU_REVERSE);
        ViewProblem(rows, view).check(1);
      }
    }
  }
}

// Every place in the batch has the same numbers here, so a broadcast changes nothing but the
// strides.
TEST_P(Broadcast, OverTheBatchLeavesTheBitsAlone) {
  for (const Numbers &shape :
       {Numbers{1, 1, 6000}, {1, 1, int64_t(scaled(40001, 1001))}, {1, 300, 24}}) {
    const uint32_t axes = shape[1] > 1 ? 0b010 : 0b100;
    const ViewProblem alone(primitive(), GetParam(), {shape, axes});
    const Bytes of_one = alone.check(0).values;
    const Numbers batch = {int64_t(scaled(200, 3)), shape[1], shape[2]};
    Problem rows = alone.rows;
    Bytes expected = of_one;
    for (int64_t i = 1; i < batch[0]; ++i) {
      rows.input.insert(rows.input.end(), alone.rows.input.begin(), alone.rows.input.end());
      rows.second.insert(rows.second.end(), alone.rows.second.begin(), alone.rows.second.end());
      expected.insert(expected.end(), of_one.begin(), of_one.end());
    }
    rows.call.shape.n *= batch[0];
    const Numbers dense = strides_over(batch, 0b111), shared = strides_over(batch, 0b110);
    for (const View &view :
         {View{batch, axes, dense, {}, shared}, View{batch, axes, shared, {}, dense}})
      EXPECT_TRUE(ViewProblem(rows, view).run(GPU_SCHEME_DEFAULT).values == expected)
          << view.describe();
  }
}

INSTANTIATE_TEST_SUITE_P(, Broadcast,
                         testing::Values(Operation{GPU_BF16, GPU_F32, GPU_DOT},
                                         Operation{GPU_F32, GPU_F32, GPU_DOT},
                                         Operation{GPU_F64, GPU_F64, GPU_DOT},
                                         Operation{GPU_BF16, GPU_BF16, GPU_RECURRENCE},
                                         Operation{GPU_F16, GPU_F32, GPU_RECURRENCE},
                                         Operation{GPU_F32, GPU_F32, GPU_RECURRENCE},
                                         Operation{GPU_F64, GPU_F64, GPU_RECURRENCE}),
                         [](const auto &test) { return name_of(test.param); });

}  // namespace
