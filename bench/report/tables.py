"""The manual's tables. Each function yields a table's headings, and then its rows."""

import itertools
import statistics
from collections.abc import Callable, Iterable, Iterator

from results import Point, ReportError, Run, spread_of_views

Table = Iterator[list[str]]

PRIMITIVES = {"reduce": "sum", "arg_reduce": "argmax", "scan": "scan"}
FLOATS = ("f16", "bf16", "f32", "f64")
LONG = 1 << 26  # items, in a point of 1 GiB or of the usual length

# A peer that is ahead by less than this share is within the noise.
SMALLEST_LOSS = 0.03


def markdown(headings: list[str], rows: list[list[str]]) -> list[str]:
    return ["| " + " | ".join(row) + " |" for row in [headings, ["---"] * len(headings), *rows]]


def _some(run: Run, **fields: object) -> list[Point]:
    wanted = {"style": "cold", **fields}
    found = [p for p in run.points if all(getattr(p, k) == v for k, v in wanted.items())]
    if not found:
        raise ReportError(f"the manual shows a point that this run lacks: {wanted}")
    return found


def _one(run: Run, **fields: object) -> Point:
    return _some(run, **fields)[0]


def _us(us: float) -> str:
    return f"{us:.1f}" if us < 100 else f"{us:,.0f}"


def _span(values: Iterable[float | None]) -> str:
    known = sorted(filter(None, values))
    return " to ".join(dict.fromkeys(f"{value:.2f}" for value in known[:1] + known[-1:]))


def _floors(points: Iterable[Point]) -> str:
    return _span(point.over_floor for point in points)


def _speedups(points: Iterable[Point]) -> str:
    return _span(point.speedup for point in points)


def _time_and_speedup(point: Point) -> str:
    return f"{_us(point.ours.us)} ({_speedups([point])})"


def _floor_and_speedup(points: list[Point]) -> str:
    return f"{_floors(points)} ({_speedups(points)})"


def _is_float_product(point: Point) -> bool:
    return point.operation.startswith(FLOATS) and point.operation.endswith(" prod")


def machine(run: Run) -> Table:
    yield ["Measured on"]
    yield [run.machine]


def headline(run: Run) -> Table:
    yield [f"f32, in microseconds, on an {run.hardware['gpu']}", "gpuprims", "Peer"]
    flat = {"suite": "sizes", "primitive": "reduce"}
    offsets = {"suite": "segments", "primitive": "reduce", "variant": "offsets"}
    for label, point in {
        "sum of 2^18 items": _one(run, **flat, n=1 << 18),
        "the same, called in a loop": _one(run, **flat, n=1 << 18, style="loop"),
        "sum of 2^28 items": _one(run, **flat, n=1 << 28),
        "scan of 2^24 items": _one(run, suite="sizes", primitive="scan", n=1 << 24),
        "sums of 2^26 items in segments of power-law lengths": _one(
            run, **offsets, shape="power-law"
        ),
        "the same in segments of 4": _one(run, **offsets, shape="4"),
    }.items():
        yield [label, _us(point.ours.us), f"{_us(point.cub_us or 0)}, CUB {run.hardware['cub']}"]
    for primitive in ("reduce", "scan"):
        point = _one(run, suite="python", primitive=primitive, shape="[8192, 8192] 0")
        peer = f"{_us(point.times['compiled'].us)}, `torch.compile`"
        yield [
            f"{PRIMITIVES[primitive]}s down the columns of 8192 × 8192",
            _us(point.ours.us),
            peer,
        ]


def flat(run: Run) -> Table:
    powers = (10, 14, 18, 20, 22, 24, 28)
    yield ["f32: time (speedup), n =", *(f"2^{power}" for power in powers)]
    for primitive, style in itertools.product(PRIMITIVES, ("cold", "loop", "graph")):
        by_size = {p.n: p for p in _some(run, suite="sizes", primitive=primitive, style=style)}
        cells = (by_size.get(1 << power) for power in powers)
        yield [
            f"{PRIMITIVES[primitive]}, {style}",
            *(_time_and_speedup(p) if p else "" for p in cells),
        ]


def fresh(run: Run) -> Table:
    sizes = (32, 48, 64, 96, 128, 256)
    yield ["time (speedup), MiB", *map(str, sizes)]
    for label, operation, shape in [
        ("sum", "f32 sum", ""),
        ("argmax", "f32 max", ""),
        ("variance", "f32 variance", ""),
        ("sums of rows of 768", "f32 sum", "rows 768"),
        ("sums of rows of 50,257", "f32 sum", "rows 50257"),
    ]:
        points = _some(run, suite="fresh", style="fresh", operation=operation, shape=shape)
        by_size = {round(point.n / (1 << 18)): point for point in points}
        yield [label, *(_time_and_speedup(by_size[size]) for size in sizes)]


def types(run: Run) -> Table:
    yield ["Every type and operator", "1 GiB: × floor", "speedup", "2^20 items: speedup", "2^16"]
    for label, primitive, is_product in [
        ("reductions", "reduce", False),
        ("arg-reductions", "arg_reduce", False),
        ("scans", "scan", False),
        ("reductions of float products", "reduce", True),
        ("scans of float products", "scan", True),
    ]:
        every = _some(run, suite="types", primitive=primitive)
        points = [p for p in every if _is_float_product(p) == is_product]
        long = [p for p in points if p.n > LONG]
        short = (_speedups(p for p in points if p.n == n) for n in (1 << 20, 1 << 16))
        yield [label, _floors(long), _speedups(long), *short]


def widths(run: Run) -> Table:
    names = ("u8", "f16", "f32", "f64")
    yield ["× floor: median (worst)", *names]
    for primitive, variant in itertools.product(("reduce", "scan"), ("rows", "columns")):
        row = [f"{PRIMITIVES[primitive]}s of {variant}"]
        for name in names:
            points = _some(
                run, suite="widths", primitive=primitive, variant=variant, operation=f"{name} sum"
            )
            ratios = [point.over_floor for point in points]
            row.append(f"{statistics.median(ratios):.2f} ({max(ratios):.2f})")
        yield row


def views(run: Run) -> Table:
    for suite in ("views", "python_views"):
        _some(run, suite=suite)
    yield ["Random views", "calls", "median", "90th percentile", "worst"]
    converting = sorted(point.over_floor for point in _some(run, suite="conversions"))
    for label, ratios in {
        **spread_of_views(run),
        "dense calls that convert, × floor": converting,
    }.items():
        places = (len(ratios) // 2, len(ratios) * 9 // 10, -1)
        yield [label, str(len(ratios)), *(f"{ratios[place]:.2f}" for place in places)]


def segments(run: Run) -> Table:
    shapes = ("4", "100", "4096", "1Mi", "power-law", "90%-empty")
    yield ["× floor (speedup), lengths", *shapes]
    for primitive, label in PRIMITIVES.items():
        calls = {"suite": "segments", "primitive": primitive, "variant": "offsets"}
        yield [label, *(_floor_and_speedup([_one(run, **calls, shape=shape)]) for shape in shapes)]


def statistic(run: Run) -> Table:
    yield ["f32, × floor", "flat", "along axes", "by offsets", "flat, 2^20 items: speedup"]
    for label, primitive, op in [
        ("variance", "reduce", "variance"),
        ("norm", "reduce", "norm"),
        ("dot", "reduce", "dot"),
        ("logsumexp", "reduce", "logsumexp"),
        ("running product", "scan", "prod"),
        ("recurrence", "scan", "recurrence"),
    ]:
        points = _some(run, suite="statistics", primitive=primitive, operation=f"f32 {op}")
        yield [
            label,
            _floors(p for p in points if not p.shape and p.n >= LONG),
            _floors(p for p in points if p.shape.startswith("[")),
            _floors(p for p in points if p.shape.startswith("offsets")),
            _speedups(p for p in points if p.n == 1 << 20),
        ]


def pairs(run: Run) -> Table:
    yield ["× floor", "rows, dense", "rows, broadcast", "columns, dense", "columns, broadcast"]
    for label, operation in [
        ("f32 dot", "f32 dot"),
        ("bf16 dot", "bf16>f32 dot"),
        ("f32 recurrence", "f32 recurrence"),
        ("bf16 recurrence", "bf16 recurrence"),
        ("the same into f32", "bf16>f32 recurrence"),
    ]:
        points = [p for p in _some(run, suite="pairs", operation=operation) if p.n > 1 << 24]
        cells = (
            [p for p in points if p.shape.endswith(axis) and (p.variant == "dense") == is_dense]
            for axis, is_dense in itertools.product("10", (True, False))
        )
        yield [label, *map(_floors, cells)]


def keys(run: Run) -> Table:
    sizes = {"1-byte items": ("u8",), "4-byte": ("f32", "i32"), "8-byte": ("i64",)}
    yield ["× floor (speedup)", *sizes]
    for label, suite, primitive, variant in [
        ("select by a comparison", "select", "reduce", "compare"),
        ("select by a mask", "select", "reduce", "mask"),
        ("unique keys", "keys", "reduce", "unique"),
        ("sum by key", "keys", "reduce", "by-key"),
        ("scan by key", "keys", "scan", "by-key"),
    ]:
        points = _some(run, suite=suite, primitive=primitive, variant=variant, n=LONG)
        of_size = ([p for p in points if p.operation.startswith(names)] for names in sizes.values())
        yield [label, *map(_floor_and_speedup, of_size)]


def exact(run: Run) -> Table:
    spreads = {"8 different exponents": "ordinary", "all exponents": "all-exponents"}
    yield ["1 GiB: time (over the plain sum's)", *spreads]
    for name, n in (("f32", 1 << 28), ("f64", 1 << 27)):
        points = (
            _one(run, suite="exact", operation=f"{name} sum", variant=variant, n=n)
            for variant in spreads.values()
        )
        yield [
            name,
            *(f"{_us(p.ours.us)} ({p.ours.us / p.times['plain_sum'].us:.2f})" for p in points),
        ]


def own(run: Run) -> Table:
    powers = (16, 20, 24, 28)
    yield ["f32, n =", *(f"2^{power}" for power in powers)]
    for variant in ("dot", "recurrence"):
        points = (_one(run, suite="functors", variant=variant, n=1 << power) for power in powers)
        yield [f"{variant} by the CUDA header: time (speedup)", *map(_time_and_speedup, points)]
    compiled = [_some(run, suite="compiled", n=1 << power) for power in powers]
    yield [
        "compiled operators: time over the CUDA header's",
        *(_span(p.ours.us / p.times["header"].us for p in points) for points in compiled),
    ]
    yield [
        "a compiled sum that does not say that it commutes: time over the built-in sum's",
        *(
            _span(p.ours.us / p.times["built_in"].us for p in points if p.variant == "ordered")
            for points in compiled
        ),
    ]


def _speedups_by_length(points: list[Point]) -> list[str]:
    """Spans every interface that was timed, for short calls and then for long ones."""
    interfaces = ("default", "compiled_op", "commuting", "compiled_commuting")
    return [
        _span(
            point.speedup_of(name)
            for point in points
            for name in interfaces
            if name in point.times and (point.n <= 1 << 20) == is_short
        )
        for is_short in (True, False)
    ]


def states(run: Run) -> Table:
    yield ["States of 16 to 64 bytes: speedup", "up to 2^20 items", "more"]
    for label, primitive in (("reductions", "reduce"), ("scans", "scan")):
        yield [label, *_speedups_by_length(_some(run, suite="states", primitive=primitive))]


def programs(run: Run) -> Table:
    yield ["Speedup", "up to 2^20 items", "more"]
    for label, variant in [
        ("a count of one byte, by `load(i)`", "count-byte"),
        ("its running count", "rank-byte"),
        ("a sum of i16 times u8", "weigh-shorts"),
        ("a selection whose predicate reads two u8 columns", "filter-by-bytes"),
        ("the same with u16 columns", "filter-by-shorts"),
        ("i32 indices of a mask", "mask-indices"),
        ("sums by a key of two columns", "sum-by-pair"),
        ("a sparse matrix times a vector", "sparse-product"),
    ]:
        yield [label, *_speedups_by_length(_some(run, suite="programs", variant=variant))]


def once(run: Run) -> Table:
    first = _some(run, suite="compiled", style="loop", shape="first-result")
    seconds = _span(point.ours.us / 1e6 for point in first)
    rounds = (_one(run, suite="in_kernel", variant=name) for name in ("barrier", "all-reduce"))
    yield [
        "A compiled operator's first result",
        "A grid barrier: time (speedup over `grid.sync()`)",
        "An all-reduce",
        "A fused dot of 2 × 1 GiB: × floor",
    ]
    fused = _floors([_one(run, suite="in_kernel", variant="fused-dot")])
    yield [f"{seconds} seconds", *map(_time_and_speedup, rounds), fused]


def python(run: Run) -> Table:
    peers = {"torch": "PyTorch", "compiled": "`torch.compile`", "cupy": "CuPy"}
    yield ["f32: time", "gpuprims", *peers.values()]
    for label, primitive, style, shape in [
        ("sum of 1,024 items, loop", "reduce", "loop", "[1024]"),
        ("sums of the rows of 2^20 × 64", "reduce", "cold", "[1048576, 64] 1"),
        ("argmax of its columns", "arg_reduce", "cold", "[1048576, 64] 0"),
        ("scans of its columns", "scan", "cold", "[1048576, 64] 0"),
    ]:
        point = _one(run, suite="python", primitive=primitive, style=style, shape=shape)
        yield [label, *(_us(point.times[name].us) for name in ["default", *peers])]


def rows(run: Run) -> Table:
    def kind_of(point: Point) -> str:
        row_bytes = int(point.shape.partition(" ")[0])
        if point.n < LONG:
            return "under 2^24 items"
        return "odd widths" if row_bytes % 16 else "16 to 128" if row_bytes < 256 else "256 and up"

    kinds = ("16 to 128", "256 and up", "odd widths", "under 2^24 items")
    yield ["× floor (speedup), by the bytes in a row", *kinds[:-1], f"{kinds[-1]}: speedup"]
    timed = _some(run, suite="python_rows")
    for label, primitive, variant, operators in [
        ("sum, max", "reduce", "", ("sum", "max")),
        ("mean", "reduce", "", ("mean",)),
        ("gathered sum", "reduce", "gathered", ("sum",)),
        ("with weights", "reduce", "gathered", ("dot",)),
        ("variance, logsumexp", "reduce", "", ("variance", "logsumexp")),
        ("argmax", "arg_reduce", "", ("max",)),
        ("running sum, recurrence", "scan", "", ("sum", "recurrence")),
    ]:
        for dtype in ("f32", "bf16"):
            wanted = [(primitive, variant, f"{dtype} {op}") for op in operators]
            points = [p for p in timed if (p.primitive, p.variant, p.operation) in wanted]
            *long, short = ([p for p in points if kind_of(p) == kind] for kind in kinds)
            cells = (_floor_and_speedup(each).removesuffix(" ()") for each in long)
            yield [f"{dtype} {label}", *cells, _speedups(short)]


def own_rows(run: Run) -> Table:
    points = _some(run, suite="rows")
    yield ["Time over the built-in f32 sum's", "the CUDA header", "a compiled operator"]
    spans = (
        _span(p.times[own].us / p.ours.us for p in points) for own in ("header", "compiled_op")
    )
    yield ["sums and running sums of rows", *spans]


def losses(run: Run) -> Table:
    yield ["Suite", "Points lost", "Lowest speedup", "There"]
    # An exact sum has no equal in CUB.
    raced = [p for p in run.points if p.speedup and p.suite != "exact"]
    for suite in dict.fromkeys(point.suite for point in raced):
        points = [point for point in raced if point.suite == suite]
        if lost := [point for point in points if (point.speedup or 1) < 1 - SMALLEST_LOSS]:
            worst = min(lost, key=lambda point: point.speedup or 1)
            place = worst.name.removeprefix(f"{suite}, ")
            place = place.partition(" strides")[0]  # A random view's strides would fill the page.
            yield [suite, f"{len(lost)} of {len(points)}", _speedups([worst]), place]


TABLES: dict[str, Callable[[Run], Table]] = {
    table.__name__: table
    for table in (
        machine,
        headline,
        flat,
        fresh,
        types,
        widths,
        views,
        segments,
        rows,
        own_rows,
        statistic,
        pairs,
        keys,
        exact,
        own,
        states,
        programs,
        once,
        python,
        losses,
    )
}
