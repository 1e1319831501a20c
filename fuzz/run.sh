#!/usr/bin/env bash
# Fuzzes one target, seeded with the project's own inputs. Needs `cargo install --locked cargo-fuzz`.
# usage: fuzz/run.sh mir|ir|rules|cxx|links|passes [SECONDS]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
target=$1 corpus=corpus/$1
mkdir -p "$corpus"
case $target in
  mir) find ../tests -name '*.mir' -size -8k -exec cp {} "$corpus" \; ;;
  ir) find ../tests -name '*.ll' -exec cp {} "$corpus" \; ;;
  rules) find ../engine/crates ../tests -name '*.td' -size -8k -exec cp {} "$corpus" \; ;;
  cxx) csplit -sz -f "$corpus/seed" ../tests/compiled/helpers.cpp '/^  if/' '{*}' ;;
  links)
    cp ../engine/tests/links/* "$corpus"
    echo '{"request":{"input":"%0:_(s8) = G_POISON","rules":"","options":{"triple":"arm64",
      "passes":["aarch64-prelegalizer-combiner"],"ruleSwitches":[{"pass":
      "aarch64-prelegalizer-combiner","rule":"1-9","enabled":false}]}},"step":1}' >"$corpus/json"
    ;;
esac

# The engine has no unsafe code, so it needs no sanitizer, and so no nightly compiler.
cargo fuzz build --fuzz-dir . --sanitizer none --debug-assertions --codegen-units 16
# wasm has a stack of 1 MiB.
ulimit -s 1024
mkdir -p "artifacts/$target"
exec "${CARGO_TARGET_DIR:-target}"/*/release/"$target" "$corpus" -artifact_prefix="artifacts/$target/" -fork=1 \
  -ignore_crashes=1 -ignore_timeouts=1 -ignore_ooms=1 -timeout=10 -max_len=4096 -max_total_time="${2:-600}"
