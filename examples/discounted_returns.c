// The discounted return at each step of many episodes: its reward, plus the discount times the next
// step's return. That is a reverse scan of each row. The discount is in `params`, so a new one
// needs no compiling.
#include <math.h>

#include "examples/example.h"

enum { EPISODES = 40, STEPS = 500 };

// A state takes the return that follows some steps to the return at the first of them.
static const char source[] =
    "typedef float item, result;\n"
    "typedef struct { float scale, shift; } state;\n"
    "typedef struct { float discount; } params;\n"
    "\n"
    "state identity(void) { state s = {1, 0}; return s; }\n"
    "state load(item reward, int64_t index, const params *p) {\n"
    "  state s = {p->discount, reward};\n"
    "  return s;\n"
    "}\n"
    "state combine(state first, state then) {\n"
    "  state s = {then.scale * first.scale, fmaf(then.scale, first.shift, then.shift)};\n"
    "  return s;\n"
    "}\n"
    "result finish(state s, const params *p) { return s.shift; }\n";

static int count_wrong(const float *rewards, const float *returns, double discount) {
  int wrong = 0;
  double expected = 0;
  for (int i = EPISODES * STEPS - 1; i >= 0; --i) {
    expected = rewards[i] + (i % STEPS == STEPS - 1 ? 0 : discount * expected);
    wrong += !(fabs(returns[i] - expected) <= 1e-4 * expected);
  }
  return wrong;
}

int main(void) {
  float *rewards = allocate_managed(sizeof(float) * EPISODES * STEPS);
  float *returns = allocate_managed(sizeof(float) * EPISODES * STEPS);
  for (int i = 0; i < EPISODES * STEPS; ++i) rewards[i] = (float)(1 + i % 3);

  gpu_op discounted;
  must(gpu_op_compile(source, &discounted));
  const int64_t shape[] = {EPISODES, STEPS};
  const gpu_view rows = {.size = sizeof(rows), .ndim = 2, .axes = 1 << 1, .shape = shape};
  const float discounts[] = {0.9F, 0.99F};
  int wrong = 0;
  for (int i = 0; i < 2; ++i) {
    gpu_options options = GPU_OPTIONS_INIT;
    options.flags = GPU_REVERSE;
    options.params = &discounts[i];
    options.params_bytes = sizeof(float);
    must(gpu_axis_scan_inclusive(rewards, GPU_CUSTOM, returns, GPU_CUSTOM, &rows, discounted,
                                 &options, 0));
    must_cuda(cudaDeviceSynchronize());
    printf("at a discount of %g, the first episode returns %g\n", discounts[i], returns[0]);
    wrong += count_wrong(rewards, returns, discounts[i]);
  }
  gpu_op_destroy(discounted);
  return verdict(wrong == 0);
}
