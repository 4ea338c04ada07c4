# A toolchain file: builds for arm64 on Debian or Ubuntu, and runs the results under qemu-user. The libraries for arm64
# are those that tests/same_bits/matrix.sh unpacks into the build folder.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

set(libraries ${CMAKE_CURRENT_LIST_DIR}/../build-arm64/libraries)
set(library_path ${libraries}/usr/lib/aarch64-linux-gnu:${libraries}/lib/aarch64-linux-gnu)
set(CMAKE_PREFIX_PATH ${libraries}/usr)
set(CMAKE_IGNORE_PATH /usr/lib/x86_64-linux-gnu)  # The host's pkg-config points there.
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${library_path})
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=${library_path})
