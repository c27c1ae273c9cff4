# Publishes `gamma` for each system, and the shipped games as a page. Run it from the Actions tab.
# In the repository's settings, the source of Pages must be GitHub Actions.

name: Release
on: workflow_dispatch
permissions:
  contents: read
defaults:
  run:
    shell: bash
env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: cargo run --locked -- pack --web-players target/debug/web-players
      - name: Make the page
        run: |
          target/debug/gamma pack levels/game --web -o site/foxfire
          target/debug/gamma pack levels/moonwell --web -o site/moonwell
          target/debug/gamma pack levels/windfall --web -o site/windfall
          target/debug/gamma render levels/windfall -o site/windfall.png
          cp .github/index.html docs/images/{game.gif,moonwell.png} site
      - uses: actions/upload-artifact@v4
        with: { name: web-players, path: target/debug/web-players }
      - uses: actions/upload-pages-artifact@v3
        with: { path: site }

  desktop:
    needs: web
    strategy:
      matrix:
        include:
          # A program for Linux runs on no older a system than it was built on.
          - { os: ubuntu-22.04, name: gamma-linux-x86_64 }
          - { os: windows-latest, name: gamma-windows-x86_64, suffix: .exe }
          - { os: macos-latest, name: gamma-macos-arm64 }
    runs-on: ${{ matrix.os }}
    env:
      NAME: ${{ matrix.name }}
      SUFFIX: ${{ matrix.suffix }}
      # Games that `gamma new` makes get their Gamma from here.
      GAMMA_RELEASED_FROM: ${{ github.server_url }}/${{ github.repository }}#${{ github.sha }}
      # Players then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes libudev-dev
      - run: cargo build --locked --profile dist --features gamepad
      - uses: actions/download-artifact@v4
        with: { name: web-players, path: "${{ matrix.name }}/web-players" }
      - name: Try it as someone with no compiler would
        run: |
          cp "target/dist/gamma$SUFFIX" LICENSE README.md "$NAME"
          "$NAME/gamma" test levels/game
          "$NAME/gamma" new trial
          "$NAME/gamma" pack trial --web
          "$NAME/gamma" pack trial
          dist/trial run
      - name: Make the archive
        run: |
          mkdir release
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "release/$NAME.zip" "$NAME"
          else
            tar -czf "release/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with: { name: "${{ matrix.name }}", path: release }

  publish:
    needs: desktop
    runs-on: ubuntu-latest
    permissions: { contents: write, pages: write, id-token: write }
    environment: github-pages
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: gamma-*, path: release, merge-multiple: true }
      - uses: actions/deploy-pages@v4
      - name: Release it under its own version
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tar -xzf release/gamma-linux-x86_64.tar.gz
          version=$(gamma-linux-x86_64/gamma --version)
          gh release create "v${version#gamma }" release/* --repo "$GITHUB_REPOSITORY" --target "$GITHUB_SHA" --generate-notes
