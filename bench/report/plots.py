"""The report's pictures."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from results import Point, Run, spread_of_views

PEER_COLOURS = {"cub": "tab:red", "cub_reproducible": "tab:pink", "memcpy": "gray"}
OTHER_COLOURS = ["tab:green", "tab:orange", "tab:purple", "tab:cyan", "tab:brown", "tab:olive"]


def _label(name: str) -> str:
    return {"default": "gpuprims"}.get(name, name.replace("cub", "CUB").replace("_", " "))


def _draw_sizes(speed: Axes, ratio: Axes, every: list[Point]) -> None:
    others = iter(OTHER_COLOURS * 2)
    for name in every[0].times:
        points = [point for point in every if name in point.times]
        sizes = [point.n for point in points]
        is_ours = name == "default"
        colour = "tab:blue" if is_ours else PEER_COLOURS.get(name) or next(others)
        width, layer = (2.5, 3) if is_ours else (1.6 if name in PEER_COLOURS else 0.9, 2)
        times = [p.floor_us if name == "memcpy" else p.times[name].us for p in points]
        rates = [p.bytes / us / 1000 for p, us in zip(points, times, strict=True)]
        speed.plot(sizes, rates, label=_label(name), color=colour, linewidth=width, zorder=layer)
        if name != "memcpy":
            ratios = [p.times["cub"].us / us for p, us in zip(points, times, strict=True)]
            ratio.plot(sizes, ratios, color=colour, linewidth=width, zorder=layer)
    first = every[0]
    speed.set(title=f"{first.primitive}, {first.operation}, {first.style}", ylabel="GB/s moved")
    speed.legend(fontsize="small")
    ratio.set(xlabel="items", ylabel="speed over CUB's")
    ratio.set_xscale("log", base=2)


def _draw_shapes(axes: Axes, points: list[Point]) -> None:
    places = range(len(points))
    ours = [100 * p.floor_us / p.ours.us for p in points]
    theirs = [100 * p.floor_us / (p.cub_us or float("inf")) for p in points]
    axes.bar([x - 0.2 for x in places], ours, 0.4, label="gpuprims", color="tab:blue")
    axes.bar([x + 0.2 for x in places], theirs, 0.4, label="CUB's best call", color="tab:red")
    axes.set_xticks(places, [p.case for p in points], rotation=45, ha="right")
    axes.set(title=f"segmented {points[0].primitive}, {points[0].operation}", ylim=(0, 149))
    axes.set_ylabel("% of memcpy's rate")
    axes.legend(fontsize="small", ncols=2, loc="upper left")


def _draw_widths(axes: Axes, points: list[Point]) -> None:
    for operation in dict.fromkeys(point.operation for point in points):
        series = [point for point in points if point.operation == operation]
        ratios = [point.ours.us / point.floor_us for point in series]
        axes.plot([int(point.shape) for point in series], ratios, ".-", label=operation, lw=0.8)
    axes.set_xscale("log", base=2)
    axes.set(title=f"{points[0].primitive}, {points[0].variant}", xlabel="width")
    axes.set_ylabel("time over the floor")
    axes.legend(fontsize="small")


def _draw_spread(axes: Axes, groups: dict[str, list[float]]) -> None:
    for label, ratios in groups.items():
        axes.ecdf(ratios, orientation="horizontal", label=label)
    axes.set_yscale("log", base=2)
    axes.set_ylim(bottom=1 / 16)  # PyTorch scans long columns thousands of times slower.
    axes.set(title="random views", xlabel="share of the calls", ylabel="ratio of times")
    axes.legend(fontsize="small")


def _save(figure: Figure, run: Run, path: Path) -> Path:
    for axes in figure.axes:
        axes.grid(alpha=0.3)
    figure.suptitle(run.machine, fontsize="medium")
    figure.savefig(path, dpi=100)
    return path


def _by_primitive(run: Run, suite: str, style: str) -> list[list[Point]]:
    groups: dict[str, list[Point]] = {}
    for point in run.points:
        if (point.suite, point.style) == (suite, style):
            groups.setdefault(point.primitive, []).append(point)
    return list(groups.values())


def draw(run: Run, directory: Path) -> list[Path]:
    """Writes whichever pictures the run has the points for."""
    written = []
    for style in dict.fromkeys(point.style for point in run.points):
        if groups := [g for g in _by_primitive(run, "sizes", style) if len(g) > 1]:
            figure = Figure(figsize=(1 + 5 * len(groups), 6), layout="constrained")
            grid = figure.subplots(2, len(groups), sharex=True, squeeze=False)
            for column, points in enumerate(groups):
                _draw_sizes(grid[0][column], grid[1][column], points)
            written.append(_save(figure, run, directory / f"sizes-{style}.png"))
    if groups := _by_primitive(run, "segments", "cold"):
        figure = Figure(figsize=(11, 3.5 * len(groups)), layout="constrained")
        grid = figure.subplots(len(groups), 1, squeeze=False)
        for row, points in enumerate(groups):
            _draw_shapes(grid[row][0], points)
        written.append(_save(figure, run, directory / "segments.png"))
    if groups := _by_primitive(run, "widths", "cold"):
        figure = Figure(figsize=(11, 3 * len(groups)), layout="constrained")
        grid = figure.subplots(len(groups), 2, sharey="row", squeeze=False)
        for row, points in enumerate(groups):
            for column, variant in enumerate(["rows", "columns"]):
                if chosen := [point for point in points if point.variant == variant]:
                    _draw_widths(grid[row][column], chosen)
        written.append(_save(figure, run, directory / "widths.png"))
    if spread := spread_of_views(run):
        figure = Figure(figsize=(11, 4.5), layout="constrained")
        _draw_spread(figure.subplots(), spread)
        written.append(_save(figure, run, directory / "views.png"))
    return written
