#!/usr/bin/env bash
# Runs the real Claude Code, Gemini CLI and Copilot CLI against a scripted model. They call outside hosts by default,
# so they get a private network namespace with nothing but loopback.
set -euo pipefail
cd "$(dirname "$0")/../.."

[ -d test/hosts/cli/node_modules ] || npm ci --prefix test/hosts/cli --ignore-scripts
npm run --silent build

isolate=(unshare --net)
[ "$(id -u)" = 0 ] || isolate+=(--map-root-user)
exec "${isolate[@]}" bash -c 'ip link set lo up && exec vitest run --project hosts "$@"' bash "$@"
