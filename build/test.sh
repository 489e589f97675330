#!/usr/bin/env bash
# `npm test`: the arguments go to Vitest.
source "$(dirname -- "$0")/setup/all.sh"

needs=(cage notices window git tests desktop)

cd "$root" || exit
ensure_node
ensure_npm_packages
ensure_system_packages "${needs[@]}"
system_ready "${needs[@]}" || fail 'The tests cannot run without them.'
ensure_electron
ensure_dist
use_tool_path
exec vitest run "$@"
