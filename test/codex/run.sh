#!/usr/bin/env bash
# Runs the real Codex CLI against a scripted model. Codex calls outside hosts by default, so it gets a private
# network namespace with nothing but loopback.
set -euo pipefail
cd "$(dirname "$0")/../.."

[ -d test/codex/cli/node_modules ] || npm ci --prefix test/codex/cli
npm run --silent build

isolate=(unshare --net)
[ "$(id -u)" = 0 ] || isolate+=(--map-root-user)
exec "${isolate[@]}" bash -c 'ip link set lo up && exec vitest run --project codex "$@"' bash "$@"
