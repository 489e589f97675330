#!/usr/bin/env bash
# Run inside xvfb-run and dbus-run-session, with a throwaway HOME. Starts a window manager, a panel with a tray and a
# notification daemon, prints the variables that lead to them, and ends them when its input closes.
set -euo pipefail

settings=$HOME/.config/xfce4/xfconf/xfce-perchannel-xml
mkdir -p "$settings"
cp "$(dirname "$0")/xfce4-panel.xml" "$settings/"

trap 'jobs -p | xargs kill' EXIT
for program in openbox 'xfce4-panel --disable-wm-check' /usr/lib/*/xfce4/notifyd/xfce4-notifyd; do
  $program >>"$HOME/desktop.log" 2>&1 &
done
for service in org.kde.StatusNotifierWatcher org.freedesktop.Notifications; do
  gdbus wait --session --timeout 40 "$service"
done

echo "ready $DISPLAY $XAUTHORITY $DBUS_SESSION_BUS_ADDRESS"
cat >/dev/null
