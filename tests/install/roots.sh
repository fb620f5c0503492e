# shellcheck shell=bash
# Clean Debian 12 roots, made by debootstrap under build-roots. It needs root.
# shellcheck source=tools/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../tools/setup.sh"

roots=$root/build-roots
lent=/opt/lent # Where a root has what this machine lends it. Nothing there is on its PATH.

fail() {
  echo "$*" >&2
  exit 1
}

((EUID == 0)) || fail "Making a clean root needs root: run this through sudo."

make_base() {
  local base=$roots/base
  [[ ! -e $base ]] || return 0
  install_packages debootstrap debian-archive-keyring git iproute2
  mkdir -p "$roots/archives/partial"
  rm -rf --one-file-system "$base.part"
  unshare --mount debootstrap --variant=minbase "--cache-dir=$roots/archives" bookworm "$base.part" \
    >"$roots/debootstrap.log"
  cat >"$base.part/etc/apt/sources.list" <<END
deb http://deb.debian.org/debian bookworm main
deb http://deb.debian.org/debian bookworm-updates main
deb http://deb.debian.org/debian-security bookworm-security main
END
  # As in Debian's container images: no service starts, and dpkg does not wait for the disk.
  printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$base.part/usr/sbin/policy-rc.d"
  echo force-unsafe-io >"$base.part/etc/dpkg/dpkg.cfg.d/unsafe-io"
  mv "$base.part" "$base"
}

# lend_network ROOT: lets apt and pip reach their packages as they do on this machine.
lend_network() {
  local name
  cp -L /etc/hosts /etc/resolv.conf "$1/etc"
  apt-config dump Acquire::http Acquire::https >"$1/etc/apt/apt.conf.d/lent"
  for name in http_proxy https_proxy no_proxy PIP_INDEX_URL; do
    [[ -z ${!name:-} ]] || printf 'export %s=%q\n' "$name" "${!name}"
  done
  if [[ -n ${PIP_CERT:-} ]]; then
    cp -L "$PIP_CERT" "$1$lent/certificates"
    echo "export PIP_CERT=$lent/certificates"
  fi
}

# lend_ccache ROOT: ccache comes with libraries of its own, so that it installs none for the build.
lend_ccache() {
  local ccache
  ccache=$(command -v ccache)
  mkdir "$1$lent"/{cache,lib}
  ldd "$ccache" | grep -o '/[^ ]*' | xargs cp -L -t "$1$lent/lib" "$ccache"
  printf '#!/bin/sh\nexec %s/ld-* --library-path %s %s/ccache "$@"\n' "$lent/lib"{,,} |
    install /dev/stdin "$1$lent/launcher"
  # With the flags of .ci/run, so that what that has compiled is found in the cache.
  echo 'option(TAGD_WERROR "" ON)' >"$1$lent/options.cmake"
  echo "export CMAKE_CXX_COMPILER_LAUNCHER=$lent/launcher CMAKE_TOOLCHAIN_FILE=$lent/options.cmake"
  echo "export CCACHE_DIR=$lent/cache CCACHE_BASEDIR=/src CCACHE_NOHASHDIR=1"
}

# new_root ROOT: a root in which nothing has been installed.
new_root() {
  make_base
  rm -rf --one-file-system "$1"
  cp -a "$roots/base" "$1"
  mkdir -p "$1$lent"
  {
    echo "export CMAKE_BUILD_PARALLEL_LEVEL=$(job_count)"
    lend_network "$1"
    [[ ${CMAKE_CXX_COMPILER_LAUNCHER:-} != *ccache ]] || lend_ccache "$1"
  } >"$1$lent/environment"
}

# clone_into FOLDER: what is committed, and nothing else.
clone_into() {
  git -c safe.directory='*' clone --quiet --no-hardlinks "$root" "$1"
}

# in_root ROOT COMMAND: runs a shell command there, as $user or root; with offline=1, on a loopback
# network of its own. Its mounts and processes are in namespaces, which end with it whatever happens.
in_root() {
  local namespaces=(--mount --pid --fork --kill-child) cache=""
  [[ -z ${offline:-} ]] || namespaces+=(--net)
  [[ ! -d $1$lent/cache ]] || cache=$(ccache --get-config cache_dir)
  # shellcheck disable=SC2016
  unshare "${namespaces[@]}" bash -ec '
    mount -t proc proc "$1/proc"
    mount -t sysfs -o ro sysfs "$1/sys"
    mount -t devpts -o ptmxmode=666 devpts "$1/dev/pts"
    mount -t tmpfs shm "$1/dev/shm"
    mount --bind "$1/../archives" "$1/var/cache/apt/archives"
    [[ -z $2 ]] || { mkdir -p "$2" && mount --bind "$2" "$1$3/cache"; }
    [[ -z $4 ]] || ip link set lo up
    chroot "--userspec=$5" "$1" env -i HOME=/root LANG=C.UTF-8 \
      PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin sh -ec ". $3/environment; $6"
    exit' in_root "$1" "$cache" "$lent" "${offline:-}" "${user:-root}" "$2" </dev/null
}
