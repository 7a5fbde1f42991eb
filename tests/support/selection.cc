#include "tests/support/selection.h"

#include <algorithm>

namespace {

bool holds(long double a, gpu_compare compare, long double b) {
  const bool answers[] = {a != b, a == b, (a < b), a <= b, (a > b), a >= b};
  return answers[compare];
}

size_t live_items(const Selection &selection) {
  const auto n = int64_t(selection.size());
  return std::clamp<int64_t>(selection.length.value_or(n), 0, n);
}

}  // namespace

Bytes random_mask(size_t n, double chance) {
  Bytes mask(n);
  uint64_t seed = n;
  for (unsigned char &byte : mask) {
    const uint64_t random = next_random(&seed);
    byte = double(random >> 11) < chance * 0x1p53 ? 1 + random % 255 : 0;
  }
  return mask;
}

Selection::Selection(gpu_type type, Bytes tested, size_t item_bytes)
    : type(type),
      tested(std::move(tested)),
      items(this->tested),
      item_bytes(item_bytes ? item_bytes : number_types[type].bytes),
      tests_items(item_bytes == 0) {
  if (!tests_items) items = random_mask(size() * item_bytes, 1);
}

Selection &Selection::where(gpu_compare how, Bytes than) {
  compare = how;
  value = std::move(than);
  return *this;
}

Selection &Selection::wanting(unsigned outputs) {
  wanted = outputs;
  return *this;
}

Selection &Selection::with_length(int64_t value) {
  length = value;
  return *this;
}

size_t Selection::size() const { return tested.size() / number_types[type].bytes; }

std::vector<int64_t> Selection::passing() const {
  const long double than = value.empty() ? 0 : number_at(type, value.data(), 0);
  std::vector<int64_t> indices;
  for (size_t i = 0; i < live_items(*this); ++i) {
    if (holds(number_at(type, tested.data(), i), compare, than)) indices.push_back(int64_t(i));
  }
  return indices;
}

void Selection::check(gpu_scheme scheme, Placement placement) const {
  SCOPED_TRACE(testing::Message() << size() << " items of " << item_bytes << " bytes by "
                                  << number_types[type].name << ", compare " << compare
                                  << ", outputs " << wanted << ", " << shim_scheme_name(scheme)
                                  << (placement.in_place ? ", in place" : ""));
  const std::vector<int64_t> indices = passing();
  Bytes sorted[2];  // the rest, and those that pass
  for (size_t i = 0, next = 0; i < live_items(*this); ++i) {
    const bool passes = next < indices.size() && indices[next] == int64_t(i);
    next += passes;
    sorted[passes].insert(sorted[passes].end(), &items[i * item_bytes],
                          &items[i * item_bytes] + item_bytes);
  }

  const size_t alignment = std::min<size_t>(item_bytes & -item_bytes, 8);
  const DeviceArray in(items, placement.in_offset * alignment);
  const DeviceArray device_tested(tested, placement.out_offset * number_types[type].bytes);
  const DeviceArray out(sorted[1].size(), placement.out_offset * alignment);
  const DeviceArray rest(sorted[0].size(), placement.in_offset * alignment);
  const gpu_type index_type = placement.index_type();
  const size_t index_bytes = number_types[index_type].bytes;
  const DeviceArray out_indices(indices.size() * index_bytes, placement.out_offset * index_bytes);
  const DeviceArray count(index_bytes);
  const DeviceArray device_value(value);
  const DeviceArray device_length(std::vector<int64_t>{length.value_or(0)});

  shim_selection call = shim_selection_of(type, item_bytes, size());
  if (tests_items || wanted & (kPassing | kRest)) call.in = in.get();
  if (wanted & kPassing) call.out = placement.in_place ? in.get() : out.get();
  if (wanted & kRest) call.out_rest = rest.get();
  if (wanted & kIndices) call.out_indices = out_indices.get();
  call.out_count = count.get();
  call.condition.tested = tests_items ? in.get() : device_tested.get();
  call.condition.compare = compare;
  if (!value.empty())
    call.condition.value = placement.init_on_device ? device_value.get() : value.data();
  call.options.scheme = scheme;
  call.options.index_type = index_type;
  if (length) call.options.length = device_length.get();
  ASSERT_OK(shim_select(&call));

  EXPECT_EQ(integer_at(index_type, count.read().data(), 0), indices.size());
  Bytes left_in_input = items;
  if (call.out == in.get()) std::copy(sorted[1].begin(), sorted[1].end(), left_in_input.begin());
  EXPECT_TRUE(in.read() == left_in_input);
  EXPECT_TRUE(call.out != out.get() || out.read() == sorted[1]);
  EXPECT_TRUE(!call.out_rest || rest.read() == sorted[0]);
  EXPECT_TRUE(!call.out_indices || out_indices.read() == encode_integers(index_type, indices));
}

void Selection::check() const {
  size_t turn = size() + item_bytes;
  for (const gpu_scheme scheme : built_schemes()) {
    ++turn;
    check(scheme, {turn % 17, turn % 5, turn % 2 == 0, turn % 3 == 0});
  }
}
