#!/bin/sh
# `aromba` in the packaged app: the tray app, or the command line when there are arguments or there is no display.
# It lies beside the binary on Linux, and in Contents/Resources on a Mac.
set -eu

self=$(readlink -f -- "$0")
here=${self%/*}
case $here in
  */Contents/Resources) binary=${here%/*}/MacOS/Aromba app=$here/app display=yes ;;
  *) binary=$here/aromba-app app=$here/resources/app display=${DISPLAY-}${WAYLAND_DISPLAY-} ;;
esac

export AROMBA_LAUNCHER="$self"
# An AppImage is mounted somewhere new each time. A terminal inside another AppImage hands down that one's variables.
if [ -n "${APPIMAGE-}" ] && [ -n "${APPDIR-}" ] && [ "$(readlink -f -- "$APPDIR")" = "$here" ]; then
  AROMBA_LAUNCHER=$APPIMAGE
fi

# An AppImage puts this first where Chromium's sandbox cannot start. Nor can it as root.
unsandboxed=''
if [ "${1-}" = --no-sandbox ]; then
  unsandboxed=yes
  shift
fi

if [ "$*" = --hidden ] && [ -z "$display" ]; then
  echo 'aromba: The tray app needs a display. To run chores without one: aromba serve' >&2
  exit 1
fi

if [ -n "$display" ] && { [ $# = 0 ] || [ "$*" = --hidden ]; }; then
  if [ -n "$unsandboxed" ] || [ "$(id -u)" = 0 ]; then set -- "$@" --no-sandbox; fi
  unset ELECTRON_RUN_AS_NODE
  exec "$binary" "$@"
fi

export ELECTRON_RUN_AS_NODE=1
exec "$binary" "$app/dist/cli.cjs" "$@"
