# shellcheck shell=bash
# Packages and the build, for the scripts beside this file. Progress goes to stderr: stdout is clcheck's.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_folder=$root/build

build_packages=(g++ cmake ninja-build pkg-config ocl-icd-opencl-dev opencl-clhpp-headers libcli11-dev
    libfmt-dev nlohmann-json3-dev libpugixml-dev libre2-dev libmpfr-dev libsleef-dev)
test_packages=(libgtest-dev libblas-dev python3-pytest python3-pytest-xdist dpkg-dev file clang-15 llvm-spirv-15
    spirv-tools procps valgrind)
# shellcheck disable=SC2034
lint_packages=(git clang-format clang-tidy flake8 mypy shellcheck)
# Ubuntu has it only as a snap; without it, the tests of report.html are skipped.
! grep -qsx ID=debian /etc/os-release || test_packages+=(chromium)

die() {
    echo "${0##*/}: $*" >&2
    exit 2
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

# Recommended packages could bring a driver, and --no-remove keeps apt from taking one away.
install_packages() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "No apt-get here; going on as if these were installed: $*" >&2
        return
    fi
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if [[ $(id -u) != 0 ]]; then
        command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends \
        --no-remove -o DPkg::Lock::Timeout=120 "${missing[@]}" </dev/null >&2 ||
        die "cannot install ${missing[*]}"
}

has_driver() {
    local icd
    [[ -z ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || return 0
    for icd in "${OPENCL_VENDOR_PATH:-/etc/OpenCL/vendors}"/*.icd; do
        [[ ! -e $icd ]] || return 0
    done
    return 1
}

# With the packages given, and PoCL if there is no driver.
install_for_running() {
    local driver=()
    has_driver || driver=(pocl-opencl-icd)
    install_packages "${build_packages[@]}" "${driver[@]}" "$@"
}

install_for_testing() {
    install_for_running "${test_packages[@]}"
}

# A folder that is configured already keeps its generator.
configure() {
    local generator=()
    [[ -f $build_folder/CMakeCache.txt ]] || generator=(-G Ninja)
    cmake -S "$root" -B "$build_folder" "${generator[@]}" --log-level=WARNING "$@" >&2 ||
        die "cannot configure the build"
}

build() {
    cmake --build "$build_folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@" >&2 ||
        die "the build failed"
}
