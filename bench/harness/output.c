#include "bench/harness/output.h"

#include <ctype.h>
#include <string.h>

#include "bench/harness/fail.h"

// The driver's own version, which CUDA does not report.
static void read_driver_version(char version[32]) {
  char line[256] = "";
  FILE *file = fopen("/proc/driver/nvidia/version", "r");
  if (file && !fgets(line, sizeof(line), file)) line[0] = '\0';
  if (file) (void)fclose(file);
  char *rest = NULL;
  const char *word = strtok_r(line, " ", &rest);
  while (word && !(strchr(word, '.') && word[0] >= '0' && word[0] <= '9'))
    word = strtok_r(NULL, " ", &rest);
  (void)snprintf(version, 32, "%s", word ? word : "unknown");
}

void print_machine(FILE *json, int cub_version) {
  struct cudaDeviceProp device;
  int ordinal = 0;
  char driver[32];
  char cuda[32];
  char cub[32];
  check_cuda(cudaGetDevice(&ordinal));
  check_cuda(cudaGetDeviceProperties(&device, ordinal));
  read_driver_version(driver);
  (void)snprintf(cuda, sizeof(cuda), "%d.%d", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  (void)snprintf(cub, sizeof(cub), "%d.%d.%d", cub_version / 100000, cub_version / 100 % 1000,
                 cub_version % 100);
  printf("%s, driver %s, CUDA %s, CUB %s. Microseconds for one call; results verified.\n",
         device.name, driver, cuda, cub);
  if (!json) return;
  (void)fprintf(json,
                "{\"format\": 1,\n \"machine\": {\"gpu\": \"%s\", \"driver\": \"%s\", \"cuda\": "
                "\"%s\", \"cub\": \"%s\", \"gpuprims\": %d},\n \"points\": [",
                device.name, driver, cuda, cub, GPU_VERSION);
}

// The fastest of the calls of CUB, cuBLAS, cuSPARSE and cooperative groups, except for CUB's
// reproducible ones, which promise more than its usual call.
static double best_peer(const result *measured) {
  double best = 0;
  for (const timing *t = measured->of; t < measured->of + measured->count; ++t) {
    const bool is_peer = strncmp(t->name, "cu", 2) == 0 && strcmp(t->name, "cub_reproducible") != 0;
    if (!is_peer && strcmp(t->name, "grid_sync") != 0) continue;
    if (best == 0 || t->microseconds < best) best = t->microseconds;
  }
  return best;
}

static int width_of(const timing *column) {
  return strlen(column->name) > 9 ? (int)strlen(column->name) : 9;
}

static void print_heading_if_new(const point *at, const result *measured) {
  static char previous[400];
  char heading[sizeof(previous)];
  size_t length =
      snprintf(heading, sizeof(heading), "\n%s: %s, %s\n%-44s %10s", at->suite,
               primitive_names[listed_primitive(&at->call)], style_names[at->style], "", "n");
  for (const timing *t = measured->of;
       t < measured->of + measured->count && length < sizeof(heading); ++t) {
    length += snprintf(heading + length, sizeof(heading) - length, " %*s", width_of(t), t->name);
  }
  if (strcmp(heading, previous) != 0) printf("%s   peer/ours  of floor  noise\n", heading);
  memcpy(previous, heading, sizeof(previous));
}

static void print_row(const point *at, const result *measured) {
  const gpu_call *call = &at->call;
  const bool widens = call->out_type != call->in_type;
  char label[256];
  (void)snprintf(label, sizeof(label), "%s%s%s %s %s %s", number_types[call->in_type].name,
                 widens ? ">" : "", widens ? number_types[call->out_type].name : "",
                 number_ops[call->op].name, at->variant, shape_name(at));
  print_heading_if_new(at, measured);
  printf("%-44s ", label);
  if (call->n & (call->n - 1)) {
    printf("%10zu", call->n);
  } else {
    printf("%8s%-2d", "2^", __builtin_ctzll(call->n));
  }
  for (const timing *t = measured->of; t < measured->of + measured->count; ++t)
    printf(" %*.2f", width_of(t), t->microseconds);
  const timing *ours = &measured->of[0];
  const double peer = best_peer(measured);
  printf(peer > 0 ? " %9.2f" : "         -", peer / ours->microseconds);
  printf(measured->floor > 0 ? " %8.1f%%" : "         -",
         100 * measured->floor / ours->microseconds);
  printf(" %5.1f%%\n", 100 * ours->noise);
  (void)fflush(stdout);
}

void print_point(FILE *json, const point *at, const result *measured) {
  static const char *separator = "";
  print_row(at, measured);
  if (!json) return;
  const gpu_call *call = &at->call;
  (void)fprintf(json, "%s\n  {\"suite\": \"%s\", \"primitive\": \"%s\", \"style\": \"%s\", ",
                separator, at->suite, primitive_names[listed_primitive(call)],
                style_names[at->style]);
  (void)fprintf(json, "\"in\": \"%s\", \"out\": \"%s\", \"op\": \"%s\", \"n\": %zu, ",
                number_types[call->in_type].name, number_types[call->out_type].name,
                number_ops[call->op].name, call->n);
  (void)fprintf(json, "\"variant\": \"%s\", \"shape\": \"%s\", ", at->variant, shape_name(at));
  (void)fprintf(json, "\"bytes\": %zu, \"floor_us\": %.3f, \"times\": {", measured->bytes,
                measured->floor);
  for (int i = 0; i < measured->count; ++i) {
    const timing *t = &measured->of[i];
    (void)fprintf(json, "%s\"%s\": {\"us\": %.3f, \"noise\": %.4f}", i ? ", " : "", t->name,
                  t->microseconds, t->noise);
  }
  (void)fputs("}}", json);
  separator = ",";
}

void print_advice(const result *measured) {
  // The schemes come after the default, and before the peers.
  const timing *best = &measured->of[1];
  const timing *second = NULL;
  for (const timing *t = best + 1; strncmp(t->name, "cub", 3) != 0; ++t) {
    const timing *slower = t->microseconds < best->microseconds ? best : t;
    if (slower == best) best = t;
    if (!second || slower->microseconds < second->microseconds) second = slower;
  }
  printf("\n%s wins, at %.2f microseconds", best->name, best->microseconds);
  if (second) {
    const double margin = second->microseconds / best->microseconds - 1;
    printf("; %s takes %.1f%% longer%s", second->name, 100 * margin,
           margin < best->noise ? ", which is within the noise" : "");
  }
  printf(".\nThe default takes %.2f. To choose %s, set options.scheme = GPU_SCHEME_",
         measured->of[0].microseconds, best->name);
  for (const char *c = best->name; *c; ++c) putchar(toupper(*c));
  printf(",\nor build with --default_scheme=%s.\n", best->name);
}

void print_end(FILE *json) {
  if (json && (fputs("\n]}\n", json) < 0 || fclose(json) != 0))
    die("could not write the JSON file");
}
