#!/usr/bin/env bash
# Runs ShellCheck on every shell script of the repository in the current folder, new ones included.
set -euo pipefail

is_script() {
  case $1 in
    # Checked as part of all.sh, where each one's variables are in view.
    build/setup/*) [ "$1" = build/setup/all.sh ] ;;
    *.sh) ;;
    *) awk '{ exit !/^#!.*[\/ ](ba)?sh( |$)/ }' "$1" ;;
  esac
}

check_listed() {
  local file scripts=() findings status=0
  while IFS= read -r -d '' file; do
    if [ -s "$file" ] && is_script "$file"; then scripts+=("$file"); fi
  done
  findings=$(shellcheck --check-sourced --format=gcc -- "${scripts[@]}") || status=$?
  # 1 means findings. Anything higher is ShellCheck's own failure.
  [ "$status" -le 1 ] || return "$status"
  # The engine sets a chore's parameters. Any other variable that is never assigned is still a mistake.
  printf '%s\n' "$findings" | awk '
    NF && !/: (P|AROMBA)_[A-Za-z0-9_]+ is referenced but not assigned/ && !seen[$0]++ { print; found = 1 }
    END { exit found }'
}

git ls-files -z --cached --others --exclude-standard | check_listed
