#include "tests/support/views/view_problem.h"

#include <numeric>

#include "tests/support/scattered.h"

namespace {

// The D of the error bounds in docs/api.md.
constexpr double kStatedDepth = 1024;

size_t items_in(const View &view) {
  return std::accumulate(view.shape.begin(), view.shape.end(), size_t{1}, std::multiplies<>());
}

}  // namespace

ViewProblem::ViewProblem(Problem of_rows, View view)
    : rows(std::move(of_rows)),
      view_(std::move(view)),
      lines_(view_.lines(is_scan(&rows.call.shape))) {
  const Scattered in(lines_.items, number_types[rows.call.shape.in_type].bytes);
  memory_ = in.scatter(rows.input, kBetweenItems);
  rows.input = in.gather(memory_);
  rows.with_rows(lines_.count);
  if (rows.second.empty()) return;
  View of_second = view_;
  if (!view_.second_strides.empty()) of_second.strides = view_.second_strides;
  seconds_ = of_second.lines(false).items;
  const Scattered second(seconds_, number_types[rows.call.shape.in_type].bytes);
  second_memory_ = second.scatter(rows.second, kBetweenItems);
  rows.second = second.gather(second_memory_);
}

ViewProblem::ViewProblem(gpu_primitive primitive, Operation operation, const View &view,
                         data_kind kind)
    : ViewProblem(Problem(primitive, operation, items_in(view), kind), view) {}

Outputs ViewProblem::run(gpu_scheme scheme, Placement placement) const {
  SCOPED_TRACE(view_.describe());
  const size_t in_bytes = number_types[rows.call.shape.in_type].bytes;
  const size_t out_bytes = number_types[rows.call.shape.out_type].bytes;
  const Numbers none;
  const Scattered items(lines_.items, in_bytes);
  const Scattered seconds(seconds_, in_bytes);
  const Scattered values(lines_.outputs, out_bytes * values_in_result(rows.call.shape.op));
  const Scattered positions(rows.call.shape.primitive == GPU_ARG_REDUCE ? lines_.outputs : none,
                            sizeof(int64_t));
  const DeviceArray in(memory_, placement.in_offset * in_bytes);
  const DeviceArray second(second_memory_, placement.out_offset * in_bytes);
  const DeviceArray apart(values.bytes, placement.out_offset * out_bytes);
  const DeviceArray &out = placement.in_place ? in : apart;
  const DeviceArray indices(positions.bytes);
  const bool has_init_each = rows.call.options.flags & GPU_INIT_EACH;
  const bool init_lies_as_out = has_init_each && !is_scan(&rows.call.shape);
  const DeviceArray device_init(init_lies_as_out ? values.scatter(rows.init, kBetweenItems)
                                                 : rows.init);

  const gpu_view view = view_.get();
  shim_call call = rows.call;
  call.view = &view;
  call.in = in.get<char>() + items.origin;
  call.out = out.get<char>() + values.origin;
  call.out_index = reinterpret_cast<int64_t *>(indices.get<char>() + positions.origin);
  call.options.scheme = scheme;
  if (!seconds_.empty()) call.options.second = second.get<char>() + seconds.origin;
  if (!rows.init.empty())
    call.options.init = placement.init_on_device ? device_init.get() : rows.init.data();
  if (has_init_each)
    call.options.init = device_init.get<char>() + (init_lies_as_out ? values.origin : 0);
  EXPECT_OK(shim_run(&call));

  return {values.gather_outputs(out, placement.in_place ? kBetweenItems : DeviceArray::kPoison),
          positions.gather_indices(indices)};
}

Outputs ViewProblem::check(size_t others) const {
  const gpu_call &shape = rows.call.shape;
  const Outputs first = run(GPU_SCHEME_DEFAULT);
  EXPECT_TRUE(rows.is_solved_by(first, kStatedDepth)) << view_.describe();
  const bool can_share =
      is_scan(&shape) && shape.in_type == shape.out_type && lines_.items == lines_.outputs;
  const std::vector<gpu_scheme> schemes = built_schemes();
  uint64_t seed = shape.n + memory_.size();
  const uint64_t first_turn = next_random(&seed) >> 8;
  for (uint64_t turn = first_turn; turn < first_turn + others; ++turn) {
    const gpu_scheme scheme = schemes[turn % schemes.size()];
    const Placement placement = {turn % 17, turn % 3 ? turn % 17 : turn % 5, turn % 2 == 0,
                                 can_share && turn % 7 < 4};
    EXPECT_TRUE(run(scheme, placement) == first)
        << "other bits from " << shim_scheme_name(scheme) << " at offsets " << placement.in_offset
        << " and " << placement.out_offset << ", " << view_.describe();
  }
  return first;
}
