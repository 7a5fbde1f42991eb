// Reductions and arg-reductions give the right values.
#include <cmath>

#include "primitives/families/reduce/args.h"
#include "tests/support/problem.h"

namespace {

constexpr gpu_type kFloats[] = {GPU_F16, GPU_BF16, GPU_F32, GPU_F64};
constexpr Operation kSumF32 = {GPU_F32, GPU_F32, GPU_SUM};

// On and beside each length at which the work is divided differently.
std::vector<size_t> boundary_lengths(gpu_type type) {
  const size_t pack = 16 / number_types[type].bytes;
  const size_t chunk = pack * GP_REDUCE_FEWEST_THREADS * GP_STREAM_LOADS;
  const size_t one_block = std::min<size_t>(pack, 4) * GP_REDUCE_ONE_BLOCK_BYTES / 16;
  if (scaled(false, true)) return {0, 1, 3 * pack - 1, 3 * pack, one_block + chunk + pack + 1};
  std::vector<size_t> lengths = {0, 2 * chunk * (GP_REDUCE_WAVE_PARTS + 1) + pack + 1};
  for (const size_t boundary :
       {pack, 2 * pack, 3 * pack, chunk, 2 * chunk, one_block, 5 * chunk + pack})
    lengths.insert(lengths.end(), {boundary - 1, boundary, boundary + 1});
  return lengths;
}

void check_lengths_and_nan(gpu_primitive primitive, Operation operation) {
  for (const size_t n : boundary_lengths(operation.in_type))
    Problem(primitive, operation, n).check();
  if (!number_types[operation.in_type].precision) {
    Problem(primitive, operation, 100).with_flags(GPU_SKIP_NAN).check();
    return;
  }
  for (const size_t n : {5, 40001}) {
    Problem(primitive, operation, n, DATA_WITH_NAN).check();
    Problem(primitive, operation, n, DATA_WITH_NAN).with_flags(GPU_SKIP_NAN).check();
  }
}

using Reduce = OperationTest;
using ArgReduce = OperationTest;
using ReduceCases = DeviceTest;

TEST_P(Reduce, MatchesTheReference) { check_lengths_and_nan(GPU_REDUCE, GetParam()); }
TEST_P(ArgReduce, MatchesTheReference) { check_lengths_and_nan(GPU_ARG_REDUCE, GetParam()); }

TEST_P(Reduce, AppliesInitOnce) {
  const size_t several_blocks = 70000 / number_types[GetParam().in_type].bytes;
  for (const size_t n : {size_t{0}, scaled(several_blocks, 9)})
    Problem(GPU_REDUCE, GetParam(), n).with_init(3).check();
}

FOR_ALL_OPERATIONS(Reduce, GPU_REDUCE);
FOR_ALL_OPERATIONS(ArgReduce, GPU_ARG_REDUCE);

TEST_F(ReduceCases, BlocksThatLoopOverChunks) {
  const size_t wave = size_t{GP_REDUCE_WAVE_PARTS} * GP_REDUCE_THREADS * GP_STREAM_LOADS * 4;
  for (const size_t n : {wave - 1, wave, wave + 8, 3 * wave + 5}) {
    Problem(GPU_REDUCE, kSumF32, scaled(n, n / 64)).with_init(0.5).check();
    Problem(GPU_ARG_REDUCE, {GPU_I32, GPU_I32, GPU_MAX}, scaled(n, n / 64)).check();
  }
}

TEST_F(ReduceCases, EveryAlignmentGivesTheSameBits) {
  for (const Operation operation :
       {Operation{GPU_U8, GPU_U64, GPU_SUM}, {GPU_F16, GPU_F32, GPU_SUM}, kSumF32}) {
    const Problem problem(GPU_REDUCE, operation, 20011);
    const Outputs aligned = problem.check();
    for (size_t offset = 1; offset < 16; ++offset)
      EXPECT_TRUE(problem.run(GPU_SCHEME_DEFAULT, {offset}) == aligned);
  }
}

// With no guard bytes, AddressSanitizer and memcheck see a read past the end.
TEST_F(ReduceCases, ReadsNothingPastTheAllocation) {
  for (size_t n = 40; n < 72; ++n) {
    unsigned char *memory = nullptr;
    ASSERT_CUDA(cudaMalloc(reinterpret_cast<void **>(&memory), n + 3));
    ASSERT_CUDA(cudaMemset(memory, 1, n + 3));
    uint32_t sum = 0;
    shim_call call = shim_call_of(GPU_REDUCE, GPU_U8, GPU_U32, GPU_SUM, n);
    call.in = memory + 3;
    call.out = &sum;
    EXPECT_OK(shim_run(&call));
    EXPECT_EQ(sum, n);
    ASSERT_CUDA(cudaFree(memory));
  }
}

TEST_F(ReduceCases, Empty) {
  const std::vector<long double> none;
  for (const gpu_type type : kFloats) {
    Problem(GPU_REDUCE, {type, type, GPU_SUM}, none).expect({0.0});
    Problem(GPU_REDUCE, {type, type, GPU_PROD}, none).expect({1});
    Problem(GPU_REDUCE, {type, type, GPU_MIN}, none).expect({INFINITY});
    Problem(GPU_ARG_REDUCE, {type, type, GPU_MAX}, none).expect({-INFINITY}, {-1});
  }
  Problem(GPU_REDUCE, {GPU_I8, GPU_I8, GPU_MIN}, none).expect({127});
  Problem(GPU_REDUCE, {GPU_U16, GPU_U16, GPU_AND}, none).expect({65535});
}

TEST_F(ReduceCases, ItemsEqualToTheIdentity) {
  for (const size_t n : {7, 40000}) {
    for (const gpu_type type : kFloats) {
      const std::vector<long double> infinities(n, INFINITY);
      Problem(GPU_REDUCE, {type, type, GPU_MIN}, infinities).expect({INFINITY});
      Problem(GPU_ARG_REDUCE, {type, type, GPU_MIN}, infinities).expect({INFINITY}, {0});
    }
    Problem(GPU_ARG_REDUCE, {GPU_U8, GPU_U8, GPU_MAX}, std::vector<long double>(n, 0))
        .expect({0}, {0});
  }
}

// Random data for AND and OR has so few telling bits that an XOR of neighbours would pass too.
TEST_F(ReduceCases, AndAndOrKeepABitThatRepeats) {
  for (const gpu_type type : {GPU_U8, GPU_U16, GPU_U32, GPU_U64}) {
    const uint64_t every_other_bit = (UINT64_MAX >> (64 - 8 * number_types[type].bytes)) / 3;
    const long double item = every_other_bit;
    for (const gpu_op op : {GPU_AND, GPU_OR}) {
      const auto of_copies = [&](size_t n) {
        return Problem(GPU_REDUCE, {type, type, op}, std::vector<long double>(n, item));
      };
      for (const size_t n : {64, 20480}) of_copies(n).expect({item});
      of_copies(128).with_rows(2).expect({item, item});
      of_copies(64).with_offsets({0, 16, 64}).expect({item, item});
    }
  }
}

TEST_F(ReduceCases, NanWinsUnlessSkipped) {
  for (const gpu_type type : kFloats) {
    Problem argmin(GPU_ARG_REDUCE, {type, type, GPU_MIN}, {4, NAN, -2, NAN});
    argmin.expect({NAN}, {1});
    argmin.with_flags(GPU_SKIP_NAN).expect({-2}, {2});

    std::vector<long double> values(300, NAN);
    Problem(GPU_ARG_REDUCE, {type, type, GPU_MIN}, values)
        .with_flags(GPU_SKIP_NAN)
        .expect({INFINITY}, {-1});
    Problem(GPU_REDUCE, {type, type, GPU_SUM}, values).with_flags(GPU_SKIP_NAN).expect({0.0});
    values[101] = INFINITY;
    Problem(GPU_ARG_REDUCE, {type, type, GPU_MIN}, values)
        .with_flags(GPU_SKIP_NAN)
        .expect({INFINITY}, {101});
    values[202] = -INFINITY;  // a NaN that the sum makes is not an item
    Problem(GPU_REDUCE, {type, type, GPU_SUM}, values).with_flags(GPU_SKIP_NAN).expect({NAN});
  }
}

TEST_F(ReduceCases, SignedZeros) {
  for (const gpu_type type : kFloats) {
    for (const std::vector<long double> &zeros :
         {std::vector<long double>{0.0, -0.0}, {-0.0, 0.0}}) {
      const int64_t negative = std::signbit(zeros[0]) ? 0 : 1;
      Problem(GPU_REDUCE, {type, type, GPU_MIN}, zeros).expect({-0.0});
      Problem(GPU_REDUCE, {type, type, GPU_MAX}, zeros).expect({0.0});
      Problem(GPU_REDUCE, {type, type, GPU_SUM}, zeros).expect({0.0});
      Problem(GPU_ARG_REDUCE, {type, type, GPU_MIN}, zeros).expect({-0.0}, {negative});
      Problem(GPU_ARG_REDUCE, {type, type, GPU_MAX}, zeros).expect({0.0}, {1 - negative});
    }
    Problem(GPU_REDUCE, {type, type, GPU_SUM}, std::vector<long double>(40000, -0.0))
        .expect({-0.0});
    Problem(GPU_REDUCE, {type, type, GPU_SUM}, {NAN, -0.0}).with_flags(GPU_SKIP_NAN).expect({-0.0});
  }
}

TEST_F(ReduceCases, AnInitOfAnyNanIsNotSkipped) {
  Problem problem(GPU_REDUCE, kSumF32, {1, 2, 3});
  problem.init = {0x01, 0x00, 0x80, 0x7f};
  problem.with_flags(GPU_SKIP_NAN).expect({NAN});
}

TEST_F(ReduceCases, AccumulatorsAreWideEnoughAndIntegersWrap) {
  Problem(GPU_REDUCE, {GPU_I8, GPU_I32, GPU_SUM}, {90, 90, 90}).expect({270});
  Problem(GPU_REDUCE, {GPU_I8, GPU_I8, GPU_SUM}, {90, 90, 90}).expect({14});
  Problem(GPU_REDUCE, {GPU_I8, GPU_I64, GPU_SUM}, std::vector<long double>(1000, -128))
      .expect({-128000});
  Problem(GPU_REDUCE, {GPU_I32, GPU_I32, GPU_SUM}, {2147483647, 1, 0}).expect({-2147483648.0L});
  Problem(GPU_REDUCE, {GPU_F16, GPU_F16, GPU_SUM}, std::vector<long double>(6000, 1))
      .expect({6000});
}

}  // namespace
