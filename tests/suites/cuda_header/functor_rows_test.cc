// gpuprims.cuh: segments of rows, whose operands stay in order.
#include "tests/suites/cuda_header/functor_trial.h"
#include "tests/support/segmentations.h"

namespace {

template <class Form>
class FunctorRows : public DeviceTest {};
TYPED_TEST_SUITE(FunctorRows, Forms);

TYPED_TEST(FunctorRows, KeepOrder) {
  using T = typename TypeParam::value;
  uint64_t seed = sizeof(T);
  for (const gpu_primitive primitive : kPrimitives) {
    const bool scans = primitive != GPU_REDUCE;
    const size_t width = 1 + random_below(&seed, 40);
    const size_t pitch = width + 2;
    const size_t n = scaled(400000, 30000) / width;
    const std::vector<int64_t> offsets = random_offsets(Lengths::kPowerLaw, 0, int64_t(n));
    const size_t count = offsets.size() - 1;
    const std::vector<uint32_t> words = random_words(n * pitch);
    std::vector<T> items;
    for (const uint32_t word : words) items.push_back(T::of(word));
    std::vector<int32_t> order(n);
    for (size_t i = 0; i < n; ++i) order[i] = int32_t(scans ? i : random_below(&seed, int64_t(n)));

    std::vector<T> init(count * width);
    std::vector<T> expected((scans ? n : count) * width);
    for (size_t line = 0; line < init.size(); ++line) {
      const size_t column = line % width;
      T total = init[line] = T::of(uint32_t(next_random(&seed)) * 64);
      for (int64_t i = offsets[line / width]; i < offsets[line / width + 1]; ++i) {
        if (primitive == GPU_SCAN_EXCLUSIVE) expected[i * width + column] = total;
        total = total * items[order[i] * pitch + column];
        if (primitive == GPU_SCAN_INCLUSIVE) expected[i * width + column] = total;
      }
      if (!scans) expected[line] = total;
    }

    const DeviceArray in(TypeParam::loads ? bytes_of(words) : bytes_of(items));
    const DeviceArray out(expected.size() * sizeof(T));
    const DeviceArray loads(std::vector<uint32_t>(words.size()));
    const DeviceArray stores(std::vector<uint32_t>(expected.size()));
    const DeviceArray device_offsets(offsets);
    const DeviceArray device_order(order);
    const DeviceArray device_init(init);
    const gpu_segments segments = {count, device_offsets.get(), GPU_I64};
    const gpu_rows rows = {sizeof(rows), width, pitch, 0, scans ? nullptr : device_order.get(),
                           GPU_I32,      n,     0};
    functor_call call = {primitive,
                         n,
                         &segments,
                         in.get(),
                         out.get(),
                         loads.get<uint32_t>(),
                         stores.get<uint32_t>()};
    call.options.rows = &rows;
    call.options.flags = GPU_INIT_EACH;
    call.options.init = device_init.get();
    ASSERT_OK(TypeParam::run(call));
    EXPECT_TRUE(out.read() == bytes_of(expected)) << "primitive " << primitive;
    EXPECT_TRUE(stores.read<uint32_t>() ==
                std::vector<uint32_t>(expected.size(), TypeParam::stores));
  }
}

}  // namespace
