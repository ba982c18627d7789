# shellcheck shell=bash
# The Debian 12 packages that each job needs, and `need JOB...`, which installs the missing ones.

declare -A packages=(
  [programs]="g++ cmake ninja-build ccache pkg-config flatbuffers-compiler libflatbuffers-dev libsodium-dev
              libhwy-dev libglm-dev libasio-dev libspdlog-dev libfmt-dev libcli11-dev libtomlplusplus-dev
              libicu-dev nlohmann-json3-dev libassimp-dev zlib1g-dev libzstd-dev libmicrohttpd-dev
              libcurl4-openssl-dev prometheus-cpp-dev libdraco-dev libmeshoptimizer-dev"
  [test]="mono-mcs mono-runtime abigail-tools jq curl"
  [lint]="git jq clang-format clang-22 clang-tidy-22 shellcheck"
  [fuzz]="clang libclang-rt-dev llvm"
  [node]="nodejs npm"
  [verify]="time jq curl"
  [packaging]="git dpkg-dev file jq"
  [platforms]="clang make dpkg-dev autoconf automake libtool g++-aarch64-linux-gnu qemu-user
               g++-mingw-w64-x86-64-posix wine wine64"
  [browser]="chromium"
  [firefox]="firefox-esr xvfb xauth libgl1 libegl1 libgl1-mesa-dri"
  [bench]="libbullet-dev libode-dev"
  [monitoring]="prometheus"
  [image]="mmdebstrap buildah jq"
)
# The presets also configure the tests.
packages[build]="${packages[programs]} catch2 libboost-dev libembree-dev"

# A Node from anywhere will do, and Debian's could displace it.
has_node() {
  command -v node >/dev/null && command -v npm >/dev/null
}

# Those that a system without apt has been told of.
declare -A listed=()

need() {
  local job package wanted=() missing=() as_root=()
  for job in "$@"; do
    read -r -d '' -a wanted <<<"${packages[$job]}" || true
    for package in "${wanted[@]}"; do
      [[ -z ${listed[$package]:-} ]] || continue
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
  done
  ((${#missing[@]} > 0)) || return 0

  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. Make sure that it has what these Debian packages hold: ${missing[*]}" >&2
    for package in "${missing[@]}"; do listed[$package]=yes; done
    return 0
  fi
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Some packages are missing. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# from_conda_forge PREFIX PACKAGE...: for what Debian lacks, or has only in an old release.
from_conda_forge() {
  [[ ! -d $1 ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba, to install from conda-forge: ${*:2}" >&2
    return 1
  fi
  micromamba create --yes --quiet --prefix "$(realpath -m "$1")" --override-channels --channel conda-forge "${@:2}"
}
