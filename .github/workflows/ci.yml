name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # Debian has the Chromium that the tests use. Namespaces and Codex's sandbox need the privileges.
    container:
      image: node:20-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run
      - if: github.event_name == 'pull_request'
        run: node dist/wjson.cjs check --base "origin/$GITHUB_BASE_REF" --format github
