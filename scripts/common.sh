# shellcheck shell=bash
# What the scripts share. They source it from the top of the repository.

# shellcheck disable=SC2034 # the scripts read it
BUILD_PACKAGES=(gcc libc6-dev cmake ninja-build pkg-config libgsl-dev libyaml-dev
    libjansson-dev libexpat1-dev libpng-dev libgif-dev gnuplot-x11 fonts-dejavu-core fontconfig)
# The system's own, which is the one that sees its packages.
PYTHON=/usr/bin/python3
# Where the conda-forge environment with heyoka is, if there is one.
HEYOKA=${CAROM_HEYOKA:-${CONDA_PREFIX:-}}

has_heyoka() {
    [[ -n $HEYOKA && -f $HEYOKA/include/heyoka/taylor.hpp ]]
}

# With the environment's own compiler: heyoka's headers are C++23.
compile_heyoka_driver() {
    "$HEYOKA/bin/$(uname -m)-conda-linux-gnu-g++" -std=c++23 -Ibench -isystem "$HEYOKA/include" \
        bench/peers/heyoka.cpp "$@"
}

# One a line, with the names that installed packages stand in for.
installed_packages() {
    dpkg-query --show --showformat='${db:Status-Status} ${Package},${Provides}\n' |
        sed -n 's/^installed //p' | tr , '\n' | awk '{print $1}'
}

# Installs those of the named packages that are missing.
install_packages() {
    local missing as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so install the equivalents of: $*" >&2
        return
    fi
    mapfile -t missing < <(printf '%s\n' "$@" | grep -vxFf <(installed_packages))
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# configure FOLDER [CMAKE_OPTION]...
configure() {
    # This chooses Ninja for a new folder, and leaves an older one its own generator.
    CMAKE_GENERATOR=Ninja cmake --log-level=WARNING -S . -B "$@"
}

# build FOLDER [CMAKE_OPTION]...
build() {
    configure "$@"
    cmake --build "$1" --parallel "$(nproc)"
}

# Builds the program and the Python package, and puts the package in build/site.
build_python() {
    install_packages python3-dev python3-numpy
    configure build -DCAROM_PYTHON=ON -DPython3_EXECUTABLE="$PYTHON"
    cmake --build build --parallel "$(nproc)" --target carom carom_python
    rm -rf build/site
    cmake --install build --component python --prefix build/site >/dev/null
}

# check_names KIND KNOWN_NAMES NAME...: ends the script at a name that is not known.
check_names() {
    local name
    for name in "${@:3}"; do
        if [[ " $2 " != *" $name "* ]]; then
            echo "$0: no $1 is called '$name'. Choose from: $2" >&2
            exit 2
        fi
    done
}

# Prints the comment that opens the running script.
show_usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "scripts/${0##*/}"
}
