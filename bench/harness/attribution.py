"""How far Tickwood and perf agree about which functions take the time."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from harness.bench import Job
from harness.process import BenchError, execute
from harness.tools import Compiler, Tool

# Debug information changes no code, so this is the plain build.
PERF = Tool("perf", Compiler(flags="-g"),
            launcher=("perf", "record", "--quiet", "--event=cpu-clock", "--freq=3000",
                      "--call-graph=dwarf,8192", "--no-buildid", "--output=perf.data", "--"))

Frame = tuple[Path, int]  # A binary, and an offset in that file.


def overlap(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    """The sum, over symbols, of the smaller of the two shares: 1 is full agreement."""
    first_total, second_total = sum(first.values()), sum(second.values())
    return sum(min(amount / first_total, second.get(symbol, 0) / second_total)
               for symbol, amount in first.items())


def sample(perf: Job, wanted: Container[str]) -> Mapping[str, float]:
    """The samples of a run, each by the innermost wanted function on its stack, inlined or not."""
    perf.run()
    stacks = _read_stacks(perf.directory)
    if not stacks:
        raise BenchError("perf took no samples")
    symbols = _symbolize({frame for stack in stacks for frame in stack
                          if frame[0].is_relative_to(perf.directory.resolve())})
    return Counter(next((symbol for frame in stack for symbol in symbols.get(frame, ())
                         if symbol in wanted), "[no such function]") for stack in stacks)


def _read_stacks(directory: Path) -> list[list[Frame]]:
    """Each sample's frames, innermost first."""
    script = execute(["perf", "script", "--input=perf.data", "--fields=ip,dso", "--no-inline"],
                     directory).output
    return [[(Path(binary), int(offset, 16))
             for offset, binary in re.findall(r"^\s*(\w+) \((.*)\)$", text, re.MULTILINE)]
            for text in script.split("\n\n") if text.strip()]


def _symbolize(frames: Iterable[Frame]) -> dict[Frame, list[str]]:
    """The functions at each frame, innermost inlined one first."""
    offsets = defaultdict(list)
    for binary, offset in frames:
        offsets[binary].append(offset)
    symbols = {}
    for binary, in_binary in offsets.items():
        shift = _code_shift(binary)
        answers = execute(["llvm-symbolizer-19", "--output-style=JSON", "--no-demangle",
                           f"--obj={binary}", *(hex(offset + shift) for offset in in_binary)],
                          binary.parent).output
        for offset, answer in zip(in_binary, json.loads(answers)):
            symbols[binary, offset] = [entry["FunctionName"] for entry in answer["Symbol"]]
    return symbols


def _code_shift(binary: Path) -> int:
    """What turns a file offset, which perf prints, into an address, which the symbolizer takes."""
    headers = execute(["readelf", "--program-headers", "--wide", binary], binary.parent).output
    offset, address = re.findall(r"LOAD +(\w+) (\w+) .* R E ", headers)[0]
    return int(address, 16) - int(offset, 16)
