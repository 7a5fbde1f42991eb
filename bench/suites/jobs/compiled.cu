#include "bench/suites/jobs/compiled.h"

#include <gpuprims.cuh>

namespace code {

// NOLINTBEGIN(modernize-use-using,misc-unused-parameters): it is C too
#define OPERATOR(name, ...)                                                            \
  struct name {                                                                        \
    typedef compiled_params params;                                                    \
    __VA_ARGS__                                                                        \
    static constexpr const char *source =                                              \
        "#define FUNCTION\n"                                                           \
        "typedef struct { const float *weights; float number; } params;" #__VA_ARGS__; \
  }
#define FUNCTION static __device__

// clang-format off
#define SUM(name, may_reorder)                                               \
  OPERATOR(name,                                                             \
    enum { commutes = (may_reorder) };                                       \
    typedef float item, state, result;                                       \
    FUNCTION state identity(void) { return -0.0F; }                          \
    FUNCTION state load(item x, int64_t, const params *) { return x; }       \
    FUNCTION state combine(state a, state b) { return a + b; }               \
    FUNCTION result finish(state s, const params *) { return s; })

SUM(sum, 1);
SUM(ordered_sum, 0);

OPERATOR(box,
  enum { commutes = 1 };
  typedef struct { float at[3]; } item;
  typedef struct { item low, high; } state, result;
  FUNCTION state identity(void) {
    state s = {{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}};
    return s;
  }
  FUNCTION state load(item x, int64_t, const params *) { state s = {x, x}; return s; }
  FUNCTION state combine(state a, state b) {
    for (int d = 0; d < 3; ++d) {
      a.low.at[d] = fminf(a.low.at[d], b.low.at[d]);
      a.high.at[d] = fmaxf(a.high.at[d], b.high.at[d]);
    }
    return a;
  }
  FUNCTION result finish(state s, const params *) { return s; });

OPERATOR(weighted,
  enum { commutes = 1 };
  typedef float item, result;
  typedef struct { float sum; int count; } state;
  FUNCTION state identity(void) { state s = {0, 0}; return s; }
  FUNCTION state load(item x, int64_t index, const params *p) {
    state s = {x * p->weights[index], x > p->number};
    return s;
  }
  FUNCTION state combine(state a, state b) { a.sum += b.sum; a.count += b.count; return a; }
  FUNCTION result finish(state s, const params *) { return s.sum / (float)s.count; });

OPERATOR(returns,
  enum { commutes = 0 };
  typedef float item, result;
  typedef struct { float scale, shift; } state;
  FUNCTION state identity(void) { state s = {1, 0}; return s; }
  FUNCTION state load(item x, int64_t, const params *p) { state s = {p->number, x}; return s; }
  FUNCTION state combine(state a, state b) {
    state s = {b.scale * a.scale, fmaf(b.scale, a.shift, b.shift)};
    return s;
  }
  FUNCTION result finish(state s, const params *) { return s.shift; });
// clang-format on
// NOLINTEND(modernize-use-using,misc-unused-parameters)

// A call's pieces, as the header takes them.
template <class Code>
struct pieces {
  using value = typename Code::state;

  struct op {
    using value = typename Code::state;
    static constexpr bool commutes = Code::commutes;
    __device__ value identity() const { return Code::identity(); }
    __device__ value combine(value a, value b) const { return Code::combine(a, b); }
  };

  struct transform {
    __device__ value operator()(typename Code::item x) const { return Code::load(x, 0, nullptr); }
  };

  struct loading {
    const typename Code::item *in;
    compiled_params given;
    __device__ value operator()(size_t i) const { return Code::load(in[i], int64_t(i), &given); }
  } load;

  struct storing {
    typename Code::result *out;
    __device__ void operator()(size_t i, value s) const { out[i] = Code::finish(s, nullptr); }
  } store;

  gpuprims::options with;

  explicit pieces(const shim_call *call)
      : load{static_cast<const typename Code::item *>(call->in),
             *static_cast<const compiled_params *>(call->options.params)},
        store{static_cast<typename Code::result *>(call->out)} {
    with.flags = call->options.flags;
  }
};

gpu_status run_sum(const shim_call *c) {
  const pieces<sum> p(c);
  const pieces<sum>::op op = {};
  const float *in = p.load.in;
  float *out = p.store.out;
  const size_t n = c->shape.n;
  const bool scans = is_scan(&c->shape);
  if (c->by_key.is_set) {
    const auto *keys = static_cast<const int32_t *>(c->by_key.keys);
    return scans ? gpuprims::scan_by_key_inclusive(keys, in, out, n, op, c->stream)
                 : gpuprims::reduce_by_key(keys, in, nullptr, out,
                                           static_cast<int64_t *>(c->by_key.out_count), n, op,
                                           c->stream);
  }
  if (const gpu_segments *segments = c->shape.segments) {
    return scans ? gpuprims::segmented_scan_inclusive(in, out, n, *segments, op, c->stream)
                 : gpuprims::segmented_reduce(in, out, n, *segments, op, c->stream);
  }
  return scans ? gpuprims::scan_inclusive(in, out, n, op, c->stream)
               : gpuprims::reduce(in, out, n, op, c->stream);
}

gpu_status run_ordered_sum(const shim_call *c) {
  const pieces<ordered_sum> p(c);
  const pieces<ordered_sum>::op op = {};
  return c->view ? gpuprims::axis_reduce(p.load.in, p.store.out, *c->view, op, c->stream)
                 : gpuprims::reduce(p.load.in, p.store.out, c->shape.n, op, c->stream);
}

gpu_status run_box(const shim_call *c) {
  const pieces<box> p(c);
  return gpuprims::reduce(p.load.in, p.store.out, c->shape.n, pieces<box>::op{}, c->stream,
                          pieces<box>::transform{});
}

gpu_status run_weighted(const shim_call *c) {
  const pieces<weighted> p(c);
  return gpuprims::reduce(p.load, p.store, c->shape.n, pieces<weighted>::op{}, c->stream);
}

gpu_status run_returns(const shim_call *c) {
  const pieces<returns> p(c);
  const auto rows = int64_t(c->shape.segments->count);
  const int64_t shape[] = {rows, int64_t(c->shape.n) / rows};
  const gpu_view view = {sizeof(view), 2, 2, shape, nullptr, nullptr, nullptr};
  return gpuprims::axis_scan_inclusive(p.load, p.store, view, pieces<returns>::op{}, c->stream,
                                       p.with);
}

template <class Code>
constexpr compiled_operator described(gpu_status (*run)(const shim_call *)) {
  return {Code::source, sizeof(typename Code::item), sizeof(typename Code::result), run};
}

}  // namespace code

const compiled_operator compiled_sum = code::described<code::sum>(code::run_sum);
const compiled_operator compiled_ordered_sum =
    code::described<code::ordered_sum>(code::run_ordered_sum);
const compiled_operator compiled_box = code::described<code::box>(code::run_box);
const compiled_operator compiled_weighted = code::described<code::weighted>(code::run_weighted);
const compiled_operator compiled_returns = code::described<code::returns>(code::run_returns);
