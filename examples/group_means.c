// Drops the faulty readings from a log that is sorted by sensor, and finds each sensor's mean. It
// is one graph, and the host never waits within it: a count on the device is the next call's
// length.
#include "examples/example.h"

enum { SENSORS = 50, READINGS_OF_EACH = 300, READINGS = SENSORS * READINGS_OF_EACH };

typedef struct {
  int32_t sensor[READINGS];
  float value[READINGS];
  int64_t count;
} readings;

static readings on_host;

static void queue_means(const readings *all, const float *lowest, readings *kept, readings *means,
                        cudaStream_t stream) {
  // A NaN fails the comparison too.
  const gpu_condition is_sound = {sizeof(is_sound), all->value, GPU_F32, GPU_GE, lowest};
  must(gpu_select(all->sensor, sizeof(int32_t), kept->sensor, NULL, NULL, &kept->count, READINGS,
                  &is_sound, NULL, stream));
  must(gpu_select(all->value, sizeof(float), kept->value, NULL, NULL, &kept->count, READINGS,
                  &is_sound, NULL, stream));

  gpu_options options = GPU_OPTIONS_INIT;
  options.length = &kept->count;
  must(gpu_reduce_by_key(kept->sensor, GPU_I32, kept->value, GPU_F32, means->sensor, means->value,
                         GPU_F32, &means->count, READINGS, GPU_MEAN, &options, stream));
}

int main(void) {
  // Sensor s reads s - 1 and s + 1 in turn, and then fails.
  for (int i = 0; i < READINGS; ++i) {
    const int sensor = i / READINGS_OF_EACH;
    on_host.sensor[i] = sensor;
    on_host.value[i] = i % 3 == 2 ? -999.0F : (float)(sensor + i % 3 * 2 - 1);
  }
  const readings *all = copy_to_device(&on_host, sizeof(on_host));
  readings *kept = allocate_on_device(sizeof(*kept));
  readings *means = allocate_managed(sizeof(*means));
  float *lowest = allocate_managed(sizeof(*lowest));

  cudaStream_t stream = NULL;
  cudaGraph_t graph = NULL;
  cudaGraphExec_t find_means = NULL;
  must_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  must_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  queue_means(all, lowest, kept, means, stream);
  must_cuda(cudaStreamEndCapture(stream, &graph));
  must_cuda(cudaGraphInstantiate(&find_means, graph, 0));

  // Each replay reads the threshold afresh, and finds another number of sensors.
  int wrong = 0;
  for (int first = 0; first < SENSORS; first += 30) {
    *lowest = (float)first + 1;
    must_cuda(cudaGraphLaunch(find_means, stream));
    must_cuda(cudaStreamSynchronize(stream));
    printf("%lld sensors read %.0f or more; the last has a mean of %.1f\n", (long long)means->count,
           *lowest, means->value[means->count - 1]);
    wrong += means->count != SENSORS - first;
    for (int i = 0; i < SENSORS - first; ++i)  // the first two keep only their higher readings
      wrong += means->sensor[i] != first + i || means->value[i] != (float)(first + i + (i < 2));
  }
  must_cuda(cudaGraphExecDestroy(find_means));
  must_cuda(cudaGraphDestroy(graph));
  must_cuda(cudaStreamDestroy(stream));
  return verdict(wrong == 0);
}
