#!/usr/bin/env bash
# Gives an instrumented gisel a fair sample of its work. What is left out is compiled for size.
set -euo pipefail
gisel=$1
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

everyday() {
  gzip --decompress --stdout scripts/training/everyday.mir.gz | "$gisel" "$@" - >/dev/null
}

for _ in {1..60}; do everyday --whole-pipeline; done
for _ in {1..3}; do everyday --whole-pipeline --trace; done
everyday --whole-pipeline --check 2>/dev/null

# These have the rarer instructions, IR and C++. Many are wrong on purpose, and fail.
{
  for release in 22 23; do
    for file in tests/files/*/*.mir tests/files/*/*.ll; do
      "$gisel" --llvm=$release --whole-pipeline -global-isel-abort=2 "$file" || true
    done
  done
  for file in tests/files/chains/*.cpp; do
    "$gisel" -run-pass=legalizer --rules "$file" "${file%.cpp}.mir" || true
  done
  "$gisel" check --rules tests/files/proofs/rules.td || true
} >/dev/null 2>&1
