# What `aromba` starts: the tray app, or the command line when there are arguments or there is no display.

wants_app() {
  if [ "$*" = --hidden ]; then
    has_display || fail 'The tray app needs a display. To run chores without one: aromba serve'
  else
    [ $# = 0 ] && has_display
  fi
}

# choose_program ARGUMENT...: installs what is missing, and sets $program to the command to run.
choose_program() {
  export AROMBA_LAUNCHER=$root/bin/aromba
  ensure_node
  remember_node
  if is_checkout; then ensure_npm_packages; fi

  if wants_app "$@"; then
    # The app can do without notifications, and reports a missing cage itself.
    ensure_system_packages cage notices window
    system_ready window || fail 'Electron cannot start without those libraries.'
    ensure_electron
    program=("$AROMBA_ELECTRON" "$root" "$@")
    # Chromium refuses to start its sandbox as root.
    if is_root; then program+=(--no-sandbox); fi
  else
    ensure_system_packages cage
    if electron_ready; then export_electron; fi
    program=("$node" "$root/dist/cli.cjs" "$@")
  fi

  if is_checkout; then ensure_dist; fi
}
