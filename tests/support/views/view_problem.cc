#include "tests/support/views/view_problem.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace {

// The D of the error bounds in docs/api.md.
constexpr double kStatedDepth = 1024;

// The items of one size at some offsets, in an array that just holds them.
class Scattered {
 public:
  Scattered(const Numbers &offsets, size_t item_bytes)
      : offsets_(offsets), item_bytes_(item_bytes) {
    if (offsets.empty()) return;
    const auto [lowest, highest] = std::minmax_element(offsets.begin(), offsets.end());
    origin = -*lowest * item_bytes;
    bytes = (*highest - *lowest + 1) * item_bytes;
  }

  Bytes scatter(const Bytes &items, unsigned char between) const {
    Bytes array(bytes, between);
    for (size_t i = 0; i < offsets_.size(); ++i)
      std::memcpy(&array[byte_of(i)], &items[i * item_bytes_], item_bytes_);
    return array;
  }

  Bytes gather(const Bytes &array) const {
    Bytes items(offsets_.size() * item_bytes_);
    for (size_t i = 0; i < offsets_.size(); ++i)
      std::memcpy(&items[i * item_bytes_], &array[byte_of(i)], item_bytes_);
    return items;
  }

  Bytes gather_outputs(const DeviceArray &out, unsigned char between) const {
    const Bytes array = out.read();
    const Bytes items = gather(array);
    EXPECT_TRUE(scatter(items, between) == array) << "something between the outputs was written";
    return items;
  }

  size_t origin = 0, bytes = 0;

 private:
  size_t byte_of(size_t i) const { return origin + offsets_[i] * item_bytes_; }

  const Numbers &offsets_;
  size_t item_bytes_;
};

constexpr unsigned char kBetweenItems = 0xff;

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
  const DeviceArray device_init(rows.init);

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
  EXPECT_OK(shim_run(&call));

  Outputs outputs = {
      values.gather_outputs(out, placement.in_place ? kBetweenItems : DeviceArray::kPoison), {}};
  const Bytes found = positions.gather_outputs(indices, DeviceArray::kPoison);
  const auto *first = reinterpret_cast<const int64_t *>(found.data());
  const size_t count = found.size() / sizeof(int64_t);
  outputs.indices.assign(first, first + count);
  return outputs;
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
