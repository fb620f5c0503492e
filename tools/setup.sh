# shellcheck shell=bash
# What the scripts in tools share. They source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install_packages PACKAGE...: installs those that are missing, as root or through sudo.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here, so these, or their equals, are taken to be installed: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f='${Status}' "$package" 2>/dev/null) != *"ok installed"* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing ${missing[*]}" >&2
  # One dead third-party source fails the update, and need not stop the install.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# install_build_packages CMAKE_OPTION...: all but those of the features that these turn off.
install_build_packages() {
  local options=" $* " opencv=/usr/include/opencv4/opencv2
  local packages=(cmake g++ ninja-build pkg-config libboost-dev libeigen3-dev libexpat1-dev
    libjpeg-dev liblz4-dev libpng-dev libspdlog-dev libsystemd-dev libyaml-cpp-dev libzstd-dev
    nlohmann-json3-dev)
  # wants FEATURE [FEATURE_THAT_IT_FOLLOWS]
  wants() {
    [[ $options == *" -DTAGD_$1=ON "* ]] ||
      [[ $options != *" -DTAGD_$1=OFF "* && $options != *" -DTAGD_${2:-$1}=OFF "* ]]
  }
  ! wants ROS2 || packages+=(cyclonedds-dev)
  ! wants SQLITE || packages+=(libsqlite3-dev)
  ! wants SURVEY OPENCV_IO || packages+=(libceres-dev)
  ! wants FFMPEG OPENCV_IO || packages+=(libavcodec-dev libavformat-dev libswscale-dev)
  ! wants GSTREAMER OPENCV_IO ||
    packages+=(gstreamer1.0-plugins-base libgstreamer-plugins-base1.0-dev)
  if wants OPENCV_IO; then
    packages+=(libtiff-dev)
    # JetPack brings an OpenCV of its own, which conflicts with Ubuntu's.
    [[ -e $opencv/imgcodecs.hpp ]] || packages+=(libopencv-imgcodecs-dev libopencv-imgproc-dev)
    [[ -e $opencv/calib3d.hpp ]] || packages+=(libopencv-calib3d-dev)
    # Only ChArUco boards need this one, which is large.
    [[ -e $opencv/aruco.hpp || -e $opencv/objdetect/aruco_detector.hpp ]] || ! wants ARUCO ||
      [[ ${TAGD_ARUCO:-} == OFF ]] || packages+=(libopencv-contrib-dev)
  fi
  install_packages "${packages[@]}"
}

# install_test_packages CMAKE_OPTION...
# shellcheck disable=SC2120
install_test_packages() {
  install_build_packages "$@"
  install_packages libapriltag-dev libbenchmark-dev libgmock-dev libgtest-dev
  install_packages ffmpeg librsvg2-bin poppler-utils python3
  install_packages fastddsgen libfastcdr-dev libfastrtps-dev
}

# configure FOLDER CMAKE_OPTION...: a folder that exists keeps its generator and other options.
configure() {
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$root" -B "$@"
}

# A job per core, but no more than one per 1.5 GB, for the small Jetsons.
job_count() {
  local jobs
  jobs=$(awk -v cores="$(nproc)" '/^MemTotal/ { fit = int($2 / 1500000) + 1
    print (fit < cores ? fit : cores) }' /proc/meminfo)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$jobs}"
}

# build FOLDER OPTION...
build() { NINJA_STATUS='[%f/%t, %e s] ' cmake --build "$@" --parallel "$(job_count)"; }

# pack FOLDER: leaves one Debian package in it, of what has been built there.
pack() { (cd "$1" && rm -f ./*.deb && umask 022 && cpack ); }

# require_checks USAGE NAME...: ends the script unless each has a function check_NAME.
require_checks() {
  local name
  for name in "${@:2}"; do
    declare -F "check_$name" >/dev/null && continue
    echo "$1" >&2
    [[ $name == -h || $name == --help ]] && exit
    exit 2
  done
}

# run_checks NAME...: runs each check_NAME until its first error, and fails if any did.
run_checks() {
  local name start failed=()
  for name in "$@"; do
    echo "== $name"
    start=$SECONDS
    # Within a condition, bash would ignore the errors.
    set +e
    (
      set -e
      "check_$name"
    )
    # shellcheck disable=SC2181
    (($? == 0)) || failed+=("$name")
    set -e
    echo "== $name took $((SECONDS - start)) s"
  done
  ((${#failed[@]} > 0)) || return 0
  echo "Failed: ${failed[*]}" >&2
  return 1
}
