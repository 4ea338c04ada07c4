# shellcheck shell=sh
# Is read by ./run and ./check: what they need from Debian or Ubuntu, and how they get it.

build_packages="g++ cmake ninja-build ccache pkg-config libeigen3-dev libtbb-dev libcli11-dev nlohmann-json3-dev
    libstb-dev libfmt-dev libisal-dev libopenexr-dev libxxhash-dev glslang-dev spirv-tools spirv-headers libasmjit-dev
    libspirv-cross-c-shared-dev libzstd-dev zlib1g-dev libwebp-dev libdraco-dev libmeshoptimizer-dev"
# Debian 12 has clang-tidy 22 in its security updates.
# shellcheck disable=SC2034 # ./check uses it.
check_packages="$build_packages doctest-dev libegl-dev libgl-dev libopengl-dev libegl-mesa0 libgl1-mesa-dri
    libpng-dev libxml2-utils python3-jsonschema clang-format clang-tidy-22 libclang-rt-22-dev shellcheck eslint
    node-typescript binutils git xz-utils"
# shellcheck disable=SC2034
full_check_packages="chromium parallel time clang libclang-rt-dev g++-aarch64-linux-gnu qemu-user dpkg-dev file glslang-tools"

# Installs those of a list of packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        [ -f build/build.ninja ] || printf 'Tessera needs what Debian calls:\n    %s\n' "$1" >&2
        return 0
    fi
    # shellcheck disable=SC2086 # The list is split into words.
    installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' $1 2>/dev/null || true)
    missing=
    for package in $1; do
        echo "$installed" | grep -qxF "installed $package" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0

    echo "Installing with apt-get:$missing" >&2
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq >&2
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends $missing >&2
}
