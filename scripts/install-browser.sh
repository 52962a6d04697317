#!/bin/sh
# Installs Chromium and fonts on Debian, with any further packages named as arguments.
# The Dockerfile and `make test` both use it, so CI runs the image's install steps.
set -eu

missing=""
for package in chromium-headless-shell ca-certificates fonts-liberation fonts-noto-cjk fonts-noto-color-emoji "$@"; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" != 0 ]; then
  echo "These packages are missing. Install them, then try again:" >&2
  echo "  sudo apt-get install$missing" >&2
  exit 1
fi
apt-get update -qq
# shellcheck disable=SC2086 # the list is split on purpose
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
