// A caller's source, and the kernels that have been made of it. Operators with the same source
// share one. When its last user has gone it stays for a while, in case the source comes again.
#ifndef PRIMITIVES_COMPILED_PROGRAM_H_
#define PRIMITIVES_COMPILED_PROGRAM_H_

#include "primitives/compiled/facts.h"
#include "primitives/compiled/kernel_cache.h"

typedef struct gp_program {
  struct gp_program *next;
  gp_facts facts;
  gp_kernel_cache kernels;
  // Operators, calls on the host, and graphs. It rises from 0 only under the lock of all programs,
  // and each fall pairs with the load there that finds it 0.
  atomic_uint users;
  atomic_bool is_kept;  // for ever, by a use that never ends; only ever set, and orders nothing
  char source[];
} gp_program;

// The caller becomes a user. For a new source, this may unload others.
gpu_status gp_use_source(const char *source, gp_program **program);

static inline void gp_use_program(gp_program *program) { ++program->users; }

// Takes NULL too. It calls nothing, so CUDA may call it.
void gp_leave_program(void *program);

// If the stream is being captured, its graph becomes a user.
gpu_status gp_lend_to_any_graph(gp_program *program, gpu_stream stream);

// All that have no user. Unloading waits for the device.
void gp_unload_idle_programs(void);

#endif  // PRIMITIVES_COMPILED_PROGRAM_H_
