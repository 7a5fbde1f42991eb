// Selections and calls by key refuse bad input, say why, and write nothing.
#include <memory>

#include "tests/support/harness.h"

namespace {

constexpr size_t kItems = 100;

class BadLists : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped() && !HasFatalFailure()) memory_ = std::make_unique<DeviceArray>(8 * kItems * 8);
  }

  int64_t *array(int which) const { return memory_->get<int64_t>() + which * kItems; }

  void expect_refused(gpu_status status, const char *words) const {
    expect_refusal(status, GPU_ERROR_INVALID_ARGUMENT, words);
    const Bytes all = memory_->read();
    EXPECT_TRUE(all == Bytes(all.size(), DeviceArray::kPoison)) << words;
  }

  template <class Spoil>
  void selection_refused(const char *words, Spoil spoil) const {
    shim_selection call = shim_selection_of(GPU_I64, 8, kItems);
    call.in = array(0);
    call.condition.tested = array(1);
    call.out = array(2);
    call.out_rest = array(3);
    call.out_indices = array(4);
    call.out_count = array(5);
    spoil(call);
    expect_refused(shim_select(&call), words);
  }

  enum : unsigned { kRuns = 1, kReduce = 2, kScan = 4, kAll = 7 };

  template <class Spoil>
  void keys_refused(unsigned calls, const char *words, Spoil spoil) const {
    for (const unsigned kind : {kRuns, kReduce, kScan}) {
      if (!(calls & kind)) continue;
      shim_call call = shim_call_of(kind == kScan ? GPU_SCAN_EXCLUSIVE : GPU_REDUCE, GPU_I64,
                                    GPU_I64, GPU_SUM, kItems);
      call.in = array(0);
      call.out = call.out_index = array(2);
      call.by_key = {true, array(1), GPU_I64, array(3), array(5)};
      spoil(call);
      expect_refused(kind == kRuns ? shim_runs(&call) : shim_run(&call), words);
    }
  }

  int64_t on_host_[kItems] = {};

 private:
  std::unique_ptr<DeviceArray> memory_;
};

TEST_F(BadLists, ConditionsAndItems) {
  selection_refused("condition.size is 8", [](auto &c) { c.condition.size = 8; });
  selection_refused("`condition.type` is 12", [](auto &c) { c.condition.type = gpu_type(12); });
  selection_refused("no gpu_compare", [](auto &c) { c.condition.compare = gpu_compare(6); });
  selection_refused("`condition.tested` is NULL", [](auto &c) { c.condition.tested = nullptr; });
  selection_refused("`in` is NULL", [](auto &c) { c.in = nullptr; });
  selection_refused("`out_count` is NULL", [](auto &c) { c.out_count = nullptr; });
  selection_refused("1 to 256", [](auto &c) { c.item_bytes = 0; });
  selection_refused("1 to 256", [](auto &c) { c.item_bytes = 257; });
  selection_refused("condition.tested is `in`", [](auto &c) {
    c.condition.tested = c.in;
    c.item_bytes = 4;
  });
  selection_refused("`out` (", [](auto &c) { c.out = static_cast<char *>(c.out) + 4; });
  selection_refused("`out_rest` is plain host", [&](auto &c) { c.out_rest = (void *)on_host_; });
  selection_refused("more than any GPU holds", [](auto &c) { c.n = size_t{1} << 55; });
  selection_refused("overflows", [](auto &c) { c.n = SIZE_MAX; });
}

TEST_F(BadLists, OptionsWithNoMeaning) {
  for (const uint32_t flag : {GPU_SKIP_NAN, GPU_REVERSE, GPU_EXACT, GPU_WIDE, GPU_SAMPLE}) {
    selection_refused("options.flags", [=](auto &c) { c.options.flags = flag; });
    keys_refused(kRuns, "options.flags", [=](auto &c) { c.options.flags = flag; });
  }
  selection_refused("options.init", [&](auto &c) { c.options.init = on_host_; });
  selection_refused("options.second", [&](auto &c) { c.options.second = array(6); });
  keys_refused(kRuns, "options.init", [&](auto &c) { c.options.init = on_host_; });
  keys_refused(kReduce, "scans only", [](auto &c) { c.options.flags = GPU_REVERSE; });
  keys_refused(kReduce | kScan, "GPU_EXACT", [](auto &c) { c.options.flags = GPU_EXACT; });
  keys_refused(kScan, "only reduces", [](auto &c) { c.shape.op = GPU_MIN_MAX; });
}

TEST_F(BadLists, IndexTypes) {
  const auto unsigned_indices = [](auto &c) { c.options.index_type = GPU_U32; };
  selection_refused("GPU_I32 or GPU_I64", unsigned_indices);
  keys_refused(kAll, "GPU_I32 or GPU_I64", unsigned_indices);
  keys_refused(kScan, "applies only to selections",
               [](auto &c) { c.options.index_type = GPU_I32; });
  selection_refused("32-bit counts", [](auto &c) {
    c.options.index_type = GPU_I32;
    c.n = size_t{1} << 31;
  });
  keys_refused(kRuns | kReduce, "32-bit counts", [](auto &c) {
    c.options.index_type = GPU_I32;
    c.shape.n = size_t{1} << 31;
  });
}

TEST_F(BadLists, Keys) {
  keys_refused(kAll, "`key_type` is 12", [](auto &c) { c.by_key.key_type = gpu_type(12); });
  keys_refused(kAll, "`keys` is NULL", [](auto &c) { c.by_key.keys = nullptr; });
  keys_refused(kAll, "`keys` is plain host", [&](auto &c) { c.by_key.keys = on_host_; });
  keys_refused(kRuns | kReduce, "`out_count` is NULL",
               [](auto &c) { c.by_key.out_count = nullptr; });
  keys_refused(kReduce | kScan, "`out` is NULL", [](auto &c) { c.out = nullptr; });
  keys_refused(kReduce, "`out` is plain host", [&](auto &c) { c.out = (void *)on_host_; });

  gpu_plan plan;
  const gpu_segments rows = {1, nullptr, GPU_I32};
  shim_call call = shim_call_of(GPU_ARG_REDUCE, GPU_F32, GPU_F32, GPU_MIN, kItems);
  call.by_key.is_set = true;
  expect_refused(shim_describe(&call, &plan), "no arg-reduction by key");
  call.shape.segments = &rows;
  expect_refused(shim_describe(&call, &plan), "call.segments");
}

TEST_F(BadLists, Overlaps) {
  selection_refused("`out` overlaps `in`", [&](auto &c) { c.out = array(0) + 1; });
  selection_refused("`out` overlaps `condition.tested`", [&](auto &c) { c.out = array(1); });
  selection_refused("`out_rest` overlaps `in`", [&](auto &c) { c.out_rest = array(0); });
  selection_refused("overlaps `out_rest`", [&](auto &c) { c.out = c.out_rest; });
  selection_refused("overlaps `condition.value`", [&](auto &c) { c.condition.value = c.out; });
  selection_refused("overlaps `options.length`", [](auto &c) { c.options.length = c.out_count; });
  keys_refused(kRuns | kReduce, "`out_keys` overlaps `keys`",
               [&](auto &c) { c.by_key.out_keys = array(1); });
  keys_refused(kRuns | kReduce, "overlaps `options.length`",
               [](auto &c) { c.options.length = c.by_key.out_count; });
  keys_refused(kReduce, "`out` overlaps `in`", [&](auto &c) { c.out = array(0); });
  keys_refused(kReduce, "`out` overlaps `keys`", [&](auto &c) { c.out = array(1); });
  keys_refused(kScan, "`out` overlaps `keys`", [&](auto &c) {
    c.out = array(1);
    c.by_key.key_type = GPU_I32;
  });
}

}  // namespace
