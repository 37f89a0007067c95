#!/usr/bin/env bash
# Runs the tests that depend on git's own behaviour with a current git, in both of its ref formats.
# WJSON_GIT names the folder that holds one. Without it, micromamba installs one from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ -z "${WJSON_GIT:-}" ]; then
  prefix=$PWD/node_modules/.cache/current-git
  [ -x "$prefix/bin/git" ] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge 'git>=2.54'
  export WJSON_GIT=$prefix/bin
fi
"$WJSON_GIT/git" --version
npm run --silent build

for format in files reftable; do
  WJSON_REF_FORMAT=$format vitest run --project main "${@:-test/services/Turns.test.ts}" test/programs/{conversation,habits,check}.test.ts
done
