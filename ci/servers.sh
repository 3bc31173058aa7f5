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

# enter EXAMPLE [FAULT]: goes to a fresh copy of the example, with that fault patched in.
enter() {
  cd "$(mktemp -d "$work/XXXXXX")"
  cp -R "$examples/$1/." .
  if [ $# = 2 ]; then patch --quiet --fuzz=0 -p0 <"faults/$2.patch"; fi
}

# expect NAME 'DECISION...' FLAG...: just these decisions fail, and none is skipped.
expect() {
  local name=$1 expected=$2 code=0 started=$SECONDS found
  "$renuncio" check "${@:3}" --format json >report.json || code=$?
  found=$(node -p 'require("./report.json").decisions
    .filter((d) => d.status !== "pass" || d.skipped.length).map((d) => d.id).join(" ")')
  if [ "$code $found" != "$((${#expected} > 0)) $expected" ]; then
    node -p 'JSON.stringify(require("./report.json"),
      (key, value) => (key === "timeline" ? value.slice(-3) : value))'
    echo "$name: expected [$expected] to fail; got exit $code and [$found]" >&2
    return 1
  fi
  echo "$name: ${found:+caught by }${found:-passes} ($((SECONDS - started)) s)"
}

# with_each_fault EXAMPLE FLAG...
with_each_fault() {
  local example=$1 file fault
  enter "$example"
  expect "$example" '' "${@:2}"
  for file in "$examples/$example"/faults/*.patch; do
    fault=$(basename "$file" .patch)
    enter "$example" "$fault"
    expect "$example, $fault" "$(sed -n 's/^Caught by: //p' "$file")" "${@:2}"
  done
}

socket_io() {
  with_each_fault socket-io --server-cmd 'node server.mjs {data}/results.log'
}

# `simulate` runs no scenario, so it has only the crowd and the invariant to find the race by.
crowd() {
  local server=(--server-cmd 'node server.mjs {data}/results.log') code=0
  enter socket-io
  "$renuncio" simulate --runs 10 "${server[@]}"
  "$renuncio" load --tables 20 --think-ms 20 "${server[@]}"
  enter socket-io rated-twice
  "$renuncio" simulate --runs 100 "${server[@]}" | tee found || code=$?
  [ $code = 1 ]
  grep -q duel.one-ending found
  grep -q together: found
}

python_websockets() {
  with_each_fault python-websockets --spec rules.md --server-cmd "'$python' server.py {data}/games.db"
}

colyseus() {
  with_each_fault colyseus --spec rules.md --server-cmd 'node server.mjs'
}

boardgame_io() {
  enter boardgame-io
  expect boardgame-io '' --spec rules.md --server-cmd 'node server.cjs'
  expect 'boardgame-io, dealt in setup' duel.hidden-cards \
    --spec rules.md --server-cmd 'node server.cjs deal-in-setup'
  grep -q initialState report.json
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
