// Operators from gpu_op_compile(), in every layout.
#include <cmath>
#include <numeric>

#include "tests/support/compiled_problem.h"
#include "tests/support/segmentations.h"

namespace {

constexpr gpu_primitive kPrimitives[] = {GPU_REDUCE, GPU_SCAN_INCLUSIVE, GPU_SCAN_EXCLUSIVE};

// Each kernel takes the simulator seconds to build, so a small run has the first two alone.
std::vector<Recipe> recipes() {
  std::vector<Recipe> all = {
      {{2, 1}, {4, 3}, {8, 1}},        {{4, 3}, {2, 2}, {4, 3}, true},  {{4, 1}, {4, 1}, {4, 1}},
      {{4, 1}, {4, 2}, {4, 1}, true},  {{1, 1}, {1, 1}, {1, 1}},        {{1, 1}, {4, 4}, {1, 1}},
      {{1, 1}, {8, 8}, {1, 1}},        {{1, 1}, {1, 2}, {8, 8}},        {{8, 8}, {1, 2}, {1, 1}},
      {{8, 8}, {8, 8}, {8, 8}},        {{1, 3}, {2, 5}, {1, 7}},        {{4, 3}, {4, 6}, {4, 6}},
      {{4, 16}, {4, 1}, {8, 8}, true}, {{1, 1}, {4, 16}, {2, 1}, true}, {{4, 4}, {8, 4}, {8, 2}},
      {{4, 1}, {4, 2}, {4, 1}}};
  for (size_t i = 0; i < all.size(); i += 2) all[i].reductions_commute = true;
  all.push_back({{4, 1}, {4, 1}, {4, 1}});
  all.push_back({{1, 1}, {1, 1}, {1, 1}});
  all.resize(scaled(all.size(), 2));
  return all;
}

class Compiled : public DeviceTest, public testing::WithParamInterface<Recipe> {
 protected:
  // Enough for several blocks.
  static size_t many() {
    const Recipe &of = GetParam();
    const size_t widest = std::max({of.item.bytes(), of.state.bytes(), of.result.bytes()});
    return scaled(widest > 16 ? 300007 : 1000003, 150000 / std::max<size_t>(widest, 4) + 3);
  }

  static CompiledProblem problem(gpu_primitive primitive, size_t n) {
    return {GetParam(), primitive, n};
  }

  // The options come at random. A call with no `in` has kernels of its own, so few are made.
  void check(CompiledProblem of, bool may_be_in_place = true) {
    const uint64_t choice = next_random(&seed_) >> 8;
    const std::vector<gpu_scheme> schemes = built_schemes();
    const bool scans = is_scan(&of.shape);
    of.scheme = schemes[choice % schemes.size()];
    of.reverse = scans && choice / 16 % 2;
    of.init = decltype(of.init)(choice / 32 % 3);
    of.has_params = choice / 128 % 8;
    of.has_input &= !scaled(of.recipe.reads_table, false) || choice / 1024 % 4;
    of.misalignment = choice / 4096 % 2 * (1 + choice / 8192 % 3);
    of.is_in_place = scans && may_be_in_place && of.has_input && choice / 32768 % 2 &&
                     of.recipe.item.bytes() == of.recipe.result.bytes() && of.misalignment == 0;
    of.check();
  }

  void check_random_views(gpu_primitive primitive, bool has_input) {
    for (size_t i = 0; i < scaled(16, 6); ++i) {
      const View view = random_view(&seed_, int64_t(many() / 4), primitive != GPU_REDUCE);
      SCOPED_TRACE(view.describe());
      CompiledProblem along = problem(primitive, 0).with_view(view);
      along.has_input = has_input;
      check(along, view.strides == view.out_strides);
    }
  }

 private:
  uint64_t seed_ = std::hash<std::string>()(GetParam().name()) | 1;
};

INSTANTIATE_TEST_SUITE_P(, Compiled, testing::ValuesIn(recipes()),
                         [](const auto &test) { return test.param.name(); });

TEST_P(Compiled, Flat) {
  for (const size_t n : {size_t{0}, size_t{1}, size_t{225}, size_t{2561}, many(), many() + 509}) {
    for (const gpu_primitive primitive : kPrimitives) check(problem(primitive, n));
  }
  for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_EXCLUSIVE}) {
    for (const size_t length : {size_t{0}, size_t{300}, many() - 1})
      check(problem(primitive, many()).with_length(int64_t(length)));
    check(problem(primitive, many() * scaled(9, 1)));
  }
}

TEST_P(Compiled, AlongAxes) {
  for (const gpu_primitive primitive : kPrimitives) {
    check_random_views(primitive, true);
    for (const size_t row : {size_t{64}, many() / 3}) {
      for (size_t i = 0; i < scaled(3, 1); ++i)
        check(problem(primitive, many() / row * row).with_rows(many() / row));
    }
  }
  problem(GPU_REDUCE, 64 * 80).with_rows(80).check();  // dense, aligned, and with no init
}

TEST_P(Compiled, ByOffsets) {
  for (const Lengths lengths : kAllLengths) {
    for (const gpu_primitive primitive : kPrimitives)
      check(
          problem(primitive, many()).with_offsets(random_offsets(lengths, 5, int64_t(many()) - 7)));
  }
}

TEST_P(Compiled, OnRows) {
  for (const size_t width : {scaled(8, 24), scaled(45, 24)}) {
    const size_t n = many() / width;
    for (const gpu_primitive primitive : kPrimitives) {
      CompiledProblem rows = problem(primitive, n);
      check(rows.with_matrix(random_offsets(Lengths::kPowerLaw, 0, int64_t(n)), width));
    }
  }
}

TEST_P(Compiled, ByKey) {
  const size_t n = many() / scaled(1, 3);
  for (const Lengths lengths : {Lengths::kUniform, Lengths::kPowerLaw, Lengths::kOneGiant}) {
    for (const gpu_primitive primitive : kPrimitives)
      check(problem(primitive, n).with_runs(random_offsets(lengths, 0, int64_t(n))));
  }
}

TEST_P(Compiled, WithNoInput) {
  CompiledProblem flat = problem(GPU_REDUCE, many());
  flat.has_input = false;
  check(flat);
  if (scaled(true, GetParam().reads_table)) check_random_views(GPU_SCAN_INCLUSIVE, false);
}

// With or without `in`, and for less data. Neither allocates, and the workspace is left zero.
TEST_P(Compiled, APlanSizesAWorkspace) {
  for (const bool has_input : {true, false}) {
    CompiledProblem flat = problem(GPU_REDUCE, many());
    flat.has_input = has_input;
    flat.check([](shim_call call) {
      gpu_plan plan;
      EXPECT_OK(shim_describe(&call, &plan));
      const DeviceArray memory(plan.scratch_bytes);
      EXPECT_OK(shim_workspace_create(memory.get(), plan.scratch_bytes, &call.options.workspace));
      const gpu_status status = shim_run(&call);
      EXPECT_TRUE(memory.read() == Bytes(plan.scratch_bytes));
      shim_workspace_destroy(call.options.workspace);
      return status;
    });
  }
}

using CompiledCases = DeviceTest;

TEST_F(CompiledCases, ASumHasTheBuiltInSumsBits) {
  const CompiledOp op(R"(
    #include <math.h>
    #include <stdint.h>
    typedef float item, state, result, params;
    enum { commutes = 1 };
    state identity(void) { return -0.0f; }
    state load(item x, int64_t index, const params *p) { return x < INFINITY ? x : NAN; }
    state combine(state earlier, state later) { return earlier + later; }
    result finish(state s, const params *p) { return fminf(s, FLT_MAX); })");
  std::vector<float> values(scaled(20000003, 40003));
  fill_numbers(GPU_F32, GPU_SUM, DATA_MIXED, 1, values.data(), values.size());
  const DeviceArray in(values);
  const auto sum_by = [&](gpu_type type, gpu_op by) {
    uint32_t bits = 0;
    shim_call call = shim_call_of(GPU_REDUCE, type, type, by, values.size());
    call.in = in.get();
    call.out = &bits;
    EXPECT_OK(shim_run(&call));
    return bits;
  };
  EXPECT_EQ(sum_by(GPU_CUSTOM, op), sum_by(GPU_F32, GPU_SUM));
}

// Each line of the view is one item, which is scaled to lie on, just beside or far from a tie.
TEST_F(CompiledCases, EverySixteenBitFloatIsReadAndRoundedRight) {
  std::vector<uint16_t> bits(1 << 16);
  std::iota(bits.begin(), bits.end(), 0);
  const DeviceArray in(bits), out(bits);
  const int64_t shape[] = {1 << 16, 1};
  const gpu_view view = {sizeof(view), 2, 1 << 1, shape, nullptr, nullptr, nullptr};
  // The simulator's g++ would find CUDA's real headers, and test those in place of ours.
  const std::string includes =
      "#ifdef __CUDACC_RTC__\n#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n#endif\n";
  for (const gpu_type type : {GPU_F16, GPU_BF16}) {
    const CompiledOp op(includes + "typedef " + (type == GPU_F16 ? "__half" : "__nv_bfloat16") +
                        R"( item, result;
      typedef float state;
      typedef double params;
      state identity(void) { return -0.0f; }
      state load(item x, int64_t index, const params *p) { return x; }
      state combine(state earlier, state later) { return earlier + later; }
      result finish(state s, const params *p) { return s * *p; })");
    for (const double factor : {1.0, 1.5, 1.5 + 0x1p-40, 1.5 - 0x1p-40, -0.3}) {
      shim_call call = shim_call_of(GPU_REDUCE, GPU_CUSTOM, GPU_CUSTOM, op, 0);
      call.view = &view;
      call.in = in.get();
      call.out = out.get();
      call.options.params = &factor;
      call.options.params_bytes = sizeof(factor);
      ASSERT_OK(shim_run(&call));
      const Bytes results = out.read();
      for (size_t i = 0; i < bits.size(); ++i) {
        const long double right = round_to(type, double(number_at(type, bits.data(), i)) * factor);
        ASSERT_TRUE(is_same_number(number_at(type, results.data(), i), right))
            << number_types[type].name << " " << i << " times " << factor;
      }
    }
  }
}

// Fused, the result would be 2^-24.
TEST_F(CompiledCases, TheWidestParamsArriveWholeAndNothingIsFused) {
  const CompiledOp op(R"(
    typedef float item, state, result;
    typedef struct { float at[64]; } params;
    static const float signs[] = {1, -1};
    state identity(void) { return 0; }
    state load(item x, int64_t index, const params *p) { return p->at[index] * signs[index % 2]; }
    state combine(state earlier, state later) { return earlier + later; }
    result finish(state s, const params *p) { return p->at[63] * p->at[63] + s; })");
  std::vector<float> params(64);
  for (size_t i = 0; i < 62; ++i) params[i] = float(i - i % 2);
  params[61] += 1 + 0x1p-11F;
  params[63] = 1 + 0x1p-12F;
  float result = NAN;
  shim_call call = shim_call_of(GPU_REDUCE, GPU_CUSTOM, GPU_CUSTOM, op, 62);
  call.out = &result;
  call.options.params = params.data();
  call.options.params_bytes = 256;
  ASSERT_OK(shim_run(&call));
  EXPECT_EQ(result, 0);
}

}  // namespace
