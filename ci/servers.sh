#!/usr/bin/env bash
# Drives the stock servers of examples/servers/, with and without their faults, and then our own.
# `ci/servers.sh colyseus python_websockets` runs only those parts.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=ci/tools.sh
source ci/tools.sh

renuncio=$(realpath "${RENUNCIO:-target/release/renuncio}")
examples=$PWD/examples/servers
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null; rm -rf "$work"' EXIT

ln -s "$(node_project examples/servers)" "$work/node_modules"
python=$(python_project examples/servers/python-websockets)/bin/python

# enter EXAMPLE [PATCH]: goes to a fresh copy of the example, with that fault patched in.
enter() {
  cd "$(mktemp -d "$work/XXXXXX")"
  cp -R "$examples/$1/." .
  if [ $# = 2 ]; then patch --quiet --fuzz=0 -p0 <"$2"; fi
}

# expect NAME 'DECISION...' FLAG...: just these decisions or general checks fail. No scenario is
# skipped, but a fault at the table may cut the games too short to test another rule's code.
expect() {
  local name=$1 expected=$2 code=0 started=$SECONDS found
  "$renuncio" check "${@:3}" --format json >report.json || code=$?
  found=$(node -p 'const { decisions, runs } = require("./report.json");
    const isCutShort = runs.some((run) => run.status === "fail");
    const isSound = (d) => (isCutShort ? !d.failures.length : d.status === "pass" && !d.skipped.length);
    const ids = decisions.filter((d) => !isSound(d)).map((d) => d.id);
    [...new Set(ids.concat(runs.flatMap((run) => run.breaks)))].join(" ")')
  if [ "$code $found" != "$((${#expected} > 0)) $expected" ]; then
    node -p 'JSON.stringify(require("./report.json"),
      (key, value) => (key === "timeline" ? value.slice(-3) : value))'
    echo "$name: expected [$expected] to fail; got exit $code and [$found]" >&2
    return 1
  fi
  echo "$name: ${found:+caught by }${found:-passes} ($((SECONDS - started)) s)"
}

# each_fault EXAMPLE FOLDER FLAG...
each_fault() {
  local example=$1 file
  for file in "$examples/$example/$2"/*.patch; do
    enter "$example" "$file"
    expect "$example, $(basename "$file" .patch)" "$(sed -n 's/^Caught by: //p' "$file")" "${@:3}"
  done
}

# with_each_fault EXAMPLE FLAG...
with_each_fault() {
  enter "$1"
  expect "$1" '' "${@:2}"
  each_fault "$1" faults "${@:2}"
}

# To save time, each fault meets only the scenarios or only the table.
socket_io() {
  local server=(--server-cmd 'node server.mjs {data}/results.log')
  enter socket-io
  expect socket-io '' "${server[@]}"
  each_fault socket-io faults "${server[@]}" --hands 0 --only 'table.*,duel.login,duel.ban,duel.one-ending'
  each_fault socket-io faults/play "${server[@]}" \
    --only 'fuzz.*,duel.deal,duel.lay,duel.must-beat,duel.winner,duel.view'
}

# `simulate` runs no scenario, so it has only the crowd and the invariant to find the race by.
crowd() {
  local server=(--server-cmd 'node server.mjs {data}/results.log') code=0
  enter socket-io
  "$renuncio" simulate --runs 10 "${server[@]}" | tee found
  grep -Eq 'and ([5-9]|10) of 10 games were played out' found
  "$renuncio" load --tables 20 --think-ms 20 "${server[@]}"
  enter socket-io faults/rated-twice.patch
  "$renuncio" simulate --runs 40 "${server[@]}" | tee found || code=$?
  [ $code = 1 ]
  grep -q duel.one-ending found
  grep -q together: found
  # This one shows only at the end of one game in five, so its scenario needs the same deal again.
  enter socket-io faults/draw-told-twice.patch
  "$renuncio" simulate --runs 40 --actions 2 "${server[@]}" >found || true
  grep 'It failed in 3 of 3 replays' found
}

python_websockets() {
  with_each_fault python-websockets --spec rules.md --server-cmd "'$python' server.py {data}/games.db"
}

colyseus() {
  with_each_fault colyseus --spec rules.md --server-cmd 'node server.mjs'
}

boardgame_io() {
  with_each_fault boardgame-io --spec rules.md --server-cmd 'node server.cjs'
  enter boardgame-io
  expect 'boardgame-io, dealt in setup' duel.hidden-cards \
    --spec rules.md --server-cmd 'node server.cjs deal-in-setup'
  grep -q initialState report.json
  # The framework's own shuffle follows from the seed, though it draws on the date.
  for game in first again; do
    "$renuncio" replay 1 --spec rules.md --server-cmd 'node server.cjs deal-in-setup' |
      grep -m2 'hands\[' >"$game" || true
    sleep 1
  done
  [ -s first ]
  cmp first again
}

# Our server, which takes a seat after 28 real seconds. Meanwhile the Socket.IO example behind TLS,
# with a certificate that is trusted only when we say so.
wall_clock() {
  local code=0 url ours
  "$renuncio" check --realtime --only online.misses-to-kick &
  ours=$!
  enter socket-io
  openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=duel -keyout key.pem -out cert.pem \
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE 2>/dev/null
  sed -e "s|^import http from .*|import https from 'node:https'; import fs from 'node:fs';|" \
    -e "s|http.createServer(|https.createServer({ key: fs.readFileSync('key.pem'), cert: fs.readFileSync('cert.pem') }, |" \
    -e "s|^site.listen.*|site.listen(0, '127.0.0.1', () => console.log(site.address().port));|" \
    server.mjs >tls.mjs
  node tls.mjs >port &
  until [ -s port ]; do kill -0 $! && sleep 0.1 || exit 1; done
  url=wss://127.0.0.1:$(cat port)
  SSL_CERT_FILE=cert.pem expect 'socket-io over TLS, on the wall clock' '' \
    --server "$url" --only table.turn-timer,table.hidden-cards
  grep -q '"tolerance_ms": *500' report.json
  "$renuncio" check --server "$url" 2>untrusted || code=$?
  [ $code = 2 ]
  grep certificate untrusted
  wait "$ours"
}

preload() {
  cargo test --locked --test main -- --ignored clock:: seeded::
}

our_server() {
  "$renuncio" simulate --runs 4
  RENUNCIO=$renuncio cargo test --locked --test main -- --ignored scenarios::
  "$renuncio" load --tables 100 --think-ms 50 --set online.turn-seconds=10
}

parts=(socket_io crowd boardgame_io colyseus python_websockets wall_clock preload our_server)
if [ $# -gt 0 ]; then parts=("$@"); fi
root=$PWD
for part in "${parts[@]}"; do
  echo "== $part"
  cd "$root"
  "$part"
done
