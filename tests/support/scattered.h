// The items of one size at some offsets, in an array that just holds them.
#ifndef TESTS_SUPPORT_SCATTERED_H_
#define TESTS_SUPPORT_SCATTERED_H_

#include <algorithm>
#include <cstring>

#include "tests/support/harness.h"

constexpr unsigned char kBetweenItems = 0xff;

class Scattered {
 public:
  Scattered(const std::vector<int64_t> &offsets, size_t item_bytes)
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

  std::vector<int64_t> gather_indices(const DeviceArray &out) const {
    const Bytes found = gather_outputs(out, DeviceArray::kPoison);
    return {reinterpret_cast<const int64_t *>(found.data()),
            reinterpret_cast<const int64_t *>(found.data() + found.size())};
  }

  size_t origin = 0, bytes = 0;

 private:
  size_t byte_of(size_t i) const { return origin + offsets_[i] * item_bytes_; }

  const std::vector<int64_t> &offsets_;
  size_t item_bytes_;
};

#endif  // TESTS_SUPPORT_SCATTERED_H_
