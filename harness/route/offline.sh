#!/bin/sh
# The default offline compiler: the newest Clang that has an llvm-spirv of its version.
# Usage: offline.sh SOURCE MODULE OPTION...   or   offline.sh --version
set -eu

version=30
until command -v "clang-$version" && command -v "llvm-spirv-$version"; do
    version=$((version - 1))
    if [ "$version" -lt 15 ]; then
        echo "no clang-N and llvm-spirv-N of one version; install the packages clang-15, llvm-spirv-15 and spirv-tools" >&2
        exit 1
    fi
done >/dev/null

if [ "$1" = --version ]; then
    echo "clang-$version with llvm-spirv-$version"
    "clang-$version" --version
    "llvm-spirv-$version" --version
    exec spirv-val --version
fi

source=$1 module=$2
shift 2
target=spir64
[ "$CLCHECK_ADDRESS_BITS" = 64 ] || target=spir
claims=-all extensions=-all
for claim in $CLCHECK_CLAIMS; do
    claims=$claims,+$claim
    # A device that claims the one must accept the other.
    case $claim in
        cl_khr_extended_bit_ops) extensions=$extensions,+SPV_KHR_bit_instructions ;;
        cl_khr_integer_dot_product) extensions=$extensions,+SPV_KHR_integer_dot_product ;;
        cl_khr_subgroup_rotate) extensions=$extensions,+SPV_KHR_subgroup_rotate ;;
        cl_khr_work_group_uniform_arithmetic) extensions=$extensions,+SPV_KHR_uniform_group_instructions ;;
    esac
done

# A translator refuses to be limited to a version that is newer than itself.
minor=${CLCHECK_SPIRV_VERSION#*.}
while [ "$minor" -gt 4 ] && ! "llvm-spirv-$version" --help | grep -qF " =1.$minor "; do
    minor=$((minor - 1))
done

# Not optimised, so that what is wrong in the result is the driver's doing.
"clang-$version" -x cl -target "$target" -c -emit-llvm -O0 -Xclang -disable-O0-optnone -Xclang -finclude-default-header \
    -Xclang "-cl-ext=$claims" -w -fno-crash-diagnostics "$@" -o "$module.bc" "$source"
translate() {
    # By default a * b + c would become mad, which may be far less accurate.
    "llvm-spirv-$version" "--spirv-max-version=1.$1" "--spirv-ext=$extensions" \
        --spirv-replace-fmuladd-with-ocl-mad=false -o "$module" "$module.bc"
}
translate "$minor"
# It may write instructions that SPIR-V 1.4 has dropped, such as the weak compare-exchange.
if [ "$minor" -gt 3 ] && ! spirv-val "$module"; then translate 3; fi
spirv-val "$module"
# A built-in that the translator does not know becomes a call that no driver need resolve.
listing=$(spirv-dis "$module")
if printf '%s\n' "$listing" | grep 'LinkageAttributes "_Z.*Import' >&2; then
    echo "llvm-spirv-$version does not translate these functions" >&2
    exit 1
fi
