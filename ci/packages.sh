#!/usr/bin/env bash
# ci/packages.sh DIR: packs this platform's binary into DIR as a wheel, two npm tarballs and a plain
# archive. $RENUNCIO names a binary that is built already. With $GLIBC_FLOOR, such as 2.34, the wheel
# states that version, and a binary that needs more is refused. Otherwise it states what is needed.
set -euo pipefail

mkdir -p "${1:?usage: ci/packages.sh DIR}"
out=$(realpath "$1")
binary=${RENUNCIO:+$(realpath "$RENUNCIO")}
cd "$(dirname "$0")/.."
source ci/tools.sh

if [ -z "$binary" ]; then
  MACOSX_DEPLOYMENT_TARGET=11.0 cargo build --release --locked
  binary=${CARGO_TARGET_DIR:-$PWD/target}/release/renuncio
fi
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
if [ "$("$binary" --version)" != "renuncio $version" ]; then
  echo "error: $binary is not renuncio $version" >&2
  exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# stage FOLDER FILE...
stage() {
  mkdir -p "$work/$1"
  cp -R LICENSE-APACHE LICENSE-MIT "${@:2}" "$work/$1"
}

stage_binary() {
  stage "$1"
  install -m 755 "$binary" "$work/$1/renuncio"
}

# Holds the binary's symbols and libraries to the manylinux policy that the wheel is named after.
audit_wheel() {
  local venv platform=${GLIBC_FLOOR:+manylinux_${GLIBC_FLOOR/./_}_$(uname -m)}
  venv=$(python_packages auditwheel auditwheel==6.8.2 patchelf==0.19.3.0)
  PATH=$venv/bin:$PATH auditwheel repair ${platform:+--only-plat --plat "$platform"} \
    --wheel-dir "$out" "$1" 2>"$work/audit" || { cat "$work/audit" >&2 && exit 2; }
}

pack_archive() {
  tar -czf "$out/renuncio-$(uname -s)-$(uname -m).tar.gz" -C "$work/archive" \
    renuncio LICENSE-APACHE LICENSE-MIT
}

pack_wheel() {
  local venv project=$work/packages/python
  venv=$(python_packages wheel hatchling==1.27.0 wheel==0.45.1)
  cp Cargo.toml "$work"
  stage packages/python packages/python/{renuncio,pytest_renuncio,pyproject.toml}
  printf '\n[tool.hatch.build.targets.wheel.shared-scripts]\n"%s" = "renuncio"\n' \
    ../../archive/renuncio >>"$project/pyproject.toml"
  (cd "$project" && "$venv/bin/hatchling" build --target wheel >&2)
  if [ "$(uname -s)" = Darwin ]; then
    "$venv/bin/wheel" tags --remove --platform-tag "macosx_11_0_$(uname -m)" "$project"/dist/*.whl >&2
    mv "$project"/dist/*.whl "$out"
  else
    "$venv/bin/wheel" tags --remove --platform-tag "linux_$(uname -m)" "$project"/dist/*.whl >&2
    audit_wheel "$project"/dist/*.whl
  fi
}

# npm_pack FOLDER FIELD=VALUE...
npm_pack() {
  (cd "$work/$1" && npm pkg set "version=$version" "${@:2}" &&
    npm pack --pack-destination "$out" --loglevel error >/dev/null)
}

pack_npm() {
  local modules os cpu libc=()
  os=$(node -p process.platform)
  cpu=$(node -p process.arch)
  [ "$os" != linux ] || libc=('libc[]=glibc')
  stage_binary npm-binary
  echo '{"license": "MIT OR Apache-2.0", "preferUnplugged": true}' >"$work/npm-binary/package.json"
  npm_pack npm-binary "name=renuncio-$os-$cpu" "description=The renuncio binary for $os-$cpu" \
    "os[]=$os" "cpu[]=$cpu" ${libc[@]+"${libc[@]}"}

  stage npm packages/javascript/{package.json,*.mjs,rule.d.ts}
  modules=$(node_packages typescript typescript@7.1.2 @types/node@20.19.9)
  (cd "$work/npm" && "$modules/.bin/tsc" --allowJs --declaration --emitDeclarationOnly --strict \
    --skipLibCheck --target es2023 --module nodenext --types node --typeRoots "$modules/@types" \
    renuncio.mjs boardgame.mjs testing.mjs)
  # It names no binary's package: npm would ask the registry for it, where anybody could publish one.
  npm_pack npm
}

stage_binary archive
# First, since it may refuse the binary.
pack_wheel
pack_archive
pack_npm
ls "$out"
