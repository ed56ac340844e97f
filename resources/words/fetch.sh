#!/bin/sh
# Download and unpack the translated programs: fetch.sh CATALOGUES. It needs npm, pip, and Debian's apt-get and dpkg.
set -eu
mkdir -p "$1"
cd "$1"
for language in de es fr it ja pt-br zh-cn; do
    apt-get download "libreoffice-l10n-$language"
done
for language in en-gb de es-es fr it ja pt-br zh-cn; do
    apt-get download "firefox-esr-l10n-$language" "thunderbird-l10n-$language"
done
for language in de-DE es-ES fr-FR it-IT ja-JP pt-BR zh-CN; do
    pip download --no-deps "jupyterlab-language-pack-$language"
done
apt-get download chromium-l10n
pip download --no-deps django django-oscar wagtail
npm pack cldr-annotations-full
for package in ./*.deb; do
    dpkg --extract "$package" .
done
for wheel in ./*.whl; do
    unzip -qo "$wheel" '*.mo'
done
tar xzf cldr-annotations-full-*.tgz
