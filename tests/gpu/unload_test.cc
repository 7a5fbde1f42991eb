// Code that is unloaded: the library's, beside live graphs, and the caller's kernels.
#include <dlfcn.h>

#include <thread>

#include "primitives/device/sizes.h"
#include "primitives/host/tuning.h"
#include "primitives/operators/template/interface.h"
#include "tests/gpu/driver.h"
#include "tests/support/children.h"
#include "tests/support/harness.h"

namespace {

using Unload = DeviceTest;

// Past the kept part of the arena, the end of a graph calls back into the library.
void close_beside_a_graph(const char *path, bool fills_the_arena) {
  constexpr size_t n = 1 << 22;
  const DeviceArray in(std::vector<uint64_t>(n, 1));
  const DeviceArray out(sizeof(uint64_t));
  void *library = dlopen(path, RTLD_NOW);
  ASSERT_NE(library, nullptr) << dlerror();
  auto *reduce = reinterpret_cast<decltype(gpu_reduce_u64) *>(dlsym(library, "gpu_reduce_u64"));
  {
    const size_t calls =
        !fills_the_arena ? 1
                         : GP_ARENA_KEPT_BYTES / gp_slot_scratch_bytes(multiprocessors(), 8) + 1;
    const Graph graph([&](cudaStream_t stream) {
      for (size_t i = 0; i < calls; ++i)
        ASSERT_EQ(reduce(in.get<uint64_t>(), out.get<uint64_t>(), n, GPU_SUM, stream), GPU_OK);
    });
    ASSERT_EQ(dlclose(library), 0);
    graph.replay(nullptr);
    EXPECT_EQ(out.at<uint64_t>(0), n);
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(200));  // CUDA calls back a little later
}

TEST_F(Unload, DISABLED_SharedLibrary) { close_beside_a_graph("./libgpuprims.so", false); }
TEST_F(Unload, DISABLED_Plugin) { close_beside_a_graph("tests/libplugin.so", true); }

TEST_F(Unload, AGraphOutlivesTheSharedLibrary) {
  expect_children_pass("Unload.DISABLED_SharedLibrary", {{}});
}

TEST_F(Unload, AGraphOutlivesAPluginThatHasTheLibraryInside) {
  expect_children_pass("Unload.DISABLED_Plugin", {{}});
}

// A reloaded kernel tends to get the old one's handle, but none of its attributes.
TEST_F(Unload, AReloadedKernelGetsItsSharedMemoryAgain) {
  const char *code =
      ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry idle() { ret; }\n";
  for (int round = 0; round < 20; ++round) {
    CUlibrary library = nullptr;
    CUkernel kernel = nullptr;
    DRIVER(cuLibraryLoadData, &library, code, nullptr, nullptr, 0, nullptr, nullptr, 0);
    DRIVER(cuLibraryGetKernel, &kernel, library, "idle");
    gp_grid grid = {};
    gp_own_kernel own = {};
    gp_launch &launch = own.launch;
    launch.grid = &grid;
    launch.blocks = 1;
    launch.threads = 32;
    launch.kernel = kernel;
    launch.shared_bytes = 60 << 10;
    ASSERT_OK(gpu_internal_launch_own_kernel(&own, nullptr));
    ASSERT_CUDA(cudaDeviceSynchronize());
    DRIVER(cuLibraryUnload, library);
  }
}

}  // namespace
