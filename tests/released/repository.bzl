"""Unpacks a release's headers, and some of its tests as programs written against them.

An archive is made by

    git archive -o tests/released/COMMIT.tar.gz COMMIT \\
        'primitives/*.h' 'primitives/*.cuh' 'schemes/*.cuh' \\
        'tests/support/*.[ch]' 'tests/support/*.cc' tests/simulator/platform.h \\
        'tests/suites/user_kernels*' tests/suites/{memory,exact}_test.cc

and is kept in the tree so that the tests need no history.
"""

# Each release, with its schemes.
RELEASES = {commit: ["last_block", "second_launch", "cooperative", "mailbox"] for commit in ["70ddb8f", "92a51f9"]}

_BUILD = """
package(default_visibility = ["//visibility:public"])
cc_library(name = "headers", hdrs = glob(["released/**/*.h", "released/**/*.cuh"]))
filegroup(name = "kernels", srcs = glob(["released/**/*.cu"]))
filegroup(name = "tests", srcs = glob(["released/**/*.c", "released/**/*.cc"]))
"""

def _release_impl(ctx):
    ctx.extract(ctx.attr.archive, "released")
    ctx.file("BUILD", _BUILD)
    constants = {name: "GPU_SCHEME_" + name.upper() for name in ctx.attr.schemes}
    ctx.file("released/scheme_list.cuh", "\n".join(['#include "schemes/{}.cuh"'.format(name) for name in constants] + [
        "#define GP_FOR_EACH_SCHEME(X) " + " ".join(["X({}, {})".format(*pair) for pair in constants.items()]),
        "#define GP_ALL_SCHEMES " + ", ".join(constants.values()),
        "#define GP_DEFAULT_SCHEME GPU_SCHEME_AUTO",
        "",
    ]))

    # Under other paths and another namespace, so that none of today's code can stand in for them.
    edits = [
        r's@#include "(primitives|schemes|scheme_list|tests/support|tests/suites)@#include "released/\1@',
        r's@#include <(gpuprims\.(h|cuh))>@#include "released/primitives/\1"@',
        r"s@(namespace gpuprims|\bgpuprims)(::| \{)@\1_released\2@g",
    ]
    result = ctx.execute(["find", "released", "-type", "f", "-exec", "sed", "-Ei", ";".join(edits), "{}", "+"])
    if result.return_code != 0:
        fail(result.stderr)

_release = repository_rule(
    implementation = _release_impl,
    attrs = {
        "archive": attr.label(),
        "schemes": attr.string_list(),
    },
)

# buildifier: disable=unnamed-macro
def released_repositories():
    for commit, schemes in RELEASES.items():
        _release(name = "release_" + commit, archive = Label(":{}.tar.gz".format(commit)), schemes = schemes)
