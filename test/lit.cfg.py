# flake8: noqa: F821
"""Substitutions for the lit tests. `clang`, `opt`, `FileCheck` and `tickwood` are on the path."""

import os
import platform
import shutil
import sys

import lit.formats

config.name = "Tickwood"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".f90", ".test"]
config.excludes = ["unit", "fuzz", "utils", "Inputs"]
config.test_source_root = os.path.dirname(__file__)

# scripts/checks/runtime-variants sets these, to test another build of the runtime.
root = lit_config.params.get("prefix", config.tickwood_root)
flags = lit_config.params.get("flags", "")
runner = lit_config.params.get("runner", "")
variant = f"--only-optimised --runner '{runner}' {flags}" if flags else ""

plugin = f"{root}/lib/libtickwood-pass.so"
utils = f"{config.test_source_root}/utils"
python = sys.executable

config.environment["PATH"] = os.pathsep.join(
    [f"{root}/bin", config.llvm_tools, config.llvm_test_tools, os.environ["PATH"]])
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment.update(
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    OMPI_MCA_pml="ob1",
    OMPI_MCA_btl="self,vader",
)

config.substitutions += [
    # Starts a test in an empty directory of its own.
    ("%fresh", "rm -rf %t.d && mkdir %t.d && cd %t.d"),
    # The IR of a source file, after the verifier.
    ("%emit-ir", f"clang -fpass-plugin={plugin} -fverify-intermediate-code -S -emit-llvm -o -"),
    ("%opt", f"opt -load-pass-plugin={plugin} -verify-each -S"),
    ("%check-program", f"{python} {utils}/check_program.py %t.d {variant}"),
    ("%flags", flags),
    ("%run", runner),
    ("%paths", f"{python} {utils}/paths.py"),
    ("%mpicc", f"tickwood cc {config.mpicc}"),
    ("%mpicxx", f"tickwood cc {config.mpicc.replace('mpicc', 'mpicxx')}"),
    # Two of Open MPI's launchers can race to make and remove a shared session directory.
    ("%mpiexec", f"env OMPI_MCA_orte_tmpdir_base=%t.session timeout 120 {config.mpiexec}"),
    ("%plugin", plugin),
    ("%prefix", root),
    ("%python", python),
    ("%utils", utils),
]

config.available_features.add(platform.machine())
# A script in scripts/checks/ turns on the slow tests that are its own with -Dfeatures=A,B.
config.available_features.update(filter(None, lit_config.params.get("features", "").split(",")))
if "-fsanitize=thread" in flags:
    config.available_features.add("thread-sanitizer")
if not flags:
    config.available_features.add("native")
config.available_features.add(f"llvm-{config.llvm_version}")
if os.path.exists(f"{config.llvm_tools}/flang-new"):
    config.available_features.add("flang")
with open("/proc/cpuinfo") as cpu:
    config.available_features.update({"avx2", "avx512f"} & set(cpu.read().split()))
if all(shutil.which(f"mpicc.{mpi}") for mpi in ("mpich", "openmpi")):
    other = "mpich" if "openmpi" in config.mpicc else "openmpi"
    config.available_features.add("other-mpi")
    config.substitutions.append(("%other-mpi", other))
