"""What the benchmark prints."""

import os
import platform
import re
from dataclasses import dataclass, field
from pathlib import Path

NOT_MEASURED = "-"


@dataclass
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]] = field(default_factory=list)

    def add(self, *cells: str) -> None:
        self.rows.append(list(cells))

    def __str__(self) -> str:
        """Markdown that also lines up in a terminal."""
        widths = [max(3, *map(len, column)) for column in zip(self.columns, *self.rows)]
        rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
        lines = [[label.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]
                 for label, *figures in (self.columns, rule, *self.rows)]
        return f"{self.title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def ratio(value: float, baseline: float) -> str:
    return f"{value / baseline:z.2f}x" if baseline > 0 else NOT_MEASURED


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return (f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
            f"load {os.getloadavg()[0]:.1f}")
