#!/usr/bin/env bash
# Everything that CI runs. Needs Rust, Node, Python and git, and installs the rest.
#
# Few steps keep two cores busy, so most run in one of two lanes, side by side.
set -euo pipefail
cd "$(dirname "$0")/.."

# `check` plays its first hands and no more, so that every run is the same.
export RENUNCIO_SECONDS=0

step() {
  local start=$SECONDS
  echo "==== $*"
  "$@"
  echo "==== $((SECONDS - start)) s"
}

stop_lanes() {
  local lane
  for lane in $(jobs -p); do kill -- "-$lane" 2>/dev/null || true; done
}

log=$(mktemp)
trap 'stop_lanes; rm -f "$log"' EXIT

# side_by_side FIRST SECOND: what SECOND prints is held back until FIRST is over.
side_by_side() {
  local first second code=0
  # Each lane is a process group, which can be stopped whole and does not ignore Ctrl-C.
  set -m
  "$1" </dev/null &
  first=$!
  "$2" </dev/null >"$log" 2>&1 &
  second=$!
  set +m
  wait "$first"
  wait "$second" || code=$?
  cat "$log"
  return "$code"
}

debug_builds() {
  step cargo clippy --all-targets -- -D warnings
  step cargo clippy --no-default-features -- -D warnings
  step ci/lint.sh
  step cargo test --no-run
  step ci/install.sh
}

release_build() {
  step cargo build --release
}

tests() {
  step cargo test
  step ci/adapters.sh
  step ci/readme.sh
  step ci/pages.sh
}

long_checks() {
  QUICK=1 step ci/examples.sh
  step ci/rules.sh
  step ci/checkers.sh
  step ci/libraries.sh
  step ci/packaged.sh
}

step cargo fmt --check
# Every build is over before a test starts, since some tests wait for a program on the wall clock.
side_by_side debug_builds release_build

step cargo run --release -- check
side_by_side tests long_checks
# Their scenarios on the wall clock have the machine to themselves.
step ci/servers.sh
step ci/transports.sh
step ci/launchers.sh
