# Sourced by ./run and ./test: puts the toolchain of environment.yml on PATH, installing it first
# if need be. It lives in the user's cache because conda environments break in a path with a space.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
environment=${XDG_CACHE_HOME:-$HOME/.cache}/warplight/env-$(cksum <"$project/environment.yml" | cut -d' ' -f1)

if [[ ! -e $environment/.complete ]]; then
  client=$(type -P micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | head -n 1) || true
  if [[ -z $client ]]; then
    echo "Warplight gets its compiler and libraries through a conda client, and found none." >&2
    echo "Install micromamba (https://mamba.readthedocs.io), mamba or conda, then run this again." >&2
    exit 1
  fi
  echo "Installing the toolchain into $environment (once; about 2 GB)" >&2
  rm -rf "$environment"
  "$client" env create --yes --prefix "$environment" --file "$project/environment.yml" >&2
  touch "$environment/.complete"
fi

user_path=$PATH
PATH=$environment/bin:$PATH

# build TARGET [PRESET]: configures on first use, and again when the environment is a new one.
build() (
  preset=${2:-release}
  cd "$project"
  if [[ $(cat "build/$preset/environment" 2>/dev/null) != "$environment $project" ]]; then
    compiler=$environment/bin/$(uname -m)-conda-linux-gnu-g++
    CXX=$compiler CUDAHOSTCXX=$compiler CUDACXX=$environment/bin/nvcc \
      cmake --preset "$preset" --fresh -DCMAKE_PREFIX_PATH="$environment" >&2 || exit
    echo "$environment $project" >"build/$preset/environment"
  fi
  cmake --build --preset "$preset" --target "$1" >&2
)
