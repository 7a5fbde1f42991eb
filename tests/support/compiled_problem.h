// Operators for gpu_op_compile() with types of any size, and calls of them beside a plain loop.
#ifndef TESTS_SUPPORT_COMPILED_PROBLEM_H_
#define TESTS_SUPPORT_COMPILED_PROBLEM_H_

#include <optional>

#include "tests/support/harness.h"
#include "tests/support/views/view.h"

class CompiledOp {
 public:
  explicit CompiledOp(const std::string &source) {
    EXPECT_OK(shim_op_compile(source.c_str(), &op_));
  }
  CompiledOp(const CompiledOp &) = delete;
  CompiledOp &operator=(const CompiledOp &) = delete;
  ~CompiledOp() { shim_op_destroy(op_); }
  operator gpu_op() const { return op_; }

 private:
  gpu_op op_ = GPU_OP_32_BITS;
};

// Sums uint32_t, and adds `extra` to the result. Each `extra` makes another source.
std::string source_of_sum(uint32_t extra = 0);

// A struct of unsigned integers.
struct Words {
  size_t each, count;
  size_t bytes() const { return each * count; }
};

// Every item, index and param tells in the results, and so does their order, but in a reduction
// that commutes. Types with the same words are one type.
struct Recipe {
  Words item, state, result;
  bool reads_table = false;  // load() does, by the index
  bool reductions_commute = false;
  std::string name() const;
  std::string source(bool is_ordered) const;
};

// A problem starts as a flat call. Any other layout is chosen once, before the problem runs.
struct CompiledProblem {
  CompiledProblem(const Recipe &of_op, gpu_primitive primitive, size_t n);

  CompiledProblem &with_length(int64_t items);
  CompiledProblem &with_offsets(const Numbers &given);
  CompiledProblem &with_rows(size_t count);
  CompiledProblem &with_runs(const Numbers &given);  // of keys
  CompiledProblem &with_view(const View &given);
  // The `n` items become that many rows. A reduction gathers them from the last to the first.
  CompiledProblem &with_matrix(const Numbers &offsets, size_t row_items);

  // Hands the call, with fresh memory, to `run`, and expects the right outputs and no others. A
  // shard has the items from `begin` to `end`, and the other shards the rest.
  using Run = std::function<gpu_status(const shim_call &)>;
  void check(const Run &run = [](const shim_call &call) { return shim_run(&call); }) const;
  void check_shard(const Numbers &shards, size_t rank, const Run &run) const;

  Recipe recipe;
  gpu_call shape;
  gpu_scheme scheme = GPU_SCHEME_DEFAULT;
  bool reverse = false, has_input = true, has_params = true, is_in_place = false;
  enum { kNoInit, kInitOnHost, kInitOnDevice } init = kNoInit;
  size_t misalignment = 0;  // in words

  enum { kFlat, kOffsets, kRows, kKeys, kView, kMatrix } layout = kFlat;
  Numbers bounds;  // of the lines, in the order of their items
  std::optional<int64_t> length;
  View view;
  size_t width = 0;
  Numbers row_offsets;
};

#endif  // TESTS_SUPPORT_COMPILED_PROBLEM_H_
