// A call of gpuprims.cuh whose operator does not commute, and a fixture that checks such calls.
#ifndef TESTS_SUITES_CUDA_HEADER_FUNCTOR_TRIAL_H_
#define TESTS_SUITES_CUDA_HEADER_FUNCTOR_TRIAL_H_

#include <algorithm>
#include <cstring>

#include "tests/suites/cuda_header/functor_calls.h"
#include "tests/support/harness.h"
#include "tests/support/views/view.h"

constexpr gpu_primitive kPrimitives[] = {GPU_REDUCE, GPU_SCAN_INCLUSIVE, GPU_SCAN_EXCLUSIVE};

inline std::vector<uint32_t> random_words(size_t n) {
  std::vector<uint32_t> words(n);
  fill_numbers(GPU_U32, GPU_SUM, DATA_MIXED, n, words.data(), n);
  return words;
}

template <class T>
Bytes bytes_of(const std::vector<T> &values) {
  const auto *first = reinterpret_cast<const unsigned char *>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

// A call with its memory, and its right answer by a plain loop.
template <class Form>
class Trial {
 public:
  using T = typename Form::value;

  // No offsets: a flat call. The output has room for at least `least_results`.
  Trial(gpu_primitive primitive, size_t n, const std::vector<int64_t> &offsets = {},
        size_t least_results = 0)
      : words_(random_words(n)),
        bounds_(offsets.empty() ? std::vector<int64_t>{0, int64_t(n)} : offsets),
        results_(std::max(primitive == GPU_REDUCE ? bounds_.size() - 1 : n, least_results)),
        in_(Form::loads ? bytes_of(words_) : bytes_of(items()), Form::loads ? 4 : alignof(T)),
        out_(results_ * sizeof(T), n % 3 * alignof(T)),
        loads_(std::vector<uint32_t>(n)),
        stores_(std::vector<uint32_t>(results_)),
        offsets_(offsets),
        device_init_(std::vector<T>{kInit}),
        segments{bounds_.size() - 1, offsets_.get(), GPU_I64},
        call{primitive,
             n,
             offsets.empty() ? nullptr : &segments,
             in_.get(),
             out_.get(),
             loads_.get<uint32_t>(),
             stores_.get<uint32_t>()} {}

  // The view has items.
  Trial(gpu_primitive primitive, const gpu_view *view, Lines lines)
      : Trial(primitive, span_of(lines.items), equal_bounds(lines), span_of(lines.outputs)) {
    lines_ = std::move(lines);
    const int64_t first_item = count_from_lowest(lines_.items);
    const int64_t first_output = count_from_lowest(lines_.outputs);
    call.in = in_.get<char>() + first_item * (Form::loads ? sizeof(uint32_t) : sizeof(T));
    call.loads += first_item;
    call.out = out_.get<T>() + first_output;
    call.stores += first_output;
    call.segments = nullptr;
    call.view = view;
  }

  void use_init(bool on_device) { call.options.init = on_device ? device_init_.get() : &kInit; }

  void use_length(int64_t length) {
    length_.write(&length);
    call.options.length = length_.get();
    bounds_ = {0, length};
  }

  gpu_status run() const { return Form::run(call); }

  void expect_results(uint32_t runs = 1) const {
    std::vector<uint32_t> loads(call.n);
    std::vector<uint32_t> stores(results_);
    Bytes expected(results_ * sizeof(T), DeviceArray::kPoison);
    for_each_result([&](size_t item) { loads[item] += Form::loads ? runs : 0; },
                    [&](size_t at, const T &result) {
                      std::memcpy(&expected[at * sizeof(T)], &result, sizeof(T));
                      stores[at] = Form::stores ? runs : 0;
                    });
    EXPECT_TRUE(out_.read() == expected);
    EXPECT_TRUE(loads_.read<uint32_t>() == loads)
        << "each item is loaded once for each of its places";
    EXPECT_TRUE(stores_.read<uint32_t>() == stores) << "each result is stored once";
  }

  void expect_untouched() const {
    EXPECT_TRUE(out_.read() == Bytes(results_ * sizeof(T), DeviceArray::kPoison));
  }

  template <class OnItem, class OnResult>
  void for_each_result(OnItem on_item, OnResult on_result) const {
    for (size_t s = 0; s + 1 < bounds_.size(); ++s) {
      T total = call.options.init ? kInit : T::identity();
      for (int64_t step = 0; step < bounds_[s + 1] - bounds_[s]; ++step) {
        const size_t i =
            call.options.flags & GPU_REVERSE ? bounds_[s + 1] - 1 - step : bounds_[s] + step;
        const size_t item = call.view ? lines_.items[i] : i;
        on_item(item);
        if (call.primitive == GPU_SCAN_EXCLUSIVE) on_result(output_at(i), total);
        total = total * T::of(words_[item]);
        if (call.primitive == GPU_SCAN_INCLUSIVE) on_result(output_at(i), total);
      }
      if (call.primitive == GPU_REDUCE) on_result(output_at(s), total);
    }
  }

 private:
  static inline const T kInit = T::of(0x9e3779c0);

  static Numbers equal_bounds(const Lines &lines) {
    Numbers bounds;
    for (size_t i = 0; i <= lines.count; ++i)
      bounds.push_back(int64_t(lines.items.size() / lines.count * i));
    return bounds;
  }

  static size_t span_of(const Numbers &offsets) {
    const auto [lowest, highest] = std::minmax_element(offsets.begin(), offsets.end());
    return *highest - *lowest + 1;
  }

  // Returns what has become of the offset 0.
  static int64_t count_from_lowest(Numbers &offsets) {
    const int64_t lowest = *std::min_element(offsets.begin(), offsets.end());
    for (int64_t &offset : offsets) offset -= lowest;
    return -lowest;
  }

  size_t output_at(size_t i) const { return call.view ? lines_.outputs[i] : i; }

  std::vector<T> items() const {
    std::vector<T> made;
    for (const uint32_t word : words_) made.push_back(T::of(word));
    return made;
  }

  std::vector<uint32_t> words_;
  std::vector<int64_t> bounds_;
  Lines lines_;
  size_t results_;
  DeviceArray in_, out_, loads_, stores_, offsets_, device_init_;
  DeviceArray length_{sizeof(int64_t)};

 public:
  gpu_segments segments;
  functor_call call;
};

template <class Form>
class Functors : public DeviceTest {
 protected:
  // Enough for several blocks.
  static size_t many() { return scaled(2000003, 70000 / sizeof(typename Form::value) + 3); }

  // The options take turns.
  void check(Trial<Form> &&trial) {
    ++turn_;
    const std::vector<gpu_scheme> schemes = built_schemes();
    trial.call.options.scheme = schemes[next_random(&seed_) % schemes.size()];
    if (turn_ % 2 && trial.call.primitive != GPU_REDUCE) trial.call.options.flags = GPU_REVERSE;
    if (turn_ % 5 < 2) trial.use_init(turn_ % 5);
    SCOPED_TRACE("turn " + std::to_string(turn_) + ", primitive " +
                 std::to_string(trial.call.primitive) + ", n " + std::to_string(trial.call.n));
    ASSERT_OK(trial.run());
    trial.expect_results();
  }

 private:
  unsigned turn_ = 0;
  uint64_t seed_ = 1;
};

using Forms = testing::Types<bytes_by_functors, words_from_load, odd_sizes_to_store,
                             matrices_by_functors, widest_in_arrays>;
#endif  // TESTS_SUITES_CUDA_HEADER_FUNCTOR_TRIAL_H_
