"""What suites use to build programs under each tool and to run them fairly."""

import argparse
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness.process import BenchError, Result, execute, progress, warn
from harness.tools import PEERS, PROFILE, SOURCES, Compiler, Tool

# A peer can be fifty times slower than the plain build, and noise matters little to such a figure.
PEER_SECONDS = 3


@dataclass(frozen=True)
class Program:
    name: str
    inputs: Mapping[str, Path]  # Files and folders to copy, by their place in the build directory.
    compile: str  # A shell command that uses $CC or $CXX.
    command: Sequence[str]


def sources(*names: str) -> dict[str, Path]:
    """These files of bench/programs/, as a program's inputs."""
    return {name: SOURCES / name for name in names}


@dataclass(frozen=True)
class Job:
    """A built program, ready to run under a tool."""
    program: Program
    tool: Tool
    directory: Path
    compile_seconds: float

    def with_arguments(self, *arguments: str) -> "Job":
        command = [*self.program.command, *arguments]
        return replace(self, program=replace(self.program, command=command))

    def run(self, *launcher: str) -> Result:
        (self.directory / PROFILE).unlink(missing_ok=True)
        return execute([*launcher, *self.tool.launcher, *self.program.command], self.directory,
                       self.tool.environment)


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch  # Removed when the suite ends.
        self.downloads: Path = options.build / "downloads"  # Kept between runs.
        self.tickwood: Path = options.build / "bin" / "tickwood"
        self.peers = () if options.no_peers else PEERS

    def build(self, program: Program, tools: Sequence[Tool]) -> dict[Tool, Job]:
        progress(f"Building {program.name}")
        compilers = list(dict.fromkeys(tool.compiler for tool in tools))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            builds = dict(zip(compilers, pool.map(lambda c: self._compile(program, c), compilers)))
        return {tool: Job(program, tool, *builds[tool.compiler]) for tool in tools}

    def repeat(self, jobs: Iterable[Job], factor: int = 1) -> dict[Tool, list[Result]]:
        """Runs the jobs in turn, so that a noisy spell hits all. A peer that fails is left out."""
        pending = {job.tool: job for job in jobs}
        results: dict[Tool, list[Result]] = {}
        rounds = self.options.repeat * factor
        for number in range(1, rounds + 1):
            for tool, job in list(pending.items()):
                progress(f"Running {job.program.name}, round {number} of {rounds}: {tool.name}")
                try:
                    result = job.run()
                except BenchError as error:
                    if tool not in PEERS:
                        raise
                    warn(f"{tool.name} failed on {job.program.name}: {error}")
                    del pending[tool]
                    continue
                results.setdefault(tool, []).append(result)
                if tool in PEERS and sum(run.cpu for run in results[tool]) > PEER_SECONDS:
                    del pending[tool]
        return results

    def report(self, job: Job) -> dict[str, Any]:
        """The JSON report of a Tickwood job's last run."""
        report = execute([self.tickwood, "report", PROFILE, "--format", "json"], job.directory)
        return dict(json.loads(report.output))

    def reported_functions(self, job: Job) -> list[dict[str, Any]]:
        return list(self.report(job)["functions"])

    def _compile(self, program: Program, compiler: Compiler) -> tuple[Path, float]:
        directory = Path(tempfile.mkdtemp(dir=self.scratch))
        for place, source in program.inputs.items():
            if source.is_dir():
                shutil.copytree(source, directory / place, symlinks=True, dirs_exist_ok=True)
            else:
                shutil.copy(source, directory / place)
        environment = {**compiler.variables(), "CCACHE_DISABLE": "1",
                       "PATH": f"{self.tickwood.parent}:{os.environ['PATH']}"}
        return directory, execute(["sh", "-ec", program.compile], directory, environment).cpu
