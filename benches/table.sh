#!/usr/bin/env bash
# Moves a second at a live table, with cheats and timers, beside the same document alone.
# Needs Node and two idle cores.
set -euo pipefail
source ci/tools.sh

renuncio=${RENUNCIO:-target/release/renuncio}
node_project examples/servers >/dev/null
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# rate FLAG...: prints the moves a second of one fuzz, timed as a whole process.
rate() {
  local TIMEFORMAT=%R seconds
  seconds=$({ time "$renuncio" fuzz --no-search --format json "$@" >"$scratch/report.json"; } 2>&1)
  node -p "Math.round(require('$scratch/report.json').moves / $seconds)"
}

# compare NAME DOCUMENTS SERVER
compare() {
  local table alone
  table=$(rate --hands 1000 --spec "$2" --server-cmd "$3")
  alone=$(rate --hands 1000 --spec "$2")
  printf '%-28s %6d moves/s at the table, %6d alone: %d times as slow\n' \
    "$1" "$table" "$alone" $((alone / table))
}

compare 'Tricks, over a WebSocket' tests/table/servers/tricks.md 'node tests/table/servers/tricks.mjs'
compare 'The Socket.IO example' examples/servers/socket-io/spec \
  'node examples/servers/socket-io/server.mjs {data}/results.log'
compare 'Our own Cuatrola server' examples/cuatrola/RULES.md "$renuncio serve --test-control --listen {port}"
