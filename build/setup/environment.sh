# What the programs that we start inherit.

# Chores must find the same programs as the user's own shell does, not the ones that npm or the tests put first.
use_own_path() {
  local rest=$PATH: entry kept=''
  while [ -n "$rest" ]; do
    entry=${rest%%:*}
    rest=${rest#*:}
    case $entry in
      */node_modules/.bin | */node-gyp-bin | "$tools/node/bin") ;;
      *) kept=$kept:$entry ;;
    esac
  done
  PATH=${kept#:}
}

# The app asks the login shell for its PATH, and nvm refuses to load there under npm's settings.
drop_npm_settings() {
  local name
  for name in $(compgen -e); do
    case $name in npm_*) unset "$name" ;; esac
  done
}

# Tools in node_modules/.bin run on whichever Node comes first.
use_tool_path() { PATH=$root/node_modules/.bin:$(dirname -- "$node"):$PATH; }

has_display() { [ -n "${DISPLAY-}${WAYLAND_DISPLAY-}" ] || is_mac; }

# Terminals inside editors that are built on Electron set this, and Electron would then start as a plain Node.
unset ELECTRON_RUN_AS_NODE
