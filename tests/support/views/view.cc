#include "tests/support/views/view.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/support/reference/numbers.h"

namespace {

Numbers row_major(const Numbers &shape, uint32_t dimensions) {
  Numbers strides(shape.size());
  int64_t stride = 1;
  for (size_t d = shape.size(); d-- > 0;) {
    if (!(dimensions >> d & 1)) continue;
    strides[d] = stride;
    stride *= shape[d];
  }
  return strides;
}

// Adds each index of some dimensions to each offset, in row-major order.
Numbers spread(Numbers offsets, const Numbers &shape, const Numbers &strides, uint32_t dimensions) {
  for (size_t d = 0; d < shape.size(); ++d) {
    if (!(dimensions >> d & 1)) continue;
    Numbers more;
    for (const int64_t offset : offsets) {
      for (int64_t i = 0; i < shape[d]; ++i) more.push_back(offset + i * strides[d]);
    }
    offsets.swap(more);
  }
  return offsets;
}

std::string text_of(const Numbers &numbers) {
  std::string text;
  for (const int64_t number : numbers) text += (text.empty() ? "" : ", ") + std::to_string(number);
  return "{" + text + "}";
}

std::vector<size_t> shuffled(uint64_t *seed, size_t count) {
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (size_t i = 1; i < count; ++i) std::swap(order[i], order[random_below(seed, int64_t(i) + 1)]);
  return order;
}

// Extents are about as often short as long, and often at or beside a power of two.
Numbers random_shape(uint64_t *seed, int64_t items, size_t ndim) {
  Numbers shape(ndim);
  size_t left = ndim;
  for (const size_t d : shuffled(seed, ndim)) {
    const double bits =
        std::log2(items) * (--left == 0 ? 1 : double(random_below(seed, 750)) / 1000);
    shape[d] = random_below(seed, 3)
                   ? int64_t(std::exp2(bits))
                   : std::max<int64_t>((int64_t{1} << int(bits)) + random_below(seed, 3) - 1, 1);
    items = std::max<int64_t>(items / shape[d], 1);
  }
  if (ndim > 0 && random_below(seed, 40) == 0) shape[random_below(seed, int64_t(ndim))] = 0;
  return shape;
}

Numbers random_strides(uint64_t *seed, const Numbers &shape, uint32_t dimensions, bool may_repeat) {
  if (random_below(seed, 4) == 0) return {};
  std::vector<size_t> order = shuffled(seed, shape.size());
  if (random_below(seed, 2)) std::sort(order.rbegin(), order.rend());
  Numbers strides(shape.size(), INT64_MIN);  // stays where it must not be read
  int64_t stride = 1;
  int gaps = 0;
  for (const size_t d : order) {
    if (!(dimensions >> d & 1)) continue;
    const int64_t choice = random_below(seed, 20);
    if (choice < 2 && ++gaps < 3) stride *= 2 + choice;
    if (choice >= 2 && choice < 5 && ++gaps < 3) stride += 1 + random_below(seed, 9);
    const bool repeats = may_repeat && choice >= 18;
    strides[d] = (repeats ? random_below(seed, 3) : stride) * (random_below(seed, 6) ? 1 : -1);
    if (!repeats) stride *= std::max<int64_t>(shape[d], 1);
  }
  return strides;
}

}  // namespace

gpu_view View::get() const {
  return {sizeof(gpu_view),
          uint32_t(shape.size()),
          axes,
          shape.data(),
          strides.empty() ? nullptr : strides.data(),
          out_strides.empty() ? nullptr : out_strides.data(),
          second_strides.empty() ? nullptr : second_strides.data()};
}

uint64_t View::items() const {
  uint64_t count = 1;
  for (const int64_t extent : shape) count *= extent;
  return count;
}

Lines View::lines(bool scans) const {
  const Numbers in = strides.empty() ? row_major(shape, ~0U) : strides;
  const Numbers out = out_strides.empty() ? row_major(shape, scans ? ~0U : ~axes) : out_strides;
  const Numbers starts = spread({0}, shape, in, ~axes);
  return {starts.size(), spread(starts, shape, in, axes),
          spread(spread({0}, shape, out, ~axes), shape, out, scans ? axes : 0)};
}

std::string View::describe() const {
  return "View{" + text_of(shape) + ", " + std::to_string(axes) + ", " + text_of(strides) + ", " +
         text_of(out_strides) + "}";
}

View random_view(uint64_t *seed, int64_t items, bool scans) {
  const int64_t ndim =
      random_below(seed, 4) ? 2 + random_below(seed, 3) : scans + random_below(seed, 9 - scans);
  View view = {
      random_shape(seed, random_below(seed, 4) ? items : 1 + random_below(seed, items), ndim)};
  view.axes = scans ? 1U << random_below(seed, ndim) : random_below(seed, int64_t{1} << ndim);
  view.strides = random_strides(seed, view.shape, ~0U, true);
  view.out_strides = random_strides(seed, view.shape, scans ? ~0U : ~view.axes, false);
  if (scans && random_below(seed, 3) == 0) view.strides = view.out_strides;
  return view;
}

View usual_view(uint64_t *seed, int64_t items, bool scans) {
  const sampled_view of =
      sample_view(seed, view_kind(random_below(seed, VIEW_KINDS)), items, scans);
  return {{of.shape, of.shape + of.ndim}, of.axes, {of.strides, of.strides + of.ndim}};
}

View in_batch(View view, int64_t count, bool scans) {
  const auto put_outside = [&](Numbers &strides, uint32_t dimensions) {
    int64_t span = 1;
    for (size_t d = 0; d < strides.size(); ++d) {
      if (dimensions >> d & 1 && view.shape[d] > 1)
        span += (view.shape[d] - 1) * std::abs(strides[d]);
    }
    if (!strides.empty()) strides.insert(strides.begin(), span);
  };
  put_outside(view.strides, ~0U);
  put_outside(view.second_strides, ~0U);
  put_outside(view.out_strides, scans ? ~0U : ~view.axes);
  view.shape.insert(view.shape.begin(), count);
  view.axes <<= 1;
  return view;
}

Numbers random_second_strides(uint64_t *seed, const View &view) {
  return random_strides(seed, view.shape, ~0U, true);
}

Numbers rising(size_t count, int64_t first) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}
