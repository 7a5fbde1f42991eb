#include "primitives/operators/types.h"

#include "catalog_list.h"

const gp_type gp_types[GP_TYPE_COUNT] = {
    [GPU_I8] = {"GPU_I8", 1, GP_SIGNED},   [GPU_U8] = {"GPU_U8", 1, GP_UNSIGNED},
    [GPU_I16] = {"GPU_I16", 2, GP_SIGNED}, [GPU_U16] = {"GPU_U16", 2, GP_UNSIGNED},
    [GPU_I32] = {"GPU_I32", 4, GP_SIGNED}, [GPU_U32] = {"GPU_U32", 4, GP_UNSIGNED},
    [GPU_I64] = {"GPU_I64", 8, GP_SIGNED}, [GPU_U64] = {"GPU_U64", 8, GP_UNSIGNED},
    [GPU_F16] = {"GPU_F16", 2, GP_FLOAT},  [GPU_BF16] = {"GPU_BF16", 2, GP_FLOAT},
    [GPU_F32] = {"GPU_F32", 4, GP_FLOAT},  [GPU_F64] = {"GPU_F64", 8, GP_FLOAT},
};

#define ROW(constant, result, traits) [constant] = {#constant, result, traits},
const gp_operator gp_operators[] = {GP_FOR_EACH_OPERATOR(ROW)};
const size_t gp_operator_count = sizeof(gp_operators) / sizeof(gp_operators[0]);
