"""Prints each call path of the newest profile, sorted, with its calls and the counters it added.

usage: counters.py [PROFILE]
"""

import sys

import paths

COUNTERS = """flops messages bytes received_messages received_bytes reductions collective_bytes
              one_sided_calls one_sided_bytes file_bytes""".split()

report = paths.load(*sys.argv[1:])
for path, node in sorted(paths.walk(report), key=lambda row: row[0]):
    own = {
        name: node.get(name, 0) - sum(child.get(name, 0) for child in node["children"])
        for name in COUNTERS
    }
    print("/".join(path), node["calls"], *(f"{name}={n:.0f}" for name, n in own.items() if n))
