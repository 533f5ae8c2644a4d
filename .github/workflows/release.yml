# Drafts a release when a tag such as v1.2.0 is pushed. actionlint passes it, but it has not yet run.
name: release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    # What is built here needs no newer glibc than this has.
    container: debian:12
    timeout-minutes: 180
    steps:
      - name: Install the compilers
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends build-essential bzip2 ca-certificates curl \
            g++-mingw-w64-x86-64-posix git pkg-config python3 xz-utils
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build
        run: |
          git config --global --add safe.directory "$PWD"
          test "$GITHUB_REF_NAME" = "v$(cat VERSION)"
          make release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: build/release

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft ./*
