// A compiled operator's item, state and result have any sizes. Its tiles must still fit the
// smallest GPU, and the scratch that is described must serve less data.
#include "primitives/families/flagged_tiling.h"
#include "primitives/families/keys/layout.h"
#include "primitives/families/scan/layout.h"
#include "primitives/families/segments/layout.h"
#include "primitives/host/tuning.h"
#include "tests/build_checks/rows.h"
#include "tests/build_checks/sizes.h"
#include "tests/support/harness.h"
#include "tests/support/views/view.h"

namespace {

constexpr uint32_t kBytes[] = {1, 2, 3, 4, 8, 12, 16, 17, 33, 63, 64};
constexpr uint32_t kMostShared = 60 << 10;  // the rest is for fixed variables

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
void for_many_lengths(gp_sizes sizes, gpu_primitive primitive, Check check) {
  for (uint64_t n = 1; n < uint64_t{1} << 32 && !testing::Test::HasFailure(); n += n / 4 + 1)
    check(work_of(kTuring, sizes, primitive, n));
}

// lay_out(work, launch) returns the tiles.
template <class LayOut>
void expect_sound_tiles(gpu_primitive primitive, LayOut lay_out) {
  for_many_sizes([&](gp_sizes sizes) {
    size_t of_less_data = 0;
    for_many_lengths(sizes, primitive, [&](const gp_work &work) {
      gp_launch launch = {};
      EXPECT_GT(lay_out(&work, &launch).items, 0U) << work.n;
      EXPECT_LE(launch.shared_bytes, kMostShared) << work.n;
      EXPECT_LE(of_less_data, gp_max(launch.scratch_bytes, GP_MIN_CALLERS_SCRATCH_BYTES)) << work.n;
      of_less_data = gp_max(of_less_data, launch.scratch_bytes);
    });
  });
}

TEST(CompiledTiles, OfFlatScans) {
  expect_sound_tiles(GPU_SCAN_INCLUSIVE, [](const gp_work *work, gp_launch *launch) {
    return gp_lay_out_scan(work, launch).tiles;
  });
}

TEST(CompiledTiles, ByOffsets) {
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
    expect_sound_tiles(primitive, [](const gp_work *work, gp_launch *launch) {
      const gpu_segments segments = {work->n / 5 + 1, work, GPU_I64};
      const gp_segment_args args = gp_lay_out_segments(work, &segments, launch);
      launch->scratch_bytes = gp_most_segments_scratch(&args, work->sizes);
      return args.tiles;
    });
  }
}

TEST(CompiledTiles, ByKey) {
  for (const gpu_type key : {GPU_U8, GPU_I64}) {
    expect_sound_tiles(GPU_REDUCE, [=](const gp_work *work, gp_launch *launch) {
      return gp_lay_out_reduce_by_key(work, gp_format_of(key), launch).flagged.tiles;
    });
    expect_sound_tiles(GPU_SCAN_INCLUSIVE, [=](const gp_work *work, gp_launch *launch) {
      return gp_lay_out_scan_by_key(work, gp_format_of(key), launch).flagged.tiles;
    });
  }
}

TEST(CompiledTiles, AlongAxes) {
  uint64_t seed = 1;
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
    for_many_sizes([&](gp_sizes sizes) {
      for_many_lengths(sizes, primitive, [&](const gp_work &work) {
        const View of = random_view(&seed, int64_t(work.n), work.scans);
        const gpu_view view = of.get();
        const gp_work on_view = work_of(kTuring, sizes, primitive, of.items());
        gp_launch launch = {};
        gp_axes_args args;
        gp_lay_out_axes(&on_view, &view, 0, &args, &launch);
        EXPECT_LE(launch.shared_bytes + GP_AXES_THREADS * sizes.value, 63U << 10) << of.describe();
        EXPECT_LE(launch.scratch_bytes, gp_most_axes_scratch(&on_view)) << of.describe();

        lay_out_rows(work, 1 + work.n % 100, &launch);
        EXPECT_LE(launch.scratch_bytes, gp_most_rows_scratch(&work)) << work.n;
      });
    });
  }
}

}  // namespace
