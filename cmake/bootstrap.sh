#!/usr/bin/env bash
# Installs any missing Debian libraries and builds Foldwise in build/. Needs GCC 16 and CMake 4.4.
#   bootstrap.sh demo    then searches the example table
#   bootstrap.sh test    then builds and runs the tests
# Further arguments go to CMake.
# `bootstrap.sh packages FILE...` only installs the packages that those files list.
set -euo pipefail
cd "$(dirname "$0")/.."

# Installs whichever of the packages listed in the given files are missing.
install_missing() {
  local missing=() package
  for package in $(cat "$@"); do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# require_version TOOL MINIMUM ACTUAL ADVICE: exits unless version ACTUAL is at least MINIMUM.
require_version() {
  printf '%s\n' "$2" "${3:-0}" | sort --version-sort --check=quiet && return
  echo "Foldwise requires $1 $2 or later, but found ${3:-none}. $4" >&2
  exit 1
}

# Debian 12's own compiler and CMake are too old, so this script does not install them.
check_toolchain() {
  require_version GCC 16 "$("${CXX:-c++}" -dumpversion 2>/dev/null)" \
    "Install it (conda-forge has it as gxx) and put it first on PATH, or set CC and CXX."
  require_version CMake 4.4 "$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p')" \
    "Install it (PyPI and conda-forge have it as cmake) and put it first on PATH."
}

case "${1:-}" in
  demo)
    check_toolchain
    install_missing cmake/debian-packages.txt
    cmake --preset release "${@:2}"
    cmake --build --preset release --parallel "$(nproc)"
    build/bin/foldwise search examples/data/penguins.csv --target sex --seconds 5 \
      --out build/penguins --overwrite
    ;;
  test)
    check_toolchain
    install_missing cmake/debian-packages.txt tests/debian-packages.txt
    cmake --preset test "${@:2}"
    cmake --build --preset test --parallel "$(nproc)"
    ctest --preset test --parallel "$(nproc)"
    ;;
  packages)
    install_missing "${@:2}"
    ;;
  *)
    echo "usage: $0 demo|test|packages FILE..." >&2
    exit 2
    ;;
esac
