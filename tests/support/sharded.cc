#include "tests/support/sharded.h"

#include <cmath>

#include "tests/support/compiled_problem.h"
#include "tests/support/problem.h"

namespace {

// Every rank has the whole problem, and checks its share against the one-GPU call. The data needs
// no rounding, or only the last, so the two must agree to the bit.
void check_split(const Problem &whole, size_t begin, size_t end, bool has_length,
                 const std::function<gpu_status(const shim_call &)> &run) {
  const gpu_call &shape = whole.call.shape;
  const Outputs expected = whole.run(GPU_SCHEME_DEFAULT);
  EXPECT_TRUE(whole.is_solved_by(expected));
  const size_t out_bytes = number_types[shape.out_type].bytes;
  const size_t first = is_scan(&shape) ? begin * out_bytes : 0;
  const size_t last = is_scan(&shape) ? end * out_bytes : expected.values.size();

  const DeviceArray in(whole.input);
  const DeviceArray second(whole.second);
  const DeviceArray length(std::vector<size_t>{end - begin});
  const size_t capacity = has_length ? shape.n - begin : end - begin;
  const DeviceArray out(is_scan(&shape) ? capacity * out_bytes : last);
  shim_call call = whole.call;
  call.shape.n = capacity;
  call.options.length = has_length ? length.get() : nullptr;
  call.in = capacity > 0 ? in.get<char>() + begin * number_types[shape.in_type].bytes : nullptr;
  if (!whole.second.empty())
    call.options.second = second.get<char>() + begin * number_types[shape.in_type].bytes;
  call.out = out.get();
  call.options.init = whole.init.empty() ? nullptr : whole.init.data();
  EXPECT_OK(run(call));
  Bytes own(expected.values.begin() + first, expected.values.begin() + last);
  own.resize(is_scan(&shape) ? capacity * out_bytes : last, DeviceArray::kPoison);
  EXPECT_TRUE(out.read() == own) << name_of({shape.in_type, shape.out_type, shape.op})
                                 << ", primitive " << shape.primitive << ", items " << begin
                                 << " to " << end;
}

}  // namespace

void check_sharded_calls(int rank, int ranks,
                         const std::function<gpu_status(const shim_call &)> &run) {
  const size_t n = scaled(300007, 20011);
  const Operation sum_f32 = {GPU_F32, GPU_F32, GPU_SUM};
  std::vector<Problem> problems = {
      Problem(GPU_REDUCE, sum_f32, n).with_flags(GPU_EXACT).with_init(0.5),
      Problem(GPU_REDUCE, {GPU_F64, GPU_F64, GPU_SUM}, n, DATA_WITH_NAN)
          .with_flags(GPU_EXACT | GPU_SKIP_NAN),
      Problem(GPU_REDUCE, {GPU_BF16, GPU_BF16, GPU_SUM}, n, DATA_EXACT),
      Problem(GPU_REDUCE, {GPU_I8, GPU_I8, GPU_MIN}, n),
      Problem(GPU_REDUCE, sum_f32, {-0.0, -0.0, -0.0}),
      Problem(GPU_REDUCE, sum_f32, {NAN, -0.0, NAN}).with_flags(GPU_SKIP_NAN),
      Problem(GPU_REDUCE, sum_f32, size_t{0}),
      Problem(GPU_SCAN_INCLUSIVE, {GPU_I16, GPU_I64, GPU_SUM}, n).with_init(7),
      Problem(GPU_SCAN_INCLUSIVE, {GPU_F16, GPU_F16, GPU_SUM}, n, DATA_EXACT)
          .with_flags(GPU_REVERSE),
      Problem(GPU_SCAN_EXCLUSIVE, {GPU_U32, GPU_U32, GPU_PROD}, n).with_flags(GPU_REVERSE),
      Problem(GPU_SCAN_EXCLUSIVE, sum_f32, {-0.0, -0.0, -0.0, 1}),
      Problem(GPU_REDUCE, {GPU_U8, GPU_U8, GPU_ALL}, n),
      Problem(GPU_REDUCE, {GPU_I16, GPU_I16, GPU_MIN_MAX}, n),
      Problem(GPU_REDUCE, {GPU_F16, GPU_F16, GPU_DOT}, n, DATA_EXACT).with_init(3),
      Problem(GPU_REDUCE, {GPU_F64, GPU_F64, GPU_NORM}, {0x3p-700L, 0, 0x4p-700L}),
      Problem(GPU_REDUCE, {GPU_I8, GPU_F32, GPU_MEAN_VARIANCE}, n).with_flags(GPU_SAMPLE),
      Problem(GPU_REDUCE, {GPU_F32, GPU_F32, GPU_LOGSUMEXP}, {-INFINITY, -900, 500, -INFINITY}),
      Problem(GPU_REDUCE, sum_f32, {1e8, 1, -1e8, 1}).with_flags(GPU_WIDE),
      Problem(GPU_SCAN_INCLUSIVE, {GPU_BF16, GPU_F32, GPU_SUM}, {0x1p30, 1, -0x1p30, 1})
          .with_flags(GPU_WIDE),
      Problem(GPU_SCAN_INCLUSIVE, {GPU_F64, GPU_F64, GPU_PROD}, {0x1p900L, 0x1p900L, 0x1p-900L, 3})
          .with_flags(GPU_WIDE),
      Problem(GPU_SCAN_EXCLUSIVE, {GPU_F32, GPU_I32, GPU_COUNT_NONZERO}, n).with_init(5),
      Problem(GPU_SCAN_INCLUSIVE, {GPU_F16, GPU_F32, GPU_LOGSUMEXP}, {-INFINITY, 1, -900, 900}),
      Problem(GPU_SCAN_INCLUSIVE, {GPU_F32, GPU_F32, GPU_RECURRENCE}, n, DATA_EXACT).with_init(2),
      Problem(GPU_SCAN_EXCLUSIVE, {GPU_F16, GPU_F32, GPU_RECURRENCE}, n, DATA_EXACT)
          .with_flags(GPU_REVERSE),
  };
  bool has_length = false;
  for (const Problem &problem : problems) {
    has_length = !has_length;
    const size_t length = problem.call.shape.n;
    const auto uneven = [&](size_t r) { return length * r * r / ranks / ranks; };
    const auto even_ranks_empty = [&](size_t r) {
      return r == size_t(ranks) ? length : length * (r / 2 * 2) / ranks;
    };
    check_split(problem, uneven(rank), uneven(rank + 1), has_length, run);
    check_split(problem, even_ranks_empty(rank), even_ranks_empty(rank + 1), !has_length, run);
  }
}

void check_compiled_shards(int rank, int ranks,
                           const std::function<gpu_status(const shim_call &)> &run) {
  const auto n = int64_t(scaled(300007, 9001));
  Numbers shards;  // the second of four is empty
  for (int64_t r = 0; r <= ranks; ++r)
    shards.push_back(r == 2 && ranks > 2 ? shards[1] : n * r / ranks);
  for (size_t reads_table = 0; reads_table < scaled(2, 1); ++reads_table) {
    for (const gpu_primitive primitive : {GPU_REDUCE, GPU_SCAN_INCLUSIVE, GPU_SCAN_EXCLUSIVE}) {
      // A reduction has the widest state, so that a partial must arrive whole.
      const Words state = primitive == GPU_REDUCE ? Words{8, 8} : Words{4, 3};
      CompiledProblem problem({{2, 1}, state, {8, 1}, reads_table == 1}, primitive, n);
      problem.reverse = primitive == GPU_SCAN_EXCLUSIVE;
      problem.init = CompiledProblem::kInitOnHost;
      problem.has_input = !reads_table;
      problem.check_shard(shards, rank, run);
    }
  }
}
