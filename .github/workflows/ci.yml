name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Every suite, since .ci/run lists them all.
  checks:
    runs-on: ubuntu-latest
    # Debian has the Chromium that the tests use. Namespaces and Codex's sandbox need the privileges.
    container:
      image: node:20-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      # For the current git that `npm run test:git` installs.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: bash .ci/run
      - if: github.event_name == 'pull_request'
        run: node dist/wjson.cjs check --base "origin/$GITHUB_BASE_REF" --format github

  # Neither system has been tested yet. Most suites need Linux, so these run the path that a new user takes.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - run: npm ci
      - run: npm run typecheck
      - run: npm test -- portable Executable
