#include "tests/support/rows_problem.h"

#include "tests/support/scattered.h"
#include "tests/support/views/view.h"

namespace {

// The D of the error bounds in docs/api.md.
constexpr double kStatedDepth = 384;

// The offsets of the rows' items, column after column.
Numbers by_column(const Numbers &rows, size_t width, size_t pitch) {
  Numbers offsets;
  for (size_t column = 0; column < width; ++column) {
    for (const int64_t row : rows) offsets.push_back(int64_t(row * pitch + column));
  }
  return offsets;
}

}  // namespace

RowsProblem::RowsProblem(gpu_primitive primitive, Operation operation, size_t width,
                         const Numbers &offsets, data_kind kind)
    : columns(primitive, operation, offsets.back() * width, kind),
      width_(width),
      offsets_(offsets) {
  Numbers of_columns = {0};
  for (size_t column = 0; column < width; ++column) {
    for (size_t s = 1; s < offsets.size(); ++s)
      of_columns.push_back(int64_t(column * offsets.back() + offsets[s]));
  }
  columns.with_offsets(of_columns, GPU_I64);
}

RowsProblem &RowsProblem::with_shared_second() {
  shares_second_ = true;
  const size_t column_bytes = columns.second.size() / width_;
  for (size_t i = column_bytes; i < columns.second.size(); ++i)
    columns.second[i] = columns.second[i - column_bytes];
  return *this;
}

Outputs RowsProblem::run(gpu_scheme scheme, const RowsPlacement &placement) const {
  const gpu_call &shape = columns.call.shape;
  const bool scans = is_scan(&shape);
  const size_t in_bytes = number_types[shape.in_type].bytes;
  const size_t out_bytes = number_types[shape.out_type].bytes;
  const size_t result_bytes = out_bytes * values_in_result(shape.op);
  const size_t covered = offsets_.back();
  const size_t n = covered + 2 * placement.margin;
  const size_t count = offsets_.size() - 1;
  const size_t second_width = shares_second_ ? 1 : width_;
  gpu_rows rows = {sizeof(rows),
                   width_,
                   width_ + placement.in_gap,
                   width_ + placement.out_gap,
                   nullptr,
                   GPU_I64,
                   n,
                   shares_second_};

  Numbers order = rising(n + (placement.is_gathered ? 5 : 0), 0);
  uint64_t seed = n;
  for (size_t i = 1; placement.is_gathered && i < order.size(); ++i)
    std::swap(order[i], order[random_below(&seed, int64_t(i) + 1)]);
  rows.count = order.size();
  order.resize(n);
  const Numbers positions = rising(covered, int64_t(placement.margin));
  const Numbers gathered(order.begin() + placement.margin, order.end() - placement.margin);
  const size_t out_rows = scans ? n : count;
  const Numbers item_offsets = by_column(gathered, width_, rows.pitch);
  const Numbers second_offsets = by_column(positions, second_width, second_width);
  const Numbers out_offsets =
      by_column(scans ? positions : rising(count, 0), width_, rows.out_pitch);
  const Numbers init_offsets = scans ? by_column(rising(count, 0), width_, width_) : out_offsets;
  // An array ends with its last row's last item.
  const auto matrix = [&](const Numbers &offsets, size_t item_bytes, size_t height, size_t pitch) {
    Scattered made(offsets, item_bytes);
    made.origin = 0;
    made.bytes = height > 0 ? ((height - 1) * pitch + std::min(width_, pitch)) * item_bytes : 0;
    return made;
  };
  const Numbers none;
  const bool has_index = shape.primitive == GPU_ARG_REDUCE;
  const Scattered items = matrix(item_offsets, in_bytes, rows.count, rows.pitch);
  const Scattered values = matrix(out_offsets, result_bytes, out_rows, rows.out_pitch);
  const Scattered found = matrix(has_index ? out_offsets : none, 8, out_rows, rows.out_pitch);

  Bytes seconds;
  if (!columns.second.empty())
    seconds =
        matrix(second_offsets, in_bytes, n, second_width).scatter(columns.second, kBetweenItems);
  Bytes init = columns.init;
  const bool has_init_each = columns.call.options.flags & GPU_INIT_EACH;
  if (has_init_each) {
    init = matrix(init_offsets, out_bytes, count, scans ? width_ : rows.out_pitch)
               .scatter(init, DeviceArray::kPoison);
  }
  Numbers offsets = offsets_;
  for (int64_t &offset : offsets) offset += int64_t(placement.margin);
  rows.order_type = placement.index_type();
  const gpu_type offsets_type = placement.in_offset % 2 ? GPU_I64 : GPU_I32;

  const DeviceArray in(items.scatter(columns.input, kBetweenItems), placement.in_offset * in_bytes);
  const DeviceArray second(seconds, placement.out_offset * in_bytes);
  const DeviceArray apart(values.bytes, placement.out_offset * out_bytes);
  const DeviceArray indices(found.bytes, placement.in_offset * sizeof(int64_t));
  const DeviceArray device_init(init);
  const DeviceArray device_order(encode_integers(rows.order_type, order));
  const DeviceArray device_offsets(encode_integers(offsets_type, offsets));
  const DeviceArray &out = !placement.in_place ? apart : scans ? in : device_init;
  const gpu_segments segments = {count, placement.has_offsets ? device_offsets.get() : nullptr,
                                 offsets_type};
  if (placement.is_gathered) rows.order = device_order.get();

  shim_call call = columns.call;
  call.shape.n = n;
  call.shape.segments = &segments;
  call.in = in.get();
  call.out = out.get();
  call.out_index = indices.get<int64_t>();
  call.options.scheme = scheme;
  call.options.rows = &rows;
  if (!seconds.empty()) call.options.second = second.get();
  if (!init.empty())
    call.options.init = has_init_each || placement.init_on_device ? device_init.get() : init.data();
  EXPECT_OK(shim_run(&call));
  return {values.gather_outputs(out, &out == &in ? kBetweenItems : DeviceArray::kPoison),
          found.gather_indices(indices)};
}

Outputs RowsProblem::check(size_t others) const {
  const gpu_call &shape = columns.call.shape;
  SCOPED_TRACE("width " + std::to_string(width_) + ", " + std::to_string(offsets_.size() - 1) +
               " segments of " + std::to_string(offsets_.back()) + " rows");
  const Outputs first = run();
  EXPECT_TRUE(columns.is_solved_by(first, kStatedDepth));
  const bool can_share = is_scan(&shape) ? shape.in_type == shape.out_type
                                         : columns.call.options.flags & GPU_INIT_EACH;
  const std::vector<gpu_scheme> schemes = built_schemes();
  uint64_t seed = shape.n + shape.op + shape.in_type;
  const size_t first_scheme = random_below(&seed, 60);
  for (size_t turn = first_scheme; turn < first_scheme + others; ++turn) {
    // Half of the placements keep whole vectors.
    const size_t unit = random_below(&seed, 2) ? 16 : 1;
    const auto few = [&] { return random_below(&seed, 4) * unit; };
    RowsPlacement placement = {
        {few(), few(), turn % 2 == 0, can_share && few() > unit}, few(), few()};
    placement.margin = random_below(&seed, 9);
    placement.is_gathered = !is_scan(&shape) && few() > unit;
    if (placement.in_place) placement.out_gap = placement.in_gap;
    const gpu_scheme scheme = schemes[turn % schemes.size()];
    EXPECT_TRUE(run(scheme, placement) == first)
        << "other bits from " << shim_scheme_name(scheme) << " in turn " << turn - first_scheme;
  }
  return first;
}
