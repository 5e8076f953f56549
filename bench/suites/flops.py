"""The cost of counting flops, in dot products and in a program of your own."""

from collections.abc import Iterator
from dataclasses import replace

from harness.bench import Bench, Program, sources
from harness.table import Table, ratio
from harness.tools import TICKWOOD, Compiler
from suites.programs import own_program

FLOPS = replace(TICKWOOD, name="--flops", compiler=Compiler(launcher="tickwood cc --flops"))

DOTS = [Program(f"dot product of {length:,}, {flags}", sources("dot.cpp"),
                f"$CXX {flags} dot.cpp -o dot", ["./dot", str(length)])
        for flags in ("-O2", "-O3 -march=native -ffast-math") for length in (100, 2000)]


def run(bench: Bench) -> Iterator[Table]:
    table = Table("With --flops, against the same build without",
                  ["Program", "Processor time", "Compile time"])
    own = own_program(bench.options)
    for program in [own] if own else DOTS:
        jobs = bench.build(program, [TICKWOOD, FLOPS])
        best = {tool: min(run.cpu for run in runs)
                for tool, runs in bench.repeat(jobs.values()).items()}
        table.add(program.name, ratio(best[FLOPS], best[TICKWOOD]),
                  ratio(jobs[FLOPS].compile_seconds, jobs[TICKWOOD].compile_seconds))
    yield table
