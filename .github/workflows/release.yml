# A version's tag builds the packages of each platform, and attaches them to a draft release.
# Nothing here uploads to a package registry.
name: Release
on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    env:
      GLIBC_FLOOR: '2.34' # that of RHEL 9
      RUSTUP_TOOLCHAIN: '1.95'
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - name: Hold the tag to the crate's version
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-python@v6
        with: {python-version: '3.11'}
      - uses: actions/setup-node@v6
        with: {node-version: 20}
      - if: runner.os == 'macOS'
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build on Debian 12, since the runner's own glibc would raise the floor
        if: runner.os == 'Linux'
        run: |
          docker run --rm --user "$(id -u):$(id -g)" --volume "$PWD:/renuncio" --workdir /renuncio \
            "rust:$RUSTUP_TOOLCHAIN-bookworm" cargo build --release --locked
          echo "RENUNCIO=$PWD/target/release/renuncio" >> "$GITHUB_ENV"
      - run: ci/packages.sh dist
      - run: ci/packaged.sh dist
      - uses: actions/upload-artifact@v7
        with:
          name: packages-${{ matrix.runner }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with: {pattern: 'packages-*', path: platforms}
      # Every platform makes the same main npm tarball, so the files are copied one after another.
      - name: Gather the files, with their checksums
        run: |
          mkdir dist
          for platform in platforms/*; do cp "$platform"/* dist; done
          cd dist
          sha256sum renuncio* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
