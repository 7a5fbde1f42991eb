// The device headers are freestanding: NVRTC compiles them, and it is given no toolkit's headers.
#include <gtest/gtest.h>
#include <nvrtc.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace {

const char *const kStandInNames[] = {"stdbool.h", "stddef.h", "stdint.h"};
const char *const kStandIns[] = {"", "", R"(
  using int8_t = signed char;
  using int16_t = short;
  using int32_t = int;
  using int64_t = long;
  using uint8_t = unsigned char;
  using uint16_t = unsigned short;
  using uint32_t = unsigned;
  using uint64_t = unsigned long;
  using uintptr_t = unsigned long;
  #define INT32_MAX 0x7fffffff
  #define UINT32_MAX 0xffffffffU
)"};

constexpr char kOperators[] = R"(
  #include "primitives/operators/arg.cuh"
  #include "primitives/select/comparison.cuh"
  #include "schemes/last_block.cuh"
  #include "schemes/mailbox.cuh"
  #include "schemes/second_launch.cuh"
  using namespace gpuprims;
  using namespace gpuprims::internal;
  using adds = number_op<float, double, sum<double>>;
  using finds = arg_op<number_op<float, float, extremum<float, true>>>;
)";

// By the folder of their kernel.cuh.
const std::multimap<std::string, std::string> kKernels = {
    {"reduce", "reduce_kernel<mailbox, adds>"},
    {"reduce", "reduce_kernel<second_launch, finds>"},
    {"reduce", "short_reduce_kernel<adds>"},
    {"scan", "staged_scan_kernel<last_block, adds>"},
    {"scan", "held_scan_kernel<mailbox, adds>"},
    {"axes", "axes_kernel<mailbox, finds, false>"},
    {"axes", "axes_kernel<second_launch, adds, true>"},
    {"segments", "segmented_kernel<last_block, finds, false>"},
    {"segments", "segmented_kernel<second_launch, adds, true>"},
    {"keys", "keyed_kernel<mailbox, adds, false>"},
    {"keys", "keyed_kernel<last_block, adds, true>"},
    {"select", "select_kernel<second_launch, comparison<int16_t>>"},
    {"exact", "exact_sum_kernel<last_block, float>"},
};

struct Compiled {
  std::string log;
  bool has_kernel = false;
};

Compiled compile(const std::string &folder, const std::string &kernel,
                 const std::string &more = "") {
  const std::string source =
      "#include \"primitives/" + folder + "/kernel.cuh\"" + kOperators + more;
  const char *const options[] = {"-std=c++17", "-arch=sm_90", "-default-device", "-I."};
  nvrtcProgram program = nullptr;
  EXPECT_EQ(nvrtcCreateProgram(&program, source.c_str(), "test.cu", std::size(kStandIns), kStandIns,
                               kStandInNames),
            NVRTC_SUCCESS);
  EXPECT_EQ(nvrtcAddNameExpression(program, kernel.c_str()), NVRTC_SUCCESS);

  Compiled compiled;
  size_t bytes = 0;
  if (nvrtcCompileProgram(program, std::size(options), options) == NVRTC_SUCCESS) {
    nvrtcGetCUBINSize(program, &bytes);
    std::string code(bytes, 0);
    nvrtcGetCUBIN(program, code.data());
    const char *name = "";
    nvrtcGetLoweredName(program, kernel.c_str(), &name);
    compiled.has_kernel = code.find(std::string(".text.") + name) != std::string::npos;
  }
  nvrtcGetProgramLogSize(program, &bytes);
  compiled.log.resize(bytes - 1);
  nvrtcGetProgramLog(program, compiled.log.data());
  nvrtcDestroyProgram(&program);
  return compiled;
}

TEST(Nvrtc, CompilesAKernelOfEachFamily) {
  for (const auto &folder : std::filesystem::directory_iterator("primitives")) {
    EXPECT_EQ(kKernels.count(folder.path().filename()) > 0, exists(folder.path() / "kernel.cuh"))
        << folder;
  }
  for (const auto &[folder, kernel] : kKernels) {
    const Compiled compiled = compile(folder, kernel);
    EXPECT_TRUE(compiled.has_kernel) << kernel;
    EXPECT_EQ(compiled.log, "") << kernel;
  }
}

TEST(Nvrtc, AStateOfOver64BytesDoesNotCompile) {
  const auto with_state_of = [](int bytes) {
    return compile("reduce", "reduce_kernel<last_block, wide>", R"(
      struct state { char bytes[)" + std::to_string(bytes) + R"(]; };
      struct parts : source_defaults, monoid_defaults {
        using item = char;
        using value = state;
        using output = char;
        static constexpr bool carries = false;
        const char *array() const { return nullptr; }
        state map(char, place) const { return {}; }
        state identity() const { return {}; }
        state combine(state a, state) const { return a; }
        void store(uint64_t, state, uint64_t) const {}
      };
      using wide = operator_of<parts, parts, parts>;
    )");
  };
  const Compiled widest = with_state_of(64);
  EXPECT_TRUE(widest.has_kernel) << widest.log;
  EXPECT_NE(with_state_of(65).log.find("a value has up to 64 bytes"), std::string::npos);
}

}  // namespace

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
