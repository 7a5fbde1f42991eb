// GPU_INIT_EACH gives each line or segment its own first operand. rows_test.cc has it for rows.
#include "tests/support/every_layout.h"
#include "tests/support/segmentations.h"

namespace {

constexpr gpu_status kInvalid = GPU_ERROR_INVALID_ARGUMENT;

struct Call {
  gpu_primitive primitive;
  Operation operation;
  uint32_t flags = 0;
};

constexpr Call kCalls[] = {{GPU_REDUCE, in_f32(GPU_SUM)},
                           {GPU_REDUCE, {GPU_I8, GPU_I8, GPU_MIN}},
                           {GPU_REDUCE, {GPU_BF16, GPU_F32, GPU_DOT}},
                           {GPU_REDUCE, in_f64(GPU_LOGSUMEXP)},
                           {GPU_SCAN_INCLUSIVE, in_f32(GPU_SUM)},
                           {GPU_SCAN_EXCLUSIVE, {GPU_F16, GPU_F16, GPU_SUM}, GPU_REVERSE},
                           {GPU_SCAN_EXCLUSIVE, {GPU_U8, GPU_U8, GPU_MAX}},
                           {GPU_SCAN_INCLUSIVE, in_f32(GPU_RECURRENCE), GPU_REVERSE},
                           {GPU_SCAN_EXCLUSIVE, in_f64(GPU_RECURRENCE)}};

using InitEach = DeviceTest;

void check_along(const Call &call, const View &view, size_t others) {
  ViewProblem problem(call.primitive, call.operation, view);
  problem.rows.with_flags(call.flags).with_init_each();
  problem.check(others);
}

TEST_F(InitEach, AlongTheAxesOfRandomViews) {
  uint64_t seed = 40;
  for (const Call &call : kCalls) {
    for (size_t round = 0; round < scaled(40, 4); ++round) {
      const auto items = int64_t(round % 4 ? scaled(3000, 600) : scaled(400000, 8000));
      check_along(call, random_view(&seed, items, call.primitive != GPU_REDUCE), scaled(2, 1));
    }
  }
}

TEST_F(InitEach, AlongUsualAxes) {
  for (const Call &call : kCalls) {
    for (const View &view : {View{{3, 700, 20}, 2}, {{2000, 3}, 2}, {{4, 2048}, 2}, {{40000}, 1}})
      check_along(call, view, 1);
  }
}

TEST_F(InitEach, BySegments) {
  const auto n = int64_t(scaled(300000, 5000));
  size_t turn = 0;
  for (const Call &call : kCalls) {
    const Problem items = Problem(call.primitive, call.operation, n).with_flags(call.flags);
    Problem(items)
        .with_offsets(random_offsets(kAllLengths[turn++ % 4], 2, n - 1))
        .with_init_each()
        .check();
    Problem(items).with_rows(100).with_init_each().check();
  }
}

TEST_F(InitEach, AReductionAccumulatesIntoItsInit) {
  const DeviceArray in(std::vector<float>{1, 2, 3, 4, 5, 6});
  const DeviceArray totals(std::vector<float>{10, 20, 30});
  const View columns = {{2, 3}, 1};
  const gpu_view view = columns.get();
  shim_call call = shim_call_of(GPU_REDUCE, GPU_F32, GPU_F32, GPU_SUM, 6);
  call.view = &view;
  call.in = in.get();
  call.options.init = call.out = totals.get();
  call.options.flags = GPU_INIT_EACH;
  ASSERT_OK(shim_run(&call));
  ASSERT_OK(shim_run(&call));

  const auto refused = [&](const std::string &words, auto spoil) {
    shim_call bad = call;
    spoil(bad);
    expect_refusal(shim_run(&bad), kInvalid, words);
  };
  const float on_host[3] = {};
  refused("options.init is NULL", [](shim_call &c) { c.options.init = nullptr; });
  refused("plain host memory", [&](shim_call &c) { c.options.init = on_host; });
  refused("overlaps `options.init`",
          [&](shim_call &c) { c.options.init = totals.get<float>() + 2; });
  refused("overlaps `options.init`", [](shim_call &c) { c.shape.primitive = GPU_SCAN_INCLUSIVE; });
  refused("along axes or by segments", [](shim_call &c) { c.view = nullptr; });
  EXPECT_EQ(totals.read<float>(), (std::vector<float>{20, 34, 48}));
}

}  // namespace
