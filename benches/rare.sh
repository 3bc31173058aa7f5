#!/usr/bin/env bash
# Rare faults found beside fast-check, at equal CPU time. `benches/rare.sh --help` lists the options.
# Needs Node and Python.
set -euo pipefail
source ci/tools.sh

node_project benches/rare >/dev/null
python3 benches/rare.py --renuncio "${RENUNCIO:-target/release/renuncio}" "$@"
