// Coroutines that switch in nanoseconds.
#ifndef TESTS_SIMULATOR_FIBER_H_
#define TESTS_SIMULATOR_FIBER_H_

#include <stdbool.h>

typedef struct fiber fiber;

// The body starts at the first fiber_resume().
fiber *fiber_create(void (*body)(void));
// Runs it until it yields, or ends, which returns true and destroys it.
bool fiber_resume(fiber *resumed);
void fiber_yield(void);

#endif  // TESTS_SIMULATOR_FIBER_H_
