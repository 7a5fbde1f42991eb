#include "bench/harness/point.h"

const char *const style_names[STYLE_COUNT] = {"cold",  "loop", "host", "graph", "graph20",
                                              "fresh", "busy", "half", "full"};
const char *const primitive_names[PRIMITIVE_COUNT] = {"reduce", "arg_reduce", "scan"};

point point_of(int primitive, int in_type, int out_type, int op, size_t n) {
  return (point){.variant = "",
                 .call = {.size = sizeof(gpu_call),
                          .primitive = (gpu_primitive)primitive,
                          .in_type = (gpu_type)in_type,
                          .out_type = (gpu_type)out_type,
                          .op = (gpu_op)op,
                          .n = n}};
}
