#!/bin/sh
# Installs, or names, what a make target lacks. Usage: prepare.sh run|test|deploy|clients
set -eu
cd "$(dirname "$0")/.."
has() { command -v "$1" >/dev/null 2>&1; }
lacking() { echo "$1" >&2; exit 1; }

# from_conda FOLDER "PROGRAMS" PACKAGE... installs the packages. Without micromamba, the programs must be on the PATH.
from_conda() {
  prefix="$DEV_HOME/$1" programs="$2"
  shift 2
  if [ "$(cat "$prefix/.installed" 2>/dev/null)" = "$*" ]; then
    return
  elif has micromamba; then
    micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >/dev/null
    echo "$*" >"$prefix/.installed"
  else
    for program in $programs; do
      has "$program" || lacking "The tests need $program. Put it on the PATH, or install micromamba (mamba.readthedocs.io), and this script will get $* from conda-forge."
    done
  fi
}

# from_npm FOLDER NAME "INSTALLED" installs a folder's packages, which land in the folders that INSTALLED matches.
# npm takes minutes over them, so a fresh checkout unpacks what the last one installed.
from_npm() (
  cd "$1"
  kept="$DEV_HOME/npm/$2"
  cmp -s package-lock.json node_modules/.installed && exit
  if ! { cmp -s package-lock.json "$kept.json" && rm -rf $3 && tar -xf "$kept.tar"; }; then
    npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
    mkdir -p "$DEV_HOME/npm"
    rm -f "$kept.json"
    tar -cf "$kept.tar" $3 && cp package-lock.json "$kept.json"
  fi
  cp package-lock.json node_modules/.installed
)

if [ "$1" = deploy ]; then
  from_conda cluster "kube-apiserver kubectl etcd docker-compose" kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd docker-compose=5.5.1
  exit
elif [ "$1" = clients ]; then
  has jq || lacking "The Python recipe needs jq."
  has openapi-python-client && has mypy && exit
  python3 -m venv "$DEV_HOME/clients"
  exec "$DEV_HOME/clients/bin/pip" install --quiet --disable-pip-version-check openapi-python-client==0.29.0 mypy
elif [ "$1" = run ]; then
  bin/sightline doctor >/dev/null 2>&1 && exit 0
  if has apt-get; then sh scripts/install-browser.sh; fi
  exec bin/sightline doctor
fi

if has apt-get; then
  extra="python3.11-doc chromium firefox-esr ffmpeg tesseract-ocr tini"
  [ -z "${PYTHON_DOCS:-}" ] || extra="chromium firefox-esr ffmpeg tesseract-ocr tini"
  has cc || extra="$extra gcc libc6-dev" # the race detector needs cgo
  # shellcheck disable=SC2086
  sh scripts/install-browser.sh $extra
elif [ ! -f "${PYTHON_DOCS:-}/library/stdtypes.html" ]; then
  lacking "The tests need the HTML manual of Python 3.11. Unpack it from docs.python.org/3.11/download.html, and set PYTHON_DOCS to its folder."
fi
has tesseract || lacking "The tests need Tesseract. Get it with: brew install tesseract"

from_conda tools "traefik actionlint" traefik=3.7.1 actionlint=1.7.12

has npm && node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a > 20 || (a === 20 && b >= 19) ? 0 : 1)' ||
  lacking "The tests need Node 20.19 or later, with npm. Get it from nodejs.org, or with: brew install node"
from_npm . tools node_modules
from_npm testdata/frameworks frameworks 'node_modules */node_modules'

# golangci-lint takes minutes to build, so it is kept outside the checkout, and taken ready-made where that is possible.
if [ ! -x "$LINT_HOME/bin/golangci-lint" ]; then
  { has micromamba && micromamba create -q -y -p "$LINT_HOME" -c conda-forge "golangci-lint=$LINT_VERSION" >/dev/null; } ||
    GOBIN="$LINT_HOME/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$LINT_VERSION"
fi
