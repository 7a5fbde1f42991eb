"""The report command, on small made-up runs in format 1."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
REPORT = ROOT / "bench/report/report.py"
STORED_RUN = "bench/report/stored_run.json"


def point(n, ours, cub, noise=0.01, **changes):
    times = {"default": ours, "cub": cub, "memcpy": 2 * ours}
    return {
        **{"suite": "sizes", "primitive": "reduce", "style": "cold", "variant": "", "shape": ""},
        **{"in": "f32", "out": "f32", "op": "sum", "n": n, "bytes": 4 * n, "floor_us": ours / 2},
        "times": {name: {"us": us, "noise": noise} for name, us in times.items()},
        **changes,
    }


def save(path, points, encoding="utf-8"):
    machine = {"gpu": "Test GPU", "driver": "1.2", "cuda": "13.0", "cub": "3.0.1", "gpuprims": 100}
    path.write_text(json.dumps({"format": 1, "machine": machine, "points": points}), encoding)
    return path


def report(*arguments):
    return subprocess.run([sys.executable, REPORT, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_tables_and_pictures(tmp_path, encoding):
    rows = point(4096, 10, 50, suite="segments", variant="rows", shape="4")
    run = save(tmp_path / "run.json", [point(1024, 4, 6), point(2048, 5, 4), rows], encoding)
    assert report(run, "--out", tmp_path / "out").returncode == 0
    text = (tmp_path / "out" / "README.md").read_text()
    assert "Test GPU, driver 1.2, CUDA 13.0, CUB 3.0.1" in text
    assert "| f32 sum | 2^10 | 4.00 | 6.00 | 8.00 | 1.50 | 50% | 1.0% |" in text
    assert "| sizes, reduce, cold, f32 sum, 2^11 | 5.00 | 4.00 | 0.800 |" in text
    assert "f32 sum, 2^10 |" not in text
    for name in ["sizes-cold.png", "segments.png"]:
        assert (tmp_path / "out" / name).read_bytes().startswith(b"\x89PNG")


def test_widths_are_drawn_with_no_peer(tmp_path):
    points = [point(64, 4, 6, suite="widths", variant="columns", shape=str(w)) for w in (1, 2)]
    for each in points:
        del each["times"]["cub"]
    assert report(save(tmp_path / "run.json", points), "--out", tmp_path / "out").returncode == 0
    assert (tmp_path / "out" / "widths.png").read_bytes().startswith(b"\x89PNG")
    assert "| f32 sum columns 2 | 2^6 | 4.00 |" in (tmp_path / "out" / "README.md").read_text()


def test_random_views_are_drawn(tmp_path):
    kinds = ["dense", "permuted", "repeating"]
    points = [point(64, 4, 6, suite="views", variant=kind, shape="[8,8]") for kind in kinds]
    assert report(save(tmp_path / "run.json", points), "--out", tmp_path / "out").returncode == 0
    assert (tmp_path / "out" / "views.png").read_bytes().startswith(b"\x89PNG")


def test_a_view_from_python_needs_pytorchs_time(tmp_path):
    run = save(tmp_path / "run.json", [point(64, 4, 6, suite="python_views")])
    result = report(run, "--out", tmp_path / "out")
    assert (result.returncode, "it lacks 'torch'" in result.stderr) == (2, True)


def test_a_width_must_be_a_number(tmp_path):
    run = save(tmp_path / "run.json", [point(64, 4, 6, suite="widths", shape="wide")])
    result = report(run, "--out", tmp_path / "out")
    assert (result.returncode, "a width of 'wide'" in result.stderr) == (2, True)


def test_a_contender_may_be_missing_from_some_points(tmp_path):
    first = point(1024, 4, 6)
    first["times"]["cub_reproducible"] = {"us": 9, "noise": 0.01}
    run = save(tmp_path / "run.json", [first, point(2048, 5, 4)])
    assert report(run, "--out", tmp_path / "out").returncode == 0
    assert "| 2^11 | 5.00 | 4.00 | 10.00 |  |" in (tmp_path / "out" / "README.md").read_text()


def test_cusparse_counts_as_a_peer(checkout):
    run = json.loads((checkout / STORED_RUN).read_text())
    for each in run["points"]:
        if each["variant"] == "sparse-product":
            each["times"] = point(1, 4, 6)["times"] | {"cusparse": {"us": 5, "noise": 0}}
    (checkout / "run.json").write_text(json.dumps(run))
    assert refresh(checkout, checkout / "run.json").returncode == 0
    page = (checkout / "docs/performance.md").read_text("utf-8")
    assert "| a sparse matrix times a vector | 1.25 | 1.25 |" in page


def test_only_slowdowns_beyond_the_noise_are_flagged(tmp_path):
    old = save(tmp_path / "old.json", [point(n, 10, 20) for n in (1, 2, 4, 8)])
    slower = [point(1, 10.2, 20), point(2, 11, 20), point(4, 11, 20, noise=0.2)]
    result = report(save(tmp_path / "new.json", slower), "--against", old)
    assert result.returncode == 1
    assert result.stdout.splitlines() == [
        "SLOWER by 10.0%: sizes, reduce, cold, f32 sum, 2^1: 10.00 -> 11.00",
        "1 of 3 points regressed; 1 were in one run only.",
    ]
    assert report(old, "--against", old).returncode == 0


@pytest.mark.parametrize(
    "content, words",
    [
        ('{"format": 1, "points": [', "not a whole file"),
        ("[]", "not a whole file"),
        ('{"format": 1}', "lacks 'machine'"),
        ('{"format": 2}', "format 2"),
    ],
)
def test_bad_files_are_named(tmp_path, content, words):
    (tmp_path / "run.json").write_text(content)
    result = report(tmp_path / "run.json", "--out", tmp_path / "out")
    assert (result.returncode, words in result.stderr) == (2, True)
    assert not (tmp_path / "out").exists()


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    result = report(save(tmp_path / "run.json", [point(1, 1, 1)]), "--out", tmp_path)
    assert (result.returncode, "in use" in result.stderr) == (2, True)
    assert (tmp_path / "README.md").read_text() == "mine"


def test_the_files_of_one_run_are_joined(tmp_path):
    first = save(tmp_path / "first.json", [point(1024, 4, 6)])
    second = save(tmp_path / "second.json", [point(2048, 5, 4)])
    assert report(first, second, "--out", tmp_path / "out").returncode == 0
    text = (tmp_path / "out" / "README.md").read_text()
    assert "| f32 sum | 2^10 |" in text and "| f32 sum | 2^11 |" in text

    twice = report(first, first, "--out", tmp_path / "twice")
    assert (twice.returncode, "both measure" in twice.stderr) == (2, True)
    second.write_text(second.read_text().replace("Test GPU", "Other GPU"))
    mixed = report(first, second, "--out", tmp_path / "mixed")
    assert (mixed.returncode, "Other GPU" in mixed.stderr) == (2, True)


@pytest.fixture
def checkout(tmp_path):
    """A copy of what --manual reads and writes."""
    for name in ["bench/report", "docs"]:
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "README.md", tmp_path)
    return tmp_path


def refresh(checkout, run):
    command = [sys.executable, checkout / "bench/report/report.py", run, "--manual"]
    return subprocess.run(command, capture_output=True, text=True)


def assert_is_as_committed(checkout):
    for name in ["README.md", "docs/performance.md", STORED_RUN]:
        assert (checkout / name).read_bytes() == (ROOT / name).read_bytes(), name


def test_the_manual_shows_the_stored_run(checkout):
    for page in [checkout / "README.md", checkout / "docs/performance.md"]:
        page.write_text(re.sub(r"(?<=-->\n)(\|.*\n)+", "", page.read_text("utf-8")), "utf-8")
    assert refresh(checkout, checkout / STORED_RUN).returncode == 0
    assert_is_as_committed(checkout)


def test_part_of_a_run_leaves_the_manual_alone(checkout):
    result = refresh(checkout, save(checkout / "run.json", [point(1024, 4, 6)]))
    assert (result.returncode, "this run lacks" in result.stderr) == (2, True)
    assert_is_as_committed(checkout)
