#!/usr/bin/env bash
# `npm run contract`: Aromba against real peers that are too heavy for `npm test`. The arguments go to Vitest.
source "$(dirname -- "$0")/setup/all.sh"

# peer_ready NAME PACKAGE
peer_ready() { stamped "$tools/peers/$1/.complete" "$2"; }

fetch_peer() {
  has micromamba || fail "micromamba is needed to fetch $2 from conda-forge."
  say "Fetching $2 into $tools/peers/$1"
  rm -rf "$tools/peers/$1"
  clear_conda_scratch
  conda_create "$tools/peers/$1" "$2"
  clear_conda_scratch
  echo "$2" >"$tools/peers/$1/.complete"
}

# From the npm registry, where its makers publish it.
fetch_npm_peer() {
  say "Fetching $2 into $tools/peers/$1"
  rm -rf "$tools/peers/$1"
  (use_tool_path && npm install --prefix "$tools/peers/$1" --ignore-scripts --no-audit --no-fund "$2" >&2) || fail 'npm failed.'
  echo "$2" >"$tools/peers/$1/.complete"
}

ensure_node
ensure_system_packages contract
ensure peer_ready fetch_npm_peer pnpm-10 'pnpm@10'
for server in filesystem everything; do
  ensure peer_ready fetch_npm_peer "mcp-$server" "@modelcontextprotocol/server-$server"
done
ensure peer_ready fetch_npm_peer mcp-inspector '@modelcontextprotocol/inspector'
ensure peer_ready fetch_npm_peer codex-acp '@zed-industries/codex-acp'
ensure peer_ready fetch_npm_peer claude-acp '@agentclientprotocol/claude-agent-acp'
ensure peer_ready fetch_npm_peer gemini '@google/gemini-cli'
ensure peer_ready fetch_npm_peer opencode 'opencode-ai'
ensure peer_ready fetch_peer gradle 'gradle>=8'
ensure peer_ready fetch_peer dart 'dart-sdk>=3'
ensure peer_ready fetch_peer ntfy 'ntfy>=2.16'
ensure peer_ready fetch_peer restic 'restic>=0.18'
ensure peer_ready fetch_peer rclone 'rclone>=1.68'
ensure peer_ready fetch_peer llama-cpp 'llama.cpp=*=cpu*'
ensure peer_ready fetch_peer ollama 'ollama=*=cpu*'
for tool in uv bun deno pnpm conda dotnet-sdk; do ensure peer_ready fetch_peer "$tool" "$tool"; done

AROMBA_PEERS=$tools/peers exec bash "$root/build/test.sh" --mode contract "$@"
