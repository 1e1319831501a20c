#!/usr/bin/env bash
# The one entry point for building, running and testing GISel Playground.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
# shellcheck source=scripts/tools.sh
source scripts/tools.sh
# shellcheck source=scripts/command.sh
source scripts/command.sh

usage() {
  cat <<'END'
usage: ./x COMMAND

  serve [TRUNK OPTIONS]  open the playground, and rebuild it as files change
  build                  write the static site to dist/
  cli                    build target/release/gisel, for speed (cargo build --release is sooner done)
  package                write the engine's npm package to target/npm/
  test [PART...]         run every check, or some of: lint engine package browser
  tables                 rewrite the tables of instructions, processors and intrinsics from LLVM
  bench [PART...]        measure everything against its target, or some of: command page serve

Missing tools are installed under ~/.cache/gisel-playground, without root.
END
}

serve() {
  need_site_tools
  with_wasm trunk serve --cargo-profile quick --open "$@"
}

build() {
  need_site_tools
  need_wasm_split
  with_wasm trunk build --release --cargo-profile site --features packed-patterns
}

cli() {
  need_cargo
  local profdata
  if profdata=$(find_profdata); then
    build_trained "$profdata"
  else
    say "building without a profile, and so a little slower: see docs/speed.md"
    build_command
  fi
}

package() {
  package_as release target/npm
}

package_as() {
  need_site_tools
  local profile=$1 out=$2
  with_wasm cargo rustc --package gisel --lib --crate-type cdylib --no-default-features \
    --features wasm --target "$WASM" --profile "$profile"
  rm -rf "$out"
  with_wasm wasm-bindgen --target web --remove-name-section --out-dir "$out" \
    "${CARGO_TARGET_DIR:-target}/$WASM/$profile/gisel.wasm"
  node scripts/package.js "$out"
}

tables() {
  local folder=engine/crates/mir/src/aarch64 kind
  local old=${LLVM_CONFIG:-llvm-config-22} new=${LLVM_CONFIG_23:-llvm-config-23}
  compile_with "$old" describe_aarch64 target/describe_aarch64
  target/describe_aarch64 >target/table.txt
  compile_with "$new" describe_aarch64 target/describe_aarch64
  target/describe_aarch64 target/table.txt >target/added.txt
  cat target/table.txt target/added.txt >"$folder/table.txt"

  compile_with "$old" spell_aarch64 target/spell_aarch64
  target/spell_aarch64 >target/spellings.txt
  mv target/spellings.txt web/worker/src/assembly/spellings.txt

  compile_with "$old" describe_release target/describe_22
  compile_with "$new" describe_release target/describe_23
  for kind in processors intrinsics; do
    {
      grep '^#' "$folder/$kind.txt"
      both_releases "$kind"
    } >"target/$kind.txt"
    mv "target/$kind.txt" "$folder/$kind.txt"
  done
}

compile_with() {
  local config=$1 program=$2 out=$3 flags
  have "$config" || die "the tables come from $config, which is in LLVM's development package"
  read -ra flags <<<"$("$config" --cxxflags --ldflags --libs --system-libs | tr '\n' ' ')"
  mkdir -p target
  c++ -w "scripts/$program.cpp" "${flags[@]}" -o "$out"
}

# The lines of both, with a mark on each that only one has.
both_releases() {
  export LC_ALL=C
  comm <(target/describe_22 "$1" | sort) <(target/describe_23 "$1" | sort) |
    sed -e 's/^\t\t//;t' -e 's/^\t\(.*\)/\1 @23/;t' -e 's/$/ @22/'
}

test_lint() {
  need_node_packages
  need_linters
  cargo fmt --all --check
  cargo clippy --workspace --all-targets --all-features -- -D warnings
  cargo fmt --manifest-path fuzz/Cargo.toml --check
  cargo clippy --manifest-path fuzz/Cargo.toml -- -D warnings
  shellcheck --external-sources x scripts/*.sh scripts/training/*.sh .ci/run fuzz/run.sh
  find tests -name '*.sh' -exec shellcheck {} +
  ruff check --no-cache tests
  ruff format --no-cache --check tests
  mypy --strict --cache-dir target/mypy tests/tools
  npx biome ci
  npx tsc
}

test_engine() {
  need_cargo
  # The page's own crate has only browser tests, and Leptos takes minutes to build.
  cargo test --workspace --exclude gisel-web
}

test_package() {
  # In this profile it shares the engine's crates with the site.
  package_as site target/npm-as-site
  local tarball
  tarball=$(npm pack --silent --pack-destination target ./target/npm-as-site)
  rm -rf tests/package/node_modules
  npm install --offline --no-save --no-package-lock --prefix tests/package "$PWD/target/$tarball"
  npx tsc --project tests/package
  node --test tests/package/*.test.js
}

test_browser() {
  build
  need_browser
  node --test --test-concurrency=1 tests/browser/*.test.js
  find_other_browsers
  # WebKit's has no headless mode.
  local screen=()
  if have xvfb-run; then screen=(xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24"); fi
  ${screen[@]+"${screen[@]}"} node --test tests/browser/elsewhere/*.test.js
}

run_tests() {
  (($#)) || set -- lint engine package browser
  for part; do
    [[ $(type -t "test_$part") == function ]] || die "there is no test part called $part"
    say "testing: $part"
    "test_$part"
  done
}

bench() {
  have llc-22 || die "the benchmarks compare with llc-22. On Debian: apt-get install llvm-22 clang-22"
  (($#)) || set -- command page serve
  # A part that misses a target sets this, and the others are still measured.
  local status=0 part
  for part; do
    [[ $(type -t "bench_$part") == function ]] || die "there is no benchmark called $part"
    "bench_$part"
  done
  return "$status"
}

bench_command() {
  cli
  python3 tests/tools/speed.py --min-speedup 8 --min-saving 4 --max-growth 13 || status=1
}

bench_page() {
  build
  package
  # The page runs one function at a time, so its engine is timed on the program through this.
  package_as site target/npm-as-site
  need_browser
  local find='import parity; print(parity.translated(parity.PROGRAMS / "image.c"))'
  node tests/browser/bench/page.js "$(cd tests/tools && python3 -c "$find")" || status=1
}

# What a first `./x serve` builds, from nothing but the tools and the crates' sources.
bench_serve() {
  need_site_tools
  local folder=$PWD/target/first-serve TIMEFORMAT='a first ./x serve: %0R s, and %0U s of processor time'
  rm -rf "$folder"
  time CARGO_TARGET_DIR=$folder with_wasm trunk build --cargo-profile quick --dist "$folder/dist"
  rm -rf "$folder"
}

case "${1:-help}" in
  serve | build | cli | package | tables) "$@" ;;
  bench) bench "${@:2}" ;;
  test) run_tests "${@:2}" ;;
  help | -h | --help) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
