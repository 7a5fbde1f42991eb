"""Turns the benchmark's JSON into plots and tables, or compares two runs."""

import argparse
import itertools
import statistics
import sys
from pathlib import Path

import manual
import plots
from results import Point, ReportError, Run, load
from tables import markdown

SMALLEST_REGRESSION = 0.03


def measurements(points: list[Point]) -> list[str]:
    names = list(dict.fromkeys(name for point in points for name in point.times))
    rows = [
        [
            f"{p.operation} {p.case}".strip(),
            p.size,
            *(f"{p.times[name].us:.2f}" if name in p.times else "" for name in names),
            f"{p.cub_us / p.ours.us:.2f}" if p.cub_us else "",
            f"{p.floor_us / p.ours.us:.0%}" if p.floor_us else "",
            f"{p.ours.noise:.1%}",
        ]
        for p in points
    ]
    return markdown(["", "n", *names, "CUB / ours", "of memcpy's rate", "noise"], rows)


def where_cub_wins(run: Run) -> list[str]:
    # An exact sum has no equal in CUB.
    rows = [
        [p.name, f"{p.ours.us:.2f}", f"{p.cub_us:.2f}", f"{p.cub_us / p.ours.us:.3f}"]
        for p in run.points
        if p.suite != "exact" and p.cub_us and p.cub_us < p.ours.us
    ]
    return markdown(["point", "ours", "CUB", "CUB / ours"], rows) if rows else ["Nowhere."]


def write_report(run: Run, directory: Path) -> None:
    if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise ReportError(f"{directory} is in use; name a new or empty directory")
    directory.mkdir(parents=True, exist_ok=True)
    noise = statistics.median(point.ours.noise for point in run.points)
    lines = [
        "# Benchmark report",
        "",
        f"{run.machine}. Times are in microseconds: medians, or for graphs trimmed means. Noise is",
        f"the interquartile range over the time, typically {noise:.1%} in this run.",
    ]
    for picture in plots.draw(run, directory):
        lines += ["", f"![{picture.stem}]({picture.name})"]
    lines += ["", "## Where CUB wins", "", *where_cub_wins(run)]
    for key, points in itertools.groupby(run.points, lambda p: (p.suite, p.primitive, p.style)):
        lines += ["", "## {}: {}, {}".format(*key), "", *measurements(list(points))]
    (directory / "README.md").write_text("\n".join(lines) + "\n")
    print(f"Wrote {directory / 'README.md'}.")


def count_regressions(old: Run, new: Run) -> int:
    before = {point.name: point.ours for point in old.points}
    common = [point for point in new.points if point.name in before]
    if not common:
        raise ReportError("the two runs have no point in common")
    if old.machine != new.machine:
        print(f"The machines differ:\n  {old.machine}\n  {new.machine}")
    count = 0
    for point in common:
        was, now = before[point.name], point.ours
        change = now.us / was.us - 1
        if change > max(SMALLEST_REGRESSION, was.noise + now.noise):
            print(f"SLOWER by {change:.1%}: {point.name}: {was.us:.2f} -> {now.us:.2f}")
            count += 1
    alone = len(old.points) + len(new.points) - 2 * len(common)
    print(f"{count} of {len(common)} points regressed; {alone} were in one run only.")
    return count


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./run report", description=__doc__)
    parser.add_argument(
        "run", type=Path, nargs="+", help="a file from ./run bench --json=FILE, or several to join"
    )
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--out", type=Path, help="write the report into this new directory")
    action.add_argument(
        "--against",
        type=Path,
        help="an earlier run; exit 1 if a point is slower by over 3%% and by more than the noise",
    )
    action.add_argument(
        "--manual",
        action="store_true",
        help="store this whole run in the checkout, and redo the manual's tables and plots from it",
    )
    given = parser.parse_args(arguments)
    try:
        if given.against:
            return int(count_regressions(load([given.against]), load(given.run)) > 0)
        if given.manual:
            manual.refresh(load(given.run))
        else:
            write_report(load(given.run), given.out)
    except (ReportError, OSError) as error:
        print(f"report: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
