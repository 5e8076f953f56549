"""Runs the `sh` blocks of a page of the manual, each in a fresh copy of the current directory.

usage: run_page.py PAGE MPICC

A block that compiles with Tickwood and runs the result must leave a profile.
"""

import pathlib
import re
import shutil
import subprocess
import sys

page, mpicc = map(pathlib.Path, sys.argv[1:])
blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
assert blocks
for number, block in enumerate(blocks):
    # The LLVM and the MPI under test stand in for those that the page names.
    script = re.sub(r"\b(clang|clang\+\+|flang-new)-19\b", r"\1", block)
    script = re.sub(r"\b(mpicc|mpicxx|mpifort|mpiexec)\b", rf"\1{mpicc.suffix}", script)
    directory = pathlib.Path(f"block-{page.stem}-{number}")
    shutil.copytree(".", directory, ignore=shutil.ignore_patterns("block-*"))
    subprocess.run(["bash", "-euxc", script], cwd=directory, check=True, timeout=300)
    assert not re.search(r"(\./|build/)app\b", block) or list(directory.glob("*.tickwood")), block
