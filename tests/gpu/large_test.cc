// Lengths that only a GPU gets through: past 2^24, where f32 stalls, and past 2^31 and 2^32.
#include <memory>
#include <utility>

#include "tests/support/digest.h"
#include "tests/support/views/view.h"

namespace {

using Large = DeviceTest;

constexpr size_t kPast32Bits = (size_t{1} << 32) + 7;

// Runs the call under each scheme, and check() after each.
template <class Check>
void under_every_scheme(shim_call call, Check check) {
  for (const gpu_scheme scheme : built_schemes()) {
    SCOPED_TRACE(shim_scheme_name(scheme));
    call.options.scheme = scheme;
    ASSERT_OK(shim_run(&call));
    check();
  }
}

// The longer line's sum is past the range of a signed integer of 64 bits.
TEST_F(Large, MeansOfTheLargestIntegers) {
  const DeviceArray in(std::vector<uint32_t>{UINT32_MAX});
  const DeviceArray out(sizeof(double));
  for (const int64_t length : {int64_t{INT32_MAX}, int64_t{INT32_MAX} + 2}) {
    const View line = {{length}, 1, {0}};
    const gpu_view view = line.get();
    shim_call call = shim_call_of(GPU_REDUCE, GPU_U32, GPU_F64, GPU_MEAN, 0);
    call.in = in.get();
    call.out = out.get();
    call.view = &view;
    ASSERT_OK(shim_run(&call));
    EXPECT_EQ(out.read<double>()[0], UINT32_MAX) << length;
  }
}

TEST_F(Large, ReductionsPast32Bits) {
  DeviceArray in(kPast32Bits, 1);
  in.repeat("\1", 1);
  for (const size_t n : {(size_t{1} << 31) - 1, kPast32Bits}) {
    uint64_t sum = 0;
    shim_call call = shim_call_of(GPU_REDUCE, GPU_U8, GPU_U64, GPU_SUM, n);
    call.in = in.get();
    call.out = &sum;
    under_every_scheme(call, [&] { EXPECT_EQ(std::exchange(sum, 0), n); });
  }

  // The first is the longest that is indexed in 32 bits. Each length has a new maximum at its end.
  int maximum = 1;
  for (const size_t n : {size_t{INT32_MAX}, size_t{INT32_MAX} + 4, kPast32Bits}) {
    int64_t index = 0;
    shim_call call = shim_call_of(GPU_ARG_REDUCE, GPU_U8, GPU_U8, GPU_MAX, n);
    call.in = in.get();
    call.out_index = &index;
    ASSERT_CUDA(cudaMemset(in.get<char>() + n - 3, ++maximum, 2));
    under_every_scheme(call, [&] { EXPECT_EQ(std::exchange(index, 0), int64_t(n - 3)); });
  }
}

TEST_F(Large, StatisticsAndALengthPast32Bits) {
  DeviceArray in(kPast32Bits);
  in.repeat("\2", 1);
  const DeviceArray length(std::vector<size_t>{kPast32Bits - 2});
  ASSERT_CUDA(cudaMemset(in.get<char>() + kPast32Bits - 3, 0, 3));
  uint64_t count = 0;
  shim_call call = shim_call_of(GPU_REDUCE, GPU_U8, GPU_U64, GPU_COUNT_NONZERO, kPast32Bits);
  call.in = in.get();
  call.out = &count;
  under_every_scheme(call, [&] { EXPECT_EQ(std::exchange(count, 0), kPast32Bits - 3); });

  double mean = 0;
  call.shape.op = GPU_MEAN;
  call.shape.out_type = GPU_F64;
  call.out = &mean;
  call.options.length = length.get();
  under_every_scheme(call, [&] {
    EXPECT_EQ(std::exchange(mean, 0), 2.0 * (kPast32Bits - 3) / (kPast32Bits - 2));
  });

  const DeviceArray out(kPast32Bits);
  call.shape = shim_call_of(GPU_SCAN_INCLUSIVE, GPU_U8, GPU_U8, GPU_SUM, kPast32Bits).shape;
  call.out = out.get();
  under_every_scheme(call, [&] {
    EXPECT_EQ(out.at<uint8_t>(kPast32Bits - 3), uint8_t(2 * (kPast32Bits - 3)));
    EXPECT_EQ(out.at<uint8_t>(kPast32Bits - 2), DeviceArray::kPoison);
    ASSERT_CUDA(cudaMemset(out.get(), DeviceArray::kPoison, kPast32Bits));
  });
}

TEST_F(Large, ReductionsInGroupsOfParts) {
  for (const Operation o : {Operation{GPU_F32, GPU_F32, GPU_SUM},
                            {GPU_F64, GPU_F64, GPU_MAX},
                            {GPU_I16, GPU_I64, GPU_SUM},
                            {GPU_F32, GPU_F32, GPU_DOT},
                            {GPU_F32, GPU_F32, GPU_LOGSUMEXP}})
    Problem(GPU_REDUCE, o, (size_t{128} << 20) / number_types[o.in_type].bytes + 1)
        .with_init(3)
        .check();
}

// Scans ones, and looks at the ends, at each power of two, and at a spread of other places.
template <class In, class Out>
void scan_ones(gpu_type in_type, gpu_type out_type, size_t n, uint32_t flags) {
  const In one = 1;
  DeviceArray in(n * sizeof(In));
  in.repeat(&one, sizeof(one));
  const DeviceArray out(n * sizeof(Out));
  shim_call call = shim_call_of(GPU_SCAN_INCLUSIVE, in_type, out_type, GPU_SUM, n);
  call.in = in.get();
  call.out = out.get();
  call.options.flags = flags;
  std::vector<size_t> places = {0, n - 1};
  for (size_t i = 2; i < n; i *= 2) places.insert(places.end(), {i - 1, i, (i * 2654435761U) % n});
  under_every_scheme(call, [&] {
    for (const size_t i : places)
      ASSERT_EQ(out.at<Out>(i), Out(flags ? n - i : i + 1)) << "at " << i;
    ASSERT_CUDA(cudaMemset(out.get(), 0, n * sizeof(Out)));
  });
}

TEST_F(Large, ScansSegmentsAndKeysHaveTheSimulatorsBits) {
  const auto recorded = kTiledDigests.find(shared_bytes_of_a_multiprocessor());
  ASSERT_NE(recorded, kTiledDigests.end()) << "let the simulator record this GPU's shared memory";
  recorded->second.expect();
}

TEST_F(Large, ScansPast32Bits) {
  scan_ones<int32_t, int32_t>(GPU_I32, GPU_I32, (size_t{1} << 30) + 1, 0);
  scan_ones<uint8_t, uint8_t>(GPU_U8, GPU_U8, kPast32Bits, 0);
  scan_ones<uint8_t, uint8_t>(GPU_U8, GPU_U8, kPast32Bits, GPU_REVERSE);
  scan_ones<uint8_t, uint64_t>(GPU_U8, GPU_U64, size_t{1} << 29, 0);
}

TEST_F(Large, SegmentsPast32Bits) {
  DeviceArray ones(kPast32Bits);
  ones.repeat("\1", 1);
  const int64_t far = int64_t{1} << 32;
  const DeviceArray offsets(std::vector<int64_t>{1, 4, far + 5, far + 5, far + 7});
  const gpu_segments segments = {4, offsets.get(), GPU_I64};
  const DeviceArray sums(4 * sizeof(uint64_t));
  shim_call call = shim_call_of(GPU_REDUCE, GPU_U8, GPU_U64, GPU_SUM, kPast32Bits);
  call.shape.segments = &segments;
  call.in = ones.get();
  call.out = sums.get();
  under_every_scheme(call, [&] {
    EXPECT_EQ(sums.read<int64_t>(), (std::vector<int64_t>{3, far + 1, 0, 2}));
    ASSERT_CUDA(cudaMemset(sums.get(), 0xff, 4 * sizeof(uint64_t)));
  });

  call.shape.primitive = GPU_SCAN_INCLUSIVE;
  call.shape.out_type = GPU_U8;
  call.out = ones.get();
  under_every_scheme(call, [&] {
    const std::pair<int64_t, int> expected[] = {
        {0, 1}, {3, 3}, {4, 1}, {far / 2 + 10, 7}, {far + 2, 255}, {far + 5, 1}, {far + 6, 2}};
    for (const auto &[at, value] : expected) EXPECT_EQ(ones.at<uint8_t>(at), value) << "at " << at;
    ones.repeat("\1", 1);
  });
}

class LargeView : public DeviceTest {
 protected:
  static constexpr int64_t kHeight = (1 << 25) + 1, kWidth = 129;
  static constexpr size_t kItems = kHeight * kWidth;

  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    ones_ = std::make_unique<DeviceArray>(kItems);
    ones_->repeat("\1", 1);
  }

  shim_call call_along(uint32_t axes, gpu_primitive primitive, gpu_type out_type, gpu_op op) {
    view_.axes = axes;
    shim_call call = shim_call_of(primitive, GPU_U8, out_type, op, kItems);
    call.in = ones_->get();
    call.view = &view_;
    return call;
  }

  const View shape_ = {{kHeight, kWidth}};
  gpu_view view_ = shape_.get();
  std::unique_ptr<DeviceArray> ones_;
};

TEST_F(LargeView, Sums) {
  for (const uint32_t axes : {1, 2, 3}) {
    const size_t results = axes == 1 ? kWidth : axes == 2 ? kHeight : 1;
    const DeviceArray out(results * sizeof(uint64_t));
    shim_call call = call_along(axes, GPU_REDUCE, GPU_U64, GPU_SUM);
    call.out = out.get();
    under_every_scheme(call, [&] {
      EXPECT_TRUE(out.read<uint64_t>() == std::vector<uint64_t>(results, kItems / results));
      ASSERT_CUDA(cudaMemset(out.get(), 0, results * sizeof(uint64_t)));
    });
  }
}

TEST_F(LargeView, Indices) {
  ASSERT_CUDA(cudaMemset(ones_->get<char>() + kItems - 3, 9, 2));
  const DeviceArray index(sizeof(int64_t));
  shim_call call = call_along(3, GPU_ARG_REDUCE, GPU_U8, GPU_MAX);
  call.out_index = index.get<int64_t>();
  ASSERT_OK(shim_run(&call));
  EXPECT_EQ(index.at<int64_t>(0), int64_t{kItems - 3});

  const View transposed = {{kWidth, kHeight}, 3, {1, kWidth}};
  view_ = transposed.get();
  ASSERT_OK(shim_run(&call));
  EXPECT_EQ(index.at<int64_t>(0), (kWidth - 2) * kHeight - 1);
}

TEST_F(LargeView, ScansInPlace) {
  for (const uint32_t axes : {1, 2}) {
    shim_call call = call_along(axes, GPU_SCAN_INCLUSIVE, GPU_U8, GPU_SUM);
    call.out = ones_->get();
    under_every_scheme(call, [&] {
      for (size_t back = 1; back <= kItems; back += back / 2 + 1) {
        const size_t i = kItems - back;
        ASSERT_EQ(ones_->at<uint8_t>(i), uint8_t((axes == 1 ? i / kWidth : i % kWidth) + 1)) << i;
      }
      ones_->repeat("\1", 1);
    });
  }
}

// The widest significand at the top of its bin, far more times than a bin or a digit could hold.
TEST_F(Large, ExactSumsPast32Bits) {
  const float item = 0x1.fffffep0F;
  DeviceArray in(kPast32Bits * sizeof(item));
  in.repeat(&item, sizeof(item));
  double sum = 0;
  shim_call call = shim_call_of(GPU_REDUCE, GPU_F32, GPU_F64, GPU_SUM, kPast32Bits);
  call.in = in.get();
  call.out = &sum;
  call.options.flags = GPU_EXACT;
  // The product has 57 bits, which a long double holds.
  under_every_scheme(call, [&] {
    EXPECT_EQ(std::exchange(sum, 0), double(kPast32Bits * static_cast<long double>(item)));
  });

  const double huge = 0x1.fffffffffffffp970;  // bypasses the registers
  in.repeat(&huge, sizeof(huge));
  call.shape.in_type = GPU_F64;
  call.shape.n = size_t{1} << 31;
  ASSERT_OK(shim_run(&call));
  EXPECT_EQ(sum, huge * 0x1p31);
}

TEST_F(Large, AFloatSumDoesNotStall) {
  const float one = 1;
  DeviceArray in(sizeof(one) << 25);
  in.repeat(&one, sizeof(one));
  float sum = 0;
  shim_call call = shim_call_of(GPU_REDUCE, GPU_F32, GPU_F32, GPU_SUM, 1 << 25);
  call.in = in.get();
  call.out = &sum;
  under_every_scheme(call, [&] { EXPECT_EQ(std::exchange(sum, 0), 33554432.0F); });
}

}  // namespace
