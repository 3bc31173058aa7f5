#!/usr/bin/env bash
# Rule code beside each library's own random loop, and beside a bare QuickJS: benches/code.sh [SCALE]
# Needs Node, Python and two idle cores.
set -euo pipefail
source ci/tools.sh

quickjs=$(cargo build --release --locked --bench quickjs --message-format json |
  sed -n 's/.*"executable":"\([^"]*quickjs[^"]*\)".*/\1/p')
hearts=$(python_project examples/hearts)
uno=$(python_project examples/uno)
jass=$(python_project benches/loops/jass)
node_project examples/holdem >/dev/null
python3 benches/rule_code.py "${RENUNCIO:-target/release/renuncio}" "$quickjs" \
  "$hearts/bin/python" "$uno/bin/python" "$jass/bin/python" "$@"
