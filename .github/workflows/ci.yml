name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: |
          rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt --target wasm32-unknown-unknown
          rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      # The sample maps in ../shared are other people's work, and are not in this repository.
      - run: bash .ci/run --without-shared

  wine:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: |
          rustup toolchain install 1.95 --profile minimal --target x86_64-pc-windows-gnu
          rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: |
          sudo apt-get update
          sudo apt-get install --yes gcc-mingw-w64-x86-64 wine wine64 imagemagick xvfb xdotool mesa-vulkan-drivers
      - run: GAMMA_NO_SHARED=1 tools/wine/run
      - uses: actions/upload-artifact@v4
        with: { name: windows-under-wine, path: target/wine/x86_64-pc-windows-gnu/debug/*.png }

  others:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: |
          rustup toolchain install 1.95 --profile minimal --component clippy
          rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: cargo clippy --locked --workspace --all-targets --all-features -- --deny warnings
      # These machines have no ../shared, and may have no GPU. Without CI such tests skip, and each
      # one that does is shown as a warning on the run.
      - run: |
          unset CI
          cargo test --locked --workspace --no-fail-fast 2>&1 | sed -E 's/^(.*skipped[: ].*)/::warning::\1/'
