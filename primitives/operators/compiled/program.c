#include "primitives/operators/compiled/program.h"

#include <stdlib.h>
#include <string.h>

#include "primitives/host/cuda/graph.h"
#include "primitives/operators/compiled/examine.h"

static pthread_mutex_t programs_lock = PTHREAD_MUTEX_INITIALIZER;
static gp_program *programs;  // the most recently asked for comes first

// `added` is NULL, or the program to use if there is none for the source.
static gp_program *use_first(const char *source, gp_program *added) {
  pthread_mutex_lock(&programs_lock);
  gp_program **link = &programs;
  while (*link && strcmp((*link)->source, source) != 0) link = &(*link)->next;
  gp_program *program = *link ?: added;
  if (*link) *link = program->next;
  if (program) {
    program->next = programs;
    programs = program;
    gp_use_program(program);
  }
  pthread_mutex_unlock(&programs_lock);
  return program;
}

static gp_program *remove_idle(unsigned spared) {
  gp_program *removed = NULL;
  unsigned idle = 0;
  pthread_mutex_lock(&programs_lock);
  for (gp_program **link = &programs, *program; (program = *link);) {
    if (program->users == 0 && ++idle > spared) {
      *link = program->next;
      program->next = removed;
      removed = program;
    } else {
      link = &program->next;
    }
  }
  pthread_mutex_unlock(&programs_lock);
  return removed;
}

static void unload_idle(unsigned spared) {
  for (gp_program *program = remove_idle(spared), *next; program; program = next) {
    next = program->next;
    gp_unload_kernels(&program->kernels);
    free(program);
  }
}

void gp_unload_idle_programs(void) { unload_idle(0); }

gpu_status gp_use_source(const char *source, gp_program **program) {
  *program = use_first(source, NULL);
  if (*program) return GPU_OK;
  gp_facts facts;
  GP_TRY(gp_examine(source, &facts));

  const size_t bytes = strlen(source) + 1;
  gp_program *made = malloc(sizeof(*made) + bytes);
  if (!made) return GP_OUT_OF_HOST_MEMORY;
  *made = (gp_program){.facts = facts, .kernels = GP_KERNEL_CACHE(made->source, &made->facts)};
  memcpy(made->source, source, bytes);
  *program = use_first(source, made);
  if (*program != made) free(made);  // another thread was quicker
  unload_idle(GP_IDLE_PROGRAMS);
  return GPU_OK;
}

void gp_leave_program(void *program) {
  if (program) --((gp_program *)program)->users;
}

gpu_status gp_lend_to_any_graph(gp_program *program, gpu_stream stream) {
  static atomic_ullong captured;  // only a count, which orders nothing
  bool capturing = false;
  if (!program->is_kept) GP_TRY(gp_is_capturing(stream, &capturing));
  if (!capturing) return GPU_OK;
  gp_use_program(program);
  if (captured++ >= GP_KEPT_PROGRAMS)
    return gp_call_at_graphs_end(stream, gp_leave_program, program);
  program->is_kept = true;
  return GPU_OK;
}
