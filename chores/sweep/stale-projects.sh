# ---
# name: Stale projects
# about: Moves node_modules, target, .next and Pods out of projects that you have stopped working on, to quarantine.
# verb: sweep
# os: linux, mac
# safety: yellow
# touches: build folders in ~/Projects idle for {days} days
# writes: plan
# needs: find, git
# trigger: night
# params: path=~/Projects days=90
# labels: path="Projects folder" days="Idle for (days)"
# default: off
# author: core
# ---
set -euo pipefail
[ -d "$P_path" ] || { echo "$P_path is not a folder." && exit 1; }

# A build folder can be made again only from the manifest beside it.
has_manifest() {
  case ${1##*/} in
    node_modules | .next) [ -f "${1%/*}/package.json" ] ;;
    target) [ -f "${1%/*}/Cargo.toml" ] || [ -f "${1%/*}/pom.xml" ] ;;
    Pods) [ -f "${1%/*}/Podfile" ] ;;
  esac
}

# Sets repository to the nearest one above, and project to the highest folder that is part of the same work.
find_project() {
  local at=$1
  project=$1 repository=''
  while [ -n "$at" ]; do
    if [ -e "$at/.git" ]; then
      repository=$at
      case $at in "$P_path" | "$P_path"/*) project=$at ;; esac
      return
    fi
    for manifest in package.json Cargo.toml pom.xml; do
      case $at in "$P_path"/*) if [ -f "$at/$manifest" ]; then project=$at; fi ;; esac
    done
    at=${at%/*}
  done
}

# Hidden folders and apps hold installed programs, not projects. A folder that cannot be read is named, and passed over.
find "$P_path" -mindepth 1 -type d \( \
  \( -name node_modules -o -name target -o -name .next -o -name Pods \) -prune -print0 \
  -o \( -name '.*' -o -name '*.app' \) -prune \) >"$TMPDIR/found" 2>"$TMPDIR/errors" ||
  sed 's/^find: /Could not look in /' "$TMPDIR/errors" >>"$AROMBA_RECEIPT"

# Starts the plan, so that the receipt has its counts even when there is nothing to list.
aromba-plan quarantine </dev/null

while IFS= read -r -d '' folder; do
  has_manifest "$folder" || continue
  find_project "${folder%/*}"
  if [ -n "$repository" ]; then
    if ! git -C "$repository" --literal-pathspecs -c core.fsmonitor=false ls-files -- "$folder" \
      >"$TMPDIR/tracked" 2>"$TMPDIR/errors"; then
      printf 'Left %s alone: git could not say whether it is tracked (%s).\n' \
        "$folder" "$(tail -n 1 "$TMPDIR/errors")" >>"$AROMBA_RECEIPT"
      continue
    fi
    if [ -s "$TMPDIR/tracked" ]; then continue; fi
  fi
  # It may hold the user's own patches, so it goes to quarantine.
  printf '%s\0' "$folder" | aromba-plan quarantine --idle-days "$P_days" --project "$project"
done <"$TMPDIR/found"
