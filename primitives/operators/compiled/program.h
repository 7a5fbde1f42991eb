// A *program* is a caller's source, and the kernels that have been made of it. Operators with the
// same source share one program. When its last user has gone, a program stays for a while, in case
// the source comes again.
#ifndef PRIMITIVES_OPERATORS_COMPILED_PROGRAM_H_
#define PRIMITIVES_OPERATORS_COMPILED_PROGRAM_H_

#include "primitives/operators/compiled/facts.h"
#include "primitives/operators/compiled/kernel_cache.h"

typedef struct gp_program {
  struct gp_program *next;
  gp_facts facts;
  gp_kernel_cache kernels;
  // The users are operators, calls on the host, and graphs. The count rises from 0 only under the
  // lock of all programs, and each fall pairs with the load there that finds it 0.
  atomic_uint users;
  // The program has a use that never ends. The flag is only ever set, and orders nothing.
  atomic_bool is_kept;
  char source[];
} gp_program;

// The caller becomes a user of the program. A new source may make the library unload other
// programs.
gpu_status gp_use_source(const char *source, gp_program **program);

static inline void gp_use_program(gp_program *program) { ++program->users; }

// `program` may be NULL. This function calls nothing, so CUDA may call it.
void gp_leave_program(void *program);

// If the stream is being captured, its graph becomes a user.
gpu_status gp_lend_to_any_graph(gp_program *program, gpu_stream stream);

// Unloads every program that has no user. Unloading waits for the device.
void gp_unload_idle_programs(void);

#endif  // PRIMITIVES_OPERATORS_COMPILED_PROGRAM_H_
