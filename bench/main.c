// The command line.
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/harness/fail.h"
#include "bench/harness/output.h"
#include "bench/harness/spread.h"
#include "bench/peers/cub.h"
#include "bench/suites/suites.h"
#include "bench/tune.h"

enum { USUAL_SEED = 2029 };

static const char OTHER_FLAGS[] =
    "  --size=N          items, such as 1000000 or 2^20\n"
    "  --seed=N          draws other random views\n"
    "  --style=NAME      cold  one call, caches empty     loop  calls back to back\n"
    "                    host  result in host memory    graph  replays of a captured call\n"
    "                    busy  one call beside a busy stream  graph20  of 20 captured calls\n"
    "                    half, full  one call beside long kernels that take that much of each SM\n"
    "                    fresh  between a kernel that writes the input and one that reads it\n"
    "  --advise          time every scheme on one call, and name the winner; needs --size\n"
    "  --tune=FILE       time every scheme, and write a new table for --auto_table; --style\n"
    "                    tunes for that alone\n"
    "  --json=FILE       also write the results to a new file\n";

static void print_choices(const char *flag, const char *const *names, int count) {
  printf("  %-17s ", flag);
  for (int i = 0; i < count; ++i) printf("%s%s", names[i], i + 1 < count ? ", " : "\n");
}

static const char *const *type_names(void) {
  static const char *names[TYPE_COUNT];
  for (int i = 0; i < TYPE_COUNT; ++i) names[i] = number_types[i].name;
  return names;
}

static const char *const *op_names(void) {
  static const char *names[OP_COUNT];
  for (int i = 0; i < OP_COUNT; ++i) names[i] = number_ops[i].name;
  return names;
}

static void print_help(void) {
  puts(
      "Times gpuprims beside CUB and memcpy, after checking its results. With no flags: "
      "everything.");
  print_suites();
  print_choices("--primitive=NAME", primitive_names, PRIMITIVE_COUNT);
  print_choices("--type=NAME", type_names(), TYPE_COUNT);
  print_choices("--op=NAME", op_names(), OP_COUNT);
  (void)fputs(OTHER_FLAGS, stdout);
}

static int index_of(const char *flag, const char *value, const char *const *names, int count) {
  for (int i = 0; i < count; ++i) {
    if (strcmp(value, names[i]) == 0) return i;
  }
  die("--%s cannot be '%s'; --help lists the choices", flag, value);
}

static size_t parse_size(const char *value) {
  const bool is_power = strncmp(value, "2^", 2) == 0;
  const char *digits = is_power ? value + 2 : value;
  char *end = NULL;
  long long n = strtoll(digits, &end, 10);
  if (is_power) n = n >= 0 && n < 31 ? 1LL << n : 0;
  if (end == digits || *end || n < 1 || n > INT_MAX) {
    die("--size cannot be '%s'; give 1 to 2147483647 items, as a number or as 2^K", value);
  }
  return (size_t)n;
}

static uint64_t parse_seed(const char *value) {
  char *end = NULL;
  const uint64_t seed = strtoull(value, &end, 10);
  if (end == value || *end) die("--seed cannot be '%s'; give a whole number", value);
  return seed;
}

typedef struct {
  filter wanted;
  const char *json_path, *table_path;
  bool advise;
} command;

static command parse(int argc, char **argv) {
  static const struct option flags[] = {
      {"suite", required_argument, NULL, 'u'}, {"primitive", required_argument, NULL, 'p'},
      {"type", required_argument, NULL, 't'},  {"op", required_argument, NULL, 'o'},
      {"size", required_argument, NULL, 'n'},  {"seed", required_argument, NULL, 'r'},
      {"style", required_argument, NULL, 's'}, {"json", required_argument, NULL, 'j'},
      {"help", no_argument, NULL, 'h'},        {"advise", no_argument, NULL, 'a'},
      {"tune", required_argument, NULL, 'b'},  {NULL, 0, NULL, 0}};
  command c = {
      .wanted = {.primitive = ANY, .type = ANY, .op = ANY, .style = ANY, .seed = USUAL_SEED}};
  for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
    switch (flag) {
      case 'u': c.wanted.suite = optarg; break;
      case 'p':
        c.wanted.primitive = index_of("primitive", optarg, primitive_names, PRIMITIVE_COUNT);
        break;
      case 't': c.wanted.type = index_of("type", optarg, type_names(), TYPE_COUNT); break;
      case 'o': c.wanted.op = index_of("op", optarg, op_names(), OP_COUNT); break;
      case 'n': c.wanted.n = parse_size(optarg); break;
      case 'r': c.wanted.seed = parse_seed(optarg); break;
      case 's': c.wanted.style = index_of("style", optarg, style_names, STYLE_COUNT); break;
      case 'j': c.json_path = optarg; break;
      case 'b': c.table_path = optarg; break;
      case 'a': c.advise = true; break;
      case 'h': print_help(); exit(0);
      default: die("--help lists the flags");
    }
  }
  if (optind < argc) die("'%s' is not a flag; --help lists them", argv[optind]);
  if (c.wanted.suite && !is_suite(c.wanted.suite))
    die("--suite cannot be '%s'; --help lists the choices", c.wanted.suite);
  const filter *w = &c.wanted;
  if (c.table_path && (w->suite || w->primitive != ANY || w->type != ANY || w->op != ANY || w->n ||
                       w->style == HOST_RESULT || c.json_path || c.advise))
    die("--tune takes no other flag but --style, and that cannot be host");
  if (c.advise) {
    if (!c.wanted.n)
      die("--advise needs --size; --primitive, --type, --op and --style describe the rest of the "
          "call");
    c.wanted.suite = "sizes";
    if (c.wanted.primitive == ANY) c.wanted.primitive = GPU_REDUCE;
    if (c.wanted.style == ANY) c.wanted.style = COLD;
  }
  return c;
}

// A terminal shows the rows as they come; anyone else hears of progress on standard error.
static void show_progress(size_t done, size_t count) {
  if (!isatty(STDOUT_FILENO) && done % 50 == 0 && done > 0)
    (void)fprintf(stderr, "bench: %zu of %zu points\n", done, count);
}

static FILE *create(const char *path) {
  FILE *file = fopen(path, "wx");
  if (!file) die("cannot create %s: %s", path, strerror(errno));
  return file;
}

static void write_table(const command *c) {
  FILE *table = create(c->table_path);
  print_machine(NULL, cub_version());
  tune(&c->wanted, table);
  if (ferror(table) || fclose(table) != 0) die("could not write %s", c->table_path);
  printf("\nTo compile it in, build with --auto_table=%s\n", c->table_path);
}

int main(int argc, char **argv) {
  const command c = parse(argc, argv);
  const size_t count = list_points(&c.wanted, NULL);
  if (count == 0)
    die("no point passes these filters; the operator may not suit the type or primitive");
  if (!cub_is_optimized()) die("the kernels are unoptimized; build without --config=draft");
  if (shim_scratch_bytes() == SIZE_MAX) die("%s", shim_last_error());
  if (c.table_path) {
    write_table(&c);
    return 0;
  }
  FILE *json = c.json_path ? create(c.json_path) : NULL;
  point *points = calloc(count, sizeof(*points));
  outcome *outcomes = calloc(count, sizeof(*outcomes));
  size_t outcome_count = 0;
  if (!points || !outcomes) die("out of memory");
  list_points(&c.wanted, points);

  print_machine(json, cub_version());
  printf("%zu points to measure.\n", count);
  for (size_t i = 0; i < count; ++i) {
    result measured;
    show_progress(i, count);
    if (points[i].measure(&points[i], &measured)) {
      print_point(json, &points[i], &measured);
      if (measured.floor > 0)
        outcomes[outcome_count++] =
            (outcome){&points[i], measured.of[0].microseconds / measured.floor};
      if (c.advise) print_advice(&measured);
    } else {
      printf("SKIPPED for lack of GPU memory: %zu items of %s\n", points[i].call.n,
             number_types[points[i].call.in_type].name);
    }
  }
  print_spread(outcomes, outcome_count);
  print_end(json);
  free(outcomes);
  free(points);
  return 0;
}
