"""Keeps the manual's tables and plots in step with the stored run."""

import re
import shutil
import tempfile
from pathlib import Path

import plots
from results import ReportError, Run
from tables import TABLES, markdown

ROOT = Path(__file__).resolve().parents[2]
STORED_RUN = ROOT / "bench/report/stored_run.json"
PAGES = [ROOT / "README.md", ROOT / "docs/performance.md"]
PLOTS = ["sizes-cold.png", "segments.png", "views.png", "widths.png"]

# A marker, and the table that follows it.
MARKED_TABLE = re.compile(r"^<!-- table: (\w+) -->\n(?:\|.*\n)*", re.MULTILINE)


def with_tables(page: str, run: Run) -> str:
    def fill(marked: re.Match[str]) -> str:
        if marked[1] not in TABLES:
            raise ReportError(f"the manual asks for a table {marked[1]!r}, which tables.py lacks")
        headings, *rows = TABLES[marked[1]](run)
        return "\n".join([f"<!-- table: {marked[1]} -->", *markdown(headings, rows), ""])

    return MARKED_TABLE.sub(fill, page)


def refresh(run: Run) -> None:
    """Changes nothing unless the run has every point that the manual shows."""
    pages = {path: with_tables(path.read_text("utf-8"), run) for path in PAGES}
    with tempfile.TemporaryDirectory() as drawn:
        plots.draw(run, Path(drawn))
        for name in PLOTS:
            shutil.copyfile(Path(drawn, name), ROOT / "docs" / name)
    STORED_RUN.write_text(run.as_json(), "utf-8")
    for path, text in pages.items():
        path.write_text(text, "utf-8")
    print(f"Stored {len(run.points)} points, and refreshed the manual.")
