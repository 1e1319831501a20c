#!/usr/bin/env bash
# Makes everyday.mir.gz of everyday.c. It is kept, so that a build needs neither clang nor llc.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
clang-22 --target=aarch64-linux-gnu -O2 -fno-ident -S -emit-llvm everyday.c -o - |
  llc-22 -O2 -global-isel -stop-after=irtranslator -o - |
  gzip --best --no-name >everyday.mir.gz
