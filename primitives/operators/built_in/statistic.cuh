// The sources of statistics, and their operators. A statistic is a monoid that also has
//   result                  the type of number that it gives
//   of(source, number)      a number as a value
//   finish(sink, value)     a value as a result
//   resume(sink, result)    the reverse, for `init`
// A statistic that settles a value into another type has finish() of that type too, and
//   step(source, settled, number)
// `source` and `sink` tell a statistic the call's operator and flags, so that one kernel serves
// several.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_STATISTIC_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_STATISTIC_CUH_

#include "primitives/operators/built_in/any_type.cuh"
#include "primitives/operators/built_in/operands.h"
#include "primitives/operators/built_in/statistic_sinks.cuh"

namespace gpuprims::internal {

// Unless it skips NaN, this folder readies its total just once.
template <class Op>
struct statistic_folder : plain_folder<Op> {
  using plain_folder<Op>::so_far;

  template <class Slice, class Where>
  __device__ void begin(const Op &op, const Slice &slice, Where where) {
    so_far = op.identity();
    if (!op.source.skip_nan && slice.count > 0)
      so_far = Op::open(op.source, so_far, op.source.number_of(slice[0], where(0)));
  }

  template <class Item, int count, class Where>
  __device__ void add(const Op &op, const Item (&items)[count], int first, Where where) {
    GP_UNROLL
    for (int i = 0; i < count; ++i) {
      const auto number = op.source.number_of(items[i], where(first + i));
      so_far =
          op.source.skip_nan ? op.source.add(so_far, number) : op.source.extend(so_far, number);
    }
  }
};

// This is Folder if the operator's items are narrow integers.
template <class Op, class Folder>
using narrow_or_statistic_folder =
    either<is_narrow_integer<typename Op::item>, Folder, statistic_folder<Op>>;

struct statistic_defaults {
  // add(source, total, number) is quicker than combine(total, of(source, number)).
  static constexpr bool adds = false;
  // pair_op writes two results, finish() and then finish_second().
  static constexpr gpu_op pair_op = kNoOp;
  // Results that are stored together have a copy of finish() for usual_op alone, with no branch.
  static constexpr gpu_op usual_op = kNoOp;
  // A statistic that does not resume needs no resume(), as the host refuses `init`.
  static constexpr bool resumes = true;
  // The host allows GPU_SKIP_NAN.
  static constexpr bool may_skip = true;
  // An item is skipped by taking the number one in its place, which needs no branch.
  static constexpr bool skips_as_one = false;
  // gp_source.squares is 0 or 1, and chooses what to do with each item.
  static constexpr bool may_square = false;

  template <class Op>
  using folder = statistic_folder<Op>;

  // While the source is_hasty, add() and a reduction's append() leave out their rare cases, and
  // give a value that is_spoiled() if they meet one. The items are then folded again, without
  // haste.
  static constexpr bool may_hasten = false;

  // Readies a total for add(), given the next number.
  template <class Value, class Number>
  static __device__ Value open(const gp_source &, const Value &total, const Number &) {
    return total;
  }
};

// ---- Inputs: how items are read, and become numbers ----

template <class T>
struct array_input : gp_source, source_defaults {
  static constexpr bool may_have_nan = is_float<T>;
  using item = T;

  __device__ const T *array() const { return static_cast<const T *>(in); }
  __device__ accumulator<T> number_of(T one, place) const {
    return static_cast<accumulator<T>>(one);
  }
};

// This input serves every type with one kernel, at a cost in speed.
template <class Number>
struct any_input : gp_source, source_defaults {
  static constexpr bool is_array = false, may_have_nan = is_float<Number>;
  using item = uint64_t;

  __device__ item fetch(uint64_t offset) const { return read_number(in, offset, type); }
  __device__ Number number_of(item bits, place) const { return decoded<Number>(bits, type); }
};

// This input serves every type of one size, for a call that widens.
template <class Bits, class Number>
struct sized_input : array_input<Bits> {
  static constexpr bool may_have_nan = is_float<Number>;

  __device__ Number number_of(Bits bits, place) const {
    if constexpr (is_float<Number>) {
      return decoded<Number>(bits, sizeof(Bits) == 4       ? GPU_F32
                                   : this->type == GPU_F16 ? GPU_F16
                                                           : GPU_BF16);
    } else {
      return sign_extended(bits, has_sign_to_extend(this->type) ? kSignBit<Bits> : 0);
    }
  }
};

template <class Input, class T = typename Input::item>
struct paired_input : Input {
  static constexpr bool is_paired = true;

  __device__ Input input(bool is_second) const {
    Input one = *this;
    if (is_second) one.in = this->second;
    return one;
  }
  __device__ Input other() const { return input(true); }

  __device__ auto number_of(const pair_of<T> &both, place at) const {
    const auto first = Input::number_of(both.first, at);
    return pair_of<decltype(+first)>{first, Input::number_of(both.second, at)};
  }
  __device__ auto number_of(T one, const paired_place<T> &at) const {
    return number_of(pair_of<T>{one, at.second}, at);
  }
  __device__ auto number_of(T one, place at) const {
    const Input of_second = other();
    return number_of(pair_of<T>{one, item_at(of_second, cursor_of(of_second, at.offset))}, at);
  }
};

template <class T>
__device__ bool is_nan(const pair_of<T> &both) {
  return is_nan(both.first) | is_nan(both.second);
}

template <class Input, class Statistic>
struct statistic_source : Input {
  static constexpr bool is_rare = !is_float<typename Input::item>;
  using value = typename Statistic::value;
  template <class Op>
  using folder = typename Statistic::template folder<Op>;

  template <class Item, class Place>
  __device__ auto number_of(const Item &one, const Place &at) const {
    const auto number = Input::number_of(one, at);
    if constexpr (Statistic::skips_as_one) {
      return this->skip_nan && is_nan(number) ? 1 : number;
    } else {
      return number;
    }
  }

  template <class Number>
  __device__ bool skips(const Number &number) const {
    return (Statistic::may_skip && !Statistic::skips_as_one) & this->skip_nan & is_nan(number);
  }

  // The total must have been readied for add().
  template <class Number>
  __device__ value extend(const value &total, const Number &number) const {
    if constexpr (Statistic::adds) {
      return Statistic::add(*this, total, number);
    } else {
      return Statistic::combine(total, Statistic::of(*this, number));
    }
  }

  template <class Number>
  __device__ value add(const value &total, const Number &number) const {
    if (skips(number)) return total;
    return extend(Statistic::open(*this, total, number), number);
  }

  template <class Item, class Place = place>
  __device__ value map(const Item &one, const Place &at) const {
    const auto number = this->number_of(one, at);
    return chosen(skips(number), Statistic::identity(), Statistic::of(*this, number));
  }

  template <class Op, class Item, class Place>
  static __device__ value fold_item(const Op &op, const value &total, const Item &one,
                                    const Place &at) {
    return op.source.add(total, op.source.number_of(one, at));
  }

  template <class Op, class Running, class Item, class Place>
  static __device__ Running scan_item(const Op &op, const Running &total, const Item &one,
                                      const Place &at) {
    if constexpr (is_same<Running, value>) {
      return fold_item(op, total, one, at);
    } else {
      static_assert(!Statistic::may_skip || Statistic::skips_as_one);
      return Statistic::step(op.source, total, op.source.number_of(one, at));
    }
  }

  template <class Op, class Pack>
  static __device__ value fold_pack(const Op &op, const value &total, const Pack &items, place at) {
    value of_pack = op.source.map(items.item[0], at);
    GP_UNROLL
    for (int i = 1; i < items.count; ++i)
      of_pack = op.source.add(of_pack, op.source.number_of(items.item[i], at));
    if constexpr (Statistic::may_hasten) return Statistic::append(op.source, total, of_pack);
    return op.combine(total, of_pack);
  }

  template <class Op, class Fold>
  static __device__ auto in_haste(const Op &op, Fold fold) {
    if constexpr (Statistic::may_hasten) {
      Op known = op;
      if (!Statistic::may_skip || usually(!op.source.skip_nan)) {
        known.source.skip_nan = false;
        known.source.is_hasty = true;
        bool is_spoiled = false;
        const auto check = [&](const value &total) { is_spoiled |= Statistic::is_spoiled(total); };
        const value total = fold(known, check);
        check(total);
        if (usually(!__any_sync(kAllLanes, is_spoiled))) return total;
      }
      known.source.skip_nan = Statistic::may_skip && op.source.skip_nan;
      known.source.is_hasty = false;
      return source_defaults::in_haste(known, fold);
    } else {
      return source_defaults::in_haste(op, fold);
    }
  }

  static constexpr bool needs_haste = Statistic::may_hasten && !Statistic::may_skip;

  template <class Op>
  static __device__ Op hastened(Op op) {
    op.source.is_hasty = true;
    return op;
  }

  __device__ bool is_seldom_run() const { return needs_haste && !this->is_hasty; }

  // One branch here spares each item several instructions.
  template <class Op, class Fold>
  static __device__ auto with_constants(const Op &op, Fold fold) {
    const auto fold_with = [&](bool skip_nan, uint64_t squares) {
      Op known = op;
      known.source.skip_nan = skip_nan;
      if (Statistic::may_square && !skip_nan) known.source.squares = squares;
      return fold(known);
    };
    if constexpr (Statistic::may_hasten) {
      return fold(op);  // in_haste() makes the choices
    } else {
      if (__builtin_expect(Input::may_have_nan && Statistic::may_skip && op.source.skip_nan, 0))
        return fold_with(true, 0);
      if constexpr (Statistic::may_square) {
        if (op.source.squares) return fold_with(false, 1);
      }
      return fold_with(false, 0);
    }
  }
};

// ---- Operators ----

template <class Input, class Statistic, class Sink = any_sink<Statistic>>
using statistic_op = operator_of<statistic_source<Input, Statistic>, Statistic, Sink>;

template <class T, class Statistic>
using reduction_op = statistic_op<array_input<T>, Statistic>;

template <class In, class Out, class Statistic>
using scan_op = statistic_op<array_input<In>, Statistic, statistic_sink<Out, Statistic>>;

// Calls that are too rare to earn kernels of their own share this operator.
template <class Statistic>
using any_type_op = statistic_op<any_input<typename Statistic::result>, Statistic>;

template <class T>
using unsigned_like = either<sizeof(T) <= 2, either<sizeof(T) == 1, uint8_t, uint16_t>, bits_of<T>>;

template <class T, class Statistic, class Sink = any_sink<Statistic>>
using widening_op =
    statistic_op<sized_input<unsigned_like<T>, typename Statistic::result>, Statistic, Sink>;

template <class In, class Out, class Statistic>
using widening_scan_op = widening_op<In, Statistic, statistic_sink<Out, Statistic>>;

// A family that is to have few kernels takes the stand-in of each operator.
template <class Op>
struct stand_in {
  using op = Op;
};

template <class Bits, class Number, class Statistic, class Sink>
struct stand_in<statistic_op<sized_input<Bits, Number>, Statistic, Sink>> {
  using op = any_type_op<Statistic>;
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_STATISTIC_CUH_
