#!/usr/bin/env bash
# Tests the adapter libraries for Python and JavaScript, and their helpers for test runners,
# and holds the built-in functions of rule code to Node's.
set -euo pipefail
source ci/tools.sh

venv=$(python_packages libraries pytest==9.2.0 pydantic==2.14.4 numpy==2.4.6)
node_project packages/tests >/dev/null
node packages/tests/like_node.mjs
RENUNCIO=$(realpath "${RENUNCIO:-target/release/renuncio}") GITHUB_ACTIONS=false \
  "$venv/bin/pytest" --quiet -p no:cacheprovider packages/tests
