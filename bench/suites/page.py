"""Writing the HTML report, and opening it in Chromium."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness.bench import Bench
from harness.process import execute, progress, warn
from harness.table import NOT_MEASURED, Table, ratio
from harness.tools import PROFILE, TICKWOOD
from suites.paths import PROGRAM

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--window-size=1280,900"]


def seconds_to_show(browser: str, page: Path) -> float:
    """From starting the browser until it has saved a picture of the page."""
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    return execute([browser, *FLAGS, *as_root, f"--user-data-dir={page.parent / 'browser'}",
                    "--screenshot", page.as_uri()], page.parent).wall


def run(bench: Bench) -> Iterator[Table]:
    browser = shutil.which("chromium")
    if not browser:
        warn("chromium is not installed, so pages are written but not opened")
    built = bench.build(PROGRAM, [TICKWOOD])[TICKWOOD]
    page, blank = (built.directory.resolve() / name for name in ("page.html", "blank.html"))
    blank.write_text("<!doctype html>")
    table = Table("The HTML report",
                  ["Paths", "Size", "Writing", "Opening, beyond a blank page", "Against blank"])
    for paths in (10_000, 100_000):
        progress(f"Writing and opening a page of {paths:,} paths")
        built.with_arguments(str(paths)).run()
        rounds = range(bench.options.repeat)
        writing = min(execute([bench.tickwood, "report", PROFILE, "--format", "html", "-o", page],
                              built.directory).wall for _ in rounds)
        opening = [NOT_MEASURED, NOT_MEASURED]
        if browser:
            pairs = [(seconds_to_show(browser, page), seconds_to_show(browser, blank))
                     for _ in rounds]
            shown, empty = (min(pair[side] for pair in pairs) for side in (0, 1))
            opening = [f"{shown - empty:z.2f} s", ratio(shown, empty)]
        table.add(f"{paths:,}", f"{page.stat().st_size / 1e6:.1f} MB", f"{writing * 1e3:.0f} ms",
                  *opening)
    yield table
