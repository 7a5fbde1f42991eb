"""Reads the benchmark's JSON."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FORMAT = 1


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


@dataclass(frozen=True)
class Run:
    machine: str
    points: list[Point]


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


def load(path: Path) -> Run:
    try:
        document = json.loads(path.read_bytes())
        if int(document["format"]) != FORMAT:
            raise ReportError(f"{path} is in format {document['format']}; this reads {FORMAT}")
        machine = "{gpu}, driver {driver}, CUDA {cuda}, CUB {cub}".format(**document["machine"])
        points = [_point(entry) for entry in document["points"]]
    except OSError as error:
        raise ReportError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        problem = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise ReportError(f"{path} is not a whole file from `bench --json`: {problem}") from error
    if not points:
        raise ReportError(f"{path} has no measurements")
    return Run(machine, points)
