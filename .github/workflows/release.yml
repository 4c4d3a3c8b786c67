# A tag such as v0.2.0 drafts a release with the programs, wheels and page, and publishes the page.
# A run by hand only builds and tests.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, name: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, name: linux-aarch64 }
          - { runner: macos-15, name: macos-arm64 }
          - { runner: macos-15-intel, name: macos-x86_64 }
          - { runner: windows-2022, name: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: judou-${{ matrix.name }}
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable && rustup default stable
      - name: Build and try the program
        run: |
          cargo build --locked --release
          test "$(echo 床前明月光疑是地上霜 | target/release/judou tag)" = 床前明月光，疑是地上霜。
      - name: Pack the program
        run: |
          mkdir "$NAME" dist
          if [ "$RUNNER_OS" = Windows ]; then program=judou.exe format=zip; else program=judou format=gztar; fi
          cp "target/release/$program" README*.md LICENSE-* "$NAME"
          python -c 'import shutil, sys; shutil.make_archive(*sys.argv[1:])' "dist/$NAME" "$format" . "$NAME"
      # On Linux this builds in a container with an old C library, so that the wheel suits more systems.
      - uses: PyO3/maturin-action@v1
        with:
          args: --locked --release --out wheel --target-dir target-wheel
          manylinux: "2_28"
      - name: Test the wheel
        run: |
          python -m venv "$RUNNER_TEMP/venv"
          PATH=$(cd "$RUNNER_TEMP/venv" && echo "$PWD/bin:$PWD/Scripts"):$PATH
          python -m pip install --upgrade pip
          python -m pip install --group dev wheel/*.whl
          python -m pytest
          cp wheel/*.whl dist
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.name }}
          path: dist

  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable && rustup target add wasm32-unknown-unknown
      - run: web/wasm/build.py judou-page && zip -r judou-page.zip judou-page
      - uses: actions/upload-artifact@v4
        with:
          name: release-page
          path: judou-page.zip
      - uses: actions/upload-pages-artifact@v3
        with:
          path: judou-page

  draft:
    if: github.event_name == 'push'
    needs: [native, page]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: release-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "judou $GITHUB_REF_NAME" ./*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}

  publish-page:
    if: github.event_name == 'push'
    needs: [native, page]
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
