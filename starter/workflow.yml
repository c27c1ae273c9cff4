# Tests the game on GitHub at each push.
#
# Gamma is not published, so this builds it from source. In the repository's settings, set the
# Actions variable GAMMA_GIT to the address of a git repository that holds that source.

name: Test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    env:
      GAMMA_GIT: ${{ vars.GAMMA_GIT }}
    steps:
      - if: env.GAMMA_GIT == ''
        run: echo "::error::Set the Actions variable GAMMA_GIT to a git repository of Gamma" && exit 1
      - uses: actions/checkout@v4
      - run: rustup update stable
