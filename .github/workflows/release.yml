name: Release

# Pushing a tag such as v0.1.0 creates a draft release with one executable for each platform.
on:
  push:
    tags: ["v*"]

permissions:
  contents: write

env:
  GH_TOKEN: ${{ github.token }}
  GH_REPO: ${{ github.repository }}
  RUSTUP_TOOLCHAIN: "1.100"

defaults:
  run:
    shell: bash

jobs:
  draft:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - name: Check the tag against the version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Extract the release notes from the changelog
        run: awk -v heading="## ${GITHUB_REF_NAME#v}" '/^## / { in_section = $0 == heading; next } in_section' CHANGELOG.md >notes.md
      - run: gh release create "$GITHUB_REF_NAME" --draft --notes-file notes.md LICENSE-MIT LICENSE-APACHE

  program:
    needs: draft
    strategy:
      matrix:
        include:
          # Link the C runtime statically, so that no Visual C++ Redistributable is required.
          - { os: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe, flags: -Ctarget-feature=+crt-static }
          # Target glibc 2.17 for older clusters. A musl build could not load NVIDIA's libraries.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, glibc: "2.17" }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, glibc: "2.17" }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      GLIBC: ${{ matrix.glibc }}
      PROGRAM: toolfit-${{ matrix.target }}${{ matrix.suffix }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - if: ${{ !matrix.glibc }}
        run: cargo build --locked --release --target "$TARGET"
      - if: ${{ matrix.glibc }}
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install cargo-zigbuild ziglang
          PATH=$RUNNER_TEMP/zig/bin:$PATH cargo zigbuild --locked --release --target "$TARGET.$GLIBC"
      - name: Smoke-test the executable and upload it to the release
        run: |
          cp "target/$TARGET/release/toolfit${{ matrix.suffix }}" "$PROGRAM"
          "./$PROGRAM" detect
          gh release upload "$GITHUB_REF_NAME" "$PROGRAM"
