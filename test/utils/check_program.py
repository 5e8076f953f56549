"""Builds a program plain and instrumented, at -O0 and -O2, and runs it.

usage: check_program.py DIRECTORY SOURCE [OPTION]... [COMPILER_FLAG]...

Both builds must print the same and end the same. FileCheck then matches whole lines of SOURCE
against the profiles, as paths.py prints them, the parent process's first.
"""

import argparse
import os
import pathlib
import resource
import shutil
import subprocess

import paths

parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("directory", type=pathlib.Path)
parser.add_argument("source")
parser.add_argument("--levels", default="0,2", help="optimisation levels")
parser.add_argument("--only-optimised", action="store_true", help="overrides --levels")
parser.add_argument("--runner", default="", help="a command that starts the program")
parser.add_argument("--filter", help="rules, with ; between them")
parser.add_argument("--env", action="append", default=[], help="NAME=VALUE for the runs")
parser.add_argument("--plain-flag", action="append", default=[], help="for the plain build only")
parser.add_argument("--that", action="append", default=[], help="see paths.py")
parser.add_argument("--cases", help="a run for each, as the argument and, in capitals, the prefix")
arguments, flags = parser.parse_known_args()
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def run(program, case, directory):
    environment = os.environ | dict(setting.split("=", 1) for setting in arguments.env)
    command = [*arguments.runner.split(), program, case]
    result = subprocess.run(
        command, cwd=directory, env=environment, capture_output=True, timeout=120
    )
    (directory / "stderr").write_bytes(result.stderr)
    return result.returncode, result.stdout


def check(level, case):
    directory = arguments.directory / f"O{level}-{case}"
    directory.mkdir()
    expected = run(arguments.directory / "plain", case, directory)
    actual = run(arguments.directory / "instrumented", case, directory)
    errors = (directory / "stderr").read_text(errors="replace")
    assert actual == expected, f"-O{level} {case}: {actual} instead of {expected}: {errors}"
    reports = [paths.load(file) for file in directory.glob("*.tickwood")]
    reports.sort(key=lambda report: report["processes"][0]["pid"])
    text = "".join(paths.describe(report, arguments.that) for report in reports)
    prefix = case.upper()
    command = ["FileCheck", arguments.source, "--match-full-lines"]
    command += [f"--check-prefix={prefix}", "--implicit-check-not=profile{{.*}}"]
    subprocess.run(command, input=text.encode(), check=True)


shutil.rmtree(arguments.directory, ignore_errors=True)
arguments.directory.mkdir(parents=True)
launcher = ["tickwood", "cc"]
if arguments.filter:
    (arguments.directory / "filter").write_text(arguments.filter.replace(";", "\n"))
    launcher += ["--filter", arguments.directory / "filter"]
compiler = ["clang++", "-std=c++20"] if arguments.source.endswith(".cpp") else ["clang"]

for level in ["2"] if arguments.only_optimised else arguments.levels.split(","):
    build = [*compiler, f"-O{level}", "-fverify-intermediate-code", arguments.source, *flags]
    build += ["-I", pathlib.Path(__file__).parent, "-o"]
    subprocess.run([*build, arguments.directory / "plain", *arguments.plain_flag], check=True)
    subprocess.run([*launcher, *build, arguments.directory / "instrumented"], check=True)
    for case in (arguments.cases or "check").split(","):
        check(level, case)
