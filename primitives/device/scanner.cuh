// The second pass of any scan over a worker's run of staged items.
#ifndef PRIMITIVES_DEVICE_SCANNER_CUH_
#define PRIMITIVES_DEVICE_SCANNER_CUH_

#include "primitives/device/staging.cuh"

namespace gpuprims::internal {

// Turns a run of items into outputs.
template <class Op, class T = typename Op::value>
struct scanner {
  // Floats keep the run's total apart from the prefix: added straight onto a large prefix, every
  // item would be rounded at that size.
  static constexpr bool keeps_apart = is_one_of<T, float, double>;
  T prefix, of_run, latest;

  // `first_output` is the exclusive scan's.
  __device__ void restart(const Op &op, const T &new_prefix, const T &first_output) {
    prefix = new_prefix;
    of_run = keeps_apart ? op.identity() : new_prefix;
    latest = first_output;
  }

  __device__ typename Op::output next(const Op &op, const T &value, bool exclusive) {
    const T earlier = latest;
    of_run = op.combine(of_run, value);
    latest = keeps_apart ? op.combine(prefix, of_run) : of_run;
    return op.sink.finish(chosen(exclusive, earlier, latest));
  }
};

// Outputs replace the staged items if they are of the same type, and otherwise go at `spare`.
template <class Sink, class Item, class Out = typename Sink::output>
__device__ staged<Out> stage_outputs(const Sink &sink, const gp_tiles &tiles, item_range range,
                                     const staged<Item> &items, char *spare) {
  if constexpr (is_same<Item, Out>) {
    return items;
  } else {
    return room_for<Out>(sink, spare, tiles, range);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_SCANNER_CUH_
