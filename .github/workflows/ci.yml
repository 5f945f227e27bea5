name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.100"

jobs:
  # All checks: the tests with real toolkits and Wine, formatting and lints.
  debian:
    runs-on: ubuntu-24.04
    container: rust:1.100-bookworm
    steps:
      - uses: actions/checkout@v7
      - name: Install the Rust toolchain, pip and micromamba
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
          apt-get -qq update && apt-get -qq install -y python3-pip
          curl -fsSL -o /usr/local/bin/micromamba \
            https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64
          chmod +x /usr/local/bin/micromamba
      - run: .ci/run

  # Native tests with MSVC from Visual Studio 2022 and 2026, and with Apple Clang.
  native:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
        shell: bash
      - name: Install a CUDA toolkit
        if: runner.os == 'Windows'
        shell: bash
        run: |
          python -m venv "$RUNNER_TEMP/tools"
          "$RUNNER_TEMP/tools/Scripts/pip" install 'nvidia-'{cuda-nvcc,cuda-crt,nvvm,cuda-runtime}'==13.*'
      - run: cargo test --locked
      - run: cargo test --locked --test suite -- --ignored "native::"
        env:
          TOOLFIT_TEST_TOOLS: ${{ runner.temp }}/tools
