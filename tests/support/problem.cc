#include "tests/support/problem.h"

#include <algorithm>
#include <cmath>

namespace {

// The D of the error bounds in docs/api.md.
double stated_depth(const Problem &problem) {
  if (is_scan(&problem.call.shape) || problem.call.shape.segments) return 192;
  const double mib = double(problem.input.size()) / (1 << 20);
  return 48 + (mib <= 128 || !problem.length.empty() ? mib / 2 : mib / 128);
}

std::string describe(const Problem &problem) {
  const gpu_call &shape = problem.call.shape;
  return "primitive " + std::to_string(shape.primitive) + ", " +
         name_of({shape.in_type, shape.out_type, shape.op}) + ", n " + std::to_string(shape.n) +
         ", flags " + std::to_string(problem.call.options.flags) +
         (shape.segments ? ", " + std::to_string(shape.segments->count) + " segments" : "") +
         (problem.init.empty() ? "" : ", with init") +
         (problem.length.empty() ? "" : ", with a length");
}

}  // namespace

Problem::Problem(gpu_primitive primitive, Operation operation, size_t n, data_kind kind)
    : call(shim_call_of(primitive, operation.in_type, operation.out_type, operation.op, n)),
      input(n * number_types[operation.in_type].bytes) {
  fill_numbers(operation.in_type, operation.op, kind, n, input.data(), n);
  if (!takes_second(operation.op)) return;
  second.resize(input.size());
  fill_numbers(operation.in_type, operation.op, kind, ~n, second.data(), n);
  if (operation.op != GPU_RECURRENCE) return;
  // Mostly 1 or -1, so that early items still count in late outputs.
  for (size_t i = 0; i < n; ++i) {
    const long double x = number_at(operation.in_type, second.data(), i);
    set_number(operation.in_type, second.data(), i,
               std::copysign(kind == DATA_EXACT || i % 61 ? 1 : 1 - x * x / 512, x));
  }
}

Problem::Problem(gpu_primitive primitive, Operation operation,
                 const std::vector<long double> &values)
    : call(shim_call_of(primitive, operation.in_type, operation.out_type, operation.op,
                        values.size())),
      input(encode(operation.in_type, values)) {}

Problem &Problem::with_flags(uint32_t flags) {
  call.options.flags = flags;
  return *this;
}

Problem &Problem::with_init(long double value) {
  init = encode(call.shape.out_type, {value});
  return *this;
}

Problem &Problem::with_init_each() {
  std::vector<long double> values(segments_->count);
  uint64_t seed = values.size();
  for (long double &value : values)
    value = random_below(&seed, call.shape.op == GPU_ANY || call.shape.op == GPU_ALL ? 2 : 100);
  init = encode(call.shape.out_type, values);
  call.options.flags |= GPU_INIT_EACH;
  return *this;
}

Problem &Problem::with_rows(size_t count) {
  segments_ = std::make_shared<gpu_segments>(gpu_segments{count, nullptr, GPU_I32});
  call.shape.segments = segments_.get();
  return *this;
}

Problem &Problem::with_offsets(const std::vector<int64_t> &values, gpu_type type) {
  with_rows(values.size() - 1);
  offsets = encode(type, {values.begin(), values.end()});
  segments_->offsets = offsets.data();  // marks that there are some; run() points at the device's
  segments_->offsets_type = type;
  return *this;
}

Problem &Problem::with_second(const std::vector<long double> &values) {
  second = encode(call.shape.in_type, values);
  return *this;
}

Problem &Problem::with_length(int64_t value, gpu_type type) {
  length = encode(type, {static_cast<long double>(value)});
  call.options.length_type = type;
  return *this;
}

size_t Problem::live_items() const {
  if (length.empty()) return call.shape.n;
  return std::clamp<int64_t>(int64_t(integer_at(call.options.length_type, length.data(), 0)), 0,
                             int64_t(call.shape.n));
}

size_t Problem::output_count() const {
  return output_count_of(&call.shape) * values_in_result(call.shape.op);
}

Outputs Problem::run(gpu_scheme scheme, Placement placement) const {
  const size_t out_bytes = number_types[call.shape.out_type].bytes;
  const bool has_index = call.shape.primitive == GPU_ARG_REDUCE;
  const DeviceArray in(input, placement.in_offset * number_types[call.shape.in_type].bytes);
  const DeviceArray out(output_count() * out_bytes, placement.out_offset * out_bytes);
  const DeviceArray indices(has_index ? output_count() * sizeof(int64_t) : 0);
  const DeviceArray device_second(second,
                                  placement.out_offset * number_types[call.shape.in_type].bytes);
  const DeviceArray device_init(init);
  const DeviceArray device_length(length);
  const DeviceArray device_offsets(offsets);

  shim_call placed = call;
  gpu_segments segments = segments_ ? *segments_ : gpu_segments{};
  if (segments.offsets) segments.offsets = device_offsets.get();
  if (segments_) placed.shape.segments = &segments;
  placed.in = in.get();
  placed.out = placement.in_place ? in.get() : out.get();
  placed.out_index = indices.get<int64_t>();
  placed.options.scheme = scheme;
  if (!second.empty()) placed.options.second = device_second.get();
  if (!length.empty()) placed.options.length = device_length.get();
  const bool is_on_device = placement.init_on_device || call.options.flags & GPU_INIT_EACH;
  if (!init.empty()) placed.options.init = is_on_device ? device_init.get() : init.data();
  EXPECT_OK(shim_run(&placed));
  return {(placement.in_place ? in : out).read(), indices.read<int64_t>()};
}

testing::AssertionResult Problem::is_solved_by(const Outputs &outputs) const {
  return is_solved_by(outputs, stated_depth(*this));
}

testing::AssertionResult Problem::is_solved_by(const Outputs &outputs, double depth) const {
  Outputs copy = outputs;
  shim_call on_host = call;
  gpu_segments segments = segments_ ? *segments_ : gpu_segments{};
  if (segments.offsets) segments.offsets = offsets.data();
  if (segments_) on_host.shape.segments = &segments;
  on_host.in = input.data();
  on_host.out = copy.values.data();
  on_host.out_index = copy.indices.data();
  on_host.options.init = init.empty() ? nullptr : init.data();
  on_host.options.second = second.data();
  on_host.shape.n = live_items();
  if (is_scan(&call.shape) && !length.empty()) {
    const auto past = copy.values.begin() + live_items() * number_types[call.shape.out_type].bytes;
    if (std::count(past, copy.values.end(), DeviceArray::kPoison) != copy.values.end() - past)
      return testing::AssertionFailure() << "it wrote past the length (" << describe(*this) << ")";
  }
  const char *objection = reference_objection(&on_host, depth);
  return objection ? testing::AssertionFailure() << objection << " (" << describe(*this) << ")"
                   : testing::AssertionSuccess();
}

Outputs Problem::check() const {
  const std::vector<gpu_scheme> schemes = built_schemes();
  Outputs first = run(GPU_SCHEME_DEFAULT);
  EXPECT_TRUE(is_solved_by(first));
  // Each scheme gets another alignment, and the length rotates them, so a sweep meets every pair.
  size_t turn = call.shape.n;
  for (const gpu_scheme scheme : schemes) {
    // Outputs outside the segments or the length differ in place, where they keep the input.
    const bool can_share = is_scan(&call.shape) && offsets.empty() && length.empty() &&
                           (!segments_ || segments_->count > 0) &&
                           call.shape.in_type == call.shape.out_type;
    ++turn;
    const Placement placement = {turn % 16, turn / 2 % 2 ? turn % 16 : turn % 5, turn % 2 == 0,
                                 can_share && turn % 3 == 0};
    EXPECT_TRUE(run(scheme, placement) == first)
        << "other bits from " << shim_scheme_name(scheme) << " at offsets " << placement.in_offset
        << " and " << placement.out_offset << " (" << describe(*this) << ")";
  }
  return first;
}

void Problem::expect(const std::vector<long double> &values,
                     const std::vector<int64_t> &indices) const {
  const Outputs outputs = check();
  ASSERT_EQ(values.size(), output_count());
  for (size_t i = 0; i < values.size(); ++i) {
    const long double got = number_at(call.shape.out_type, outputs.values.data(), i);
    ASSERT_TRUE(is_same_number(got, values[i]))
        << "out[" << i << "] is " << got << ", not " << values[i] << " (" << describe(*this) << ")";
  }
  EXPECT_EQ(outputs.indices, indices);
}
