"""Time added to a call of a tiny function."""

from collections.abc import Iterator

from harness.bench import Bench, Job, Program, sources
from harness.process import BenchError, Result
from harness.table import NOT_MEASURED, Table, ratio
from harness.tools import EXACT, OFF, PLAIN, TICKWOOD, XRAY, Compiler, Tool

CLOCKS = Tool("two clock reads", Compiler(flags="-DREAD_CLOCK"))

INPUTS = sources("calls.cpp", "callees.cpp", "callees.h")
EXECUTABLE = Program("executable", INPUTS, "$CXX -O2 calls.cpp callees.cpp -o calls", ["./calls"])
LIBRARY = Program("shared library", INPUTS,
                  "$CXX -O2 -fPIC -shared callees.cpp -o libcallees.so\n"
                  "$CXX -O2 calls.cpp -L. -lcallees -Wl,-rpath,'$ORIGIN' -o calls", ["./calls"])


def check_count(bench: Bench, job: Job, result: Result) -> None:
    """A figure for calls that Tickwood did not count would mean nothing."""
    counted = sum(function["calls"] for function in bench.reported_functions(job)
                  if "callee<" in function["name"])
    if counted != result.figure("calls"):
        raise BenchError(f"Tickwood counted {counted} of {result.figure('calls'):.0f} calls")


def run(bench: Bench) -> Iterator[Table]:
    tools = [TICKWOOD, OFF, EXACT, CLOCKS, *bench.peers]
    added_table = Table("Nanoseconds added to a call (off and exact are TICKWOOD_TIMING settings)",
                        ["Callees", *(tool.name for tool in tools)])
    ratio_table = Table("The same, against two clock reads",
                        ["Callees", *(tool.name for tool in tools if tool != CLOCKS)])
    for program in (EXECUTABLE, LIBRARY):
        # LLVM 19's XRay does not instrument shared libraries.
        able = [tool for tool in tools if tool != XRAY or program is EXECUTABLE]
        jobs = bench.build(program, [PLAIN, *able])
        for callees in (1, 32, 1000):
            results = bench.repeat(job.with_arguments(str(callees)) for job in jobs.values())
            counting = jobs[TICKWOOD].with_arguments(str(callees))
            check_count(bench, counting, counting.run())
            best = {tool: min(result.figure("nanoseconds") for result in runs)
                    for tool, runs in results.items()}
            added = {tool: best[tool] - best[PLAIN] for tool in best}
            label = f"{callees:,}, {program.name}"
            added_table.add(label, *(f"{added[tool]:z.2f}" if tool in added else NOT_MEASURED
                                     for tool in tools))
            ratio_table.add(label, *(ratio(added[tool], added[CLOCKS]) if tool in added
                                     else NOT_MEASURED for tool in tools if tool != CLOCKS))
    yield added_table
    yield ratio_table
