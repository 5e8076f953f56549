"""Debian's source packages, fetched without root and without changing the system's apt set-up."""

import platform
import shutil
from pathlib import Path

from harness.process import BenchError, execute, progress


def source_package(name: str, downloads: Path) -> Path:
    """The upstream source tree of package `name`, from `downloads` if it is there already."""
    tree = downloads / name
    if not tree.exists():
        progress(f"Fetching the source of {name}")
        apt = downloads / "apt"
        (apt / "lists" / "partial").mkdir(parents=True, exist_ok=True)
        (apt / "sources.list").write_text(f"deb-src {_system_archive(apt)} main\n")
        apt_get = ["apt-get", "-qq", f"-oDir::Etc::SourceList={apt / 'sources.list'}",
                   "-oDir::Etc::SourceParts=-", f"-oDir::State::Lists={apt / 'lists'}",
                   f"-oDir::Cache={apt}"]
        execute([*apt_get, "update"], apt)
        execute([*apt_get, "source", "--download-only", name], apt)
        unpacked = apt / "unpacked"
        shutil.unpack_archive(max(apt.glob(f"{name}_*.orig.tar.?z")), unpacked)
        next(unpacked.iterdir()).rename(tree)
    return tree


def _system_archive(directory: Path) -> str:
    """The address and release that this system takes its own packages from."""
    release = platform.freedesktop_os_release().get("VERSION_CODENAME")
    archives = execute(["apt-get", "indextargets", "--no-release-info", "--format",
                        "$(REPO_URI) $(RELEASE)", f"Release: {release}", "Component: main"],
                       directory).output.splitlines()
    if not archives:
        raise BenchError(f"apt has no source for the main component of release '{release}'")
    return archives[0]
