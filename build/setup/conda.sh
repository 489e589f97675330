# Fetching from conda-forge, with every trace of it kept in one scratch folder.

conda_scratch=$tools/conda

# micromamba writes caches and lists into HOME whatever its root is, so it gets a HOME of its own.
# The user's .condarc still counts: it may name a proxy or a mirror.
conda_forge() (
  if [ -f "${HOME-}/.condarc" ]; then export CONDARC=${CONDARC:-$HOME/.condarc}; fi
  unset XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME
  export HOME=$conda_scratch/home MAMBA_ROOT_PREFIX=$conda_scratch/root CONDA_PKGS_DIRS=$conda_scratch/packages
  mkdir -p "$HOME"
  micromamba "$@" --override-channels --channel conda-forge
)

# conda_create FOLDER WHAT...: not --quiet, which hides errors too.
conda_create() {
  local output
  if output=$(conda_forge create --yes --prefix "$@" 2>&1); then return; fi
  echo "$output"
  fail 'micromamba failed.'
}

clear_conda_scratch() { rm -rf "$conda_scratch"; }
