// A selection with its data on the host, and the standard check of it.
#ifndef TESTS_SUPPORT_SELECTION_H_
#define TESTS_SUPPORT_SELECTION_H_

#include <optional>

#include "tests/support/problem.h"

enum : unsigned { kPassing = 1, kRest = 2, kIndices = 4, kAllOutputs = 7 };

struct Selection {
  // Of random items by `tested`; with no item_bytes, of `tested` itself.
  Selection(gpu_type type, Bytes tested, size_t item_bytes = 0);

  Selection &where(gpu_compare how, Bytes than);
  Selection &wanting(unsigned outputs);
  Selection &with_length(int64_t value);

  size_t size() const;
  // By a plain loop.
  std::vector<int64_t> passing() const;

  // Expects the right outputs, in arrays with room for nothing more.
  void check(gpu_scheme scheme, Placement placement = {}) const;
  // Under each scheme, and at several alignments.
  void check() const;

  gpu_type type;
  Bytes tested, items, value;
  size_t item_bytes;
  bool tests_items;
  gpu_compare compare = GPU_NE;
  unsigned wanted = kAllOutputs;
  std::optional<int64_t> length;
};

// Of u8, each set by that chance.
Bytes random_mask(size_t n, double chance);

#endif  // TESTS_SUPPORT_SELECTION_H_
