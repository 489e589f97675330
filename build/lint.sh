#!/usr/bin/env bash
# `npm run lint`: every check runs, so that one pass shows all there is to fix.
source "$(dirname -- "$0")/setup/all.sh"

cd "$root" || exit
ensure_node
ensure_npm_packages
ensure_system_packages git lint
system_ready git lint || fail 'The lint cannot run without them.'
use_tool_path

failed=''
check() {
  say "$*"
  "$@" || failed="$failed $1"
}

check biome check --error-on-warnings
check tsc
check build/shellcheck.sh
check knip
check depcruise engine electron renderer

[ -z "$failed" ] || fail "These checks failed:$failed"
