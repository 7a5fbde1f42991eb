workspace(name = "gpuprims")

load("//tests/released:repository.bzl", "released_repositories")
load("//third_party:repositories.bzl", "gpuprims_dependencies", "gpuprims_development_dependencies")

gpuprims_dependencies()

gpuprims_development_dependencies()

released_repositories()
