"""Tells a test which architectures the build has."""

load("//third_party:cuda.bzl", "chosen_archs")

def _archs_file_impl(ctx):
    file = ctx.actions.declare_file(ctx.label.name + ".txt")
    ctx.actions.write(file, "\n".join(chosen_archs(ctx.attr._archs)) + "\n")
    return [DefaultInfo(files = depset([file]))]

archs_file = rule(
    doc = "A line for each architecture.",
    implementation = _archs_file_impl,
    attrs = {"_archs": attr.label(default = "//:archs")},
)
