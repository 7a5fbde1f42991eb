// Argmin and argmax: a minimum or maximum of numbers, with its index.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_ARG_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_ARG_CUH_

#include "primitives/operators/built_in/numbers.cuh"

namespace gpuprims::internal {

constexpr uint64_t kNowhere = ~uint64_t{0};  // loses every tie, and is written as -1

// Whether `key` is as good as `best`, which is the extremum of `key` and other keys. Here and
// below, conditions are worked out before they are joined, or there would be branches between a
// thread's loads.
template <class Key>
__device__ bool attains(Key key, Key best) {
  const bool is_same_number = same_bits(key, best);
  const bool beats_all = is_nan(key);
  return is_same_number || beats_all;
}

template <class Extremum, class Index = uint64_t>
struct arg_monoid : monoid_defaults {
  static constexpr bool is_exact = true;
  static constexpr Index nowhere = static_cast<Index>(kNowhere);

#pragma pack(push, 4)  // padding would be shuffled, posted and polled too
  struct value {
    typename Extremum::value best;
    Index index;
  };
#pragma pack(pop)

  static __device__ value identity() { return {Extremum::identity(), nowhere}; }

  static __device__ value combine(const value &a, const value &b) {
    const auto best = Extremum::combine(a.best, b.best);
    const bool a_attains = attains(a.best, best);
    const bool b_attains = attains(b.best, best);
    const bool a_is_first = a.index <= b.index;
    const bool a_wins = !b_attains || (a_attains && a_is_first);
    return {a_wins ? a.best : b.best, a_wins ? a.index : b.index};
  }
};

// This folder notes only which few items last changed the extremum, and at the end looks there.
template <class Op, class Extremum>
struct arg_folder {
  static constexpr int few = 4;
  typename Extremum::value best;
  int last_change;  // is the number of the first of those items

  template <class Slice, class Where>
  __device__ void begin(const Op &, const Slice &, Where) {
    best = Extremum::identity();
    last_change = 0;
  }

  template <class T, int count, class Where>
  __device__ void add(const Op &op, const T (&items)[count], int first, Where) {
    auto before = best;
    GP_UNROLL
    for (int i = 0; i < count; ++i) {
      const auto with_it = Extremum::combine(best, op.source.widen(items[i]));
      if (!op.source.skips(items[i])) best = with_it;
      if (i % few < few - 1 && i < count - 1) continue;
      if (!same_bits(best, before)) last_change = first + i / few * few;
      before = best;
    }
  }

  template <class Slice, class Where>
  __device__ typename Op::value total(const Op &op, const Slice &slice, Where where) const {
    int found = last_change;
    GP_NO_UNROLL
    for (; found < slice.count; ++found) {
      const auto number = slice[found];
      const bool counts = !op.source.skips(number);
      if (attains(op.source.widen(number), best) && counts) break;
    }
    return {best, found < slice.count ? where(found).index : kNowhere};
  }
};

// This folder keeps the pack that holds the extremum, and at the end looks there. Each pack comes
// before the one that is kept, and so wins a tie.
template <class Op, class Extremum, class T = typename Op::item>
struct arg_pack_folder {
  typename Extremum::value best = Extremum::identity();
  uint4 kept = {};
  uint64_t first_kept = kNowhere;

  __device__ explicit arg_pack_folder(const Op &) {}

  __device__ void add(const Op &op, const pack<T> &items, uint64_t first) {
    const number_op<T, T, Extremum> plain = {{}, op.source, {}, {}, {}};
    const auto of_pack =
        number_source<T, Extremum>::fold_pack(plain, Extremum::identity(), items, {});
    bool counts = false;
    GP_UNROLL
    for (const T number : items.item) counts |= !op.source.skips(number);
    best = Extremum::combine(best, of_pack);
    if (attains(of_pack, best) & counts) {
      kept = bits_as<uint4>(items);
      first_kept = first;
    }
  }

  __device__ typename Op::value total(const Op &op) const {
    const auto items = bits_as<pack<T>>(kept);
    unsigned position = 0;
    GP_UNROLL
    for (int i = items.count - 1; i >= 0; --i) {
      const bool counts = !op.source.skips(items.item[i]);
      if (attains(op.source.widen(items.item[i]), best) && counts) position = i;
    }
    return {best, first_kept | position};  // A pack starts at a multiple of its count.
  }
};

template <class T, class Extremum>
struct arg_source : number_source<T, Extremum> {
  template <class Op>
  using folder = arg_folder<Op, Extremum>;
  template <class Op>
  using pack_folder = arg_pack_folder<Op, Extremum>;
  using numbers = number_source<T, Extremum>;
  using value = typename arg_monoid<Extremum>::value;

  __device__ value map(T number, place at) const {
    return {numbers::map(number, at), this->skips(number) ? kNowhere : at.index};
  }
};

template <class T, class Extremum>
struct arg_sink : number_sink<T, Extremum> {
  static constexpr bool carries = false;

  using found = typename arg_monoid<Extremum>::value;

  static __device__ int64_t index_of(const found &result, uint64_t origin) {
    return result.index == kNowhere ? -1 : static_cast<int64_t>(result.index - origin);
  }

  __device__ void store(uint64_t at, const found &result, uint64_t origin) const {
    if (this->out) this->array()[at] = this->finish(result.best);
    this->out_index[at] = index_of(result, origin);
  }

  template <int count>
  static __device__ void store_adjacent(const arg_sink &sink, uint64_t at,
                                        const found (&results)[count], uint64_t origin) {
    adjacent<T, count> values;
    adjacent<int64_t, count> indices;
    GP_UNROLL
    for (int k = 0; k < count; ++k) {
      values.of[k] = sink.finish(results[k].best);
      indices.of[k] = index_of(results[k], origin);
    }
    if (sink.out) values.store_to(sink.array() + at);
    indices.store_to(sink.out_index + at);
  }
};

template <class Op, class T, class Extremum>
struct tile_local_op<Op, arg_source<T, Extremum>> : arg_monoid<Extremum, uint32_t> {
  using monoid = arg_monoid<Extremum, uint32_t>;
  using value = typename monoid::value;
  const Op &op;

  __device__ tile_local_op(const Op &of_call) : op(of_call) {}

  // A later item loses a tie, so there are no positions to compare.
  template <class Where>
  __device__ value fold_item(const value &total, T number, int position, Where) const {
    const bool counts = !op.source.skips(number);
    const auto with_it = Extremum::combine(total.best, op.source.widen(number));
    const bool wins = !same_bits(with_it, total.best) | (total.index == monoid::nowhere);
    return {counts ? with_it : total.best,
            (counts & wins) ? static_cast<uint32_t>(position) : total.index};
  }

  template <class Where>
  __device__ typename Op::value widen(const value &total, Where where) const {
    const uint64_t index = where(static_cast<int>(total.index)).index;
    return {total.best, total.index == monoid::nowhere ? kNowhere : index};
  }
};

// The operator that finds where a minimum's or maximum's result is.
template <class Op, class T = typename Op::item, class Extremum = typename Op::monoid_type>
using arg_op = operator_of<arg_source<T, Extremum>, arg_monoid<Extremum>, arg_sink<T, Extremum>>;

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_ARG_CUH_
