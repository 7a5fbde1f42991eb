// swapcontext() makes a system call on every switch, so it only starts a fiber; after that the
// compiler's own setjmp does the switching, and ended fibers are kept for the next body.
#include "tests/simulator/fiber.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_BYTES = 128 << 10 };

struct fiber {
  void *registers[5];
  void (*body)(void);  // NULL once it has ended
  bool started;
  fiber *next_spare;
};

static void *scheduler_registers[5];
static fiber *running;
static fiber *spares;

__attribute__((noinline)) static void jump(void **registers) { __builtin_longjmp(registers, 1); }

void fiber_yield(void) {
  if (!__builtin_setjmp(running->registers)) jump(scheduler_registers);
}

static void run_bodies(void) {
  for (;;) {
    running->body();
    running->body = NULL;
    fiber_yield();
  }
}

// The fiber's record sits above its stack, in the same mapping.
fiber *fiber_create(void (*body)(void)) {
  fiber *made = spares;
  if (made) {
    spares = made->next_spare;
  } else {
    char *memory = mmap(NULL, STACK_BYTES + sizeof(fiber), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) abort();
    made = (fiber *)(memory + STACK_BYTES);
  }
  made->body = body;
  return made;
}

__attribute__((noinline)) static void start(fiber *fresh) {
  static ucontext_t context;
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = (char *)fresh - STACK_BYTES, .ss_size = STACK_BYTES};
  makecontext(&context, run_bodies, 0);
  fresh->started = true;
  setcontext(&context);
}

bool fiber_resume(fiber *resumed) {
  running = resumed;
  if (!__builtin_setjmp(scheduler_registers)) {
    if (running->started) jump(running->registers);
    start(running);
  }
  if (running->body) return false;
  running->next_spare = spares;
  spares = running;
  return true;
}
