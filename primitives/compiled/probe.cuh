// What gpu_op_compile() compiles. It never runs: examine.c reads its PTX.
#ifndef PRIMITIVES_COMPILED_PROBE_CUH_
#define PRIMITIVES_COMPILED_PROBE_CUH_

#include "primitives/compiled/code.cuh"

using gp_probed = gpuprims::internal::compiled_op<gp_code, GP_ARRAY_INPUT>;
static_assert(sizeof(gp_probed) <= GP_MAX_COMPILED_BYTES);

#define GP_EXTENT(name) {sizeof(gp_code::name), alignof(gp_code::name)}
#define GP_OFFSET(member) __INTADDR__(&static_cast<gp_probed *>(nullptr)->member)

extern "C" {

__device__ gp_facts gp_probed_facts = {
    GP_EXTENT(item),
    GP_EXTENT(state),
    GP_EXTENT(result),
    GP_EXTENT(params),
    gpuprims::internal::kSizes<gp_probed>,
    gpuprims::internal::kSizes<gpuprims::internal::compiled_op<gp_code, GP_NO_INPUT>>,
    {GP_OFFSET(source.in), GP_OFFSET(source.params), GP_OFFSET(sink.out), GP_OFFSET(sink.params),
     GP_OFFSET(carry), GP_OFFSET(init_copy)},
    gpuprims::internal::is_same<gp_code::result, gp_code::state>,
    gp_code::commutes,
    false};

// Whatever memory this reads, load() does.
__global__ void gp_probe_load(gp_code::item gp_one, int64_t gp_index,
                              const gp_code::params gp_given, gp_code::state *gp_out) {
  *gp_out = gp_code::load(gp_one, gp_index, &gp_given);
}

// It calls the rest, so that the assembler finds what is declared and never defined.
__global__ void gp_probe_rest(const gp_probed gp_op, gp_code::state gp_total) {
  gp_op.sink.store(0, gp_op.combine(gp_op.identity(), gp_total), 0);
}
}

#endif  // PRIMITIVES_COMPILED_PROBE_CUH_
