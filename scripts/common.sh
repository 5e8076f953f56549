# shellcheck shell=bash
# Installing and building, for the scripts that source this file.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

say() {
  printf '==> %s\n' "$*" >&2
}

# skip REASON: ends a check that cannot run here.
skip() {
  say "Skipped: $1"
  exit 0
}

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qx 'VERSION_ID="12"' /etc/os-release
}

# install_packages LIST...: installs what is missing from these lists in scripts/packages/.
# A list takes in those that share its name's start: "test" is also test-reports.txt.
install_packages() {
  local list package missing=() as_root=()
  for package in $(for list; do cat "$root/scripts/packages/$list"*.txt; done | sort -u); do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
      grep -x installed >/dev/null || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ! is_debian_12; then
    say "This is not Debian 12, so nothing is installed for you. If the next step fails, install" \
      "your system's counterparts of: ${missing[*]}"
    return
  fi
  ((EUID == 0)) || as_root=(sudo)
  say "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  # One unreachable source of the user's should not stop packages from the others.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${missing[@]}"
}

# build_tickwood [CMAKE_OPTION]...: the first call chooses the tools, and later ones keep them.
build_tickwood() {
  say "Building Tickwood in $build"
  local tools=()
  if [[ ! -e $build/build.ninja && ! -e $build/Makefile ]]; then
    tools=(--fresh -G Ninja)
    if is_debian_12; then
      tools+=(-DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19
        -DLLVM_DIR=/usr/lib/llvm-19/lib/cmake/llvm -DMPI_EXECUTABLE_SUFFIX=.mpich)
    fi
  fi
  cmake -S "$root" -B "$build" --log-level=WARNING "${tools[@]}" "$@"
  cmake --build "$build" --parallel "$(nproc)"
}

# cmake_setting NAME: the value that the build tree was configured with.
cmake_setting() {
  sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

# configure_like_build TREE [CMAKE_OPTION]...: a second tree, with the tools of the first.
configure_like_build() {
  local name settings=()
  for name in CMAKE_{C,CXX}_COMPILER CMAKE_CXX_COMPILER_LAUNCHER LLVM_DIR MPI_EXECUTABLE_SUFFIX LIT; do
    settings+=("-D$name=$(cmake_setting "$name")")
  done
  cmake -S "$root" -B "$1" -G Ninja --log-level=ERROR -DTICKWOOD_TESTS=ON -DTICKWOOD_WERROR=ON \
    "${settings[@]}" "${@:2}"
}

# run_lit TREE [LIT_OPTION]...
run_lit() {
  python3 "$(cmake_setting LIT)" --succinct --verbose --no-progress-bar "$1/test" "${@:2}"
}

# Open MPI refuses by default to run as root, or with more ranks than cores.
allow_any_mpi_job() {
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
}
