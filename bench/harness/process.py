"""Running one command and measuring it."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


class BenchError(Exception):
    """Something that stops a measurement, worded for the user."""


@dataclass(frozen=True)
class Result:
    output: str
    cpu: float  # User and system seconds, of every thread and child.
    started: float  # On CLOCK_MONOTONIC, which programs can read too.
    ended: float

    @property
    def wall(self) -> float:
        return self.ended - self.started

    def figure(self, name: str) -> float:
        """The number that the program printed on a line `name number`."""
        return float(dict(line.split() for line in self.output.splitlines())[name])


def execute(command: Sequence[str | Path], directory: Path,
            environment: Mapping[str, str] | None = None) -> Result:
    """Runs `command` to its end, without the caller's own TICKWOOD_ settings."""
    inherited = {name: value for name, value in os.environ.items()
                 if not name.startswith("TICKWOOD_")}
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.monotonic()
        with subprocess.Popen(command, cwd=directory, env={**inherited, **(environment or {})},
                              stdin=subprocess.DEVNULL, stdout=output, stderr=errors) as process:
            _, status, usage = os.wait4(process.pid, 0)
            ended = time.monotonic()
            process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise BenchError(f"`{shlex.join(map(str, command))}` ended with status "
                             f"{process.returncode}:\n"
                             + errors.read()[-2000:].decode(errors="replace").rstrip())
        return Result(output.read().decode(errors="replace"), usage.ru_utime + usage.ru_stime,
                      started, ended)


def progress(message: str) -> None:
    """Replaces the status line, if there is a terminal to show it."""
    if sys.stderr.isatty():
        print(f"\r\033[K{message}", end="", file=sys.stderr, flush=True)


def warn(message: str) -> None:
    progress("")
    print(f"bench/run: {message}", file=sys.stderr)
