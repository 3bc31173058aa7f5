name: Rules
on: [push, pull_request]

jobs:
  renuncio:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      # Set the repository variable RENUNCIO_GIT to the address that you got Renuncio from.
      - name: Install Renuncio from its latest release, or else build it
        env: {RENUNCIO_GIT: "${{ vars.RENUNCIO_GIT }}"}
        run: |
          command -v renuncio && exit
          : "${RENUNCIO_GIT:?set this repository variable}"
          archive=${RENUNCIO_GIT%.git}/releases/latest/download/renuncio-$(uname -s)-$(uname -m).tar.gz
          bin=$RUNNER_TEMP/bin
          mkdir -p "$bin" && echo "$bin" >> "$GITHUB_PATH"
          curl -fsSL "$archive" | tar -xz -C "$bin" renuncio && "$bin/renuncio" --version && exit
          git clone --depth 1 "$RENUNCIO_GIT" "$RUNNER_TEMP/renuncio"
          cargo install --locked --force --path "$RUNNER_TEMP/renuncio" --root "$RUNNER_TEMP"
      - run: renuncio check
