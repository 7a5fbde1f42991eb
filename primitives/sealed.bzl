"""Joins the library and its CUDA runtime into one object, in which only gpu_* is visible.

So it needs no toolkit to link, and cannot meet a program's own runtime, of whatever version.
"""

load("@rules_cc//cc:defs.bzl", "CcInfo")

_SEAL = """
out=$1; shift
ld -r --force-group-allocation -o "$out" "$@" &&
  objcopy --wildcard --keep-global-symbol='gpu_*' "$out"
"""

def _sealed_object_impl(ctx):
    inputs = [
        object
        for linker_input in ctx.attr.library[CcInfo].linking_context.linker_inputs.to_list()
        for library in linker_input.libraries
        for object in library.pic_objects or library.objects
    ] + [ctx.file._runtime]
    sealed = ctx.actions.declare_file(ctx.label.name + ".pic.o")
    ctx.actions.run_shell(
        command = _SEAL,
        arguments = [file.path for file in [sealed] + inputs],
        inputs = inputs,
        outputs = [sealed],
        use_default_shell_env = True,
        mnemonic = "Seal",
    )
    return [DefaultInfo(files = depset([sealed]))]

sealed_object = rule(
    implementation = _sealed_object_impl,
    attrs = {
        "library": attr.label(providers = [CcInfo]),
        "_runtime": attr.label(default = "@gpuprims_cuda//:libcudart_static.a", allow_single_file = True),
    },
)
