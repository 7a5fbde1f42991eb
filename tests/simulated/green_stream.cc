#include "tests/support/green_stream.h"

#include "tests/simulator/simulator.h"
#include "tests/support/harness.h"

void with_green_streams(const std::function<void(cudaStream_t, unsigned)> &use) {
  const Stream stream;
  sim_confine_stream(stream, SIM_MULTIPROCESSORS - 1);
  use(stream, SIM_MULTIPROCESSORS - 1);
}
