#!/usr/bin/env bash
# The script of a `run` chore that has none of its own.
folder=${P_dir:-$HOME}
if ! cd "$folder" 2>/dev/null; then
  echo "The folder $folder cannot be entered." >&2
  exit 1
fi

if [ "$AROMBA_DRY_RUN" = 1 ]; then
  # The first word that is not a variable's setting. One that only a shell could work out is not checked.
  first=$(printf '%s\n' "$P_cmd" | sed -E -e 's/^[[:space:]]*([A-Za-z_][A-Za-z0-9_]*=[^[:space:]]*[[:space:]]+)*//' -e 's/[[:space:];&|<>].*//' -e q)
  case $P_cmd in
    *[![:space:]]*) ;;
    *) echo 'The command is empty.' >&2 && exit 1 ;;
  esac
  case ${P_cmd%%"$first"*}$first in
    '' | *[\$\`\"\'\\\(\{*?]* | *=) ;;
    *)
      case $first in \~/*) first=$HOME/${first#*/} ;; esac
      command -v -- "$first" >/dev/null || {
        echo "The command $first was not found." >&2
        exit 127
      }
      ;;
  esac
  case $folder/ in "$HOME"/*) folder=\~${folder#"$HOME"} ;; esac
  printf 'Would run in %s: %s\n' "$folder" "$P_cmd" >>"$AROMBA_RECEIPT"
  echo 'checked=1' >>"$AROMBA_RESULT"
  exit 0
fi

exec "$BASH" -c "$P_cmd"
