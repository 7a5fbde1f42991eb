// Dots and recurrences along the axes of a matrix, with either input dense or broadcast.
#include <stdio.h>

#include "bench/harness/contest.h"
#include "bench/harness/fail.h"
#include "bench/harness/memory.h"
#include "bench/harness/plain_statistics.h"
#include "bench/harness/suite.h"
#include "bench/peers/statistics.h"

// An input has an item for each place in the matrix, for each place along a line, or for each line.
typedef enum { EVERYWHERE, ALONG, ACROSS } spread;

static const struct {
  const char *variant;
  spread in, second;
} forms[] = {{"dense", EVERYWHERE, EVERYWHERE},
             {"second-along", EVERYWHERE, ALONG},
             {"second-across", EVERYWHERE, ACROSS},
             {"in-along", ALONG, EVERYWHERE},
             {"in-across", ACROSS, EVERYWHERE}};

// Sets an input's strides, and returns the number of its items.
static size_t spread_over(const plain_pair *pair, spread how, int64_t strides[2]) {
  const int varying = how == ALONG ? pair->axis : 1 - pair->axis;
  strides[0] = how == EVERYWHERE ? pair->shape[1] : varying == 0;
  strides[1] = how == EVERYWHERE || varying == 1;
  return (size_t)(how == EVERYWHERE ? pair->shape[0] * pair->shape[1] : pair->shape[varying]);
}

static size_t output_bytes(const plain_pair *pair) {
  const int64_t count = pair->shape[1 - pair->axis] * (pair->scans ? pair->shape[pair->axis] : 1);
  return (size_t)count * number_types[pair->out_type].bytes;
}

static bool is_right(void *state, contender *c) {
  const plain_pair *pair = state;
  check_cuda(cudaMemset((void *)pair->out, 0xff, output_bytes(pair)));
  run_once(c);
  return count_wrong_outputs(*pair) == 0;
}

static bool enter_cublas(contest *c, const plain_pair *pair) {
  const bool swaps = forms[c->at->job].in == ALONG;
  if (pair->scans || (!swaps && forms[c->at->job].second != ALONG)) return true;
  const peer_call call = {.job = pair->axis,
                          .in_type = pair->in_type,
                          .n = (int)c->at->call.n,
                          .segments = (int)pair->shape[0],
                          .in = swaps ? pair->second : pair->in,
                          .second = swaps ? pair->in : pair->second,
                          .out = (void *)pair->out};
  return enter_peer(c, "cublas", cublas_matrix_product, &call);
}

static bool measure_pair(const point *at, result *measured) {
  const gpu_call *call = &at->call;
  const bool has_rows = at->view.inner == 1;
  plain_pair pair = {.shape = {(int64_t)(has_rows ? at->view.outer : at->view.length),
                               (int64_t)(has_rows ? at->view.length : at->view.inner)},
                     .axis = has_rows,
                     .in_type = (int)call->in_type,
                     .out_type = (int)call->out_type,
                     .scans = is_scan(call)};
  const size_t item_bytes = number_types[call->in_type].bytes;
  const size_t items = spread_over(&pair, forms[at->job].in, pair.strides);
  const size_t seconds = spread_over(&pair, forms[at->job].second, pair.second_strides);
  const size_t first_bytes = (items * item_bytes + 255) / 256 * 256;
  const size_t read = first_bytes + seconds * item_bytes;
  reuse_point_memory();
  char *in = point_memory(read);
  pair.in = in;
  pair.second = in + first_bytes;
  pair.out = point_memory(output_bytes(&pair));
  contest c = {.at = at,
               .moved_bytes = read + output_bytes(&pair),
               .yardstick = {point_memory(read), in, read},
               .is_right = is_right,
               .job = &pair};
  if (!in || !pair.out || !c.yardstick.to) return false;
  fill_uniform(in, pair.in_type, items, -1, 2);
  fill_uniform(in + first_bytes, pair.in_type, seconds, 0.5, 0.95);

  const gpu_view view = {sizeof(view), 2,    1U << pair.axis,    pair.shape,
                         pair.strides, NULL, pair.second_strides};
  shim_call ours = shim_call_of(call->primitive, call->in_type, call->out_type, call->op, call->n);
  ours.in = in;
  ours.out = (void *)pair.out;
  ours.options.second = pair.second;
  ours.view = &view;
  enter_ours(&c, "default", &ours);
  if (!enter_cublas(&c, &pair)) return false;
  hold_contest(&c, measured);
  return true;
}

static void add_on_matrices(listing *list, point p) {
  static const size_t shapes[][2] = {{4096, 11008}, {8192, 4096}, {50257, 771}, {1001, 1003}};
  for (size_t i = 0; i < sizeof(shapes) / sizeof(shapes[0]); ++i) {
    const size_t rows = shapes[i][0];
    const size_t columns = shapes[i][1];
    for (int axis = 0; axis < 2; ++axis) {
      p.call.n = rows * columns;
      p.view = axis ? (dense_view){1, rows, columns, 1} : (dense_view){1, 1, rows, columns};
      (void)snprintf(p.view_name, sizeof(p.view_name), "[%zu, %zu] %d", rows, columns, axis);
      if (!list->wanted->n || list->wanted->n == p.call.n) add_point(list, p);
    }
  }
}

static void list_pairs(listing *list) {
  static const struct {
    gpu_op op;
    gpu_type in_type, out_type;
  } calls[] = {{GPU_DOT, GPU_F32, GPU_F32},         {GPU_DOT, GPU_BF16, GPU_F32},
               {GPU_RECURRENCE, GPU_F32, GPU_F32},  {GPU_RECURRENCE, GPU_BF16, GPU_BF16},
               {GPU_RECURRENCE, GPU_BF16, GPU_F32}, {GPU_RECURRENCE, GPU_F16, GPU_F16}};
  for (size_t call = 0; call < sizeof(calls) / sizeof(calls[0]); ++call) {
    for (int form = 0; form < (int)(sizeof(forms) / sizeof(forms[0])); ++form) {
      point p = point_of(calls[call].op == GPU_DOT ? GPU_REDUCE : GPU_SCAN_INCLUSIVE,
                         calls[call].in_type, calls[call].out_type, calls[call].op, 0);
      p.variant = forms[form].variant;
      p.job = form;
      if (form == 0 || calls[call].in_type != GPU_F16) add_on_matrices(list, p);
    }
  }
}

const suite suite_pairs = {"pairs",
                           "dots and recurrences along axes, with an input broadcast or not",
                           list_pairs, measure_pair, true};
