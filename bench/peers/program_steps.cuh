// The functors of cub_programs.h, which CUB and the CUDA header share.
#ifndef BENCH_PEERS_PROGRAM_STEPS_CUH_
#define BENCH_PEERS_PROGRAM_STEPS_CUH_

#include "bench/peers/cub_programs.h"

struct is_byte {
  const uint8_t *bytes;
  int wanted;
  explicit is_byte(const peer_call *c)
      : bytes(static_cast<const uint8_t *>(c->in)), wanted(c->cut) {}
  template <class Index>
  __host__ __device__ int operator()(Index i) const {
    return bytes[i] == wanted;
  }
};

struct weighed_short {
  const int16_t *shorts;
  const uint8_t *weights;
  explicit weighed_short(const peer_call *c)
      : shorts(static_cast<const int16_t *>(c->in)),
        weights(static_cast<const uint8_t *>(c->second)) {}
  template <class Index>
  __host__ __device__ int64_t operator()(Index i) const {
    return int64_t{shorts[i] * weights[i]};
  }
};

template <class Column>
struct are_both_below {
  const Column *first, *second;
  int cut;
  explicit are_both_below(const peer_call *c)
      : first(static_cast<const Column *>(c->second)),
        second(static_cast<const Column *>(c->keys)),
        cut(c->cut) {}
  template <class Index>
  __host__ __device__ bool operator()(Index i) const {
    return first[i] < cut && second[i] < cut;
  }
  __host__ __device__ bool operator()(int32_t, size_t i) const { return (*this)(i); }
};

struct cell {
  int32_t row, column;
  __host__ __device__ bool operator==(const cell &other) const {
    return row == other.row && column == other.column;
  }
};

struct cell_at {
  const int32_t *rows, *columns;
  explicit cell_at(const peer_call *c)
      : rows(static_cast<const int32_t *>(c->keys)),
        columns(static_cast<const int32_t *>(c->second)) {}
  template <class Index>
  __host__ __device__ cell operator()(Index i) const {
    return {rows[i], columns[i]};
  }
};

struct sparse_term {
  const float *entries, *vector;
  const int32_t *columns;
  explicit sparse_term(const peer_call *c)
      : entries(static_cast<const float *>(c->in)),
        vector(static_cast<const float *>(c->second)),
        columns(static_cast<const int32_t *>(c->keys)) {}
  template <class Index>
  __host__ __device__ float operator()(Index i) const {
    return entries[i] * vector[columns[i]];
  }
};

inline int32_t *count_of(const peer_call *c) { return reinterpret_cast<int32_t *>(c->out_count); }

#endif  // BENCH_PEERS_PROGRAM_STEPS_CUH_
