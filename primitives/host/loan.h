// What a call asks of its scratch, and what it gets.
#ifndef PRIMITIVES_HOST_LOAN_H_
#define PRIMITIVES_HOST_LOAN_H_

#include "primitives/host/context.h"

typedef struct {
  size_t bytes;
  // Numbered scratch starts as zero like any other, but is not left so. The two never mix.
  bool may_be_numbered;
} gp_need;

typedef struct {
  void *memory;
  uint64_t numbered_bytes;  // all that calls may have written to; 0: the call must clear
  // Whichever it came from is held, so that another thread's launches cannot come between ours.
  gpu_workspace *workspace;
  struct gp_pool_block *block;
} gp_loan;

#endif  // PRIMITIVES_HOST_LOAN_H_
