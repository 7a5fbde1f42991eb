// The schemes of this build, as one scheme that defers to the call's choice.
//
// Schemes differ in a few instructions at a kernel's ends. Branching there, uniformly, lets one
// copy of each kernel serve them all. A scheme left out of the build leaves no code behind.
//
// The choice is a bit, as ptxas makes a jump table of comparisons with a number, and reading the
// table is one more cache miss at the end of a short call.
#ifndef SCHEMES_BUILT_CUH_
#define SCHEMES_BUILT_CUH_

#include "scheme_list.cuh"

namespace gpuprims::internal {

struct built_schemes : scheme {
#define GP_OR_NEEDS(name, constant) || name::needs_second_launch
  static constexpr bool needs_second_launch = false GP_FOR_EACH_SCHEME(GP_OR_NEEDS);
#undef GP_OR_NEEDS

#define GP_OR_BIT(name, constant) | 1U << (constant)
  static constexpr uint32_t choices = 0U GP_FOR_EACH_SCHEME(GP_OR_BIT);
#undef GP_OR_BIT

  static __device__ void begin(completion &progress) {
#define GP_BEGIN(name, constant) \
  if (progress.chosen & 1U << (constant)) name::begin(progress);
    GP_FOR_EACH_SCHEME(GP_BEGIN)
#undef GP_BEGIN
  }

  static __device__ bool finishes(completion &progress) {
#define GP_FINISHES(name, constant) \
  if (progress.chosen & 1U << (constant)) return name::finishes(progress);
    GP_FOR_EACH_SCHEME(GP_FINISHES)
#undef GP_FINISHES
    return false;
  }
};

template <>
inline constexpr bool is_built_in<built_schemes> = true;

#define GP_BUILT_IN(name, constant) \
  template <>                       \
  inline constexpr bool is_built_in<name> = true;
GP_FOR_EACH_SCHEME(GP_BUILT_IN)
#undef GP_BUILT_IN

}  // namespace gpuprims::internal

#endif  // SCHEMES_BUILT_CUH_
