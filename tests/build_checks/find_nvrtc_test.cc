// Where NVRTC is looked for. Here dlopen() loads nothing, and knows only the test's own files.
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

extern "C" {
#include "primitives/operators/compiled/find_nvrtc.h"
}

namespace {

namespace fs = std::filesystem;

const std::string kName = "libnvrtc.so." + std::to_string(CUDART_VERSION / 1000);
std::vector<fs::path> opened;
bool is_on_loaders_path = false;

// A file under a prefix named "old" is NVRTC 12.1.
int get_version(int *major, int *minor) {
  *major = 12;
  *minor = opened.back().parent_path().parent_path().filename() == "old" ? 1 : 4;
  return 0;
}

fs::path root() { return fs::path(testing::TempDir()) / "a prefix"; }

class FindNvrtc : public testing::Test {
 protected:
  void SetUp() override {
    for (const char *name :
         {"GPUPRIMS_NVRTC", "VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_PATH", "CUDA_HOME", "HOME"})
      unsetenv(name);
    fs::remove_all(root());
    opened.clear();
    is_on_loaders_path = false;
  }

  static fs::path install(const std::string &folder, const std::string &name = kName) {
    fs::create_directories(root() / folder);
    const std::ofstream file(root() / folder / name);
    return root() / folder / name;
  }

  static gpu_status find() {
    void *library = nullptr;
    return gp_open_nvrtc(&library);
  }
};

TEST_F(FindNvrtc, InTheUsualPlaces) {
  for (const auto &[variable, folder] :
       {std::pair{"CUDA_PATH", "lib64"},
        {"CUDA_HOME", "lib64"},
        {"CONDA_PREFIX", "lib"},
        {"VIRTUAL_ENV", "lib/python3.12/site-packages/nvidia/cu13/lib"},
        {"HOME", ".local/lib/python3.10/site-packages/nvidia/cuda_nvrtc/lib"},
        {"GPUPRIMS_NVRTC", "."},
        {"GPUPRIMS_NVRTC", "lib"}}) {
    SetUp();
    const std::vector files = {
        install(folder).lexically_normal(),
        install(folder, "libnvrtc-builtins" + kName.substr(8) + ".1").lexically_normal()};
    setenv(variable, root().c_str(), true);
    EXPECT_EQ(find(), GPU_OK) << variable;
    EXPECT_EQ(opened, files) << variable;
  }
}

TEST_F(FindNvrtc, TheVariableComesFirstAndThenTheLoadersPath) {
  install("lib");
  setenv("CUDA_PATH", root().c_str(), true);
  is_on_loaders_path = true;
  EXPECT_EQ(find(), GPU_OK);
  const fs::path chosen = install("other", "my_nvrtc.so");
  setenv("GPUPRIMS_NVRTC", chosen.c_str(), true);
  EXPECT_EQ(find(), GPU_OK);
  EXPECT_EQ(opened, (std::vector<fs::path>{kName, chosen}));

  setenv("GPUPRIMS_NVRTC", (root() / "nothing").c_str(), true);
  EXPECT_EQ(find(), GPU_ERROR_UNSUPPORTED);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "GPUPRIMS_NVRTC is neither", gpu_last_error());
}

TEST_F(FindNvrtc, AnOldOneIsPassedOverOrNamed) {
  install("old/lib");
  setenv("VIRTUAL_ENV", (root() / "old").c_str(), true);
  EXPECT_EQ(find(), GPU_ERROR_UNSUPPORTED);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "only 12.1 was found", gpu_last_error());

  const fs::path newer = install("lib");
  setenv("CUDA_PATH", root().c_str(), true);
  EXPECT_EQ(find(), GPU_OK);
  EXPECT_EQ(opened.back(), newer);
}

TEST_F(FindNvrtc, WithoutItTheMessageSaysWhatToInstall) {
  install("lib", "libnvrtc.so.11.2");
  setenv("CUDA_PATH", root().c_str(), true);
  gpu_op op = GPU_SUM;
  EXPECT_EQ(gpu_op_compile("", &op), GPU_ERROR_UNSUPPORTED);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "conda's cuda-nvrtc or pip's", gpu_last_error());
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
extern "C" void *__wrap_dlopen(const char *name, int) {
  const bool is_ours = std::string(name).rfind(root(), 0) == 0 && fs::is_regular_file(name);
  if (!is_ours && !(is_on_loaders_path && name == kName)) return nullptr;
  opened.push_back(fs::path(name).lexically_normal());
  return &opened;
}

extern "C" void *__wrap_dlsym(void *, const char *) {
  return reinterpret_cast<void *>(get_version);
}

extern "C" int __wrap_dlclose(void *) { return 0; }
// NOLINTEND(bugprone-reserved-identifier)
