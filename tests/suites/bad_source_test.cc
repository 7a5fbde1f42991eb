// What gpu_op_compile() refuses, and what the calls of its operators do.
#include <regex>

#include "tests/support/compiled_sum.h"

namespace {

constexpr gpu_status kInvalid = GPU_ERROR_INVALID_ARGUMENT;

std::string edited(const std::string &from, const std::string &to) {
  std::string source = source_of_sum();
  const size_t at = source.find(from);
  EXPECT_NE(at, std::string::npos) << from;
  return source.replace(at, from.size(), to);
}

void expect_source_refused(const std::string &source, const std::string &words) {
  gpu_op op = GPU_XOR;
  expect_refusal(shim_op_compile(source.c_str(), &op), kInvalid, words);
  EXPECT_EQ(op, GPU_XOR);
}

// Compiling needs no GPU, but it does need NVRTC, which only a machine with one is sure to have.
using BadSource = DeviceTest;

TEST_F(BadSource, AMistakeComesWithItsLine) {
  expect_source_refused(edited("x + p", "y + p"),
                        "source(4): error: identifier \"y\" is undefined");
  expect_source_refused(edited("return earlier + later;", ""), "source(5): error: missing return");
  expect_source_refused(edited("return 0; }", "return 0;"), "source(4): error");
  expect_source_refused("#include <stdio.h>\n", "source(1): catastrophic error");
  expect_source_refused(source_of_sum() + "\n/* open", "source(9): error: comment unclosed");
  expect_source_refused(edited("0; }", "0 }") + std::string(3000, '@'), "source(3): error");
}

TEST_F(BadSource, WhatIsMissingIsNamed) {
  for (const std::string name : {"identity", "load", "combine", "finish"})
    expect_source_refused(edited(name, "other"), "has no function '" + name + "'");
  for (const std::string name : {"item", "state", "result", "params"}) {
    expect_source_refused(std::regex_replace(source_of_sum(), std::regex(name), "other"),
                          "has no type '" + name + "'");
  }
  expect_source_refused("", "has no type 'item'");
  EXPECT_STREQ(shim_last_error(), "'source' has no type 'item'; define it with a typedef");
  expect_source_refused(edited("{ return earlier + later; }", ";"), "combine");
}

TEST_F(BadSource, AWrongFunctionIsNamed) {
  expect_source_refused(edited("int64_t index", "int index"), "make it state load(item x, int64_t");
  expect_source_refused(edited("state identity", "float identity"), "'identity' has the wrong");
  expect_source_refused(edited("state s, const params *p", "state s"), "'finish' has the wrong");
}

TEST_F(BadSource, AnUnfitTypeIsNamed) {
  expect_source_refused(edited("more;", "more, rest[64];"), "'params' has over 256 bytes");
  expect_source_refused(
      std::regex_replace(edited("struct { uint32_t more; }", "void"), std::regex("p->more"), "0"),
      "'params' is void");
  const Words fits = {8, 8};
  const Words over = {1, 65};
  expect_source_refused(Recipe{over, fits, fits}.source(false), "'item' has over 64 bytes");
  expect_source_refused(Recipe{fits, over, fits}.source(false), "'state' has over 64 bytes");
  expect_source_refused(Recipe{fits, fits, over}.source(false), "'result' has over 64 bytes");
  expect_source_refused(
      std::regex_replace(edited("item,", "item[2],"), std::regex(" x \\+"), " *x +"),
      "'item' cannot be assigned");
}

TEST_F(BadSource, WhatIsNoSourceIsRefusedAtOnce) {
  gpu_op op = GPU_XOR;
  expect_refusal(shim_op_compile(nullptr, &op), kInvalid, "`source` is NULL");
  expect_refusal(shim_op_compile("", nullptr), kInvalid, "`op` is NULL");
  expect_source_refused("\xff\xfet", "UTF-16");
  std::string longest = source_of_sum();
  longest.resize(65536, ' ');
  const CompiledOp accepted(longest);
  expect_source_refused(longest + " ", "over 65536 bytes");
}

TEST_F(BadSource, AnEditorsHabitsAreNoMistake) {
  const CompiledSum sum;
  const std::string from_windows = std::regex_replace(source_of_sum(7), std::regex("\n"), "\r\n");
  ASSERT_OK(sum.run(CompiledOp("\xef\xbb\xbf" + from_windows +
                               "#define T 1\r\n#define op 2\r\n// d\xe9j\xc3\xa0 vu")));
  sum.expect_extra(7);
}

TEST_F(BadSource, RestrictAndDesignatedInitializersAreNoMistake) {
  const CompiledOp accepted(
      edited("*p) { return x + p->more;", "*restrict p) { params q = {.more = x}; return q.more;"));
}

TEST_F(BadSource, TypesMayNotDependOnTheArchitecture) {
  const CompiledSum sum;
  const CompiledOp op(edited("more;", "more, rest[__CUDA_ARCH__ / 100];"));
  int major = 0;
  ASSERT_CUDA(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
  if (major > 7) expect_refusal(sum.run(op), kInvalid, "its types changed size");
}

TEST_F(BadSource, BadCallsAreRefused) {
  const CompiledOp op(source_of_sum());
  const CompiledSum sum;
  const DeviceArray spare(64);
  const auto refused = [&](const std::string &words, auto spoil) {
    shim_call call = sum.call(op);
    spoil(call);
    expect_refusal(shim_run(&call), kInvalid, words);
    sum.expect_untouched();
  };
  const auto give_params = [](shim_call &call, const void *params, uint32_t bytes) {
    call.options.params = params;
    call.options.params_bytes = bytes;
  };
  const uint64_t more = 0;
  refused("no gpu_op", [](auto &c) { c.shape.op = gpu_op(1 << 30); });
  refused("no gpu_op", [](auto &c) { c.shape.op = gpu_op(65535); });
  refused("GPU_CUSTOM for both", [](auto &c) { c.shape.in_type = GPU_U32; });
  refused("GPU_CUSTOM for both", [](auto &c) { c.shape.out_type = GPU_U32; });
  refused("from gpu_op_compile()", [](auto &c) { c.shape.op = GPU_SUM; });
  refused("arg-reduction", [](auto &c) { c.shape.primitive = GPU_ARG_REDUCE; });
  refused("overflows", [](auto &c) { c.shape.n = SIZE_MAX; });
  refused("not aligned", [](auto &c) { c.in = static_cast<const char *>(c.in) + 2; });
  refused("`out` is NULL", [](auto &c) { c.out = nullptr; });
  refused("GPU_SKIP_NAN", [](auto &c) { c.options.flags = GPU_SKIP_NAN; });
  refused("GPU_EXACT", [](auto &c) { c.options.flags = GPU_EXACT; });
  refused("GPU_WIDE", [](auto &c) { c.options.flags = GPU_WIDE; });
  refused("GPU_REVERSE", [](auto &c) { c.options.flags = GPU_REVERSE; });
  refused("options.second", [](auto &c) { c.options.second = c.in; });
  refused("is 8, and the operator's `params` has 4", [&](auto &c) { give_params(c, &more, 8); });
  refused("params_bytes is 0", [&](auto &c) { give_params(c, &more, 0); });
  refused("params is device memory", [&](auto &c) { give_params(c, spare.get(), 4); });
  refused("options.params is only for", [&](auto &c) {
    c.shape = shim_call_of(GPU_REDUCE, GPU_U32, GPU_U32, GPU_SUM, c.shape.n).shape;
    give_params(c, &more, 8);
  });

  shim_call typed = sum.call(op);
  typed.shape.in_type = typed.shape.out_type = GPU_U32;
  expect_refusal(shim_run_typed(&typed, false), kInvalid, "GPU_CUSTOM for both");
}

TEST_F(BadSource, AnOutputIsAnInitOnlyIfResultAndStateAreOneType) {
  const CompiledSum sum;
  const CompiledOp same(source_of_sum());
  shim_call call = sum.call(same);
  ASSERT_OK(shim_run(&call));
  call.options.init = call.out;
  ASSERT_OK(shim_run(&call));
  sum.expect_extra(call.shape.n);

  const CompiledOp other(edited(", result;", "; typedef int32_t result;"));
  call.shape.op = other;
  expect_refusal(shim_run(&call), kInvalid, "overlaps `options.init`");
}

}  // namespace
