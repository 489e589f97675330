# The bundle in dist/.

dist_stamp=$root/dist/.sources

# By names and content, not times: a deleted file counts, and switching branches and back does not.
sources_sum() (
  cd "$root" &&
    find engine electron renderer build/bundle.ts package.json package-lock.json tsconfig.json \
      -type f ! -name '.*' -exec cksum {} + | LC_ALL=C sort | cksum
)

dist_ready() { stamped "$dist_stamp" "$(sources_sum)"; }

build_dist() {
  local sum
  # Taken first, so that a source saved during the build is built next time.
  sum=$(sources_sum)
  say 'Building dist/'
  "$node" "$root/build/bundle.ts"
  echo "$sum" >"$dist_stamp"
}

ensure_dist() { ensure dist_ready build_dist; }
