#!/usr/bin/env bash
# Runs the commit gate under the real pre-commit, lint-staged, lefthook and husky.
set -euo pipefail
cd "$(dirname "$0")/../.."

if ! command -v pre-commit > /dev/null; then
  if [ "$(id -u)" != 0 ] || ! command -v apt-get > /dev/null; then
    echo "These tests need pre-commit on PATH." >&2
    exit 1
  fi
  apt-get update --quiet
  DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends pre-commit
fi
# Without --ignore-scripts, lefthook would install its hooks in this repository.
[ -d test/gate/tools/node_modules ] || npm ci --prefix test/gate/tools --ignore-scripts
npm run --silent build

WJSON_PRE_COMMIT="$(command -v pre-commit)" exec vitest run --project gate "$@"
