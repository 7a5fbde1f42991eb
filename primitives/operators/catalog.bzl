"""The catalog: which kernels are precompiled, and the header that tells the code."""

load("//third_party:flags.bzl", "FlagInfo", "generated_header")

# NAME has the constant GPU_<NAME>, and this type in kernels.
_INTEGERS = {sign[0] + bits: "{}{}_t".format(sign, bits) for bits in ["8", "16", "32", "64"] for sign in ["int", "uint"]}
_FLOATS = {"f16": "__half", "bf16": "__nv_bfloat16", "f32": "float", "f64": "double"}
_TYPES = _INTEGERS | _FLOATS

def _operator(recipe, types, result, traits):
    return struct(recipe = recipe, types = types, result = result, traits = traits.split(" "))

# NAME has the constant GPU_<NAME>, and a recipe in recipes.cuh or statistic_recipes.cuh. Its result
# and its traits are constants of types.h, after GP_.
_OPERATORS = {
    "sum": _operator("sums", _TYPES, "WIDER", "REDUCES SCANS TAKES_INIT TAKES_WIDE"),
    "prod": _operator("products", _TYPES, "WIDER", "REDUCES SCANS TAKES_INIT TAKES_WIDE"),
    "min": _operator("minima", _TYPES, "SAME", "REDUCES SCANS TAKES_INIT"),
    "max": _operator("maxima", _TYPES, "SAME", "REDUCES SCANS TAKES_INIT"),
    "and": _operator("ands", _INTEGERS, "SAME", "REDUCES SCANS TAKES_INIT"),
    "or": _operator("ors", _INTEGERS, "SAME", "REDUCES SCANS TAKES_INIT"),
    "xor": _operator("xors", _INTEGERS, "SAME", "REDUCES SCANS TAKES_INIT"),
    "any": _operator("counts", _TYPES, "TRUTH", "REDUCES TAKES_INIT"),
    "all": _operator("counts", _TYPES, "TRUTH", "REDUCES TAKES_INIT"),
    "count_nonzero": _operator("counts", _TYPES, "COUNT", "REDUCES SCANS TAKES_INIT"),
    "min_max": _operator("ranges", _TYPES, "SAME", "REDUCES GIVES_PAIRS"),
    "sum_abs": _operator("sums_of_terms", _FLOATS, "WIDER", "REDUCES TAKES_INIT TAKES_WIDE"),
    "max_abs": _operator("largest_magnitudes", _FLOATS, "WIDER", "REDUCES TAKES_INIT"),
    "sum_squares": _operator("sums_of_terms", _FLOATS, "WIDER", "REDUCES TAKES_INIT TAKES_WIDE"),
    "norm": _operator("norms", _FLOATS, "WIDER", "REDUCES"),
    "dot": _operator("dots", _FLOATS, "WIDER", "REDUCES TAKES_INIT TAKES_WIDE TAKES_SECOND"),
    "mean": _operator("means", _TYPES, "REAL", "REDUCES"),
    "variance": _operator("spreads", _TYPES, "REAL", "REDUCES TAKES_SAMPLE"),
    "std": _operator("spreads", _TYPES, "REAL", "REDUCES TAKES_SAMPLE"),
    "mean_variance": _operator("spreads", _TYPES, "REAL", "REDUCES TAKES_SAMPLE GIVES_PAIRS"),
    "logsumexp": _operator("logsumexps", _FLOATS, "WIDER", "REDUCES SCANS TAKES_INIT"),
    "recurrence": _operator("recurrences", _FLOATS, "WIDER", "SCANS TAKES_INIT TAKES_WIDE TAKES_SECOND"),
}

_REDUCING = [name for name, op in _OPERATORS.items() if "REDUCES" in op.traits]
_SCANNING = [name for name, op in _OPERATORS.items() if "SCANS" in op.traits]

def _family(operators, types = _TYPES):
    return [(type, op) for type in types for op in operators if type in _OPERATORS[op].types]

# NAME.cu, in the family's folder, instantiates GP_ROWS_<NAME>.
_FAMILIES = {
    "reduce": _family(_REDUCING),
    "arg_reduce": _family(["min", "max"]),
    "scan": _family(_SCANNING),
    "axis_reduce": _family(_REDUCING),
    "axis_arg_reduce": _family(["min", "max"]),
    "axis_scan": _family(_SCANNING),
    "segmented_reduce": _family(_REDUCING),
    "segmented_arg_reduce": _family(["min", "max"]),
    "segmented_scan": _family(_SCANNING),
    "reduce_by_key": _family(_REDUCING),
    "scan_by_key": _family(_SCANNING),
    "check_segments": _family(["min"], ["i32", "i64"]),
    "exact": _family(["sum"], _FLOATS),
}

def _matching(pattern):
    words = pattern.split(".")
    known = ["all"] + _FAMILIES.keys() + _TYPES.keys() + _OPERATORS.keys()
    for word in words:
        if word not in known:
            fail("--kernels: '{}' is no family, type or operator; choose from {}".format(word, ", ".join(known)))
    rows = [(family, type, op) for family, offered in _FAMILIES.items() for type, op in offered]
    rows = [row for row in rows if all([word == "all" or word in row for word in words])]
    if not rows:
        fail("--kernels: no kernel is all of '{}'; a comma, not a dot, separates alternatives".format(pattern))

    # Equal segments are rows.
    return rows + [(family.replace("segmented", "axis"), type, op) for family, type, op in rows]

def _row(type, op):
    return "row<GPU_{}, {}, GPU_{}, {}>".format(type.upper(), _TYPES[type], op.upper(), _OPERATORS[op].recipe)

def _traits(op):
    inputs = (["TAKES_INTEGERS"] if "i8" in op.types else []) + (["TAKES_FLOATS"] if "f32" in op.types else [])
    return " | ".join(["GP_" + trait for trait in inputs + op.traits])

def _catalog_list_impl(ctx):
    patterns = ctx.attr.only or ctx.attr._patterns[FlagInfo].value or ["all"]
    built = {row: True for pattern in patterns for row in _matching(pattern)}
    lines = ["#pragma once", "#define GP_FOR_EACH_OPERATOR(X) " + " ".join([
        "X(GPU_{}, GP_{}, {})".format(name.upper(), op.result, _traits(op))
        for name, op in _OPERATORS.items()
    ])]
    for family, offered in _FAMILIES.items():
        rows = [_row(type, op) for type, op in offered if (family, type, op) in built]
        lines.append("#define GP_ROWS_{} {}".format(family.upper(), ", ".join(rows)))

    header = ctx.actions.declare_file(ctx.label.name + "/catalog_list.h")
    ctx.actions.write(header, "\n".join(lines) + "\n")
    return generated_header(header)

catalog_list = rule(
    doc = "Generates catalog_list.h from --kernels.",
    implementation = _catalog_list_impl,
    attrs = {
        "only": attr.string_list(doc = "Overrides the flag, for tests of other builds."),
        "_patterns": attr.label(default = "//:kernels"),
    },
)
