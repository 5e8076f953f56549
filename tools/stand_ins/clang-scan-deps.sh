#!/bin/sh
# usage: clang-scan-deps OPTION... -- tickwood cc ...
# CMake finds this beside its compiler, when that is `tickwood cc`. The real scanner would take
# `tickwood` for Clang, so the launcher runs first, and puts the scanner before the real compiler.

options=
while [ "${1:?expected -- and a command that starts with tickwood cc}" != -- ]; do
  options="$options $1"
  shift
done
shift
TICKWOOD_SCAN_DEPS="$options --" exec "$@"
