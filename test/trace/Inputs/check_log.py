"""Reads a text timeline, checks its order, and prints how often each kind of line occurs."""

import re
import sys
from collections import Counter, defaultdict

counts = Counter()
latest = defaultdict(float)
open_events = Counter()
in_flight = defaultdict(list)
for line in sys.stdin:
    thread, seconds, text = re.fullmatch(r" *\[([\d./]+)\] (\d+\.\d{9}) (.*)\n", line).groups()
    time = float(seconds)
    if text.startswith("Counter"):
        continue
    assert time >= latest[thread], f"time runs backwards: {line}"
    latest[thread] = time
    if event := re.match(r"(?:Event|Stage) (begin|end): (.*?)( \(.*\))?$", text):
        open_events[thread, event[2]] += 1 if event[1] == "begin" else -1
        assert open_events[thread, event[2]] >= 0, f"an end without a beginning: {line}"
    if message := re.match(r"(Send|Receive) \(\w+=(\d+), (.*)\)", text):
        rank = thread.split(".")[0]
        if message[1] == "Send":
            in_flight[rank, message[2], message[3]].append(time)
        else:
            assert in_flight[message[2], rank, message[3]].pop(0) < time, f"too early: {line}"
    counts[text] += 1
assert not +open_events, f"never ended: {+open_events}"
for text, count in sorted(counts.items()):
    print(count, text)
