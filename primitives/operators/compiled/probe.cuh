// The probe is what gpu_op_compile() compiles. The probe never runs: examine.c reads its PTX.
#ifndef PRIMITIVES_OPERATORS_COMPILED_PROBE_CUH_
#define PRIMITIVES_OPERATORS_COMPILED_PROBE_CUH_

#include "primitives/operators/compiled/code.cuh"

using gp_probed = gpuprims::internal::compiled_op<gp_code, GP_ARRAY_INPUT>;
static_assert(sizeof(gp_probed) <= GP_MAX_COMPILED_BYTES);

#define GP_EXTENT(name) {sizeof(gp_code::name), alignof(gp_code::name)}
#define GP_OFFSET(member) __INTADDR__(&static_cast<gp_probed *>(nullptr)->member)

extern "C" {

__device__ gp_facts gp_probed_facts = {
    .for_planner = {.item = GP_EXTENT(item),
                    .result = GP_EXTENT(result),
                    .init = GP_EXTENT(state),
                    .offset = {.in = GP_OFFSET(source.in),
                               .out = GP_OFFSET(sink.out),
                               .carry = GP_OFFSET(carry),
                               .init_copy = GP_OFFSET(init_copy)},
                    .writes_array = true,
                    .may_lack_input = true,
                    .result_may_be_init =
                        gpuprims::internal::is_same<gp_code::result, gp_code::state>,
                    .takes_params = true},
    .of_array = gpuprims::internal::kSizes<gp_probed>,
    .of_fetches = gpuprims::internal::kSizes<gpuprims::internal::compiled_op<gp_code, GP_NO_INPUT>>,
    .params_bytes = sizeof(gp_code::params),
    .source_params_offset = GP_OFFSET(source.params),
    .sink_params_offset = GP_OFFSET(sink.params)};

// This kernel reads memory only if load() does.
__global__ void gp_probe_load(gp_code::item gp_one, int64_t gp_index,
                              const gp_code::params gp_given, gp_code::state *gp_out) {
  *gp_out = gp_code::load(gp_one, gp_index, &gp_given);
}

// This kernel calls the other functions, so that the assembler finds what is declared and never
// defined.
__global__ void gp_probe_rest(const gp_probed gp_op, gp_code::state gp_total) {
  gp_op.sink.store(0, gp_op.combine(gp_op.identity(), gp_total), 0);
}
}

#endif  // PRIMITIVES_OPERATORS_COMPILED_PROBE_CUH_
