# On a tag such as v0.2.0, attaches an archive and a wheel for each system to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        # A Linux program runs only where glibc is as new as where it was built.
        system: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: scripts/package.sh
      - name: The tag names this version
        run: test "$(target/release/cellweave --version)" = "cellweave ${GITHUB_REF_NAME#v}"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --strip --out target/wheels
          manylinux: auto
      - name: The wheel works
        run: |
          pip install target/wheels/*.whl
          python -c "import cellweave; assert cellweave.World('life', place='glider@9,9').step(4).population == 5"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.zip
            target/wheels/*.whl

  draft:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --notes "CHANGELOG.md says what is new." dist/* wheels/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
