"""Time added to the start and exit of a small program."""

from collections.abc import Iterator

from harness.bench import Bench, Program, sources
from harness.table import Table, ratio
from harness.tools import PLAIN, TICKWOOD

# $CC leaves out the C++ library, so that a tool that loads it pays for it.
PROGRAM = Program("hello", sources("hello.cpp"), "$CC -O2 hello.cpp -o hello", ["./hello"])


def run(bench: Bench) -> Iterator[Table]:
    jobs = bench.build(PROGRAM, [PLAIN, TICKWOOD, *bench.peers])
    best = {tool: min(result.wall for result in results)
            for tool, results in bench.repeat(jobs.values(), factor=5).items()}
    plain = best.pop(PLAIN)
    table = Table("Start-up plus exit", ["Tool", "Added", "Against plain"])
    for tool, seconds in best.items():
        table.add(tool.name, f"{(seconds - plain) * 1e3:.2f} ms", ratio(seconds, plain))
    yield table
