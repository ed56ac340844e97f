name: Release

# A tag such as v0.1.0 makes a draft release. Started by hand, this only builds and checks.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  PYTHONUTF8: "1"

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: ubuntu:22.04 # the oldest that the package supports: a build needs its builder's glibc or a newer one
    timeout-minutes: 45
    env:
      DEBEMAIL: ${{ github.repository_owner }}@users.noreply.github.com
      DEBIAN_FRONTEND: noninteractive
      AGENT_TOOLSDIRECTORY: /opt/tools # the runner's own Pythons need a newer glibc than the container's
    steps:
      - name: Install the build tools
        run: |
          apt-get update
          apt-get install -y --no-install-recommends binutils ca-certificates dpkg-dev git libsqlite3-0 \
            lsb-release patchelf xz-utils
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: ./run setup
      - run: python packaging/build.py linux
      - uses: actions/upload-artifact@v4
        with: { name: linux, path: dist, compression-level: 0, if-no-files-found: error }

  # Outside the container, which cannot make the namespaces of a fresh root.
  check-linux:
    needs: linux
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v4
        with: { name: linux, path: dist }
      - run: sudo apt-get update
      - run: sudo apt-get install -y bubblewrap debian-archive-keyring debootstrap desktop-file-utils lintian openbox xvfb
      - run: sudo packaging/checks/linux.sh

  windows:
    runs-on: windows-2025
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: choco install nsis --yes --no-progress
      - run: python packaging/build.py windows
      - run: packaging/checks/windows.sh
      - uses: actions/upload-artifact@v4
        with: { name: windows, path: dist, compression-level: 0, if-no-files-found: error }

  macos:
    runs-on: macos-15
    timeout-minutes: 90
    env:
      APPLE_SIGNING_IDENTITY: ${{ secrets.APPLE_SIGNING_IDENTITY }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Put the signing certificate in a keychain
        if: env.APPLE_SIGNING_IDENTITY != ''
        env:
          CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db
          password=$(openssl rand -hex 16)
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/signing.p12"
          security create-keychain -p "$password" "$keychain"
          security set-keychain-settings -lut 7200 "$keychain"
          security unlock-keychain -p "$password" "$keychain"
          security import "$RUNNER_TEMP/signing.p12" -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
          security list-keychains -d user -s "$keychain" login.keychain-db
          rm "$RUNNER_TEMP/signing.p12"
      - run: python packaging/build.py macos
        env:
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_APP_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
      - name: Click with the app in the disk image
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          sh packaging/checks/click.sh "$RUNNER_TEMP/image/Pointsay.app/Contents/MacOS/pointsay"
      - uses: actions/upload-artifact@v4
        with: { name: macos, path: dist, compression-level: 0, if-no-files-found: error }

  draft:
    if: github.ref_type == 'tag'
    needs: [check-linux, windows, macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - name: Check that the tag names the version, and that the files are whole
        run: |
          ls pointsay_"${GITHUB_REF_NAME#v}"_*.deb
          sha256sum --check ./*.sha256
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes --title "Pointsay ${GITHUB_REF_NAME#v}" pointsay*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
