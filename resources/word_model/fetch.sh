#!/bin/sh
# Download the fonts and the word list that lines are drawn from: fetch.sh DATA. It needs Debian's apt-get and dpkg.
set -eu
mkdir -p "$1"
cd "$1"
apt-get download fonts-dejavu-core fonts-liberation fonts-noto-core fonts-open-sans fonts-roboto-unhinted \
    fonts-cantarell fonts-inter fonts-crosextra-carlito fonts-lato fonts-hack fonts-wine wamerican
for package in ./*.deb; do
    dpkg --extract "$package" debian
done
