// The sources and the sinks of statistics. A statistic is a monoid that also has
//   result                  the type of number that it gives
//   of(source, number)      a number as a value
//   finish(sink, value)     a value as a result
//   resume(sink, result)    the reverse, for `init`
// `source` and `sink` tell it the call's operator and flags, so that one kernel serves several.
#ifndef PRIMITIVES_OPERATORS_STATISTIC_CUH_
#define PRIMITIVES_OPERATORS_STATISTIC_CUH_

#include "primitives/operators/any_type.cuh"
#include "primitives/operators/operands.h"

namespace gpuprims::internal {

struct statistic_defaults {
  // add(source, total, number) is quicker than combine(total, of(source, number)).
  static constexpr bool adds = false;
  // pair_op writes two results, finish() and then finish_second().
  static constexpr gpu_op pair_op = GPU_OP_32_BITS;
  // Without this there is no need of resume(), as the host refuses `init`.
  static constexpr bool resumes = true;
};

// ---- Inputs: how items are read, and become numbers ----

template <class T>
struct array_input : gp_source, source_defaults {
  using item = T;

  __device__ const T *array() const { return static_cast<const T *>(in); }
  __device__ unsigned bytes_of_each() const { return sizeof(T); }
  __device__ T read(const void *from, int64_t at) const { return static_cast<const T *>(from)[at]; }
  __device__ accumulator<T> number_in(T one) const { return static_cast<accumulator<T>>(one); }
};

// It serves every type with one kernel, at a cost in speed.
template <class Number>
struct any_input : gp_source, source_defaults {
  static constexpr bool is_array = false;
  using item = uint64_t;

  __device__ unsigned bytes_of_each() const { return bytes_in(type); }
  __device__ item read(const void *from, int64_t at) const { return read_number(from, at, type); }
  __device__ item fetch(uint64_t at) const { return read(in, static_cast<int64_t>(at)); }
  __device__ Number number_in(item bits) const { return decoded<Number>(bits, type); }
};

template <class Input, class T = typename Input::item>
struct paired_input : Input {
  static constexpr bool is_array = false, is_paired = true;
  using item = pair_of<T>;

  __device__ two_arrays<T> arrays() const {
    return {static_cast<const T *>(this->in), static_cast<const T *>(this->second)};
  }
  __device__ item fetch(uint64_t at, uint64_t of_second) const {
    return {this->read(this->in, static_cast<int64_t>(at)),
            this->read(this->second, static_cast<int64_t>(of_second))};
  }
  __device__ item fetch(uint64_t at) const { return fetch(at, at); }

  __device__ auto number_in(const item &both) const {
    return pair_of<decltype(Input::number_in(both.first))>{Input::number_in(both.first),
                                                           Input::number_in(both.second)};
  }
};

template <class T>
__device__ bool is_nan(const pair_of<T> &both) {
  return is_nan(both.first) | is_nan(both.second);
}

template <class Input, class Statistic>
struct statistic_source : Input {
  using item = typename Input::item;
  using value = typename Statistic::value;

  __device__ value map(const item &one, place = {}) const {
    const auto number = this->number_in(one);
    value mapped = Statistic::of(*this, number);
    if (this->skip_nan & is_nan(number)) mapped = Statistic::identity();
    return mapped;
  }

  __device__ value add(value total, const item &one) const {
    const auto number = this->number_in(one);
    if (this->skip_nan & is_nan(number)) return total;
    if constexpr (Statistic::adds) {
      return Statistic::add(*this, total, number);
    } else {
      return Statistic::combine(total, Statistic::of(*this, number));
    }
  }

  template <class Op>
  static __device__ value fold_item(const Op &op, const value &total, const item &one, place) {
    return op.source.add(total, one);
  }

  template <class Pack>
  __device__ value total_of(const Pack &items) const {
    value total = map(items.item[0]);
    GP_UNROLL
    for (int i = 1; i < items.count; ++i) total = add(total, items.item[i]);
    return total;
  }

  // One branch for the pack spares each item the test for NaN.
  template <class Op, class Pack>
  static __device__ value fold_pack(const Op &op, const value &total, const Pack &items, place) {
    statistic_source skipping_none = op.source;
    skipping_none.skip_nan = false;
    value of_pack;
    if (is_float<item> && op.source.skip_nan) {
      of_pack = op.source.total_of(items);
    } else {
      of_pack = skipping_none.total_of(items);
    }
    return op.combine(total, of_pack);
  }
};

// ---- Sinks ----

template <class Out, class Statistic>
struct statistic_sink : gp_sink, sink_defaults {
  using output = Out;
  using value = typename Statistic::value;

  __device__ Out *array() const { return static_cast<Out *>(out); }
  __device__ Out finish(const value &total) const {
    return static_cast<Out>(Statistic::finish(*this, total));
  }
  __device__ value resume(Out init) const {
    return Statistic::resume(*this, static_cast<accumulator<Out>>(init));
  }
  __device__ void store(uint64_t at, const value &total, uint64_t) const {
    array()[at] = finish(total);
  }
};

// For every output type. That costs a reduction nothing, as it writes little.
template <class Statistic>
struct any_sink : gp_sink, sink_defaults {
  static constexpr bool is_array = false, converts = true;
  using output = uint64_t;
  using value = typename Statistic::value;

  __device__ output read(const void *from) const { return read_number(from, 0, type); }
  __device__ void write(uint64_t at, output bits) const { write_number(out, at, type, bits); }
  __device__ output finish(const value &total) const {
    return encoded(Statistic::finish(*this, total), type);
  }
  __device__ value resume([[maybe_unused]] output init) const {
    if constexpr (Statistic::resumes) {
      return Statistic::resume(*this, decoded<typename Statistic::result>(init, type));
    } else {
      return {};
    }
  }

  __device__ void store(uint64_t at, const value &total, uint64_t) const {
    if constexpr (Statistic::pair_op != statistic_defaults::pair_op) {
      if (op == Statistic::pair_op) {
        at *= 2;
        write(at + 1, encoded(Statistic::finish_second(*this, total), type));
      }
    }
    write(at, finish(total));
  }
};

// ---- Operators ----

template <class Input, class Statistic, class Sink = any_sink<Statistic>>
using statistic_op = operator_of<statistic_source<Input, Statistic>, Statistic, Sink>;

template <class T, class Statistic>
using reduction_op = statistic_op<array_input<T>, Statistic>;

template <class In, class Out, class Statistic>
using scan_op = statistic_op<array_input<In>, Statistic, statistic_sink<Out, Statistic>>;

// For calls too rare to earn kernels of their own.
template <class Statistic>
using any_type_op = statistic_op<any_input<typename Statistic::result>, Statistic>;

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_STATISTIC_CUH_
