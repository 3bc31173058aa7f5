#!/usr/bin/env bash
# The tests of engines in other languages: the examples, the planted faults, the misbehaving
# children and the starters of `init`. Needs Node and Python.
# ci/servers.sh runs the other ignored tests.
set -euo pipefail
source ci/tools.sh

venv=$(python_packages adapters open_spiel==2.0.2 jsonschema==4.25.1)
RENUNCIO=$(realpath "${RENUNCIO:-target/release/renuncio}") PATH="$venv/bin:$PATH" \
  cargo test --test main -- --ignored --skip clock:: --skip scenarios:: --skip seeded::
