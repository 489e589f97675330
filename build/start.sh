#!/usr/bin/env bash
# `npm start` and `npm run aromba`: the tray app, or the command line when there are arguments or there is no display.
source "$(dirname -- "$0")/setup/all.sh"

# npm moves to the checkout, but paths in the arguments are relative to where the user is.
cd -- "${INIT_CWD:-.}" || exit
use_own_path
ensure_node
ensure_npm_packages

if [ $# = 0 ] && has_display; then
  # The app can do without notifications, and reports a missing cage itself.
  ensure_system_packages cage notices window
  system_ready window || fail 'Electron cannot start without those libraries.'
  ensure_electron
  program=("$AROMBA_ELECTRON" "$root")
  # Chromium refuses to start its sandbox as root.
  if is_root; then program+=(--no-sandbox); fi
else
  ensure_system_packages cage
  if electron_ready; then export_electron; fi
  program=("$node" "$root/dist/cli.js" "$@")
fi

ensure_dist
drop_npm_settings
exec "${program[@]}"
