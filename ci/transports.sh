#!/usr/bin/env bash
# Speaks each transport to the real packages, through the small servers of ci/transports/.
# `ci/transports.sh flask django` runs only those parts.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=ci/tools.sh
source ci/tools.sh

renuncio=$(realpath "${RENUNCIO:-target/release/renuncio}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python=$(python_packages transports-python django==5.2.20 flask-socketio==5.7.3 \
  python-engineio==4.16.1 python-socketio==5.20.0)/bin/python
examples=$PWD/examples/servers
node_project examples/servers >/dev/null
node_project ci/transports >/dev/null
cp -R ci/transports/. "$work"
cd "$work"

# expect CODE TEXT ARGUMENT...: Renuncio exits so, and says that.
expect() {
  local code=0 started=$SECONDS
  "$renuncio" "${@:3}" >"$work/said" 2>&1 || code=$?
  if [ "$code" != "$1" ] || ! grep -qF -- "$2" "$work/said"; then
    cat "$work/said"
    echo "${*:3}: expected exit $1 and [$2]; got exit $code" >&2
    return 1
  fi
  echo "${*:3}: exit $code ($((SECONDS - started)) s)"
}

# passes CARRIER SERVER [DOCUMENT]
passes() {
  CARRIER=$1 expect 0 '3 passed' check --spec "${3:-table.md}" --server-cmd "$2"
}

# with SETTING: prints the name of a copy of table.md with this in its server block.
with() {
  sed "s|^server:|&\n  $1|" table.md >changed.md && echo changed.md
}

socket_io() {
  local library server
  for library in socket.io socket.io-2; do
    server="node table.cjs $library"
    passes websocket "$server"
    passes websocket "$server websocket"
    passes polling "$server polling"
    passes polling "$server no-upgrade"
    passes websocket "$server msgpack" "$(with 'codec: msgpack')"
    passes polling "$server msgpack polling" "$(with 'codec: msgpack')"
    # On the wall clock, with the document's barrier.
    CARRIER=polling expect 0 '1 passed' check --spec table.md --only frames --realtime \
      --server-cmd "$server polling hasty"
  done
}

faults() {
  local server='node table.cjs socket.io polling'
  export CARRIER=polling
  expect 1 'at 100000 ms' check --spec table.md --only timer --server-cmd "$server late"
  expect 1 'which ana may not see' check --spec table.md --only hidden --server-cmd "$server leak"
  expect 2 'is not Socket.IO' check --spec "$(with 'path: /play/')" --server-cmd "$server"
  expect 2 'takes no transport' check --spec "$(with 'path: /socket.io/?transport=websocket')" \
    --only timer --server-cmd "$server"
}

crowd() {
  local server=(--spec table.md --server-cmd 'node table.cjs socket.io-2 polling hasty')
  expect 0 echoes simulate --runs 2 "${server[@]}"
  expect 0 latency load --tables 10 --think-ms 10 "${server[@]}"
}

flask() {
  passes websocket "'$python' table.py"
  passes websocket "'$python' table.py websocket"
  passes polling "'$python' table.py polling"
}

django() {
  expect 0 '1 passed' check --spec login.md --server-cmd "'$python' login.py {data}/site.db"
}

colyseus() {
  # The server counts on the global `WebSocket` of Node 22.
  local node='node --experimental-websocket'
  expect 0 '2 passed' check --spec room.md --server-cmd "$node room.mjs"
  expect 1 headers.x-top check --spec room.md --server-cmd "$node room.mjs leak"
  # There only the client of 0.16 is installed.
  (cd "$examples" &&
    expect 2 'client is @colyseus/sdk' check --spec "$work/room.md" --server-cmd "$node $work/room.mjs")
}

parts=(socket_io faults crowd flask django colyseus)
if [ $# -gt 0 ]; then parts=("$@"); fi
for part in "${parts[@]}"; do
  echo "== $part"
  "$part"
done
