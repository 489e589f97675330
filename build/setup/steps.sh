# How a set-up step runs and reports.

say() { printf 'aromba: %s\n' "$*" >&2; }

fail() {
  say "$@"
  exit 1
}

has() { command -v "$1" >/dev/null; }

is_root() { [ "$(id -u)" = 0 ]; }

is_mac() { [ "$(uname -s)" = Darwin ]; }

# stamped FILE TEXT: a step writes its stamp last, so work that was cut short has none.
stamped() { [ -f "$1" ] && [ "$(<"$1")" = "$2" ]; }

# The kernel drops this lock when its holder dies, so it is never stale. A Mac has no flock program, but has Perl.
take_lock() {
  mkdir -p "$tools"
  exec 9>>"$tools/lock"
  if has flock; then
    flock 9
  else
    perl -MFcntl=:flock -e 'open(my $lock, ">&=", 9) or die "$!\n"; flock($lock, LOCK_EX) or die "$!\n"'
  fi
}

# ensure READY MAKE [ARGUMENT...]: runs MAKE unless READY holds, one command at a time in a checkout.
# Stdin and stdout belong to the program that runs afterwards.
# Never call it as a condition: bash would then carry on after a failure inside MAKE.
ensure() {
  local ready=$1 make=$2
  shift 2
  if "$ready" "$@"; then return; fi
  (
    take_lock
    # Another command may have done the work while this one waited.
    if ! "$ready" "$@"; then "$make" "$@"; fi
  ) </dev/null >&2
}
