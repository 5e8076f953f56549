"""Time and memory for merging the ranks of a large simulated job."""

from collections.abc import Iterator

from harness.bench import Bench, Program, sources
from harness.table import Table
from harness.tools import PLAIN, SOURCES
from suites.paths import peak_bytes


def run(bench: Bench) -> Iterator[Table]:
    library = bench.options.build / "common" / "libtickwood-common.a"
    program = Program("merge", sources("merge.cpp"),
                      f"$CXX -std=c++20 -O2 -I'{SOURCES.parent.parent}' merge.cpp '{library}' "
                      "-o merge", ["./merge"])
    built = bench.build(program, [PLAIN])[PLAIN]
    table = Table("Rank 0's critical path in the merge, without the network",
                  ["Ranks", "Paths", "Time", "Peak memory", "Largest message", "File, per rank"])
    for ranks, paths in ((64, 5_000), (100_000, 5_000), (100_000, 50_000)):
        job = built.with_arguments(str(ranks), str(paths))
        best = min(bench.repeat([job])[PLAIN], key=lambda result: result.figure("seconds"))
        table.add(f"{best.figure('ranks'):,.0f}", f"{paths:,}",
                  f"{best.figure('seconds') * 1e3:.0f} ms", f"{peak_bytes(job) / 1e6:.0f} MB",
                  *(f"{best.figure(name) / 1e3:,.0f} kB" for name in ("message", "detail")))
    yield table
