"""The ways of building and running a program that the benchmark compares."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent / "programs"


@dataclass(frozen=True)
class Compiler:
    """What goes before and after the compiler's name. Tools with the same one share a build."""
    launcher: str = ""
    flags: str = ""

    def variables(self) -> dict[str, str]:
        return {variable: f"{self.launcher} {compiler} {self.flags}".strip()
                for variable, compiler in (("CC", "clang-19"), ("CXX", "clang++-19"),
                                           ("FC", "flang-new-19"))}


@dataclass(frozen=True)
class Tool:
    name: str
    compiler: Compiler = Compiler()
    launcher: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict, hash=False)


PROFILE = "bench.tickwood"

PLAIN = Tool("plain")
TICKWOOD = Tool("Tickwood", Compiler(launcher="tickwood cc"),
                environment={"TICKWOOD_OUTPUT": PROFILE})
EXACT, OFF = (replace(TICKWOOD, name=timing,
                      environment={**TICKWOOD.environment, "TICKWOOD_TIMING": timing})
              for timing in ("exact", "off"))

GPROF = Tool("gprof", Compiler(flags="-pg"))

# The two tracers time every call but drop the short ones, or they would write gigabytes a second.
# That spares them their output, so their figures here are their best.
XRAY = Tool("XRay", Compiler(flags="-fxray-instrument -fxray-instruction-threshold=1 "
                                   f"-include {SOURCES / 'start_xray.h'}"))
UFTRACE = Tool("uftrace", GPROF.compiler,
               launcher=("uftrace", "record", "--time-filter=1ms", "--no-libcall", "--no-event"))
PEERS = (GPROF, XRAY, UFTRACE)
