"""Generates a program for each seed, runs it, and compares its profile with its own counts."""

import argparse
import collections
import os
import random
import subprocess

import paths

FUNCTIONS = 14
ATTRIBUTES = ["[[gnu::noinline]]", "", "static", "inline", "[[gnu::flatten]]"]

PRELUDE = """
#include <pthread.h>
#include <stdio.h>
static long edges[%(count)d + 1][%(count)d];
static thread_local unsigned state = 1;
static thread_local long fuel;
#define CHANCE(percent) ((state = state * 1103515245 + 12345) / 65536 %% 100 < percent)
#define ENTER(self) __atomic_add_fetch(&edges[caller][self], 1, __ATOMIC_RELAXED); --fuel
#define MAY_CALL(percent) (fuel > 0 && depth < 40 && CHANCE(percent))
"""

MAIN = """
void *start(void *seed) {
  state = (long)seed;
  for (fuel = 100000; fuel > 0;)
    try { %(roots)s } catch (...) {}
  return nullptr;
}
int main() {
  pthread_t threads[3];
  for (long i = 0; i < 3; ++i) pthread_create(&threads[i], nullptr, start, (void *)i);
  for (pthread_t thread : threads) pthread_join(thread, nullptr);
  for (int caller = 0; caller <= %(count)d; ++caller)
    for (int callee = 0; callee < %(count)d; ++callee)
      if (long calls = edges[caller][callee]) printf("%%d %%d %%ld\\n", caller, callee, calls);
}
"""


def statement(rng, index):
    # Mostly downwards, so that some functions are outside every cycle.
    callee = rng.randrange(FUNCTIONS) if rng.random() < 0.2 else rng.randrange(index, FUNCTIONS)
    call = f"if (MAY_CALL({rng.choice([10, 40, 90])})) f{callee}({index}, depth + 1);"
    kind = rng.choice(["int", "long"])
    return rng.choice([
        call,
        f"for (int i = 0; i < {rng.randint(2, 4)}; ++i) {{ {call} }}",
        f"try {{ {call} }} catch ({kind}) {{ {call} }}",
        f"try {{ {call} }} catch (...) {{ if (CHANCE(50)) throw; }}",
        f"if (CHANCE(1) && CHANCE(20)) throw {kind}(1);",
        "if (CHANCE(20)) return;",
    ])


def generate(rng):
    heads = [f"{rng.choice(ATTRIBUTES)} void f{i}(int caller, int depth)" for i in range(FUNCTIONS)]
    lines = [PRELUDE % {"count": FUNCTIONS}, *(head + ";" for head in heads)]
    for index, head in enumerate(heads):
        body = " ".join(statement(rng, index) for _ in range(rng.randint(0, 5)))
        # The last statement keeps calls out of tail position, where they may show as siblings.
        lines.append(f'{head} {{ ENTER({index}); {body} asm volatile(""); }}')
    roots = " ".join(f"f{rng.randrange(FUNCTIONS)}({FUNCTIONS}, 0);" for _ in range(4))
    return "\n".join([*lines, MAIN % {"count": FUNCTIONS, "roots": roots}])


def check(seed):
    rng = random.Random(seed)
    with open("program.cpp", "w") as source:
        source.write(generate(rng))
    with open("filter", "w") as rules:
        rules.write("always *\n")
    level = ["-O0", "-O2", "-O3"][seed % 3]
    build = ["tickwood", "cc", "--filter", "filter", "clang++", level, "-w", "program.cpp"]
    subprocess.run([*build, "-fverify-intermediate-code"], check=True)
    for timing in ["adaptive", "exact", "off"]:
        settings = {"TICKWOOD_TIMING": timing, "TICKWOOD_OUTPUT": "out", "TICKWOOD_SUMMARY": "none"}
        output = subprocess.check_output("./a.out", env=os.environ | settings, text=True)
        expected = {}
        for caller, callee, calls in (map(int, line.split()) for line in output.splitlines()):
            expected["start" if caller == FUNCTIONS else f"f{caller}", f"f{callee}"] = calls
        report = paths.load("out")
        paths.check_times(report)
        actual = collections.Counter()
        for path, node in paths.walk(report):
            if len(path) > 1:
                actual[path[-2:]] += node["calls"]
        assert actual == expected, f"seed {seed}, {level}, {timing}: {actual} != {expected}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--seeds", type=int, nargs="+", required=True)
    for seed in parser.parse_args().seeds:
        check(seed)
