"""The catalog: which kernels are precompiled, and the header that tells the code."""

load("//third_party:flags.bzl", "FlagInfo", "generated_header")

# NAME has the constant GPU_<NAME>, and this type in kernels.
_INTEGERS = {sign[0] + bits: "{}{}_t".format(sign, bits) for bits in ["8", "16", "32", "64"] for sign in ["int", "uint"]}
_FLOATS = {"f16": "__half", "bf16": "__nv_bfloat16", "f32": "float", "f64": "double"}
_TYPES = _INTEGERS | _FLOATS

def _operator(recipe, floats = True, widens = False):
    return struct(recipe = recipe, floats = floats, widens = widens)

# NAME has the constant GPU_<NAME>, and a recipe in recipes.cuh.
_OPERATORS = {
    "sum": _operator("sums", widens = True),
    "prod": _operator("simply<product>"),
    "min": _operator("minima"),
    "max": _operator("maxima"),
    "and": _operator("ands", floats = False),
    "or": _operator("ors", floats = False),
    "xor": _operator("simply<bit_xor>", floats = False),
}

def _family(types = _TYPES, operators = _OPERATORS):
    return [(type, op) for type in types for op in operators if type in _INTEGERS or _OPERATORS[op].floats]

# NAME.cu, in the family's folder, instantiates GP_ROWS_<NAME>.
_FAMILIES = {
    "reduce": _family(),
    "arg_reduce": _family(operators = ["min", "max"]),
    "scan": _family(),
    "axis_reduce": _family(),
    "axis_arg_reduce": _family(operators = ["min", "max"]),
    "axis_scan": _family(),
    "segmented_reduce": _family(),
    "segmented_arg_reduce": _family(operators = ["min", "max"]),
    "segmented_scan": _family(),
    "check_segments": _family(["i32", "i64"], ["min"]),
    "exact": _family(_FLOATS, ["sum"]),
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

def _catalog_list_impl(ctx):
    patterns = ctx.attr.only or ctx.attr._patterns[FlagInfo].value or ["all"]
    built = {row: True for pattern in patterns for row in _matching(pattern)}
    lines = ["#pragma once", "#define GP_FOR_EACH_OPERATOR(X) " + " ".join([
        "X(GPU_{}, {}, {})".format(name.upper(), int(op.floats), int(op.widens))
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
