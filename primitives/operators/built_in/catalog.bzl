"""The catalog: which kernels are precompiled, and the header that tells the code."""

load("//third_party:flags.bzl", "FlagInfo", "generated_header")

def _type(in_kernels, kind, bytes, precision = 0):
    return struct(in_kernels = in_kernels, kind = kind, bytes = bytes, precision = precision)

# NAME has the constant GPU_<NAME>. The host, the kernels and Python all get their facts from here.
_INTEGERS = {
    sign[0] + str(bits): _type("{}{}_t".format(sign, bits), kind, bits // 8)
    for bits in [8, 16, 32, 64]
    for sign, kind in {"int": "SIGNED", "uint": "UNSIGNED"}.items()
}
_FLOATS = {
    "f16": _type("__half", "FLOAT", 2, precision = 11),
    "bf16": _type("__nv_bfloat16", "FLOAT", 2, precision = 8),
    "f32": _type("float", "FLOAT", 4, precision = 24),
    "f64": _type("double", "FLOAT", 8, precision = 53),
}
_TYPES = _INTEGERS | _FLOATS

def _operator(kernel_choice, types, result, traits):
    return struct(kernel_choice = kernel_choice, types = types, result = result, traits = traits.split(" "))

# NAME has the constant GPU_<NAME>, and a struct in kernel_choice.cuh or statistic_kernel_choice.cuh.
# An operator's result and traits are constants of types.h, after GP_.
_OPERATORS = {
    "sum": _operator("sums", _TYPES, "WIDER", "REDUCES SCANS TAKES_INIT TAKES_WIDE"),
    "prod": _operator("products", _TYPES, "WIDER", "REDUCES SCANS TAKES_INIT TAKES_WIDE"),
    "min": _operator("minima", _TYPES, "SAME", "REDUCES SCANS TAKES_INIT"),
    "max": _operator("maxima", _TYPES, "SAME", "REDUCES SCANS TAKES_INIT"),
    "and": _operator("bitwise_logic", _INTEGERS, "SAME", "REDUCES SCANS TAKES_INIT"),
    "or": _operator("bitwise_logic", _INTEGERS, "SAME", "REDUCES SCANS TAKES_INIT"),
    "xor": _operator("bitwise_logic", _INTEGERS, "SAME", "REDUCES SCANS TAKES_INIT"),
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

# These operators share kernels at the cost of an instruction or two for each item. Where an item is
# too narrow to hide that cost, they take these choices instead.
_UNSHARED_CHOICES = {
    "min": "unshared_extrema<true>",
    "max": "unshared_extrema<false>",
    "and": "unshared<bit_and>",
    "or": "unshared<bit_or>",
    "xor": "unshared<bit_xor>",
}

_REDUCING = [name for name, op in _OPERATORS.items() if "REDUCES" in op.traits]
_SCANNING = [name for name, op in _OPERATORS.items() if "SCANS" in op.traits]

def _entries(operators, types = _TYPES):
    return [(type, op) for type in types for op in operators if type in _OPERATORS[op].types]

# Each form is a struct of catalog.cuh.
_ENTRIES_OF_FORM = {
    "for_indices": _entries(["min", "max"]),
    "for_many_results": _entries(_REDUCING),
    "for_one_result": _entries(_REDUCING),
    "for_scans": _entries(_SCANNING),
}

# `shares_from` is the bytes of the narrowest item for which sharing costs the family under 10%.
# A family that `has_stand_ins` gives the calls that widen one slower kernel for all types.
# `choices` has the operators for which the family has a kernel choice of its own, and
# `wrapping` may put its form inside another.
def _family(folder, kernel_set, form, shares_from, has_stand_ins = False, choices = {}, wrapping = "{}"):
    return struct(
        choices = choices,
        entries = _ENTRIES_OF_FORM[form],
        folder = folder,
        kernel_set = kernel_set,
        form = wrapping.format("with_stand_ins<{}>".format(form) if has_stand_ins else form),
        shares_from = shares_from,
    )

def _family_of_rows(scans, form, **more):
    return _family("rows", "rows_kernels<{}>".format(scans), form, shares_from = 1, wrapping = "with_few_quick_kernels<{}>", **more)

def _family_with_own_source(entries):
    return struct(choices = {}, entries = entries, folder = None, shares_from = 1)

# NAME's entries are the macro GP_ENTRIES_<NAME>. catalog_sources() writes the NAME.cu that
# instantiates them and defines gp_<NAME>_kernels(), unless the family has a source of its own.
_FAMILIES = {
    "reduce": _family("reduce", "reduce_kernels", "for_one_result", shares_from = 1),
    "arg_reduce": _family("reduce", "reduce_kernels", "for_indices", shares_from = 4),
    "scan": _family("scan", "scan_kernels", "for_scans", shares_from = 2),
    "axis_reduce": _family("axes", "axes_kernels<false>", "for_many_results", shares_from = 2),
    "axis_arg_reduce": _family("axes", "axes_kernels<false>", "for_indices", shares_from = 2),
    "axis_scan": _family("axes", "axes_kernels<true>", "for_scans", shares_from = 4),
    "segmented_reduce": _family("segments", "segmented_kernels<false>", "for_many_results", shares_from = 4, has_stand_ins = True),
    "segmented_arg_reduce": _family("segments", "segmented_kernels<false>", "for_indices", shares_from = 4),
    "segmented_scan": _family("segments", "segmented_kernels<true>", "for_scans", shares_from = 4, has_stand_ins = True),
    "rows_reduce": _family_of_rows("false", "for_many_results", has_stand_ins = True, choices = {"mean": "means_of_rows"}),
    "rows_arg_reduce": _family_of_rows("false", "for_indices"),
    "rows_scan": _family_of_rows("true", "for_scans", has_stand_ins = True),
    "reduce_by_key": _family("keys", "keyed_kernels<false>", "for_many_results", shares_from = 1, has_stand_ins = True),
    "scan_by_key": _family("keys", "keyed_kernels<true>", "for_scans", shares_from = 1, has_stand_ins = True),
    "check_segments": _family_with_own_source(_entries(["min"], ["i32", "i64"])),
    "exact": _family_with_own_source(_entries(["sum"], _FLOATS)),
}

_SOURCE = """\
#include "primitives/families/{folder}/kernel.cuh"
#include "primitives/operators/built_in/catalog.cuh"

using namespace gpuprims::internal;

extern "C" gp_kernels gp_{name}_kernels(gp_operation operation) {{
  return entries<GP_ENTRIES_{macro}>::find<{kernel_set}, {form}>(operation);
}}
"""

def _catalog_sources_impl(ctx):
    sources = []
    for name, family in _FAMILIES.items():
        if family.folder:
            sources.append(ctx.actions.declare_file("{}/{}.cu".format(ctx.label.name, name)))
            ctx.actions.write(sources[-1], _SOURCE.format(
                name = name,
                macro = name.upper(),
                folder = family.folder,
                kernel_set = family.kernel_set,
                form = family.form,
            ))
    return [DefaultInfo(files = depset(sources))]

catalog_sources = rule(
    doc = "Generates a CUDA source for each family, so that families compile apart.",
    implementation = _catalog_sources_impl,
)

def _matching(pattern):
    words = pattern.split(".")
    known = ["all"] + _FAMILIES.keys() + _TYPES.keys() + _OPERATORS.keys()
    for word in words:
        if word not in known:
            fail("--kernels: '{}' is no family, type or operator; choose from {}".format(word, ", ".join(known)))
    found = [(name, type, op) for name, family in _FAMILIES.items() for type, op in family.entries]
    found = [entry for entry in found if all([word == "all" or word in entry for word in words])]
    if not found:
        fail("--kernels: no kernel is all of '{}'; a comma, not a dot, separates alternatives".format(pattern))

    # Equal segments are rows, and so take the kernels of calls along axes.
    return found + [(name.replace("segmented", "axis"), type, op) for name, type, op in found]

def _entry(family, type, op):
    choice = family.choices.get(op, _OPERATORS[op].kernel_choice)
    if _TYPES[type].bytes < family.shares_from:
        choice = _UNSHARED_CHOICES.get(op, choice)
    return "entry<GPU_{}, {}, GPU_{}, {}, {}>".format(
        type.upper(),
        _TYPES[type].in_kernels,
        op.upper(),
        choice,
        "true" if "TAKES_INIT" in _OPERATORS[op].traits else "false",
    )

def _traits(op):
    inputs = (["TAKES_INTEGERS"] if "i8" in op.types else []) + (["TAKES_FLOATS"] if "f32" in op.types else [])
    return " | ".join(["GP_" + trait for trait in inputs + op.traits])

def _catalog_list_impl(ctx):
    patterns = ctx.attr.only or ctx.attr._patterns[FlagInfo].value or ["all"]
    built = {entry: True for pattern in patterns for entry in _matching(pattern)}
    lines = ["#pragma once", "#define GP_FOR_EACH_TYPE(X) " + " ".join([
        "X(GPU_{}, GP_{}, {}, {})".format(name.upper(), type.kind, type.bytes, type.precision)
        for name, type in _TYPES.items()
    ]), "#define GP_FOR_EACH_OPERATOR(X) " + " ".join([
        "X(GPU_{}, GP_{}, {})".format(name.upper(), op.result, _traits(op))
        for name, op in _OPERATORS.items()
    ])]
    for name, family in _FAMILIES.items():
        entries = [_entry(family, type, op) for type, op in family.entries if (name, type, op) in built]
        lines.append("#define GP_ENTRIES_{} {}".format(name.upper(), ", ".join(entries)))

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
