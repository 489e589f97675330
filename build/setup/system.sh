# System packages. The functions take groups of needs.txt.

# An ordinary user's PATH often lacks ldconfig. Where there is none, there is no telling, and the loader will say.
has_library() (
  PATH=$PATH:/sbin:/usr/sbin
  if has ldconfig; then ldconfig -p | grep -F "$1 (" >/dev/null; fi
)

has_font() { [ -d /usr/share/fonts ] && [ -n "$(find /usr/share/fonts -name '*.[ot]tf' -print -quit)" ]; }

is_present() {
  case $1 in
    program) has "$2" ;;
    library) has_library "$2" ;;
    font) has_font ;;
  esac
}

# Prints a line for each missing thing: its name, then its apt, dnf, pacman and brew packages.
missing_needs() {
  local group kind name packages mac=false
  if is_mac; then mac=true; fi
  while read -r group kind name packages; do
    case " $* " in *" $group "*) ;; *) continue ;; esac
    if $mac && [ "${packages##* }" = - ]; then continue; fi
    is_present "$kind" "$name" || echo "$name $packages"
  done <"$root/build/setup/needs.txt"
}

system_ready() { [ -z "$(missing_needs "$@")" ]; }

# missing_column COLUMN GROUP...: one column of missing_needs, on one line.
missing_column() {
  missing_needs "${@:2}" | awk -v column="$1" '$column != "-" { printf "%s%s", gap, $column; gap = " " }'
}

# Asks what is installed, not what is on offer, because apt's lists may not have been fetched yet.
t64_suffix() {
  if dpkg-query --show --showformat='${Package} ${db:Status-Status}\n' | grep 't64 installed$' >/dev/null; then
    echo t64
  fi
}

# Prints the shell command that installs what is missing, or nothing if no package is known for any of it.
install_command() {
  local sudo='sudo ' install packages=''
  if is_root; then sudo=''; fi
  if is_mac; then
    install='brew install'
    packages=$(missing_column 5 "$@")
  elif has apt-get; then
    # Not &&: one dead source fails the update, and the install may well work without it.
    install="${sudo}apt-get update -qq; ${sudo}env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends"
    packages=$(missing_column 2 "$@" | sed "s/{t64}/$(t64_suffix)/g")
  elif has dnf; then
    install="${sudo}dnf install -y"
    packages=$(missing_column 3 "$@")
  elif has pacman; then
    install="${sudo}pacman -S --needed --noconfirm"
    packages=$(missing_column 4 "$@")
  fi
  if [ -n "$packages" ]; then echo "$install $packages"; fi
}

can_install() {
  if is_mac; then has brew; else is_root || has sudo; fi
}

install_system_packages() {
  local command
  command=$(install_command "$@")
  if [ -n "$command" ] && can_install; then
    say "Installing system packages: $command"
    # Descriptor 9 is the lock, which a daemon started by a package must not inherit.
    "$BASH" -c "$command" 9>&- || say 'The installation failed.'
  fi
  if system_ready "$@"; then return; fi
  say "Missing from this system: $(missing_column 1 "$@")"
  command=$(install_command "$@")
  if [ -n "$command" ]; then say "To install, run: $command"; fi
}

# Installs what it can and says how to install the rest. The caller decides whether to go on without it.
ensure_system_packages() { ensure system_ready install_system_packages "$@"; }
