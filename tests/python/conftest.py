"""Each test with `kit` runs on the arrays of three frameworks, on a GPU or on the simulator."""

import importlib
import os
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pytest
import simulated
import simulated_frameworks
from gpuprims import _frameworks

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@dataclass
class Kit:
    name: str
    module: object
    put: Callable
    get: Callable
    permute: Callable
    rounds: int = 40  # of each random test
    longest: int = 300_000
    steps: tuple = (1, 1, 2, 3, -1, -2)
    is_mutable: bool = True

    def put_as_booleans(self, stored):
        """A boolean array of the stored bytes, whatever their values."""
        return self.put(stored).view(self.put(stored != 0).dtype)

    def same(self, result, expected, tolerance=0):
        """Asserts the kind of array, its type, its shape and its values."""
        assert type(result) is type(self.put(np.zeros(1, "f4")))
        actual, expected = self.get(result), np.asarray(expected)
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
        if tolerance:
            np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)
        else:
            np.testing.assert_array_equal(actual, expected)


def on_a_gpu(name, has_gpu):
    try:
        module = importlib.import_module(name)
        if has_gpu(module):
            return module
    except ImportError:
        pass
    (pytest.fail if "GPUPRIMS_REQUIRE_GPU" in os.environ else pytest.skip)(f"no {name} with a GPU")


@pytest.fixture(scope="session")
def torch():
    if simulated.IS_PRESENT:
        return simulated_frameworks.adapt_torch(pytest.importorskip("torch"))
    return on_a_gpu("torch", lambda module: module.cuda.is_available())


@pytest.fixture(params=["plainly"] if simulated.IS_PRESENT else ["with shortcuts", "plainly"])
def any_torch(request, torch, monkeypatch):
    """Other releases of PyTorch may have only to_dlpack() and torch.empty()."""
    framework = _frameworks.framework_of(torch.ones(1), "a")
    if request.param == "plainly":
        monkeypatch.setattr(framework, "exchange", None)
        monkeypatch.setattr(framework, "shortcut", (lambda: None, None))
    return torch


@pytest.fixture(scope="session")
def cupy():
    if simulated.IS_PRESENT:
        return simulated_frameworks.stand_in_for_cupy()
    return on_a_gpu("cupy", lambda module: module.cuda.is_available())


@pytest.fixture(scope="session")
def jax():
    module = on_a_gpu("jax", lambda module: module.default_backend() == "gpu")
    module.config.update("jax_enable_x64", True)
    return module


@pytest.fixture(params=["torch", "cupy", "simulated" if simulated.IS_PRESENT else "jax"])
def kit(request):
    name = request.param
    if name == "simulated":
        get = lambda array: array.host  # noqa: E731
        return Kit(name, simulated, simulated.asarray, get, simulated.permute_dims, 12, 3000)
    module = request.getfixturevalue(name)
    sizes = (3, 3000) if simulated.IS_PRESENT else (40 if name == "torch" else 16,)
    if name == "torch":
        put = lambda values: module.from_numpy(np.array(values, order="C")).cuda()  # noqa: E731
        get = lambda tensor: tensor.cpu().numpy()  # noqa: E731
        return Kit(name, module, put, get, module.permute, *sizes, steps=(1, 1, 2, 3))
    if name == "cupy":
        return Kit(name, module, module.array, module.asnumpy, module.transpose, *sizes)
    # JAX has no views, and compiles for each shape.
    jnp = module.numpy
    return Kit(name, jnp, module.device_put, np.asarray, jnp.transpose, 6, is_mutable=False)


@pytest.fixture
def rng(request):
    return np.random.default_rng(list(request.node.name.encode()))


# The simulator has none of the frameworks' streams, graphs and allocators.
collect_ignore = ["frameworks_test.py"] if simulated.IS_PRESENT else []
