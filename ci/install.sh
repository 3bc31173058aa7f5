#!/usr/bin/env bash
# Installs the last commit from a git URL and runs the binary in an empty folder. Then builds a crate
# that depends on the packaged one, and runs it with our sources gone.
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

# The manual's command for `--git` must give QuickJS the flags of a checkout.
manual=$(sed -z 's/\\\n//g' docs/getting-started.md)
flags=$(sed -n 's/^\(CFLAGS_[a-z0-9_]*\)="\(.*\)" cargo install .*/\1=\2/p' <<<"$manual")
grep -qxF "${flags%%=*} = \"${flags#*=}\"" .cargo/config.toml

# A debug build shares the dependencies that the tests have compiled, and leaves their binary alone.
env "$flags" CARGO_BUILD_BUILD_DIR="$PWD/target" cargo install --quiet --locked --debug \
  --config profile.dev.package.renuncio.opt-level=0 \
  --target-dir "$work/target" --root "$work/installed" \
  --git "file://$PWD" --rev "$(git rev-parse HEAD)" renuncio

mkdir "$work/empty"
(cd "$work/empty" && "$work/installed/bin/renuncio" check | tail -n 1)

# Only as another crate's dependency does the library embed the documents: see build.rs.
mkdir -p "$work/maker/src"
cp Cargo.lock "$work/maker"
cp examples/nim/main.rs "$work/maker/src"
cat >"$work/maker/Cargo.toml" <<EOF
[package]
name = "maker"
edition = "2024"

[dependencies]
renuncio = { path = "$(echo "$work"/renuncio-*)" }
serde = { version = "1", features = ["derive"] }
serde_json = "1"

[profile.dev]
debug = false
opt-level = 1
lto = "off"
package.rquickjs-sys.opt-level = 2
package.renuncio.opt-level = 0
EOF
CARGO_BUILD_BUILD_DIR=$PWD/target cargo build --quiet --manifest-path "$work/maker/Cargo.toml" \
  --target-dir "$work/target"
rm -r "$work"/renuncio-*/spec
mkdir -p "$work/maker/examples"
cp -r examples/nim "$work/maker/examples"
(cd "$work/maker" && "$work/target/debug/maker" | tail -n 1)
