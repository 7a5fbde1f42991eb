// The bounding box of a cloud of points, in one pass, by an operator of your own. No nvcc is
// needed.
#include "examples/example.h"

enum { POINTS = 50000 };

typedef struct {
  float at[3];
} point;

typedef struct {
  point low, high;
} box;

static const char source[] =
    "typedef struct { float at[3]; } item;\n"
    "typedef struct { item low, high; } state;\n"
    "typedef state result;\n"
    "typedef char params;  /* none */\n"
    "enum { commutes = 1 };\n"
    "\n"
    "state identity(void) {\n"
    "  state empty = {{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}};\n"
    "  return empty;\n"
    "}\n"
    "state load(item x, int64_t index, const params *p) { state s = {x, x}; return s; }\n"
    "state combine(state a, state b) {\n"
    "  for (int d = 0; d < 3; ++d) {\n"
    "    a.low.at[d] = fminf(a.low.at[d], b.low.at[d]);\n"
    "    a.high.at[d] = fmaxf(a.high.at[d], b.high.at[d]);\n"
    "  }\n"
    "  return a;\n"
    "}\n"
    "result finish(state s, const params *p) { return s; }\n";

int main(void) {
  static point points[POINTS];
  for (int i = 0; i < POINTS; ++i)
    points[i] = (point){{(float)(i % 101 - 50), (float)(i % 7), (float)-i}};

  gpu_op bound;
  box found;
  must(gpu_op_compile(source, &bound));
  must(gpu_reduce(copy_to_device(points, sizeof(points)), GPU_CUSTOM, &found, GPU_CUSTOM, POINTS,
                  bound, NULL, 0));
  gpu_op_destroy(bound);

  const box expected = {{{-50, 0, 1 - POINTS}}, {{50, 6, 0}}};
  int wrong = 0;
  for (int d = 0; d < 3; ++d) {
    printf("%c: from %g to %g\n", 'x' + d, found.low.at[d], found.high.at[d]);
    wrong += found.low.at[d] != expected.low.at[d] || found.high.at[d] != expected.high.at[d];
  }
  return verdict(wrong == 0);
}
