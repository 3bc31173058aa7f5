#!/usr/bin/env bash
# Builds renuncio and its peers, and prints every ratio of docs/benchmarks.md from one run.
# Needs Node, Python and two idle cores. `benches/run.sh cuatrola checkers` runs only those parts.
set -euo pipefail
cd "$(dirname "$0")/.."
source ci/tools.sh

cargo build --release --locked
export RENUNCIO=$PWD/target/release/renuncio

parts=("$@")
[ $# -gt 0 ] || parts=(cuatrola checkers adapter rust_api code rare documents server table)
for part in "${parts[@]}"; do
  echo "== $part"
  if [ "$part" = cuatrola ]; then
    venv=$(python_packages openspiel open_spiel==2.0.2)
    "$venv/bin/python" benches/cuatrola.py "$RENUNCIO"
  else
    "benches/$part.sh"
  fi
done
