#!/usr/bin/env bash
# Installs the wheel and the npm tarballs into clean folders, offline and with no Rust on the PATH,
# and uses each as a new user would. `ci/packaged.sh DIR` takes packages that are built already.
set -euo pipefail
source ci/tools.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$PWD
pytest=$(python_packages pytest pytest==9.2.0)
typescript=$(node_packages typescript typescript@7.1.2 @types/node@20.19.9)

mkdir "$work/bin"
ln -s "$(node -p process.execPath)" "$work/bin/node"
export GITHUB_ACTIONS=false

# exits CODE COMMAND...
exits() {
  local code=0
  "${@:2}" >/dev/null || code=$?
  [ $code = "$1" ] || { echo "FAIL  ${*:2}: exit $code, and not $1" >&2 && return 1; }
}

# start LANGUAGE BIN: in the current folder, with the `renuncio` that is in BIN.
start() {
  local PATH=$2:$work/bin:/usr/bin:/bin
  renuncio init --lang "$1" >/dev/null
  renuncio check | tail -n 1
  renuncio mutants | tail -n 1
  exits 1 renuncio check --engine false
}

if [ $# = 0 ]; then
  export RENUNCIO=${RENUNCIO:-target/release/renuncio}
  if glibc=$(getconf GNU_LIBC_VERSION 2>/dev/null); then
    echo "== A binary that needs more than the floor"
    GLIBC_FLOOR=2.17 exits 2 ci/packages.sh "$work/refused" 2>"$work/errors"
    grep -q 'too-recent versioned symbols' "$work/errors"
    rmdir "$work/refused"
    # The floor of a release, which a build on a later system than Debian 12 does not keep.
    [ "${glibc#*.}" -gt 36 ] || export GLIBC_FLOOR=2.34
  fi
  ci/packages.sh "$work/packages"
fi
packages=$(realpath "${1:-$work/packages}")
unset RENUNCIO PYTHONPATH

echo "== The wheel"
python3 -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet --disable-pip-version-check --no-index "$packages"/*.whl
mkdir "$work/python" && cd "$work/python"
start python "$work/venv/bin"
"$work/venv/bin/python" -I -c 'from renuncio import Game, serve'
printf '%s\n' 'from pytest_renuncio import decision_tests' \
  'test_rules = decision_tests()' >test_rules.py
PYTHONPATH=$(echo "$pytest"/lib/python*/site-packages) "$work/venv/bin/python" -m pytest --quiet
# build.rs gives the binary a `hypot` of its own. The second would overflow if it were squared.
mkdir "$work/hypot" && cd "$work/hypot"
cat >hypot.md <<'EOF'
## Distance [decision: distance]

```js rule
rule.answer('far', () => ({
  far: [Math.hypot(3, -4), Math.hypot(5 * 2 ** 900, 12 * 2 ** 900) / 2 ** 900],
}));
```

```yaml
examples: [{ask: {op: far}, expect: {far: [5, 13]}}]
```
EOF
exits 0 "$work/venv/bin/renuncio" check --spec hypot.md

echo "== The npm tarballs, beside one for a teammate's platform"
mkdir "$work/node" "$work/other" && cd "$work/node"
export npm_config_offline=true npm_config_cache=$work/npm-cache npm_config_loglevel=error \
  npm_config_audit=false npm_config_fund=false
echo '{"name": "renuncio-aix-ppc64", "version": "0.0.0", "os": ["aix"]}' >../other/package.json
npm pack ../other >/dev/null
echo '{"private": true}' >package.json
npm install --save-dev "$packages"/renuncio-[0-9]*.tgz
npm install --save-optional "$packages"/renuncio-[a-z]*.tgz renuncio-aix-*.tgz
# With a dependency of its own, the package would have npm ask a registry.
exits 1 grep -i dependencies node_modules/renuncio/package.json
if [ "$(uname -s)" = Linux ]; then
  npm ci --libc=musl
  exits 2 node_modules/.bin/renuncio --version 2>/dev/null
fi
npm ci
start js "$PWD/node_modules/.bin"
printf '%s\n' "import { test } from 'node:test';" "import { decisionTests } from 'renuncio/testing';" \
  'decisionTests(test);' >rules.test.mjs
node --test --test-reporter spec rules.test.mjs
cp "$root/packages/tests/typed.mts" .
"$typescript/.bin/tsc" --noEmit --strict --target es2023 --module nodenext --types node \
  --typeRoots "$typescript/@types" typed.mts

echo "== The archive, as the Action fetches it from a release"
mkdir "$work/release" && cd "$work/release"
cp "$packages"/*.tar.gz .
shasum --algorithm 256 renuncio* >SHA256SUMS
exits 0 "$root/ci/prebuilt.sh" "file://$PWD" "$work/fetched"
"$work/fetched/renuncio" --version
exits 1 "$root/ci/prebuilt.sh" "file://$PWD/none" "$work/missing"
echo >>"$(echo ./*.tar.gz)"
exits 2 "$root/ci/prebuilt.sh" "file://$PWD" "$work/spoiled" 2>/dev/null
[ ! -e "$work/spoiled" ]
