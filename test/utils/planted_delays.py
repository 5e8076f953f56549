"""Generates programs in which a known member is late in a known function, and checks the profile.

usage: planted_delays.py mpi|openmp --cc COMMAND [--launcher COMMAND] [--seeds N] [--strict]

All work is sleep. Each step also has a longer function that is even, and so is not to blame.
Unless --strict is given, the waiting may be off by as much as a busy machine delayed the run.
With it, delays are longer, since ranks that spin on too few cores delay each other further.
"""

import argparse
import os
import random
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass

import paths

MEMBERS = 3
FUNCTIONS = ["alpha", "beta", "gamma_", "delta"]
# All the waiting in these is at one kind of barrier, so a trace shows it plainly.
TRACED = {"collective", "roles", "loop"}


@dataclass
class Plan:
    step: str  # C statements, in terms of `me` and `k`.
    waiting: float  # Milliseconds in each step, over all members.
    length: float  # Likewise, on the wall clock.
    finding: str


def mpi_plans(rng, late, even, other, who, base, delay):
    near = (who + 1) % MEMBERS
    far = (who + 2) % MEMBERS
    length = base + delay
    slowest = f"Rank {who} is the slowest: {late} "
    world = "MPI_COMM_WORLD"
    meet = rng.choice([f"MPI_Barrier({world});",
                       f"MPI_Allreduce(MPI_IN_PLACE, &x, 1, MPI_INT, MPI_SUM, {world});"])

    def work(condition):
        calls = [f"{late}({condition} ? {delay + 2} : 2);", f"{even}({base - 2});"]
        return " ".join(rng.sample(calls, 2))

    def send(source, to):
        return f"if (me == {source}) MPI_Send(&x, 1, MPI_INT, {to}, 0, {world});"

    def receive(source, to):
        start = f"(&x, 1, MPI_INT, {source}, 0, {world}, "
        call = rng.choice([f"MPI_Recv{start}MPI_STATUS_IGNORE);",
                           f"MPI_Irecv{start}&request); MPI_Wait(&request, MPI_STATUS_IGNORE);"])
        return f"if (me == {to}) {{ {call} }}"

    one = work(f"me == {who}")
    return {
        "collective": Plan(one + meet, 2 * delay, length, slowest),
        "moving": Plan(work(f"me == k % {MEMBERS}") + meet, 2 * delay, length,
                       "Different ranks are late"),
        "roles": Plan(f"if (me == {near}) {other}({base}); else {{ {one} }} {meet}",
                      2 * delay, length, slowest),
        # The third rank works all the while, and no one waits for it.
        "sender": Plan(f"if (me == {far}) {other}({length}); else {{ {one} }}"
                       + send(who, near) + receive(who, near) + meet, delay, length, slowest),
        "stream": Plan(one + send(who, near) + send(who, far) + receive(who, near)
                       + receive(who, far), 2 * delay, length, slowest),
        # The delay comes before a call that holds no one up.
        "earlier": Plan(f"{late}(me == {who} ? {delay + 2} : 2);"
                        f"MPI_Send(&x, 0, MPI_INT, MPI_PROC_NULL, 0, {world}); {even}({base - 2});"
                        + meet, 2 * delay, length, slowest),
        "chain": Plan(one + send(who, near) + receive(who, near) + send(near, far)
                      + receive(near, far) + meet, 2 * delay, length, slowest),
    }


def openmp_plans(rng, late, even, other, who, base, delay):
    del other
    length = base + delay
    region = f'_Pragma("omp parallel num_threads({MEMBERS})")'

    def team(statements):
        return f"{region} {{ int me = omp_get_thread_num(); {statements} }}"

    def work(condition):
        calls = [f"{late}({condition} ? {delay + 2} : 2);", f"{even}({base - 2});"]
        return " ".join(rng.sample(calls, 2))

    # Workers are numbered in the order of their first calls, so only thread 0 can be named here.
    slowest = f"{'Thread 0 ' if who == 0 else ''}is the slowest: {late} "
    loop = f'_Pragma("omp for") for (int i = 0; i < {MEMBERS}; ++i) {{ {work(f"i == {who}")} }}'
    task = f'_Pragma("omp single") {{ _Pragma("omp task") {late}({delay}); }}'
    return {
        "join": Plan(team(work(f"me == {who}")), 2 * delay, length, slowest),
        "loop": Plan(team(loop), 2 * delay, length, slowest),
        "moving": Plan(team(work(f"me == k % {MEMBERS}")), 2 * delay, length,
                       "Different threads are late"),
        "serial": Plan(f"{late}({delay});" + team(f"{even}({base});"), 2 * delay, length,
                       f"Serial code: {late} "),
        "critical": Plan(team(f'{even}({base}); _Pragma("omp critical") {late}({delay / 2});'),
                         3 * delay, base + 1.5 * delay, "at [omp critical] in"),
        "task": Plan(team(f"{even}({base}); {task}"), 2 * delay, length, f"{late} keeps"),
    }


def source_of(model, plan, steps):
    is_mpi = model == "mpi"
    return "\n".join([
        '#include "support.h"', f"#include <{'mpi' if is_mpi else 'omp'}.h>",
        *(f"KEEP void {name}(double ms) {{ SLEEP(ms / 1000); }}" for name in FUNCTIONS),
        "int main(void) {",
        "int me, x = 0; MPI_Request request; MPI_Init(0, 0); MPI_Comm_rank(MPI_COMM_WORLD, &me);"
        if is_mpi else "",
        f"for (int k = 0; k < {steps}; ++k) {{ {plan.step} }}",
        "MPI_Finalize();" if is_mpi else "", "}", ""])


def read_trace():
    """Each member's calls of MPI and of OpenMP's barriers, as their name, start and end."""
    log = subprocess.run(["tickwood", "trace", "planted.tickwood"], check=True, text=True,
                         capture_output=True).stdout
    calls = {}
    for member, time, edge, name in re.findall(
            r"\[([\d.]+)\] ([\d.]+) Event (begin|end): (MPI_\w+|\[omp barrier)", log):
        if edge == "begin":
            calls.setdefault(member, []).append([name, float(time), None])
        else:
            calls[member][-1][2] = float(time)
    return list(calls.values())


def waiting_in(trace):
    """How long before the last member each of the others came to a barrier or reduction."""
    meetings = ("MPI_Barrier", "MPI_Allreduce", "[omp barrier")
    arrivals = [[start for name, start, _ in calls if name in meetings] for calls in trace]
    return sum(max(step) - time for step in zip(*arrivals) for time in step)


def efficiency_in(trace):
    """From the gaps between each rank's calls, of which MPI_Init is the first."""
    work = [sum(later[1] - call[2] for call, later in zip(calls, calls[1:])) for calls in trace]
    elapsed = max(calls[-1][1] - calls[0][2] for calls in trace)
    mean = sum(work) / len(work)
    return {"parallel": mean / elapsed, "load_balance": mean / max(work),
            "communication": max(work) / elapsed}


def check(report, kind, plan, steps, late, is_strict):
    paths.check_times(report)
    functions = {function["name"]: function for function in report["functions"]}
    blamed = max(functions.values(), key=lambda function: function["caused_wait"])
    assert blamed["name"] == late, f"blamed {blamed['name']}"
    assert any(plan.finding in finding for finding in report["findings"]), report["findings"]
    assert not any("No imbalance" in finding for finding in report["findings"])

    planted = plan.waiting * steps / 1000
    ends = sum(functions[name]["rank_total"]["min"]
               for name in ("MPI_Init", "MPI_Finalize") if name in functions)
    delayed = max(0, report["wall_time"]["min"] - ends - plan.length * steps / 1000)
    tolerance = 0.1 * planted + (0 if is_strict else MEMBERS * delayed)
    waited = sum(function["wait"] for function in functions.values())
    figures = {"caused": blamed["caused_wait"]} | ({} if kind == "serial" else {"waited": waited})
    if kind in TRACED:
        trace = read_trace()
        figures["traced"] = waiting_in(trace)
        assert abs(figures["traced"] - waited) <= tolerance, figures
        for name, share in efficiency_in(trace).items() if "MPI_Init" in functions else ():
            leeway = 0.01 if is_strict else 0.02 + delayed / (plan.length * steps / 1000)
            assert abs(report["efficiency"][name] - share) <= leeway, (name, share)
    print(kind, *(f"{name} {seconds / planted:.3f}" for name, seconds in figures.items()))
    for name, seconds in figures.items():
        assert abs(seconds - planted) <= tolerance, f"{name} {seconds} s, planted {planted} s"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("model", choices=["mpi", "openmp"])
    parser.add_argument("--cc", required=True)
    parser.add_argument("--launcher", default="")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--strict", action="store_true")
    arguments = parser.parse_args()
    is_mpi = arguments.model == "mpi"
    environment = os.environ | {"TICKWOOD_OUTPUT": "planted.tickwood", "OMP_WAIT_POLICY": "passive"}
    for seed in range(arguments.seeds):
        rng = random.Random(seed)
        late, even, other = rng.sample(FUNCTIONS, 3)
        delay = rng.randrange(60, 90) * (4 if arguments.strict else 1)
        plans = (mpi_plans if is_mpi else openmp_plans)(
            rng, late, even, other, rng.randrange(MEMBERS), delay + rng.randrange(5, 30), delay)
        for kind, plan in plans.items():
            shutil.rmtree("planted.trace", ignore_errors=True)
            with open("planted.c", "w") as source:
                source.write(source_of(arguments.model, plan, MEMBERS))
            subprocess.run([*shlex.split(arguments.cc), rng.choice(["-O0", "-O2"]), "planted.c",
                            f"-I{os.path.dirname(__file__)}", "-o", "planted"], check=True)
            launcher = [*shlex.split(arguments.launcher), "-n", str(MEMBERS)] if is_mpi else []
            subprocess.run([*launcher, "./planted"], check=True, stderr=subprocess.DEVNULL,
                           env=environment | {"TICKWOOD_TRACE": str(int(kind in TRACED))})
            print("seed", seed, end=" ", flush=True)
            check(paths.load("planted.tickwood"), kind, plan, MEMBERS, late, arguments.strict)


if __name__ == "__main__":
    main()
