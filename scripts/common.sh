# shellcheck shell=bash
# What the scripts share. Sourcing it stops a script at its first failure, and moves to the root of
# the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
    echo "${0##*/}: $1" >&2
    exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || fail "$* failed:"$'\n'"$output"
}

# build PRESET [TARGET...] builds in build/PRESET.
build() {
    quietly cmake --preset "$1"
    quietly ninja -C "build/$1" "${@:2}"
}

# run_tests PRESET [CTEST OPTION...]
run_tests() {
    ctest --test-dir "build/$1" --parallel "$(nproc)" --output-on-failure --no-tests=error \
        --timeout 900 "${@:2}"
}

# Installs Python packages into an environment, and puts that first on the path. Each script has
# its own, so that none can pass only because another has run before it.
use_python_packages() {
    local folder=$PWD/build/venvs/${0##*/}
    [ -x "$folder/bin/pip" ] || python3 -m venv "$folder"
    PATH=$folder/bin:$PATH
    unset PYTHONPATH
    export PIP_DISABLE_PIP_VERSION_CHECK=1
    pip install --quiet --no-compile --constraint scripts/constraints.txt "$@"
}

# Compiles libraries by $CC from Debian's sources, as static ones that a shared object can hold.
# They go to PREFIX/lib and PREFIX/include, and their licences to PREFIX/licenses.
build_from_source() { # PREFIX PACKAGE...
    local prefix=$1 work=$1/source package
    local apt=(apt-get -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=-
        -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work")
    rm -rf "$work"
    mkdir -p "$work/lists/partial" "$prefix"/{include,lib,licenses}
    # shellcheck disable=SC2016 # apt fills these in
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' \
        'Identifier: Packages' | sort -u >"$work/sources.list"
    quietly "${apt[@]}" update
    for package in "${@:2}"; do (
        cd "$work"
        quietly "${apt[@]}" source "$package"
        cd "$package"-*/
        cp debian/copyright "$prefix/licenses/$package.txt"
        if [ "$package" = zlib ]; then # whose CMake project lacks a file in Debian's copy
            CFLAGS='-O3 -fPIC' quietly ./configure --static --prefix="$prefix"
            quietly make install
            exit
        fi
        if [ "$package" = expat ]; then # Debian's security fixes need these two macros to be 1
            cd expat
            sed -i 's/^#cmakedefine XML_DTD$/& 1/' expat_config.h.cmake
            export CFLAGS=-DXML_GE=1
        fi
        quietly cmake -B made -G Ninja --install-prefix "$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
            -DCMAKE_BUILD_TYPE=Release -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
            -DBUILD_SHARED_LIBS=OFF -DWITH_EXAMPLES=OFF -DEXPAT_BUILD_{DOCS,EXAMPLES,TESTS,TOOLS}=OFF
        quietly ninja -C made install
    ); done
    rm -r "$work"
}
