// Solves a small screened Poisson problem by conjugate gradients. An iteration is a few
// microseconds of work between three grid-wide meetings, so how the grid meets decides the time.
#include <chrono>
#include <cmath>
#include <gpuprims.cuh>
#include <vector>

#include "examples/example.h"

constexpr int kSide = 160;
constexpr int kCells = kSide * kSide;
constexpr int kIterations = 100;
constexpr unsigned kThreads = 256;

struct add {
  using value = double;
  __device__ double identity() const { return 0; }
  __device__ double combine(double a, double b) const { return a + b; }
};

struct vectors {
  double *x, *r, *p, *ap;
};

__host__ __device__ double apply(const double *v, int i) {
  return 4.1 * v[i] - (i % kSide > 0 ? v[i - 1] : 0) - (i % kSide < kSide - 1 ? v[i + 1] : 0) -
         (i >= kSide ? v[i - kSide] : 0) - (i < kCells - kSide ? v[i + kSide] : 0);
}

__host__ __device__ double source(int i) { return i % 17 - 8; }

// ---- The steps. Each returns this thread's share of a dot product. ----

template <class Step>
__device__ double over_cells(Step step) {
  double sum = 0;
  for (unsigned i = blockIdx.x * kThreads + threadIdx.x; i < kCells; i += gridDim.x * kThreads)
    sum += step(static_cast<int>(i));
  return sum;
}

__device__ double start(vectors v) {
  return over_cells([=](int i) {
    v.x[i] = 0;
    v.r[i] = v.p[i] = source(i);
    return source(i) * source(i);
  });
}

__device__ double multiply(vectors v) {
  return over_cells([=](int i) { return v.p[i] * (v.ap[i] = apply(v.p, i)); });
}

__device__ double advance(vectors v, double alpha) {
  return over_cells([=](int i) {
    v.x[i] += alpha * v.p[i];
    v.r[i] -= alpha * v.ap[i];
    return v.r[i] * v.r[i];
  });
}

__device__ void turn(vectors v, double beta) {
  over_cells([=](int i) { return v.p[i] = v.r[i] + beta * v.p[i]; });
}

// ---- As separate kernels, each finishing its own dot product ----

using sum = gpuprims::grid_reduction<gpuprims::last_block, add>;

__global__ void start_kernel(sum rr, vectors v) { rr.finish(start(v)); }
__global__ void multiply_kernel(sum pap, vectors v) { pap.finish(multiply(v)); }
__global__ void advance_kernel(sum next_rr, vectors v, const double *rr, const double *pap) {
  next_rr.finish(advance(v, *rr / *pap));
}
__global__ void turn_kernel(vectors v, const double *rr, const double *next_rr) {
  turn(v, *next_rr / *rr);
}

void queue_launches(const gpuprims::launch_config &config, vectors v, double *scalars) {
  double *pap = scalars + 2;
  must(gpuprims::launch_reducing(start_kernel, config, add{}, scalars, v));
  for (int k = 0; k < kIterations; ++k) {
    double *rr = scalars + k % 2;
    double *next_rr = scalars + (k + 1) % 2;
    must(gpuprims::launch_reducing(multiply_kernel, config, add{}, pap, v));
    must(gpuprims::launch_reducing(advance_kernel, config, add{}, next_rr, v, rr, pap));
    turn_kernel<<<config.blocks, kThreads, 0, config.stream>>>(v, rr, next_rr);
  }
}

// ---- As one kernel ----

__global__ void solve_kernel(gpuprims::persistent_grid grid, vectors v) {
  double rr = grid.all_reduce(add{}, start(v));
  for (int k = 0; k < kIterations; ++k) {
    const double pap = grid.all_reduce(add{}, multiply(v));
    const double next_rr = grid.all_reduce(add{}, advance(v, rr / pap));
    turn(v, next_rr / rr);
    rr = next_rr;
    grid.sync();  // multiply() reads other blocks' p
  }
}

// Prints the best of five solves, and returns whether the last one's residual is small.
template <class Solve>
bool time_and_check(const char *name, vectors v, Solve solve) {
  double best = INFINITY;
  for (int run = 0; run < 5; ++run) {
    must_cuda(cudaMemset(v.x, 0xff, kCells * sizeof(double)));
    must_cuda(cudaDeviceSynchronize());
    const auto begun = std::chrono::steady_clock::now();
    solve();
    must_cuda(cudaDeviceSynchronize());
    best = std::fmin(
        best, std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - begun)
                  .count());
  }
  std::vector<double> x(kCells);
  must_cuda(cudaMemcpy(x.data(), v.x, kCells * sizeof(double), cudaMemcpyDeviceToHost));
  double squares = 0;
  for (int i = 0; i < kCells; ++i) squares += std::pow(apply(x.data(), i) - source(i), 2);
  printf("%-18s %6.2f microseconds an iteration; residual %.1e\n", name, best / kIterations,
         std::sqrt(squares));
  return std::sqrt(squares) < 1e-5;
}

int main() {
  const auto doubles = [](size_t n) {
    return static_cast<double *>(allocate_on_device(n * sizeof(double)));
  };
  const vectors v = {doubles(kCells), doubles(kCells), doubles(kCells), doubles(kCells)};
  double *scalars = doubles(3);
  int multiprocessors = 0;
  must_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  gpuprims::launch_config config = {static_cast<unsigned>(multiprocessors), kThreads};
  must_cuda(cudaStreamCreate(&config.stream));

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replayable = nullptr;
  must_cuda(cudaStreamBeginCapture(config.stream, cudaStreamCaptureModeGlobal));
  queue_launches(config, v, scalars);
  must_cuda(cudaStreamEndCapture(config.stream, &graph));
  must_cuda(cudaGraphInstantiate(&replayable, graph, 0));

  bool right = time_and_check("separate launches", v, [&] { queue_launches(config, v, scalars); });
  right &= time_and_check("a CUDA graph", v,
                          [&] { must_cuda(cudaGraphLaunch(replayable, config.stream)); });
  right &= time_and_check("one kernel", v,
                          [&] { must(gpuprims::launch_persistent(solve_kernel, config, v)); });
  return verdict(right);
}
