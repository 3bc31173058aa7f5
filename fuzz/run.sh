#!/usr/bin/env bash
# fuzz/run.sh PARSER [SECONDS [LIBFUZZER FLAG...]]: a coverage-guided fuzz of one of our parsers:
# documents, scenarios, records, pdn or packets (all that a server sends). Needs a C++ compiler and
# Python. An input that brings the parser down is left in target/fuzz/PARSER/. Make it a test beside
# that parser.
set -euo pipefail
cd "$(dirname "$0")/.."

export PARSER=${1:?usage: fuzz/run.sh PARSER [SECONDS]}
work=${CARGO_TARGET_DIR:-$PWD/target}/fuzz
host=$(rustc --print host-tuple)

# These are cargo-fuzz's flags without a sanitizer, which needs nightly Rust. Naming the target
# keeps them off the build scripts.
export RUSTFLAGS='--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4
  -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table
  -Cllvm-args=-sanitizer-coverage-trace-compares'
[ -e fuzz/Cargo.lock ] || cp Cargo.lock fuzz/
cargo build --release --manifest-path fuzz/Cargo.toml --target "$host" --target-dir "$work"

mkdir -p "$work/$PARSER/corpus"
python3 fuzz/seeds.py "$PARSER" "$work/$PARSER/corpus"
"$work/$host/release/parsers" "$work/$PARSER/corpus" -artifact_prefix="$work/$PARSER/" \
  -max_total_time="${2:-600}" -max_len=8192 -timeout=10 -print_final_stats=1 "${@:3}"
