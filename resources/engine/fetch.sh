#!/usr/bin/env bash
# fetch.sh KITS: install the programs that the engine walks (Debian 12, as root), and unpack the web kits in KITS.
set -euo pipefail
apt-get install -y --no-install-recommends libreoffice-{writer,calc,impress,draw,gtk3} bluefish featherpad geany \
  gnumeric gthumb homebank librecad mousepad pluma qpdfview sqlitebrowser texmaker thunar transmission-gtk xournalpp \
  {elementary-xfce,breeze}-icon-theme greybird-gtk-theme arc-theme librsvg2-common libqt5svg5 chromium
mkdir -p "$1"
cd "$1"
for kit in admin-lte@3.2.0 admin-lte@2.4.18 gentelella@1.4.0 startbootstrap-sb-admin-2@4.1.4 tabler-ui@0.0.34 \
  fomantic-ui@2.9.4 office-ui-fabric-js@1.5.0; do
  mkdir -p "${kit/@/-}"
  tar xzf "$(npm pack --silent "$kit")" --strip-components 1 -C "${kit/@/-}"
done
