# The npm packages, as the lock file has them.

# Inside node_modules, so that it goes when the packages go.
npm_stamp=$root/node_modules/.aromba-lock

lock_sum() { cksum <"$root/package-lock.json"; }

npm_packages_ready() { stamped "$npm_stamp" "$(lock_sum)"; }

install_npm_packages() {
  local sum
  sum=$(lock_sum)
  say 'Installing the npm packages'
  rm -f "$npm_stamp"
  cd "$root" || exit
  use_tool_path
  # An inherited NODE_ENV=production would leave out the build tools, and an inherited --silent any error.
  # No package needs its scripts. With them npm runs node-gyp on better-sqlite3, which comes built,
  # and that fails wherever Node's headers cannot be downloaded.
  npm ci --include=dev --loglevel=error --ignore-scripts
  echo "$sum" >"$npm_stamp"
}

ensure_npm_packages() { ensure npm_packages_ready install_npm_packages; }
