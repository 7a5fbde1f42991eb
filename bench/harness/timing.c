#include "bench/harness/timing.h"

#include <stdlib.h>
#include <time.h>

#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"

enum { MAX_SAMPLES = 101, MIN_SAMPLES = 9, LOOP_SAMPLES = PLACEMENTS, FLUSH_L2_MULTIPLE = 5 };

static const double BUDGET_MICROSECONDS = 8000;  // of timed work for each task, beyond MIN_SAMPLES
static const double LOOP_MICROSECONDS = 1500;
static const double LONG_KERNEL_MICROSECONDS = 500;

static struct {
  cudaStream_t stream, busy_stream;
  cudaEvent_t before, after;
  void *flush;
  size_t flush_bytes;
  int resident_threads, kilohertz;
  uint64_t seed;
} rig;

static void set_up(void) {
  int device = 0;
  int l2_bytes = 0;
  int multiprocessors = 0;
  check_cuda(cudaGetDevice(&device));
  check_cuda(cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, device));
  check_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  check_cuda(cudaDeviceGetAttribute(&rig.resident_threads, cudaDevAttrMaxThreadsPerMultiProcessor,
                                    device));
  check_cuda(cudaDeviceGetAttribute(&rig.kilohertz, cudaDevAttrClockRate, device));
  rig.resident_threads *= multiprocessors;
  rig.seed = 1;
  rig.flush_bytes = (size_t)l2_bytes * FLUSH_L2_MULTIPLE;
  check_cuda(cudaMalloc(&rig.flush, rig.flush_bytes));
  check_cuda(cudaStreamCreateWithFlags(&rig.stream, cudaStreamNonBlocking));
  check_cuda(cudaStreamCreateWithFlags(&rig.busy_stream, cudaStreamNonBlocking));
  check_cuda(cudaEventCreate(&rig.before));
  check_cuda(cudaEventCreate(&rig.after));
}

void reset_device(void) {
  check_cuda(cudaDeviceReset());
  rig.stream = NULL;
}

static int clamp(double value, int low, int high) {
  return value < low ? low : value > high ? high : (int)value;
}

double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static double time_between_events(const task *timed) {
  check_cuda(cudaEventRecord(rig.before, rig.stream));
  timed->queue(timed->state, rig.stream);
  check_cuda(cudaEventRecord(rig.after, rig.stream));
  check_cuda(cudaDeviceSynchronize());
  float milliseconds = 0;
  check_cuda(cudaEventElapsedTime(&milliseconds, rig.before, rig.after));
  return milliseconds * 1e3;
}

// The stream is held while the call is queued, so that the host's cost does not count.
static double time_on_device(const task *timed) {
  hold(rig.stream);
  return time_between_events(timed);
}

// Writing evicts the input from the L2, and reading then evicts the dirty lines.
static double time_cold(const task *timed) {
  check_cuda(cudaMemsetAsync(rig.flush, 1, rig.flush_bytes, rig.stream));
  read_through(rig.flush, rig.flush_bytes, rig.stream);
  return time_on_device(timed);
}

static double time_loop(const task *timed, int calls) {
  const double start = now();
  for (int i = 0; i < calls; ++i) timed->queue(timed->state, rig.stream);
  check_cuda(cudaStreamSynchronize(rig.stream));
  return (now() - start) / calls;
}

// Another stream reads memory at full speed for several times as long as the call needs alone.
static double time_beside_work(const task *timed, double rough) {
  for (int i = 0; i < 4 + (int)(rough / 10); ++i)
    read_through(rig.flush, rig.flush_bytes, rig.busy_stream);
  return time_on_device(timed);
}

// The call comes at a random moment of one of the kernels. A held stream would always start it at
// the end of one, where there is room.
static double time_beside_long_kernels(const task *timed, int threads, double rough) {
  const long long clocks = (long long)(LONG_KERNEL_MICROSECONDS * rig.kilohertz / 1e3);
  const double start = now();
  for (int i = 0; i < 8 + (int)(rough / 50); ++i) occupy(threads, clocks, rig.busy_stream);
  const double phase = (double)(next_random(&rig.seed) % 1000) / 1000;
  while (now() < start + (1 + phase) * LONG_KERNEL_MICROSECONDS) {
  }
  return time_between_events(timed);
}

typedef struct {
  cudaGraph_t graphs[PLACEMENTS];
  int count, instances;
  cudaGraphExec_t instance;  // NULL between samples
} recording;

static void replay(void *state, cudaStream_t stream) {
  recording *r = state;
  if (!r->instance)
    check_cuda(cudaGraphInstantiate(&r->instance, r->graphs[r->instances++ % r->count], 0));
  check_cuda(cudaGraphLaunch(r->instance, stream));
}

static void drop_instance(recording *r) {
  if (r->instance) check_cuda(cudaGraphExecDestroy(r->instance));
  r->instance = NULL;
}

task in_style(style how, task direct, int captures) {
  if (!is_replayed(how)) return direct;
  if (!rig.stream) set_up();
  recording *r = calloc(1, sizeof(*r));
  if (!r) die("out of memory");
  for (; r->count < captures; ++r->count) {
    check_cuda(cudaStreamBeginCapture(rig.stream, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < calls_in_task(how); ++i) direct.queue(direct.state, rig.stream);
    check_cuda(cudaStreamEndCapture(rig.stream, &r->graphs[r->count]));
  }
  return (task){replay, r};
}

void release_task(style how, task styled) {
  if (!is_replayed(how)) return;
  recording *r = styled.state;
  drop_instance(r);
  for (int i = 0; i < r->count; ++i) check_cuda(cudaGraphDestroy(r->graphs[i]));
  free(r);
}

// Two instances of one graph can differ by 5% for as long as they live, so each sample has its own.
static double time_replays(const task *timed, int replays) {
  time_loop(timed, 2);
  const double microseconds = time_loop(timed, replays);
  drop_instance(timed->state);
  return microseconds;
}

static double take_sample(style how, const task *timed, double rough) {
  if (how == COLD) return time_cold(timed);
  if (how == BUSY) return time_beside_work(timed, rough);
  if (how == HALF_FULL) return time_beside_long_kernels(timed, rig.resident_threads / 2, rough);
  if (how == FULL) return time_beside_long_kernels(timed, rig.resident_threads, rough);
  return (is_replayed(how) ? time_replays : time_loop)(timed,
                                                       clamp(LOOP_MICROSECONDS / rough, 4, 1000));
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Addresses are either quick or slow, and a median would follow the commoner kind alone.
static double trimmed_mean(const double *sorted, int count) {
  const int trimmed = count / 10;
  double sum = 0;
  for (int i = trimmed; i < count - trimmed; ++i) sum += sorted[i];
  return sum / (count - 2 * trimmed);
}

void time_tasks(style how, const task *tasks, int count, timing *timings) {
  if (!rig.stream) set_up();
  check_cuda(cudaDeviceSynchronize());
  for (int t = 0; t < count; ++t) time_loop(&tasks[t], 1);  // loads kernels and allocates scratch
  const double rough = time_loop(&tasks[0], 4);
  const int samples = how == COLD || has_neighbour(how)
                          ? clamp(BUDGET_MICROSECONDS / rough, MIN_SAMPLES, MAX_SAMPLES)
                          : LOOP_SAMPLES;

  double times[MAX_CONTENDERS][MAX_SAMPLES];
  int order[MAX_CONTENDERS] = {0};
  uint64_t seed = 1;
  for (int s = 0; s < samples; ++s) {
    // A time depends a little on what ran before it, so each round has an order of its own.
    for (int t = 0; t < count; ++t) {
      const int other = (int)(next_random(&seed) % (t + 1));
      order[t] = order[other];
      order[other] = t;
    }
    for (const int *t = order; t < order + count; ++t)
      times[*t][s] = take_sample(how, &tasks[*t], rough) / calls_in_task(how);
  }
  for (int t = 0; t < count; ++t) {
    qsort(times[t], samples, sizeof(double), compare_doubles);
    timings[t].microseconds =
        is_replayed(how) ? trimmed_mean(times[t], samples) : times[t][samples / 2];
    timings[t].noise =
        (times[t][samples * 3 / 4] - times[t][samples / 4]) / timings[t].microseconds;
  }
}

void queue_copy(void *state, cudaStream_t stream) {
  const copy *c = state;
  check_cuda(cudaMemcpyAsync(c->to, c->from, c->bytes, cudaMemcpyDeviceToDevice, stream));
}

void queue_nothing(void *state, cudaStream_t stream) {
  (void)state;
  launch_nothing(stream);
}
