// A *group* is a few short lines that one thread goes over side by side. A short line costs more in
// branches and in waits for shared memory than in arithmetic, and a group's lines share those.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_GROUP_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_GROUP_CUH_

#include "primitives/families/axes/kernel/line_schedule.cuh"

namespace gpuprims::internal {

template <class Op, bool scans>
constexpr int kLinesInGroup = gp_lines_in_group(kSizes<Op>, scans);

template <class T, int size>
struct group_totals {
  T of_line[size];
};

template <int size>
struct line_group {
  // A line that does not exist repeats the first, so that only its stores need a condition.
  slice_place line[size];

  // Takes the lines of a leg from `first` on, as far as the leg's reach from there.
  __device__ line_group(const gp_axes_args &args, const slice_place &first, int reach) {
    GP_UNROLL
    for (int k = 0; k < size; ++k) {
      line[k] = first;
      line[k].has_line = k == 0 || reach > k * static_cast<int>(args.lines.nth.count);
      advance(line[k].start, args.lines.course.step, line[k].has_line ? k : 0);
      line[k].start.index = first.start.index;
    }
  }

  // Calls visit(the number of a line, item, the item's number), for each line's items in order.
  template <class Tiles, class Visit>
  __device__ void for_each_item(const gp_axes_args &args, Tiles tiles, Visit visit) const {
    decltype(line[0].items(args, tiles).items) next[size];
    GP_UNROLL
    for (int k = 0; k < size; ++k) next[k] = line[k].items(args, tiles).items;
    assume(line[0].count > 0);
    GP_NO_UNROLL
    for (int i = 0; i < line[0].count; ++i) {
      decltype(next[0][0]) items[size];
      GP_UNROLL
      for (int k = 0; k < size; ++k) {
        items[k] = next[k][0];
        next[k].skip(1);
      }
      GP_UNROLL
      for (int k = 0; k < size; ++k) visit(k, items[k], i);
    }
  }

  template <class Op, class Totals = group_totals<typename Op::value, size>>
  __device__ Totals fold(const gp_axes_args &args, const Op &op,
                         staged_tiles<typename Op::source_type> tiles) const {
    const auto where = [&](int k) { return line[k].places(args); };
    return Op::source_type::with_constants(op, [&](const Op &known) {
      folder_of<Op> folders[size];
      GP_UNROLL
      for (int k = 0; k < size; ++k) folders[k].begin(known, line[k].items(args, tiles), where(k));
      for_each_item(args, tiles, [&](int k, auto item, int i) {
        const decltype(item) batch[] = {item};
        folders[k].add(known, batch, i, where(k));
      });
      Totals totals;
      GP_UNROLL
      for (int k = 0; k < size; ++k)
        totals.of_line[k] = folders[k].total(known, line[k].items(args, tiles), where(k));
      return totals;
    });
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_GROUP_CUH_
