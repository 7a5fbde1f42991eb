// Every family of gpuprims.cuh, with no plain array among its inputs and outputs.
#ifndef TESTS_SUITES_CUDA_HEADER_ITERATORS_H_
#define TESTS_SUITES_CUDA_HEADER_ITERATORS_H_

#include <gpuprims.h>

struct grid_cell {
  int32_t row, column;
};

enum { kRowLength = 7 };

enum iterated_output {
  kTotal,
  kRunningTotals,
  kRowTotals,
  kSegmentTotals,
  kRunTotals,
  kTotalsLeftInRuns,
  kOddItems,
  kEvenItems,
  kOddIndices,
  kIteratedOutputs
};

// Item i is items[order[i]], and its key is cells[i], which is also rows[i] and columns[i]. Each
// output has room for n results, and is written from its end backwards.
struct iterated_job {
  size_t n;  // a multiple of kRowLength
  const int32_t *items, *order, *rows, *columns;
  const grid_cell *cells;
  gpu_segments segments;
  int32_t *out[kIteratedOutputs];
  grid_cell *out_cells;
  int32_t *run_count, *odd_count;
};

// The kinds are iterators of the test's own, functors, and with nvcc those of Thrust and CUB.
int count_kinds_of_iterator();
gpu_status call_every_family(int kind, const iterated_job &job);

#endif  // TESTS_SUITES_CUDA_HEADER_ITERATORS_H_
