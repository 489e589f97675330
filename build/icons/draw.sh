#!/usr/bin/env bash
# Draws the icons in this folder with ImageMagick. Each state has its own outline, so colour is never the only sign.
set -euo pipefail
cd "$(dirname "$0")"

# icon NAME COLOUR SHAPE MARK: both are drawing commands on a 256-pixel square.
icon() {
  local pen='stroke-linecap round stroke-linejoin round'
  local shape="fill $2 stroke $2 stroke-width 24 $pen $3"
  local mark="fill none stroke white stroke-width 28 $pen $4"
  local canvas=(-size 256x256 xc:none -draw "$shape")
  convert "${canvas[@]}" -draw "$mark" -resize 64x64 -strip "PNG32:$1.png"
  # A Mac's template is black, with the mark cut out of it.
  for size in 18: 36:@2x; do
    convert "${canvas[@]}" \( -size 256x256 xc:none -draw "$mark" \) -compose DstOut -composite \
      -fill black -colorize 100 -resize "${size%:*}x" -strip "PNG32:$1Template${size#*:}.png"
  done
  if [ "$1" = fine ]; then convert "${canvas[@]}" -draw "$mark" -strip PNG32:app.png; fi
}

icon fine '#2a8f69' 'circle 128,128 128,28' "path 'M 78,132 L 114,168 L 180,94'"
icon working '#3478c6' 'polygon 22,128 75,36 181,36 234,128 181,220 75,220' "path 'M 76,128 h 1 M 128,128 h 1 M 180,128 h 1'"
icon needs-you '#d9482f' 'polygon 128,28 236,222 20,222' "path 'M 128,94 v 52 M 128,192 v 1'"
icon paused '#7d8580' 'rectangle 40,40 216,216' "path 'M 100,88 v 80 M 156,88 v 80'"
