// The built-in operators: arithmetic joined to types, init and GPU_SKIP_NAN.
#ifndef PRIMITIVES_KERNELS_OPERATORS_CUH_
#define PRIMITIVES_KERNELS_OPERATORS_CUH_

#include "primitives/device/operator.cuh"
#include "primitives/kernels/arithmetic.cuh"

namespace gpuprims::internal {

template <class In, class Out, class Arithmetic>
struct builtin_op : operator_defaults {
  using input = In;
  using value = accumulator<Out>;
  using output = Out;
  static constexpr bool is_plain_sum = std::is_same_v<Arithmetic, sum>;
  static constexpr bool marks_absence = std::is_same_v<Arithmetic, sum_of_present>;

  gp_operands operands;  // the only member: the host passes a gp_operands for the whole operator

  __device__ value identity() const {
    if constexpr (marks_absence) {
      return bits_as<value>(bits_of<value>{sum_of_present::absent<value>});
    } else {
      return Arithmetic::template identity<Out>;
    }
  }

  __device__ bool skips(In item) const {
    return !is_plain_sum && (marks_absence || operands.skip_nan) &&
           is_nan(static_cast<accumulator<In>>(item));
  }

  __device__ value load(In item, uint64_t /*index*/) const {
    return skips(item) ? identity() : static_cast<value>(static_cast<accumulator<In>>(item));
  }

  __device__ value combine(value a, value b) const { return Arithmetic::apply(a, b); }

  __device__ value init() const {
    const auto given = static_cast<value>(operands.init ? *static_cast<const Out *>(operands.init)
                                                        : bits_as<Out>(operands.init_bits));
    if constexpr (marks_absence) {
      if (sum_of_present::is_absent(given)) return bits_as<value>(~bits_of<value>{0});  // still NaN
    }
    return given;
  }

  __device__ seed<value> start() const {
    value first = operands.has_init ? init() : identity();
    bool is_empty = !operands.has_init;
    GP_NO_UNROLL
    for (unsigned i = 0; i < operands.partial_count; ++i) {
      const gp_partial partial = static_cast<const gp_partial *>(operands.partials)[i];
      if (partial.has_items) first = combine(first, bits_as<value>(partial.accumulator));
      is_empty &= !partial.has_items;
    }
    return {first, is_plain_sum && is_empty ? value{0} : first};
  }

  static __device__ void store_whole(const builtin_op &op, const gp_args &args, value result) {
    if (!op.operands.writes_partial) return store(op, args, 0, result, 0);
    *static_cast<gp_partial *>(args.out) = {bits_as<uint64_t>(result), args.n > 0};
  }

  static __device__ Out to_output(const builtin_op &, value result) {
    if constexpr (marks_absence) result = sum_of_present::is_absent(result) ? 0 : result;
    return static_cast<Out>(result);
  }

  static __device__ value fold_pack(const builtin_op &op, value total, const pack<In> &items,
                                    uint64_t index) {
    if constexpr (is_plain_sum && !is_float<In> && sizeof(In) < 4) {
      // A pack of narrow integers cannot overflow 32 bits, and 64-bit additions cost double.
      accumulator<In> of_pack = 0;
      GP_UNROLL
      for (const In item : items.item) of_pack += item;
      return total + static_cast<value>(of_pack);
    } else {
      return operator_defaults::fold_pack(op, total, items, index);
    }
  }
};

// Argmin and argmax.
template <class T, class Extremum>
struct arg_op : operator_defaults {
  using plain_op = builtin_op<T, T, Extremum>;
  using key = typename plain_op::value;
  using input = T;
  using output = T;
  struct value {
    key best;
    uint64_t index;
  };
  static constexpr uint64_t nowhere = ~uint64_t{0};  // loses every tie, and is written as -1

  gp_operands operands;

  __device__ plain_op plain() const { return {{}, operands}; }

  // Arithmetic and not && and ||, which would put branches between a thread's loads.
  static __device__ bool ties(key a, key b) {
    return 2 * same_bits(a, b) + is_nan(a) + is_nan(b) >= 2;
  }

  __device__ value identity() const { return {plain().identity(), nowhere}; }

  __device__ value load(T item, uint64_t index) const {
    return {plain().load(item, index), plain().skips(item) ? nowhere : index};
  }

  __device__ value combine(const value &a, const value &b) const {
    const bool a_wins =
        ties(a.best, b.best) ? a.index <= b.index : ties(plain().combine(a.best, b.best), a.best);
    return {a_wins ? a.best : b.best, a_wins ? a.index : b.index};
  }

  __device__ seed<value> start() const { return {identity(), identity()}; }

  // Most packs hold no new best, so look for the position only in those that do.
  static __device__ value fold_pack(const arg_op &op, value total, const pack<T> &items,
                                    uint64_t index) {
    const key best = plain_op::fold_pack(op.plain(), total.best, items, index);
    if (ties(best, total.best) && total.index != nowhere) return total;
    int position = -1;
    GP_UNROLL
    for (int i = items.count - 1; i >= 0; --i) {
      const T item = items.item[i];
      if (ties(static_cast<key>(item), best) && !op.plain().skips(item)) position = i;
    }
    return {best, position < 0 ? nowhere : index + position};
  }

  static __device__ void store(const arg_op &, const gp_args &args, uint64_t at,
                               const value &result, uint64_t origin) {
    if (args.out) static_cast<T *>(args.out)[at] = static_cast<T>(result.best);
    args.out_index[at] = result.index == nowhere ? -1 : static_cast<int64_t>(result.index - origin);
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_KERNELS_OPERATORS_CUH_
