workspace(name = "gpuprims")

load("//third_party:repositories.bzl", "gpuprims_dependencies", "gpuprims_development_dependencies")

gpuprims_dependencies()

gpuprims_development_dependencies()
