"""Time and memory of each report format, and how they grow with paths and ranks."""

import re
from collections.abc import Iterator
from pathlib import Path

from harness.bench import Bench
from harness.process import execute, progress
from harness.table import Table, ratio
from harness.tools import PROFILE, TICKWOOD
from suites.paths import PROGRAM


def commands(bench: Bench) -> dict[str, list[str]]:
    usage = execute([bench.tickwood, "report", "--help"], bench.scratch).output
    formats = re.findall(r"--format \{(.*?)\}", usage)[0].split(",")
    return {**{name: ["report", PROFILE, "--format", name] for name in formats},
            "diff": ["diff", PROFILE, PROFILE], "suggest": ["suggest", PROFILE]}


def record(bench: Bench, sizes: list[tuple[int, int]]) -> list[Path]:
    """For each number of paths and ranks, a directory with the profile of such a job."""
    job = bench.build(PROGRAM, [TICKWOOD])[TICKWOOD]
    directories = []
    for paths, ranks in sizes:
        directory = bench.scratch / f"{paths}-{ranks}"
        directory.mkdir()
        for rank in range(ranks):
            # The runtime takes its rank from the launcher's variables, so MPI is not needed.
            execute([job.directory / "paths", str(paths)], directory,
                    {"TICKWOOD_OUTPUT": f"part-{rank}", "TICKWOOD_SUMMARY": "none",
                     "PMI_RANK": str(rank), "PMI_SIZE": str(ranks)})
        execute([bench.tickwood, "merge", *directory.glob("part-*"), "-o", PROFILE], directory)
        directories.append(directory)
    return directories


def measure(bench: Bench, arguments: list[str], directory: Path) -> tuple[float, int]:
    """The least CPU seconds of several runs, and the peak KiB."""
    command: list[str | Path] = ["time", "--format=%M", "--output=peak", bench.tickwood,
                                 *arguments, "-o", "/dev/null"]
    seconds = min(execute(command, directory).cpu for _ in range(bench.options.repeat))
    return seconds, int((directory / "peak").read_text())


def run(bench: Bench) -> Iterator[Table]:
    directories = record(bench, [(10_000, 1), (100_000, 1), (1_000, 10), (1_000, 100)])
    table = Table("Reports of 100,000 paths; and against a tenth of the paths, or of 100 ranks "
                  "of 1,000 paths",
                  ["Report", "Time", "Memory", "10x paths, time", "memory",
                   "10x ranks, time", "memory"])
    for name, arguments in commands(bench).items():
        progress(f"Writing {name}")
        few_paths, paths, few_ranks, ranks = (measure(bench, arguments, directory)
                                              for directory in directories)
        table.add(name, f"{paths[0] * 1e3:.0f} ms", f"{paths[1] / 1024:.0f} MiB",
                  *map(ratio, paths, few_paths), *map(ratio, ranks, few_ranks))
    yield table
