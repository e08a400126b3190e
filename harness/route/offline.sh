#!/bin/sh
# The default offline compiler: the newest Clang that has an llvm-spirv of its version.
# Usage: offline.sh SOURCE MODULE OPTION...   or   offline.sh --version
set -eu

version=30
until command -v "clang-$version" && command -v "llvm-spirv-$version"; do
    version=$((version - 1))
    if [ "$version" -lt 14 ]; then
        echo "no clang-N and llvm-spirv-N of one version; install the packages clang-15, llvm-spirv-15 and spirv-tools" >&2
        exit 1
    fi
done >/dev/null

if [ "$1" = --version ]; then
    "clang-$version" --version
    "llvm-spirv-$version" --version
    exec spirv-val --version
fi

source=$1 module=$2
shift 2
target=spir64
[ "$CLCHECK_ADDRESS_BITS" = 64 ] || target=spir
claims=-all
for claim in $CLCHECK_CLAIMS; do
    claims=$claims,+$claim
done

# Not optimised, so that what is wrong in the result is the driver's doing.
"clang-$version" -x cl -target "$target" -c -emit-llvm -O0 -Xclang -disable-O0-optnone -Xclang -finclude-default-header \
    -Xclang "-cl-ext=$claims" -w "$@" -o "$module.bc" "$source"
"llvm-spirv-$version" "--spirv-max-version=$CLCHECK_SPIRV_VERSION" -o "$module" "$module.bc"
spirv-val "$module"
# A built-in that the translator does not know becomes a call that no driver need resolve.
if spirv-dis "$module" | grep 'LinkageAttributes "_Z.*Import' >&2; then
    echo "llvm-spirv-$version does not translate these functions" >&2
    exit 1
fi
