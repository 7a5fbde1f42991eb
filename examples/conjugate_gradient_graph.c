// Solves A x = b by conjugate gradients with no kernel of its own. One step is captured as a graph,
// in which the library does the dots, the norm, the product with A and the updates.
#include <math.h>

#include "examples/example.h"

enum { N = 1024, MOST_STEPS = 200 };

// In pinned memory, which the host and the device both reach.
typedef struct {
  double residual, to_turn;                  // |r|, and 1 / |r|^2
  double curvature, to_advance, to_retreat;  // p . A p, and plus and minus its inverse
} scalars;

static void invert_residual(void *data) {
  scalars *s = data;
  s->to_turn = 1 / (s->residual * s->residual);
}

static void invert_curvature(void *data) {
  scalars *s = data;
  s->to_advance = 1 / s->curvature;
  s->to_retreat = -s->to_advance;
}

// A dot product for each row, all with the same vector.
static void multiply(const double *matrix, const double *vector, double *product,
                     cudaStream_t stream) {
  const int64_t shape[] = {N, N};
  const int64_t same_for_each_row[] = {0, 1};
  const gpu_view rows = {sizeof(rows), 2, 1 << 1, shape, NULL, NULL, same_for_each_row};
  const gpu_options options = {.size = sizeof(options), .second = vector};
  must(gpu_axis_reduce(matrix, GPU_F64, product, GPU_F64, &rows, GPU_DOT, &options, stream));
}

// to += *factor * from, as a recurrence of two steps down the matrix that has those rows.
static void add_multiple(double *to, const double *factor, double *from, cudaStream_t stream) {
  const int64_t shape[] = {2, N};
  const int64_t strides[] = {to - from, 1};
  const int64_t same_for_all[] = {0, 0};
  const gpu_view both = {sizeof(both), 2, 1 << 0, shape, strides, strides, same_for_all};
  const gpu_options options = {.size = sizeof(options), .second = factor};
  must(gpu_axis_scan_inclusive(from, GPU_F64, from, GPU_F64, &both, GPU_RECURRENCE, &options,
                               stream));
}

// The direction p is kept divided by |r|^2, so that every update has the one form.
static cudaGraphExec_t capture_step(const double *a, double (*vectors)[N], scalars *s,
                                    cudaStream_t stream) {
  double *x = vectors[0];
  double *r = vectors[1];
  double *p = vectors[2];
  double *ap = vectors[3];
  const gpu_options with_ap = {.size = sizeof(with_ap), .second = ap};
  must_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  must_cuda(cudaLaunchHostFunc(stream, invert_residual, s));
  add_multiple(p, &s->to_turn, r, stream);
  multiply(a, p, ap, stream);
  must(gpu_reduce_f64_ex(p, &s->curvature, N, GPU_DOT, &with_ap, stream));
  must_cuda(cudaLaunchHostFunc(stream, invert_curvature, s));
  add_multiple(x, &s->to_advance, p, stream);
  add_multiple(r, &s->to_retreat, ap, stream);
  must(gpu_reduce_f64(r, &s->residual, N, GPU_NORM, stream));

  cudaGraph_t graph = NULL;
  cudaGraphExec_t step = NULL;
  must_cuda(cudaStreamEndCapture(stream, &graph));
  must_cuda(cudaGraphInstantiate(&step, graph, 0));
  must_cuda(cudaGraphDestroy(graph));
  return step;
}

int main(void) {
  // A is symmetric and positive definite, and b is such that x[i] is sin(i).
  static double a[N][N];
  static double vectors[4][N];  // x, r = b, p and A p
  for (int i = 0; i < N; ++i) {
    for (int j = 0; j < N; ++j) {
      a[i][j] = 1.0 / (1 + abs(i - j));
      vectors[1][i] += a[i][j] * sin(j);
    }
  }
  double (*on_device)[N] = copy_to_device(vectors, sizeof(vectors));
  const double *matrix = copy_to_device(a, sizeof(a));
  scalars *s = NULL;
  cudaStream_t stream = NULL;
  must_cuda(cudaMallocHost((void **)&s, sizeof(*s)));
  must_cuda(cudaStreamCreate(&stream));
  cudaGraphExec_t step = capture_step(matrix, on_device, s, stream);

  must(gpu_reduce_f64(on_device[1], &s->residual, N, GPU_NORM, stream));
  must_cuda(cudaStreamSynchronize(stream));
  int steps = 0;
  for (; steps < MOST_STEPS && s->residual > 1e-11; ++steps) {
    must_cuda(cudaGraphLaunch(step, stream));
    must_cuda(cudaStreamSynchronize(stream));
  }

  must_cuda(cudaMemcpy(vectors, on_device, sizeof(vectors), cudaMemcpyDeviceToHost));
  int wrong = 0;
  for (int i = 0; i < N; ++i) wrong += !(fabs(vectors[0][i] - sin(i)) < 1e-9);
  printf("after %d steps the residual is %.1e\n", steps, s->residual);
  return verdict(wrong == 0);
}
