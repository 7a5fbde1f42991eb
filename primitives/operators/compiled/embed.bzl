"""Puts the headers that NVRTC compiles into the library."""

load("//third_party:flags.bzl", "generated_header")

# After the output's path come pairs of a name and a path. Each line becomes a C string.
_EMBED = r"""
out=$1; shift
{
  echo '#define GP_FOR_EACH_EMBEDDED_HEADER(X) \'
  while [ $# -gt 0 ]; do
    printf 'X("%s", \\\n' "$1"
    sed 's/[\\"?]/\\&/g; s/.*/"&\\n" \\/' "$2"
    echo ') \'
    shift 2
  done
  echo
} >"$out"
"""

def _included_as(file):
    if not file.is_source:
        return file.basename
    return file.owner.package + "/" + file.owner.name

def _embedded_headers_impl(ctx):
    header = ctx.actions.declare_file(ctx.label.name + "/embedded_headers.h")
    ctx.actions.run_shell(
        command = _EMBED,
        arguments = [header.path] + [word for file in ctx.files.srcs for word in [_included_as(file), file.path]],
        inputs = ctx.files.srcs,
        outputs = [header],
        use_default_shell_env = True,
        mnemonic = "EmbedHeaders",
    )
    return generated_header(header)

embedded_headers = rule(
    doc = "Generates embedded_headers.h, which has X(name, text) for each of the headers.",
    implementation = _embedded_headers_impl,
    attrs = {"srcs": attr.label_list(allow_files = True)},
)
