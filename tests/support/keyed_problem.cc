#include "tests/support/keyed_problem.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace {

// The keys of a call, and its outputs about runs.
struct KeyArrays {
  KeyArrays(const Keys &of_call, Placement placement)
      : keys(of_call),
        index_type(placement.index_type()),
        in(keys.bytes, placement.out_offset * number_types[keys.type].bytes),
        out(keys.first_keys().size(), placement.in_offset * number_types[keys.type].bytes),
        length(std::vector<int64_t>{keys.length.value_or(0)}) {}

  void give_to(shim_call *call, gpu_scheme scheme, bool wants_keys) const {
    call->by_key = {true, in.get(), keys.type, wants_keys ? out.get() : nullptr, count.get()};
    if (!is_scan(&call->shape)) call->options.index_type = index_type;
    call->options.scheme = scheme;
    if (keys.length) call->options.length = length.get();
  }

  void expect_runs(bool with_keys) const {
    EXPECT_EQ(integer_at(index_type, count.read().data(), 0), keys.offsets().size() - 1);
    EXPECT_TRUE(!with_keys || out.read() == keys.first_keys()) << "each run's first key";
  }

  const Keys &keys;
  gpu_type index_type;
  DeviceArray in, out, length, count{number_types[index_type].bytes};
};

}  // namespace

Keys::Keys(gpu_type type, const std::vector<long double> &values)
    : type(type), bytes(encode(type, values)) {}

Keys::Keys(gpu_type type, const std::vector<int64_t> &offsets)
    : type(type), bytes(offsets.back() * number_types[type].bytes) {
  const size_t key_bytes = number_types[type].bytes;
  uint64_t seed = offsets.size();
  uint64_t key = 0;
  for (size_t run = 0; run + 1 < offsets.size(); ++run) {
    key ^= uint64_t{1} << next_random(&seed) % (8 * key_bytes);  // the least that can change
    if (std::isnan(number_at(type, &key, 0))) key = 1;
    for (int64_t i = offsets[run]; i < offsets[run + 1]; ++i)
      std::copy_n(reinterpret_cast<unsigned char *>(&key), key_bytes, &bytes[i * key_bytes]);
  }
}

Keys &Keys::with_length(int64_t value) {
  length = value;
  return *this;
}

size_t Keys::size() const { return bytes.size() / number_types[type].bytes; }

std::vector<int64_t> Keys::offsets() const {
  const auto n = std::clamp<int64_t>(length.value_or(size()), 0, int64_t(size()));
  std::vector<int64_t> starts = {0};
  for (int64_t i = 1; i <= n; ++i) {
    if (i == n || number_at(type, bytes.data(), i - 1) != number_at(type, bytes.data(), i))
      starts.push_back(i);
  }
  return starts;
}

Bytes Keys::first_keys() const {
  const size_t key_bytes = number_types[type].bytes;
  const std::vector<int64_t> starts = offsets();
  Bytes firsts((starts.size() - 1) * key_bytes);
  for (size_t run = 0; run + 1 < starts.size(); ++run)
    std::copy_n(&bytes[starts[run] * key_bytes], key_bytes, &firsts[run * key_bytes]);
  return firsts;
}

void Keys::check_runs(gpu_scheme scheme, Placement placement, bool wants_keys,
                      bool wants_lengths) const {
  SCOPED_TRACE(testing::Message() << size() << " keys of " << number_types[type].name << ", "
                                  << shim_scheme_name(scheme));
  std::vector<int64_t> lengths = offsets();
  std::adjacent_difference(lengths.begin(), lengths.end(), lengths.begin());
  lengths.erase(lengths.begin());
  const KeyArrays arrays(*this, placement);
  const size_t index_bytes = number_types[arrays.index_type].bytes;
  const DeviceArray out(lengths.size() * index_bytes, placement.in_offset * index_bytes);
  shim_call call = shim_call_of(GPU_REDUCE, type, type, GPU_SUM, size());
  arrays.give_to(&call, scheme, wants_keys);
  if (wants_lengths) call.out_index = out.get<int64_t>();
  ASSERT_OK(shim_runs(&call));
  arrays.expect_runs(wants_keys);
  EXPECT_TRUE(!wants_lengths || out.read() == encode_integers(arrays.index_type, lengths));
}

KeyedProblem::KeyedProblem(Problem of_items, Keys of_keys)
    : items(std::move(of_items)), keys(std::move(of_keys)) {
  items.with_offsets(keys.offsets(), GPU_I64);
}

Outputs KeyedProblem::run(gpu_scheme scheme, Placement placement, bool over_keys) const {
  const gpu_call &shape = items.call.shape;
  const size_t in_bytes = number_types[shape.in_type].bytes;
  const size_t out_bytes = number_types[shape.out_type].bytes;
  const KeyArrays arrays(keys, placement);
  const DeviceArray in(items.input, placement.in_offset * in_bytes);
  const DeviceArray second(items.second, placement.out_offset * in_bytes);
  const DeviceArray init(items.init);
  const DeviceArray apart(items.output_count() * out_bytes, placement.out_offset * out_bytes);
  const DeviceArray &out = !placement.in_place ? apart : over_keys ? arrays.in : in;

  shim_call call = items.call;
  const bool wants_keys = placement.in_offset % 4 != 3;
  arrays.give_to(&call, scheme, wants_keys);
  call.shape.segments = nullptr;
  call.in = in.get();
  call.out = out.get();
  if (!items.second.empty()) call.options.second = second.get();
  if (!items.init.empty())
    call.options.init = placement.init_on_device ? init.get() : items.init.data();
  EXPECT_OK(shim_run(&call));
  if (!is_scan(&shape)) arrays.expect_runs(wants_keys);
  return {out.read(), {}};
}

testing::AssertionResult KeyedProblem::is_solved_by(const Outputs &outputs) const {
  if (is_scan(&items.call.shape)) {
    const auto past = outputs.values.begin() +
                      keys.offsets().back() * number_types[items.call.shape.out_type].bytes;
    if (std::count(past, outputs.values.end(), DeviceArray::kPoison) != outputs.values.end() - past)
      return testing::AssertionFailure() << "it wrote past the length";
  }
  return items.is_solved_by(outputs) << ", keys of " << number_types[keys.type].name;
}

Outputs KeyedProblem::check(size_t schemes) const {
  const gpu_call &shape = items.call.shape;
  const std::vector<gpu_scheme> built = built_schemes();
  Outputs first = run(GPU_SCHEME_DEFAULT);
  EXPECT_TRUE(is_solved_by(first));
  size_t turn = shape.n + shape.op + shape.in_type + keys.type;
  for (size_t i = 0; i < std::min(schemes, built.size()); ++i, ++turn) {
    const gpu_scheme scheme = built[turn % built.size()];
    const bool over_keys = turn % 3 == 1;
    const bool in_place = is_scan(&shape) && !keys.length && turn % 3 < 2 &&
                          number_types[over_keys ? keys.type : shape.in_type].bytes ==
                              number_types[shape.out_type].bytes;
    EXPECT_TRUE(run(scheme, {turn % 16, turn % 7, turn % 2 == 0, in_place}, over_keys) == first)
        << "other bits from " << shim_scheme_name(scheme) << " for "
        << name_of({shape.in_type, shape.out_type, shape.op}) << ", n " << shape.n;
  }
  return first;
}
