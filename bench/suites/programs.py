"""Slowdown, agreement with perf, compile time and code size of real programs, or of your own."""

import argparse
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.attribution import PERF, overlap, sample
from harness.bench import Bench, Job, Program, sources
from harness.debian import source_package
from harness.process import BenchError, Result, execute, warn
from harness.table import NOT_MEASURED, Table, ratio
from harness.tools import PLAIN, TICKWOOD, Tool

# Copied beside each workload, because Tickwood leaves out functions in system headers.
HEADERS = {"stb": "stb", "json": "nlohmann", "eigen": "eigen3"}
NAMES = ["lambdas", "lua", *HEADERS, "recursion"]


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "the programs suite",
        "example: bench/run programs --directory ~/app --compile '$CXX -O2 *.cpp' --run ./a.out")
    group.add_argument("--program", action="append", choices=NAMES, help="measure only this one")
    group.add_argument("--directory", type=Path, metavar="DIR",
                       help="the source of a program of your own; it is copied for each tool")
    group.add_argument("--compile", metavar="COMMAND",
                       help="a shell command that builds it there with $CC, $CXX or $FC")
    group.add_argument("--run", metavar="COMMAND", help="the program to run, with its arguments")


def packaged_program(bench: Bench, name: str) -> Program:
    if name == "lua":
        inputs = {"src": source_package("lua5.4", bench.downloads) / "src",
                  **sources("workload.lua")}
        return Program(name, inputs, "rm src/luac.c; $CC -O2 -DLUA_USE_POSIX src/*.c -lm -o lua",
                       ["./lua", "workload.lua"])
    inputs = sources(f"{name}.cpp")
    if name in HEADERS:
        inputs[HEADERS[name]] = Path("/usr/include", HEADERS[name])
    return Program(name, inputs, f"$CXX -O2 -DNDEBUG -I. {name}.cpp -o workload", ["./workload"])


def own_program(options: argparse.Namespace) -> Program | None:
    given = [options.directory, options.compile, options.run]
    if not any(given):
        return None
    if not all(given):
        raise BenchError("a program of your own needs --directory, --compile and --run")
    if not options.directory.is_dir():
        raise BenchError(f"{options.directory} is not a directory")
    if options.build.is_relative_to(options.directory.resolve()):
        raise BenchError(f"{options.directory} holds the build tree that it would be copied to")
    return Program(options.directory.resolve().name, {".": options.directory}, options.compile,
                   shlex.split(options.run))


def check_outputs(program: Program, results: dict[Tool, list[Result]]) -> None:
    if len({result.output for tool in (PLAIN, TICKWOOD) for result in results[tool]}) > 1:
        raise BenchError(f"{program.name} prints something else under Tickwood")


def code_bytes(job: Job) -> int:
    """Machine code in the executables and shared libraries that were built."""
    binaries = [path for path in job.directory.rglob("*")
                if path.is_file() and not path.is_symlink() and os.access(path, os.X_OK)
                and path.read_bytes().startswith(b"\x7fELF")]
    sections = execute(["size", "--format=sysv", *binaries], job.directory).output
    return sum(map(int, re.findall(r"^\.text\S* +(\d+)", sections, re.MULTILINE)))


def self_seconds_by_symbol(report: dict[str, Any]) -> dict[str, float]:
    """Rows with no symbol of their own, such as kernels and folded functions, join their caller."""
    symbols = {function["id"]: function["symbol"] for function in report["functions"]
               if function["calls"] and function["kind"] not in ("kernel", "io")}
    seconds: dict[str, float] = defaultdict(float)
    pending = [(node, "") for node in report["tree"]]
    while pending:
        node, caller = pending.pop()
        symbol = symbols.get(node["id"], caller)
        seconds[symbol] += node["self"]
        pending += [(child, symbol) for child in node.get("children", ())]
    return seconds


def agreement(bench: Bench, jobs: dict[Tool, Job]) -> list[str]:
    """Of Tickwood with perf, and of perf with a second run of itself."""
    seconds = self_seconds_by_symbol(bench.report(jobs[TICKWOOD]))
    try:
        first, second = (sample(jobs[PERF], seconds) for _ in range(2))
    except (BenchError, FileNotFoundError) as error:
        warn(f"no comparison with perf (it needs root, or kernel.perf_event_paranoid=2): {error}")
        return [NOT_MEASURED] * 2
    return [f"{overlap(shares, first):.0%}" for shares in (seconds, second)]


def on_a_busy_core(bench: Bench, jobs: dict[Tool, Job]) -> str:
    """The slowdown when pinned to a core that another process also keeps busy."""
    pinned = ("taskset", "--cpu-list", str(min(os.sched_getaffinity(0))))
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: sum(range(100000))"
    with subprocess.Popen([*pinned, sys.executable, "-c", spin]) as rival:
        try:
            rounds = [[jobs[tool].run(*pinned).cpu for tool in (TICKWOOD, PLAIN)]
                      for _ in range(min(bench.options.repeat, 3))]
        finally:
            rival.kill()
    return ratio(min(hooked for hooked, _ in rounds), min(plain for _, plain in rounds))


def run(bench: Bench) -> Iterator[Table]:
    own = own_program(bench.options)
    programs = [packaged_program(bench, name)
                for name in bench.options.program or ([] if own else NAMES)]
    tools = [TICKWOOD, *bench.peers]
    slowdown = Table("Run time against the plain build",
                     ["Program", "plain", *(tool.name for tool in tools), "Tickwood's own estimate",
                      "Tickwood on a busy core"])
    others = Table("Tickwood's agreement with perf, and its build against the plain one",
                   ["Program", "Overlap with perf", "perf's with itself",
                    "Compile time", "Code size"])
    for program in programs + ([own] if own else []):
        jobs = bench.build(program, [PLAIN, *tools, PERF])
        results = bench.repeat(jobs[tool] for tool in (PLAIN, *tools))
        if program is not own:  # It may well print its own timings.
            check_outputs(program, results)
        best = {tool: min(result.cpu for result in runs) for tool, runs in results.items()}
        stated = ratio(best[PLAIN] + bench.report(jobs[TICKWOOD])["overhead"], best[PLAIN])
        others.add(program.name, *agreement(bench, jobs),
                   ratio(jobs[TICKWOOD].compile_seconds, jobs[PLAIN].compile_seconds),
                   ratio(code_bytes(jobs[TICKWOOD]), code_bytes(jobs[PLAIN])))
        slowdown.add(program.name, f"{best[PLAIN]:.2f} s",
                     *(ratio(best[tool], best[PLAIN]) if tool in best else NOT_MEASURED
                       for tool in tools), stated, on_a_busy_core(bench, jobs))
    yield slowdown
    yield others
