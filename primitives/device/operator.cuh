// The operator protocol: all that the kernels ask of an operator. An operator has three parts, and
// each derives from its defaults below, where the optional members are explained.
//
// A *source* makes values.
//   item                        the type that is read
//   array() or fetch(offset)    where the items are, or one of them
//   map(item, place)            an item as a value
//   optional facts              is_array, is_paired, is_rare, needs_haste
//   optional quicker ways       fold_item, fold_pack, scan_item, in_haste, with_constants,
//                               for_sweeps, two folders (folder.cuh) and a tile_local_op
//                               (tile_local.cuh)
// A *monoid* combines values.
//   value                       a type of up to GP_MAX_STATE_BYTES, which is copied as bytes
//   identity()                  changes no value that it is combined with
//   combine(earlier, later)     is associative
//   optional facts              commutes, empty_is_zero, is_exact, is_slow, nests; and of the
//                               value's type, is_bulky and is_scaled (warp.cuh)
//   optional quicker ways       settle, add_prefix
// A *sink* finishes values and stores them.
//   output                      the type that is written, and usually the type of `init`
//   finish(value)               a value as an output
//   resume(output)              the reverse, for `init`
//   array()                     where a scan's outputs go; without it they go to store()
//   store(at, value, origin)    writes result number `at`, whose items began at index `origin`
//   optional facts              is_array, carries, resumes, init_is_value, is_lossless, rounds,
//                               converts, is_built_in, is_rare
//   optional quicker ways       store_adjacent
#ifndef PRIMITIVES_DEVICE_OPERATOR_CUH_
#define PRIMITIVES_DEVICE_OPERATOR_CUH_

#include "primitives/device/adjacent.cuh"
#include "primitives/device/folder.cuh"
#include "primitives/device/prefix.cuh"
#include "primitives/device/sizes.h"
#include "primitives/device/stream.cuh"
#include "primitives/device/tile_local.cuh"
#include "primitives/device/traits.cuh"

namespace gpuprims::internal {

// Where an item is: in its array, and in the order of the call.
struct place {
  uint64_t offset, index;
};

// A place, with the second input's item there.
template <class T>
struct paired_place : place {
  T second;
};

struct source_defaults {
  static constexpr bool is_array = true;
  // The source has a second input like the first, which other() or input(true) returns as a source.
  // It also maps a pair_of both items, or an item with a paired_place.
  static constexpr bool is_paired = false;
  // Few programs make such calls, so the source earns no kernel that only makes some quicker.
  static constexpr bool is_rare = false;

  template <class Op>
  using folder = plain_folder<Op>;
  template <class Op>
  using pack_folder = plain_pack_folder<Op>;

  // Returns fold(op, check). A source may first fold *in haste*, with an operator that leaves out
  // its rare cases. So any total but the returned one must go through check(total). Whole warps
  // call.
  template <class Op, class Fold>
  static __device__ auto in_haste(const Op &op, Fold fold) {
    return fold(op, [](const auto &) {});
  }

  // Without haste the source is too slow for any use. It then also has hastened(op), and its monoid
  // has is_spoiled(total), for a kernel in which each total must decide for itself.
  static constexpr bool needs_haste = false;

  // Whether this is a fold without haste, which usual items never need. Its code had best be short.
  static __device__ bool is_seldom_run() { return false; }

  // Returns fold(op), where `op` has its run-time choices turned into constants.
  template <class Op, class Fold>
  static __device__ auto with_constants(const Op &op, Fold fold) {
    return fold(op);
  }

  // Returns the monoid that scans one warp's share of a held tile, which is up to 1,024 items. A
  // source may return a monoid of narrower values, which convert to and from the operator's.
  template <class Op>
  static __device__ const Op &for_sweeps(const Op &op) {
    return op;  // NOLINT(bugprone-return-const-ref-from-parameter): it is the kernel's own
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
  // A flat reduction may swap operands.
  static constexpr bool commutes = true;
  // The result of no items is value{}, and not the identity. A float sum's identity is -0.
  static constexpr bool empty_is_zero = false;
  // combine() never rounds, so every order of operations gives the same bits.
  static constexpr bool is_exact = false;
  // combine() takes several instructions, though the value is narrow.
  static constexpr bool is_slow = false;
  // combine() rounds, and the rounding must not put a scan's outputs out of order; see prefix.cuh.
  static constexpr bool nests = false;

  // Returns what a scan's outputs need of their prefix. A monoid may return another type, which its
  // source scans and its sink finishes in fewer instructions.
  template <class T>
  static __device__ T settle(const T &before) {
    return before;
  }

  // Does what total_with() does, for each output of a scan. A monoid may have a quicker way.
  template <class Op, class T, int levels>
  static __device__ T add_prefix(const Op &op, const prefix<T, levels> &before, const T &later) {
    return total_with(op, before, later);
  }
};

struct sink_defaults {
  static constexpr bool is_array = true;
  // The gp_carry applies. A sink that does not carry needs no resume().
  static constexpr bool carries = true;
  // The host allows `init`. A sink that does not resume carries only the partials of a flat call.
  static constexpr bool resumes = true;
  // `init` is a value, and no output.
  static constexpr bool init_is_value = false;
  // resume(finish(value)) leads to the same outputs as the value does.
  static constexpr bool is_lossless = false;
  // Outputs are floats of less precision than the values.
  static constexpr bool rounds = false;
  // An output stands for a number of a type that only the call knows. read(array, at) gets such a
  // number from memory, and write(at, output) puts it there. Such a sink also has store_several(),
  // for a few results at once.
  static constexpr bool converts = false;
  // The operator's kernels are in the library, whose size limits their number.
  static constexpr bool is_built_in = false;
  // A sink can say this in a source's place.
  static constexpr bool is_rare = false;

  // Does what store() does for results from number `at` on, which lie as `adjacent` requires.
  template <class Sink, class T, int count>
  static __device__ void store_adjacent(const Sink &sink, uint64_t at, const T (&totals)[count],
                                        uint64_t) {
    adjacent<typename Sink::output, count> outputs;
    GP_UNROLL
    for (int k = 0; k < count; ++k) outputs.of[k] = sink.finish(totals[k]);
    outputs.store_to(sink.array() + at);
  }
};

// Returns fold(op), with constants and in haste. Whole warps call.
template <class Op, class Fold>
__device__ typename Op::value fold_quickly(const Op &op, Fold fold) {
  return Op::source_type::with_constants(op, [&](const Op &known) {
    return Op::source_type::in_haste(known, [&](const Op &hasty, auto) { return fold(hasty); });
  });
}

// Returns a thread's share of stream_part(), for an operator whose items may combine in any order.
template <bool is_aligned, class Op, class Arrays, class Index>
__device__ typename Op::value fold_stream(const Op &op, Arrays in, Index n, unsigned part,
                                          unsigned parts) {
  typename Op::source_type::template pack_folder<Op> folder(op);
  const auto loose = stream_part<is_aligned>(
      in, n, part, parts, [&](const auto &items, uint64_t i) { folder.add(op, items, i); });
  const auto total = folder.total(op);
  if (!loose.exists) return total;  // Even the identity can be slow to add.
  return op.combine(total, op.source.map(loose.item(), {loose.index, loose.index}));
}

// A cursor is an item's place in a source or a sink. A cursor steps like a pointer, and is a
// pointer where it can be.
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

// Writes one of a scan's outputs, which is finished already.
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
__device__ Output read_output(const Sink &sink, const void *array, int64_t at = 0) {
  if constexpr (Sink::converts) {
    return sink.read(array, at);
  } else {
    return static_cast<const Output *>(array)[at];
  }
}

template <class Partial>
__device__ const Partial &partial_of(const gp_carry &carry, unsigned index) {
  return *reinterpret_cast<const Partial *>(static_cast<const char *>(carry.partials) +
                                            size_t{index} * carry.partial_pitch);
}

// A *seed* is what precedes the items, and the result if there are none.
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
  static_assert(sizeof(item) <= GP_MAX_STATE_BYTES && sizeof(value) <= GP_MAX_STATE_BYTES &&
                    sizeof(output) <= GP_MAX_STATE_BYTES,
                "an item, a value and an output each have up to 64 bytes");

  Source source;
  Sink sink;
  gp_carry carry;
  // An `init` in plain host memory is copied here. The copy is no larger than need be, as a launch
  // with more bytes of parameters can take 0.4 microseconds longer.
  words<init> init_copy;

  static constexpr gp_sizes sizes() {
    gp_sizes sizes = {};
    sizes.input = sizeof(item);
    sizes.value = sizeof(value);
    sizes.output = sizeof(output);
    sizes.second = Source::is_paired ? sizeof(item) : 0;
    sizes.value_alignment = alignof(value);
    sizes.tile_local_value = sizeof(typename tile_local_op<operator_of>::value);
    sizes.output_is_input = is_same<item, output>;
    sizes.fetches = !Source::is_array;
    sizes.stores = !Sink::is_array;
    sizes.converts = Sink::converts;
    sizes.commutes = Monoid::commutes;
    sizes.is_exact = Monoid::is_exact;
    sizes.is_slow = Monoid::is_slow || sizeof(value) > 8;
    sizes.is_bulky = is_bulky<value>;
    sizes.is_scaled = is_scaled<value>;
    sizes.is_rare = Source::is_rare || Sink::is_rare;
    return sizes;
  }

  // One branch on has_carry() spares most calls several branches.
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

  // Returns value number `at` of an `init` that has one for each result.
  __device__ value own_init([[maybe_unused]] int64_t at) const {
    if constexpr (Sink::carries) return sink.resume(read_output<Sink, init>(sink, carry.init, at));
    return this->identity();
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

// Kernels read this constant, because they may not call sizes().
template <class Op>
constexpr gp_sizes kSizes = Op::sizes();

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_OPERATOR_CUH_
