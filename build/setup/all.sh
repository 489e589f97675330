# Sourced by every command. Each ensure_* function is quick and silent when nothing is missing.
# Written for bash 3.2 and BSD tools, which is what a Mac has.
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd -P)
tools=$root/.tools

source "$root/build/setup/steps.sh"
source "$root/build/setup/environment.sh"
source "$root/build/setup/conda.sh"
source "$root/build/setup/node.sh"
source "$root/build/setup/npm.sh"
source "$root/build/setup/system.sh"
source "$root/build/setup/electron.sh"
source "$root/build/setup/dist.sh"
