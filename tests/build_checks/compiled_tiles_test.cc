// A compiled operator's item, state and result have any sizes. Its tiles must still fit the
// smallest GPU, and the scratch that is described must serve less data.
#include "primitives/axes/layout.h"
#include "primitives/host/tuning.h"
#include "primitives/keys/layout.h"
#include "primitives/scan/layout.h"
#include "primitives/segments/layout.h"
#include "tests/build_checks/sizes.h"
#include "tests/support/harness.h"
#include "tests/support/view.h"

namespace {

constexpr uint32_t kBytes[] = {1, 2, 3, 4, 8, 12, 16, 17, 33, 63, 64};
constexpr uint32_t kMostShared = 60 << 10;  // the rest is for fixed variables
constexpr gpu_options kOptions = GPU_OPTIONS_INIT;

template <class Check>
void for_many_sizes(Check check) {
  constexpr size_t kCount = std::size(kBytes);
  for (size_t i = 0; i < kCount * kCount * kCount * 2 && !testing::Test::HasFailure(); ++i) {
    const uint32_t state = kBytes[i / 2 % kCount];
    const uint32_t item = i % 2 ? state : kBytes[i / 2 / kCount % kCount];
    gp_sizes sizes = sizes_of(item, state, kBytes[i / 2 / kCount / kCount]);
    sizes.fetches = i % 2;
    sizes.output_is_input = false;
    SCOPED_TRACE(testing::Message()
                 << item << ", " << state << " and " << sizes.output << " bytes");
    check(sizes);
  }
}

template <class Check>
void for_many_calls(gpu_primitive primitive, Check check) {
  gpu_call call = {};
  call.primitive = primitive;
  for (call.n = 1; call.n < uint64_t{1} << 32 && !testing::Test::HasFailure();
       call.n += call.n / 4 + 1)
    check(call);
}

// lay_out(sizes, call, launch) returns the tiles.
template <class LayOut>
void expect_sound_tiles(gpu_primitive primitive, LayOut lay_out) {
  for_many_sizes([&](gp_sizes sizes) {
    size_t of_less_data = 0;
    for_many_calls(primitive, [&](gpu_call call) {
      gp_launch launch = {};
      EXPECT_GT(lay_out(sizes, &call, &launch).items, 0U) << call.n;
      EXPECT_LE(launch.shared_bytes, kMostShared) << call.n;
      EXPECT_LE(of_less_data, gp_max(launch.scratch_bytes, GP_MIN_CALLERS_SCRATCH_BYTES)) << call.n;
      of_less_data = gp_max(of_less_data, launch.scratch_bytes);
    });
  });
}

TEST(CompiledTiles, OfFlatScans) {
  expect_sound_tiles(GPU_SCAN_INCLUSIVE, [](gp_sizes sizes, gpu_call *call, gp_launch *launch) {
    return gp_lay_out_scan(kTuring, sizes, call, &kOptions, launch).tiles;
  });
}

TEST(CompiledTiles, ByOffsets) {
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
    expect_sound_tiles(primitive, [](gp_sizes sizes, gpu_call *call, gp_launch *launch) {
      const gpu_segments segments = {call->n / 5 + 1, call, GPU_I64};
      call->segments = &segments;
      const gp_segment_args args = gp_lay_out_segments(kTuring, sizes, call, 0, launch);
      launch->scratch_bytes = gp_most_segments_scratch(&args, sizes);
      return args.tiles;
    });
  }
}

TEST(CompiledTiles, ByKey) {
  for (const gp_format key : {gp_format_of(GPU_U8), gp_format_of(GPU_I64)}) {
    expect_sound_tiles(GPU_REDUCE, [=](gp_sizes sizes, gpu_call *call, gp_launch *launch) {
      return gp_lay_out_reduce_by_key(kTuring, sizes, key, call->n, &kOptions, launch).marked.tiles;
    });
    expect_sound_tiles(GPU_SCAN_INCLUSIVE, [=](gp_sizes sizes, gpu_call *call, gp_launch *launch) {
      return gp_lay_out_scan_by_key(kTuring, sizes, key, call, &kOptions, launch).marked.tiles;
    });
  }
}

TEST(CompiledTiles, AlongAxes) {
  uint64_t seed = 1;
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
    for_many_sizes([&](gp_sizes sizes) {
      for_many_calls(primitive, [&](gpu_call call) {
        const View of = random_view(&seed, int64_t(call.n), primitive != GPU_REDUCE);
        const gpu_view view = of.get();
        const gp_axes_work work = {sizes, primitive, 0, true, &seed, nullptr, kTuring};
        gp_launch launch = {};
        gp_lay_out_axes(work, &view, &launch);
        EXPECT_LE(launch.shared_bytes + GP_AXES_THREADS * sizes.value, 63U << 10) << of.describe();
        EXPECT_LE(launch.scratch_bytes, gp_most_axes_scratch(work, of.items())) << of.describe();

        const gpu_segments rows = {1 + call.n % 100, nullptr, GPU_I32};
        call.segments = &rows;
        gp_lay_out_rows(work, &call, &launch);
        EXPECT_LE(launch.scratch_bytes, gp_most_rows_scratch(sizes, call.n)) << call.n;
      });
    });
  }
}

}  // namespace
