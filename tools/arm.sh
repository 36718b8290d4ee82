#!/usr/bin/env bash
# Compiles the command for 64-bit Arm, and runs some of its tests under QEMU. From the project's root.
set -euo pipefail
readonly folder=$PWD/build/arm triple=aarch64-linux-gnu
readonly lib=$folder/root/usr/lib/$triple

# Arm's libraries are unpacked here, since installing them can upgrade this machine's own.
if [[ ! -d $lib ]]; then
  mkdir -p "$folder/apt/lists/partial"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache="$folder/apt"
    -o Dir::State::Lists="$folder/apt/lists" -o APT::Sandbox::User="$(id -un)")
  "${apt[@]}" update
  (cd "$folder/apt" && "${apt[@]}" download libfmt{9,-dev} libpugixml{1v5,-dev} libopenblas-serial-dev)
  for package in "$folder"/apt/*.deb; do dpkg-deb -x "$package" "$folder/root"; done
fi

cmake -G Ninja -B "$folder" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_CXX_COMPILER=$triple-g++ -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_FLAGS="-O1 -Wno-psabi" \
  -DTURNBUCKLE_CUDA=OFF -DCMAKE_PREFIX_PATH="$folder/root/usr" \
  -DTURNBUCKLE_OPENBLAS_ARCHIVE="$lib/openblas-serial/libopenblas.a"
cmake --build "$folder" -j "$(nproc)" --target turnbuckle

cat >"$folder/turnbuckle" <<SCRIPT
#!/bin/sh
exec qemu-aarch64 -L /usr/$triple -E LD_LIBRARY_PATH="$lib" "$folder/bin/turnbuckle" "\$@"
SCRIPT
chmod +x "$folder/turnbuckle"
cd tests/apps
TURNBUCKLE=$folder/turnbuckle python3 -B -m unittest -v test_{solve,mechanisms,contact,deformables,fem} \
  -k reports_the_matrix -k singular -k falls -k feels -k a_cut -k stretch -k each_scheme -k schemes -k friction -k balls_move
