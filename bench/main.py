"""Measures Tickwood beside the plain build and other profilers, and prints Markdown tables."""

import argparse
import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path
from types import ModuleType

import suites
from harness.bench import Bench
from harness.process import BenchError, progress
from harness.table import describe_machine


def find_suites() -> dict[str, ModuleType]:
    return {module.name: importlib.import_module(f"suites.{module.name}")
            for module in pkgutil.iter_modules(suites.__path__)}


def parse_options(available: dict[str, ModuleType]) -> argparse.Namespace:
    listing = "".join(f"\n  {name:10}{(suite.__doc__ or '').splitlines()[0]}"
                      for name, suite in available.items())
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__,
                                     epilog="suites:" + listing,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="default: all")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--repeat", type=int, default=5, metavar="N",
                        help="runs of each measurement (default: %(default)s)")
    parser.add_argument("--no-peers", action="store_true",
                        help="leave out gprof, XRay and uftrace, which take most of the time")
    for suite in available.values():
        if hasattr(suite, "add_options"):
            suite.add_options(parser)

    options = parser.parse_intermixed_args()
    for name in options.suites:
        if name not in available:
            parser.error(f"no suite '{name}'; choose from {', '.join(available)}")
    if options.repeat < 1:
        parser.error("--repeat must be at least 1")
    return options


def main() -> None:
    available = find_suites()
    options = parse_options(available)
    print(describe_machine(), flush=True)
    for name in options.suites or available:
        with tempfile.TemporaryDirectory(prefix=f"bench-{name}-", dir=options.build) as scratch:
            for table in available[name].run(Bench(options, Path(scratch))):
                progress("")
                print(f"\n{table}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError) as error:
        progress("")
        sys.exit(f"bench/run: {error}")
