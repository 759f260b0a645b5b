# shellcheck shell=bash
# What every installed copy must do. The scripts that source this work in a temporary folder.
set -euo pipefail
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
set -o errtrace

SOURCE=$(cd "$(dirname "$0")/../.." && pwd)
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
cd "$WORK"

check_program() {
    [[ $(realpath "$(ldd "$1/bin/carom" | awk '/libcarom/ {print $3}')") == "$1"/* ]]
    carom run rotating-octagon -o a.png
    [[ $(file --brief --mime-type a.png) == image/png ]]
    carom run "$1/share/carom/examples/triangle.yaml"
    diff -r "$SOURCE/polygons" "$1/share/carom/examples"
    grep -q json-schema.org "$1"/share/carom/*.json
}

# The library exports what its headers declare, and nothing else.
check_exports() {
    nm --dynamic --defined-only --format=posix "$2/libcarom.so" | cut -d ' ' -f 1 | sort >exported
    cat "$1"/include/carom/*.h | grep -v '^#' | tr '\n' ' ' | grep -oP 'CAROM_API [^(;]*?\K\w+(?=\()' |
        sort | diff - exported
    [[ $(grep -c '^carom_' exported) == "$(wc -l <exported)" ]]
}

# Each header stands alone in C and in C++, and carom.h brings in all of them.
check_headers() {
    local header strict=(-fsyntax-only -Wall -Wextra -Wpedantic -Werror -I"$1/include")
    for header in "$1"/include/carom/*.h; do
        cc -std=c99 "${strict[@]}" -x c "$header"
        c++ -std=c++11 "${strict[@]}" -x c++ "$header"
        [[ $(cc -M -I"$1/include" "$1/include/carom/carom.h") == *"$header"* ]]
    done
}

# A C++ program links every exported function through pkg-config, and through CMake.
check_linking() {
    local flags
    {
        echo '#include <carom/carom.h>'
        sed 's/.*/auto *volatile use_& = &;/' exported
        echo 'int main() { return puts(carom_version()) < 0; }'
    } >main.cpp
    read -ra flags < <(PKG_CONFIG_PATH=$2/pkgconfig pkg-config --cflags --libs carom)
    c++ main.cpp "${flags[@]}" -Wl,-rpath,"$2" -o by_pkg_config
    [[ "carom $(./by_pkg_config)" == "$(carom --version | head -n 1)"* ]]
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(user CXX)' \
        'find_package(carom 1.0 REQUIRED)' 'add_executable(by_cmake main.cpp)' \
        'target_link_libraries(by_cmake carom::carom)' >CMakeLists.txt
    cmake -B user -G Ninja -DCMAKE_PREFIX_PATH="$1"
    cmake --build user
    [[ $(user/by_cmake) == "$(./by_pkg_config)" ]]
}

# offers WORD TYPED...: completing the last typed word offers WORD.
offers() {
    COMP_WORDS=(carom "${@:2}") COMP_CWORD=$(($# - 1)) COMPREPLY=()
    _carom carom "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
    [[ " ${COMPREPLY[*]} " == *" $1 "* ]]
}

# The man page and the completion know every command, and every option that its help mentions.
check_help() {
    local page commands command option
    page=$(LC_ALL=C MANWIDTH=200 man --warnings --local-file "$1/share/man/man1/carom.1" 2>warnings)
    diff /dev/null warnings
    # shellcheck source=packaging/completion.bash
    source "$1/share/bash-completion/completions/carom"
    commands=$(carom --help | grep -oP '^  \K[a-z]+(?=  )')
    for command in $commands; do
        offers "$command" ''
        sed -n "/^CAROM ${command^^}$/,/^[A-Z]/p" <<<"$page" >section
        carom "$command" --help | grep -oP '^  (-., )?\K--[a-z-]+' >options
        while read -r option; do
            grep -qwe "$option" section
            offers "$option" "$command" --
        done <options
    done
    offers rotating-octagon run rot
    offers rk8pd run triangle --solver ''
    offers print run triangle --theme ''
    offers center_of_mass run triangle --frame ''
    offers off ensemble triangle --lanes ''
    offers reach explore --rank ''
}

# check_installed PREFIX
check_installed() {
    local libdir
    libdir=$(dirname "$(find "$1" -name libcarom.so)")
    PATH=$1/bin:$PATH
    mkdir elsewhere
    cd elsewhere
    check_program "$1"
    check_exports "$1" "$libdir"
    check_headers "$1"
    check_linking "$1" "$libdir"
    check_help "$1"
}
