"""Memory and exit time with many call paths."""

from collections.abc import Iterator

from harness.bench import Bench, Job, Program, sources
from harness.table import Table
from harness.tools import TICKWOOD

PROGRAM = Program("paths", sources("paths.cpp"), "$CXX -O2 paths.cpp -o paths", ["./paths"])


def peak_bytes(job: Job) -> int:
    # A process inherits its parent's peak, so a small parent has to do the asking.
    job.run("time", "--format=%M", "--output=peak")
    return 1024 * int((job.directory / "peak").read_text())


def run(bench: Bench) -> Iterator[Table]:
    built = bench.build(PROGRAM, [TICKWOOD])[TICKWOOD]
    baseline = peak_bytes(built.with_arguments("0"))
    table = Table("Tickwood with many call paths",
                  ["Paths", "Bytes per path, running", "Bytes per path, peak with exit", "Exit"])
    for paths in (10_000, 100_000):
        job = built.with_arguments(str(paths))
        results = bench.repeat([job])[TICKWOOD]
        growth = min(result.figure("growth") for result in results)
        exit_seconds = min(result.ended - result.figure("returned") for result in results)
        table.add(f"{paths:,}", f"{growth / paths:.0f}",
                  f"{(peak_bytes(job) - baseline) / paths:.0f}", f"{exit_seconds * 1e3:.0f} ms")
    yield table
