#!/usr/bin/env bash
# Installs the last commit from a git URL, and runs the binary in an empty folder. The packaged
# crate is not built again: it must hold the same files.
set -euo pipefail

work=$(mktemp -d)
touch "$work/start"
# Each commit is another package to Cargo, whose builds would pile up.
trap 'find target/debug/deps -name "*renuncio-*" -newer "$work/start" -delete; rm -rf "$work"' EXIT

cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$work/packaged"
tar -xzf "$work"/packaged/package/renuncio-*.crate -C "$work"
git ls-files -z -- ':!fuzz' ':!Cargo.toml' ':!Cargo.lock' | while IFS= read -r -d '' file; do
  if [ -e "$file" ]; then cmp "$file" "$work"/renuncio-*/"$file"; fi
done

# A debug build shares the dependencies that the tests have compiled, and leaves their binary alone.
CARGO_BUILD_BUILD_DIR=$PWD/target cargo install --quiet --locked --debug \
  --config "$PWD/.cargo/config.toml" --config profile.dev.package.renuncio.opt-level=0 \
  --target-dir "$work/target" --root "$work/installed" \
  --git "file://$PWD" --rev "$(git rev-parse HEAD)" renuncio

mkdir "$work/empty"
(cd "$work/empty" && "$work/installed/bin/renuncio" check | tail -n 1)
