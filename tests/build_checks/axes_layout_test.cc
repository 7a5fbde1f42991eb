// What docs/api.md promises of the layouts along axes, for arrays that need not fit anywhere.
#include <set>

#include "primitives/host/tuning.h"
#include "tests/build_checks/rows.h"
#include "tests/build_checks/sizes.h"
#include "tests/support/harness.h"
#include "tests/support/views/view.h"

namespace {

// Moments only reduce.
constexpr gp_sizes moments_of(uint32_t input) {
  gp_sizes sizes = sizes_of(input, 32, 8);
  sizes.is_bulky = sizes.converts = true;
  return sizes;
}

constexpr gp_sizes kSizes[] = {
    // The library's.
    sizes_of(1, 4, 1), sizes_of(1, 8, 8), sizes_of(1, 16, 1), sizes_of(2, 4, 2), sizes_of(2, 4, 4),
    sizes_of(2, 8, 2), sizes_of(4, 4, 4), sizes_of(4, 16, 4), sizes_of(8, 8, 8), moments_of(1),
    moments_of(4), paired(sizes_of(2, 8, 2)), with_scaled_values(sizes_of(2, 16, 2)),
    with_scaled_values(sizes_of(4, 16, 4)), with_scaled_values(sizes_of(8, 24, 8)),
    with_scaled_values(paired(sizes_of(2, 12, 2))), with_scaled_values(paired(sizes_of(4, 12, 4))),
    with_scaled_values(paired(sizes_of(8, 24, 8))),
    // The CUDA header's.
    sizes_of(6, 6, 6), sizes_of(36, 36, 36), sizes_of(64, 64, 64), sizes_of(4, 4, 4, true),
    sizes_of(1, 12, 12), sizes_of(4, 32, 32), sizes_of(1, 64, 64)};

gpu_primitive primitive_for(gp_sizes sizes, uint64_t choice) {
  if (sizes.is_bulky) return GPU_REDUCE;
  return sizes.value == 16 && !sizes.is_scaled ? GPU_ARG_REDUCE : gpu_primitive(choice % 3);
}

// check(work, args, launch) for seeded random views of up to 2^36 items.
template <class Check>
void for_many_layouts(gp_device device, Check check) {
  uint64_t seed = 1;
  for (uint32_t i = 0; i < 200000 && !testing::Test::HasFailure(); ++i) {
    const uint64_t choice = next_random(&seed) >> 8;
    const gp_sizes sizes = kSizes[i % std::size(kSizes)];
    const gpu_primitive primitive = primitive_for(sizes, choice);
    View of = random_view(&seed, int64_t{1} << choice / 3 % 37, primitive > GPU_ARG_REDUCE);
    if (sizes.second && choice / 1024 % 2) of.second_strides = random_second_strides(&seed, of);
    const gpu_view view = of.get();
    gp_launch launch = {};
    gp_work work = work_of(device, sizes, primitive, of.items());
    work.sizes.commutes = choice / 256 % 2 == 0;
    work.sizes.is_exact = choice / 512 % 2 == 0;
    gp_axes_args args;
    gp_lay_out_axes(&work, &view, choice / 128 % 2, &args, &launch);
    check(work, args, launch);
    EXPECT_FALSE(testing::Test::HasFailure())
        << of.describe() << ", primitive " << primitive << ", sizes " << i % std::size(kSizes);
  }
}

TEST(AxesLayout, ScratchStaysWithinWhatIsDescribedAndUnderTwoPercent) {
  for (const gp_device device : {kTuring, kHopper}) {
    for_many_layouts(device, [](gp_work work, const gp_axes_args &, const gp_launch &launch) {
      const gp_sizes sizes = work.sizes;
      const bool scans_wide_values = work.scans && sizes.output > 8;
      const uint32_t item_bytes = scans_wide_values ? sizes.output : sizes.input + sizes.second;
      EXPECT_LE(launch.scratch_bytes, gp_most_axes_scratch(&work));
      EXPECT_LE(gp_round_scratch(launch.scratch_bytes, 1), work.n * item_bytes / 50 + (1 << 20));
    });
  }
}

// The system and the kernel's fixed variables take their share.
TEST(AxesLayout, ATileFitsEveryArchitecture) {
  for (const gp_device device : {kTuring, kHopper}) {
    for_many_layouts(device, [](gp_work work, const gp_axes_args &, const gp_launch &launch) {
      EXPECT_LE(launch.shared_bytes + GP_AXES_THREADS * work.sizes.value,
                work.device.shared_bytes - 1024);
    });
  }
}

// A folder's sums could overflow in a longer slice.
TEST(AxesLayout, ASliceHasUnderTwoToThe15Items) {
  for_many_layouts(kHopper, [](gp_work, const gp_axes_args &args, const gp_launch &) {
    EXPECT_LT(std::min(args.slice, args.along.extent), 1U << 15);
  });
}

// check(work, length)
template <class Check>
void for_many_rows(Check check) {
  for (const gp_sizes sizes : kSizes) {
    for (uint64_t length = 1; length < uint64_t{1} << 32 && !testing::Test::HasFailure();
         length += length / 8 + 1) {
      for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE})
        check(work_of(length % 2 ? kTuring : kHopper, sizes, primitive, 0), length);
    }
  }
}

TEST(AxesLayout, TheScratchDescribedForRowsServesAnyOfThatManyItems) {
  for_many_rows([](gp_work work, uint64_t length) {
    const uint64_t count = 1 + length % 100;
    gp_launch launch = {};
    work.n = count * length;
    lay_out_rows(work, count, &launch);
    EXPECT_LE(launch.scratch_bytes, gp_most_rows_scratch(&work)) << length;
  });
}

// The simulator cannot run the batches that are large enough to change a tile.
TEST(AxesLayout, ARowIsCutAlikeInAnyBatch) {
  for_many_rows([](gp_work work, uint64_t length) {
    if (length == 1) return;  // one item has no order
    const auto cuts = [&](uint64_t count) {
      gp_launch launch = {};
      work.n = count * length;
      const gp_axes_args args = lay_out_rows(work, count, &launch);
      const bool is_in_order = args.joins_each_tile && args.tiles_per_line <= 4;
      return std::tuple(args.along.extent, args.member_bits, args.slice,
                        is_in_order ? 1 : args.tiles_per_part, args.digit_bits);
    };
    for (const uint64_t count : {2, 300, 1000000})
      EXPECT_EQ(cuts(count), cuts(1)) << count << " rows of " << length;
  });
}

// Lists all that decides the order of a call's operations.
auto order_of_operations(gp_work work, const View &of) {
  gp_launch launch = {};
  const gp_axes_args args = lay_out(work, of, &launch);
  const gp_tour strands = work.scans ? gp_tour{} : args.strands;
  const bool is_in_order = args.joins_each_tile && args.tiles_per_line <= 4 && !work.sizes.is_bulky;
  const gp_sections sections = work.sizes.second ? gp_sections{} : args.sections;
  return std::tuple(
      sections.per_line, sections.per_member, work.scans ? 0 : args.strands_per_member,
      args.along.side_bit, args.along.extent, args.tiles_per_line, args.member_bits,
      args.member_bits ? args.across_bits : 0, args.slice, args.slice_number.mask, strands.legs,
      strands.digits, strands.nth.count, args.joins_each_tile,
      is_in_order ? 1 : args.parts_per_line.count, is_in_order ? 1 : args.tiles_per_part);
}

TEST(AxesLayout, AnyViewIsCutAlikeInAnyBatch) {
  uint64_t seed = 1;
  for (uint32_t i = 0; i < 60000 && !HasFailure(); ++i) {
    gp_sizes sizes = kSizes[i % std::size(kSizes)];
    sizes.commutes = sizes.is_bulky || i / 128 % 2 == 0;
    const bool scans = !sizes.is_bulky && i / 64 % 2 == 1;
    const View view = (i % 3 ? usual_view : random_view)(&seed, int64_t{1} << (4 + i % 23), scans);
    if (view.shape.size() == GP_MAX_DIMENSIONS || view.items() == 0) continue;
    const gp_work work =
        work_of(i % 7 ? kHopper : kTuring, sizes, scans ? GPU_SCAN_INCLUSIVE : GPU_REDUCE, 0);
    const auto alone = order_of_operations(work, in_batch(view, 1, scans));
    if (std::get<3>(alone) == 0) continue;  // One item has no order.
    for (const int64_t count : {2, 37, 3000}) {
      View batch = in_batch(view, count, scans);
      if (count == 37 && !batch.strides.empty()) batch.strides[0] = 0;
      EXPECT_EQ(order_of_operations(work, batch), alone)
          << batch.describe() << ", scans " << scans << ", sizes " << i % std::size(kSizes);
    }
  }
}

// A block costs as much as some kilobytes do, so nearly empty tiles make a view slow.
void expect_full_tiles(uint32_t item_bytes, gpu_primitive primitive, const View &view,
                       uint64_t least_bytes) {
  const gp_sizes sizes = sizes_of(item_bytes, std::max(item_bytes, 4U), item_bytes);
  gp_launch launch = {};
  lay_out(work_of(kHopper, sizes, primitive, 0), view, &launch);
  EXPECT_GE(view.items() * item_bytes / launch.blocks, least_bytes)
      << view.describe() << ", primitive " << primitive << ", items of " << item_bytes << " bytes";
}

TEST(AxesLayout, ShortDimensionsFillTheirTiles) {
  constexpr int64_t n = 1 << 20;
  const View views[] = {{{n / 2, 7, 3}, 0b100, {24, 3, 1}},
                        {{n, 3, 3}, 0b100, {16, 4, 1}},
                        {{8, 8, 4096, 128}, 0b1000, {1 << 22, 128, 1024, 1}},
                        {{64, 64, 32, 2, 32, 2}, 0b101000},
                        {{n, 2, 2, 2, 2}, 0b10101},
                        {{32768, 256, 2}, 0b101},
                        {{2046, 2046, 3, 3}, 0b1100, {2048, 1, 2048, 1}}};
  for (const View &view : views) expect_full_tiles(4, GPU_REDUCE, view, 16 << 10);
  expect_full_tiles(4, GPU_SCAN_INCLUSIVE, {{n, 3, 3}, 0b10, {9, 1, 3}}, 16 << 10);
}

// Counts a reduction's items for each of its tiles.
uint64_t items_per_tile(gp_sizes sizes, const View &view) {
  gp_launch launch = {};
  const gp_axes_args args = lay_out(work_of(kHopper, sizes, GPU_REDUCE, 0), view, &launch);
  return view.items() / (launch.blocks / args.parts_per_line.count * args.tiles_per_line);
}

// A tile has room for about 5,500 of these items.
TEST(AxesLayout, RepeatsTakeNoRoom) {
  constexpr int64_t n = 1 << 20;
  gp_sizes sizes = sizes_of(8, 8, 8);
  for (const View &view :
       {View{{n, 32}, 0b10, {1, 1}}, View{{32768, 1000}, 0b1, {0, 1}},
        View{{6, 16, 1024, 261}, 0b1011, {n, 261, 261, 1}}, View{{32, n}, 0b11, {1, 1}}})
    EXPECT_GE(items_per_tile(sizes, view), 16000) << view.describe();
  sizes.is_exact = true;
  for (const View &rows : {View{{32, n}, 0b10, {1, 1}}, View{{4096, 8192}, 0b10, {0, 1}}})
    EXPECT_GE(items_per_tile(sizes, rows), 16000) << rows.describe();
}

// In their own order, these items would each bring a sector.
TEST(AxesLayout, OperandsThatStayInOrderStillFillTheirTiles) {
  gp_sizes sizes = sizes_of(1, 4, 1);
  sizes.commutes = false;
  for (const View &view :
       {View{{8, 172, 29655}, 0b110, {173, 1, 1384}},
        View{{1024, 9, 4, 790}, 0b1111, {1, 4096, 1024, 36864}}, View{{8, 1 << 22}, 0b11, {1, 8}},
        View{{32, 64, 64, 751}, 0b1110, {64, 2048 * 751, 1, 2048}}})
    EXPECT_GE(items_per_tile(sizes, view), 10000) << view.describe();
}

TEST(AxesLayout, AScanThatWidensFillsItsTiles) {
  const View view = {{65536, 89}, 0b10};
  gp_launch launch = {};
  lay_out(work_of(kHopper, sizes_of(1, 8, 8), GPU_SCAN_INCLUSIVE, 0), view, &launch);
  EXPECT_GE(view.items() * 9 / launch.blocks, 32 << 10);
}

// The scratch allows each of these lines only two parts, and the call lasts as long as the longer.
TEST(AxesLayout, ALinesFewPartsAreAboutEqual) {
  gp_launch launch = {};
  const gp_axes_args args =
      lay_out(work_of(kHopper, moments_of(2), GPU_REDUCE, 0), {{5, 3906, 558}, 0b10}, &launch);
  ASSERT_EQ(args.parts_per_line.count, 2);
  EXPECT_LE(2 * args.tiles_per_part, args.tiles_per_line + 1);
}

// A warp's lanes are in four rows of the tile at once, which must not all start in one bank.
TEST(AxesLayout, PaddingKeepsRowsInDifferentBanks) {
  gp_launch launch = {};
  const gp_axes_args args = lay_out(work_of(kHopper, sizes_of(1, 4, 1), GPU_REDUCE, 0),
                                    {{137056, 28, 8}, 0b10, {320, 8, 1}}, &launch);
  ASSERT_EQ(args.side[2].stride.in, 320);
  EXPECT_NE(args.side[2].stride.staged_in % GP_CACHE_LINE_BYTES, 0);
}

// The input has pieces of 16 bytes, and the tile needs enough of them to write whole sectors.
TEST(AxesLayout, PaddingLeavesRoomForShortPieces) {
  gp_launch launch = {};
  const gp_axes_args args = lay_out(work_of(kHopper, sizes_of(2, 4, 2), GPU_SCAN_INCLUSIVE, 0),
                                    {{40, 64, 88, 88}, 0b10, {495616, 7744, 1, 88}}, &launch);
  ASSERT_EQ(args.side[2].stride.out, 1);
  EXPECT_GE(args.side[2].extent.count * 2, GP_SECTOR_BYTES);
}

// The tile has a line for every thread, and sharing those lines would take twice as long.
TEST(AxesLayout, LinesWithGapsGetNoThreadsForTheBanksSake) {
  gp_launch launch = {};
  const gp_axes_args args = lay_out(work_of(kHopper, sizes_of(1, 4, 1), GPU_SCAN_INCLUSIVE, 0),
                                    {{143431, 64, 4}, 0b10, {325, 5, 1}}, &launch);
  EXPECT_EQ(args.member_bits, 0);
}

// The bound counts only the items, though a sliced view's tile may have a sector for each few.
TEST(AxesLayout, TheBenchmarksRandomViewsFillTheirTiles) {
  uint64_t seed = 1;
  for (uint32_t i = 0; i < 20000 && !HasFailure(); ++i) {
    const auto primitive = gpu_primitive(i % 3);
    const View view = usual_view(&seed, int64_t{1} << (22 + i % 5), primitive > GPU_ARG_REDUCE);
    const std::set<int64_t> strides(view.strides.begin(), view.strides.end());
    const bool repeats_items = strides.count(0) || strides.size() < view.strides.size();
    expect_full_tiles(1 << i % 4, primitive, view, repeats_items ? 256 : 1024);
  }
}

}  // namespace
