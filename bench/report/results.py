"""Reads the benchmark's JSON."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FORMAT = 1
OTHER_PEERS = ("cusparse", "grid_sync", "torch", "compiled", "embedding_bag", "jax")
TOOLS = {"driver": "driver", "cuda": "CUDA", "cub": "CUB", "torch": "PyTorch", "cupy": "CuPy"}


class ReportError(Exception):
    """Something the user can put right."""


@dataclass(frozen=True)
class Timing:
    us: float
    noise: float


@dataclass(frozen=True)
class Point:
    suite: str
    primitive: str
    style: str
    operation: str  # such as "f32 sum" or "u8>u64 sum"
    variant: str  # such as "misaligned" or "rows"; empty for the ordinary one
    shape: str  # such as "32" or "power-law"; empty for a flat call
    n: int
    bytes: int
    floor_us: float
    times: dict[str, Timing]

    @property
    def case(self) -> str:
        return f"{self.variant} {self.shape}".strip()

    @property
    def size(self) -> str:
        return f"2^{self.n.bit_length() - 1}" if self.n & (self.n - 1) == 0 else str(self.n)

    @property
    def name(self) -> str:
        parts = [self.suite, self.primitive, self.style, self.operation, self.case, self.size]
        return ", ".join(filter(None, parts))

    @property
    def ours(self) -> Timing:
        return self.times["default"]

    @property
    def cub_us(self) -> float | None:
        """CUB's best call, leaving out the reproducible one, which promises more."""
        names = [n for n in self.times if n.startswith("cub") and n != "cub_reproducible"]
        return min((self.times[name].us for name in names), default=None)

    @property
    def over_floor(self) -> float:
        return self.ours.us / self.floor_us

    @property
    def speedup(self) -> float | None:
        """The best peer's time over ours, on the same kind of array."""
        return self.speedup_of("default")

    def speedup_of(self, contender: str) -> float | None:
        others = [self.times[name].us for name in OTHER_PEERS if name in self.times]
        best = min(filter(None, [self.cub_us, *others]), default=None)
        return best and best / self.times[contender].us


@dataclass(frozen=True)
class Run:
    hardware: dict[str, Any]  # the file's "machine"
    entries: list[dict[str, Any]]  # the file's "points"
    points: list[Point]

    @property
    def machine(self) -> str:
        tools = (f"{name} {self.hardware[k]}" for k, name in TOOLS.items() if k in self.hardware)
        return ", ".join([self.hardware["gpu"], *tools])

    def as_json(self) -> str:
        points = ",\n  ".join(map(json.dumps, self.entries))
        machine = json.dumps(self.hardware)
        return f'{{"format": {FORMAT},\n "machine": {machine},\n "points": [\n  {points}\n]}}\n'


def spread_of_views(run: Run) -> dict[str, list[float]]:
    """The sorted ratios of each group of random views that the run has."""
    # The items of a repeating view take longer to work on than its few bytes take to move.
    views = [p for p in run.points if p.suite == "views" and p.variant != "repeating"]
    scans = [p for p in views if p.primitive == "scan"]
    raced = [p for p in run.points if p.suite == "python_views"]
    groups = {
        "reductions, × floor": [p.over_floor for p in views if p.primitive != "scan"],
        "scans of dense and sliced views, × floor": [
            p.over_floor for p in scans if "permuted" not in p.variant
        ],
        "scans of permuted views, × floor": [
            p.over_floor for p in scans if "permuted" in p.variant
        ],
        "compiled sums with operands in order, × floor": [
            p.over_floor for p in run.points if p.suite == "ordered_views"
        ],
        "from Python, over PyTorch's time": [p.ours.us / p.times["torch"].us for p in raced],
    }
    return {name: sorted(ratios) for name, ratios in groups.items() if ratios}


def _timing(entry: dict[str, Any]) -> Timing:
    timing = Timing(float(entry["us"]), float(entry["noise"]))
    if not (0 < timing.us < math.inf and 0 <= timing.noise < math.inf):
        raise ValueError(f"a time of {timing.us} with noise {timing.noise}")
    return timing


def _point(entry: dict[str, Any]) -> Point:
    types = entry["in"] if entry["in"] == entry["out"] else f"{entry['in']}>{entry['out']}"
    times = {"default": entry["times"]["default"], **entry["times"]}
    if entry["suite"] == "widths" and not str(entry["shape"]).isdecimal():
        raise ValueError(f"a width of {entry['shape']!r}")
    if entry["suite"] == "python_views" and "torch" not in times:
        raise KeyError("torch")
    return Point(
        suite=entry["suite"],
        primitive=entry["primitive"],
        style=entry["style"],
        operation=f"{types} {entry['op']}",
        variant=entry["variant"],
        shape=entry["shape"],
        n=int(entry["n"]),
        bytes=int(entry["bytes"]),
        floor_us=float(entry["floor_us"]),
        times={name: _timing(timing) for name, timing in times.items()},
    )


def _load_file(path: Path) -> Run:
    try:
        document = json.loads(path.read_bytes())
        if int(document["format"]) != FORMAT:
            raise ReportError(f"{path} is in format {document['format']}; this reads {FORMAT}")
        hardware = {**document["machine"], "gpu": str(document["machine"]["gpu"])}
        points = [_point(entry) for entry in document["points"]]
    except OSError as error:
        raise ReportError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        problem = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise ReportError(f"{path} is not a whole file from `bench --json`: {problem}") from error
    if not points:
        raise ReportError(f"{path} has no measurements")
    return Run(hardware, document["points"], points)


def load(paths: list[Path]) -> Run:
    """Joins the files of one run, each of which may have some of its suites."""
    hardware: dict[str, Any] = {}
    entries, points = [], []
    file_of: dict[str, Path] = {}
    for path in paths:
        part = _load_file(path)
        for key, value in part.hardware.items():
            if hardware.setdefault(key, value) != value:
                raise ReportError(f"{path} has {key} {value}, and an earlier file {hardware[key]}")
        for name in (point.name for point in part.points if point.name in file_of):
            raise ReportError(f"{file_of[name]} and {path} both measure {name}")
        file_of.update((point.name, path) for point in part.points)
        entries += part.entries
        points += part.points
    return Run(hardware, entries, points)
