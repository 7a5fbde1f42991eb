#include "tests/support/compiled_problem.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace {

// Where order tells, each pair of a state's words is a map from x to scale * x + shift. An odd one
// out keeps the latest value that is not zero.
constexpr char kFunctions[] = R"(
typedef struct { const uint32_t *table; uint32_t salt; } params;

static bool is_scale(int k) { return ORDERED && k % 2 == 0 && k + 1 < STATE; }
static bool is_latest(int k) { return ORDERED && k % 2 == 0 && k + 1 == STATE; }

state identity(void) {
  state s;
  for (int k = 0; k < STATE; ++k) s.w[k] = is_scale(k);
  return s;
}

state load(item x, int64_t index, const params *p) {
  uint64_t mixed = index * 0x9e3779b1 + p->salt + (READS && p->table ? p->table[index] : 0);
  for (int k = 0; k < ITEM; ++k) mixed = mixed * 3 + x.w[k];
  state s;
  for (int k = 0; k < STATE; ++k)
    s.w[k] = is_latest(k) && mixed % 8 ? 0 : mixed >> k % 16 | is_scale(k);
  return s;
}

state combine(state earlier, state later) {
  for (int k = STATE - 1; k >= 0; --k) {
    const uint64_t a = earlier.w[k], b = later.w[k];
    if (is_scale(k)) earlier.w[k] = a * b;
    else if (is_latest(k)) earlier.w[k] = b ? b : a;
    else earlier.w[k] = (ORDERED ? later.w[k - 1] : 1) * a + b;
  }
  return earlier;
}

result finish(state s, const params *p) {
  result r;
  for (int k = 0; k < RESULT; ++k) r.w[k] = p->salt;
  for (int k = 0; k < STATE || k < RESULT; ++k) r.w[k % RESULT] += s.w[k % STATE];
  return r;
}
)";

struct Params {
  const uint32_t *table;
  uint32_t salt;
};

constexpr uint32_t kSalt = 0x51ed270b;

// The recipe's operator on the host, with the words' number and size as variables.
class Model {
 public:
  using Value = std::array<uint64_t, 64>;

  Model(const Recipe &recipe, bool is_ordered, uint32_t salt)
      : recipe_(recipe), is_ordered_(is_ordered), salt_(salt) {}

  static void write(const Value &value, Words words, unsigned char *to) {
    for (size_t k = 0; k < words.count; ++k)
      std::memcpy(to + k * words.each, &value[k], words.each);
  }

  Value identity() const {
    Value state = {};
    for (size_t k = 0; k < recipe_.state.count; ++k) state[k] = is_scale(k);
    return state;
  }

  // `item` may be NULL.
  void add(Value &total, const unsigned char *item, int64_t index, uint32_t of_table) const {
    uint64_t mixed = uint64_t(index) * 0x9e3779b1 + salt_ + (recipe_.reads_table ? of_table : 0);
    for (size_t k = 0; k < recipe_.item.count; ++k) {
      uint64_t word = 0;
      if (item) std::memcpy(&word, item + k * recipe_.item.each, recipe_.item.each);
      mixed = mixed * 3 + word;
    }
    const uint64_t mask = ~uint64_t{0} >> (64 - 8 * recipe_.state.each);
    uint64_t scale = 1;
    for (size_t k = 0; k < recipe_.state.count; ++k) {
      const uint64_t word = mixed >> k % 16 & mask;
      if (is_scale(k)) {
        scale = word | 1;
        total[k] = total[k] * scale & mask;
      } else if (is_ordered_ && k % 2 == 0) {
        if (mixed % 8 == 0 && word != 0) total[k] = word;
      } else {
        total[k] = (total[k] * scale + word) & mask;
      }
    }
  }

  void finish(const Value &state, unsigned char *to) const {
    Value result;
    std::fill_n(result.begin(), recipe_.result.count, salt_);
    for (size_t k = 0; k < std::max(recipe_.state.count, recipe_.result.count); ++k)
      result[k % recipe_.result.count] += state[k % recipe_.state.count];
    write(result, recipe_.result, to);
  }

 private:
  bool is_scale(size_t k) const { return is_ordered_ && k % 2 == 0 && k + 1 < recipe_.state.count; }

  Recipe recipe_;
  bool is_ordered_;
  uint32_t salt_;
};

// The offsets that an array must hold, 0 among them.
struct Span {
  int64_t lowest = 0, count = 0;

  explicit Span(const Numbers &offsets) {
    if (offsets.empty()) return;
    const auto [low, high] = std::minmax_element(offsets.begin(), offsets.end());
    lowest = *low;
    count = *high - *low + 1;
  }
};

bool is_ordered(const CompiledProblem &problem) {
  return is_scan(&problem.shape) || !problem.recipe.reductions_commute;
}

Numbers falling(size_t count) {
  const Numbers numbers = rising(count);
  return {numbers.rbegin(), numbers.rend()};
}

Lines columns_of_segments(const CompiledProblem &problem, bool scans) {
  const Numbers &offsets = problem.row_offsets;
  const auto width = int64_t(problem.width);
  const Numbers rows = scans ? rising(offsets.back()) : falling(offsets.back());
  Lines lines = {problem.bounds.size() - 1, {}, {}};
  for (size_t line = 0; line < lines.count; ++line) {
    for (int64_t i = offsets[line / width]; i < offsets[line / width + 1]; ++i)
      lines.items.push_back(rows[i] * width + int64_t(line % width));
  }
  lines.outputs = scans ? lines.items : rising(lines.count);
  return lines;
}

Lines lines_of(const CompiledProblem &problem) {
  const bool scans = is_scan(&problem.shape);
  if (problem.layout == CompiledProblem::kView) return problem.view.lines(scans);
  if (problem.layout == CompiledProblem::kMatrix) return columns_of_segments(problem, scans);
  const size_t count = problem.bounds.size() - 1;
  return {count, rising(problem.shape.n), rising(scans ? problem.shape.n : count)};
}

// A problem's arrays on the host, each from its lowest offset.
struct Data {
  // `shards` are the bounds of the pieces in which the index starts again.
  Data(const CompiledProblem &problem, const Numbers &shards)
      : lines(lines_of(problem)),
        in(lines.items),
        out(lines.outputs),
        items(in.count * problem.recipe.item.bytes()),
        table(in.count),
        init(problem.recipe.state.bytes()),
        expected(out.count * problem.recipe.result.bytes(), DeviceArray::kPoison) {
    fill_numbers(GPU_U8, GPU_SUM, DATA_MIXED, in.count, items.data(), items.size());
    fill_numbers(GPU_U32, GPU_SUM, DATA_MIXED, in.count + 1, table.data(), table.size());
    if (problem.is_in_place) expected = items;
    const Model model(problem.recipe, is_ordered(problem), problem.has_params ? kSalt : 0);
    Model::Value first = model.identity();
    if (problem.init) model.add(first, nullptr, 8 * 77 - kSalt, 0);
    Model::write(first, problem.recipe.state, init.data());
    for (size_t line = 0; line < lines.count; ++line) solve(problem, model, shards, line, first);
  }

  void solve(const CompiledProblem &problem, const Model &model, const Numbers &shards, size_t line,
             Model::Value total) {
    const Recipe &recipe = problem.recipe;
    const auto emit = [&](gpu_primitive when, size_t at) {
      if (problem.shape.primitive != when) return;
      model.finish(total, &expected[(lines.outputs[at] - out.lowest) * recipe.result.bytes()]);
    };
    const int64_t begin = problem.bounds[line];
    const int64_t end = problem.bounds[line + 1];
    for (int64_t step = begin; step < end; ++step) {
      const int64_t i = problem.reverse ? end - 1 - (step - begin) : step;
      const int64_t offset = lines.items[i];
      const int64_t origin =
          shards.empty() ? 0 : std::upper_bound(shards.begin(), shards.end(), i)[-1];
      const unsigned char *item = &items[(offset - in.lowest) * recipe.item.bytes()];
      emit(GPU_SCAN_EXCLUSIVE, i);
      model.add(total, problem.has_input ? item : nullptr, offset - origin,
                problem.has_params ? table[offset - in.lowest] : 0);
      emit(GPU_SCAN_INCLUSIVE, i);
    }
    emit(GPU_REDUCE, line);
  }

  Lines lines;
  Span in, out;
  Bytes items;
  std::vector<uint32_t> table;
  Bytes init, expected;
};

std::vector<int16_t> keys_of(const CompiledProblem &problem) {
  std::vector<int16_t> keys;
  for (size_t run = 1; problem.layout == CompiledProblem::kKeys && run < problem.bounds.size();
       ++run)
    keys.resize(problem.bounds[run], int16_t(run));
  return keys;
}

std::string text_of(Words words) {
  return std::to_string(words.count) + "x" + std::to_string(words.each);
}

// `first` is the item that `in` points to.
void run_and_compare(const CompiledProblem &problem, const Data &data, int64_t first, size_t n,
                     const Bytes &expected, const CompiledProblem::Run &run) {
  const Recipe &recipe = problem.recipe;
  const CompiledOp op(recipe.source(is_ordered(problem)));
  const DeviceArray in(data.items, problem.misalignment * recipe.item.each);
  const DeviceArray out(expected.size(), problem.misalignment * recipe.result.each);
  const DeviceArray table(data.table);
  const DeviceArray init(data.init);
  const DeviceArray offsets(problem.width ? problem.row_offsets : problem.bounds);
  const DeviceArray order(falling(problem.width ? n : 0));
  const DeviceArray length(Numbers{problem.length.value_or(0)});
  const DeviceArray keys(keys_of(problem));
  const DeviceArray count(sizeof(int64_t));
  const DeviceArray &written = problem.is_in_place ? in : out;
  const Params params = {table.get<uint32_t>() + first - data.in.lowest, kSalt};
  const gpu_view view = problem.view.get();
  const gpu_segments segments = {data.lines.count / std::max<size_t>(problem.width, 1),
                                 problem.layout == CompiledProblem::kRows ? nullptr : offsets.get(),
                                 GPU_I64};
  const gpu_rows rows = {sizeof(rows),
                         problem.width,
                         0,
                         0,
                         is_scan(&problem.shape) ? nullptr : order.get(),
                         GPU_I64,
                         n,
                         0};

  shim_call call = shim_call_of(problem.shape.primitive, GPU_CUSTOM, GPU_CUSTOM, op, n);
  if (problem.has_input) call.in = in.get<char>() + (first - data.in.lowest) * recipe.item.bytes();
  call.out = written.get<char>() - data.out.lowest * recipe.result.bytes();
  call.options.scheme = problem.scheme;
  call.options.flags = problem.reverse ? GPU_REVERSE : 0;
  call.options.length = problem.length ? length.get() : nullptr;
  call.options.params = problem.has_params ? &params : nullptr;
  call.options.params_bytes = problem.has_params ? sizeof(params) : 0;
  if (problem.init == CompiledProblem::kInitOnHost) call.options.init = data.init.data();
  if (problem.init == CompiledProblem::kInitOnDevice) call.options.init = init.get();
  if (problem.layout == CompiledProblem::kOffsets || problem.layout == CompiledProblem::kRows)
    call.shape.segments = &segments;
  if (problem.layout == CompiledProblem::kMatrix) {
    call.shape.segments = &segments;
    call.options.rows = &rows;
  }
  if (problem.layout == CompiledProblem::kView) call.view = &view;
  if (problem.layout == CompiledProblem::kKeys)
    call.by_key = {true, keys.get(), GPU_I16, nullptr, count.get<int64_t>()};

  ASSERT_OK(run(call));
  EXPECT_TRUE(written.read() == expected)
      << recipe.name() << ", primitive " << problem.shape.primitive << ", n " << n << ", scheme "
      << problem.scheme << ", reverse " << problem.reverse << ", init " << problem.init;
  if (call.by_key.is_set && !is_scan(&call.shape)) {
    EXPECT_EQ(count.at<size_t>(0), data.lines.count);
  }
}

}  // namespace

std::string source_of_sum(uint32_t extra) {
  return R"(typedef uint32_t item, state, result;
typedef struct { uint32_t more; } params;
state identity(void) { return 0; }
state load(item x, int64_t index, const params *p) { return x + p->more; }
state combine(state earlier, state later) { return earlier + later; }
result finish(state s, const params *p) { return s + )" +
         std::to_string(extra) + "U; }\nenum { commutes = 1 };\n";
}

std::string Recipe::name() const {
  return text_of(item) + "_" + text_of(state) + "_" + text_of(result) +
         (reads_table ? "_reading" : "") + (reductions_commute ? "_commuting" : "");
}

std::string Recipe::source(bool is_ordered) const {
  std::string text = "enum { ORDERED = " + std::to_string(is_ordered) +
                     ", commutes = !ORDERED, READS = " + std::to_string(reads_table) +
                     ", ITEM = " + std::to_string(item.count) +
                     ", STATE = " + std::to_string(state.count) +
                     ", RESULT = " + std::to_string(result.count) + " };\n";
  for (const auto &[name, words] :
       {std::pair{"item", item}, {"state", state}, {"result", result}}) {
    const std::string type = "words" + text_of(words);
    if (text.find(type + ";") == std::string::npos) {
      text += "typedef struct { uint" + std::to_string(8 * words.each) + "_t w[" +
              std::to_string(words.count) + "]; } " + type + ";\n";
    }
    text += "typedef " + type + " " + name + ";\n";
  }
  return text + kFunctions;
}

CompiledProblem::CompiledProblem(const Recipe &of_op, gpu_primitive primitive, size_t n)
    : recipe(of_op),
      shape(shim_call_of(primitive, GPU_CUSTOM, GPU_CUSTOM, GPU_SUM, n).shape),
      bounds{0, int64_t(n)} {}

CompiledProblem &CompiledProblem::with_length(int64_t items) {
  length = bounds.back() = items;
  return *this;
}

CompiledProblem &CompiledProblem::with_offsets(const Numbers &given) {
  layout = kOffsets;
  bounds = given;
  return *this;
}

CompiledProblem &CompiledProblem::with_rows(size_t count) {
  layout = kRows;
  bounds = rising(count + 1);
  for (int64_t &bound : bounds) bound *= int64_t(shape.n / std::max<size_t>(count, 1));
  return *this;
}

CompiledProblem &CompiledProblem::with_runs(const Numbers &given) {
  layout = kKeys;
  bounds = given;
  bounds.erase(std::unique(bounds.begin(), bounds.end()), bounds.end());
  return *this;
}

CompiledProblem &CompiledProblem::with_view(const View &given) {
  const Lines lines = given.lines(is_scan(&shape));
  shape.n = lines.items.size();
  with_rows(lines.count);
  layout = kView;
  view = given;
  return *this;
}

CompiledProblem &CompiledProblem::with_matrix(const Numbers &offsets, size_t row_items) {
  layout = kMatrix;
  row_offsets = offsets;
  width = row_items;
  bounds = {0};
  for (size_t line = 0; line < (offsets.size() - 1) * width; ++line)
    bounds.push_back(bounds.back() + offsets[line / width + 1] - offsets[line / width]);
  return *this;
}

void CompiledProblem::check(const Run &run) const {
  const Data data(*this, {});
  run_and_compare(*this, data, 0, shape.n, data.expected, run);
}

void CompiledProblem::check_shard(const Numbers &shards, size_t rank, const Run &run) const {
  const Data data(*this, shards);
  const auto output = [&](size_t of_rank) {
    return data.expected.begin() + shards[of_rank] * int64_t(recipe.result.bytes());
  };
  run_and_compare(*this, data, shards[rank], shards[rank + 1] - shards[rank],
                  is_scan(&shape) ? Bytes(output(rank), output(rank + 1)) : data.expected, run);
}
