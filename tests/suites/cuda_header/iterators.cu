#include "tests/suites/cuda_header/iterators.h"

#include <gpuprims.cuh>

#ifdef __CUDACC__
#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <cub/iterator/cache_modified_input_iterator.cuh>
#endif

__host__ __device__ inline bool operator==(const grid_cell &a, const grid_cell &b) {
  return a.row == b.row && a.column == b.column;
}

namespace {

struct add {
  __device__ int32_t operator()(int32_t a, int32_t b) const { return a + b; }
};

struct is_odd {
  __device__ bool operator()(int32_t item) const { return item % 2 != 0; }
};

struct gather {
  const int32_t *items, *order;
  __host__ __device__ int32_t operator()(size_t i) const { return items[order[i]]; }
};

struct cell_at {
  const int32_t *rows, *columns;
  __host__ __device__ grid_cell operator()(size_t i) const { return {rows[i], columns[i]}; }
};

template <class T>
struct store_backwards {
  T *last;
  __device__ void operator()(size_t i, const T &result) const { *(last - i) = result; }
};

// These two have the least that an iterator needs.
template <class Load>
struct loading_iterator {
  using difference_type = int;
  using value_type = decltype(Load{}(0));
  Load load;
  __device__ value_type operator*() const { return load(0); }
  __device__ value_type operator[](int i) const { return load(i); }
};

template <class T>
struct backward_iterator {
  using difference_type = ptrdiff_t;
  T *last;
  __device__ T &operator*() { return *last; }
  __device__ T &operator[](ptrdiff_t i) { return *(last - i); }
};

// output(an array's last item) makes what the calls write through. The scan by key has keys of
// another kind.
template <class In, class Keys, class ScanKeys, class Output>
gpu_status call_with(const iterated_job &job, In in, Keys keys, ScanKeys scan_keys, Output output) {
  const size_t n = job.n;
  const auto out = [&](iterated_output which) { return output(job.out[which] + n - 1); };
  const auto sum = gpuprims::monoid(add{}, 0);
  const int64_t shape[] = {int64_t(n / kRowLength), kRowLength};
  const gpu_view rows = {sizeof(rows), 2, 1 << 1, shape, nullptr, nullptr, nullptr};
  gpuprims::options backwards;
  backwards.flags = GPU_REVERSE;
  for (const gpu_status status :
       {gpuprims::reduce(in, out(kTotal), n, sum),
        gpuprims::scan_inclusive(in, out(kRunningTotals), n, sum),
        gpuprims::axis_reduce(in, out(kRowTotals), rows, sum),
        gpuprims::segmented_reduce(in, out(kSegmentTotals), n, job.segments, sum),
        gpuprims::reduce_by_key(keys, in, output(job.out_cells + n - 1), out(kRunTotals),
                                job.run_count, n, sum),
        gpuprims::scan_by_key_inclusive(scan_keys, in, out(kTotalsLeftInRuns), n, sum, nullptr,
                                        backwards),
        gpuprims::select(in, out(kOddItems), out(kEvenItems), out(kOddIndices), job.odd_count, n,
                         is_odd{})}) {
    if (status != GPU_OK) return status;
  }
  return GPU_OK;
}

}  // namespace

int count_kinds_of_iterator() {
#ifdef __CUDACC__
  return 3;
#else
  return 2;
#endif
}

gpu_status call_every_family(int kind, const iterated_job &job) {
  const gather items = {job.items, job.order};
  const cell_at cells = {job.rows, job.columns};
#ifdef __CUDACC__
  if (kind == 2) {
    const cub::CacheModifiedInputIterator<cub::LOAD_LDG, int32_t> rows(job.rows);
    return call_with(
        job, thrust::make_permutation_iterator(thrust::device_pointer_cast(job.items), job.order),
        thrust::make_transform_iterator(thrust::make_counting_iterator(0), cells),
        thrust::make_zip_iterator(rows, thrust::device_pointer_cast(job.columns)), [](auto *last) {
          return thrust::make_reverse_iterator(thrust::device_pointer_cast(last + 1));
        });
  }
#endif
  if (kind == 1)
    return call_with(job, items, job.cells, cells, [](auto *last) {
      return store_backwards<std::decay_t<decltype(*last)>>{last};
    });
  return call_with(
      job, loading_iterator<gather>{items}, loading_iterator<cell_at>{cells}, job.cells,
      [](auto *last) { return backward_iterator<std::decay_t<decltype(*last)>>{last}; });
}
