// What only the simulator can show: hostile schedules. Also that it catches the faults it is there
// for.
#include "tests/simulator/simulator.h"

#include "primitives/families/reduce/args.h"
#include "tests/simulated/bare_kernels.h"
#include "tests/simulated/planted_faults.h"
#include "tests/support/in_order.h"
#include "tests/support/selection.h"

namespace {

class Simulator : public testing::Test {
 protected:
  void TearDown() override { sim_setup = {}; }
};

using SimulatorDeathTest = Simulator;

TEST_F(SimulatorDeathTest, CatchesAPlantedIndexingFault) {
  const std::vector<uint32_t> in(32, 1);
  uint32_t out = 0;
  EXPECT_CUDA(read_one_too_far(in.data(), &out, 31));
  EXPECT_EQ(out, 31U);
  EXPECT_DEATH((void)read_one_too_far(in.data(), &out, 32), "heap-buffer-overflow");
}

TEST_F(Simulator, ReportsDeadlocks) {
  sim_setup.resident_limit = 2;
  for (const sim_order order : {SIM_ASCENDING, SIM_DESCENDING}) {
    std::vector<uint64_t> flags(8);
    sim_setup.order = order;
    EXPECT_EQ(wait_by_block_index(flags.data(), 8),
              order == SIM_ASCENDING ? cudaSuccess : cudaErrorLaunchTimeout);
  }
  EXPECT_EQ(diverge_at_a_barrier(), cudaErrorLaunchTimeout);
}

// Calls check(scheme, a number that differs between schedules).
template <class Check>
void under_every_schedule(Check check) {
  for (const gpu_scheme scheme : built_schemes()) {
    // A cooperative launch promises room for the grid that the device said would fit.
    const unsigned fewest = scheme == GPU_SCHEME_COOPERATIVE ? SIM_MULTIPROCESSORS : 1;
    const sim_settings schedules[] = {
        {1, SIM_DESCENDING, fewest, 0, false, false, false, false},
        {2, SIM_SHUFFLED, fewest + 1, 0, false, false, false, false},
        {3, SIM_ASCENDING, 0, 1, false, false, false, false},
        {4, SIM_SHUFFLED, 0, 3, true, false, false, false},
        {5, SIM_DESCENDING, 20, 2, true, false, false, false},
    };
    for (const sim_settings &schedule : schedules) {
      sim_setup = schedule;
      SCOPED_TRACE(testing::Message()
                   << shim_scheme_name(scheme) << ", schedule " << schedule.seed);
      check(scheme, schedule.seed);
    }
  }
  sim_setup = {};
}

void check_under_every_schedule(const Problem &problem) {
  const Outputs expected = problem.check();
  under_every_schedule([&](gpu_scheme scheme, size_t turn) {
    EXPECT_TRUE(problem.run(scheme, {turn % 2}) == expected);
  });
}

TEST_F(Simulator, ReductionsSurviveEverySchedule) {
  check_under_every_schedule(Problem(GPU_REDUCE, {GPU_F32, GPU_F32, GPU_SUM}, 60001));
  check_under_every_schedule(Problem(GPU_ARG_REDUCE, {GPU_I64, GPU_I64, GPU_MIN}, 30001));
}

// A grid of 2 loops over the parts, as a cooperative one may.
TEST_F(Simulator, GroupsOfPartsSurviveEverySchedule) {
  constexpr unsigned parts = 2 * GP_REDUCE_GROUP + 5;
  constexpr size_t n = size_t{parts} * 2 * kItemsInPortion - 300;
  std::vector<affine> maps(n);
  fill_numbers(GPU_U32, GPU_PROD, DATA_MIXED, n, maps.data(), 2 * n);
  affine expected = {1, 0};
  for (const affine &map : maps)
    expected = {map.scale * expected.scale, map.scale * expected.shift + map.shift};
  Bytes scratch(16 << 10);
  for (unsigned seed = 0; seed < 6; ++seed) {
    sim_setup = {seed, sim_order(seed % 3), 1 + seed * seed, 1 + seed * 50, false, false, false,
                 false};
    affine all = {};
    ASSERT_CUDA(compose_in_groups(maps.data(), &all, n, parts, seed < 4 ? parts : 2, seed % 2,
                                  scratch.data()));
    EXPECT_EQ(all.scale, expected.scale);
    EXPECT_EQ(all.shift, expected.shift);
    EXPECT_TRUE(scratch == Bytes(scratch.size(), 0));
  }
}

TEST_F(Simulator, ExactSumsSurviveEverySchedule) {
  check_under_every_schedule(
      Problem(GPU_REDUCE, {GPU_F32, GPU_F32, GPU_SUM}, 40001).with_flags(GPU_EXACT));
  check_under_every_schedule(
      Problem(GPU_REDUCE, {GPU_F64, GPU_F64, GPU_SUM}, 20001).with_flags(GPU_EXACT));
}

TEST_F(Simulator, ScansSurviveEverySchedule) {
  check_under_every_schedule(Problem(GPU_SCAN_INCLUSIVE, {GPU_F32, GPU_F32, GPU_SUM}, 120001));
  check_under_every_schedule(
      Problem(GPU_SCAN_EXCLUSIVE, {GPU_I16, GPU_I64, GPU_SUM}, 9001).with_flags(GPU_REVERSE));
  check_under_every_schedule(
      Problem(GPU_SCAN_INCLUSIVE, {GPU_F32, GPU_F32, GPU_SUM}, 6001));  // resident
}

TEST_F(Simulator, SegmentsSurviveEverySchedule) {
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_EXCLUSIVE}) {
    check_under_every_schedule(Problem(primitive, {GPU_F32, GPU_F32, GPU_SUM}, 50001)
                                   .with_offsets(random_offsets(Lengths::kOneGiant, 3, 50000)));
  }
}

TEST_F(Simulator, SelectionsInPlaceSurviveEverySchedule) {
  const Selection selection(GPU_U32, random_mask(4 * 16001, 0.2));
  under_every_schedule(
      [&](gpu_scheme scheme, size_t turn) { selection.check(scheme, {turn % 2, 0, false, true}); });
}

TEST_F(Simulator, CallsByKeySurviveEverySchedule) {
  const Keys keys(GPU_I32, Lengths::kOneGiant, 10001);
  under_every_schedule([&](gpu_scheme scheme, size_t) { keys.check_runs(scheme); });
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE, GPU_SCAN_EXCLUSIVE}) {
    const KeyedProblem problem(Problem(primitive, {GPU_F32, GPU_F32, GPU_SUM}, keys.size())
                                   .with_flags(primitive == GPU_SCAN_EXCLUSIVE ? GPU_REVERSE : 0),
                               keys);
    const Outputs expected = problem.check(0);
    under_every_schedule([&](gpu_scheme scheme, size_t turn) {
      EXPECT_TRUE(problem.run(scheme, {turn % 2, 0, false, primitive != GPU_REDUCE}, turn != 2) ==
                  expected);
    });
  }
}

// Affine maps do not commute, so any operand out of order shows.
void check_lookback(int digit_bits, unsigned tiles) {
  std::vector<affine> maps(tiles);
  fill_numbers(GPU_U32, GPU_PROD, DATA_MIXED, tiles, maps.data(), size_t{2} * tiles);
  std::vector<affine> prefixes(tiles);
  Bytes scratch(size_t{40} * tiles + 8192);
  ASSERT_CUDA(look_back_over(maps.data(), prefixes.data(), tiles, digit_bits, scratch.data()));
  affine expected = {1, 0};
  for (unsigned i = 0; i < tiles; ++i) {
    ASSERT_EQ(prefixes[i].scale, expected.scale) << "tile " << i;
    ASSERT_EQ(prefixes[i].shift, expected.shift) << "tile " << i;
    expected = {maps[i].scale * expected.scale, maps[i].scale * expected.shift + maps[i].shift};
  }
  EXPECT_TRUE(scratch == Bytes(scratch.size(), 0));
}

TEST_F(Simulator, TheLookbackKeepsOrderAtEveryLevel) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    sim_setup = {seed, sim_order(seed % 3), 1 + seed * seed % 40, 1 + seed * 7, false, false, false,
                 false};
    check_lookback(1, 127);  // a binary tree, whose top level has 15 nodes
  }
  sim_setup = {};
  check_lookback(GP_LOOKBACK_DIGIT_BITS, 32 * 32 * 32 + 1100);  // the top of the real one
}

TEST_F(Simulator, ARunningSumFollowsItsItemsAtEveryLevelOfTheLookback) {
  constexpr unsigned tiles = 5 * 8 * 8 * 8 + 77;
  const Values items = masked_weights(tiles, GPU_F32);
  const std::vector<float> floats(items.begin(), items.end());
  std::vector<float> sums(tiles);
  Bytes scratch(size_t{40} * tiles + 8192);
  ASSERT_CUDA(sum_by_looking_back(floats.data(), sums.data(), tiles, scratch.data()));
  EXPECT_TRUE(follows_its_items(items, {sums.begin(), sums.end()}, 0, tiles));
  long double total = 0;
  for (unsigned i = 0; i < tiles; ++i) ASSERT_NEAR(sums[i], double(total += items[i]), 1e-4) << i;
}

// With 32 columns a tile has few rows, so these lines have over 512 links.
TEST_F(Simulator, ARunningSumFollowsItsItemsAtEveryLevelOfAChain) {
  const View view = {{180000, 32}, 1};
  const Values items = masked_weights(view.items(), GPU_F64);
  const ViewProblem columns(Problem(GPU_SCAN_INCLUSIVE, in_f64(GPU_SUM), items).with_init(0.3L),
                            view);
  gpu_plan plan;
  const gpu_view described = view.get();
  shim_call call = columns.rows.call;
  call.shape.segments = nullptr;
  call.view = &described;
  ASSERT_OK(shim_describe(&call, &plan));
  EXPECT_GT(plan.blocks, 1024U);
  const Values sums = values_of(columns.rows, columns.check(0));
  for (size_t first = 0; first < items.size(); first += view.shape[0])
    ASSERT_TRUE(follows_its_items(items, sums, first, first + view.shape[0]));
}

TEST_F(Simulator, MinimaAndMaximaAgreeWithAndWithoutTheirInstruction) {
  for (const gpu_op op : {GPU_MIN, GPU_MAX}) {
    const Problem problem(GPU_SCAN_INCLUSIVE, in_f32(op), {0, -0.0, 0, 1, -2, 3, NAN, 4});
    const Outputs by_instruction = problem.check();
    sim_setup.before_hopper = true;
    EXPECT_TRUE(problem.run(GPU_SCHEME_DEFAULT) == by_instruction);
    sim_setup = {};
  }
}

}  // namespace
