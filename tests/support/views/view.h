// A gpu_view that owns its numbers, the plain meaning of them, and seeded random ones.
#ifndef TESTS_SUPPORT_VIEWS_VIEW_H_
#define TESTS_SUPPORT_VIEWS_VIEW_H_

#include <gpuprims.h>

#include <string>
#include <vector>

#include "tests/support/views/sampled_view.h"

using Numbers = std::vector<int64_t>;

Numbers rising(size_t count, int64_t first = 0);

// Where a view's lines are. A line is the items behind one result, or one running total.
struct Lines {
  size_t count = 0;
  Numbers items;    // offsets, line after line, each in the order of its indices
  Numbers outputs;  // likewise
};

struct View {
  Numbers shape;
  uint32_t axes = 0;
  Numbers strides = {}, out_strides = {};  // empty: row-major
  Numbers second_strides = {};             // empty: as the first

  // Valid while this is, and unchanged.
  gpu_view get() const;
  uint64_t items() const;
  Lines lines(bool scans) const;
  std::string describe() const;
};

// Transposed, sliced, padded, reversed and broadcast, with up to about `items` items.
View random_view(uint64_t *seed, int64_t items, bool scans);

// One of the benchmark's random views, of any kind.
View usual_view(uint64_t *seed, int64_t items, bool scans);

// The view behind a first dimension of `count`, which is outermost in every array.
View in_batch(View view, int64_t count, bool scans);

// Strides like random_view()'s, for the same shape.
Numbers random_second_strides(uint64_t *seed, const View &view);

#endif  // TESTS_SUPPORT_VIEWS_VIEW_H_
