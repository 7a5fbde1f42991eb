// A CPU stand-in for a GPU, for tests. It runs the library's own kernel source, with threads as
// fibers, behind the few CUDA runtime functions that the library and its tests call. Launches run
// at once and memory is sequentially consistent, so it cannot show faults of weak ordering.
#ifndef TESTS_SIMULATOR_SIMULATOR_H_
#define TESTS_SIMULATOR_SIMULATOR_H_

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { SIM_SHUFFLED, SIM_ASCENDING, SIM_DESCENDING } sim_order;

// Zero in any field is the default.
typedef struct {
  uint64_t seed;            // of the start order and of every choice of who runs next
  sim_order order;          // in which blocks start
  unsigned resident_limit;  // blocks that run at once
  unsigned stalled_block;   // the k-th to start, from 1, freezes until no other can move
  bool before_hopper;       // no bulk copies, and no instruction for a minimum
  bool streams_are_busy;    // what is queued from now on does not count as done
  bool out_of_memory;
  bool streams_have_failed;  // and run nothing more
} sim_settings;

typedef struct {
  unsigned allocations, synchronizations, event_waits, kernel_lookups, kernel_loads, user_objects;
  unsigned event_records, stream_queries, version_queries;
  unsigned library_loads, library_unloads;
  unsigned launches, cooperative_launches, overlapping_launches;
} sim_counts;

enum { SIM_MULTIPROCESSORS = 3, SIM_SHARED_BYTES = 64 << 10 };

// The sizes above are the usual ones. The library asks once in a context, so reset the device after
// a change.
typedef struct {
  int multiprocessors, shared_bytes;
} sim_shape;

extern sim_shape sim_device;
extern int sim_architecture;    // likewise, for NVRTC and as the newest PTX; 0: sm_90
extern int sim_l2_bytes;        // likewise; 0: 50 MiB
extern int sim_ordinal;         // likewise, of the current device; all memory is on device 0
extern int sim_driver_version;  // as in CUDA_VERSION, and set before the first call; 0: the newest

extern sim_settings sim_setup;
extern sim_counts sim_count;

// As if it were a stream of a green context.
void sim_confine_stream(cudaStream_t stream, unsigned multiprocessors);

// As if the kernel's module were unloaded, and its handle given to one built for `ptx_version`.
void sim_replace_kernel(const void *kernel, int ptx_version);

// ---- Between the platform layer, the runtime and the scheduler ----

enum { SIM_MAX_PARAMETERS = 12 };

typedef struct {
  void (*function)(void);
  void (*invoke)(void (*function)(void), void **arguments);
  size_t parameter_bytes[SIM_MAX_PARAMETERS];  // ends at the first 0
} sim_kernel;

typedef struct {
  uint3 thread, block, block_size, grid_size;
} sim_position;

extern const sim_position *sim_here;

const void *sim_register_kernel(const sim_kernel *kernel);
unsigned sim_resident_limit(void);

// Returns cudaErrorLaunchTimeout, and says why on stderr, if the grid deadlocks.
cudaError_t sim_run_grid(const sim_kernel *kernel, void **arguments, unsigned blocks,
                         unsigned threads, size_t shared_bytes);

void sim_sync_block(void);
void sim_sync_after_first_warp(void);
void sim_sync_grid(void);
// A warp barrier that returns the 32 values passed, valid until this thread's next.
const uint32_t *sim_exchange(uint32_t value);
// Lets others run, which makes every atomic access a point of interleaving.
void sim_yield(void);
// Yields from a thread that has found nothing new.
void sim_keep_waiting(void);
// The block's shared memory for `key`, which starts as garbage; NULL: the launch's dynamic part.
void *sim_shared(const void *key, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif  // TESTS_SIMULATOR_SIMULATOR_H_
