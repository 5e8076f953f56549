"""Time added to an MPI call."""

import re
from collections.abc import Iterator

from harness.bench import Bench, Program, sources
from harness.process import BenchError
from harness.table import Table
from harness.tools import EXACT, PLAIN, TICKWOOD


def mpi_flags(bench: Bench) -> str:
    """A shell expression for the flags of the MPI that Tickwood was built with."""
    cache = (bench.options.build / "CMakeCache.txt").read_text()
    wrapper = re.search(r"^MPI_C_COMPILER:\w+=(/.*)", cache, re.MULTILINE)
    if not wrapper:
        raise BenchError("Tickwood was built without MPI")
    return f"-DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX $('{wrapper[1]}' -show | cut -d' ' -f2-)"


def run(bench: Bench) -> Iterator[Table]:
    program = Program("MPI calls", sources("mpi_calls.cpp"),
                      f"$CXX -std=c++20 -O2 mpi_calls.cpp {mpi_flags(bench)} -o calls", ["./calls"])
    results = bench.repeat(bench.build(program, [PLAIN, TICKWOOD, EXACT]).values())
    table = Table("Nanoseconds for an MPI call on one rank",
                  ["Call", "Plain", "Added by Tickwood", "Added with exact timing"])
    for call in results[PLAIN][0].output.split()[::2]:
        best = {tool: min(run.figure(call) for run in runs) for tool, runs in results.items()}
        table.add(call, f"{best[PLAIN]:.0f}",
                  *(f"{best[tool] - best[PLAIN]:z.1f}" for tool in (TICKWOOD, EXACT)))
    yield table
