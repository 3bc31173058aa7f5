name: Renuncio
description: Check a game's engine, bots and server against its rules document.
branding:
  icon: check-square
  color: green

inputs:
  args:
    description: The command and its flags. Quotes group words; nothing else is expanded.
    default: check
  working-directory:
    description: The folder that holds `spec/` and `renuncio.toml`.
    default: .
  html:
    description: Where to write the report as one page.
    default: renuncio-report/report.html
  junit:
    description: Where to write the report as JUnit XML.
    default: renuncio-report/junit.xml

runs:
  using: composite
  steps:
    - id: source
      name: Identify this version, and the system that its binary must run on
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        system=$({ cat /etc/os-release; getconf GNU_LIBC_VERSION; sw_vers -productVersion; } 2> /dev/null || true)
        files=$(find .cargo build.rs Cargo.toml Cargo.lock src spec fixtures examples packages -type f -exec shasum {} + | sort)
        hash=$(shasum <<< "$system $files")
        echo "hash=${hash%% *}" >> "$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/renuncio
        key: renuncio-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Fetch renuncio, if this version was released
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        RELEASE: ${{ github.server_url }}/${{ github.action_repository }}/releases/download/${{ github.action_ref }}
      run: |
        bash "$GITHUB_ACTION_PATH/ci/prebuilt.sh" "$RELEASE" "$RUNNER_TEMP/renuncio/bin" || [ $? = 1 ]

    # Outside the checkout, and without the job's settings for Rust: both are meant for the game.
    - name: Build renuncio, unless it was cached or fetched
      shell: bash
      run: |
        cd "$RUNNER_TEMP"
        root="$RUNNER_TEMP/renuncio"
        if [ ! -x "$root/bin/renuncio" ]; then
          unset RUSTUP_TOOLCHAIN RUSTFLAGS CARGO_ENCODED_RUSTFLAGS CARGO_BUILD_RUSTFLAGS CARGO_BUILD_TARGET
          if command -v rustup > /dev/null; then
            RUSTUP_TOOLCHAIN=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
            export RUSTUP_TOOLCHAIN
            rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
          fi
          cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$root" --target-dir "$RUNNER_TEMP/renuncio-build"
        fi
        echo "$root/bin" >> "$GITHUB_PATH"

    # Saved now, because a job that fails its check would save nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/renuncio
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Run renuncio
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        HTML: ${{ inputs.html }}
        JUNIT: ${{ inputs.junit }}
      run: |
        xargs printf '%s\0' <<< "$ARGS" > "$RUNNER_TEMP/renuncio-args"
        words=()
        while IFS= read -r -d '' word; do words+=("$word"); done < "$RUNNER_TEMP/renuncio-args"
        renuncio "${words[@]}" ${HTML:+--html "$HTML"} ${JUNIT:+--junit "$JUNIT"}
