#!/usr/bin/env bash
# Starts the servers of tests/clock/launchers/ as people start theirs. Under each command a right
# timer must pass, and one that is a millisecond off must fail.
# `ci/launchers.sh gunicorn` runs only the commands that hold that word.
set -euo pipefail
cd "$(dirname "$0")/.."
source ci/tools.sh

renuncio=$(realpath "${RENUNCIO:-target/release/renuncio}")
only=${1:-}
venv=$(python_packages launchers uvicorn==0.58.0 uvloop==0.24.0 websockets==17.4 tornado==6.6.2 \
  gunicorn==27.0.1 packaging==26.0 gevent==26.9.0 eventlet==0.41.4 Flask==3.1.3 \
  Flask-SocketIO==5.7.3 python-socketio==5.20.0 python-engineio==4.16.1)
# Today's gunicorn has no worker for eventlet.
older=$(python_packages launchers-gunicorn gunicorn==23.0.0)
modules=$(node_packages launchers-node ts-node@10.9.2 tsx@4.23.18 typescript@5.9.3 \
  @types/node@20.19.9)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp tests/clock/launchers/* "$work"
cd "$work"
ln -s "$modules" node_modules
echo '{"compilerOptions": {"module": "commonjs", "skipLibCheck": true, "lib": ["es2020"]}}' >tsconfig.json
# gunicorn keeps a socket in $XDG_RUNTIME_DIR, and tsx a cache in $TMPDIR.
export PATH=$venv/bin:$modules/.bin:$PATH XDG_RUNTIME_DIR=$work TMPDIR=$work GITHUB_ACTIONS=false

# expect 'OUTCOME' TRANSPORT COMMAND: OUTCOME is a shell pattern.
expect() {
  local code=0 started=$SECONDS found
  [[ $3 == *"$only"* ]] || return 0
  cat "$2.md" decisions.md >rules.md
  "$renuncio" check --spec rules.md --server-cmd "$3" --format json >report.json 2>errors || code=$?
  if [ $code = 2 ]; then
    found=$(cat errors)
  else
    found=$(node -p 'const { decisions, warnings = [] } = require("./report.json");
      const outcome = (it) => (/WORKER TIMEOUT/.test(JSON.stringify(it)) ? "killed" : it.status);
      [...decisions.map((it) => it.id + " " + outcome(it)), ...warnings].join(", ")')
  fi
  # shellcheck disable=SC2053
  if [[ "$code $found" != $1 ]]; then
    printf '%s\n' "$(cat report.json)" "FAIL  $3" "expected  $1" "got       $code $found" >&2
    return 1
  fi
  echo "ok  $3 ($((SECONDS - started)) s)"
}

judged='1 right pass, early fail, late fail'
without_uvloop="$judged, *ran on asyncio's standard loop*"
# The wait is longer than this timeout, which a worker that is not blocked must outlive.
gunicorn='gunicorn --bind 127.0.0.1:{port} --timeout 10'

expect "$without_uvloop" websocket 'uvicorn on_asgi:app --port {port}'
expect "$without_uvloop" websocket 'python on_tornado.py'
expect "$judged" http 'ts-node on-node.ts'
expect "$judged" http 'tsx on-node.ts'
expect "$judged" http "$gunicorn on_flask:app"
expect "$judged" http "$gunicorn --threads 4 --preload on_flask:app"
expect "$judged" http "$gunicorn --worker-class gevent on_flask:app"
expect "$without_uvloop" websocket "$gunicorn --worker-class uvicorn.workers.UvicornWorker on_asgi:app"
expect "$judged" http 'flask --app on_flask run --debug --port {port}'
for mode in gevent eventlet; do
  expect "$judged" socket-io "env MODE=$mode python on_flask_socketio.py"
  expect "$judged" socket-io "env MODE=$mode PATCH=1 python on_flask_socketio.py"
done
expect "$judged" socket-io "env MODE=gevent $gunicorn --worker-class gevent on_flask_socketio:app"
PYTHONPATH=$(echo "$older"/lib/python*/site-packages) \
  expect "$judged" socket-io "env MODE=eventlet $gunicorn --worker-class eventlet on_flask_socketio:app"

# gunicorn kills a worker that is blocked for too long, and so must the virtual clock.
sed 's|/start/|/block/|' http.md >blocking.md
expect '1 right killed, early killed, late killed*' blocking "$gunicorn on_flask:app"

expect '2 *no verdict*gunicorn runs 2 workers*' http "$gunicorn --workers 2 on_flask:app"
expect '2 *no verdict*gunicorn replaces its worker*' http "$gunicorn --max-requests 2 on_flask:app"
expect '2 *no verdict*uvicorn runs 2 workers*' websocket 'uvicorn on_asgi:app --port {port} --workers 2'
