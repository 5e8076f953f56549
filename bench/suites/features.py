"""Time added to one use of the API, of heap and object counting, of OpenMP and of a thread."""

from collections.abc import Iterator
from dataclasses import replace

from harness.bench import Bench, Program, sources
from harness.table import Table
from harness.tools import PLAIN, SOURCES, TICKWOOD, Compiler

FEATURES = {
    "region": "A region's begin and end",
    "stage": "A stage's push and pop",
    "crossing": "The same, each in a function of its own",
    "allocation": "malloc and free, with --heap",
    "object": "An object's life, with an objects rule",
    "excluded": "A call excluded at run time",
    "parallel": "A parallel region of two threads",
    "thread": "A thread's start and end",
    "query": "A query",
    "fiber": "A switch to a fiber and back",
}

PROGRAM = Program(
    "features", {**sources("features.cpp"), "tickwood.h": SOURCES / "../../include/tickwood.h"},
    "echo 'objects *Counted' > objects.filter; echo 'exclude *excluded' > run.filter;"
    "$CXX -O2 -fopenmp features.cpp -o features", ["./features"])

WITHOUT = replace(PLAIN, compiler=Compiler(flags="-DTICKWOOD_DISABLE"))
WITH = replace(TICKWOOD, compiler=Compiler(launcher="tickwood cc --heap --filter objects.filter"),
               environment={**TICKWOOD.environment, "TICKWOOD_RUN_FILTER": "run.filter"})


def run(bench: Bench) -> Iterator[Table]:
    jobs = bench.build(PROGRAM, [WITHOUT, WITH])
    table = Table("Nanoseconds for one use of a feature", ["Feature", "plain", "Added"])
    for feature, description in FEATURES.items():
        results = bench.repeat(job.with_arguments(feature) for job in jobs.values())
        plain, profiled = (min(result.figure("nanoseconds") for result in results[tool])
                           for tool in (WITHOUT, WITH))
        table.add(description, f"{plain:.1f}", f"{profiled - plain:.1f}")
    yield table
