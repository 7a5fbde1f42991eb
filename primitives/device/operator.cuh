// What the kernels ask of an operator. It has three parts, and each derives from its defaults
// below.
//
// A source makes values.
//   item                      the type read
//   array(), or fetch(offset) where the items are, or one of them
//   map(item, place)          an item as a value
// A monoid combines them.
//   value                     up to GP_MAX_STATE_BYTES, copied as bytes
//   identity()                changes no value that it is combined with
//   combine(earlier, later)   associative
// A sink finishes and stores them.
//   output                    the type written, and that of `init`
//   finish(value)             a value as an output
//   resume(output)            the reverse, for `init`
//   array()                   where a scan's outputs go; without it they go to store()
//   store(at, value, origin)  writes result number `at`, whose items began at index `origin`
#ifndef PRIMITIVES_DEVICE_OPERATOR_CUH_
#define PRIMITIVES_DEVICE_OPERATOR_CUH_

#include "primitives/device/layout.h"
#include "primitives/device/near.cuh"
#include "primitives/device/prefix.cuh"
#include "primitives/device/stream.cuh"
#include "primitives/device/traits.cuh"

namespace gpuprims::internal {

// Where an item is: in its array, and in the order of the call.
struct place {
  uint64_t offset, index;
};

// With the item that is there in the second input.
template <class T>
struct paired_place : place {
  T second;
};

struct source_defaults {
  static constexpr bool is_array = true;
  // It has a second input like the first, as the source other(), and maps a paired_place too.
  static constexpr bool is_paired = false;
  // It has fold_run(run, where), for the total of a staged_run.
  static constexpr bool folds_runs = false;

  // Returns fold(op, check). A source may first try that with an operator that leaves out its rare
  // cases, so any total but the one returned must go through check(total). Whole warps call.
  template <class Op, class Fold>
  static __device__ auto in_haste(const Op &op, Fold fold) {
    return fold(op, [](const auto &) {});
  }

  // Returns fold(op), likewise, of an operator whose choices the compiler knows.
  template <class Op, class Fold>
  static __device__ auto with_constants(const Op &op, Fold fold) {
    return fold(op);
  }

  // Adds an item to a total of earlier items.
  template <class Op, class T = typename Op::value>
  static __device__ T fold_item(const Op &op, const T &total, const typename Op::item &item,
                                place at) {
    return op.combine(total, op.source.map(item, at));
  }

  // Takes a scan's running total, which began as a settled prefix, past an item.
  template <class Op, class Running, class Place>
  static __device__ Running scan_item(const Op &op, const Running &total,
                                      const typename Op::item &item, const Place &at) {
    return Op::source_type::fold_item(op, total, item, at);
  }

  // Adds a pack, whose first item is at `first`, to a total of earlier items.
  template <class Op, class T = typename Op::value>
  static __device__ T fold_pack(const Op &op, T total, const pack<typename Op::item> &items,
                                place first) {
    T values[pack<typename Op::item>::count];
    GP_UNROLL
    for (int i = 0; i < items.count; ++i)
      values[i] = op.source.map(items.item[i], {first.offset + i, first.index + i});
    return op.combine(total, fold_tree(values, [&](T a, T b) { return op.combine(a, b); }));
  }
};

struct monoid_defaults {
  // Lets a flat reduction swap operands.
  static constexpr bool commutes = true;
  // No items give value{}, and not the identity: a float sum's is -0.
  static constexpr bool empty_is_zero = false;
  // combine() takes several instructions, though the value is narrow.
  static constexpr bool is_slow = false;
  // combine() rounds, and scans must not let that put their outputs out of order; see prefix.cuh.
  static constexpr bool nests = false;

  // What a scan's outputs need of their prefix. A monoid may make that another type, which its
  // source scans and its sink finishes in fewer instructions.
  template <class T>
  static __device__ T settle(const T &before) {
    return before;
  }

  // total_with(), for each output of a scan. A monoid may have a quicker way.
  template <class Op, class T, int levels>
  static __device__ T add_prefix(const Op &op, const prefix<T, levels> &before, const T &later) {
    return total_with(op, before, later);
  }
};

struct sink_defaults {
  static constexpr bool is_array = true;
  // The gp_carry applies. Without this there is no need of resume().
  static constexpr bool carries = true;
  // The host allows `init`. Without this only the partials of a flat call are carried.
  static constexpr bool resumes = true;
  // `init` is a value, and no output.
  static constexpr bool init_is_value = false;
  // resume(finish(value)) leads to the same outputs as the value does.
  static constexpr bool is_lossless = false;
  // Outputs are floats of less precision than the values.
  static constexpr bool rounds = false;
  // An output stands for one of a type that only the call knows. read(address) gets one from
  // memory, and write(at, output) puts it there.
  static constexpr bool converts = false;
};

// An item's place in a source or a sink, which steps like a pointer and is one where it can be.
template <class End>
__device__ auto cursor_of(const End &end, uint64_t offset) {
  if constexpr (End::is_array) {
    return end.array() + offset;
  } else {
    return offset;
  }
}

template <class Source, class Cursor>
__device__ typename Source::item item_at(const Source &source, Cursor at) {
  if constexpr (Source::is_array) {
    return *at;
  } else {
    return source.fetch(at);
  }
}

// One of a scan's outputs, finished already.
template <class Sink, class Cursor, class Output>
__device__ void store_output(const Sink &sink, Cursor at, Output output) {
  if constexpr (Sink::is_array) {
    *at = output;
  } else if constexpr (Sink::converts) {
    sink.write(at, output);
  } else {
    sink.store(at, output, 0);
  }
}

template <class Sink, class Output = typename Sink::output>
__device__ Output read_output(const Sink &sink, const void *address) {
  if constexpr (Sink::converts) {
    return sink.read(address);
  } else {
    return *static_cast<const Output *>(address);
  }
}

template <class Partial>
__device__ const Partial &partial_of(const gp_carry &carry, unsigned index) {
  return *reinterpret_cast<const Partial *>(static_cast<const char *>(carry.partials) +
                                            size_t{index} * carry.partial_pitch);
}

// What precedes the items, and the result if there are none.
template <class T>
struct seed {
  T first_operand;
  T when_empty;
};

template <class Source, class Monoid, class Sink>
struct operator_of : Monoid {
  using source_type = Source;
  using monoid_type = Monoid;
  using sink_type = Sink;
  using item = typename Source::item;
  using value = typename Monoid::value;
  using output = typename Sink::output;
  using init = either<Sink::init_is_value, value, output>;
  static_assert(sizeof(value) <= GP_MAX_STATE_BYTES, "a value has up to 64 bytes");
  static_assert(sizeof(item) <= GP_MAX_STATE_BYTES && sizeof(output) <= GP_MAX_STATE_BYTES,
                "an item has up to 64 bytes");

  Source source;
  Sink sink;
  gp_carry carry;
  // Of an init in plain host memory. It is no larger than need be, as launches with over 256 bytes
  // of parameters can take 0.4 microseconds longer.
  words<init> init_copy;

  static constexpr gp_sizes sizes() {
    return {sizeof(item),
            sizeof(value),
            sizeof(output),
            alignof(value),
            sizeof(typename near_op<operator_of>::value),
            is_same<item, output>,
            !Source::is_array,
            !Sink::is_array,
            Monoid::is_slow || sizeof(value) > 8,
            is_bulky<value>,
            is_scaled<value>,
            Sink::converts,
            Source::is_paired ? sizeof(item) : 0};
  }

  // One branch on this spares most calls several.
  __device__ bool has_carry() const {
    return Sink::carries &&
           (carry.has_init | (carry.partial_count > 0) | (carry.partial_out != nullptr));
  }

  // Whether the call is to give its total as a partial, and write nothing else.
  __device__ bool gives_partial() const { return Sink::carries && carry.partial_out; }

  __device__ void store_partial(bool has_items, const value &total) const {
    *static_cast<gp_partial *>(carry.partial_out) = {has_items, bits_as<gp_state>(total)};
  }

  // The result of items that follow a seed's first operand.
  __device__ value seeded(const value &first_operand, const value &total) const {
    if constexpr (Sink::carries) return this->combine(first_operand, total);
    return total;
  }

  __device__ seed<value> start() const {
    value first = this->identity();
    bool is_empty = true;
    if constexpr (Sink::carries) {
      if (!has_carry()) return {first, Monoid::empty_is_zero ? value{} : first};
      is_empty = !carry.has_init;
      if (carry.has_init) {
        first = sink.resume(carry.init ? read_output<Sink, init>(sink, carry.init)
                                       : bits_as<init>(init_copy));
      }
      GP_NO_UNROLL
      for (unsigned i = 0; i < carry.partial_count; ++i) {
        const auto &partial =
            partial_of<gp_partial>(carry, carry.partials_descend ? carry.partial_count - 1 - i : i);
        if (partial.has_items) first = this->combine(first, bits_as<value>(partial.state));
        is_empty &= !partial.has_items;
      }
    }
    return {first, Monoid::empty_is_zero && is_empty ? value{} : first};
  }
};

// For kernels, which may not call sizes().
template <class Op>
constexpr gp_sizes kSizes = Op::sizes();

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_OPERATOR_CUH_
