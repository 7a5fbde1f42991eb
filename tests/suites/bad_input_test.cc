// Bad input gets a status and a message, the output stays as it was, and the next call works.
#include <sys/mman.h>

#include <memory>
#include <thread>

#include "tests/support/harness.h"
#include "tests/support/views/view.h"

namespace {

class BadInput : public DeviceTest {
 protected:
  static constexpr size_t kLength = 40000;

  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    in_ = std::make_unique<DeviceArray>(std::vector<float>(kLength, 1));
    out_ = std::make_unique<DeviceArray>(kLength * sizeof(double));
  }

  void TearDown() override {
    if (!out_) return;
    EXPECT_TRUE(out_->read() == Bytes(kLength * sizeof(double), DeviceArray::kPoison));
    const shim_call call = good(GPU_REDUCE);
    EXPECT_OK(shim_run(&call));
    EXPECT_EQ(out_->at<float>(0), kLength);
  }

  shim_call good(gpu_primitive primitive) const {
    shim_call call = shim_call_of(primitive, GPU_F32, GPU_F32,
                                  primitive == GPU_ARG_REDUCE ? GPU_MIN : GPU_SUM, kLength);
    call.in = in_->get();
    call.out = out_->get();
    call.out_index = out_->get<int64_t>() + kLength / 2;
    return call;
  }

  template <class Spoil>
  void refused(gpu_primitive primitive, const std::string &words, Spoil spoil) {
    shim_call call = good(primitive);
    spoil(call);
    expect_refusal(shim_run(&call), GPU_ERROR_INVALID_ARGUMENT, words);
  }

  template <class Spoil>
  void refused_by_all(const std::string &words, Spoil spoil) {
    for (const gpu_primitive primitive :
         {GPU_REDUCE, GPU_ARG_REDUCE, GPU_SCAN_INCLUSIVE, GPU_SCAN_EXCLUSIVE})
      refused(primitive, words, spoil);
  }

  std::unique_ptr<DeviceArray> in_, out_;
};

// The library would otherwise take the address for plain host memory, and use it there.
TEST_F(BadInput, APointerToMemoryThatIsGone) {
  void *gone = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  refused(GPU_REDUCE, "may have been freed", [=](shim_call &c) { c.out = gone; });
  refused(GPU_REDUCE, "may have been freed", [=](shim_call &c) { c.options.init = gone; });
  munmap(gone, 4096);
}

TEST_F(BadInput, ARecurrencesOneFactor) {
  const double factor = 0.5;
  for (const bool has_second : {false, true}) {
    refused(GPU_SCAN_INCLUSIVE, "a recurrence's one factor", [&](shim_call &c) {
      c.shape.op = GPU_RECURRENCE;
      c.options.params = &factor;
      c.options.params_bytes = has_second ? sizeof(double) : sizeof(float);
      c.options.second = has_second ? c.in : nullptr;
    });
  }
}

TEST_F(BadInput, Pointers) {
  std::vector<float> pageable(kLength);
  refused_by_all("`in` is NULL", [](shim_call &c) { c.in = nullptr; });
  refused_by_all("`in` is plain host memory", [&](shim_call &c) { c.in = pageable.data(); });
  refused_by_all("not aligned", [&](shim_call &c) { c.in = in_->get<char>() + 2; });
  refused_by_all("not aligned", [&](shim_call &c) { c.out = out_->get<char>() + 1; });
  refused_by_all("overlaps `in`", [&](shim_call &c) { c.out = in_->get<float>() + kLength - 1; });
  refused(GPU_REDUCE, "`out` is NULL", [](shim_call &c) { c.out = nullptr; });
  refused(GPU_REDUCE, "overlaps `in`", [&](shim_call &c) { c.out = in_->get(); });
  refused(GPU_REDUCE, "`options.init`",
          [&](shim_call &c) { c.options.init = in_->get<char>() + 1; });
  refused(GPU_ARG_REDUCE, "`out_index` is NULL", [](shim_call &c) { c.out_index = nullptr; });
  refused(GPU_ARG_REDUCE, "overlaps `out_index`", [](shim_call &c) { c.out = c.out_index; });
}

TEST_F(BadInput, Scans) {
  std::vector<float> pageable(kLength);
  refused(GPU_SCAN_INCLUSIVE, "`out` is plain host memory",
          [&](shim_call &c) { c.out = pageable.data(); });
  refused(GPU_SCAN_INCLUSIVE, "overlaps `options.init`",
          [](shim_call &c) { c.options.init = c.out; });
  refused(GPU_SCAN_EXCLUSIVE, "overlaps `in`",
          [&](shim_call &c) { c.in = out_->get<float>() + 1; });
  refused(GPU_SCAN_INCLUSIVE, "overlaps `in`", [](shim_call &c) {
    c.in = c.out;
    c.shape.out_type = GPU_F64;
  });
  refused(GPU_SCAN_INCLUSIVE, "more than any GPU holds",
          [](shim_call &c) { c.shape.n = size_t{1} << 58; });
  refused(GPU_REDUCE, "GPU_REVERSE", [](shim_call &c) { c.options.flags = GPU_REVERSE; });
}

TEST_F(BadInput, Views) {
  const auto refused_with = [&](const View &bad, const std::string &words) {
    const gpu_view view = bad.get();
    refused_by_all(words, [&](shim_call &c) { c.view = &view; });
  };
  refused_with({Numbers(9, 1), 1}, "up to 8 dimensions");
  refused_with({{4, -1}, 1}, "view.shape[1] is negative");
  refused_with({{1 << 30, 1 << 30, 1 << 30}, 1}, "size overflows");
  refused_with({{INT64_MAX, 0}, 1}, "size overflows");
  refused_with({{4, 4}, 4}, "beyond the view's 2 dimensions");
  refused_with({{4, 4}, 1, {INT64_MIN, 1}}, "view.strides[0]");
  refused_with({{4, 4}, 1, {}, {1, INT64_MAX}}, "view.out_strides[1]");
  refused_with({{4, 4}, 1, {}, {4, 0}}, "outputs may overlap");
  refused_with({{2, 3, 3}, 1, {}, {100, -2, 1}}, "outputs may overlap");
  refused_with({{2, 2, 2}, 1, {}, {100, 3, 3}}, "outputs may overlap");

  const View square = {{4, 4}, 1};
  gpu_view view = square.get();
  const auto use_view = [&](shim_call &c) { c.view = &view; };
  for (const uint32_t axes : {0, 3}) {
    view.axes = axes;
    refused(GPU_SCAN_INCLUSIVE, "exactly one axis", use_view);
  }
  view.axes = 1;
  view.shape = nullptr;
  refused_by_all("view.shape is NULL", use_view);
  view.size = 0;
  refused_by_all("view.size", use_view);
  const shim_call call = good(GPU_REDUCE);
  expect_refusal(shim_run_along_axes(&call, nullptr), GPU_ERROR_INVALID_ARGUMENT, "`view` is NULL");
}

TEST_F(BadInput, TheArraysOfViews) {
  const auto refused_with = [&](gpu_primitive primitive, const View &of, const std::string &words,
                                const float *in, float *out) {
    const gpu_view view = of.get();
    refused(primitive, words, [&](shim_call &c) {
      c.view = &view;
      c.in = in;
      c.out = out;
    });
  };
  float *const x = out_->get<float>() + 100;
  float on_host = 0;
  refused_with(GPU_REDUCE, {{4}, 1}, "`out` is plain host memory", x, &on_host);
  refused_with(GPU_REDUCE, {{4}, 1, {-2}}, "overlaps `in`", x, x - 5);
  refused_with(GPU_REDUCE, {{2, 4}, 1, {}, {0, -1}}, "overlaps `in`", x, x + 10);
  refused_with(GPU_REDUCE, {{4}, 0}, "overlaps `in`", x, x);
  refused_with(GPU_SCAN_INCLUSIVE, {{4, 4}, 1, {1, 4}}, "overlaps `in`", x, x);
  refused_with(GPU_SCAN_INCLUSIVE, {{4}, 1, {2}, {2}}, "overlaps `in`", x, x + 1);

  const View all = {{4}, 1};
  const gpu_view view = all.get();
  shim_call call = good(GPU_REDUCE);
  call.view = &view;
  call.options.flags = GPU_REVERSE;
  expect_refusal(shim_run(&call), GPU_ERROR_INVALID_ARGUMENT, "GPU_REVERSE");
}

TEST_F(BadInput, Segments) {
  const std::vector<int32_t> pageable = {0, 4, 8};
  const DeviceArray offsets(pageable);
  const auto refused_with = [&](gpu_segments segments, const std::string &words) {
    refused_by_all(words, [&](shim_call &c) { c.shape.segments = &segments; });
  };
  refused_with({7, nullptr, GPU_I32}, "do not divide");
  refused_with({2, offsets.get(), GPU_U32}, "offsets_type");
  refused_with({2, pageable.data(), GPU_I32}, "`segments.offsets` is plain host memory");
  refused_with({1, offsets.get<int32_t>() + 1, GPU_I64}, "not aligned");
  refused_with({SIZE_MAX, offsets.get(), GPU_I32}, "overflows");
  refused_with({2, out_->get(), GPU_I32}, "overlaps `segments.offsets`");

  const gpu_segments rows = {1, nullptr, GPU_I32};
  float sum = 0;
  shim_call call = good(GPU_REDUCE);
  expect_refusal(shim_run_segmented(&call, nullptr), GPU_ERROR_INVALID_ARGUMENT,
                 "`segments` is NULL");
  call.shape.segments = &rows;
  call.options.init = call.out;
  expect_refusal(shim_run(&call), GPU_ERROR_INVALID_ARGUMENT, "overlaps `options.init`");
  call.out = &sum;
  expect_refusal(shim_run(&call), GPU_ERROR_INVALID_ARGUMENT, "`out` is plain host memory");
  expect_refusal(shim_check_segments(&rows, 4, nullptr), GPU_ERROR_INVALID_ARGUMENT,
                 "`first_bad` is NULL");
}

TEST_F(BadInput, ExactWhereItCannotApply) {
  const gpu_segments rows = {1, nullptr, GPU_I32};
  const auto exact = [](shim_call &c) { c.options.flags = GPU_EXACT; };
  for (const gpu_primitive primitive : {GPU_ARG_REDUCE, GPU_SCAN_INCLUSIVE, GPU_SCAN_EXCLUSIVE})
    refused(primitive, "GPU_EXACT", exact);
  shim_call calls[3] = {good(GPU_REDUCE), good(GPU_REDUCE), good(GPU_REDUCE)};
  calls[0].shape.op = GPU_PROD;
  calls[1].shape.in_type = calls[1].shape.out_type = GPU_I32;
  calls[2].shape.segments = &rows;
  const auto invalid = GPU_ERROR_INVALID_ARGUMENT;
  for (shim_call &call : calls) {
    exact(call);
    expect_refusal(shim_run(&call), invalid, "GPU_EXACT");
  }

  auto *sum = out_->get<gpu_exact_sum>();
  gpu_exact_sum pageable = {};
  shim_call call = good(GPU_REDUCE);
  expect_refusal(shim_exact_add(&calls[1], sum), invalid, "floats");
  expect_refusal(shim_exact_add(&call, nullptr), invalid, "`sum` is NULL");
  expect_refusal(shim_exact_add(&call, &pageable), invalid, "`sum` is plain host memory");
  expect_refusal(shim_exact_merge(sum, sum), invalid, "`sum` overlaps `other`");
  expect_refusal(shim_exact_round(nullptr, &call), invalid, "`sum` is NULL");
  call.options.init = call.in;
  expect_refusal(shim_exact_add(&call, sum), invalid, "options.init");
}

TEST_F(BadInput, Constants) {
  refused_by_all("no gpu_type", [](shim_call &c) { c.shape.in_type = gpu_type(12); });
  refused_by_all("no gpu_op", [](shim_call &c) { c.shape.op = gpu_op(OP_COUNT); });
  refused_by_all("no gpu_scheme", [](shim_call &c) { c.options.scheme = gpu_scheme(99); });
  refused_by_all("unknown bits", [](shim_call &c) { c.options.flags = 1U << 20; });
  refused_by_all("overflows", [](shim_call &c) { c.shape.n = SIZE_MAX / 4 + 2; });
  refused(GPU_ARG_REDUCE, "GPU_MIN or GPU_MAX", [](shim_call &c) { c.shape.op = GPU_SUM; });
  refused(GPU_ARG_REDUCE, "options.init", [](shim_call &c) { c.options.init = c.in; });
}

TEST_F(BadInput, EveryImpossibleCombinationOfTypesAndOperator) {
  int impossible = 0;
  for (int i = 0; i < TYPE_COUNT * TYPE_COUNT * OP_COUNT; ++i) {
    shim_call call = good(GPU_REDUCE);
    call.shape.in_type = gpu_type(i / OP_COUNT / TYPE_COUNT);
    call.shape.out_type = gpu_type(i / OP_COUNT % TYPE_COUNT);
    call.shape.op = gpu_op(i % OP_COUNT);
    if (is_offered(GPU_REDUCE, call.shape.in_type, call.shape.out_type, call.shape.op)) continue;
    expect_refusal(shim_run(&call), GPU_ERROR_INVALID_ARGUMENT, "GPU_");
    ++impossible;
  }
  constexpr int arithmetic = 8 * 7 + 4 * 4 + 2 * (20 + 3);
  constexpr int statistics = 12 * (2 + 4 + 1) + 6 * 7 + 4 * (7 + 8 * 2);
  EXPECT_EQ(impossible, 12 * 12 * OP_COUNT - arithmetic - statistics);
}

TEST_F(BadInput, WhatHasNoMeaningForAnOperator) {
  const float one = 1;
  const auto with = [](gpu_op op, uint32_t flags = 0) {
    return [=](shim_call &c) {
      c.shape.op = op;
      c.options.flags = flags;
      c.options.second = op == GPU_RECURRENCE ? c.in : nullptr;
    };
  };
  for (int i = GPU_ANY; i < OP_COUNT; ++i) {
    const auto op = gpu_op(i);
    const gpu_type out_type = op <= GPU_ALL ? GPU_U8 : op == GPU_COUNT_NONZERO ? GPU_I32 : GPU_F32;
    if (!is_offered(GPU_SCAN_EXCLUSIVE, GPU_F32, out_type, op))
      refused(GPU_SCAN_EXCLUSIVE, "only reduces; build", with(op));
    refused(GPU_ARG_REDUCE, "GPU_MIN or GPU_MAX", with(op));
    if (takes_init(op)) continue;
    refused(GPU_REDUCE, "options.init; leave", [&](shim_call &c) {
      c.shape.op = op;
      c.options.init = &one;
    });
  }
  refused(GPU_REDUCE, "only scans; take the last", with(GPU_RECURRENCE));
  refused(GPU_REDUCE, "set options.second", with(GPU_DOT));
  refused(GPU_REDUCE, "make it an integer of 32 or 64 bits", with(GPU_COUNT_NONZERO));
  refused(GPU_REDUCE, "make it GPU_U8", with(GPU_ANY));
  refused_by_all("leave it NULL", [](shim_call &c) { c.options.second = c.in; });
  refused(GPU_SCAN_INCLUSIVE, "an item of 0", with(GPU_RECURRENCE, GPU_SKIP_NAN));
  refused(GPU_REDUCE, "GPU_SAMPLE applies", with(GPU_MEAN, GPU_SAMPLE));
  refused(GPU_REDUCE, "GPU_WIDE applies", with(GPU_MAX, GPU_WIDE));
  refused(GPU_REDUCE, "not with GPU_EXACT", with(GPU_SUM, GPU_WIDE | GPU_EXACT));
  refused(GPU_REDUCE, "GPU_EXACT applies", with(GPU_SUM_ABS, GPU_EXACT));
  refused(GPU_REDUCE, "GPU_WIDE applies", [](shim_call &c) {
    c.shape.in_type = c.shape.out_type = GPU_I32;
    c.options.flags = GPU_WIDE;
  });
  for (const gpu_op op : {GPU_MIN_MAX, GPU_MEAN_VARIANCE}) {
    shim_call call = good(GPU_REDUCE);
    call.shape.op = op;
    for (const int with_options : {0, 1})
      expect_refusal(shim_run_typed(&call, with_options), GPU_ERROR_INVALID_ARGUMENT,
                     "room for both");
  }
}

TEST_F(BadInput, TheMemoryOfASecondInputAndOfAPair) {
  const std::vector<float> pageable(kLength);
  const auto with_second = [](const void *second) {
    return [=](shim_call &c) {
      c.shape.op = is_scan(&c.shape) ? GPU_RECURRENCE : GPU_DOT;
      c.options.second = second;
    };
  };
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE}) {
    refused(primitive, "`options.second` is plain host memory", with_second(pageable.data()));
    refused(primitive, "not aligned", with_second(in_->get<char>() + 2));
    refused(primitive, "overlaps `options.second`", with_second(out_->get()));
    const int64_t shape[] = {2, 3};
    int64_t second_strides[] = {-4, 1};
    const gpu_view view = {sizeof(view), 2, 2, shape, nullptr, nullptr, second_strides};
    const auto along_axes = [&](shim_call &c) {
      with_second(out_->get<float>() + (is_scan(&c.shape) ? 9 : 5))(c);
      c.view = &view;
    };
    refused(primitive, "overlaps `options.second`", along_axes);
    second_strides[0] = INT64_MAX;
    refused(primitive, "view.second_strides[0]", along_axes);
  }
  refused(GPU_REDUCE, "overlaps `in`", [&](shim_call &c) {
    c.shape.op = GPU_MIN_MAX;
    c.in = out_->get<float>() + 1;
  });
}

TEST_F(BadInput, ALengthOnTheDevice) {
  const int64_t on_host = 5;
  const gpu_segments rows = {2, nullptr, GPU_I32};
  const View view = {{5}, 1};
  const gpu_view along = view.get();
  refused_by_all("`options.length` is plain host memory",
                 [&](shim_call &c) { c.options.length = &on_host; });
  refused_by_all("not aligned", [&](shim_call &c) { c.options.length = in_->get<float>() + 1; });
  refused_by_all("overlaps `options.length`", [](shim_call &c) { c.options.length = c.out; });
  refused_by_all("length_type", [](shim_call &c) {
    c.options.length = c.in;
    c.options.length_type = GPU_U32;
  });
  for (const bool has_view : {false, true}) {
    refused_by_all("a flat call", [&](shim_call &c) {
      c.options.length = c.in;
      c.shape.segments = has_view ? nullptr : &rows;
      c.view = has_view ? &along : nullptr;
    });
  }
}

TEST_F(BadInput, OptionsOfOtherReleases) {
  refused_by_all("options.size", [](shim_call &c) { c.options.size = 0; });
  refused_by_all("options.size", [](shim_call &c) { c.options.size = 24; });
  refused_by_all("options.size", [](shim_call &c) { c.options.size = SIZE_MAX; });

  float sum = 0;
  shim_call call = good(GPU_REDUCE);
  call.out = &sum;
  struct {
    gpu_options known;
    uint64_t later;
  } newer = {call.options, 1};
  newer.known.size = sizeof(newer);
  expect_refusal(shim_run_with(&call, &newer.known), GPU_ERROR_INVALID_ARGUMENT, "does not know");
  newer.later = 0;
  EXPECT_OK(shim_run_with(&call, &newer.known));
  EXPECT_EQ(sum, kLength);
}

TEST_F(BadInput, Workspaces) {
  const DeviceArray memory(1 << 16);
  std::vector<char> pageable(1 << 16);
  gpu_workspace *workspace = nullptr;
  const auto invalid = GPU_ERROR_INVALID_ARGUMENT;
  expect_refusal(shim_workspace_create(nullptr, 64, &workspace), invalid, "NULL");
  expect_refusal(shim_workspace_create(memory.get(), 64, nullptr), invalid, "NULL");
  expect_refusal(shim_workspace_create(pageable.data(), 64, &workspace), invalid, "host memory");
  expect_refusal(shim_workspace_create(memory.get<char>() + 4, 64, &workspace), invalid, "aligned");
  EXPECT_EQ(workspace, nullptr);

  ASSERT_OK(shim_workspace_create(memory.get(), 64, &workspace));
  refused_by_all("has 64 bytes", [&](shim_call &c) { c.options.workspace = workspace; });
  refused(GPU_REDUCE, "overlaps `options.workspace`", [&](shim_call &c) {
    c.options.workspace = workspace;
    c.out = memory.get();
  });
  shim_workspace_destroy(workspace);
  shim_workspace_destroy(nullptr);
}

TEST_F(BadInput, AHostResultInACaptureIsRefusedAndTheCaptureLives) {
  float sum = -1;
  const Graph graph([&](cudaStream_t stream) {
    refused(GPU_REDUCE, "cannot be captured", [&](shim_call &c) {
      c.out = &sum;
      c.stream = stream;
    });
  });
  EXPECT_EQ(sum, -1);
}

TEST_F(BadInput, EachThreadHasItsOwnMessage) {
  refused(GPU_REDUCE, "`in` is NULL", [](shim_call &c) { c.in = nullptr; });
  std::thread([&] {
    EXPECT_STREQ(shim_last_error(), "");
    refused(GPU_REDUCE, "`out` is NULL", [](shim_call &c) { c.out = nullptr; });
  }).join();
  EXPECT_STREQ(shim_last_error(), "`in` is NULL");
  EXPECT_STREQ(shim_status_string(GPU_ERROR_INVALID_ARGUMENT), "invalid argument");
  EXPECT_STREQ(shim_status_string(gpu_status(77)), "unknown status");
}

}  // namespace
