#!/usr/bin/env bash
# Stands first on the PATH, as `mv`, for a script that uses $AROMBA_QUARANTINE. It sees to it that a move into
# quarantine never replaces what the same run has put there. Any other move is the system's own.
PATH=${PATH#*:}
[ $# -gt 1 ] || exec mv "$@"
case " $*" in
  *"$AROMBA_QUARANTINE"*) ;;
  *) exec mv "$@" ;;
esac

words=()
for word in "${@:1:$#-1}"; do
  case $word in -f | --force) ;; *) words+=("$word") ;; esac
done
source=${*:$#-1:1}
source=${source%/}
target=${*:$#:1}

# The same path a second time: both copies are kept.
if [ "${target#"$AROMBA_QUARANTINE"}" != "$target" ] && [ "${target##*/}" = "${source##*/}" ]; then
  first=$target number=1
  while [ -e "$target" ] || [ -L "$target" ]; do
    number=$((number + 1))
    target="$first ($number)"
  done
fi
exec mv -n "${words[@]}" "$target"
