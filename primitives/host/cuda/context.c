#include "primitives/host/cuda/context.h"

#include <stdlib.h>

#include "primitives/host/cuda/driver.h"

static pthread_mutex_t contexts_lock = PTHREAD_MUTEX_INITIALIZER;
static gp_context *contexts;  // never freed: a graph's destructor may still point at one
static _Thread_local gp_context *most_recent;

static gpu_status current_id(unsigned long long *id) {
  GP_TRY(gp_load_driver());
  // Asking for the id of no context is an error, which compute-sanitizer would report to the user.
  CUcontext current = NULL;
  if (gp_driver.get_context(&current) == CUDA_SUCCESS && current &&
      gp_driver.get_context_id(current, id) == CUDA_SUCCESS)
    return GPU_OK;

  // This thread has no context yet, or its device was reset.
  int ordinal = 0;
  GP_TRY(gp_cuda(cudaGetDevice(&ordinal), "finding the device"));
  GP_TRY(gp_cuda(cudaSetDevice(ordinal), "starting the device"));
  const CUresult result = gp_driver.get_context_id(NULL, id);
  return result == CUDA_SUCCESS
             ? GPU_OK
             : GP_FAIL(GPU_ERROR_CUDA, "no current CUDA context (driver error %d)", (int)result);
}

static cudaError_t read_device(gp_context *context) {
  int sm_kilohertz = 0;
  int dram_kilohertz = 0;
  int bus_bits = 0;
  const struct {
    enum cudaDeviceAttr attribute;
    int *value;
  } wanted[] = {
      {cudaDevAttrMultiProcessorCount, (int *)&context->device.multiprocessors},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, (int *)&context->device.shared_bytes},
      {cudaDevAttrL2CacheSize, (int *)&context->device.l2_bytes},
      {cudaDevAttrClockRate, &sm_kilohertz},
      {cudaDevAttrMemoryClockRate, &dram_kilohertz},
      {cudaDevAttrGlobalMemoryBusWidth, &bus_bits},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, &context->max_block_shared_bytes},
      {cudaDevAttrComputeCapabilityMajor, &context->major},
      {cudaDevAttrComputeCapabilityMinor, &context->minor},
      {cudaDevAttrCooperativeLaunch, &context->launches_cooperatively},
      {cudaDevAttrConcurrentManagedAccess, &context->shares_managed_memory},
  };
  cudaError_t error = cudaGetDevice(&context->ordinal);
  for (size_t i = 0; error == cudaSuccess && i < sizeof(wanted) / sizeof(wanted[0]); ++i) {
    error = cudaDeviceGetAttribute(wanted[i].value, wanted[i].attribute, context->ordinal);
  }
  // DRAM moves data on both edges of its clock.
  context->device.dram_bytes_per_clock =
      (uint32_t)((uint64_t)dram_kilohertz * 2 * (bus_bits / 8) / gp_max(sm_kilohertz, 1));
  return error;
}

// A driver that cannot say has no green contexts.
static uint32_t count_own_multiprocessors(const gp_context *context) {
  const uint32_t of_device = context->device.multiprocessors;
  CUdevResource share;
  const bool is_known =
      gp_driver.get_resource &&
      gp_driver.get_resource(context->handle, &share, CU_DEV_RESOURCE_TYPE_SM) == CUDA_SUCCESS;
  return is_known ? (uint32_t)gp_min(share.sm.smCount, of_device) : of_device;
}

// Only a stream can say whether its context is green. To ask stream 0 would ruin the capture of any
// blocking stream.
static bool current_is_green(void) {
  CUgreenCtx green = NULL;
  cudaStream_t stream = NULL;
  if (!gp_driver.get_green_context || !gp_driver.retain_primary ||
      cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess)
    return false;
  (void)gp_driver.get_green_context(stream, &green);
  (void)cudaStreamDestroy(stream);
  return green != NULL;
}

static gp_context *find(unsigned long long id) {
  gp_context *context = contexts;
  while (context && context->id != id) context = context->next;
  return context;
}

// `home` is NULL for a context that is its own home.
static gpu_status find_or_add(CUcontext handle, gp_context *home, gp_context **found) {
  unsigned long long id = 0;
  GP_TRY(gp_from_driver(gp_driver.get_context_id(handle, &id), "examining a context"));
  *found = find(id);
  if (*found) return GPU_OK;
  gp_context *context = calloc(1, sizeof(*context));
  if (!context) return GP_OUT_OF_HOST_MEMORY;
  context->handle = handle;
  context->home = home ?: context;
  const cudaError_t error = read_device(context);
  if (error != cudaSuccess) {
    free(context);
    return gp_cuda(error, "reading the device's properties");
  }
  context->own_multiprocessors = count_own_multiprocessors(context);
  pthread_mutex_init(&context->lock, NULL);
  pthread_mutex_init(&context->arena.lock, NULL);
  context->id = id;
  context->next = contexts;
  *found = contexts = context;
  return GPU_OK;
}

// A green context keeps its primary context alive, so there is no need to hold on to the primary
// one.
static gpu_status find_primary(gp_context **found) {
  int ordinal = 0;
  CUcontext primary = NULL;
  GP_TRY(gp_cuda(cudaGetDevice(&ordinal), "finding the device"));
  GP_TRY(gp_from_driver(gp_driver.retain_primary(&primary, ordinal), "examining a context"));
  const gpu_status status = find_or_add(primary, NULL, found);
  (void)gp_driver.release_primary(ordinal);
  return status;
}

static gpu_status find_current(unsigned long long id, gp_context **found) {
  *found = find(id);
  if (*found) return GPU_OK;
  CUcontext current = NULL;
  gp_context *home = NULL;
  GP_TRY(gp_from_driver(gp_driver.get_context(&current), "examining a context"));
  if (current_is_green()) GP_TRY(find_primary(&home));
  return find_or_add(current, home, found);
}

gpu_status gp_current_context(gp_context **context) {
  unsigned long long id = 0;
  GP_TRY(current_id(&id));
  gpu_status status = GPU_OK;
  if (!most_recent || most_recent->id != id) {
    pthread_mutex_lock(&contexts_lock);
    status = find_current(id, &most_recent);
    pthread_mutex_unlock(&contexts_lock);
  }
  *context = most_recent;
  return status;
}

enum cudaStreamCaptureMode gp_relax_capture(void) {
  enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  (void)cudaThreadExchangeStreamCaptureMode(&mode);
  return mode;
}

void gp_restore_capture(enum cudaStreamCaptureMode mode) {
  (void)cudaThreadExchangeStreamCaptureMode(&mode);
}

gp_errand gp_begin_errand(const gp_context *home) {
  gp_errand errand = {gp_relax_capture(), NULL};
  (void)gp_driver.get_context(&errand.callers);
  if (errand.callers == home->handle) errand.callers = NULL;
  if (errand.callers) (void)gp_driver.set_context(home->handle);
  return errand;
}

void gp_end_errand(gp_errand errand) {
  if (errand.callers) (void)gp_driver.set_context(errand.callers);
  gp_restore_capture(errand.mode);
}

gpu_status gp_allocate(gp_context *context, size_t bytes, void **memory) {
  const gp_errand errand = gp_begin_errand(context);
  const cudaError_t error = cudaMalloc(memory, bytes);
  gp_end_errand(errand);
  if (error == cudaSuccess) context->scratch_bytes += bytes;
  return gp_cuda(error, "allocating scratch");
}

gpu_status gp_free(gp_context *context, void *memory, size_t bytes) {
  context->scratch_bytes -= bytes;
  return gp_cuda(cudaFree(memory), "freeing scratch");
}

gpu_status gp_count_multiprocessors(const gp_context *context, gpu_stream stream, uint32_t *count) {
  // Stream 0 also stands for "no stream", and asking about stream 0 would ruin a blocking stream's
  // capture.
  *count = context->own_multiprocessors;
  if (!stream || !gp_driver.get_green_context) return GPU_OK;
  const char *doing = "examining `stream`";
  CUgreenCtx green = NULL;
  CUdevResource share = {.sm.smCount = context->device.multiprocessors};
  GP_TRY(gp_from_driver(gp_driver.get_green_context(stream, &green), doing));
  if (green)
    GP_TRY(gp_from_driver(gp_driver.get_green_resource(green, &share, CU_DEV_RESOURCE_TYPE_SM),
                          doing));
  *count = share.sm.smCount;
  return GPU_OK;
}

gpu_status gp_is_capturing(gpu_stream stream, bool *capturing) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  GP_TRY(gp_from_driver(gp_driver.is_capturing(stream, &status), "examining `stream`"));
  *capturing = status != CU_STREAM_CAPTURE_STATUS_NONE;
  return GPU_OK;
}
