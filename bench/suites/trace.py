"""What a timeline that keeps every call costs to record, to store and to convert."""

from collections.abc import Iterator
from dataclasses import replace

from harness.bench import Bench
from harness.process import execute
from harness.table import Table, ratio
from harness.tools import EXACT, PLAIN, PROFILE
from suites.calls import CLOCKS, EXECUTABLE

TRACED = replace(EXACT, name="traced", environment={**EXACT.environment, "TICKWOOD_TRACE": "1"})


def run(bench: Bench) -> Iterator[Table]:
    jobs = bench.build(EXECUTABLE, [PLAIN, CLOCKS, EXACT, TRACED])
    directory = jobs[TRACED].directory
    recording = Table("Nanoseconds added to a call, with exact timing",
                      ["Callees", "Two clock reads", "Untraced", "Traced", "Against the reads",
                       "Bytes an event"])
    events = 0.0
    for callees in (1, 32, 1000):
        results = bench.repeat(job.with_arguments(str(callees)) for job in jobs.values())
        best = {tool: min(result.figure("nanoseconds") for result in runs)
                for tool, runs in results.items()}
        clocks, untraced, traced = (best[tool] - best[PLAIN] for tool in (CLOCKS, EXACT, TRACED))
        # The last run was the traced one.
        events = 2 * sum(function["calls"] for function in bench.reported_functions(jobs[TRACED]))
        size = sum(file.stat().st_size for file in directory.glob("*.trace/*"))
        recording.add(f"{callees:,}", f"{clocks:.1f}", f"{untraced:.1f}", f"{traced:.1f}",
                      ratio(traced, clocks), f"{size / events:.2f}")
    yield recording

    conversion = Table(f"Converting {events / 1e6:.0f} million events",
                       ["Format", "Million events a CPU second"])
    for name in ("otf2", "perfetto", "text"):
        command = [str(bench.tickwood), "trace", PROFILE, "--format", name, "-o", name]
        conversion.add(name, f"{events / execute(command, directory).cpu / 1e6:.1f}")
    yield conversion
