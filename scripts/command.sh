# shellcheck shell=bash
# Builds the gisel command. docs/speed.md says what each measure saves.

build_command() {
  local flags=()
  # Loading shared libraries would be a quarter of a small run.
  if [[ $OSTYPE == linux-gnu* && -f $(cc -print-file-name=libc.a) ]]; then
    flags=(-C target-feature=+crt-static -C relocation-model=static)
  fi
  cargo rustc --release --package gisel --bin gisel "$@" -- ${flags[@]+"${flags[@]}"}
}

rustc_says() { rustc --version --verbose | sed -n "s/^$1: //p"; }

# It must be of rustc's own LLVM: that of rustup's llvm-tools, or Debian's.
find_profdata() {
  command -v "$(rustc --print target-libdir)/../bin/llvm-profdata" ||
    command -v "llvm-profdata-$(rustc_says 'LLVM version' | cut -d. -f1)"
}

# Builds it to count what it does, runs that, and builds it again by the counts.
build_trained() {
  local profdata=$1 target
  mkdir -p "${CARGO_TARGET_DIR:-target}/training"
  target=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)
  local work=$target/training built
  built=$target/$(rustc_says host)/release/gisel

  build_with -Cprofile-generate
  if [[ ! $work/profile -nt $built ]]; then
    say "training gisel"
    rm -rf "$work/counts"
    LLVM_PROFILE_FILE=$work/counts/%m.profraw scripts/training/run.sh "$built"
    "$profdata" merge --output="$work/profile" "$work/counts"
  fi
  build_with "-Cprofile-use=$work/profile"
  install "$built" "$target/release/gisel"
}

# With a target named, the flag does not reach the build scripts. It may have spaces in it.
build_with() { CARGO_ENCODED_RUSTFLAGS=$1 build_command --target "$(rustc_says host)"; }
