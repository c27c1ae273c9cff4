# Publishes the game as a page, and as downloads for Linux, Windows, macOS and itch.io. Run it from
# the Actions tab. In the repository's settings, the source of Pages must be GitHub Actions.

name: Release
on:
  workflow_dispatch:
    inputs:
      version: { description: "A new tag, such as v1.0", required: true }
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  pack:
    strategy:
      matrix:
        # A program for Linux runs on no older a system than it was built on.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    env:
      NAME: ${{ github.event.repository.name }}
      # Players then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes libudev-dev
          rustup target add wasm32-unknown-unknown
{install}
      - run: {gamma} test .
      - if: runner.os == 'Windows'
        run: {gamma} pack . -o "release/$NAME.exe"
      # In an archive, a program keeps its permission to run.
      - if: runner.os != 'Windows'
        run: |
          {gamma} pack . -o "dist/$NAME"
          mkdir release
          tar -czf "release/$NAME-$RUNNER_OS.tar.gz" -C dist "$NAME"
      - if: runner.os == 'Linux'
        run: |
          {gamma} pack . --web -o site
          mv site.zip "release/$NAME-web.zip"
      - if: runner.os == 'Linux'
        uses: actions/upload-pages-artifact@v3
        with: { path: site }
      - uses: actions/upload-artifact@v4
        with: { name: "release-${{ runner.os }}", path: release }

  publish:
    needs: pack
    runs-on: ubuntu-latest
    permissions: { contents: write, pages: write, id-token: write }
    environment: github-pages
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: release-*, path: release, merge-multiple: true }
      - uses: actions/deploy-pages@v4
      - env:
          GH_TOKEN: ${{ github.token }}
          VERSION: ${{ inputs.version }}
        run: gh release create "$VERSION" release/* --repo "$GITHUB_REPOSITORY" --target "$GITHUB_SHA" --generate-notes
