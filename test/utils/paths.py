"""Prints a profile's call paths with their counts, sorted, and checks that its times add up.

usage: paths.py [PROFILE] [--that EXPRESSION]...

An expression sees the JSON report as `report`, and the look-ups of `names_for`.
"""

import argparse
import json
import math
import subprocess


def load(profile=None, cwd=None):
    command = ["tickwood", "report", "--format", "json", *([profile] if profile else [])]
    return json.loads(subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE).stdout)


def walk(report):
    """Yields each path as a tuple of names, with its entry."""
    pending = [((node["name"],), node) for node in report["tree"]]
    while pending:
        path, node = pending.pop()
        yield path, node
        pending += [((*path, child["name"]), child) for child in node["children"]]


def check_times(report):
    whole = sum(node["total"] for node in report["tree"])
    for path, node in walk(report):
        below = sum(child["total"] for child in node["children"])
        assert node["self"] >= 0, path
        assert math.isclose(node["total"], node["self"] + below, rel_tol=1e-6, abs_tol=1e-8), path
    for function in report["functions"]:
        assert function["total"] <= whole * (1 + 1e-6) + 1e-8, function
        assert function["timed_calls"] <= function["calls"], function
    capacity = report["wall_time"]["max"] * report["threads"]
    assert whole <= capacity * 1.01 + 1e-3, f"{whole} s recorded in {capacity} s"


def names_for(report):
    functions = {function["name"]: function for function in report["functions"]}
    stages = {stage["name"]: stage for stage in report["stages"]}

    def calls(stage, function):
        return sum(row["calls"] for row in stages[stage]["functions"] if row["name"] == function)

    def objects(name):
        entry = next(entry for entry in report["objects"] if entry["name"] == name)
        return {key: entry[key] for key in ("created", "destroyed", "peak_live", "bytes")}

    return {"report": report, "functions": functions, "f": functions.__getitem__,
            "stage": stages.__getitem__, "calls": calls, "objects": objects}


def describe(report, expressions=()):
    check_times(report)
    for expression in expressions:
        assert eval(expression, names_for(report)), f"{expression} fails for {json.dumps(report)}"
    # Whether a thread blocks in the kernel for long depends on the machine.
    rows = sorted((path, node["calls"], node.get("open_frames")) for path, node in walk(report)
                  if path[-1] != "[blocked, not placed]")
    endings = sorted({process["ending"] for process in report["processes"]} - {""})
    lines = [" ".join(["profile", *endings])]
    for path, calls, is_open in rows:
        lines.append(f"{'/'.join(path)} {calls}{' open' if is_open and endings else ''}")
    return "\n".join([*lines, "end"]) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("profile", nargs="?")
    parser.add_argument("--that", action="append", default=[])
    arguments = parser.parse_args()
    print(describe(load(arguments.profile), arguments.that), end="")
