#!/usr/bin/env bash
# `check` of one game in process and over an adapter: benches/rust_api.sh
#
# Both play the 200 games and the one round of the search that `--seconds 0` gives. Each figure is
# the least CPU time of five runs, with that of the adapter's processes. Needs Node.
set -euo pipefail

renuncio=${RENUNCIO:-target/release/renuncio}
[ -n "${LOTS:-}" ] || cargo build --quiet --release --locked --example lots

least() {
  local TIMEFORMAT='%U %S'
  for _ in 1 2 3 4 5; do
    { time "$@" >/dev/null 2>&1; } 2>&1
  done | awk 'NR == 1 || $1 + $2 < best { best = $1 + $2 } END { print best }'
}

inside=$(least "${LOTS:-target/release/examples/lots}" 0)
outside=$(least "$renuncio" check --seconds 0 --spec examples/lots/rules.md \
  --engine 'node fixtures/faults/lots.mjs')
awk -v inside="$inside" -v outside="$outside" 'BEGIN {
  printf "lots, in Rust and in process   %5.2f s\n", inside
  printf "lots, in Node over an adapter  %5.2f s: %.1f times that\n", outside, outside / inside
}'
